"""`Project`'s calls that add, change and export recordings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace as changed
from pathlib import Path

from workbench.errors import InputError, StorageError, case_warnings, warn
from workbench.formats.archive import zip_bytes
from workbench.formats.files import PathLike, check_place, write_whole
from workbench.formats.outputs import write_output
from workbench.formats.recording_files import plain_files
from workbench.logs.mapping import LogMapping, MappingLike
from workbench.logs.readers.sources import Source, found_sources
from workbench.motion.recording import Metadata, Recording
from workbench.progress import Progress, each, silent
from workbench.project.importing.import_report import ImportReport
from workbench.project.importing.recording_import import RecordingImport
from workbench.project.storage.stores import Stores, as_list


class RecordingCalls(Stores):
    def import_recordings(
        self,
        paths: PathLike | Source | Iterable[PathLike | Source],
        *,
        axes: str | None = None,
        mapping: MappingLike = None,
        index: PathLike | None = None,
        details: Mapping[str, Metadata] | None = None,
        sensor_height: float | None = None,
        sensor_tilt: float | None = None,
        replace: bool = False,
        add_values: bool = False,
        progress: Progress = silent,
    ) -> ImportReport:
        """Add plain tables or games' logs: files, folders or zips. All or nothing.

        `axes`, `mapping` and the sensor are as in `read_recording`. Metadata comes from `index`,
        and from `details`, which is keyed by a log's name and may also give it another `name`.
        `add_values` lets a mapping's label columns add values to an attitude.
        """
        given = LogMapping.of(
            mapping, axes=axes, sensor_height=sensor_height, sensor_tilt=sensor_tilt
        )
        self._database.check_writable()
        if not all(isinstance(its, Mapping) for its in (details or {}).values()):
            raise InputError('Give details like {"walk": {"participant": "P01"}}.')

        def labelled(recording: str, attitude: str) -> bool:
            if attitude not in self.attitudes:
                return False
            with self._labels.reading() as history:
                key = self.attitudes.find(attitude)[0]
                return any(
                    s.recording == recording and history.pieces(key, s)
                    for s in history.subjects(key)
                )

        listed = as_list(paths)
        adding = RecordingImport(
            self.recordings, given, details or {}, replace, self.attitudes, labelled, add_values
        )
        with found_sources([path for path in listed if not isinstance(path, Source)]) as sources:
            sources += [source for source in listed if isinstance(source, Source)]
            report = adding.run(sources, index, progress)
        if not adding.spans:
            return report
        labels = self._import_spans(adding.spans, add_values=add_values)
        told = f"Spans taken from label columns: {labels.added:,}."
        return changed(
            report, notes=(*report.notes, told, *labels.notes), attitudes=labels.attitudes
        )

    def add_recordings(
        self, recordings: Recording | Iterable[Recording], *, replace: bool = False
    ) -> None:
        """Add recordings that are already in memory. All or nothing."""
        several = [recordings] if isinstance(recordings, Recording) else recordings
        self._warn_of_case(self.recordings.add(several, replacing=replace))

    def rename_recording(self, recording: str, name: str) -> None:
        """Its labels go with it, and models still know that they have seen it."""
        self.recordings.rename(recording, name)

    def describe_recording(self, recording: str, /, **metadata: str | float | bool | None) -> None:
        """Set its `participant`, `stage` or any other metadata. None takes one away."""
        self.recordings.describe(recording, metadata)
        if "participant" in metadata:
            self._warn_of_case([recording])

    def remove_recordings(self, recordings: str | Iterable[str]) -> None:
        """Take recordings and their labels out of use, until `restore_recording` puts them back."""
        self.recordings.remove([recordings] if isinstance(recordings, str) else list(recordings))

    def removed_recordings(self) -> list[str]:
        """Return the names that `restore_recording` and `purge_recordings` take."""
        return list(self.recordings.removed())

    def purge_recordings(self, recordings: str | Iterable[str]) -> None:
        """Delete the poses of removed recordings for good, to free the disk.

        Their labels still return if the same files are imported again.
        """
        self.recordings.purge([recordings] if isinstance(recordings, str) else list(recordings))

    def restore_recording(self, recording: str) -> str:
        """Put back a removed recording with its labels, or the poses that an import replaced.

        Return its name, which has a number added if another recording has taken the old one.
        """
        return self.recordings.put_back(recording)

    def export_recordings(
        self,
        path: PathLike,
        recordings: str | Sequence[str] | None = None,
        *,
        progress: Progress = silent,
    ) -> int:
        """Write plain tables and an index to a `.zip`, or an empty folder. Gives how many."""
        recordings = [recordings] if isinstance(recordings, str) else recordings
        path, names = Path(path), list(self.recordings if recordings is None else recordings)
        if not names:
            raise InputError(f"The project at {self.path} has no recordings to export.")
        listings, written = [self.recordings.listing(name) for name in names], list[str]()

        def readable() -> Iterator[Recording]:
            for one in self.recordings.readable(each(listings, "Exporting", progress), audio=True):
                written.append(one.name)
                yield one

        files = plain_files(readable())
        if path.suffix.lower() == ".zip":
            check_place(path, [".zip"])
            write_output(path, zip_bytes(files))
            return len(written)
        if path.suffix.lower() in (".csv", ".tsv") or (
            path.exists() and not _is_empty_folder(path)
        ):
            raise InputError(
                f"Recordings go to a .zip, or to a new or empty folder. {path} is neither."
            )
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"Could not make {path}: {error.strerror}.") from error
        for name, data in files:
            write_whole(path / name, data)
        return len(written)

    def _warn_of_case(self, recordings: Iterable[str]) -> None:
        participants = self.recordings.participants()
        changed = [participants[name] for name in recordings if name in participants]
        for text in case_warnings("participant", participants.values(), changed):
            warn(text)


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())
