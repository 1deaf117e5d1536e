"""The triangles of a level, a room and a zone, as a ray meets them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from workbench.motion.context import Furniture, Room
from workbench.world.level import Level
from workbench.world.zones import Zone

_LEAST_OPACITY = 0.5
"""Gaze passes through a material that is more transparent than this, such as glass."""
_WHOLE = ((1.0, 1.0, 1.0), (0.0, 0.5, 0.0))
# These are the sizes and centres of the main shapes in furniture.js, as shares of the piece's size.
_BOXES: dict[str, Sequence[tuple[Sequence[float], Sequence[float]]]] = {
    "table": [((1, 0.07, 1), (0, 0.965, 0))],
    "chair": [((1, 0.07, 1), (0, 0.5, 0)), ((1, 0.47, 0.1), (0, 0.765, 0.45))],
    "sofa": [((1, 0.52, 1), (0, 0.26, 0)), ((0.98, 0.9, 0.24), (0, 0.55, 0.38))],
    "plant": [((0.55, 0.24, 0.55), (0, 0.12, 0)), ((0.75, 0.5, 0.75), (0, 0.73, 0))],
    "lamp": [((0.85, 0.2, 0.85), (0, 0.9, 0))],
}


def level_sides(level: Level) -> tuple[np.ndarray, np.ndarray]:
    """Return whether each of a level's triangles is two-sided, and whether it stops the gaze."""
    surfaces = [surface for node in level.read().nodes for surface in node.surfaces]
    counts, looks = [len(s.triangles) for s in surfaces], [s.material for s in surfaces]
    is_opaque = [look.alpha_mode != "BLEND" or look.colour[3] >= _LEAST_OPACITY for look in looks]
    return np.repeat([look.is_double_sided for look in looks], counts), np.repeat(is_opaque, counts)


def room_triangles(room: Room) -> np.ndarray:
    """Return a room's walls, which face inwards, and its furniture [triangles, 3 corners, 3]."""
    width, height, depth = room.size
    walls = prism_triangles(rectangle(np.zeros(2), np.array([width, depth]), 0), 0, height)
    boxes = [
        prism_triangles(*furniture_box(piece, *box))
        for piece in room.furniture
        for box in _BOXES.get(piece.kind, [_WHOLE])
    ]
    return np.concatenate([walls[:, ::-1], *boxes])


def furniture_box(
    piece: Furniture, size: Sequence[float] = _WHOLE[0], centre: Sequence[float] = _WHOLE[1]
) -> tuple[np.ndarray, float, float]:
    """Return the outline [4, 2], bottom and top of a piece of furniture, or of a share of it."""
    extent, middle = np.multiply(size, piece.size), np.multiply(centre, piece.size)
    outline = rectangle(middle[::2], extent[::2], np.radians(piece.turn)) + piece.position[::2]
    bottom = piece.position[1] + middle[1] - extent[1] / 2
    return outline, bottom, bottom + extent[1]


def rectangle(centre: np.ndarray, size: np.ndarray, yaw: float) -> np.ndarray:
    """Return the corners [4, 2] of a rectangle in x and z, turned by `yaw` about the origin."""
    corners = centre + size * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
    return corners @ np.array([[np.cos(yaw), -np.sin(yaw)], [np.sin(yaw), np.cos(yaw)]])


def object_triangles(zone: Zone) -> np.ndarray:
    """Return the faces of an object, or a floor zone's floor twice, as `prism_triangles` does."""
    return prism_triangles(np.array(zone.corners), *(zone.heights or (0, 0)))


def prism_triangles(outline: np.ndarray, bottom: float, top: float) -> np.ndarray:
    """Return the outward faces [triangles, 3 corners, 3] of a raised outline [corners, 2]."""
    ends = np.roll(outline, -1, axis=0)
    if (outline[:, 0] * ends[:, 1] - outline[:, 1] * ends[:, 0]).sum() > 0:
        outline, ends = ends, outline
    low, high, next_low, next_high = (
        np.insert(side.astype(float), 1, y, axis=1)
        for side in (outline, ends)
        for y in (bottom, top)
    )
    inside = outline_triangles(outline)
    faces = np.stack([low, next_low, next_high], 1), np.stack([low, next_high, high], 1)
    caps = np.insert(inside, 1, top, axis=2), np.insert(inside[:, ::-1], 1, bottom, axis=2)
    return np.concatenate([*faces, *caps])


def outline_triangles(outline: np.ndarray) -> np.ndarray:
    """Return triangles [triangles, 3 corners, 2] that face up, and fill a simple outline."""
    return np.array(list(_trapezoid_halves(outline)), dtype=float).reshape(-1, 3, 2)


def _trapezoid_halves(outline: np.ndarray) -> Iterator[list[tuple[float, float]]]:
    """Cut an outline at each corner's z, and yield the two halves of each trapezoid."""
    sides = list(zip(outline, np.roll(outline, -1, axis=0), strict=True))
    for near, far in pairwise(np.unique(outline[:, 1])):
        crossings = [
            [a[0] + (b[0] - a[0]) * (z - a[1]) / (b[1] - a[1]) for z in (near, far)]
            for a, b in sides
            if min(a[1], b[1]) <= near and far <= max(a[1], b[1])
        ]
        crossings.sort(key=sum)
        for left, right in zip(crossings[::2], crossings[1::2], strict=True):
            yield [(left[0], near), (left[1], far), (right[1], far)]
            yield [(left[0], near), (right[1], far), (right[0], near)]
