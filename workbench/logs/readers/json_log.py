"""Reads logs in JSON and JSON Lines. Each list of records, at any depth, becomes a table."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.errors import InputError
from workbench.formats.clock_text import is_clock
from workbench.formats.table import Table, check_size, is_number
from workbench.logs.columns.cell_vectors import split_vectors
from workbench.logs.findings import Findings
from workbench.logs.log import NotALog

MAX_JSON_BYTES = 250_000_000
_NAMING_KEYS = (
    "handedness", "name", "joint", "bone", "tracker", "device", "node", "part", "hand", "type", "id"
)  # fmt: skip


def is_json(data: bytes) -> bool:
    """Return whether a file's UTF-8 content starts and ends as JSON does.

    The end matters because a delimited log may start with a JSON preamble.
    """
    start, last = data[:200].lstrip(), data[-2000:].rstrip().rpartition(b"\n")[2].strip()
    opens = start[:1] == b"{" or (start[:1] == b"[" and start[1:].lstrip()[:1] in b"{[")
    return opens and (last[:1] in b"{" or last[-1:] in b"}]")


def read_json_tables(name: str, data: bytes, findings: Findings) -> dict[str, Table]:
    """Return a table for each list of records in a JSON log, by its dotted path.

    A single table has an empty name. Values outside the lists become each table's preamble.
    """
    if len(data) > MAX_JSON_BYTES:
        raise InputError(f"{name} is over {MAX_JSON_BYTES / 1e6:.0f} MB, the limit for JSON.")
    try:
        document, metadata = _parse_json(name, data, findings), dict[str, Any]()
        tables = dict(_find_streams(name, document, (), metadata))
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a log.") from None
    if not tables:
        raise NotALog(f"{name} has no list of records in it.")
    preamble = "\n".join(f"{key}: {value}" for key, value in metadata.items())
    return {
        ".".join(path) if len(tables) > 1 else "": split_vectors(replace(t, preamble=preamble))
        for path, t in tables.items()
    }


def _parse_json(name: str, data: bytes, findings: Findings) -> Any:
    """Parse `data` as one JSON document, or else as a list with a record on each line."""
    try:
        return json.loads(data)
    except ValueError as error:
        problem = f"{name} is not valid JSON: {error}."
    lines = [(n, line.strip(b", \t")) for n, line in enumerate(data.split(b"\n"), 1)]
    lines = [(n, line) for n, line in lines if not re.match(rb"[\[\]]?$|#|//", line)]
    records = []
    for number, line in lines:
        try:
            records.append(json.loads(line))
        except ValueError:
            if not records:
                raise InputError(problem) from None
            if number != lines[-1][0]:
                problem = f"{name}, line {number}: this is not a whole JSON record."
                raise InputError(problem) from None
            findings.note(f"The last line of {name} is cut short, and was left out.")
    return records


def _find_streams(
    name: str, value: Any, path: tuple[str, ...], metadata: dict[str, Any]
) -> Iterator[tuple[tuple[str, ...], Table]]:
    """Yield the path and table of each list of records in `value`.

    Single values that lie outside those lists are added to `metadata`.
    """
    if isinstance(value, dict):
        value = _records_by_time(value) or _records_by_column(value) or value
    if isinstance(value, list) and value and all(isinstance(i, dict | list) for i in value):
        if isinstance(value[0], dict) and len(value) < 100 and _holds_records(value[0]):
            value = {_item_name(item, place): item for place, item in enumerate(value)}
        else:
            yield path, _flatten_records(name, value, metadata)
    if isinstance(value, dict):
        for key, item in value.items():
            if isinstance(item, dict | list):
                yield from _find_streams(name, item, (*path, key), metadata)
            else:
                metadata.setdefault(key, item)


def _holds_records(record: dict[str, Any]) -> bool:
    """Return whether a record holds a list of timed samples, as one for a tracker does.

    A frame with a list of named joints does not count.
    """
    return any(
        isinstance(item, list)
        and len(item) > 1
        and all(isinstance(entry, dict) for entry in item[:2])
        and _item_name(item[0], 0) == _item_name(item[1], 0)
        and any(key.lower() in ("t", "ts") or "time" in key.lower() for key in item[0])
        for item in record.values()
    )


def _records_by_time(value: dict[str, Any]) -> list[dict[str, Any]] | None:
    """Return the records of an object whose keys are times, or None for any other object."""
    keyed = len(value) > 2 and all(
        isinstance(item, dict) and (is_number(key) or is_clock(key)) for key, item in value.items()
    )
    return [{"time": key, **item} for key, item in value.items()] if keyed else None


def _records_by_column(value: dict[str, Any]) -> list[dict[str, Any]] | None:
    """Return the records of a table that was saved by columns or as a header and rows, or None."""
    rows = value.get("data", value.get("rows"))
    if isinstance(value.get("columns"), list) and isinstance(rows, list):
        names = list(map(str, value["columns"]))
        return [dict(zip(names, row, strict=False)) for row in rows if isinstance(row, list)]
    columns = {
        key: list(item.values()) if isinstance(item, dict) else item
        for key, item in value.items()
        if isinstance(item, list) or (isinstance(item, dict) and all(map(str.isdigit, item)))
    }
    longest = max(map(len, columns.values()), default=0)
    columns = {key: cells for key, cells in columns.items() if len(cells) == longest > 1}
    if len(columns) > 1 and any(not isinstance(c[0], dict | list) for c in columns.values()):
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return None


def _flatten_records(name: str, records: list[Any], metadata: dict[str, Any]) -> Table:
    """Return nested records as a table, with dotted column names such as `head.position.x`."""
    cells: dict[str, dict[int, Any]] = defaultdict(dict)

    def flatten(value: Any, key: str, row: int) -> None:
        if isinstance(value, dict):
            for inner, item in value.items():
                flatten(item, f"{key}.{inner}" if key else inner, row)
        elif isinstance(value, list):
            for place, item in enumerate(value):
                axis = "xyz"[place] if len(value) == 3 and key else str(place)
                inner = _item_name(item, place) if isinstance(item, dict) else axis
                flatten(item, f"{key}.{inner}" if key else f"column {place + 1}", row)
        elif value is not None:
            cells[key][row] = value

    for row, record in enumerate(records):
        flatten(record, "", row)
        check_size(name, len(records), len(cells))
    # A first record whose keys never come again describes the session.
    once = [key for key, found in cells.items() if found.keys() == {0}]
    first = int(len(records) > 2 and len(once) > sum(0 in found for found in cells.values()) / 2)
    for key in once if first else ():
        metadata[key] = cells.pop(key)[0]
    rows = range(first, len(records))
    columns = {key: _to_array(list(map(found.get, rows))) for key, found in cells.items()}
    return Table(name, columns, np.array(rows) + 1, has_header=isinstance(records[0], dict))


def _to_array(cells: list[Any]) -> pa.Array:
    """Return cells as an Arrow array, which holds text if their types are mixed."""
    try:
        return pa.array(cells)
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.array([None if cell is None else ascii(cell).strip("'") for cell in cells])


def _item_name(item: Any, place: int) -> str:
    """Return the name that a list's item gives itself, or else its index as text."""
    keys = {key.lower(): value for key, value in item.items()} if isinstance(item, dict) else {}
    return next((keys[key] for key in _NAMING_KEYS if isinstance(keys.get(key), str)), str(place))
