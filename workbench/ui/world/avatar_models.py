"""Builds an avatar's pythreejs bones, skeletons and meshes, once for all of a kernel's views."""

import threading
from dataclasses import dataclass
from typing import ClassVar

import pythreejs as three

from workbench.formats.gltf.content import GltfContent, Skin
from workbench.ui.bridge.traits import reference
from workbench.ui.world.meshes import MeshParts
from workbench.world.rigs.bind_pose import decomposed, skin_of


@dataclass(frozen=True)
class SentSkin:
    """A `Skeleton`, its bones' nodes, and the inverse bind matrices, which it has no trait for."""

    skeleton: str
    joints: list[int]
    inverse_binds: list[list[float]]


@dataclass(frozen=True)
class SentMesh:
    """A `SkinnedMesh` with the index of its skin, or a `Mesh` that is fixed to its node."""

    mesh: str
    node: int
    skin: int | None


@dataclass(frozen=True)
class SentModel:
    """References to a model's widgets, which the browser copies for each figure."""

    nodes: list[str]
    parents: list[int | None]
    skins: list[SentSkin]
    meshes: list[SentMesh]
    triangles: int


class AvatarWidgets:
    """The widgets of one avatar's file. They are closed when the last user releases them.

    Attributes:
        sent: What the browser needs to find them.
    """

    _open: ClassVar[dict[str, "AvatarWidgets"]] = {}
    _lock = threading.Lock()

    @classmethod
    def acquire(cls, file: str, content: GltfContent) -> "AvatarWidgets":
        """Return the widgets for a stored file, which are built and sent only the first time."""
        with cls._lock:
            if file not in cls._open:
                cls._open[file] = cls(file, content)
            cls._open[file]._users += 1
            return cls._open[file]

    def __init__(self, file: str, content: GltfContent) -> None:
        self._file, self._users = file, 0
        self._parts = parts = MeshParts()
        bones = self._bones(content)
        skeletons: dict[Skin, three.Skeleton] = {}
        meshes = []
        for index, node in enumerate(content.nodes):
            for surface in node.surfaces:
                skin = skin_of(node, surface)
                look = parts.geometry(surface), parts.material(surface, skinning=bool(skin))
                if skin and skin not in skeletons:
                    skeletons[skin] = parts.keep(three.Skeleton([bones[j] for j in skin.joints]))
                if skin:
                    mesh = three.SkinnedMesh(*look, skeleton=skeletons[skin], name=node.name)
                else:
                    mesh = three.Mesh(*look, name=node.name)
                number = [*skeletons].index(skin) if skin else None
                meshes.append(SentMesh(reference(parts.keep(mesh)), index, number))
        skins = [
            SentSkin(
                reference(skeleton),
                list(skin.joints),
                skin.inverse_binds.transpose(0, 2, 1).reshape(-1, 16).tolist(),
            )
            for skin, skeleton in skeletons.items()
        ]
        nodes = [reference(bones[index]) for index in range(len(bones))]
        parents = [node.parent for node in content.nodes]
        self.sent = SentModel(nodes, parents, skins, meshes, content.triangle_count)

    def release(self) -> None:
        """Give up one `acquire`."""
        with self._lock:
            self._users -= 1
            if not self._users:
                self._open.pop(self._file)._parts.close()

    def _bones(self, content: GltfContent) -> dict[int, three.Bone]:
        """Return a bone for each node. Children are built first, so that each is sent only once."""
        children: dict[int | None, list[int]] = {}
        for index, node in enumerate(content.nodes):
            children.setdefault(node.parent, []).append(index)
        order = [*children[None]]
        for index in order:
            order.extend(children.get(index, ()))
        bones: dict[int, three.Bone] = {}
        for index in reversed(order):
            parts = decomposed(content.nodes[index].matrix).tolist()
            bone = three.Bone(
                name=content.nodes[index].name,
                position=parts[:3],
                quaternion=parts[3:7],
                scale=parts[7:],
                children=[bones[child] for child in children.get(index, ())],
            )
            bones[index] = self._parts.keep(bone)
        return bones
