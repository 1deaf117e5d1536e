"""Splits a long table, with a row for each tracker or person, into a stream for each."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from workbench.errors import InputError, listing, not_found
from workbench.formats.table import Table
from workbench.logs.columns.clocks import best_clock, clock_values
from workbench.logs.columns.names import parse_name
from workbench.logs.columns.words import split_name, words
from workbench.logs.findings import Findings
from workbench.logs.log import Log

MAX_STREAMS = 1_000
_ID_NAMES = re.compile(
    r"tracker|device|joint|node|bone|object|name|id$|view|eye|part|type|source|sensor|hand|"
    r"controller|marker|player|user|person|actor|subject|body|client|agent|entity|role|class"
)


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
            by = [column for column in table.columns if _is_id_column(table, column)]
            # A device's number adds nothing to its name.
            textual = [column for column in by if not table.is_numeric(column)]
            if textual and len(_split_table(table, textual)) == len(_split_table(table, by)):
                by = textual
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


def _is_id_column(table: Table, column: str) -> bool:
    """Return whether a column says which tracker or person each row belongs to."""
    name = parse_name(column)
    if name.axis or name.quantity or "time" in words(column):
        return False
    numeric = bool(table.sample(column)) and table.is_numeric(column)
    sample = {*table.sample(column), *table.text(column)[:200].to_pylist()} - {""}
    parts = set() if numeric else {parse_name("", value).part for value in sample} - {""}
    has_id_name = _ID_NAMES.search("".join(split_name(column)).lower())
    if not (parts or has_id_name) or (numeric and not all(cell.isdigit() for cell in sample)):
        return False
    codes = np.asarray(pc.dictionary_encode(table.text(column)).indices)
    count = int(codes.max(initial=0)) + 1
    changes = int(np.count_nonzero(np.diff(codes)))
    if 1 < count <= min(200, len(table) / 2) and changes >= count:
        return _positions_jump(table, codes)
    columns_name_parts = any(parse_name(other).part for other in table.columns)
    in_blocks = len(parts) > 1 and "head" in parts and changes < 2 * count
    # Each tracker's block starts the clock again, which a change of condition or target does not.
    clock = best_clock(table)[0] if in_blocks and not columns_name_parts else ""
    return bool(clock and (np.diff(clock_values(table, clock))[np.diff(codes) != 0] < 0).all())


def _positions_jump(table: Table, codes: np.ndarray) -> bool:
    """Return whether positions are much smoother once the rows are grouped by `codes` [rows].

    This tells a tracker's name from what a person looks at, which may change as often but does not
    make the pose jump.
    """
    grouped = np.argsort(codes, kind="stable")
    for column in table.columns:
        if (parse_name(column).axis or not table.has_header) and table.is_numeric(column):
            values = table.numbers(column)
            as_logged, by_code = (np.nansum(np.abs(np.diff(v))) for v in (values, values[grouped]))
            if as_logged > 1.5 * by_code:
                return True
    return False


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
