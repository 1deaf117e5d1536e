"""Makes a model follow the designer's corrections without forgetting everything else.

Weighting a correction heavily in ordinary training drags the whole model after it, and later
training wears it away again. So where the general network does not follow a correction, the model
grows radial units: each answers to a region of feature space around a few seconds of the corrected
behaviour, and reaches out until it meets frames that are labelled otherwise. They see features
alone, so they act on anything that looks alike, whoever does it and whenever. They are fitted
afresh in every training, which is why a correction that is undone leaves no trace in them.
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
_UNITS_FOR_ONE = 12
_MARGIN = 0.5
"""In logits: how far past the threshold a corrected frame should end up."""
_LEAST_SPREAD = 0.2
_MOST_REACH = 12.0
"""A squared distance, in units of the corrected frames' own spread."""
_STRAYS = 0.0005
"""The share of differently labelled frames that may lie nearer than the rest, and be ignored."""
_SHARE_OF_GAP = 0.5
"""A unit stops short of the rest, since other people's will lie on its side of them."""
_SPLITS = 3
_SPLIT_AT, _DROP_AT = 0.01, 0.04
"""How many differently labelled frames make a unit too broad, as a share of the rarer value's."""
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
    """It is 1 on its `clip` of the corrected frames, and falls to 0 at its reach.

    `weights` apply to `_terms`. `trespass` counts the differently labelled frames in its reach.
    """

    clip: np.ndarray
    weights: np.ndarray
    trespass: int


def correction_logits(weights: Weights, x: np.ndarray) -> np.ndarray:
    """What the units add to the general network's logits, [frames, values]."""
    nearness = _terms(x) @ weights["corrections.units"]
    return np.clip(nearness, 0, 1, out=nearness) @ weights["corrections.output"]


def fit_corrections(
    corrected: Frames, revisions: np.ndarray, ordinary: Frames, decision: Decision, rate: float
) -> dict[str, np.ndarray]:
    """`revisions` says which correction each `corrected` frame is from. Later ones come first."""
    offsets = np.array(decision.offsets, dtype=np.float32)
    wanted = np.eye(len(offsets), dtype=np.float32)[corrected.values]
    short = (corrected.logits + offsets - _MARGIN * wanted).argmax(axis=1) != corrected.values
    clips = list(islice(_clips(np.flatnonzero(short), revisions, rate), MAX_UNITS))
    units = _narrow_units(corrected, clips, ordinary)
    if not units:
        return {}
    units.sort(key=lambda unit: -revisions[unit.clip[0]])
    weights = np.column_stack([unit.weights for unit in units[:MAX_UNITS]])
    output = _fit_output(weights, corrected, ordinary, offsets)
    return {"corrections.units": weights, "corrections.output": output}


def _terms(x: np.ndarray) -> np.ndarray:
    """Any squared distance from a point is a weighted sum of these."""
    return np.hstack([x * x, x, np.ones((len(x), 1), dtype=x.dtype)])


def _clips(frames: np.ndarray, revisions: np.ndarray, rate: float) -> Iterator[np.ndarray]:
    """The frames for each unit, from the latest correction back."""
    made = revisions[frames]
    for revision in np.unique(made)[::-1]:
        own = frames[made == revision]
        count = min(np.ceil(len(own) / (_UNIT_SECONDS * rate)), _UNITS_FOR_ONE, len(own))
        yield from np.array_split(own, int(count))


def _narrow_units(corrected: Frames, clips: list[np.ndarray], ordinary: Frames) -> list[_Unit]:
    """A unit too broad is split. One that stays so would spoil the whole model, and is dropped."""
    counts = np.bincount(ordinary.values)
    rarer = counts[counts > 0].min(initial=len(ordinary.values))
    terms, kept = _terms(ordinary.x), []
    for splits_left in range(_SPLITS, -1, -1):
        units, clips = _placed(corrected, clips, terms, ordinary.values), []
        for unit in units:
            if splits_left and len(unit.clip) > 1 and unit.trespass > _SPLIT_AT * rarer:
                change = (np.diff(corrected.x[unit.clip], axis=0) ** 2).sum(axis=1)
                # Where the features change most, but not so near an end that little is gained.
                middling = np.hanning(len(change) + 2)[1:-1]
                clips += np.split(unit.clip, [1 + int((change * middling).argmax())])
            elif unit.trespass <= max(_DROP_AT * rarer, 3 * len(unit.clip)):
                kept.append(unit)
    return kept


def _placed(
    corrected: Frames, clips: list[np.ndarray], terms: np.ndarray, values: np.ndarray
) -> list[_Unit]:
    """A unit for each clip, among the ordinary frames that have these `terms` and `values`."""
    if not clips:
        return []
    centre = np.array([corrected.x[clip].mean(axis=0) for clip in clips])
    variance = np.array([corrected.x[clip].var(axis=0) for clip in clips])
    sharpness = 1 / (variance + _LEAST_SPREAD**2) / centre.shape[1]
    constant = (sharpness * centre**2).sum(axis=1)
    distance = np.column_stack([sharpness, -2 * sharpness * centre, constant])
    units = []
    for n, (clip, away) in enumerate(zip(clips, distance @ terms.T, strict=True)):
        own = np.sort((corrected.x[clip] - centre[n]) ** 2 @ sharpness[n])
        differs = values != corrected.values[clip[0]]
        against, strays = away[differs], int(_STRAYS * np.count_nonzero(differs))
        free = np.partition(against, strays)[strays] if len(against) else _MOST_REACH
        reach = max(_SHARE_OF_GAP * min(free, _MOST_REACH), 1.25 * own[-1] + 0.05)
        weights = -distance[n]
        weights[-1] += reach
        weights /= reach - own[int(0.9 * len(own))]
        units.append(_Unit(clip, weights, int(np.count_nonzero(against < reach))))
    return units


def _fit_output(
    units: np.ndarray, corrected: Frames, ordinary: Frames, offsets: np.ndarray
) -> np.ndarray:
    """Cloning again, on the frames that the units reach, with corrections weighted far higher."""
    from scipy import sparse

    activity, logits, wanted, weight = [], [], [], []
    for frames, importance, margin in ((corrected, 1.0, 3 * _MARGIN), (ordinary, 0.02, 0.0)):
        nearness = _terms(frames.x) @ units
        rows = np.flatnonzero(nearness.max(axis=1) > 0)
        target = np.eye(len(offsets), dtype=np.float32)[frames.values[rows]]
        activity.append(sparse.csr_array(np.clip(nearness[rows], 0, 1)))
        logits.append(frames.logits[rows] + offsets - margin * target)
        wanted.append(target)
        weight.append(np.full((len(rows), 1), importance, dtype=np.float32))
    x = sparse.vstack(activity)
    base, target, share = (np.vstack(part) for part in (logits, wanted, weight))

    output = np.zeros((x.shape[1], len(offsets)), dtype=np.float32)
    adam = Adam({"output": output}, {"output": 0.02})
    for step in range(_STEPS):
        slope = (softmax(base + x @ output) - target) * share
        adam.step({"output": x.T @ slope}, 0.6 * min(1, 2 * (1 - step / _STEPS)))
    return output
