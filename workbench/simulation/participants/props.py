"""Simulates how a hand grips a prop, and how the prop follows the hand."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from workbench.motion.context import Prop
from workbench.motion.track import Track
from workbench.simulation.geometry import rotation
from workbench.simulation.participants.activities import Handling
from workbench.simulation.scenarios.scenario import RestingProp

PALM_GAP = 0.025


def grip_angles(handling: Handling) -> np.ndarray:
    """Return the gripping hand's yaw, pitch and roll [3], in radians from the body's axes.

    An upright prop is gripped from the side, and any other from above.
    """
    return np.array([0, 0, -handling.side * np.pi / 2 if _is_upright(handling.prop) else 0])


def hand_at(handling: Handling, centre: np.ndarray, yaw: float) -> np.ndarray:
    """Return the position [3] of a hand that grips the prop at `centre`, for a body at `yaw`."""
    angles = grip_angles(handling) + np.array([yaw, 0, 0])
    return centre - rotation(angles).apply(_from_hand(handling.prop))


def move_prop(prop: RestingProp, handlings: Sequence[Handling], hands: Mapping[int, Track]) -> Prop:
    """Return a prop whose track rests, except while one of `handlings` fixes it to a hand."""
    frames = len(hands[1])
    position = np.tile(prop.centre, (frames, 1))
    quaternion = np.tile([0.0, 0, 0, 1], (frames, 1))
    for handling in handlings:
        if handling.prop is prop:
            held = slice(handling.grasp, handling.release + 1)
            hand = hands[handling.side]
            turn = Rotation.from_quat(hand.rotation[held].copy())
            in_hand = turn[0].inv() * Rotation.from_quat(quaternion[held.start])
            position[held] = hand.position[held] + turn.apply(_from_hand(prop))
            quaternion[held] = (turn * in_hand).as_quat()
            position[handling.release :] = handling.destination
            quaternion[handling.release :] = quaternion[handling.release]
    return Prop(prop.name, prop.shape, prop.size, prop.colour, Track(position, quaternion))


def _is_upright(prop: RestingProp) -> bool:
    """Return whether a prop is taller than it is wide or deep."""
    width, height, depth = prop.size
    return height > max(width, depth)


def _from_hand(prop: RestingProp) -> np.ndarray:
    """Return the position [3] of a held prop's centre in the hand's axes, against the palm."""
    thickness = prop.size[0] if _is_upright(prop) else prop.size[1]
    return np.array([0, -thickness / 2 - PALM_GAP, -0.01])
