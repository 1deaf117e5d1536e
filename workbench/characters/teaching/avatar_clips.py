"""Prepares an avatar's own animation clips to be a taught character's behaviours."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count

import numpy as np

from workbench.characters.teaching.vocabulary import LONGEST_CLIP_NAME, MOST_CHOICES
from workbench.errors import InputError
from workbench.formats.gltf.content import Animation, Keyframes
from workbench.world.avatar import Avatar, bind_pose_of
from workbench.world.rigs.bind_pose import decomposed

FADE_SECONDS = 0.25
"""A game's clips can be as short as this, so a longer cross-fade would hide them."""
_REFERENCE_POSE = re.compile(r"(?<![a-z])(t|a|bind|rest|ref(erence)?)[-_ ]?pose", re.IGNORECASE)
_RENAMED = (
    "The workbench renamed this clip, because its name was repeated or unusable. The new name is "
    "in the exported file, but not in yours."
)
_SHORTEST_SECONDS, _FRAME_SECONDS = 0.001, 1 / 30
_SAME_RADIANS, _SEAM_RADIANS = np.radians(1), np.radians(10)
_SAME_PLACE, _SEAM_RISE, _REACH = 0.005, 0.08, 0.45
"""These are shares of the avatar's height."""
_LEVEL = np.array([1, 0, 1])
_PATHS = ("translation", "rotation", "scale")


@dataclass(frozen=True)
class ClipSummary:
    """One of an avatar's clips, as it is offered to the user.

    Attributes:
        name: Its name in the file. A name that an earlier clip has gains " (2)" and so on.
        seconds: Its length.
        loop: Whether it ends as it begins, so that it can loop. Otherwise its last pose is held.
        suggested: Whether it is taught if no clips are named.
        note: Why it is not suggested, or how its name was changed. It is usually empty.
    """

    name: str
    seconds: float
    loop: bool
    suggested: bool
    note: str


class AvatarClips:
    """The clips of one avatar, which must be one that can be drawn.

    Attributes:
        avatar: The avatar.
        rig: Its measurements.
        content: What its file holds.
        animations: The clips in the file's order, by names that are all different.
    """

    def __init__(self, avatar: Avatar) -> None:
        if avatar.rig is None:
            raise InputError(avatar.problem)
        self.avatar, self.rig = avatar, avatar.rig
        self.content = content = avatar.read()
        names = _distinct_names(animation.name for animation in content.animations)
        self.animations: Mapping[str, Animation] = dict(zip(names, content.animations, strict=True))
        self._carriers = set(self.lineage(avatar.bones["hips"]))

    @cached_property
    def summaries(self) -> list[ClipSummary]:
        """A summary of each clip, in the file's order, except that a plain idle comes first."""
        idles = [name for name in self.animations if "idle" in name.casefold()]
        first = min(idles, key=len, default=None)
        summaries, room = [], MOST_CHOICES
        for name in sorted(self.animations, key=lambda name: name != first):
            animation = self.animations[name]
            reason = self._reason_to_omit(animation)
            reason = reason or ("" if room else f"It is past the limit of {MOST_CHOICES} clips.")
            room -= not reason
            renamed = "" if name == animation.name else _RENAMED
            loop = all(map(self._joins_up, animation.channels))
            summaries.append(
                ClipSummary(name, animation.duration, loop, not reason, reason or renamed)
            )
        return summaries

    def lineage(self, node: int) -> list[int]:
        """Return the indices of the nodes from the top of the hierarchy down to `node`."""
        return [*reversed(bind_pose_of(self.content).ancestors[node]), node]

    def rest(self, node: int) -> dict[str, np.ndarray]:
        """Return the `translation`, `rotation` and `scale` that a node has in the file."""
        return _by_path(decomposed(self.content.nodes[node].matrix))

    def on_the_spot(self, name: str, loop: bool) -> Animation:
        """Return a clip without the travel of its hips, or of any node above them.

        A sway or a lunge is kept. A channel that needs no change is the same object as before.
        """
        animation = self.animations[name]
        channels = (
            self._without_travel(keys, loop) if self._carries_body(keys) else keys
            for keys in animation.channels
        )
        return Animation(name, tuple(channels))

    def packed(self, name: str, loop: bool) -> bytes:
        """Return a clip on the spot as 32-bit floats, for `unpackClip` in clip-player.js.

        After its length, each channel has its node, its path's index, whether it is stepped, its
        count of keys, their times and their values. A channel that never changes has one key.
        """
        animation = self.on_the_spot(name, loop)
        parts = [np.array([animation.duration])]
        for keys in animation.channels:
            kept = len(keys.times) if np.ptp(keys.values, axis=0).any() else 1
            header = np.array([keys.node, _PATHS.index(keys.path), keys.is_stepped, kept])
            parts += [header, keys.times[:kept], keys.values[:kept].ravel()]
        return np.concatenate(parts).astype("<f4").tobytes()

    def _carries_body(self, keys: Keyframes) -> bool:
        return keys.path == "translation" and keys.node in self._carriers

    def _parent_axes(self, node: int) -> np.ndarray:
        """Return the matrix [3, 3] that makes a node's translation upright, in avatar heights."""
        parent = self.content.nodes[node].parent
        above = np.eye(4) if parent is None else self.content.nodes[parent].world
        return np.asarray(np.reshape(self.rig.rest_placement, (4, 4)).T @ above)[:3, :3]

    def _without_travel(self, keys: Keyframes, loop: bool) -> Keyframes:
        """Return the keys of a translation, changed to stay within reach of the node's rest."""
        axes = self._parent_axes(keys.node)
        path = (keys.values - self.rest(keys.node)["translation"]) @ axes.T * _LEVEL
        kept = path - path[0] * (np.linalg.norm(path[0]) > _REACH / 2)
        if loop or np.linalg.norm(kept[-1]) > _REACH:
            elapsed = (keys.times - keys.times[0]) / max(np.ptp(keys.times), _SHORTEST_SECONDS)
            kept = kept - np.outer(elapsed, kept[-1] - kept[0])
        kept *= _REACH / max(np.linalg.norm(kept, axis=1).max(), _REACH)
        if np.abs(kept - path).max() <= _SAME_PLACE:
            return keys
        values = keys.values + (kept - path) @ np.linalg.pinv(axes).T
        return replace(keys, values=values.astype(np.float32))

    def _reason_to_omit(self, animation: Animation) -> str:
        times = np.concatenate([keys.times for keys in animation.channels])
        if np.ptp(times) < _SHORTEST_SECONDS:
            return "It has no length."
        if _REFERENCE_POSE.search(animation.name) or all(map(self._rests, animation.channels)):
            return "It is a T-pose, or the pose in which the model was built."
        return ""

    def _rests(self, keys: Keyframes) -> bool:
        """Return whether a channel leaves its node in the pose that the skin was bound in."""
        rest = _by_path(np.array(self.rig.bind_pose[keys.node]))[keys.path]
        if keys.path == "rotation":
            return bool(_angles(keys.values, rest).max() < _SAME_RADIANS)
        if keys.path == "scale":
            return np.allclose(keys.values, rest, rtol=0.01)
        offsets = (keys.values - rest) @ self._parent_axes(keys.node).T
        return bool(np.abs(offsets).max() < _SAME_PLACE)

    def _joins_up(self, keys: Keyframes) -> bool:
        """Return whether a channel can go from its last key to its first without a visible jump."""
        values = keys.values
        if self._carries_body(keys):
            rise = self._parent_axes(keys.node)[1] @ (values[-1] - values[0])
            return bool(abs(rise) <= _SEAM_RISE)
        if keys.path != "rotation" or len(values) < 2:
            return True
        # Many loops leave out the frame that repeats the first, so one frame's turn is allowed.
        speeds = _angles(values[1:], values[:-1]) / np.maximum(np.diff(keys.times), _FRAME_SECONDS)
        allowed = min(1.5 * _FRAME_SECONDS * speeds.max(), 0.5 * _angles(values, values[0]).max())
        return bool(_angles(values[-1], values[0]) <= _SEAM_RADIANS + allowed)


def _by_path(transform: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(_PATHS, np.split(transform, [3, 7]), strict=True))


def _angles(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the angles in radians between quaternions [..., 4]."""
    first, second = first.astype(float), second.astype(float)
    lengths = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    cosines = np.abs((first * second).sum(axis=-1)) / np.maximum(lengths, 1e-12)
    return np.asarray(2 * np.arccos(np.minimum(cosines, 1)))


def _distinct_names(given: Iterable[str]) -> list[str]:
    """Return the names as they are, except for any that is blank, too long or a repeat."""
    stems = [name.encode(errors="replace").decode()[:LONGEST_CLIP_NAME] for name in given]
    stems = [stem if stem.strip() else "clip" for stem in stems]
    names: dict[str, None] = {}
    reserved, numbers = set(stems), {stem: count(2) for stem in stems}
    for stem in stems:
        numbered = (f"{stem[: LONGEST_CLIP_NAME - 10]} ({number})" for number in numbers[stem])
        options = chain([stem], (name for name in numbered if name not in reserved))
        names[next(name for name in options if name not in names)] = None
    return list(names)
