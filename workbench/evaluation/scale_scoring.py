"""Scores a detector of a scale, by how far its level is from the label.

See docs/reference/methods.md.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from workbench.evaluation.scoring import DetectorScore


def level_sums(labelled: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Return the sums over frames from which the error and the correlation follow, as [7]."""
    x, y = labelled.astype(float), predicted.astype(float)
    return np.array([len(x), np.abs(x - y).sum(), x.sum(), y.sum(), x @ x, y @ y, x @ y])


@dataclass(frozen=True, eq=False)
class ScaleScore(DetectorScore):
    """How close a detector's answers on a scale are to the labels, frame by frame.

    The detector answers with a level, which can lie between two values, such as 3.4.

    Attributes:
        values: The attitude's values.
        matrices: A confusion matrix for each recording, which counts seconds, as in
            `DetectorScore`.
        sums: The totals from which the error and the correlation are computed, by recording name.
    """

    sums: Mapping[str, np.ndarray]
    lower_is_better: ClassVar[bool] = True

    @property
    def error(self) -> float:
        """The mean distance between the predicted level and the label, in the scale's units."""
        return self.headline

    @property
    def correlation(self) -> float:
        """Pearson's correlation of the level with the label, or NaN if either never varies."""
        count, _, x, y, xx, yy, xy = np.sum(list(self.sums.values()), axis=0)
        spreads = (xx - x * x / count) * (yy - y * y / count)
        # A constant answer would otherwise get a score from the differences between its folds.
        varies = any(own[5] - own[3] ** 2 / own[0] > 1e-6 * own[0] for own in self.sums.values())
        return (
            float((xy - x * y / count) / math.sqrt(spreads)) if varies and spreads > 0 else math.nan
        )

    @property
    def tallies(self) -> Mapping[str, np.ndarray]:
        """The same dict as `sums`: each recording's totals, from which the error is computed."""
        return self.sums

    def headline_of(self, tallies: np.ndarray) -> np.ndarray:
        """Compute the mean error over some of the recordings.

        Args:
            tallies: The sum of `score.tallies[name]` over the recordings that you want. To score
                several groups of recordings, give an array with one sum for each group.

        Returns:
            The error for each sum.
        """
        return tallies[..., 1] / np.maximum(tallies[..., 0], 1)

    @property
    def headline_name(self) -> str:
        """The name of the main score, which is "mean error"."""
        return "mean error"

    @property
    def measures(self) -> dict[str, float]:
        """The main scores, as a dict from each score's name to its value."""
        return {"mean error": self.error, "correlation": self.correlation}

    def in_words(self) -> str:
        """Say what the scores mean.

        Returns:
            A sentence or two for someone who does not know the measures.
        """
        text = (
            f"Its level is off by {self.error:.2f} on average, on a scale from "
            f"“{self.values[0]}” to “{self.values[-1]}”."
        )
        if math.isnan(self.correlation):
            return text
        return (
            f"{text} Its correlation with the labels is {self.correlation:.2f}, where 1 is perfect."
        )

    def summary(self) -> dict[str, Any]:
        """Collect the scores.

        Returns:
            A dict for JSON. It may contain NaN, which you must replace to get valid JSON.
        """
        return super().summary() | {"error": self.error, "correlation": self.correlation}
