"""Resamples one actor's latest rows at model frames, by the rules of `motion/resampling.py`."""

import math
from collections import deque
from itertools import islice, pairwise, takewhile
from statistics import median_low
from typing import Any

from workbench.features.poses import supplies_channel
from workbench.live.rows import Numbers, Row
from workbench.motion.recording import SHORTEST, TALLEST
from workbench.motion.resampling import MAX_GAP_FRAMES, MAX_GAP_SECONDS, TOLERANCE
from workbench.motion.signals import EVENT_PREFIX

_ROWS_KEPT, _RECENT_ROWS, _MOST_HELD = 256, 16, 1024
_POSITIONS, _ROTATIONS, _CHANNELS = range(3)


class PoseBuffer:
    """Keeps one actor's latest rows, and interpolates between them.

    Attributes:
        height: The first plausible height that was given, in metres, or 0.
    """

    def __init__(self) -> None:
        self._rows: deque[tuple[float, Row]] = deque(maxlen=_ROWS_KEPT)
        self.height = 0.0
        self._before_jump = -math.inf
        # Each channel's last value, without and with the newest row.
        self._held: tuple[dict[str, float], dict[str, float]] = {}, {}

    @property
    def latest(self) -> float:
        """The time of the newest row, or minus infinity if there is none."""
        return self._rows[0][0] if self._rows else -math.inf

    def add(self, time: float, row: Row) -> None:
        """Add a row, whose time must be later than all before it."""
        self._rows.appendleft((time, row))
        before, texts = self._held[1], {name.partition("=")[0] for name in row.channels}
        kept = {name: x for name, x in before.items() if name.partition("=")[0] not in texts}
        self._held = before, kept | row.channels if len(kept) < _MOST_HELD else row.channels
        if not self.height and SHORTEST <= row.channels.get("height", 0) <= TALLEST:
            self.height = row.channels["height"]

    def recentre(self) -> None:
        """Note that the parts jump between the newest row and the next one."""
        self._before_jump = self.latest

    def at(self, time: float, rate: float, names: list[str]) -> dict[str, Numbers]:
        """Return the parts and channels among `names` that are known at `time`.

        A part has seven numbers and a channel has one. After the newest row, its values hold.
        `rate` is the model's frames a second.
        """
        if not self._rows:
            return {}
        # One frame without the parts keeps a jump from looking like a fast movement.
        jumped = TOLERANCE < time - self._before_jump <= 1 / rate + TOLERANCE
        time, after = min(time, self.latest), 0
        while after + 1 < len(self._rows) and self._rows[after + 1][0] >= time - TOLERANCE:
            after += 1
        near = [row for _, row in islice(self._rows, after, after + _RECENT_ROWS)]
        channels = {name for row in near for name in row.channels}
        found: dict[str, Numbers] = {}
        for name in names:
            if any(name in row.positions for row in near):
                if not jumped and (around := self._around(_POSITIONS, name, time, after, rate)):
                    first, second, weight = around
                    position = [a + weight * (b - a) for a, b in zip(first, second, strict=True)]
                    turn = self._around(_ROTATIONS, name, time, after, rate)
                    found[name] = [*position, *(_slerp(*turn) if turn else (0, 0, 0, 0))]
                continue
            matching = (channel for channel in channels if supplies_channel(channel, name))
            given = (self._around(_CHANNELS, channel, time, after, rate) for channel in matching)
            if values := [a + weight * (b - a) for a, b, weight in filter(None, given)]:
                found[name] = [max(values)]
        return found

    def signal(self, time: float, rate: float, name: str) -> float:
        """Return a signal at a model frame that the newest row completes, or 0 if it is unknown.

        A channel keeps its last value. A game event is 1 if it came since the frame before.
        """
        if not name.startswith(EVENT_PREFIX):
            held = self._held[self.latest <= time + TOLERANCE]
            return max((x for own, x in held.items() if supplies_channel(own, name)), default=0.0)
        since = takewhile(lambda found: found[0] > time - 1 / rate + TOLERANCE, self._rows)
        return float(
            any(
                x > 0 and supplies_channel(own, name)
                for then, row in since
                if then <= time + TOLERANCE
                for own, x in row.channels.items()
            )
        )

    def _around(
        self, kind: int, name: str, time: float, after: int, rate: float
    ) -> tuple[Any, Any, float] | None:
        """Return the values before and after `time`, and the weight of the second.

        `kind` is the index of a field of `Row`, and `after` is that of the first row at or after
        `time`. The result is None if the value is not known at that time.
        """
        end, row = self._rows[after]
        second = row[kind].get(name)
        if second is not None and end - time <= TOLERANCE:
            return second, second, 0.0
        for start, earlier in islice(self._rows, after + 1, None):
            if second is None and time - start >= 0.5 / rate:
                return None
            if kind != _CHANNELS and start <= self._before_jump < end:
                return None
            if (first := earlier[kind].get(name)) is None:
                continue
            if second is None:
                return (first, first, 0.0) if self._can_bridge(time - start) else None
            weight = (time - start) / (end - start)
            return (first, second, weight) if self._can_bridge(end - start) else None
        return None

    def _can_bridge(self, seconds: float) -> bool:
        """Return whether a gap of `seconds` is short enough to interpolate across."""
        if seconds <= MAX_GAP_SECONDS + TOLERANCE:
            return True
        steps = [a - b for (a, _), (b, _) in pairwise(islice(self._rows, _RECENT_ROWS))]
        return seconds <= MAX_GAP_FRAMES * median_low(steps) + TOLERANCE


def _slerp(first: Numbers, second: Numbers, weight: float) -> list[float]:
    """Interpolate between two unit quaternions along the shorter arc."""
    cosine = sum(a * b for a, b in zip(first, second, strict=True))
    angle = max(math.acos(min(abs(cosine), 1)), 1e-9)
    own, other = math.sin((1 - weight) * angle), math.copysign(math.sin(weight * angle), cosine)
    blend = [own * a + other * b for a, b in zip(first, second, strict=True)]
    size = math.hypot(*blend)
    return [x / size for x in blend]
