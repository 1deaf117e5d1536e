"""Reads a glTF mesh's primitives as triangles."""

from dataclasses import replace

import numpy as np
from pygltflib import Primitive

from workbench.formats.gltf.accessors import accessor_rows, float_rows
from workbench.formats.gltf.content import Material, Surface
from workbench.formats.gltf.document import Document
from workbench.formats.gltf.materials import Materials

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_LEAST_AGREEMENT = 0.5
# Vertex colours multiply the material's, so the grey of a surface with no material would dim them.
_WHITE = replace(Material(), colour=(1.0, 1.0, 1.0, 1.0))


def count_triangles(document: Document, primitive: Primitive) -> int:
    """Return how many triangles a primitive has, without reading them. Points and lines have 0."""
    if (position := getattr(primitive.attributes, "POSITION", None)) is None:
        return 0
    corners = document.gltf.accessors[position if primitive.indices is None else primitive.indices]
    counts = {_TRIANGLES: corners.count // 3, _STRIP: corners.count - 2, _FAN: corners.count - 2}
    return max(int(counts.get(_mode(primitive), 0)), 0)


def read_surface(document: Document, materials: Materials, primitive: Primitive) -> Surface:
    """Return a primitive that has triangles, with only the vertices that they use."""
    attributes = {name: at for name, at in vars(primitive.attributes).items() if at is not None}
    corners = _corners(document, primitive)
    if "NORMAL" in attributes or "JOINTS_0" in attributes:
        used, inverse = np.unique(corners, return_inverse=True)
    else:
        # A file without normals is shaded flat, so its triangles share no vertices.
        used, inverse = corners.ravel(), np.arange(corners.size)
    triangles = inverse.reshape(-1, 3).astype(np.uint32)

    def read(name: str, width: int) -> np.ndarray:
        return float_rows(document, attributes[name], used)[:, :width].reshape(len(used), width)

    positions, material = read("POSITION", 3), materials[primitive.material]
    normals = _normals(positions, triangles, read("NORMAL", 3) if "NORMAL" in attributes else None)
    surface = Surface(material, triangles, positions, normals)
    if material.picture:
        name, matrix = materials.uv_mapping(primitive.material)
        uvs = read(name, 2) if name in attributes else np.zeros((len(used), 2), np.float32)
        surface = replace(surface, uvs=uvs @ matrix[:, :2].T + matrix[:, 2])
    if "COLOR_0" in attributes:
        own = _WHITE if primitive.material is None else material
        surface = replace(surface, material=own, colours=read("COLOR_0", 3).clip(0, 1))
    if "JOINTS_0" in attributes and "WEIGHTS_0" in attributes:
        weights = read("WEIGHTS_0", 4).clip(0)
        weights[weights.sum(axis=1) == 0, 0] = 1
        joints = np.where(weights > 0, read("JOINTS_0", 4), 0).astype(np.uint16)
        surface = replace(surface, joints=joints, weights=weights / weights.sum(1, keepdims=True))
    return surface


def _mode(primitive: Primitive) -> int:
    return _TRIANGLES if primitive.mode is None else int(primitive.mode)


def _corners(document: Document, primitive: Primitive) -> np.ndarray:
    """Return the vertex at each corner [triangles, 3]."""
    count = count_triangles(document, primitive)
    if primitive.indices is None:
        order = np.arange(3 * count)
    else:
        order = accessor_rows(document, primitive.indices)[:, 0].astype(np.int64)
    first = np.arange(count)
    if _mode(primitive) == _STRIP:
        return order[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])]
    if _mode(primitive) == _FAN:
        return order[np.column_stack([first + 1, first + 2, 0 * first])]
    return order[: 3 * count].reshape(-1, 3)


def _normals(positions: np.ndarray, triangles: np.ndarray, given: np.ndarray | None) -> np.ndarray:
    """Return the file's normals [vertices, 3], or else the mean of each vertex's triangles'.

    Old releases of Blender wrote a skinned mesh's normals in other axes than its positions, so
    normals that disagree with their triangles are not used.
    """
    a, b, c = positions[triangles.T]
    faces = np.cross(b - a, c - a)
    if given is not None:
        agreement = np.abs(np.einsum("cta,ta->ct", given[triangles.T], faces)).sum() / 3
        if agreement >= _LEAST_AGREEMENT * np.linalg.norm(faces, axis=1).sum():
            return given
    sums = np.zeros_like(positions)
    np.add.at(sums, triangles.T, faces)
    return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-30))
