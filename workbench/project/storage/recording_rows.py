"""A recording's row in the database, as a `Listing`: reading it, and changing it."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from workbench.errors import InputError
from workbench.motion.recording import Metadata
from workbench.project.storage.schema import later_columns

FIRST_NAME = "imported_as"
"""The key in a renamed recording's metadata by which its file is known again."""
# A removed recording keeps its row, since the history refers to it. A line break and the row's id
# are added to its name, which frees the name, as no name can have a line break.
IS_PRESENT = "instr(name, char(10)) = 0"
_MOTION = "file, audio_file, digest, duration, people, source"


@dataclass(frozen=True)
class Listing:
    """What is known of a recording without reading its file.

    `source` is a checksum of the log that it was read from. A `removed` recording has no `file`
    once it has been deleted for good. If it holds poses that were replaced, `replaced` is the key
    of the recording that had them.
    """

    name: str
    file: str
    audio_file: str | None
    digest: str
    duration: float
    people: tuple[str, ...]
    metadata: Metadata
    key: int = 0
    source: str | None = None
    replaced: int | None = None
    removed: bool = False

    @property
    def first_name(self) -> str:
        return str(self.metadata.get(FIRST_NAME, self.name))

    @property
    def participant(self) -> str:
        """Who is held out together. A recording that names nobody stands for itself."""
        return str(self.metadata.get("participant", self.name))

    @property
    def files(self) -> list[str]:
        return [name for name in (self.file, self.audio_file) if name]


def select_listings(connection: sqlite3.Connection, where: str = "1") -> list[Listing]:
    """Read listings as part of a transaction, in order of name."""
    rows = connection.execute(
        "SELECT name, file, audio_file, digest, duration, people, metadata, id, "
        f"{later_columns(connection, 'recordings')} FROM recordings WHERE {where} ORDER BY name"
    )
    return [
        Listing(
            name.partition("\n")[0],
            file,
            audio,
            digest,
            duration,
            tuple(json.loads(people)),
            json.loads(metadata),
            key,
            source,
            replaced,
            removed="\n" in name,
        )
        for name, file, audio, digest, duration, people, metadata, key, source, replaced in rows
    ]


def insert_listing(connection: sqlite3.Connection, new: Listing) -> int:
    """Add a row for a recording, and return its key."""
    row = new.name, *_motion_of(new), metadata_json(new.metadata), new.replaced
    [(key,)] = connection.execute(
        f"INSERT INTO recordings (name, {_MOTION}, metadata, replaced) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        row,
    )
    return int(key)


def save_listing(
    connection: sqlite3.Connection, old: Listing | None, new: Listing, keep_old: bool
) -> None:
    if old is None:
        insert_listing(connection, new)
        return
    if keep_old and old.file and old.digest != new.digest:
        key = insert_listing(connection, replace(old, name=f"{old.name}\n", replaced=old.key))
        connection.execute("UPDATE recordings SET name = name || id WHERE id = ?", (key,))
    set_motion(connection, old.key, new)
    rename = "UPDATE recordings SET name = ?, replaced = NULL WHERE id = ?"
    connection.execute(rename, (new.name, old.key))
    metadata = {**old.metadata, **new.metadata}
    if old.digest == new.digest:
        correct_metadata(connection, old, metadata)
    else:
        set_metadata(connection, old.key, metadata)


def correct_metadata(connection: sqlite3.Connection, old: Listing, metadata: Metadata) -> None:
    """Earlier poses of the same participant are corrected too, so that an erasure finds them."""
    set_metadata(connection, old.key, metadata)
    if (participant := metadata.get("participant")) == old.metadata.get("participant"):
        return
    for earlier in select_listings(connection, f"replaced = {old.key:d}"):
        if earlier.metadata.get("participant") == old.metadata.get("participant"):
            own = {**earlier.metadata, "participant": participant}
            set_metadata(connection, earlier.key, {k: v for k, v in own.items() if v is not None})


def set_metadata(connection: sqlite3.Connection, key: int, metadata: Mapping[str, Any]) -> None:
    connection.execute(
        "UPDATE recordings SET metadata = ? WHERE id = ?", (metadata_json(metadata), key)
    )


def set_motion(connection: sqlite3.Connection, key: int, motion: Listing) -> None:
    connection.execute(
        f"UPDATE recordings SET ({_MOTION}) = (?, ?, ?, ?, ?, ?) WHERE id = ?",
        (*_motion_of(motion), key),
    )


def _motion_of(one: Listing) -> tuple[object, ...]:
    return one.file, one.audio_file, one.digest, one.duration, json.dumps(one.people), one.source


def metadata_json(metadata: Mapping[str, Any]) -> str:
    try:
        return json.dumps(metadata, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"Metadata must be text and plain numbers ({error}).") from error
