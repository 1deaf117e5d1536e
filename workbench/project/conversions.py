"""Converts the arguments of `Project`'s methods to lists, and their results to tables."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import InputError
from workbench.formats.data_frames import NamedFrame, is_data_frame
from workbench.logs.readers.sources import Source

if TYPE_CHECKING:
    import pandas as pd


def as_list(given: Any) -> list[Any]:
    """Return one item, or an iterable of items, as a list.

    A string, a DataFrame, a classifier and a torch module each count as one item.
    """
    is_one = (
        isinstance(given, str)
        or is_data_frame(given)
        or hasattr(given, "fit")
        or hasattr(given, "forward")
    )
    return list(given) if isinstance(given, Iterable) and not is_one else [given]


def optional_list(given: Any) -> list[Any]:
    """Return what `as_list` does, or an empty list for None."""
    return [] if given is None else as_list(given)


def list_or_none(given: Any) -> list[Any] | None:
    """Return what `as_list` does, or None for None, which usually stands for all."""
    return None if given is None else as_list(given)


def without_nones(**options: object) -> dict[str, object]:
    """Return the options that were given."""
    return {name: value for name, value in options.items() if value is not None}


def path_list(paths: Any, frame_advice: str = "Give a path, and not a DataFrame.") -> list[Any]:
    """Return one path, or several, as a list. Raise `InputError` if given anything else."""
    listed = as_list(paths)
    if any(map(is_data_frame, listed)):
        raise InputError(frame_advice)
    if not listed or not all(isinstance(path, str | os.PathLike | Source) for path in listed):
        raise InputError(f"Give the path of a file, or a list of paths (found {paths!r:.60}).")
    return listed


def as_file(given: Any, frame_name: str) -> Path | NamedFrame:
    """Return a path as a `Path`, or a DataFrame as a table that messages call `frame_name`."""
    return NamedFrame(frame_name, given) if is_data_frame(given) else Path(*path_list([given]))


def as_frame(rows: Any, columns: Sequence[str], index: Any = None) -> "pd.DataFrame":
    """Return rows as a DataFrame. pandas is imported only now, because that is slow."""
    import pandas as pd

    return pd.DataFrame(rows, index, columns)
