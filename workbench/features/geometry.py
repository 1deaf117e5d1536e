"""Vector and quaternion arithmetic that can be exported to ONNX, which SciPy's rotations cannot.

Vectors are [frames, 3], quaternions are xyzw [frames, 4], and scalar results are [frames, 1].
Products are written as "pair up the columns, then multiply by a constant matrix", which makes few
operators, and so a fast step in a game.
"""

import numpy as np

from workbench.features.memory import Array

TINY = 1e-6
FLOOR = np.array([1.0, 0, 1])
"""Multiplying a vector by this projects it onto the floor plane."""
_X, _Y, _Z, _W = range(4)
_Bilinear = tuple[list[int], list[int], np.ndarray]


def _bilinear(*outputs: dict[tuple[int, int], float]) -> _Bilinear:
    """Return the left columns, right columns and summing matrix of a bilinear function.

    Each of `outputs` maps a pair of columns to the coefficient of their product.
    """
    pairs = sorted({pair for terms in outputs for pair in terms})
    matrix = np.array([[terms.get(pair, 0.0) for terms in outputs] for pair in pairs], dtype=float)
    return [left for left, _ in pairs], [right for _, right in pairs], matrix


def _apply_bilinear(a: Array, b: Array, form: _Bilinear) -> Array:
    """Evaluate a function from `_bilinear` on each row of `a` and `b`."""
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
    """Return the dot product of each pair of rows."""
    return (a * b) @ np.ones((a.shape[1], 1))


def length(vectors: Array) -> Array:
    """Return the Euclidean length of each row."""
    return np.sqrt(dot(vectors, vectors))


def cross(a: Array, b: Array) -> Array:
    """Return the cross product of each pair of vectors."""
    return a[:, [1, 2, 0]] * b[:, [2, 0, 1]] - a[:, [2, 0, 1]] * b[:, [1, 2, 0]]


def angle_between(a: Array, b: Array) -> Array:
    """Return the angle between vectors in degrees, from 0 to 180, or 0 if either has no length.

    It uses arctan2 because arccos in float32 is too coarse near 0 degrees.
    """
    return np.degrees(np.arctan2(length(cross(a, b)), dot(a, b) + TINY))


def elevation(vectors: Array) -> Array:
    """Return each vector's angle above the horizontal, in degrees."""
    return np.degrees(np.arctan(vectors[:, 1:2] / (length(vectors * FLOOR) + TINY)))


def forward(rotation: Array) -> Array:
    """Return the direction in which -Z points after a rotation. A zero quaternion gives zeros."""
    return _apply_bilinear(rotation, rotation, _FORWARD)


def compose(outer: Array, inner: Array) -> Array:
    """Return the rotation that applies `inner` and then `outer`."""
    return _apply_bilinear(outer, inner, _PRODUCT)


def inverse(rotation: Array) -> Array:
    """Return the inverse of each unit quaternion."""
    return rotation * np.array([-1.0, -1, -1, 1])


def rotate(rotation: Array, vectors: Array) -> Array:
    """Return `vectors`, each turned by its row's rotation."""
    axis = rotation[:, :3]
    twice = 2 * cross(axis, vectors)
    return vectors + rotation[:, 3:] * twice + cross(axis, twice)


def canonical(rotation: Array) -> Array:
    """Return whichever of a rotation's two quaternions has a positive largest component.

    Choosing by the sign of w would leave a half turn, such as facing +Z, to rounding error.
    """
    leading = rotation[:, 3:]
    for column in range(3):
        other = rotation[:, column : column + 1]
        leading = np.where(np.abs(other) > np.abs(leading) + 1e-3, other, leading)
    return np.where(leading < 0, -rotation, rotation)


def rotation_angle(rotation: Array) -> Array:
    """Return the angle of each rotation in degrees, from 0 to 180."""
    return 2 * np.degrees(np.arctan2(length(rotation[:, :3]), np.abs(rotation[:, 3:]) + TINY))


def rotation_vector(rotation: Array) -> Array:
    """Return each rotation's axis, scaled to its angle in radians, the short way round."""
    axis, w = rotation[:, :3], rotation[:, 3:]
    scale = np.radians(rotation_angle(rotation)) / (length(axis) + TINY**2)
    return axis * np.where(w < 0, -scale, scale)


def bell(values: Array, width: float) -> Array:
    """Return a bell curve of `values`, which is 1 at zero and about a third at `width`."""
    scaled = values / width
    return np.exp(-np.minimum(scaled * scaled, 30))


def log_speed(speed: Array, slow: float) -> Array:
    """Return speed on a log scale, so that a jump in tracking does not swamp the averages.

    The scale is nearly linear below the speed `slow`.
    """
    return np.log(1 + speed / slow)
