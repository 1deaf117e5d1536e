"""Reads the CSV that the recorder of a game's package writes.

It has a row for each part, channel and game event at each moment, and rows without a time hold its
metadata. The rows are turned into a plain table, so nothing about the file is guessed.
"""

import os
import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.errors import InputError, listing
from workbench.formats.delimited import SEPARATORS, Text, find_table, split_line
from workbench.formats.files import read_bytes
from workbench.formats.table import MAX_TABLE_BYTES, Table, check_size
from workbench.logs.columns.plain import plain_mapping
from workbench.logs.findings import Findings
from workbench.logs.formats.log_file import LogFile
from workbench.logs.log import Log, NotALog
from workbench.motion.axes import AXES
from workbench.motion.recording import CHARACTER, Event, height_problems, is_height
from workbench.motion.signals import EVENT_PREFIX, MAX_TEXTS, channel_name, split_text_channel
from workbench.motion.track import POSE_FIELDS, POSITION_FIELDS, ROTATION_FIELDS

VERSION = 1
MAX_NAMES = 100_000
_TITLE = "body language recording"
_COLUMNS = ("time", "actor", "name", "value", *POSE_FIELDS)
_HEADER = ",".join(_COLUMNS).encode() + b"\n"
_TITLE_ROW = re.compile(rf"(?im)(?:^|[,;\t|])[ \"]*{_TITLE}[ \"]*[,;\t|][ \"]*(\d*)")
_JUMP, _JUMP_SECONDS = "recentred", 0.15
_KNOWN_FIELDS = (_TITLE, "axes", "participant", "stage", "batch", "height", "simulated")
_DECIMAL = re.compile(r"\d+([.,]\d+)?")
_LONGEST_ROW_BYTES = 2000

_Rows = dict[tuple[str, str], np.ndarray]
"""The indices of a table's rows, by their actor and name."""


def is_recorder_text(start: str) -> bool:
    """Return whether the first lines of a file are those that a recorder writes."""
    return bool(_TITLE_ROW.search(start))


def recognise(file: LogFile) -> bool:
    """Return whether a file has the recorder's title row, or its header and a row with no time."""
    start = _own_start(file) or file.start
    has_header = start[: len(_HEADER) + 2] in (_HEADER, _HEADER + b",", _HEADER + b",,")
    return has_header or is_recorder_text(start[:_LONGEST_ROW_BYTES].decode(errors="ignore"))


def read(file: LogFile) -> Log:
    """Return the log in a recorder's file, with its metadata and game events."""
    text = _text(file)
    title = _TITLE_ROW.search(text.data[:_LONGEST_ROW_BYTES].decode(errors="ignore"))
    if title and float(title[1] or 0) > VERSION:
        raise InputError(
            f"{file.name} is in version {title[1]:.20} of the recorder's format, and this "
            f"workbench reads version {VERSION}. Update the workbench."
        )
    table = _table(_without_cut_line(text, file.findings))
    is_timed = _is_filled(table, "time")
    if not is_timed.any():
        raise NotALog(
            f"{file.name} has no moments in it. The recorder stopped before it recorded anything."
        )
    if not title:
        raise InputError(f"{file.name} has lost its second line, which is ,,{_TITLE},{VERSION}.")
    metadata = _metadata(table.rows(np.flatnonzero(~is_timed)), file.findings)
    axes = str(metadata.pop("axes", "")).lower()
    if axes not in AXES:
        raise InputError(
            f"The row called axes in {file.name} must hold one of {listing(AXES)} (found "
            f"{axes[:40]!r})."
        )
    plain, events = _as_plain_table(table.rows(np.flatnonzero(is_timed)), file.findings)
    return Log(
        file.path.stem,
        file.path,
        {"": plain},
        replace(plain_mapping(plain), axes=axes),
        file.findings,
        plain=True,
        fixed_axes=True,
        metadata=metadata,
        events=events,
    )


def _own_start(file: LogFile) -> bytes:
    """Return a file's first bytes if no other program has saved it since the recorder did."""
    if not (file.is_text and file.path.is_file() and os.access(file.path, os.R_OK)):
        return b""
    with file.path.open("rb") as opened:
        start = opened.read(_LONGEST_ROW_BYTES).rstrip(b"\0")
    return start if start.startswith(_HEADER) else b""


def _text(file: LogFile) -> Text:
    """Return a file's text.

    A crash can cut a character in two, which would make the whole file seem not to be UTF-8.
    """
    if _own_start(file):
        data = read_bytes(file.path, MAX_TABLE_BYTES).rstrip(b"\0")
        if data[-1] > 127:
            return Text(file.name, data.decode(errors="replace").encode())
    return file.texts[0]


def _without_cut_line(text: Text, findings: Findings) -> Text:
    """Return the text without a last row that lacks its line end or some of its cells."""
    data = text.data
    end = data.rfind(b"\n") + 1
    if data.count(b'"', 0, end) % 2 and (quote := data.rfind(b'"', -_LONGEST_ROW_BYTES, end)) > 0:
        end = data.rfind(b"\n", 0, quote) + 1
    elif not data[end:].strip():
        start = data.rfind(b"\n", 0, max(end - 1, 0)) + 1
        last = data[start:end].decode(errors="ignore").strip("\n")
        cells = max(len(split_line(last, separator)) for separator in SEPARATORS)
        end = start if last.strip() and cells < len(_COLUMNS) and last.count('"') % 2 == 0 else end
    if data[end:].strip():
        findings.note(f"The last line of {text.name} is cut short, and was left out.")
    return replace(text, data=data[:end])


def _table(text: Text) -> Table:
    """Return the file's rows, and refuse a header that lacks any of the columns."""
    table = find_table(text, str.lower, lambda names: len({*names} & {*_COLUMNS}))
    if missing := [column for column in _COLUMNS if column not in table]:
        raise InputError(
            f"{text.name} is a recorder's file without the columns {listing(missing, 11)}. "
            f"Its first line must be {_HEADER.decode().strip()}."
        )
    return table


def _is_filled(table: Table, column: str) -> np.ndarray:
    return np.asarray(pc.not_equal(table.text(column), ""))


def _metadata(rows: Table, findings: Findings) -> dict[str, str | float | bool]:
    """Return the fields in the rows that have no time. Of two with one name, the later is used."""
    for column in POSE_FIELDS:
        if (has_pose := _is_filled(rows, column)).any():
            raise rows.error(int(has_pose.argmax()), "this pose has no time.")
    found: dict[str, str | float | bool] = {}
    fields = zip(*map(rows.texts, ("actor", "name", "value")), strict=True)
    for row, (actor, name, value) in enumerate(fields):
        key = name.lower() if name.lower() in _KNOWN_FIELDS else name
        key = f"{actor}.{key}" if actor else key
        if key == _TITLE and key in found:
            raise rows.error(row, "another recording starts here. Keep each in its own file.")
        if is_height(key) and value:
            metres = float(value.replace(",", ".")) if _DECIMAL.fullmatch(value) else value
            if problems := height_problems({key: metres}):
                findings.note(f"{rows.name}: {problems[0]} It was left out.")
            else:
                found[key] = metres
        elif actor:
            raise rows.error(row, f"this row of {actor[:40]} has no time.")
        elif name and value:
            found[key] = value.lower() == "true" if key == "simulated" else value
    return {key: value for key, value in found.items() if key not in (_TITLE, "source_start")}


def _as_plain_table(rows: Table, findings: Findings) -> tuple[Table, tuple[Event, ...]]:
    """Return the rows that have a time as a table with a row for each moment, and their events."""
    seconds = rows.numbers("time")
    if (wrong := ~np.isfinite(seconds) | (np.diff(seconds, prepend=-np.inf) < 0)).any():
        problem = "the time must be a number, and no earlier than the one above it."
        raise rows.error(int(wrong.argmax()), f"{problem} Were the rows sorted or joined?")
    is_first = np.diff(seconds, prepend=-np.inf) > 0
    moment, count = is_first.cumsum() - 1, int(is_first.sum())
    if count < 2:
        raise NotALog(f"{rows.name} has only one moment in it, and a recording needs two.")
    parts, channels = _parts_and_channels(rows, findings)
    values = rows.numbers("value")
    events = tuple(
        Event(time, name.removeprefix(EVENT_PREFIX), actor)
        for (actor, name), own in channels.items()
        if name.startswith(EVENT_PREFIX)
        for time in np.unique(seconds[own[values[own] > 0]]).tolist()
    )
    signals = _by_channel(channels, findings)
    width = (
        1 + len(POSE_FIELDS) * len(parts) + sum(min(len(t), MAX_TEXTS) for t in signals.values())
    )
    check_size(rows.name, count, width)

    def by_moment(own: np.ndarray, numbers: np.ndarray, known: np.ndarray) -> np.ndarray:
        column = np.full(count, np.nan)
        column[moment[known]] = 0
        column[moment[own]] = numbers[own]
        return column

    columns = {"time": seconds[is_first]}
    poses = {field: rows.numbers(field) for field in POSE_FIELDS}
    # A stream also takes a part that is all zeros to be untracked.
    is_tracked = np.logical_or.reduce([np.abs(numbers) > 0 for numbers in poses.values()])
    for (actor, name), own in parts.items():
        tracked = own[is_tracked[own] & ~_follows_jump(seconds[own], actor, events)]
        columns |= {f"{actor}.{name}.{f}": by_moment(tracked, x, tracked) for f, x in poses.items()}
    for key, texts in signals.items():
        # A text is 0 at the moments at which its channel has another.
        known = np.concatenate(list(texts.values()))
        for name in list(texts)[:MAX_TEXTS]:
            columns[f"{key[0]}.{name}"] = by_moment(texts[name], values, known)
    arrays = {name: pa.array(column) for name, column in columns.items()}
    return Table(rows.name, arrays, rows.lines[is_first]), events


def _follows_jump(seconds: np.ndarray, actor: str, events: tuple[Event, ...]) -> np.ndarray:
    """Return which of an actor's times come just after a recentring or a teleport.

    A runtime takes the actor to be untracked then, so training must not see a fast movement.
    """
    jumps = np.array([-np.inf, *(e.time for e in events if (e.actor, e.name) == (actor, _JUMP))])
    return np.asarray(seconds - jumps[jumps.searchsorted(seconds, "right") - 1] < _JUMP_SECONDS)


def _parts_and_channels(rows: Table, findings: Findings) -> tuple[_Rows, _Rows]:
    """Return the rows of each part and of each channel, without those of people with no head."""
    position, rotation = (
        np.sum([_is_filled(rows, field) for field in fields], axis=0)
        for fields in (POSITION_FIELDS, ROTATION_FIELDS)
    )
    has_value, has_name = _is_filled(rows, "value"), _is_filled(rows, "name")
    has_actor = _is_filled(rows, "actor")
    is_part = has_actor & has_name & (position == 3) & np.isin(rotation, (0, 4))
    is_channel = has_actor & has_name & has_value & (position + rotation == 0)
    wrong = ~(is_part | is_channel) & (has_value | (position + rotation > 0))
    if wrong[:-1].any():
        raise rows.error(
            int(wrong.argmax()),
            "a row needs an actor and a name, and then a value, a position, or a position and a "
            "whole rotation.",
        )
    # A spreadsheet fills a line that was cut short with empty cells.
    if wrong[-1]:
        findings.note(f"The last line of {rows.name} is cut short, and was left out.")
    parts, channels = _by_name(rows, is_part), _by_name(rows, is_channel)
    people = {actor for actor, name in parts if name == "head"} - {CHARACTER}
    if not people:
        raise NotALog(
            f"No person's head was tracked in {rows.name}. Give the recorder a head to follow."
        )
    if headless := {actor for actor, _ in (*parts, *channels)} - people - {CHARACTER}:
        findings.note(
            f"{rows.name} has no head for {listing(sorted(headless))}, whose rows were left out."
        )
    return (
        {key: own for key, own in parts.items() if key[0] not in headless},
        {key: own for key, own in channels.items() if key[0] not in headless},
    )


def _by_name(rows: Table, wanted: np.ndarray) -> _Rows:
    """Return the `wanted` rows by their actor and name, in order of first appearance."""
    places = np.flatnonzero(wanted)
    names = {column: rows.text(column).take(places) for column in ("actor", "name")}
    groups = (
        pa.table({**names, "row": places})
        .group_by(list(names), use_threads=False)
        .aggregate([("row", "list")])
    )
    if len(groups) > MAX_NAMES:
        raise InputError(f"{rows.name} has over {MAX_NAMES:,} names, which is the limit.")
    keys = Table(rows.name, {column: groups[column] for column in names}, np.arange(len(groups)))
    found = defaultdict(list)
    for actor, name, own in zip(*map(keys.texts, names), groups["row_list"], strict=True):
        # An event keeps its name as it was written, because that is not the name of a column.
        name = name if name.startswith(EVENT_PREFIX) else channel_name(name)
        found[channel_name(actor), name].append(own.values.to_numpy())
    ordered = {key: np.sort(np.concatenate(lists)) for key, lists in found.items()}
    return dict(sorted(ordered.items(), key=lambda item: item[1][0]))


def _by_channel(
    channels: _Rows, findings: Findings
) -> dict[tuple[str, str], dict[str, np.ndarray]]:
    """Group the rows of each `NAME=TEXT` by the actor and NAME, with the commonest text first."""
    found: dict[tuple[str, str], dict[str, np.ndarray]] = defaultdict(dict)
    for (actor, name), own in sorted(channels.items(), key=lambda item: -len(item[1])):
        if not name.startswith(EVENT_PREFIX):
            found[actor, split_text_channel(name)[0]][name] = own
    for (actor, name), texts in found.items():
        if len(texts) > MAX_TEXTS:
            findings.note(
                f"{actor}.{name} has {len(texts):,} texts, and only the commonest {MAX_TEXTS} "
                "were kept."
            )
    return found
