"""Resamples one actor's latest rows at model frames, by the rules of `motion/resampling.py`."""

import math
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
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
        latest: The time of the newest row, or minus infinity if there is none.
    """

    def __init__(self) -> None:
        self._rows: deque[tuple[float, Row]] = deque(maxlen=_ROWS_KEPT)
        self.height, self.latest = 0.0, -math.inf
        self._before_jump = -math.inf
        # Each channel's last value, without and with the newest row.
        self._held: tuple[dict[str, float], dict[str, float]] = {}, {}

    def add(self, time: float, row: Row) -> None:
        """Add a row, whose time must be later than all before it."""
        self._rows.appendleft((time, row))
        self.latest, before, held = time, self._held[1], row.channels
        if not before.keys() <= held.keys():
            texts = {name.partition("=")[0] for name in held}
            kept = {name: x for name, x in before.items() if name.partition("=")[0] not in texts}
            held = kept | held if len(kept) < _MOST_HELD else held
        self._held = before, held
        if not self.height and SHORTEST <= row.channels.get("height", 0) <= TALLEST:
            self.height = row.channels["height"]

    def recentre(self) -> None:
        """Note that the parts jump between the newest row and the next one."""
        self._before_jump = self.latest

    def at(self, time: float, rate: float, names: Sequence[str]) -> dict[str, Numbers]:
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
        parts: set[str] = set()
        channels: set[str] = set()
        for _, row in islice(self._rows, after, after + _RECENT_ROWS):
            parts.update(row.positions)
            channels.update(row.channels)
        found: dict[str, Numbers] = {}
        for name in () if jumped else parts.intersection(names):
            if around := self._around(_POSITIONS, name, time, after, rate):
                (x, y, z), (to_x, to_y, to_z), weight = around
                position = x + weight * (to_x - x), y + weight * (to_y - y), z + weight * (to_z - z)
                turn = self._around(_ROTATIONS, name, time, after, rate)
                found[name] = [*position, *(_slerp(*turn) if turn else (0, 0, 0, 0))]
        for name, matching in _suppliers(frozenset(channels), tuple(names)):
            given = (self._around(_CHANNELS, channel, time, after, rate) for channel in matching)
            values = [a + weight * (b - a) for a, b, weight in filter(None, given)]
            if values and name not in parts:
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


@lru_cache(256)
def _suppliers(channels: frozenset[str], names: tuple[str, ...]) -> list[tuple[str, list[str]]]:
    """Pair each of `names` with the `channels` that supply it, leaving out those with none."""
    pairs = ((name, [own for own in channels if supplies_channel(own, name)]) for name in names)
    return [(name, matching) for name, matching in pairs if matching]


def _slerp(first: Numbers, second: Numbers, weight: float) -> Numbers:
    """Interpolate between two unit quaternions along the shorter arc."""
    if not weight:
        return first
    (a, b, c, d), (e, f, g, h) = first, second
    cosine = a * e + b * f + c * g + d * h
    angle = max(math.acos(min(abs(cosine), 1)), 1e-9)
    own, other = math.sin((1 - weight) * angle), math.copysign(math.sin(weight * angle), cosine)
    x, y, z, w = own * a + other * e, own * b + other * f, own * c + other * g, own * d + other * h
    size = math.hypot(x, y, z, w)
    return x / size, y / size, z / size, w / size
