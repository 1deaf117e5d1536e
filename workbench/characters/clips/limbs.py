"""Solves two-bone inverse kinematics, and keeps the arms out of the body and the desk.

Arrays are [frames, 3], in metres in the figure's axes. This must match `solveLimb` in skeleton.js
and `clearOfDesk` and `armOf` in actor.js, and a test checks that it does.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from workbench.characters.tracking import LAP_DEPTH, Frame

_DESK_EDGE, _CLEARANCE, _PALM = -0.2, 0.018, (0, 0, -0.06)
_BODY_RADII = {
    "chest": (0.148, 0.18, 0.098),
    "hips": (0.152, 0.12, 0.102),
    "head": (0.098, 0.122, 0.107),
}


@dataclass(frozen=True, eq=False)
class TwoBoneLimb:
    """An arm or a leg that reaches for a target.

    Attributes:
        root: The position of the shoulder or hip.
        target: Where the wrist or ankle should be.
        bend: The direction in which the elbow or knee should point.
        lengths: The lengths of the upper and the lower bone.
    """

    root: np.ndarray
    target: np.ndarray
    bend: np.ndarray
    lengths: tuple[float, float]

    def solve(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the positions of the middle joint and the end, and the middle joint's axis."""
        (upper, lower), offset = self.lengths, self.target - self.root
        along = _unit(offset, (0, -1, 0))
        span = np.clip(_length(offset), abs(upper - lower) + 1e-3, upper + lower)
        to_joint = (span**2 + upper**2 - lower**2) / (2 * span)
        any_axis = _unit(np.cross(along, (1, 0, 0)), (0, 0, 1))
        hinge = _unit(np.cross(along, self.bend), any_axis)
        lift = np.sqrt(np.maximum(upper**2 - to_joint**2, 0))
        middle = self.root + along * to_joint + np.cross(hinge, along) * lift
        return middle, self.root + along * span, hinge


def clear_arm(
    arm: TwoBoneLimb, hand: Rotation, frames: Mapping[str, Frame], side: int, desk: float | None
) -> TwoBoneLimb:
    """Return `arm` with its wrist and then its elbow moved out of the body and the desk.

    Args:
        arm: The arm as its pose places it.
        hand: The hand's rotations.
        frames: The body's parts, from `body_frames`.
        side: -1 for the left arm, and 1 for the right.
        desk: The height of the desk, if there is one.
    """
    wrist = arm.target.copy()
    if desk and wrist[:, 1].min() >= desk - LAP_DEPTH:
        over = np.clip((_DESK_EDGE + 0.09 - wrist[:, 2]) / 0.06, 0, 1)
        wrist[:, 1] = np.maximum(wrist[:, 1], desk + 0.028 - 0.2 * (1 - over))
    wrist += _offset_out_of_body(wrist + hand.apply(_PALM), frames)
    arm = replace(arm, target=wrist + _offset_out_of_body(wrist, frames))
    if desk:
        arm = _lift_elbow(arm, side, desk)
    for tries in range(4):
        elbow, wrist, _ = arm.solve()
        inside = _offset_out_of_body(elbow + 0.45 * (wrist - elbow), frames)
        if not inside.any():
            break
        wide = _unit(inside) + frames["chest"][1].apply((side * 0.5, 0, -0.5 * tries))
        arm = replace(arm, bend=_unit(arm.bend) + 30 * _length(inside) * wide)
    return arm


def _lift_elbow(arm: TwoBoneLimb, side: int, desk: float) -> TwoBoneLimb:
    """Return `arm` with its elbow swung outwards until its forearm is out of the desk."""
    for _ in range(6):
        sunk = _depth_in_desk(*arm.solve()[:2], desk)[:, None]
        if sunk.max() < 0.003:
            break
        arm = replace(arm, bend=_unit(arm.bend) + 4 * sunk * (sunk >= 0.003) * (side, 0.6, 0.3))
    return arm


def _depth_in_desk(elbow: np.ndarray, wrist: np.ndarray, desk: float) -> np.ndarray:
    """Return how far [frames] the forearm is too low, at its first point that is over the desk."""
    edge, (_, elbow_y, elbow_z), (_, wrist_y, wrist_z) = _DESK_EDGE + 0.04, elbow.T, wrist.T
    over = (elbow_z < edge) | ((wrist_z < edge) & (wrist_y >= desk))
    share = np.maximum(elbow_z - edge, 0) / np.maximum(elbow_z - wrist_z, 1e-9)
    height = elbow_y + share * (wrist_y - elbow_y)
    return np.where(over, desk + 0.03 - 0.02 * np.minimum(5 * share, 1) - height, 0)


def _offset_out_of_body(points: np.ndarray, frames: Mapping[str, Frame]) -> np.ndarray:
    """Return the offsets that move points out of the body, which are zero for those outside."""
    found = np.zeros_like(points)
    for part, radii in reversed(_BODY_RADII.items()):
        centre, rotation = frames[part]
        offset = points - centre
        depth = _length(rotation.apply(offset, inverse=True) / np.add(radii, _CLEARANCE))
        found = np.where(depth < 1, offset * (1 / np.maximum(depth, 0.1) - 1), found)
    return found


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.linalg.norm(vectors, axis=1, keepdims=True)


def _unit(vectors: np.ndarray, default: tuple[int, ...] | np.ndarray = (0, 0, 0)) -> np.ndarray:
    """Return unit vectors, with `default` in place of any vector that has no length."""
    length = _length(vectors)
    return np.where(length > 1e-9, vectors / np.maximum(length, 1e-9), default)
