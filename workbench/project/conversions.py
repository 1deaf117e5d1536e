"""Converts the arguments of `Project`'s methods to lists, and their results to tables."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from workbench.errors import InputError
from workbench.logs.readers.sources import Source

if TYPE_CHECKING:
    import pandas as pd


def as_list(given: Any) -> list[Any]:
    """Return one item, or an iterable of items, as a list. A string counts as one item."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def optional_list(given: Any) -> list[Any]:
    """Return what `as_list` does, or an empty list for None."""
    return [] if given is None else as_list(given)


def path_list(paths: Any) -> list[Any]:
    """Return one path, or several, as a list. Raise `InputError` if given anything else."""
    if hasattr(paths, "to_csv"):
        raise InputError("Give the path of a file. Save a table with its to_csv() first.")
    listed = as_list(paths)
    if not listed or not all(isinstance(path, str | os.PathLike | Source) for path in listed):
        raise InputError(f"Give the path of a file, or a list of paths (found {paths!r:.60}).")
    return listed


def as_frame(rows: Any, columns: Sequence[str], index: Any = None) -> "pd.DataFrame":
    """Return rows as a DataFrame. pandas is imported only now, because that is slow."""
    import pandas as pd

    return pd.DataFrame(rows, index, columns)
