"""Builds the plain labels table, with a row for each span. `span_table.py` reads it back."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from workbench.labels.spans import Span

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ["recording", "actor", "attitude", "start", "end", "value", "annotator"]


def labels_frame(spans: Iterable[Span], *, with_actor: bool) -> "pd.DataFrame":
    """Return spans as the labels table, with `actor` if asked and `mark` if any span has one."""
    import pandas as pd

    spans = list(spans)
    columns = [name for name in _COLUMNS if with_actor or name != "actor"]
    columns += ["mark"] * any(span.mark for span in spans)
    table = pd.DataFrame([[getattr(span, c) for c in columns] for span in spans], columns=columns)
    return table.astype({c: float if c in ("start", "end") else str for c in columns})
