"""The index: a row of metadata (`participant`, `stage` and any more) for each recording."""

import os

import numpy as np

from workbench.formats.delimited import read_table
from workbench.motion.recording import Metadata, is_height


def read_index(path: str | os.PathLike[str]) -> dict[str, Metadata]:
    """Metadata by recording. Heights are numbers, all else is text; empty cells are left out."""
    table = read_table(path, ["recording"], known=["participant", "stage", "batch", "height"])
    columns = {
        name: [None if np.isnan(number) else float(number) for number in table.numbers(name)]
        if is_height(name)
        else table.texts(name)
        for name in table.cells
        if name != "recording"
    }
    index: dict[str, Metadata] = {}
    for row, (line, name) in enumerate(
        zip(table.cells.index, table.texts("recording"), strict=True)
    ):
        metadata = {
            key: cell for key, cells in columns.items() if (cell := cells[row]) not in ("", None)
        }
        if not name:
            raise table.error(line, "this row names no recording.")
        if index.setdefault(name, metadata) != metadata:
            raise table.error(line, f"{name} is listed twice, with different details. Keep one.")
    return index
