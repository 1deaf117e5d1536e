"""The posture codes of Kang and others. A posture is a row with each part's index, from 0."""

import re
from dataclasses import replace
from functools import cache

import numpy as np

from workbench.characters.poses import POSE_KEYS, Pose, Repertoire, read_pose, read_rest
from workbench.errors import InputError
from workbench.formats.section import TomlSection
from workbench.resources import resource_folder

STEP_SECONDS = 2.0
CODES = {
    "head": tuple(f"H{n}" for n in range(1, 7)),
    "gaze": tuple(f"G{n}" for n in range(1, 5)),
    "arms": tuple(f"A{n:02}" for n in range(1, 18)),
    "torso": tuple(f"T{n}" for n in range(1, 6)),
    "legs": tuple(f"L{n}" for n in range(1, 4)),
}
PARTS = tuple(CODES)
HEAD, GAZE, ARMS, TORSO, LEGS = range(5)
CLUSTERED = [HEAD, ARMS, TORSO, LEGS]
"""These parts make up a posture when a model is fitted. The gaze is drawn separately."""
TURNED, ASIDE = 1, 3
"""These are the indices of the head code H2 and the gaze code G4."""
FOLDER = resource_folder("sample_data") / "audience"
DESK, SEATED_HEAD = 0.74, 1.18
"""These are heights above the floor, in metres."""


def name_of(posture: np.ndarray) -> str:
    """Return a name such as `H1A08T5L3` for the indices of the head, arms, torso and legs."""
    return "".join(CODES[PARTS[part]][n] for part, n in zip(CLUSTERED, posture, strict=True))


def posture_named(name: str) -> list[int]:
    """Return the indices of the head, arms, torso and legs in a name such as `H1A08T5L3`."""
    found = re.fullmatch(r"(H[1-6])(A0[1-9]|A1[0-7])(T[1-5])(L[1-3])", str(name))
    if not found:
        raise InputError(f"A posture is written like H1A08T5L3 (found {name!r:.40}).")
    return [int(code[1:]) - 1 for code in found.groups()]


def facing(postures: np.ndarray) -> np.ndarray:
    """Return whether the gaze is on the speaker, for `postures` [..., parts]."""
    return np.asarray(postures[..., GAZE] == 0)


def fidgeting(postures: np.ndarray) -> np.ndarray:
    """Return whether a member is fidgeting, for `postures` [..., parts].

    Fidgeting is touching the face or neck or tapping the desk (A12 to A17), or joggling a leg (L3).
    """
    return np.asarray((postures[..., ARMS] >= 11) | (postures[..., LEGS] == 2))


def touching_head(postures: np.ndarray) -> np.ndarray:
    """Return whether a hand is at the head or neck, for `postures` [..., parts].

    Those are the codes A04, A07, A08 and A12 to A16.
    """
    return np.isin(postures[..., ARMS] + 1, (4, 7, 8, 12, 13, 14, 15, 16))


@cache
def seated_repertoire() -> Repertoire:
    """Return the seated figure's poses. Those of the head and gaze come again, mirrored."""
    top, classes = TomlSection.read(FOLDER / "postures.toml", ("rest", *PARTS)), []
    for part, codes in CODES.items():
        poses = []
        for code in codes:
            section = top.section(part, codes).section(code, ("name", *POSE_KEYS))
            poses.append(read_pose(section, f"{code} {section.text('name')}"))
        classes.append((*poses, *map(_mirrored, poses * (part in ("head", "gaze")))))
    return Repertoire(read_rest(top), tuple(classes), DESK)


def poses_of(history: np.ndarray) -> np.ndarray:
    """Convert postures to indices [..., parts] into the classes of `seated_repertoire`.

    `history` [..., parts + 1] has each part's code, and then whether the head is mirrored.
    """
    mirrored = [len(CODES["head"]), len(CODES["gaze"]), 0, 0, 0]
    return history[..., :-1] + history[..., -1:] * mirrored


def _mirrored(pose: Pose) -> Pose:
    """Return `pose` with the head and the eyes turned to the other side."""
    yaws_and_roll = (9, 11, 13)
    body = tuple(-value if n in yaws_and_roll else value for n, value in enumerate(pose.body))
    return replace(pose, body=body)
