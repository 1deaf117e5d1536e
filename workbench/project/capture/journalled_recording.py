"""Writes a live recording to a journal on disk, so that a crash loses only its last second."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from workbench.errors import StorageError, WorkbenchError, checked_name, warn
from workbench.formats.context_file import with_context
from workbench.formats.files import read_bytes, take_lock
from workbench.labels.history import Subject
from workbench.live.journal import PROPS, Journal, read_motion, read_notes
from workbench.motion.context import MAX_AUDIO_BYTES, Audio
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.motion.resampling import untracked_seconds
from workbench.motion.signals import with_events_from_channels
from workbench.project.labelling.labels import edit_labels
from workbench.project.storage.paths import files_in, is_inside, project_path
from workbench.project.storage.recording_store import free_name
from workbench.project.storage.stores import Stores

FOLDER = "captures"
MAX_HOURS, MAX_CELLS = 2, 12_000_000
_JOURNAL_KEY, _PARTIAL = "capture", "partial"
_SYNC_SECONDS = 1
_SUFFIXES = (".rows", ".sound", ".lock")
"""The suffixes of a journal's files, apart from its `.notes` file."""


class JournalledRecording:
    """A recording in progress, which is written to a journal as it arrives.

    `save` copies the journal into the project, and `stop` also ends the recording. If the process
    dies first, `recover_recordings` adds what had arrived. Leaving a `with` block stops it.

    Attributes:
        name: The recording's name. Saving adds a number to it if the name is taken.
        seconds: How much has been recorded so far.
        problem: Why it has stopped taking poses, or "" if it has not.
        gaps: A sentence on how much of the last save has nobody tracked, if that is a second or
            more.
    """

    def __init__(self, stores: Stores, name: str) -> None:
        self.name = checked_name("recording", name)
        self.seconds, self.problem, self.gaps = 0.0, "", ""
        self._stores = stores
        self._stem = project_path(stores.path, FOLDER) / uuid.uuid4().hex
        self._saving, self._stopped = threading.Lock(), threading.Event()
        self._saved_name: str | None = None
        try:
            self._stem.parent.mkdir(exist_ok=True)
            self._file_lock = take_lock(self._stem.with_suffix(".lock"))
            self._journal = Journal(self._stem)
            self._journal.note(name=self.name)
        except OSError as error:
            raise StorageError(f"Could not record into {stores.path}: {error}.") from error
        threading.Thread(target=self._keep_synced, name="workbench-capture", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def save(self) -> str | None:
        """Save what has arrived so far into the project, and go on recording.

        Returns:
            The recording's name, or None if nobody has been seen yet.
        """
        with self._saving:
            return self._saved_name if self._stopped.is_set() else self._save(partial=True)

    def stop(self, partial: bool = False) -> str | None:
        """End the recording and save it into the project. Calling it again does nothing more.

        Args:
            partial: Whether to mark the recording as cut short, in its metadata.

        Returns:
            The recording's name, or None if nobody was seen.
        """
        with self._saving:
            if self._stopped.is_set():
                return self._saved_name
            self._stopped.set()
            try:
                self._save(partial or bool(self.problem))
                self._journal.close()
                self._stem.with_suffix(".notes").unlink()
            finally:
                self._journal.close()
                self._file_lock.release()
            _delete_journal(self._stem)
            return self._saved_name

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Guard a write to the journal: a failure or a size limit sets `problem`.

        What was written before is kept.
        """
        try:
            yield
        except (OSError, ValueError) as error:
            self.problem = f"Recording stopped, as it could not be written ({error})."
        if self.seconds > MAX_HOURS * 3600 or self._journal.cells > MAX_CELLS:
            limit = f"{MAX_HOURS} hours or {MAX_CELLS:,} poses"
            self.problem = f"Recording stopped at its limit of {limit}."

    def _save(self, partial: bool) -> str | None:
        if recording := _save_journal(self._stores, self._stem, partial):
            self.name = self._saved_name = recording.name
            self.gaps = _describe_gaps(recording, self._stores.rate)
        return self._saved_name

    def _keep_synced(self) -> None:
        while not self._stopped.wait(_SYNC_SECONDS):
            with suppress(OSError, ValueError):
                self._journal.sync()


def recover_recordings(stores: Stores, failed: set[str] | None = None) -> None:
    """Add to the project the recordings in journals whose processes have died.

    A journal that cannot be added is put in `failed`, and those in `failed` are not tried again.
    """
    failed = set() if failed is None else failed
    for notes in files_in(stores.path, FOLDER, "*.notes"):
        if (stem := notes.with_suffix("")).name in failed:
            continue
        try:
            for suffix in _SUFFIXES:
                project_path(stores.path, FOLDER, stem.with_suffix(suffix).name)
            lock = take_lock(stem.with_suffix(".lock"))
            try:
                _save_journal(stores, stem, partial=True)
                notes.unlink()
            finally:
                lock.release()
            _delete_journal(stem)
        except (TimeoutError, FileNotFoundError):
            continue
        except (WorkbenchError, OSError, LookupError, TypeError, ValueError) as error:
            failed.add(stem.name)
            warn(f"The unfinished recording {notes} could not be added: {error}")


def describe_unfinished(project: Path) -> str | None:
    """Return a message if the project has a journal that is in use or left over, or else None."""
    if not (notes := min(files_in(project, FOLDER, "*.notes"), default=None)):
        return None
    try:
        if (lock := notes.with_suffix(".lock")).exists() and is_inside(project, lock):
            take_lock(lock).release()
    except OSError:
        return "A live recording is under way. Stop it first."
    return (
        "A live recording was cut short. Opening the project adds it if it can be read. "
        f"If you still see this message, delete {Path(FOLDER, notes.stem)}.*"
    )


def _save_journal(stores: Stores, stem: Path, partial: bool) -> Recording | None:
    """Add or update a journal's recording and labels. Return it, or None if nobody is in it yet.

    An earlier save is found by the journal's key in its metadata, so it may have been renamed.
    """
    (time, actors), notes = read_motion(stem), read_notes(stem)
    props = actors.pop(PROPS, Actor({}))
    if len(time) < 2 or not actors.keys() - {CHARACTER}:
        return None
    listings = stores.recordings.listings()
    name = next(
        (n for n, row in listings.items() if row.metadata.get(_JOURNAL_KEY) == stem.name), None
    )
    metadata: dict[str, Any] = {_JOURNAL_KEY: stem.name} | ({_PARTIAL: True} if partial else {})
    if name is None:
        wanted = next(note["name"] for note in notes if "name" in note)
        name = free_name(wanted, stores.recordings.used_names())
        metadata |= [note["metadata"] for note in notes if "metadata" in note][-1]
    recording = Recording(name, time - time[0], actors, metadata=metadata)
    whole = with_events_from_channels(_with_context_notes(recording, props, stem, notes))
    stores.recordings.add([whole], growing=True)
    if not partial:
        stores.recordings.describe(name, {_PARTIAL: None})
    _add_labels(stores, stem, notes, recording)
    return recording


def _describe_gaps(recording: Recording, rate: float) -> str:
    if (seconds := untracked_seconds(recording, rate)) < 1:
        return ""
    return f"{seconds:.0f} of its {recording.duration:.0f} s are gaps, in which nobody is tracked."


def _with_context_notes(
    recording: Recording, props: Actor, stem: Path, notes: list[dict[str, Any]]
) -> Recording:
    """Return the recording with the room, props, events, subtitles and sound in a journal's notes.

    A subtitle lasts until its own end, the next subtitle, or the end of the recording.
    """
    setting = next((note for note in notes if "context" in note), None)
    if setting is None:
        return recording
    subtitles, last = [note["subtitle"] for note in notes if "subtitle" in note], recording.duration
    limits = [*(one["start"] for one in subtitles[1:]), last]
    pairs = zip(subtitles, limits, strict=False)
    cut = [one | {"end": min(one["end"], end, last)} for one, end in pairs]
    described = setting["context"] | {
        "subtitles": [one for one in cut if one["start"] < one["end"]],
        "events": [n["event"] for n in notes if "event" in n and n["event"]["time"] <= last],
    }
    tracks = [props.parts[prop["name"]] for prop in described["props"]]
    recording = with_context(recording, described, tracks)
    if setting["sound"]:
        audio = Audio(read_bytes(stem.with_suffix(".sound"), MAX_AUDIO_BYTES), setting["sound"])
        recording = replace(recording, context=replace(recording.context, audio=audio))
    return recording


def _add_labels(
    stores: Stores, stem: Path, notes: list[dict[str, Any]], recording: Recording
) -> None:
    """Save the labels that were held, and the moments that were marked, during a recording.

    Each stretch is saved only once, so that it does not cover corrections that were made since.
    """
    holds = [note for note in notes if "held" in note]
    moments = [note for note in notes if "marked" in note]
    saved = {note["saved_moment"] for note in notes if "saved_moment" in note}
    done = {note["labelled"]: note["until"] for note in notes if "labelled" in note}
    journal, attitudes = Journal(stem), stores.attitudes.by_id()
    try:
        for number, note in enumerate(holds):
            key, actor, value, annotator = note["held"]
            later = (other["since"] for other in holds[number + 1 :] if other["held"][1] == actor)
            start = done.get(number, note["since"])
            end = min(next(later, recording.duration), recording.duration)
            if value is not None and start < end and actor in recording.people:
                subject, attitude = stores.subject(recording.name, actor), attitudes[key]
                change = start, end, attitude.values[value]
                edit_labels(stores, subject, attitude.name, [change], annotator)
                journal.note(labelled=number, until=end)
        for number, note in enumerate(moments):
            key, actor, value, annotator = note["marked"]
            if number not in saved and actor in recording.people:
                time, attitude = min(note["since"], recording.duration), attitudes[key]
                subject = Subject(recording.name, actor)
                moment = time, time, None if value is None else attitude.values[value]
                edit_labels(stores, subject, attitude.name, [moment], annotator)
                journal.note(saved_moment=number)
    finally:
        journal.close()


def _delete_journal(stem: Path) -> None:
    for suffix in _SUFFIXES:
        with suppress(OSError):
            stem.with_suffix(suffix).unlink()
