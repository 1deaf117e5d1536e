"""Writes humanoid GLB files as different tools would, with a box on each bone."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from tests.gltf_files import GltfFile
from workbench.world.rigs.humanoid import HUMANOID, parent_among

_TRUNK = ["hips", "spine", "chest", "upper_chest", "neck", "head"]
_SIDED = [
    "eye",
    "shoulder",
    "upper_arm",
    "lower_arm",
    "hand",
    "upper_leg",
    "lower_leg",
    "foot",
    "toes",
]
_FINGERS = ["thumb", "index", "middle", "ring", "little"]
# Each tool has a prefix, its sides, its trunk, its sided bones, a finger's joint and its fingers.
NAMINGS = {
    "mixamo": "mixamorig1: Left,Right Hips,Spine,Spine1,Spine2,Neck,Head "
    "{s}Eye,{s}Shoulder,{s}Arm,{s}ForeArm,{s}Hand,{s}UpLeg,{s}Leg,{s}Foot,{s}ToeBase "
    "{s}Hand{f}{n} Thumb,Index,Middle,Ring,Pinky",
    "unity": " Left,Right Hips,Spine,Chest,UpperChest,Neck,Head {s}Eye,{s}Shoulder,{s}UpperArm,"
    "{s}LowerArm,{s}Hand,{s}UpperLeg,{s}LowerLeg,{s}Foot,{s}Toes "
    "{s}{f}{word} Thumb,Index,Middle,Ring,Little",
    "unreal": " l,r pelvis,spine_01,spine_02,spine_03,neck_01,head eye_{s},clavicle_{s},"
    "upperarm_{s},lowerarm_{s},hand_{s},thigh_{s},calf_{s},foot_{s},ball_{s} "
    "{f}_0{n}_{s} thumb,index,middle,ring,pinky",
    "vroid": "J_Bip_ L,R C_Hips,C_Spine,C_Chest,C_UpperChest,C_Neck,C_Head {s}_FaceEye,"
    "{s}_Shoulder,{s}_UpperArm,{s}_LowerArm,{s}_Hand,{s}_UpperLeg,{s}_LowerLeg,{s}_Foot,"
    "{s}_ToeBase {s}_{f}{n} Thumb,Index,Middle,Ring,Little",
    "rigify": "DEF- L,R spine,spine.001,spine.002,spine.003,spine.004,spine.006 eye.{s},"
    "shoulder.{s},upper_arm.{s},forearm.{s},hand.{s},thigh.{s},shin.{s},foot.{s},toe.{s} "
    "{f}.0{n}.{s} thumb,f_index,f_middle,f_ring,f_pinky",
    "biped": "Bip001~ L,R Pelvis,Spine,Spine1,Spine2,Neck,Head {s}~Eye,{s}~Clavicle,{s}~UpperArm,"
    "{s}~Forearm,{s}~Hand,{s}~Thigh,{s}~Calf,{s}~Foot,{s}~Toe0 {s}~Finger{f}{more} 0,1,2,3,4",
    "creator": "CC_Base_ L,R Hip,Waist,Spine01,Spine02,NeckTwist01,Head {s}_Eye,{s}_Clavicle,"
    "{s}_Upperarm,{s}_Forearm,{s}_Hand,{s}_Thigh,{s}_Calf,{s}_Foot,{s}_ToeBase "
    "{s}_{f}{n} Thumb,Index,Mid,Ring,Pinky",
    "joints": " L,R Pelvis,Spine1,Spine2,Spine3,Neck,Head {s}_Eye,{s}_Collar,{s}_Shoulder,"
    "{s}_Elbow,{s}_Wrist,{s}_Hip,{s}_Knee,{s}_Ankle,{s}_Foot "
    "{s}_{f}{n} Thumb,Index,Middle,Ring,Pinky",
}
_CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
_TRIANGLES = np.array([corners for a, b, c, d in _FACES for corners in ((a, b, c), (a, c, d))])


@dataclass
class Style:
    """How a model is made. The namings `vrm0`, `vrm1` and `none` have meaningless names."""

    naming: str = "mixamo"
    seed: int = 0
    droop: float = 0
    turn: float = 180
    scale: float = 1
    legs: float = 1
    head: float = 1
    lacks: tuple[str, ...] = ()
    quirks: set[str] = field(default_factory=set)


def bone_name(naming, bone):
    if naming not in NAMINGS:
        return f"Knochen.{list(HUMANOID).index(bone) * 37 % 101:03}"
    prefix, sides, trunk, sided, joint, fingers = NAMINGS[naming].split(" ")
    names = dict(zip(_TRUNK + _SIDED, f"{trunk},{sided}".split(","), strict=True))
    side, part = bone.split("_", 1) if bone not in _TRUNK else ("", bone)
    words = {"s": sides.split(",")[side == "right"]}
    if part not in names:
        n, words["f"] = int(part[-1]), fingers.split(",")[_FINGERS.index(part[:-2])]
        words |= {
            "n": n,
            "more": n - 1 or "",
            "word": ["Proximal", "Intermediate", "Distal"][n - 1],
        }
    return (prefix + names.get(part, joint).format(**words)).replace("~", " ")


def _transform(rotation=None, place=(0, 0, 0), scale=1):
    matrix = np.eye(4)
    matrix[:3] = np.c_[scale * (np.eye(3) if rotation is None else rotation.as_matrix()), place]
    return matrix


def _turned(axis, degrees):
    return Rotation.from_euler(axis, degrees, degrees=True)


def _boxes(style):
    """Returns each bone's joint, its box's centre and its half size, in a T-pose that faces -Z."""
    hip, head = 0.9 * style.legs, 0.11 * style.head
    rows = {
        "hips": ([0, hip + 0.04, 0], [0, 0, 0], [0.15, 0.07, 0.09]),
        "spine": ([0, hip + 0.13, 0], [0, 0.05, 0], [0.13, 0.07, 0.08]),
        "chest": ([0, hip + 0.25, 0.01], [0, 0.05, 0], [0.145, 0.07, 0.09]),
        "upper_chest": ([0, hip + 0.37, 0.01], [0, 0.07, 0], [0.16, 0.09, 0.095]),
        "neck": ([0, hip + 0.55, 0.01], [0, 0.03, 0], [0.04, 0.05, 0.04]),
        "head": ([0, hip + 0.62, 0], [0, head, 0], [0.8 * head, head, 0.9 * head]),
    }
    thigh = (hip - 0.08) / 2
    right = {
        "eye": ([0.035, hip + 0.62 + head, -0.8 * head], [0, 0, 0], [0.012, 0.012, 0.015]),
        "shoulder": ([0.04, hip + 0.48, 0], [0.07, 0, 0], [0.07, 0.04, 0.05]),
        "upper_arm": ([0.18, hip + 0.48, 0], [0.14, 0, 0], [0.15, 0.04, 0.04]),
        "lower_arm": ([0.47, hip + 0.48, 0], [0.13, 0, 0], [0.13, 0.032, 0.034]),
        "hand": ([0.73, hip + 0.48, 0], [0.045, 0, 0], [0.045, 0.014, 0.04]),
        "upper_leg": ([0.09, hip, 0], [0, -thigh / 2, 0], [0.06, thigh / 2, 0.065]),
        "lower_leg": ([0.09, hip - thigh, 0], [0, -thigh / 2, 0], [0.048, thigh / 2, 0.05]),
        "foot": ([0.09, 0.08, 0], [0, -0.04, -0.03], [0.045, 0.04, 0.09]),
        "toes": ([0.09, 0.02, -0.12], [0, 0, -0.03], [0.045, 0.02, 0.03]),
    }
    for number, finger in enumerate(_FINGERS):
        x, z = (0.82, 0.02 * number - 0.05) if number else (0.75, -0.05)
        for n in range(3):
            joint = [x + 0.028 * n, hip + 0.48, z]
            right[f"{finger}_{n + 1}"] = (joint, [0.014, 0, 0], [0.014, 0.008, 0.008])
    for side, x in (("left", -1), ("right", 1)):
        for part, (joint, centre, half) in right.items():
            rows[f"{side}_{part}"] = (*np.multiply([joint, centre], [x, 1, 1]), half)
    return {bone: np.array(rows[bone], float) for bone in HUMANOID}


class GeneratedRig:
    """A model. `nodes` has each bone's index, and `corners` its box in the T-pose.

    `t_pose` has each bone's transform there, which takes its own coordinates to the T-pose's.
    """

    def __init__(self, style):
        self.style, self._random = style, np.random.default_rng(style.seed)
        quirks, boxes = style.quirks, _boxes(style)
        self.joints = {bone: rows[0] for bone, rows in boxes.items()}
        self.corners = {
            bone: j + centre + _CORNERS * half for bone, (j, centre, half) in boxes.items()
        }
        bones = [bone for bone in HUMANOID if not any(word in bone for word in style.lacks)]
        self._facing = _transform(_turned("y", style.turn), [0.3, 0, -0.2])
        self._facing[:, 0] *= -1 if "mirrored" in quirks else 1
        if "lying" in quirks:
            self._facing = _transform(_turned("x", 90)) @ self._facing
        armature = self._facing @ _transform(
            _turned("x", -90 * ("z_up" in quirks)), scale=style.scale
        )
        self._file = GltfFile()
        del self._file.json["scenes"]
        self._json, self._world, self._skinned = self._file.json["nodes"], [], []
        self.nodes, self.t_pose, self.twists, boxes_on = {}, {}, {}, []
        self._add("Armature", None, armature)
        for bone in bones:
            roll = Rotation.random(random_state=self._random) if style.seed else None
            self.t_pose[bone] = _transform(roll, self.joints[bone], style.scale)
            world = self._facing @ self._droop(bone) @ self.t_pose[bone]
            name, parent = (
                bone_name(style.naming, bone),
                self.nodes.get(parent_among(bone, bones), 0),
            )
            if "flat" in quirks:
                parent = 0
            elif "offsets" in quirks and bone.endswith(("hand", "lower_leg", "head")):
                parent = self._add(
                    f"Group{len(self._json)}", parent, world @ _transform(_turned("z", 70))
                )
            self.nodes[bone] = self._add(name, parent, world, is_joint=True)
            if "helpers" in quirks and bone.endswith(("lower_arm", "upper_leg")):
                along = _transform(place=boxes[bone][1]) @ self.t_pose[bone]
                twist = name + (".001" if style.naming == "rigify" else "Twist")
                above = parent if "flat" in quirks or style.seed % 2 else self.nodes[bone]
                placed = self._facing @ self._droop(bone) @ along
                self.twists[bone] = self._add(twist, above, placed, is_joint=True), along
                boxes_on.append((bone, self.twists[bone][0]))
            if "helpers" in quirks and bone.endswith(("hand", "foot", "head")):
                self._add(f"{name}_IK", 0, world, is_joint=True)
                self._add(f"{name}_end", self.nodes[bone], world, is_joint=True)
        boxes_on += [
            (bone, self.nodes[bone if bone in bones else parent_among(bone, bones)])
            for bone in HUMANOID
        ]
        self._add_meshes(boxes_on, armature)
        if "posed" in quirks:
            for bone, node in self.nodes.items():
                turn = Rotation.from_rotvec(
                    self._random.normal(0, 0.08 if bone == "hips" else 0.3, 3)
                )
                matrix = np.reshape(self._json[node]["matrix"], (4, 4)).T @ _transform(turn)
                self._json[node]["matrix"] = matrix.T.ravel().tolist()
        self._declare_vrm()

    def write(self, path):
        return self._file.save(path)

    def _droop(self, bone):
        """Returns the transform from the T-pose to the bind pose, whose arms may be lowered."""
        side = bone.partition("_")[0]
        if not any(word in bone for word in ("arm", "hand", *_FINGERS)):
            return np.eye(4)
        shoulder, degrees = self.joints[f"{side}_upper_arm"], self.style.droop
        turn = _turned("z", degrees if side == "left" else -degrees)
        return _transform(turn, shoulder) @ _transform(place=-shoulder)

    def _add(self, name, parent, world, is_joint=False):
        local = world if parent is None else np.linalg.inv(self._world[parent]) @ world
        self._json.append({"name": name, "matrix": local.T.ravel().tolist()})
        self._world.append(world)
        index = len(self._json) - 1
        if parent is not None:
            self._json[parent].setdefault("children", []).append(index)
        self._skinned += [index] * is_joint
        return index

    def _add_meshes(self, boxes_on, armature):
        quirks = self.style.quirks
        rigid = [
            row for row in boxes_on if "rigid" in quirks or ("hat" in quirks and row[0] == "head")
        ]
        for bone, node in rigid:
            self._add_mesh([(bone, node)], node, self._world[node], None)
        skinned = [row for row in boxes_on if row not in rigid]
        if "skins" in quirks and skinned:
            # A second mesh has coordinates and joints of its own, as quantised clothes do.
            clothes = [row for row in skinned if "leg" in row[0]]
            own = armature @ _transform(_turned("x", 90), [1, 2, 3], 4)
            self._add_mesh(
                clothes,
                0,
                own,
                sorted({self.nodes["hips"], *(n for _, n in clothes)}),
            )
            skinned = [row for row in skinned if row not in clothes]
        if skinned:
            self._add_mesh(skinned, 0, armature, self._skinned)

    def _add_mesh(self, boxes_on, parent, space, joints):
        points = [
            np.c_[self.corners[bone], np.ones(8)]
            @ (np.linalg.inv(space) @ self._facing @ self._droop(bone)).T
            for bone, _ in boxes_on
        ]
        triangles = np.concatenate([_TRIANGLES + 8 * n for n in range(len(points))])
        attributes = {"POSITION": self._file.accessor(np.concatenate(points)[:, :3])}
        node = self._json[self._add("Head" if joints else "Part", parent, self._world[parent])]
        if joints:
            first = np.repeat([joints.index(n) for _, n in boxes_on], 8)[:, None] * [1, 0, 0, 0]
            attributes["JOINTS_0"] = self._file.accessor(first, "u2")
            attributes["WEIGHTS_0"] = self._file.accessor(np.ones_like(first) * [1, 0, 0, 0])
            inverses = np.array([(np.linalg.inv(self._world[n]) @ space).T for n in joints])
            skin = {"joints": joints, "inverseBindMatrices": self._file.accessor(inverses)}
            node["skin"] = self._file.add("skins", skin)
        indices = self._file.accessor(triangles.ravel(), "u2")
        primitive = {"attributes": attributes, "indices": indices}
        node["mesh"] = self._file.add("meshes", {"primitives": [primitive]})

    def _declare_vrm(self):
        is_new, table = self.style.naming == "vrm1", {}
        for bone, node in self.nodes.items():
            name = bone_name("unity", bone)
            if is_new and "Thumb" in name:
                name = name.replace("Proximal", "Metacarpal").replace("Intermediate", "Proximal")
            table[name[0].lower() + name[1:]] = {"node": node}
        rows = table if is_new else [{"bone": name, **row} for name, row in table.items()]
        if self.style.naming.startswith("vrm"):
            extension = {"humanoid": {"humanBones": rows}}
            self._file.json["extensions"] = {"VRMC_vrm" if is_new else "VRM": extension}


def write_rig(path, **style):
    return GeneratedRig(Style(**style)).write(path)
