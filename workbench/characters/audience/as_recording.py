"""A run as a recording, and where the speaker looked in it."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from workbench.characters.audience.behaviour import HeadTurn
from workbench.characters.audience.codes import (
    GAZE,
    HEAD,
    PARTS,
    SEATED_HEAD,
    STEP_SECONDS,
    poses_of,
    seated,
)
from workbench.characters.audience.rooms import Seating
from workbench.characters.tracking import tracked
from workbench.errors import InputError
from workbench.motion.context import Context
from workbench.motion.recording import CHARACTER, Actor, Event, Recording
from workbench.motion.track import Track

Sightings = Sequence[tuple[float, ...]]
"""Each has a time, and the speaker's head as seven numbers."""
FURTHEST_LOOK, AVERTED = 75, 0.4
"""The most degrees turned to the speaker, and the share of that kept while looking away."""
_RATE, _MOST_MEMBERS, _MOST_MEMBER_MINUTES = 10, 100, 500
_FACING_DEGREES = 10


def glances(speaker: Sightings, seating: Seating) -> list[tuple[float, int | None, float, float]]:
    """The time, the member faced if any, and the head's degrees to the left and upwards."""
    if not speaker:
        return []
    rows = np.array(speaker)
    ahead, found = Rotation.from_quat(rows[:, 4:]).apply([0, 0, -1]), []
    for row, way in zip(rows, ahead, strict=True):
        ways = seating.seats + np.array([0, SEATED_HEAD, 0]) - row[1:4]
        nearness = ways @ way / np.linalg.norm(ways, axis=1)
        member = (
            int(nearness.argmax()) + 1
            if nearness.max() > np.cos(np.radians(_FACING_DEGREES))
            else None
        )
        yaw, pitch = np.degrees([np.arctan2(-way[0], -way[2]), np.arcsin(np.clip(way[1], -1, 1))])
        found.append((round(row[0], 2), member, round(yaw, 1), round(pitch, 1)))
    return found


def recording_of(
    name: str,
    seating: Seating,
    history: np.ndarray,
    turns: Sequence[HeadTurn],
    speaker: Sightings,
    events: Sequence[tuple[float, str]],
) -> Recording:
    """`history` is [steps, members, each part's code and then whether the head leans right]."""
    poses, (steps, members) = poses_of(history[..., :-1], history[..., -1]), history.shape[:2]
    if not steps:
        raise InputError("Nothing has happened yet. Run the audience first.")
    if members > _MOST_MEMBERS or members * steps * STEP_SECONDS > 60 * _MOST_MEMBER_MINUTES + 600:
        raise InputError(
            f"A recording takes up to {_MOST_MEMBERS} members, and {_MOST_MEMBER_MINUTES} minutes "
            "between them. The postures and the log can still be exported."
        )
    frames = np.repeat(np.arange(steps), round(STEP_SECONDS * _RATE))
    time, repertoire = np.arange(len(frames)) / _RATE, seated()
    rows = np.array(speaker or [(0, *seating.speaker, 0, 0, 0, 1)])
    head = rows[np.maximum(np.searchsorted(rows[:, 0], time, "right") - 1, 0), 1:]
    actors = {CHARACTER: Actor({"head": Track(head[:, :3], head[:, 3:])})}
    bearings = np.clip(seating.bearings(*seating.speaker[::2]), -FURTHEST_LOOK, FURTHEST_LOOK)
    for member, (seat, yaw) in enumerate(zip(seating.seats, seating.yaws, strict=True)):
        choices = poses[frames, member]
        look = bearings[member] * np.where(choices[:, GAZE] % 4, AVERTED, 1)
        for turn in (turn for turn in turns if turn.member == member):
            during = (time >= turn.time) & (time < turn.time + turn.seconds)
            look[during], choices[during, HEAD], choices[during, GAZE] = turn.degrees, 0, 0
        parts = tracked(repertoire, choices, _RATE, seat, np.radians(yaw), np.radians(look))
        codes = {f"{part}_code": 1.0 + history[frames, member, n] for n, part in enumerate(PARTS)}
        actors[f"member{member + 1:0{len(str(members))}}"] = Actor(parts, codes)
    happened = tuple(Event(min(at, time[-1]), what) for at, what in events)
    metadata = {"simulated": True, "height": SEATED_HEAD}
    return Recording(name, time, actors, happened, metadata, Context(seating.room))
