"""Arranges the clips of several classes of pose as animation layers, for a game to combine."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

import numpy as np

from workbench.characters.clips.baking import Clip, bake
from workbench.characters.clips.skeleton import BONES, SIDES, ancestry
from workbench.characters.poses import Pose, Repertoire

REST_CLIP, BLEND_SECONDS = "rest", 0.7


class AnimationLayer(TypedDict):
    """Clips of which one plays at a time.

    Attributes:
        blend: A `base` layer sets the pose. An `additive` one adds its difference from `REST_CLIP`.
        bones: The layer's mask, which is the bones that it affects.
    """

    name: str
    blend: Literal["base", "additive"]
    bones: list[str]
    clips: list[str]


def layers_of(
    repertoire: Repertoire, names: Mapping[str, Sequence[str]], clips: Mapping[str, Clip]
) -> list[AnimationLayer]:
    """Return a layer for each class of pose, in the order in which to apply them.

    The base is the first class that places a hand, because arms move too far to be added well.
    Classes that bend the spine come next, since the neck and the legs make up for that bend.

    Args:
        repertoire: The poses.
        names: The names of each class's clips, by the name of the class, in the repertoire's order.
        clips: The clips, by name.
    """
    poses, rest = dict(zip(names, repertoire.classes, strict=True)), bake(repertoire)
    base = max(names, key=lambda name: bool(_placed_hands(poses[name])))
    layers = [base_layer(base, names[base])]
    for name in sorted(names, key=lambda name: not any(any(p.body[:4]) for p in poses[name])):
        if name != base:
            moved = set().union(*(_moved_bones(clips[clip], rest) for clip in names[name]))
            other_arms = {f"{side}UpperArm" for side in SIDES.keys() - _placed_hands(poses[name])}
            bones = [bone for bone in BONES if bone in moved and not other_arms & {*ancestry(bone)}]
            layers.append(additive_layer(name, names[name], bones))
    return layers


def base_layer(name: str, clips: Sequence[str]) -> AnimationLayer:
    """Return a layer whose clips set the whole body."""
    return {"name": name, "blend": "base", "bones": list(BONES), "clips": list(clips)}


def additive_layer(name: str, clips: Sequence[str], bones: Sequence[str]) -> AnimationLayer:
    """Return a layer whose clips are added to some bones."""
    return {"name": name, "blend": "additive", "bones": list(bones), "clips": list(clips)}


def _placed_hands(poses: Sequence[Pose]) -> set[str]:
    """Return the sides on which any of the poses places a hand."""
    return {side for n, side in enumerate(SIDES) if any(pose.limbs[n] for pose in poses)}


def _moved_bones(clip: Clip, rest: Clip) -> set[str]:
    """Return the bones that ever differ in `clip` from the first keyframe of `rest`."""
    return {
        bone
        for own, resting in (
            (clip.rotations, rest.rotations),
            (clip.translations, rest.translations),
        )
        for bone, keys in own.items()
        if np.abs(keys - resting[bone][0]).max() > 1e-6
    }
