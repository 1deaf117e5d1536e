"""Splits a long table, with a row for each tracker or person, into a stream for each."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from workbench.errors import InputError, listing, not_found
from workbench.formats.table import Table
from workbench.logs.columns.clocks import best_clock, clock_values
from workbench.logs.columns.names import GAZE_ORIGIN, parse_name
from workbench.logs.columns.vectors import ROTATION_QUANTITIES
from workbench.logs.columns.words import split_name, words
from workbench.logs.findings import Findings, OfferedAnswer, Question, flag
from workbench.logs.log import Log
from workbench.logs.mapping import NONE

MAX_STREAMS = 1_000
_PERSON_NAMES = re.compile("player|user|person|actor|subject|participant|client|body_?id|avatar")
_TRACKER_NAMES = re.compile("tracker|device|joint|node|bone|object|sensor|controller|marker")
_OTHER_ID_NAMES = re.compile("name|id$|view|eye|part|type|source|hand|body|agent|entity|role|class")
_SEEN_NAMES = re.compile("hit|target|gaze|look|focus|fixat|aoi|seen|viewed|select|collid")
_MAX_IDS = 200
_MAX_COMBINED = 4
_MAX_TURNS = 32
_SAMPLE_ROWS = 500
_SMOOTHER = 1.5
"""How many times smaller the steps must get when the rows are grouped by a further column."""


def names_people(split_by: Sequence[str]) -> bool:
    """Return whether any of the columns that split a log says which person each row is for."""
    return any(_PERSON_NAMES.search(column.lower()) for column in split_by)


def split_streams(
    log: Log, split_by: tuple[str, ...] | None, findings: Findings
) -> tuple[Log, tuple[str, ...]]:
    """Return the log with its long tables split, and the columns that they were split by.

    If `split_by` is None, the columns are guessed.
    """
    streams: dict[str, Table] = {}
    used: dict[str, None] = {}
    for stream, table in log.streams.items():
        wanted = {column.casefold() for column in split_by or ()}
        by = [column for column in table.columns if column.casefold() in wanted]
        if split_by is None and len(log.streams) == 1:
            by = _guess_id_columns(table, findings)
        used |= dict.fromkeys(by)
        split = _split_table(table, by) if by else {"": table}
        streams |= {" ".join(filter(None, [stream, key])): rows for key, rows in split.items()}
        if by and split_by is None:
            evidence = f"rows for {listing(split)} take turns"
            findings.guessed("split_by", f"{listing(by)} says whose row each is", evidence)
    for column in split_by or ():
        if column.casefold() not in map(str.casefold, used):
            raise not_found(f"column in {log.path.name}", column, log.keys)
    return replace(log, streams=streams), tuple(used)


def _guess_id_columns(table: Table, findings: Findings) -> list[str]:
    """Return the columns that say which tracker or person each row belongs to.

    The pose jumps between the rows of different trackers, and those take turns. The name of what a
    person looks at may change as often, but the head does not jump with it.
    """
    named = [column for column in table.columns if _may_hold_ids(table, column, by_name=True)]
    if lone := [column for column in named if _names_one_other_part(table, column)]:
        return lone[:1]
    # Any column may hold the ids if the pose goes back and forth from row to row.
    others = (
        [c for c in table.columns if c not in named]
        if _alternates(_pose_numbers(table, _SAMPLE_ROWS))
        else []
    )
    codes = {
        column: np.asarray(pc.dictionary_encode(table.text(column)).indices)
        for column in [*named, *(c for c in others if _may_hold_ids(table, c, by_name=False))]
    }
    codes = {c: ids for c, ids in codes.items() if 0 < ids.max() < min(_MAX_IDS, len(table) / 2)}
    if not codes:
        return []
    poses = _pose_numbers(table, len(table))
    in_blocks = [
        column for column in codes if _has_blocks_of_trackers(table, column, codes[column])
    ]
    # Names of body parts are the most useful ids. A device's number then adds nothing.
    ranked = sorted(
        (column for column in codes if column not in in_blocks),
        key=lambda c: (not _parts_in(table, c), c not in named, table.is_numeric(c)),
    )
    choices = [[column] for column in ranked]
    choices += [
        list(both) for count in (2, 3) for both in combinations(ranked[:_MAX_COMBINED], count)
    ]
    by, shortest = [], _usual_step(poses, [codes[column] for column in in_blocks]) if ranked else 0
    for choice in choices:
        step = _usual_step(poses, [codes[column] for column in (*in_blocks, *choice)])
        if step * _SMOOTHER < shortest:
            by, shortest = choice, step
    is_weak = len(by) == 1 and not in_blocks and len(_parts_in(table, by[0])) < 2
    if is_weak and not _take_turns(table, codes[by[0]]):
        findings.ask(_split_question(table, by.pop()))
    return [column for column in table.columns if column in (*in_blocks, *by)]


def _split_question(table: Table, column: str) -> Question:
    """Return the question about a column that the pose jumps with, though no rows take turns."""
    problem = (
        f"The positions in {table.name} jump whenever {column} changes. That column may say which "
        "person or tracker each row belongs to. Or it may name something else, such as what was "
        "looked at."
    )
    answers = [
        OfferedAnswer(
            f"{column} says whose row it is", flag("split_by", column), {"split_by": [column]}
        ),
        OfferedAnswer("All rows are one person's", flag("split_by", NONE), {"split_by": []}),
    ]
    return Question("split_by", problem, answers)


def _may_hold_ids(table: Table, column: str, *, by_name: bool) -> bool:
    """Return whether a column has text or whole numbers, and is not named as something else.

    With `by_name`, its name or its cells must also suggest trackers or people.
    """
    name, joined = parse_name(column), "".join(split_name(column)).lower()
    if name.axis or name.quantity or "time" in words(column):
        return False
    sample = table.sample(column)
    if not sample or (table.is_numeric(column) and not all(map(str.isdigit, sample))):
        return False
    names = _PERSON_NAMES, _TRACKER_NAMES, _OTHER_ID_NAMES
    has_id_name = any(n.search(joined) for n in names) and not _SEEN_NAMES.search(joined)
    return not by_name or has_id_name or bool(_parts_in(table, column))


def _parts_in(table: Table, column: str) -> set[str]:
    """Return the body parts that a column's cells name."""
    if table.is_numeric(column):
        return set()
    cells = {*table.sample(column), *map(str, table.columns[column][:_MAX_IDS].to_pylist())}
    return {parse_name("", cell).part for cell in cells} - {""}


def _names_one_other_part(table: Table, column: str) -> bool:
    """Return whether a column says that every row is one tracker's, and that is not the head."""
    if not re.search("device|tracker|joint|node|bone", column, re.IGNORECASE):
        return False
    is_constant = len(pc.unique(table.text(column))) == 1
    return is_constant and bool(_parts_in(table, column) - {"head"}) and not _names_parts(table)


def _names_parts(table: Table) -> bool:
    return any(n.part and n.axis and n.may_be_pose for n in map(parse_name, table.columns))


def _has_blocks_of_trackers(table: Table, column: str, codes: np.ndarray) -> bool:
    """Return whether a table has all the rows of one tracker, then all of the next, and so on.

    Each tracker's block starts the clock again, which a change of condition or target does not.
    """
    changes = np.diff(codes) != 0
    if changes.sum() > 2 * codes.max() or _names_parts(table):
        return False
    if len(_parts_in(table, column)) < 2 and not _TRACKER_NAMES.search(column.lower()):
        return False
    clock = best_clock(table)[0]
    return bool(clock and (np.diff(clock_values(table, clock))[changes] < 0).all())


def _take_turns(table: Table, codes: np.ndarray) -> bool:
    """Return whether rows with different `codes` alternate, or else cover the same times."""
    changes = np.diff(codes) != 0
    if changes.mean() > 0.3:
        return True
    clock = best_clock(table)[0]
    return bool(clock and np.mean(np.diff(clock_values(table, clock))[changes] <= 0) > 0.4)


def _pose_numbers(table: Table, rows: int) -> np.ndarray:
    """Return the first `rows` [rows, columns] of the pose that shows whether ids take turns.

    That is the likeliest head's, since points that were looked at jump anyway.
    """
    names = {column: parse_name(column) for column in table.columns}
    posed = [
        column
        for column, name in names.items()
        if (name.axis or not table.has_header) and name.may_be_pose and name.part != "root"
        if table.sample(column) and table.is_numeric(column)
    ]
    turning = {(n.part, n.custom) for n in names.values() if n.quantity in ROTATION_QUANTITIES}
    for is_better in (
        lambda name: (name.part, name.custom) in turning and name.part in ("", "head"),
        lambda name: name.part == "head",
        lambda name: name.quantity in ("", "position"),
        lambda name: name.part == GAZE_ORIGIN,
        lambda name: not name.custom,
    ):
        posed = [column for column in posed if is_better(names[column])] or posed
    columns, start = [], table
    if rows < len(table):
        start = replace(
            table, columns={c: table.columns[c][:rows] for c in posed}, lines=table.lines[:rows]
        )
    for column in posed:
        # A faulty cell is reported later, if its column is used.
        with suppress(InputError):
            columns.append(start.numbers(column))
    if not table.has_header:
        columns = [c for c in columns if (c % 1).any() and (np.diff(c) < 0).any()][:3]
    poses = np.array(columns).T if columns else np.zeros((len(start), 0))
    return np.where(np.isfinite(poses), poses, np.nan)


def _usual_step(poses: np.ndarray, groups: list[np.ndarray]) -> float:
    """Return the mean change of `poses` from one row to the next row of the same group."""
    order = np.lexsort(groups) if groups else np.arange(len(poses))
    steps = np.nansum(np.abs(np.diff(poses[order], axis=0)), axis=1)
    for codes in groups:
        steps[np.diff(codes[order]) != 0] = np.nan
    return float(np.nanmean(steps)) if np.isfinite(steps).any() else np.inf


def _alternates(poses: np.ndarray) -> bool:
    """Return whether `poses` are much nearer to some later row than to the next one."""
    start = np.nan_to_num(poses)
    most = min(_MAX_TURNS, len(start) // 3)
    lags = range(1, most + 1)
    steps = [
        np.abs(start[lag : len(start) - most + lag] - start[:-most]).sum(axis=1) for lag in lags
    ]
    return most > 1 and bool(3 * np.min(steps, axis=0).sum() < steps[0].sum())


def _split_table(table: Table, by: list[str]) -> dict[str, Table]:
    """Return a table for each combination of values in the columns `by`, ignoring case."""
    labels = [
        pc.binary_join_element_wise(column, table.text(column), " ")
        if table.is_numeric(column)
        else table.text(column)
        for column in by
    ]
    encoded = pc.dictionary_encode(pc.binary_join_element_wise(*labels, " "))
    if len(encoded.dictionary) > MAX_STREAMS:
        raise InputError(
            f"{listing(by)} would split {table.name} {len(encoded.dictionary):,} ways. "
            f"The limit is {MAX_STREAMS:,}."
        )
    rest = replace(table, columns={c: cells for c, cells in table.columns.items() if c not in by})
    spellings: dict[str, list[int]] = {}
    values = encoded.dictionary.to_pylist()
    for code, value in enumerate(values):
        spellings.setdefault(value.casefold(), []).append(code)
    codes = np.asarray(encoded.indices)
    return {
        values[same[0]]: rest.rows(np.flatnonzero(np.isin(codes, same)))
        for same in spellings.values()
    }
