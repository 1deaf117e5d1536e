"""One run of an audience: what the operator sets, what happens, and the record of both."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.characters.audience.attributes import ATTRIBUTES, Setting, values_of
from workbench.characters.audience.behaviour import Behaviour, HeadTurn
from workbench.characters.audience.codes import CODES, PARTS, STEP_SECONDS, poses_of
from workbench.characters.audience.model import AudienceModel, usual_model
from workbench.characters.audience.rooms import seating
from workbench.errors import InputError, check_seed, not_found
from workbench.formats.files import PathLike
from workbench.motion.recording import Recording

if TYPE_CHECKING:
    import pandas as pd

MOST_MEMBERS, MOST_MINUTES, MOST_ROWS = 500, 720, 5_000_000
EVENTS = {"door": ("door", 1.5), "phone": ("back", 5.0)}
"""Where each usually happens, and its seconds."""
_LOG = ("time", "kind", "name", "member", "value", "yaw", "pitch")


class VirtualAudience:
    """Members are numbered from 1. The same `seed` and the same calls give the same run.

    `room` is `classroom`, `meeting` or `hall`. `model` is by default fitted on simulated listeners.
    """

    def __init__(
        self,
        preset: Setting = "neutral",
        members: int | None = None,
        *,
        room: str | None = None,
        seed: int = 0,
        model: AudienceModel | PathLike | None = None,
    ) -> None:
        check_seed(seed)
        if members is not None and not (
            isinstance(members, Integral) and 1 <= members <= MOST_MEMBERS
        ):
            raise InputError(f"An audience has 1 to {MOST_MEMBERS} members (found {members!r}).")
        if not isinstance(model, AudienceModel):
            model = usual_model() if model is None else AudienceModel.read(model)
        self.seating, self.model, self.seed = seating(room, members), model, seed
        self.members = len(self.seating.seats)
        self.turns: list[HeadTurn] = []
        self._behaviour = Behaviour(model, self.seating, seed)
        self._minds = self._behaviour.minds
        self._history: list[np.ndarray] = []
        self._log: list[tuple[Any, ...]] = []
        self._speaker: list[tuple[float, ...]] = []
        self._silent_since: float | None = None
        self._note("setting", "seed", value=seed)
        self.set(preset)

    def __repr__(self) -> str:
        return f"<VirtualAudience of {self.members} in the {self.seating.name}, at {self.time:g} s>"

    @property
    def time(self) -> float:
        """Of the next step."""
        return len(self._history) * STEP_SECONDS

    @property
    def settings(self) -> np.ndarray:
        """[members, attributes], as they were set."""
        return self._minds.settings.copy()

    @property
    def attributes(self) -> np.ndarray:
        """[members, attributes], as each has them now."""
        return self._minds.attributes.copy()

    def set(self, setting: Setting, members: int | Iterable[int] | None = None) -> None:
        """A preset, or values such as `{"interest": 2}`: for everyone, or for some `members`."""
        values, chosen = values_of(setting), None if members is None else self._places(members)
        self._minds.set(values, chosen)
        for member in [None] if chosen is None else (chosen + 1).tolist():
            if isinstance(setting, str):
                self._note("setting", "preset", member, setting)
            else:
                for place, value in values.items():
                    self._note("setting", ATTRIBUTES[place], member, value)

    def vary(self, *, variety: float | None = None, influence: float | None = None) -> None:
        """How far members differ (usually 1), and follow their neighbours' attitude (0.15)."""
        for name, value, most in (("variety", variety, 3), ("influence", influence, 0.9)):
            if value is not None:
                setattr(self._minds, name, _checked(name, value, 0, most))
                self._note("setting", name, value=value)

    def plan(self, points: Mapping[float, Setting]) -> None:
        """Settings by their second, such as `{0: "positive", 300: "bored"}`, with lines between.

        Setting an attribute for everyone takes it off the plan.
        """
        if not isinstance(points, Mapping):
            raise InputError(f'Give a plan such as {{300: "bored"}} (found {points!r:.60}).')
        known = sorted(
            (_checked("time", time, 0, 60 * MOST_MINUTES), values_of(s))
            for time, s in points.items()
        )
        curves = {}
        for place in {place for _, values in known for place in values}:
            own = [(time, values[place]) for time, values in known if place in values]
            start = [(self.time, self._minds.settings[:, place].mean())] * (own[0][0] > self.time)
            times, values = np.transpose(start + own)
            curves[place] = times, values
        if curves or self._minds.curves:
            self._note("setting", "plan", value=str(dict(points)))
        self._minds.follow_curves(curves)

    def warm(self, engagement: float | None) -> None:
        """Follow a detector's probability: 1 warms everyone, 0 cools them, None does neither."""
        self._minds.warmth = (
            0 if engagement is None else 2 * _checked("engagement", engagement, 0, 1) - 1
        )
        self._note("speaker", "engagement", value=engagement and round(engagement, 3))

    def silence(self, silent: bool) -> None:
        """Say whether the speaker has stopped talking."""
        if bool(silent) != (self._silent_since is not None):
            self._silent_since = max(self.time - STEP_SECONDS, 0) if silent else None
            self._note("event", "silence" if silent else "speech")

    def happen(
        self,
        event: str,
        place: str | Sequence[float] | None = None,
        *,
        seconds: float | None = None,
        time: float | None = None,
    ) -> list[HeadTurn]:
        """A `door` slams or a `phone` rings, at one of the room's places or at X and Z.

        It is at the next step, or at a `time` since the last one. Gives the heads that turn.
        """
        if not isinstance(event, str) or event not in EVENTS:
            raise not_found("event", event, EVENTS)
        place, places = EVENTS[event][0] if place is None else place, self.seating.places
        if isinstance(place, str) and place not in places:
            raise not_found("place", place, places)
        if not isinstance(place, str) and not (isinstance(place, Sequence) and len(place) == 2):
            raise InputError(f"Give a place by its name, or as X and Z (found {place!r:.60}).")
        x, z = (
            places[place]
            if isinstance(place, str)
            else (_checked("place", n, -99, 99) for n in place)
        )
        length = _checked("seconds", EVENTS[event][1] if seconds is None else seconds, 0, 600)
        moment = (
            self.time
            if time is None
            else _checked("time", time, self.time - STEP_SECONDS, self.time)
        )
        self._note("event", event, value=f"{length:g} s at {x:.2f} {z:.2f}", time=moment)
        return self._turned(self._behaviour.notice(moment, event, (x, z), length))

    def see_speaker(self, time: float, head: Sequence[float]) -> None:
        """Log the speaker's head: its position and its quaternion, in the room."""
        if not isinstance(head, Sequence | np.ndarray) or len(head) != 7:
            raise InputError(f"A head's pose is seven numbers (found {head!r:.60}).")
        pose = tuple(_checked("pose", number, -999, 999) for number in head)
        if not any(pose[3:]):
            raise InputError("A head's quaternion cannot be all zeros.")
        if _checked("time", time, 0, self.time + STEP_SECONDS) > (
            self._speaker[-1][0] if self._speaker else -1
        ):
            self._speaker.append((float(time), *pose))

    def step(self) -> np.ndarray:
        """Two seconds on. Gives [members, parts]: head, gaze, arms, torso and legs, each from 0."""
        self.check_room(STEP_SECONDS / 60)
        behaviour, since = self._behaviour, self._silent_since
        self._turned(behaviour.act(self.time, 0 if since is None else self.time - since))
        for member in behaviour.newly_distracted:
            self._note("reaction", "silence", member + 1)
        self._history.append(
            np.column_stack([behaviour.postures, behaviour.rightward]).astype(np.int8)
        )
        return behaviour.postures.copy()

    def run(self, minutes: float) -> "pd.DataFrame":
        """Go on for so long, and give `postures` of that stretch."""
        start = len(self._history)
        for _ in range(self.check_room(minutes)):
            self.step()
        return self.postures(start * STEP_SECONDS)

    def check_room(self, minutes: float) -> int:
        """Gives the steps in so many `minutes`, unless they would pass the limits."""
        steps = math.ceil(
            _checked("minutes", minutes, 0.01, MOST_MINUTES) * 60 / STEP_SECONDS - 1e-9
        )
        most = min(MOST_ROWS // self.members, int(MOST_MINUTES * 60 / STEP_SECONDS))
        if len(self._history) + steps > most:
            raise InputError(
                f"With {self.members} members, the limit is {most * STEP_SECONDS // 60:g} minutes."
            )
        return steps

    def poses(self, since: float = 0) -> np.ndarray:
        """[steps, members, parts], as places among the seated figure's poses."""
        history = self._since(since)
        return poses_of(history[..., :-1], history[..., -1])

    def postures(self, since: float = 0) -> "pd.DataFrame":
        """A row for each member every 2 s, with codes such as `H1` and `A08`."""
        import pandas as pd

        history = self._since(since)
        steps, members = np.indices(history.shape[:2]).reshape(2, -1)
        times = (steps + len(self._history) - len(history)) * int(STEP_SECONDS)
        codes = {p: pd.Index(CODES[p]).take(history[..., n].ravel()) for n, p in enumerate(PARTS)}
        return pd.DataFrame({"time": times, "member": members + 1, **codes})

    def log(self) -> "pd.DataFrame":
        """Settings, events, reactions, and the speaker's head with the member whom it faces."""
        import pandas as pd

        from workbench.characters.audience.as_recording import glances

        heads = [
            (t, "speaker", "head", who, None, *angles)
            for t, who, *angles in glances(self._speaker, self.seating)
        ]
        table = pd.DataFrame(self._log + heads, columns=_LOG).astype({"member": "Int64"})
        return table.sort_values("time", kind="stable", ignore_index=True)

    def recording(self, name: str) -> Recording:
        """The members are people, with their codes as channels. The speaker is the character."""
        from workbench.characters.audience.as_recording import recording_of

        events = [(time, what) for time, kind, what, *_ in self._log if kind == "event"]
        history = self._since(0)
        return recording_of(name, self.seating, history, self.turns, self._speaker, events)

    def _since(self, time: float) -> np.ndarray:
        steps = self._history[math.ceil(_checked("time", time, 0, math.inf) / STEP_SECONDS) :]
        return np.array(steps, int).reshape(-1, self.members, len(PARTS) + 1)

    def _places(self, members: int | Iterable[int]) -> np.ndarray:
        numbers = list(members) if isinstance(members, Iterable) else [members]
        for number in numbers:
            if not isinstance(number, Integral) or not 1 <= number <= self.members:
                raise InputError(f"Members are numbered 1 to {self.members} (found {number!r}).")
        return np.array(numbers, int) - 1

    def _turned(self, turns: list[HeadTurn]) -> list[HeadTurn]:
        self.turns += turns
        for time, member, degrees, seconds, cause in turns:
            self._log.append(
                (time, "reaction", cause, member + 1, round(seconds, 2), round(degrees, 1), None)
            )
        return turns

    def _note(
        self,
        kind: str,
        name: str,
        member: int | None = None,
        value: Any = None,
        time: float | None = None,
    ) -> None:
        self._log.append(
            (self.time if time is None else time, kind, name, member, value, None, None)
        )


def _checked(name: str, value: object, least: float, most: float) -> float:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise InputError(
            f"The {name} must be a number from {least:g} to {most:g} (found {value!r})."
        )
    return float(value)
