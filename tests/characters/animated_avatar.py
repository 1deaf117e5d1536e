"""Writes a small avatar of rigid parts, whose clips have known movements and awkward names."""

import numpy as np

from tests.gltf_files import GltfFile

IDLE, WAVE, WALK, BOW, T_POSE, BLIP = "Armature|Idle", "wave.001", "walk", "bow", "base", "blip"
ODD = ' <img src=x> "é" \\ [[clips]]\n' + "long " * 60
BONES = {
    "Hips": (None, (0, 1, 0)),
    "Spine": ("Hips", (0, 0.25, 0)),
    "Head": ("Spine", (0, 0.35, 0)),
    **{
        side + bone: (parent if parent in ("Hips", "Spine") else side + parent, (sign * x, y, 0))
        for side, sign in (("Left", 1), ("Right", -1))
        for bone, parent, x, y in (
            ("UpperArm", "Spine", 0.2, 0.2),
            ("LowerArm", "UpperArm", 0.25, 0),
            ("Hand", "LowerArm", 0.25, 0),
            ("UpperLeg", "Hips", 0.1, -0.05),
            ("LowerLeg", "UpperLeg", 0, -0.45),
            ("Foot", "LowerLeg", 0, -0.4),
        )
    },
}
NODES = {name: index for index, name in enumerate(BONES)}


def turns(axis, *degrees):
    half = np.radians(degrees) / 2
    return np.column_stack([np.outer(np.sin(half), np.eye(3)["xyz".index(axis)]), np.cos(half)])


CLIPS = [
    (T_POSE, "Head", "rotation", [0, 1], turns("x", 0, 0)),
    (WAVE, "RightUpperArm", "rotation", [0, 0.5, 1], turns("z", -40, -80, -40)),
    (IDLE, "Head", "rotation", [0, 1, 2], turns("y", 0, 10, 0)),
    (BLIP, "Head", "rotation", [0], turns("x", 30)),
    (WALK, "Hips", "translation", [0, 0.5, 1], [(0, 1, 0), (0.05, 1.04, 0.75), (0, 1, 1.5)]),
    (BOW, "Spine", "rotation", [0, 1], turns("x", 0, 90)),
    (BOW, "Head", "rotation", [0, 1], turns("x", 0, 45)),
    (ODD, "Head", "rotation", [0, 1, 2], turns("z", 0, 20, 0)),
]


def write_animated_avatar(path, clips=CLIPS):
    """The avatar is 1.7 m tall and faces +Z. Each clip moves one property of one bone."""
    file = GltfFile()

    def stored(values):
        rows = np.array(values, "f4").reshape(len(values), -1)
        return file.accessor(rows, min=rows.min(0).tolist(), max=rows.max(0).tolist())

    corners = 0.1 * np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)])
    part = stored(corners[[0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2]])
    nodes = [
        {"name": name, "translation": offset, "mesh": 0}
        | {"children": [NODES[child] for child, (above, _) in BONES.items() if above == name]}
        for name, (_, offset) in BONES.items()
    ]
    animations = [
        {
            "name": name,
            "channels": [{"sampler": 0, "target": {"node": NODES[bone], "path": moved}}],
            "samplers": [{"input": stored(times), "output": stored(values)}],
        }
        for name, bone, moved, times, values in clips
    ]
    file.add("meshes", {"primitives": [{"attributes": {"POSITION": part}}]})
    file.json |= {"scene": 0, "scenes": [{"nodes": [0]}], "nodes": nodes, "animations": animations}
    return file.save(path)
