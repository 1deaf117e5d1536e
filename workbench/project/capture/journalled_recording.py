"""A recording on its way into a project, kept in a journal so that a crash loses only its end."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from workbench.errors import StorageError, WorkbenchError, checked_name
from workbench.formats.context_file import with_context
from workbench.formats.files import read_bytes, take_lock
from workbench.live.journal import PROPS, Journal, read_motion, read_notes
from workbench.motion.context import MAX_AUDIO_BYTES, Audio
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.motion.resampling import untracked_seconds
from workbench.project.labelling.labels import LabelCalls
from workbench.project.storage.paths import files_in, is_inside, project_path
from workbench.project.storage.recording_store import free_name

FOLDER = "captures"
MAX_HOURS, MAX_CELLS = 2, 12_000_000
_KEY, _PARTIAL = "capture", "partial"
_SYNC_SECONDS = 1
_SUFFIXES = (".rows", ".sound", ".lock")
"""A journal's other files, beside its `.notes`."""
_log = logging.getLogger("workbench")


class JournalledRecording:
    """`save` brings the project's recording up to date, and `stop` ends it. If neither is reached,
    `recover` finds what had arrived. `problem` says why it has stopped taking poses, and
    `gaps` says how much of what was last saved has nobody tracked, if that is a second or more.
    """

    def __init__(self, project: LabelCalls, name: str) -> None:
        self.name = checked_name("recording", name)
        self.seconds, self.problem, self.gaps = 0.0, "", ""
        self._project = project
        self._stem = project_path(project.path, FOLDER) / uuid.uuid4().hex
        self._saving, self._stopped = threading.Lock(), threading.Event()
        self._outcome: str | None = None
        try:
            self._stem.parent.mkdir(exist_ok=True)
            self._claim = take_lock(self._stem.with_suffix(".lock"))
            self._journal = Journal(self._stem)
            self._journal.note(name=self.name)
        except OSError as error:
            raise StorageError(f"Could not record into {project.path}: {error}.") from error
        threading.Thread(target=self._keep_synced, name="workbench-capture", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def save(self) -> str | None:
        """Gives the recording's name, or None if nobody has been seen yet."""
        with self._saving:
            return self._outcome if self._stopped.is_set() else self._fold(partial=True)

    def stop(self, partial: bool = False) -> str | None:
        with self._saving:
            if self._stopped.is_set():
                return self._outcome
            self._stopped.set()
            try:
                self._fold(partial or bool(self.problem))
                self._journal.close()
                self._stem.with_suffix(".notes").unlink()
            finally:
                self._journal.close()
                self._claim.release()
            _discard(self._stem)
            return self._outcome

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A failure or a limit ends the recording, and leaves what it has."""
        try:
            yield
        except (OSError, ValueError) as error:
            self.problem = f"Recording stopped, as it could not be written ({error})."
        if self.seconds > MAX_HOURS * 3600 or self._journal.cells > MAX_CELLS:
            self.problem = (
                f"Recording stopped at its limit of {MAX_HOURS} hours or {MAX_CELLS:,} poses."
            )

    def _fold(self, partial: bool) -> str | None:
        recording = _fold(self._project, self._stem, partial)
        if recording:
            self.name = self._outcome = recording.name
            self.gaps = _describe_gaps(recording, self._project.rate)
        return self._outcome

    def _keep_synced(self) -> None:
        while not self._stopped.wait(_SYNC_SECONDS):
            with suppress(OSError, ValueError):
                self._journal.sync()


def recover(project: LabelCalls, failed: set[str] | None = None) -> None:
    """Add what any journal's process left behind. Those in `failed` are not tried again."""
    failed = set() if failed is None else failed
    for notes in files_in(project.path, FOLDER, "*.notes"):
        if (stem := notes.with_suffix("")).name in failed:
            continue
        try:
            for suffix in _SUFFIXES:
                project_path(project.path, FOLDER, stem.with_suffix(suffix).name)
            claim = take_lock(stem.with_suffix(".lock"))
            try:
                _fold(project, stem, partial=True)
                notes.unlink()
            finally:
                claim.release()
            _discard(stem)
        except (TimeoutError, FileNotFoundError):
            continue
        except (WorkbenchError, OSError, LookupError, TypeError, ValueError) as error:
            failed.add(stem.name)
            _log.warning("The unfinished recording %s could not be added: %s", notes, error)


def unfinished(project: Path) -> str | None:
    """What to say of the first journal there: that it is still being written, or is left over."""
    if not (notes := min(files_in(project, FOLDER, "*.notes"), default=None)):
        return None
    try:
        if (lock := notes.with_suffix(".lock")).exists() and is_inside(project, lock):
            take_lock(lock).release()
    except OSError:
        return "A live recording is under way. Stop it first."
    return (
        "A live recording was cut short. Opening the project adds it if it can be read. "
        f"If this is still said after that, delete {Path(FOLDER, notes.stem)}.*"
    )


def _fold(project: LabelCalls, stem: Path, partial: bool) -> Recording | None:
    """Bring the project up to date with a journal. It is known by its key, whatever its name."""
    (time, actors), notes = read_motion(stem), read_notes(stem)
    props = actors.pop(PROPS, Actor({}))
    if len(time) < 2 or not actors.keys() - {CHARACTER}:
        return None
    listings = project.recordings.listings()
    name = next((n for n, found in listings.items() if found.metadata.get(_KEY) == stem.name), None)
    metadata: dict[str, Any] = {_KEY: stem.name} | ({_PARTIAL: True} if partial else {})
    if name is None:
        wanted = next(note["name"] for note in notes if "name" in note)
        name = free_name(wanted, project.recordings.has_had)
        metadata |= [note["metadata"] for note in notes if "metadata" in note][-1]
    recording = Recording(name, time - time[0], actors, metadata=metadata)
    project.recordings.add([_in_context(recording, props, stem, notes)], growing=True)
    if not partial:
        project.recordings.describe(name, {_PARTIAL: None})
    _add_labels(project, stem, notes, recording)
    return recording


def _describe_gaps(recording: Recording, rate: float) -> str:
    if (seconds := untracked_seconds(recording, rate)) < 1:
        return ""
    return f"{seconds:.0f} of its {recording.duration:.0f} s are gaps, in which nobody is tracked."


def _in_context(
    recording: Recording, props: Actor, stem: Path, notes: list[dict[str, Any]]
) -> Recording:
    """A subtitle lasts until its own end, the next one, or the end of the recording."""
    setting = next((note for note in notes if "context" in note), None)
    if setting is None:
        return recording
    said, last = [note["subtitle"] for note in notes if "subtitle" in note], recording.duration
    limits = [*(one["start"] for one in said[1:]), last]
    cut = [
        one | {"end": min(one["end"], end, last)} for one, end in zip(said, limits, strict=False)
    ]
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
    project: LabelCalls, stem: Path, notes: list[dict[str, Any]], recording: Recording
) -> None:
    """Each stretch goes in once, so that it does not cover what has been mended since."""
    holds = [note for note in notes if "held" in note]
    done = {note["labelled"]: note["until"] for note in notes if "labelled" in note}
    journal, attitudes = Journal(stem), project.attitudes.by_id()
    try:
        for number, note in enumerate(holds):
            key, actor, place, annotator = note["held"]
            later = (other["since"] for other in holds[number + 1 :] if other["held"][1] == actor)
            start = done.get(number, note["since"])
            end = min(next(later, recording.duration), recording.duration)
            if place is not None and start < end and actor in recording.people:
                span = attitudes[key].name, start, end, attitudes[key].values[place]
                project.label(recording.name, *span, annotator=annotator, actor=actor)
                journal.note(labelled=number, until=end)
    finally:
        journal.close()


def _discard(stem: Path) -> None:
    for suffix in _SUFFIXES:
        with suppress(OSError):
            stem.with_suffix(suffix).unlink()
