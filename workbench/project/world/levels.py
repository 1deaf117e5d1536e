"""Adds, places, finds and removes a project's levels."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from workbench.errors import InputError, StorageError, checked_name, warn
from workbench.formats.gltf.content import GltfContent
from workbench.formats.gltf.reading import read_and_embed, read_gltf
from workbench.project.storage.asset_store import Asset, AssetChange, asset_named
from workbench.project.storage.recording_store import free_name
from workbench.project.storage.stores import Stores
from workbench.world.level import MAX_TRIANGLES, Level, Placement, exporter_axes

_read_stored = lru_cache(3)(read_gltf)


def all_levels(stores: Stores) -> dict[str, Level]:
    """Return the project's levels by name, oldest first."""
    assets = stores.assets.select("level")
    listings = stores.recordings.listings() if assets else {}
    names = {listing.key: name for name, listing in listings.items()}
    return {asset.name: _as_level(stores, asset, names) for asset in assets}


def level_of(stores: Stores, recording: str | None) -> Level | None:
    """Return a recording's own level, or else the one for all recordings, if there is one."""
    levels = all_levels(stores).values()
    own = [level for level in levels if recording in (level.recordings or ())]
    return next(iter(own or [level for level in levels if level.recordings is None]), None)


def level_named(stores: Stores, name: str | None) -> Level:
    """Return the level of this name. None means the only one."""
    return all_levels(stores)[asset_named(stores.assets.select("level"), "level", name).name]


def set_level(
    stores: Stores, path: Path, recordings: Sequence[str] | None, placing: Mapping[str, Any]
) -> Level:
    """Copy a level into the project, for some recordings or with None for all of them.

    A file of the same name that was for the same recordings is replaced, as it has probably been
    exported again. Its placement stays, but for the fields of `Placement` that are in `placing`.
    """
    stores.database.check_writable()
    keys = _keys(stores, recordings)
    Placement(**placing)
    content, data = read_and_embed(path, MAX_TRIANGLES)
    if not content.triangle_count:
        raise InputError(f"{path.name} has no meshes, so there is nothing to draw.")
    source, digest = checked_name("level", path.stem[:190]), hashlib.sha256(data).hexdigest()
    with stores.assets.adding_files() as store_file:
        file = store_file(data, ".glb")
        with stores.assets.changing() as change:
            others = change.select("level")
            old = next((a for a in others if _is_replaced(a, source, keys)), None)
            alike = old or next((a for a in others if a.settings.get("digest") == digest), None)
            start = _placement(alike) if alike else Placement(exporter_axes(content.generator))
            name = old.name if old else free_name(source, {asset.name for asset in others})
            if old:
                change.remove(old)
            _take_recordings(change, keys)
            settings = asdict(replace(start, **placing)) | {"recordings": keys}
            settings |= {"source": source, "digest": digest, "notes": content.notes}
            change.add("level", name, settings, file)
    if old and old.settings.get("digest") != digest:
        warn(
            f"{path.name} has replaced the level {name}, and is lined up in the same way as the "
            "old level."
        )
    for note in content.notes:
        warn(note)
    return all_levels(stores)[name]


def place_level(stores: Stores, name: str | None, placing: Mapping[str, Any]) -> Level:
    """Change the fields of a level's `Placement` that are in `placing`."""
    with stores.assets.changing() as change:
        asset = asset_named(change.select("level"), "level", name)
        change.update(asset, asdict(replace(_placement(asset), **placing)))
    return all_levels(stores)[asset.name]


def assign_level(stores: Stores, name: str | None, recordings: Sequence[str] | None) -> Level:
    """Make a level that of exactly these recordings, or with None that of all."""
    keys = _keys(stores, recordings)
    with stores.assets.changing() as change:
        asset = asset_named(change.select("level"), "level", name)
        _take_recordings(change, keys)
        change.update(asset, {"recordings": keys})
    return all_levels(stores)[asset.name]


def remove_level(stores: Stores, name: str | None) -> None:
    """Delete a level and the project's copy of its file."""
    with stores.assets.changing() as change:
        change.remove(asset_named(change.select("level"), "level", name))


def _keys(stores: Stores, recordings: Sequence[str] | None) -> list[int] | None:
    if recordings is None:
        return None
    return sorted({stores.recordings.listing(name).key for name in recordings})


def _own_keys(asset: Asset) -> list[int] | None:
    """Return the keys of a level's recordings, or None if it is for all of them."""
    keys = asset.settings.get("recordings")
    return [key for key in keys if isinstance(key, int)] if isinstance(keys, list) else None


def _is_replaced(asset: Asset, source: str, keys: list[int] | None) -> bool:
    """Return whether a new level from a file called `source` takes this one's place."""
    own = _own_keys(asset)
    is_covered = not own if keys is None else own is not None and set(own) <= set(keys)
    return asset.settings.get("source") == source and is_covered


def _take_recordings(change: AssetChange, keys: list[int] | None) -> None:
    """Take recordings from the levels that have them. A level that is left with none is kept."""
    for asset in change.select("level"):
        own = _own_keys(asset)
        if own is None and keys is None:
            change.update(asset, {"recordings": []})
        elif own and keys:
            change.update(asset, {"recordings": [key for key in own if key not in keys]})


def _placement(asset: Asset) -> Placement:
    """Return a level's saved placement. One that is damaged starts again, so it can be redone."""
    try:
        return Placement(**{one.name: asset.settings[one.name] for one in fields(Placement)})
    except (KeyError, InputError):
        return Placement()


def _as_level(stores: Stores, asset: Asset, names: Mapping[int, str]) -> Level:
    def read() -> GltfContent:
        try:
            return _read_stored(stores.assets.path(asset), MAX_TRIANGLES)
        except InputError as error:
            raise StorageError(
                f"The project's copy of the level {asset.name} is damaged. Add it again, or remove "
                "it, on the Import page."
            ) from error

    keys, notes = _own_keys(asset), asset.texts("notes")
    recordings = None if keys is None else tuple(sorted(names[k] for k in keys if k in names))
    return Level(asset.name, recordings, _placement(asset), notes, asset.file or "", read)
