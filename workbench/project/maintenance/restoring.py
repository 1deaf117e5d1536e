"""Replaces a damaged database with a backup, and adds back the files that are newer than it."""

import json
import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import get_args

from workbench.detectors.model import model_title
from workbench.errors import DamagedDatabase, DamagedRecording, StorageError, listing
from workbench.formats.files import partial_file, take_lock, write_synced
from workbench.formats.parquet import read_parquet
from workbench.project.storage import backups, catalogue
from workbench.project.storage.asset_store import ASSETS, AssetChange
from workbench.project.storage.catalogue import BACKUPS
from workbench.project.storage.database import FILE_NAME, Database
from workbench.project.storage.file_store import FileStore
from workbench.project.storage.folder import database_in
from workbench.project.storage.model_store import FOLD_SUFFIX, set_model_info
from workbench.project.storage.paths import project_path
from workbench.project.storage.recording_rows import insert_listing, select_listings
from workbench.project.storage.recording_store import free_name, listing_of
from workbench.project.storage.schema import Topic
from workbench.project.storage.stray_files import ABANDONED_SECONDS, stray_files

_TOPICS: tuple[Topic, ...] = tuple(topic for topic in get_args(Topic) if topic != "erasures")
_WAIT_SECONDS = 60

Names = tuple[str, ...]


@dataclass(frozen=True)
class Restoration:
    """What `Project.restore` did. Print this object to read the report as sentences.

    Attributes:
        backup_time: When the backup was made, or None if the database was undamaged and was kept.
        lost_edits: How many label edits were saved after the backup, or None if that is unknown.
        lost_ratings: How many ratings were saved after the backup, or None if that is unknown.
        recordings: The recordings that were on disk but missing from the database, and that were
            added to the database again.
        models: The models that were on disk but missing from the database, and that were added to
            the database again.
    """

    backup_time: datetime | None
    lost_edits: int | None
    lost_ratings: int | None
    recordings: tuple[str, ...]
    models: tuple[str, ...]

    def __str__(self) -> str:
        lines = ["The database is sound, so no backup was put in its place."]
        if self.backup_time:
            made = f"{self.backup_time:%Y-%m-%d %H:%M:%S}"
            lines = [f"Put back the backup of {made}.", self._describe_loss()]
        for kind, names in (("Recordings", self.recordings), ("Models", self.models)):
            if names:
                lines.append(f"{kind} that were adopted again: {listing(names, 40)}.")
        return "\n".join(lines)

    def _describe_loss(self) -> str:
        if self.lost_edits is None:
            return "Any label edits and ratings made after that are lost. Their number is unknown."
        ratings = f" Ratings lost: {self.lost_ratings:,}." if self.lost_ratings else ""
        return f"Label edits lost: {self.lost_edits:,}.{ratings}"


def restore(folder: Path) -> Restoration:
    """Restore a project's newest sound backup if its database is damaged, missing or older.

    In any case, files that are newer than the database are added to it again.
    """
    database = database_in(folder)
    try:
        project_path(folder, BACKUPS).mkdir(exist_ok=True)
        # Two tabs may offer the same restore. The second then finds a sound database.
        lock = take_lock(project_path(folder, BACKUPS, backups.RESTORE_LOCK), _WAIT_SECONDS)
    except OSError as error:
        raise StorageError(f"Could not restore {folder}: {error}.") from error
    try:
        try:
            database.check_integrity()
        except DamagedDatabase:
            return _restore_backup(database)
        if backups.missing_work(database):
            return _restore_backup(database)
        recordings, models = adopt_newer_files(database)
        backups.keep_backups(database)
        with database.writing("recordings") as connection:
            recordings += _adopt_strays(database.folder, connection, ABANDONED_SECONDS)
        return Restoration(None, 0, 0, recordings, models)
    finally:
        lock.release()


def adopt_newer_files(database: Database) -> tuple[Names, Names]:
    """Add the recordings and models that an older database lacks, and return their names.

    This is needed after someone has put an older database back by hand.
    """
    if not catalogue.has_newer_entries(database):
        return (), ()
    with database.writing(*_TOPICS) as connection:
        return _adopt_entries(database.folder, connection)


def accept_older_database(database: Database) -> str:
    """Carry on with a database that is older than its backup, and set that backup aside.

    Return a warning that says so, or "" if the database lacks nothing.
    """
    if warning := backups.keep_newer_backup(database):
        with database.writing(*_TOPICS) as connection:
            _mark_lost_edits(database.folder, connection)
    return warning


def _restore_backup(database: Database) -> Restoration:
    """Replace the database with the sound backup that has the most work in it."""
    folder = database.folder
    # A copy of the folder may have lost the files' times, so the newest is found by its content.
    backup = max(backups.sound_backups(folder), key=_work_in, default=None)
    if backup is None:
        raise StorageError(
            f"The project at {folder} has no sound backup, so nothing was changed. If you have a "
            f"copy of {FILE_NAME}, put it in that folder and run this again."
        )
    last = backups.last_tally(folder)
    lost_edits, lost_ratings = last.minus(backups.tally_of(backup)) if last else (None, None)
    made = datetime.fromtimestamp(backup.file.stat().st_mtime)
    with partial_file(project_path(folder, BACKUPS, FILE_NAME)) as partial:
        write_synced(partial, backup.file.read_bytes())
        with Database(partial).writing(*_TOPICS) as connection:
            recordings, models = _adopt_entries(database.folder, connection)
            _drop_deleted_videos(database.folder, connection)
            adopted = recordings + _adopt_strays(database.folder, connection, 0), models
        _set_aside(database)
        partial.replace(database.file)
    backups.keep_backups(database)
    # This write backs up the restored database, and brings the entries up to it.
    with database.writing(*_TOPICS):
        pass
    return Restoration(made, lost_edits, lost_ratings, *adopted)


def _work_in(backup: Database) -> tuple[int, int]:
    """Return a key that orders backups from the least work to the most."""
    return sum(backup.changes().values()), backups.tally_of(backup).ratings


def _set_aside(database: Database) -> None:
    """Move the database and its journal into `backups/`, as an expert may recover more from it."""
    kept = backups.set_aside_path(database.folder)
    for ending in ("-journal", ""):
        with suppress(FileNotFoundError):
            file = database.file.with_name(FILE_NAME + ending)
            file.rename(kept.with_name(kept.name + ending))


def _adopt_strays(project: Path, connection: sqlite3.Connection, min_age: float) -> Names:
    """Add the recording files that have no row and no entry, and return their new names.

    Fold files that have no row are deleted, since they can be trained again.
    """
    recordings: list[str] = []
    for file in stray_files(project, connection, min_age):
        if file.suffix == ".parquet":
            recordings += _adopt_unnamed(connection, file)
        elif file.name.endswith(FOLD_SUFFIX):
            file.unlink()
    return tuple(recordings)


def _adopt_entries(project: Path, connection: sqlite3.Connection) -> tuple[Names, Names]:
    """Update the database from the catalogue. Return the added recordings' and models' names."""
    rows = {table: catalogue.adopt(project, connection, table) for table in catalogue.TABLES}
    _drop_deleted_models(project, connection)
    recordings = [row["name"] for row in rows["recordings"] if "\n" not in row["name"]]
    _mark_lost_edits(project, connection)
    return tuple(recordings), tuple(model_title(row["id"], row["name"]) for row in rows["models"])


def _mark_lost_edits(project: Path, connection: sqlite3.Connection) -> None:
    """Mark the models that saw a lost edit, and make open pages read the project again.

    The ids of lost edits and ratings are not used again.
    """
    kept, last = catalogue.last_id(connection, "history"), backups.last_tally(project)
    seen = [last.edits if last else kept]
    for key, text in connection.execute("SELECT id, info FROM models").fetchall():
        if (info := json.loads(text))["revision"] > kept:
            set_model_info(connection, key, info | {"saw_lost_edits": True})
            seen.append(info["revision"])
    catalogue.raise_last_id(connection, "history", max(seen))
    catalogue.raise_last_id(connection, "ratings", last.ratings if last else 0)
    # Open pages remember the counts that they have seen, so each count must be a new one.
    connection.executemany(
        "UPDATE changes SET count = max(count, ?) WHERE topic = ?",
        [(time.time_ns() // 1_000_000, topic) for topic in _TOPICS],
    )


def _drop_deleted_models(project: Path, connection: sqlite3.Connection) -> None:
    """Delete the rows of models and folds that were deleted after the backup was made.

    Such a model has neither a file nor an entry.
    """
    files, listed = FileStore(project, "models"), catalogue.entry_ids(project, "models")
    for key, file in connection.execute("SELECT id, file FROM models").fetchall():
        if key not in listed and not files.has(file):
            connection.execute("DELETE FROM models WHERE id = ?", (key,))
    for key, file in connection.execute("SELECT model, file FROM folds").fetchall():
        if not files.has(file):
            connection.execute("DELETE FROM folds WHERE model = ?", (key,))


def _drop_deleted_videos(project: Path, connection: sqlite3.Connection) -> None:
    """Delete the rows of videos that were removed or replaced after the backup was made."""
    change, files = AssetChange(connection), FileStore(project, ASSETS)
    for video in change.select("video"):
        if not files.has(video.file or ""):
            change.remove(video)


def _adopt_unnamed(connection: sqlite3.Connection, file: Path) -> list[str]:
    """Add a recording that has no entry, unless it is damaged or the project has its poses."""
    known = select_listings(connection)
    name = free_name("recovered", {row.name for row in known})
    try:
        new = listing_of(read_parquet(file, name, {}), file.name)
    except DamagedRecording:
        return []
    if any(row.digest == new.digest and row.file for row in known):
        return []
    insert_listing(connection, new)
    return [name]
