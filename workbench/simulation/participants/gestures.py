"""Lays simulated nods, head shakes and waves over a person's motion, whether real or simulated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.features.geometry import compose, forward, rotate
from workbench.motion.track import Track
from workbench.simulation.geometry import HANDS, rotate_yaw, rotation

NOD, SHAKE, WAVE = GESTURE_NAMES = "nod", "shake", "wave"
_NECK_TO_HEADSET = np.array([[0, 0.1, -0.09]])
_RESTING_HAND = np.array([0.22, -0.65, -0.1])
_RAISING_SECONDS, _CLEAR_SECONDS = 0.4, 2.5


@dataclass(frozen=True)
class Performance:
    """One gesture, as one person makes it once.

    Attributes:
        name: One of `GESTURE_NAMES`.
        time: The middle of the gesture, in seconds.
        hertz: The swings a second.
        swings: The number of swings there and back.
        size: From 0 for the smallest to 1 for the largest.
        side: -1 or 1, for the hand that waves or the way that the head turns first.
    """

    name: str
    time: float
    hertz: float
    swings: float
    size: float
    side: int

    @property
    def seconds(self) -> float:
        """How long the swinging lasts."""
        return self.swings / self.hertz


def draw_performance(rng: np.random.Generator, name: str, time: float) -> Performance:
    """Draw the pace, length, size and side of a gesture."""
    side = 1 if rng.random() < (0.8 if name == WAVE else 0.5) else -1
    return Performance(name, time, rng.uniform(1.5, 2.7), rng.uniform(2, 3), rng.random(), side)


def draw_shakes_and_waves(
    rng: np.random.Generator,
    duration: float,
    busy: Sequence[tuple[float, float]],
    cramped: np.ndarray,
) -> list[Performance]:
    """Draw a shake or a wave every half minute or so, away from the `busy` starts and ends.

    There is no room to wave at the `cramped` times.
    """
    performances, time = [], rng.uniform(3, 25)
    while time < duration - _CLEAR_SECONDS:
        if any(start - _CLEAR_SECONDS < time < end + _CLEAR_SECONDS for start, end in busy):
            time += 1
        else:
            waves = rng.random() < 0.7 and not (np.abs(cramped - time) < _CLEAR_SECONDS / 2).any()
            performances.append(draw_performance(rng, WAVE if waves else SHAKE, time))
            time += rng.uniform(15, 45)
    return performances


def with_gestures(
    parts: Mapping[str, Track], time: np.ndarray, performances: Sequence[Performance]
) -> dict[str, Track]:
    """Return a person's parts, which have a row for each of `time`, with the gestures added.

    A hand that is not tracked becomes so while it waves, as it is then in the headset's view.
    """
    head, moved = parts["head"], dict(parts)
    ahead = forward(head.rotation)
    yaw, turns = np.arctan2(-ahead[:, 0], -ahead[:, 2]), np.zeros((len(time), 3))
    for one in performances:
        share = np.clip((time - one.time) / one.seconds + 0.5, 0, 1)
        swing = np.sin(2 * np.pi * one.swings * share) * np.sin(np.pi * share) ** 0.5
        if one.name == NOD:
            turns[:, 1] -= np.radians(6 + 8 * one.size) * swing
        elif one.name == SHAKE:
            turns[:, 0] += np.radians(9 + 12 * one.size) * one.side * swing
        else:
            name = f"{HANDS[one.side]}_hand"
            moved[name] = _waving(moved[name], head.position, yaw, time, swing, one)
    turned = compose(head.rotation, rotation(turns).as_quat())
    shift = rotate(turned, _NECK_TO_HEADSET) - rotate(head.rotation, _NECK_TO_HEADSET)
    return moved | {"head": Track(head.position + shift, turned)}


def _waving(
    hand: Track,
    head: np.ndarray,
    yaw: np.ndarray,
    time: np.ndarray,
    swing: np.ndarray,
    wave: Performance,
) -> Track:
    """Return the hand's track with one wave. `swing` [frames] runs from -1 to 1."""
    rising = (wave.seconds / 2 + _RAISING_SECONDS - np.abs(time - wave.time)) / _RAISING_SECONDS
    during = np.flatnonzero((rising > 0) & np.isfinite(yaw))
    raised = (0.5 - 0.5 * np.cos(np.pi * np.minimum(rising[during], 1)))[:, None]
    yaw, swing, mirrored = yaw[during], swing[during], np.array([wave.side, 1, 1])
    offset = np.array([0.28, -0.2 + 0.2 * wave.size, -0.3]) * mirrored
    offset = offset + np.outer(swing, [0.07 + 0.08 * wave.size, 0, 0])
    upright = rotation(np.column_stack([yaw, 0 * yaw + 1.3, -0.4 * swing])).as_quat()
    position, turn = hand.position.copy(), hand.rotation.copy()
    lost = ~hand.tracked[during, None]
    resting = head[during] + rotate_yaw(_RESTING_HAND * mirrored, yaw)
    start = np.where(lost, resting, position[during])
    position[during] = start + raised * (head[during] + rotate_yaw(offset, yaw) - start)
    before = np.where(np.isnan(turn[during]), upright, turn[during])
    upright *= np.where((before * upright).sum(axis=1, keepdims=True) < 0, -1, 1)
    turn[during] = before + raised * (upright - before)
    return Track(position, turn)
