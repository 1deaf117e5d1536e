"""Stores the history of label edits."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np

from workbench.errors import InputError
from workbench.labels.history import Edit, History, HistoryEntry, Origin, Scope, Subject
from workbench.labels.pieces import MARKS, Agreement, held_end, shown_end
from workbench.project.storage.database import Database, now
from workbench.project.storage.recording_rows import IS_PRESENT
from workbench.project.storage.schema import later_columns


class LabelStore:
    """The label history on disk, with a copy in memory that follows every process's changes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._history = History()
        self._names: dict[int, str] = {}
        self._counts_seen: dict[str, int] = {}
        self._lock = threading.RLock()

    @contextmanager
    def reading(self) -> Iterator[History]:
        """Yield the up-to-date history, which does not change until the block ends."""
        with self._lock:
            for revision, action, step, author, origin, mark, scope, *columns in self._new_rows():
                agreement, attitude, key, actor, start, end, value, annotator, correction = columns
                if origin in MARKS:
                    origin, mark = "edit", origin
                edit = None
                if key in self._names:
                    subject = Subject(self._names[key], actor)
                    flags: tuple[bool, str, Scope] = bool(correction), mark or "", scope or "all"
                    label = start, held_end(start, end), value, annotator
                    edit = Edit(attitude, subject, *label, *flags, self._read_agreement(agreement))
                self._history.add(HistoryEntry(revision, action, step, author, edit, origin))
            yield self._history

    def _read_agreement(self, text: str | None) -> Agreement:
        if text is None:
            return ()
        try:
            return tuple((float(a), float(b), int(np.int8(v))) for a, b, v in json.loads(text))
        except (TypeError, ValueError, OverflowError) as error:
            raise self._database.damaged() from error

    def _new_rows(self) -> list[Any]:
        """Return the history rows that the copy in memory lacks.

        That copy is emptied first if a recording's name has changed, or if rows have been lost.
        """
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
        """Save edits as one step to undo, and return the step's number."""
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
        """Save edits as one step in the caller's transaction, and return the step's number.

        Args:
            connection: The connection of a write transaction.
            edits: The edits to save.
            author: The person who can undo the step.
            origin: What made the edits, such as an import.
            continues: A step to add the edits to. It is ignored unless it is the author's latest.
            kept: Earlier edits to save again after `edits`, so that they stay in force.
        """
        with self.reading() as history:
            step = history.revision + 1
            if continues is not None and continues == history.next_step("undo", author):
                step = continues
            if gone := {edit.subject.recording for edit in edits} - set(self._names.values()):
                raise InputError(
                    f"{min(gone)} has just been renamed or removed. Nothing was saved."
                )
        shared = step, author, now()
        connection.executemany(
            "INSERT INTO history VALUES (NULL, 'edit', ?, ?, ?, ?, ?, "
            "(SELECT id FROM recordings WHERE name = ?), ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (*shared, its_origin, *_edit_columns(edit))
                for its_origin, group in ((origin, edits), ("kept", kept))
                for edit in group
            ],
        )
        return step

    def reverse(self, action: Literal["undo", "redo"], author: str) -> list[Edit]:
        """Undo or redo the author's next step. Return its edits, or [] if there is no such step."""
        with self._database.writing("labels") as connection, self.reading() as history:
            step = history.next_step(action, author)
            if step is None:
                return []
            connection.execute(
                "INSERT INTO history (action, step, author, at) VALUES (?, ?, ?, ?)",
                (action, step, author, now()),
            )
            return history.edits_of(step)


def _edit_columns(edit: Edit) -> tuple[object, ...]:
    """Return an edit's values for the history's columns from `attitude` on."""
    label = edit.attitude, *edit.subject, edit.start, shown_end(edit.start, edit.end), edit.value
    agreement = json.dumps(edit.agreement) if edit.agreement else None
    return *label, edit.annotator, edit.correction, edit.mark or None, edit.scope, agreement
