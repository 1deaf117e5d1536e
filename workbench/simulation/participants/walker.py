"""Builds a person's path through the room, one walk or pause at a time."""

from dataclasses import dataclass

import numpy as np

from workbench.motion.angles import direction_yaw
from workbench.simulation.curves import RATE, frame
from workbench.simulation.scenarios.floor import Floor

SIDESTEP = 0.8
"""Up to this many metres, people step sideways or back without turning round."""
EASING = np.hanning(11)[1:-1]


@dataclass(frozen=True, eq=False)
class WalkPath:
    """A person's path through the room, frame by frame and before smoothing.

    Attributes:
        position: The X and Z [frames, 2] on the floor, in metres.
        facing: The yaw [frames] that the body is turning to, in radians.
        focus: The point [frames, 3] that the person is attending to.
        stoop: The metres [frames] by which they are lowering their head.
    """

    position: np.ndarray
    facing: np.ndarray
    focus: np.ndarray
    stoop: np.ndarray


class Walker:
    """Builds a `WalkPath` from walks and pauses.

    Attributes:
        floor: The floor to walk on.
        cell: The index of the cell on which the person now stands.
        now: The number of frames built so far.
    """

    def __init__(self, floor: Floor, cell: int) -> None:
        self.floor = floor
        self.cell = cell
        self.now = 0
        self._rows: list[np.ndarray] = []

    @property
    def position(self) -> np.ndarray:
        """The X and Z [2] at which the person now stands, in metres."""
        return self.floor.cells[self.cell]

    def stand(self, seconds: float, focus: np.ndarray, turn: float = 0, stoop: float = 0) -> None:
        """Stand for `seconds`, facing `turn` radians off `focus` [3] and `stoop` metres lower."""
        facing = direction_yaw(focus[::2] - self.position) + turn
        self._add(np.tile(self.position, (max(1, frame(seconds)), 1)), facing, focus, stoop)

    def walk(self, cell: int, speed: float, focus: np.ndarray) -> None:
        """Walk to `cell` at up to `speed` metres a second, while attending to `focus` [3]."""
        if cell == self.cell:
            return
        route = self.floor.route(self.cell, cell)
        along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(route, axis=0).T))])
        sidestep = along[-1] <= SIDESTEP
        steady = int(np.ceil(along[-1] / (speed * (0.6 if sidestep else 1)) * RATE))
        covered = np.cumsum(np.convolve(np.ones(steady), EASING))
        covered *= along[-1] / covered[-1]
        # The pause before the first step is for turning to face the way.
        covered = np.concatenate([np.zeros(0 if sidestep else frame(0.4)), covered])
        position = np.column_stack([np.interp(covered, along, axis) for axis in route.T])
        heading = np.interp(covered, along, np.unwrap(direction_yaw(np.gradient(route, axis=0))))
        facing = direction_yaw(focus[::2] - position) if sidestep else heading
        self._add(position, facing, focus, 0)
        self.cell = cell

    def walk_path(self, frames: int) -> WalkPath:
        """Return the first `frames` frames of the path."""
        rows = np.concatenate(self._rows)[:frames]
        return WalkPath(rows[:, :2], rows[:, 2], rows[:, 3:6], rows[:, 6])

    def _add(
        self, position: np.ndarray, facing: np.ndarray, focus: np.ndarray, stoop: float
    ) -> None:
        """Append a frame for each row of `position` [frames, 2]."""
        rows = np.empty((len(position), 7))
        rows[:, :2], rows[:, 2], rows[:, 3:6], rows[:, 6] = position, facing, focus, stoop
        self._rows.append(rows)
        self.now += len(rows)
