"""Measures whether people walked on a level's floor, and finds a move that puts it under them."""

import numpy as np

from workbench.world.ray_casting import TriangleTree, triangle_normals

GOOD_SHARE = 0.6
"""A level counts as lined up if this share of the footsteps is on its floor. Some are on stairs."""
_TOLERANCE, _HEADROOM = 0.12, 1.5
_MOST_STOREYS, _SPOTS, _FOOTSTEPS_TRIED = 12, 200, 80
_DOWN = np.array([0.0, -1.0, 0.0])


class LevelFloors:
    """The surfaces of a level that a person can stand on.

    Args:
        corners: The level's triangles [triangles, 3 corners, 3], in the recordings' coordinates.
    """

    def __init__(self, corners: np.ndarray) -> None:
        self._corners = corners
        self._tree = TriangleTree(corners, np.ones(len(corners), bool))
        self._is_floor = triangle_normals(corners)[:, 1] > 0.8

    def share_under(self, footsteps: np.ndarray) -> float:
        """Return the share of points [points, 3] that are on a floor, with room to stand."""
        return float(np.isfinite(self._gaps(footsteps)).mean())

    def move_under(self, footsteps: np.ndarray) -> np.ndarray:
        """Return the move [3] of the level that puts most of the points [points, 3] on a floor.

        It is straight up or down if that is enough, since the level is then probably right but for
        its height. Otherwise it is to a spot that has room for them.
        """
        tried = footsteps[:: -(-len(footsteps) // _FOOTSTEPS_TRIED)]
        rises = np.unique(np.round(self._heights_of_floors(tried), 1))
        move, share = self._best(np.outer(np.append(rises, 0), _DOWN), tried)
        if share >= GOOD_SHARE or not self._is_floor.any():
            return move
        floors = self._corners[self._is_floor].astype(float)
        areas = np.linalg.norm(np.cross(*(floors[:, 1:] - floors[:, :1]).swapaxes(0, 1)), axis=1)
        random = np.random.default_rng(0)
        chosen = floors[random.choice(len(floors), _SPOTS, p=areas / areas.sum())]
        spots = np.einsum("sc,sca->sa", random.dirichlet([1, 1, 1], _SPOTS), chosen)
        return self._best(np.vstack([move, np.median(tried, axis=0) - spots]), tried)[0]

    def _gaps(self, points: np.ndarray) -> np.ndarray:
        """Return how far each point is above the floor that it is on, or NaN if it is on none."""
        distances, met = self._cast_down(points - _HEADROOM * _DOWN)
        gaps = distances - _HEADROOM
        return np.where((np.abs(gaps) < _TOLERANCE) & self._is_floor[met], gaps, np.nan)

    def _heights_of_floors(self, points: np.ndarray) -> np.ndarray:
        """Return the height of each floor that is straight above or below a point, from it."""
        starts, heights = points.copy(), []
        starts[:, 1] = self._corners[:, :, 1].max() + 1
        for _ in range(2 * _MOST_STOREYS):
            distances, met = self._cast_down(starts)
            starts[:, 1] -= np.where(met >= 0, distances, np.nan)
            heights.append((starts - points)[(met >= 0) & self._is_floor[met], 1])
            starts[:, 1] -= 1e-3
        return np.concatenate(heights)

    def _best(self, moves: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, float]:
        """Return the best of some moves [moves, 3], and the share of the points that it fits."""
        moved = (points - moves[:, None]).reshape(-1, 3)
        gaps = self._gaps(moved).reshape(len(moves), -1)
        shares = np.isfinite(gaps).mean(axis=1)
        above = self._tree.cast(moved - _HEADROOM * _DOWN, np.tile(-_DOWN, (len(moved), 1)))[1]
        is_outdoors = (above < 0).reshape(len(moves), -1).mean(axis=1)
        # In metres. A flat roof fits any path, so a floor that has something above it is preferred.
        costs = np.abs(moves) @ (0.02, 1, 0.02) + 5 * is_outdoors + 10 * (1 - shares)
        best = np.where(shares >= min(shares.max(), GOOD_SHARE), costs, np.inf).argmin()
        # The move may be right only to within the tolerance.
        gap = np.nanmedian(gaps[best]) if shares[best] else 0
        return moves[best] - gap * _DOWN, float(shares[best])

    def _cast_down(self, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._tree.cast(starts, np.tile(_DOWN, (len(starts), 1)))
