import json
import shutil
import subprocess
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.world.generated_rigs import NAMINGS, GeneratedRig, Style
from workbench.formats.gltf.reading import read_gltf
from workbench.world.avatar import Avatar
from workbench.world.rigs.bind_pose import composed
from workbench.world.rigs.bone_names import read_bone_name

SCRIPT = Path(__file__).with_name("pose_avatars.mjs")
TOOLS = [*NAMINGS, "vrm0", "vrm1", "none"]
ROUNDS = 3
SIDES = {"left": -1, "right": 1}
MAIN = ["hips", "head"] + [
    f"{side}_{part}"
    for side in SIDES
    for part in ("upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot")
]


def random_style(seed):
    random, naming = np.random.default_rng(seed), TOOLS[seed % len(TOOLS)]
    quirks = ["z_up", "posed", "offsets", "helpers", "skins", "hat"]
    # Without names, the hierarchy and the file's up are all that there is to go by.
    quirks += [] if naming == "none" else ["lying", "flat", "rigid"]
    chosen = {quirk for quirk in quirks if random.random() < (0.15 if quirk == "rigid" else 0.4)}
    if "rigid" in chosen:
        chosen -= {"posed"}
    # A "foot" after an "ankle" is known to be the toes only from the hierarchy.
    chosen -= {"none": {"hat"}, "joints": {"flat"}}.get(naming, set())
    optional = [["neck"], ["chest"], ["_1", "_2", "_3"], ["toes"], ["shoulder"], ["eye"]]
    return Style(
        naming,
        seed + 1,
        droop=random.choice([0, 45, 60]),
        turn=random.choice([0, 180, random.uniform(0, 360)]),
        scale=random.choice([1, 0.01, 100]),
        legs=random.uniform(0.9, 1.08),
        head=random.uniform(0.9, 1.2),
        lacks=tuple(word for words in optional if random.random() < 0.25 for word in words),
        quirks=chosen,
    )


def load(style, folder):
    made = GeneratedRig(style)
    content = read_gltf(made.write(folder / "made.glb"), 10_000)
    return made, Avatar("made", (), None, {}, (), "", lambda: content)


def part(position, rotation=None):
    return {"position": list(position), "rotation": rotation and rotation.as_quat().tolist()}


def turned(yaw=0, pitch=0, roll=0):
    return Rotation.from_euler("YXZ", [yaw, pitch, roll])


class Posed:
    """Where the browser puts the boxes of a generated model, worked out as a renderer would."""

    def __init__(self, made, avatar, answer):
        self.made, self._world = made, {}
        root = np.reshape(avatar.rig.placement, (4, 4)).T * answer["height"]
        root[3, 3] = 1
        for index, node in enumerate(avatar.read().nodes):
            own = composed(np.array(answer["nodes"][index]))
            self._world[index] = self._world.get(node.parent, root) @ own

    def motion(self, bone, twist=False):
        """Returns the transform from the T-pose to where a bone, or its twist bone, now is."""
        node, start = (
            self.made.twists[bone] if twist else (self.made.nodes[bone], self.made.t_pose[bone])
        )
        return self._world[node] @ np.linalg.inv(start)

    def point(self, bone, point):
        return (self.motion(bone) @ [*point, 1])[:3]

    def joint(self, bone):
        return self.point(bone, self.made.joints[bone])

    def direction(self, bone, direction):
        moved = self.motion(bone)[:3, :3] @ direction
        return moved / np.linalg.norm(moved)

    def lowest(self, bone):
        return min(self.point(bone, corner)[1] for corner in self.made.corners[bone])


@pytest.fixture(scope="module")
def pose(unavailable):
    if not shutil.which("node"):
        unavailable("Node is not installed.")

    def pose_all(cases):
        asked = [{"rig": asdict(avatar.rig), "eyeHeight": 1.6, **more} for _, avatar, more in cases]
        done = subprocess.run(
            ["node", SCRIPT], input=json.dumps(asked), text=True, capture_output=True
        )
        assert not done.stderr
        answers = zip(cases, json.loads(done.stdout), strict=True)
        return [Posed(made, avatar, answer) for (made, avatar, _), answer in answers]

    return pose_all


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rigs")
    return [load(random_style(seed), folder) for seed in range(ROUNDS * len(TOOLS))]


def test_bones_are_found_whatever_tool_made_the_model(models):
    for made, avatar in models:
        found = {bone: avatar.bones.get(bone) for bone in MAIN}
        assert found == {bone: made.nodes[bone] for bone in MAIN}, made.style
        if made.style.naming != "none":
            assert avatar.bones == made.nodes, made.style


def test_the_head_hands_and_feet_of_any_model_end_up_where_they_were_tracked(models, pose):
    random, cases = np.random.default_rng(0), []
    for made, avatar in models * 2:
        yaw, drop = random.uniform(-3, 3), random.choice([0, 0, 0.2, 0.55])
        eyes = np.array([random.uniform(-3, 3), 1.6 - drop, random.uniform(-3, 3)])
        parts = {"head": part(eyes, turned(yaw, *random.uniform(-0.3, 0.3, 2)))}
        for side, x in SIDES.items():
            offset = random.uniform([0.1, -0.4, -0.3], [0.35, -0.15, -0.2]) * [x, 1, 1]
            hand = turned(yaw, 0.5, -x * random.uniform(0, 2))
            parts[f"{side}_hand"] = part(eyes + turned(yaw).apply(offset), hand)
        cases.append((made, avatar, {"parts": parts}))

    for (made, _, more), posed in zip(cases, pose(cases), strict=True):
        tracked = {name: np.array(one["position"]) for name, one in more["parts"].items()}
        rotations = {
            name: Rotation.from_quat(one["rotation"]) for name, one in more["parts"].items()
        }
        middle = posed.point("head", made.corners["head"].mean(0))
        assert np.linalg.norm(middle - tracked["head"]) < 0.065, made.style
        for axis in np.eye(3):
            assert posed.direction("head", axis) @ rotations["head"].apply(axis) > 0.999, made.style
        for side, x in SIDES.items():
            hand, rotation = f"{side}_hand", rotations[f"{side}_hand"]
            assert np.linalg.norm(posed.joint(hand) - tracked[hand]) < 0.01, made.style
            assert posed.direction(hand, [x, 0, 0]) @ rotation.apply([0, 0, -1]) > 0.9, made.style
            assert posed.direction(hand, [0, 1, 0]) @ rotation.apply([0, 1, 0]) > 0.9, made.style
            assert abs(posed.lowest(f"{side}_foot")) < 0.005, made.style
            assert posed.direction(f"{side}_foot", [0, 1, 0])[1] > 0.999, made.style
            # The joints stay together, the elbow is below the shoulder and the knee is in front.
            for upper, lower in (
                ("upper_arm", "lower_arm"),
                ("lower_arm", "hand"),
                ("upper_leg", "lower_leg"),
                ("lower_leg", "foot"),
            ):
                end = posed.point(f"{side}_{upper}", made.joints[f"{side}_{lower}"])
                assert np.linalg.norm(end - posed.joint(f"{side}_{lower}")) < 0.03, made.style
            assert posed.joint(f"{side}_lower_arm")[1] < posed.joint(f"{side}_upper_arm")[1]
            hip, knee, ankle = (
                posed.joint(f"{side}_{p}") for p in ("upper_leg", "lower_leg", "foot")
            )
            assert (knee - (hip + ankle) / 2) @ posed.direction(f"{side}_foot", [0, 0, -1]) > 0
        for bone in () if "rigid" in made.style.quirks else made.twists:
            assert posed.motion(bone, twist=True) == pytest.approx(posed.motion(bone), abs=1e-3), (
                made.style
            )


def test_a_body_with_only_positions_uses_its_elbows_knees_and_feet(tmp_path, pose):
    # It faces +X, holds its right elbow high and lifts its left knee.
    joints = {"head": [0, 1.6, 0], "hips": [0, 0.95, 0], "right_elbow": [0.1, 1.6, 0.35]}
    joints |= {"right_wrist": [0.3, 1.45, 0.3], "right_hand": [0.37, 1.4, 0.28]}
    joints |= {"left_knee": [0.38, 0.75, -0.1], "left_ankle": [0.25, 0.37, -0.1]}
    joints |= {"right_knee": [0, 0.5, 0.1], "right_ankle": [0, 0.1, 0.1]}
    for side, z in SIDES.items():
        joints |= {f"{side}_shoulder": [0, 1.42, 0.18 * z], f"{side}_hip": [0, 0.9, 0.09 * z]}
    parts = {name: part(place) for name, place in joints.items()}
    [posed] = pose([(*load(Style(), tmp_path), {"parts": parts})])
    assert posed.direction("head", [0, 0, -1]) == pytest.approx([1, 0, 0], abs=0.01)
    assert posed.joint("right_hand") == pytest.approx(joints["right_wrist"], abs=0.01)
    assert posed.joint("right_lower_arm") == pytest.approx(joints["right_elbow"], abs=0.08)
    assert posed.joint("left_lower_leg") == pytest.approx(joints["left_knee"], abs=0.08)
    assert posed.joint("left_foot") == pytest.approx(joints["left_ankle"], abs=0.02)
    assert posed.lowest("right_foot") == pytest.approx(0, abs=0.005)


def test_stylised_resized_and_mirrored_models_stand_on_the_floor(tmp_path, pose):
    stubby = Style(legs=0.4, head=2.5, lacks=("lower", "hand", "foot", "toes", "_1", "_2", "_3"))
    styles = [Style(legs=0.5, head=2.5), stubby, Style(quirks={"mirrored"}), Style(), Style()]
    heights, parts = [None, None, None, 1.1, 2.4], {"head": part([1, 1.6, 2], turned())}
    cases = [
        (*load(s, tmp_path), {"parts": parts, "height": h})
        for s, h in zip(styles, heights, strict=True)
    ]
    for posed, height in zip(pose(cases), heights, strict=True):
        made = posed.made
        leg = "left_foot" if "left_foot" in made.nodes else "left_upper_leg"
        assert posed.point(leg, made.joints["left_foot"] * [1, 0, 1])[1] == pytest.approx(
            0, abs=0.02
        )
        assert posed.direction("head", [0, 0, -1])[2] < -0.99
        assert posed.direction("left_upper_arm", [-1, 0, 0])[1] < -0.7
        top = posed.point("head", made.corners["head"].max(0))[1]
        assert top == pytest.approx(height, abs=0.01) if height else 1.5 < top < 2.05


@pytest.mark.parametrize("fingers", [(), ("_1", "_2", "_3")])
def test_a_half_body_floats_with_its_hands(tmp_path, pose, fingers):
    made, avatar = load(Style(droop=70, lacks=("arm", "leg", "foot", "toes", *fingers)), tmp_path)
    assert avatar.bones == made.nodes
    parts = {"head": part([0, 1.6, 0], turned()), "left_hand": part([-0.2, 1.2, -0.4], turned())}
    [posed] = pose([(made, avatar, {"parts": parts})])
    assert posed.joint("left_hand") == pytest.approx([-0.2, 1.2, -0.4])
    assert posed.joint("left_eye")[1] == pytest.approx(1.6)


def test_a_finger_is_not_taken_for_a_missing_hand(tmp_path):
    _, avatar = load(Style("unreal", lacks=("hand",)), tmp_path)
    assert ("left_lower_arm" in avatar.bones, "left_hand" in avatar.bones) == (True, False)
    assert avatar.rig.joints["left_hand"][0] < avatar.rig.joints["left_lower_arm"][0] - 0.1


def test_eyes_follow_the_gaze_and_relaxed_fingers_curl_towards_the_palm(tmp_path, pose):
    parts = {"head": part([0, 1.6, 0], turned()), "left_hand": part([-0.2, 1.2, -0.4], turned())}
    [posed] = pose(
        [(*load(Style(seed=1, droop=45), tmp_path), {"parts": parts, "eyes": [0.3, -0.2]})]
    )
    gaze = turned(0.3, -0.2).apply([0, 0, -1])
    assert posed.direction("left_eye", [0, 0, -1]) == pytest.approx(gaze, abs=1e-3)
    falls = [-posed.direction(f"left_index_{n}", [-1, 0, 0])[1] for n in "123"]
    assert 0.1 < falls[0] < falls[1] < falls[2] < 0.9


def test_the_saved_pose_stands_on_the_origin_facing_forwards(models):
    for made, avatar in (model for model in models if "posed" not in model[0].style.quirks):
        nodes, placement = avatar.read().nodes, np.reshape(avatar.rig.rest_placement, (4, 4)).T
        motion = placement @ nodes[made.nodes["hips"]].world @ np.linalg.inv(made.t_pose["hips"])
        size = 1 / made.corners["head"][:, 1].max()
        assert motion == pytest.approx(np.diag([size, size, size, 1]), abs=1e-3), made.style


def test_corrections_replace_bones_and_the_gaps_between_them_are_filled(tmp_path):
    made, avatar = load(Style("none", quirks={"lying"}), tmp_path)
    names = [node.name for node in avatar.read().nodes]
    ends = ["hips", "head", "left_hand", "right_hand", "left_foot", "right_foot"]
    corrected = replace(avatar, corrections={bone: names[made.nodes[bone]] for bone in ends})
    assert {bone: corrected.bones[bone] for bone in MAIN} == {b: made.nodes[b] for b in MAIN}
    assert corrected.bones["spine"] == made.nodes["spine"]


@pytest.mark.parametrize(
    ("name", "kind", "side"),
    [
        ("mixamorig_LeftForeArm_09", "lower_arm", "left"),
        ("Armature|lShldrBend", "shoulder", "left"),
        ("arm-right", "arm", "right"),
        ("UpperLegL", "upper_leg", "left"),
        ("CC_Base_R_IndexToe1", "toes", "right"),
        ("Waiter_Right_Lower_Leg", "lower_leg", "right"),
        ("Palm.R", "hand", "right"),
        ("Earring_L", "", "left"),
    ],
)
def test_a_name_gives_its_kind_and_side(name, kind, side):
    assert read_bone_name(name)[:2] == (kind, side)
