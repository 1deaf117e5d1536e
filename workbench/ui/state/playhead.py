"""The playhead's values, the checks on them, and how a table's row names a place for it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, is_dataclass
from numbers import Real
from typing import Any, TypedDict

import numpy as np

from workbench.errors import InputError, listing, number_text, range_text
from workbench.formats.data_frames import is_data_frame

SLOWEST, FASTEST = 0.1, 8
MOST_REPORTS = 30
Selection = tuple[float, float] | None


class Playhead(TypedDict):
    """Where the playhead is, and how it moves. `Session` documents each field as a trait."""

    time: float
    playing: bool
    speed: float
    selection: Selection
    report_rate: float


AT_START: Playhead = {
    "time": 0.0,
    "playing": False,
    "speed": 1.0,
    "selection": None,
    "report_rate": 0.0,
}


def checked_playhead(changes: Mapping[str, Any], duration: float) -> dict[str, Any]:
    """Return changes to the playhead in their own types, with times kept within `duration`."""
    checks = {
        "time": lambda value: min(max(seconds(value, "time"), 0.0), duration),
        "playing": _checked_playing,
        "speed": lambda value: _number_between("speed", value, SLOWEST, FASTEST),
        "selection": lambda value: _checked_selection(value, duration),
        "report_rate": lambda value: _number_between("report_rate", value, 0, MOST_REPORTS),
    }
    return {name: checks[name](value) for name, value in changes.items()}


def seconds(value: Any, name: str) -> float:
    """Return a number or a timedelta as seconds, or raise an error that calls it `name`."""
    if isinstance(value, np.timedelta64):
        value = value / np.timedelta64(1, "s")
    number = value.total_seconds() if hasattr(value, "total_seconds") else value
    if not _is_number(number):
        raise InputError(f"The {name} must be a number of seconds (found {value!r:.60}).")
    return float(number)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _number_between(name: str, value: Any, least: float, most: float) -> float:
    if not (_is_number(value) and least <= value <= most):
        raise InputError(f"The {name} must be {range_text(least, most)} (found {value!r:.60}).")
    return float(value)


def _checked_playing(value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"playing must be True or False (found {value!r:.60}).")
    return bool(value)


def _checked_selection(value: Any, duration: float) -> Selection:
    """Return a stretch cut to the recording. One of no length is no selection."""
    if value is None:
        return None
    if isinstance(value, str) or not isinstance(value, Sequence | np.ndarray) or len(value) != 2:
        raise InputError(f"A selection is (start, end) in seconds, or None (found {value!r:.60}).")
    start, end = seconds(value[0], "start"), seconds(value[1], "end")
    if end < start:
        raise InputError(
            f"A selection must end after it starts (found {number_text(start)} to "
            f"{number_text(end)} s)."
        )
    start, end = max(start, 0.0), min(end, duration)
    return (start, end) if start < end else None


@dataclass(frozen=True)
class Place:
    """A moment or a span, and whichever of its recording, person and attitude are known."""

    start: float
    end: float
    recording: str | None
    actor: str | None
    attitude: str | None

    @classmethod
    def of_row(cls, row: Any) -> "Place":
        """Return the place that a table's row names. `Session.show` lists the kinds of row."""
        cells = {str(name).strip().lower(): cell for name, cell in _cells_of(row).items()}
        known = {name: cell for name, cell in cells.items() if not _is_missing(cell)}
        if "start" in known:
            start = seconds(known["start"], "start")
            end = seconds(known.get("end", start), "end")
        elif "time" in known:
            start = end = seconds(known["time"], "time")
        else:
            raise InputError(
                f"A row needs a time, or a start and an end (found {listing(known) or 'nothing'})."
            )
        names = (
            known.get("recording"),
            known.get("actor", known.get("person")),
            known.get("attitude"),
        )
        return cls(start, end, *(None if name is None else str(name) for name in names))

    def playhead(self, recording: str, duration: float) -> dict[str, Any]:
        """Return the changes that move the playhead here, or raise if that is past the end."""
        if self.start > duration + 1:
            raise InputError(
                f"{recording} lasts {duration:.1f} s, so it has no {number_text(self.start)} s."
            )
        return checked_playhead({"selection": (self.start, self.end), "time": self.start}, duration)


def _cells_of(row: Any) -> Mapping[Any, Any]:
    if is_data_frame(row):
        if len(row) != 1:
            raise InputError(f"Give one row, as in table.iloc[0]. This table has {len(row)}.")
        return dict(row.index.to_frame().iloc[0]) | dict(row.iloc[0])
    if is_dataclass(row) and not isinstance(row, type):
        return asdict(row)
    if hasattr(row, "_asdict"):
        return dict(row._asdict())
    if hasattr(row, "keys"):
        return dict(row)
    if isinstance(row, tuple | list) and len(row) == 2:
        # `iterrows` gives an index and a row, and `disagreements` a start and an end.
        return _cells_of(row[1]) if hasattr(row[1], "keys") else {"start": row[0], "end": row[1]}
    raise InputError(f"Give a table's row, or a dict with a time (found {row!r:.60}).")


def _is_missing(cell: Any) -> bool:
    """Return whether a cell is None, or one of pandas' or NumPy's marks for a missing value."""
    return cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>", "NaT"))
