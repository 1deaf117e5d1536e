"""Vectors and rotations, a row a frame, in operators that can be exported.

SciPy's rotations cannot be exported. Products are written as "pair up the columns, then multiply
by a constant matrix", which makes few operators, and so a fast step in a game.
"""

import numpy as np

from workbench.features.memory import Array

TINY = 1e-6
FLOOR = np.array([1.0, 0, 1])
_X, _Y, _Z, _W = range(4)
_Bilinear = tuple[list[int], list[int], np.ndarray]


def _bilinear(*outputs: dict[tuple[int, int], float]) -> _Bilinear:
    """From each output's terms: which columns to pair up, and the matrix that sums the pairs."""
    pairs = sorted({pair for terms in outputs for pair in terms})
    matrix = np.array([[terms.get(pair, 0.0) for terms in outputs] for pair in pairs], dtype=float)
    return [left for left, _ in pairs], [right for _, right in pairs], matrix


def _paired(a: Array, b: Array, form: _Bilinear) -> Array:
    left, right, matrix = form
    return (a[:, left] * b[:, right]) @ matrix


_PRODUCT = _bilinear(
    {(_W, _X): 1, (_X, _W): 1, (_Y, _Z): 1, (_Z, _Y): -1},
    {(_W, _Y): 1, (_Y, _W): 1, (_Z, _X): 1, (_X, _Z): -1},
    {(_W, _Z): 1, (_Z, _W): 1, (_X, _Y): 1, (_Y, _X): -1},
    {(_W, _W): 1, (_X, _X): -1, (_Y, _Y): -1, (_Z, _Z): -1},
)
_FORWARD = _bilinear(
    {(_X, _Z): -2, (_W, _Y): -2},
    {(_Y, _Z): -2, (_W, _X): 2},
    {(_X, _X): 1, (_Y, _Y): 1, (_Z, _Z): -1, (_W, _W): -1},
)


def dot(a: Array, b: Array) -> Array:
    return (a * b) @ np.ones((a.shape[1], 1))


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def cross(a: Array, b: Array) -> Array:
    return a[:, [1, 2, 0]] * b[:, [2, 0, 1]] - a[:, [2, 0, 1]] * b[:, [1, 2, 0]]


def angle_between(a: Array, b: Array) -> Array:
    """Degrees, 0 to 180, and 0 if either has no length. Float32's arccos is too coarse near 0."""
    return np.degrees(np.arctan2(length(cross(a, b)), dot(a, b) + TINY))


def elevation(vectors: Array) -> Array:
    """Degrees above the horizontal."""
    return np.degrees(np.arctan(vectors[:, 1:2] / (length(vectors * FLOOR) + TINY)))


def forward(rotation: Array) -> Array:
    """Where -Z points after a rotation; no direction at all for a zero quaternion."""
    return _paired(rotation, rotation, _FORWARD)


def compose(outer: Array, inner: Array) -> Array:
    return _paired(outer, inner, _PRODUCT)


def inverse(rotation: Array) -> Array:
    return rotation * np.array([-1.0, -1, -1, 1])


def rotate(rotation: Array, vectors: Array) -> Array:
    axis = rotation[:, :3]
    twice = 2 * cross(axis, vectors)
    return vectors + rotation[:, 3:] * twice + cross(axis, twice)


def canonical(rotation: Array) -> Array:
    """Of the two quaternions for a rotation, the one whose largest component is positive.

    Choosing by the sign of w would leave a half turn, such as facing +Z, to rounding error.
    """
    leading = rotation[:, 3:]
    for column in range(3):
        other = rotation[:, column : column + 1]
        leading = np.where(np.abs(other) > np.abs(leading) + 1e-3, other, leading)
    return np.where(leading < 0, -rotation, rotation)


def rotation_angle(rotation: Array) -> Array:
    """Degrees, 0 to 180."""
    return 2 * np.degrees(np.arctan2(length(rotation[:, :3]), np.abs(rotation[:, 3:]) + TINY))


def rotation_vector(rotation: Array) -> Array:
    """The axis, scaled to the angle in radians, the short way round."""
    axis, w = rotation[:, :3], rotation[:, 3:]
    scale = np.radians(rotation_angle(rotation)) / (length(axis) + TINY**2)
    return axis * np.where(w < 0, -scale, scale)
