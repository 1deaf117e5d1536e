"""Reads tables with a row for each span: the workbench's, users' own, and those of other tools.

A column's role is what it holds, such as `start` or `annotator`, and is found from its name. The
tools that are recognised are BORIS, Audacity and ELAN.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from workbench.errors import InputError, listing
from workbench.formats.annotations.headerless import headerless_table
from workbench.formats.annotations.tier import MAX_SPANS, Mark, Tier
from workbench.formats.clock_text import clock_seconds, is_clock
from workbench.formats.delimited import Text, find_table
from workbench.formats.table import Table
from workbench.labels.pieces import MARKS
from workbench.labels.spans import check_times

_UNITS = {
    "s": "ssmsec",  # ELAN's `ss.msec` is in seconds, although it ends in `msec`.
    "ms": "ms|msec|millis|milliseconds",
    "min": "(?<=...)min|mins|minutes",
    "frames": "frames?",
}
_UNIT = r"(?:in)?(?:s|secs?|seconds|ssmsec|ms|msec|millis\w*|min\w*|frames?|hhmmss\w*|mmss\w*)?"
_TIME_SUFFIX = rf"(?:time|frame)?{_UNIT}"
_ROLES = {
    "start": rf"(?:t|time)?(?:start|beginn?|onset|from|in|anfang){_TIME_SUFFIX}|[xt]min",
    "end": rf"(?:t|time)?(?:ende?|stop|offset|to|out|finish){_TIME_SUFFIX}|[xt]max",
    "duration": rf"(?:duration|dur|length|dauer){_UNIT}",
    "time": rf"(?:time|timestamp|t){_UNIT}",
    "status": "status|behaviou?rtype",
    "value": "value|labels?|annotations?|code|class|state|level|rating|tags?|wert",
    "behaviour": "behaviou?r",
    "modifier": r"modifiers?\d*",
    "attitude": "attitude|tier|tiername|dimension|variable|type|category|behaviou?ralcategory",
    "recording": "recording|recordingid|observationid|(?:video|file|session|clip|take)(?:id|name)?",
    "person": "actor|person|who|pid|(?:subject|participant)(?:id|num|number)?",
    "annotator": "annotator|coder|rater|observer|labell?er",
}
_NOT_LABELS = re.compile(
    r"note|[ck]omment|remark|descri|text|transcript|date|path|id$|num$|^fps$", re.I
)
_NO_SUBJECT = ["no", "focal", "subject"]


class NoSpanTable(InputError):
    """A table has no columns that can be read as a start and an end."""


def read_span_table(text: Text, time_unit: str | None, notes: list[str]) -> list[Tier]:
    """Return a tier for each attitude, person, annotator and recording in a table of spans.

    `time_unit` is `s` or `ms`, or None to take it from the header. `notes` gets a message for rows
    that were left out.
    """
    table = find_table(text, lambda name: name, _header_score)
    roles = _assign_roles(table) if len(table) or _header_score(list(table.columns)) else {}
    if not _header_score(list(roles.values())):
        if not (found := headerless_table(text)):
            raise NoSpanTable(
                f"{text.name} has no start or end column (it has {listing(table.columns)}). "
                "A table of spans names both, and a log's labels need --label-column."
            )
        table, roles = found
    if len(table) > MAX_SPANS:
        raise InputError(f"{table.name} has more than {MAX_SPANS:,} spans, which is the limit.")
    exact = all(
        roles.get(role, "").lower() == role for role in ("start", "end", "attitude", "value")
    )
    timed = [roles[role] for role in ("start", "end") if role in roles]
    named = [unit for column in timed if (unit := _unit_of(table, column)) in ("ms", "min")]
    time_unit = time_unit or next(iter(named), None)
    starts, ends, rows = _span_times(table, roles, time_unit, notes, exact=exact)
    cells = {role: table.texts(roles.get(role, "")) for role in _ROLES}
    modifiers = _modifiers(table)
    marks = [cell.lower() * (exact and cell.lower() in MARKS) for cell in table.texts("mark")]
    grouped: dict[tuple[str, ...], list[Mark]] = defaultdict(list)
    for column in _label_columns(table, roles):
        texts = table.texts(column)
        for start, end, row in zip(starts.tolist(), ends.tolist(), rows.tolist(), strict=True):
            entry = {role: found[row] for role, found in cells.items()}
            attitude, value = entry["attitude"], texts[row]
            _check_span(table, row, start, end, entry if exact else None)
            if column not in roles.values():
                attitude = column
            elif column == roles.get("behaviour") and (detail := modifiers[row] or entry["value"]):
                attitude, value = value, detail
            person = "" if entry["person"].lower().split() == _NO_SUBJECT else entry["person"]
            key = attitude, person, entry["annotator"], entry["recording"]
            grouped[key].append(Mark(start, end, value, row, marks[row]))
    clock = roles.get("start") or roles["time"]
    assumed = not (exact or time_unit or _unit_of(table, clock))
    unnamed = roles.get("behaviour") or roles.get("value", "label")
    return [
        Tier(
            a or unnamed, tuple(marks), a or None, p or None, by or None, r or None, exact, assumed
        )
        for (a, p, by, r), marks in grouped.items()
    ]


def is_behaviours(tier: Tier) -> bool:
    """Return whether a tier lists BORIS behaviours, each of which is coded independently."""
    return tier.attitude is None and _role_of(tier.name) == "behaviour"


def _role_of(column: str) -> str:
    """Return the role that a column's name suggests, such as `start`, or an empty string."""
    plain = re.sub(r"[\W_]+", "", column.lower())
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, plain)), "")


def _header_score(header: list[str]) -> int:
    """Return how many roles a header names, or 0 if it names no times for spans."""
    found = set(map(_role_of, header)) - {""}
    timed = ("start" in found and found & {"end", "duration"}) or found >= {"time", "status"}
    return len(found) if timed else 0


def _assign_roles(table: Table) -> dict[str, str]:
    """Return the column for each role.

    Of several candidates, one in seconds is preferred, and then one with the role's own name.
    """

    def preference(column: str) -> tuple[bool, bool, bool]:
        unit = _unit_of(table, column) if _role_of(column) in ("start", "end", "duration") else None
        return unit == "s", unit != "frames", column.lower() in (_role_of(column), "label")

    roles: dict[str, str] = {}
    for column in sorted(table.columns, key=preference, reverse=True):
        if role := _role_of(column):
            roles.setdefault(role, column)
    if "start" in roles and not roles.keys() & {"value", "behaviour"} and not _spare_columns(table):
        texts = [column for column in table.columns if column.lower() == "text"]
        spare = [roles.pop(role) for role in ("status", "attitude") if role in roles][:1] or texts
        roles |= dict(zip(["value"], spare, strict=False))
    return roles


def _spare_columns(table: Table) -> list[str]:
    """Return the columns that have no role and may hold labels, unlike notes or ids."""
    return [c for c in table.columns if not _role_of(c) and not _NOT_LABELS.search(c)]


def _label_columns(table: Table, roles: dict[str, str]) -> list[str]:
    """Return the columns of labels. Without a value column, each spare one is an attitude."""
    if named := roles.get("behaviour") or roles.get("value"):
        return [named]
    return _spare_columns(table) or [""]


def _modifiers(table: Table) -> list[str]:
    """Return each row's BORIS modifiers joined with `|`. BORIS has a column for each set."""
    columns = [table.texts(column) for column in table.columns if _role_of(column) == "modifier"]
    rows = zip(*columns, strict=True) if columns else [()] * len(table)
    return ["|".join(cell for cell in row if cell.lower() not in ("", "none")) for row in rows]


def _check_span(
    table: Table, row: int, start: float, end: float, exact: dict[str, str] | None
) -> None:
    """Refuse a span with a missing or impossible time, and name its line.

    `exact` holds the row's cells by role if the table is the workbench's own, which is checked more
    strictly.
    """
    filled = {"start": not math.isnan(start), "end": not math.isnan(end)}
    filled |= {role: bool(exact[role]) for role in ("attitude", "value")} if exact else {}
    if empty := [role for role, cell in filled.items() if not cell]:
        raise table.error(row, f"this span has no {' or '.join(empty)}.")
    try:
        if exact or end < start or math.isinf(end - start):
            check_times(start, end, moments=True)
    except InputError as error:
        raise table.error(row, str(error)) from None


def _unit_of(table: Table, column: str) -> str | None:
    """Return the unit of time that a column's name gives, `clock` for written times, or None."""
    if any(map(is_clock, table.sample(column))):
        return "clock"
    name = re.sub(r"[\W_]+", "", column.lower())
    found = (unit for unit, ending in _UNITS.items() if re.search(f"({ending})$", name))
    return next(found, "s" if re.search("(s|sec)$", name) else None)


def _column_seconds(
    table: Table, column: str, time_unit: str | None, origin: str = ""
) -> np.ndarray:
    """Return a column of times in seconds [rows]. Dates count from those in column `origin`."""
    unit = _unit_of(table, column)
    cells = table.sample(column)
    if cells and all(re.fullmatch(r"(\d+:){3}\d\d", cell) for cell in cells):
        unit = "frames"
    marked = [cell for cell in cells if not cell.isdigit()]
    has_thousands = marked and all(re.fullmatch(r"\d{1,3}[.,]\d{3}", cell) for cell in marked)
    if has_thousands and (unit or time_unit) == "ms":
        raise InputError(
            f"{table.name} has {marked[0]} ms in {column}. Remove any thousands separators."
        )
    if unit == "clock":
        return clock_seconds(table, column, origin)
    if unit == "frames":
        raise InputError(f"{table.name} counts frames in {column}. Give its times in seconds.")
    unit, numbers = unit or time_unit, table.numbers(column)
    return numbers / 1000 if unit == "ms" else numbers * 60 if unit == "min" else numbers


def _span_times(
    table: Table, roles: dict[str, str], time_unit: str | None, notes: list[str], *, exact: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return three arrays [spans]: the start and the end in seconds, and the row's index."""
    if "start" not in roles:
        times = _column_seconds(table, roles["time"], time_unit)
        found = list(_pair_starts_and_stops(table, roles, times, notes))
        starts, ends, rows = np.array(found, dtype=float).reshape(-1, 3).T
        return starts, ends, rows.astype(int)
    starts = _column_seconds(table, roles["start"], time_unit)
    if "end" in roles:
        ends = _column_seconds(table, roles["end"], time_unit, roles["start"])
    else:
        ends = starts + np.nan_to_num(_column_seconds(table, roles["duration"], time_unit))
    if "status" in roles and not exact:
        ends = np.where(np.char.upper(table.texts(roles["status"]) or "") == "POINT", starts, ends)
    return starts, ends, np.arange(len(table))


def _pair_starts_and_stops(
    table: Table, roles: dict[str, str], times: np.ndarray, notes: list[str]
) -> Iterator[tuple[float, float, int]]:
    """Yield each span's start, end and first row from the START and STOP rows of BORIS."""
    key_roles = ("recording", "person", "behaviour", "value", "modifier")
    keys = zip(*(table.texts(roles.get(role, "")) for role in key_roles), strict=True)
    started: dict[tuple[str, ...], int] = {}
    unpaired = []
    for row, (key, status) in enumerate(zip(keys, table.texts(roles["status"]), strict=True)):
        if status.upper() not in ("START", "STOP", "POINT"):
            raise table.error(row, f"its status is {status!r}, not START, STOP or POINT.")
        first = row if status.upper() == "POINT" else started.pop(key, None)
        if status.upper() == "START":
            unpaired += [] if first is None else [first]
            started[key] = row
        elif first is None:
            unpaired.append(row)
        else:
            yield times[first], times[row], first
    if unpaired := sorted([*unpaired, *started.values()]):
        lines = listing(table.lines[unpaired])
        notes.append(
            f"{table.name} has a START or a STOP without its partner, left out: "
            f"{table.line_word} {lines}."
        )
