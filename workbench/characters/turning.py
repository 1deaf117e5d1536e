"""Turns the character towards a target: first the eyes, then the head, and last the body.

Angles are degrees in the room. Yaw 0 faces -Z and rises to the left, and pitch rises upwards.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from workbench.characters.attention import GLANCING
from workbench.motion.angles import wrap_angle

EYE_SPEED, HEAD_SPEED, BODY_SPEED = 400.0, 150.0, 60.0
"""These are the top speeds, in degrees a second."""
EYE_REACH, NECK_REACH = 35.0, 70.0
_HEAD_DELAY, _BODY_DELAY = 0.1, 0.7
_HEAD_EASING, _BODY_EASING = 0.15, 0.4
_BODY_TOLERANCE = 20.0
"""The body turns only until it is within this many degrees of the target."""
_GLANCE_SHARE, _PITCH_SHARE, _MAX_PITCH = 0.6, 0.6, 45.0
_IDLE_SECONDS = 3.5
_IDLE_LOOKS = ((0, -22), (14, -4), (-6, -20), (-18, -2), (3, -6))

Direction = Sequence[float] | None


class Turn(NamedTuple):
    """The angles of the character's eyes, head and body, in degrees in the room."""

    eye_yaw: float
    eye_pitch: float
    head_yaw: float
    head_pitch: float
    body_yaw: float


class Turning:
    """Moves the eyes, head and body towards a target, within human speeds and ranges.

    The character begins with the angles `start`, or else facing the first `rest` that it is given.
    """

    def __init__(self, start: Turn | None = None) -> None:
        self._turn = start
        self._time: float | None = None
        self._target: str | None = None
        self._since = -math.inf

    def step(
        self, time: float, target: str | None, reason: str, direction: Direction, rest: float
    ) -> Turn:
        """Advance the turn, and return the new angles.

        Args:
            time: The time in seconds.
            target: The person looked at, or None while idling.
            reason: One of `attention.REASONS`. The body does not follow a glance.
            direction: The vector from the character's head to the target's, or None if it is
                unknown.
            rest: The character's yaw when it has no target.
        """
        seconds, self._time = 0 if self._time is None else time - self._time, time
        eye, eye_pitch, head, head_pitch, body = self._turn or (rest, 0.0, rest, 0.0, rest)
        if target != self._target:
            self._target, self._since = target, time
        if direction is not None:
            yaw = math.degrees(math.atan2(-direction[0], -direction[2]))
            distance = math.hypot(direction[0], direction[2])
            pitch = _clamp(math.degrees(math.atan2(direction[1], distance)), _MAX_PITCH)
        elif target:
            yaw, pitch = eye, eye_pitch
        else:
            aside, pitch = _IDLE_LOOKS[int(time / _IDLE_SECONDS) % len(_IDLE_LOOKS)]
            yaw = rest + aside
        age, glancing = time - self._since + 1e-6, reason == GLANCING
        if age >= _BODY_DELAY and not glancing:
            goal = yaw - _clamp(wrap_angle(yaw - rest, 180), _BODY_TOLERANCE) if target else rest
            body += _ease(wrap_angle(goal - body, 180), seconds, _BODY_EASING, BODY_SPEED)
        if age >= _HEAD_DELAY:
            offset = wrap_angle(yaw - body, 180)
            offset -= _clamp((1 - _GLANCE_SHARE) * offset, EYE_REACH) * glancing
            goal = body + _clamp(offset, NECK_REACH)
            head += _ease(goal - head, seconds, _HEAD_EASING, HEAD_SPEED)
            rise = _PITCH_SHARE * pitch - head_pitch
            head_pitch += _ease(rise, seconds, _HEAD_EASING, HEAD_SPEED)
        head = body + _clamp(head - body, NECK_REACH)
        goal = head + _clamp(wrap_angle(yaw - head, 180), EYE_REACH)
        eye += _clamp(goal - eye, EYE_SPEED * seconds)
        eye_pitch += _clamp(pitch - eye_pitch, EYE_SPEED * seconds)
        self._turn = Turn(eye, eye_pitch, head, head_pitch, body)
        return self._turn


def _clamp(value: float, limit: float) -> float:
    """Clamp `value` to between `-limit` and `limit`."""
    return limit if value > limit else -limit if value < -limit else value


def _ease(remaining: float, seconds: float, easing: float, speed: float) -> float:
    """Return how much of the `remaining` angle to turn in `seconds`, at no more than `speed`."""
    return _clamp(remaining * (1 - math.exp(-seconds / easing)), speed * seconds)
