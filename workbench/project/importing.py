"""Brings recordings and labels into a project. Each import is all or nothing."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path

from workbench.errors import InputError, WorkbenchError, listing
from workbench.formats.index_table import read_index
from workbench.formats.recording_table import read_recording
from workbench.labels.attitude import Attitude, attitude_from_labels, distinct
from workbench.labels.history import Edit, History, Subject, pieces_between
from workbench.labels.spans import Span
from workbench.motion.axes import axes_named
from workbench.motion.recording import Recording, choose_person
from workbench.progress import Progress, each
from workbench.project.attitude_store import AttitudeStore
from workbench.project.database import Database
from workbench.project.label_store import LabelStore, annotator_or_default
from workbench.project.recording_store import Listing, RecordingStore

PathLike = str | os.PathLike[str]
_MOST_PROBLEMS = 5


@dataclass(frozen=True)
class ImportReport:
    """How many were `added` and how many were there `already`, and what the user should know."""

    added: int
    already: int
    notes: tuple[str, ...]


def import_recordings(
    store: RecordingStore,
    paths: Sequence[PathLike],
    *,
    axes: str,
    index: PathLike | None,
    sensor_height: float,
    sensor_tilt: float,
    replacing: bool,
    progress: Progress,
) -> ImportReport:
    notes: list[str] = []
    if axes_named(axes, sensor_height, sensor_tilt).name == "kinect" and not sensor_height:
        notes.append("Heights are measured from the Kinect. --sensor-height puts the floor at 0.")
    metadata = read_index(index) if index is not None else {}
    files = _tables(paths, index)

    def recordings() -> Iterator[Recording]:
        problems = []
        for file in each(files, "Importing", progress):
            try:
                read = read_recording(
                    file,
                    axes,
                    sensor_height=sensor_height,
                    sensor_tilt=sensor_tilt,
                    note=notes.append,
                )
                read = replace(read, metadata={**read.metadata, **metadata.get(read.name, {})})
            except WorkbenchError as error:
                problems.append(str(error))
                if len(problems) == _MOST_PROBLEMS:
                    break
            else:
                yield read
        if problems:
            raise InputError("\n".join([*problems, "Nothing was imported."]))

    new = store.add(recordings(), replacing=replacing)
    if index is not None:
        if absent := [name for name in new if name not in metadata]:
            notes.append(f"{Path(index).name} has no row for {listing(absent)}.")
        if spare := sorted(metadata.keys() - store.listings().keys()):
            notes.append(f"{Path(index).name} also lists {listing(spare)}, which were not given.")
    return ImportReport(sum(new.values()), len(new) - sum(new.values()), tuple(notes))


def _tables(paths: Sequence[PathLike], index: PathLike | None) -> list[Path]:
    files = []
    for path in map(Path, paths):
        if not path.is_dir():
            files.append(path)
            continue
        inside = [
            file
            for file in sorted(path.iterdir())
            if file.suffix.lower() in (".csv", ".tsv")
            and not file.name.startswith(".")
            and not (index and file.samefile(index))
        ]
        if not inside:
            raise InputError(f"The folder {path} has no .csv or .tsv files in it.")
        files += inside
    return files


def import_spans(
    database: Database,
    recordings: RecordingStore,
    attitudes: AttitudeStore,
    labels: LabelStore,
    spans: Sequence[Span],
    *,
    annotator: str | None,
    add_values: bool,
) -> ImportReport:
    """Save spans as one step, making the attitudes that they name. Later spans win overlaps."""
    listings, default = recordings.listings(), annotator_or_default(annotator)
    if unknown := sorted({span.recording for span in spans} - listings.keys()):
        raise InputError(
            f"The labels name recordings that are not in the project: {listing(unknown)}. "
            "Import those first, or pick one with --recording. Nothing was imported."
        )
    existing = list(attitudes)
    spans = _spelt_alike(spans, existing)
    values: dict[str, list[str]] = defaultdict(list)
    for span in spans:
        values[span.attitude].append(span.value)

    with database.writing("attitudes", "labels") as connection:
        known = {attitude.name: (key, attitude) for key, attitude in attitudes.by_id().items()}
        for name, labelled in values.items():
            key, old = known.get(name, (None, None))
            new = (
                _extended(old, labelled, add_values)
                if old
                else attitude_from_labels(name, labelled)
            )
            known[name] = attitudes.write(connection, new, key), new
        edits = [_edit(s, listings[s.recording], *known[s.attitude], default) for s in spans]
        with labels.reading() as history:
            fresh = _not_in_force(history, edits)
            changed = sum(_seconds_changed(history, edit) for edit in fresh)
        # A file of one annotator's labels is theirs to undo, so a stray Ctrl+Z cannot take it.
        annotators = {edit.annotator for edit in edits}
        author = min(annotators) if len(annotators) == 1 and not annotator else default
        labels.write(connection, fresh, author, "import")
    notes = [*_lookalikes(list(values), existing), *_remarks(fresh, listings)]
    if changed:
        notes.append(
            f"This changed {changed:,.1f} s that had other labels. "
            f"An undo by {author} takes the whole import back."
        )
    return ImportReport(len(fresh), len(edits) - len(fresh), tuple(notes))


def _spelt_alike(spans: Sequence[Span], existing: list[str]) -> list[Span]:
    """An attitude's name may be typed in any case. The project's spelling wins, else the first."""
    first = {name.casefold(): name for name in distinct([*existing, *(s.attitude for s in spans)])}
    return [
        span
        if span.attitude in existing
        else replace(span, attitude=first[span.attitude.casefold()])
        for span in spans
    ]


def _lookalikes(named: list[str], existing: list[str]) -> Iterator[str]:
    for place, name in enumerate(named):
        alike = get_close_matches(name, existing + named[:place], n=1, cutoff=0.8)
        if alike and name not in existing:
            yield f"{name!r} is a new attitude, apart from {alike[0]!r}. Is it a misspelling?"


def _extended(attitude: Attitude, labelled: list[str], allowed: bool) -> Attitude:
    values = distinct([*attitude.values, *labelled])
    if len(values) > len(attitude.values) and not allowed:
        raise InputError(
            f"The values of {attitude.name} are {listing(attitude.values)}, but the labels also "
            f"use {listing(values[len(attitude.values) :])}. Mend them, or use --add-values. "
            "Nothing was imported."
        )
    return Attitude(attitude.name, tuple(values))


def _edit(span: Span, recording: Listing, key: int, attitude: Attitude, default: str) -> Edit:
    subject = Subject(span.recording, choose_person(span.recording, recording.people, span.actor))
    annotator = annotator_or_default(span.annotator or default)
    return Edit(key, subject, span.start, span.end, attitude.place_of(span.value), annotator)


def _not_in_force(history: History, edits: Sequence[Edit]) -> list[Edit]:
    """Writing a span again would lose its mark as a correction. One that another row of the file
    overlaps is written all the same, as the order of the rows then matters."""
    in_force = {
        Edit(attitude, subject, piece.start, piece.end, piece.value, piece.annotator)
        for attitude, subject in {(edit.attitude, edit.subject) for edit in edits}
        for piece in history.pieces(attitude, subject)
    }
    furthest: dict[tuple[int, Subject], Edit] = {}
    for edit in sorted(set(edits), key=lambda edit: edit.start):
        last = furthest.setdefault((edit.attitude, edit.subject), edit)
        if last is not edit and edit.start < last.end:
            in_force -= {last, edit}
        if edit.end > last.end:
            furthest[edit.attitude, edit.subject] = edit
    return [edit for edit in edits if edit not in in_force]


def _seconds_changed(history: History, edit: Edit) -> float:
    pieces = history.pieces(edit.attitude, edit.subject)
    return sum(
        min(piece.end, edit.end) - max(piece.start, edit.start)
        for piece in pieces[pieces_between(pieces, edit.start, edit.end)]
        if piece.value != edit.value
    )


def _remarks(edits: Sequence[Edit], listings: Mapping[str, Listing]) -> Iterator[str]:
    late = [e for e in edits if e.start > listings[e.subject.recording].duration]
    if late:
        names = listing(sorted({edit.subject.recording for edit in late}))
        yield f"Spans that start after their recording ends: {len(late)}, in {names}."
    ordered = sorted(edits, key=lambda e: (e.attitude, e.subject, e.annotator, e.start))
    overlapping = [
        a.subject.recording
        for a, b in pairwise(ordered)
        if (a.attitude, a.subject, a.annotator) == (b.attitude, b.subject, b.annotator)
        and b.start < a.end
    ]
    if overlapping:
        yield (
            f"Spans that overlap: {len(overlapping)}, in {listing(sorted(set(overlapping)))}. "
            "The later row is in force."
        )
