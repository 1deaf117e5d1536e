"""Centres and scales features, using statistics of the training frames alone."""

import numpy as np

from workbench.detectors.recipe import Weights
from workbench.detectors.training_set import TrainingSet

LIMIT = 4.0
"""Scaled features are clipped to plus or minus this."""
_STALE_GROWTH = 1.5
"""Once the labelled frames have grown or shrunk by this factor, a scaling is stale."""
_MIN_SPREAD = 1e-4
_MAX_FRAMES = 20_000


def scaling_for(
    features: np.ndarray, labelled_frames: int, start: Weights | None
) -> tuple[dict[str, np.ndarray], bool]:
    """Return the scaling of `features`, and whether training can continue from `start`.

    The scaling of `start` is kept unless the amount of labels has changed too much, or a feature
    that it ignores has begun to vary.
    """
    current = spread_scaling(features) | {"frames": np.array([labelled_frames])}
    if start is None:
        return current, False
    growth = current["frames"][0] / start["frames"][0]
    ignored = (start["scale"] == 0) & (current["scale"] > 0)
    if not 1 / _STALE_GROWTH <= growth <= _STALE_GROWTH or ignored.any():
        return current, False
    return {name: start[name] for name in current}, True


def fit_scaling(data: TrainingSet) -> dict[str, np.ndarray]:
    """Return the `centre` and `scale` of each feature, as arrays [features].

    A feature that never varied gets a scale of 0, so it cannot affect the model later.
    """
    if data.feature_set.scaling == "range":
        low, high = data.features.min(axis=0), data.features.max(axis=0)
        return _scaling((low + high) / 2, (high - low) / 2)
    frames = len(data.values)
    return spread_scaling(data.rows(np.arange(0, frames, 1 + frames // _MAX_FRAMES)))


def spread_scaling(features: np.ndarray) -> dict[str, np.ndarray]:
    """Return the scaling that gives `features` [frames, features] a standard deviation of 1."""
    sample = features[:: 1 + (len(features) - 1) // _MAX_FRAMES].copy()
    centre = sample.mean(axis=0, dtype=float)
    sample -= centre
    return _scaling(centre, np.sqrt(np.einsum("ij,ij->j", sample, sample) / len(sample)))


def _scaling(centre: np.ndarray, spread: np.ndarray) -> dict[str, np.ndarray]:
    scale = np.where(spread > _MIN_SPREAD, 1 / np.maximum(spread, _MIN_SPREAD), 0)
    return {"centre": centre.astype(np.float32), "scale": scale.astype(np.float32)}


def scaled(weights: Weights, features: np.ndarray) -> np.ndarray:
    """Return `features` [frames, features], centred, scaled and clipped to `LIMIT`."""
    x = features - weights["centre"]
    x *= weights["scale"]
    return np.clip(x, -LIMIT, LIMIT, out=x)
