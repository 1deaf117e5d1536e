"""The character's performance: she stays on her spot, talks, looks, gestures and points."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.motion.recording import Actor
from workbench.motion.track import Track
from workbench.simulation.angles import HANDS, aim, hand_pose, mirror, rotation, track, turned, wrap
from workbench.simulation.curves import between, blend, drift, frame, smooth, wave
from workbench.simulation.gestures import (
    ARM,
    CLASPED,
    EXPLAINING,
    GESTURES,
    HANGING,
    HIPS_HEIGHT,
    LOOKING,
    SHOULDER,
    SWINGS_A_SECOND,
    TORSO_HEIGHT,
)
from workbench.simulation.scenarios.scenario import Line
from workbench.simulation.scene import HER_HEAD_HEIGHT, ScenarioLayout


def perform(
    rng: np.random.Generator,
    scene: ScenarioLayout,
    script: Sequence[Line],
    user_head: np.ndarray,
    things: Mapping[str, np.ndarray],
) -> Actor:
    """`user_head` and each of `things` that the script names are positions, [frames, 3]."""
    frames = len(user_head)
    speaking = np.zeros(frames)
    for line in script:
        speaking[between(line.start, line.end)] = 1
    talk = smooth(speaking, 0.2)
    ahead = np.radians(scene.spot.turn)
    gaze, facing = _attention(rng, scene, script, user_head, things)

    sway = drift(rng, (frames, 3), 1.6) * (0.016, 0.002, 0.008)
    root = scene.her_head * (1, 0, 1) + turned(sway, ahead)
    yaw = ahead + smooth(facing, 0.55) + 0.03 * drift(rng, frames, 1.2)
    level = np.zeros(frames)
    hips_angles = np.column_stack([ahead + smooth(0.9 * facing, 0.7), level, 1.2 * sway[:, 0]])
    torso_angles = np.column_stack([yaw, 0.012 * wave(rng, frames, 0.25), -0.8 * sway[:, 0]])
    torso = root + np.array([0, TORSO_HEIGHT, 0])

    neck = np.clip(ahead + smooth(gaze[:, 0], 0.25) - yaw, -1.2, 1.2)
    head_angles = np.column_stack([yaw + neck, 0.8 * smooth(gaze[:, 1], 0.25), level])
    head_angles += drift(rng, (frames, 3), 0.22) * talk[:, None] * (0.02, 0.03, 0.012)
    head_angles[:, 2] += 0.05 * drift(rng, frames, 1.5)

    parts = {
        "head": track(root + np.array([0, HER_HEAD_HEIGHT, 0]), head_angles),
        "torso": track(torso, torso_angles),
        "hips": track(root + turned(0.4 * sway, ahead) + (0, HIPS_HEIGHT, 0), hips_angles),
    }
    for side, pose in _hand_poses(rng, script, things, torso, yaw).items():
        parts[f"{HANDS[side]}_hand"] = _hand(side, pose, torso, torso_angles)
    return Actor(parts, {"speaking": speaking})


def _look(line: Line) -> slice:
    return between(line.start, min(line.start + LOOKING + 0.6 * line.points, line.end))


def _attention(
    rng: np.random.Generator,
    scene: ScenarioLayout,
    script: Sequence[Line],
    user_head: np.ndarray,
    things: Mapping[str, np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    """Her gaze's yaw and pitch [frames, 2] and her body's yaw [frames], from her spot's."""
    straight = np.array([np.radians(scene.spot.turn), 0])
    gaze = wrap(aim(user_head - scene.her_head) - straight)
    # When the user goes behind her, she carries on to the room.
    gaze *= np.clip((2.4 - np.abs(gaze[:, :1])) / 0.5, 0, 1)
    facing = smooth(np.clip(0.6 * gaze[:, 0], -0.9, 0.9), 0.8)
    for line in script:
        if line.thing:
            where = _look(line)
            gaze[where] = wrap(aim(things[line.thing][where] - scene.her_head) - straight)
            gaze[where, 0] = towards = np.unwrap(gaze[where, 0])
            facing[where] = np.clip(facing[where], towards - 0.6, towards + 0.6)
        elif rng.random() < 0.5:
            # Speakers look away as they gather a thought.
            where = between(line.start - 0.3, line.start + rng.uniform(0.7, 1.5))
            gaze[where] += (rng.choice([-0.35, 0.35]), rng.uniform(-0.25, 0.1))
    return gaze, facing


def _hand_poses(
    rng: np.random.Generator,
    script: Sequence[Line],
    things: Mapping[str, np.ndarray],
    torso: np.ndarray,
    yaw: np.ndarray,
) -> dict[int, np.ndarray]:
    """Each hand's pose [frames, 6] from the torso, as if it were a right hand."""
    frames = len(yaw)
    clasped = smooth(drift(rng, frames, 6) > 0, 0.4)[:, None]
    resting = HANGING + clasped * (CLASPED - HANGING)
    poses = {side: resting.copy() for side in HANDS}
    beats = EXPLAINING + drift(rng, (frames, 6), 0.25) * hand_pose(0.03, 0.04, 0.02, 8, 10, 12)
    for line in script:
        if line.gesture:
            sides, pose, swing = GESTURES[line.gesture]
            moving = pose + np.outer(swing * wave(rng, frames, SWINGS_A_SECOND), np.eye(6)[0])
            for side in sides:
                blend(poses[side], moving, frame(line.start + 0.5), frame(line.end - 0.3), 0.8)
        elif not line.points and rng.random() < 0.75:
            for side in ((1,), (-1,), (-1, 1))[rng.integers(3)]:
                end = rng.uniform(0.5, 0.9) * (line.end - line.start) + line.start
                blend(poses[side], beats, frame(line.start + 0.5), frame(end), 0.8)
    for line in script:
        where = _look(line)
        if line.points and line.thing and where.start < min(where.stop, frames):
            way = turned(things[line.thing] - torso, -yaw)
            side = 1 if way[where, 0].mean() > 0 else -1
            pointing = _pointing(way * (side, 1, 1) - SHOULDER)
            blend(poses[side], pointing, where.start + frame(0.8), where.stop - frame(0.4), 0.9)
    return poses


def _pointing(way: np.ndarray) -> np.ndarray:
    """The pose [frames, 6] of a right arm held out along `way` [frames, 3], within its range."""
    # A target behind her flips from one side to the other, which the arm must not follow.
    yaw, pitch = smooth(np.clip(aim(way), (-1.4, -0.9), (0.4, 0.9)), 0.15).T
    arm = ARM * np.column_stack([np.zeros_like(pitch), np.sin(pitch), -np.cos(pitch)])
    return np.column_stack([SHOULDER + turned(arm, yaw), yaw, pitch, np.full_like(yaw, -0.7)])


def _hand(side: int, pose: np.ndarray, torso: np.ndarray, torso_angles: np.ndarray) -> Track:
    arm = pose[:, :3] - SHOULDER
    arm *= np.minimum(1, ARM / np.linalg.norm(arm, axis=1, keepdims=True))
    pose = np.hstack([SHOULDER + arm, pose[:, 3:]]) * mirror(side)
    pose[:, 3] += torso_angles[:, 0]
    return track(torso + rotation(torso_angles).apply(pose[:, :3]), pose[:, 3:])
