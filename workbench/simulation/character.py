"""Simulates the scripted character, which stands on its spot, talks, looks and gestures."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.motion.angles import direction_angles, wrap_angle
from workbench.motion.recording import Actor
from workbench.motion.track import Track
from workbench.simulation import gestures
from workbench.simulation.curves import between, blend, drift, frame, smooth, wave
from workbench.simulation.geometry import HANDS, hand_pose, mirror, rotate_yaw, rotation, track
from workbench.simulation.gestures import ARM, GAZE, SHOULDER
from workbench.simulation.scenarios.scenario import Line
from workbench.simulation.scene import CHARACTER_HEAD_HEIGHT, ScenarioLayout


def perform(
    rng: np.random.Generator,
    scene: ScenarioLayout,
    script: Sequence[Line],
    user_head: np.ndarray,
    things: Mapping[str, np.ndarray],
) -> Actor:
    """Simulate the character speaking `script`, with a head, torso, hips and hands.

    `user_head` and each of the `things` that the script names are positions [frames, 3] in the
    room.
    """
    frames = len(user_head)
    speaking = np.zeros(frames)
    for line in script:
        speaking[between(line.start, line.end)] = 1
    talk = smooth(speaking, 0.2)
    ahead = np.radians(scene.spot.turn)
    gaze, facing = _gaze_and_facing(rng, scene, script, user_head, things)

    sway = drift(rng, (frames, 3), 1.6) * (0.016, 0.002, 0.008)
    root = scene.character_head * (1, 0, 1) + rotate_yaw(sway, ahead)
    yaw = ahead + smooth(facing, 0.55) + 0.03 * drift(rng, frames, 1.2)
    level = np.zeros(frames)
    hips_yaw = ahead + smooth(GAZE.hips_share * facing, 0.7)
    hips_angles = np.column_stack([hips_yaw, level, 1.2 * sway[:, 0]])
    hips = root + rotate_yaw(0.4 * sway, ahead) + (0, gestures.HIPS_HEIGHT, 0)
    torso_angles = np.column_stack([yaw, 0.012 * wave(rng, frames, 0.25), -0.8 * sway[:, 0]])
    torso = root + np.array([0, gestures.TORSO_HEIGHT, 0])

    neck = np.clip(ahead + smooth(gaze[:, 0], 0.25) - yaw, -GAZE.max_neck_yaw, GAZE.max_neck_yaw)
    head_angles = np.column_stack([yaw + neck, GAZE.pitch_share * smooth(gaze[:, 1], 0.25), level])
    head_angles += drift(rng, (frames, 3), 0.22) * talk[:, None] * (0.02, 0.03, 0.012)
    head_angles[:, 2] += 0.05 * drift(rng, frames, 1.5)

    parts = {
        "head": track(root + np.array([0, CHARACTER_HEAD_HEIGHT, 0]), head_angles),
        "torso": track(torso, torso_angles),
        "hips": track(hips, hips_angles),
    }
    for side, pose in _hand_poses(rng, script, things, torso, yaw).items():
        parts[f"{HANDS[side]}_hand"] = _hand_track(side, pose, torso, torso_angles)
    return Actor(parts, {"speaking": speaking})


def _looking_frames(line: Line) -> slice:
    """Return the frames in which the character looks at the thing that `line` names."""
    return between(line.start, min(line.start + gestures.LOOKING + 0.6 * line.points, line.end))


def _gaze_and_facing(
    rng: np.random.Generator,
    scene: ScenarioLayout,
    script: Sequence[Line],
    user_head: np.ndarray,
    things: Mapping[str, np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    """Return the gaze's yaw and pitch [frames, 2], and the body's yaw [frames].

    They are in radians, relative to the direction that the character's spot faces.
    """
    straight = np.array([np.radians(scene.spot.turn), 0])
    gaze = wrap_angle(direction_angles(user_head - scene.character_head) - straight)
    # When the user goes behind the character, it faces ahead and talks to the room.
    gaze *= np.clip((GAZE.ignore_beyond - np.abs(gaze[:, :1])) / GAZE.fade_width, 0, 1)
    body_yaw = np.clip(GAZE.body_share * gaze[:, 0], -GAZE.max_body_yaw, GAZE.max_body_yaw)
    facing, slack = smooth(body_yaw, 0.8), GAZE.max_thing_yaw
    for line in script:
        if line.thing:
            where = _looking_frames(line)
            offsets = things[line.thing][where] - scene.character_head
            gaze[where] = wrap_angle(direction_angles(offsets) - straight)
            gaze[where, 0] = towards = np.unwrap(gaze[where, 0])
            facing[where] = np.clip(facing[where], towards - slack, towards + slack)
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
    """Return each side's hand pose [frames, 6] relative to the torso, as if a right hand."""
    frames = len(yaw)
    clasped = smooth(drift(rng, frames, 6) > 0, 0.4)[:, None]
    resting = gestures.HANGING + clasped * (gestures.CLASPED - gestures.HANGING)
    poses = {side: resting.copy() for side in HANDS}
    beats = drift(rng, (frames, 6), 0.25) * hand_pose(0.03, 0.04, 0.02, 8, 10, 12)
    beats += gestures.EXPLAINING
    for line in script:
        if line.gesture:
            sides, pose, swing = gestures.GESTURES[line.gesture]
            moving = np.tile(pose, (frames, 1))
            moving[:, 0] += swing * wave(rng, frames, gestures.SWINGS_A_SECOND)
            for side in sides:
                blend(poses[side], moving, frame(line.start + 0.5), frame(line.end - 0.3), 0.8)
        elif not line.points and rng.random() < 0.75:
            for side in ((1,), (-1,), (-1, 1))[rng.integers(3)]:
                end = rng.uniform(0.5, 0.9) * (line.end - line.start) + line.start
                blend(poses[side], beats, frame(line.start + 0.5), frame(end), 0.8)
    for line in script:
        where = _looking_frames(line)
        if line.points and line.thing and where.start < min(where.stop, frames):
            # Only the frames near the line are computed, with a margin for easing and smoothing.
            near = slice(max(where.start - frame(2), 0), where.stop + frame(2))
            start, end = where.start - near.start, where.stop - near.start
            direction = rotate_yaw(things[line.thing][near] - torso[near], -yaw[near])
            side = 1 if direction[start:end, 0].mean() > 0 else -1
            pointing = _pointing(direction * (side, 1, 1) - SHOULDER)
            blend(poses[side][near], pointing, start + frame(0.8), end - frame(0.4), 0.9)
    return poses


def _pointing(direction: np.ndarray) -> np.ndarray:
    """Return the pose [frames, 6] of a right arm that points along `direction` [frames, 3]."""
    # The yaw of a target behind the character flips sign, and the arm must not jump with it.
    lowest, highest = zip(GAZE.pointing_yaw, GAZE.pointing_pitch, strict=True)
    yaw, pitch = smooth(np.clip(direction_angles(direction), lowest, highest), 0.15).T
    arm = ARM * np.column_stack([np.zeros_like(pitch), np.sin(pitch), -np.cos(pitch)])
    roll = np.full_like(yaw, GAZE.pointing_roll)
    return np.column_stack([SHOULDER + rotate_yaw(arm, yaw), yaw, pitch, roll])


def _hand_track(side: int, pose: np.ndarray, torso: np.ndarray, torso_angles: np.ndarray) -> Track:
    """Return one hand's track in the room, from its `pose` [frames, 6], kept within reach."""
    arm = pose[:, :3] - SHOULDER
    arm *= np.minimum(1, ARM / np.linalg.norm(arm, axis=1, keepdims=True))
    pose = np.hstack([SHOULDER + arm, pose[:, 3:]]) * mirror(side)
    pose[:, 3] += torso_angles[:, 0]
    return track(torso + rotation(torso_angles).apply(pose[:, :3]), pose[:, 3:])
