"""The recording on show. Its poses cross once, as binary; the clock is in the browser."""

import math
from typing import Any

import numpy as np
import traitlets

from workbench.formats.context_file import describe_context
from workbench.motion.recording import Recording
from workbench.motion.resampling import longest_gap
from workbench.ui.bridge.browser import SharedState, synced

_MOST_POSE_BYTES = 30_000_000
_USUAL_HEAD_HEIGHT = 1.6


class Playback(SharedState):
    """`person` is the one whom the cameras follow."""

    motion = synced(traitlets.Dict())
    person = synced(traitlets.Unicode())

    def show(self, recording: Recording | None, key: str = "") -> None:
        self.motion = packed(recording, key) if recording else {}


def packed(recording: Recording, key: str) -> dict[str, Any]:
    """`poses` is float32 [frames, tracks, 7]: each actor's parts in order, then the props.

    A page that already shows the poses with this `key` carries on playing.
    """
    context = recording.context
    tracks = [track for actor in recording.actors.values() for track in actor.parts.values()]
    tracks += [prop.track for prop in context.props]
    stride = math.ceil(len(recording.time) * len(tracks) * 28 / _MOST_POSE_BYTES)
    poses = np.stack([track.poses[::stride] for track in tracks], axis=1)
    poses[:, :, :3] -= origin_of(recording)
    return {
        "name": recording.name,
        "key": key and f"{key} {recording.name}",
        "duration": recording.duration,
        "rate": recording.rate,
        "gap": longest_gap(recording) * stride,
        "times": recording.time[::stride].tobytes(),
        "poses": poses.astype(np.float32).tobytes(),
        "actors": [
            {"name": name, "parts": list(actor.parts)} for name, actor in recording.actors.items()
        ],
        "audio": context.audio and {"data": context.audio.data, "type": context.audio.media_type},
        **describe_context(recording),
    }


def origin_of(recording: Recording) -> np.ndarray:
    """With no room to go by, the middle of the action, on a floor that the heads are above."""
    heads = [recording.actors[person].parts["head"] for person in recording.people]
    positions = np.vstack([head.position[head.tracked] for head in heads])
    if recording.context.room or not len(positions):
        return np.zeros(3)
    x, y, z = np.median(positions, axis=0)
    return np.array([x, 0 if 0.7 < y < 2.5 else y - _USUAL_HEAD_HEIGHT, z])
