"""Finds the objects in a level or a room, by name or by a point on one, and fits zones to them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.errors import InputError, not_found
from workbench.motion.context import Room
from workbench.world.level import Level
from workbench.world.ray_casting import hit_distances, triangle_normals
from workbench.world.solids import furniture_box, level_sides, rectangle

LEAST_THICKNESS = 0.1
"""A thinner object, such as a menu board, is widened to this many metres."""
_MARGIN = 0.01
_USUAL_METRES = 5.0
"""Of the things at a point, the largest that is no longer than this is taken to be the object."""
_REACH = 0.15
"""A point must be this many metres from an object, or nearer."""
_WELD_METRES = 0.001
_FLAT_METRES = 0.002


class ObjectShape(NamedTuple):
    """The upright prism around an object.

    Attributes:
        title: What it is: a name in the level or the room, or a description.
        name: The name of the node or piece of furniture, or "" for a part of one.
        corners: Its outline as (x, z), in metres.
        heights: Its bottom and top, in metres.
    """

    title: str
    name: str
    corners: list[list[float]]
    heights: list[float]

    @property
    def length(self) -> float:
        """Its greatest extent along any axis, in metres."""
        return float(max(*np.ptp(self.corners, axis=0), self.heights[1] - self.heights[0]))


@dataclass(frozen=True)
class Scenery:
    """What a recording took place in. A level takes the place of the recording's own room."""

    level: Level | None
    room: Room | None

    def names(self) -> list[str]:
        """Return the names of the level's nodes that hold any mesh, or else of the furniture."""
        return list(_named_nodes(self.level) if self.level else self._furniture())

    def named(self, name: str) -> ObjectShape:
        """Return the shape of one of `names`. That of a node includes its children."""
        self._check_exists()
        if name not in (names := self.names()):
            raise not_found("object in the level" if self.level else "furniture", name, names)
        if not self.level:
            return fitted_shape(name, name, self._furniture()[name])
        is_held = np.isin(self.level.triangle_nodes, _named_nodes(self.level)[name])
        return fitted_shape(name, name, self.level.corners[is_held])

    def at(self, point: np.ndarray, eye: np.ndarray | None = None) -> list[ObjectShape]:
        """Return the shapes of what a point [3] is on, with the likeliest first.

        Where surfaces are close together, the one that is seen from `eye` [3] is taken.
        """
        self._check_exists()
        shapes = _level_shapes(self.level, point, eye) if self.level else self._furniture_at(point)
        if not shapes:
            where = "of the level" if self.level else "of the room's furniture"
            raise InputError(f"No part {where} is at that point. Choose a point on an object.")
        return shapes

    def _check_exists(self) -> None:
        if not (self.level or self.room):
            raise InputError("This recording has no level or room, so it has no objects to pick.")

    def _furniture(self) -> dict[str, np.ndarray]:
        """Return the corners [8, 3] of each piece of furniture, by name."""
        pieces = self.room.furniture if self.room else ()
        return {
            name: np.vstack([np.insert(outline, 1, y, axis=1) for y in heights])
            for name, (outline, *heights) in zip(
                _numbered([piece.kind for piece in pieces]), map(furniture_box, pieces), strict=True
            )
        }

    def _furniture_at(self, point: np.ndarray) -> list[ObjectShape]:
        gaps = {}
        for name, corners in self._furniture().items():
            edges = corners[[1, 3, 4]] - corners[0]
            along = np.clip(edges @ (point - corners[0]) / (edges**2).sum(axis=1), 0, 1)
            gaps[name] = float(np.linalg.norm(corners[0] + along @ edges - point))
        near = sorted((name for name in gaps if gaps[name] <= _REACH), key=gaps.__getitem__)
        return [self.named(name) for name in near]


def fitted_shape(title: str, name: str, points: np.ndarray) -> ObjectShape:
    """Return a tight prism around points [..., 3].

    Its outline is their smallest turned rectangle, with its corners cut off if they are empty.
    """
    points = points.reshape(-1, 3).astype(float)
    hull = _hull(points[:, ::2])
    runs = np.roll(hull, -1, axis=0) - hull
    longest = runs[np.argsort(-np.hypot(*runs.T))[:180]]
    yaws = np.arctan2(-longest[:, 1], longest[:, 0])
    boxes = [_padded(*(ends(_unturned(hull, yaw), 0) for ends in (np.min, np.max))) for yaw in yaws]
    best = int(np.argmin([np.prod(high - low) for low, high in boxes]))
    (low, high), yaw = boxes[best], yaws[best]
    box = rectangle((low + high) / 2, high - low, 0)
    outline = _unturned(_without_empty_corners(box, _unturned(hull, yaw)), -yaw)
    heights = np.array(_padded(points[:, 1].min(), points[:, 1].max()))
    return ObjectShape(title, name, outline.round(3).tolist(), heights.round(3).tolist())


def _hull(points: np.ndarray) -> np.ndarray:
    """Return the convex hull of points [points, 2], even if they are all in a line."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        return points[ConvexHull(points - points[0]).vertices]
    except QhullError:
        along = points[:, np.ptp(points, axis=0).argmax()]
        return points[[along.argmin(), along.argmax()]]


def _unturned(points: np.ndarray, yaw: float) -> np.ndarray:
    return points @ np.array([[np.cos(yaw), np.sin(yaw)], [-np.sin(yaw), np.cos(yaw)]])


def _padded(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    margin = np.maximum(_MARGIN, (LEAST_THICKNESS - (high - low)) / 2)
    return low - margin, high + margin


def _without_empty_corners(box: np.ndarray, hull: np.ndarray) -> np.ndarray:
    """Cut each corner of an unturned box [4, 2] as far as the hull allows, if that is far."""
    centre, half = box.mean(axis=0), np.ptp(box, axis=0) / 2
    if half.min() <= LEAST_THICKNESS:
        return box
    outline = []
    for before, corner, after in zip(np.roll(box, 1, 0), box, np.roll(box, -1, 0), strict=True):
        outward = np.sign(corner - centre) / half
        empty = ((corner - hull) @ outward).min() - _MARGIN * np.hypot(*outward)
        share = min(empty / 2, 0.45)
        cut = [corner + share * (other - corner) for other in (before, after)]
        outline += cut if share > 0.15 else [corner]
    return np.array(outline)


def _numbered(names: list[str]) -> list[str]:
    """Return names that all differ, by numbering those that are repeated."""
    counts, used, distinct = Counter(names), Counter[str](), []
    for name in names:
        own = name
        while counts[name] > 1 and own in counts:
            used[name] += 1
            own = f"{name} {used[name]}"
        distinct.append(own)
    return distinct


def _lineage(level: Level, index: int | None) -> Iterator[int]:
    """Yield a node's index, and then those of its parent and so on."""
    nodes = level.read().nodes
    while index is not None:
        yield index
        index = nodes[index].parent


def _named_nodes(level: Level) -> dict[str, list[int]]:
    """Return each named node's own index, followed by those of the meshes that it holds."""
    nodes, held = level.read().nodes, defaultdict(list)
    for index, node in enumerate(nodes):
        is_drawn = any(len(surface.triangles) for surface in node.surfaces)
        for holder in _lineage(level, index) if is_drawn else ():
            held[holder].append(index)
    titles = {index: " ".join(nodes[index].name.split())[:180] for index in sorted(held)}
    named = [index for index, title in titles.items() if title]
    names = _numbered([titles[index] for index in named])
    return {name: [index, *held[index]] for name, index in zip(names, named, strict=True)}


def _level_shapes(level: Level, point: np.ndarray, eye: np.ndarray | None) -> list[ObjectShape]:
    """Return the shapes of ever larger things that a point is on, but with the likeliest first."""
    if (triangle := _triangle_at(level, point, eye)) is None:
        return []
    node = int(level.triangle_nodes[triangle])
    first, last = level.triangle_nodes.searchsorted([node, node + 1])
    corners, triangle = level.corners[first:last], triangle - first
    counts = [len(surface.triangles) for surface in level.read().nodes[node].surfaces]
    surfaces = np.repeat(np.arange(len(counts)), counts)
    is_alike = surfaces == surfaces[triangle]
    [normal] = triangle_normals(corners[[triangle]])
    is_flat = (np.abs((corners - corners[triangle, 0]) @ normal) < _FLAT_METRES).all(axis=1)
    parts = {
        "The flat surface": is_alike & is_flat,
        "The piece of one material": is_alike,
        "The connected piece": np.ones(len(corners), dtype=bool),
    }
    vertices = _welded(corners)
    shapes = [
        fitted_shape(title, "", corners[_connected(vertices, is_allowed, triangle)])
        for title, is_allowed in parts.items()
    ]
    names = {indices[0]: (name, indices) for name, indices in _named_nodes(level).items()}
    holders = [names[index] for index in _lineage(level, node) if index in names][:3]
    shapes += [
        fitted_shape(name, name, level.corners[np.isin(level.triangle_nodes, indices)])
        for name, indices in holders
    ]
    likely = [s for s in shapes[: len(parts) + 1] if s.length <= _USUAL_METRES] or shapes[:1]
    return _distinct([likely[-1], *shapes], reversed(shapes[: len(parts) + 1]))


def _distinct(shapes: list[ObjectShape], by_title: Iterable[ObjectShape]) -> list[ObjectShape]:
    """Return the different prisms in order, each with its first title in `by_title`."""
    kept: dict[str, ObjectShape] = {}
    for shape in (*by_title, *shapes):
        kept.setdefault(str((sorted(shape.corners), shape.heights)), shape)
    keys = dict.fromkeys(str((sorted(shape.corners), shape.heights)) for shape in shapes)
    return [kept[key] for key in keys]


def _triangle_at(level: Level, point: np.ndarray, eye: np.ndarray | None) -> int | None:
    """Return the index of the triangle that is seen near a point, or else of the nearest one."""
    corners = level.corners
    is_near = (corners <= point + _REACH).any(axis=1) & (corners >= point - _REACH).any(axis=1)
    near = np.flatnonzero(is_near.all(axis=1))
    normals = triangle_normals(corners[near])
    near, normals = near[normals.any(axis=1)], normals[normals.any(axis=1)]
    if not len(near):
        return None
    if eye is not None:
        start = point + 0.003 * (eye - point)
        found = hit_distances(start, point - start, corners[near], level_sides(level)[0][near])
        if found.min() < 2:
            return int(near[found.argmin()])
    own, is_two_sided = corners[near].astype(float), np.array(True)
    runs = np.roll(own, -1, axis=1) - own
    along = np.clip(((point - own) * runs).sum(axis=2) / (runs**2).sum(axis=2), 0, 1)
    to_edges = np.linalg.norm(own + along[..., None] * runs - point, axis=2).min(axis=1)
    to_faces = np.abs(hit_distances(point + normals, -normals, own, is_two_sided) - 1)
    gaps = np.minimum(to_edges, to_faces)
    return int(near[gaps.argmin()]) if gaps.min() <= _REACH else None


def _welded(corners: np.ndarray) -> np.ndarray:
    """Return a number [triangles, 3] for each corner, which those at one place share."""
    cells = np.rint(corners / _WELD_METRES).astype(np.int64)
    keys = (cells[..., 0] * 2_097_169 + cells[..., 1]) * 2_097_169 + cells[..., 2]
    return np.unique(keys, return_inverse=True)[1].reshape(-1, 3)


def _connected(vertices: np.ndarray, is_allowed: np.ndarray, triangle: int) -> np.ndarray:
    """Return a mask of the triangles that are joined to one through allowed ones."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    is_allowed = is_allowed | (np.arange(len(vertices)) == triangle)
    own, count = vertices[is_allowed], vertices.max() + 1
    links = np.ones(2 * len(own), dtype=bool), (own[:, :2].ravel(), own[:, 1:].ravel())
    pieces = connected_components(coo_array(links, (count, count)), directed=False)[1]
    return is_allowed & (pieces[vertices[:, 0]] == pieces[vertices[triangle, 0]])
