"""Reads poses from TOML, as data that the browser's `actor.js` draws.

See docs/reference/poses.md.
"""

import math
from dataclasses import dataclass

import numpy as np

from workbench.errors import number_text
from workbench.formats.section import TomlSection

LIMBS = ("left_hand", "right_hand", "left_foot", "right_foot")
_PAIR_KEYS = ("hands", "hands", "feet", "feet")
_ANGLES = ("lean", "curl", "twist", "side")
_BODY_KEYS = (*_ANGLES, "hips", "shoulders", "jut", "head", "brows", "eyes")
POSE_KEYS = (*_BODY_KEYS, "swing", "hertz", *LIMBS, "hands", "feet")
_REACH_KEYS = ("at", "place", "fingers", "back", "bend", "grip", "points", "move", "hertz")
Numbers = tuple[float, ...]


@dataclass(frozen=True)
class Reach:
    """The target of a hand or a foot, in the axes of the body part that it is attached to.

    Attributes:
        at: That part: "chest", "hips", "head" or "floor".
        place: The position of the wrist or ankle, in metres.
        rotation: Its xyzw quaternion.
        bend: The direction in which the elbow or knee points.
        grip: How far the first finger and the other fingers are closed, from 0 to 1.
        move: The amplitude of its to-and-fro movement, in metres.
        hertz: The frequency of that movement.
    """

    at: str
    place: Numbers
    rotation: Numbers
    bend: Numbers
    grip: Numbers
    move: Numbers
    hertz: float


@dataclass(frozen=True)
class Pose:
    """One pose of one class, such as a head tilt. A figure holds several poses at once.

    Attributes:
        name: The name shown for it.
        body: Offsets in radians and metres, which add up over the poses held: lean, curl, twist and
            side; the hips' X, Y and Z; shoulders and jut; the head's yaw, pitch and roll; the
            brows; and the eyes' yaw and pitch.
        swing: The amplitude of the head's yaw, pitch and roll, in radians.
        hertz: The frequency of the swing.
        limbs: A target for each of `LIMBS`, or None where the pose leaves that limb alone.
    """

    name: str
    body: Numbers
    swing: Numbers
    hertz: float
    limbs: tuple[Reach | None, ...]


@dataclass(frozen=True)
class Repertoire:
    """All the poses of a figure.

    Attributes:
        rest: The pose that it always holds.
        classes: The poses of each class, of which it holds one at a time.
        desk: The height in metres of the desk in front of it, if there is one.
    """

    rest: Pose
    classes: tuple[tuple[Pose, ...], ...]
    desk: float | None = None


def read_rest(top: TomlSection) -> Pose:
    """Read a file's `rest` pose, which must place all four limbs."""
    section = top.section("rest", POSE_KEYS)
    pose = read_pose(section, "rest")
    if None in pose.limbs:
        key = _PAIR_KEYS[pose.limbs.index(None)]
        raise section.error(key, "is missing. Give all four limbs a place.")
    return pose


def read_pose(section: TomlSection, name: str) -> Pose:
    """Read one pose from its table, converting degrees to radians."""
    body = (
        *(math.radians(section.number(key, -90, 90, 0, "degrees")) for key in _ANGLES),
        *_read_vector(section, "hips", (0, 0, 0), 1),
        *(section.number(key, -0.1, 0.1, 0, "metres") for key in ("shoulders", "jut")),
        *map(math.radians, _read_vector(section, "head", (0, 0, 0), 100)),
        section.number("brows", -1, 1, 0),
        *map(math.radians, _read_vector(section, "eyes", (0, 0, 0), 45)[:2]),
    )
    limbs = []
    for limb, both in zip(LIMBS, _PAIR_KEYS, strict=True):
        key = next((key for key in (limb, both) if key in section.content), None)
        limbs.append(_read_reach(section.section(key, _REACH_KEYS), limb) if key else None)
    swing = tuple(map(math.radians, _read_vector(section, "swing", (0, 0, 0), 45)))
    return Pose(name, body, swing, section.number("hertz", 0, 6, 0), tuple(limbs))


def _read_reach(section: TomlSection, limb: str) -> Reach:
    """Read a limb's target. Files use right-side coordinates, so X is negated on the left."""
    from scipy.spatial.transform import Rotation

    mirror = np.array([-1 if limb.startswith("left") else 1, 1, 1])
    place = (mirror * _read_vector(section, "place", None, 3)).tolist()
    fingers = mirror * _read_vector(section, "fingers", (0, 0, -1), 3)
    back = mirror * _read_vector(section, "back", (0, 1, 0), 3)
    bend = (mirror * _read_vector(section, "bend", (0.5, -1, 0.4), 3)).tolist()
    move = (mirror * _read_vector(section, "move", (0, 0, 0), 3)).tolist()
    if np.linalg.norm(across := np.cross(fingers, back)) < 1e-6:
        raise section.error("back", "must point another way than the fingers do.")
    axes = np.column_stack([across, np.cross(across, fingers), -fingers])
    rotation = Rotation.from_matrix(axes / np.linalg.norm(axes, axis=0)).as_quat().tolist()
    frames = ("chest", "hips", "head", "floor")
    at = section.choice("at", frames) if "at" in section.content else "chest"
    grip = section.number("grip", 0, 1, 0.15)
    grips = 0 if section.content.get("points") is True else grip, grip
    hertz = section.number("hertz", 0, 6, 0)
    return Reach(at, tuple(place), tuple(rotation), tuple(bend), grips, tuple(move), hertz)


def _read_vector(section: TomlSection, key: str, default: Numbers | None, limit: float) -> Numbers:
    """Read three numbers within `limit` of 0. With no `default`, the key is required."""
    if default is not None and key not in section.content:
        return default
    numbers = section.metres(key, "x", "y", "z")
    if max(map(abs, numbers)) > limit:
        raise section.error(
            key, f"must be three numbers from -{number_text(limit)} to {number_text(limit)}."
        )
    return numbers
