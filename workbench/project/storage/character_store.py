"""Stores taught characters, their conversations and their ratings.

States and actions are stored by name, so that a character's vocabulary can grow.
"""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.errors import InputError, StorageError, checked_name, not_found
from workbench.project.storage.database import Database, now

_OF_CHARACTER = "JOIN characters c ON character = c.id WHERE name = ?"
_RATINGS_OF = f"FROM ratings JOIN steps ON step = steps.id {_OF_CHARACTER}"
_IN_FORCE, _UNDONE, _REDOABLE = 0, 1, 2
"""A rating's `undone` column. An undone rating can be redone until its annotator rates again."""


@dataclass(frozen=True)
class StoredCharacter:
    """A taught character's name and how it learns, as stored in the database.

    Attributes:
        name: The character's name.
        learner: The name of the learning algorithm.
        settings: That algorithm's settings.
        seed: The seed of the character's random choices.
        vocabulary: The text of the character's vocabulary, in TOML.
    """

    name: str
    learner: str
    settings: Mapping[str, Any]
    seed: int
    vocabulary: str


@dataclass(frozen=True)
class StoredStep:
    """One step of a conversation, with its state and action by name.

    Steps that have the same `episode` follow on from one another.
    """

    episode: str
    state: Mapping[str, str]
    action: Mapping[str, str]


@dataclass(frozen=True)
class Rating:
    """An annotator's rating of a step, from 1 to 5.

    Attributes:
        step: The id of the step.
        part: The part of the action that was rated, or None for the whole action.
        rating: The number that was given.
        annotator: The person who gave it.
        at: The time at which it was saved, in ISO 8601 form.
    """

    step: int
    part: str | None
    rating: float
    annotator: str
    at: str = ""


class CharacterStore:
    """The database rows of a project's taught characters."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        """Return the characters' names, oldest first."""
        return [name for (name,) in self._rows("SELECT name FROM characters ORDER BY id")]

    def last_taught(self) -> str | None:
        """Return the character who was rated last or, if none has a rating, made last."""
        rows = self._rows(
            "SELECT name FROM characters c LEFT JOIN steps ON character = c.id "
            "LEFT JOIN ratings ON step = steps.id ORDER BY ratings.id DESC, c.id DESC LIMIT 1"
        )
        return rows[0][0] if rows else None

    def find(self, name: str) -> StoredCharacter | None:
        """Return the character with this name, or None."""
        query = "SELECT learner, settings, seed, vocabulary FROM characters WHERE name = ?"
        for learner, settings, seed, vocabulary in self._rows(query, name):
            return StoredCharacter(name, learner, _parse_dict(settings), seed, vocabulary)
        return None

    def version(self, name: str) -> tuple[int, frozenset[int]]:
        """Return how many ratings a character has ever had, and the ids of those that are undone.

        The pair changes with every rating, undo and redo, so it shows when to refit a learner.
        """
        rows = self._rows(f"SELECT ratings.id, undone {_RATINGS_OF}", name)
        return len(rows), frozenset(key for key, undone in rows if undone)

    def steps(self, name: str) -> dict[int, StoredStep]:
        """Return a character's saved steps by their ids, oldest first."""
        query = f"SELECT steps.id, episode, state, action FROM steps {_OF_CHARACTER} ORDER BY 1"
        rows = self._rows(query, name)
        return {key: StoredStep(episode, *map(_parse_dict, texts)) for key, episode, *texts in rows}

    def has_ratings_by(self, annotator: str) -> bool:
        """Return whether an annotator has ever rated any character."""
        query = "SELECT 1 FROM ratings WHERE annotator = ? LIMIT 1"
        return bool(self._database.rows_if_table("ratings", query, annotator))

    def ratings(self, name: str) -> list[Rating]:
        """Return a character's ratings in force, oldest first.

        An annotator's second rating of the same step and part replaces their first.
        """
        query = f"SELECT step, part, rating, annotator, at {_RATINGS_OF} AND NOT undone"
        ratings = [Rating(*row) for row in self._rows(f"{query} ORDER BY ratings.id", name)]
        return list({(r.step, r.part, r.annotator): r for r in ratings}.values())

    def save(self, character: StoredCharacter) -> None:
        """Add a character, or update the one that has the same name."""
        update = "UPDATE SET (learner, settings, seed, vocabulary) = (?2, ?3, ?4, ?5)"
        with self._database.writing() as connection:
            _insert(connection, character, on_conflict=update)

    def add(
        self, character: StoredCharacter, steps: Sequence[StoredStep], rating: Rating
    ) -> list[int]:
        """Save steps and one rating, adding the character if it is new. Return the steps' ids.

        `rating.step` is either the id of a saved step or a negative index into `steps`.
        """
        with self._database.writing() as connection:
            owner, keys = _insert(connection, character, on_conflict="NOTHING"), []
            for step in steps:
                row = owner, step.episode, json.dumps(step.state), json.dumps(step.action)
                cursor = connection.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?)", row)
                keys.append(cursor.lastrowid or 0)
            key = keys[rating.step] if rating.step < 0 else rating.step
            values = key, rating.part, rating.rating, rating.annotator, now()
            connection.execute("INSERT INTO ratings VALUES (NULL, ?, ?, ?, ?, ?, 0)", values)
            connection.execute(
                "UPDATE ratings SET undone = ? WHERE undone = ? AND annotator = ? "
                "AND step IN (SELECT id FROM steps WHERE character = ?)",
                (_UNDONE, _REDOABLE, rating.annotator, owner),
            )
        return keys

    def undo(self, name: str, annotator: str) -> bool:
        """Undo an annotator's latest rating of a character. Return whether there was one."""
        return self._change_one(name, annotator, "max", _IN_FORCE, _REDOABLE)

    def redo(self, name: str, annotator: str) -> bool:
        """Restore the rating that an annotator undid last. Return whether there was one."""
        return self._change_one(name, annotator, "min", _REDOABLE, _IN_FORCE)

    def rename(self, name: str, new: str) -> None:
        """Rename a character, unless another has the new name."""
        self._check_exists(name)
        new = checked_name("character", new)
        with self._database.writing() as connection:
            if new != name and new in self.names():
                raise InputError(f"There already is a character called {new}.")
            connection.execute("UPDATE characters SET name = ? WHERE name = ?", (new, name))

    def remove(self, name: str) -> None:
        """Delete a character with its steps and ratings."""
        self._check_exists(name)
        with self._database.writing() as connection:
            connection.execute("DELETE FROM characters WHERE name = ?", (name,))

    def _change_one(self, name: str, annotator: str, pick: str, old: int, new: int) -> bool:
        """Change `undone` from `old` to `new` in the rating whose id the SQL `pick` chooses."""
        query = f"SELECT {pick}(ratings.id) {_RATINGS_OF} AND annotator = ? AND undone = ?"
        if not any(key for (key,) in self._rows(query, name, annotator, old)):
            return False
        with self._database.writing() as connection:
            update = f"UPDATE ratings SET undone = ? WHERE id = ({query})"
            return connection.execute(update, (new, name, annotator, old)).rowcount > 0

    def _check_exists(self, name: str) -> None:
        if name not in (names := self.names()):
            raise not_found("character", name, names)

    def _rows(self, query: str, *parameters: Any) -> list[Any]:
        return self._database.rows_if_table("characters", query, *parameters)


def _insert(connection: sqlite3.Connection, one: StoredCharacter, on_conflict: str) -> int:
    """Insert a character and return its id. The SQL `on_conflict` applies if the name is taken."""
    connection.execute(
        "INSERT INTO characters VALUES (NULL, ?1, ?2, ?3, ?4, ?5) "
        f"ON CONFLICT (name) DO {on_conflict}",
        (one.name, one.learner, json.dumps(one.settings), one.seed, one.vocabulary),
    )
    [(key,)] = connection.execute("SELECT id FROM characters WHERE name = ?", (one.name,))
    return int(key)


def _parse_dict(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise StorageError(f"A saved character is damaged ({error}). Restore a backup.") from error
