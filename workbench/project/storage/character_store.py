"""Taught characters and their ratings. Choices are kept by name, so a vocabulary can grow."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from typing import Any

from workbench.errors import InputError, StorageError
from workbench.project.storage.database import Database, now

_OWNER = "JOIN characters c ON character = c.id WHERE name = ?"
_HERS = f"FROM ratings JOIN steps ON step = steps.id {_OWNER}"


@dataclass(frozen=True)
class Character:
    name: str
    learner: str
    settings: Mapping[str, Any]
    seed: int
    vocabulary: str


@dataclass(frozen=True)
class KeptStep:
    """Steps of one `episode` follow from one another."""

    episode: str
    state: Mapping[str, str]
    action: Mapping[str, str]


@dataclass(frozen=True)
class Rating:
    step: int
    part: str | None
    rating: float
    annotator: str
    at: str = ""


class CharacterStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        return [name for (name,) in self._rows("SELECT name FROM characters ORDER BY id")]

    def last_taught(self) -> str | None:
        """Return the character who was rated last or, if none has a rating, made last."""
        rows = self._rows(
            "SELECT name FROM characters c LEFT JOIN steps ON character = c.id "
            "LEFT JOIN ratings ON step = steps.id ORDER BY ratings.id DESC, c.id DESC LIMIT 1"
        )
        return rows[0][0] if rows else None

    def find(self, name: str) -> Character | None:
        query = "SELECT learner, settings, seed, vocabulary FROM characters WHERE name = ?"
        for learner, settings, seed, vocabulary in self._rows(query, name):
            return Character(name, learner, _table(settings), seed, vocabulary)
        return None

    def version(self, name: str) -> tuple[int, int]:
        """The ratings given and those undone. It changes with every one of either."""
        rows = self._rows(f"SELECT count(*), total(undone) {_HERS}", name)
        return (rows[0][0], int(rows[0][1])) if rows else (0, 0)

    def steps(self, name: str) -> dict[int, KeptStep]:
        rows = self._rows(
            f"SELECT steps.id, episode, state, action FROM steps {_OWNER} ORDER BY steps.id",
            name,
        )
        return {key: KeptStep(episode, _table(a), _table(b)) for key, episode, a, b in rows}

    def ratings(self, name: str) -> list[Rating]:
        """Those in force. Someone's second rating of the same thing replaces their first."""
        query = (
            f"SELECT step, part, rating, annotator, at {_HERS} AND NOT undone ORDER BY ratings.id"
        )
        found = [Rating(*row) for row in self._rows(query, name)]
        return list({(r.step, r.part, r.annotator): r for r in found}.values())

    def save(self, character: Character) -> None:
        with self._writing(
            character, "UPDATE SET (learner, settings, seed, vocabulary) = (?2, ?3, ?4, ?5)"
        ):
            pass

    def add(self, character: Character, steps: Sequence[KeptStep], rating: Rating) -> list[int]:
        """Gives the steps' keys. A rating's `step` is a key, or counts back among these from -1."""
        with self._writing(character, "NOTHING") as (connection, owner):
            keys = [
                connection.execute(
                    "INSERT INTO steps VALUES (NULL, ?, ?, ?, ?)",
                    (owner, step.episode, json.dumps(step.state), json.dumps(step.action)),
                ).lastrowid
                or 0
                for step in steps
            ]
            key = keys[rating.step] if rating.step < 0 else rating.step
            connection.execute(
                "INSERT INTO ratings VALUES (NULL, ?, ?, ?, ?, ?, 0)",
                (key, *astuple(rating)[1:-1], now()),
            )
        return keys

    def undo(self, name: str, annotator: str) -> Rating | None:
        query = f"SELECT ratings.id, step, part, rating {_HERS} AND annotator = ? AND NOT undone"
        for key, *rating in self._rows(f"{query} ORDER BY ratings.id DESC", name, annotator)[:1]:
            with self._database.writing() as connection:
                connection.execute("UPDATE ratings SET undone = 1 WHERE id = ?", (key,))
            return Rating(*rating, annotator)  # type: ignore[call-arg]
        return None

    def rename(self, name: str, new: str) -> None:
        with self._database.writing() as connection:
            if new != name and new in self.names():
                raise InputError(f"There already is a character called {new}.")
            connection.execute("UPDATE characters SET name = ? WHERE name = ?", (new, name))

    def remove(self, name: str) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM characters WHERE name = ?", (name,))

    @contextmanager
    def _writing(self, one: Character, if_known: str) -> Iterator[tuple[sqlite3.Connection, int]]:
        with self._database.writing() as connection:
            connection.execute(
                "INSERT INTO characters VALUES (NULL, ?1, ?2, ?3, ?4, ?5) "
                f"ON CONFLICT (name) DO {if_known}",
                (one.name, one.learner, json.dumps(one.settings), one.seed, one.vocabulary),
            )
            [(key,)] = connection.execute("SELECT id FROM characters WHERE name = ?", (one.name,))
            yield connection, key

    def _rows(self, query: str, *parameters: Any) -> list[Any]:
        return self._database.rows_if_table("characters", query, *parameters)


def _table(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise StorageError(f"A saved character is damaged ({error}). Restore a backup.") from error
