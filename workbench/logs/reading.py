"""The functions that read logs without a project."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from workbench.errors import Cancelled, InputError, WorkbenchError, listing, warn
from workbench.formats.data_frames import is_data_frame
from workbench.formats.files import PathLike
from workbench.logs.findings import Question
from workbench.logs.inspection import Inspection
from workbench.logs.log import Log, NotALog
from workbench.logs.mapping import LogMapping, MappingLike
from workbench.logs.readers.parsing import parse_source
from workbench.logs.readers.sources import Source, frame_sources, open_sources
from workbench.logs.remembering import Remembered, inspect_remembering
from workbench.motion.recording import Recording
from workbench.progress import Progress, Update, silent, subtask_progress, with_progress

if TYPE_CHECKING:
    import pandas as pd

_MAX_PROBLEMS = 5
Note = Callable[[str], None]
"""A callback that gets a message about anything that a reader left out or had to assume."""


def read_recording(
    path: "PathLike | pd.DataFrame",
    axes: str | None = None,
    *,
    name: str | None = None,
    mapping: MappingLike = None,
    sensor_height: float | None = None,
    sensor_tilt: float | None = None,
    note: Note = lambda text: None,
) -> Recording:
    """Read one recording from a plain table or a game's log.

    Args:
        path: A file, a folder with a file for each tracker, or a DataFrame.
        axes: The log's coordinate system, such as `unity`. A game's log needs this. You can leave
            it out for a plain table, which is then read as `openxr`, and for a format with fixed
            axes, such as BVH.
        name: The recording's name. The default is the file's name, or `recording` for a DataFrame.
        mapping: Settings that say how to read the log's columns (docs/reference/mappings.md), as a
            TOML file or a dict. The workbench guesses whatever the mapping leaves out.
        sensor_height: A Kinect's height above the floor, in metres.
        sensor_tilt: A Kinect's upward tilt, in degrees.
        note: A function, such as `print`, that is called with the text of each warning and note
            about the log.

    Returns:
        The recording, in OpenXR's axes. For a log that holds several recordings, use
        `inspect_logs`.

    Example:
        >>> recording = read_recording("walk.csv", axes="unity")
        >>> table = recording.to_frame()
    """
    given = LogMapping.of(mapping, axes=axes, sensor_height=sensor_height, sensor_tilt=sensor_tilt)
    is_frame = is_data_frame(path)
    name = "recording" if is_frame and name is None else name
    found = inspect_logs({name: path} if is_frame else path, mapping=given)
    recordings = [r for inspection in found for r in inspection.checked_recordings()]
    if len(recordings) > 1:
        raise InputError(
            f"{name if is_frame else path} holds several recordings "
            f"({listing(r.name for r in recordings)}), as its clock starts again or it has several "
            f"logs. inspect_logs gives them all.{' Or sort its rows by time.' * is_frame}"
        )
    for text in (*found[0].warnings, *found[0].notes):
        note(text)
    return recordings[0] if name is None else replace(recordings[0], name=name)


def read_frame(frame: Any, name: str, axes: str | None, options: dict[str, Any]) -> Recording:
    """Read a DataFrame as `Recording.from_frame` does, whose advice names options, not flags."""
    if not is_data_frame(frame):
        raise InputError(f"Give a pandas DataFrame (found {frame!r:.60}).")
    note, mapping = options.pop("note", warn), options.pop("mapping", None)

    def with_options(text: str) -> str:
        text = text.replace(" and --replace", "")
        return re.sub(r"--([a-z][a-z-]*)", lambda flag: flag[1].replace("-", "_") + "=", text)

    try:
        given = LogMapping.of(mapping, **options)
        return read_recording(
            frame, axes, name=name, mapping=given, note=lambda text: note(with_options(text))
        )
    except InputError as error:
        raise InputError(with_options(str(error))) from None


def inspect_logs(
    path: "PathLike | pd.DataFrame | Mapping[Any, pd.DataFrame]",
    axes: str | None = None,
    *,
    mapping: MappingLike = None,
    progress: Progress = silent,
) -> list[Inspection]:
    """Read every log in a file, a folder or a zip, and report how each one was read.

    Args:
        path: The file, folder or zip. It may also be a DataFrame, or a dict from name to DataFrame.
        axes: The logs' coordinate system, such as `unity`. If a log needs `axes` and you give none,
            that log's result asks for the axes in its `questions`.
        mapping: Settings that say how to read the logs' columns (docs/reference/mappings.md), as a
            TOML file or a dict. The workbench guesses whatever the mapping leaves out.
        progress: A function that is called with reports. Each report has a `task` and the
            `fraction` that is done.

    Returns:
        An inspection for each log, with its `recordings`, `guesses`, `warnings`, `questions` and
        `mapping`.

    Example:
        >>> for log in inspect_logs("logs", axes="unity"):
        ...     print(log.name, log.warnings)
    """
    skipped: list[str] = []
    path = {"recording": path} if is_data_frame(path) else path
    if not (path and isinstance(path, str | os.PathLike | Mapping)):
        raise InputError(f"Give the path of a log, or a DataFrame (found {path!r:.60}).")
    with open_sources(frame_sources(path) if isinstance(path, Mapping) else [path]) as sources:
        given = LogMapping.of(mapping, axes=axes)
        found = list(inspect_each(sources, given, skipped.append, progress, require_answers=False))
    found[0].notes.extend(skipped)
    return found


def inspect_source(
    source: Source, log: Log, given: LogMapping, remembered: Remembered
) -> Inspection:
    """Inspect the parsed `log` of a source.

    It raises `NotALog` for a table that was only found in a folder and has nothing like a position.
    """
    inspection = inspect_remembering(log, given, remembered)
    has_poses = inspection.choices["position"] or inspection.mapping.parts or inspection.candidates
    if source.found and not has_poses:
        raise NotALog(f"{source.path.name} has no poses in it.")
    return replace(inspection, source=source)


def inspect_each(
    sources: Sequence[Source],
    given: LogMapping,
    note: Note,
    progress: Progress,
    *,
    require_answers: bool,
    remembered: Remembered = lambda signature: None,
) -> Iterator[Inspection]:
    """Yield an inspection of each source, one at a time to save memory.

    Errors are raised together at the end, after the readable logs have been yielded. With
    `require_answers`, an unanswered question is an error too. `note` is told about skipped files.
    """
    problems, skipped, read = list[str](), list[str](), 0
    for number, source in enumerate(with_progress(sources, "Reading", progress)):
        report = subtask_progress(progress, "Reading", number, len(sources))
        try:
            log = parse_source(source, given)
            report(Update("", 0.4))
            inspection = inspect_source(source, log, given, remembered)
            if require_answers:
                inspection.checked_recordings()
            report(Update("", 0.7))
        except Cancelled:
            raise
        except WorkbenchError as error:
            is_skipped = source.found and isinstance(error, NotALog)
            (skipped if is_skipped else problems).append(str(error))
            # One answer serves the whole batch, so a question is asked once.
            is_asked = isinstance(error, Question) and (error.topic == "axes" or error.answers)
            if is_asked or len(problems) == _MAX_PROBLEMS:
                break
        else:
            read += 1
            yield inspection
    if problems or not read:
        raise InputError("\n".join(problems or skipped[:_MAX_PROBLEMS]))
    for text in skipped:
        note(f"Passed over: {text}")
