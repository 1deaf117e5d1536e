"""Turns paths into the tables of trails, gaze points and heatmaps."""

from collections.abc import Sequence
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from workbench.errors import InputError, not_found
from workbench.progress import Progress
from workbench.project.storage.stores import Stores
from workbench.project.world.surveys import HeatKind, Survey, place_names
from workbench.world.heatmaps import heat_cells

if TYPE_CHECKING:
    import pandas as pd

HEAT_KINDS = ("stood", "looked")
_SMALLEST_CELL, _LARGEST_CELL = 0.01, 100


def points_table(
    stores: Stores,
    kind: HeatKind,
    recordings: Sequence[str] | None,
    attitude: str | None,
    progress: Progress,
) -> "pd.DataFrame":
    """Return the table that `Project.trails` or `Project.gaze_points` describes."""
    paths = Survey(stores).paths(kind, recordings, attitude, progress)
    places, values, parts = place_names(paths), _value_names(stores, attitude), []
    for recording, place, own, labels in paths:
        part: dict[str, object] = {
            "recording": recording,
            "actor": own.actor,
            "place": places[place],
        }
        part |= {"time": own.frames / stores.rate, **dict(zip("xyz", own.points.T, strict=True))}
        if own.by_eyes is not None:
            part |= {"target": own.targets, "source": np.where(own.by_eyes, "eyes", "head")}
        parts.append(part | {"seconds": 1 / stores.rate, "value": values[labels]})
    gaze = ["target", "source"] * (kind == "looked")
    columns = ["recording", "actor", "place", "time", *"xyz", *gaze, "seconds"]
    return _joined(parts, columns + ["value"] * (attitude is not None))


def heatmap_table(
    stores: Stores,
    kind: HeatKind,
    recordings: Sequence[str] | None,
    attitude: str | None,
    cell: float,
    progress: Progress,
) -> "pd.DataFrame":
    """Return the table that `Project.heatmap` describes."""
    if kind not in HEAT_KINDS:
        raise not_found("kind of heatmap", kind, HEAT_KINDS)
    check_cell(cell)
    paths = Survey(stores).paths(kind, recordings, attitude, progress)
    values, parts = _value_names(stores, attitude), []
    for place, name in place_names(paths).items():
        own = [(path.own, path.values) for path in paths if path.place == place]
        cells = heat_cells(own, stores.rate, cell)
        centres = dict(zip("xyz", cells.centres.round(6).T, strict=True))
        parts.append(
            {"place": name, "value": values[cells.values], **centres, "seconds": cells.seconds}
        )
    axes = "xyz" if kind == "looked" else "xz"
    return _joined(parts, ["place", *["value"] * (attitude is not None), *axes, "seconds"])


def check_cell(cell: object) -> None:
    """Refuse a size of cell that is not a plausible number of metres."""
    if not (isinstance(cell, Real) and _SMALLEST_CELL <= float(cell) <= _LARGEST_CELL):
        raise InputError(
            f"A cell must be from {_SMALLEST_CELL} to {_LARGEST_CELL} metres (found {cell!r:.40})."
        )


def _value_names(stores: Stores, attitude: str | None) -> np.ndarray:
    """Return an attitude's values and then None, which unlabelled time's index of -1 selects."""
    values = () if attitude is None else stores.attitudes.find(attitude)[1].values
    return np.array([*values, None], dtype=object)


def _joined(parts: Sequence[object], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd

    frames = [pd.DataFrame(part, columns=columns) for part in parts]
    return pd.concat(frames or [pd.DataFrame(columns=columns)], ignore_index=True)
