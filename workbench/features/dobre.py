"""The `raw` and `derived` features of Dobre, Gillies and Pan.

See "Immersive machine learning for social attitude detection in virtual reality narrative games",
Tables 2 and 3. docs/reference/methods.md says where the paper is silent and we decided.
"""

import numpy as np

from workbench.features import geometry as g
from workbench.features.feature_set import Features
from workbench.features.memory import Array
from workbench.features.scene import TRIGGERS, Part, Scene
from workbench.motion.axes import ANGULAR_VELOCITY, VELOCITY
from workbench.motion.track import POSE_FIELDS


def derived(scene: Scene) -> Features:
    """Return the paper's nine derived features: closeness, facing, trigger and head velocities."""
    head, character = scene.user.head, scene.character.head
    distance = g.length((character.position - head.position) * g.FLOOR)
    far, near = scene.user.height / 0.45, scene.user.height / 4
    between_heads = g.compose(g.inverse(character.rotation), head.rotation)
    return {
        "closeness": np.clip((far - distance) / (far - near), 0, 1) * head.seen * character.seen,
        "facing": g.rotation_angle(between_heads) / 180,
        "trigger": scene.user.trigger,
        **_velocities(scene),
    }


def raw(scene: Scene) -> Features:
    """Return the paper's raw features: poses, triggers and head velocities.

    Each body's root is in the room's frame, and its other parts are relative to that root. The
    user's root is the head. The character's is the hips, or else the torso, or else the head.
    """
    user, character = scene.user, scene.character
    root = _pose(character.head)
    for part in (character.torso, character.part("hips")):
        root = np.where(part.seen > 0.5, _pose(part), root)
    head = _pose(user.head)
    poses = {"user.head": head}
    for name in ("left_hand", "right_hand"):
        poses[f"user.{name}"] = _relative(user.part(name), head)
    poses["character.root"] = root
    for name in ("head", "torso", "left_hand", "right_hand"):
        poses[f"character.{name}"] = _relative(character.part(name), root)
    return {
        **{tuple(f"{name}.{f}" for f in POSE_FIELDS): pose for name, pose in poses.items()},
        TRIGGERS: user.channel(*TRIGGERS),
        **_velocities(scene),
    }


def _pose(part: Part) -> Array:
    """Return a part's position and quaternion in the room's frame, [frames, 7]."""
    return np.hstack([part.position, g.canonical(part.rotation)])


def _relative(part: Part, root: Array) -> Array:
    """Return a part's pose in the frame of `root`, [frames, 7]. It is zeros while untracked."""
    inverse = g.inverse(root[:, 3:])
    position = g.rotate(inverse, part.position - root[:, :3])
    return np.hstack([position, g.canonical(g.compose(inverse, part.rotation))]) * part.tracked


def _velocities(scene: Scene) -> Features:
    """Return the head's linear and angular velocity, as logged or else by backward difference."""
    head = scene.user.head
    features: dict[str | tuple[str, ...], Array] = {}
    for names, computed in ((VELOCITY, head.velocity), (ANGULAR_VELOCITY, head.angular_velocity)):
        logged = scene.user.channel(*names)
        features[names] = np.where(g.length(logged) > 0, logged, computed)
    return features
