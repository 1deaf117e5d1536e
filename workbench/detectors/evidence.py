"""Draws the frames that the `quick` recipe learns from, and says how much each one counts.

The sample has a bounded size, and each example keeps its part of it. A retraining therefore reads
only the example that was edited.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.detectors.training_set import Example, TrainingSet
from workbench.labels.pieces import UNLABELLED

_MAX_FRAMES = 24_000
_BACKGROUND_EXAMPLES, _BACKGROUND_FRAMES = 100, 6000
_CHANGE_SECONDS = 0.4
_SECONDS_PER_CHANGE = 3
"""A change of label teaches about as much as this many more seconds of the same label."""
_CORRECTION_SECONDS = 2.0
"""A correction of this length counts like any label. A longer one counts less for each second."""
_RECORDING_DISCOUNT = 0.25
"""At 0, every second of a recording counts alike. At 1, every recording does."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """A sample of the frames that are labelled, or that were left standing beside a correction.

    Attributes:
        features: Their features, [frames, features].
        values: The index of each one's value, [frames].
        weights: How many seconds of plain labels each one counts as, [frames].
        is_selected: Whether each one is a correction or beside one, and so is here because a model
            made a mistake, [frames].
        is_near_change: Whether each one is close to a change of label, [frames].
        examples: The index of the example that each one is from, [frames].
        seconds: How much evidence there is, as the seconds of plain labels that it is worth.
        value_count: The number of values that the attitude has.
    """

    features: np.ndarray
    values: np.ndarray
    weights: np.ndarray
    is_selected: np.ndarray
    is_near_change: np.ndarray
    examples: np.ndarray
    seconds: float
    value_count: int

    @cached_property
    def selected_share(self) -> float:
        """The share of the evidence that is in corrections or beside them."""
        return float(np.average(self.is_selected, weights=self.weights))

    @cached_property
    def shares(self) -> np.ndarray:
        """Each value's share of what `draw_balanced` gives, [values]. All are above 0."""
        totals = np.sqrt(np.bincount(self.values, self.weights, self.value_count))
        return totals / totals.sum() + 1e-4

    @cached_property
    def discounted(self) -> np.ndarray:
        """Each frame's share of its value's evidence, [frames].

        More from one recording teaches less and less, and lets one person's habits pass for rules.
        So it is discounted. Frames near a change of label count double, as they show what made it.
        """
        group = self.examples * self.value_count + self.values
        weights = (
            self.weights * (2 + np.bincount(group, self.weights))[group] ** -_RECORDING_DISCOUNT
        )
        weights *= 1 + self.is_near_change
        return weights / np.bincount(self.values, weights)[self.values]

    @cached_property
    def _cumulative(self) -> np.ndarray:
        return np.cumsum(self.discounted * self.shares[self.values])

    def part(self, mask: np.ndarray) -> "Evidence":
        """Return the evidence of the frames in `mask` [frames]."""
        columns = "features", "values", "weights", "is_selected", "is_near_change", "examples"
        seconds = self.seconds * float(np.average(mask, weights=self.weights))
        return replace(self, seconds=seconds, **{c: getattr(self, c)[mask] for c in columns})

    def draw_balanced(self, count: int, random: np.random.Generator) -> np.ndarray:
        """Return the indices of frames drawn by weight, with the rare values drawn more often."""
        # One draw from each of `count` equal parts covers the labels better than independent ones.
        draws = (np.arange(count) + random.random(count)) / count
        return self._cumulative.searchsorted(draws * self._cumulative[-1] * (1 - 1e-12))

    def in_proportion(self, count: int = _MAX_FRAMES) -> np.ndarray:
        """Return the indices of `count` frames, among which each is as common as its weight says.

        Every value that there is any evidence of is among them.
        """
        cumulative = np.cumsum(self.weights)
        even = cumulative.searchsorted((np.arange(count) + 0.5) / count * cumulative[-1])
        return np.r_[even, np.unique(self.values, return_index=True)[1]]


@dataclass(frozen=True, eq=False)
class Background:
    """An even sample of the tracked frames, whether or not they are labelled.

    Attributes:
        features: Their features, [frames, features].
        earlier: The features of the same people a fixed time earlier, [frames, features].
    """

    features: np.ndarray
    earlier: np.ndarray


class _Sample(NamedTuple):
    """The indices of some of an example's frames, and its part of `Evidence`'s attributes."""

    frames: np.ndarray
    values: np.ndarray
    weights: np.ndarray
    is_selected: np.ndarray
    is_near_change: np.ndarray
    seconds: float


def evidence_of(data: TrainingSet) -> Evidence:
    """Return a sample of what the labels and the agreement in `data` say."""
    # Each value gets a part of the sample in line with how often training draws it.
    roots = np.sqrt(data.counts)
    parts = (_MAX_FRAMES * roots / roots.sum()).astype(int) + 1
    strides = tuple(
        _stride(n, most) if n else 0 for n, most in zip(data.counts, parts, strict=True)
    )
    samples = [e.derived(_weighted_frames, strides, data.rate) for e in data.examples]
    return Evidence(
        features=np.concatenate(
            [e.rows(own.frames) for e, own in zip(data.examples, samples, strict=True)]
        ),
        values=np.concatenate([own.values for own in samples]),
        weights=np.concatenate([own.weights for own in samples]),
        is_selected=np.concatenate([own.is_selected for own in samples]),
        is_near_change=np.concatenate([own.is_near_change for own in samples]),
        examples=np.arange(len(samples)).repeat([len(own.frames) for own in samples]),
        seconds=sum(own.seconds for own in samples),
        value_count=len(data.attitude.values),
    )


def background_of(data: TrainingSet, lag_seconds: float) -> Background:
    """Return a sample of all the tracked frames of the people and recordings in `data`.

    Its `earlier` features are from `lag_seconds` before.
    """
    examples = data.examples[:: _stride(len(data.examples), _BACKGROUND_EXAMPLES)]
    stride = _stride(sum(int(np.count_nonzero(e.tracked)) for e in examples), _BACKGROUND_FRAMES)
    lag, now, earlier = max(round(lag_seconds * data.rate), 1), [], []
    for example in examples:
        frames = np.flatnonzero(example.tracked)[::stride]
        now.append(example.rows(frames))
        earlier.append(example.rows(np.maximum(frames - lag, 0)))
    return Background(np.concatenate(now), np.concatenate(earlier))


def _stride(count: int, most: int) -> int:
    """Return a step that leaves at most `most` of `count`.

    It is a power of two, so that few edits change it and make the whole sample be drawn again.
    """
    return 1 << int(max(count - 1, 0) // most).bit_length()


def _weighted_frames(example: Example, strides: tuple[int, ...], rate: float) -> _Sample:
    """Return one example's part of the evidence. `strides` is 0 for a value with no labels."""
    labelled = example.values != UNLABELLED
    known = example.values
    if example.agreed is not None:
        # Agreement alone must not teach a value that nothing is labelled with.
        known = np.where(
            ~labelled & np.isin(example.agreed, np.flatnonzero(strides)), example.agreed, known
        )
    frames = np.flatnonzero(example.tracked & (known != UNLABELLED))
    values, agreed = known[frames].astype(np.intp), ~labelled[frames]
    corrected = example.corrections[frames] > 0
    # A stretch is a run of frames that have one value, and one kind of evidence for it.
    kinds = 3 * values + 2 * agreed + (corrected & ~agreed)
    stretch = np.cumsum((np.diff(kinds, prepend=-1) != 0) | (np.diff(frames, prepend=0) > 1)) - 1
    lengths = np.bincount(stretch)[stretch]

    # The longest mistakes are the least typical moments, so they must not outweigh the rest.
    weights = np.where(corrected, np.sqrt(_CORRECTION_SECONDS * rate / lengths).clip(max=2), 1)
    # The further from a correction, the less surely the person checked the model's answer.
    seconds_away = _distances(frames[agreed], np.flatnonzero(example.corrections)) / rate
    weights[agreed] = 0.8 / (1 + seconds_away)
    weights /= rate
    plain = ~(agreed | corrected)
    changes = (np.diff(values) != 0) & (np.diff(frames) == 1) & plain[1:] & plain[:-1]
    # A change lies halfway between its two frames.
    near_change = _distances(frames, frames[1:][changes] - 0.5) < _CHANGE_SECONDS * rate
    seconds = float(weights.sum()) + _SECONDS_PER_CHANGE * int(changes.sum())

    # Every stretch keeps its weight, and at least its middle frame, however long the stride is.
    from_middle = np.arange(len(frames)) - stretch.searchsorted(stretch) - lengths // 2
    kept = from_middle % np.array(strides)[values] == 0
    weights *= (np.bincount(stretch, weights) / np.bincount(stretch, weights * kept))[stretch]
    columns = frames, values, weights, ~plain, near_change
    return _Sample._make([*(column[kept] for column in columns), seconds])


def _distances(frames: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return how many frames each of `frames` is from the nearest of the rising `others`."""
    edges = np.r_[-1e9, others, 1e9]
    after = edges.searchsorted(frames)
    return np.minimum(frames - edges[after - 1], edges[after] - frames)
