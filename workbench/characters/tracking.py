"""Converts a figure's poses to the tracks that a tracker would record, to save a performance."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from workbench.characters.poses import LIMBS, Repertoire
from workbench.motion.track import Track

_BLEND_SECONDS, _DESK_EDGE = 0.17, -0.15
LAP_DEPTH = 0.09
"""A hand that a pose puts this many metres below the desk's top is in the lap, and stays there."""
Frame = tuple[np.ndarray, Rotation]
"""A body part's positions [frames, 3] in metres, and its rotations."""


def tracked(
    repertoire: Repertoire,
    choices: np.ndarray,
    rate: float,
    place: np.ndarray,
    yaw: float,
    look: np.ndarray | None = None,
) -> dict[str, Track]:
    """Return tracks for the head, torso, hips and hands of a figure, without idle motion.

    Args:
        repertoire: The figure's poses.
        choices: The index [frames, classes] of the pose held in each class.
        rate: Frames a second.
        place: The figure's position in the room, [3] or [frames, 3], in metres.
        yaw: The direction that it faces, in radians.
        look: Radians [frames] to add to the head's yaw.
    """
    time = np.arange(len(choices))[:, None] / rate
    body = np.tile(repertoire.rest.body, (len(choices), 1))
    for poses, chosen in zip(repertoire.classes, choices.T, strict=True):
        body += smooth_poses(np.array([pose.body for pose in poses])[chosen], rate)
        swing = np.array([(*pose.swing, pose.hertz) for pose in poses])[chosen]
        body[:, 9:12] += swing[:, :3] * np.sin(2 * np.pi * swing[:, 3:] * time)
    body[:, 9] += 0 if look is None else smooth_poses(look, rate)
    turn_shoulders(body)
    frames = body_frames(body)
    parts = {"head": frames["head"], "torso": frames["chest"], "hips": frames["hips"]}
    for limb in (0, 1):
        parts[LIMBS[limb]] = _hand_motion(repertoire, choices, limb, frames, time, rate)
    facing = Rotation.from_euler("y", yaw)
    return {
        name: Track(facing.apply(position) + place, (facing * rotation).as_quat())
        for name, (position, rotation) in parts.items()
    }


def turn_shoulders(body: np.ndarray) -> None:
    """Twist the spine part of the way with a head that turns far, in rows of `Pose.body`."""
    body[:, 2] += 0.5 * (body[:, 9] - np.clip(body[:, 9], -0.8, 0.8))


def body_frames(body: np.ndarray) -> dict[str, Frame]:
    """Place the hips, chest, head and floor in the figure's axes, for rows of `Pose.body`.

    This must match `framesOf` in actor.js, and a test checks that it does.
    """
    lean, curl, twist, side, x, y, z, _, jut, yaw, pitch, roll, *_ = body.T
    lower = Rotation.from_euler("YXZ", np.column_stack([0.4 * twist, -lean, side]))
    upper = Rotation.from_euler("YXZ", np.column_stack([twist, -lean - curl, 0.2 * side]))
    face = Rotation.from_euler("YXZ", np.column_stack([yaw, pitch, roll]))
    hips = np.column_stack([x, 0.95 + y, z])
    chest = hips + lower.apply([0, 0.14, 0]) + upper.apply([0, 0.18, 0])
    neck = chest + upper.apply(np.column_stack([0 * jut, 0.22 + 0 * jut, -jut]))
    return {
        "hips": (hips, lower),
        "chest": (chest, upper),
        "head": (neck + face.apply([0, 0.09, -0.02]), face),
        "floor": (0 * hips, Rotation.identity(len(hips))),
    }


def _hand_motion(
    repertoire: Repertoire,
    choices: np.ndarray,
    limb: int,
    frames: dict[str, Frame],
    time: np.ndarray,
    rate: float,
) -> Frame:
    """Return one hand's motion in the figure's axes. A later class overrides an earlier one."""
    position, rotation = np.zeros((len(choices), 3)), np.zeros((len(choices), 4))
    held = [(repertoire.rest, np.ones(len(choices), dtype=bool))] + [
        (poses[n], chosen == n)
        for poses, chosen in zip(repertoire.classes, choices.T, strict=True)
        for n in np.unique(chosen)
    ]
    moving = np.zeros((len(choices), 3))
    for pose, when in held:
        if reach := pose.limbs[limb]:
            origin, turn = frames[reach.at][0][when], frames[reach.at][1][when]
            position[when] = origin + turn.apply(reach.place)
            moving[when] = turn.apply(reach.move) * np.sin(2 * np.pi * reach.hertz * time[when])
            rotation[when] = (turn * Rotation.from_quat(reach.rotation)).as_quat()
    if repertoire.desk:
        over = (position[:, 2] < _DESK_EDGE) & (position[:, 1] >= repertoire.desk - LAP_DEPTH)
        position[over, 1] = np.maximum(position[over, 1], repertoire.desk + 0.028)
    align_signs(rotation)
    return smooth_poses(position, rate) + moving, Rotation.from_quat(smooth_poses(rotation, rate))


def align_signs(quaternions: np.ndarray) -> None:
    """Negate some of `quaternions` [frames, 4] in place, so that neighbours can be blended."""
    agreement = np.sum(quaternions[1:] * quaternions[:-1], axis=1)
    quaternions[1:] *= np.cumprod(np.where(agreement < 0, -1, 1))[:, None]


def smooth_poses(values: np.ndarray, rate: float) -> np.ndarray:
    """Smooth `values` [frames, ...] over time, so that one pose blends into the next."""
    return gaussian_filter1d(values.astype(float), _BLEND_SECONDS * rate, axis=0, mode="nearest")
