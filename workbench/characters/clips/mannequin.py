"""Builds a simple figure in the T-pose, from solids that each follow one bone."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from workbench.characters.clips.skeleton import BONES, FINGERS, PHALANGES, SIDES, t_pose_position

COLOURS = {
    "skin": (0.96, 0.65, 0.46),
    "shirt": (0.48, 0.08, 0.15),
    "trousers": (0.06, 0.07, 0.12),
    "hair": (0.07, 0.03, 0.02),
    "eyes": (1.0, 1.0, 1.0),
}
"""Each material has a colour in linear RGB."""


@dataclass(frozen=True, eq=False)
class MannequinSurface:
    """The triangles of one material, in the workbench's axes.

    Attributes:
        positions: The vertices [vertices, 3], in metres.
        normals: Their unit normals [vertices, 3].
        bones: The index [vertices] in `BONES` of the bone that each vertex follows.
        triangles: The indices [triangles, 3] of vertices, anticlockwise when seen from outside.
    """

    positions: np.ndarray
    normals: np.ndarray
    bones: np.ndarray
    triangles: np.ndarray


class _Solid(NamedTuple):
    """An ellipsoid at `centre` from its bone. With a `length` it is stretched into a capsule."""

    bone: str
    material: str
    radii: ArrayLike
    centre: ArrayLike = (0, 0, 0)
    length: ArrayLike = (0, 0, 0)


def _solids() -> Iterator[_Solid]:
    yield _Solid("Hips", "trousers", (0.152, 0.12, 0.102))
    yield _Solid("Spine", "shirt", (0.128, 0.07, 0.09), length=(0, 0.07, 0))
    yield _Solid("Chest", "shirt", (0.125, 0.07, 0.087), length=(0, 0.12, 0))
    yield _Solid("UpperChest", "shirt", (0.148, 0.18, 0.098))
    yield _Solid("Neck", "skin", 0.036, (0, -0.01, 0), (0, 0.07, 0))
    yield _Solid("Head", "skin", (0.095, 0.12, 0.105), (0, 0.09, -0.02))
    yield _Solid("Head", "hair", (0.102, 0.093, 0.108), (0, 0.133, -0.006))
    yield _Solid("Head", "skin", (0.013, 0.019, 0.02), (0, 0.068, -0.121))
    yield _Solid("Head", "shirt", (0.022, 0.005, 0.01), (0, 0.027, -0.103))
    for side, x in SIDES.items():
        yield _Solid(f"{side}Eye", "eyes", 0.022)
        yield _Solid(f"{side}Eye", "hair", (0.011, 0.011, 0.006), (0, 0, -0.019))
        yield _Solid(f"{side}Hand", "skin", (0.055, 0.019, 0.042), (x * 0.042, 0, 0))
        yield _Solid(f"{side}Foot", "hair", (0.045, 0.04, 0.12), (0, -0.025, -0.05))
        for bone, child, material, radius in (
            ("Shoulder", "UpperArm", "shirt", 0.05),
            ("UpperArm", "LowerArm", "shirt", 0.04),
            ("LowerArm", "Hand", "skin", 0.028),
            ("ThumbMetacarpal", "ThumbProximal", "skin", 0.013),
            ("ThumbProximal", "ThumbDistal", "skin", 0.011),
            ("UpperLeg", "LowerLeg", "trousers", 0.064),
            ("LowerLeg", "Foot", "trousers", 0.046),
        ):
            yield _Solid(side + bone, material, radius, length=BONES[side + child].offset)
        for finger in FINGERS:
            for phalanx, length in zip(PHALANGES, (0.034, 0.024, 0.015), strict=True):
                yield _Solid(side + finger + phalanx, "skin", 0.009, length=(x * length, 0, 0))


@cache
def surfaces() -> dict[str, MannequinSurface]:
    """Return the figure's surface for each material in `COLOURS`."""
    found = {}
    for material in COLOURS:
        parts = [_surface(solid) for solid in _solids() if solid.material == material]
        starts = np.cumsum([0, *(len(part.bones) for part in parts[:-1])])
        found[material] = MannequinSurface(
            np.concatenate([part.positions for part in parts]),
            np.concatenate([part.normals for part in parts]),
            np.concatenate([part.bones for part in parts]),
            np.concatenate([part.triangles + n for part, n in zip(parts, starts, strict=True)]),
        )
    return found


def _surface(solid: _Solid) -> MannequinSurface:
    """Tessellate a solid. Small ones get fewer triangles, since a hall has hundreds of figures."""
    directions, triangles = _sphere(6 if np.max(solid.radii) < 0.02 else 14)
    length = np.array(solid.length, float)
    if length.any():
        # The sphere's poles are turned to lie along the capsule, whose far half is then moved.
        along = length / np.linalg.norm(length)
        across = np.cross(along, (0, 1, 0) if along[0] else (1, 0, 0))
        directions = directions @ np.array([across, along, np.cross(across, along)])
    positions = directions * solid.radii + np.outer(directions @ length > 0, length)
    normals = directions / solid.radii
    return MannequinSurface(
        positions + solid.centre + t_pose_position(solid.bone),
        normals / np.linalg.norm(normals, axis=1, keepdims=True),
        np.full(len(positions), list(BONES).index(solid.bone)),
        triangles,
    )


@cache
def _sphere(segments: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the vertices and triangles of a unit sphere, with no ring of vertices at Y = 0."""
    rings = 2 * (segments // 3)
    latitude = np.repeat(np.linspace(-np.pi / 2, np.pi / 2, rings + 2)[1:-1], segments)
    longitude = np.tile(np.arange(segments) * 2 * np.pi / segments, rings)
    x, z = np.cos(latitude) * (np.sin(longitude), np.cos(longitude))
    vertices = np.vstack([np.column_stack([x, np.sin(latitude), z]), (0, -1, 0), (0, 1, 0)])
    poles = np.full((2, segments), [[rings * segments], [rings * segments + 1]])
    grid = np.vstack([poles[0], np.arange(rings * segments).reshape(rings, -1), poles[1]])
    beside = np.roll(grid, -1, axis=1)
    lower = np.stack([grid[1:-1], beside[1:-1], beside[2:]], axis=-1)
    upper = np.stack([grid[:-2], beside[1:-1], grid[1:-1]], axis=-1)
    return vertices, np.concatenate([lower, upper]).reshape(-1, 3)
