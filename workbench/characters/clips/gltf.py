"""Writes the skinned figure and its clips as a binary glTF 2.0 file."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.characters.clips.baking import Clip
from workbench.characters.clips.mannequin import COLOURS, MannequinSurface, surfaces
from workbench.characters.clips.skeleton import BONES, t_pose_position
from workbench.formats.gltf.container import join_glb

_HALF_TURN = np.array([-1, 1, -1, 1])
"""These signs turn a vector or a quaternion about Y, since a glTF figure faces +Z."""
_COMPONENT_TYPES = {"u1": 5121, "<u2": 5123, "<f4": 5126}
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_NODES = {name: index for index, name in enumerate(BONES)}
_Json = dict[str, Any]


class _Buffer:
    """A file's binary data, with the accessors that describe it. Equal arrays are stored once."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[_Json] = []
        self.accessors: list[_Json] = []
        self._indices: dict[tuple[bytes, tuple[int, ...], int | None], int] = {}

    def add(self, values: np.ndarray, dtype: str = "<f4", target: int | None = None) -> int:
        """Store `values` [count] or [count, width], and return the index of their accessor."""
        # Rounding lets arrays that differ only by rounding error be shared. Adding 0 removes -0.
        rows = (values.round(7) + 0).astype(dtype).reshape(len(values), -1)
        key = (data := rows.tobytes()), rows.shape, target
        if key not in self._indices:
            self._indices[key] = len(self.accessors)
            accessor = {
                "bufferView": len(self.views),
                "componentType": _COMPONENT_TYPES[dtype],
                "count": len(rows),
                "type": _TYPES[rows.shape[1]],
            }
            if target == _VERTEX_BUFFER or values.ndim == 1:
                accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
            self.accessors.append(accessor)
            view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
            self.views.append(view | ({"target": target} if target else {}))
            self.data += data + bytes(-len(data) % 4)
        return self._indices[key]


def glb_bytes(clips: Mapping[str, Clip], description: Mapping[str, Any]) -> bytes:
    """Return a .glb file with the figure in its T-pose, and an animation for each clip.

    Args:
        clips: The clips, by name.
        description: What to put under `body_language` in the `extras` of the file's scene.
    """
    buffer = _Buffer()
    inverse_binds = np.tile(np.eye(4).ravel(), (len(BONES), 1))
    inverse_binds[:, 12:15] = _turned(-np.array([t_pose_position(bone) for bone in BONES]))
    primitives = [
        _primitive(surface, buffer) | {"material": index}
        for index, surface in enumerate(surfaces().values())
    ]
    scene = {"name": "Figure", "nodes": [0, len(BONES)], "extras": {"body_language": description}}
    document = {
        "asset": {"version": "2.0", "generator": "Body Language Workbench"},
        "scene": 0,
        "scenes": [scene],
        "nodes": [*map(_node, BONES), {"name": "Mannequin", "mesh": 0, "skin": 0}],
        "skins": [{"joints": [*_NODES.values()], "inverseBindMatrices": buffer.add(inverse_binds)}],
        "meshes": [{"name": "Mannequin", "primitives": primitives}],
        "materials": [
            {
                "name": name,
                "pbrMetallicRoughness": {"baseColorFactor": [*rgb, 1], "metallicFactor": 0},
            }
            for name, rgb in COLOURS.items()
        ],
        "animations": [_animation(name, clip, buffer) for name, clip in clips.items()],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    return join_glb(text, buffer.data)


def _node(name: str) -> _Json:
    node = {"name": name, "translation": _turned(BONES[name].offset).tolist()}
    children = [_NODES[child] for child, bone in BONES.items() if bone.parent == name]
    return node | ({"children": children} if children else {})


def _primitive(surface: MannequinSurface, buffer: _Buffer) -> _Json:
    first_only = np.tile((1, 0, 0, 0), (len(surface.bones), 1))
    attributes = {
        "POSITION": buffer.add(_turned(surface.positions), target=_VERTEX_BUFFER),
        "NORMAL": buffer.add(_turned(surface.normals), target=_VERTEX_BUFFER),
        "JOINTS_0": buffer.add(first_only * surface.bones[:, None], "u1", _VERTEX_BUFFER),
        "WEIGHTS_0": buffer.add(first_only, target=_VERTEX_BUFFER),
    }
    indices = buffer.add(surface.triangles.ravel(), "<u2", _INDEX_BUFFER)
    return {"attributes": attributes, "indices": indices}


def _animation(name: str, clip: Clip, buffer: _Buffer) -> _Json:
    """Describe one clip. A bone that keeps still in it gets only its first and last keyframes."""
    samplers: dict[tuple[int, int], int] = {}
    channels = []
    for path, tracks in (("rotation", clip.rotations), ("translation", clip.translations)):
        for bone, keys in tracks.items():
            kept = slice(None) if np.ptp(keys, axis=0).max() > 1e-6 else [0, -1]
            accessors = buffer.add(clip.times[kept]), buffer.add(_turned(keys[kept]))
            sampler = samplers.setdefault(accessors, len(samplers))
            channels.append({"sampler": sampler, "target": {"node": _NODES[bone], "path": path}})
    return {
        "name": name,
        "channels": channels,
        "samplers": [{"input": times, "output": keys} for times, keys in samplers],
    }


def _turned(values: np.ndarray) -> np.ndarray:
    return values * _HALF_TURN[: values.shape[-1]]
