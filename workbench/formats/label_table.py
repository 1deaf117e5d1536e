"""The plain labels table: a row for each span."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from workbench.errors import InputError
from workbench.formats.delimited import read_table
from workbench.labels.spans import Span

if TYPE_CHECKING:
    import pandas as pd

MAX_SPANS = 1_000_000
_COLUMNS = ["recording", "actor", "attitude", "start", "end", "value", "annotator"]


def read_labels(path: str | os.PathLike[str], recording: str | None = None) -> list[Span]:
    """The file's spans, in its order. `recording` stands in where the file names none."""
    table = read_table(path, ["start", "end", "value", "attitude"], known=_COLUMNS)
    if recording is None and "recording" not in table.cells:
        raise InputError(f"{table.name} has no recording column. Name one with --recording.")
    if len(table.cells) > MAX_SPANS:
        raise InputError(f"{table.name} has more than {MAX_SPANS:,} spans, which is the limit.")
    columns = [
        table.numbers(name).tolist() if name in ("start", "end") else table.texts(name)
        for name in _COLUMNS
    ]
    spans = []
    for line, *cells in zip(table.cells.index, *columns, strict=True):
        name, actor, attitude, start, end, value, annotator = cells
        name = name or recording or ""
        filled = {"recording": name, "attitude": attitude, "value": value}
        filled |= {"start": not np.isnan(start), "end": not np.isnan(end)}
        if empty := [column for column, cell in filled.items() if not cell]:
            raise table.error(line, f"this span has no {' or '.join(empty)}.")
        try:
            spans.append(Span(name, actor or None, attitude, start, end, value, annotator or None))
        except InputError as error:
            raise table.error(line, str(error)) from None
    return spans


def labels_frame(spans: Iterable[Span], *, with_actor: bool) -> "pd.DataFrame":
    """Spans as the labels table. It has `actor` only where there are several people."""
    import pandas as pd

    columns = [name for name in _COLUMNS if with_actor or name != "actor"]
    table = pd.DataFrame([[getattr(span, c) for c in columns] for span in spans], columns=columns)
    return table.astype({c: float if c in ("start", "end") else str for c in columns})
