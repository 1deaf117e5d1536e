"""Turns each part's columns into a track in the workbench's axes, before any resampling."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from workbench.errors import InputError
from workbench.logs.assembly import placeholders
from workbench.logs.columns.rotations import to_quaternions
from workbench.logs.findings import Findings
from workbench.logs.log import Log
from workbench.logs.mapping import GazeMapping, LogMapping, PartMapping
from workbench.motion.axes import Axes
from workbench.motion.recording import CHARACTER, DEFAULT_HEIGHT
from workbench.motion.track import Track

_MAX_METRES = 1e7
_THREADS = 3


def build_tracks(log: Log, mapping: LogMapping, axes: Axes, findings: Findings) -> dict[str, Track]:
    """Return a track for each `ACTOR.PART` of the mapping, with a frame for each logged row."""
    parts, keep_all = mapping.parts or {}, mapping.placeholders == "keep"
    with ThreadPoolExecutor(_THREADS) as threads:
        found = list(threads.map(lambda k: _build_track(log, k, parts[k], axes, keep_all), parts))
    for key, (_, lost) in zip(parts, found, strict=True):
        if lost:
            evidence = (
                f"in {lost:.0%} of rows it is at 0, 0, 0 or stuck in one pose, and then it jumps "
                "away"
            )
            findings.guessed("placeholders", f"{key} is untracked at times", evidence)
    for key in (key for key, part in parts.items() if not part.position):
        findings.note(
            f"Only the rotation of {key} was logged, so it stays in one place, "
            f"{DEFAULT_HEIGHT} m above the origin."
        )
    if any(part.rotation_as == "quaternion-xyz" for part in parts.values()):
        findings.warn(
            "The rotations are quaternions that lack their w, the fourth number. The workbench "
            "assumed that w is positive. Wherever w was negative, the turn is mirrored. Log all "
            "four numbers if you can."
        )
    if not log.plain and len({len(p.rotation) for p in parts.values() if any(p.rotation)}) > 1:
        findings.warn("Some rotations have three columns and some have four. Is a column missing?")
    return {key: track for key, (track, _) in zip(parts, found, strict=True)}


def turns_in_another_stream(log: Log, part: PartMapping) -> bool:
    """Return whether a part's rotation has rows of its own, apart from those of its position."""
    return any(part.rotation) and log.find(max(part.rotation))[0] != log.find(part.column)[0]


def logged_rotation(log: Log, columns: PartMapping | GazeMapping, axes: Axes) -> np.ndarray:
    """Return the rotation in each row of its stream, as quaternions [rows, 4] in our axes."""
    turns = to_quaternions(log.stacked(columns.rotation), str(columns.rotation_as), axes)
    return axes.rotation(turns)


def _build_track(
    log: Log, key: str, part: PartMapping, axes: Axes, keep_all: bool
) -> tuple[Track, float]:
    """Return one part's track, and the share of its rows that were placeholders."""
    if not part.position:
        rotation = logged_rotation(log, part, axes)
        return Track(np.tile([0, DEFAULT_HEIGHT, 0], (len(rotation), 1)), rotation), 0
    position = log.stacked(part.position)
    rotation = np.full((len(position), 4), np.nan)
    if any(part.rotation) and not turns_in_another_stream(log, part):
        rotation = to_quaternions(log.stacked(part.rotation), str(part.rotation_as), axes)
    far = np.abs(position) > _MAX_METRES / axes.metres_per_unit
    if keep_all and np.isfinite(position[far]).any():
        raise InputError(
            f"{log.path.name}: {key} is over 10,000 km from the origin. "
            "Leave untracked cells empty."
        )
    position[far] = np.nan
    if part.tracked:
        position[log.stacked((part.position[0], part.tracked))[:, 1] == 0] = np.nan
    track = (replace(axes, lift=0, tilt=0) if part.relative_to else axes).track(position, rotation)
    if keep_all or key.startswith(f"{CHARACTER}.") or key.endswith("root") or not len(track):
        return track, 0
    at_origin = np.asarray(~position.any(axis=1))
    lost = placeholders.placeholder_rows(track, at_origin) | (at_origin & key.endswith("hand"))
    return placeholders.mark_untracked(track, lost), float(lost.mean())
