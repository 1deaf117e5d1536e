"""Freezes a moment of a recording with one person moved, to see how the character would react."""

from collections.abc import Sequence

import numpy as np

from workbench.errors import InputError
from workbench.features.speaker import SPEAKING, speaking_channels
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.motion.resampling import Resampler
from workbench.motion.track import Track

_HELD_SECONDS, _FRAMES = 6.0, 25
_MAX_MOVE = 1000


def with_person_moved(
    recording: Recording, person: str, time: float, move: Sequence[float]
) -> Recording:
    """Return a motionless recording of the character and `person`, with `person` moved.

    Both keep their poses at `time`. `move` is metres along X and Z, and degrees to the person's
    left.
    """
    from scipy.spatial.transform import Rotation

    try:
        x, z, degrees = map(float, move)
        if not max(abs(x), abs(z), abs(degrees)) < _MAX_MOVE:
            raise ValueError
    except (TypeError, ValueError):
        raise InputError(f"Give a move as X, Z and degrees (found {move!r:.60}).") from None
    resampler = Resampler.between(recording.time, np.array([time]))
    pivot = resampler.track(recording.actors[person].parts["head"]).position
    turn = Rotation.from_euler("y", degrees, degrees=True)

    def frozen(track: Track, moved: bool) -> Track:
        now = resampler.track(track)
        position, rotation = now.position.copy(), now.rotation.copy()
        if moved:
            position = turn.apply(position - pivot) + pivot + (x, 0, z)
            if not np.isnan(rotation).any():
                rotation = (turn * Rotation.from_quat(rotation)).as_quat()
        return Track(position.repeat(_FRAMES, axis=0), rotation.repeat(_FRAMES, axis=0))

    actors = {}
    for name in (CHARACTER, person):
        actor, speaking = recording.actors[name], speaking_channels(recording).get(name)
        channels = {**({} if speaking is None else {SPEAKING: speaking}), **actor.channels}
        parts = {part: frozen(track, name == person) for part, track in actor.parts.items()}
        levels = {key: resampler.channel(data).repeat(_FRAMES) for key, data in channels.items()}
        actors[name] = Actor(parts, levels)
    times = np.linspace(0, _HELD_SECONDS, _FRAMES)
    return Recording(recording.name, times, actors, metadata={"height": recording.height(person)})
