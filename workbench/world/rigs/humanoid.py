"""The bones that the workbench poses. They are those of VRM and Unity, with numbered fingers."""

import re
from collections.abc import Collection, Iterator

from workbench.errors import not_found

BODY_SIDES = ("left", "right")
SPINE = ("spine", "chest", "upper_chest")
LIMB_BONES = {"arm": ("upper_arm", "lower_arm", "hand"), "leg": ("upper_leg", "lower_leg", "foot")}
FINGER_NAMES = ("thumb", "index", "middle", "ring", "little")


def _parents() -> Iterator[tuple[str, str]]:
    trunk = ("hips", *SPINE, "neck", "head")
    yield from zip(trunk, ("", *trunk), strict=False)
    for side in BODY_SIDES:
        chains = [
            ("head", ["eye"]),
            ("upper_chest", ["shoulder", *LIMB_BONES["arm"]]),
            ("hips", [*LIMB_BONES["leg"], "toes"]),
            *((f"{side}_hand", [f"{finger}_{n}" for n in "123"]) for finger in FINGER_NAMES),
        ]
        for start, chain in chains:
            names = [f"{side}_{name}" for name in chain]
            yield from zip(names, (start, *names), strict=False)


HUMANOID = dict(_parents())
"""Each bone's parent, which is empty for the hips. A parent comes before its children."""


def humanoid_bone(name: object, *, has_metacarpals: bool = True) -> str | None:
    """Return the bone that a name such as `left_hand`, `LeftHand` or `leftIndexProximal` means.

    VRM 1 and Godot count a thumb from its metacarpal. VRM 0 and Unity call that bone proximal.
    """
    text = re.sub(r"[\s_]", "", str(name).lower())
    is_shifted = has_metacarpals and "thumb" in text
    first, second = ("metacarpal", "proximal") if is_shifted else ("proximal", "intermediate")
    text = text.replace(first, "1").replace(second, "2").replace("distal", "3")
    return next((bone for bone in HUMANOID if bone.replace("_", "") == text), None)


def checked_bone(name: object) -> str:
    """Return `humanoid_bone`, or raise an error that lists the bones."""
    if bone := humanoid_bone(name):
        return bone
    main_first = sorted(HUMANOID, key=lambda bone: bone[-1].isdigit())
    raise not_found("humanoid bone", name, main_first, most=25)


def parent_among(bone: str, present: Collection[str]) -> str:
    """Return a bone's nearest humanoid ancestor that is `present`, or an empty string."""
    parent = HUMANOID[bone]
    return parent if not parent or parent in present else parent_among(parent, present)


def missing_bones(present: Collection[str]) -> tuple[str, ...]:
    """Return the bones that a model still needs before it can be posed.

    A hand may float without an arm, and a model may have no legs at all.
    """
    needed = ["hips", "head"]
    needed += [f"{side}_upper_arm" for side in BODY_SIDES if f"{side}_hand" not in present]
    if any(bone.endswith((*LIMB_BONES["leg"], "toes")) for bone in present):
        needed += [f"{side}_upper_leg" for side in BODY_SIDES]
    return tuple(bone for bone in needed if bone not in present)
