"""Resamples a recording from its own rate to a model's.

A model's frame depends only on the first row at or after its time, and on earlier rows. Looking any
further ahead would let training see something that a live stream cannot.
"""

import math
from typing import Self

import numpy as np

from workbench.motion.recording import Recording
from workbench.motion.track import Track

MAX_GAP_SECONDS = 0.5
MAX_GAP_FRAMES = 3
TOLERANCE = 1e-6
"""Times closer than this many seconds are the same moment."""


def frame_times(duration: float, rate: float) -> np.ndarray:
    """Return the times of a model's frames in seconds: 0, 1 / rate and so on, up to `duration`."""
    return np.arange(math.floor((duration + TOLERANCE) * rate) + 1) / rate


def longest_gap(recording: Recording) -> float:
    """Return the longest gap in a recording, in seconds, that may be interpolated across."""
    return max(MAX_GAP_SECONDS, MAX_GAP_FRAMES / recording.rate)


def long_gaps(recording: Recording, rate: float, seconds: float) -> np.ndarray:
    """Return the model frames of each stretch of more than `seconds` in which nothing was logged.

    Each is its first frame and the frame after its last, [gaps, 2]. They leave a margin at either
    end, so that every frame of one resamples to the same values as the frame before it.
    """
    time = recording.time
    rows = np.flatnonzero(np.diff(time) > max(seconds, longest_gap(recording)) + TOLERANCE)
    gaps = np.column_stack([np.floor(time[rows] * rate) + 3, np.floor(time[rows + 1] * rate) - 1])
    return gaps[gaps[:, 0] < gaps[:, 1]].astype(np.intp)


class Resampler:
    """Interpolates one recording's tracks and channels at `rate` frames a second.

    The frames in `without`, which are some of the recording's `long_gaps`, are left out.

    Attributes:
        times: The times of the resampled frames [frames], in seconds.
    """

    def __init__(
        self, recording: Recording, rate: float, without: np.ndarray | None = None
    ) -> None:
        times = frame_times(recording.duration, rate)
        if without is not None:
            times = np.concatenate(np.split(times, without.ravel())[::2])
        self._prepare(recording.time, times, longest_gap(recording), 0.5 / rate)

    @classmethod
    def between(cls, source: np.ndarray, times: np.ndarray) -> Self:
        """Return a resampler from one tracker's times (`source`) to another's, in seconds.

        A value that was logged just once holds throughout.
        """
        resampler, step = cls.__new__(cls), np.inf
        if len(source) > 1:
            step = float(np.median(np.diff(source)))
        near = (times > source[0] - 1.5 * step) & (times < source[-1] + 1.5 * step)
        within = np.where(near, np.clip(times, source[0], source[-1]), np.nan)
        resampler._prepare(source, within, max(MAX_GAP_SECONDS, MAX_GAP_FRAMES * step), step / 2)
        return resampler

    def _prepare(self, source: np.ndarray, times: np.ndarray, gap: float, hold: float) -> None:
        """Find the first `source` row at or after each of `times`, and store the limits.

        `gap` is the most seconds to interpolate across, and `hold` the most to keep an old value.
        """
        self.times = times
        self._source = source
        self._found: dict[bytes, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}
        self._gap = gap + TOLERANCE
        self._hold = min(hold, self._gap)
        self._after = np.minimum(np.searchsorted(source, times - TOLERANCE), len(source) - 1)

    def channel(self, values: np.ndarray) -> np.ndarray:
        """Resample `values` [source frames] to [model frames], with NaN where unknown."""
        first, second, weight = self._neighbours(np.asarray(values, dtype=float)[:, None])
        return (first + weight * (second - first))[:, 0]

    def track(self, track: Track) -> Track:
        """Resample a track, with positions along straight lines and rotations along arcs."""
        first, second, weight = self._neighbours(track.position)
        position = first + weight * (second - first)
        if np.isnan(track.rotation[:, 0]).all():
            return Track(position, np.full((len(position), 4), np.nan))
        return Track(position, _slerp(*self._neighbours(track.rotation)))

    def _neighbours(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the two rows of `values` around each model frame, and the second one's weight.

        The weight [model frames, 1] is NaN where the value is unknown.
        """
        valid = np.isfinite(values[:, 0])
        # The parts of a skeleton are mostly tracked on the same rows.
        if (key := valid.tobytes()) not in self._found:
            self._found[key] = self._rows_around(valid)
        first, second, weight = self._found[key]
        return values.take(first, axis=0), values.take(second, axis=0), weight

    def _rows_around(self, valid: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the indices of the rows that `_neighbours` picks, given which rows are `valid`."""
        source, after = self._source, self._after
        latest_valid = np.maximum.accumulate(np.where(valid, np.arange(len(valid)), 0))
        before = latest_valid[np.maximum(after - 1, 0)]
        age, span = self.times - source[before], source[after] - source[before]

        exact = valid[after] & (source[after] - self.times <= TOLERANCE)
        between = ~exact & valid[before] & valid[after] & (span <= self._gap)
        # Trackers on different ticks leave cells empty, so a very recent sample still counts.
        held = ~exact & valid[before] & ~valid[after] & (age < self._hold)
        weight = np.where(exact | held, 0.0, np.nan)
        weight[between] = age[between] / span[between]
        return np.where(exact, after, before), np.where(held, before, after), weight[:, None]


def _slerp(first: np.ndarray, second: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Interpolate quaternions [frames, 4] row by row along the shorter arc, without normalising.

    SciPy's `Slerp` does not accept missing rows.
    """
    cosine = np.einsum("ij,ij->i", first, second)[:, None]
    turns = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi
    first_weight, second_weight = (w * np.sinc(w * turns) for w in (1 - weight, weight))
    return first_weight * first + np.copysign(second_weight, cosine) * second


def untracked_seconds(recording: Recording, rate: float) -> float:
    """Return the seconds in which nobody's head is tracked, as a model at `rate` sees it."""
    resampler = Resampler(recording, rate)
    heads = (recording.actors[person].parts["head"].position[:, 0] for person in recording.people)
    return float(np.isnan([resampler.channel(head) for head in heads]).all(axis=0).sum() / rate)
