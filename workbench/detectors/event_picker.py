"""Turns a model's probabilities into events: each is a peak, dated back to when it happened."""

import math
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, Self

import numpy as np

from workbench.errors import TrainingError, number_text
from workbench.features.memory import Array, ArrayMemory, Memory

_LAG_SECONDS = 0.6
"""A model learns to peak this long after a moment, when it has seen how the gesture goes on."""
_SMOOTHING_SECONDS, _WAIT_SECONDS, _GAP_SECONDS = 0.4, 0.14, 0.6
_LATEST_REPORT_SECONDS = 0.999
LOWEST_RATE = 3
"""With fewer frames a second, an event could not be reported within a second."""
DEFAULT_THRESHOLD = 0.3
_TIE = 1e-4
"""Probabilities this close count as equal, so that rounding does not choose between them."""


class Detection(NamedTuple):
    """One event that a model found.

    Attributes:
        time: When the event happened, in seconds.
        value: Which event it is, as an index into the attitude's values.
        probability: The event's probability at its peak.
        frame: The model frame on which the event is reported.
    """

    time: float
    value: int
    probability: float
    frame: int


@dataclass(frozen=True)
class EventPicker:
    """Finds events, such as nods, by looking for peaks in a model's probabilities over time.

    On each frame, only the likeliest event counts. All lengths of time are in model frames.

    Attributes:
        lag: The time from an event to the peak of its probability.
        smoothing: The length of the moving average that smooths the probabilities first.
        wait: How long the picker waits after a peak. The peak is reported only if no higher value
            comes in that time.
        gap: How far the picker looks back from a peak. The peak is ignored if, during that time,
            the probability was at least as high or the same event was already reported.
        threshold: The lowest peak of probability that counts as an event.
    """

    lag: int
    smoothing: int
    wait: int
    gap: int
    threshold: float = DEFAULT_THRESHOLD

    @classmethod
    def at_rate(cls, rate: float) -> Self:
        """Make a picker with the default `lag`, `smoothing`, `wait` and `gap` for a frame rate.

        Args:
            rate: The model's frame rate, in frames per second.

        Returns:
            A picker with the default threshold.
        """
        if rate < LOWEST_RATE:
            raise TrainingError(
                f"Events need at least {LOWEST_RATE} frames a second, and this project runs at "
                f"{number_text(rate, 3)}. Make a project with a higher --rate."
            )
        lag, smoothing, wait, gap = (
            max(math.floor(seconds * rate + 1e-6), 1)
            for seconds in (_LAG_SECONDS, _SMOOTHING_SECONDS, _WAIT_SECONDS, _GAP_SECONDS)
        )
        return cls(lag, smoothing, wait, gap)

    @property
    def delay(self) -> float:
        """The number of frames between an event and the moment when the event is reported."""
        return self.lag + (self.smoothing - 1) / 2 + self.wait

    def peaks(self, probabilities: Array, memory: Memory) -> Array:
        """Find the frames on which an event is reported.

        An exported model includes this same calculation, so a game gets the same events.

        Args:
            probabilities: One person's probabilities, [frames, values].
            memory: A new `workbench.features.memory.ArrayMemory()`, in which the picker keeps the
                probabilities of earlier frames. To avoid making one, call `detections` instead.

        Returns:
            An array [frames, values]. Where a frame reports an event, the array holds that event's
            probability. Every other cell is 0.
        """
        recent = _delays(probabilities[:, 1:], self.smoothing, memory)
        smooth = reduce(np.add, recent) / self.smoothing
        heights = _delays(smooth.max(axis=1, keepdims=True), self.wait + 1 + self.gap, memory)
        height = heights[self.wait]
        later, earlier = (reduce(np.maximum, part) for part in _around(heights, self.wait))
        is_peak = (height > earlier + _TIE) & (height + _TIE >= later) & (height >= self.threshold)
        then = _delays(smooth, self.wait + 1, memory)[-1]
        found = np.where(is_peak & (then >= height), then, 0)
        # A slow gesture can peak twice, the second time higher, after the first was reported.
        lately = reduce(np.maximum, _delays(found, self.gap + 1, memory)[1:])
        return np.hstack([0 * height, np.where(lately > 0, 0, found)])

    def detections(self, probabilities: np.ndarray, rate: float) -> list[Detection]:
        """Find the events of a whole recording.

        Args:
            probabilities: One person's probabilities, [frames, values].
            rate: The model's frame rate, in frames per second.

        Returns:
            The events, in order of time.
        """
        peaks = self.peaks(probabilities, ArrayMemory())
        frames = np.flatnonzero(peaks.any(axis=1))
        rows = zip(frames.tolist(), peaks[frames].tolist(), strict=True)
        return [self.detection(frame, row, rate) for frame, row in rows]

    def detection(self, frame: int, peaks: list[float], rate: float) -> Detection:
        """Convert one row of the result of `peaks` to a `Detection`.

        Args:
            frame: The row's index. The row must hold an event, so it cannot be all zeros.
            peaks: The row itself, as a list.
            rate: The model's frame rate, in frames per second.

        Returns:
            The event. Its `time` is when the event happened, which is before it is reported.
        """
        time = max(frame - self.delay, 0) / rate
        return Detection(time, peaks.index(max(peaks)), max(peaks), frame)


def time_as_reported(time: float, reported: float) -> float:
    """Return an event's time, moved later if sparse poses held its report up beyond a second."""
    return max(time, reported - _LATEST_REPORT_SECONDS)


def _delays(values: Array, count: int, memory: Memory) -> list[Array]:
    """Return `values` as they are now, a frame ago, and so on, `count` times in all."""
    delayed = [values]
    while len(delayed) < count:
        delayed.append(memory.previous(delayed[-1]))
    return delayed


def _around(items: list[Array], index: int) -> tuple[list[Array], list[Array]]:
    return items[:index], items[index + 1 :]
