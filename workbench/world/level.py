"""A level: a glTF model of the place where people were recorded, and how it lines up with them."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real

import numpy as np

from workbench.errors import InputError, not_found, number_text
from workbench.formats.gltf.content import GltfContent
from workbench.motion.axes import AXES
from workbench.motion.context import Vector

MAX_TRIANGLES = 1_000_000
_LEAST_SCALE, _MOST_SCALE, _FURTHEST_METRES = 1e-4, 1e4, 1e6

_FROM_GLTF = {
    "openxr": np.eye(3),
    "godot": np.eye(3),
    "threejs": np.eye(3),
    # glTFast and UnityGLTF reverse X.
    "unity": np.diag([-1.0, 1.0, 1.0]),
    # Unreal's exporter swaps Y and Z.
    "unreal": np.array([[1.0, 0, 0], [0, 0, 1], [0, 1, 0]]),
    # Blender's exporter turns its +Z up to +Y up.
    "z_up": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
}
"""The matrix that undoes each engine's glTF export, giving directions as that engine logs them."""
LEVEL_AXES = tuple(_FROM_GLTF)
_GENERATORS = {"unity": r"UnityGLTF|glTFast", "unreal": r"Unreal Engine", "godot": r"Godot"}


def exporter_axes(generator: str) -> str:
    """Return the axes of the engine that a file names as its writer, or `openxr` for any other."""
    named = (axes for axes, name in _GENERATORS.items() if re.search(name, generator, re.I))
    return next(named, "openxr")


@dataclass(frozen=True)
class Placement:
    """How a level's file is put among the recordings. The steps apply in this order.

    Attributes:
        axes: The engine that exported the file and logged the recordings.
        scale: The factor by which the level is enlarged.
        turn: Degrees anticlockwise, seen from above, about the file's origin.
        move: Metres along x, y and z, in the workbench's axes.
    """

    axes: str = "openxr"
    scale: float = 1.0
    turn: float = 0.0
    move: Vector = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        if (axes := str(self.axes).lower()) not in _FROM_GLTF:
            raise not_found("axis convention for a level", self.axes, LEVEL_AXES)
        if not (isinstance(self.scale, Real) and _LEAST_SCALE <= self.scale <= _MOST_SCALE):
            raise InputError(
                f"A level's scale must be a number from {number_text(_LEAST_SCALE)} to "
                f"{number_text(_MOST_SCALE)} "
                f"(found {self.scale!r:.40})."
            )
        if not (isinstance(self.turn, Real) and math.isfinite(self.turn)):
            raise InputError(f"A level's turn must be in degrees (found {self.turn!r:.40}).")
        move = tuple(self.move) if isinstance(self.move, tuple | list | np.ndarray) else ()
        if [isinstance(n, Real) and bool(abs(n) <= _FURTHEST_METRES) for n in move] != [True] * 3:
            raise InputError(
                f"A level's move must be x, y and z, each up to {_FURTHEST_METRES:,.0f} metres "
                f"(found {self.move!r:.60})."
            )
        plain = axes, float(self.scale), float(self.turn), tuple(map(float, move))
        for name, value in zip(("axes", "scale", "turn", "move"), plain, strict=True):
            object.__setattr__(self, name, value)

    @property
    def matrix(self) -> np.ndarray:
        """The transform [4, 4] from the file's coordinates to the recordings'."""
        sin, cos = math.sin(self._yaw), math.cos(self._yaw)
        matrix = np.eye(4)
        matrix[:3, :3] = self.scale * np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
        matrix[:3, 3] = self.move
        return matrix

    @property
    def rotation(self) -> tuple[float, float, float, float]:
        """The rotation in `matrix`, as a quaternion xyzw."""
        return 0.0, math.sin(self._yaw / 2), 0.0, math.cos(self._yaw / 2)

    @property
    def _yaw(self) -> float:
        """The whole turn in radians. An engine's export differs from its logs only by a turn."""
        x, _, z = (AXES[self.axes].basis @ _FROM_GLTF[self.axes])[:, 2]
        return math.radians(self.turn) + math.atan2(x, z)


@dataclass(frozen=True, eq=False)
class Level:
    """A 3D model of a game level, which the replay draws around the recorded people.

    Attributes:
        name: The level's name, which starts as the name of its file.
        recordings: The names of the recordings that use this level. If this is None, the level is
            used for every recording that has not been given another level.
        placement: The level's `axes`, `scale`, `turn` and `move`, as in `Project.place_level`.
        notes: Messages about what could not be read from the file, such as a missing texture.
        file: The name of the project's copy of the file. The name changes whenever the content
            changes.
        read: A function that returns the file's content, in the file's own coordinates.
    """

    name: str
    recordings: tuple[str, ...] | None
    placement: Placement
    notes: tuple[str, ...]
    file: str = field(repr=False)
    read: Callable[[], GltfContent] = field(repr=False)

    @cached_property
    def corners(self) -> np.ndarray:
        """The corners of all the level's triangles, as an array [triangles, 3 corners, 3].

        The positions are in the recordings' coordinates. Triangles from the same node (an object in
        the 3D file) are next to each other in the array.
        """
        parts, placing = [], self.placement.matrix
        for node in self.read().nodes:
            matrix = placing @ node.world
            for surface in node.surfaces:
                points = surface.positions @ matrix[:3, :3].T + matrix[:3, 3]
                # A mirrored node's triangles would face inwards.
                order = 1 if np.linalg.det(matrix) > 0 else -1
                parts.append(points.astype(np.float32)[surface.triangles[:, ::order]])
        return np.concatenate(parts)

    @cached_property
    def triangle_nodes(self) -> np.ndarray:
        """For each triangle in `corners`, the index of its object (node) in the 3D file."""
        counts = [sum(len(s.triangles) for s in node.surfaces) for node in self.read().nodes]
        return np.repeat(np.arange(len(counts)), counts)
