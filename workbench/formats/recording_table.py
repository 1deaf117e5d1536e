"""The plain recording table: `time`, `ACTOR.PART.px` and so on, and `ACTOR.CHANNEL`."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.errors import InputError, listing
from workbench.formats.context_file import with_context_files
from workbench.formats.delimited import Table, read_table
from workbench.formats.plausibility import doubts
from workbench.motion.axes import Axes, axes_named
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.motion.track import POSE_FIELDS, POSITION_FIELDS, ROTATION_FIELDS, Track

_EULER_FIELDS = ("rx", "ry", "rz")
_MAX_METRES = 1e7
_USUAL_NAMES = {
    name.replace("_", ""): name
    for name in (
        "head", "torso", "hips", "left_hand", "right_hand",
        "trigger", "left_trigger", "right_trigger", "speaking",
        *(f"{stem}_{axis}" for stem in ("velocity", "angular_velocity") for axis in "xyz"),
    )
}  # fmt: skip

Note = Callable[[str], None]
"""Told of anything that a reader left out or had to assume."""


def read_recording(
    path: str | os.PathLike[str],
    axes: str = "openxr",
    *,
    sensor_height: float = 0.0,
    sensor_tilt: float = 0.0,
    note: Note = lambda text: None,
) -> Recording:
    """Read a plain table, with the context and audio files of the same name beside it.

    `axes` names the source: `openxr`, `unity`, `unreal`, `godot` or `kinect`. A Kinect's height
    (metres) and upward tilt (degrees) put its floor in the right place.
    """
    source = axes_named(axes, sensor_height, sensor_tilt)
    table = read_table(path, ["time"], spelling=_spelling, numeric=True)
    time = _times(table)
    if time[0] != 0:
        note(f"{table.name} starts at {time[0]:g} s. That moment is now 0, for its labels too.")
    if ignored := [c for c in table.cells if c != "time" and c.count(".") not in (1, 2)]:
        note(
            f"Left out of {table.name}: {listing(ignored)}. "
            "Columns are named ACTOR.PART.px and so on, or ACTOR.CHANNEL."
        )
    columns = {c: table.numbers(c) for c in table.cells if c.count(".") in (1, 2)}
    try:
        actors = actors_from_columns(columns, source)
    except InputError as error:
        raise InputError(f"{table.name}: {error}") from None
    recording = Recording(Path(path).stem, time - time[0], actors)
    for doubt in doubts(recording, floor_known=source.name != "kinect" or sensor_height > 0):
        note(f"{table.name} {doubt}")
    if time[0] != 0:
        recording = replace(recording, metadata={"source_start": float(time[0])})
    return with_context_files(recording, Path(path))


def actors_from_columns(columns: Mapping[str, np.ndarray], axes: Axes) -> dict[str, Actor]:
    """Gather `ACTOR.PART.FIELD` and `ACTOR.CHANNEL` columns, which are in `axes`, into actors."""
    fields: dict[str, dict[str, dict[str, np.ndarray]]] = defaultdict(lambda: defaultdict(dict))
    channels: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for column, data in columns.items():
        actor, name, *field = column.split(".")
        parts = fields[actor]
        if field:
            parts[name][field[0]] = data
        else:
            channels[actor][name] = np.where(np.isfinite(data), data, np.nan)
    return {
        actor: Actor(
            {part: _track(f"{actor}.{part}", data, axes) for part, data in parts.items()},
            _with_velocities_converted(channels[actor], axes),
        )
        for actor, parts in fields.items()
    }


def _spelling(column: str) -> str:
    """Parts and fields are in lower case, as are the two usual actors. Other names are kept.

    Features would pass over a `LeftHand` or a `left hand`, so the names they read are respelt.
    """
    words = [word.strip() for word in column.removeprefix("'").split(".")]
    if words[0].lower() in (CHARACTER, "user"):
        words[0] = words[0].lower()
    if len(words) == 3:
        words[1:] = [word.lower() for word in words[1:]]
    if len(words) > 1:
        words[1] = _USUAL_NAMES.get(re.sub(r"[\s_-]", "", words[1].lower()), words[1])
    return ".".join(words)


def _times(table: Table) -> np.ndarray:
    time, lines = table.numbers("time"), table.cells.index
    if len(time) < 2:
        raise InputError(f"{table.name} has fewer than two rows of poses.")
    if not np.isfinite(time).all():
        raise table.error(lines[np.argmin(np.isfinite(time))], "this row has no time.")
    if (np.diff(time) <= 0).any():
        row = int(np.argmax(np.diff(time) <= 0)) + 1
        raise table.error(
            lines[row],
            f"time goes from {time[row - 1]:g} to {time[row]:g}. It must rise with every row: "
            "remove repeats, and give each take a file of its own.",
        )
    return time


def _track(name: str, fields: Mapping[str, np.ndarray], axes: Axes) -> Track:
    def stacked(wanted: tuple[str, ...]) -> np.ndarray:
        if missing := [f"{name}.{field}" for field in wanted if field not in fields]:
            raise InputError(f"{name} is incomplete. Add {listing(missing)}.")
        return np.column_stack([fields[field] for field in wanted])

    if unknown := [f"{name}.{f}" for f in fields if f not in POSE_FIELDS + _EULER_FIELDS]:
        raise InputError(
            f"{listing(unknown)} is not part of a pose. A part has px, py, pz, and either "
            "qx, qy, qz, qw or rx, ry, rz."
        )
    position = stacked(POSITION_FIELDS)
    if (np.abs(position[np.isfinite(position)]) > _MAX_METRES).any():
        raise InputError(f"{name} is over 10,000 km from the origin. Leave untracked cells empty.")
    if fields.keys() & ROTATION_FIELDS:
        rotation = stacked(ROTATION_FIELDS)
    elif fields.keys() & _EULER_FIELDS:
        rotation = axes.from_euler(stacked(_EULER_FIELDS))
    else:
        rotation = np.full((len(position), 4), np.nan)
    return axes.track(position, rotation)


def _with_velocities_converted(
    channels: dict[str, np.ndarray], axes: Axes
) -> dict[str, np.ndarray]:
    """A headset's logged velocities are the only channels that have a direction."""
    for stem, convert in (("velocity", axes.vector), ("angular_velocity", axes.spin)):
        names = [f"{stem}_{axis}" for axis in "xyz"]
        if all(name in channels for name in names):
            converted = convert(np.column_stack([channels[name] for name in names]))
            channels = channels | dict(zip(names, converted.T, strict=True))
    return channels
