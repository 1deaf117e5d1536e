"""Reads and writes the database rows of recordings, as `Listing` objects."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from workbench.errors import InputError
from workbench.motion.recording import Metadata
from workbench.project.storage.asset_store import swap_media
from workbench.project.storage.schema import later_columns

FIRST_NAME = "imported_as"
"""The metadata key for a renamed recording's first name, by which a later import recognises it."""
# A removed recording keeps its row, since the history refers to it. A line break and the row's id
# are added to its name, which frees the name, as no name can have a line break.
IS_PRESENT = "instr(name, char(10)) = 0"
_MOTION_COLUMNS = "file, audio_file, digest, duration, people, source"


@dataclass(frozen=True)
class Listing:
    """What the database knows about a recording, without reading its file.

    Attributes:
        name: The recording's name.
        file: The name of its Parquet file, or "" if it was removed and then purged.
        audio_file: The name of its sound file, if it has one.
        digest: A hash of its poses, context and sound.
        duration: Its length in seconds.
        people: The names of its actors, apart from the character.
        metadata: Its participant, stage and other details.
        key: The id of its row.
        source: A checksum of the log that it was read from.
        replaced: If this row keeps poses that an import replaced, the key of the recording that had
            them.
        removed: Whether it has been taken out of use.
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
        """The name under which the recording was first imported."""
        return str(self.metadata.get(FIRST_NAME, self.name))

    @property
    def participant(self) -> str:
        """The participant, which is the recording's own name if its metadata names nobody.

        Scoring holds out all of a participant's recordings together.
        """
        return str(self.metadata.get("participant", self.name))

    @property
    def files(self) -> list[str]:
        """The names of the recording's pose and sound files."""
        return [name for name in (self.file, self.audio_file) if name]


def select_listings(connection: sqlite3.Connection, where: str = "1") -> list[Listing]:
    """Return the listings that match an SQL condition, in order of name."""
    rows = connection.execute(
        "SELECT name, file, audio_file, digest, duration, people, metadata, id, "
        f"{later_columns(connection, 'recordings')} FROM recordings WHERE {where} ORDER BY name"
    )
    return [_as_listing(row) for row in rows]


def _as_listing(row: tuple[Any, ...]) -> Listing:
    stored_name, file, audio, digest, duration, people, metadata, key, source, replaced = row
    name, line_break, _ = stored_name.partition("\n")
    content = digest, duration, tuple(json.loads(people)), json.loads(metadata)
    return Listing(name, file, audio, *content, key, source, replaced, removed=bool(line_break))


def insert_listing(connection: sqlite3.Connection, new: Listing) -> int:
    """Add a row for a recording, and return its key."""
    row = new.name, *_motion_values(new), metadata_json(new.metadata), new.replaced
    [(key,)] = connection.execute(
        f"INSERT INTO recordings (name, {_MOTION_COLUMNS}, metadata, replaced) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        row,
    )
    return int(key)


def save_listing(
    connection: sqlite3.Connection, old: Listing | None, new: Listing, keep_old: bool
) -> None:
    """Insert `new`, or write it over the row of `old` and merge their metadata.

    With `keep_old`, poses that are replaced are kept as a removed recording.
    """
    if old is None:
        insert_listing(connection, new)
        return
    metadata = {**old.metadata, **new.metadata}
    if keep_old and old.file and old.digest != new.digest:
        key = insert_listing(connection, replace(old, name=f"{old.name}\n", replaced=old.key))
        connection.execute("UPDATE recordings SET name = name || id WHERE id = ?", (key,))
        if not is_same_take(old, replace(new, metadata=metadata)):
            swap_media(connection, old.key, key)
    set_motion(connection, old.key, new)
    rename = "UPDATE recordings SET name = ?, replaced = NULL WHERE id = ?"
    connection.execute(rename, (new.name, old.key))
    if old.digest == new.digest:
        correct_metadata(connection, old, metadata)
    else:
        set_metadata(connection, old.key, metadata)


def is_same_take(old: Listing, new: Listing) -> bool:
    """Return whether `new` is only another reading of `old`, so that the same video shows both.

    Otherwise the video must stay with the old poses, where erasing their participant finds it.
    """
    if old.metadata.get("participant") not in (None, new.metadata.get("participant")):
        return False
    return old.source == new.source if old.source and new.source else old.duration == new.duration


def correct_metadata(connection: sqlite3.Connection, old: Listing, metadata: Metadata) -> None:
    """Set a recording's metadata, and pass a change of participant on to its replaced poses.

    Only replaced poses of the same participant are changed. An erasure needs this to find them.
    """
    set_metadata(connection, old.key, metadata)
    if (participant := metadata.get("participant")) == old.metadata.get("participant"):
        return
    for earlier in select_listings(connection, f"replaced = {old.key:d}"):
        if earlier.metadata.get("participant") == old.metadata.get("participant"):
            own = {**earlier.metadata, "participant": participant}
            set_metadata(connection, earlier.key, {k: v for k, v in own.items() if v is not None})


def set_metadata(connection: sqlite3.Connection, key: int, metadata: Mapping[str, Any]) -> None:
    """Replace the metadata in one row."""
    text = metadata_json(metadata)
    connection.execute("UPDATE recordings SET metadata = ? WHERE id = ?", (text, key))


def set_motion(connection: sqlite3.Connection, key: int, motion: Listing) -> None:
    """Make one row point to the poses and sound of `motion`, keeping its name and metadata."""
    connection.execute(
        f"UPDATE recordings SET ({_MOTION_COLUMNS}) = (?, ?, ?, ?, ?, ?) WHERE id = ?",
        (*_motion_values(motion), key),
    )


def _motion_values(one: Listing) -> tuple[object, ...]:
    return one.file, one.audio_file, one.digest, one.duration, json.dumps(one.people), one.source


def metadata_json(metadata: Mapping[str, Any]) -> str:
    """Return metadata as JSON, or raise `InputError` if it is not text and plain numbers."""
    try:
        return json.dumps(metadata, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"Metadata must be text and plain numbers ({error}).") from error
