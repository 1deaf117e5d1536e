"""Backs up the database automatically after changes.

`backups/` has a few copies of different ages, and a tally of the work that has been saved, so that
a restore can say how much it lost. `catalogue.py` keeps the rows of recordings and models beside
them. Its entries are updated before each copy is made, so they are never older than any copy.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from workbench.errors import StorageError, warn
from workbench.formats.files import partial_file
from workbench.project.plurals import counted
from workbench.project.storage import catalogue
from workbench.project.storage.catalogue import BACKUPS
from workbench.project.storage.database import Database
from workbench.project.storage.paths import files_in, project_path

LATEST = "latest.sqlite"
RESTORE_LOCK = "restore.lock"
_OLDER = {"minutes.sqlite": 180, "hour.sqlite": 3600, "day.sqlite": 86_400}
"""The older copies, youngest first. Each is replaced by the next younger at this age in seconds."""
_TALLY = "tally.json"
_SET_ASIDE = "set-aside-" + "[0-9]" * 8 + "-*.sqlite*"
_PARTIAL = "." + "[0-9a-f]" * 32 + ".part*"

# A small database takes a few milliseconds to copy, so it is copied after every change. A larger
# one is copied after a large change, or after the first change once the copy is a minute old.
SMALL_BYTES = 2_000_000
MANY_ROWS = 100
SECONDS_BETWEEN = 60

NO_BACKUP = "Your work is saved, but no backup could be made."


class Tally(NamedTuple):
    """The numbers of label history rows and of ratings that have ever been saved."""

    edits: int
    ratings: int

    def minus(self, other: "Tally") -> "Tally":
        """Return how many more edits and ratings this tally has than `other`, or 0 for fewer."""
        return Tally(max(self.edits - other.edits, 0), max(self.ratings - other.ratings, 0))


def keep_backups(database: Database) -> None:
    """Make `database` back itself up after changes, and back it up now if it has no backup."""

    def after_commit(rows: int) -> None:
        # The change is saved, so it must not be reported as having failed.
        try:
            _update(database, rows)
            database.backup_error = None
        except (StorageError, OSError) as error:
            if database.backup_error is None:
                warn(f"{NO_BACKUP} {error}")
            database.backup_error = error

    database.before_write = lambda: check_not_replaced(database)
    database.after_commit = after_commit
    if not (database.folder / BACKUPS / LATEST).exists():
        after_commit(0)


def delete_all(database: Database) -> list[Path]:
    """Delete the workbench's own files in `backups/`, and return the files that remain.

    The next change makes new backups.
    """
    project = database.folder
    with database.without_writers():
        own = backup_files(project)
        own += [file for t in catalogue.TABLES for file in catalogue.entry_files(project, t)]
        for pattern in (_TALLY, _SET_ASIDE, _PARTIAL, f"*/{_PARTIAL}"):
            own += files_in(project, BACKUPS, pattern)
        for file in own:
            with suppress(OSError):
                file.unlink()
        return [file for file in files_in(project, BACKUPS, "**/*") if file.name != RESTORE_LOCK]


def set_aside_path(project: Path) -> Path:
    """Return a new path in `backups/` for a database that later backups must not replace."""
    return project_path(project, BACKUPS, f"set-aside-{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite")


def set_aside_files(project: Path) -> list[Path]:
    """Return the databases that were kept because they were damaged, or had newer work."""
    return sorted(files_in(project, BACKUPS, _SET_ASIDE.removesuffix("*")))


def check_not_replaced(database: Database) -> None:
    """Raise `DamagedDatabase` if an older database has taken this one's place while it was open.

    A change to that database would renew the backups, which have the only copy of the newer work.
    """
    # The file is read first, so that another process's change cannot put it ahead.
    before = _read_tally_file(database.folder)
    if (last := _tally_in(before)) is None:
        return
    counts = [(before.get(topic), count) for topic, count in database.changes().items()]
    counts += zip(last, tally_of(database), strict=True)
    went_back = any(isinstance(then, int) and then > now for then, now in counts)
    if went_back and (missing_work(database) or catalogue.has_newer_entries(database)):
        raise database.damaged("a database that was replaced by an older one")


def missing_work(database: Database) -> Tally | None:
    """Return how much work the latest backup has that the database lacks, or None.

    That happens if someone, or a program that syncs folders, puts an older database in place.
    """
    try:
        # The backup is read first, so that another process's change cannot put it ahead.
        backup = tally_of(Database(project_path(database.folder, BACKUPS, LATEST), read_only=True))
    except StorageError:
        return None
    missing = backup.minus(tally_of(database))
    return missing if any(missing) else None


def keep_newer_backup(database: Database) -> str:
    """Set the latest backup aside if it has work that the database lacks.

    Otherwise the next change would replace it. Return a warning if it was set aside, or else "".
    """
    if missing := missing_work(database):
        kept = set_aside_path(database.folder)
        with suppress(FileNotFoundError):
            kept.with_name(LATEST).rename(kept)
            return (
                f"{database.file} is older than its backup, which has "
                f"{counted(missing.edits, 'more label edit')} and "
                f"{counted(missing.ratings, 'more rating')}. The backup is kept as {kept}. "
                f"To use it, close the project and copy it over {database.file.name}."
            )
    return ""


def backup_files(project: Path) -> list[Path]:
    """Return the backups that exist, `LATEST` first."""
    by_name = {file.name: file for file in files_in(project, BACKUPS, "*.sqlite")}
    return [by_name[name] for name in (LATEST, *_OLDER) if name in by_name]


def sound_backups(project: Path) -> Iterator[Database]:
    """Yield each backup that passes a full integrity check, `LATEST` first."""
    for file in backup_files(project):
        with suppress(StorageError):
            (backup := Database(file, read_only=True)).check_integrity()
            yield backup


def tally_of(database: Database) -> Tally:
    """Return the numbers of edits and ratings that have ever been saved in a database."""
    counts = dict(database.rows("SELECT name, seq FROM sqlite_sequence"))
    return Tally(counts.get("history", 0), counts.get("ratings", 0))


def last_tally(project: Path) -> Tally | None:
    """Return the tally that was written after the last change, or None if it cannot be read."""
    return _tally_in(_read_tally_file(project))


def _tally_in(contents: dict[str, Any]) -> Tally | None:
    try:
        return Tally(*map(int, contents["saved"]))
    except (KeyError, TypeError, ValueError):
        return None


def _read_tally_file(project: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(project_path(project, BACKUPS, _TALLY).read_bytes()))
    except (OSError, StorageError, TypeError, ValueError):
        return {}


def _update(database: Database, rows: int) -> None:
    """Update the catalogue and the tally after a change to `rows` rows, and make any due copies."""
    folder = project_path(database.folder, BACKUPS)
    folder.mkdir(exist_ok=True)
    # Without this lock, a copy from before an erasure could be put in place after it.
    with database.without_writers():
        database.check_json()
        # The tally file has the change counts from the catalogue's last update. Comparing with them
        # also finds a change whose process was killed before it got here.
        before, now = _read_tally_file(database.folder), database.changes()
        catalogue.update(database, [t for t in catalogue.TABLES if before.get(t) != now[t]])
        with partial_file(folder / _TALLY) as partial:
            partial.write_text(json.dumps({"saved": tally_of(database), **now}))
            partial.replace(folder / _TALLY)
        small = database.file.stat().st_size <= SMALL_BYTES
        if small or rows >= MANY_ROWS or _age(folder / LATEST) >= SECONDS_BETWEEN:
            due = list(takewhile(lambda name: _age(folder / name) >= _OLDER[name], _OLDER))
            # This check is too slow for every change, but the older copies must all have passed it.
            if due:
                database.check_integrity()
            _copy(database, folder / LATEST)
            # After a long break all are due. Moving them along keeps some from before the break.
            for younger, older in reversed(list(pairwise(due))):
                with suppress(FileNotFoundError):
                    (folder / younger).replace(folder / older)
            if due:
                _copy(database, folder / due[0])


def _copy(database: Database, file: Path) -> None:
    """Copy the database to `file`, checking the copy so that damage never replaces a backup."""
    with partial_file(file) as partial:
        if database.copy_to(partial).rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise database.damaged()
        # A power cut may spoil the latest copy, but must not spoil the older ones with it.
        if file.name != LATEST:
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
        partial.replace(file)


def _age(file: Path) -> float:
    """Return the seconds since a file was modified, or infinity if it does not exist."""
    try:
        return abs(time.time() - file.lstat().st_mtime)
    except FileNotFoundError:
        return float("inf")
