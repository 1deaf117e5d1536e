"""The gaze paper's fit: a binomial GEE with AR(1) correlation, grouped by recording and person."""

import warnings
from dataclasses import dataclass

import numpy as np

from workbench.detectors.training_set import TrainingSet

SPACING_SECONDS = 0.25
_MAX_ITERATIONS = 200
"""statsmodels' own limit of 60 is too low where labels change slowly."""
_DIVERGED_WEIGHT = 50
"""Cues run from 0 to 1, so a larger weight means that the fit has diverged."""
_FEW_GROUPS = 10
_INVERSE_PENALTY = 10.0


@dataclass(frozen=True, eq=False)
class WeightEstimate:
    """The fitted weights of the cues.

    Attributes:
        weights: The intercept, followed by a weight for each cue.
        errors: The weights' robust standard errors, or zeros if they are unknown.
        notes: What the user must be told about the fit.
        autoregressive: Whether the fit with AR(1) correlation converged.
    """

    weights: np.ndarray
    errors: np.ndarray
    notes: tuple[str, ...]
    autoregressive: bool = False


def estimate_weights(data: TrainingSet, columns: np.ndarray, value: int) -> WeightEstimate:
    """Fit the weights with which the features in `columns` tell `value` from the other values.

    If the GEE does not converge with AR(1) correlation, it is fitted with none. If that fails too,
    the weights are those of a penalised logistic regression.
    """
    from sklearn.linear_model import LogisticRegression

    x, y, groups = _samples(data, columns, value)
    # A mild penalty keeps this finite, so it serves both as the start and as the fallback.
    # Equal sample weights set the penalty in every scikit-learn: 1.10 replaces `C` with `alpha`.
    plain = LogisticRegression(max_iter=1000).fit(x, y, np.full(len(y), _INVERSE_PENALTY))
    start = np.r_[plain.intercept_, plain.coef_[0]]
    design, count = np.column_stack([np.ones(len(x)), x]), len(np.unique(groups))
    notes = (
        f"Only {count} {'person is' if count == 1 else 'people are'} labelled, which is too few "
        "to tell whether a cue's weight is due to chance.",
    ) * (count < _FEW_GROUPS)
    if fit := _fit_gee(design, y, groups, start, autoregressive=True):
        return WeightEstimate(*fit, notes, autoregressive=True)
    if fit := _fit_gee(design, y, groups, start, autoregressive=False):
        note = (
            "The weights were fitted without allowing for nearby frames being alike, because the "
            "usual method (GEE with AR(1) correlation) did not converge."
        )
        return WeightEstimate(*fit, (note, *notes))
    note = (
        "The usual method of finding the weights (GEE) did not converge on an answer. This is "
        "common when there are few labels, or when the cues predict the labels perfectly. A "
        "simpler method (penalised logistic regression) was used, so the weights have no "
        "p-values."
    )
    return WeightEstimate(start, np.zeros(len(start)), (note,))


def _samples(
    data: TrainingSet, columns: np.ndarray, value: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the features, 0 or 1 targets and group numbers of the frames to fit on.

    Those are the first labelled frame of each quarter second, and of each change of label.
    """
    rows, targets, groups = [], [], []
    for number, example in enumerate(data.examples):
        values = example.values[example.usable]
        slots = np.floor(example.usable / (SPACING_SECONDS * data.rate) + 1e-9)
        kept = (np.diff(slots, prepend=-1) != 0) | (np.diff(values, prepend=-1) != 0)
        rows.append(example.source.compact().rows(example.usable[kept])[:, columns])
        targets.append(values[kept] == value)
        groups.append(np.full(kept.sum(), number))
    return np.vstack(rows).astype(float), np.hstack(targets).astype(float), np.hstack(groups)


def _fit_gee(
    design: np.ndarray, y: np.ndarray, groups: np.ndarray, start: np.ndarray, autoregressive: bool
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return a GEE's coefficients and robust errors, or None if it fails or diverges."""
    from statsmodels.genmod.cov_struct import Autoregressive, Independence
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_estimating_equations import GEE

    correlation = Autoregressive(grid=True) if autoregressive else Independence()
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            model = GEE(y, design, groups, family=Binomial(), cov_struct=correlation)
            fit = model.fit(maxiter=_MAX_ITERATIONS, ctol=1e-3, start_params=start.copy())
        except (np.linalg.LinAlgError, ValueError, ArithmeticError):
            return None
        if fit is None or not fit.converged or not abs(correlation.dep_params or 0) < 1:
            return None
        plausible = np.isfinite(fit.bse).all() and np.abs(fit.params).max() < _DIVERGED_WEIGHT
        return (fit.params, fit.bse) if plausible else None
