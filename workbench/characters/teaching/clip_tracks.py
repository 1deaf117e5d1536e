"""Converts an avatar's clips to the tracks that a tracker would record, to save a performance."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from workbench.characters.teaching.avatar_clips import FADE_SECONDS, AvatarClips
from workbench.characters.tracking import align_signs
from workbench.formats.gltf.content import Keyframes
from workbench.motion.track import Track
from workbench.world.avatar import bind_pose_of

_EYE_HEIGHT, _TALLEST = 1.58, 1.25
"""An avatar that was given no height is sized with these, as `fittedHeight` in posing.js does."""
_BONES_OF_PARTS = {
    "head": ("head",),
    "torso": ("chest", "upper_chest", "spine", "hips"),
    "hips": ("hips",),
    "left_hand": ("left_hand", "left_lower_arm", "left_upper_arm"),
    "right_hand": ("right_hand", "right_lower_arm", "right_upper_arm"),
}
"""Each tracked part moves with the first of these bones that the avatar has."""
_COLUMNS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}


def clip_tracks(
    own: AvatarClips, clips: Mapping[str, bool], chosen: np.ndarray, rate: float, place: np.ndarray
) -> dict[str, Track]:
    """Return tracks for the head, torso, hips and hands of an avatar that faces -Z.

    Args:
        own: The avatar's clips.
        clips: Whether each clip that it can play loops, by its name.
        chosen: The index [frames] among `clips` of the one that is playing.
        rate: Frames a second.
        place: The avatar's position in the room [frames, 3], in metres.
    """
    avatar, rig = own.avatar, own.rig
    playing = _Playlist(own, clips, chosen, rate)
    bound = _matrix(rig.placement) @ bind_pose_of(avatar.read()).world
    height = avatar.height or _EYE_HEIGHT / max(rig.viewpoint[1], 1 / _TALLEST)
    local, tracks = cache(playing.transforms), {}
    for part, bones in _BONES_OF_PARTS.items():
        bone = next(bone for bone in bones if bone in avatar.bones)
        world = _matrix(rig.rest_placement)
        for node in own.lineage(avatar.bones[bone]):
            world = world @ local(node)
        moved = world @ np.linalg.pinv(bound[avatar.bones[bone]])
        point = rig.viewpoint if part == "head" else rig.joints.get(part, rig.joints[bone])
        position = moved[:, :3, :3] @ point + moved[:, :3, 3]
        rotation = _rotations(moved) * Rotation.from_quat(rig.frames.get(part, (0, 0, 0, 1)))
        tracks[part] = Track(height * position + place, rotation.as_quat())
    return tracks


class _Playlist:
    """Clips that follow one another with cross-fades, as clip-player.js plays them."""

    def __init__(
        self, own: AvatarClips, clips: Mapping[str, bool], chosen: np.ndarray, rate: float
    ) -> None:
        self._own, self._loops = own, list(clips.values())
        self._clips = [own.on_the_spot(name, loop) for name, loop in clips.items()]
        frames, is_start = np.arange(len(chosen)), np.diff(chosen, prepend=-1) != 0
        starts = np.maximum.accumulate(np.where(is_start, frames, 0))
        before = np.maximum(starts - 1, 0)
        self._new = chosen, (frames - starts) / rate
        self._old = chosen[before], (frames - starts[before]) / rate
        done = np.clip(self._new[1] / FADE_SECONDS, 0, 1)[:, None]
        self._weight = done * done * (3 - 2 * done)

    def transforms(self, node: int) -> np.ndarray:
        """Return a node's transform [frames, 4, 4] relative to its parent."""
        old, new = self._values(node, *self._old), self._values(node, *self._new)
        old[:, 3:7] *= np.where((old * new)[:, 3:7].sum(axis=1, keepdims=True) < 0, -1, 1)
        values = old + self._weight * (new - old)
        values[~values[:, 3:7].any(axis=1), 6] = 1
        matrices = np.tile(np.eye(4), (len(values), 1, 1))
        matrices[:, :3, :3] = Rotation.from_quat(values[:, 3:7]).as_matrix() * values[:, None, 7:]
        matrices[:, :3, 3] = values[:, :3]
        return matrices

    def _values(self, node: int, chosen: np.ndarray, ages: np.ndarray) -> np.ndarray:
        """Return a node's position, quaternion and scale [frames, 10], in clips of these ages."""
        values = np.tile(np.concatenate([*self._own.rest(node).values()]), (len(chosen), 1))
        for index, (clip, loop) in enumerate(zip(self._clips, self._loops, strict=True)):
            when = chosen == index
            times = ages[when] % clip.duration if loop and clip.duration > 0 else ages[when]
            for keys in (keys for keys in clip.channels if keys.node == node):
                values[when, _COLUMNS[keys.path]] = _sampled(keys, times)
        return values


def _sampled(keys: Keyframes, times: np.ndarray) -> np.ndarray:
    """Return a channel's values [times, 3 or 4]. Outside its keys it has the nearest one's."""
    values = keys.values.astype(float)
    if keys.path == "rotation":
        align_signs(values)
    if keys.is_stepped:
        return values[np.maximum(np.searchsorted(keys.times, times, "right") - 1, 0)]
    return np.column_stack([np.interp(times, keys.times, column) for column in values.T])


def _matrix(by_column: Sequence[float]) -> np.ndarray:
    return np.reshape(by_column, (4, 4)).T


def _rotations(matrices: np.ndarray) -> Rotation:
    """Return the rotations that are nearest to transforms [frames, 4, 4], which may be scaled."""
    left, _, right = np.linalg.svd(matrices[:, :3, :3])
    left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
    return Rotation.from_matrix(left @ right)
