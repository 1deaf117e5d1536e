"""Finds where in a room a person can stand, and routes between those places."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from workbench.motion.context import Furniture, Room
from workbench.simulation.geometry import rotate_yaw
from workbench.simulation.scenarios.scenario import Point

BODY_CLEARANCE = 0.36
"""A standing person keeps this many metres from walls and furniture."""
CHARACTER_CLEARANCE = 0.75
"""A person keeps this many metres from the middle of the character."""

CELL = 0.12
# Knight's moves let a route run at angles other than multiples of 45 degrees.
MOVES = ((0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1))


def obstacles(room: Room) -> list[Furniture]:
    """Return the furniture that people can neither walk on nor walk under."""
    return [piece for piece in room.furniture if piece.kind != "rug" and piece.position[1] < 2]


def clearance(room: Room, points: np.ndarray) -> np.ndarray:
    """Return the metres [n] from floor `points` [n, 2] to the nearest wall or furniture.

    The result is 0 or less for a point inside furniture or outside the room.
    """
    nearest = (np.array(room.size[::2]) / 2 - np.abs(points)).min(axis=1)
    in_room = np.insert(points, 1, 0, axis=1)
    for piece in obstacles(room):
        local = rotate_yaw(in_room - piece.position, -np.radians(piece.turn))
        outside = np.maximum(np.abs(local[:, ::2]) - np.array(piece.size[::2]) / 2, 0)
        nearest = np.minimum(nearest, np.hypot(*outside.T))
    return nearest


def kept_outside(room: Room, points: np.ndarray, margin: float) -> np.ndarray:
    """Return `points` [n, 3], each moved the least to be `margin` clear of walls and furniture."""
    points = points.copy()
    for piece in obstacles(room):
        half = np.array(piece.size) / 2 + margin
        centre = np.add(piece.position, (0, piece.size[1] / 2, 0))
        local = rotate_yaw(points - centre, -np.radians(piece.turn))
        depth = half - np.abs(local)
        inside = np.flatnonzero((depth[:, 0] > 0) & (depth[:, 1] > 0) & (depth[:, 2] > 0))
        axis = depth[inside].argmin(axis=1)
        local[inside, axis] = np.copysign(half[axis], local[inside, axis])
        points[inside] = centre + rotate_yaw(local[inside], np.radians(piece.turn))
    limit = np.array(room.size[::2]) / 2 - margin
    points[:, ::2] = np.clip(points[:, ::2], -limit, limit)
    return points


class Floor:
    """A grid over the part of a room that a person can reach from the `entrance`.

    Attributes:
        cells: The X and Z [cells, 2] of each place at which a person can stand, in metres.
    """

    def __init__(self, room: Room, entrance: Point, character: Point) -> None:
        # The grid is laid through the entrance, so that there is always at least that one cell.
        xs, zs = (
            start + CELL * np.arange(-int(length / CELL), int(length / CELL) + 1)
            for start, length in zip(entrance, room.size[::2], strict=True)
        )
        grid = np.stack(np.meshgrid(xs, zs, indexing="ij"), axis=-1).reshape(-1, 2)
        from_character = np.hypot(*(grid - character).T) - CHARACTER_CLEARANCE
        spare = np.minimum(clearance(room, grid) - BODY_CLEARANCE, from_character)
        graph = _step_graph(spare.reshape(len(xs), len(zs)))
        _, component = connected_components(graph, directed=False)
        reachable = np.flatnonzero(component == component[len(grid) // 2])
        self.cells: np.ndarray = grid[reachable]
        self._graph = graph[reachable][:, reachable]

    def distances(self, point: np.ndarray | Point) -> np.ndarray:
        """Return the straight-line metres [cells] from a floor point to each cell."""
        return np.hypot(self.cells[:, 0] - point[0], self.cells[:, 1] - point[1])

    def nearest(self, point: np.ndarray | Point) -> int:
        """Return the index of the cell that is nearest to a floor point."""
        return int(self.distances(point).argmin())

    def route(self, start: int, end: int) -> np.ndarray:
        """Return points [n, 2] along a path with rounded corners between two cells."""
        _, towards_end = dijkstra(self._graph, indices=end, return_predecessors=True)
        cells = [start]
        while cells[-1] != end:
            cells.append(towards_end[cells[-1]])
        # Reflecting the path through its ends keeps them in place while the corners are rounded.
        padded = np.pad(self.cells[cells], ((6, 6), (0, 0)), "reflect", reflect_type="odd")
        return gaussian_filter1d(padded, 1.4, axis=0, radius=6)[6:-6]


def _step_graph(spare: np.ndarray) -> csr_array:
    """Return the graph of step costs between free cells, from each cell's `spare` metres [x, z]."""
    # Tight places cost more, so that people keep away from furniture where they can.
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
