"""The two baselines that any model has to beat: the commonest value, and the head's angle."""

import numpy as np

from workbench.detectors.decision import Decision
from workbench.detectors.network import softmax
from workbench.detectors.recipe import Fitted, Recipe, Run, Weights
from workbench.detectors.training_set import TrainingSet
from workbench.errors import TrainingError
from workbench.features.social import HEAD_ANGLE
from workbench.labels.attitude import SCALE, STATE

_MAX_FRAMES = 20_000


def _fit_majority(run: Run) -> Fitted:
    """Record each value's share of the labelled frames."""
    count = len(run.data.attitude.values)
    shares = np.bincount(run.data.values, minlength=count) / len(run.data.values)
    return Fitted({"shares": shares.astype(np.float32)}, Decision((0.0,) * count))


def _shares(weights: Weights, features: np.ndarray) -> np.ndarray:
    """Return each value's share of the training labels, for every frame."""
    return np.tile(weights["shares"], (len(features), 1))


def _fit_head_angle(run: Run) -> Fitted:
    """Fit a logistic curve to the head's angle from the character.

    The curve is monotonic, so a threshold on its probability is a threshold on the angle.
    """
    data = run.data
    if HEAD_ANGLE not in data.feature_set.names:
        raise TrainingError(
            f"The {data.feature_set.title} features have no head angle. Use the social features."
        )
    column = data.feature_set.names.index(HEAD_ANGLE)
    angles = np.concatenate([e.source.compact().column(column)[e.usable] for e in data.examples])
    if not angles.any():
        raise TrainingError(
            "The head-angle rule needs the person's head rotation and character.head, "
            "and no labelled recording has both."
        )
    slopes, bias = fit_logistic_curve(angles.astype(float) / 30, data, 0.1)
    slope = np.zeros((len(data.feature_set.names), len(bias)), np.float32)
    slope[column] = slopes / 30
    return Fitted({"slope": slope, "bias": bias})


def fit_logistic_curve(
    x: np.ndarray, data: TrainingSet, inverse_penalty: float
) -> tuple[np.ndarray, np.ndarray]:
    """Fit a logistic regression of the labels on one number.

    Args:
        x: The number for each usable frame of `data`, [frames].
        data: The training set that holds the labels.
        inverse_penalty: The inverse of the L2 penalty's strength, which scikit-learn called `C`.

    Returns:
        The slope and the bias of each value's logit, each [values]. A value that is never labelled
        gets a bias so low that it is never predicted.
    """
    from sklearn.linear_model import LogisticRegression

    labelled, first_of_each = np.unique(data.values, return_index=True)
    sample = np.union1d(np.arange(0, len(x), 1 + len(x) // _MAX_FRAMES), first_of_each)
    # Equal sample weights set the penalty in every scikit-learn: 1.10 replaces `C` with `alpha`.
    weights = np.full(len(sample), inverse_penalty)
    curve = LogisticRegression(max_iter=1000).fit(x[sample, None], data.values[sample], weights)
    count = len(data.attitude.values)
    slope, bias = np.zeros(count), np.full(count, -100, np.float32)
    fitted = labelled[-len(curve.intercept_) :]
    bias[labelled] = 0
    slope[fitted], bias[fitted] = curve.coef_[:, 0], curve.intercept_
    return slope, bias


def logistic(weights: Weights, features: np.ndarray) -> np.ndarray:
    """Return the probabilities [frames, values] of a linear model with a `slope` and a `bias`."""
    return softmax(features @ weights["slope"] + weights["bias"])


MAJORITY = Recipe(
    "majority",
    _fit_majority,
    _shares,
    about="Always guesses the most common value",
    kinds=(STATE, SCALE),
)
HEAD_ANGLE_RULE = Recipe(
    "head-angle",
    _fit_head_angle,
    logistic,
    about="Uses only how far the head is turned from the character",
    kinds=(STATE, SCALE),
)
