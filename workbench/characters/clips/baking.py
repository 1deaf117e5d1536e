"""Bakes poses into looping keyframes for the bones of the humanoid skeleton."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from workbench.characters.clips.limbs import TwoBoneLimb, clear_arm
from workbench.characters.clips.skeleton import ARM, BONES, FINGERS, LEG, PHALANGES, SIDES
from workbench.characters.poses import Pose, Reach, Repertoire
from workbench.characters.tracking import Frame, align_signs, body_frames, turn_shoulders

_RATE, _LONGEST_SECONDS, _HERTZ_TOLERANCE = 30, 10.0, 0.03
_STRIDE_SECONDS, _STRIDE_LIFT = 1.0, 0.06
_FIST_RADIANS = (1.4, 1.5, 0.9)
"""A fist bends the joints of a finger this far, starting at the knuckle."""


@dataclass(frozen=True, eq=False)
class Clip:
    """One loop of animation, in which the last keyframe equals the first.

    Attributes:
        times: The seconds [keys] of the keyframes.
        rotations: The xyzw quaternions [keys, 4] of bones, each relative to its parent.
        translations: The offsets [keys, 3] of the hips and the neck from their parents, in metres.
    """

    times: np.ndarray
    rotations: Mapping[str, np.ndarray]
    translations: Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Stride:
    """One step on the spot, of `metres` forwards, at the start of a clip that lasts `seconds`."""

    metres: float
    seconds: float


def bake(
    repertoire: Repertoire,
    poses: Sequence[Pose] = (),
    *,
    look: float = 0,
    stride: Stride | None = None,
) -> Clip:
    """Return the clip of a figure that holds some poses together, on top of its rest pose.

    Args:
        repertoire: The figure's rest pose and desk.
        poses: The poses. A later one takes a limb from an earlier one.
        look: Radians by which the neck alone turns to the left.
        stride: A step for the feet to take.
    """
    held = [repertoire.rest, *poses]
    reaches = [next(filter(None, (pose.limbs[n] for pose in reversed(held)))) for n in range(4)]
    frequencies = {pose.hertz for pose in poses if any(pose.swing)}
    frequencies |= {reach.hertz for reach in reaches if any(reach.move)}
    frequencies -= {0}
    seconds = stride.seconds if stride else _loop_seconds(sorted(frequencies))
    times = np.linspace(0, seconds, round(seconds * _RATE) + 1 if frequencies or stride else 2)

    body = np.tile(np.sum([pose.body for pose in held], axis=0), (len(times), 1))
    for pose in poses:
        body[:, 9:12] += _wave(pose.hertz, times) * pose.swing
    turn_shoulders(body)
    body[:, 9] += look
    frames = body_frames(body)
    world, translations = _pose_spine(body, frames)
    for index, side in enumerate(SIDES):
        world |= _pose_arm(side, reaches[index], frames, times, body[:, 7], repertoire.desk)
        world |= _pose_leg(side, reaches[2 + index], frames, times, stride)
    return Clip(times, _local_rotations(world), translations)


def _loop_seconds(frequencies: Sequence[float]) -> float:
    """Return the shortest time that holds nearly a whole number of cycles of every frequency."""
    if not frequencies:
        return 1.0
    for cycles in range(1, int(_LONGEST_SECONDS * frequencies[0]) + 1):
        counts = np.array(frequencies) * cycles / frequencies[0]
        if (np.abs(counts.round() / counts - 1) <= _HERTZ_TOLERANCE).all():
            return cycles / frequencies[0]
    return _LONGEST_SECONDS


def _wave(hertz: float, times: np.ndarray) -> np.ndarray:
    """Return a sine wave [keys, 1] near `hertz` that has a whole number of cycles in `times`."""
    cycles = max(round(hertz * times[-1]), 1) if hertz else 0
    return np.sin(2 * np.pi * cycles * times / times[-1])[:, None]


def _stride_offsets(metres: float, times: np.ndarray, *, leads: bool) -> np.ndarray:
    """Return one foot's offsets [keys, 3] from a body that steps, as `stride` in actor.js does."""
    done = np.clip(times / _STRIDE_SECONDS, 0, 1)
    own = np.clip(2 * done - (not leads), 0, 1)
    ahead = metres * (own**2 * (3 - 2 * own) - done**2 * (3 - 2 * done))
    return np.column_stack([0 * times, _STRIDE_LIFT * np.sin(np.pi * own), -ahead])


def _pose_spine(
    body: np.ndarray, frames: Mapping[str, Frame]
) -> tuple[dict[str, Rotation], dict[str, np.ndarray]]:
    """Return the rotations from the hips to the eyes in the figure's axes, and the translations.

    The neck stays upright and takes the head's yaw, and the head takes its pitch and roll. A turn
    and a nod then give the right result when a game adds them.
    """
    (hips, lower), (_, upper), (_, face) = frames["hips"], frames["chest"], frames["head"]
    eye = face * Rotation.from_euler("YX", body[:, 13:15])
    world = {"Hips": lower, "Spine": lower, "Chest": upper, "UpperChest": upper, "Head": face}
    world |= {"Neck": Rotation.from_euler("y", body[:, 9:10]), "LeftEye": eye, "RightEye": eye}
    neck, head = BONES["Neck"].offset, BONES["Head"].offset
    jut = np.outer(body[:, 8], (0, 0, -1))
    return world, {"Hips": hips, "Neck": neck + head + jut - upper.apply(head, inverse=True)}


def _pose_arm(
    side: str,
    reach: Reach,
    frames: Mapping[str, Frame],
    times: np.ndarray,
    shrug: np.ndarray,
    desk: float | None,
) -> dict[str, Rotation]:
    """Return the rotations from one shoulder to its fingertips, in the figure's axes."""
    sign, (chest, upper) = SIDES[side], frames["chest"]
    collarbone = BONES[f"{side}UpperArm"].offset
    rise = np.arcsin(np.clip(shrug / collarbone[0], -0.9, 0.9))
    shoulder = upper * Rotation.from_euler("z", rise[:, None])
    root = chest + upper.apply(BONES[f"{side}Shoulder"].offset) + shoulder.apply(collarbone)
    wrist, aim = _target(reach, frames, times)
    arm = TwoBoneLimb(root, wrist, upper.apply(reach.bend), _lengths(side, ARM))
    arm = clear_arm(arm, aim, frames, sign, desk)
    upper_arm, forearm = _bone_rotations(arm, along=(sign, 0, 0), bend=(0, 0, 1))
    # A pose's fingers point along -Z before it is rotated, and the T-pose's point sideways.
    hand = aim * Rotation.from_euler("y", sign * np.pi / 2)
    # The forearm takes half of the wrist's twist, so that a game's skinned wrist does not collapse.
    x, _, _, w = (forearm.inv() * hand).as_quat(canonical=True).T
    twist = np.unwrap(2 * np.arctan2(x, w))
    forearm *= Rotation.from_euler("x", twist[:, None] / 2)
    world = {"Shoulder": shoulder, **dict(zip(ARM, (upper_arm, forearm, hand), strict=True))}
    for finger in FINGERS:
        curls = np.cumsum(_FIST_RADIANS) * reach.grip[finger != "Index"]
        for phalanx, curl in zip(PHALANGES, curls, strict=True):
            world[finger + phalanx] = hand * Rotation.from_rotvec((0, 0, -sign * curl))
    return {side + bone: rotation for bone, rotation in world.items()}


def _pose_leg(
    side: str, reach: Reach, frames: Mapping[str, Frame], times: np.ndarray, stride: Stride | None
) -> dict[str, Rotation]:
    """Return the rotations of one leg's bones in the figure's axes."""
    (hips, lower), (ankle, foot) = frames["hips"], _target(reach, frames, times)
    if stride:
        ankle += _stride_offsets(stride.metres, times, leads=side == "Right")
    root = hips + lower.apply(BONES[f"{side}UpperLeg"].offset)
    leg = TwoBoneLimb(root, ankle, np.array([reach.bend]), _lengths(side, LEG))
    rotations = (*_bone_rotations(leg, along=(0, -1, 0), bend=(0, 0, -1)), foot)
    return {side + bone: rotation for bone, rotation in zip(LEG, rotations, strict=True)}


def _target(reach: Reach, frames: Mapping[str, Frame], times: np.ndarray) -> Frame:
    """Return the positions and rotations that a pose asks of a wrist or an ankle."""
    origin, rotation = frames[reach.at]
    place = reach.place + _wave(reach.hertz, times) * reach.move
    return origin + rotation.apply(place), rotation * Rotation.from_quat(reach.rotation)


def _lengths(side: str, limb: Sequence[str]) -> tuple[float, float]:
    upper, lower = (float(np.linalg.norm(BONES[side + bone].offset)) for bone in limb[1:])
    return upper, lower


def _bone_rotations(
    limb: TwoBoneLimb, along: tuple[int, ...], bend: tuple[int, ...]
) -> list[Rotation]:
    """Return the rotations of a limb's two bones from the T-pose.

    In the T-pose the limb points `along`, and its elbow or knee points towards `bend`.
    """
    middle, end, hinge = limb.solve()
    t_pose = _axes(np.array([along]), np.cross([along], bend))
    bones = (middle - limb.root) / limb.lengths[0], (end - middle) / limb.lengths[1]
    return [Rotation.from_matrix(_axes(bone, hinge) @ t_pose[0].T) for bone in bones]


def _axes(along: np.ndarray, hinge: np.ndarray) -> np.ndarray:
    return np.stack([along, hinge, np.cross(along, hinge)], axis=-1)


def _local_rotations(world: Mapping[str, Rotation]) -> dict[str, np.ndarray]:
    """Convert rotations in the figure's axes to quaternions relative to each bone's parent."""
    local = {}
    for name, rotation in world.items():
        parent = world.get(BONES[name].parent)
        keys = (rotation if parent is None else parent.inv() * rotation).as_quat(canonical=True)
        # Some players interpolate the four numbers, so neighbouring keys need the same sign.
        align_signs(keys)
        local[name] = keys
    return local
