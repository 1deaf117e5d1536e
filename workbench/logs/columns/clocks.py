"""Finds a table's clock column and its unit, and converts it to seconds."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from workbench.errors import InputError, listing, number_text
from workbench.formats.clock_text import (
    SECONDS_PER_DAY,
    clock_seconds,
    is_clock_column,
    unwrap_clock,
)
from workbench.formats.table import Table
from workbench.logs.columns.names import parse_name
from workbench.logs.columns.words import words
from workbench.logs.findings import Findings, Question, flag
from workbench.logs.mapping import SECONDS, LogMapping

UNIT_NAMES = {
    "s": "seconds",
    "ms": "milliseconds",
    "us": "microseconds",
    "ticks": "ticks of 100 ns",
    "ns": "nanoseconds",
    "days": "days, as Excel counts them",
    "frames": "frames",
}
# Dates from 2001 to 2065, counted from 1970, or in Windows's ticks from 1601 or from the year 1.
_EPOCHS = [(1e9 / seconds, 3e9 / seconds, unit) for unit, seconds in SECONDS.items()] + [
    (1.26e17, 1.47e17, "ticks"),
    (6.31e17, 6.52e17, "ticks"),
]
_USUAL_RATES = np.array([10, 15, 20, 24, 25, 30, 45, 50, 60, 72, 75, 80, 90, 100, 120, 144])
_TYPICAL_RATE = 30


def infer_clock(table: Table, mapping: LogMapping, findings: Findings) -> LogMapping:
    """Return `mapping` with `time` and `time_unit` filled in from the table that has the head."""
    if len(table) < 2:
        raise InputError(f"{table.name} has fewer than two rows of poses.")
    column = mapping.time
    if column is None:
        column, evidence = best_clock(table)
        if column:
            findings.guessed("time", f"The clock is {column}", evidence)
    elif column and not (column := _find_column(table, column)):
        raise InputError(
            f"{table.name} has no column called {mapping.time} (it has {listing(table.columns)})."
        )
    unit = mapping.time_unit or (
        _guess_unit(table, column, mapping.rate, findings) if column else "frames"
    )
    return replace(mapping, time=column, time_unit=unit)


def row_seconds(table: Table, mapping: LogMapping) -> np.ndarray:
    """Return each row's time [rows] in seconds.

    A table that lacks the mapping's time column uses its own best clock.
    """
    column = mapping.time and (_find_column(table, mapping.time) or best_clock(table)[0])
    if mapping.time and not column:
        raise InputError(f"{table.name} has no {mapping.time} column, and no other clock.")
    if mapping.time_unit == "frames" and not mapping.rate:
        problem = f"counts frames in {column}" if column else "has no time column"
        rising = [] if column else [c for c in list(table.columns)[:3] if _always_rises(table, c)]
        other = f" If {rising[0]} is its clock, give {flag('time', rising[0])}." if rising else ""
        advice = "Otherwise give" if rising else "Give"
        raise Question(
            "rate", f"{table.name} {problem}.{other} {advice} its frames a second, with --rate."
        )
    ticks = clock_values(table, column) if column else np.arange(len(table), dtype=float)
    if not np.isfinite(ticks).all():
        raise table.error(int(np.argmin(np.isfinite(ticks))), "this row has no time.")
    if column and is_clock_column(table, column):
        return ticks
    if mapping.time_unit == "frames":
        return ticks / (mapping.rate or 1)
    if mapping.time_unit == "days":
        return ticks * SECONDS_PER_DAY
    return ticks / round(1 / SECONDS[mapping.time_unit or "s"])


def best_clock(table: Table) -> tuple[str, str]:
    """Return the column that is most likely the clock, and the evidence, or two empty strings.

    A real clock is preferred to a count of frames.
    """
    named = [column for column in table.columns if _has_clock_name(column)]
    first = list(table.columns)[:3]
    others = first if not table.has_header else [c for c in first if is_clock_column(table, c)]
    scores, shares = {}, {}
    for column in dict.fromkeys([*named, *others]):
        if not (is_clock_column(table, column) or table.is_numeric(column)):
            continue
        steps = np.diff(clock_values(table, column))
        rises, falls = int(np.sum(steps > 0)), int(np.sum(steps < 0))
        shares[column] = max(rises, falls) / max(len(steps), 1)
        steady = min(rises, falls) <= max(rises, falls) / 4
        # A column that changes in few rows is a clock only if it counts whole seconds or tenths.
        if steady and shares[column] and (shares[column] > 0.3 or _is_whole_seconds(steps)):
            real = not _counts_frames(table, column, steps)
            says_unit = bool(SECONDS.keys() & words(column))
            scores[column] = (rises > falls, real, round(shares[column], 1), -falls, says_unit)
    if not scores:
        for column in named:
            if table.has_digits(column):
                clock_values(table, column)  # It raises the reason why this one cannot be read.
        return "", ""
    best = max(scores, key=scores.__getitem__)
    best = next((column for column in scores if _subsecond_column(table, column) == best), best)
    rest = [f"{column} in {shares[column]:.0%}" for column in scores if column != best]
    if fraction := _subsecond_column(table, best):
        return best, f"with {fraction} for the parts of a second"
    evidence = f"it advances in {shares[best]:.0%} of rows"
    return best, f"{evidence}, and {listing(rest)}" if rest else evidence


def _always_rises(table: Table, column: str) -> bool:
    """Return whether a column that is not part of a pose has a higher number in each row."""
    if parse_name(column).axis or not table.sample(column) or not table.is_numeric(column):
        return False
    return bool((np.diff(table.numbers(column)) > 0).all())


def _has_clock_name(column: str) -> bool:
    terms = set(words(column))
    has_time_word = terms & {"time", "date", "frame", *SECONDS}
    timed = has_time_word or terms == {"t"} or "time" in column.lower()
    return bool(timed) and not parse_name(column).axis and not terms & {"remaining", "countdown"}


def _is_whole_seconds(steps: np.ndarray) -> bool:
    """Return whether a clock's usual step is a second or a tenth, in seconds or milliseconds."""
    return bool(np.isclose(np.median(np.abs(steps[steps != 0])), [1, 1000, 0.1, 100], 0.01).any())


def _subsecond_column(table: Table, column: str) -> str:
    """Return the next column if it holds this one's fractions of a second, or an empty string.

    An example is `nanosec` after `sec`.
    """
    after = dict(pairwise(table.columns)).get(column, "")
    if not {"ms", "us", "ns"}.intersection(words(after)) or not table.is_numeric(after):
        return ""
    wraps = np.diff(table.numbers(after)) < 0
    ticks = np.diff(_parse_column(table, column)) != 0
    return after if wraps.any() and (wraps == ticks).all() else ""


def _parse_column(table: Table, column: str) -> np.ndarray:
    """Return a clock column as numbers [rows], which are seconds if it holds written times."""
    if not is_clock_column(table, column):
        return table.numbers(column)
    if column not in table.parsed_clocks:
        table.parsed_clocks[column] = unwrap_clock(clock_seconds(table, column))
    return table.parsed_clocks[column]


def clock_values(table: Table, column: str) -> np.ndarray:
    """Return a clock's values [rows] in its own unit, plus any column of fractions of a second."""
    ticks = _parse_column(table, column)
    if fraction := _subsecond_column(table, column):
        unit = next(word for word in words(fraction) if word in ("ms", "us", "ns"))
        minutes = np.cumsum(np.diff(ticks, prepend=ticks[:1]) == -59)
        return ticks + 60 * minutes + table.numbers(fraction) * SECONDS[unit]
    return ticks


def _find_column(table: Table, column: str) -> str:
    """Return the table's spelling of a column's name, ignoring case, or an empty string."""
    return next((name for name in table.columns if name.casefold() == column.casefold()), "")


def _counts_frames(table: Table, column: str, steps: np.ndarray) -> bool:
    """Return whether a column counts frames and not time, from its name and its `steps`."""
    terms = set(words(column))
    has_fractions = (steps[np.isfinite(steps)] % 1).any()
    if is_clock_column(table, column) or has_fractions or terms & {"s", "ms", "us", "ns"}:
        return False
    timed = "time" in terms or terms == {"t"}
    small = np.median(np.abs(steps)) <= (1 if not terms & {"ticks", "step"} else 10)
    return "frame" in terms or bool(small and steps.all() and (not timed or "step" in terms))


def _guess_unit(table: Table, column: str, rate: float | None, findings: Findings) -> str:
    """Return a clock column's unit, one of `TIME_UNITS`, and record the guess."""
    may_count_frames = rate and not is_clock_column(table, column)
    if may_count_frames and np.mean(np.diff(table.numbers(column)) == 1) > 0.8:
        unit, evidence = "frames", f"{column} goes up by 1 in each row, and a frame rate was given"
    else:
        unit, evidence = _unit_and_evidence(table, column, findings)
    findings.guessed("time_unit", f"Time is in {UNIT_NAMES[unit]}", evidence)
    return unit


def _unit_and_evidence(table: Table, column: str, findings: Findings) -> tuple[str, str]:
    """Return a clock's unit and the evidence, from its name, its size or the rate it implies."""
    if is_clock_column(table, column):
        return "s", f"{column} is written like {table.sample(column)[0]}"
    terms, ticks = words(column), clock_values(table, column)
    steps = np.abs(np.diff(ticks[np.isfinite(ticks)]))
    if _counts_frames(table, column, steps):
        return "frames", f"{column} counts the rows"
    moving = steps[steps > 0]
    step = float(np.median(moving) * len(moving) / len(steps)) if len(moving) else 1.0
    rates = {unit: 1 / (step * seconds) for unit, seconds in SECONDS.items()}
    if named := [unit for unit in SECONDS if unit in terms and unit != "ticks"]:
        frames = number_text(rates[named[0]], 3)
        return named[0], f"the name {column} says so, and that makes {frames} frames a second"
    if 36_000 < np.nanmedian(ticks) < 60_000 and step < 2e-5:
        rate = 1 / (step * SECONDS_PER_DAY)
        return "days", (
            f"in this unit, {column} is a date, and the log has {number_text(rate, 3)} frames a "
            "second"
        )
    for low, high, unit in _EPOCHS:
        if low < np.nanmedian(ticks) < high and 0.2 < rates[unit] < 2000:
            return (
                unit,
                f"in this unit, {column} is a date, and the log has {number_text(rates[unit], 3)} "
                "frames a second",
            )

    def unlikeliness(unit: str) -> float:
        usual = np.abs(rates[unit] / _USUAL_RATES - 1).min() < 0.03
        rare = unit == "ticks" and "ticks" not in terms
        return abs(math.log(rates[unit] / _TYPICAL_RATE)) - usual + 0.3 * rare

    unit, second = sorted(SECONDS, key=unlikeliness)[:2]
    if step == 1:
        unit, second = "s", "frames"
    if step == 1 or unlikeliness(second) - unlikeliness(unit) < 0.6:
        findings.warn(
            f"{column} was read as {UNIT_NAMES[unit]}, but could be {UNIT_NAMES[second]}. "
            "Check the speed of the replay, and set --time-unit if it is wrong."
        )
    return (
        unit,
        f"{column} steps by {number_text(step, 4)}, which makes {number_text(rates[unit], 3)} "
        "frames a second",
    )
