"""Reads the label columns of a log, without importing its poses."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from workbench.errors import InputError
from workbench.formats.annotations.label_column import tier_from_frames
from workbench.formats.annotations.tier import Tier
from workbench.formats.data_frames import NamedFrame
from workbench.logs.assembly.takes import split_takes
from workbench.logs.columns.clocks import infer_clock, row_seconds
from workbench.logs.columns.vectors import find_vectors
from workbench.logs.findings import Findings
from workbench.logs.mapping import LogMapping
from workbench.logs.readers.parsing import parse_source
from workbench.logs.readers.sources import Source


def read_label_columns(
    path: Path | NamedFrame, columns: Sequence[str], clock: LogMapping, notes: list[str]
) -> list[Tier]:
    """Return a tier for each of a log's label `columns`.

    Times count from the first row, as the recording's do. `clock` holds what the user said about
    the time column, and `notes` gets the guesses and warnings.
    """
    source = (
        Source(path.stem, path, {"": path}) if isinstance(path, Path) else Source.of_frame(path)
    )
    log, findings, tiers = parse_source(source), Findings(), []
    for stream, column in map(log.find, columns):
        table = log.streams[stream]
        mapping = LogMapping.of(log.defaults, **clock.as_dict())
        seconds = row_seconds(table, infer_clock(table, mapping, findings))
        poses = [
            log.stacked(v.xyz) for v in find_vectors(log) if v.stream == stream and v.is_position
        ]
        take, *later = split_takes(table, seconds, [*poses, np.zeros((len(table), 1))][0], findings)
        if later:
            raise InputError(
                f"The clock of {path.name} starts again, so it holds several recordings. "
                "Give --label-column when importing the log itself."
            )
        cells = table.rows(take.rows).texts(column)
        tiers.append(tier_from_frames(column, take.row_times - take.times[0], cells))
    notes += [f"{guess.what}: {guess.evidence}." for guess in findings.guesses] + findings.warnings
    return tiers
