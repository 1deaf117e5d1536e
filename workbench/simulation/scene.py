"""Works out a scenario's layout for one spot of the character, once for all its visitors."""

from dataclasses import dataclass

import numpy as np

from workbench.motion.context import Furniture, Room
from workbench.simulation.geometry import rotate_yaw
from workbench.simulation.scenarios.floor import Floor, clearance
from workbench.simulation.scenarios.scenario import Scenario, Spot, look_point

CHARACTER_HEAD_HEIGHT = 1.58
REACH = 0.68
"""A person who leans forward can reach this many metres across the floor."""
SURFACE_KINDS = ("table", "counter", "box")


@dataclass(frozen=True, eq=False)
class ScenarioLayout:
    """A scenario with the character on one spot. Positions are in metres, in the room's axes.

    Attributes:
        scenario: The scenario.
        spot: Where the character stands.
        floor: Where a visitor can stand and walk.
        sights: Points [n, 3] that a visitor may look at.
        ledges: Points [n, 3] on furniture at which a visitor can put a prop down.
    """

    scenario: Scenario
    spot: Spot
    floor: Floor
    sights: np.ndarray
    ledges: np.ndarray

    @property
    def character_head(self) -> np.ndarray:
        """The position [3] of the character's head when it stands still."""
        return np.array([self.spot.position[0], CHARACTER_HEAD_HEIGHT, self.spot.position[1]])


def lay_out(scenario: Scenario, spot: Spot) -> ScenarioLayout:
    """Lay out `scenario` with the character on `spot`."""
    room = scenario.room
    floor = Floor(room, scenario.entrance, spot.position)
    sights = [look_point(piece) for piece in room.furniture if piece.kind != "rug"]
    width, _, depth = room.size
    walls = [(width / 2, 1.5, 0), (-width / 2, 1.5, 0), (0, 1.5, depth / 2), (0, 1.5, -depth / 2)]
    ledges = [
        point
        for piece in room.furniture
        if piece.kind in SURFACE_KINDS
        for point in _places_on(piece)
        if can_reach(floor, point) and not _covered(scenario, piece, point)
    ]
    points = np.array(sights or walls), np.reshape(ledges, (-1, 3))
    return ScenarioLayout(scenario, spot, floor, *points)


def can_reach(floor: Floor, point: np.ndarray) -> bool:
    """Return whether someone can stand near enough to `point` [3] to take a thing from it."""
    return bool(0.3 <= point[1] <= 1.7 and floor.distances(point[::2]).min() <= REACH)


def _places_on(piece: Furniture) -> np.ndarray:
    """Return points [n, 3] that are spread over a piece's top, away from its edges."""
    width, height, depth = piece.size
    xs, zs = (
        np.linspace(-half, half, int(half / 0.09) + 1) if half >= 0.09 else np.zeros(1)
        for half in (width / 2 - 0.15, depth / 2 - 0.15)
    )
    local = np.array([(x, height, z) for x in xs for z in zs])
    return rotate_yaw(local, np.radians(piece.turn)) + piece.position


def _covered(scenario: Scenario, surface: Furniture, point: np.ndarray) -> bool:
    """Return whether other furniture, such as a lamp on a table, takes up `point` [3]."""
    above = tuple(
        piece
        for piece in scenario.furniture.values()
        if piece is not surface and -piece.size[1] < piece.position[1] - point[1] < 0.3
    )
    return bool(clearance(Room(scenario.room_size, above), point[None, ::2])[0] < 0.12)
