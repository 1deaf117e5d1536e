"""Reads ELAN's export as tab-delimited text or CSV. `elan_layout.py` describes its forms."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from statistics import median
from typing import NamedTuple

import numpy as np

from workbench.errors import InputError, number_text
from workbench.formats.annotations.elan_layout import (
    LEADING,
    RATES,
    TIME_COLUMN,
    UNITS,
    ElanLayout,
    find_layout,
    is_comment,
)
from workbench.formats.annotations.label_file import LabelFile, LabelFormat, media_stem
from workbench.formats.annotations.span_columns import (
    DETAILS,
    columns_for,
    detail_columns,
    note_left_out,
)
from workbench.formats.annotations.tier import Mark, Tier, check_span_count
from workbench.formats.annotations.time_columns import are_durations, column_seconds, text_table
from workbench.formats.delimited import split_line
from workbench.formats.table import plain_name

_TIMES: tuple[str, ...] = ("begin", "end", "duration")
_MAX_ROW_LINES = 20
_REMARKS = "notes?|comments?|remarks?|date|id"


class _Row(NamedTuple):
    line: int
    cells: list[str]
    recording: str

    def cell(self, place: int | None) -> str:
        return self.cells[place] if place is not None and place < len(self.cells) else ""


def _recognise(file: LabelFile) -> bool:
    return find_layout(file) is not None


def _read(file: LabelFile) -> list[Tier]:
    layout = find_layout(file)
    assert layout
    check_span_count(file.name, file.text.data.count(b"\n"))
    rows = list(_rows(file, layout))
    starts, ends, assumed = _times(file, layout, rows)
    details, tiers = _column_roles(file, layout, rows)
    places = layout.places | details
    marks, blank = defaultdict[tuple[str, ...], list[Mark]](list), 0
    for row, start, end in zip(rows, starts, ends, strict=True):
        tier, *who = (row.cell(places.get(role)) for role in LEADING)
        recording = row.cell(places.get("recording")) or row.recording
        recording = media_stem(recording) if recording.lower().endswith(".eaf") else recording
        values = {tier: row.cell(places.get("value"))}
        if tiers:
            values = {name: row.cell(place) for place, name in tiers.items()}
            values = {name: text for name, text in values.items() if text or len(values) == 1}
            blank += not values
        # ELAN has no points, so people and programs give them its shortest length.
        end = start if end - start < 0.0015 else end
        for name, text in values.items():
            marks[name, *who, recording].append(Mark(start, end, text, row.line))
    if blank:
        file.notes.append(
            f"Rows of {file.name} that have no value do not show their tier, and were left out: "
            f"{blank}. Import the .eaf file to keep them."
        )
    return [
        Tier(a or "label", tuple(own), a or None, p or None, by or None, r or None, False, assumed)
        for (a, p, by, r), own in marks.items()
    ]


def _column_roles(
    file: LabelFile, layout: ElanLayout, rows: list[_Row]
) -> tuple[dict[str, int], dict[int, str]]:
    """Return the places of the recording, person and annotator, and the tiers by their places."""
    names, first_time = layout.columns, min(layout.places.get(role, np.inf) for role in _TIMES)
    cells = {at: [row.cell(at) for row in rows] for at in names}
    whose = {name for role in DETAILS for name in columns_for(role, names.values())}
    labels = [at for at, name in names.items() if name not in whose]

    def is_tier(place: int) -> bool:
        """Return whether a column follows the times and has gaps, as the column of a tier has."""
        if (
            "tier" in layout.places
            or place < first_time
            or plain_name(names[place]).startswith("file")
        ):
            return False
        own = [row for row, cell in enumerate(cells[place]) if cell]
        alone = any(not any(cells[at][row] for at in labels) for row in own)
        return len(own) < len(rows) and (alone or 2 * len(own) < len(rows))

    found = {name: at for at, name in names.items() if name in whose and not is_tier(at)}
    table = text_table(file.name, {n: cells[at] for n, at in found.items()}, [r.line for r in rows])
    # ELAN's own column of files gives way to one that the user added.
    added = [
        name for name in found if not all(c.lower().endswith(".eaf") for c in table.sample(name))
    ]
    details = detail_columns(file, table, added)
    file.notes.extend(f"In {file.name}, {n} gives each span's {r}." for r, n in details.items())
    others = {at: name for at, name in names.items() if name not in found}
    tiers = {at: n for at, n in others.items() if not re.fullmatch(_REMARKS, plain_name(n))}
    tiers = {} if "tier" in layout.places else tiers or others
    unused = [name for at, name in others.items() if at not in tiers and any(cells[at])]
    note_left_out(file, list(tiers.values()) or ["the column after the times"], unused)
    return {role: found[name] for role, name in details.items()}, tiers


def _rows(file: LabelFile, layout: ElanLayout) -> Iterator[_Row]:
    """Yield the rows of annotations. With tabs a row is one line, as ELAN then quotes nothing."""
    recording, lines = "", file.text.data.decode().split("\n")
    next_row = 0
    for at in range(len(lines)):
        if at < next_row:
            continue
        next_row = at + (_line_count(lines, at) if layout.separator != "\t" else 1)
        line = "\n".join(lines[at:next_row])
        cells = [cell.strip() for cell in split_line(line, layout.separator)]
        if is_comment(cells):
            recording = media_stem(cells[0][1:]) if cells[0].endswith(".eaf") else recording
            if offset := re.search(r"offset: ([1-9]\d*)", line):
                file.notes.append(
                    f"{file.name} names a media offset of {number_text(int(offset[1]) / 1000)} s, "
                    "which was not applied. If ELAN did not add it when exporting, give it as the "
                    "--offset."
                )
            continue
        is_blank = not line.strip(f' "{layout.separator}')
        if at >= layout.first_line and not (is_blank or any(map(TIME_COLUMN.fullmatch, cells[:2]))):
            named = next((cell for cell in cells[2:] if cell.lower().endswith(".eaf")), "")
            yield _Row(at + 1, cells, media_stem(named) if named else recording)


def _line_count(lines: list[str], first: int) -> int:
    """Return how many lines a row of CSV takes, as a cell in quotes may have line breaks."""
    quotes = accumulate(line.count('"') for line in lines[first : first + _MAX_ROW_LINES])
    return next((count for count, total in enumerate(quotes, 1) if total % 2 == 0), 1)


def _times(
    file: LabelFile, layout: ElanLayout, rows: list[_Row]
) -> tuple[list[float], list[float], bool]:
    """Return the rows' starts and ends in seconds, and whether their unit had to be assumed."""
    roles = [role for role in _TIMES if role in layout.places][:2]
    advice = "Export it again from ELAN with Begin Time and End Time."
    if len(roles) < 2:
        raise InputError(f"{file.name} gives only one time for each annotation. {advice}")
    cells = {role: [row.cell(layout.places[role]) for row in rows] for role in roles}
    table = text_table(file.name, cells, [row.line for row in rows])
    unit = UNITS.get(layout.form) or file.time_unit
    if not unit:
        _refuse_thousands(file, layout, rows)
    timed = replace(file, rate=RATES.get(layout.form, file.rate))
    first, second = (column_seconds(timed, table, role, unit) for role in roles)
    if not layout.has_header and "duration" not in layout.places:
        tiers = [
            (row.recording, *(row.cell(layout.places.get(r)) for r in LEADING)) for row in rows
        ]
        if are_durations(tiers, first, second):
            roles[1] = "duration"
            meaning = "a begin and a duration, as the second cannot be an end."
        else:
            meaning = "a begin and an end. If the second is a duration, export End Time as well."
        file.notes.append(f"The two times in each row of {file.name} were read as {meaning}")
    starts = first if "begin" in roles else (first - second).round(9)
    ends = (
        (first + second).round(9) if "end" not in roles else second if "begin" in roles else first
    )
    if len(faulty := np.flatnonzero(~(ends >= starts))):
        raise table.error(int(faulty[0]), f"it needs a begin time and a later end time. {advice}")
    # ELAN writes seconds with a decimal point, but a spreadsheet drops it from whole numbers.
    written = [cell for own in cells.values() for cell in own]
    assumed = bool(rows) and not unit and not any(":" in cell for cell in written)
    is_whole = assumed and all(map(str.isdigit, written))
    if is_whole and median(ends - starts) >= 100 and ends.max() >= 1000:
        file.notes.append(
            f"The times in {file.name} are whole numbers, as ELAN writes milliseconds. "
            "If they are seconds, say so with --time-unit."
        )
        starts, ends, assumed = starts / 1000, ends / 1000, False
    return starts.tolist(), ends.tolist(), assumed


def _refuse_thousands(file: LabelFile, layout: ElanLayout, rows: list[_Row]) -> None:
    """Refuse times such as 2,600 beside ones such as 600, which would be read as 2.6 and 600."""
    cells = {row.cell(layout.places.get(role)) for row in rows for role in _TIMES} - {"", "0"}
    grouped = sorted(cell for cell in cells if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell))
    short = {cell for cell in cells if re.fullmatch(r"\d{3}", cell)}
    if grouped and short and len(grouped) + len(short) == len(cells):
        raise InputError(
            f"{file.name} has times like {grouped[0]}. Remove any thousands separators."
        )


ELAN_TEXT = LabelFormat("a text export from ELAN", "ELAN", _recognise, _read)
