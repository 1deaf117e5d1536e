"""One actor's latest rows, read at a model frame by the rules of `motion/resampling.py`."""

import math
from collections import deque
from itertools import islice, pairwise
from statistics import median_low
from typing import Any

from workbench.features.poses import feeds
from workbench.live.rows import Numbers, Row
from workbench.motion.recording import SHORTEST, TALLEST
from workbench.motion.resampling import MAX_GAP_FRAMES, MAX_GAP_SECONDS, TOLERANCE

_ROWS_KEPT, _STEPS_JUDGED = 256, 16
_POSITIONS, _ROTATIONS, _CHANNELS = range(3)


class PoseBuffer:
    """`height` is the first that was given, or 0."""

    def __init__(self) -> None:
        self._rows: deque[tuple[float, Row]] = deque(maxlen=_ROWS_KEPT)
        self.height = 0.0

    @property
    def latest(self) -> float:
        return self._rows[0][0] if self._rows else -math.inf

    def add(self, time: float, row: Row) -> None:
        self._rows.appendleft((time, row))
        if not self.height and SHORTEST <= row.channels.get("height", 0) <= TALLEST:
            self.height = row.channels["height"]

    def at(self, time: float, rate: float, names: list[str]) -> dict[str, Numbers]:
        """Those of the parts and channels `names` that are known. Past the last row, that holds."""
        if not self._rows:
            return {}
        time, after = min(time, self.latest), 0
        while after + 1 < len(self._rows) and self._rows[after + 1][0] >= time - TOLERANCE:
            after += 1
        near = [row for _, row in islice(self._rows, after, after + _STEPS_JUDGED)]
        channels = {name for row in near for name in row.channels}
        found: dict[str, Numbers] = {}
        for name in names:
            if any(name in row.positions for row in near):
                if around := self._around(_POSITIONS, name, time, after, rate):
                    first, second, weight = around
                    position = [a + weight * (b - a) for a, b in zip(first, second, strict=True)]
                    turn = self._around(_ROTATIONS, name, time, after, rate)
                    found[name] = [*position, *(_slerp(*turn) if turn else (0, 0, 0, 0))]
                continue
            given = (
                self._around(_CHANNELS, c, time, after, rate) for c in channels if feeds(c, name)
            )
            if values := [a + weight * (b - a) for a, b, weight in filter(None, given)]:
                found[name] = [max(values)]
        return found

    def _around(
        self, kind: int, name: str, time: float, after: int, rate: float
    ) -> tuple[Any, Any, float] | None:
        """Two values, and the second's weight."""
        end, row = self._rows[after]
        second = row[kind].get(name)
        if second is not None and end - time <= TOLERANCE:
            return second, second, 0.0
        for start, earlier in islice(self._rows, after + 1, None):
            if second is None and time - start >= 0.5 / rate:
                return None
            if (first := earlier[kind].get(name)) is None:
                continue
            if second is None:
                return (first, first, 0.0) if self._bridges(time - start) else None
            weight = (time - start) / (end - start)
            return (first, second, weight) if self._bridges(end - start) else None
        return None

    def _bridges(self, seconds: float) -> bool:
        if seconds <= MAX_GAP_SECONDS + TOLERANCE:
            return True
        steps = [a - b for (a, _), (b, _) in pairwise(islice(self._rows, _STEPS_JUDGED))]
        return seconds <= MAX_GAP_FRAMES * median_low(steps) + TOLERANCE


def _slerp(first: Numbers, second: Numbers, weight: float) -> list[float]:
    cosine = sum(a * b for a, b in zip(first, second, strict=True))
    angle = max(math.acos(min(abs(cosine), 1)), 1e-9)
    own, other = math.sin((1 - weight) * angle), math.copysign(math.sin(weight * angle), cosine)
    blend = [own * a + other * b for a, b in zip(first, second, strict=True)]
    size = math.hypot(*blend)
    return [x / size for x in blend]
