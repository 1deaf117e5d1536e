"""Makes a model remember the corrections that its network has not learned.

Weighting a correction until the network follows it would drag the whole model after one moment.
So each second or two of a missed correction gets a radial basis unit, which is active where the
features are much the same. Unless the corrected moment has a cue of its own, that is almost nowhere
else, so the units are memory. They are fitted afresh in every training, so a correction that is
undone leaves no trace in them.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from workbench.detectors.decision import Decision
from workbench.detectors.evidence import Evidence
from workbench.detectors.network import Network
from workbench.detectors.recipe import Weights
from workbench.detectors.scaling import scaled
from workbench.detectors.training_set import TrainingSet

UNITS, OUTPUT = "corrections.units", "corrections.output"
MAX_UNITS = 512
_UNIT_SECONDS = 2.5
_MAX_FRAMES = 20_000
"""The latest corrections are remembered, up to this many frames of them."""
_MARGIN = 0.5
"""How far past the threshold a remembered frame ends up, in logits."""
_MIN_SPREAD = 0.2
"""A unit allows each scaled feature to vary by at least this much."""
_MAX_REACH = 6.0
"""A unit's largest squared radius, in units of its own frames' spread."""
_MAX_CONFLICT = 0.01
"""A unit is too broad if it reaches more than this share of the frames labelled otherwise."""
_CHECKED_FRAMES = 1500
_MAX_ROUNDS = 4


class _Others(NamedTuple):
    """A sample of the evidence: its quadratic terms, its values, and which are ordinary labels."""

    terms: np.ndarray
    values: np.ndarray
    is_ordinary: np.ndarray


def correction_logits(weights: Weights, x: np.ndarray) -> np.ndarray:
    """Return what the units add to the network's logits, [frames, values]."""
    return _activations(_quadratic_terms(x), weights[UNITS]) @ weights[OUTPUT]


def without_corrections(weights: Weights) -> Weights:
    """Return the weights of what a model has learned, without what it only remembers."""
    return {name: part for name, part in weights.items() if name not in (UNITS, OUTPUT)}


def fit_corrections(
    data: TrainingSet, weights: Weights, decision: Decision, x: np.ndarray, evidence: Evidence
) -> dict[str, np.ndarray]:
    """Fit units for the corrected frames that the network gets wrong.

    Args:
        data: The training set, which says which frames are corrections.
        weights: The scaling and the network.
        decision: The model's threshold.
        x: The evidence's features, scaled, [frames, features].
        evidence: The frames whose answers should not change.

    Returns:
        The weights to add to the model's, which are none if no unit is needed or fits.
    """
    if not (corrected := _corrected_frames(data)):
        return {}
    features, labels, revisions = corrected
    own = scaled(weights, features)
    scores = Network(weights)(own) + np.array(decision.offsets, np.float32)
    checked = slice(None, None, 1 + len(x) // _CHECKED_FRAMES)
    is_ordinary = ~evidence.is_selected[checked]
    others = _Others(_quadratic_terms(x[checked]), evidence.values[checked], is_ordinary)
    rounds: list[dict[str, np.ndarray]] = []
    room, terms = MAX_UNITS, _quadratic_terms(own)
    # One correction's units may overturn another that the network had right, so it looks again.
    for _ in range(_MAX_ROUNDS):
        missed = np.flatnonzero(_shortfalls(scores, labels) > -_MARGIN / 10)
        clips = list(islice(_clips(missed, revisions, data.rate), room))
        clips, units = _narrow_units(own, labels, clips, others, room)
        if not clips:
            break
        activations = _activations(terms, units)
        output = _fit_output(activations, clips, labels, scores)
        rounds.append({UNITS: units, OUTPUT: output})
        scores, room = scores + activations @ output, room - len(clips)
    if not rounds:
        return {}
    return {
        UNITS: np.hstack([one[UNITS] for one in rounds]),
        OUTPUT: np.vstack([one[OUTPUT] for one in rounds]),
    }


def _corrected_frames(data: TrainingSet) -> tuple[np.ndarray, ...]:
    """Return the corrected frames' features, labels and revisions, latest first, or nothing."""
    parts = [
        (example.rows(frames), example.values[frames], example.corrections[frames])
        for example in data.examples
        if len(frames := example.corrected)
    ]
    if not parts:
        return ()
    features, labels, revisions = map(np.concatenate, zip(*parts, strict=True))
    latest = np.argsort(-revisions, kind="stable")[:_MAX_FRAMES]
    return features[latest], labels[latest], revisions[latest]


def _shortfalls(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return by how much each frame's label scores below the best other value, [frames]."""
    is_label = np.equal.outer(np.arange(scores.shape[1]), labels)
    return (
        np.where(is_label, -np.inf, scores.T).max(axis=0) - scores[np.arange(len(labels)), labels]
    )


def _clips(frames: np.ndarray, revisions: np.ndarray, rate: float) -> Iterator[np.ndarray]:
    """Split `frames` into a short clip for each unit. No clip spans two corrections."""
    longest = max(round(_UNIT_SECONDS * rate), 1)
    for own in np.split(frames, 1 + np.flatnonzero(np.diff(revisions[frames]))):
        yield from (own[first : first + longest] for first in range(0, len(own), longest))


def _narrow_units(
    own: np.ndarray, labels: np.ndarray, clips: list[np.ndarray], others: _Others, most: int
) -> tuple[list[np.ndarray], np.ndarray]:
    """Return at most `most` clips of `own`, and their units as [quadratic terms, clips].

    A unit that would contradict many of the ordinary labels among `others` is halved, while there
    is room for more. If it cannot be, and contradicts four times too many, it is left out.
    """
    kept: list[tuple[np.ndarray, np.ndarray]] = []
    while clips:
        differs = np.not_equal.outer([labels[clip[0]] for clip in clips], others.values)
        units, reached = _units(own, clips, others.terms, differs)
        differs &= others.is_ordinary
        conflicts = np.count_nonzero(reached & differs, axis=1)
        allowed = np.maximum(_MAX_CONFLICT * np.count_nonzero(differs, axis=1), 1)
        halves, room = list[np.ndarray](), most - len(kept) - len(clips)
        for clip, unit, excess in zip(clips, units, conflicts / allowed, strict=True):
            if excess > 1 and len(clip) > 1 and room:
                halves, room = halves + np.array_split(clip, 2), room - 1
            elif excess <= 4:
                kept.append((clip, unit))
        clips = halves
    kept.sort(key=lambda pair: pair[0][0])
    return [clip for clip, _ in kept], np.array([unit for _, unit in kept], np.float32).T


def _units(
    x: np.ndarray, clips: list[np.ndarray], terms: np.ndarray, differs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return a unit for each clip of `x`, and which of the frames `terms` each one reaches.

    A unit is 1 on all its own frames. It falls to 0 halfway to the nearest of the frames that
    `differs` [clips, frames] says have another value.
    """
    frames, firsts, owners = _joined(clips)
    lengths = np.bincount(owners).astype(np.float32)[:, None]
    centres = np.add.reduceat(x[frames], firsts) / lengths
    squares = (x[frames] - centres[owners]) ** 2
    precisions = 1 / (np.add.reduceat(squares, firsts) / lengths + _MIN_SPREAD**2) / x.shape[1]
    inside = np.maximum.reduceat(np.einsum("ij,ij->i", squares, precisions[owners]), firsts)
    distance = np.c_[precisions, -2 * precisions * centres, (precisions * centres**2).sum(axis=1)]
    distances = distance @ terms.T
    gap = np.where(differs, distances, 2 * _MAX_REACH).min(axis=1, initial=2 * _MAX_REACH)
    reach = np.maximum(gap / 2, 1.25 * inside + 0.05)
    distance[:, -1] -= reach
    return distance / (inside - reach)[:, None], distances < reach[:, None]


def _fit_output(
    activations: np.ndarray, clips: list[np.ndarray], labels: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    """Return the output weights [units, values] that lift each clip's label past the others.

    `activations` is [corrected frames, units], with one unit for each clip.
    """
    frames, firsts, owners = _joined(clips)
    values, output = labels[frames[firsts]], np.zeros((len(clips), scores.shape[1]), np.float32)
    shortfalls = np.maximum.reduceat(_shortfalls(scores[frames], labels[frames]), firsts)
    output[np.arange(len(clips)), values] = shortfalls + _MARGIN
    # Where units of different values overlap, the latest correction is lifted last, and so wins.
    left = _shortfalls(scores + activations @ output, labels)[frames]
    for unit in np.unique(owners[left > -_MARGIN / 2])[::-1]:
        clip = clips[unit]
        now = scores[clip] + activations[clip] @ output
        output[unit, values[unit]] += max(_shortfalls(now, labels[clip]).max() + _MARGIN, 0)
    return output


def _joined(clips: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return all the clips' frames, where each clip starts among them, and each frame's clip."""
    lengths = np.array([len(clip) for clip in clips])
    return np.concatenate(clips), lengths.cumsum() - lengths, np.arange(len(clips)).repeat(lengths)


def _quadratic_terms(x: np.ndarray) -> np.ndarray:
    """Return the columns `[x * x, x, 1]`, of which any squared distance is a weighted sum."""
    return np.hstack([x * x, x, np.ones((len(x), 1), dtype=x.dtype)])


def _activations(terms: np.ndarray, units: np.ndarray) -> np.ndarray:
    activations = terms @ units
    return np.clip(activations, 0, 1, out=activations)
