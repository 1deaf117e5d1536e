"""Converts rows of pose columns between a game engine's axes and OpenXR's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.motion.axes import ANGULAR_VELOCITY, VELOCITY, Axes
from workbench.motion.track import POSE_FIELDS, POSITION_FIELDS, ROTATION_FIELDS

LARGEST = 1e9
"""A number beyond this, or NaN, counts as unknown."""


def with_whole_velocities(columns: Sequence[str]) -> tuple[str, ...]:
    """Return `columns`, followed by any missing components of the velocities among them.

    A velocity can be converted to other axes only if all three of its components are there.
    """
    more = [
        f"{actor}.{other}"
        for actor, name in (column.split(".", 1) for column in columns)
        for names in (VELOCITY, ANGULAR_VELOCITY)
        if name in names
        for other in names
    ]
    return tuple(dict.fromkeys([*columns, *more]))


class Conversion:
    """Converts rows with these `columns` between `axes` and OpenXR's axes.

    Zeros mean that a part is not tracked, and stay zeros in both directions.
    """

    def __init__(self, columns: Sequence[str], axes: Axes) -> None:
        index = {column: number for number, column in enumerate(columns)}
        groups: list[tuple[Sequence[str], Any]] = [
            (POSITION_FIELDS, axes.vector),
            (ROTATION_FIELDS, axes.rotation),
            (VELOCITY, axes.vector),
            (ANGULAR_VELOCITY, axes.spin),
        ]
        self._matrix, self._lift = np.eye(len(columns)), axes.lift
        self._parts = []
        for stem, _, field in (column.rpartition(".") for column in columns):
            for fields, convert in groups:
                if field == fields[0] and all(f"{stem}.{f}" in index for f in fields):
                    indices = [index[f"{stem}.{f}"] for f in fields]
                    self._matrix[np.ix_(indices, indices)] = convert(np.eye(len(indices)))
            if field == POSE_FIELDS[0] and "." in stem:
                self._parts.append([index[f"{stem}.{f}"] for f in POSE_FIELDS])
        self._inverse = np.linalg.inv(self._matrix)

    def to_ours(self, rows: Any) -> Any:
        """Convert `rows` [frames, columns] to OpenXR's axes, in a way that export can trace.

        A matrix product would do the same, but would make the exported file far larger.
        """
        converted: Any = 0
        for sources in np.argsort(self._matrix == 0, axis=0, kind="stable")[:2]:
            factors = self._matrix[sources, np.arange(len(sources))]
            converted = converted + rows[:, sources] * factors
        return converted + self._height_offsets(rows) if self._lift else converted

    def to_source(self, rows: np.ndarray) -> np.ndarray:
        """Convert `rows` [frames, columns] from OpenXR's axes to the engine's."""
        lowered = rows - self._height_offsets(rows) if self._lift else rows
        return np.asarray(lowered @ self._inverse)

    def _height_offsets(self, rows: Any) -> Any:
        """Return [frames, columns] with the sensor's height in the `py` of each tracked part."""
        columns = [rows[:, :1] * 0] * rows.shape[1]
        for part in self._parts:
            tracked = np.abs(rows[:, part]).sum(axis=1, keepdims=True) > 0
            columns[part[1]] = tracked * self._lift
        return np.hstack(columns)
