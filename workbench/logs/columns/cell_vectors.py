"""Splits vectors that are written in one cell: `(1, 2, 3)`, `[1 2 3]`, `1;2;3` or `X=1 Y=2 Z=3`."""

import re
from collections import Counter
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from workbench.formats.table import MISSING, Table, is_number

_WRAPPING = r"""^["'\s]*(?:\w*[(\[{<])?\s*|\s*[)\]}>]?["'\s]*$"""
_LABEL = r"""["']?\b([A-Za-z]+)["']?\s*[=:]\s*"""
# The comma comes last, as it may be a decimal one.
_DELIMITERS = (r"\s*[;|/]\s*", r",\s+", r"\s+", r",")
_ROTATOR = {"p": "pitch", "y": "yaw", "r": "roll"}


def vector_format(cell: str) -> tuple[str, tuple[str, ...]] | None:
    """Return the delimiter pattern and the axes of the vector in a cell, or None if it has none."""
    if sum(map(cell.count, "([")) != sum(map(cell.count, ")]")):
        return None
    inner = re.sub(_WRAPPING, "", cell[:400])
    labels = tuple(label.lower() for label in re.findall(_LABEL, inner))
    for delimiter in _DELIMITERS:
        numbers = re.split(delimiter, re.sub(_LABEL, "", inner))
        if len(numbers) in (3, 4) and all(is_number(n) or n.lower() in MISSING for n in numbers):
            if set(labels) == set(_ROTATOR):
                labels = tuple(map(_ROTATOR.__getitem__, labels))
            unnamed = tuple("xyz" if len(numbers) == 3 else "0123")
            return delimiter, labels if len(set(labels)) == len(numbers) else unnamed
    return None


def split_vectors(table: Table) -> Table:
    """Return the table with a vector column such as `Pos` split into `Pos.x`, `Pos.y`, `Pos.z`."""
    columns: dict[str, pa.Array] = {}
    for column, cells in table.columns.items():
        sample = table.sample(column)[::7] if pa.types.is_string(cells.type) else []
        [(shape, _)] = Counter(map(vector_format, sample)).most_common(1) or [(None, 0)]
        if shape and not any(re.fullmatch(r"\d+/\d+/\d+", cell) for cell in sample):
            columns |= _split_column(table, column, *shape)
        else:
            columns[column] = cells
    if not table.has_header:
        columns = {f"column {n}": cells for n, cells in enumerate(columns.values(), 1)}
    return replace(table, columns=columns)


def _split_column(
    table: Table, column: str, delimiter: str, axes: tuple[str, ...]
) -> dict[str, pa.Array]:
    """Return a column for each of `axes`. Refuse a cell that has another count of numbers."""
    text = table.text(column)
    inner = pc.utf8_trim(text, "()[]{}<>\"' ")
    if any(re.search(r"[=:]|\w[(\[{<]", cell) for cell in table.sample(column)):
        inner = pc.replace_substring_regex(text, _WRAPPING, "")
        inner = pc.replace_substring_regex(inner, _LABEL, "")
    inner = pc.if_else(pc.is_in(pc.ascii_lower(inner), pa.array(MISSING)), None, inner)
    lists = pc.split_pattern(inner, ", " if delimiter == r",\s+" else ",")
    if _first_misfit(lists, len(axes)) >= 0:
        lists = pc.split_pattern_regex(inner, delimiter)
    if (row := _first_misfit(lists, len(axes))) >= 0:
        raise table.error(
            row,
            f"{column} holds {text[row].as_py()[:60]!r}, where others have {len(axes)} numbers.",
        )
    return {f"{column}.{axis}": pc.list_element(lists, n) for n, axis in enumerate(axes)}


def _first_misfit(lists: pa.Array, length: int) -> int:
    """Return the index of the first list that does not have `length` items, or -1."""
    return pc.index(pc.equal(pc.list_value_length(lists), length), False).as_py()
