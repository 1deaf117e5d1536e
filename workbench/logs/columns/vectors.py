"""Groups a log's columns into vectors, such as positions and rotations."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from os.path import commonprefix

import numpy as np

from workbench.logs.columns.names import ANGLES, ParsedName, parse_name
from workbench.logs.log import Log, key_of

ROTATION_QUANTITIES = ("quaternion", "rotation", "euler", "direction")


@dataclass(frozen=True)
class LogVector:
    """The columns of a log that together hold one vector.

    Attributes:
        stream: The name of the stream that has the columns.
        name: What their names say, without the axis.
        columns: The column's key for each axis. Axes are digits if the file does not name them.
    """

    stream: str
    name: ParsedName
    columns: dict[str, str]

    @property
    def title(self) -> str:
        """A short name for messages, such as `head_pos_x y z`."""
        keys = list(self.columns.values())
        shared = commonprefix(keys).rstrip("0123456789")  # noqa: RUF071
        rests = [key.removeprefix(shared) for key in keys]
        return f"{shared}{' '.join(rests)}" if len(shared) > 2 else ", ".join(keys)

    @property
    def is_position(self) -> bool:
        """Whether the vector has x, y and z, and is named as a position or as no quantity."""
        return self.name.quantity in ("position", "") and set(self.columns) == set("xyz")

    @property
    def is_rotation(self) -> bool:
        """Whether the vector is a quaternion, Euler angles or a direction."""
        return self.name.quantity in ROTATION_QUANTITIES

    @property
    def xyz(self) -> tuple[str, ...]:
        """The keys of the x, y and z columns, with an empty string for a missing one."""
        return tuple(self.columns.get(axis, "") for axis in "xyz")


def find_vectors(log: Log) -> list[LogVector]:
    """Return the vectors in a log's columns, in the file's order."""
    found: list[LogVector] = []
    for stream, table in log.streams.items():
        if not table.has_header:
            found += _vectors_by_values(log, stream)
            continue
        groups: dict[ParsedName, dict[str, str]] = defaultdict(dict)
        for column in table.columns:
            name = parse_name(column, stream)
            if name.axis and table.has_digits(column):
                groups[replace(name, axis="")].setdefault(name.axis, key_of(stream, column))
        for name, columns in groups.items():
            # The w of `qx, qy, qz, w` is the rotation's, and that of a WebXR point means nothing.
            if name.quantity in ("", "position") and "w" in columns:
                w_column = columns.pop("w")
                for quantity in ("quaternion", "rotation"):
                    if rotation := groups.get(replace(name, quantity=quantity)):
                        rotation.setdefault("w", w_column)
        for name, columns in groups.items():
            found += _if_complete(LogVector(stream, name, columns))
    return found


def _if_complete(vector: LogVector) -> Iterator[LogVector]:
    """Yield the vector with standard names for its axes, unless it has too few to be used."""
    columns, name = vector.columns, vector.name
    if all(axis.isdigit() for axis in columns):
        axes = "xyz" if len(columns) == 3 else "0123" if len(columns) == 4 else ""
        columns = dict(zip(axes, [columns[axis] for axis in sorted(columns)], strict=False))
    if len(columns) == 4 and name.quantity in ("", "rotation"):
        name = replace(name, quantity="quaternion")
    angles = name.quantity in ("euler", "rotation") and (
        "yaw" in columns or len(columns.keys() & {*"xyz", *ANGLES}) >= 2
    )
    if angles or columns.keys() >= set("xyz") or columns.keys() == set("0123"):
        yield LogVector(vector.stream, name, columns)


def _vectors_by_values(log: Log, stream: str) -> Iterator[LogVector]:
    """Yield the vectors of a stream that has no header, as found from its values.

    Four columns of unit length are a quaternion, and the three before them are a position.
    Otherwise the columns after the time may be one tracker's three or six, or three trackers' 18.
    """
    table = log.streams[stream]
    keys = [key_of(stream, column) for column in table.columns if table.is_numeric(column)]
    data = log.stacked(tuple(keys))[:: max(len(table) // 500, 1)] if keys else np.empty((0, 0))

    def is_unit(start: int) -> bool:
        lengths = np.linalg.norm(data[:, start : start + 4], axis=1)
        return bool(np.mean(np.abs(lengths - 1) < 0.02) > 0.5 * np.isfinite(lengths).mean())

    starts: list[int] = []
    timed = len(data) > 1 and bool(np.mean(np.diff(data[:, 0]) > 0) > 0.9)
    for start in range(3 + timed, len(keys) - 3):
        if (not starts or start >= starts[-1] + 7) and is_unit(start):
            starts.append(start)
    blocks = [(start - 3, "quaternion", "0123") for start in starts]
    if not blocks and len(keys) in (4, 7, 19):
        blocks = [(start, "rotation", "xyz") for start in range(1, len(keys), 6)]
    base = parse_name("", stream)
    for number, (start, kind, axes) in enumerate(blocks, 1):
        name = replace(base, custom=(*base.custom, f"tracker{number}")) if len(blocks) > 1 else base
        position = dict(zip("xyz", keys[start:], strict=False))
        yield LogVector(stream, replace(name, quantity="position"), position)
        if rotation := dict(zip(axes, keys[start + 3 :], strict=False)):
            yield LogVector(stream, replace(name, quantity=kind), rotation)
