"""Turns one person's probabilities, frame by frame, into a smoothed value, scores and triggers."""

import math
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from workbench.detectors.decision import SMOOTHING_SECONDS
from workbench.labels.attitude import SCALE, STATE, scale_levels
from workbench.labels.pieces import WATCHED
from workbench.live.rules import Rule, Score, Trigger, counted_values

SLACK = 1e-9
"""Levels and times that differ by less than this count as equal."""


def frames_in(seconds: float, rate: float) -> int:
    """Return the number of model frames in `seconds`, which is at least 1."""
    return max(round(seconds * rate), 1)


def smoothing_frames(rate: float) -> int:
    """Return the number of model frames whose commonest answer is a reading's value."""
    return 2 * int(SMOOTHING_SECONDS * rate / 2) + 1


class StreamEvent(NamedTuple):
    """An event that a stream reports, as a row of `Model.events` does.

    Attributes:
        time: When it happened, in seconds.
        value: Which event it was, such as "nod".
        probability: The height of its peak.
        reported: The time of the pose that completed it.
    """

    time: float
    value: str
    probability: float
    reported: float


class _ReadingFields(NamedTuple):
    actor: str
    time: float
    probability: float
    probabilities: tuple[float, ...]
    value: str | None
    average: float
    fired: tuple[str, ...]
    released: tuple[str, ...]
    on: tuple[str, ...]
    levels: dict[str, float]


class Reading(_ReadingFields):
    """What the detector says about one person at one model frame.

    Attributes:
        actor: The person's name.
        time: The frame's time, in seconds.
        probability: The probability of the attitude's last value, such as "high".
        probabilities: The probability of each value.
        value: The commonest answer of the last half second, or None if the head is not tracked. For
            a model of events, it is the name of the event that this frame reports, such as `nod`,
            or else the string `none`.
        average: The mean of `probability` over the last `window` seconds, as set in `Stream`.
            Frames in which the person was not tracked are left out.
        fired: The names of the triggers that fired in this frame.
        released: The names of the triggers that turned off in this frame.
        on: The names of the triggers that are on.
        levels: The current points of each `Score`, and the current level of each `Trigger`, by
            name.
        event: The event that this frame reports, with the same `time`, `value`, `probability` and
            `reported` as in `Model.events`, or None.
        level: For a model of a scale, the position on the scale. It can lie between two values,
            such as 3.4.
    """

    # These are not among the tuple's fields, so that a program which unpacks it keeps working.
    event: StreamEvent | None = None
    level: float | None = None


class _RunningSum:
    """Keeps the sum of the last `frames` numbers."""

    def __init__(self, frames: int) -> None:
        self.numbers = deque([0.0] * frames, frames)
        self.total = 0.0

    def add(self, number: float) -> float:
        """Add a number, drop the oldest, and return the new sum."""
        self.total += number - self.numbers[0]
        self.numbers.append(number)
        return self.total


class TriggerEvaluator:
    """Follows one person's scores and triggers, one model frame at a time.

    While the head is not tracked, scores stand still and the time counts towards no value.

    Args:
        actor: The person's name.
        values: The attitude's values.
        rate: Model frames a second.
        window: The seconds over which a reading's `average` is taken.
        rules: The triggers and scores.
        kind: The attitude's kind.
    """

    def __init__(
        self,
        actor: str,
        values: Sequence[str],
        rate: float,
        window: float,
        rules: Sequence[Rule],
        kind: str = STATE,
    ) -> None:
        self._actor, self._rate, self._kind = actor, rate, kind
        self._event_times: dict[str, list[float]] = defaultdict(list)
        self._answers: deque[int] = deque(maxlen=smoothing_frames(rate))
        self._sum = _RunningSum(frames_in(window, rate))
        self._count = _RunningSum(frames_in(window, rate))
        self._shares: dict[tuple[str, int], _RunningSum] = {}
        self._levels: dict[str, float] = {}
        self._on: set[str] = set()
        self._fired_at: dict[str, float] = {}
        self.follow(values, rules)

    def follow(self, values: Sequence[str], rules: Sequence[Rule]) -> None:
        """Change the values and the rules. A rule that keeps its name keeps its state."""
        self._values, self._counted = values, counted_values(values, self._kind)
        self._scale = scale_levels(values) if self._kind == SCALE else ()
        self._scores = [rule for rule in rules if isinstance(rule, Score)]
        self._triggers = [rule for rule in rules if isinstance(rule, Trigger)]
        self._share_keys = [(t.when, frames_in(t.seconds, self._rate)) for t in self._triggers]
        windows = {
            key for key in self._share_keys if key[0] in values and key[0] not in self._counted
        }
        self._shares = {key: self._shares.get(key) or _RunningSum(key[1]) for key in windows}
        self._levels = {s.name: self._levels.get(s.name, s.start) for s in self._scores}
        self._on &= {trigger.name for trigger in self._triggers}

    def read(
        self,
        time: float,
        probabilities: Sequence[float],
        answer: int,
        tracked: bool,
        event: StreamEvent | None = None,
    ) -> Reading:
        """Advance one frame, and return its reading.

        Args:
            time: The frame's time, in seconds.
            probabilities: The probability of each value.
            answer: The index of the value that the model chose.
            tracked: Whether the person's head is tracked.
            event: The event that a model of events reports on this frame, if any.
        """
        self._answers.append(answer)
        commonest = max(range(len(probabilities)), key=self._answers.count)
        value = self._values[WATCHED if self._counted else commonest] if tracked else None
        value = event.value if event else value
        total, count = self._sum.add(probabilities[-1] * tracked), self._count.add(tracked)
        for score in self._scores if tracked else ():
            change = (score.gain if value == score.when else -score.loss) / self._rate
            change *= self._rate if event and value == score.when else 1
            self._levels[score.name] = min(max(self._levels[score.name] + change, 0), score.most)
        shares = {key: w.add(value == key[0]) / key[1] for key, w in self._shares.items()}

        levels, fired, released = dict(self._levels), [], []
        for trigger, key in zip(self._triggers, self._share_keys, strict=True):
            name = trigger.name
            level = levels[name] = shares.get(key, self._levels.get(trigger.when, 0.0))
            cooled = time - self._fired_at.get(name, -math.inf) >= trigger.cooldown - SLACK
            is_counted, was_on = trigger.when in self._counted, name in self._on
            if is_counted:
                level = levels[name] = self._count_events(trigger, time, value)
            if was_on and (is_counted or level <= (trigger.release or 0) + SLACK):
                self._on.remove(name)
                released.append(name)
            may_fire = value == trigger.when if is_counted else not was_on
            if may_fire and cooled and level >= trigger.reaches - SLACK:
                self._on.add(name)
                self._fired_at[name] = time
                self._event_times.pop(name, None)
                fired.append(name)

        average = min(max(total / count, 0.0), 1.0) if count else probabilities[-1]
        result = probabilities[-1], tuple(probabilities), value, average
        changes = tuple(fired), tuple(released), tuple(sorted(self._on))
        reading = Reading(self._actor, time, *result, *changes, levels)
        reading.event = event
        if self._scale:
            reading.level = sum(p * x for p, x in zip(probabilities, self._scale, strict=False))
        return reading

    def _count_events(self, trigger: Trigger, time: float, value: str | None) -> int:
        """Count a trigger's events that came within its seconds, and since it last fired."""
        times = self._event_times[trigger.name]
        times[:] = [then for then in times if time - then <= trigger.seconds + SLACK]
        times += [time] * (value == trigger.when)
        return len(times)
