"""A recording as the browser is sent it: once, with its poses as binary."""

import math
from collections.abc import Sequence
from typing import NotRequired, TypedDict

import numpy as np

from workbench.motion.context import Room, Subtitle, Vector
from workbench.motion.recording import Event, Recording
from workbench.motion.resampling import longest_gap
from workbench.ui.bridge.traits import from_attributes
from workbench.world.origin import replay_origin

_MOST_POSE_BYTES = 30_000_000


class PackedActor(TypedDict):
    """An actor's name, and its parts in the order of their tracks."""

    name: str
    parts: list[str]


class PackedProp(TypedDict):
    """The appearance of a prop. Its size is in metres."""

    name: str
    shape: str
    size: Vector
    colour: str


class PackedAudio(TypedDict):
    """The contents of a sound file, and its media type."""

    data: bytes
    type: str


class PackedMotion(TypedDict):
    """A recording as the browser plays it.

    Attributes:
        key: Identifies the poses. A page that already shows this key carries on playing.
        gap: The longest time between frames, in seconds, that may be interpolated.
        times: float64 [frames], in seconds.
        poses: float32 [frames, tracks, 7]: a position in metres from `replay_origin` and an xyzw
            quaternion, in OpenXR axes. The tracks are each actor's parts in order, then the props.
        origin: That point, in the recording's own coordinates.
        floor: The least extent of the floor around the origin, in metres.
    """

    name: str
    key: str
    duration: float
    rate: float
    gap: float
    times: bytes
    poses: bytes
    origin: Sequence[float]
    actors: list[PackedActor]
    audio: PackedAudio | None
    room: Room | None
    props: list[PackedProp]
    subtitles: Sequence[Subtitle]
    events: Sequence[Event]
    floor: NotRequired[float]


def pack_motion(recording: Recording, key: str) -> PackedMotion:
    """Pack a recording for the browser, leaving out frames if its poses would exceed 30 MB."""
    context, audio = recording.context, recording.context.audio
    tracks = [track for actor in recording.actors.values() for track in actor.parts.values()]
    tracks += [prop.track for prop in context.props]
    stride = math.ceil(len(recording.time) * len(tracks) * 28 / _MOST_POSE_BYTES)
    poses = np.stack([track.poses[::stride] for track in tracks], axis=1)
    poses[:, :, :3] -= (origin := replay_origin(recording))
    return {
        "name": recording.name,
        "key": key and f"{key} {recording.name}",
        "duration": recording.duration,
        "rate": recording.rate,
        "gap": longest_gap(recording) * stride,
        "times": recording.time[::stride].tobytes(),
        "poses": poses.astype(np.float32).tobytes(),
        "origin": origin.tolist(),
        "actors": [
            {"name": name, "parts": list(actor.parts)} for name, actor in recording.actors.items()
        ],
        "audio": {"data": audio.data, "type": audio.media_type} if audio else None,
        "room": context.room,
        "props": [from_attributes(PackedProp, prop) for prop in context.props],
        "subtitles": context.subtitles,
        "events": recording.events,
    }
