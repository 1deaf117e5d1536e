"""The label history on disk, and the copy in memory that keeps up with every other writer."""

import getpass
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from workbench.errors import InputError, checked_name
from workbench.labels.history import Edit, Entry, History, Origin, Scope, Subject
from workbench.labels.pieces import MARKS
from workbench.project.storage.database import Database, now
from workbench.project.storage.recording_rows import IS_PRESENT
from workbench.project.storage.schema import later_columns


def annotator_or_default(annotator: str | None) -> str:
    """Where no name is given, edits go under the login name."""
    if annotator is not None:
        return checked_name("annotator", annotator)
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "designer"


class LabelStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._history = History()
        self._names: dict[int, str] = {}
        self._counts_seen: dict[str, int] = {}
        self._lock = threading.RLock()

    @contextmanager
    def reading(self) -> Iterator[History]:
        """The history as it is on disk now. It holds still until the block is left."""
        with self._lock:
            rows = self._rows_since_last()
            for revision, action, step, author, origin, mark, scope, *what in rows:
                attitude, key, actor, start, end, value, annotator, correction = what
                if origin in MARKS:
                    origin, mark = "edit", origin
                edit = None
                if key in self._names:
                    subject = Subject(self._names[key], actor)
                    how: tuple[bool, str, Scope] = bool(correction), mark or "", scope or "all"
                    edit = Edit(attitude, subject, start, end, value, annotator, *how)
                self._history.add(Entry(revision, action, step, author, edit, origin))
            yield self._history

    def _rows_since_last(self) -> list[Any]:
        """The history starts afresh if a recording's name has changed, or rows have been lost."""
        with self._database.reading() as connection:
            query = "SELECT * FROM changes WHERE topic IN ('recordings', 'erasures', 'restores')"
            counts, seen = dict(connection.execute(query)), self._counts_seen
            if counts != seen:
                present = f"SELECT id, name FROM recordings WHERE {IS_PRESENT}"
                names = dict(connection.execute(present))
                lost = any(counts.get(t, 0) != seen.get(t, 0) for t in ("erasures", "restores"))
                if lost or names != self._names:
                    self._history, self._names = History(), names
                self._counts_seen = counts
            [(last,)] = connection.execute("SELECT coalesce(max(revision), 0) FROM history")
            if last < self._history.revision:
                self._history = History()
            self._database.check_edits(connection, self._history.revision)
            return connection.execute(
                "SELECT revision, action, step, author, origin, "
                f"{later_columns(connection, 'history')}, attitude, recording, actor, "
                'start, "end", value, annotator, correction FROM history '
                "WHERE revision > ? ORDER BY revision",
                (self._history.revision,),
            ).fetchall()

    def append(self, edits: Sequence[Edit], author: str, continues: int | None = None) -> int:
        """Save edits as one step, and give its number."""
        with self._database.writing("labels") as connection:
            return self.write(connection, edits, author, "edit", continues)

    def write(
        self,
        connection: sqlite3.Connection,
        edits: Sequence[Edit],
        author: str,
        origin: Origin,
        continues: int | None = None,
        kept: Sequence[Edit] = (),
    ) -> int:
        """`append`, inside a transaction. Only the author's latest step can be continued.

        The `kept` edits are made again after the others, so that they stay in force.
        """
        with self.reading() as history:
            step = history.revision + 1
            if continues is not None and continues == history.next_step("undo", author):
                step = continues
            if gone := {edit.subject.recording for edit in edits} - set(self._names.values()):
                raise InputError(
                    f"{min(gone)} has just been renamed or removed. Nothing was saved."
                )
        made = step, author, now()
        connection.executemany(
            "INSERT INTO history VALUES (NULL, 'edit', ?, ?, ?, ?, ?, "
            "(SELECT id FROM recordings WHERE name = ?), ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (*made, made_by, e.attitude, *e.subject, e.start, e.end, e.value, *_manner(e))
                for made_by, some in ((origin, edits), ("kept", kept))
                for e in some
            ],
        )
        return step

    def reverse(self, action: Literal["undo", "redo"], author: str) -> list[Edit]:
        """Undo or redo the author's next step. Gives its edits, or none if there is no step."""
        with self._database.writing("labels") as connection, self.reading() as history:
            step = history.next_step(action, author)
            if step is None:
                return []
            connection.execute(
                "INSERT INTO history (action, step, author, at) VALUES (?, ?, ?, ?)",
                (action, step, author, now()),
            )
            return history.edits_of(step)


def _manner(edit: Edit) -> tuple[str, bool, str | None, str | None]:
    return edit.annotator, edit.correction, edit.mark or None, edit.scope
