"""Cuts a project's recordings into short windows, whose mean features can be compared."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from workbench.detectors.training_set import TrainingSet
from workbench.features.compact import CompactFeatures, stored_rows
from workbench.features.registry import read_name
from workbench.labels.pieces import UNLABELLED

MIXED = -2
"""The value of a window that is labelled in part, or with more than one value."""
_MIN_TRACKED_SHARE = 0.8


class Moment(NamedTuple):
    """A stretch of one person's recording, in seconds, with the reason for showing it."""

    recording: str
    actor: str
    start: float
    end: float
    reason: str


@dataclass(frozen=True, eq=False)
class Windows:
    """All the windows in which the head is mostly tracked.

    Attributes:
        data: The examples that the windows are cut from.
        frames: The length of every window.
        example: The index of each window's example in `data`, [windows].
        first: Each window's first frame, [windows].
        value: The index of each window's label, or `UNLABELLED` or `MIXED`, [windows].
        standardised: Each window's mean features as standard scores, [windows, features].
        centre: The mean of the windows' mean features, [features].
        spread: Their standard deviation, or infinity for a constant feature, [features].
    """

    data: TrainingSet
    frames: int
    example: np.ndarray
    first: np.ndarray
    value: np.ndarray
    standardised: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, data: TrainingSet, seconds: float, overlap: int = 1) -> Self:
        """Cut `data` into windows of `seconds`, with one starting every `seconds / overlap`."""
        frames = max(round(seconds * data.rate), 1)
        stride, parts = max(frames // overlap, 1), []
        for index, e in enumerate(data.examples):
            first = np.arange(0, len(e.values) - frames + 1, stride)
            first = first[window_means(e.tracked, first, frames) >= _MIN_TRACKED_SHARE]
            values = e.values[first[:, None] + np.arange(frames)]
            value = np.where((values == values[:, :1]).all(axis=1), values[:, 0], MIXED)
            means = _mean_features(e.source.compact(), first, frames)
            parts.append((np.full(len(first), index), first, value, means))
        empty = (np.empty(0, int),) * 3 + (np.empty((0, len(data.feature_set.names))),)
        example, first, value, means = map(np.concatenate, zip(empty, *parts, strict=True))
        sample = means if len(means) else np.zeros((1, 1))
        centre, spread = sample.mean(axis=0), sample.std(axis=0)
        spread = np.where(spread > 1e-6, spread, np.inf)
        means -= centre
        means /= spread
        standardised = np.clip(means, -4, 4, out=means).astype(np.float32)
        return cls(data, frames, example, first, value, standardised, centre, spread)

    @property
    def free(self) -> np.ndarray:
        """The indices of the windows that have no label at all."""
        return np.flatnonzero(self.value == UNLABELLED)

    def highest_value(self, row: int) -> int:
        """Return the highest label in a window, which for events is any that is marked there."""
        values = self.data.examples[self.example[row]].values
        return int(values[self.first[row] :][: self.frames].max())

    def distances(self, features: np.ndarray) -> np.ndarray:
        """Return each window's distance from a stretch with these `features` [frames, features].

        A gesture shows in few of the movement features, so there each counts by how unusual it is
        in the stretch. Otherwise whatever else the body did would decide.
        """
        standardised = np.clip((features.mean(axis=0) - self.centre) / self.spread, -4, 4)
        weights = np.ones(len(standardised))
        if "movement" in read_name(self.data.feature_set.name).bases:
            weights = standardised**2 + 1e-3
        return np.sqrt((self.standardised - standardised) ** 2 @ (weights / weights.sum()))

    def moment(self, row: int, reason: str) -> Moment:
        """Return the window at index `row` as a `Moment`."""
        start, rate = int(self.first[row]), self.data.rate
        recording, actor = self.data.examples[self.example[row]].subject
        return Moment(recording, actor, start / rate, (start + self.frames) / rate, reason)

    def near(self, example: int, first: float, last: float) -> np.ndarray:
        """Return a mask [windows] of those that overlap an example's frames `first` to `last`."""
        return (self.example == example) & (self.first < last) & (self.first + self.frames > first)

    def nearest(self, distances: np.ndarray, count: int) -> list[int]:
        """Return the indices of the `count` closest windows that neither overlap nor touch.

        A window whose distance is infinite is never chosen.
        """
        distances, chosen = distances.copy(), list[int]()
        while len(chosen) < count and np.isfinite(distances.min(initial=np.inf)):
            chosen.append(row := int(distances.argmin()))
            example, first = self.example[row], self.first[row]
            distances[self.near(example, first - self.frames, first + 2 * self.frames)] = np.inf
        return chosen


def window_means(values: np.ndarray, first: np.ndarray, frames: int) -> np.ndarray:
    """Return the mean of `values` over each window of `frames` rows that starts at `first`."""
    if len(first) * frames <= 4 * len(values):
        return values[first[:, None] + np.arange(frames)].mean(axis=1)
    sums = np.concatenate([np.zeros_like(values[:1], float), values.cumsum(axis=0, dtype=float)])
    return (sums[first + frames] - sums[first]) / frames


def _mean_features(features: CompactFeatures, first: np.ndarray, frames: int) -> np.ndarray:
    """Return the `window_means` of features. Skipped frames are filled in only if one has any."""
    start, last = (stored_rows(features.skipped, first + offset) for offset in (0, frames - 1))
    if (last - start == frames - 1).all():
        return window_means(features.stored, start, frames)
    return window_means(features.whole(), first, frames)


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return the mean squared difference between each pair of rows, as [rows of a, rows of b]."""
    lengths = (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1)
    return np.maximum(lengths - 2 * a @ b.T, 0) / a.shape[1]


def margins(probabilities: np.ndarray, offsets: tuple[float, ...]) -> np.ndarray:
    """Return the log odds [frames, values] by which each value beats the best of the others.

    The decision's `offsets` are included, so the model's answer is the value with a positive
    margin.
    """
    scores = np.log(np.maximum(probabilities, 1e-7)) + offsets
    if scores.shape[1] == 2:
        return scores - scores[:, ::-1]
    second, best = np.sort(scores, axis=1)[:, -2:].T[:, :, None]
    return scores - np.where(scores == best, second, best)
