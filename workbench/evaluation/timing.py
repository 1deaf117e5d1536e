"""Measures how often a detector changes its answer, and how soon it follows a change of label."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from workbench.evaluation.scoring import runs
from workbench.labels.pieces import UNLABELLED

_HOLD_SECONDS = 1.0


@dataclass(frozen=True)
class Timing:
    """How a detector's answers change over time, compared with the labels.

    Attributes:
        minutes: The labelled time.
        flips: How many times the answer changed in that time.
        changes: How many times the label changed.
        delays: For each change of label that the answer followed, the seconds that it took.
    """

    minutes: float
    flips: int
    changes: int
    delays: tuple[float, ...]

    @property
    def flicker(self) -> float:
        """The number of changes of answer a minute."""
        return self.flips / self.minutes if self.minutes else math.nan

    @property
    def label_flicker(self) -> float:
        """The number of changes of label a minute."""
        return self.changes / self.minutes if self.minutes else math.nan

    @property
    def noticed(self) -> float:
        """The share of the label's changes that the answer followed."""
        return len(self.delays) / self.changes if self.changes else math.nan

    @property
    def delay(self) -> float:
        """The median of `delays`, in seconds. An answer that changes early counts as on time."""
        return float(np.median(self.delays)) if self.delays else math.nan


def timing(tracks: Iterable[tuple[np.ndarray, np.ndarray]], rate: float) -> Timing:
    """Measure the timing over `tracks`, which pair each person's labels and smoothed answers."""
    frames = flips = changes = 0
    delays: list[float] = []
    for labels, answers in tracks:
        labelled = labels != UNLABELLED
        both = labelled[1:] & labelled[:-1]
        frames += int(labelled.sum())
        flips += int(np.count_nonzero(np.diff(answers)[both]))
        edges = [0, *(np.flatnonzero(np.diff(labels)) + 1), len(labels)]
        correct = answers == labels
        for before, change, end in zip(edges, edges[1:], edges[2:], strict=False):
            changes += int(both[change - 1])
            # Both sides must be mostly right, or a stuck or random detector would get credit.
            if min(correct[before:change].mean(), correct[change:end].mean()) > 0.5:
                held = runs(correct[change:end])
                delays += [
                    start / rate
                    for start, stop in held
                    if stop - start >= _HOLD_SECONDS * rate or change + stop == end
                ][:1]
    return Timing(frames / rate / 60, flips, changes, tuple(delays))
