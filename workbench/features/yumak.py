"""The eight cues by which Yumak, van den Brink and Egges tell who wants to talk, from 0 to 1."""

import numpy as np

from workbench.features import geometry as g
from workbench.features.feature_set import Features
from workbench.features.memory import Array
from workbench.features.scene import Scene

PUBLISHED = {
    "distance": 6.033,
    "velocity": 3.148,
    "body rotation": 2.604,
    "head horizontal": 1.115,
    "head vertical": 1.125,
    "field of view": -0.312,
    "speaking": 0.224,
    "mouth": -0.259,
}
"""The weight that the paper fitted for each cue."""
CUES = tuple(PUBLISHED)
NAMES = tuple(f"{cue} cue" for cue in CUES)
"""The cues' names as features. The suffix tells them from other sets' features, like `distance`."""
_UP = np.array([0.0, 1, 0])


def cues(scene: Scene) -> Features:
    """Return the eight cues. A cue whose body parts are missing is 0."""
    head, character = scene.user.head, scene.character.head
    both = head.seen * character.seen
    to_character = (character.position - head.position) * both
    level, has_direction = to_character * g.FLOOR, both * g.length(head.forward)
    distance = g.length(level)

    def facing(direction: Array, towards: Array, widest: float) -> Array:
        known = np.where(g.length(direction) > g.TINY, both, 0.0)
        return (1 - g.angle_between(direction, towards) / widest) * known

    values = (
        (1 - (distance - 0.5) / 4) * both,
        (1 - _radial_speed(scene, distance, head.tracked * character.tracked) / 2.5) * both,
        facing(_chest_direction(scene), level, 45),
        facing(head.forward * g.FLOOR, level, 45),
        (1 - np.abs(g.elevation(head.forward) - g.elevation(to_character)) / 45) * has_direction,
        facing(scene.character.facing, -level, 35),
        scene.user.channel("speaking"),
        scene.user.channel("mouth"),
    )
    return {name: np.clip(cue, 0, 1) for name, cue in zip(NAMES, values, strict=True)}


def _radial_speed(scene: Scene, distance: Array, tracked: Array) -> Array:
    """Return how fast the distance changes in metres a second, unsigned, over the last second.

    It is the absolute value of the mean rate of change over that second's tracked frames.
    """
    known = tracked * scene.memory.previous(tracked)
    total = earlier = np.hstack([scene.change(distance, tracked), known])
    for _ in range(round(scene.rate) - 1):
        earlier = scene.memory.previous(earlier)
        total = total + earlier
    return np.abs(total[:, :1]) / np.maximum(total[:, 1:], 1)


def _chest_direction(scene: Scene) -> Array:
    """Return the direction of the user's chest on the floor plane, [frames, 3].

    It comes from the torso's rotation, or else from the shoulders and spine, or else from the head.
    """
    user = scene.user
    left, right, torso = user.part("left_shoulder"), user.part("right_shoulder"), user.torso
    neck = (left.position + right.position) / 2
    spine = np.where(torso.tracked > 0.5, neck - torso.position, _UP)
    normal = g.cross(spine, right.position - left.position) * g.FLOOR
    normal = normal / np.maximum(g.length(normal), g.TINY)
    from_shoulders = left.tracked * right.tracked * (1 - torso.turned)
    return np.where(from_shoulders > 0.5, normal, user.facing)
