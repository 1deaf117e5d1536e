"""Brings recordings into a project. An import is all or nothing."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.errors import InputError, WorkbenchError, case_warnings, listing, not_found
from workbench.formats.files import PathLike
from workbench.formats.index_table import read_index
from workbench.formats.recording_files import INDEX_NAME, TRUE_NAME
from workbench.labels.attitude import Attitude
from workbench.labels.spans import Span
from workbench.logs.findings import Guess
from workbench.logs.inspection import Inspection
from workbench.logs.mapping import LogMapping
from workbench.logs.readers.sources import Source
from workbench.logs.reading import inspect_each
from workbench.motion.recording import Metadata, Recording, choose_person
from workbench.progress import Progress
from workbench.project.importing.import_report import ImportReport
from workbench.project.importing.label_import import checked_spans
from workbench.project.storage.recording_rows import FIRST_NAME, Listing
from workbench.project.storage.recording_store import RecordingStore


@dataclass
class RecordingImport:
    """`details` has metadata by log or by recording, in which `name` renames it.

    Once it has run, `spans` holds the labels that were logged along with the poses, checked against
    `attitudes`. Those of a recording and attitude that are `labelled` already are left as they are.
    """

    store: RecordingStore
    mapping: LogMapping
    details: Mapping[str, Metadata]
    replacing: bool
    attitudes: Mapping[str, Attitude]
    labelled: Callable[[str, str], bool]
    add_values: bool
    spans: list[Span] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)
    _warnings: list[str] = field(default_factory=list)
    _guesses: dict[tuple[str, str], Guess] = field(default_factory=dict)
    _listed: dict[str, bool] = field(default_factory=dict)
    _checksums: dict[str, str] = field(default_factory=dict)

    def run(
        self, sources: Sequence[Source], index: PathLike | None, progress: Progress
    ) -> ImportReport:
        index = index or self._index_among(sources)
        rows = read_index(index) if index is not None else {}
        logs = [s for s in sources if not (index and s.found and s.path.samefile(index))]
        before = self.store.listings()
        try:
            read = self._read(logs, rows, progress)
            new = self.store.add(read, replacing=self.replacing, sources=self._checksums)
        except InputError as error:
            problem = str(error).removesuffix(" Nothing was imported.")
            raise InputError(f"{problem}\nNothing was imported.") from None
        if index is not None:
            if absent := [name for name in new if not self._listed[name]]:
                self._notes.append(f"{Path(index).name} has no row for {listing(absent)}.")
            if spare := sorted(rows.keys() - self.store.listings().keys() - self._listed.keys()):
                self._notes.append(
                    f"{Path(index).name} also lists {listing(spare)}, which were not given."
                )
        if swapped := [name for name in new if new[name] and name in before]:
            self._notes.append(
                f"Replaced {listing(swapped)}. Labels and participants were kept. "
                "The old poses are kept as a removed recording, which can be put back."
            )
        participants = self.store.participants()
        self._warnings += case_warnings(
            "participant", participants.values(), [participants[name] for name in new]
        )
        self._note_twins([name for name in new if new[name]])
        return ImportReport(
            sum(new.values()),
            len(new) - sum(new.values()),
            tuple(dict.fromkeys(self._notes)),
            tuple(dict.fromkeys(self._warnings)),
            tuple(self._guesses.values()),
            tuple(new),
        )

    def _index_among(self, sources: Sequence[Source]) -> Path | None:
        """An export has its index beside its tables."""
        found = [s.path for s in sources if s.found and s.path.name.lower() == INDEX_NAME]
        try:
            if len(found) == 1 and read_index(found[0]):
                self._notes.append(f"Took participants and stages from {found[0].name}.")
                return found[0]
        except WorkbenchError as error:
            self._notes.append(f"Not used as an index: {error}")
        return None

    def _read(
        self, sources: Sequence[Source], rows: Mapping[str, Metadata], progress: Progress
    ) -> Iterator[Recording]:
        listed = {}
        for found in inspect_each(
            sources, self.mapping, self._notes.append, progress, settled=True
        ):
            self._warnings += found.warnings
            self._notes += found.notes
            for guess in found.guesses:
                self._guesses.setdefault((guess.topic, guess.what), guess)
            checksum = _checksum_of(found.files)
            for recording in found.recordings:
                described = self._described(recording, found, rows, checksum)
                self._checksums[described.name] = checksum
                self._keep_labels(described, found, recording.name)
                listed[described.name] = Listing(
                    described.name, "", None, "", described.duration, described.people, {}
                )
                yield described
        if unknown := [key for key in self.details if key not in self._listed]:
            raise not_found("log", unknown[0], self._listed)
        checked_spans(self.spans, listed, self.attitudes, self.add_values)

    def _described(
        self, recording: Recording, log: Inspection, rows: Mapping[str, Metadata], checksum: str
    ) -> Recording:
        """A row for a log that was split counts for each of its takes.

        A name that the user typed wins, whatever the file was imported as before.
        """
        keys, name = (log.name, recording.name), recording.name
        given = {
            key: value
            for table in (rows, self.details)
            for k in keys
            for key, value in table.get(k, {}).items()
        }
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
        name = name if typed else self.store.present_name(described, checksum)
        # What was only guessed from the log must not undo what a person has set since.
        earlier = self.store.listings()[name].metadata if name in self.store else {}
        guessed = {
            k: v for k, v in recording.metadata.items() if k != "participant" or k not in earlier
        }
        described = replace(described, name=name, metadata=guessed | given)
        self._listed |= dict.fromkeys([*keys, described.name], any(key in rows for key in keys))
        return described

    def _keep_labels(self, recording: Recording, log: Inspection, read_as: str) -> None:
        for tier in log.tiers[read_as]:
            if self.labelled(recording.name, tier.name):
                self._notes.append(
                    f"{recording.name} has labels for {tier.name}, so its column was not read."
                )
                continue
            person = choose_person(recording.name, recording.people, None)
            self.spans += [
                Span(
                    recording.name, person, tier.name, max(mark.start, 0), mark.end, mark.text, None
                )
                for mark in tier.marks
                if mark.end > max(mark.start, 0)
            ]

    def _note_twins(self, names: list[str]) -> None:
        listings, first = self.store.listings(), dict[str, str]()
        for name in [*(name for name in listings if name not in names), *names]:
            twin = first.setdefault(listings[name].digest, name)
            if twin != name and name in names:
                self._notes.append(f"{name} has exactly the poses of {twin}. Is it a copy?")


def _checksum_of(files: Sequence[Path]) -> str:
    """Return each file's size and CRC. That tells logs apart, and is quicker than a hash."""
    contents = (file.read_bytes() for file in files)
    return " ".join(sorted(f"{len(data)}-{zlib.crc32(data):08x}" for data in contents))
