"""Writes a project's recordings and labels to files that other tools can read."""

from collections.abc import Iterator
from pathlib import Path

from workbench.errors import InputError, listing, warn
from workbench.formats.annotations.elan import eaf_bytes, in_milliseconds
from workbench.formats.archive import zip_bytes
from workbench.formats.delimited import write_table
from workbench.formats.files import PathLike, check_output_path, write_atomically
from workbench.formats.outputs import write_output
from workbench.formats.recording_files import plain_files
from workbench.labels.spans import Span
from workbench.motion.recording import Recording
from workbench.progress import Progress, with_progress
from workbench.project.labelling.labels import as_spans, current_spans, labels_table
from workbench.project.storage.paths import trying_to
from workbench.project.storage.stores import Stores
from workbench.project.world.videos import all_videos, sound_offset


def export_recordings(stores: Stores, path: Path, names: list[str], progress: Progress) -> int:
    """Write plain tables and an index to a zip or an empty folder, and return how many tables."""
    if not names:
        raise InputError(f"The project at {stores.path} has no recordings to export.")
    listings, written = [stores.recordings.listing(name) for name in names], list[str]()

    if filmed := [name for name in all_videos(stores) if name in names]:
        warn(f"An export has no videos, so those of {listing(filmed)} are left out.")
    if moved := [one.name for one in listings if one.audio_file and sound_offset(stores, one.name)]:
        warn(f"The sounds of {listing(moved)} are exported without their offsets.")

    def readable() -> Iterator[Recording]:
        """Yield the recordings that are not damaged, one at a time, and note their names."""
        for one in stores.recordings.readable(
            with_progress(listings, "Exporting", progress), audio=True
        ):
            written.append(one.name)
            yield one

    files = plain_files(readable())
    if path.suffix.lower() == ".zip":
        check_output_path(path, [".zip"])
        write_output(path, zip_bytes(files))
        return len(written)
    occupied = any(path.iterdir()) if path.is_dir() else path.exists()
    if occupied or path.suffix.lower() in (".csv", ".tsv"):
        raise InputError(
            f"Recordings go to a .zip, or to a new or empty folder. {path} is neither."
        )
    with trying_to(f"make {path}"):
        path.mkdir(parents=True, exist_ok=True)
    for name, data in files:
        write_atomically(path / name, data)
    return len(written)


def export_labels(stores: Stores, path: PathLike, recording: str | None) -> int:
    """Write the current labels as a table or an ELAN file, and return the number of spans."""
    check_output_path(path, [".csv", ".tsv", ".eaf"])
    # The spans on an ELAN tier may not overlap.
    for_elan = Path(path).suffix.lower() == ".eaf"
    spans = current_spans(stores, None, recording, None, whole=not for_elan)
    if not for_elan:
        table = labels_table(stores, [*_covered_test_spans(stores, recording), *spans])
        write_table(table, path)
        return len(table)
    names = [recording] if recording else sorted({span.recording for span in spans})
    if len(names) != 1:
        have = f"{listing(names)} have labels" if names else "none has labels"
        raise InputError(
            f"An ELAN file holds one recording, and {have}. Name one with --recording."
        )
    values = {attitude.name: attitude.values for attitude in stores.attitudes.values()}
    spans = in_milliseconds(spans)
    write_output(Path(path), eaf_bytes(names[0], spans, values))
    return len(spans)


def _covered_test_spans(stores: Stores, recording: str | None) -> list[Span]:
    """Return the test labels that later edits have covered.

    An export must include them, or a project that imports it would train on those moments.
    """
    with stores.labels.reading() as history:
        return [
            span
            for key, attitude in stores.attitudes.by_id().items()
            for subject in sorted(history.subjects(key))
            if recording in (None, subject.recording)
            for piece in history.test_set(key, subject)
            if piece not in history.pieces(key, subject)
            for span in as_spans(subject, attitude, [piece])
        ]
