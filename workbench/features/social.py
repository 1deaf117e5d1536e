"""The `social` features, which are our own and do not change if the whole scene is moved or turned.

Saved models hold the features' names, so those that say "her" for the character must stay.
`cues.display_name` gives what is shown for them.
"""

import numpy as np

from workbench.features import geometry as g
from workbench.features.feature_set import Features
from workbench.features.memory import Array
from workbench.features.scene import Part, Scene

HEAD_ANGLE = "head angle"

_AVERAGED = {
    0.3: ("looking at her", "looking near her", "head turning", "head speed", "angle change"),
    1.0: (
        HEAD_ANGLE, "head sideways", "head up-down", "looking at her", "looking near her",
        "approach speed", "head speed", "head turning", "nodding", "hand motion",
    ),
    4.0: (
        HEAD_ANGLE, "head sideways", "head up-down", "looking at her", "looking near her",
        "distance", "approach speed", "head speed", "head turning", "nodding", "hand motion",
        "hands tracked", "trigger", "torso angle", "following her pointing",
    ),
    20.0: (
        HEAD_ANGLE, "head sideways", "head up-down", "looking at her", "looking near her",
        "distance", "head speed", "head turning", "nodding", "hand motion", "hands tracked",
        "hand height", "trigger",
    ),
}  # fmt: skip
_SPREAD = (HEAD_ANGLE, "head up-down", "distance")
_SPREAD_SECONDS = (2.0, 10.0)


def social(scene: Scene) -> Features:
    """Return the social features, followed by their running averages and spreads.

    Distances are in metres and angles in degrees. Features about an absent character are 0.
    """
    cues = _relation_features(scene) | _head_features(scene) | _hand_features(scene)
    cues |= {
        "trigger": scene.user.trigger,
        "speaking": scene.user.channel("speaking"),
        "she is speaking": scene.character.channel("speaking"),
    }
    features: dict[str | tuple[str, ...], Array] = dict(cues.items())
    for seconds, names in _AVERAGED.items():
        average = scene.average(np.hstack([cues[name] for name in names]), seconds)
        features[tuple(f"{name}, {seconds:g} s average" for name in names)] = average
    varying = np.hstack([cues[name] for name in _SPREAD])
    for seconds in _SPREAD_SECONDS:
        # This is a mean absolute deviation, because a variance would cancel badly in float32.
        spread = scene.average(np.abs(varying - scene.average(varying, seconds)), seconds)
        features[tuple(f"{name}, {seconds:g} s spread" for name in _SPREAD)] = spread
    return features


def _relation_features(scene: Scene) -> dict[str, Array]:
    """Return the features of where the user stands and looks, relative to the character."""
    head, character = scene.user.head, scene.character.head
    both = head.seen * character.seen
    # With no rotation, an angle of 0 must not pass for looking at the character.
    has_direction = both * g.length(head.forward)
    tracked = head.tracked * character.tracked
    to_character = (character.position - head.position) * both
    level, gaze = to_character * g.FLOOR, head.forward * g.FLOOR
    distance = g.length(level)
    angle = g.angle_between(head.forward, to_character)
    # This is positive with the character to the left. Unlike a signed angle, it has no jump behind.
    side = g.cross(gaze, level)[:, 1:2] / (g.length(gaze) * distance + g.TINY)
    up_down = (g.elevation(head.forward) - g.elevation(to_character)) * has_direction

    def eyes_on_character(seconds: float, lead: float) -> Array:
        # The eyes get there first and go further, so extrapolate the head's recent turn.
        eyes = gaze + lead * (gaze - scene.average(gaze, seconds))
        return g.bell(g.angle_between(eyes, level), 14) * has_direction

    return {
        "she is there": both,
        "distance": distance,
        "nearness": both / (1 + distance),
        "height over her": -to_character[:, 1:2],
        HEAD_ANGLE: angle,
        "head sideways": g.angle_between(gaze, level),
        "she is to the left": np.tanh(2 * side),
        "head up-down": up_down,
        "looking at her": g.bell(angle, 12) * has_direction,
        "looking near her": g.bell(angle, 30) * has_direction,
        "turning to her": eyes_on_character(0.2, 4),
        "turned to her": eyes_on_character(3, 0.7),
        "torso angle": g.angle_between(scene.user.facing, level),
        "angle in her view": g.angle_between(scene.character.facing, -level),
        "her head angle": g.angle_between(character.forward, -to_character),
        "approach speed": np.tanh(-scene.change(distance, tracked)),
        "angle change": np.tanh(scene.change(angle, tracked) / 60),
        "following her pointing": _following_pointing(scene) * has_direction,
    }


def _head_features(scene: Scene) -> dict[str, Array]:
    """Return the features of the head's own pitch and motion."""
    head = scene.user.head
    pitch = g.elevation(head.forward)
    pitching = np.abs(scene.change(pitch, head.turned))
    yawing = np.degrees(np.abs(head.angular_velocity[:, 1:2]))
    return {
        "head pitch": pitch,
        "head speed": g.log_speed(g.length(head.velocity), 0.05),
        "head turning": g.log_speed(np.degrees(g.length(head.angular_velocity)), 5),
        "nodding": g.log_speed(np.maximum(pitching - yawing, 0), 5),
    }


def _hand_features(scene: Scene) -> dict[str, Array]:
    """Return the hands' features. Each is the larger of the two hands', or 0 if both are lost."""
    head, character = scene.user.head, scene.character.head

    def of(part: Part) -> dict[str, Array]:
        known = part.tracked * head.tracked
        offset = part.position - head.position
        distance = g.length(part.position - character.position)
        return {
            "hands tracked": known,
            "hand motion": g.log_speed(g.length(scene.change(offset, known)), 0.05),
            "hand height": np.clip(1 + offset[:, 1:2], 0, 1.5) * known,
            "hand reach": np.minimum(g.length(offset * g.FLOOR), 1) * known,
            "hands near her": g.bell(distance, 1) * known * character.seen,
        }

    left, right = map(of, scene.user.hands)
    return {name: np.maximum(left[name], right[name]) for name in left}


def _following_pointing(scene: Scene) -> Array:
    """Return a number near 1 when the character's arm is out and the user looks where it points."""
    head, character = scene.user.head, scene.character.head
    by_hand = []
    for hand in scene.character.hands:
        arm = hand.position - character.position
        stretched = np.clip(g.length(arm * g.FLOOR) / 0.15 - 2.5, 0, 1) * hand.tracked
        target = hand.position + 2.5 * hand.forward
        angle = g.angle_between(head.forward, target - head.position)
        by_hand.append(stretched * g.bell(angle, 35))
    return np.maximum(by_hand[0], by_hand[1])
