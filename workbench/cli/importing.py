"""The commands that take recordings and labels in and out. Each gives back what to print."""

import json
from argparse import Namespace
from pathlib import Path

from workbench.cli.wording import counted
from workbench.errors import InputError, checked_name, quoted
from workbench.formats.files import check_place
from workbench.formats.outputs import write_output
from workbench.logs.mapping import LogMapping
from workbench.logs.readers.sources import found_sources
from workbench.logs.reading import inspect_logs
from workbench.progress import Progress
from workbench.project.importing.import_report import ImportReport
from workbench.project.project import Project

_MOST_LINES = 12


def import_recordings(options: Namespace, progress: Progress) -> str:
    project = Project.open(options.project)
    report = project.import_recordings(
        options.paths,
        mapping=_mapping(options),
        index=options.index,
        details=None if options.name is None else _named(options.paths, options.name),
        replace=options.replace,
        add_values=options.add_values,
        progress=progress,
    )
    return _told(report, "recording")


def inspect(options: Namespace, progress: Progress) -> str:
    if options.save_mapping:
        check_place(options.save_mapping, [".toml"])
    logs = inspect_logs(options.path, mapping=_mapping(options), progress=progress)
    if options.save_mapping:
        write_output(Path(options.save_mapping), logs[0].mapping.to_toml().encode())
    if not options.json:
        saved = [f"Wrote the mapping of {logs[0].name} to {options.save_mapping}."]
        return "\n\n".join([*map(repr, logs), *saved * bool(options.save_mapping)])
    each = [log.summary() for log in logs]
    joined = {
        key: [item for summary in each for item in summary[key]]
        for key in ("recordings", "warnings", "questions")
    }
    return json.dumps({**joined, "logs": each}, indent=2)


def export_recordings(options: Namespace, progress: Progress) -> str:
    project = Project.open(options.project)
    count = project.export_recordings(options.out, options.recording, progress=progress)
    return f"Wrote {counted(count, 'recording')} to {options.out}, in OpenXR's axes."


def rename_recording(options: Namespace, progress: Progress) -> str:
    Project.open(options.project).rename_recording(options.old, options.new)
    return f"Renamed {options.old} to {options.new}."


def remove_recordings(options: Namespace, progress: Progress) -> str:
    Project.open(options.project).remove_recordings(options.names)
    removed = counted(len(set(options.names)), "recording")
    command = f"workbench recordings restore {quoted(options.project)}"
    return f"Removed {removed}. To undo that, run: {command} {' '.join(map(quoted, options.names))}"


def purge_recordings(options: Namespace, progress: Progress) -> str:
    Project.open(options.project).purge_recordings(options.names)
    deleted = counted(len(set(options.names)), "removed recording")
    return f"Deleted {deleted}. Any labels return if the same files are imported again."


def restore_recordings(options: Namespace, progress: Progress) -> str:
    project = Project.open(options.project)
    removed = project.removed_recordings()
    if not options.names:
        return (
            f"These can be restored: {', '.join(removed)}."
            if removed
            else "No recording has been removed."
        )
    for name in options.names:
        project.recordings.removed_listing(name)
    # Once X is back, "X (2)" would be called X, so the later titles go first.
    restored = [project.restore_recording(name) for name in removed[::-1] if name in options.names]
    return f"Restored {', '.join(restored)}."


def import_labels(options: Namespace, progress: Progress) -> str:
    keys = "recording source annotator add_values attitude actor offset gaps time_unit rate"
    report = Project.open(options.project).import_labels(
        options.files,
        tiers=options.tier and dict(map(_tier, options.tier)),
        label_columns=options.label_column or (),
        **{key: getattr(options, key) for key in keys.split()},
    )
    return _told(report, "span")


def export_labels(options: Namespace, progress: Progress) -> str:
    count = Project.open(options.project).export_labels(options.out, recording=options.recording)
    return f"Wrote {counted(count, 'span')} to {options.out}."


def _named(paths: list[str], name: str) -> dict[str, dict[str, str]]:
    with found_sources(paths) as sources:
        if len(sources) != 1:
            raise InputError(f"--name names one log, and there are {len(sources)}.")
        return {sources[0].name: {"name": checked_name("recording", name)}}


def _mapping(options: Namespace) -> LogMapping:
    keys = "axes unit time_unit rate sensor_height sensor_tilt floor character placeholders"
    labels = options.label_column and {column: column for column in options.label_column}
    given = {key: getattr(options, key) for key in keys.split()}
    return LogMapping.of(options.mapping, labels=labels, **given)


def _tier(given: list[str]) -> tuple[str, dict[str, str]]:
    if len(given) > 4:
        raise InputError(
            f"--tier takes a tier, an attitude, a person and an annotator, not {given}."
        )
    return given[0], dict(zip(("attitude", "actor", "annotator"), given[1:], strict=False))


def _told(report: ImportReport, noun: str) -> str:
    already = f" {report.already:,} were there already." if report.already else ""
    lines = [f"Imported {counted(report.added, noun)}.{already}"]
    for title, texts in (
        ("Guessed", [f"{guess.what} ({guess.evidence})." for guess in report.guesses]),
        ("Note", report.notes),
        ("Warning", report.warnings),
    ):
        lines += [f"{title}: {text}" for text in texts[:_MOST_LINES]]
        if len(texts) > _MOST_LINES:
            more = " `workbench inspect` shows all." if noun == "recording" else ""
            lines.append(f"{title}: there are {len(texts) - _MOST_LINES} more.{more}")
    return "\n".join(lines)
