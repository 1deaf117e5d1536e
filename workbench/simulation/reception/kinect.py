"""Simulates what a Kinect measures of a guest, with its limits and noise."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.motion.angles import direction_angles
from workbench.motion.recording import Actor
from workbench.motion.track import Track
from workbench.simulation.curves import RATE, bouts, drift, smooth
from workbench.simulation.geometry import HANDS, rotate_yaw, track
from workbench.simulation.participants.body import BodyMotion, move_body
from workbench.simulation.reception.lobby import CHARACTER_HEAD, Guest, GuestStates

RANGE, HALF_ANGLE = 4.5, 35
_JITTER_METRES, _JITTER_RADIANS, _BEAM_JITTER = 0.01, 0.05, 3


def sense_guest(rng: np.random.Generator, guest: Guest, frames: int) -> Actor:
    """Simulate a guest's skeleton and mouth, as tracked within the sensor's field of view.

    Tracking is also lost for a moment now and then.
    """
    guest.stand_until(frames, CHARACTER_HEAD)
    person, path, states = guest.person, guest.walker.walk_path(frames), guest.states(frames)
    eye = np.insert(path.position, 1, person.height, axis=1)
    gaze = direction_angles(states.look - eye)
    gaze = np.where(np.isnan(gaze), np.column_stack([path.facing, np.full(frames, -0.1)]), gaze)
    # Even guests who want to talk look away at times.
    away = bouts(rng, frames, 14 - 9 * person.looking_away, 1.2)
    gaze += away[:, None] * drift(rng, (frames, 2), 2) * (0.5, 0.15) + (0, person.tilt)
    gaze[states.phoning] = np.column_stack([path.facing, np.full(frames, -0.65)])[states.phoning]
    body = move_body(rng, person, path, bouts(rng, frames, 20, 6), gaze, np.zeros(frames))

    offset = body.head.position - CHARACTER_HEAD
    near = np.hypot(offset[:, 0], offset[:, 2]) <= RANGE
    seen = near & (np.abs(_bearing(offset)) <= HALF_ANGLE)
    hidden = np.where(seen & ~bouts(rng, frames, 40, 0.4), 0, np.nan)[:, None]
    no_rotation = np.full((frames, 4), np.nan)

    def noisy(size: float, columns: int = 3) -> np.ndarray:
        return size * drift(rng, (frames, columns), 0.12)

    parts = {
        name: Track(place + hidden + noisy(_JITTER_METRES), no_rotation)
        for name, place in _joints(body, person.height, states).items()
    }
    across = parts["right_shoulder"].position - parts["left_shoulder"].position
    chest = np.column_stack([np.arctan2(-across[:, 2], across[:, 0]), np.zeros((frames, 2))])
    parts["torso"] = track(parts["torso"].position, np.nan_to_num(chest))
    face = body.head.rotation + noisy(_JITTER_RADIANS / 2, 4)
    parts["head"] = Track(body.head.position + hidden + noisy(_JITTER_METRES), face)
    mouth = np.digitize(states.talking + noisy(0.3, 1)[:, 0], (0.4, 0.8)) / 2
    return Actor(parts, {"mouth": mouth + hidden[:, 0]})


def beam(rng: np.random.Generator, guests: Sequence[Guest], frames: int) -> np.ndarray:
    """Return the sound beam's angle [frames]: the nearest voice's degrees to the character's left.

    It is NaN in silence and between phrases.
    """
    angle, nearest = np.full(frames, np.nan), np.full(frames, np.inf)
    for guest in guests:
        offset = np.insert(guest.walker.walk_path(frames).position, 1, 0, axis=1) - CHARACTER_HEAD
        distance = np.hypot(offset[:, 0], offset[:, 2])
        heard = guest.states(frames).talking & ~bouts(rng, frames, 2, 0.4) & (distance < nearest)
        angle[heard], nearest[heard] = _bearing(offset)[heard], distance[heard]
    return angle + _BEAM_JITTER * drift(rng, frames, 0.3)


def _bearing(offset: np.ndarray) -> np.ndarray:
    """Return the degrees to the left of the character, which faces +Z, for `offset` [frames, 3]."""
    return np.degrees(np.arctan2(offset[:, 0], offset[:, 2]))


def _joints(body: BodyMotion, height: float, states: GuestStates) -> dict[str, np.ndarray]:
    """Return each joint's position [frames, 3] in the room, in metres."""
    # Each place is given as right, up and back from the feet, in shares of the height.
    phone = smooth(states.phoning, 0.3)
    time = np.arange(len(phone)) / RATE
    waving = smooth(states.talking, 0.3) * (0.6 + 0.2 * np.sin(4 * time))
    places: dict[str, tuple[Any, ...]] = {"torso": (0, 0.78, 0), "hips": (0, 0.57, 0)}
    for side, name in HANDS.items():
        step, lift = side * body.stride, np.maximum(phone, waving * (side > 0))
        joints = {
            "shoulder": (0.11, 0.87, 0),
            "elbow": (0.135, 0.7, 0.03 * step - 0.02 * lift),
            "hand": (0.14 - 0.11 * phone, 0.54 + 0.2 * lift, 0.08 * step - 0.02 - 0.15 * lift),
            "hip": (0.055, 0.55, 0),
            "knee": (0.06, 0.3, -0.08 * step - 0.02),
            "ankle": (0.06, 0.04, -0.15 * step),
        }
        places |= {f"{name}_{joint}": (side * x, y, z) for joint, (x, y, z) in joints.items()}
    return {
        name: body.root + rotate_yaw(height * np.stack(np.broadcast_arrays(*place), -1), body.yaw)
        for name, place in places.items()
    }
