"""The parts of recordings that both engines train on, and the batches they are cut into."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.detectors.recipe import Weights
from workbench.detectors.scaling import scaled
from workbench.detectors.training_set import TrainingSet
from workbench.features.memory import ArrayMemory
from workbench.labels.pieces import UNLABELLED

STEPS, LANES = 64, 32
"""A batch is `STEPS` consecutive frames from each of `LANES` parallel environments."""
_LEAD_IN_SECONDS = 10
"""An episode starts this long before its labels, so that the LSTM's state is as it is in use."""
_AVERAGE_SECONDS = (0.5, 3.0)
_SHARE_FOR_CORRECTIONS = 0.2
_MAX_REPEATS = 60


@dataclass(frozen=True, eq=False)
class Episodes:
    """All the training episodes, stacked in one array.

    Attributes:
        observations: Scaled features, followed by their running averages, [frames, columns].
        labels: Each frame's value index, or `UNLABELLED`, [frames].
        slices: The rows of each episode.
        inputs: How many of the first columns the policy sees. The discriminator sees the running
            averages too, as one that saw a single frame could never reward remembering.
        values: The number of values that the attitude has.
    """

    observations: np.ndarray
    labels: np.ndarray
    slices: Sequence[slice]
    inputs: int
    values: int

    @classmethod
    def of(cls, data: TrainingSet, scaling: Weights, random: np.random.Generator) -> Self:
        """Return the labelled parts of `data` in random order, with corrections repeated."""
        lead_in = math.ceil(_LEAD_IN_SECONDS * data.rate)
        observations, labels, ordinary, corrected, rows = [], [], [], [], 0
        for example in data.examples:
            features = example.source.compact()
            for frames in _covering_slices(example.usable, lead_in):
                x = scaled(scaling, features.between(frames.start, frames.stop).whole())
                tracked = example.tracked[frames]
                observations.append(_with_running_averages(x, data.rate))
                labels.append(np.where(tracked, example.values[frames], UNLABELLED))
                corrections = np.flatnonzero((example.corrections[frames] > 0) & tracked)
                for part in _covering_slices(corrections, lead_in):
                    corrected.append(slice(rows + part.start, rows + part.stop))
                ordinary.append(slice(rows, rows := rows + len(x)))
        share = sum(part.stop - part.start for part in corrected) / rows
        repeats = min(int(_SHARE_FOR_CORRECTIONS / share), _MAX_REPEATS) if share else 0
        slices = ordinary + corrected * repeats
        return cls(
            np.concatenate(observations),
            np.concatenate(labels).astype(np.int64),
            [slices[index] for index in random.permutation(len(slices))],
            len(data.feature_set.names),
            len(data.attitude.values),
        )


@dataclass(frozen=True, eq=False)
class Window:
    """One batch of rows of `Episodes`.

    Attributes:
        rows: Row numbers [steps + 1, lanes]. The last step is the frame that follows the window.
        valid: False for the padding after an episode's end, [steps + 1, lanes].
        episode_start: True for each lane in which an episode begins, [lanes].
    """

    rows: np.ndarray
    valid: np.ndarray
    episode_start: np.ndarray

    def labels(self, episodes: Episodes) -> np.ndarray:
        """Return the window's labels [steps, lanes], with the padding unlabelled."""
        return np.where(self.valid[:-1], episodes.labels[self.rows[:-1]], UNLABELLED)


def windows(episodes: Episodes) -> Iterator[Window]:
    """Yield windows without end. The lanes start evenly spread, and cycle through the episodes.

    An episode always starts at the start of a window, so the LSTM's state never has to be cleared
    in the middle of one.
    """
    starts, stops, episode_start = np.array(
        [
            (start, stretch.stop, start == stretch.start)
            for stretch in episodes.slices
            for start in range(stretch.start, stretch.stop, STEPS)
        ]
    ).T
    indices = np.arange(LANES) * len(starts) // LANES
    while True:
        rows = starts[indices] + np.arange(STEPS + 1)[:, None]
        stop = stops[indices]
        yield Window(np.minimum(rows, stop - 1), rows < stop, episode_start[indices] > 0)
        indices = (indices + 1) % len(starts)


def _covering_slices(frames: np.ndarray, lead_in: int) -> list[slice]:
    """Return slices that cover the sorted `frames`, each starting `lead_in` frames early."""
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > lead_in) + 1)
    return [slice(max(int(run[0]) - lead_in, 0), int(run[-1]) + 1) for run in runs if len(run)]


def _with_running_averages(x: np.ndarray, rate: float) -> np.ndarray:
    """Return `x` [frames, features] with its running averages appended as further columns."""
    decays = (math.exp(-1 / max(seconds * rate, 1)) for seconds in _AVERAGE_SECONDS)
    return np.hstack([x, *(ArrayMemory().fade(x, decay) for decay in decays)])
