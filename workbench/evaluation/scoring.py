"""The scoring of Dobre, Gillies and Pan, on one-second sections. See docs/reference/methods.md.

Labels and predictions are arrays [frames] of value indices, and `count` is the number of values.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from workbench.detectors.decision import SMOOTHING_SECONDS, smoothed
from workbench.evaluation.plain_scores import how_often, value_in_words
from workbench.labels.pieces import UNLABELLED

_CLEAR_SHARE = 0.745
_NOTABLE_F1_GAP = 0.1


def sections(values: np.ndarray, count: int, rate: float) -> np.ndarray:
    """Return the value of each second: `count` for Mix, or `UNLABELLED` if any frame in it is.

    Below one frame a second, each frame is a section. A last, incomplete second is left out.
    """
    section = np.floor(np.arange(len(values) + 1) / max(rate, 1) + 1e-9).astype(np.intp)
    complete = section[-1]
    # The remainder puts `UNLABELLED`, which is -1, in the last column.
    cells = section[:-1] * (count + 1) + values % np.intp(count + 1)
    tally = np.bincount(cells, minlength=(complete + 1) * (count + 1)).reshape(-1, count + 1)
    labelled, unlabelled = tally[:complete, :count], tally[:complete, count]
    clear = labelled.max(axis=1) > _CLEAR_SHARE * labelled.sum(axis=1)
    return np.where(unlabelled > 0, UNLABELLED, np.where(clear, labelled.argmax(axis=1), count))


def confusion(labels: np.ndarray, predicted: np.ndarray, count: int, rate: float) -> np.ndarray:
    """Count the sections by label (rows) and smoothed prediction (columns), with Mix last."""
    truth = sections(labels, count, rate)
    answers = sections(smoothed(predicted, count, rate), count, rate)
    scored, size = truth != UNLABELLED, count + 1
    cells = truth[scored] * size + answers[scored]
    return np.bincount(cells, minlength=size**2).reshape(size, size)


def disagreements(
    labels: np.ndarray, predicted: np.ndarray, count: int, rate: float
) -> list[tuple[float, float]]:
    """Return the spans of half a second or more where the smoothed prediction is not the label."""
    wrong = (labels != UNLABELLED) & (labels != smoothed(predicted, count, rate))
    return [(a / rate, b / rate) for a, b in runs(wrong) if b - a >= SMOOTHING_SECONDS * rate]


def runs(flags: np.ndarray) -> list[list[int]]:
    """Return the start and the exclusive end of each unbroken run of True in `flags`."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


def accuracy(matrix: np.ndarray) -> float:
    """Return the share of a confusion matrix that is on its diagonal."""
    return float(np.trace(matrix) / matrix.sum()) if matrix.any() else math.nan


def f1_of_each(matrix: np.ndarray) -> np.ndarray:
    """Return the F1 of each class, for a confusion matrix or a stack of them.

    It is 0 for a class that is never labelled and never predicted.
    """
    right = np.diagonal(matrix, axis1=-2, axis2=-1)
    return 2 * right / np.maximum(matrix.sum(axis=-2) + matrix.sum(axis=-1), 1)


def weighted_f1(matrix: np.ndarray) -> float:
    """Return a confusion matrix's mean F1, weighted by how often each class is the label."""
    return float(f1_of_each(matrix) @ matrix.sum(axis=1) / max(matrix.sum(), 1))


@dataclass(frozen=True, eq=False)
class DetectorScore:
    """How well a detector's answers match the labels, counted in one-second sections.

    Attributes:
        values: The attitude's values.
        matrices: A dict from each recording's name to its confusion matrix, which counts seconds.
            A recording is left out if none of it was scored. Rows are labels and columns are
            answers. The last row and the last column are "Mix", for any second in which no single
            value lasts for three quarters of that second.
    """

    values: tuple[str, ...]
    matrices: Mapping[str, np.ndarray]
    lower_is_better: ClassVar[bool] = False

    @property
    def pooled(self) -> np.ndarray:
        """The confusion matrix of all the recordings together."""
        return np.sum(list(self.matrices.values()), axis=0)

    @property
    def f1(self) -> dict[str, float]:
        """The F1 of each value, over all the scored seconds."""
        return dict(zip(self.values, f1_of_each(self.pooled)[:-1].tolist(), strict=True))

    @property
    def headline_values(self) -> list[int]:
        """The indices of the values whose F1 is used to rank models.

        If the labels contain exactly two values, such as `low` and `high`, only the rarer one is
        used. Otherwise every value that occurs in the labels is used.
        """
        seconds = self.pooled.sum(axis=1)[:-1]
        labelled = np.flatnonzero(seconds).tolist()
        if len(labelled) == 2:
            return [min(reversed(labelled), key=lambda index: seconds[index])]
        return labelled or list(range(len(seconds)))

    judged = headline_values

    @property
    def headline(self) -> float:
        """The main score, which is used to rank models.

        This is the F1 of the rarer value if the labels contain two values, and otherwise the mean
        F1 of the labelled values. For an attitude that is a scale, it is the mean error.
        """
        return float(self.headline_of(np.sum(list(self.tallies.values()), axis=0)))

    @property
    def merit(self) -> float:
        """The main score, `headline`, with its sign chosen so that higher is always better."""
        return -self.headline if self.lower_is_better else self.headline

    @property
    def tallies(self) -> Mapping[str, np.ndarray]:
        """A dict from each recording's name to the counts that `headline_of` turns into a score."""
        return self.matrices

    def headline_of(self, tallies: np.ndarray) -> np.ndarray:
        """Compute the main score, `headline`, for some of the recordings.

        Args:
            tallies: The sum of `score.tallies[name]` over the recordings that you want. To score
                several groups of recordings, give an array with one sum for each group.

        Returns:
            The main score for each sum.
        """
        return f1_of_each(tallies)[..., self.headline_values].mean(axis=-1)

    @property
    def headline_name(self) -> str:
        """The name of the main score, such as "F1 of high" or "mean F1"."""
        first, *others = self.headline_values
        return "mean F1" if others else f"F1 of {self.values[first]}"

    @property
    def accuracy(self) -> float:
        """The share of the scored seconds in which the answer matches the label."""
        return accuracy(self.pooled)

    @property
    def paper_accuracy(self) -> float:
        """The mean of the recordings' accuracies, as the paper reports it."""
        return float(np.mean([accuracy(matrix) for matrix in self.matrices.values()]))

    @property
    def paper_f1(self) -> float:
        """The mean of the recordings' F1 scores, as the paper reports it.

        Within a recording, each value's F1 is weighted by how many seconds have that label.
        """
        return float(np.mean([weighted_f1(matrix) for matrix in self.matrices.values()]))

    @property
    def measures(self) -> dict[str, float]:
        """A dict with the scores "accuracy", "paper accuracy" and "paper F1"."""
        paper = {"paper accuracy": self.paper_accuracy, "paper F1": self.paper_f1}
        return {"accuracy": self.accuracy, **paper}

    def in_words(self) -> str:
        """Say what the scores mean.

        Returns:
            A sentence or two for someone who does not know the measures.
        """
        matrix = self.pooled
        seconds = matrix.sum(axis=1)[:-1]
        labelled = np.flatnonzero(seconds).tolist()
        if len(labelled) in (1, 2):
            # The last value is the one to detect. It alone would flatter if the other does worse.
            f1 = f1_of_each(matrix)
            flatters = f1[labelled[-1]] - f1[labelled[0]] >= _NOTABLE_F1_GAP
            described = labelled[::-1] if flatters else labelled[-1:]
            return " ".join(value_in_words(matrix, self.values, index) for index in described)
        text = f"It gives the right value {how_often(self.accuracy)}."
        if not labelled or self.accuracy == 1:
            return text
        weakest = min(labelled, key=lambda index: f1_of_each(matrix)[index])
        words = value_in_words(matrix, self.values, weakest)
        return f"{text} Its weakest value is “{self.values[weakest]}”. {words}"

    def summary(self) -> dict[str, Any]:
        """Collect the scores and the number of seconds that were scored.

        Returns:
            A dict for JSON.
        """
        return {
            "f1": self.f1,
            "accuracy": self.accuracy,
            "paper_accuracy": self.paper_accuracy,
            "paper_f1": self.paper_f1,
            "sections": int(self.pooled.sum()),
        }
