"""Live detection: timestamped poses in, at any rate, and a reading out for each model frame."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from workbench.characters.attention import GazeStyle, checked_style
from workbench.detectors.model import Model
from workbench.errors import InputError
from workbench.features.scene import USER
from workbench.formats.files import PathLike
from workbench.live.detector import Detector
from workbench.live.group_gaze import Gaze, GroupGaze
from workbench.live.pose_buffer import PoseBuffer
from workbench.live.rows import Row, RowMaker, by_actor
from workbench.live.rules import MAX_SECONDS, Rule, checked_rules
from workbench.live.trigger_evaluator import Reading, TriggerEvaluator
from workbench.motion.axes import axes_named
from workbench.motion.recording import CHARACTER
from workbench.motion.resampling import TOLERANCE
from workbench.motion.track import POSE_FIELDS

MAX_PEOPLE = 32
_LATEST_TIME = 1e10
_CROWDED = f"A stream follows up to {MAX_PEOPLE} people. Call forget() when one leaves."


@dataclass
class _Person:
    judge: TriggerEvaluator
    state: np.ndarray
    frame: int
    feed: PoseBuffer = field(default_factory=PoseBuffer)


class Stream:
    """`model` is a `Model`, or the path of an exported file, which brings its axes and triggers.

    `axes` are those of the poses, and `window` is the seconds that `average` covers. Someone who is
    not mentioned for `forget_after` seconds starts afresh. Frames count from the first time given.
    Given a `gaze` style, `gaze` is where the character is looking.
    """

    def __init__(
        self,
        model: Model | PathLike | Detector,
        *,
        axes: str | None = None,
        window: float = 5,
        triggers: Iterable[Rule] | None = None,
        forget_after: float = 600,
        gaze: GazeStyle | None = None,
    ) -> None:
        for name, seconds in (("window", window), ("forget_after", forget_after)):
            if not isinstance(seconds, Real) or not 0 < seconds <= MAX_SECONDS:
                raise InputError(
                    f"The {name} must be above 0, up to {MAX_SECONDS} seconds (found {seconds!r})."
                )
        self._window, self._forget_after = window, forget_after
        self._style = gaze and checked_style(gaze)
        self.reset()
        self.use(model, triggers)
        self._row = RowMaker(self.detector.axes if axes is None else axes_named(axes))

    @property
    def gaze(self) -> Gaze | None:
        return self._onlookers.gaze

    def reset(self) -> None:
        """Forget everyone, as when a game starts its clock again."""
        self._people: dict[str, _Person] = {}
        self._character = PoseBuffer()
        self._origin: float | None = None
        self._onlookers = GroupGaze(self._style)

    def forget(self, actor: str) -> None:
        self._people.pop(actor, None)
        self._onlookers.forget(actor)

    def use(
        self, model: Model | PathLike | Detector, triggers: Iterable[Rule] | None = None
    ) -> None:
        """Change model between two frames. Scores, triggers and the features' memory carry on."""
        new = Detector.of(model)
        self.triggers = new.rules if triggers is None else checked_rules(triggers, new.values)
        old, self.detector = getattr(self, "detector", new), new
        self._places: dict[str, dict[str, list[tuple[int, int]]]] = {USER: {}, CHARACTER: {}}
        for place, column in enumerate(new.columns):
            role, name, *fields = column.split(".")
            number = POSE_FIELDS.index(fields[0]) if fields else 0
            self._places.setdefault(role, {}).setdefault(name, []).append((place, number))
        for actor, person in self._people.items():
            if old is not new:
                person.state = new.state_after(old, person.state)
            person.judge.follow(new.values, self.triggers)
            if (old.rate, old.attitude) != (new.rate, new.attitude):
                person.judge, person.frame = self._judge(actor), self._frame(person.feed.latest) + 1

    def push(self, time: float, poses: Mapping[str, Any]) -> list[Reading]:
        """Take one moment, and give a reading for each model frame that it completes.

        `poses` is a plain table's row, or has seven numbers for each part such as `user.head` and
        one for each channel. What is left out of an actor who is mentioned is not tracked.
        """
        if not isinstance(time, Real) or not abs(time) < _LATEST_TIME:
            raise InputError(f"The time must be a number of seconds (found {time!r}).")
        rows = {actor: self._row(given) for actor, given in by_actor(poses).items()}
        recent = {n for n, p in self._people.items() if time - p.feed.latest <= self._forget_after}
        if len((recent | rows.keys()) - {CHARACTER}) > MAX_PEOPLE:
            raise InputError(_CROWDED)
        for actor in rows:
            feed = self._character if actor == CHARACTER else None
            feed = self._people[actor].feed if actor in self._people else feed
            if feed and time <= feed.latest:
                raise InputError(
                    f"{actor}'s time must rise, but {time:g} s came after {feed.latest:g} s. "
                    "If the clock has started again, call reset()."
                )
        for actor, row in rows.items():
            self._onlookers.see(actor, time, row)
        return [r for actor, row in rows.items() for r in self.take(actor, float(time), row)]

    def take(self, actor: str, time: float, row: Row) -> list[Reading]:
        """`push` for one actor's row, which is in our axes and later than their last."""
        self._origin = time if self._origin is None else self._origin
        if actor == CHARACTER:
            self._character.add(time, row)
            self._onlookers.see(actor, time, row)
            self._onlookers.decide(time, (), self.detector)
            return []
        person = self._people.get(actor)
        if person is None or time - person.feed.latest > self._forget_after:
            person = self._admit(actor, time)
        self._onlookers.see(actor, time, row)
        person.feed.add(time, self._onlookers.with_speaking(actor, time, row))
        first, person.frame = person.frame, max(self._frame(time) + 1, person.frame)
        rate = self.detector.rate
        readings = [self._read(person, self._origin + n / rate) for n in range(first, person.frame)]
        self._onlookers.decide(time, readings, self.detector)
        return readings

    def _frame(self, time: float) -> int:
        """The last model frame at or before `time`."""
        return math.floor((time - (self._origin or 0) + TOLERANCE) * self.detector.rate)

    def _judge(self, actor: str) -> TriggerEvaluator:
        return TriggerEvaluator(
            actor, self.detector.values, self.detector.rate, self._window, self.triggers
        )

    def _admit(self, actor: str, time: float) -> _Person:
        recent = time - self._forget_after
        for name in [name for name, p in self._people.items() if p.feed.latest < recent]:
            self.forget(name)
        if len(self._people) >= MAX_PEOPLE:
            raise InputError(_CROWDED)
        first = self._frame(time - 2 * TOLERANCE) + 1
        self._people[actor] = _Person(self._judge(actor), self.detector.fresh_state(), first)
        return self._people[actor]

    def _read(self, person: _Person, time: float) -> Reading:
        detector, poses = self.detector, [0.0] * len(self.detector.columns)
        names = list({"head", *self._places[USER]})
        own = person.feed.at(time, detector.rate, names) | {"height": [person.feed.height]}
        hers = self._character.at(time, detector.rate, list(self._places[CHARACTER]))
        for role, found in ((USER, own), (CHARACTER, hers)):
            for name, numbers in found.items():
                for place, number in self._places[role].get(name, ()):
                    poses[place] = numbers[number] if number < len(numbers) else 0.0
        source = detector.conversion.to_source(np.array([poses])).astype(np.float32)
        chances, person.state = detector.step(source, person.state)
        answer = int(detector.decision(chances)[0])
        return person.judge.read(time, chances[0].tolist(), answer, "head" in own)
