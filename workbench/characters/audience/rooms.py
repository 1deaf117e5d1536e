"""Lays out the audience's rooms. The speaker stands towards +Z and faces -Z, like a headset."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.characters.audience.codes import DESK, SEATED_HEAD
from workbench.errors import InputError, not_found
from workbench.motion.angles import direction_yaw, wrap_angle
from workbench.motion.context import Furniture, Room, Vector

_WOOD, _CHAIR, _RISER = "#d8c3a0", "#66707f", "#b9a486"
_EYE_HEIGHT, _MOST_AT_A_TABLE = 1.62, 24


@dataclass(frozen=True, eq=False)
class Seating:
    """A room with its seats. Positions are in metres, in the room's axes.

    Attributes:
        name: "classroom", "meeting" or "hall".
        room: The room's size and furniture.
        seats: The point [members, 3] on the floor under each member's hips.
        yaws: The direction [members] that each seat faces, in degrees.
        speaker: The position of the speaker's eyes.
        places: The X and Z of each named place at which an event can happen.
    """

    name: str
    room: Room
    seats: np.ndarray
    yaws: np.ndarray
    speaker: tuple[float, float, float]
    places: dict[str, tuple[float, float]]

    def bearings(self, x: float | np.ndarray, z: float | np.ndarray) -> np.ndarray:
        """Find the direction of a point from each seat.

        Args:
            x: The point's X.
            z: The point's Z.

        Returns:
            The degrees [members] to each member's left, from -180 to 180.
        """
        away = np.column_stack([self.seats[:, 0] - x, self.seats[:, 2] - z])
        # The signs make a point that is exactly behind a member count as on their left.
        return -wrap_angle(self.yaws - np.degrees(direction_yaw(-away)), 180)

    def faced_from(self, position: np.ndarray, direction: np.ndarray) -> tuple[int, float]:
        """Find the member whose head is nearest to a line of sight.

        Args:
            position: The position [3] of the viewer's eyes.
            direction: The unit vector [3] along which the viewer looks.

        Returns:
            The member's index, and the cosine of their angle from the line.
        """
        offsets = self.seats + np.array([0, SEATED_HEAD, 0]) - position
        cosines = offsets @ direction / np.linalg.norm(offsets, axis=1)
        return int(cosines.argmax()), cosines.max()

    def neighbours(self) -> np.ndarray:
        """Find who sits next to each member.

        Returns:
            The indices [members, 2] of the neighbours to the left and to the right, or -1 for none.
        """
        found = np.full((len(self.seats), 2), -1)
        for side, sign in enumerate((1, -1)):
            yaws = np.radians(self.yaws + 90 * sign)
            beside = self.seats - 0.85 * np.column_stack([np.sin(yaws), 0 * yaws, np.cos(yaws)])
            gaps = np.linalg.norm(beside[:, None] - self.seats, axis=2)
            found[:, side] = np.where(gaps.min(axis=1) < 0.5, gaps.argmin(axis=1), -1)
        return found


def seating(name: str | None, members: int | None) -> Seating:
    """Lay out and furnish a room. The default is a classroom, or a hall for over 30 members."""
    name = name or ("hall" if (members or 0) > 30 else "classroom")
    if not isinstance(name, str) or name not in ROOMS:
        raise not_found("room", name, ROOMS)
    default, build = ROOMS[name]
    seats, yaws, furniture = build(members or default)
    half = np.abs(seats[:, 0]).max() + 1.7
    front = seats[:, 2].max() + (2.3 if name == "meeting" else 2.6 + half / 5)
    back = seats[:, 2].min() - 1.3
    depth, shift = front + 1.2 - back, np.array([0, 0, -(front + 1.2 + back) / 2])
    for seat, yaw in zip(seats, yaws, strict=True):
        furniture.append(("chair", seat, (0.46, 0.84, 0.48), float(yaw), _CHAIR))
    pieces = [
        Furniture(kind, tuple(at + shift), size, yaw, c) for kind, at, size, yaw, c in furniture
    ]
    top, door = float(seats[:, 1].max()), (half - 0.03, -depth / 2 + 0.8)
    pieces += [
        Furniture("box", (door[0], top, door[1]), (0.95, 2.05, 0.08), 90, "#8a6a4a"),
        Furniture("window", (0.04 - half, top + 1, 0), (2.4, 1.3, 0.06), -90, "#d6ecff"),
        Furniture("picture", (0, top + 1.5, 0.04 - depth / 2), (1.3, 0.8, 0.05), 180, "#7f9cb5"),
    ]
    places = {
        "door": door,
        "left": (-half, 0.0),
        "right": (half, 0.0),
        "back": (0.0, -depth / 2),
        "front": (0.0, depth / 2),
    }
    room = Room((2 * half, top + 3, depth), tuple(pieces))
    return Seating(name, room, seats + shift, yaws, (0.0, _EYE_HEIGHT, depth / 2 - 1.2), places)


_Layout = tuple[np.ndarray, np.ndarray, list[tuple[str, np.ndarray, Vector, float, str]]]
"""The seats, their yaws, and the kind, position, size, yaw and colour of each piece."""


def _row_layout(count: int, width: float, rise: float, aspect: float) -> _Layout:
    """Lay out rows of desks, with every other row shifted half a seat so that all can see.

    `width` is a seat's, and `rise` a row's, in metres. `aspect` is the ratio of columns to rows.
    """
    columns = math.ceil(math.sqrt(count * aspect))
    rows, places = np.divmod(np.arange(count), columns)
    stagger = (rows % 2 - 0.5) * 0.5 * (count > columns)
    x = (places - (min(columns, count) - 1) / 2 + stagger) * width
    seats = np.column_stack([x, rows * rise, -1.3 * rows])
    ahead, desk = np.array([0, 0, 0.45]), (min(width, 0.84), DESK, 0.5)
    furniture = [("table", seat + ahead, desk, 0.0, _WOOD) for seat in seats]
    for row in range(1, rows.max() + 1 if rise else 0):
        depth = 1.3 * (rows.max() - row) + 2.05
        middle = np.array([0, (row - 1) * rise, 0.75 - 1.3 * row - depth / 2])
        furniture.append(("box", middle, (2 * np.abs(x).max() + 3.38, rise, depth), 0.0, _RISER))
    return seats, np.full(count, 180.0), furniture


def _table_layout(count: int) -> _Layout:
    """Lay out a meeting table, with two seats at the far end and the rest down both sides."""
    if count > _MOST_AT_A_TABLE:
        raise InputError(f"The meeting table seats up to {_MOST_AT_A_TABLE}. Choose the hall.")
    end = min(count, 2)
    places, sides = np.divmod(np.arange(count - end), 2)
    length = 0.85 * math.ceil((count - end) / 2) + 0.7
    seats = [(0.85 * (n - (end - 1) / 2), 0, -length - 0.2) for n in range(end)]
    seats += zip(2.2 * sides - 1.1, 0 * sides, -0.45 - 0.85 * places, strict=True)
    table = ("table", np.array([0, 0, -length / 2]), (1.8, DESK, length), 0.0, _WOOD)
    return np.array(seats, float), np.r_[[180.0] * end, 180 * sides - 90], [table]


ROOMS: dict[str, tuple[int, Callable[[int], _Layout]]] = {
    "classroom": (12, lambda count: _row_layout(count, 1.05, 0, 1.3)),
    "meeting": (8, _table_layout),
    "hall": (100, lambda count: _row_layout(count, 0.8, 0.32, 1.6)),
}
"""Each room has a default number of members, and a function that lays out its seats."""
