"""The gaze paper's models, which weigh the cues and add them up."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from workbench.detectors.baselines import logistic, logistic_curve
from workbench.detectors.decision import Decision
from workbench.detectors.gee import estimate
from workbench.detectors.recipe import Fitted, Recipe, Run, Weights
from workbench.detectors.settings import Setting
from workbench.detectors.training_set import TrainingSet
from workbench.errors import TrainingError, listing
from workbench.features.yumak import CUES, NAMES, PUBLISHED
from workbench.progress import Update

if TYPE_CHECKING:
    import pandas as pd

NEEDED = "needed"
USUAL_WEIGHTS = {**PUBLISHED, NEEDED: 10.0}
"""The paper gives no intercept. With ours, someone who stands facing her counts from about 3 m."""
MOST_WEIGHT = 100.0
_STILL = 1e-4
_MOST_FITTED = 32


def _fit_equal(run: Run) -> Fitted:
    used, notes = _usable(run.data, _columns(run.data))
    shares = (used / used.sum()).astype(np.float32)
    two = len(run.data.attitude.values) == 2
    return Fitted(
        {"shares": shares[:, None]} if two else _calibrated(run.data, shares), notes=notes
    )


def _mean(weights: Weights, features: np.ndarray) -> np.ndarray:
    """As in the paper, the cues' mean is the answer as it stands. More values need a curve."""
    if "shares" not in weights:
        return logistic(weights, features)
    mean = np.clip(features @ weights["shares"], 0, 1)
    return np.hstack([1 - mean, mean])


def _fit_published(run: Run) -> Fitted:
    from scipy.optimize import brentq
    from scipy.special import expit

    data = run.data
    used, notes = _usable(data, _columns(data))
    weights = used * _by_column(data, PUBLISHED)
    if len(data.attitude.values) > 2:
        return Fitted(_calibrated(data, weights), notes=notes)
    sums, share = data.features @ weights, data.values.mean()
    intercept = brentq(lambda b: expit(sums + b).mean() - share, -50, 50)
    return Fitted(_line(weights, intercept, 2), notes=notes)


def _fit_weighted(run: Run) -> Fitted:
    data = run.data
    used, notes = _usable(data, np.arange(len(data.feature_set.names)))
    if used.sum() > _MOST_FITTED:
        raise TrainingError(
            f"weighted-cues fits up to {_MOST_FITTED} features, and {data.feature_set.name} has "
            f"{used.sum()}. Use the cues features."
        )
    run.progress(Update("Fitting the weights", 0.1))
    found = estimate(data, np.flatnonzero(used), int(data.values.max()))
    weights, errors = np.zeros((2, len(used) + 1))
    weights[np.r_[True, used]], errors[np.r_[True, used]] = found.weights, found.errors
    # Where labels change slowly, AR(1) shrinks all the weights, and every probability is alike.
    line = _calibrated(data, weights[1:])
    growth = np.abs(line["slope"][:, -1] - line["slope"][:, 0]).sum() / np.abs(weights[1:]).sum()
    if growth > 2 and found.in_time:
        notes += (
            "The labels change slowly, so the GEE's weights are small. They are scaled up for use.",
        )
    return Fitted(line | {"coefficients": weights, "errors": errors}, notes=notes + found.notes)


def _fit_chosen(run: Run) -> Fitted:
    data, count = run.data, len(run.data.attitude.values)
    _columns(data)
    line = _line(_by_column(data, run.settings), -run.settings[NEEDED], count)
    return Fitted(line, Decision((0.0,) * count))


def coefficients(weights: Weights, features: tuple[str, ...]) -> "pd.DataFrame":
    """Wald tests on robust errors. What was dropped, or has no error, is NaN."""
    import pandas as pd
    from scipy.stats import norm

    weight, error = (np.where(weights[k], weights[k], np.nan) for k in ("coefficients", "errors"))
    names = [name.removesuffix(" cue") for name in ("intercept", *features)]
    z = weight / error
    return pd.DataFrame(
        {"cue": names, "weight": weight, "error": error, "z": z, "p": 2 * norm.sf(np.abs(z))}
    )


def as_chosen(weights: Weights, decision: Decision, features: tuple[str, ...]) -> dict[str, float]:
    """The settings with which `chosen-cues` tells the last value from the first as these do."""
    slope, bias = (weights[k][..., -1] - weights[k][..., 0] for k in ("slope", "bias"))
    chosen = {cue: float(slope[features.index(n)]) for cue, n in zip(CUES, NAMES, strict=True)}
    chosen[NEEDED] = float(decision.offsets[0] - decision.offsets[-1] - bias)
    excess = max(1, *(abs(weight) / MOST_WEIGHT for weight in chosen.values()))
    return {
        name: float(np.clip(w / excess, -MOST_WEIGHT, MOST_WEIGHT)) for name, w in chosen.items()
    }


def _columns(data: TrainingSet) -> np.ndarray:
    names = data.feature_set.names
    if not set(NAMES) <= set(names):
        raise TrainingError(
            f"The {data.feature_set.name} features lack the eight cues. Use the cues features."
        )
    return np.array([names.index(name) for name in NAMES])


def _by_column(data: TrainingSet, given: Mapping[str, float]) -> np.ndarray:
    weights = np.zeros(len(data.feature_set.names))
    weights[_columns(data)] = [given[cue] for cue in CUES]
    return weights


def _usable(data: TrainingSet, columns: np.ndarray) -> tuple[np.ndarray, tuple[str, ...]]:
    """Which features to use, and why the rest of `columns` are dropped."""
    x, names = data.features, [name.removesuffix(" cue") for name in data.feature_set.names]
    used, constant, notes = np.zeros(len(names), dtype=bool), [], []
    for column in columns.tolist():
        twins = (n for n in np.flatnonzero(used) if np.abs(x[:, n] - x[:, column]).max() < _STILL)
        if np.ptp(x[:, column]) < _STILL:
            constant.append(names[column])
        elif (twin := next(twins, None)) is not None:
            notes.append(f"Dropped {names[column]}, which is always the same as {names[twin]}.")
        else:
            used[column] = True
    if not used.any():
        raise TrainingError(
            "No cue varies in what is labelled. The cues need character.head, and people who move."
        )
    missing = f"Dropped, as missing or constant in what is labelled: {listing(constant)}."
    return used, (*[missing] * bool(constant), *notes)


def _line(weights: np.ndarray, intercept: float, count: int) -> dict[str, np.ndarray]:
    """The last value against the first. Any others are never given."""
    slope, bias = np.zeros((len(weights), count), np.float32), np.full(count, -100, np.float32)
    slope[:, -1], bias[0], bias[-1] = weights, 0, intercept
    return {"slope": slope, "bias": bias}


def _calibrated(data: TrainingSet, weights: np.ndarray) -> dict[str, np.ndarray]:
    """The weights keep their proportions, and a curve on their sum gives the probabilities."""
    sums = data.features @ weights
    size = sums.std() or 1
    slope, bias = logistic_curve(sums / size, data, 1)
    return {"slope": np.outer(weights, slope / size).astype(np.float32), "bias": bias}


WEIGHTED_CUES = Recipe(
    "weighted-cues",
    _fit_weighted,
    logistic,
    features="cues",
    about="Fits a weight for each cue to your labels, as the gaze paper does",
    needs=("statsmodels.genmod.generalized_estimating_equations",),
    coefficients=coefficients,
)
CHOSEN_CUES = Recipe(
    "chosen-cues",
    _fit_chosen,
    logistic,
    features="cues",
    settings=USUAL_WEIGHTS,
    about="Weighs the cues as you set them, here or on the Crowd page, and needs no labels",
    guide={cue: Setting(f"The weight of {cue}", -MOST_WEIGHT, MOST_WEIGHT) for cue in CUES}
    | {NEEDED: Setting("The sum from which it gives the last value", -MOST_WEIGHT, MOST_WEIGHT)},
    learns=False,
)
CUE_RECIPES = (
    Recipe("equal-cues", _fit_equal, _mean, "cues", about="Counts all the cues alike"),
    Recipe(
        "published-cues",
        _fit_published,
        logistic,
        "cues",
        about="Weighs the cues as the gaze paper found on its own data",
    ),
    WEIGHTED_CUES,
    CHOSEN_CUES,
)
