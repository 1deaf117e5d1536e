"""Features of a person's signals: numeric channels, text channels, game events and eye gaze."""

from collections.abc import Sequence

import numpy as np

from workbench.features import geometry as g
from workbench.features.feature_set import Features
from workbench.features.memory import Array
from workbench.features.posture import with_averages
from workbench.features.scene import Scene
from workbench.motion.signals import EVENT_PREFIX, GAZE, split_text_channel

_USUAL_SECONDS = 60


def signal_features(scene: Scene, signals: Sequence[str]) -> Features:
    """Return each signal's present value and running averages."""
    features: dict[str | tuple[str, ...], Array] = {}
    for signal in signals:
        if signal == GAZE:
            features |= with_averages(scene, _gaze(scene), 1, 4)
            continue
        values, (channel, text) = scene.user.channel(signal), split_text_channel(signal)
        name = f"{channel.replace(',', ';')} signal" + f", {text}" * bool(text)
        features |= with_averages(scene, {name: values}, 1, 4, 20)
        if not text and not signal.startswith(EVENT_PREFIX):
            features[f"{name}, above usual"] = scene.average(_above_usual(scene, values), 1)
    return features


def _above_usual(scene: Scene, values: Array) -> Array:
    """Return how far a signal is above this person's own level, as resting pulses differ.

    A 0 is also what a missing signal gives, so it does not count towards that level.
    """
    present = np.where(np.abs(values) > 0, 1.0, 0.0)
    averages = scene.average(np.hstack([values, present]), _USUAL_SECONDS)
    return (values - averages[:, :1] / (averages[:, 1:] + g.TINY)) * present


def _gaze(scene: Scene) -> dict[str, Array]:
    """Return where the eyes look, against the head and the character, and how fast they move."""
    eyes, head, other = scene.user.part(GAZE), scene.user.head, scene.character.head
    to_other = (other.position - head.position) * other.seen
    angle = g.angle_between(eyes.forward, to_other)
    cues = {
        "tracked": eyes.turned,
        "angle from the head": g.angle_between(eyes.forward, head.forward),
        "up-down": g.elevation(eyes.forward),
        "angle from the character": angle,
        "on the character": g.bell(angle, 8) * other.seen * eyes.turned,
        "speed": g.log_speed(np.degrees(g.length(scene.change(eyes.forward, eyes.turned))), 10),
    }
    return {f"eye gaze, {name}": values for name, values in cues.items()}
