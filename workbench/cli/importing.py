"""The commands that import, export and manage recordings."""

import json
from argparse import Namespace
from pathlib import Path

from workbench.cli.console import format_report, pick
from workbench.errors import InputError, checked_name, number_text, quote_path
from workbench.formats.files import check_output_path
from workbench.formats.outputs import write_output
from workbench.logs.mapping import LogMapping
from workbench.logs.readers.sources import open_sources
from workbench.logs.reading import inspect_logs
from workbench.progress import Progress
from workbench.project.plurals import counted
from workbench.project.project import Project


def import_recordings(options: Namespace, progress: Progress) -> str:
    """Add logs or plain tables to a project, and report what was guessed."""
    project = Project.open(options.project)
    report = project.import_recordings(
        options.paths,
        mapping=_mapping(options),
        details=None if options.name is None else _name_details(options.paths, options.name),
        **pick(options, "index", "replace", "add_values"),
        progress=progress,
    )
    return format_report(report, "recording")


def inspect(options: Namespace, progress: Progress) -> str:
    """Show how logs would be read, without importing them."""
    if options.save_mapping:
        check_output_path(options.save_mapping, [".toml"])
    logs = inspect_logs(options.path, mapping=_mapping(options), progress=progress)
    if options.save_mapping:
        write_output(Path(options.save_mapping), logs[0].mapping.to_toml().encode())
    if not options.json:
        saved = [f"Wrote the mapping of {logs[0].name} to {options.save_mapping}."]
        return "\n\n".join([*map(repr, logs), *saved * bool(options.save_mapping)])
    summaries = [log.summary() for log in logs]
    joined = {
        key: [item for summary in summaries for item in summary[key]]
        for key in ("recordings", "warnings", "questions")
    }
    return json.dumps({**joined, "logs": summaries}, indent=2)


def export_recordings(options: Namespace, progress: Progress) -> str:
    """Write a project's recordings as plain tables."""
    project = Project.open(options.project)
    count = project.export_recordings(options.out, options.recording, progress=progress)
    return f"Wrote {counted(count, 'recording')} to {options.out}, in OpenXR's axes."


def rename_recording(options: Namespace, progress: Progress) -> str:
    """Rename a recording, keeping its labels."""
    Project.open(options.project).rename_recording(options.old, options.new)
    return f"Renamed {options.old} to {options.new}."


def recording_video(options: Namespace, progress: Progress) -> str:
    """Add a recording's video, change its offset or remove it, and describe the result."""
    project, name = Project.open(options.project), options.name
    if options.remove and (options.file or options.offset is not None):
        raise InputError("--remove takes no file and no --offset.")
    if options.remove:
        project.remove_video(name)
    elif options.file:
        project.set_video(name, options.file, options.offset, progress=progress)
    elif options.offset is not None:
        project.set_video_offset(name, options.offset)
    if video := project.videos.get(project.recordings.listing(name).name):
        return (
            f"{name} has the video {video.name}, with an offset of {number_text(video.offset)} s."
        )
    return f"{name} has no video."


def remove_recordings(options: Namespace, progress: Progress) -> str:
    """Take recordings out of use, and say how to undo that."""
    Project.open(options.project).remove_recordings(options.names)
    removed = counted(len(set(options.names)), "recording")
    command = f"workbench recordings restore {quote_path(options.project)}"
    names = " ".join(map(quote_path, options.names))
    return f"Removed {removed}. To undo that, run: {command} {names}"


def purge_recordings(options: Namespace, progress: Progress) -> str:
    """Delete the poses of removed recordings permanently."""
    Project.open(options.project).purge_recordings(options.names)
    deleted = counted(len(set(options.names)), "removed recording")
    return f"Deleted {deleted}. Any labels return if the same files are imported again."


def restore_recordings(options: Namespace, progress: Progress) -> str:
    """Put removed recordings back in use, or list them if none is named."""
    project = Project.open(options.project)
    removed = project.removed_recordings()
    if not options.names:
        names = ", ".join(removed)
        return f"These can be restored: {names}." if names else "No recording has been removed."
    for name in options.names:
        project.recordings.removed_listing(name)
    # Once X is back, "X (2)" would be called X, so the later titles go first.
    restored = [project.restore_recording(name) for name in removed[::-1] if name in options.names]
    return f"Restored {', '.join(restored)}."


def _name_details(paths: list[str], name: str) -> dict[str, dict[str, str]]:
    """Return the `details` that give the only log among `paths` a name."""
    with open_sources(paths) as sources:
        if len(sources) != 1:
            raise InputError(f"--name names one log, and there are {len(sources)}.")
        return {sources[0].name: {"name": checked_name("recording", name)}}


def _mapping(options: Namespace) -> LogMapping:
    """Return the mapping file's settings, overridden by the other options."""
    keys = (
        "axes head left_hand right_hand forward split_by unit rotation_as time time_unit rate "
        "sensor_height sensor_tilt floor character placeholders keep"
    )
    labels = options.label_column and {column: column for column in options.label_column}
    return LogMapping.of(options.mapping, labels=labels, **pick(options, *keys.split()))
