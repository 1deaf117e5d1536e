"""Takes a participant out of a project for good.

One transaction deletes their rows and notes which files are still to go. The backups, the files
and the database's free pages follow. If that is cut short, opening the project finishes it.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from workbench.errors import InputError, NotFoundError, StorageError, listing
from workbench.project.capture.journalled_recording import unfinished
from workbench.project.maintenance.erased_models import forget_in_models, models_that_saw
from workbench.project.maintenance.restoring import adopt_newer_files
from workbench.project.maintenance.similar_names import near_misses
from workbench.project.modelling.feature_cache import clear_cached_features
from workbench.project.storage import backups, scratch
from workbench.project.storage.catalogue import BACKUPS
from workbench.project.storage.database import Database
from workbench.project.storage.file_store import FileStore
from workbench.project.storage.model_store import FOLD_SUFFIX
from workbench.project.storage.paths import is_inside
from workbench.project.storage.recording_rows import Listing, select_listings
from workbench.project.storage.stray_files import ABANDONED_SECONDS, files_being_erased, stray_files

CUT_SHORT = "An erasure had been cut short. It is finished now."
_THEIRS = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Erasure:
    """`models` saw them, and should be trained again and then deleted.

    `notes` tell of anything of theirs that may be left.
    """

    recordings: tuple[str, ...]
    edits: int
    models: tuple[str, ...]
    notes: tuple[str, ...] = ()


def erase(database: Database, participant: str, really: bool, just_finished: bool) -> Erasure:
    """`just_finished` says that opening the project finished an earlier erasure, perhaps theirs."""
    if really:
        database.check_writable()
        # The backups are about to go, so they must not be needed.
        database.check_integrity()
        backups.check_not_replaced(database)
        adopt_newer_files(database)
        just_finished |= finish_erasure(database) is not None
    with database.reading() as connection:
        found = _describe(connection, participant)
    if not found.recordings:
        # No other name is suggested, since a slip here would erase the wrong person.
        nobody = f"There is no participant called {participant!r}."
        if just_finished:
            return Erasure((), 0, (), (f"{CUT_SHORT} {nobody}", *found.notes))
        raise NotFoundError(" ".join([nobody, "They may have been erased already.", *found.notes]))
    set_aside = listing((file.name for file in backups.set_aside_files(database.folder)), 40)
    if not really:
        warning = (
            f"Erasing also deletes the databases that were set aside in {BACKUPS}/: {set_aside}. "
            "They may have labels of other people that are nowhere else. If you need those, "
            "recover them first."
        )
        return replace(found, notes=(*found.notes, warning)) if set_aside else found
    if said := unfinished(database.folder):
        raise InputError(f"Nothing was erased, as one more recording may be of them. {said}")
    with database.writing("recordings", "labels", "models", "erasures") as connection:
        found = _describe(connection, participant)
        _delete_rows(connection, participant)
    notes = [*found.notes, *(finish_erasure(database) or ())]
    if set_aside and not backups.set_aside_files(database.folder):
        notes.append(f"The databases that had been set aside were deleted too: {set_aside}.")
    return replace(found, notes=tuple(notes))


def finish_erasure(database: Database) -> list[str] | None:
    """Do all that follows an erasure's transaction. Every step can safely be done again.

    Return notes on what is still there, or None if no erasure was unfinished.
    """
    with database.reading() as connection:
        if not (files := files_being_erased(connection)):
            return None
    database.check_integrity()
    project = database.folder
    clear_cached_features()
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


def _divide(
    connection: sqlite3.Connection, participant: str
) -> tuple[list[Listing], list[Listing]]:
    """Return their recordings, and everyone else's.

    Replaced poses that name no participant go with the recording that had them.
    """
    every = select_listings(connection)
    keys = {found.key for found in every if found.participant == participant}
    keys |= {f.key for f in every if f.replaced in keys and "participant" not in f.metadata}
    return [f for f in every if f.key in keys], [f for f in every if f.key not in keys]


def _describe(connection: sqlite3.Connection, participant: str) -> Erasure:
    theirs, others = _divide(connection, participant)
    keys = json.dumps([found.key for found in theirs])
    [(edits,)] = connection.execute(
        f"SELECT count(*) FROM history WHERE recording {_THEIRS}", (keys,)
    )
    return Erasure(
        tuple(dict.fromkeys(found.name for found in theirs)),
        edits,
        tuple(models_that_saw(connection, theirs).values()),
        tuple(near_misses(connection, participant, theirs, others)),
    )


def _delete_rows(connection: sqlite3.Connection, participant: str) -> None:
    theirs, others = _divide(connection, participant)
    connection.execute("PRAGMA secure_delete = ON")
    forget_in_models(connection, theirs, others)
    # A recording that was deleted for good has no file, but its row still marks the erasure.
    files = [("recordings", name) for found in theirs for name in found.files or ["none"]]
    folds = connection.execute("DELETE FROM folds RETURNING 'models', file").fetchall()
    connection.executemany("INSERT INTO erased_files VALUES (?, ?)", files + folds)
    keys = json.dumps([found.key for found in theirs])
    connection.execute(f"DELETE FROM history WHERE recording {_THEIRS}", (keys,))
    connection.execute(f"DELETE FROM recordings WHERE id {_THEIRS}", (keys,))


def _remove_strays(database: Database) -> Iterator[str]:
    """Delete folds and half-written files that have no row. Any other may be someone's work."""
    project = database.folder
    with database.reading() as connection:
        old = set(stray_files(project, connection, ABANDONED_SECONDS))
        strays = stray_files(project, connection, 0)
    for file in strays:
        if file.name.endswith(FOLD_SUFFIX) or (file.suffix == ".part" and file in old):
            with suppress(OSError):
                file.unlink()
    if left := [file.relative_to(project) for file in strays if file.exists()]:
        yield (
            "These files belong to no recording or model, so it is not known whom they are of: "
            f"{listing(left, 40)}. They were kept. `workbench restore` adds the recordings among "
            "them to the project, where you can look at them."
        )
