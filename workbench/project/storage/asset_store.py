"""Stores a project's levels, avatars, videos and zones, as rows with any files in `assets/`."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from workbench.errors import InputError, StorageError, listing, not_found
from workbench.progress import Progress, silent
from workbench.project.storage.database import Database
from workbench.project.storage.file_store import FileStore, StoreFile
from workbench.project.storage.schema import has_table

ASSETS = "assets"
AssetKind = Literal["level", "avatar", "video", "sound", "zone"]
MEDIA: tuple[AssetKind, ...] = ("video", "sound")
"""The kinds that were recorded with a recording's poses, and go wherever those go."""
_SELECT = "SELECT id, kind, name, recording, file, settings FROM assets"


@dataclass(frozen=True)
class Asset:
    """One row of the `assets` table.

    Attributes:
        key: The row's id. A later row has a higher one.
        kind: What it is.
        name: The user's name for it.
        recording: The key of the recording that it belongs to and is erased with, or None.
        file: The name of its file in `assets/`, or None.
        settings: Whatever else its kind needs. It may come from a stranger, so readers check it.
    """

    key: int
    kind: AssetKind
    name: str
    recording: int | None
    file: str | None
    settings: Mapping[str, Any]

    def texts(self, key: str) -> tuple[str, ...]:
        """Return a setting that is a list of texts, or nothing if it is missing or damaged."""
        texts = self.settings.get(key)
        return tuple(map(str, texts)) if isinstance(texts, list | tuple) else ()


@dataclass(frozen=True)
class AssetChange:
    """The changes that can be made inside `AssetStore.changing`, all in one transaction."""

    connection: sqlite3.Connection

    def select(self, kind: AssetKind) -> list[Asset]:
        """Return the assets of one kind as they are now, oldest first."""
        return select_assets(self.connection, kind)

    def add(
        self,
        kind: AssetKind,
        name: str,
        settings: Mapping[str, Any],
        file: str | None = None,
        recording: int | None = None,
    ) -> None:
        """Add an asset. `file` is a name that `AssetStore.adding_files` gave."""
        self.connection.execute(
            "INSERT INTO assets (kind, name, recording, file, settings) VALUES (?, ?, ?, ?, ?)",
            (kind, name, recording, file, json.dumps(settings, allow_nan=False)),
        )

    def update(self, asset: Asset, settings: Mapping[str, Any], name: str | None = None) -> None:
        """Change some of an asset's settings, and its name if one is given."""
        text = json.dumps({**asset.settings, **settings}, allow_nan=False)
        query = "UPDATE assets SET name = ?, settings = ? WHERE id = ?"
        self.connection.execute(query, (name or asset.name, text, asset.key))

    def remove(self, asset: Asset) -> None:
        """Delete an asset. Its file goes once the change is saved, unless another asset has it."""
        self.connection.execute("DELETE FROM assets WHERE id = ?", (asset.key,))


class AssetStore:
    """The rows and files of a project's assets."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._files = FileStore(database.folder, ASSETS)

    def select(self, kind: AssetKind | None = None) -> list[Asset]:
        """Return the assets of one kind, or all of them, oldest first."""
        with self._database.reading() as connection:
            return select_assets(connection, kind)

    def path(self, asset: Asset) -> Path:
        """Return the path of an asset's file, or raise `StorageError` if the file is missing."""
        if not asset.file or not self._files.has(asset.file):
            raise StorageError(
                f"The file of the {asset.kind} {asset.name} is missing from the project. "
                "Add it again, or remove it, on the Import page."
            )
        return self._files.path(asset.file)

    @contextmanager
    def adding_files(self, progress: Progress = silent) -> Iterator[StoreFile]:
        """Yield `FileStore.adding`'s function. Add the files' rows inside the same block."""
        self._database.check_writable()
        with self._files.adding(self._used_files, progress) as store_file:
            yield store_file

    @contextmanager
    def changing(self) -> Iterator[AssetChange]:
        """Yield a transaction on the assets, and then delete the files that it left unused."""
        with self._database.writing("assets") as connection:
            before = {asset.file for asset in select_assets(connection)}
            yield AssetChange(connection)
        self._files.remove(before.difference(self._used_files()))

    def _used_files(self) -> list[str | None]:
        return [asset.file for asset in self.select()]


def select_assets(connection: sqlite3.Connection, kind: AssetKind | None = None) -> list[Asset]:
    """Return the assets of one kind, or all of them, oldest first."""
    if not has_table(connection, "assets"):
        return []
    rows = connection.execute(f"{_SELECT} WHERE kind = coalesce(?, kind) ORDER BY id", (kind,))
    return [_as_asset(row) for row in rows]


def delete_assets_of(
    connection: sqlite3.Connection,
    recordings: Collection[int],
    kinds: Collection[AssetKind] = get_args(AssetKind),
) -> set[str]:
    """Delete the asset rows of recordings, by key, and return the files that are left unused."""
    theirs = [a for a in select_assets(connection) if a.recording in recordings and a.kind in kinds]
    for asset in theirs:
        AssetChange(connection).remove(asset)
    used = {asset.file for asset in select_assets(connection)}
    return {asset.file for asset in theirs if asset.file and asset.file not in used}


def swap_media(connection: sqlite3.Connection, first: int, second: int) -> None:
    """Exchange the videos and sound offsets of two recordings' rows."""
    connection.execute(
        "UPDATE assets SET recording = :first + :second - recording "
        f"WHERE recording IN (:first, :second) AND kind IN {MEDIA}",
        {"first": first, "second": second},
    )


def asset_named(assets: Iterable[Asset], kind: AssetKind, name: str | None) -> Asset:
    """Return the level or avatar of this name among `assets`. None means the only one."""
    named = {asset.name: asset for asset in assets}
    if name is None and len(named) == 1:
        return next(iter(named.values()))
    if name is None:
        many = f"The project has several {kind}s, so name one of: {listing(named)}."
        raise InputError(many if named else f"The project has no {kind}. Add one with set_{kind}.")
    if str(name) not in named:
        raise not_found(kind, name, named)
    return named[name]


def _as_asset(row: tuple[Any, ...]) -> Asset:
    key, kind, name, recording, file, text = row
    try:
        settings = dict(json.loads(text))
    except (TypeError, ValueError):
        settings = {}
    return Asset(key, kind, str(name), recording, file and str(file), settings)
