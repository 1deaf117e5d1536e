"""The database's tables, and the migration that brings an older project up to them."""

import sqlite3
from typing import Literal, get_args

FORMAT_VERSION = 9
"""The current format. An older project is read as it is, and is migrated by its first change."""

APPLICATION_ID = int.from_bytes(b"BLWB")

Topic = Literal[
    "recordings", "attitudes", "labels", "models", "choices", "assets", "erasures", "restores"
]
"""A kind of content whose changes are counted, so that other processes know what to read again."""

FORMAT_1 = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
BEGIN;
CREATE TABLE project (rate REAL NOT NULL, title TEXT);
-- A count of the writes to each topic, so that other processes can tell what to read again.
CREATE TABLE changes (topic TEXT PRIMARY KEY, count INTEGER NOT NULL DEFAULT 0);
INSERT INTO changes (topic) VALUES ('recordings'), ('attitudes'), ('labels'), ('models');
CREATE TABLE recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    file TEXT NOT NULL,
    audio_file TEXT,
    digest TEXT NOT NULL,
    duration REAL NOT NULL,
    people TEXT NOT NULL,
    metadata TEXT NOT NULL
);
CREATE TABLE attitudes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    value_names TEXT NOT NULL
);
-- Rows are only ever added. An undo or a redo has nothing after `at`.
CREATE TABLE history (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL CHECK (action IN ('edit', 'undo', 'redo')),
    step INTEGER NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    origin TEXT,
    attitude INTEGER REFERENCES attitudes,
    recording INTEGER REFERENCES recordings,
    actor TEXT,
    start REAL,
    "end" REAL,
    value INTEGER,
    annotator TEXT,
    correction INTEGER
);
CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attitude INTEGER NOT NULL REFERENCES attitudes,
    name TEXT UNIQUE,
    file TEXT NOT NULL,
    info TEXT NOT NULL
);
-- Models trained as `model` was, less the people in `held_out`, whom they score.
CREATE TABLE folds (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    held_out TEXT NOT NULL,
    file TEXT NOT NULL,
    info TEXT NOT NULL
);
COMMIT;
"""

# Formats 3 and 4 made their tables on first use, so a project may have any of these already.
_LATER_TABLES = {
    "rules": """
        attitude INTEGER PRIMARY KEY REFERENCES attitudes,
        rules TEXT NOT NULL""",
    "characters": """
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        learner TEXT NOT NULL,
        settings TEXT NOT NULL,
        seed INTEGER NOT NULL,
        vocabulary TEXT NOT NULL""",
    "steps": """
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        character INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
        episode TEXT NOT NULL,
        state TEXT NOT NULL,
        action TEXT NOT NULL""",
    "ratings": """
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
        part TEXT,
        rating REAL NOT NULL,
        annotator TEXT NOT NULL,
        at TEXT NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0""",
    "choices": """
        attitude INTEGER NOT NULL REFERENCES attitudes,
        name TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (attitude, name)""",
    # The answers that were given for logs with one set of columns, as a mapping's keys in JSON.
    "mappings": """
        signature TEXT PRIMARY KEY,
        mapping TEXT NOT NULL""",
    # Levels, avatars, videos and zones. One that belongs to a recording is erased with it.
    "assets": """
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        recording INTEGER REFERENCES recordings,
        file TEXT,
        settings TEXT NOT NULL""",
    # This table has rows only while an erasure is unfinished.
    "erased_files": """
        folder TEXT NOT NULL,
        file TEXT NOT NULL""",
}

# Each table's added columns, with the format that added them. They are NULL in older rows. Such a
# row of the history keeps its label's mark in `origin`, and if it is a clear, it removes every
# annotator's labels. Such an attitude is a state.
_LATER_COLUMNS = {
    "history": {"mark": 5, "scope": 5, "agreement": 7},
    "recordings": {"source": 5, "replaced": 5},
    "attitudes": {"kind": 6, "sided": 6},
}


def migrate(connection: sqlite3.Connection) -> None:
    """Add the tables and columns that an older format lacks, in the current transaction."""
    [(version,)] = connection.execute("PRAGMA user_version")
    if version >= FORMAT_VERSION:
        return
    for table, columns in _LATER_TABLES.items():
        connection.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
    for table, added in _LATER_COLUMNS.items():
        for name, since in added.items():
            if version < since:
                connection.execute(f"ALTER TABLE {table} ADD COLUMN {name}")
    topics = [(topic,) for topic in get_args(Topic)]
    connection.executemany("INSERT OR IGNORE INTO changes (topic) VALUES (?)", topics)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def has_table(connection: sqlite3.Connection, table: str) -> bool:
    """Return whether the database has `table`, which one of an older format may lack."""
    query = "SELECT 1 FROM sqlite_master WHERE name = ?"
    return bool(connection.execute(query, (table,)).fetchall())


def later_columns(connection: sqlite3.Connection, table: str, *names: str) -> str:
    """Return the SQL that selects columns of a later format, or NULLs in an older database.

    With no `names`, it covers all of the table's added columns.
    """
    [(version,)] = connection.execute("PRAGMA user_version")
    added = _LATER_COLUMNS[table]
    return ", ".join(name if version >= added[name] else "NULL" for name in names or added)
