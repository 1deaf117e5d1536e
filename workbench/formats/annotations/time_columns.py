"""Converts a table's columns of times to seconds, from clock times, other units or frames."""

import re
from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pyarrow as pa

from workbench.errors import InputError, number_text
from workbench.formats.annotations.label_file import LabelFile
from workbench.formats.clock_text import clock_seconds, is_clock
from workbench.formats.table import Table

TIMECODE = re.compile(r"(\d+):(\d\d?):(\d\d?)[:;](\d\d)")
"""Matches SMPTE's hours, minutes, seconds and frames."""
_ROUNDING_SECONDS = 0.05


def column_seconds(
    file: LabelFile, table: Table, column: str, unit: str | None = "s", origin: str = ""
) -> np.ndarray:
    """Return a column of times in seconds [rows], with NaN for an empty cell.

    Args:
        file: The file, which has the frame rate.
        table: The table.
        column: The column's name.
        unit: The unit of bare numbers: `s`, `ms`, `min` or `frames`. None means seconds.
        origin: The column from whose first day any dates count, if it is not `column`.
    """
    cells = table.sample(column)
    if cells and all(map(TIMECODE.fullmatch, cells)):
        return _timecode_seconds(table, column, file.frame_rate())
    if any(map(is_clock, cells)):
        return clock_seconds(table, column, origin)
    marked = [cell for cell in cells if not cell.isdigit()]
    has_thousands = marked and all(re.fullmatch(r"\d{1,3}[.,]\d{3}", cell) for cell in marked)
    if has_thousands and unit in ("ms", "frames"):
        raise InputError(
            f"{table.name} has {marked[0]} {unit} in {column}. Remove any thousands separators."
        )
    numbers = table.numbers(column)
    scale = per_second(file, unit)
    return numbers * 60 if unit == "min" else numbers / scale


def per_second(file: LabelFile, unit: str | None) -> float:
    """Return how many `ms` or `frames` make a second, or else 1, and record the unit as applied."""
    file.applied.add(unit or "s")
    return file.frame_rate() if unit == "frames" else 1000 if unit == "ms" else 1


def unstated_unit(file: LabelFile, table: Table, columns: Sequence[str]) -> str | None:
    """Return the unit that the user gave for columns that name none, or None.

    A frame rate says that they count frames, if they hold only whole numbers.
    """
    return file.time_unit or ("frames" if file.rate and are_whole(table, columns) else None)


def are_whole(table: Table, columns: Sequence[str]) -> bool:
    """Return whether the columns hold only whole numbers."""
    cells = (cell.replace(",", ".") for name in columns for cell in table.sample(name))
    return all(
        re.fullmatch(r"\d+(\.\d+)?(e\+?\d+)?", c, re.I) and float(c).is_integer() for c in cells
    )


def are_durations(tiers: Sequence[Hashable], starts: np.ndarray, others: np.ndarray) -> bool:
    """Return whether `others`, the unnamed times after `starts` [rows], can only be durations.

    They cannot be ends if one is before its start. They cannot be durations if the spans of one of
    the rows' `tiers` would then overlap, as they do where an end is only mistyped.
    """
    if not (others < starts).any():
        return False
    reached: dict[Hashable, float] = {}
    for row in np.argsort(starts).tolist():
        if starts[row] < reached.get(tiers[row], -np.inf) - _ROUNDING_SECONDS:
            return False
        reached[tiers[row]] = starts[row] + others[row]
    return True


def text_table(name: str, columns: Mapping[str, Sequence[str]], lines: Sequence[int]) -> Table:
    """Return cells that a reader has split itself as a table, so that their times can be read."""
    arrays = {
        key: pa.array([c or None for c in cells], pa.string()) for key, cells in columns.items()
    }
    return Table(name, arrays, np.array(lines, dtype=int))


def _timecode_seconds(table: Table, column: str, rate: float) -> np.ndarray:
    seconds = np.full(len(table), np.nan)
    for row, cell in enumerate(table.texts(column)):
        if not cell:
            continue
        if not (found := TIMECODE.fullmatch(cell)) or int(found[4]) >= rate:
            raise table.error(
                row,
                f"{column} holds {cell[:40]!r}, which is no timecode at {number_text(rate)} a "
                "second.",
            )
        hours, minutes, whole, frames = map(float, found.groups())
        seconds[row] = 3600 * hours + 60 * minutes + whole + frames / rate
    return seconds
