"""Makes a model follow the designer's corrections without forgetting everything else.

Weighting a correction heavily in ordinary training drags the whole model after it, and later
training wears it away again. So where the general network does not follow a correction, the model
gets radial basis units. Each is active in a region of feature space around a few seconds of the
corrected behaviour, which extends until it meets frames that are labelled otherwise. The units see
only features, so they act on anything that looks alike, whoever does it and whenever. They are
fitted afresh in every training, so a correction that is undone leaves no trace in them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from workbench.detectors.decision import Decision
from workbench.detectors.network import Adam, softmax
from workbench.detectors.recipe import Weights

MAX_UNITS = 512
_UNIT_SECONDS = 2.5
_MAX_UNITS_PER_CORRECTION = 12
_MARGIN = 0.5
"""How far past the threshold a corrected frame should end up, in logits."""
_MIN_SPREAD = 0.2
_MAX_REACH = 12.0
"""A unit's largest squared radius, in units of the corrected frames' own spread."""
_OUTLIER_SHARE = 0.0005
"""The nearest differently labelled frames, up to this share of them, do not limit a unit."""
_SHARE_OF_GAP = 0.5
"""A unit stops this far towards differently labelled frames, as unseen people's may lie nearer."""
_SPLITS = 3
_SPLIT_AT, _DROP_AT = 0.01, 0.04
"""A unit is split, or dropped, if its conflicts exceed this share of the rarer value's frames."""
_STEPS = 80


@dataclass(frozen=True, eq=False)
class Frames:
    """Scaled features [frames, features], their labels, and the general network's logits."""

    x: np.ndarray
    values: np.ndarray
    logits: np.ndarray

    def __getitem__(self, rows: np.ndarray | slice) -> "Frames":
        return Frames(self.x[rows], self.values[rows], self.logits[rows])


@dataclass(frozen=True, eq=False)
class _Unit:
    """A radial basis unit, which is 1 on its own frames and falls to 0 at its reach.

    Attributes:
        clip: The indices of its own frames, among the corrected frames.
        weights: Its coefficients for the columns of `_quadratic_terms`.
        conflicts: The number of differently labelled frames within its reach.
    """

    clip: np.ndarray
    weights: np.ndarray
    conflicts: int


def correction_logits(weights: Weights, x: np.ndarray) -> np.ndarray:
    """Return what the units add to the general network's logits, [frames, values]."""
    activations = _quadratic_terms(x) @ weights["corrections.units"]
    return np.clip(activations, 0, 1, out=activations) @ weights["corrections.output"]


def fit_corrections(
    corrected: Frames, revisions: np.ndarray, ordinary: Frames, decision: Decision, rate: float
) -> dict[str, np.ndarray]:
    """Fit units for the corrected frames that the general network gets wrong or nearly wrong.

    Args:
        corrected: The frames whose labels are corrections.
        revisions: The revision of each corrected frame's correction. If there are too many units,
            later corrections are kept.
        ordinary: A sample of the other labelled frames, whose answers should not change.
        decision: The model's threshold.
        rate: The model's frames a second.

    Returns:
        The weights to add to the model's, which are none if no unit is needed or fits.
    """
    offsets = np.array(decision.offsets, dtype=np.float32)
    targets = np.eye(len(offsets), dtype=np.float32)[corrected.values]
    missed = (corrected.logits + offsets - _MARGIN * targets).argmax(axis=1) != corrected.values
    clips = list(islice(_clips(np.flatnonzero(missed), revisions, rate), MAX_UNITS))
    units = _narrow_units(corrected, clips, ordinary)
    if not units:
        return {}
    units.sort(key=lambda unit: -revisions[unit.clip[0]])
    weights = np.column_stack([unit.weights for unit in units[:MAX_UNITS]])
    output = _fit_output(weights, corrected, ordinary, offsets)
    return {"corrections.units": weights, "corrections.output": output}


def _quadratic_terms(x: np.ndarray) -> np.ndarray:
    """Return the columns `[x * x, x, 1]`, of which any squared distance is a weighted sum."""
    return np.hstack([x * x, x, np.ones((len(x), 1), dtype=x.dtype)])


def _clips(frames: np.ndarray, revisions: np.ndarray, rate: float) -> Iterator[np.ndarray]:
    """Split `frames` into a short clip for each unit, starting with the latest correction."""
    frame_revisions = revisions[frames]
    for revision in np.unique(frame_revisions)[::-1]:
        corrected = frames[frame_revisions == revision]
        count = min(
            np.ceil(len(corrected) / (_UNIT_SECONDS * rate)),
            _MAX_UNITS_PER_CORRECTION,
            len(corrected),
        )
        yield from np.array_split(corrected, int(count))


def _narrow_units(corrected: Frames, clips: list[np.ndarray], ordinary: Frames) -> list[_Unit]:
    """Return units for the clips, splitting any that reach too many differently labelled frames.

    A unit that stays too broad would spoil the whole model, so it is dropped.
    """
    counts = np.bincount(ordinary.values)
    rarer = counts[counts > 0].min(initial=len(ordinary.values))
    terms, kept = _quadratic_terms(ordinary.x), []
    for splits_left in range(_SPLITS, -1, -1):
        units, clips = _place_units(corrected, clips, terms, ordinary.values), []
        for unit in units:
            if splits_left and len(unit.clip) > 1 and unit.conflicts > _SPLIT_AT * rarer:
                change = (np.diff(corrected.x[unit.clip], axis=0) ** 2).sum(axis=1)
                # Split where the features change most. A split near an end would gain little.
                centrality = np.hanning(len(change) + 2)[1:-1]
                clips += np.split(unit.clip, [1 + int((change * centrality).argmax())])
            elif unit.conflicts <= max(_DROP_AT * rarer, 3 * len(unit.clip)):
                kept.append(unit)
    return kept


def _place_units(
    corrected: Frames, clips: list[np.ndarray], terms: np.ndarray, values: np.ndarray
) -> list[_Unit]:
    """Return a unit for each clip, sized to avoid ordinary frames that have another label.

    `terms` and `values` are the ordinary frames' quadratic terms and labels.
    """
    if not clips:
        return []
    centre = np.array([corrected.x[clip].mean(axis=0) for clip in clips])
    variance = np.array([corrected.x[clip].var(axis=0) for clip in clips])
    precision = 1 / (variance + _MIN_SPREAD**2) / centre.shape[1]
    constant = (precision * centre**2).sum(axis=1)
    coefficients = np.column_stack([precision, -2 * precision * centre, constant])
    units = []
    for n, (clip, distances) in enumerate(zip(clips, coefficients @ terms.T, strict=True)):
        inside = np.sort((corrected.x[clip] - centre[n]) ** 2 @ precision[n])
        differs = values != corrected.values[clip[0]]
        others, outliers = distances[differs], int(_OUTLIER_SHARE * np.count_nonzero(differs))
        gap = np.partition(others, outliers)[outliers] if len(others) else _MAX_REACH
        reach = max(_SHARE_OF_GAP * min(gap, _MAX_REACH), 1.25 * inside[-1] + 0.05)
        weights = -coefficients[n]
        weights[-1] += reach
        weights /= reach - inside[int(0.9 * len(inside))]
        units.append(_Unit(clip, weights, int(np.count_nonzero(others < reach))))
    return units


def _fit_output(
    units: np.ndarray, corrected: Frames, ordinary: Frames, offsets: np.ndarray
) -> np.ndarray:
    """Fit the units' output weights [units, values] by cross-entropy on the frames they reach.

    Corrected frames weigh far more than ordinary ones.
    """
    from scipy import sparse

    inputs, logits, targets, weight = [], [], [], []
    for frames, importance, margin in ((corrected, 1.0, 3 * _MARGIN), (ordinary, 0.02, 0.0)):
        activations = _quadratic_terms(frames.x) @ units
        rows = np.flatnonzero(activations.max(axis=1) > 0)
        target = np.eye(len(offsets), dtype=np.float32)[frames.values[rows]]
        inputs.append(sparse.csr_array(np.clip(activations[rows], 0, 1)))
        logits.append(frames.logits[rows] + offsets - margin * target)
        targets.append(target)
        weight.append(np.full((len(rows), 1), importance, dtype=np.float32))
    x = sparse.vstack(inputs)
    base_logits, target, importances = (np.vstack(part) for part in (logits, targets, weight))

    output = np.zeros((x.shape[1], len(offsets)), dtype=np.float32)
    adam = Adam({"output": output}, {"output": 0.02})
    for step in range(_STEPS):
        gradient = (softmax(base_logits + x @ output) - target) * importances
        adam.step({"output": x.T @ gradient}, 0.6 * min(1, 2 * (1 - step / _STEPS)))
    return output
