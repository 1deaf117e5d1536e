"""Erases a participant from a project permanently.

One transaction deletes their rows and records which files are still to be deleted. The backups,
those files and the database's free pages are cleared next. If that is interrupted, opening the
project finishes it.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.detectors.external.stored_graph import clear_loaded_graphs
from workbench.errors import InputError, NotFoundError, StorageError, listing
from workbench.formats.media import is_video
from workbench.project.capture.journalled_recording import describe_unfinished
from workbench.project.maintenance.erased_models import forget_in_models, models_that_saw
from workbench.project.maintenance.restoring import adopt_newer_files
from workbench.project.maintenance.similar_names import near_misses
from workbench.project.modelling.feature_cache import clear_cached_features
from workbench.project.storage import backups, scratch
from workbench.project.storage.asset_store import (
    ASSETS,
    Asset,
    AssetChange,
    delete_assets_of,
    select_assets,
)
from workbench.project.storage.catalogue import BACKUPS
from workbench.project.storage.database import Database
from workbench.project.storage.file_store import FileStore
from workbench.project.storage.model_store import FOLD_SUFFIX
from workbench.project.storage.paths import is_inside
from workbench.project.storage.recording_rows import Listing, select_listings
from workbench.project.storage.stray_files import ABANDONED_SECONDS, files_being_erased, stray_files

CUT_SHORT = "An erasure had been cut short. It is finished now."
_IN_JSON_LIST = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Erasure:
    """What `Project.erase_participant` erased, or would erase in a dry run.

    Attributes:
        recordings: The names of the participant's recordings, including removed ones.
        edits: How many label edits those recordings had.
        models: The models that were trained on the participant. Train new models, and then delete
            the listed models.
        notes: Messages about any of the participant's data that may remain.
        videos: How many videos those recordings had.
    """

    recordings: tuple[str, ...]
    edits: int
    models: tuple[str, ...]
    notes: tuple[str, ...] = ()
    videos: int = 0


def erase(database: Database, participant: str, really: bool, just_finished: bool) -> Erasure:
    """Erase a participant's recordings, videos and labels, and return what was erased.

    Args:
        database: The project's database.
        participant: The participant's exact name.
        really: If False, nothing changes, and the result says what would be erased.
        just_finished: Whether opening the project finished an interrupted erasure. That may have
            been of this participant, so it is then no error if they are not found.
    """
    if really:
        database.check_writable()
        # The backups are about to be deleted, so the database must be sound and up to date.
        database.check_integrity()
        backups.check_not_replaced(database)
        adopt_newer_files(database)
        just_finished |= finish_erasure(database) is not None
    with database.reading() as connection:
        erasure = _preview(connection, participant)
    if not erasure.recordings:
        # No other name is suggested, since a slip here would erase the wrong person.
        nobody = f"There is no participant called {participant!r}."
        if just_finished:
            return Erasure((), 0, (), (f"{CUT_SHORT} {nobody}", *erasure.notes))
        raise NotFoundError(
            " ".join([nobody, "They may have been erased already.", *erasure.notes])
        )
    set_aside = listing((file.name for file in backups.set_aside_files(database.folder)), 40)
    if not really:
        if videos := _stray_videos(database):
            erasure = replace(
                erasure, notes=(*erasure.notes, _stray_note("Erasing deletes", videos))
            )
        warning = (
            f"Erasing also deletes the databases that were set aside in {BACKUPS}/: {set_aside}. "
            "They may have labels of other people that are nowhere else. If you need those, "
            "recover them first."
        )
        return replace(erasure, notes=(*erasure.notes, warning)) if set_aside else erasure
    if problem := describe_unfinished(database.folder):
        raise InputError(f"Nothing was erased, as one more recording may be of them. {problem}")
    with database.writing("recordings", "labels", "models", "assets", "erasures") as connection:
        erasure = _preview(connection, participant)
        _delete_rows(connection, participant)
    notes = [*erasure.notes, *(finish_erasure(database) or ())]
    if set_aside and not backups.set_aside_files(database.folder):
        notes.append(f"The databases that had been set aside were deleted too: {set_aside}.")
    return replace(erasure, notes=tuple(notes))


def finish_erasure(database: Database) -> list[str] | None:
    """Delete an erasure's files and the old backups, and compact the database.

    Every step can safely be repeated. Return notes on what is left, or None if no erasure was
    unfinished.
    """
    with database.reading() as connection:
        if not (files := files_being_erased(connection)):
            return None
    database.check_integrity()
    project = database.folder
    clear_cached_features()
    clear_loaded_graphs()
    left = backups.delete_all(database) + scratch.remove_all(project)
    for file in files:
        FileStore(project, file.parent.name).remove([file.name])
    left += [project / file for file in files if (project / file).is_file()]
    left += [project / BACKUPS] * (not is_inside(project, project / BACKUPS))
    notes = list(_remove_strays(database))
    if left:
        names = listing((path.relative_to(project) for path in left), 40)
        notes.append(
            "These may hold something of theirs, and are not the workbench's own or could not be "
            f"deleted: {names}."
        )
    try:
        database.compact()
    except StorageError as error:
        notes.append(f"Their rows were overwritten, but the database was not rewritten. {error}")
    # This write also makes the new backups. On a full disk, it waits for the next opening.
    with suppress(StorageError), database.writing() as connection:
        connection.execute("DELETE FROM erased_files")
    return notes


def _split_recordings(
    connection: sqlite3.Connection, participant: str
) -> tuple[list[Listing], list[Listing]]:
    """Return the participant's recordings, and everyone else's.

    Replaced poses that name no participant go with the recording that had them.
    """
    every = select_listings(connection)
    keys = {f.key for f in every if f.participant == participant}
    keys |= {f.key for f in every if f.replaced in keys and "participant" not in f.metadata}
    return [f for f in every if f.key in keys], [f for f in every if f.key not in keys]


def _preview(connection: sqlite3.Connection, participant: str) -> Erasure:
    """Return what erasing a participant would delete, without changing anything."""
    theirs, others = _split_recordings(connection, participant)
    keys = json.dumps([row.key for row in theirs])
    query = f"SELECT count(*) FROM history WHERE recording {_IN_JSON_LIST}"
    [(edits,)] = connection.execute(query, (keys,))
    videos = select_assets(connection, "video")
    return Erasure(
        tuple(dict.fromkeys(row.name for row in theirs)),
        edits,
        tuple(models_that_saw(connection, theirs).values()),
        (
            *near_misses(connection, participant, theirs, others),
            *_avatar_notes(connection, theirs, others),
        ),
        sum(video.recording in {row.key for row in theirs} for video in videos),
    )


def _delete_rows(connection: sqlite3.Connection, participant: str) -> None:
    """Delete a participant's rows and all folds, and list their files in `erased_files`."""
    theirs, others = _split_recordings(connection, participant)
    connection.execute("PRAGMA secure_delete = ON")
    forget_in_models(connection, theirs, others)
    # The answers to an import may name trackers after people, in any spelling.
    connection.execute("DELETE FROM mappings")
    # A recording that was deleted for good has no file, but its row still marks the erasure.
    files = [("recordings", name) for row in theirs for name in row.files or ["none"]]
    files += [(ASSETS, name) for name in delete_assets_of(connection, {row.key for row in theirs})]
    for avatar, actors in _their_avatars(connection, theirs, others):
        AssetChange(connection).update(avatar, {"actors": actors})
    folds = connection.execute("DELETE FROM folds RETURNING 'models', file").fetchall()
    connection.executemany("INSERT INTO erased_files VALUES (?, ?)", files + folds)
    keys = json.dumps([row.key for row in theirs])
    connection.execute(f"DELETE FROM history WHERE recording {_IN_JSON_LIST}", (keys,))
    connection.execute(f"DELETE FROM recordings WHERE id {_IN_JSON_LIST}", (keys,))


def _their_avatars(
    connection: sqlite3.Connection, theirs: list[Listing], others: list[Listing]
) -> Iterator[tuple[Asset, list[object]]]:
    """Yield each avatar of an actor who is only in `theirs`, with its other actors."""
    gone = {name for row in theirs for name in row.people} - {"user"}
    gone -= {name for row in others for name in row.people}
    for avatar in select_assets(connection, "avatar"):
        actors = avatar.settings.get("actors")
        if isinstance(actors, list) and gone.intersection(map(str, actors)):
            yield avatar, [actor for actor in actors if str(actor) not in gone]


def _avatar_notes(
    connection: sqlite3.Connection, theirs: list[Listing], others: list[Listing]
) -> list[str]:
    return [
        f"The avatar {avatar.name} was theirs. It stays, so remove it if it looks like them."
        for avatar, _ in _their_avatars(connection, theirs, others)
    ]


def _stray_videos(database: Database) -> list[Path]:
    """Return the videos that have no row, as after a restore, and those that are half copied."""
    with database.reading() as connection:
        strays = stray_files(database.folder, connection, 0)
    in_assets = (file for file in strays if file.parent.name == ASSETS)
    return [file for file in in_assets if is_video(file.name) or file.suffix == ".part"]


def _stray_note(start: str, videos: list[Path]) -> str:
    return (
        f"{start} the project's copies of videos that belong to no recording, as they may show "
        f"this person: {listing((Path(ASSETS, file.name) for file in videos), 40)}."
    )


def _remove_strays(database: Database) -> Iterator[str]:
    """Delete the folds, videos and half-written files that have no row.

    Any other file without a row may be someone's work, so it is kept, and a note on it is yielded.
    """
    project, videos = database.folder, _stray_videos(database)
    FileStore(project, ASSETS).remove(file.name for file in videos)
    if deleted := [file for file in videos if not file.exists()]:
        yield _stray_note("The erasure also deleted", deleted)
    with database.reading() as connection:
        old = set(stray_files(project, connection, ABANDONED_SECONDS))
        strays = stray_files(project, connection, 0)
    for file in strays:
        if file.name.endswith(FOLD_SUFFIX) or (file.suffix == ".part" and file in old):
            with suppress(OSError):
                file.unlink()
    if left := [file.relative_to(project) for file in strays if file.exists()]:
        yield (
            "These files belong to no recording or model, so it is not known whose they are: "
            f"{listing(left, 40)}. They were kept. `workbench restore` adds the recordings among "
            "them to the project, where you can look at them."
        )
