"""An avatar: a rigged humanoid model, whom it is for, and which of its nodes are which bones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from numbers import Integral, Real

import numpy as np

from workbench.errors import InputError, listing, not_found, number_text
from workbench.formats.gltf.content import GltfContent
from workbench.world.rigs.bind_pose import BindPose
from workbench.world.rigs.bone_names import read_bone_name
from workbench.world.rigs.humanoid import checked_bone, missing_bones
from workbench.world.rigs.matching import match_bones
from workbench.world.rigs.measuring import AvatarRig, attached_nodes, measure_rig

MAX_TRIANGLES, MAX_BONES, MAX_MESHES = 300_000, 1_000, 200
LEAST_HEIGHT, MOST_HEIGHT = 0.3, 5.0
PEOPLE, PARTNER, AUDIENCE = "people", "partner", "audience"
"""These stand for every tracked person, the Teach page's partner and an audience's members."""

_LARGEST_NUMBER = 1e12

bind_pose_of = lru_cache(4)(BindPose)


@dataclass(frozen=True, eq=False)
class Avatar:
    """A rigged 3D figure, which the replay uses to draw an actor.

    Attributes:
        name: The avatar's name, which is the name of its file.
        actors: Who is drawn as this avatar. Each item is an actor's name, `character`, `people`
            (everyone without an avatar of their own), `partner` (on the Teach page) or `audience`.
        height: The avatar's height in metres, or None if the avatar is scaled to fit each actor.
        corrections: The bones that the user assigned by hand, as a dict from a bone such as
            `left_hand` to a node of the 3D file. A value of None leaves that bone without a node.
        file_notes: Messages about what could not be read from the file, such as a missing texture.
        file: The name of the project's copy of the file. The name changes whenever the content
            changes.
        read: A function that returns the file's content, in the file's own coordinates.
    """

    name: str
    actors: tuple[str, ...]
    height: float | None
    corrections: Mapping[str, str | None]
    file_notes: tuple[str, ...] = field(repr=False)
    file: str = field(repr=False)
    read: Callable[[], GltfContent] = field(repr=False)

    @cached_property
    def bones(self) -> dict[str, int]:
        """A dict from each humanoid bone, such as `left_hand`, to its node's index in the file."""
        nodes = {label: index for index, label in enumerate(self._pose.labels)}
        chosen = {
            bone: None if label is None else nodes[label]
            for bone, label in self.corrections.items()
            if label is None or label in nodes
        }
        return match_bones(self._pose, self.read().extensions, chosen)

    @property
    def bone_names(self) -> dict[str, str]:
        """A dict from each humanoid bone to the name of its node in the file."""
        return {bone: self._pose.labels[node] for bone, node in self.bones.items()}

    @property
    def missing(self) -> tuple[str, ...]:
        """The required bones, such as `head`, that are not yet matched to a node of the 3D file.

        The avatar cannot be drawn without them.
        """
        return missing_bones(self.bones)

    @property
    def problem(self) -> str:
        """Why the avatar cannot be drawn yet, or an empty string if there is no problem."""
        return f"{self.name} cannot be drawn yet. {self._rig}" if self.rig is None else ""

    @property
    def notes(self) -> tuple[str, ...]:
        """Messages about limits of the drawn avatar, such as a missing texture or missing knees."""
        if self.rig is None:
            return self.file_notes
        bones, pose, drawn = self.bones, self._pose, self.drawn_nodes
        loose = [
            pose.labels[n] for n, one in enumerate(pose.nodes) if one.surfaces and n not in drawn
        ]
        arm = bones.get("left_upper_arm", bones.get("left_hand", 0))
        is_guessed = not (
            self._is_vrm or self.corrections or read_bone_name(pose.nodes[arm].name).kind
        )
        notes = {
            "The avatar's bones do not have the usual names, so they were matched by the "
            "skeleton's shape. Check that the avatar moves as it should.": is_guessed,
            "No leg bones were found, so the avatar floats.": "left_upper_leg" not in bones,
            "The avatar has no knees, so its legs stay straight and it does not crouch.": (
                "left_upper_leg" in bones and "left_lower_leg" not in bones
            ),
            "The avatar has no elbows, so its arms stay straight and point towards the person's "
            "hands.": ("left_upper_arm" in bones and "left_lower_arm" not in bones),
            f"No bone moves these meshes, so they are left out: {listing(loose)}.": bool(loose),
        }
        return (*self.file_notes, *(text for text, applies in notes.items() if applies))

    @property
    def drawn_nodes(self) -> set[int]:
        """The nodes of the 3D file whose meshes are drawn. Meshes that no bone moves are hidden."""
        is_attached = attached_nodes(self._pose, self.bones)
        nodes = enumerate(self._pose.nodes)
        return {n for n, node in nodes if node.surfaces and (node.skin or is_attached[n])}

    @property
    def rig(self) -> AvatarRig | None:
        """The measurements that the browser needs to pose the avatar.

        This is None if the avatar has a `problem`.
        """
        return None if isinstance(self._rig, str) else self._rig

    @property
    def _pose(self) -> BindPose:
        return bind_pose_of(self.read())

    @property
    def _is_vrm(self) -> bool:
        return not {"VRM", "VRMC_vrm"}.isdisjoint(self.read().extensions)

    @cached_property
    def _rig(self) -> AvatarRig | str:
        if self.missing:
            return (
                f"No bone was found for: {listing(self.missing)}. Choose them on the Import page's "
                "Avatar tab, or give them in `bones`."
            )
        try:
            return measure_rig(self._pose, self.bones, is_vrm=self._is_vrm)
        except InputError as error:
            return str(error)


def check_limits(content: GltfContent, name: str) -> None:
    """Refuse a model that has no meshes, or too many meshes or bones."""
    meshes = sum(len(node.surfaces) for node in content.nodes)
    if not content.triangle_count:
        raise InputError(
            f"{name} has no meshes, so there is nothing to draw. Export it with its skin."
        )
    if len(content.nodes) > MAX_BONES:
        raise InputError(
            f"{name} has {len(content.nodes):,} bones and other nodes, and the limit for an avatar "
            f"is {MAX_BONES:,}. Export only its deforming bones."
        )
    if meshes > MAX_MESHES:
        raise InputError(
            f"{name} has {meshes:,} meshes, and the limit for an avatar is {MAX_MESHES}. Join them."
        )
    matrices = [(n.matrix, n.world, n.skin.inverse_binds if n.skin else 0) for n in content.nodes]
    if not all((np.abs(matrix) < _LARGEST_NUMBER).all() for own in matrices for matrix in own):
        raise InputError(f"{name} is damaged: a bone's place or scale is absurd. Export it again.")


def check_rigged(avatar: Avatar, name: str) -> None:
    """Refuse a model whose meshes no bones could move. Rigid parts on bones count as a skin."""
    pose, bones = bind_pose_of(avatar.read()), set(avatar.bones.values())
    carriers = {
        next((node for node in (owner, *pose.ancestors[owner]) if node in bones), None)
        for owner in np.flatnonzero(pose.load)
    }
    if not pose.joints.isdisjoint(np.flatnonzero(pose.load)) or len(carriers - {None}) > 3:
        return
    if not avatar.missing:
        raise InputError(
            f"{name} has a skeleton but no skin: no mesh is bound to its body, so there would be "
            "nothing to see. Export it with its skinned mesh."
        )
    raise InputError(
        f"{name} is not rigged: it has no skeleton and no skin, so it cannot be posed. Rig it, for "
        "example in Mixamo or Blender, and export it with its armature."
    )


def checked_height(height: object) -> float | None:
    """Return a height in metres, or None for `auto`."""
    if isinstance(height, str) and height == "auto":
        return None
    if isinstance(height, Real) and LEAST_HEIGHT <= float(height) <= MOST_HEIGHT:
        return float(height)
    raise InputError(
        f"An avatar's height must be from {number_text(LEAST_HEIGHT)} to "
        f"{number_text(MOST_HEIGHT)} metres, or "
        f'"auto" (found {height!r:.40}).'
    )


def with_corrections(
    content: GltfContent, earlier: Mapping[str, str | None], bones: object
) -> dict[str, str | None]:
    """Return the `earlier` corrections that still apply, and the user's `bones`, once checked."""
    if not isinstance(bones, Mapping):
        raise InputError(f'Give bones such as {{"head": "Bone.004"}} (found {bones!r:.60}).')
    labels, given = bind_pose_of(content).labels, dict[str, str | None]()
    for bone, node in bones.items():
        if isinstance(node, Integral) and 0 <= int(node) < len(labels):
            node = labels[int(node)]
        if node is not None and not (isinstance(node, str) and node in labels):
            raise not_found("node in the model", node, labels)
        if node is not None and node in given.values():
            raise InputError(f"{node} is given for two bones. Each bone needs a node of its own.")
        given[checked_bone(bone)] = node
    free = {None, *(label for label in labels if label not in given.values())}
    return {bone: node for bone, node in earlier.items() if node in free} | given
