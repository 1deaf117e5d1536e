"""Makes a network's answers follow the order of a scale's values.

This is the adjacent-categories model of ordinal regression: each logit is one score times its
value's level, plus a bias. Every label then teaches the same score.
"""

from collections.abc import Sequence

import numpy as np

from workbench.detectors.network import Network
from workbench.labels.attitude import scale_levels

_LEAST_SPREAD = 0.3
"""A score counts as uncertain by at least this many of the scale's steps, so levels stay graded."""


def keep_in_order(network: Network, values: Sequence[str]) -> None:
    """Remove from the network's output weights whatever does not go through the one score."""
    direction = _direction(values)
    for name in ("output", "direct"):
        network.parts[name][:] = np.outer(network.parts[name] @ direction, direction)


def calibrate(network: Network, values: Sequence[str], x: np.ndarray, labels: np.ndarray) -> None:
    """Set the score's size and the biases from how the score of `x` spreads for each label.

    Weight decay shrinks the score, and would otherwise pull every level towards the middle. This is
    linear discriminant analysis in one dimension, with means that rise evenly with the level.
    """
    direction = _direction(values)
    scores = (network(x) - network.parts["bias"]) @ direction
    slope, intercept = np.polyfit(direction[labels], scores, 1)
    if slope <= 1e-6:
        return
    means, step = intercept + slope * direction, slope * np.diff(np.sort(direction)).min()
    variance = max(float(np.var(scores - means[labels])), (_LEAST_SPREAD * step) ** 2)
    for name in ("output", "direct"):
        network.parts[name] *= slope / variance
    bias = np.log(np.bincount(labels, minlength=len(values)) + 0.01 * len(labels))
    bias -= means**2 / (2 * variance)
    network.parts["bias"][:] = bias - bias.mean()


def _direction(values: Sequence[str]) -> np.ndarray:
    """Return the levels [values] less their mean, as a unit vector."""
    levels = np.array(scale_levels(values), np.float32)
    return (levels - levels.mean()) / np.linalg.norm(levels - levels.mean())
