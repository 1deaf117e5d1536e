"""Runs a virtual audience, and keeps a record of its settings, events and postures."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.characters.audience.attributes import ATTRIBUTES, Setting, values_of
from workbench.characters.audience.behaviour import Behaviour, HeadTurn
from workbench.characters.audience.codes import CODES, PARTS, STEP_SECONDS, poses_of
from workbench.characters.audience.model import AudienceModel, default_model
from workbench.characters.audience.rooms import seating
from workbench.errors import InputError, check_seed, not_found, number_text, range_text
from workbench.formats.files import PathLike, check_output_path
from workbench.formats.outputs import write_output
from workbench.motion.recording import Recording

if TYPE_CHECKING:
    import pandas as pd

MOST_MEMBERS, MOST_MINUTES, MOST_ROWS = 500, 720, 5_000_000
EVENTS = {"door": ("door", 1.5), "phone": ("back", 5.0)}
"""Each event has a default place, and a default length in seconds."""
_LOG_COLUMNS = ("time", "kind", "name", "member", "value", "yaw", "pitch")


class VirtualAudience:
    """A simulated audience whose postures show the feeling that you set, such as boredom.

    Each step of the simulation covers 2 s. Members are numbered from 1. The same seed and the same
    calls give the same run.

    Args:
        preset: The name of a preset, such as "bored", or a dict of the members' attributes, such as
            `{"interest": 2}`, with values from 0 to 10.
        members: The number of members, from 1 to 500. The default depends on the room.
        room: "classroom", "meeting" or "hall". The default is the classroom, or the hall for more
            than 30 members.
        seed: The seed for the members' differences and choices.
        model: The model that chooses the members' postures, or the path of its file. The default
            model was trained on simulated listeners.

    Attributes:
        members: The number of members.
        seating: The room, its seats, and the places at which events can happen.
        model: The audience model.
        seed: The seed.
        turns: Every head turn so far.

    Example:
        audience = VirtualAudience("positive", 12)
        audience.plan({60: "positive", 300: "bored"})
        postures = audience.run(minutes=5)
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
        in_range = isinstance(members, Integral) and 1 <= members <= MOST_MEMBERS
        if members is not None and not in_range:
            raise InputError(f"An audience has 1 to {MOST_MEMBERS} members (found {members!r}).")
        if not isinstance(model, AudienceModel):
            model = default_model() if model is None else AudienceModel.read(model)
        self.seating, self.model, self.seed = seating(room, members), model, seed
        self.members = len(self.seating.seats)
        self.turns: list[HeadTurn] = []
        self._behaviour = Behaviour(model, self.seating, seed)
        self._states = self._behaviour.states
        self._history: list[np.ndarray] = []
        self._log: list[tuple[Any, ...]] = []
        self._speaker: list[tuple[float, ...]] = []
        self._silent_since: float | None = None
        self._add_to_log("setting", "seed", value=seed)
        self.set(preset)

    def __repr__(self) -> str:
        return (
            f"<VirtualAudience of {self.members} in the {self.seating.name}, at "
            f"{number_text(self.time)} s>"
        )

    @property
    def time(self) -> float:
        """The time of the next step, in seconds from the start of the run."""
        return len(self._history) * STEP_SECONDS

    @property
    def settings(self) -> np.ndarray:
        """The values that you set for attributes such as interest, [members, attributes].

        Each value is from 0 to 10.
        """
        return self._states.settings.copy()

    @property
    def attributes(self) -> np.ndarray:
        """Each member's current attributes, such as interest (0 to 10), [members, attributes]."""
        return self._states.attributes.copy()

    def set(self, setting: Setting, members: int | Iterable[int] | None = None) -> None:
        """Change the attributes, such as interest, of the whole audience or of some members.

        Args:
            setting: The name of a preset, or values from 0 to 10 such as `{"interest": 2}`.
            members: The numbers of the members to change. These members change at once. By default,
                everyone changes, gradually over several steps.
        """
        values, chosen = values_of(setting), None if members is None else self._indices(members)
        self._states.set(values, chosen)
        for member in [None] if chosen is None else (chosen + 1).tolist():
            if isinstance(setting, str):
                self._add_to_log("setting", "preset", member, setting)
            else:
                for index, value in values.items():
                    self._add_to_log("setting", ATTRIBUTES[index], member, value)

    def vary(self, *, variety: float | None = None, influence: float | None = None) -> None:
        """Change how much the members differ from each other. An omitted argument changes nothing.

        Args:
            variety: How far each member's attributes, such as interest, stray from the values that
                you set. Give a number from 0 to 3. It starts at 1.
            influence: How strongly members copy their neighbours' attitude, from 0 to 0.9. It
                starts at 0.15.
        """
        for name, value, most in (("variety", variety, 3), ("influence", influence, 0.9)):
            if value is not None:
                setattr(self._states, name, _checked(name, value, 0, most))
                self._add_to_log("setting", name, value=value)

    def plan(self, points: Mapping[float, Setting]) -> None:
        """Plan how attributes such as interest change over time. This replaces any earlier plan.

        Values change linearly between the times that you give. If you later call `set` to change an
        attribute for everyone, that attribute stops following the plan.

        Args:
            points: A dict from a time in seconds to a setting that `set` takes, such as
                `{0: "positive", 300: "bored"}`.
        """
        if not isinstance(points, Mapping):
            raise InputError(f'Give a plan such as {{300: "bored"}} (found {points!r:.60}).')
        latest = 60 * MOST_MINUTES
        known = sorted(
            (_checked("time", t, 0, latest, "seconds"), values_of(s)) for t, s in points.items()
        )
        curves = {}
        for index in {index for _, values in known for index in values}:
            course = [(time, values[index]) for time, values in known if index in values]
            if course[0][0] > self.time:
                course.insert(0, (self.time, self._states.settings[:, index].mean()))
            times, levels = np.transpose(course)
            curves[index] = times, levels
        if curves or self._states.curves:
            self._add_to_log("setting", "plan", value=str(dict(points)))
        self._states.follow_curves(curves)

    def warm(self, engagement: float | None) -> None:
        """Make the audience more or less positive, according to the speaker's engagement.

        Args:
            engagement: The probability that the speaker is engaged, from a detector. 1 makes
                everyone more positive, and 0 makes everyone less positive. None removes the effect.
        """
        level = 0.5 if engagement is None else _checked("engagement", engagement, 0, 1)
        self._states.warmth = 2 * level - 1
        self._add_to_log("speaker", "engagement", value=engagement and round(engagement, 3))

    def silence(self, silent: bool) -> None:
        """Tell the audience whether the speaker is silent. A long silence distracts members.

        Args:
            silent: True if the speaker has stopped talking, and False once they talk again.
        """
        if bool(silent) != (self._silent_since is not None):
            self._silent_since = max(self.time - STEP_SECONDS, 0) if silent else None
            self._add_to_log("event", "silence" if silent else "speech")

    def happen(
        self,
        event: str,
        place: str | Sequence[float] | None = None,
        *,
        seconds: float | None = None,
        time: float | None = None,
    ) -> list[HeadTurn]:
        """Cause an event that members may turn their heads to.

        Args:
            event: "door" for a door that slams, or "phone" for a phone that rings.
            place: "door", "left", "right", "back" or "front", or X and Z in metres. The default
                depends on the event.
            seconds: How long the event lasts. The default depends on the event.
            time: When the event happens, in seconds. The default is `audience.time`, which is the
                time of the next step. You can give a time up to 2 s before that.

        Returns:
            The head turns that the event causes.
        """
        if not isinstance(event, str) or event not in EVENTS:
            raise not_found("event", event, EVENTS)
        place, places = EVENTS[event][0] if place is None else place, self.seating.places
        if isinstance(place, str):
            if place not in places:
                raise not_found("place", place, places)
            x, z = places[place]
        elif isinstance(place, Sequence) and len(place) == 2:
            x, z = (_checked("place", number, -99, 99, "metres") for number in place)
        else:
            raise InputError(f"Give a place by its name, or as X and Z (found {place!r:.60}).")
        length = EVENTS[event][1] if seconds is None else seconds
        length = _checked("seconds", length, 0, 600, "seconds")
        now = self.time
        moment = now if time is None else _checked("time", time, now - STEP_SECONDS, now, "seconds")
        description = f"{number_text(length)} s at {x:.2f} {z:.2f}"
        self._log.append((moment, "event", event, None, description, None, None))
        return self._log_turns(self._behaviour.notice(moment, event, (x, z), length))

    def see_speaker(self, time: float, head: Sequence[float]) -> None:
        """Log a pose of the speaker's head.

        The pose is ignored unless its time is later than the time of the previous pose.

        Args:
            time: The time in seconds. It may be at most 2 s later than `audience.time`.
            head: Seven numbers: the head's position in metres and its xyzw quaternion. In the room,
                Y is up and the speaker faces the audience along -Z.
        """
        if not isinstance(head, Sequence | np.ndarray) or len(head) != 7:
            raise InputError(f"A head's pose is seven numbers (found {head!r:.60}).")
        pose = tuple(_checked("pose", number, -999, 999) for number in head)
        if not any(pose[3:]):
            raise InputError("A head's quaternion cannot be all zeros.")
        time = _checked("time", time, 0, self.time + STEP_SECONDS, "seconds")
        if not self._speaker or time > self._speaker[-1][0]:
            self._speaker.append((time, *pose))

    def step(self) -> np.ndarray:
        """Advance by one step of 2 s.

        Returns:
            An array [members, 5]. The five columns are the head, gaze, arms, torso and legs. Each
            cell is the index of that body part's posture, counted from 0. For example, 0 in the
            head's column is the code `H1` in docs/reference/poses.md.
        """
        self.count_steps(STEP_SECONDS / 60)
        behaviour, since = self._behaviour, self._silent_since
        self._log_turns(behaviour.act(self.time, 0 if since is None else self.time - since))
        for member in behaviour.newly_distracted:
            self._add_to_log("reaction", "silence", member + 1)
        row = np.column_stack([behaviour.postures, behaviour.rightward])
        self._history.append(row.astype(np.int8))
        return behaviour.postures.copy()

    def run(self, minutes: float) -> "pd.DataFrame":
        """Advance by many steps, as fast as possible.

        Args:
            minutes: How many minutes to simulate.

        Returns:
            A table of the members' postures during these minutes, in the format of `postures`.
        """
        start = len(self._history)
        for _ in range(self.count_steps(minutes)):
            self.step()
        return self.postures(start * STEP_SECONDS)

    def count_steps(self, minutes: float) -> int:
        """Convert minutes to steps, and check that the simulation may run for that much longer.

        Args:
            minutes: The length of time to add.

        Returns:
            The number of steps.

        Raises:
            InputError: The simulation would become too long. The limit is lower for a larger
                audience.
        """
        minutes = _checked("minutes", minutes, 0.01, MOST_MINUTES)
        steps = math.ceil(minutes * 60 / STEP_SECONDS - 1e-9)
        most = min(MOST_ROWS // self.members, int(MOST_MINUTES * 60 / STEP_SECONDS))
        if len(self._history) + steps > most:
            limit = most * STEP_SECONDS // 60
            raise InputError(
                f"With {self.members} members, the limit is {number_text(limit)} minutes."
            )
        return steps

    check_room = count_steps

    def poses(self, since: float = 0) -> np.ndarray:
        """List the poses in which to draw the members.

        Args:
            since: The time in seconds of the first step to include.

        Returns:
            An array [steps, members, parts]. Each cell is the index of a pose, in the list of
            seated poses for that part of the body.
        """
        return poses_of(self._history_since(since))

    def postures(self, since: float = 0) -> "pd.DataFrame":
        """List the members' postures as codes, such as `H1` for a raised head.

        docs/reference/poses.md has a picture of every code.

        Args:
            since: The time in seconds of the first step to include.

        Returns:
            A row for each member every 2 s, with the columns time, member, head, gaze, arms, torso
            and legs.
        """
        import pandas as pd

        history = self._history_since(since)
        steps, members = np.indices(history.shape[:2]).reshape(2, -1)
        times = (steps + len(self._history) - len(history)) * int(STEP_SECONDS)
        codes = {p: pd.Index(CODES[p]).take(history[..., n].ravel()) for n, p in enumerate(PARTS)}
        return pd.DataFrame({"time": times, "member": members + 1, **codes})

    def log(self) -> "pd.DataFrame":
        """List the settings, the events, the reactions and the poses of the speaker's head.

        Returns:
            A table in order of time, with the columns time, kind, name, member, value, yaw and
            pitch. In the rows about the speaker's head, the column `member` says which member the
            speaker faces.
        """
        import pandas as pd

        from workbench.characters.audience.as_recording import glances

        looks = glances(self._speaker, self.seating)
        heads = [(t, "speaker", "head", member, None, *angles) for t, member, *angles in looks]
        table = pd.DataFrame(self._log + heads, columns=_LOG_COLUMNS).astype({"member": "Int64"})
        return table.sort_values("time", kind="stable", ignore_index=True)

    def recording(self, name: str) -> Recording:
        """Convert the run so far to a recording, which `Project.add_recordings` takes.

        Args:
            name: The recording's name.

        Returns:
            A recording in which each member is a person, with their posture codes as channels. The
            speaker is the recording's character.
        """
        from workbench.characters.audience.as_recording import recording_of

        events = [(time, what) for time, kind, what, *_ in self._log if kind == "event"]
        history = self._history_since(0)
        return recording_of(name, self.seating, history, self.turns, self._speaker, events)

    def clips(self) -> bytes:
        """Build the animation clips of the seated figure, which docs/reference/clips.md describes.

        Returns:
            The bytes of a .glb file. All audiences that have the same `model` can share this file.
            Each audience's `schedule` says when to play the clips.
        """
        from workbench.characters.audience.as_clips import clips_of

        return clips_of(self.model.postures)

    def schedule(self) -> dict[str, Any]:
        """List which animations from `clips` a game must play to repeat the simulation so far.

        Returns:
            A dict that can be written as JSON, with each member's seat, and which clips to play at
            which times.
        """
        from workbench.characters.audience.as_clips import schedule_of

        return schedule_of(self.seating, self.model.postures, self._history_since(0), self.turns)

    def export(self, path: PathLike) -> None:
        """Write a file for a game to play.

        Args:
            path: The file to write. A `.glb` file gets the result of `clips`, and a `.json` file
                gets the result of `schedule`.
        """
        check_output_path(path, [".glb", ".json"])
        is_glb = Path(path).suffix.lower() == ".glb"
        write_output(Path(path), self.clips() if is_glb else json.dumps(self.schedule()).encode())

    def _history_since(self, time: float) -> np.ndarray:
        """Return the history [steps, members, parts + 1] from `time` onwards."""
        time = _checked("time", time, 0, math.inf, "seconds")
        steps = self._history[math.ceil(time / STEP_SECONDS) :]
        return np.array(steps, int).reshape(-1, self.members, len(PARTS) + 1)

    def _indices(self, members: int | Iterable[int]) -> np.ndarray:
        """Check members' numbers, which count from 1, and return their indices."""
        numbers = list(members) if isinstance(members, Iterable) else [members]
        for number in numbers:
            if not isinstance(number, Integral) or not 1 <= number <= self.members:
                raise InputError(f"Members are numbered 1 to {self.members} (found {number!r}).")
        return np.array(numbers, int) - 1

    def _log_turns(self, turns: list[HeadTurn]) -> list[HeadTurn]:
        """Add head turns to `turns` and to the log, and return them."""
        self.turns += turns
        for time, member, degrees, seconds, cause in turns:
            size = round(seconds, 2), round(degrees, 1)
            self._log.append((time, "reaction", cause, member + 1, *size, None))
        return turns

    def _add_to_log(
        self, kind: str, name: str, member: int | None = None, value: Any = None
    ) -> None:
        """Add a row to the log, at the time of the next step."""
        self._log.append((self.time, kind, name, member, value, None, None))


def _checked(name: str, value: object, least: float, most: float, unit: str = "") -> float:
    """Return `value` as a float, or raise an `InputError` if it is not within the range."""
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise InputError(
            f"The {name} must be a number {range_text(least, most, unit)} (found {value!r})."
        )
    return float(value)
