"""Trails and a heatmap as the browser is sent them: as binary, ready to draw."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypedDict

import numpy as np

from workbench.progress import Progress
from workbench.project.world.surveys import LabelledPath, Survey
from workbench.world.heatmaps import CELL_METRES, HeatCells, heat_cells, heat_tiles
from workbench.world.trails import PersonPoints, trail_segments

_MOST_SEGMENTS, _MOST_TILES, _MOST_TARGETS = 30_000, 30_000, 3

_Paths = Sequence[tuple[PersonPoints, np.ndarray]]


class HeatmapChoice(TypedDict):
    """What a replay asks for.

    Attributes:
        recording: The recording on show.
        all: Whether to add every other recording that has its level or room.
        attitude: The attitude whose labels split the time, or None for all of the time.
        value: The index of the only value that counts, or None for each of them.
    """

    trails: bool
    heat: Literal["", "stood", "looked"]
    recording: str
    all: bool
    attitude: str | None
    value: int | None


class PackedHeatmap(TypedDict):
    """Trails and a heatmap. It names no recording, so that it can be shown in blind mode.

    Attributes:
        key: The browser's own text for what it asked for.
        anchor: The x and z from which the points are measured, in the recordings' coordinates.
        segments: float32 [segments, 2 ends, 2], as x and z.
        segmentValues: int8 [segments], the index of each one's value.
        tiles: float32 [tiles, 4 corners, 3].
        tileValues: int8 [tiles], the index of the value that has the most time there.
        tileSeconds: float32 [tiles], that value's time.
        cell: The side of a tile, in metres.
        recordings: How many recordings it is of.
        elsewhere: How many were left out because they have another level or room.
        damaged: How many were left out because they cannot be read.
        seconds: The time that counts, added up over the people.
        eyeSeconds: How much of that has eye gaze.
        targets: What was looked at most, with its seconds. Nothing has the name "".
    """

    key: str
    anchor: Sequence[float]
    segments: bytes
    segmentValues: bytes
    tiles: bytes
    tileValues: bytes
    tileSeconds: bytes
    cell: float
    recordings: int
    elsewhere: int
    damaged: int
    seconds: float
    eyeSeconds: float
    targets: list[tuple[str, float]]


def pack_heatmap(
    survey: Survey, key: str, choice: HeatmapChoice, progress: Progress
) -> PackedHeatmap:
    """Find what a replay asked for."""
    rate, kind, recording = survey.stores.rate, choice["heat"], choice["recording"]
    survey.damaged.clear()
    names = list(survey.in_same_place(recording, progress)) if choice["all"] else [recording]
    found = {
        wanted: survey.paths(wanted, names, choice["attitude"], progress)
        for wanted in ("stood", "looked")
        if wanted == kind or (wanted == "stood" and choice["trails"])
    }
    walked = _with_value(found["stood"] if choice["trails"] else [], choice["value"])
    heated = _with_value(found[kind] if kind else [], choice["value"])
    segments, values = trail_segments(walked, _MOST_SEGMENTS)
    cell = CELL_METRES
    while len((cells := _strongest(heat_cells(heated, rate, cell, True))).seconds) > _MOST_TILES:
        cell *= 2
    tiles = heat_tiles(cells, cell, cell / 4 if kind == "looked" else cell)
    anchor = np.vstack([segments[:1, 0], tiles[:1, 0, ::2], [0, 0]])[0]
    counted = [(own, labels >= 0) for own, labels in heated or walked]
    gazes = [
        (own.targets[counts], own.by_eyes[counts])
        for own, counts in counted
        if own.targets is not None and own.by_eyes is not None
    ]
    targets = Counter(target or "" for own, _ in gazes for target in own)
    readable = len(set(names) - survey.damaged)
    left_out = len(survey.stores.recordings) - readable - len(survey.damaged)
    return {
        "key": key,
        "anchor": anchor.tolist(),
        "segments": (segments[values >= 0] - anchor).astype(np.float32).tobytes(),
        "segmentValues": values[values >= 0].astype(np.int8).tobytes(),
        "tiles": (tiles - np.insert(anchor, 1, 0)).astype(np.float32).tobytes(),
        "tileValues": cells.values.astype(np.int8).tobytes(),
        "tileSeconds": cells.seconds.astype(np.float32).tobytes(),
        "cell": cell,
        "recordings": readable,
        "elsewhere": left_out if choice["all"] else 0,
        "damaged": len(survey.damaged),
        "seconds": sum(int(counts.sum()) for _, counts in counted) / rate,
        "eyeSeconds": sum(int(by_eyes.sum()) for _, by_eyes in gazes) / rate,
        "targets": [(name, frames / rate) for name, frames in targets.most_common(_MOST_TARGETS)],
    }


def _with_value(paths: Sequence[LabelledPath], value: int | None) -> _Paths:
    """Return the paths with every value but this one made negative. None keeps them all."""
    return [
        (own, values if value is None else np.where(values == value, values, -1))
        for *_, own, values in paths
    ]


def _strongest(cells: HeatCells) -> HeatCells:
    """Keep only the value that has the most time on each side of each cell."""
    order = np.argsort(-cells.seconds, kind="stable")
    sides = np.hstack([cells.normals, -cells.normals]).argmax(axis=1)
    firsts = np.unique(np.column_stack([cells.centres, sides])[order], True, axis=0)[1]
    return HeatCells(*(column[order[firsts]] for column in cells))
