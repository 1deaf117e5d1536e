"""Joins and splits the two chunks of a GLB file: its JSON text, and its binary data."""

import struct


def join_glb(text: bytes, data: bytes | bytearray) -> bytes:
    """Return the content of a GLB file."""
    chunks = _chunk(b"JSON", text, b" ") + _chunk(b"BIN\0", data, b"\0")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def split_glb(glb: bytes) -> tuple[bytes, bytes]:
    """Return a GLB file's text and data, or raise `ValueError` if it is cut short."""
    size, text_size = struct.unpack_from("<II", glb, 8)
    if size > len(glb):
        raise ValueError("it is cut short")
    # The text follows a header of 20 bytes, and the data has a header of 8.
    return glb[20 : 20 + text_size], glb[28 + text_size : size]


def _chunk(kind: bytes, content: bytes | bytearray, filler: bytes) -> bytes:
    padding = filler * (-len(content) % 4)
    return struct.pack("<I4s", len(content) + len(padding), kind) + content + padding
