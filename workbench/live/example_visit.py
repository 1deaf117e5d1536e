"""A made-up recording to test a game's integration with, as real motion could identify someone."""

import numpy as np

from workbench.motion.axes import AXES
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.motion.track import Track

STORY = (
    "A made-up person walks up to the character, facing it and waving. At 3 s the left hand is "
    "lost for a second. From 4 s the person turns away."
)
SECONDS = 6


def example_visit(rate: float) -> Recording:
    """Return the recording that `STORY` describes, at `rate` frames a second."""
    time = np.arange(max(round(SECONDS * rate), 2)) / rate
    level, away = 0 * time, np.clip(time - 4, 0, 1)

    def track(place: np.ndarray, yaw: np.ndarray, pitch: np.ndarray = level) -> Track:
        return Track(place, AXES["openxr"].from_euler(np.column_stack([pitch, yaw, level + 2])))

    walked = np.minimum(time, 3)
    head = np.column_stack([0.4 - 0.05 * walked, 1.62 + 0.01 * np.sin(6 * time), 3 - 0.6 * walked])
    yaw, wave = 7 + 80 * away, np.column_stack([0.1 * np.sin(7 * time), level + 0.4, level])
    left = head + np.array([-0.25, -0.6, -0.1])
    left[(time >= 3) & (time < 4)] = np.nan
    user = {
        "head": track(head, yaw, 4 * np.sin(5 * time) - 15 * away),
        "left_hand": track(left, yaw),
        "right_hand": track(head + np.array([0.25, -0.6, -0.2]) + wave, yaw, level + 30),
    }
    character = Actor({"head": track(np.tile([0.1, 1.58, -0.1], (len(time), 1)), level + 175)})
    return Recording("a made-up visit", time, {"user": Actor(user), CHARACTER: character})
