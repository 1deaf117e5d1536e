"""Exports an audience's postures as animation clips, and its run as a schedule of those clips."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from workbench.characters.audience import codes
from workbench.characters.audience.as_recording import poses_and_looks
from workbench.characters.audience.behaviour import HeadTurn
from workbench.characters.audience.codes import CLUSTERED, CODES, GAZE, PARTS, STEP_SECONDS, TURNED
from workbench.characters.audience.rooms import Seating
from workbench.characters.clips.baking import bake
from workbench.characters.clips.gltf import glb_bytes
from workbench.characters.clips.layers import (
    BLEND_SECONDS,
    REST_CLIP,
    AnimationLayer,
    additive_layer,
    base_layer,
    layers_of,
)
from workbench.errors import InputError

_MOST_MEMBER_MINUTES = 10_000
_TURN_BLEND_SECONDS = 0.3
_LOOK_STEP, _FURTHEST_TURN = 5, 95
"""There is a clip for every `_LOOK_STEP` degrees that a head can turn to either side."""
_LOOKS = range(-_FURTHEST_TURN, _FURTHEST_TURN + 1, _LOOK_STEP)
_Posture = tuple[int, ...]
"""These are the indices of the head, arms, torso and legs in the seated figure's classes."""


def clips_of(postures: np.ndarray) -> bytes:
    """Return a .glb file with a clip for each code, and every clip that a schedule can name.

    `postures` [postures, 4] are the head, arms, torso and legs codes of an audience's model.
    """
    repertoire = codes.seated_repertoire()
    clips, names = {REST_CLIP: bake(repertoire)}, defaultdict(list)
    for part, poses in enumerate(repertoire.classes):
        for index, pose in enumerate(poses):
            if (name := _code_clip(part, index)) not in clips:
                clips[name] = bake(repertoire, [pose])
                names[PARTS[part]].append(name)
    layers = layers_of(repertoire, names, clips)
    for name, posture in _posture_clips(postures).items():
        held = [repertoire.classes[part][n] for part, n in zip(CLUSTERED, posture, strict=True)]
        clips[name] = bake(repertoire, held)
    clips |= {_look_clip(look): bake(repertoire, look=math.radians(look)) for look in _LOOKS}
    about = {"layers": layers, "schedule_layers": _schedule_layers(postures)}
    return glb_bytes(clips, {"format": 1, "blend_seconds": BLEND_SECONDS, **about})


def check_schedule_size(members: int, steps: int) -> None:
    """Refuse a run whose schedule would be too large for a game to load."""
    if members * steps * STEP_SECONDS > 60 * _MOST_MEMBER_MINUTES:
        raise InputError(
            f"A schedule takes up to {_MOST_MEMBER_MINUTES:,} minutes between its members, which "
            f"is {_MOST_MEMBER_MINUTES // members} minutes for {members}. Make the run shorter."
        )


def schedule_of(
    seating: Seating, postures: np.ndarray, history: np.ndarray, turns: Sequence[HeadTurn]
) -> dict[str, Any]:
    """Return each member's seat, and the clips that they play, ready for JSON.

    `postures` are as in `clips_of`, and `history` is as in `recording_of`.
    """
    poses, seconds = codes.poses_of(history), len(history) * STEP_SECONDS
    if not seconds:
        raise InputError("Nothing has happened yet. Run the audience first.")
    check_schedule_size(len(seating.seats), len(history))
    turns_of = defaultdict(list)
    for turn in turns:
        turns_of[turn.member].append(turn)
    members = []
    for member, (seat, yaw) in enumerate(zip(seating.seats, np.radians(seating.yaws), strict=True)):
        facing = np.array([-np.sin(yaw), 0, -np.cos(yaw)])
        members.append(
            {
                "member": member + 1,
                "position": (seat.round(3) + 0).tolist(),
                "facing": (facing.round(3) + 0).tolist(),
                "clips": _member_clips(seating, member, poses, turns_of[member]),
            }
        )
    return {
        "format": 1,
        "seconds": seconds,
        "speaker": [round(float(metres), 3) for metres in seating.speaker],
        "layers": _schedule_layers(postures),
        "members": members,
    }


def _member_clips(
    seating: Seating, member: int, poses: np.ndarray, turns: Sequence[HeadTurn]
) -> list[dict[str, Any]]:
    """Return the clips that one member plays, in the order in which they start."""
    seconds = len(poses) * STEP_SECONDS
    edges = np.round([(turn.time, turn.time + turn.seconds) for turn in turns], 3).ravel()
    starts = np.union1d(
        np.arange(len(poses)) * STEP_SECONDS, edges[(edges > 0) & (edges < seconds)]
    )
    # Times are rounded to milliseconds, so each clip is chosen from just after its start.
    choices, looks = poses_and_looks(seating, member, poses, turns, starts + 0.0006)
    blends = np.where(np.isin(starts, edges), _TURN_BLEND_SECONDS, BLEND_SECONDS) * (starts > 0)
    looks = np.clip(np.round(looks / _LOOK_STEP) * _LOOK_STEP, _LOOKS[0], _LOOKS[-1]).astype(int)
    names = {
        "posture": [_posture_clip(tuple(row)) for row in choices[:, CLUSTERED].tolist()],
        "gaze": [_code_clip(GAZE, index) for index in choices[:, GAZE].tolist()],
        "look": [*map(_look_clip, looks.tolist())],
    }
    entries = []
    playing: dict[str, dict[str, Any]] = {}
    for row, (start, blend) in enumerate(zip(starts.tolist(), blends.tolist(), strict=True)):
        for layer, clips in names.items():
            if row and clips[row] == clips[row - 1]:
                continue
            if row:
                playing[layer]["end"] = start
            entry = {
                "layer": layer,
                "clip": clips[row],
                "start": start,
                "end": seconds,
                "blend": blend,
            }
            playing[layer] = entry
            entries.append(entry)
    return entries


def _schedule_layers(postures: np.ndarray) -> list[AnimationLayer]:
    """Return a schedule's layers. Whole postures keep the hands on the desk or at the face."""
    gazes = [_code_clip(GAZE, index) for index in range(2 * len(CODES["gaze"]))]
    return [
        base_layer("posture", list(_posture_clips(postures))),
        additive_layer("gaze", [*dict.fromkeys(gazes)], ["Neck", "Head", "LeftEye", "RightEye"]),
        additive_layer("look", [*map(_look_clip, _LOOKS)], ["Neck"]),
    ]


def _posture_clips(postures: np.ndarray) -> dict[str, _Posture]:
    """Return the postures that a model can show, by the names of their clips.

    A head can be mirrored, and an event can raise or turn the head in any posture.
    """
    mirrored = len(CODES["head"])
    shown = {
        (index, *others)
        for head, *others in postures.tolist()
        for index in (head, head + mirrored, 0, TURNED, TURNED + mirrored)
    }
    return {_posture_clip(posture): posture for posture in sorted(shown)}


@cache
def _posture_clip(posture: _Posture) -> str:
    """Return a name such as `posture-H2A08T5L3_mirrored`."""
    head, suffix = _code_and_suffix(codes.HEAD, posture[0])
    return f"posture-{codes.name_of(np.array([head, *posture[1:]]))}{suffix}"


@cache
def _code_clip(part: int, index: int) -> str:
    """Return a name such as `arms-A08`, for an index into one of the seated figure's classes."""
    code, suffix = _code_and_suffix(part, index)
    return f"{PARTS[part]}-{CODES[PARTS[part]][code]}{suffix}"


def _code_and_suffix(part: int, index: int) -> tuple[int, str]:
    """Return the index of a pose's code, and `_mirrored` if the pose is not that code's own."""
    poses, code = codes.seated_repertoire().classes[part], index % len(CODES[PARTS[part]])
    return code, "" if poses[index] == poses[code] else "_mirrored"


def _look_clip(degrees: int) -> str:
    return f"look-{'left' if degrees > 0 else 'right'}_{abs(degrees)}" if degrees else "look-ahead"
