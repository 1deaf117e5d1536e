"""A moment of a recording held still, with one person somewhere else."""

from collections.abc import Sequence

import numpy as np

from workbench.errors import InputError
from workbench.features.speaker import SPEAKING, speaking_of
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.motion.resampling import Resampler
from workbench.motion.track import Track

_HELD_SECONDS, _FRAMES = 6.0, 25
_FURTHEST = 1000


def with_person_moved(
    recording: Recording, person: str, time: float, move: Sequence[float]
) -> Recording:
    """Her and the `person` alone. `move` is metres along X and Z, and degrees to their left."""
    from scipy.spatial.transform import Rotation

    try:
        x, z, degrees = map(float, move)
        if not max(abs(x), abs(z), abs(degrees)) < _FURTHEST:
            raise ValueError
    except (TypeError, ValueError):
        raise InputError(f"Give a move as X, Z and degrees (found {move!r:.60}).") from None
    at = Resampler.between(recording.time, np.array([time]))
    pivot = at.track(recording.actors[person].parts["head"]).position
    turn = Rotation.from_euler("y", degrees, degrees=True)

    def held(track: Track, moved: bool) -> Track:
        now = at.track(track)
        position, rotation = now.position.copy(), now.rotation.copy()
        if moved:
            position = turn.apply(position - pivot) + pivot + (x, 0, z)
            if not np.isnan(rotation).any():
                rotation = (turn * Rotation.from_quat(rotation)).as_quat()
        return Track(position.repeat(_FRAMES, axis=0), rotation.repeat(_FRAMES, axis=0))

    actors = {}
    for name in (CHARACTER, person):
        actor, heard = recording.actors[name], speaking_of(recording).get(name)
        channels = {**({} if heard is None else {SPEAKING: heard}), **actor.channels}
        actors[name] = Actor(
            {part: held(track, name == person) for part, track in actor.parts.items()},
            {key: at.channel(data).repeat(_FRAMES) for key, data in channels.items()},
        )
    times = np.linspace(0, _HELD_SECONDS, _FRAMES)
    return Recording(recording.name, times, actors, metadata={"height": recording.height(person)})
