"""Makes a model follow the designer's corrections without forgetting everything else.

Weighting a correction heavily in ordinary training drags the whole model after it, and later
training wears it away again. So where the general network does not follow a correction, the model
grows radial units: each answers to a region of feature space around a few seconds of the corrected
behaviour, and reaches out until it meets frames that are labelled otherwise. They see features
alone, so they act on anything that looks alike, whoever does it and whenever. They are fitted
afresh in every training, which is why a correction that is undone leaves no trace in them.
"""

from dataclasses import dataclass

import numpy as np

from workbench.detectors.decision import Decision
from workbench.detectors.network import Adam, softmax
from workbench.detectors.recipe import Weights

MAX_UNITS = 160
_UNIT_SECONDS = 2.0
_UNITS_FOR_ONE = 12
_MARGIN = 0.5
"""In logits: how far past the threshold a corrected frame should end up."""
_LEAST_SPREAD = 0.2
_MOST_REACH = 12.0
"""A squared distance, in units of the corrected frames' own spread."""
_TRESPASS = 0.0005
"""The share of differently labelled frames that a unit may reach."""
_SHARE_OF_GAP = 0.5
"""A unit stops short of those frames, since other people's will lie on its side of them."""
_SPLITS = 2
_STEPS = 80
_MOST_FRAMES = 3000


@dataclass(frozen=True, eq=False)
class Frames:
    """Scaled features [frames, features], their labels, and the general network's logits."""

    x: np.ndarray
    values: np.ndarray
    logits: np.ndarray

    def __getitem__(self, rows: np.ndarray | slice) -> "Frames":
        return Frames(self.x[rows], self.values[rows], self.logits[rows])


def correction_logits(weights: Weights, x: np.ndarray) -> np.ndarray:
    """What the units add to the general network's logits, [frames, values]."""
    return _activity(weights, x) @ weights["corrections.output"]


def fit_corrections(
    corrected: Frames, revisions: np.ndarray, ordinary: Frames, decision: Decision, rate: float
) -> dict[str, np.ndarray]:
    """`revisions` says which correction each `corrected` frame is from. Later ones come first."""
    offsets = np.array(decision.offsets, dtype=np.float32)
    wanted = np.eye(len(offsets), dtype=np.float32)[corrected.values]
    short = (corrected.logits + offsets - _MARGIN * wanted).argmax(axis=1) != corrected.values
    clips = _clips(np.flatnonzero(short), revisions, rate)
    if not clips:
        return {}
    units, cramped = _place_units(corrected, clips, ordinary)
    for _ in range(_SPLITS):
        halving = np.flatnonzero(cramped)[: MAX_UNITS - len(clips)]
        if not len(halving):
            break
        halves = [_halves(corrected.x, clips[unit]) for unit in halving]
        clips = [c for unit, c in enumerate(clips) if unit not in halving]
        clips += [half for pair in halves for half in pair]
        units, cramped = _place_units(corrected, clips, ordinary)
    return units | {"corrections.output": _fit_output(units, corrected, ordinary, offsets)}


def _clips(frames: np.ndarray, revisions: np.ndarray, rate: float) -> list[np.ndarray]:
    """The frames for each unit. Once half of the units are taken, older corrections get fewer."""
    clips: list[np.ndarray] = []
    for revision in np.unique(revisions[frames])[::-1]:
        own = frames[revisions[frames] == revision]
        free = MAX_UNITS - len(clips)
        if not free:
            break
        count = min(np.ceil(len(own) / (_UNIT_SECONDS * rate)), _UNITS_FOR_ONE, 1 + free // 8)
        clips += np.array_split(own, min(int(count), len(own)))
    return clips


def _halves(x: np.ndarray, clip: np.ndarray) -> list[np.ndarray]:
    """A clip, cut where its features change most."""
    return np.split(clip, [1 + int((np.diff(x[clip], axis=0) ** 2).sum(axis=1).argmax())])


def _place_units(
    corrected: Frames, clips: list[np.ndarray], ordinary: Frames
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each unit is 1 on its own clip and falls to 0 at its reach.

    Also says which are cramped: so broad that they take in many differently labelled frames.
    """
    centre = np.array([corrected.x[clip].mean(axis=0) for clip in clips]).T
    variance = np.array([corrected.x[clip].var(axis=0) for clip in clips]).T
    sharpness = 1 / (variance + _LEAST_SPREAD**2) / len(centre)
    square, linear, constant = sharpness, -2 * sharpness * centre, (sharpness * centre**2).sum(0)

    def distances(x: np.ndarray) -> np.ndarray:
        """[units, frames]"""
        return square.T @ (x * x).T + linear.T @ x.T + constant[:, None]

    inner, reach = np.empty((2, len(clips)), dtype=np.float32)
    cramped = np.zeros(len(clips), dtype=bool)
    for unit, (clip, to_others) in enumerate(zip(clips, distances(ordinary.x), strict=True)):
        own = (corrected.x[clip] - centre[:, unit]) ** 2 @ sharpness[:, unit]
        against = to_others[ordinary.values != corrected.values[clip[0]]]
        allowed = int(_TRESPASS * len(against))
        free = np.partition(against, allowed)[allowed] if len(against) else _MOST_REACH
        inner[unit] = np.quantile(own, 0.9)
        reach[unit] = max(_SHARE_OF_GAP * min(free, _MOST_REACH), 1.25 * own.max() + 0.05)
        cramped[unit] = len(clip) > 1 and (against < reach[unit]).sum() > 10 * (allowed + 1)
    slope = 1 / (reach - inner)
    units = {
        "corrections.square": -square * slope,
        "corrections.linear": -linear * slope,
        "corrections.constant": (reach - constant) * slope,
    }
    return units, cramped


def _activity(weights: Weights, x: np.ndarray) -> np.ndarray:
    nearness = (x * x) @ weights["corrections.square"] + x @ weights["corrections.linear"]
    return np.clip(nearness + weights["corrections.constant"], 0, 1)


def _fit_output(
    units: Weights, corrected: Frames, ordinary: Frames, offsets: np.ndarray
) -> np.ndarray:
    """Cloning again, on the frames that the units reach, with corrections weighted far higher."""
    activity, logits, wanted, weight = [], [], [], []
    for frames, importance, margin in ((corrected, 1.0, 3 * _MARGIN), (ordinary, 0.02, 0.0)):
        active = _activity(units, frames.x)
        reached = np.flatnonzero(active.any(axis=1))
        stride = 1 + len(reached) // _MOST_FRAMES
        rows = reached[::stride]
        target = np.eye(len(offsets), dtype=np.float32)[frames.values[rows]]
        activity.append(active[rows])
        logits.append(frames.logits[rows] + offsets - margin * target)
        wanted.append(target)
        weight.append(np.full((len(rows), 1), importance * stride, dtype=np.float32))
    x, base, target, share = (np.vstack(part) for part in (activity, logits, wanted, weight))

    output = np.zeros((x.shape[1], len(offsets)), dtype=np.float32)
    adam = Adam({"output": output}, {"output": 0.02})
    for step in range(_STEPS):
        slope = (softmax(base + x @ output) - target) * share
        adam.step({"output": x.T @ slope}, 0.6 * min(1, 2 * (1 - step / _STEPS)))
    return output
