"""A model in the pose that its skin was bound in, which is nearly always a T or an A.

The pose that a file's nodes are saved in may be any frame of an animation.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from workbench.formats.gltf.content import GltfContent, SceneNode, Skin, Surface


class BindPose:
    """A model's nodes and vertices in its bind pose, in the file's coordinates.

    Attributes:
        nodes: The file's nodes.
        ancestors: For each node, its parent, its parent's parent and so on.
        order: The nodes' indices, with parents before their children.
        joints: The nodes that are in a skin.
        load: For each node, the sum of the weights of the vertices that it moves directly.
        local: [nodes, 10], each node's position, quaternion and scale relative to its parent.
        world: [nodes, 4, 4], each node's transform relative to the file's origin.
        mesh_axes: [3, 3], the directions in the file of the axes that the mesh was modelled along.
        points: [vertices, 3], the vertices.
        owners: [vertices], the node that moves each vertex most.
    """

    def __init__(self, content: GltfContent) -> None:
        self.nodes = nodes = content.nodes
        self.ancestors = [list(_ancestors(nodes, index)) for index in range(len(nodes))]
        self.order = sorted(range(len(nodes)), key=lambda index: len(self.ancestors[index]))
        skins = [node.skin for node in nodes if node.skin and node.surfaces]
        self.joints = {joint for skin in skins for joint in skin.joints}
        self.load = np.zeros(len(nodes))
        for index, surface, skin in self._surfaces():
            if skin and surface.weights is not None:
                np.add.at(self.load, np.array(skin.joints)[surface.joints], surface.weights)
            else:
                self.load[index] += len(surface.positions)
        self.local = np.array([decomposed(node.matrix) for node in nodes]).reshape(-1, 10)
        self.world = np.zeros((len(nodes), 4, 4))
        self.mesh_axes = np.eye(3)
        self._bind(sorted(dict.fromkeys(skins), key=lambda skin: -len(skin.joints)))
        self.points, self.owners = self.vertices(self.world)

    @cached_property
    def places(self) -> np.ndarray:
        """Each node's position [nodes, 3]."""
        return self.world[:, :3, 3]

    @cached_property
    def total_load(self) -> np.ndarray:
        """For each node, its `load` and that of all of its descendants."""
        total = self.load.copy()
        for index in reversed(self.order):
            total[self.ancestors[index][:1]] += total[index]
        return total

    @cached_property
    def labels(self) -> list[str]:
        """A text that identifies each node: its name, with its index if that is not unique."""
        counts = Counter(node.name for node in self.nodes)
        return [
            node.name if node.name and counts[node.name] == 1 else f"{node.name} #{index}".strip()
            for index, node in enumerate(self.nodes)
        ]

    @cached_property
    def candidates(self) -> list[int]:
        """The nodes that could be bones, with parents first. Without a skin, any node could be."""
        return [
            index
            for index in self.order
            if index in self.joints
            or not self.joints
            or (self.total_load[index] and not self.nodes[index].surfaces)
        ]

    def is_under(self, index: int, ancestor: int) -> bool:
        """Return whether a node is `ancestor` or one of its descendants."""
        return index == ancestor or ancestor in self.ancestors[index]

    def vertices(self, world: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return `points` and `owners` for nodes that have the transforms `world` [nodes, 4, 4]."""
        points, owners = [np.zeros((0, 3))], [np.zeros(0, int)]
        for index, surface, skin in self._surfaces():
            own = np.c_[surface.positions, np.ones(len(surface.positions))]
            if skin and surface.joints is not None and surface.weights is not None:
                joints, weights = np.array(skin.joints), surface.weights
                matrices = (world[joints] @ skin.inverse_binds)[:, :3]
                moved = (np.einsum("vij,vj->vi", matrices[j], own) for j in surface.joints.T)
                points.append(np.einsum("kvi,vk->vi", np.array([*moved]), weights))
                owners.append(joints[surface.joints[np.arange(len(own)), weights.argmax(1)]])
            else:
                points.append(own @ world[index, :3].T)
                owners.append(np.full(len(own), index))
        return np.concatenate(points), np.concatenate(owners)

    def _surfaces(self) -> Iterator[tuple[int, Surface, Skin | None]]:
        for index, node in enumerate(self.nodes):
            for surface in node.surfaces:
                yield index, surface, skin_of(node, surface)

    def _bind(self, skins: Sequence[Skin]) -> None:
        """Turn and move the joints to where the skins were bound. Their scales stay as saved."""
        bound: dict[int, np.ndarray] = {}
        for skin in skins:
            # Some exporters write the identity for a joint that moves nothing, or for every joint.
            is_unset = np.isclose(skin.inverse_binds, np.eye(4)).all((1, 2))
            inverses = {
                joint: inverse
                for joint, inverse, unset in zip(
                    skin.joints, skin.inverse_binds, is_unset, strict=True
                )
                if (self.load[joint] or not unset) and abs(np.linalg.det(inverse)) > 1e-30
            }
            if is_unset.all() or not inverses:
                continue
            first = min(inverses, key=lambda j: (j not in bound, len(self.ancestors[j])))
            to_file = bound.get(first, self.nodes[first].world) @ inverses[first]
            if not bound:
                self.mesh_axes = rotation_of(to_file)
            bound = {j: to_file @ np.linalg.inv(inverse) for j, inverse in inverses.items()} | bound
        unscaled = np.zeros_like(self.world)
        for index in self.order:
            parent = self.nodes[index].parent
            above = np.eye(4) if parent is None else unscaled[parent]
            unscaled[index] = bound.get(index, above @ self.nodes[index].matrix)
            if index in bound:
                self.local[index, :7] = decomposed(np.linalg.pinv(above) @ bound[index])[:7]
            own = composed(self.local[index])
            self.world[index] = own if parent is None else self.world[parent] @ own


def skin_of(node: SceneNode, surface: Surface) -> Skin | None:
    """Return the skin that moves one of a node's surfaces, or None if the surface is rigid."""
    return None if surface.joints is None else node.skin


def rotation_of(matrix: np.ndarray) -> np.ndarray:
    """Return the rotation [3, 3] of a transform. A mirrored one counts as scaled by -1 along X."""
    linear = matrix[:3, :3] * [-1 if np.linalg.det(matrix[:3, :3]) < 0 else 1, 1, 1]
    left, _, right = np.linalg.svd(linear)
    return (left * [1, 1, np.linalg.det(left @ right)]) @ right


def quaternion_of(rotation: np.ndarray) -> np.ndarray:
    """Return a rotation matrix [3, 3] as xyzw."""
    from scipy.spatial.transform import Rotation

    return Rotation.from_matrix(rotation).as_quat()


def decomposed(matrix: np.ndarray) -> np.ndarray:
    """Return a transform's position, quaternion and scale, as 10 numbers."""
    rotation = rotation_of(matrix)
    return np.r_[matrix[:3, 3], quaternion_of(rotation), np.diag(rotation.T @ matrix[:3, :3])]


def composed(parts: np.ndarray) -> np.ndarray:
    """Return the transform [4, 4] that `decomposed` took apart."""
    from scipy.spatial.transform import Rotation

    matrix = np.eye(4)
    matrix[:3] = np.c_[Rotation.from_quat(parts[3:7]).as_matrix() * parts[7:], parts[:3]]
    return matrix


def _ancestors(nodes: Sequence[SceneNode], index: int) -> Iterator[int]:
    parent = nodes[index].parent
    while parent is not None:
        yield parent
        parent = nodes[parent].parent
