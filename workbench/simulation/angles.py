"""Directions as yaw, pitch and roll, in radians.

Yaw 0 faces -Z and rises anticlockwise seen from above. Pitch rises upwards.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from workbench.motion.track import Track

HANDS = {-1: "left", 1: "right"}


def wrap(angle: np.ndarray) -> np.ndarray:
    """The same angle, within half a turn of 0."""
    return (angle + np.pi) % (2 * np.pi) - np.pi


def yaw_of(way: np.ndarray) -> np.ndarray:
    """The yaw of directions given as [..., 3], or as [..., 2] on the floor."""
    return np.arctan2(-way[..., 0], -way[..., -1])


def aim(way: np.ndarray) -> np.ndarray:
    """Yaw and pitch [frames, 2] of directions [frames, 3]."""
    return np.column_stack([yaw_of(way), np.arctan2(way[:, 1], np.hypot(way[:, 0], way[:, 2]))])


def turned(offset: np.ndarray, yaw: np.ndarray | float) -> np.ndarray:
    """Offsets [..., 3] from a body that faces `yaw`, in the room's axes."""
    cos, sin = np.cos(yaw), np.sin(yaw)
    x, y, z = np.moveaxis(offset, -1, 0)
    return np.stack(np.broadcast_arrays(cos * x + sin * z, y, cos * z - sin * x), axis=-1)


def rotation(angles: np.ndarray) -> Rotation:
    """The rotation for yaw, pitch and roll, given as [3] or [frames, 3]."""
    # Equal to Rotation.from_euler("YXZ", angles), which would take a third of the study's time.
    (cy, cp, cr), (sy, sp, sr) = np.cos(angles.T / 2), np.sin(angles.T / 2)
    x = cy * sp * cr + sy * cp * sr
    y = sy * cp * cr - cy * sp * sr
    z = cy * cp * sr - sy * sp * cr
    w = cy * cp * cr + sy * sp * sr
    return Rotation.from_quat(np.stack([x, y, z, w], axis=-1))


def track(position: np.ndarray, angles: np.ndarray) -> Track:
    """A track from positions and from yaw, pitch and roll, each [frames, 3]."""
    return Track(position, rotation(angles).as_quat())


def hand_pose(x: float, y: float, z: float, yaw: float, pitch: float, roll: float) -> np.ndarray:
    """[6]: a right hand's offset from the body in metres, then its angles, given in degrees."""
    return np.array([x, y, z, *np.radians([yaw, pitch, roll])])


def mirror(side: int) -> np.ndarray:
    """[6] factors that turn a right hand's pose into that of `side`: -1 left, 1 right."""
    return np.array([side, 1, 1, side, 1, side])
