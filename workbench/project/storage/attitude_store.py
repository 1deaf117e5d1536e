"""Stores a project's attitudes."""

import json
import sqlite3
from collections.abc import Iterator, Mapping

from workbench.errors import InputError, not_found
from workbench.labels.attitude import EVENT, STATE, Attitude
from workbench.project.storage.database import Database
from workbench.project.storage.schema import later_columns


class AttitudeStore(Mapping[str, Attitude]):
    """A read-only mapping from name to `Attitude`, oldest first.

    Labels and models refer to an attitude by its id, so it can be renamed.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def __iter__(self) -> Iterator[str]:
        return (attitude.name for attitude in self.by_id().values())

    def __len__(self) -> int:
        return len(self.by_id())

    def __getitem__(self, name: str) -> Attitude:
        return self.find(name)[1]

    def __repr__(self) -> str:
        return repr({attitude.name: attitude.values for attitude in self.by_id().values()})

    def by_id(self) -> dict[int, Attitude]:
        """Return the attitudes by their ids, oldest first."""
        with self._database.reading() as connection:
            later = later_columns(connection, "attitudes")
            query = f"SELECT id, name, value_names, {later} FROM attitudes ORDER BY id"
            rows = connection.execute(query).fetchall()
        return {
            key: Attitude(name, tuple(json.loads(values)), kind or STATE, sided)
            for key, name, values, kind, sided in rows
        }

    def find(self, name: str) -> tuple[int, Attitude]:
        """Return the id and the attitude for a name, or raise `NotFoundError`."""
        attitudes = self.by_id()
        for key, attitude in attitudes.items():
            if attitude.name == name:
                return key, attitude
        raise not_found("attitude", name, [attitude.name for attitude in attitudes.values()])

    def save(self, attitude: Attitude, key: int | None = None) -> None:
        """Add an attitude, or replace the one whose id is `key`."""
        with self._database.writing("attitudes") as connection:
            self.write(connection, attitude, key)

    def write(self, connection: sqlite3.Connection, attitude: Attitude, key: int | None) -> int:
        """Add or replace an attitude in the caller's transaction, and return its id."""
        others = self.by_id()
        old = others.pop(key) if key else None
        for other in others.values():
            if other.name.casefold() == attitude.name.casefold():
                raise InputError(f"There already is an attitude called {other.name}.")
        if old:
            _check_kind(old, attitude)
            _check_value_order(old, attitude)
        row = (key, attitude.name, json.dumps(attitude.values), attitude.kind, attitude.sided)
        [(saved,)] = connection.execute(
            "INSERT INTO attitudes VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
            "SET name = excluded.name, value_names = excluded.value_names, kind = excluded.kind, "
            "sided = excluded.sided RETURNING id",
            row,
        )
        return int(saved)


def _check_kind(old: Attitude, new: Attitude) -> None:
    """Refuse a change to or from events, whose labels mean something else."""
    if (old.kind == EVENT) != (new.kind == EVENT):
        raise InputError(
            f"{old.name} cannot change from {old.kind} to {new.kind}, as its labels would change "
            "their meaning. Add a new attitude of that kind."
        )


def _check_value_order(old: Attitude, new: Attitude) -> None:
    """Refuse a change that removes or moves a value, because labels store a value's index."""
    if len(new.values) < len(old.values):
        raise InputError(
            f"A value of {old.name} cannot be removed, as its history may use it. "
            "Rename it instead."
        )
    for index, value in enumerate(new.values):
        if value in old.values and old.values.index(value) != index:
            raise InputError(
                f"{value!r} cannot change places: its labels would silently change their meaning. "
                "Rename values where they are, and add new ones at the end."
            )
