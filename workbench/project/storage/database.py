"""Runs queries and transactions on the project's SQLite file, and explains its errors."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, get_args

from workbench.errors import DamagedDatabase, StorageError, quote_path
from workbench.project.storage.schema import (
    APPLICATION_ID,
    FORMAT_1,
    FORMAT_VERSION,
    Topic,
    has_table,
    migrate,
)

FILE_NAME = "project.sqlite"
_WAIT_SECONDS = 20
_JSON_COLUMNS = """SELECT people FROM recordings UNION ALL SELECT metadata FROM recordings
UNION ALL SELECT value_names FROM attitudes UNION ALL SELECT info FROM models"""
_IMPOSSIBLE_EDIT = """SELECT 1 FROM history LEFT JOIN attitudes ON attitudes.id = attitude
WHERE revision > ? AND action = 'edit' AND (
    typeof(start) = 'real' AND typeof("end") = 'real' AND start <= "end"
    AND coalesce(value, 0) BETWEEN 0 AND json_array_length(value_names) - 1
) IS NOT TRUE LIMIT 1"""

_ERROR_TEXTS = {
    "SQLITE_READONLY": "is read-only. Copy it to a folder that you can write to",
    "SQLITE_CANTOPEN": "cannot be opened. Check that it is still there, and may be written to",
    "SQLITE_FULL": "is on a full disk. Make some room and try again",
    "SQLITE_IOERR": "could not be read or written. Check that its disk is there and has room",
    "SQLITE_BUSY": "is locked by another program. Try again in a moment",
}


class Database:
    """The project's SQLite file.

    Each use opens a new connection, so any thread may call it and nothing is left open. It uses a
    rollback journal, because a write-ahead log works neither on a network drive nor read-only.

    Attributes:
        file: The absolute path of the SQLite file.
        folder: The folder that holds the file.
        before_write: A hook that runs before each write, and may raise an error to refuse it.
        after_commit: A hook that runs after each write, and is given the number of changed rows.
        backup_error: The error that stopped the last write from being backed up, if any.
    """

    def __init__(self, file: Path, read_only: bool = False) -> None:
        self._opened_read_only = read_only
        self.file = file.absolute()
        self.folder = self.file.parent
        self.before_write: Callable[[], None] | None = None
        self.after_commit: Callable[[int], None] | None = None
        self.backup_error: Exception | None = None
        self._sound_json: set[int] = set()

    def create(self, rate: float) -> None:
        """Create the file and its tables, for a project whose models run at `rate` Hz."""
        with self._connection("rwc") as connection:
            connection.executescript(FORMAT_1)
        with self.writing() as connection:
            connection.execute("INSERT INTO project (rate) VALUES (?)", (rate,))

    def check_format(self) -> None:
        """Raise an error unless this is a workbench database in a format that can be read."""
        [(application,)] = self.rows("PRAGMA application_id")
        [(version,)] = self.rows("PRAGMA user_version")
        if application != APPLICATION_ID:
            raise self.damaged("a database that is damaged, or is not the workbench's")
        if version > FORMAT_VERSION:
            raise StorageError(
                f"{self.folder} was saved by a newer workbench (format {version}; this one reads "
                f"up to {FORMAT_VERSION}). Upgrade the workbench to open it."
            )

    def check_integrity(self) -> None:
        """Read the whole file, and raise `DamagedDatabase` if any of it is damaged."""
        self.check_format()
        if self.rows("PRAGMA integrity_check(1)") != [("ok",)]:
            raise self.damaged()
        for table in ("project", "changes", "recordings", "attitudes", "history", "models"):
            self.rows(f"SELECT 1 FROM {table} LIMIT 1")
        self.check_json()
        with self.reading() as connection:
            self.check_edits(connection)
            # Reading a row fails if its text is no longer UTF-8.
            rows = connection.execute("SELECT * FROM history")
            if any(bytes in map(type, row) for row in rows):
                raise self.damaged()

    def check_edits(self, connection: sqlite3.Connection, after: int = 0) -> None:
        """Raise `DamagedDatabase` if an edit after revision `after` has impossible contents."""
        if connection.execute(_IMPOSSIBLE_EDIT, (after,)).fetchall():
            raise self.damaged()

    def check_json(self) -> None:
        """Raise `DamagedDatabase` if a column that should hold JSON cannot be parsed.

        SQLite has no checksums, but damage inside a row often shows in its JSON. This runs after
        every change, so it parses only the texts whose hashes it did not see last time.
        """
        texts = {hash(text): text for (text,) in self.rows(_JSON_COLUMNS)}
        try:
            for new in texts.keys() - self._sound_json:
                json.loads(texts[new])
            self._sound_json = set(texts)
        except (TypeError, ValueError) as error:
            raise self.damaged() from error

    def damaged(self, what: str = "a damaged database") -> DamagedDatabase:
        """Return an error that says the project has `what`, and how to restore a backup."""
        return DamagedDatabase(
            f"The project at {self.folder} has {what}. "
            f"To put back its newest backup, run: workbench restore {quote_path(self.folder)}"
        )

    @property
    def read_only(self) -> bool:
        """Whether changes are refused, either on request or by the file's permissions."""
        return self._opened_read_only or not self.may_be_written

    @property
    def may_be_written(self) -> bool:
        """Whether the permissions of the file and its folder allow writing."""
        return os.access(self.folder, os.W_OK) and os.access(self.file, os.W_OK)

    def check_writable(self) -> None:
        """Raise `StorageError` if the project is read-only."""
        if self._opened_read_only:
            raise StorageError("The project is open read-only, so nothing can be changed.")
        if self.read_only and self.file.exists():
            raise StorageError(f"The project at {self.folder} {_ERROR_TEXTS['SQLITE_READONLY']}.")

    def rows(self, query: str, *parameters: Any) -> list[Any]:
        """Run one query and return all of its rows."""
        with self._connection() as connection:
            return connection.execute(query, parameters).fetchall()

    def rows_if_table(self, table: str, query: str, *parameters: Any) -> list[Any]:
        """Run one query, or return no rows if the project's format is too old to have `table`."""
        with self._connection() as connection:
            if not has_table(connection, table):
                return []
            return connection.execute(query, parameters).fetchall()

    def copy_to(self, file: Path) -> "Database":
        """Copy a consistent snapshot to `file` and return it, without syncing it to the disk."""
        copy = Database(file)
        with self._connection() as source, copy._connection("rwc") as target:
            target.execute("PRAGMA journal_mode = OFF")
            target.execute("PRAGMA synchronous = OFF")
            source.backup(target)
        return copy

    def compact(self) -> None:
        """Rewrite the file, so that nothing deleted is left in its free pages."""
        self.check_writable()
        self.rows("VACUUM")

    def changes(self) -> dict[Topic, int]:
        """Return a count for each topic, which rises whenever any process changes that topic."""
        counts = dict(self.rows("SELECT topic, count FROM changes"))
        return {topic: counts.get(topic, 0) for topic in get_args(Topic)}

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Yield a connection whose queries all see the same snapshot of the database."""
        with self._connection() as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def without_writers(self) -> Iterator[None]:
        """Make every other writer, in any process, wait until the block is left."""
        with self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def writing(self, *topics: Topic) -> Iterator[sqlite3.Connection]:
        """Yield a connection in a write transaction, and count a change to each of `topics`.

        Only one writer runs at a time. When the block ends, all of its changes are on the disk. If
        it raises an error, none of them are.
        """
        self.check_writable()
        if self.before_write:
            self.before_write()
        with self._connection() as connection:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = EXTRA")
            # Spilling a large write to disk early would lock out readers, this thread's included.
            connection.execute("PRAGMA cache_spill = OFF")
            connection.execute("BEGIN IMMEDIATE")
            migrate(connection)
            yield connection
            connection.executemany(
                "UPDATE changes SET count = count + 1 WHERE topic = ?", [(t,) for t in topics]
            )
            connection.execute("COMMIT")
            changed = connection.total_changes
        if self.after_commit:
            self.after_commit(changed)

    @contextmanager
    def _connection(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        """Yield a new connection, and turn SQLite's errors into messages that say what to do."""
        # An empty authority lets a Windows network path through.
        path = self.file.as_uri().removeprefix("file:")
        address = f"file:{path if path.startswith('///') else '//' + path}?mode={mode}"
        try:
            with closing(
                sqlite3.connect(address, timeout=_WAIT_SECONDS, isolation_level=None, uri=True)
            ) as connection:
                connection.execute("PRAGMA trusted_schema = OFF")
                if self._opened_read_only:
                    connection.execute("PRAGMA query_only = ON")
                yield connection
        except sqlite3.Error as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if not self.file.exists() and self.folder.exists() and mode == "rw":
                raise self.damaged("lost its database") from error
            if code in ("SQLITE_CORRUPT", "SQLITE_NOTADB") or _is_unreadable(error):
                raise self.damaged() from error
            problem = _ERROR_TEXTS.get(code, f"could not be used ({error})")
            raise StorageError(f"The project at {self.folder} {problem}.") from error


def _is_unreadable(error: sqlite3.Error) -> bool:
    """Return whether an error's message shows damage, such as a lost table or invalid UTF-8.

    SQLite has no error code of its own for these.
    """
    return str(error).startswith(("no such table", "Could not decode", "unsupported file format"))


def now() -> str:
    """Return the current UTC time in ISO 8601 form, to the second."""
    return datetime.now(UTC).isoformat(timespec="seconds")
