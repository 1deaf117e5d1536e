"""The `posture` features: how the tracked parts are held, and how busy they have lately been."""

import math
from collections.abc import Sequence

import numpy as np

from workbench.features import geometry as g
from workbench.features.body_frame import AXES, HANDS, BodyFrame, in_words
from workbench.features.feature_set import Features
from workbench.features.memory import Array
from workbench.features.scene import Scene

_STILL = 0.1
"""Speeds below this many standing heights a second are mostly the tracker's noise."""
_RESTING_SECONDS = (15, 100)


def posture(scene: Scene, parts: Sequence[str]) -> Features:
    """Return each part's place and activity, and a summary of the hands that ignores sides."""
    frame = BodyFrame(scene, scene.user, parts)
    held = {"head posture, stoop": frame.stoop}
    for part in (*frame.main, *frame.supporting):
        offset = frame.offset(part)
        for number, axis in enumerate(AXES):
            if part in frame.main or axis != "sideways":
                held[f"{in_words(part)} posture, {axis}"] = offset[:, number : number + 1]
    for part in frame.turning:
        held[f"{in_words(part)} posture, pitch"] = frame.body.part(part).forward[:, 1:2]
    for finger, hand in frame.fingers.items():
        cue = in_words(hand).replace("hand", "fingers")
        held[f"{cue}, {in_words(finger)} stretch"] = frame.distance(finger, hand)
    speeds = {
        f"{in_words(part)} movement, activity": _activity(frame, part)
        for part in (frame.root, *frame.main)
    }
    if "head" in frame.turning:
        turning = g.log_speed(np.abs(frame.local(frame.body.head.angular_velocity)), _STILL)
        for number, axis in enumerate(("pitch", "yaw", "roll")):
            speeds[f"head movement, {axis} activity"] = turning[:, number : number + 1]
    features = with_averages(scene, held, 0.5, now=False)
    features |= with_averages(scene, speeds, 1, 5, now=False)
    return features | _hand_summary(scene, frame) if frame.has_hands else features


def with_averages(
    scene: Scene, named: dict[str, Array], *seconds: float, now: bool = True
) -> dict[str | tuple[str, ...], Array]:
    """Return running averages of the `named` features, after their present values if `now`."""
    values = np.hstack(list(named.values()))
    features: dict[str | tuple[str, ...], Array] = {tuple(named): values} if now else {}
    for length in seconds:
        names = tuple(f"{name}, {length:g} s average" for name in named)
        features[names] = scene.average(values, length)
    return features


def _activity(frame: BodyFrame, part: str) -> Array:
    return g.log_speed(g.length(frame.velocity(part)), _STILL)


def _hand_summary(scene: Scene, frame: BodyFrame) -> dict[str | tuple[str, ...], Array]:
    """Return features of the two hands that are the same whichever of them does what."""
    left, right = map(frame.offset, HANDS)
    speeds = [_activity(frame, hand) for hand in HANDS]
    higher = np.maximum(left, right)[:, 1:2]
    apart, both = g.length(left - right), frame.known(HANDS[0]) * frame.known(HANDS[1])
    summary = {
        "hand position, higher": higher,
        "hand position, lower": np.minimum(left, right)[:, 1:2],
        "hand position, further": np.maximum(left, right)[:, 2:],
        "hand position, apart": apart,
        "hand movement, faster": np.maximum(*speeds),
        "hand movement, slower": np.minimum(*speeds),
        "hand movement, spreading": np.tanh(3 * scene.change(apart, both)),
        "hand movement, rising": np.tanh(3 * np.add(*map(frame.velocity, HANDS))[:, 1:2]),
    }
    # People rest their hands at different heights, so measure from the lowest they lately were.
    depth = np.maximum(frame.offset("head")[:, 1:2] - higher + 0.3, 0)
    lifts = {}
    for seconds in _RESTING_SECONDS:
        lowest = scene.memory.peak(depth, math.exp(-1 / (seconds * scene.rate)))
        lifts[f"hand position, above rest in {seconds} s"] = g.log_speed(
            np.maximum(lowest - depth, 0), 0.008
        )
    return with_averages(scene, summary, 0.15, 0.5, 1.5) | with_averages(scene, lifts, 0.2, 0.7)
