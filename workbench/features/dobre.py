"""The `raw` and `derived` features of Dobre, Gillies and Pan.

See "Immersive machine learning for social attitude detection in virtual reality narrative games",
Tables 2 and 3. docs/methods.md says where the paper is silent and we decided.
"""

import numpy as np

from workbench.features import geometry as g
from workbench.features.feature_set import Features
from workbench.features.memory import Array
from workbench.features.scene import Part, Scene
from workbench.motion.track import POSE_FIELDS


def derived(scene: Scene) -> Features:
    head, her = scene.user.head, scene.character.head
    distance = g.length((her.position - head.position) * g.FLOOR)
    far, near = scene.user.height / 0.45, scene.user.height / 4
    between_heads = g.compose(g.inverse(her.rotation), head.rotation)
    return {
        "closeness": np.clip((far - distance) / (far - near), 0, 1) * head.seen * her.seen,
        "facing": g.rotation_angle(between_heads) / 180,
        "trigger": scene.user.trigger,
        **_velocities(scene),
    }


def raw(scene: Scene) -> Features:
    """The user's root is their head. The character's is her hips, else her torso or her head."""
    user, character = scene.user, scene.character
    root = _pose(character.head)
    for part in (character.torso, character.part("hips")):
        root = np.where(part.seen > 0.5, _pose(part), root)
    head = _pose(user.head)
    poses = {
        "user.head": head,
        **{
            f"user.{name}": _relative(user.part(name), head) for name in ("left_hand", "right_hand")
        },
        "character.root": root,
        **{
            f"character.{name}": _relative(character.part(name), root)
            for name in ("head", "torso", "left_hand", "right_hand")
        },
    }
    triggers = ("trigger", "left_trigger", "right_trigger")
    return {
        **{tuple(f"{name}.{f}" for f in POSE_FIELDS): pose for name, pose in poses.items()},
        triggers: user.channel(*triggers),
        **_velocities(scene),
    }


def _pose(part: Part) -> Array:
    return np.hstack([part.position, g.canonical(part.rotation)])


def _relative(part: Part, root: Array) -> Array:
    undo = g.inverse(root[:, 3:])
    position = g.rotate(undo, part.position - root[:, :3])
    return np.hstack([position, g.canonical(g.compose(undo, part.rotation))]) * part.tracked


def _velocities(scene: Scene) -> Features:
    """The headset's own figures where the recording has them, else backward differences."""
    head = scene.user.head
    features: dict[str | tuple[str, ...], Array] = {}
    for stem, worked_out in (
        ("velocity", head.velocity),
        ("angular_velocity", head.angular_velocity),
    ):
        names = tuple(f"{stem}_{axis}" for axis in "xyz")
        logged = scene.user.channel(*names)
        features[names] = np.where(g.length(logged) > 0, logged, worked_out)
    return features
