"""Builds a person's way through the room, one walk or pause at a time."""

from dataclasses import dataclass

import numpy as np

from workbench.simulation.angles import yaw_of
from workbench.simulation.curves import RATE, frame
from workbench.simulation.scenarios.floor import Floor

SIDESTEP = 0.8
"""Up to this many metres, people step sideways or back without turning round."""
EASING = np.hanning(11)[1:-1]


@dataclass(frozen=True, eq=False)
class Course:
    """Where a person is, frame by frame."""

    position: np.ndarray
    """[frames, 2], on the floor."""
    facing: np.ndarray
    """[frames], the yaw that the body is turning to. It jumps."""
    focus: np.ndarray
    """[frames, 3], what they are busy with."""
    stoop: np.ndarray
    """[frames], the metres by which they are lowering their head. It jumps."""


class Walker:
    """Stands on `cell` of the floor, having used up `now` frames."""

    def __init__(self, floor: Floor, cell: int) -> None:
        self.floor = floor
        self.cell = cell
        self.now = 0
        self._rows: list[np.ndarray] = []

    @property
    def position(self) -> np.ndarray:
        return self.floor.cells[self.cell]

    def stand(self, seconds: float, focus: np.ndarray, turn: float = 0, stoop: float = 0) -> None:
        """Face `focus` [3], or `turn` radians off it."""
        facing = yaw_of(focus[::2] - self.position) + turn
        self._add(np.tile(self.position, (max(1, frame(seconds)), 1)), facing, focus, stoop)

    def walk(self, cell: int, speed: float, focus: np.ndarray) -> None:
        """Go to `cell` at up to `speed` metres a second, with `focus` [3] in mind."""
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
        heading = np.interp(covered, along, np.unwrap(yaw_of(np.gradient(route, axis=0))))
        self._add(position, yaw_of(focus[::2] - position) if sidestep else heading, focus, 0)
        self.cell = cell

    def course(self, frames: int) -> Course:
        """The first `frames` frames."""
        rows = np.concatenate(self._rows)[:frames]
        return Course(rows[:, :2], rows[:, 2], rows[:, 3:6], rows[:, 6])

    def _add(
        self, position: np.ndarray, facing: np.ndarray, focus: np.ndarray, stoop: float
    ) -> None:
        rows = np.empty((len(position), 7))
        rows[:, :2], rows[:, 2], rows[:, 3:6], rows[:, 6] = position, facing, focus, stoop
        self._rows.append(rows)
        self.now += len(rows)
