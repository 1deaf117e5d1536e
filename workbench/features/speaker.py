"""Works out who is speaking, from the sound beam of a sensor that faces as the character does."""

import math
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from workbench.motion.angles import quaternion_yaw
from workbench.motion.recording import CHARACTER, Recording

SPEAKING = "speaking"
BEAMS = {"beam_degrees": 1.0, "beam_radians": 180 / math.pi}
"""The character's channels that can hold the beam's angle, each with its factor to degrees.

The angle is positive to the character's left, and missing in silence.
"""
CONFIDENCE = "beam_confidence"
_RANGE_DEGREES, _MIN_CONFIDENCE, _SILENCE_SECONDS = 50, 0.3, 1.0
_CACHE: WeakKeyDictionary[Recording, dict[str, np.ndarray]] = WeakKeyDictionary()

Numbers = Sequence[float]


class SpeakerTracker:
    """Tracks who is speaking, one moment at a time.

    That is the person nearest in angle to the beam, until another is or a second of silence passes.
    """

    def __init__(self) -> None:
        self._speaker: str | None = None
        self._last_heard = -math.inf

    def at(
        self,
        time: float,
        channels: Mapping[str, float],
        position: Numbers | None,
        rotation: Numbers | None,
        heads: Mapping[str, Numbers],
    ) -> str | None:
        """Take the next moment, and return the name of whoever is speaking, or None.

        Args:
            time: The moment's time, in seconds.
            channels: The character's channels, without any that are unknown.
            position: The position of the character's head in the room, or None if unknown.
            rotation: The quaternion of the character's torso or head, or None if unknown.
            heads: The position of each tracked person's head, by name.
        """
        beam = next((channels[key] * BEAMS[key] for key in BEAMS if key in channels), math.inf)
        confident = channels.get(CONFIDENCE, 1) >= _MIN_CONFIDENCE
        if position and rotation and confident and abs(beam) <= _RANGE_DEGREES + 1e-3:
            ahead, bearings = quaternion_yaw(rotation), {}
            for name, (x, _, z) in heads.items():
                bearing = math.atan2(position[0] - x, position[2] - z) - ahead
                bearings[name] = math.degrees(math.remainder(bearing, math.tau))
            if near := [name for name in bearings if abs(bearings[name]) <= _RANGE_DEGREES]:
                self._speaker = min(near, key=lambda name: (abs(bearings[name] - beam), name))
                self._last_heard = time
        return self._speaker if time - self._last_heard < _SILENCE_SECONDS - 1e-6 else None


def speaking_channels(recording: Recording) -> dict[str, np.ndarray]:
    """Return a 0 or 1 `speaking` channel [samples] for each person, or none if there is no beam."""
    character = recording.actors.get(CHARACTER)
    channels, parts = (character.channels, character.parts) if character else ({}, {})
    if BEAMS.keys().isdisjoint(channels) or "head" not in parts:
        return {}
    if recording not in _CACHE:
        speaker, beams = SpeakerTracker(), [key for key in (*BEAMS, CONFIDENCE) if key in channels]
        heads = {name: recording.actors[name].parts["head"].position for name in recording.people}
        rotations = [parts[part].rotation for part in ("torso", "head") if part in parts]
        speaking = {name: np.zeros(len(recording.time)) for name in heads}
        for n, time in enumerate(recording.time.tolist()):
            who = speaker.at(
                time,
                {key: x for key in beams if not math.isnan(x := channels[key][n])},
                _list_or_none(parts["head"].position[n]),
                next(filter(None, (_list_or_none(rotation[n]) for rotation in rotations)), None),
                {name: head for name, own in heads.items() if (head := _list_or_none(own[n]))},
            )
            if who:
                speaking[who][n] = 1
        _CACHE[recording] = speaking
    return _CACHE[recording]


def _list_or_none(numbers: np.ndarray) -> Numbers | None:
    """Return a position or quaternion as a list, or None if it is untracked."""
    return None if math.isnan(numbers[0]) else numbers.tolist()
