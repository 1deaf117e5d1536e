"""Reads OptiTrack Motive's CSV export: its rigid bodies, skeletons and labelled markers.

The first line holds the settings. Further rows give each column's type, name, quantity and axis.
"""

import re
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from workbench.errors import InputError
from workbench.formats.delimited import row_width, split_line
from workbench.formats.table import MAX_COLUMNS, Table, plain_name
from workbench.logs.columns.rotations import rotate_vectors
from workbench.logs.formats.log_file import LogFile
from workbench.logs.formats.motion_capture import capture_log, is_unlabelled
from workbench.logs.formats.skeletons import nearest_axis, turned, usual, without_zeros
from workbench.logs.log import Log
from workbench.logs.mapping import EULER_ORDERS
from workbench.motion.axes import Axes

_FIRST_CELL = r"""format version["']? *([,;\t|])["' ]*\d"""
_TYPES = {"rigidbody", "bone", "marker", "rigidbodymarker", "bonemarker"}
_LIMBS = {
    "shoulder": ("uarm", "arm"), "elbow": ("farm", "forearm"), "hand": ("hand", "hand"),
    "hip": ("thigh", "upleg"), "knee": ("shin", "leg"), "ankle": ("foot", "foot"),
    "foot": ("toe", "toebase"),
}  # fmt: skip
"""The bone that starts at each joint, by Motive's own names and by FBX's."""
_BONES = {
    "hip": "hips", "hips": "hips", "chest": "torso", "spine1": "torso", "neck": "neck",
    "head": "head",
} | {
    bone: f"{side}_{part}"
    for side in ("left", "right")
    for part, (own, fbx) in _LIMBS.items()
    for bone in (side[0] + own, side + fbx)
}  # fmt: skip


def recognise(file: LogFile) -> bool:
    """Return whether a file starts with Motive's line of settings."""
    has_settings = b"take name" in file.start or b"rotation type" in file.start
    return has_settings and bool(re.search(_FIRST_CELL.encode(), file.start))


def read(file: LogFile) -> Log:
    """Return the log of a take that Motive exported."""
    settings, table, assets = _read_header(file)
    rotation_type = plain_name(settings.get("rotationtype", "quaternion"))

    def poses(kind: str) -> list[tuple[str, np.ndarray]]:
        return [
            (name, _read_poses(table, columns, rotation_type))
            for (own_kind, name, _), columns in assets.items()
            if own_kind == kind and {"positionx", "positiony", "positionz"} <= columns.keys()
        ]

    bones, bodies = poses("bone"), poses("rigidbody")
    if bones and plain_name(settings.get("coordinatespace", "")) == "local":
        raise InputError(
            f"{file.name} is a Motive export whose bones are each relative to their parent. "
            "Export it again with world (global) coordinates."
        )
    if any(body.shape[1] == 7 for _, body in bodies):
        file.findings.note(
            "Motive assumes that a rigid body faces along the room's axes when the body is "
            "created. Check in the replay that the head looks where the person looked."
        )
    # A rigid body's own markers say nothing more than it does.
    owned = tuple(f"{name}{mark}" for name, _ in bodies for mark in ":_")
    markers = [m for m in poses("marker") if is_unlabelled(m[0]) or not m[0].startswith(owned)]
    skeletons = _find_skeletons(bones)
    trackers = bodies + markers + ([] if skeletons else bones)
    time = table.numbers("column 2")
    return capture_log(file, time, settings.get("lengthunits", ""), trackers, skeletons)


def _read_header(
    file: LogFile,
) -> tuple[dict[str, str], Table, dict[tuple[str, str, str], dict[str, str]]]:
    """Return the settings, the rows, and the columns of each type, name and id of an asset.

    An asset's columns have keys such as `positionx`.
    """
    text = file.texts[0]
    starts = [re.search(_FIRST_CELL, line, re.IGNORECASE) for line in text.top[:60]]
    first, separator = next(((n, found[1]) for n, found in enumerate(starts) if found), (0, ","))
    rows = [[cell.strip() for cell in split_line(line, separator)] for line in text.top[:80]]
    settings = dict(zip(map(plain_name, rows[first][::2]), rows[first][1::2], strict=False))
    at = next((n for n, row in enumerate(rows) if row and plain_name(row[0]) == "frame"), 0)
    above = [row for row in rows[first + 1 : at] if any(row[2:])]
    if len(above) < 3 or not _TYPES.intersection(map(plain_name, above[0])):
        raise InputError(
            f"{file.name} is a Motive export without the rows that give each column's type and "
            "name. Export it again with its header, and with rigid bodies, bones or markers."
        )
    width = max(map(row_width, [*above, rows[at]]))
    if width > MAX_COLUMNS:
        raise InputError(
            f"{file.name} has {width:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Export it from Motive again without unlabelled markers."
        )
    assets: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    header = [row + [""] * width for row in (*above[:3], above[-1], rows[at])]
    for place in range(2, width):
        kind, name, own_id, quantity, axis = (row[place] for row in header)
        key = plain_name(kind), name, own_id if len(above) > 3 else ""
        assets[key][plain_name(quantity + axis)] = f"column {place + 1}"
    return settings, file.numbered_table(text, separator, at + 1, width), assets


def _read_poses(table: Table, columns: Mapping[str, str], rotation_type: str) -> np.ndarray:
    """Return an asset's positions [frames, 3], with quaternions [frames, 7] if it has rotations."""

    def stacked(quantity: str, axes: str) -> np.ndarray:
        return np.column_stack([table.numbers(columns[quantity + axis]) for axis in axes])

    position = stacked("position", "xyz")
    if not {"rotationx", "rotationy", "rotationz"} <= columns.keys():
        return position
    if "rotationw" in columns:
        return np.hstack([position, stacked("rotation", "xyzw")])
    if rotation_type not in EULER_ORDERS:
        raise InputError(
            f"{table.name} has three columns for a rotation, but its Rotation Type is not an order "
            "such as XYZ. Export it from Motive again with quaternions."
        )
    motive = Axes("motive", np.eye(3), euler_order=rotation_type.upper())
    return np.hstack([position, motive.from_euler(stacked("rotation", "xyz"))])


def _find_skeletons(bones: list[tuple[str, np.ndarray]]) -> dict[str, dict[str, np.ndarray]]:
    """Return the joints of each skeleton that has a head, by the skeleton's name."""
    skeletons: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for name, poses in bones:
        skeleton, _, bone = name.rpartition(":" if ":" in name else "_")
        # Motive 3 names the hip bone after its skeleton.
        if part := "hips" if name == f"{skeleton}:{skeleton}" else _BONES.get(plain_name(bone)):
            skeletons[skeleton][part] = without_zeros(poses)
    return {name: _face_forward(joints) for name, joints in skeletons.items() if "head" in joints}


def _face_forward(joints: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Return the joints with their bones' rotations turned to look forward.

    All bones share their axes in the T pose, where they face +Z unless the export's axes were
    changed. The chest's bone shows which axes those are.
    """
    forward, right = np.array([0.0, 0, 1]), np.array([-1.0, 0, 0])
    chest = joints.get("torso", np.empty((0, 3)))
    if chest.shape[1] == 7 and {"left_shoulder", "right_shoulder"} <= joints.keys():
        inverse = chest[:, 3:] * [-1, -1, -1, 1]
        across = joints["right_shoulder"][:, :3] - joints["left_shoulder"][:, :3]
        spine = joints["head"][:, :3] - chest[:, :3]
        right, up = (nearest_axis(usual(rotate_vectors(inverse, v))) for v in (across, spine))
        forward = np.cross(up, right)
    return {
        part: np.hstack([poses[:, :3], turned(poses[:, 3:], forward, right)])
        if poses.shape[1] == 7
        else poses
        for part, poses in joints.items()
    }
