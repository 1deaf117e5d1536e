"""Writes small glTF files, such as levels made of boxes, whose right answers are known."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

_COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}


def png(*rows):
    """Return a PNG file's content, from rows of RGB pixels."""
    written = io.BytesIO()
    Image.fromarray(np.array(rows, np.uint8)).save(written, "png")
    return written.getvalue()


def box_faces(low, high):
    """Return the corners [12, 3, 3] of a box's outward triangles, and their UVs [12, 3, 2]."""
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
    corners, uvs = [], []
    for axis in range(3):
        for side in (0, 1):
            flat = square if side else square[::-1]
            corners.append(np.roll(np.column_stack([np.full(6, side), flat]), axis, axis=1))
            uvs.append(flat)
    placed = np.add(low, np.vstack(corners) * np.subtract(high, low))
    return placed.reshape(12, 3, 3), np.vstack(uvs).reshape(12, 3, 2)


class GltfFile:
    """`json` is the file's description, which a test may change before it saves the file."""

    def __init__(self, generator="a test"):
        lists = "nodes", "meshes", "materials", "accessors", "bufferViews", "textures", "images"
        self.json = {"asset": {"version": "2.0", "generator": generator}, "scenes": [{"nodes": []}]}
        self.json |= {name: [] for name in lists}
        self.data = b""

    def add(self, kind, record):
        self.json.setdefault(kind, []).append(record)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        record = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more}
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", record)

    def accessor(self, rows, dtype="f4", **more):
        rows = np.array(rows, dtype).reshape(len(rows), -1)
        record = {"bufferView": self.view(rows.tobytes()), "count": len(rows), **more}
        kind = {1: "SCALAR", 16: "MAT4"}.get(rows.shape[1], f"VEC{rows.shape[1]}")
        return self.add("accessors", record | {"componentType": _COMPONENTS[dtype], "type": kind})

    def mesh(self, primitive, **node):
        """Add a node to the scene, with a mesh of one primitive."""
        mesh = self.add("meshes", {"primitives": [primitive]})
        self.json["scenes"][0]["nodes"].append(self.add("nodes", {"mesh": mesh, **node}))
        return self

    def box(self, name, low, high, colour=(1, 1, 1), texture=None, **node):
        """`texture` is an image's content, or a URI."""
        corners, uvs = box_faces(low, high)
        attributes = {"POSITION": self.accessor(corners.reshape(-1, 3))}
        style = {"baseColorFactor": [*colour, 1]}
        if texture:
            image = (
                {"uri": texture} if isinstance(texture, str) else {"bufferView": self.view(texture)}
            )
            style["baseColorTexture"] = {
                "index": self.add("textures", {"source": self.add("images", image)})
            }
            attributes["TEXCOORD_0"] = self.accessor(uvs.reshape(-1, 2))
        material = self.add("materials", {"pbrMetallicRoughness": style})
        return self.mesh({"attributes": attributes, "material": material}, name=name, **node)

    def save(self, path, buffer_uri=None):
        """A .gltf file has its data inside it, unless it is told where that is."""
        buffer = {"byteLength": len(self.data)}
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".gltf":
            inside = f"data:application/gltf-buffer;base64,{base64.b64encode(self.data).decode()}"
            buffers = [buffer | {"uri": buffer_uri or inside}]
            path.write_text(json.dumps(self.json | {"buffers": buffers}))
            return path
        text = json.dumps(self.json | {"buffers": [buffer]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path


def closed_room(floor=0.0, half=3.0):
    """Return a room of slabs about the origin: a green floor, blue walls and a red ceiling."""
    room, out, top = GltfFile(), half + 0.2, floor + 2.6
    room.box("floor", (-out, floor - 0.2, -out), (out, floor, out), texture=png([(0, 255, 0)]))
    room.box("ceiling", (-out, top, -out), (out, top + 0.2, out), (1, 0, 0))
    for start in (-out, half):
        room.box("wall", (start, floor, -out), (start + 0.2, top, out), (0, 0, 1))
        room.box("wall", (-out, floor, start), (out, top, start + 0.2), (0, 0, 1))
    return room
