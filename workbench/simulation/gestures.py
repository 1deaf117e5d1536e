"""The scripted character's build, gaze and hand poses, for the simulator and the Record page."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.simulation.geometry import hand_pose

TORSO_HEIGHT = 1.27
HIPS_HEIGHT = 0.95
SHOULDER = np.array([0.18, 0.13, 0.0])
"""This is the right shoulder's offset from the torso, in metres."""
ARM = 0.54
"""This is a little less than the figure's reach in metres, so that the elbows never lock."""
LOOKING = 3.0
"""The character looks at a thing for this many seconds, unless the line ends sooner."""

# These poses are for the right hand, relative to the torso.
HANGING = hand_pose(0.24, -0.38, -0.07, 0, -75, -85)
CLASPED = hand_pose(0.06, -0.26, -0.22, 50, -25, -70)
EXPLAINING = hand_pose(0.24, -0.14, -0.31, -15, 5, -135)


@dataclass(frozen=True)
class ScriptedGaze:
    """How the scripted character turns and points. Angles are in radians.

    The simulator and the browser's `ScriptedCharacter` both use `GAZE`, so that they move alike.

    Attributes:
        ignore_beyond: The character does not follow a person at more than this yaw from ahead.
        fade_width: Its following fades out over this much yaw before `ignore_beyond`.
        body_share: The share of the yaw to the person by which the body turns.
        max_body_yaw: The furthest that the body turns towards the person.
        max_thing_yaw: The body turns to within this angle of a thing that it looks at.
        hips_share: The share of the body's turn that the hips make.
        max_neck_yaw: The furthest that the head turns from the torso.
        pitch_share: The share of the gaze's pitch that the head makes.
        pointing_yaw: The least and the greatest yaw of a pointing right arm, from the torso.
        pointing_pitch: The least and the greatest pitch of a pointing arm.
        pointing_roll: The roll of a pointing right hand.
    """

    ignore_beyond: float = 2.4
    fade_width: float = 0.5
    body_share: float = 0.6
    max_body_yaw: float = 0.9
    max_thing_yaw: float = 0.6
    hips_share: float = 0.9
    max_neck_yaw: float = 1.2
    pitch_share: float = 0.8
    pointing_yaw: tuple[float, float] = (-1.4, 0.4)
    pointing_pitch: tuple[float, float] = (-0.9, 0.9)
    pointing_roll: float = -0.7


GAZE = ScriptedGaze()


class Gesture(NamedTuple):
    """A gesture in which the hands on `sides` take `pose`, and swing sideways by `swing` metres."""

    sides: tuple[int, ...]
    pose: np.ndarray
    swing: float = 0.0


GESTURES = {
    "wave": Gesture((1,), hand_pose(0.36, 0.26, -0.16, 0, 85, 0), 0.06),
    "open": Gesture((-1, 1), hand_pose(0.42, -0.16, -0.26, -40, 0, -165)),
    "heart": Gesture((1,), hand_pose(0.04, 0.02, -0.14, 90, 25, -90)),
    "fold": Gesture((-1, 1), hand_pose(-0.08, -0.07, -0.16, 100, 5, -80)),
}
SWINGS_A_SECOND = 1.6
