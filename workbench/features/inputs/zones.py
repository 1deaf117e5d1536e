"""Features of a person and a zone: being in it, the distance to it, and looking at it.

None of them has a left or a right, so a mirror image of the person and the zone has the same ones.
"""

import math
from collections.abc import Sequence

import numpy as np

from workbench.features import geometry as g
from workbench.features.cues import FAR_METRES, zone_cues
from workbench.features.feature_set import Features
from workbench.features.memory import Array
from workbench.features.posture import with_averages
from workbench.features.scene import Scene
from workbench.world.zones import FLOOR_ZONE_HEIGHTS, LOOKING_DEGREES, Zone, relation

_EDGE_METRES, _EDGE_DEGREES = 0.1, 4
"""Being inside and looking each go from 0 to 1 over this width, so rounding cannot flip them."""
_UNKNOWN_DEGREES = 90
_CENTRED_DEGREES = 30
_STAY_SECONDS = 4
_STILL_SPEED = 0.3


def zone_features(scene: Scene, zones: Sequence[Zone], brief: bool) -> Features:
    """Return each zone's features. With `brief` there are only three, each from 0 to 1.

    While the head is lost it counts as where it last was. Before it is first tracked, it is far
    from every zone. A head with no rotation looks at nothing.
    """
    features: dict[str | tuple[str, ...], Array] = {}
    for zone in zones:
        features |= _of_zone(scene, zone, brief)
    return features


def _of_zone(scene: Scene, zone: Zone, brief: bool) -> Features:
    head, (within, to, at) = scene.user.head, zone_cues(zone.name)
    depth, distance, angle = relation(zone, head.position, head.forward)
    depth = np.where(head.seen > 0.5, depth, -FAR_METRES)
    distance = np.where(head.seen > 0.5, distance, FAR_METRES)
    has_direction = g.length(head.forward) > 0.5
    angle = np.where(has_direction, angle, _UNKNOWN_DEGREES)
    inside = np.clip(0.5 + depth / _EDGE_METRES, 0, 1)
    looking = np.clip(0.5 + (LOOKING_DEGREES - angle) / _EDGE_DEGREES, 0, 1)
    nearness = 1 / (1 + distance)
    if brief:
        return {within: inside, f"{to}, nearness": nearness, at: looking}

    still = g.bell(g.length(head.velocity * g.FLOOR), _STILL_SPEED)
    approach = np.tanh(-2 * scene.change(distance))
    crossing = scene.change(inside)
    # The angle is 0 all over a zone, so this tells looking at its middle from looking at an edge.
    middle = np.insert(
        np.mean(zone.corners, axis=0), 1, np.mean(zone.heights or FLOOR_ZONE_HEIGHTS)
    )
    centred = g.bell(g.angle_between(head.forward, middle - head.position), _CENTRED_DEGREES)
    keep = math.exp(-1 / (_STAY_SECONDS * scene.rate))
    moves = {
        f"{within}, standing still": inside * still,
        f"{within}, entering": np.maximum(crossing, 0),
        f"{within}, leaving": np.maximum(-crossing, 0),
        f"{to}, approach": approach,
        f"{at}, from near": looking * nearness,
        f"{at}, centred": np.where(has_direction, centred, 0.0),
    }
    return {
        **with_averages(scene, {within: inside, at: looking}, 0.5, 2, 8),
        **with_averages(scene, moves, 0.3, 1.5, now=False),
        f"{within}, depth": np.tanh(2 * depth),
        f"{within}, length of stay": 1 - scene.memory.peak(1 - inside, keep),
        to: np.minimum(distance, FAR_METRES),
        f"{to}, nearness": nearness,
        f"{at}, angle": angle,
    }
