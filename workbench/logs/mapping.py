"""Mappings, which say how to read a log. Whatever a mapping leaves out is guessed."""

import math
import os
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import tomli_w

from workbench.errors import InputError, WorkbenchError, not_found
from workbench.formats.section import parse_toml
from workbench.formats.text import read_utf8
from workbench.motion.axes import AXES

MAX_MAPPING_BYTES = 1_000_000
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ticks": 1e-7, "ns": 1e-9}
TIME_UNITS = (*SECONDS, "days", "frames")
EULER_ORDERS = ("xyz", "xzy", "yxz", "yzx", "zxy", "zyx")
ROTATIONS = {"quaternion": 4, "degrees": 3, "radians": 3, "quaternion-xyz": 3, "direction": 3}
"""The number of columns that each kind of rotation takes."""
THREE_COLUMN_ROTATIONS = tuple(kind for kind, columns in ROTATIONS.items() if columns == 3)
FORWARD_AXES = ("x", "-x", "y", "-y", "z", "-z")
NONE = "none"
"""The value that leaves out a hand, or that says that no column splits the rows."""

Point = tuple[float, float, float]


@dataclass(frozen=True)
class PartMapping:
    """The columns that hold one body part's pose.

    Attributes:
        position: The columns for x, y and z. A head may have none, and then stays in one place. A
            part with no columns at all is left out.
        rotation: The columns for x, y, z and perhaps w. An Euler angle that was not logged has an
            empty name. If there are none, the rotation is guessed.
        rotation_as: `quaternion`, `degrees`, `radians`, `quaternion-xyz` or `direction`.
        relative_to: The part that this pose is relative to, such as `user.root`.
        tracked: A column that is 0 while tracking is lost.
    """

    position: tuple[str, ...]
    rotation: tuple[str, ...] = ()
    rotation_as: str | None = None
    relative_to: str | None = None
    tracked: str | None = None

    @property
    def column(self) -> str:
        """The first of its columns, or an empty string if the part is left out."""
        return next(filter(None, (*self.position, *self.rotation)), "")


@dataclass(frozen=True)
class GazeMapping:
    """The columns that hold the direction in which one person's eyes look.

    Attributes:
        rotation: The columns for x, y, z and perhaps w.
        rotation_as: The kind of rotation, as for a body part.
        relative_to: `head` or `room`.
    """

    rotation: tuple[str, ...]
    rotation_as: str | None = None
    relative_to: str | None = None


@dataclass(frozen=True)
class LogMapping:
    """How to read a log. A field that is None is guessed. docs/reference/mappings.md has more.

    Attributes:
        axes: The source's convention, such as `unity`. docs/reference/formats.md lists them.
        unit: The unit of length: `m`, `cm`, `mm`, `in`, or the metres in one unit.
        time: The clock's column.
        time_unit: `s`, `ms`, `us`, `ticks`, `ns`, `days` or `frames`.
        rate: The frames a second, for a log that counts frames.
        split_by: The columns that say which tracker or person each row belongs to.
        euler_order: The order of Euler angles, such as `xyz`, if it is not the engine's.
        placeholders: `untracked` or `keep`, for fixed poses that stand for lost tracking.
        sensor_height: A Kinect's height above the floor, in metres.
        sensor_tilt: A Kinect's upward tilt, in degrees.
        floor: The floor's height, in the log's units.
        character: The position of the character's head, in the log's axes and units.
        character_looks_at: A point that the character faces, instead of the person.
        events: The columns of text that mark moments.
        parts: The columns of each `ACTOR.PART`.
        channels: The column of each `ACTOR.CHANNEL`, which may hold numbers or text.
        labels: The column of labels for each attitude.
        keep: Further columns to keep as signals under their own names. `gaze` stands for the
            columns of eye gaze, and `all` for every column that has no other use.
        gaze: The columns of each actor's eye gaze.
        head: The name of the tracker that is the head, or one for each person.
        left_hand: The name of the tracker that is the left hand, or `none`.
        right_hand: The name of the tracker that is the right hand, or `none`.
        forward: The head tracker's own axis that points ahead, such as `z` or `-x`, if it is not
            the engine's.
        rotation_as: The kind of every rotation that has three columns, unless its part says.
    """

    axes: str | None = None
    unit: str | float | None = None
    time: str | None = None
    time_unit: str | None = None
    rate: float | None = None
    split_by: tuple[str, ...] | None = None
    euler_order: str | None = None
    placeholders: str | None = None
    sensor_height: float | None = None
    sensor_tilt: float | None = None
    floor: float | None = None
    character: Point | None = None
    character_looks_at: Point | None = None
    events: tuple[str, ...] | None = None
    parts: Mapping[str, PartMapping] | None = None
    channels: Mapping[str, str] | None = None
    labels: Mapping[str, str] | None = None
    keep: tuple[str, ...] | None = None
    gaze: Mapping[str, GazeMapping] | None = None
    head: tuple[str, ...] | None = None
    left_hand: str | None = None
    right_hand: str | None = None
    forward: str | None = None
    rotation_as: str | None = None

    @classmethod
    def of(cls, given: "MappingLike", **overriding: Any) -> Self:
        """Build a mapping, and check its keys and values.

        Args:
            given: The path of a TOML file, a dict of the same keys, another mapping, or None.
            **overriding: Keys that replace those in `given`, unless they are None.

        Returns:
            The checked mapping.
        """
        more = {key: value for key, value in overriding.items() if value is not None}
        if isinstance(given, LogMapping):
            given = given.as_dict()
        if isinstance(given, str | os.PathLike):
            given = parse_mapping(Path(given).name, read_utf8(given, MAX_MAPPING_BYTES)).as_dict()
        return cls(**_check_keys({**_table("a mapping", given or {}), **more}, _KEYS, "key"))

    def as_dict(self) -> dict[str, Any]:
        """Convert the mapping to plain values.

        Returns:
            A dict of the keys that are set, which `of` accepts.
        """
        return _without_blanks(asdict(self))

    def to_toml(self) -> str:
        """Write the mapping as TOML.

        Returns:
            The text of a mapping file.
        """
        about = "# How to read one game's logs. Delete a line to have it guessed for each file.\n"
        # A list reads better on one line. No string has a line break in it, as those are escaped.
        text = re.sub(r",\n\]", "]", tomli_w.dumps(self.as_dict()))
        return about + text.replace("[\n    ", "[").replace(",\n    ", ", ")

    @property
    def lists_everything(self) -> bool:
        """Whether it has the keys that every saved mapping has, so that no part is added to it."""
        lists = self.parts, self.channels, self.events, self.split_by, self.placeholders
        return None not in lists and bool(self.parts)

    @property
    def metres(self) -> float:
        """The number of metres in one of the log's units of length."""
        return METRES[self.unit] if isinstance(self.unit, str) else self.unit or 1.0


MappingLike = LogMapping | Mapping[str, Any] | str | os.PathLike[str] | None
_Check = Callable[[str, Any], Any]
"""A function that takes a key and its value, and returns the value checked and converted."""


def parse_mapping(name: str, toml: bytes) -> LogMapping:
    """Parse and check the mapping in the UTF-8 content of a TOML file called `name`."""
    try:
        keys = parse_toml(name, toml.decode("utf-8-sig"))
    except UnicodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    try:
        return LogMapping.of(keys)
    except WorkbenchError as error:
        raise InputError(f"{name}: {error}") from None


def _without_blanks(table: dict[str, Any]) -> dict[str, Any]:
    """Return a nested dict without its None values and its empty rotations."""
    return {
        key: _without_blanks(value) if isinstance(value, dict) else value
        for key, value in table.items()
        if value is not None and (key, value) != ("rotation", ())
    }


def _check_keys(table: Mapping[str, Any], keys: Mapping[str, _Check], kind: str) -> dict[str, Any]:
    """Refuse unknown keys in `table`, and return its values as their checks convert them."""
    for key in table:
        if key not in keys:
            raise not_found(kind, key, keys, most=len(keys))
    return {key: keys[key](key, value) for key, value in table.items() if value is not None}


def _wrong_value(key: str, wanted: str, value: Any) -> InputError:
    return InputError(f"{key} must be {wanted} (found {value!r:.60}).")


def _table(key: str, value: Any) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise _wrong_value(key, "a table of keys", value)
    return value


def _text(key: str, value: Any) -> str:
    if not isinstance(value, str):
        raise _wrong_value(key, "text, in quotation marks", value)
    return value


def _number(key: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise _wrong_value(key, "a number", value)
    return float(value)


def _positive(key: str, value: Any) -> float:
    if _number(key, value) <= 0:
        raise _wrong_value(key, "above 0", value)
    return float(value)


def _choice(kind: str, choices: Collection[str]) -> _Check:
    """Return a check that accepts one of `choices`, in any case. `kind` names it in errors."""

    def check(key: str, value: Any) -> str:
        if _text(key, value).lower() not in choices:
            raise not_found(kind, value, choices)
        return str(value).lower()

    return check


def _list(each: _Check, *lengths: int) -> _Check:
    """Return a check for a list whose items pass `each`, with one of `lengths` if any are given."""

    def check(key: str, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or (lengths and len(value) not in lengths):
            count = f" of {' or '.join(map(str, filter(None, lengths)))}" if lengths else ""
            raise _wrong_value(key, f"a list{count}", value)
        return tuple(each(key, item) for item in value)

    return check


def _unit(key: str, value: Any) -> str | float:
    return _choice("unit", METRES)(key, value) if isinstance(value, str) else _positive(key, value)


def _named(each: _Check, example: str | None) -> _Check:
    """Return a check for a table whose values pass `each`.

    With an `example`, its keys must have two parts with a dot between them, as the example has.
    """

    def check(key: str, value: Any) -> dict[str, Any]:
        for name in _table(key, value) if example else ():
            if len(name.split(".")) != 2 or not all(name.split(".")):
                raise _wrong_value(f"A name under {key}", f'like "{example}", quoted', name)
        return {name: each(name, item) for name, item in _table(key, value).items()}

    return check


def _part(name: str, value: Any) -> PartMapping:
    """Check the table that describes the body part `name`, and return it as a `PartMapping`."""
    try:
        part = _check_keys(_table("it", value), _PART_KEYS, "key of a part")
        turns_only = name.endswith(".head") and any(part.get("rotation", ()))
        if "position" not in part and not turns_only:
            raise InputError("it needs a position.")
        if not part.setdefault("position", ()) and any(part.get("rotation", ())) and not turns_only:
            raise InputError("only a head can do without a position.")
        kind, count = part.get("rotation_as"), len(part.get("rotation", ()))
        if kind and count and ROTATIONS[kind] != count:
            raise InputError(f"a rotation as {kind} takes {ROTATIONS[kind]} columns, not {count}.")
    except WorkbenchError as error:
        raise InputError(f"The part {name}: {error}") from None
    # An empty list says that there is no rotation, which three empty names keep when it is saved.
    if part.get("rotation") == ():
        part["rotation"] = ("", "", "")
    return PartMapping(**part)


def _gaze(actor: str, value: Any) -> GazeMapping:
    """Check the table that describes an actor's eye gaze, and return it as a `GazeMapping`."""
    gaze = _check_keys(_table(f"The gaze of {actor}", value), _GAZE_KEYS, "key of a gaze")
    kind, count = gaze.get("rotation_as"), len(gaze.get("rotation", ()))
    if count != ROTATIONS.get(str(kind), count or 3):
        raise InputError(f"The gaze of {actor} has {count} columns, which do not make a rotation.")
    return GazeMapping(**gaze)


def _names(key: str, value: Any) -> tuple[str, ...]:
    return _list(_text)(key, [value] if isinstance(value, str) else value)


def _split_by(key: str, value: Any) -> tuple[str, ...]:
    return tuple(column for column in _names(key, value) if column.casefold() != NONE)


_GAZE_KEYS: dict[str, _Check] = {
    "rotation": _list(_text, 3, 4),
    "rotation_as": _choice("kind of rotation", ROTATIONS),
    "relative_to": _choice("frame of a gaze", ("head", "room")),
}
_PART_KEYS: dict[str, _Check] = {
    "position": _list(_text, 0, 3),
    "rotation": _list(_text, 0, 3, 4),
    "rotation_as": _choice("kind of rotation", ROTATIONS),
    "relative_to": _text,
    "tracked": _text,
}
_KEYS: dict[str, _Check] = {
    "axes": _choice("axis convention", AXES),
    "unit": _unit,
    "time": _text,
    "time_unit": _choice("unit of time", TIME_UNITS),
    "rate": _positive,
    "split_by": _split_by,
    "euler_order": _choice("order of angles", EULER_ORDERS),
    "placeholders": _choice("setting for placeholders", ("untracked", "keep")),
    "sensor_height": _number,
    "sensor_tilt": _number,
    "floor": _number,
    "character": _list(_number, 3),
    "character_looks_at": _list(_number, 3),
    "events": _list(_text),
    "parts": _named(_part, "user.head"),
    "channels": _named(_text, "user.trigger"),
    "labels": _named(_text, None),
    "keep": _names,
    "gaze": _named(_gaze, None),
    "head": _names,
    "left_hand": _text,
    "right_hand": _text,
    "forward": _choice("axis", FORWARD_AXES),
    "rotation_as": _choice("kind of rotation", THREE_COLUMN_ROTATIONS),
}
