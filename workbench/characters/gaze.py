"""Computes the character's gaze through a whole recording of several people."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.characters.attention import Attention, GazeStyle
from workbench.characters.turning import Turn, Turning
from workbench.errors import InputError
from workbench.motion.angles import quaternion_yaw
from workbench.motion.recording import CHARACTER, Recording
from workbench.motion.resampling import Resampler

SMOOTH_RATE = 10.0
"""Turning is computed at this many frames a second or more, even if the model is slower."""
Look = tuple[str | None, str]
"""The person whom the character looks at, or None, and the reason."""


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Where the people of a recording are, as seen from the character.

    Attributes:
        rate: Frames a second.
        people: The people's names.
        ways: The vectors [frames, people, 3] from the character's head to theirs, in metres and the
            room's axes.
        rest: The character's recorded yaw [frames], in degrees.
    """

    rate: float
    people: tuple[str, ...]
    ways: np.ndarray
    rest: np.ndarray

    @classmethod
    def of(cls, recording: Recording, rate: float) -> "Surroundings":
        """Measure a recording at `rate`, or at `SMOOTH_RATE` if that is higher."""
        parts = recording.actors[CHARACTER].parts if CHARACTER in recording.actors else {}
        if "head" not in parts:
            raise InputError(f"{recording.name} has no character. Import it again, and place one.")
        rate = max(rate, SMOOTH_RATE)
        resampler = Resampler(recording, rate)
        heads = [resampler.track(recording.actors[name].parts["head"]) for name in recording.people]
        head = resampler.track(parts["head"])
        torso = resampler.track(parts["torso"]) if "torso" in parts else head
        rotation = np.where(np.isnan(torso.rotation), head.rotation, torso.rotation)
        rest = np.degrees(quaternion_yaw(rotation))
        latest = np.maximum.accumulate(np.where(np.isnan(rest), 0, np.arange(len(rest))))
        ways = np.stack([other.position - head.position for other in heads], axis=1)
        return cls(rate, recording.people, ways, np.nan_to_num(rest[latest]))


def looks_of(
    scores: np.ndarray, people: Sequence[str], rate: float, style: GazeStyle
) -> list[Look]:
    """Return the character's gaze target and reason in each frame.

    `scores` is [frames, people] at `rate`, and is NaN where a person is not tracked.
    """
    attention = Attention(style)
    return [
        attention.step(n / rate, {name: s for name, s in zip(people, row, strict=True) if s == s})
        for n, row in enumerate(scores.tolist())
    ]


def turns_of(looks: Sequence[Look], rate: float, surroundings: Surroundings) -> np.ndarray:
    """Return the angles [frames, fields of `Turn`] with which the character follows `looks`.

    `looks` is at `rate`, and the result is at the rate of `surroundings`.
    """
    held = [looks[n] for n in model_frames(len(looks), rate, surroundings)]
    turning, turns = None, []
    for frame, (look, rest) in enumerate(zip(held, surroundings.rest.tolist(), strict=True)):
        index = surroundings.people.index(look[0]) if look[0] else 0
        offset = surroundings.ways[frame, index].tolist()
        direction = offset if look[0] and not math.isnan(offset[0]) else None
        turning = turning or Turning(settled_turn(look, direction, rest))
        turns.append(turning.step(frame / surroundings.rate, *look, direction, rest))
    return np.array(turns)


def model_frames(count: int, rate: float, surroundings: Surroundings) -> list[int]:
    """Return, for each frame of `surroundings`, the latest of `count` model frames at `rate`."""
    frames = np.arange(len(surroundings.rest)) * rate / surroundings.rate + 1e-6
    return np.minimum(frames, count - 1).astype(int).tolist()


def settled_turn(look: Look, direction: Sequence[float] | None, rest: float) -> Turn:
    """Return the character's angles once it has had time to finish turning to a target.

    `direction` and `rest` are as for `Turning.step`.
    """
    turning = Turning()
    return [turning.step(n / 2, *look, direction, rest) for n in range(14)][-1]


def count_switches(looks: Sequence[Look]) -> int:
    """Count the changes of gaze target, including those to and from a glance or idling."""
    return sum(before[0] != after[0] for before, after in pairwise(looks))
