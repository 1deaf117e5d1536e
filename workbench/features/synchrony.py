"""Features of how two people hold themselves alike (mirroring) and move together (synchrony)."""

import numpy as np

from workbench.features import geometry as g
from workbench.features.body_frame import HANDS, HEAD_AND_HANDS, BodyFrame
from workbench.features.feature_set import Features
from workbench.features.memory import Array
from workbench.features.posture import with_averages
from workbench.features.scene import Scene

_SECONDS = (3, 12)
_FOLLOWING_SECONDS = 0.6
_MIRROR = np.array([-1.0, 1, 1])


def synchrony(scene: Scene) -> Features:
    """Return how alike the user and the partner are, and how much the partner moves."""
    own, other = (BodyFrame(scene, body, HEAD_AND_HANDS) for body in (scene.user, scene.character))
    both = own.body.head.tracked * other.body.head.tracked
    alike = {name: values * both for name, values in _mirroring(own, other).items()}
    mine, theirs = _motions(own), _motions(other)
    names = [f"{name} {measure}" for measure in ("direction", "activity") for name in mine]
    busy = {f"partner's movement, {name}": _activity(values) for name, values in theirs.items()}
    features = with_averages(scene, alike | busy, 1, 6, now=False)

    # Each side has the motions' directions, and then how far each activity is above its usual.
    first, second = (_with_activity(scene, list(side.values())) for side in (mine, theirs))
    pairs = {
        "together": (first, second),
        "following": (first, scene.earlier(second, _FOLLOWING_SECONDS)),
        "leading": (scene.earlier(first, _FOLLOWING_SECONDS), second),
    }
    widths = [values.shape[1] for values in mine.values()] + [1] * len(mine)
    summing = np.repeat(np.eye(len(widths)), widths, axis=0)
    for seconds in _SECONDS:
        powers = scene.average(np.hstack([first * first, second * second]), seconds)
        size = len(summing)
        scale = np.sqrt((powers[:, :size] @ summing) * (powers[:, size:] @ summing) + 1e-5)
        for timing, (a, b) in pairs.items():
            key = tuple(f"synchrony, {name}, {timing}, {seconds} s" for name in names)
            features[key] = np.clip(scene.average((a * b) @ summing, seconds) / scale, -1, 1)
    return features


def _mirroring(own: BodyFrame, other: BodyFrame) -> dict[str, Array]:
    """Return how alike the two postures are, from 0 to 1. Hands count side for side or mirrored."""
    mine, theirs = ([frame.offset(hand) for hand in HANDS] for frame in (own, other))
    copied = g.length(mine[0] - theirs[0]) + g.length(mine[1] - theirs[1])
    mirrored = g.length(mine[0] - theirs[1] * _MIRROR) + g.length(mine[1] - theirs[0] * _MIRROR)
    seen = own.body.hands[0].seen * own.body.hands[1].seen
    pitches = [g.elevation(frame.body.head.forward) for frame in (own, other)]
    return {
        "mirroring, hands mirrored": np.exp(-mirrored / 0.2) * seen,
        "mirroring, hands copied": np.exp(-copied / 0.2) * seen,
        "mirroring, head pitch": g.bell(pitches[0] - pitches[1], 15),
        "mirroring, stoop": g.bell(own.stoop - other.stoop, 0.05),
    }


def _motions(frame: BodyFrame) -> dict[str, Array]:
    """Return a body's motions that are the same in a mirror image, each [frames, 1 or 2]."""
    turning = frame.local(frame.body.head.angular_velocity)
    hands = frame.velocity(HANDS[0]) + frame.velocity(HANDS[1])
    motions = {"head": 4 * frame.velocity("head")[:, 1:], "nodding": turning[:, :1]}
    motions["hands"] = 2 * hands[:, 1:]
    return {name: np.tanh(values) for name, values in motions.items()}


def _activity(motion: Array) -> Array:
    return g.log_speed(g.length(motion), 0.1)


def _with_activity(scene: Scene, motions: list[Array]) -> Array:
    activity = scene.average(np.hstack([_activity(motion) for motion in motions]), 0.3)
    return np.hstack([*motions, activity - scene.average(activity, 10)])
