"""Turns a glTF file's accessors into arrays."""

import numpy as np

from workbench.formats.gltf.document import Document

_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
# An accessor without data stands for zeros, so nothing else bounds its size.
_MOST_EMPTY_ROWS = 3_000_000


def accessor_rows(document: Document, index: int, picked: np.ndarray | None = None) -> np.ndarray:
    """Return an accessor's values [rows, width], or only the rows at the indices `picked`.

    Integers that the file marks as normalised become floats from -1 or 0 to 1.
    """
    accessor = document.gltf.accessors[index]
    kind, shape = np.dtype(_TYPES[accessor.componentType]), (accessor.count, _WIDTHS[accessor.type])
    if accessor.bufferView is not None:
        rows = _array(document, accessor.bufferView, accessor.byteOffset, shape, kind)
    elif accessor.count <= _MOST_EMPTY_ROWS:
        rows = np.broadcast_to(kind.type(0), shape)
    else:
        raise ValueError("an accessor has no data")
    if sparse := accessor.sparse:
        document.count_decoded(rows.nbytes)
        at, new, rows = sparse.indices, sparse.values, rows.copy()
        index_kind = np.dtype(_TYPES[at.componentType])
        changed = _array(document, at.bufferView, at.byteOffset, (sparse.count, 1), index_kind)
        values = _array(document, new.bufferView, new.byteOffset, (sparse.count, shape[1]), kind)
        document.count_decoded(values.nbytes)
        rows[changed[:, 0]] = values
    if picked is not None:
        rows = rows[picked]
    document.count_decoded(rows.nbytes)
    if accessor.normalized and kind.kind != "f":
        return np.maximum(rows / np.float32(np.iinfo(kind).max), -1)
    return rows


def float_rows(document: Document, index: int, picked: np.ndarray | None = None) -> np.ndarray:
    """Return `accessor_rows` as float32, with 0 in the place of anything that is not a number."""
    rows = accessor_rows(document, index, picked).astype(np.float32)
    return np.nan_to_num(rows, copy=False, posinf=0, neginf=0)


def _array(
    document: Document, view: int, offset: int | None, shape: tuple[int, int], kind: np.dtype
) -> np.ndarray:
    """Return an array over a buffer view's bytes. NumPy checks that it fits in them."""
    stride = max(document.gltf.bufferViews[view].byteStride or 0, shape[1] * kind.itemsize)
    return np.ndarray(shape, kind, document.view(view), offset or 0, (stride, kind.itemsize))
