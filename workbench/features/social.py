"""The `social` features: our own, and unchanged if the whole scene is moved or turned."""

import numpy as np

from workbench.features import geometry as g
from workbench.features.feature_set import Features
from workbench.features.memory import Array
from workbench.features.scene import Scene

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
    """Distances are in metres and angles in degrees. Cues about an absent character are 0."""
    cues = _relation(scene) | _head(scene) | _hands(scene)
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
        # Mean distance from the average: a variance would cancel badly in float32.
        spread = scene.average(np.abs(varying - scene.average(varying, seconds)), seconds)
        features[tuple(f"{name}, {seconds:g} s spread" for name in _SPREAD)] = spread
    return features


def _relation(scene: Scene) -> dict[str, Array]:
    head, her = scene.user.head, scene.character.head
    both = head.seen * her.seen
    # With no rotation, an angle of 0 must not pass for looking at her.
    aimed = both * g.length(head.forward)
    tracked = head.tracked * her.tracked
    to_her = (her.position - head.position) * both
    level, gaze = to_her * g.FLOOR, head.forward * g.FLOOR
    distance = g.length(level)
    angle = g.angle_between(head.forward, to_her)
    # Positive when she is to the left. It fades to 0 behind, where a signed angle would jump.
    side = g.cross(gaze, level)[:, 1:2] / (g.length(gaze) * distance + g.TINY)
    up_down = (g.elevation(head.forward) - g.elevation(to_her)) * aimed

    def eyes_on_her(seconds: float, lead: float) -> Array:
        # The eyes get there first and go further, so carry on the head's recent turn.
        eyes = gaze + lead * (gaze - scene.average(gaze, seconds))
        return _within(g.angle_between(eyes, level), 14) * aimed

    return {
        "she is there": both,
        "distance": distance,
        "nearness": both / (1 + distance),
        "height over her": -to_her[:, 1:2],
        HEAD_ANGLE: angle,
        "head sideways": g.angle_between(gaze, level),
        "she is to the left": np.tanh(2 * side),
        "head up-down": up_down,
        "looking at her": _within(angle, 12) * aimed,
        "looking near her": _within(angle, 30) * aimed,
        "turning to her": eyes_on_her(0.2, 4),
        "turned to her": eyes_on_her(3, 0.7),
        "torso angle": g.angle_between(scene.user.facing, level),
        "angle in her view": g.angle_between(scene.character.facing, -level),
        "her head angle": g.angle_between(her.forward, -to_her),
        "approach speed": np.tanh(-scene.change(distance, tracked)),
        "angle change": np.tanh(scene.change(angle, tracked) / 60),
        "following her pointing": _following(scene) * aimed,
    }


def _head(scene: Scene) -> dict[str, Array]:
    head = scene.user.head
    pitch = g.elevation(head.forward)
    pitching = np.abs(scene.change(pitch, head.turned))
    yawing = np.degrees(np.abs(head.angular_velocity[:, 1:2]))
    return {
        "head pitch": pitch,
        "head speed": _amount(g.length(head.velocity), 0.05),
        "head turning": _amount(np.degrees(g.length(head.angular_velocity)), 5),
        "nodding": _amount(np.maximum(pitching - yawing, 0), 5),
    }


def _hands(scene: Scene) -> dict[str, Array]:
    """Each cue is that of the hand which shows it more, and 0 with neither tracked."""
    head, her = scene.user.head, scene.character.head

    def of(hand: int) -> dict[str, Array]:
        part = scene.user.hands[hand]
        known = part.tracked * head.tracked
        offset = part.position - head.position
        return {
            "hands tracked": known,
            "hand motion": _amount(g.length(scene.change(offset, known)), 0.05),
            "hand height": np.clip(1 + offset[:, 1:2], 0, 1.5) * known,
            "hand reach": np.minimum(g.length(offset * g.FLOOR), 1) * known,
            "hands near her": _within(g.length(part.position - her.position), 1) * known * her.seen,
        }

    left, right = of(0), of(1)
    return {name: np.maximum(left[name], right[name]) for name in left}


def _following(scene: Scene) -> Array:
    """Near 1 when an arm of hers is stretched out and the user looks where it points."""
    head, her = scene.user.head, scene.character.head
    by_hand = []
    for hand in scene.character.hands:
        arm = hand.position - her.position
        stretched = np.clip(g.length(arm * g.FLOOR) / 0.15 - 2.5, 0, 1) * hand.tracked
        target = hand.position + 2.5 * hand.forward
        by_hand.append(
            stretched * _within(g.angle_between(head.forward, target - head.position), 35)
        )
    return np.maximum(by_hand[0], by_hand[1])


def _within(values: Array, width: float) -> Array:
    """1 at zero, falling to about a third at `width`."""
    scaled = values / width
    return np.exp(-np.minimum(scaled * scaled, 30))


def _amount(speed: Array, slow: float) -> Array:
    """Speed on a log scale, so that a tracking jump does not swamp the averages."""
    return np.log(1 + speed / slow)
