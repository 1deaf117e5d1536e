"""Yaw and pitch in OpenXR's axes, and the wrapping of angles.

Yaw 0 faces -Z and rises anticlockwise as seen from above, which is to the left. Pitch rises
upwards. Angles are in radians unless a function says otherwise.
"""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

_Angle = TypeVar("_Angle", float, np.ndarray)


def wrap_angle(angle: _Angle, half_turn: float = math.pi) -> _Angle:
    """Return the same angle within half a turn of 0. For degrees, give `half_turn=180`."""
    return (angle + half_turn) % (2 * half_turn) - half_turn


def quaternion_yaw(rotation: ArrayLike) -> Any:
    """Return the twist about +Y of xyzw quaternions [..., 4], between -2 pi and 2 pi."""
    rotation = np.asarray(rotation)
    return 2 * np.arctan2(rotation[..., 1], rotation[..., 3])


def yaw_quaternion(yaw: float) -> tuple[float, float, float, float]:
    """Return the xyzw quaternion of a level head or body that faces `yaw`."""
    return 0, math.sin(yaw / 2), 0, math.cos(yaw / 2)


def direction_yaw(direction: np.ndarray) -> Any:
    """Return the yaw of directions [..., 3], or of directions [..., 2] given as X and Z."""
    return np.arctan2(-direction[..., 0], -direction[..., -1])


def direction_angles(direction: np.ndarray) -> np.ndarray:
    """Return the yaw and pitch [frames, 2] of directions [frames, 3]."""
    pitch = np.arctan2(direction[:, 1], np.hypot(direction[:, 0], direction[:, 2]))
    return np.column_stack([direction_yaw(direction), pitch])
