"""Simulates a person's trunk and head: turning, gait, sway, leaning and shifting weight."""

from dataclasses import dataclass

import numpy as np

from workbench.motion.angles import wrap_angle
from workbench.motion.track import Track
from workbench.simulation.curves import RATE, drift, smooth, wave
from workbench.simulation.geometry import rotate_yaw, track
from workbench.simulation.participants.traits import Person
from workbench.simulation.participants.walker import WalkPath

NECK_TURN = np.radians(75)
NECK_TO_HEADSET = 0.07


@dataclass(frozen=True, eq=False)
class BodyMotion:
    """The motion of a person's trunk and head, in the room's axes.

    Attributes:
        root: The point [frames, 3] under the shoulders, in metres. It is on the floor, or below it
            in a stoop.
        yaw: The shoulders' yaw [frames] in radians, with no jumps.
        walking: A level [frames] from 0 when standing to 1 at a full walk.
        stride: A signal [frames] that swings between -1 and 1 once every two steps, and is 0 at
            rest.
        head: The headset's track.
    """

    root: np.ndarray
    yaw: np.ndarray
    walking: np.ndarray
    stride: np.ndarray
    head: Track


def move_body(
    rng: np.random.Generator,
    person: Person,
    walk_path: WalkPath,
    restless: np.ndarray,
    gaze: np.ndarray,
    nods: np.ndarray,
) -> BodyMotion:
    """Simulate the trunk and head of a person who follows `walk_path`.

    `restless` is a mask [frames]. `gaze` [frames, 2] is the yaw and pitch to look towards, and
    `nods` [frames] is added to the pitch. Both are in radians.
    """
    frames = len(gaze)
    speed = np.hypot(*np.gradient(walk_path.position, axis=0).T) * RATE
    walking = np.clip(smooth(speed, 0.2) / 0.7, 0, 1)
    step_length = person.height * (0.2 + 0.15 * speed)
    phase = np.pi * np.cumsum(speed / step_length) / RATE
    stride = walking * np.sin(phase)

    facing = smooth(np.unwrap(walk_path.facing), 0.45)
    wanted = wrap_angle(gaze[:, 0] - facing)
    # Nobody tries to see what is right behind them, which would whip the head from side to side.
    wanted *= np.clip((2.9 - np.abs(wanted)) / 0.6, 0, 1)
    shifting = smooth(restless, 0.5) * (1 - walking) * (0.7 + 0.5 * person.fidgeting)
    shift = shifting * np.tanh(1.5 * wave(rng, frames, rng.uniform(0.25, 0.4)))
    yaw = facing + smooth(0.35 * wanted * (1 - 0.7 * walking), 0.55) + 0.06 * stride + 0.1 * shift
    neck = np.clip(facing + wanted - yaw, -NECK_TURN, NECK_TURN)
    roll = -0.06 * shift - 0.015 * stride
    angles = np.column_stack([smooth(yaw + neck, 0.22), smooth(gaze[:, 1], 0.22) + nods, roll])
    angles += drift(rng, (frames, 3), 0.35) * 0.01 + drift(rng, (frames, 3), 2) * (0.02, 0.02, 0.05)

    stoop = smooth(walk_path.stoop, 0.3)
    offset = drift(rng, (frames, 3), 1.2) * (0.012, 0.003, 0.012)
    offset[:, 0] += 0.02 * stride + 0.075 * shift
    offset[:, 1] += 0.016 * walking * (np.cos(2 * phase) - 1) - 0.012 * shift**2 - stoop
    offset[:, 2] -= 0.15 * np.tanh(stoop / 0.15)
    root = np.insert(walk_path.position, 1, 0, axis=1) + rotate_yaw(offset, yaw)

    # The headset sits in front of the neck, so it swings out as the head turns and dips as it nods.
    pitch = angles[:, 1]
    lever = np.column_stack([np.zeros(frames), np.sin(pitch), -np.cos(pitch)]) * NECK_TO_HEADSET
    head = root + np.array([0, person.height, 0]) + rotate_yaw(lever, angles[:, 0])
    return BodyMotion(root, yaw, walking, stride, track(head, angles))
