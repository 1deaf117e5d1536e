"""The models of Yumak, van den Brink and Egges, which add up a weight for each cue."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from workbench.detectors.baselines import fit_logistic_curve, logistic
from workbench.detectors.decision import Decision
from workbench.detectors.gee import estimate_weights
from workbench.detectors.recipe import Fitted, Recipe, Run, Weights
from workbench.detectors.settings import Setting
from workbench.detectors.training_set import TrainingSet
from workbench.errors import TrainingError, listing
from workbench.features.cues import display_name
from workbench.features.yumak import CUES, NAMES, PUBLISHED
from workbench.labels.attitude import SCALE, STATE
from workbench.progress import Update

if TYPE_CHECKING:
    import pandas as pd

NEEDED = "needed"
"""The name of the setting that holds the weighted sum from which the last value is predicted."""
DEFAULT_WEIGHTS = {**PUBLISHED, NEEDED: 10.0}
"""The default weights of `chosen-cues`.

The paper gives no intercept. With ours, someone who stands facing the character counts from about 3
m away.
"""
MAX_WEIGHT = 100.0
_MIN_VARIATION = 1e-4
_MAX_FITTED = 32


def _fit_equal(run: Run) -> Fitted:
    """Give each usable cue the same weight."""
    used, notes = _usable_features(run.data, _cue_columns(run.data))
    shares = (used / used.sum()).astype(np.float32)
    if len(run.data.attitude.values) > 2:
        return Fitted(_calibrated(run.data, shares), notes=notes)
    return Fitted({"shares": shares[:, None]}, notes=notes)


def _equal_probabilities(weights: Weights, features: np.ndarray) -> np.ndarray:
    """Return probabilities [frames, values] from the mean of the cues.

    With two values the mean is itself the probability, as in the paper. More need a fitted curve.
    """
    if "shares" not in weights:
        return logistic(weights, features)
    mean = np.clip(features @ weights["shares"], 0, 1)
    return np.hstack([1 - mean, mean])


def _fit_published(run: Run) -> Fitted:
    """Keep the paper's weights, and fit the intercept so that the mean probability is right."""
    from scipy.optimize import brentq
    from scipy.special import expit

    data = run.data
    used, notes = _usable_features(data, _cue_columns(data))
    weights = used * _by_column(data, PUBLISHED)
    if len(data.attitude.values) > 2:
        return Fitted(_calibrated(data, weights), notes=notes)
    sums, share = data.features @ weights, data.values.mean()
    intercept = brentq(lambda b: expit(sums + b).mean() - share, -50, 50)
    return Fitted(_linear_weights(weights, intercept, 2), notes=notes)


def _fit_weighted(run: Run) -> Fitted:
    """Fit a weight for each feature with the paper's GEE, and calibrate their sum."""
    data = run.data
    used, notes = _usable_features(data, np.arange(len(data.feature_set.names)))
    if used.sum() > _MAX_FITTED:
        raise TrainingError(
            f"weighted-cues fits up to {_MAX_FITTED} features, and {data.feature_set.title} has "
            f"{used.sum()}. Use the cues features."
        )
    run.progress(Update("Fitting the weights", 0.1))
    estimate = estimate_weights(data, np.flatnonzero(used), int(data.values.max()))
    weights, errors = np.zeros((2, len(used) + 1))
    weights[np.r_[True, used]], errors[np.r_[True, used]] = estimate.weights, estimate.errors
    # Where labels change slowly, AR(1) shrinks all the weights, and every probability is alike.
    line = _calibrated(data, weights[1:])
    growth = np.abs(line["slope"][:, -1] - line["slope"][:, 0]).sum() / np.abs(weights[1:]).sum()
    if growth > 2 and estimate.autoregressive:
        notes += (
            "The labels change slowly, which made the cues' weights small. All the weights were "
            "scaled up.",
        )
    return Fitted(line | {"coefficients": weights, "errors": errors}, notes=notes + estimate.notes)


def _fit_chosen(run: Run) -> Fitted:
    """Turn the weights in the settings into a model, without using any labels."""
    data, count = run.data, len(run.data.attitude.values)
    _cue_columns(data)
    line = _linear_weights(_by_column(data, run.settings), -run.settings[NEEDED], count)
    return Fitted(line, Decision((0.0,) * count))


def coefficients(weights: Weights, features: tuple[str, ...]) -> "pd.DataFrame":
    """Tabulate each weight with its robust error and Wald test. Unknown figures are NaN."""
    import pandas as pd
    from scipy.stats import norm

    weight, error = (np.where(weights[k], weights[k], np.nan) for k in ("coefficients", "errors"))
    names = [name.removesuffix(" cue") for name in ("intercept", *features)]
    z = weight / error
    return pd.DataFrame(
        {"cue": names, "weight": weight, "error": error, "z": z, "p": 2 * norm.sf(np.abs(z))}
    )


def as_chosen_settings(
    weights: Weights, decision: Decision, features: tuple[str, ...]
) -> dict[str, float]:
    """Return the `chosen-cues` settings that tell the last value from the first as `weights` do."""
    slope, bias = (weights[k][..., -1] - weights[k][..., 0] for k in ("slope", "bias"))
    chosen = {cue: float(slope[features.index(n)]) for cue, n in zip(CUES, NAMES, strict=True)}
    chosen[NEEDED] = float(decision.offsets[0] - decision.offsets[-1] - bias)
    excess = max(1, *(abs(weight) / MAX_WEIGHT for weight in chosen.values()))
    return {name: float(np.clip(w / excess, -MAX_WEIGHT, MAX_WEIGHT)) for name, w in chosen.items()}


def _cue_columns(data: TrainingSet) -> np.ndarray:
    """Return the columns of the eight cues, or raise if the feature set lacks them."""
    names = data.feature_set.names
    if not set(NAMES) <= set(names):
        raise TrainingError(
            f"The {data.feature_set.title} features lack the eight cues. Use the cues features."
        )
    return np.array([names.index(name) for name in NAMES])


def _by_column(data: TrainingSet, given: Mapping[str, float]) -> np.ndarray:
    """Return a weight for each feature column, given the weights by cue. Other columns get 0."""
    weights = np.zeros(len(data.feature_set.names))
    weights[_cue_columns(data)] = [given[cue] for cue in CUES]
    return weights


def _usable_features(data: TrainingSet, columns: np.ndarray) -> tuple[np.ndarray, tuple[str, ...]]:
    """Return a mask [features] of the `columns` to use, and notes on why the rest are dropped.

    A column is dropped if it is constant, or the same as an earlier one.
    """
    x = data.features
    names = [display_name(name).removesuffix(" cue") for name in data.feature_set.names]
    used, constant, notes = np.zeros(len(names), dtype=bool), [], []
    for column in columns.tolist():
        gaps = ((n, np.abs(x[:, n] - x[:, column]).max()) for n in np.flatnonzero(used))
        if np.ptp(x[:, column]) < _MIN_VARIATION:
            constant.append(names[column])
        elif (same := next((n for n, gap in gaps if gap < _MIN_VARIATION), None)) is not None:
            notes.append(
                f"The cue {names[column]} was left out, because it is always the same as "
                f"{names[same]}."
            )
        else:
            used[column] = True
    if not used.any():
        raise TrainingError(
            "No cue varies in the labelled time. The cues need recordings with a character "
            "(character.head), and people who move."
        )
    missing = (
        "These cues were left out, because they are missing or never change in the labelled "
        f"time: {listing(constant)}."
    )
    return used, (*[missing] * bool(constant), *notes)


def _linear_weights(weights: np.ndarray, intercept: float, count: int) -> dict[str, np.ndarray]:
    """Return weights for `logistic` that predict the last value or the first, and never another."""
    slope, bias = np.zeros((len(weights), count), np.float32), np.full(count, -100, np.float32)
    slope[:, -1], bias[0], bias[-1] = weights, 0, intercept
    return {"slope": slope, "bias": bias}


def _calibrated(data: TrainingSet, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Return weights for `logistic`, by fitting a logistic curve to the features' weighted sum."""
    sums = data.features @ weights
    size = sums.std() or 1
    slope, bias = fit_logistic_curve(sums / size, data, 1)
    return {"slope": np.outer(weights, slope / size).astype(np.float32), "bias": bias}


WEIGHTED_CUES = Recipe(
    "weighted-cues",
    _fit_weighted,
    logistic,
    features="cues",
    about="Learns from your labels how much each cue counts, such as how near the person is",
    needs=("statsmodels.genmod.generalized_estimating_equations",),
    coefficients=coefficients,
    kinds=(STATE, SCALE),
)
CHOSEN_CUES = Recipe(
    "chosen-cues",
    _fit_chosen,
    logistic,
    features="cues",
    settings=DEFAULT_WEIGHTS,
    about="Weighs the cues as you set them, here or on the Crowd page, and needs no labels",
    guide={cue: Setting(f"The weight of {cue}", -MAX_WEIGHT, MAX_WEIGHT) for cue in CUES}
    | {
        NEEDED: Setting(
            "The weighted sum of cues needed for the last value, such as “high”",
            -MAX_WEIGHT,
            MAX_WEIGHT,
        )
    },
    learns=False,
    kinds=(STATE, SCALE),
)
CUE_RECIPES = (
    Recipe(
        "equal-cues",
        _fit_equal,
        _equal_probabilities,
        "cues",
        about="Gives every cue the same weight",
        kinds=(STATE, SCALE),
    ),
    Recipe(
        "published-cues",
        _fit_published,
        logistic,
        "cues",
        about="Uses the cue weights from a published study of gaze, which had its own data",
        kinds=(STATE, SCALE),
    ),
    WEIGHTED_CUES,
    CHOSEN_CUES,
)
