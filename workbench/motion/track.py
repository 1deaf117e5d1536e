"""`Track`, the position and rotation of one body part or object over time."""

from dataclasses import dataclass

import numpy as np

from workbench.errors import InputError

POSITION_FIELDS = ("px", "py", "pz")
ROTATION_FIELDS = ("qx", "qy", "qz", "qw")
POSE_FIELDS = POSITION_FIELDS + ROTATION_FIELDS


@dataclass(frozen=True, eq=False)
class Track:
    """The poses of one body part or object, relative to the room and in OpenXR's axes.

    A row of NaN means that the part was not tracked. A frame may have a position without a
    rotation. If you give a row with an infinite or missing number, or a quaternion of all zeros,
    the whole row is stored as NaN. The arrays are read-only.

    Attributes:
        position: The positions [frames, 3], in metres.
        rotation: The rotations [frames, 4], as xyzw quaternions, which are scaled to unit length.
    """

    position: np.ndarray
    rotation: np.ndarray

    def __post_init__(self) -> None:
        position = np.array(self.position, dtype=float)
        rotation = np.array(self.rotation, dtype=float)
        if position.shape[1:] != (3,) or rotation.shape != (len(position), 4):
            raise InputError(
                "A track needs positions of shape [frames, 3] and rotations of shape [frames, 4] "
                f"(found {list(position.shape)} and {list(rotation.shape)})."
            )
        if not (finite := np.isfinite(position)).all():
            position[~finite.all(axis=1)] = np.nan
        length = np.sqrt(np.einsum("ij,ij->i", rotation, rotation))
        length[~np.isfinite(length) | (length < 1e-6) | np.isnan(position[:, 0])] = np.nan
        # Leaving unit quaternions alone keeps saving and loading exact.
        length[np.abs(length - 1) < 1e-12] = 1
        rotation /= length[:, None]
        for name, array in (("position", position), ("rotation", rotation)):
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    def __len__(self) -> int:
        return len(self.position)

    @property
    def tracked(self) -> np.ndarray:
        """A mask [frames] that is true where the position is known."""
        return ~np.isnan(self.position[:, 0])

    @property
    def poses(self) -> np.ndarray:
        """The positions and rotations side by side [frames, 7]: px, py, pz, qx, qy, qz, qw."""
        return np.hstack([self.position, self.rotation])
