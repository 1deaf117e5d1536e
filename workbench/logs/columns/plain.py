"""Recognises the plain table, with the columns `time`, `ACTOR.PART.px` and `ACTOR.CHANNEL`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from workbench.errors import InputError, listing
from workbench.formats.table import FORMULA, Table
from workbench.logs.mapping import LogMapping, PartMapping
from workbench.motion.axes import ANGULAR_VELOCITY, VELOCITY
from workbench.motion.recording import CHARACTER
from workbench.motion.track import POSE_FIELDS, POSITION_FIELDS, ROTATION_FIELDS

_EULER_FIELDS = ("rx", "ry", "rz")
_USUAL_NAMES = {
    name.replace("_", ""): name
    for name in (
        "head", "torso", "hips", "left_hand", "right_hand",
        "trigger", "left_trigger", "right_trigger", "speaking", *VELOCITY, *ANGULAR_VELOCITY,
    )
}  # fmt: skip


def is_plain_header(header: Iterable[str]) -> bool:
    """Return whether a header has `time` and a position column like `user.head.px`."""
    names = list(map(_normalise_name, header))
    return "time" in names and any(re.fullmatch(r"[^.]+\.[^.]+\.p[xyz]", name) for name in names)


def normalise_header(table: Table) -> Table:
    """Return a plain table with its columns' names in their standard spelling."""
    columns: dict[str, object] = {}
    for column, cells in table.columns.items():
        if (name := _normalise_name(column)) in columns:
            raise InputError(f"{table.name} has more than one column called {name}. Keep one.")
        columns[name] = cells
    return replace(table, columns=columns)


def _normalise_name(column: str) -> str:
    """Return a plain table's column name in its standard spelling.

    Parts, fields, `user` and `character` are put in lower case. Features would ignore `LeftHand` or
    `left hand`, so the names that they read are corrected. Other names are kept.
    """
    words = [word.strip() for word in re.sub(f"^'(?={FORMULA})", "", column).split(".")]
    if words[0].lower() in (CHARACTER, "user") or column.lower() == "time":
        words[0] = words[0].lower()
    if len(words) == 3:
        words[1:] = [word.lower() for word in words[1:]]
    if len(words) > 1:
        words[1] = _USUAL_NAMES.get(re.sub(r"[\s_-]", "", words[1].lower()), words[1])
    return ".".join(words)


def plain_mapping(table: Table) -> LogMapping:
    """Return the mapping of a plain table, in which nothing is guessed and every pose is kept."""
    parts: dict[str, list[str]] = defaultdict(list)
    for column in table.columns:
        if column.count(".") == 2:
            part, _, field = column.rpartition(".")
            parts[part].append(field)
    try:
        return LogMapping(
            time="time",
            time_unit="s",
            split_by=(),
            placeholders="keep",
            events=(),
            parts={name: _part_mapping(name, fields) for name, fields in parts.items()},
            channels={column: column for column in table.columns if column.count(".") == 1},
        )
    except InputError as error:
        raise InputError(f"{table.name}: {error}") from None


def _part_mapping(name: str, fields: list[str]) -> PartMapping:
    """Return the mapping of a part that has these `fields`. Refuse missing or unknown ones."""

    def keys(wanted: tuple[str, ...]) -> tuple[str, ...]:
        if missing := [f"{name}.{field}" for field in wanted if field not in fields]:
            raise InputError(f"{name} is incomplete. Add {listing(missing)}.")
        return tuple(f"{name}.{field}" for field in wanted)

    if unknown := [f"{name}.{f}" for f in fields if f not in POSE_FIELDS + _EULER_FIELDS]:
        raise InputError(
            f"{listing(unknown)} is not part of a pose. A part has px, py, pz, and either "
            "qx, qy, qz, qw or rx, ry, rz."
        )
    for kind, wanted in (("quaternion", ROTATION_FIELDS), ("degrees", _EULER_FIELDS)):
        if set(fields) & set(wanted):
            return PartMapping(keys(POSITION_FIELDS), keys(wanted), kind)
    return PartMapping(keys(POSITION_FIELDS))
