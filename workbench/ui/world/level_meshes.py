"""Builds a level from pythreejs objects, and keeps the last few so that none is sent twice."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pythreejs as three

from workbench.formats.gltf.content import GltfContent, Material, Surface
from workbench.ui.world.meshes import MeshParts
from workbench.world.level import Level

MOST_MESHES = 120
"""A level with more has its meshes joined by texture, as each costs a draw call in every view."""
_KEPT_LEVELS = 3


class LevelMeshes:
    """The geometries and materials of one level's file, which every scene that shows it shares.

    Attributes:
        bounds: The lowest and the highest corner [2, 3] of the level, in the file's coordinates.
    """

    def __init__(self, content: GltfContent) -> None:
        self._parts = MeshParts()
        self._surfaces = [
            (node.name, _transformed(surface, node.world))
            for node in content.nodes
            for surface in node.surfaces
        ]
        if len(self._surfaces) > MOST_MESHES:
            self._surfaces = _joined([surface for _, surface in self._surfaces])
        ends = [[s.positions.min(axis=0), s.positions.max(axis=0)] for _, s in self._surfaces]
        self.bounds = np.array([np.min(ends, axis=(0, 1)), np.max(ends, axis=(0, 1))])
        self._groups: dict[three.Group, three.Group] = {}

    def group_for(self, holder: three.Group) -> three.Group:
        """Return the level's meshes for a scene's `holder`. An object can be in only one scene."""
        for closed in [other for other in self._groups if other.comm is None]:
            self._close_group(closed)
        if holder not in self._groups:
            parts = self._parts
            meshes = [
                three.Mesh(parts.geometry(s), parts.material(s), name=name, receiveShadow=True)
                for name, s in self._surfaces
            ]
            self._groups[holder] = three.Group(children=meshes)
        return self._groups[holder]

    def close(self) -> None:
        """Free the level, here and in the browser."""
        for holder in list(self._groups):
            self._close_group(holder)
        self._parts.close()

    def _close_group(self, holder: three.Group) -> None:
        group = self._groups.pop(holder)
        for widget in (group, *group.children):
            widget.close()


class BuiltLevels:
    """The levels that a session has built: those on show, and the latest few others."""

    def __init__(self) -> None:
        self._built: dict[str, LevelMeshes] = {}
        self._on_show: dict[str, str] = {}

    def take(self, level: Level, viewer: str) -> LevelMeshes:
        """Return a level's meshes, which are kept until `viewer` takes another's."""
        meshes = self._built.pop(level.file, None) or LevelMeshes(level.read())
        self._built[level.file], self._on_show[viewer] = meshes, level.file
        for file in list(self._built)[:-_KEPT_LEVELS]:
            if file not in self._on_show.values():
                self._built.pop(file).close()
        return meshes

    def close(self) -> None:
        """Free every level."""
        while self._built:
            self._built.popitem()[1].close()


def _transformed(surface: Surface, matrix: np.ndarray) -> Surface:
    """Return a surface with a transform [4, 4] applied, and without any skin."""
    linear = matrix[:3, :3]
    normals = surface.normals @ np.linalg.pinv(linear)
    return replace(
        surface,
        triangles=surface.triangles[:, :: 1 if np.linalg.det(linear) >= 0 else -1],
        positions=(surface.positions @ linear.T + matrix[:3, 3]).astype(np.float32),
        normals=normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30),
        joints=None,
        weights=None,
    )


def _joined(surfaces: list[Surface]) -> list[tuple[str, Surface]]:
    """Join the surfaces whose materials differ only in colour, which moves to their vertices."""
    groups: dict[tuple[object, ...], list[Surface]] = defaultdict(list)
    for surface in surfaces:
        groups[tuple(vars(_uncoloured(surface.material)).values())].append(surface)
    return [(group[0].material.name, _as_one(group)) for group in groups.values()]


def _uncoloured(material: Material) -> Material:
    # The browser knows a surface with no material by its name, and draws a grid on it.
    name = material.name if material.name == Material().name else ""
    return replace(material, name=name, colour=(1.0, 1.0, 1.0, material.colour[3]))


def _as_one(surfaces: list[Surface]) -> Surface:
    starts = np.cumsum([0, *(len(surface.positions) for surface in surfaces)], dtype=np.uint32)
    uvs = [surface.uvs for surface in surfaces if surface.uvs is not None]
    colours = [
        (np.ones_like(s.positions) if s.colours is None else s.colours) * s.material.colour[:3]
        for s in surfaces
    ]
    return Surface(
        _uncoloured(surfaces[0].material),
        np.vstack([s.triangles + start for s, start in zip(surfaces, starts, strict=False)]),
        np.vstack([surface.positions for surface in surfaces]),
        np.vstack([surface.normals for surface in surfaces]),
        np.vstack(uvs) if uvs else None,
        np.vstack(colours),
    )
