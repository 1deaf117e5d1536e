"""The humanoid skeleton in its T-pose, in the workbench's axes, in which the figure faces -Z.

The bones have the names of Godot's `SkeletonProfileHumanoid`, and their lengths are those of the
browser's figure. No bone is rotated in the T-pose.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

SIDES = {"Left": -1, "Right": 1}
"""Each side of the body has a sign on the X axis."""
ARM, LEG = ("UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot")
FINGERS, PHALANGES = ("Index", "Middle", "Ring", "Little"), ("Proximal", "Intermediate", "Distal")


class Bone(NamedTuple):
    """A bone's parent, which is empty for the root, and its offset [3] from it in metres."""

    parent: str
    offset: np.ndarray


def _bones() -> Iterator[tuple[str, str, tuple[float, float, float]]]:
    """Yield each bone's name, parent and offset. A parent comes before its children."""
    yield "Root", "", (0, 0, 0)
    yield "Hips", "Root", (0, 0.95, 0)
    yield "Spine", "Hips", (0, 0.07, 0)
    yield "Chest", "Spine", (0, 0.07, 0)
    yield "UpperChest", "Chest", (0, 0.18, 0)
    yield "Neck", "UpperChest", (0, 0.17, 0)
    yield "Head", "Neck", (0, 0.05, 0)
    for side, x in SIDES.items():
        yield f"{side}Eye", "Head", (x * 0.038, 0.096, -0.096)
        yield f"{side}Shoulder", "UpperChest", (x * 0.03, 0.13, 0)
        yield f"{side}UpperArm", f"{side}Shoulder", (x * 0.15, 0, 0)
        yield f"{side}LowerArm", f"{side}UpperArm", (x * 0.29, 0, 0)
        yield f"{side}Hand", f"{side}LowerArm", (x * 0.27, 0, 0)
        yield f"{side}ThumbMetacarpal", f"{side}Hand", (x * 0.018, -0.006, -0.02)
        yield f"{side}ThumbProximal", f"{side}ThumbMetacarpal", (x * 0.022, 0, -0.018)
        yield f"{side}ThumbDistal", f"{side}ThumbProximal", (x * 0.02, 0, -0.014)
        for number, finger in enumerate(FINGERS):
            first, second, third = (f"{side}{finger}{phalanx}" for phalanx in PHALANGES)
            yield first, f"{side}Hand", (x * 0.078, 0, 0.018 * number - 0.027)
            yield second, first, (x * 0.034, 0, 0)
            yield third, second, (x * 0.024, 0, 0)
        yield f"{side}UpperLeg", "Hips", (x * 0.08, -0.05, 0)
        yield f"{side}LowerLeg", f"{side}UpperLeg", (0, -0.42, 0)
        yield f"{side}Foot", f"{side}LowerLeg", (0, -0.415, 0)
        yield f"{side}Toes", f"{side}Foot", (0, -0.045, -0.11)


BONES = {name: Bone(parent, np.array(offset, float)) for name, parent, offset in _bones()}


def ancestry(name: str) -> list[str]:
    """Return a bone's name, followed by those of its parent and so on to the root."""
    return [name, *ancestry(BONES[name].parent)] if name else []


def t_pose_position(name: str) -> np.ndarray:
    """Return a bone's position [3] in the T-pose, in metres from the floor under the hips."""
    return np.sum([BONES[bone].offset for bone in ancestry(name)], axis=0)
