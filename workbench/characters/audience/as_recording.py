"""Converts an audience's run to a recording, and works out where the speaker looked."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from workbench.characters.audience import codes
from workbench.characters.audience.behaviour import HeadTurn
from workbench.characters.audience.codes import GAZE, HEAD, PARTS, SEATED_HEAD, STEP_SECONDS
from workbench.characters.audience.rooms import Seating
from workbench.characters.tracking import tracked
from workbench.errors import InputError
from workbench.motion.angles import direction_yaw
from workbench.motion.context import Context
from workbench.motion.recording import CHARACTER, Actor, Event, Recording
from workbench.motion.track import Track

SpeakerPoses = Sequence[tuple[float, ...]]
"""Each row has a time, and then the position and quaternion of the speaker's head."""
FURTHEST_LOOK, AVERTED = 75, 0.4
"""A head turns up to this many degrees to the speaker, and this share of it if looking away."""
_RATE, _MOST_MEMBERS, _MOST_MEMBER_MINUTES = 10, 100, 500
_FACING_DEGREES = 10


def glances(
    speaker: SpeakerPoses, seating: Seating
) -> list[tuple[float, int | None, float, float]]:
    """Describe each pose of the speaker's head, for the log.

    Returns:
        For each pose, the time, the number of the member faced or None, and the head's yaw and
        pitch in degrees.
    """
    if not speaker:
        return []
    rows = np.array(speaker)
    ahead, found = Rotation.from_quat(rows[:, 4:]).apply([0, 0, -1]), []
    for row, direction in zip(rows, ahead, strict=True):
        nearest, cosine = seating.faced_from(row[1:4], direction)
        member = nearest + 1 if cosine > np.cos(np.radians(_FACING_DEGREES)) else None
        yaw, pitch = np.degrees([direction_yaw(direction), np.arcsin(np.clip(direction[1], -1, 1))])
        found.append((round(row[0], 2), member, round(yaw, 1), round(pitch, 1)))
    return found


def poses_and_looks(
    seating: Seating, member: int, poses: np.ndarray, turns: Sequence[HeadTurn], time: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Find how a member sits at some moments, including the head turns between steps.

    Args:
        seating: The room's seats.
        member: The member's index.
        poses: Everyone's poses [steps, members, parts], from `poses_of`.
        turns: Head turns, of which only this member's are used.
        time: The rising seconds [moments].

    Returns:
        The poses [moments, parts], and the degrees [moments] that the member looks to their left.
    """
    choices = poses[(time // STEP_SECONDS).astype(int), member]
    bearing = seating.bearings(*seating.speaker[::2])[member]
    look = np.clip(bearing, -FURTHEST_LOOK, FURTHEST_LOOK) * np.where(
        choices[:, GAZE] % 4, AVERTED, 1
    )
    for turn in (turn for turn in turns if turn.member == member):
        during = slice(*np.searchsorted(time, [turn.time, turn.time + turn.seconds]))
        look[during], choices[during, HEAD], choices[during, GAZE] = turn.degrees, 0, 0
    return choices, look


def recording_of(
    name: str,
    seating: Seating,
    history: np.ndarray,
    turns: Sequence[HeadTurn],
    speaker: SpeakerPoses,
    events: Sequence[tuple[float, str]],
) -> Recording:
    """Build a recording in which the members are the people and the speaker is the character.

    `history` is [steps, members, parts + 1]: each part's code, and then whether the head is
    mirrored to the right.
    """
    poses, (steps, members) = codes.poses_of(history), history.shape[:2]
    if not steps:
        raise InputError("Nothing has happened yet. Run the audience first.")
    if members > _MOST_MEMBERS or members * steps * STEP_SECONDS > 60 * _MOST_MEMBER_MINUTES + 600:
        raise InputError(
            f"A recording takes up to {_MOST_MEMBERS} members, and {_MOST_MEMBER_MINUTES} minutes "
            "between them. The postures and the log can still be exported."
        )
    frames = np.repeat(np.arange(steps), round(STEP_SECONDS * _RATE))
    time, repertoire = np.arange(len(frames)) / _RATE, codes.seated_repertoire()
    rows = np.array(speaker or [(0, *seating.speaker, 0, 0, 0, 1)])
    head = rows[np.maximum(np.searchsorted(rows[:, 0], time, "right") - 1, 0), 1:]
    actors = {CHARACTER: Actor({"head": Track(head[:, :3], head[:, 3:])})}
    for member, (seat, yaw) in enumerate(zip(seating.seats, seating.yaws, strict=True)):
        choices, look = poses_and_looks(seating, member, poses, turns, time)
        parts = tracked(repertoire, choices, _RATE, seat, np.radians(yaw), np.radians(look))
        channels = {f"{p}_code": 1.0 + history[frames, member, n] for n, p in enumerate(PARTS)}
        actors[f"member{member + 1:0{len(str(members))}}"] = Actor(parts, channels)
    happened = tuple(Event(min(at, time[-1]), what) for at, what in events)
    metadata = {"simulated": True, "height": SEATED_HEAD}
    return Recording(name, time, actors, happened, metadata, Context(seating.room))
