"""Presents a pandas DataFrame as a file's content, so that the same readers check both."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from workbench.errors import InputError, listing
from workbench.formats.table import check_size

if TYPE_CHECKING:
    import pandas as pd


def is_data_frame(given: object) -> bool:
    """Return whether something is a pandas DataFrame, without importing pandas."""
    return hasattr(given, "to_csv") and hasattr(given, "columns")


@dataclass(frozen=True, eq=False)
class NamedFrame:
    """A DataFrame that stands in for a file. `name` and `stem` are as a path's, for messages."""

    name: str
    given: "pd.DataFrame"
    stem: str = ""

    @cached_property
    def flat(self) -> "pd.DataFrame":
        """The table with plain, unique column names, and its index as columns if that has data."""
        frame = self.given
        check_size(self.name, *frame.shape)
        parts = (name if isinstance(name, tuple) else (name,) for name in frame.columns)
        frame = frame.set_axis([".".join(filter(None, map(str, p))).strip() for p in parts], axis=1)
        has_time = any("time" in name.lower() for name in frame.columns)
        if frame.index.names == [None] and frame.index.dtype.kind in "fmM" and not has_time:
            frame = frame.rename_axis("time")
        levels = [name for name in frame.index.names if name is not None and name not in frame]
        frame = (frame.reset_index(levels) if levels else frame).rename(columns=str)
        if len(twice := frame.columns[frame.columns.duplicated()].unique()):
            raise InputError(
                f"{self.name} has more than one column called {listing(twice)}. Keep one."
            )
        if frame.empty:
            raise InputError(f"{self.name} is empty.")
        return frame

    def arrow(self) -> pa.Table:
        """Return the table in Arrow's types. A column of mixed kinds becomes text."""
        return pa.table({name: _arrow_column(cells) for name, cells in self.flat.items()})

    def csv(self) -> bytes:
        """Return the table as CSV in UTF-8, with durations in seconds."""
        durations = self.flat.select_dtypes("timedelta").items()
        frame = self.flat.assign(**{name: cells.dt.total_seconds() for name, cells in durations})
        # One empty cell makes pandas' column float, and participant 1 must not become 1.0.
        frame = frame.convert_dtypes()
        return str(frame.to_csv(index=False, lineterminator="\n")).encode(errors="replace")

    def checksum(self) -> str:
        """Return a text that tells this table's content from another's."""
        import pandas as pd

        mixed = self.flat.select_dtypes(include="object", exclude="str").columns
        texts = dict.fromkeys(mixed, "string")
        rows = pd.util.hash_pandas_object(self.flat.astype(texts), index=False)
        return f"{len(rows)}-{zlib.crc32(rows.to_numpy()):08x}"


def _arrow_column(cells: Any) -> pa.Array:
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return pa.array(cells.astype("string"), from_pandas=True)
