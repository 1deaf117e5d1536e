"""Reads tables of spans that have no header, such as Audacity's and ELAN's tab export."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from workbench.formats.clock_text import clock_seconds, is_clock
from workbench.formats.delimited import SEPARATORS, Text, drop_rows, row_width, split_line
from workbench.formats.table import Table, is_number

_LEADING_ROLES = ("attitude", "person", "annotator")
_MAX_CELLS = 20


def headerless_table(text: Text) -> tuple[Table, dict[str, str]] | None:
    """Return the table of spans in `text` and the column for each role, or None if it has none.

    Audacity writes a start, an end and a label. ELAN writes a tier, a participant, perhaps an
    annotator, then each time in up to four forms, perhaps a duration, the value, and perhaps the
    file's name.
    """
    layouts = {
        separator: {
            at: first
            for at, line in enumerate(text.top)
            if (first := _first_time_index(split_line(line, separator))) is not None
        }
        for separator in ("\t", *SEPARATORS)
    }
    separator = max(layouts, key=lambda mark: len(layouts[mark]))
    if not (firsts := layouts[separator]):
        return None
    rows = [split_line(text.top[at], separator) for at in firsts]
    start, width = min(firsts), max(map(row_width, rows))
    above = split_line(text.top[start - 1], separator) if start else []
    lines = sum(bool(re.search(r"\w", line)) for line in text.top[start:])
    if 2 * len(rows) < lines or (row_width(above) >= width and not any(map(_is_time, above))):
        return None
    [(first, _)] = Counter(firsts.values()).most_common(1)
    header = [f"column {place + 1}" for place in range(max(width, first + 3))]
    # A first row with a mistake in it must be reported, and not skipped as a title.
    above_is_row = len(above) > 2 and any(map(_is_time, above[first : first + 2]))
    table = text.table(separator, header, start - above_is_row)
    # Audacity follows a spectral selection with a line of frequencies.
    table = drop_rows(table, [cell == "\\" for cell in table.texts(header[0])])
    roles = _infer_roles(table, header, first)
    named = {roles.get("value"): "label"}
    columns = {named.get(c, c): cells for c, cells in table.columns.items() if c in roles.values()}
    return replace(table, columns=columns), {role: named.get(c, c) for role, c in roles.items()}


def _infer_roles(table: Table, header: list[str], first: int) -> dict[str, str]:
    """Return the column for each role, such as `start`, given the index of the `first` time."""
    times: list[np.ndarray] = []
    for column in header[first:]:
        cells = table.sample(column)
        if not cells or 2 * sum(map(_is_time, cells)) < len(cells) + (len(times) > 1):
            break
        is_written = any(map(is_clock, cells))
        times.append(clock_seconds(table, column) if is_written else table.numbers(column))
    numbered = len(times) > 2 and np.array_equal(times[0], times[0][0] + np.arange(len(table)))
    if numbered and first == 0 and (times[2] > times[1]).all():
        return dict(zip(("start", "end", "value"), header[1:], strict=False))
    forms = 1
    while first and 2 * forms + 2 <= len(times) and _same_times(times[0], times[forms]):
        forms += 1
    durations = times[forms] - times[0] if len(times) >= 3 * forms else None
    has_duration = durations is not None and _same_times(durations, times[2 * forms])
    after = first + (3 if has_duration and (first or len(header) > 3) else 2) * forms
    roles = {"start": header[first], "end": header[first + forms]}
    roles.update(zip(_LEADING_ROLES, header[:first], strict=False))
    roles.update(zip(["value"], header[after:], strict=False))
    return roles


def _same_times(a: np.ndarray, b: np.ndarray) -> bool:
    """Return whether two columns hold the same times. One of them may be in milliseconds."""
    return any(np.allclose(a * scale, b, atol=0.002 * max(scale, 1)) for scale in (1, 1e3, 1e-3))


def _is_time(cell: str) -> bool:
    return is_number(cell) or is_clock(cell.strip())


def _first_time_index(cells: list[str]) -> int | None:
    """Return the index at which a row's run of two or more times starts, or None."""
    shape = "".join("t" if _is_time(cell) else "-" for cell in cells[:_MAX_CELLS])
    found = re.match(r"(|-|-.|-.-)(t{2,})", shape)
    if not found or cells[0].strip() == "\\" or row_width(cells) > _MAX_CELLS:
        return None
    # ELAN's participant may be a number.
    return 2 if len(found[1]) == 1 and len(found[2]) in (4, 5) else len(found[1])
