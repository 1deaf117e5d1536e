"""Decides which node of a model is each humanoid bone.

A VRM file says so itself. Otherwise the names come first, and the hierarchy and the shape of the
model check them and fill the gaps. The user's corrections override both, and help to fill gaps.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.world.rigs.bind_pose import BindPose
from workbench.world.rigs.bone_names import read_bone_name
from workbench.world.rigs.gap_filling import GapFiller
from workbench.world.rigs.humanoid import BODY_SIDES, FINGER_NAMES, HUMANOID, humanoid_bone

_OTHER_SIDE = {"left": "right", "right": "left"}


def match_bones(
    pose: BindPose, extensions: Mapping[str, Any], corrections: Mapping[str, int | None]
) -> dict[str, int]:
    """Return the node of each humanoid bone that is found. A correction of None is no node."""
    if declared := _vrm_bones(extensions, len(pose.nodes)):
        bones = _corrected(declared, corrections)
    else:
        named = _NamedBones(pose)
        filler = GapFiller(
            pose, named.without_fingers(), named.of_kind("spine") + named.of_kind("neck")
        )
        known = _corrected(_facing_its_toes(pose, named.bones()), corrections)
        bones = _corrected(filler.filled(known), corrections)
        bones = _corrected(named.fingers(bones) | bones, corrections)
    return {bone: bones[bone] for bone in HUMANOID if bone in bones}


def _corrected(bones: Mapping[str, int], corrections: Mapping[str, int | None]) -> dict[str, int]:
    """Return the bones with the corrections made, and with no node used twice."""
    given = {bone: node for bone, node in corrections.items() if node is not None}
    kept = {bone: node for bone, node in bones.items() if bone not in corrections}
    owners = {node: bone for bone, node in (kept | given).items()}
    return {bone: node for node, bone in owners.items()}


def _vrm_bones(extensions: Mapping[str, Any], node_count: int) -> dict[str, int]:
    """Return the table of a VRM 1 or VRM 0 file. A damaged table counts as none."""
    is_new = "VRMC_vrm" in extensions
    try:
        table = extensions["VRMC_vrm" if is_new else "VRM"]["humanoid"]["humanBones"]
        rows = table.items() if is_new else [(row["bone"], row) for row in table]
        nodes = {humanoid_bone(name, has_metacarpals=is_new): row["node"] for name, row in rows}
    except (LookupError, TypeError, AttributeError):
        return {}
    return {b: n for b, n in nodes.items() if b and type(n) is int and 0 <= n < node_count}


class _NamedBones:
    """The bones that a model's names point to."""

    def __init__(self, pose: BindPose) -> None:
        self._pose = pose
        # Rigify exports its controls too, but only its DEF bones move the mesh.
        deforming = [n for n in pose.candidates if pose.nodes[n].name.startswith("DEF-")]
        nodes = deforming if len(deforming) > 8 else pose.candidates
        self._names = {n: read_bone_name(pose.nodes[n].name) for n in nodes}
        usable = [n for n in nodes if not self._names[n].is_helper]
        # A prefix that all of the bones share, such as "Top_", is no sign of a helper.
        self._usable = usable if len(usable) > 0.05 * len(nodes) else nodes

    def of_kind(self, kind: str, side: str = "") -> list[int]:
        """Return the nodes that have this kind of name, with the likeliest first."""
        pose, names = self._pose, self._names
        return sorted(
            (n for n in self._usable if names[n][:2] == (kind, side)),
            key=lambda n: (
                not pose.total_load[n],
                n not in pose.joints,
                names[n].other_words,
                len(pose.ancestors[n]),
                pose.nodes[n].name,
            ),
        )

    def without_fingers(self) -> list[int]:
        """Return the nodes that may be joints of the trunk or a limb, with parents first."""
        names = self._names
        return [n for n in self._usable if not (names[n].kind in FINGER_NAMES and names[n].side)]

    def bones(self) -> dict[str, int]:
        """Return the bones that have telling names, apart from the spine and the fingers."""
        found = {kind: self.of_kind(kind) for kind in ("hips", "neck", "head")}
        for side in BODY_SIDES:
            found |= {f"{side}_{bone}": nodes for bone, nodes in self._sided(side).items()}
        return {bone: nodes[0] for bone, nodes in found.items() if nodes}

    def fingers(self, bones: Mapping[str, int]) -> dict[str, int]:
        """Return the named finger bones that are near their hands."""
        pose, found = self._pose, dict[str, int]()
        for side in BODY_SIDES:
            if (hand := bones.get(f"{side}_hand")) is None:
                continue
            away = np.linalg.norm(pose.places - pose.places[hand], axis=1)
            reach = away[bones.get("head", hand)]
            for finger in FINGER_NAMES:
                near = [
                    n
                    for either in BODY_SIDES
                    for n in self.of_kind(finger, either)
                    if away[n] < 0.5 * reach and n not in bones.values()
                ]
                fewest = min((self._names[n].other_words for n in near), default=0)
                # Unreal adds bones such as "index_01_bulge", and Unity one word for every joint.
                chain = [n for n in near if self._names[n].other_words == fewest]
                chain.sort(key=lambda n: away[n])
                # Of four bones that move the mesh, the first is in the palm.
                chain = chain[1:] if len(chain) > 3 and pose.load[chain[3]] else chain
                found |= {f"{side}_{finger}_{i}": n for i, n in enumerate(chain[:3], 1)}
        return found

    def _sided(self, side: str) -> dict[str, list[int]]:
        """Return the choices for each bone of one side."""
        kinds = ("eye", "upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot", "toes")
        found = {kind: self.of_kind(kind, side) for kind in kinds}
        clavicle, shoulder, arm, leg, hip = (
            self.of_kind(kind, side) for kind in ("clavicle", "shoulder", "arm", "leg", "hips")
        )
        # Mixamo's "Arm" is the upper arm, and its "Leg" is the lower leg. Several are a chain.
        for limb, plain in (("arm", arm), ("leg", leg)):
            if len(plain) == 1 or not found[f"upper_{limb}"]:
                bone = f"lower_{limb}" if found[f"upper_{limb}"] else f"upper_{limb}"
                found[bone] = found[bone] or plain
        # Some tools name a bone after the joint that it starts at.
        if not found["upper_arm"] and (clavicle or found["lower_arm"]):
            found["upper_arm"], shoulder = shoulder, []
        found["upper_leg"] = found["upper_leg"] or hip
        return found | {"shoulder": clavicle or shoulder}


def _facing_its_toes(pose: BindPose, bones: dict[str, int]) -> dict[str, int]:
    """Return the bones with their sides swapped if the toes would otherwise point backwards."""
    needed = ("left_upper_leg", "left_foot", "right_foot", "left_toes", "right_toes")
    if not bones.keys() >= set(needed):
        return bones
    hip, left, right, left_toes, right_toes = (pose.places[bones[bone]] for bone in needed)
    forward = np.cross(hip - (left + right) / 2, right - left)
    toes = left_toes - left + right_toes - right
    if forward @ toes > -0.3 * np.linalg.norm(forward) * np.linalg.norm(toes):
        return bones
    parts = {bone: bone.partition("_") for bone in bones}
    return {_OTHER_SIDE.get(a, a) + b + c: bones[bone] for bone, (a, b, c) in parts.items()}
