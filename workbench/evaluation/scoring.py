"""Dobre, Gillies and Pan's scoring, on one-second sections. docs/methods.md has the steps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.labels.pieces import UNLABELLED

SMOOTHING_SECONDS = 0.5
_CLEAR_SHARE = 0.745


def smoothed(values: np.ndarray, count: int, rate: float) -> np.ndarray:
    """The commonest of `count` values in a centred half second. A tie goes to the earlier value."""
    half = int(SMOOTHING_SECONDS * rate / 2)
    totals = np.vstack([np.zeros(count), np.eye(count)[values].cumsum(axis=0)])
    frames = np.arange(len(values))
    votes = (
        totals[np.minimum(frames + half + 1, len(values))] - totals[np.maximum(frames - half, 0)]
    )
    return votes.argmax(axis=1)


def sections(values: np.ndarray, count: int, rate: float) -> np.ndarray:
    """Each second's value, `count` for Mix, or `UNLABELLED` if any of its frames is.

    Below one frame a second, each frame is a section. A last, incomplete second is left out.
    """
    section = np.floor(np.arange(len(values) + 1) / max(rate, 1) + 1e-9).astype(np.intp)
    whole = section[-1]
    tally = np.bincount(
        section[:-1] * (count + 1) + values % np.intp(count + 1),
        minlength=(whole + 1) * (count + 1),
    ).reshape(-1, count + 1)[:whole]
    known, unlabelled = tally[:, :count], tally[:, count]
    clear = known.max(axis=1) > _CLEAR_SHARE * known.sum(axis=1)
    return np.where(unlabelled > 0, UNLABELLED, np.where(clear, known.argmax(axis=1), count))


def confusion(labels: np.ndarray, predicted: np.ndarray, count: int, rate: float) -> np.ndarray:
    """Sections by label (rows) and smoothed prediction (columns). Mix is the last of each."""
    truth = sections(labels, count, rate)
    said = sections(smoothed(predicted, count, rate), count, rate)
    scored, size = truth != UNLABELLED, count + 1
    return np.bincount(truth[scored] * size + said[scored], minlength=size**2).reshape(size, size)


def disagreements(
    labels: np.ndarray, predicted: np.ndarray, count: int, rate: float
) -> list[tuple[float, float]]:
    """Where the smoothed prediction differs from the label for half a second or more."""
    wrong = (labels != UNLABELLED) & (labels != smoothed(predicted, count, rate))
    return [(a / rate, b / rate) for a, b in runs(wrong) if b - a >= SMOOTHING_SECONDS * rate]


def runs(flags: np.ndarray) -> list[list[int]]:
    """The start and end of each unbroken run of true."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


def accuracy(matrix: np.ndarray) -> float:
    return float(np.trace(matrix) / matrix.sum())


def f1_of_each(matrix: np.ndarray) -> np.ndarray:
    """0 for a value that is never labelled and never predicted. A stack of matrices will do."""
    right = np.diagonal(matrix, axis1=-2, axis2=-1)
    return 2 * right / np.maximum(matrix.sum(axis=-2) + matrix.sum(axis=-1), 1)


def weighted_f1(matrix: np.ndarray) -> float:
    return float(f1_of_each(matrix) @ matrix.sum(axis=1) / matrix.sum())


@dataclass(frozen=True, eq=False)
class DetectorScore:
    """`matrices` holds a `confusion` for each recording that has a scored section."""

    values: tuple[str, ...]
    matrices: Mapping[str, np.ndarray]

    @property
    def pooled(self) -> np.ndarray:
        return np.sum(list(self.matrices.values()), axis=0)

    @property
    def f1(self) -> dict[str, float]:
        """F1 of each value, over all sections."""
        return dict(zip(self.values, f1_of_each(self.pooled)[:-1].tolist(), strict=True))

    @property
    def judged(self) -> list[int]:
        """The values to rank by: the rarer of two, or else all that are labelled."""
        seconds = self.pooled.sum(axis=1)[:-1]
        labelled = np.flatnonzero(seconds).tolist()
        if len(labelled) == 2:
            return [min(reversed(labelled), key=lambda place: seconds[place])]
        return labelled or list(range(len(seconds)))

    @property
    def headline(self) -> float:
        """One number to rank by: the mean F1 of the `judged` values."""
        return float(f1_of_each(self.pooled)[self.judged].mean())

    @property
    def headline_name(self) -> str:
        first, *others = self.judged
        return "mean F1" if others else f"F1 of {self.values[first]}"

    @property
    def accuracy(self) -> float:
        """Over all sections."""
        return accuracy(self.pooled)

    @property
    def paper_accuracy(self) -> float:
        """For each recording, then averaged."""
        return float(np.mean([accuracy(matrix) for matrix in self.matrices.values()]))

    @property
    def paper_f1(self) -> float:
        """Weighted by support for each recording, then averaged."""
        return float(np.mean([weighted_f1(matrix) for matrix in self.matrices.values()]))

    def summary(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "f1": self.f1,
            "accuracy": self.accuracy,
            "paper_accuracy": self.paper_accuracy,
            "paper_f1": self.paper_f1,
            "sections": int(self.pooled.sum()),
        }
