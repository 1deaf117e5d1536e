"""Turns probabilities into values: a threshold, fitted on the training people, and smoothing."""

from dataclasses import dataclass

import numpy as np

SMOOTHING_SECONDS = 0.5
MIN_PROBABILITY = 1e-7
_CANDIDATES = 256
_STEEPNESS_PENALTY = 0.001
_F1_TOLERANCE = 0.004
"""Thresholds whose F1 is within this of the best count as equally good."""


@dataclass(frozen=True)
class Decision:
    """The rule that picks a model's answer, such as `low` or `high`, from its probabilities.

    The rule adds an offset to each value's log probability, and picks the value with the highest
    sum.

    Attributes:
        offsets: The offset of each value.
    """

    offsets: tuple[float, ...]

    @property
    def threshold(self) -> float | None:
        """The lowest probability at which the answer is the second value, such as `high`.

        It is None unless the attitude has exactly two values.
        """
        if len(self.offsets) != 2:
            return None
        return float(1 / (1 + np.exp(self.offsets[1] - self.offsets[0])))

    def __call__(self, probabilities: np.ndarray) -> np.ndarray:
        """Return the index of each frame's value [frames], given probabilities [frames, values]."""
        if self.threshold is not None:
            return (probabilities[:, 1].astype(float) >= self.threshold).astype(np.int8)
        return (_log(probabilities) + self.offsets).argmax(axis=1).astype(np.int8)


def smoothed(values: np.ndarray, count: int, rate: float) -> np.ndarray:
    """Return each frame's most common value in the half second around it.

    `values` [frames] holds indices below `count`, and a tie goes to the lower index.
    """
    half = int(SMOOTHING_SECONDS * rate / 2)
    votes = [np.convolve(values == value, np.ones(2 * half + 1)) for value in range(count)]
    return np.argmax(votes, axis=0)[half : half + len(values)]


def fit_decision(probabilities: np.ndarray, values: np.ndarray) -> Decision:
    """Return the decision with the best mean F1 over the values.

    `probabilities` is [frames, values], and `values` [frames] holds the true values' indices.
    """
    scores, count = _log(probabilities), probabilities.shape[1]
    labelled = np.flatnonzero(np.bincount(values, minlength=count))
    offsets = np.full(count, 3 * np.log(MIN_PROBABILITY))
    offsets[labelled] = 0
    for value in np.tile(labelled[1:], 1 if len(labelled) == 2 else 2):
        offsets[value] = _best_offset(scores, offsets, value, values)
    return Decision(tuple(offsets.tolist()))


def _best_offset(scores: np.ndarray, offsets: np.ndarray, value: int, truth: np.ndarray) -> float:
    """Return the offset for `value` that gives the best mean F1, with the other offsets fixed."""
    count = len(offsets)
    others = scores + offsets
    others[:, value] = -np.inf
    rival = others.argmax(axis=1)
    needed = others[np.arange(len(rival)), rival] - scores[:, value]
    # On each frame, `value` beats its best rival once its offset reaches `needed`.
    candidates = np.linspace(needed.min() - 1e-3, needed.max() + 1e-3, _CANDIDATES)
    spacing = candidates[1] - candidates[0]
    won_from = np.ceil((needed - candidates[0]) / spacing).astype(np.intp).clip(0, _CANDIDATES - 1)

    def won(by: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """Count the frames that `value` wins at each candidate offset, as [candidates, `by`]."""
        counts = np.bincount(won_from * count + by, weights, _CANDIDATES * count)
        return counts.reshape(_CANDIDATES, count).cumsum(axis=0)

    taken, taken_right, won_by_label = won(rival), won(rival, 1.0 * (rival == truth)), won(truth)
    predicted, correct = taken[-1] - taken, taken_right[-1] - taken_right
    predicted[:, value], correct[:, value] = taken.sum(axis=1), won_by_label[:, value]
    support = won_by_label[-1]
    f1 = (2 * correct / np.maximum(predicted + support, 1)).sum(axis=1) / (support > 0).sum()
    # The middle of the best region varies less than its peak, and centres the threshold in a gap.
    near_best = f1 >= f1.max() - _F1_TOLERANCE
    region = np.cumsum(~near_best)
    weights = (f1 - f1.max() + _F1_TOLERANCE) * (near_best & (region == region[f1.argmax()]))
    return float(np.average(candidates, weights=weights))


def _log(probabilities: np.ndarray) -> np.ndarray:
    """Return log probabilities that are never infinite."""
    return np.log(np.maximum(probabilities, MIN_PROBABILITY), dtype=float)


def fit_decision_for_all_frames(
    labelled: np.ndarray, values: np.ndarray, every: np.ndarray
) -> Decision:
    """Return the two-value decision with the best expected F1 of the rarer value, on all frames.

    A few chosen clips are not a fair sample, so the best threshold for them is not the best for the
    rest. They are used only to calibrate the model's probabilities, as in Platt, "Probabilistic
    outputs for support vector machines".

    Args:
        labelled: The probabilities of the labelled frames, [labelled frames, 2].
        values: The labels of those frames.
        every: The probabilities of a sample of all frames, labelled or not, [frames, 2].
    """
    log_odds, others = (np.diff(_log(p))[:, 0] for p in (labelled, every))
    centre, spread = log_odds.mean(), log_odds.std() + 1e-9
    slope, bias = _fit_platt_curve((log_odds - centre) / spread, values)
    if slope <= 0:
        return fit_decision(labelled, values)
    calibrated = 0.5 + 0.5 * np.tanh((slope * (others - centre) / spread + bias) / 2)
    sign, rare = (1, calibrated) if calibrated.mean() < 0.5 else (-1, 1 - calibrated)
    order = np.argsort(-sign * others)
    best = (rare[order].cumsum() / (np.arange(1, len(order) + 1) + rare.sum())).argmax()
    return Decision((0.0, -float(others[order[best : best + 2]].mean())))


def _fit_platt_curve(x: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the slope and bias of a logistic regression of `values` on `x`, by Newton's method.

    The penalty keeps them finite when `x` separates the values perfectly. This does not use
    scikit-learn, whose import takes longer than the whole first training that needs it.
    """
    design, curve = np.column_stack([x, np.ones(len(x))]), np.zeros(2)
    penalty = _STEEPNESS_PENALTY * len(x)
    for _ in range(25):
        p = 0.5 + 0.5 * np.tanh(design @ curve / 2)
        hessian = (design.T * (p * (1 - p))) @ design + penalty * np.eye(2)
        curve -= np.linalg.solve(hessian, design.T @ (p - values) + penalty * curve)
    return curve
