"""Reads a glTF, GLB or VRM file. It fetches nothing, and reads nothing outside its folder."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from workbench.errors import InputError, WorkbenchError, listing
from workbench.formats.files import PathLike
from workbench.formats.gltf.content import (
    Animation,
    GltfContent,
    Keyframes,
    SceneNode,
    Skin,
    Surface,
)

if TYPE_CHECKING:
    import pygltflib

    from workbench.formats.gltf.document import Document

GLTF_ENDINGS = (".glb", ".gltf", ".vrm")
MAX_KEYFRAMES = 5_000_000
_OTHER_3D_ENDINGS = (".fbx", ".obj", ".blend", ".dae", ".usd", ".usdz", ".stl", ".umap", ".tscn")
_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}
_INSTANCING = "EXT_mesh_gpu_instancing"


def read_gltf(path: PathLike, max_triangles: int) -> GltfContent:
    """Return what a model's file holds. One with over `max_triangles` is refused unread."""
    return _read(Path(path), max_triangles)[1]


def read_and_embed(path: PathLike, max_triangles: int) -> tuple[GltfContent, bytes]:
    """Return `read_gltf`, and the content of a GLB file that has the model's textures in it too."""
    document, content = _read(Path(path), max_triangles)
    with _explaining_damage(Path(path)):
        return content, document.to_glb()


def model_among(paths: list[Path]) -> Path:
    """Return the one glTF file among files and folders, or raise an error that says why not."""
    files = [file for path in paths for file in ([*path.rglob("*")] if path.is_dir() else [path])]
    models = sorted(file for file in files if file.suffix.lower() in GLTF_ENDINGS)
    if len(models) > 1:
        names = listing(file.name for file in models)
        raise InputError(f"There are {len(models)} models here: {names}. Give one at a time.")
    others = [file for file in files if file.suffix.lower() in _OTHER_3D_ENDINGS]
    if not models and not others:
        raise InputError("There is no .glb, .gltf or .vrm file among those files.")
    return (models or others)[0]


def _read(path: Path, max_triangles: int) -> tuple["Document", GltfContent]:
    from workbench.formats.gltf.document import Document

    path = model_among([path]) if path.is_dir() else path
    if path.suffix.lower() in _OTHER_3D_ENDINGS:
        raise InputError(
            f"{path.name} is not a glTF file. Export it from your engine or from Blender as glTF "
            "Binary (.glb)."
        )
    with _explaining_damage(path), np.errstate(all="ignore"):
        document = Document(path)
        nodes, notes = _nodes(document, path.name, max_triangles)
        gltf = document.gltf
        if _INSTANCING in gltf.extensionsUsed:
            notes.append("Each instanced mesh is drawn only once. Export without GPU instancing.")
        animations = _animations(document, path.name)
        extensions, generator = dict(gltf.extensions or {}), str(gltf.asset.generator or "")
    return document, GltfContent(nodes, animations, extensions, generator, tuple(notes))


@contextmanager
def _explaining_damage(path: Path) -> Iterator[None]:
    """Turn the errors of a file that breaks glTF's rules into one message."""
    faults = ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError
    try:
        yield
    except WorkbenchError:
        raise
    except (*faults, OSError, struct.error) as error:
        raise InputError(
            f"{path.name} is damaged, or is not valid glTF ({str(error)[:120]}). Export it again."
        ) from error


def _nodes(
    document: "Document", name: str, max_triangles: int
) -> tuple[tuple[SceneNode, ...], list[str]]:
    """Return the file's nodes, and notes on its textures."""
    from workbench.formats.gltf.materials import Materials
    from workbench.formats.gltf.surfaces import count_triangles, read_surface

    gltf, materials = document.gltf, Materials(document)
    parents, order = _hierarchy(gltf.nodes)
    shown = set(gltf.scenes[gltf.scene or 0].nodes or ()) if gltf.scenes else set(order)
    for index in order:
        if parents.get(index) in shown:
            shown.add(index)
    meshes = {n: gltf.nodes[n].mesh for n in shown if gltf.nodes[n].mesh is not None}
    sizes = [sum(count_triangles(document, p) for p in mesh.primitives) for mesh in gltf.meshes]
    if (count := sum(sizes[mesh] for mesh in meshes.values())) > max_triangles:
        raise InputError(
            f"{name} has {count:,} triangles, and the limit is {max_triangles:,}. Export it with "
            "less detail, or use Blender's Decimate modifier on it."
        )

    @cache
    def surfaces(mesh: int) -> tuple[Surface, ...]:
        primitives = [p for p in gltf.meshes[mesh].primitives if count_triangles(document, p)]
        return tuple(read_surface(document, materials, p) for p in primitives)

    skin_at = cache(lambda index: _skin(document, index))
    nodes: dict[int, SceneNode] = {}
    for index in order:
        own, parent = gltf.nodes[index], parents.get(index)
        matrix = _matrix(own)
        world = matrix if parent is None else nodes[parent].world @ matrix
        if not np.isfinite(world).all():
            raise ValueError("a node's place is not a number")
        drawn = surfaces(meshes[index]) if index in meshes else ()
        skin = None if own.skin is None else skin_at(own.skin)
        if skin and any(s.joints is not None and s.joints.max() >= len(skin.joints) for s in drawn):
            raise ValueError("a mesh uses a joint that its skin lacks")
        nodes[index] = SceneNode(str(own.name or ""), parent, matrix, world, drawn, skin)
    return tuple(nodes[index] for index in sorted(nodes)), document.notes + materials.notes()


def _hierarchy(nodes: "list[pygltflib.Node]") -> tuple[dict[int, int], list[int]]:
    """Return each child's parent, and all of the nodes in an order that has parents first."""
    pairs = [(child, index) for index, node in enumerate(nodes) for child in node.children or ()]
    parents = dict(pairs)
    if len(parents) < len(pairs) or not parents.keys() <= set(range(len(nodes))):
        raise ValueError("a node is missing or has two parents")
    order = [index for index in range(len(nodes)) if index not in parents]
    for index in order:
        order.extend(nodes[index].children or ())
    if len(order) < len(nodes):
        raise ValueError("a node is its own ancestor")
    return parents, order


def _matrix(node: "pygltflib.Node") -> np.ndarray:
    """Return a node's transform [4, 4] relative to its parent."""
    from scipy.spatial.transform import Rotation

    if node.matrix:
        return np.array(node.matrix, float).reshape(4, 4).T
    matrix = np.eye(4)
    if node.rotation and any(node.rotation):
        matrix[:3, :3] = Rotation.from_quat(node.rotation).as_matrix()
    matrix[:3, :3] *= node.scale or 1
    matrix[:3, 3] = node.translation or 0
    return matrix


def _skin(document: "Document", index: int) -> Skin:
    from workbench.formats.gltf.accessors import float_rows

    skin = document.gltf.skins[index]
    joints = tuple(map(int, skin.joints))
    count = len(document.gltf.nodes)
    if not 0 < len(joints) <= count or min(joints) < 0 or max(joints) >= count:
        raise ValueError("a skin's joint is missing")
    if skin.inverseBindMatrices is None:
        return Skin(joints, np.tile(np.eye(4), (len(joints), 1, 1)))
    rows = float_rows(document, skin.inverseBindMatrices, np.arange(len(joints)))
    return Skin(joints, rows.reshape(len(joints), 4, 4).transpose(0, 2, 1).astype(float))


def _animations(document: "Document", name: str) -> tuple[Animation, ...]:
    """Return the clips that move nodes. Those that only change a mesh's shape are left out."""
    from workbench.formats.gltf.accessors import float_rows

    gltf, animations, keys = document.gltf, [], 0
    for number, own in enumerate(gltf.animations, 1):
        channels = []
        for channel in own.channels:
            target, sampler = channel.target, own.samplers[channel.sampler]
            if target.path not in _WIDTHS or target.node not in range(len(gltf.nodes)):
                continue
            times = float_rows(document, sampler.input)[:, 0]
            if (keys := keys + len(times)) > MAX_KEYFRAMES:
                raise InputError(
                    f"{name} has over {MAX_KEYFRAMES:,} keyframes, which is the limit. "
                    "Export it with fewer animations."
                )
            at = np.arange(len(times))
            at = 3 * at + 1 if sampler.interpolation == "CUBICSPLINE" else at
            values = float_rows(document, sampler.output, at).reshape(-1, _WIDTHS[target.path])
            if len(times) and len(values) == len(times):
                is_stepped = sampler.interpolation == "STEP"
                channels.append(Keyframes(target.node, target.path, times, values, is_stepped))
        if channels:
            animations.append(Animation(str(own.name or f"clip {number}"), tuple(channels)))
    return tuple(animations)
