"""Where there is room to stand, and how to walk from one place to another."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from workbench.motion.context import Furniture, Room
from workbench.simulation.angles import turned
from workbench.simulation.scenarios.scenario import Point

BODY_ROOM = 0.36
"""Metres that a standing person keeps from walls and furniture."""
HER_ROOM = 0.75
"""Metres that a person keeps from the middle of the character."""

CELL = 0.12
# Knight's moves let a route run at angles other than multiples of 45 degrees.
MOVES = ((0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1))


def obstacles(room: Room) -> list[Furniture]:
    """The furniture that people can neither walk on nor walk under."""
    return [piece for piece in room.furniture if piece.kind != "rug" and piece.position[1] < 2]


def clearance(room: Room, points: np.ndarray) -> np.ndarray:
    """Metres from floor `points` [n, 2] to the nearest wall or furniture; 0 or less inside one."""
    nearest = (np.array(room.size[::2]) / 2 - np.abs(points)).min(axis=1)
    in_room = np.insert(points, 1, 0, axis=1)
    for piece in obstacles(room):
        local = turned(in_room - piece.position, -np.radians(piece.turn))
        outside = np.maximum(np.abs(local[:, ::2]) - np.array(piece.size[::2]) / 2, 0)
        nearest = np.minimum(nearest, np.hypot(*outside.T))
    return nearest


def kept_outside(room: Room, points: np.ndarray, margin: float) -> np.ndarray:
    """`points` [n, 3], each moved the shortest way to be `margin` clear of walls and furniture."""
    points = points.copy()
    for piece in obstacles(room):
        half = np.array(piece.size) / 2 + margin
        centre = np.add(piece.position, (0, piece.size[1] / 2, 0))
        local = turned(points - centre, -np.radians(piece.turn))
        depth = half - np.abs(local)
        inside = np.flatnonzero((depth[:, 0] > 0) & (depth[:, 1] > 0) & (depth[:, 2] > 0))
        axis = depth[inside].argmin(axis=1)
        local[inside, axis] = np.copysign(half[axis], local[inside, axis])
        points[inside] = centre + turned(local[inside], np.radians(piece.turn))
    limit = np.array(room.size[::2]) / 2 - margin
    points[:, ::2] = np.clip(points[:, ::2], -limit, limit)
    return points


class Floor:
    """The `cells` [n, 2] on which a person can stand and to which they can walk from `entrance`."""

    def __init__(self, room: Room, entrance: Point, character: Point) -> None:
        # The grid is laid through the entrance, so that there is always at least that one cell.
        xs, zs = (
            start + CELL * np.arange(-int(length / CELL), int(length / CELL) + 1)
            for start, length in zip(entrance, room.size[::2], strict=True)
        )
        grid = np.stack(np.meshgrid(xs, zs, indexing="ij"), axis=-1).reshape(-1, 2)
        spare = np.minimum(
            clearance(room, grid) - BODY_ROOM, np.hypot(*(grid - character).T) - HER_ROOM
        )
        graph = _steps(spare.reshape(len(xs), len(zs)))
        _, island = connected_components(graph, directed=False)
        reachable = np.flatnonzero(island == island[len(grid) // 2])
        self.cells: np.ndarray = grid[reachable]
        self._graph = graph[reachable][:, reachable]

    def distances(self, point: np.ndarray | Point) -> np.ndarray:
        """[cells], metres from a floor point in a straight line."""
        return np.hypot(self.cells[:, 0] - point[0], self.cells[:, 1] - point[1])

    def nearest(self, point: np.ndarray | Point) -> int:
        return int(self.distances(point).argmin())

    def route(self, start: int, end: int) -> np.ndarray:
        """Points [n, 2] along a rounded path between two cells."""
        _, towards_end = dijkstra(self._graph, indices=end, return_predecessors=True)
        cells = [start]
        while cells[-1] != end:
            cells.append(towards_end[cells[-1]])
        # Reflecting the path through its ends keeps them in place while the corners are rounded.
        padded = np.pad(self.cells[cells], ((6, 6), (0, 0)), "reflect", reflect_type="odd")
        return gaussian_filter1d(padded, 1.4, axis=0, radius=6)[6:-6]


def _steps(spare: np.ndarray) -> csr_array:
    """The cost of each step between free cells, from the metres to spare at each [x, z]."""
    # Tight places cost more, so that people give furniture a berth where they can.
    cost = np.pad(1 + 1.5 * np.exp(-np.abs(spare) / 0.15), 2)
    free = np.pad(spare >= 0, 2)
    number = np.pad(np.arange(spare.size).reshape(spare.shape), 2)
    x, z = np.nonzero(free)
    starts, ends, costs = [], [], []
    for dx, dz in MOVES:
        open_ = free[x + dx, z + dz]
        here, there = (x[open_], z[open_]), (x[open_] + dx, z[open_] + dz)
        starts.append(number[here])
        ends.append(number[there])
        costs.append(np.hypot(dx, dz) * (cost[here] + cost[there]))
    pairs = (np.concatenate(starts + ends), np.concatenate(ends + starts))
    return csr_array((np.concatenate(costs + costs), pairs), shape=(spare.size, spare.size))
