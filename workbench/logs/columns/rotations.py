"""Works out how a log writes rotations, converts them to quaternions, and applies them."""

import numpy as np

from workbench.logs.columns.names import parse_name
from workbench.logs.columns.vectors import LogVector
from workbench.logs.findings import Findings, OfferedAnswer, Question, flag
from workbench.logs.log import Log
from workbench.logs.mapping import EULER_ORDERS
from workbench.motion.angles import direction_angles
from workbench.motion.axes import Axes

KIND_NAMES = {
    "quaternion": "quaternions",
    "degrees": "Euler angles in degrees",
    "radians": "Euler angles in radians",
    "quaternion-xyz": "quaternions without their w",
    "direction": "only the direction faced",
}
_MAX_RADIANS = 2 * np.pi + 0.01
_UP = np.array([0.0, 1, 0])


def rotation_columns(
    log: Log, vector: LogVector, axes: Axes, findings: Findings
) -> tuple[str, ...]:
    """Return the keys of a rotation's columns, in the order x, y, z and perhaps w."""
    columns = vector.columns
    if "0" in columns:
        keys = tuple(columns.values())
        return (*keys[1:], keys[0]) if _has_w_first(log, vector, axes, findings) else keys
    if "w" in columns:
        return (*vector.xyz, columns["w"])
    about = ("pitch", "yaw", "roll") if axes.basis[1, 1] else ("roll", "pitch", "yaw")
    if columns.keys() & set(about):
        return tuple(columns.get(angle, "") for angle in about)
    x, y, z = vector.xyz
    if vector.name.quantity != "direction" and axes.basis[1, 1] and x and y and not z:
        level = [np.mean(np.cos(np.radians(log.numbers(key))) < -0.05) < 0.02 for key in (x, y)]
        if level == [False, True]:
            evidence = "it goes past 90 degrees, which a tilt up or down cannot do"
            findings.guessed("parts", f"{x} is the turn from side to side", evidence)
            return y, x, z
    return x, y, z


def guess_kind(
    log: Log, keys: tuple[str, ...], alike: list[tuple[str, ...]], findings: Findings
) -> str:
    """Return the kind of rotation, such as `degrees`, in the columns `keys`.

    `alike` lists all the log's rotations of three columns, which one logger writes in the same way.
    """
    kind, evidence = "quaternion", "they have four columns"
    if len(keys) == 3:
        kind, evidence = _kind_of_three(log, keys, alike)
    if kind == "radians" and "radians" not in parse_name(" ".join(keys)).hints:
        angles = log.stacked(keys)
        if np.nanmax(angles, initial=0) > np.pi + 0.01 and np.nanmin(angles, initial=0) < -0.01:
            problem = f"The angles in {log.path.name} could be radians, or small ones in degrees."
            units = ("degrees", "radians")
            answers = [OfferedAnswer(u, flag("rotation_as", u), {"rotation_as": u}) for u in units]
            findings.ask(Question("rotation_as", problem, answers))
    findings.guessed("parts", f"Rotations are {KIND_NAMES[kind]}", evidence)
    return kind


def guess_order(log: Log, findings: Findings) -> str | None:
    """Return the order of Euler angles if a column gives it, as three.js's does, or None."""
    for key, (stream, column) in log.keys.items():
        said = log.streams[stream].sample(column)[:1] if column.lower().endswith("order") else []
        if said and said[0].lower() in EULER_ORDERS:
            findings.guessed("euler_order", f"Angles are in the order {said[0]}", f"{key} says so")
            return said[0].lower()
    return None


def to_quaternions(data: np.ndarray, kind: str, axes: Axes) -> np.ndarray:
    """Convert rotations [frames, 3 or 4] of a `kind` to quaternions [frames, 4], in source axes."""
    if kind == "quaternion":
        return data
    if kind == "quaternion-xyz":
        return np.column_stack([data, np.sqrt(np.maximum(1 - (data**2).sum(axis=1), 0))])
    if kind == "direction":
        return axes.source_rotation(look_rotation(data @ axes.basis.T))
    return axes.from_euler(np.degrees(data) if kind == "radians" else data)


def look_rotation(forward: np.ndarray) -> np.ndarray:
    """Return quaternions [frames, 4] that face along `forward` [frames, 3] with no roll.

    Both are in the workbench's axes. A zero vector gives NaN.
    """
    half = direction_angles(np.where(forward.any(axis=1, keepdims=True), forward, np.nan)).T / 2
    (sy, sp), (cy, cp) = np.sin(half), np.cos(half)
    return np.column_stack([cy * sp, sy * cp, -sy * sp, cy * cp])


def facing(forward: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Return quaternions [frames, 4] from two of a part's directions [frames, 3].

    The part looks exactly along `forward`, and `right` sets its roll. The axes are right-handed.
    """
    from scipy.spatial.transform import Rotation

    up = np.cross(right, forward)
    known = np.isfinite(up).all(axis=1) & (np.abs(up) > 1e-12).any(axis=1)
    quaternions = np.full((len(up), 4), np.nan)
    if known.any():
        frames = np.stack([np.cross(forward, up), up, -forward], axis=2)[known]
        frames /= np.linalg.norm(frames, axis=1, keepdims=True)
        quaternions[known] = Rotation.from_matrix(frames).as_quat()
    return quaternions


def rotate_vectors(rotation: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Rotate `vectors` ([3] or [frames, 3]) by the xyzw quaternions `rotation` [frames, 4].

    SciPy's `Rotation` does not accept missing rows.
    """
    twice = 2 * np.cross(rotation[:, :3], vectors)
    return vectors + rotation[:, 3:] * twice + np.cross(rotation[:, :3], twice)


def multiply_quaternions(outer: np.ndarray, inner: np.ndarray) -> np.ndarray:
    """Return the xyzw quaternions [frames, 4] that rotate by `inner` and then by `outer`."""
    (a, w), (b, v) = (outer[:, :3], outer[:, 3:]), (inner[:, :3], inner[:, 3:])
    return np.hstack([w * b + v * a + np.cross(a, b), w * v - (a * b).sum(axis=1, keepdims=True)])


def _has_w_first(log: Log, vector: LogVector, axes: Axes, findings: Findings) -> bool:
    """Return whether a quaternion with numbered columns starts with w.

    In the wrong order, a level head comes out upside down. The first guess holds for the whole log.
    """
    first = "Quaternions start with w"
    if earlier := [g for g in findings.guesses if g.what in (first, "Quaternions end with w")]:
        return earlier[0].what == first
    data = log.stacked(tuple(vector.columns.values()))
    data = data[:: max(len(data) // 2000, 1)]

    def upright(order: list[int]) -> float:
        rotation = axes.track(np.zeros((len(data), 3)), data[:, order]).rotation
        return float(np.mean(rotate_vectors(rotation, _UP)[:, 1] > 0.5))

    starts, ends = upright([1, 2, 3, 0]), upright([0, 1, 2, 3])
    worse, better = sorted([starts, ends])
    evidence = (
        f"this order gives an upright pose in {better:.0%} of rows, and the other order in "
        f"{worse:.0%}"
    )
    findings.guessed("parts", first if starts > ends else "Quaternions end with w", evidence)
    return starts > ends


def _kind_of_three(
    log: Log, keys: tuple[str, ...], alike: list[tuple[str, ...]]
) -> tuple[str, str]:
    """Return the kind of a three-column rotation, and the evidence from its names or values."""
    name = parse_name(next(key for key in keys if key).rpartition("/")[2])
    for kind in ("degrees", "radians"):
        if kind in name.hints:
            return kind, "their names say so"
    if named := {"direction": "direction", "quaternion": "quaternion-xyz"}.get(name.quantity):
        return named, "their names say so"
    largest = 0.0
    for key in (key for other in alike for key in other if key and largest <= _MAX_RADIANS):
        column = np.abs(log.numbers(key))
        largest = max(largest, column.max(initial=0, where=np.isfinite(column)))
    if largest > _MAX_RADIANS or not largest:
        return "degrees", f"they reach {largest:.0f}"
    lengths = np.concatenate([np.linalg.norm(log.stacked(other), axis=1) for other in alike])
    lengths = lengths[np.isfinite(lengths) & (lengths > 0)]
    several = sum(bool(np.nan_to_num(log.numbers(key)).any()) for key in keys if key) > 1
    if name.quantity != "euler" and several and np.abs(lengths - 1).max(initial=0) < 0.09:
        return "direction", "each has a length of 1"
    if name.quantity != "euler" and several and 0.995 < lengths.max(initial=0) < 1.002:
        return (
            "quaternion-xyz",
            "the length of the three numbers, as a vector, reaches 1 but never passes 1",
        )
    return "radians", f"they reach only {largest:.2f}"
