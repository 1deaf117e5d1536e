"""Imports logs as recordings. If one log fails, none is imported."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from workbench.errors import InputError, WorkbenchError, listing, not_found
from workbench.formats.data_frames import NamedFrame, is_data_frame
from workbench.formats.index_table import read_index, row_for
from workbench.formats.recording_files import INDEX_NAME, TRUE_NAME
from workbench.labels.spans import Span
from workbench.logs.findings import Guess
from workbench.logs.inspection import Inspection
from workbench.logs.mapping import LogMapping
from workbench.logs.readers.sources import Source, frame_sources, open_sources
from workbench.logs.reading import inspect_each
from workbench.motion.recording import Metadata, Recording, choose_person
from workbench.progress import Progress
from workbench.project.conversions import as_file, path_list
from workbench.project.importing.import_report import ImportReport
from workbench.project.importing.label_import import checked_spans, import_spans
from workbench.project.importing.video_import import add_videos, plan_videos
from workbench.project.labelling.labels import current_spans
from workbench.project.storage.mapping_store import load_mapping, save_mappings
from workbench.project.storage.recording_rows import FIRST_NAME, Listing
from workbench.project.storage.stores import Stores
from workbench.project.world.videos import all_videos

_NAME_THE_FRAMES = 'Give each DataFrame a name for its recording, as in {"walk": frame}.'


@dataclass
class RecordingImport:
    """One import of logs into a project.

    Attributes:
        stores: The project's stores.
        mapping: How to read the logs.
        details: Metadata by the name of a log or a recording. Its key `name` renames the recording.
        replacing: Whether a log may replace different poses of the same name.
        add_values: Whether a label column may add values to an attitude.
    """

    stores: Stores
    mapping: LogMapping
    details: Mapping[str, Metadata]
    replacing: bool
    add_values: bool
    _spans: list[Span] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)
    _warnings: list[str] = field(default_factory=list)
    _guesses: dict[tuple[str, str], Guess] = field(default_factory=dict)
    _in_index: dict[str, bool] = field(default_factory=dict)
    _answers: dict[str, LogMapping] = field(default_factory=dict)
    _checksums: dict[str, str] = field(default_factory=dict)
    _logs: dict[str, Source] = field(default_factory=dict)

    def run(self, paths: Any, index: Any, progress: Progress) -> ImportReport:
        """Import logs, and then their label columns and videos. See `Project.import_recordings`."""
        self.stores.database.check_writable()
        if not all(isinstance(metadata, Mapping) for metadata in self.details.values()):
            raise InputError('Give details like {"walk": {"participant": "P01"}}.')
        named = isinstance(paths, Mapping) and any(map(is_data_frame, paths.values()))
        listed = frame_sources(paths) if named else path_list(paths, _NAME_THE_FRAMES)
        with open_sources(listed) as sources:
            report = self._add_recordings(
                sources,
                as_file(index, "The index") if is_data_frame(index) or index else None,
                progress,
            )
            return self._add_videos(self._add_labels(report), sources, progress)

    def _add_videos(
        self, report: ImportReport, sources: Sequence[Source], progress: Progress
    ) -> ImportReport:
        """Add the videos that were found with the logs, and say in the report what was done."""
        # The sources of one search share their side files.
        searches = {id(source.side_files): source.side_files for source in sources}
        files = {
            f: f.stat().st_size if f.is_file() else 0 for own in searches.values() for f in own
        }
        plan = plan_videos(self.stores, self._logs, sources, files, self.replacing)
        add_videos(self.stores, plan, progress)
        notes, warnings = (*plan.notes, *report.notes), (*plan.warnings, *report.warnings)
        return replace(report, notes=notes, warnings=warnings)

    def _add_labels(self, report: ImportReport) -> ImportReport:
        """Add the spans of the logs' label columns, and say so in the report."""
        if not self._spans:
            return report
        labels = import_spans(self.stores, self._spans, add_values=self.add_values)
        notes = *report.notes, f"Spans taken from label columns: {labels.added:,}.", *labels.notes
        return replace(report, notes=notes, attitudes=labels.attitudes)

    def _add_recordings(
        self, sources: Sequence[Source], index: Path | NamedFrame | None, progress: Progress
    ) -> ImportReport:
        """Read the logs and store their recordings, with metadata from the `index` table."""
        index = index or self._find_index(sources)
        rows = read_index(index) if index is not None else {}
        logs = [
            s
            for s in sources
            if not (isinstance(index, Path) and s.found and s.path.samefile(index))
        ]
        store = self.stores.recordings
        before, filmed = store.listings(), all_videos(self.stores)
        try:
            read = self._read(logs, rows, progress)
            new = store.add(read, replacing=self.replacing, sources=self._checksums)
        except InputError as error:
            problem = str(error).removesuffix(" Nothing was imported.")
            raise InputError(f"{problem}\nNothing was imported.") from None
        save_mappings(self.stores.database, self._answers)
        if index is not None:
            if unlisted := [name for name in new if not self._in_index[name]]:
                self._notes.append(f"{index.name} has no row for {listing(unlisted)}.")
            if unused := sorted(rows.keys() - store.listings().keys() - self._in_index.keys()):
                self._notes.append(
                    f"{index.name} also lists {listing(unused)}, but no such log was given."
                )
        if swapped := [name for name in new if new[name] and name in before]:
            self._notes.append(
                f"Replaced {listing(swapped)}. Labels and participants were kept. "
                "The old poses are kept as a removed recording, which can be put back."
            )
        if parted := sorted((filmed.keys() - all_videos(self.stores).keys()) & {*swapped}):
            self._notes.append(
                f"The earlier video of {listing(parted)} stays with the old poses, as the new ones "
                "are from another log or another participant."
            )
        self._warnings += self.stores.participant_warnings(new)
        self._note_duplicates([name for name in new if new[name]])
        return ImportReport(
            sum(new.values()),
            len(new) - sum(new.values()),
            tuple(dict.fromkeys(self._notes)),
            tuple(dict.fromkeys(self._warnings)),
            tuple(self._guesses.values()),
            tuple(new),
        )

    def _find_index(self, sources: Sequence[Source]) -> Path | None:
        """Return the index table among the sources, if any. An export has one beside its tables."""
        paths = [s.path for s in sources if s.found and s.path.name.lower() == INDEX_NAME]
        try:
            if len(paths) == 1 and read_index(paths[0]):
                self._notes.append(f"Took participants and stages from {paths[0].name}.")
                return paths[0]
        except WorkbenchError as error:
            self._notes.append(f"Not used as an index: {error}")
        return None

    def _read(
        self, sources: Sequence[Source], rows: Mapping[str, Metadata], progress: Progress
    ) -> Iterator[Recording]:
        """Yield the logs' recordings, and finally check `details` and the collected labels."""
        listings = {}
        for log in inspect_each(
            sources,
            self.mapping,
            self._notes.append,
            progress,
            require_answers=True,
            remembered=partial(load_mapping, self.stores.database),
        ):
            if log.signature:
                self._answers[log.signature] = LogMapping.of(self.mapping, **log.remembered)
            self._warnings += log.warnings
            self._notes += log.notes
            for guess in log.guesses:
                self._guesses.setdefault((guess.topic, guess.what), guess)
            checksum = log.source.checksum() if log.source else ""
            for recording in log.recordings:
                new = self._with_details(recording, log, rows, checksum)
                self._checksums[new.name] = checksum
                if log.source:
                    self._logs[new.name] = log.source
                self._collect_labels(new, log, recording.name)
                listings[new.name] = Listing(new.name, "", None, "", new.duration, new.people, {})
                yield new
        if unknown := [key for key in self.details if key not in self._in_index]:
            raise not_found("log", unknown[0], self._in_index)
        checked_spans(self._spans, listings, self.stores.attitudes, self.add_values)

    def _with_details(
        self, recording: Recording, log: Inspection, rows: Mapping[str, Metadata], checksum: str
    ) -> Recording:
        """Return a recording with its final name, and its metadata from the index and `details`.

        An index row for a log that was split applies to each of its recordings. A name that the
        user typed wins over any name under which the file was imported before.
        """
        keys, name = (log.name, recording.name), recording.name
        listed = [row for key in keys if (row := row_for(rows, key))]
        tables = [*(rows[row] for row in listed), *(self.details.get(key, {}) for key in keys)]
        given = {key: value for table in tables for key, value in table.items()}
        name = str(given.pop(TRUE_NAME, name))
        typed = False
        for key in keys:
            if wanted := self.details.get(key, {}).get("name"):
                name = str(wanted) + recording.name.removeprefix(key)
                given.pop("name", None)
                typed = True
        if name != recording.name:
            given.setdefault(FIRST_NAME, recording.name)
        described = replace(recording, name=name, metadata=given)
        store = self.stores.recordings
        name = name if typed else store.existing_name(described, checksum)
        # What was only guessed from the log must not undo what a person has set since.
        earlier = store.listings()[name].metadata if name in store else {}
        guessed = {
            k: v for k, v in recording.metadata.items() if k != "participant" or k not in earlier
        }
        described = replace(described, name=name, metadata=guessed | given)
        self._in_index |= dict.fromkeys([*keys, described.name, *listed], bool(listed))
        return described

    def _collect_labels(self, recording: Recording, log: Inspection, read_as: str) -> None:
        """Add a recording's label columns to `_spans`. `read_as` is its name within the log."""
        stores = self.stores
        for tier in log.tiers[read_as]:
            known = recording.name in stores.recordings and tier.name in stores.attitudes
            if known and current_spans(stores, tier.name, recording.name, None):
                self._notes.append(
                    f"{recording.name} has labels for {tier.name}, so its column was not read."
                )
                continue
            person = choose_person(recording.name, recording.people, None)
            self._spans += [
                Span(recording.name, person, tier.name, start, mark.end, mark.text, None)
                for mark in tier.marks
                if mark.end > (start := max(mark.start, 0))
            ]

    def _note_duplicates(self, names: list[str]) -> None:
        """Add a note for each named recording whose poses are the same as another's."""
        listings, first = self.stores.recordings.listings(), dict[str, str]()
        for name in [*(name for name in listings if name not in names), *names]:
            original = first.setdefault(listings[name].digest, name)
            if original != name and name in names:
                self._notes.append(f"{name} has exactly the poses of {original}. Is it a copy?")
