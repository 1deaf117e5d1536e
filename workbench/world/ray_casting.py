"""Finds where rays first meet a set of triangles, for many rays at once."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from workbench.progress import Progress, Update, silent

_LEAF_TRIANGLES = 4
_RAYS_AT_ONCE = 2048
_PAIRS_AT_ONCE = 8192
# Most gaze ends nearby, so rays are first followed for a short way, and only the rest go further.
_STAGE_METRES = (0.0, 4.0, 16.0, math.inf)
# A ray along the edge that two triangles share must not slip between them.
_SEAM = 1e-7


def hit_distances(
    origins: np.ndarray, directions: np.ndarray, corners: np.ndarray, is_two_sided: np.ndarray
) -> np.ndarray:
    """Return how far each ray goes to its own triangle, or infinity, by Möller and Trumbore's test.

    The rays [..., 3] broadcast against the triangles [..., 3 corners, 3]. A triangle is met only
    from its front, where its corners run anticlockwise, unless it `is_two_sided` [...].
    """
    first = corners[..., 0, :].astype(float)
    edge, other_edge = corners[..., 1, :] - first, corners[..., 2, :] - first
    offset = origins - first
    across, along = np.cross(directions, other_edge), np.cross(offset, edge)
    facing = _dot(edge, across)
    with np.errstate(divide="ignore", invalid="ignore"):
        u, v = _dot(offset, across) / facing, _dot(directions, along) / facing
        distance = _dot(other_edge, along) / facing
        is_inside = (u >= -_SEAM) & (v >= -_SEAM) & (u + v <= 1 + _SEAM)
    is_seen = np.where(is_two_sided, np.abs(facing), facing) > 1e-14
    return np.where(is_inside & is_seen & (distance > 0), distance, np.inf)


def triangle_normals(corners: np.ndarray) -> np.ndarray:
    """Return the unit normals [triangles, 3] of the triangles' fronts. One with no area gives 0."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)


class TriangleTree:
    """A bounding volume hierarchy, in which every node has four children of equal size.

    Args:
        corners: The triangles [triangles, 3 corners, 3], of which there must be at least one.
        is_two_sided: Whether each can also be met from behind [triangles].
    """

    def __init__(self, corners: np.ndarray, is_two_sided: np.ndarray) -> None:
        self._corners, self._is_two_sided = corners, is_two_sided
        low = np.minimum(np.minimum(corners[:, 0], corners[:, 1]), corners[:, 2]).T
        high = np.maximum(np.maximum(corners[:, 0], corners[:, 1]), corners[:, 2]).T
        depth = max(1, math.ceil(math.log(len(corners) / (2 * _LEAF_TRIANGLES), 4)))
        self._leaves = _split_at_medians(low, high, 2 * depth)
        low, high = low[:, self._leaves].min(axis=2), high[:, self._leaves].max(axis=2)
        # For each depth, the two corners [3, parents, 4 children] of its nodes' boxes.
        self._boxes: list[tuple[np.ndarray, np.ndarray]] = []
        for _ in range(depth):
            low, high = low.reshape(3, -1, 4), high.reshape(3, -1, 4)
            self._boxes.insert(0, (low.astype(float) - 1e-5, high.astype(float) + 1e-5))
            low, high = low.min(axis=2), high.max(axis=2)

    def cast(
        self, origins: np.ndarray, directions: np.ndarray, progress: Progress = silent
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the distance [rays] to the first triangle that each ray meets, and its index.

        `origins` and `directions` are [rays, 3]. A ray that meets none, or that has a NaN in it,
        gives infinity and -1.
        """
        distances, triangles = np.full(len(origins), np.inf), np.full(len(origins), -1)
        known = np.flatnonzero(np.isfinite(origins + directions).all(axis=1))
        starts, steps = origins.T.copy(), 1 / np.where(directions == 0, 1e-30, directions).T.copy()
        for done in range(0, len(known), _RAYS_AT_ONCE):
            rays = known[done : done + _RAYS_AT_ONCE]
            for near, far in pairwise(_STAGE_METRES):
                for ray, leaf in self._leaves_met(starts, steps, rays, near, far, distances):
                    progress(Update("Following the gaze", done / len(known)))
                    held = self._leaves[leaf]
                    found = hit_distances(
                        origins[ray, None],
                        directions[ray, None],
                        self._corners[held],
                        self._is_two_sided[held],
                    )
                    np.minimum.at(distances, ray, found.min(axis=1))
                    pair, place = np.nonzero((found == distances[ray, None]) & (found < np.inf))
                    triangles[ray[pair]] = held[pair, place]
                rays = rays[distances[rays] > far]
        return distances, triangles

    def _leaves_met(
        self,
        starts: np.ndarray,
        steps: np.ndarray,
        rays: np.ndarray,
        near: float,
        far: float,
        nearest: np.ndarray,
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield pairs of a ray and a leaf whose box it is in between `near` and `far`.

        `starts` and `steps` [3, all rays] are the origins and the reciprocals of the directions. A
        box beyond a ray's `nearest` hit so far is passed over.
        """
        waiting = [(0, rays, np.zeros_like(rays))]
        while waiting:
            depth, ray, node = waiting.pop()
            if depth == len(self._boxes):
                yield ray, node
                continue
            low, high = self._boxes[depth]
            enter, leave = np.full((len(ray), 1), near), np.minimum(nearest[ray], far)[:, None]
            for axis in range(3):
                start, step = starts[axis, ray, None], steps[axis, ray, None]
                a, b = ((side[axis].take(node, axis=0) - start) * step for side in (low, high))
                enter = np.maximum(enter, np.minimum(a, b))
                leave = np.minimum(leave, np.maximum(a, b))
            pair, child = np.nonzero(enter <= leave)
            ray, node = ray[pair], 4 * node[pair] + child
            parts = (slice(at, at + _PAIRS_AT_ONCE) for at in range(0, len(ray), _PAIRS_AT_ONCE))
            waiting += [(depth + 1, ray[part], node[part]) for part in parts]


def _split_at_medians(low: np.ndarray, high: np.ndarray, halvings: int) -> np.ndarray:
    """Halve the boxes [3, boxes] again and again, and return the indices [leaves, boxes in each].

    Each group is halved along the axis on which it is most spread out. Size counts as a fourth
    axis, so that a wall does not enlarge the boxes of the small things beside it. A few indices are
    repeated, to give all leaves the same number.
    """
    count, leaves = low.shape[1], 2**halvings
    order = np.arange(leaves * math.ceil(count / leaves)) % count
    keys = np.vstack([(low + high) / 2, (high - low).max(axis=0)])
    for halving in range(halvings):
        groups = order.reshape(2**halving, -1)
        sampled = keys[:, groups[:, :: max(1, groups.shape[1] // 64)]]
        axis = np.ptp(sampled, axis=2).argmax(axis=0)
        ranks = keys[axis[:, None], groups].argpartition(groups.shape[1] // 2, axis=1)
        order = np.take_along_axis(groups, ranks, axis=1)
    return order.reshape(leaves, -1)


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", a, b)
