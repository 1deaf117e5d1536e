"""Opens a glTF file with pygltflib, and gathers the files that it refers to from its own folder."""

import base64
import json
import re
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from pygltflib import (
    GLTF2,
    Accessor,
    AccessorSparseIndices,
    AccessorSparseValues,
    Animation,
    AnimationChannel,
    AnimationChannelTarget,
    AnimationSampler,
    Buffer,
    BufferView,
    Node,
    Skin,
    Sparse,
)

from workbench.errors import InputError
from workbench.formats.files import read_bytes, size_and_limit
from workbench.formats.gltf.container import split_glb

MAX_BYTES = 200_000_000
"""The limit for a file together with its buffers and textures."""
MAX_RECORDS = 150_000
"""The limit for the nodes, meshes, accessors and so on. Parsing takes time for each."""
_MOST_VALUES = 3_000_000
_MOST_DECODED_BYTES = 600_000_000
_COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)


class Document:
    """A parsed glTF file whose buffers and images are all in memory, in one block of bytes.

    Attributes:
        gltf: The file's records. Every buffer view is into `blob`, and no record has a URI.
        blob: The binary data.
        notes: Sentences on the textures that could not be read.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._original = read_bytes(path, MAX_BYTES)
        self.gltf = _parse(self._original, path.name)
        self.notes: list[str] = []
        self.blob = bytearray()
        self._decoded = 0
        self._is_whole = self.gltf.binary_blob() is not None and not any(
            record.uri for record in (*self.gltf.buffers, *self.gltf.images)
        )
        self._refuse_compression()
        self._gather_buffers()
        self._gather_images()
        if (size := sum(view.byteLength for view in self.gltf.bufferViews)) > MAX_BYTES:
            raise InputError(f"{path.name} holds {size_and_limit(size, MAX_BYTES)}.")

    def view(self, index: int) -> memoryview:
        """Return the bytes of a buffer view."""
        view = self.gltf.bufferViews[index]
        return memoryview(self.blob)[view.byteOffset : view.byteOffset + view.byteLength]

    def count_decoded(self, size: int) -> None:
        """Count bytes that are decoded, since a small file can use the same ones many times."""
        self._decoded += size
        if self._decoded > _MOST_DECODED_BYTES:
            raise InputError(
                f"{self._path.name} unpacks to over {_MOST_DECODED_BYTES // 10**6:,} MB, which is "
                "the limit. Export it with fewer or smaller meshes and textures."
            )

    def to_glb(self) -> bytes:
        """Return the content of a GLB file that needs no other file."""
        if self._is_whole:
            return self._original
        self.gltf.set_binary_blob(self.blob)
        return b"".join(self.gltf.save_to_bytes())

    def _refuse_compression(self) -> None:
        if used := [_COMPRESSIONS[n] for n in self.gltf.extensionsRequired if n in _COMPRESSIONS]:
            raise InputError(
                f"{self._path.name} has meshes with {used[0]} compression, which the workbench "
                "cannot read. Export it again with compression switched off."
            )

    def _gather_buffers(self) -> None:
        places = []
        for buffer in self.gltf.buffers:
            try:
                data = self._read(buffer.uri) if buffer.uri else self.gltf.binary_blob() or b""
            except _Unavailable as reason:
                raise InputError(
                    f"{self._path.name} keeps its meshes in another file. {reason} Give that "
                    "file together with it, or export one .glb file, which holds everything."
                ) from None
            places.append((self._append(data), len(data)))
        for view in self.gltf.bufferViews:
            (start, size), offset = places[view.buffer], view.byteOffset or 0
            if not 0 <= offset <= offset + view.byteLength <= size:
                raise ValueError("some of its data is missing")
            view.buffer, view.byteOffset = 0, start + offset
        self.gltf.buffers = [Buffer(byteLength=len(self.blob))]

    def _gather_images(self) -> None:
        reasons = []
        for image in self.gltf.images:
            uri, image.uri = image.uri, None
            try:
                data = self._read(uri) if uri else None
            except _Unavailable as reason:
                reasons.append(str(reason))
                continue
            if data is not None:
                image.bufferView = len(self.gltf.bufferViews)
                view = BufferView(buffer=0, byteOffset=self._append(data), byteLength=len(data))
                self.gltf.bufferViews.append(view)
        if reasons:
            more = f" The same goes for {len(reasons) - 3} more." * (len(reasons) > 3)
            self.notes.append(
                f"{self._path.name} is drawn without some of its textures. {' '.join(reasons[:3])}"
                f"{more} Give the folder that holds the model and its textures."
            )

    def _append(self, data: bytes) -> int:
        """Add bytes to `blob`, and return where they start."""
        start = len(self.blob)
        if start + len(data) > MAX_BYTES:
            size = size_and_limit(start + len(data), MAX_BYTES)
            raise InputError(f"{self._path.name} and the files that it uses are at least {size}.")
        self.blob += data + bytes(-len(data) % 4)
        return start

    def _read(self, uri: str) -> bytes:
        """Return the bytes of a data URI, or of a file in the model's folder or below it."""
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        shown = unquote(uri)[:120]
        if _ADDRESS.match(uri):
            raise _Unavailable(f"{shown} is an address, and the workbench fetches nothing.")
        folder = self._path.parent.resolve()
        relative = PurePosixPath(unquote(uri).replace("\\", "/"))
        is_outside = relative.is_absolute() or ".." in relative.parts or ":" in str(relative)
        # Files that are dropped together lose their folders, so the bare name is tried too.
        for parts in [(relative.name,)] if is_outside else [relative.parts, (relative.name,)]:
            if file := _find(folder, parts):
                return read_bytes(file, MAX_BYTES)
        if is_outside:
            raise _Unavailable(f"{shown} is outside the model's folder, so it was not read.")
        raise _Unavailable(f"{shown} is missing.")


class _Unavailable(Exception):
    """A file that a model refers to is missing, or may not be read. The message is a sentence."""


def _find(folder: Path, parts: tuple[str, ...]) -> Path | None:
    """Return the file at a path below `folder`, in any letter case, unless a link leads outside."""
    found = folder
    for part in parts:
        entries = sorted(found.iterdir()) if found.is_dir() else []
        alike = [entry for entry in entries if entry.name.casefold() == part.casefold()]
        if not alike:
            return None
        found = next((entry for entry in alike if entry.name == part), alike[0])
        if not found.resolve().is_relative_to(folder):
            return None
    return found if found.is_file() else None


def _parse(data: bytes, name: str) -> GLTF2:
    """Parse the content of a binary or a JSON file."""
    is_binary = data.startswith(b"glTF")
    text, blob = split_glb(data) if is_binary else (data, None)
    if b'"asset"' not in text or (is_binary and data[4] != 2):
        raise InputError(
            f"{name} is not a glTF 2.0 file. Export the model from your engine or from Blender as "
            "glTF Binary (.glb)."
        )
    if text.count(b",") + text.count(b"[") > _MOST_VALUES:
        raise InputError(f"{name} lists over {_MOST_VALUES:,} values, which is the limit.")
    if (records := text.count(b"{")) > MAX_RECORDS:
        raise InputError(
            f"{name} has about {records:,} nodes, meshes and other records, and the limit is "
            f"{MAX_RECORDS:,}. Join its meshes, or leave out its animations."
        )
    gltf = _as_gltf(json.loads(text, parse_float=_number))
    gltf.set_binary_blob(blob)
    return gltf


def _number(text: str) -> float:
    """Parse a number. glTF allows an index or a count to be written as `1.0`."""
    return int(number) if (number := float(text)).is_integer() else number


def _as_gltf(description: dict[str, Any]) -> GLTF2:
    """Return a file's JSON as pygltflib's records.

    Its decoder takes a quarter of a millisecond for each, which is seconds for an animated avatar.
    So the kinds of record that come in thousands are passed straight to their constructors.
    """
    many = {k: description.pop(k, []) for k in ("accessors", "bufferViews", "nodes", "animations")}
    skins = description.pop("skins", [])
    gltf = GLTF2.gltf_from_json(json.dumps(description))
    gltf.skins = [_record(Skin, skin) for skin in skins]
    gltf.nodes = [_record(Node, node) for node in many["nodes"]]
    gltf.bufferViews = [_record(BufferView, view) for view in many["bufferViews"]]
    gltf.accessors = [_record(Accessor, accessor) for accessor in many["accessors"]]
    for accessor in gltf.accessors:
        if sparse := accessor.sparse:
            indices = _record(AccessorSparseIndices, sparse["indices"])
            values = _record(AccessorSparseValues, sparse["values"])
            accessor.sparse = _record(Sparse, sparse, indices=indices, values=values)
    for clip in many["animations"]:
        channels = [
            _record(AnimationChannel, one, target=_record(AnimationChannelTarget, one["target"]))
            for one in clip["channels"]
        ]
        samplers = [_record(AnimationSampler, sampler) for sampler in clip["samplers"]]
        gltf.animations.append(_record(Animation, clip, channels=channels, samplers=samplers))
    return gltf


def _record(kind: Any, fields: dict[str, Any], **nested: Any) -> Any:
    return kind(**{k: v for k, v in fields.items() if k in kind.__dataclass_fields__} | nested)
