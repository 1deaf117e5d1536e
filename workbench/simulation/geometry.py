"""Rotations, tracks and hand poses for the simulators, from yaw, pitch and roll in radians.

Yaw 0 faces -Z and rises anticlockwise as seen from above. Pitch rises upwards.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from workbench.motion.track import Track

HANDS = {-1: "left", 1: "right"}


def rotate_yaw(offset: np.ndarray, yaw: np.ndarray | float) -> np.ndarray:
    """Rotate offsets [..., 3] from the axes of a body that faces `yaw` into the room's axes."""
    cos, sin = np.cos(yaw), np.sin(yaw)
    x, y, z = offset[..., 0], offset[..., 1], offset[..., 2]
    return np.stack(np.broadcast_arrays(cos * x + sin * z, y, cos * z - sin * x), axis=-1)


def rotation(angles: np.ndarray) -> Rotation:
    """Return the rotation for yaw, pitch and roll, given as [3] or [frames, 3]."""
    # This equals Rotation.from_euler("YXZ", angles), which would take a third of a study's time.
    (cy, cp, cr), (sy, sp, sr) = np.cos(angles.T / 2), np.sin(angles.T / 2)
    x = cy * sp * cr + sy * cp * sr
    y = sy * cp * cr - cy * sp * sr
    z = cy * cp * sr - sy * sp * cr
    w = cy * cp * cr + sy * sp * sr
    return Rotation.from_quat(np.stack([x, y, z, w], axis=-1))


def track(position: np.ndarray, angles: np.ndarray) -> Track:
    """Return a track from positions in metres and from yaw, pitch and roll, each [frames, 3]."""
    return Track(position, rotation(angles).as_quat())


def hand_pose(x: float, y: float, z: float, yaw: float, pitch: float, roll: float) -> np.ndarray:
    """Return a right hand's pose [6]: its offset from the body in metres, then its angles.

    The angles are given in degrees, and returned in radians.
    """
    return np.array([x, y, z, *np.radians([yaw, pitch, roll])])


def mirror(side: int) -> np.ndarray:
    """Return the factors [6] that convert a right hand's pose to `side` (-1 left, 1 right)."""
    return np.array([side, 1, 1, side, 1, side])
