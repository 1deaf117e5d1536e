"""Works out a BVH rig's body: which joint is which part, which way it faces, and its scale."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.errors import InputError, listing, number_text
from workbench.logs.columns.names import parse_name
from workbench.logs.findings import Findings
from workbench.logs.formats.skeletons import nearest_axis
from workbench.logs.mapping import METRES

_USUAL_HEIGHT = 1.6
_ARM = ("hand", "elbow", "shoulder")
_LEG = ("ankle", "knee", "hip")


def rig_to_body(
    file: str,
    joints: Sequence[tuple[str, int | None]],
    rest: np.ndarray,
    poses: np.ndarray,
    findings: Findings,
) -> tuple[dict[str, np.ndarray], str | float]:
    """Return the poses of a rig's body parts, and its unit of length.

    Args:
        file: The file's name, for messages.
        joints: Each joint's name and its parent's index.
        rest: Each joint's position in the rest pose [joints, 3].
        poses: Each joint's position and quaternion in the room's frame [frames, joints, 7].
        findings: Gets the guesses.

    Returns:
        The poses [frames, 7] by part, with +Y up and each part facing its own -Z, and the unit as a
        name or in metres.
    """
    from scipy.spatial.transform import Rotation

    parts = _match_parts(file, joints)
    shown = [part for part in ("head", "torso", "left_hand", "right_hand") if part in parts]
    what = "Joints: " + ", ".join(f"{part} is {_joint_name(joints, parts[part])}" for part in shown)
    findings.guessed("parts", what, "judged by the joints' names and their places in the skeleton")
    up = nearest_axis(rest[parts["head"]] - rest[0])
    sides = [(p, p.replace("left", "right")) for p in parts if p.startswith("left")]
    across = sum((rest[parts[r]] - rest[parts[p]] for p, r in sides if r in parts), np.zeros(3))
    across -= up * (across @ up)
    right = nearest_axis(across) if across.any() else -np.roll(np.abs(up), -1)
    facing = Rotation.from_matrix(np.column_stack([right, up, np.cross(right, up)]))
    upright = Rotation.identity()
    if nearest_axis(np.median(poses[:, parts["head"], :3] - poses[:, 0, :3], axis=0))[2] > 0:
        upright = Rotation.from_euler("x", -90, degrees=True)
        findings.guessed(
            "axes", "+Z is up", "the head is mostly in that direction from the skeleton's root"
        )
    body = {}
    for part, place in parts.items():
        rotation = upright * Rotation.from_quat(poses[:, place, 3:]) * facing
        body[part] = np.hstack([upright.apply(poses[:, place, :3]), rotation.as_quat()])
    lowest = upright.apply(poses[0, :, :3])[:, 1].min()
    has_legs = "left_ankle" in parts
    height = max(body["head"][0, 1] - lowest * has_legs, np.ptp(rest @ up), 1e-9)
    return body, _guess_unit(float(height), findings)


def _match_parts(file: str, joints: Sequence[tuple[str, int | None]]) -> dict[str, int]:
    """Return the index of the joint for each body part.

    Rigs disagree on the names along a limb, so a limb is counted back from its end.
    """
    named: dict[str, int] = {}
    for place, (name, _) in enumerate(joints):
        if name and (found := parse_name(re.sub(r".*:", "", name))).may_be_pose:
            sided = found.part.endswith("hand") and "hand" not in name.lower()
            named.setdefault("" if sided else found.part, place)

    def end(*choices: str, beyond: str) -> int | None:
        """Return the first of these parts that is named, or else the child of joint `beyond`."""
        after = [p for p, (_, up) in enumerate(joints) if beyond in named and up == named[beyond]]
        return next(iter([named[part] for part in choices if part in named] + after), None)

    head = end("head", beyond="neck")
    if head is None:
        raise InputError(
            f"{file} has no head or neck. It has {listing(n for n, _ in joints if n)}."
        )
    parts = {"head": head, "hips": named.get("hips", 0)}
    spine = _chain_to_root(joints, head)
    for side in ("left", "right"):
        hand = end(f"{side}_hand", f"{side}_wrist", beyond=f"{side}_elbow")
        for names, tip in ((_ARM, hand), (_LEG, end(f"{side}_ankle", f"{side}_foot", beyond=""))):
            limb = [] if tip is None else _chain_to_root(joints, tip)
            parts |= {f"{side}_{name}": place for name, place in zip(names, limb, strict=False)}
            if names is _ARM and (shared := [place for place in limb if place in spine]):
                parts["torso"] = shared[0] if shared[0] != named.get("neck") else shared[-1]
    return parts | {part: named[part] for part in ("neck",) if part in named}


def _chain_to_root(joints: Sequence[tuple[str, int | None]], tip: int) -> list[int]:
    """Return the joints' indices from `tip` to the root, without those that only twist a bone."""
    chain, place = [tip], joints[tip][1]
    while place is not None:
        if not re.search("twist|roll", joints[place][0], re.IGNORECASE):
            chain.append(place)
        place = joints[place][1]
    return chain


def _joint_name(joints: Sequence[tuple[str, int | None]], place: int) -> str:
    name, parent = joints[place]
    return name or f"the end of {joints[parent or 0][0]}"


def _guess_unit(height: float, findings: Findings) -> str | float:
    """Return the unit that makes `height` a person's height: a name, or else metres per unit."""
    evidence = f"the head is {number_text(height, 3)} units above the feet"
    for unit, metres in METRES.items():
        if 1 < height * metres < 2.1:
            findings.guessed("unit", f"Lengths are in {unit}", evidence)
            return unit
    scale = float(f"{_USUAL_HEIGHT / height:.3g}")
    findings.guessed("unit", f"A unit is {scale} m", f"{evidence}, which fits no usual unit")
    return scale
