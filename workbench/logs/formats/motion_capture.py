"""Builds the log of an optical motion capture system from its markers, rigid bodies and bones."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.errors import InputError
from workbench.formats.table import Table, plain_name
from workbench.logs.formats.log_file import LogFile
from workbench.logs.formats.marker_sets import body_parts, standing_axes
from workbench.logs.formats.skeletons import (
    Skeleton,
    is_ever_tracked,
    skeleton_log,
    time_table,
    without_zeros,
)
from workbench.logs.log import Log
from workbench.logs.mapping import LogMapping

TRACKER_FIELDS = (*(f"position.{a}" for a in "xyz"), *(f"quaternion.{a}" for a in "xyzw"))
_UNLABELLED = re.compile(r"(.*:)?(|\*\d+|unlabell?ed.*|unnamed.*|(u|marker)_\d{3,})", re.IGNORECASE)
_UNITS = {
    "m": "m|met(er|re)s?", "cm": "cm|centimet(er|re)s?", "mm": "mm|millimet(er|re)s?",
    "in": "in|inch(es)?",
}  # fmt: skip


def is_unlabelled(marker: str) -> bool:
    """Return whether a marker's name is one that the tools give to an unidentified reflection."""
    return bool(_UNLABELLED.fullmatch(marker))


def capture_log(
    file: LogFile,
    time: np.ndarray,
    unit: str,
    trackers: list[tuple[str, np.ndarray]],
    skeletons: Mapping[str, Mapping[str, np.ndarray]] | None = None,
) -> Log:
    """Build a log whose parts are fixed if standard names give a head, and are otherwise guessed.

    Args:
        file: The file that was read.
        time: The frames' times in seconds.
        unit: The unit of length as the file writes it. An unknown one is guessed.
        trackers: The name of each marker and rigid body, with its positions [frames, 3] and perhaps
            quaternions [frames, 7]. A name may start with its subject's and a colon.
        skeletons: Each person's joints by part, if the tool has solved them.

    Returns:
        The log. Each labelled tracker that is not a part has columns under its own name.
    """
    named = _labelled_trackers(file, trackers)
    people, used = (skeletons, set[str]()) if skeletons else _people_from_markers(file, named)
    if not people and not named:
        raise InputError(
            f"{file.name} has no tracked rigid body and no labelled marker, so nothing in it is "
            "known to be a head. Label the head's markers or make a rigid body of them, and export "
            "it again."
        )
    clock = time_table(file, time)
    table = _with_trackers(clock, {name: p for name, p in named.items() if name not in used})
    length = next((u for u, names in _UNITS.items() if re.fullmatch(names, plain_name(unit))), None)
    defaults = LogMapping(unit=length, time="time", time_unit="s", split_by=())
    if not people:
        return Log(file.path.stem, file.path, {"": table}, defaults, file.findings)
    if axes := next(filter(None, map(standing_axes, people.values())), None):
        evidence = "with these axes, the body stands on the floor and is not mirrored"
        file.findings.guessed("axes", f"The axes are {axes}", evidence)
    tables = [table, *[clock] * (len(people) - 1)]
    bodies = {n: Skeleton(people[n], own) for n, own in zip(people, tables, strict=True)}
    return skeleton_log(file, bodies, replace(defaults, axes=axes))


def _labelled_trackers(
    file: LogFile, trackers: list[tuple[str, np.ndarray]]
) -> dict[str, np.ndarray]:
    """Return the trackers that have a label and are ever seen, with NaN in their gaps."""
    if count := sum(is_unlabelled(name) for name, _ in trackers):
        file.findings.note(f"Unlabelled markers in {file.name} were left out: {count:,}.")
    named: dict[str, np.ndarray] = {}
    for name, logged in trackers:
        if not is_unlabelled(name) and is_ever_tracked(poses := without_zeros(logged)):
            if name in named:
                raise InputError(
                    f"{file.name} has two markers or bodies called {name}. Rename one."
                )
            named[name] = poses
    return named


def _people_from_markers(
    file: LogFile, trackers: Mapping[str, np.ndarray]
) -> tuple[dict[str, dict[str, np.ndarray]], set[str]]:
    """Return the joints of each subject whose markers give a head, and the markers used alone."""
    subjects: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for name, poses in trackers.items():
        if poses.shape[1] == 3:
            subject, _, marker = name.rpartition(":")
            subjects[subject][marker] = poses
    people, used = {}, set[str]()
    for subject, markers in subjects.items():
        if "head" in (parts := body_parts(markers)):
            people[subject] = {part: joint for part, (_, joint) in parts.items()}
            used |= {f"{subject}:{name}".removeprefix(":") for name, _ in parts.values()}
            shown = (f"{p} is {parts[p][0]}" for p in parts if p.endswith(("head", "hand")))
            file.findings.guessed("parts", f"Markers: {', '.join(shown)}", "their standard names")
    return people, used


def _with_trackers(table: Table, trackers: Mapping[str, np.ndarray]) -> Table:
    """Return `table` with columns such as `NAME.position.x` for each tracker."""
    columns = {
        f"{name}.{field}": pa.array(values)
        for name, poses in trackers.items()
        for field, values in zip(TRACKER_FIELDS, poses.T, strict=False)
    }
    return replace(table, columns={**table.columns, **columns})
