"""Writes an avatar's file again, with only the clips that a taught character plays."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from workbench.characters.teaching.avatar_clips import FADE_SECONDS, AvatarClips
from workbench.characters.teaching.vocabulary import CLIP_CLASS
from workbench.formats.gltf.container import join_glb, split_glb
from workbench.formats.gltf.content import Keyframes

_Json = dict[str, Any]
_FLOAT = 5126


def avatar_glb(glb: bytes, avatar: AvatarClips, clips: Mapping[str, bool]) -> bytes:
    """Return an avatar's .glb file with the chosen clips on the spot, and the layer to play them.

    Everything else is kept as the studio made it, including what the workbench does not draw.

    Args:
        glb: The content of the avatar's file, which has a single buffer.
        avatar: The clips that were read from it.
        clips: Whether each chosen clip loops, by its name.
    """
    text, stored = split_glb(glb)
    document, data = json.loads(text), bytearray(stored)
    described = dict(_described_clips(document, avatar))
    for name, loop in clips.items():
        played = avatar.on_the_spot(name, loop).channels
        for keys, original in zip(played, avatar.animations[name].channels, strict=True):
            if keys is not original:
                _replace_channel(document, data, described[name], keys)
    document["animations"] = [described[name] | {"name": name} for name in clips]
    held = [name for name, loop in clips.items() if not loop]
    layer = {"name": CLIP_CLASS, "blend": "base", "bones": [], "clips": list(clips), "held": held}
    about = {"format": 1, "blend_seconds": FADE_SECONDS, "step_metres": 0, "layers": [layer]}
    tops = [index for index, node in enumerate(avatar.content.nodes) if node.parent is None]
    document["scenes"] = document.get("scenes") or [{"nodes": tops}]
    document["scene"] = document.get("scene") or 0
    scene = document["scenes"][document["scene"]]
    extras = scene["extras"] if isinstance(scene.get("extras"), dict) else {}
    scene["extras"] = extras | {"body_language": about}
    document["buffers"][0]["byteLength"] = len(data)
    return join_glb(json.dumps(document, separators=(",", ":")).encode(), data)


def _described_clips(document: _Json, avatar: AvatarClips) -> Iterator[tuple[str, _Json]]:
    """Yield each clip's name and its record. The reader left out records that move no node."""
    records = enumerate(document["animations"], 1)
    for name, animation in avatar.animations.items():
        first = animation.channels[0]
        for number, record in records:
            is_named = str(record.get("name") or f"clip {number}") == animation.name
            if is_named and any(_targets(channel, first) for channel in record["channels"]):
                yield name, record
                break


def _targets(channel: _Json, keys: Keyframes) -> bool:
    return (channel["target"].get("node"), channel["target"].get("path")) == (keys.node, keys.path)


def _replace_channel(document: _Json, data: bytearray, record: _Json, keys: Keyframes) -> None:
    """Give a clip's translation of one node new keys, which are added to the file's `data`."""
    sampler = {
        "input": _add_accessor(document, data, keys.times[:, None]),
        "output": _add_accessor(document, data, keys.values),
        "interpolation": "STEP" if keys.is_stepped else "LINEAR",
    }
    for channel in record["channels"]:
        if _targets(channel, keys):
            channel["sampler"] = len(record["samplers"])
    record["samplers"].append(sampler)


def _add_accessor(document: _Json, data: bytearray, values: np.ndarray) -> int:
    """Store `values` [count, 1 or 3], and return the index of their accessor."""
    rows, views = values.astype("<f4"), document["bufferViews"]
    data += bytes(-len(data) % 4)
    views.append({"buffer": 0, "byteOffset": len(data), "byteLength": rows.nbytes})
    data += rows.tobytes()
    kind = "SCALAR" if rows.shape[1] == 1 else "VEC3"
    document["accessors"].append(
        {"bufferView": len(views) - 1, "componentType": _FLOAT, "count": len(rows), "type": kind}
        | {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
    )
    return len(document["accessors"]) - 1
