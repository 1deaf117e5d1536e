"""Keeps a JSON copy, or entry, of each attitude's, recording's and model's row in `backups/`.

After an older backup is restored, the entries let newer files be added to the database again.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench.formats.files import partial_file
from workbench.project.storage.database import Database
from workbench.project.storage.file_store import FileStore
from workbench.project.storage.paths import files_in, project_path
from workbench.project.storage.recording_store import free_name
from workbench.project.storage.schema import Topic

BACKUPS = "backups"
_COLUMNS: dict[Topic, tuple[str, ...]] = {
    "attitudes": ("id", "name", "value_names", "kind", "sided"),
    "recordings": (
        "id", "name", "file", "audio_file", "digest", "duration", "people", "metadata", "source",
        "replaced",
    ),
    "models": ("id", "attitude", "name", "file", "info"),
}  # fmt: skip
"""The columns that an entry has, by table. An entry is stored as `backups/TABLE/ID.json`."""
TABLES = tuple(_COLUMNS)

_Entry = dict[str, Any]


def update(database: Database, tables: Sequence[Topic]) -> None:
    """Write and delete entries so that they match the rows of these tables."""
    with database.reading() as connection:
        connection.row_factory = sqlite3.Row
        for table in tables:
            folder = project_path(database.folder, BACKUPS, table)
            folder.mkdir(exist_ok=True)
            old = {file.stem: file for file in entry_files(database.folder, table)}
            for row in connection.execute(f"SELECT * FROM {table}"):
                data, file = json.dumps(dict(row)).encode(), old.pop(str(row["id"]), None)
                if file is None or file.read_bytes() != data:
                    with partial_file(entry := folder / f"{row['id']}.json") as partial:
                        partial.write_bytes(data)
                        partial.replace(entry)
            last = last_id(connection, table)
            for name, file in old.items():
                if int(name) <= last:
                    file.unlink()


def has_newer_entries(database: Database) -> bool:
    """Return whether there are entries for recordings or models newer than the database.

    That happens after an older database is put back by hand.
    """
    with database.reading() as connection:
        return any(
            max(entry_ids(database.folder, table), default=0) > last_id(connection, table)
            for table in ("recordings", "models")
        )


def entry_ids(project: Path, table: str) -> set[int]:
    """Return the ids of the rows of `table` that have entries."""
    return {int(file.stem) for file in entry_files(project, table)}


def adopt(project: Path, connection: sqlite3.Connection, table: Topic) -> list[_Entry]:
    """Update one table of an older database from its entries. Return the rows that it lacked."""
    columns, entries = _COLUMNS[table], list(_entries(project, table))
    names = dict(connection.execute(f"SELECT id, name FROM {table}"))
    if table == "models":
        files = FileStore(project, table)
        attitudes = {key for (key,) in connection.execute("SELECT id FROM attitudes")}
        entries = [e for e in entries if e["attitude"] in attitudes and files.has(e["file"])]
    # Names are unique, and two rows may have swapped theirs, so all are freed first.
    free = f"UPDATE {table} SET name = char(10, 10) || id WHERE id = :id"
    connection.executemany(free, entries)
    keys = {row["id"] for row in entries}
    taken = {name for key, name in names.items() if key not in keys and name is not None}
    for row in entries:
        row["name"] = row["name"] and free_name(row["name"], taken)
        taken.add(row["name"])
    listed, values = ", ".join(columns), ", ".join(f":{name}" for name in columns)
    connection.executemany(
        f"INSERT INTO {table} ({listed}) VALUES ({values}) "
        f"ON CONFLICT (id) DO UPDATE SET ({listed}) = ({values})",
        entries,
    )
    # No id is used twice, not even one whose entry could not be adopted.
    raise_last_id(connection, table, max(entry_ids(project, table), default=0))
    return [row for row in entries if row["id"] not in names]


def raise_last_id(connection: sqlite3.Connection, table: str, key: int) -> None:
    """Make a table's next id higher than `key`."""
    key = max(key, last_id(connection, table))
    connection.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
    connection.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, key))


def _entries(project: Path, table: Topic) -> Iterator[_Entry]:
    """Yield a table's entries, skipping any that cannot be read."""
    for file in entry_files(project, table):
        with suppress(OSError, TypeError, ValueError, KeyError):
            row = dict.fromkeys(("source", "replaced", "kind", "sided")) | json.loads(
                file.read_bytes()
            )
            yield {name: row[name] for name in _COLUMNS[table]}


def entry_files(project: Path, table: str) -> list[Path]:
    """Return the files of a table's entries."""
    files = files_in(project, f"{BACKUPS}/{table}", "*.json")
    return [file for file in files if file.stem.isdecimal() and len(file.stem) < 16]


def last_id(connection: sqlite3.Connection, table: str) -> int:
    """Return the highest id that a table has ever used, or 0."""
    query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?"
    return int(connection.execute(query, (table,)).fetchone()[0])
