"""Splits a stream's rows into takes where the clock restarts, and puts each take in order.

It also handles rows that repeat a time, share a slow clock's tick, or have an outlying time.
"""

from dataclasses import dataclass

import numpy as np

from workbench.errors import listing
from workbench.formats.table import Table
from workbench.logs.findings import Findings

_LONGEST_PAUSE = 3600
_JITTER_FRAMES = 10


@dataclass(frozen=True, eq=False)
class TakeRows:
    """The rows of one take, which is an unbroken run of a stream's clock.

    Attributes:
        rows: The rows' indices in the stream, in order of time.
        starts: The index in `rows` at which each of `times` begins, since rows may share a time.
        times: The distinct times, in seconds.
    """

    rows: np.ndarray
    starts: np.ndarray
    times: np.ndarray

    @property
    def row_times(self) -> np.ndarray:
        """The time of each of `rows`, in seconds."""
        return np.repeat(self.times, np.diff(np.r_[self.starts, len(self.rows)]))

    def select(self, values: np.ndarray) -> np.ndarray:
        """Return one row of the stream's `values` for each of `times`.

        Of the rows that share a time, the last one that is not missing is used.
        """
        if len(self.starts) == len(self.rows):
            return values[self.rows]
        known = np.isfinite(values[self.rows].reshape(len(self.rows), -1)[:, 0])
        last = np.maximum.reduceat(np.where(known, np.arange(len(known)), 0), self.starts)
        return values[self.rows[np.maximum(last, self.starts)]]


def split_takes(
    table: Table, seconds: np.ndarray, poses: np.ndarray, findings: Findings
) -> list[TakeRows]:
    """Return the takes of a stream whose rows are at `seconds` [rows].

    `poses` [rows, any] tells repeated rows from different rows that share a slow clock's tick.
    """
    rows, steps = np.arange(len(seconds)), np.diff(seconds)
    if (steps > 0).all() and steps.max(initial=0) < _LONGEST_PAUSE:
        return [TakeRows(rows, rows, seconds)] if len(rows) else []
    if np.sum(steps < 0) > 4 * np.sum(steps > 0) + 1:
        findings.note(f"{table.name} has its latest row first, so it was read from the end.")
        rows, steps = rows[::-1], -steps[::-1]
    jitter = _JITTER_FRAMES * float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0

    across = steps[:-1] + steps[1:]
    outliers = 1 + np.flatnonzero((np.abs(steps[:-1]) > jitter) & (across >= 0) & (across < jitter))
    if len(outliers):
        lines = listing(table.lines[rows[outliers]])
        findings.note(
            f"Rows of {table.name} with a time far from the other rows' times were left out: "
            f"{table.line_word} {lines}."
        )
        rows = np.delete(rows, outliers)

    times = seconds[rows]
    steps = np.diff(times)
    to_start = (steps < -0.15 * jitter) & (times[1:] <= times[0])
    breaks = 1 + np.flatnonzero((steps < -jitter) | to_start | (steps > _LONGEST_PAUSE))
    if len(breaks):
        lines = listing(table.lines[rows[breaks]])
        findings.note(
            f"The clock of {table.name} starts again at {table.line_word} {lines}, "
            "so it is split there."
        )
    runs = np.split(rows, breaks)
    return [_order_rows(table.name, run, seconds, poses, findings) for run in runs]


def _order_rows(
    name: str, rows: np.ndarray, seconds: np.ndarray, poses: np.ndarray, findings: Findings
) -> TakeRows:
    """Return a take with its rows sorted, and those that share a time merged or spread out."""
    if (np.diff(seconds[rows]) < 0).any():
        findings.note(f"Some rows of {name} are slightly out of order, and were sorted by time.")
        rows = rows[np.argsort(seconds[rows], kind="stable")]
    times = seconds[rows]
    repeats = np.diff(times) == 0
    starts = np.flatnonzero(np.r_[True, ~repeats])
    if not repeats.any():
        return TakeRows(rows, starts, times)
    moved = (np.abs(np.diff(poses[rows], axis=0)) > 0).any(axis=1)
    slow = len(starts) > 1 and np.median(np.diff(times[starts])) >= 0.5 and repeats.mean() > 0.7
    if len(starts) > 1 and (slow or np.mean(repeats & moved) > 0.2):
        findings.note(
            f"Many rows of {name} share each time, so they were spread evenly between one time "
            "and the next."
        )
        return TakeRows(rows, np.arange(len(rows)), _spread_times(times, starts))
    findings.note(f"Rows of {name} that repeat a time were merged: {repeats.sum():,}.")
    return TakeRows(rows, starts, times[starts])


def _spread_times(times: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return `times` [rows] with the rows of each tick spread evenly over that tick.

    `starts` has each tick's first row. Logging began and ended within a tick, so the first and the
    last tick's rows are spaced at the usual rate.
    """
    counts = np.diff(np.r_[starts, len(times)])
    gaps = np.diff(times[starts])
    lengths = np.minimum(np.r_[gaps, np.inf], np.median(gaps))
    usual = np.median(counts[1:-1]) if len(counts) > 2 else counts.max()
    slots = counts.astype(float)
    slots[[0, -1]] = np.maximum(slots[[0, -1]], usual)
    place = np.arange(len(times)) - np.repeat(starts, counts).astype(float)
    place[: counts[0]] += slots[0] - counts[0]
    return times + place * np.repeat(lengths / slots, counts)


def match_takes(takes: list[TakeRows], main: list[TakeRows]) -> list[TakeRows | None]:
    """Return, for each of the `main` stream's takes, the one of `takes` that fits it, or None."""
    if len(takes) == len(main):
        return list(takes)
    found: list[TakeRows | None] = [None] * len(main)
    for take in takes:
        first, last = take.times[[0, -1]]
        misfits = [
            (max(m.times[0] - first, 0) + max(last - m.times[-1], 0), abs(last - m.times[-1]), at)
            for at, m in enumerate(main)
            if found[at] is None
        ]
        if misfits:
            found[min(misfits)[-1]] = take
    return found
