"""Adds, changes, finds and removes a project's avatars."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from workbench.errors import InputError, StorageError, checked_name, not_found, warn
from workbench.formats.gltf.content import GltfContent
from workbench.formats.gltf.reading import read_and_embed, read_gltf
from workbench.motion.recording import CHARACTER
from workbench.project.storage.asset_store import Asset, AssetChange, asset_named
from workbench.project.storage.recording_store import free_name
from workbench.project.storage.stores import Stores
from workbench.world.avatar import (
    AUDIENCE,
    MAX_TRIANGLES,
    PARTNER,
    PEOPLE,
    Avatar,
    check_limits,
    check_rigged,
    checked_height,
    with_corrections,
)
from workbench.world.rigs.humanoid import HUMANOID


def all_avatars(stores: Stores) -> dict[str, Avatar]:
    """Return the project's avatars by name, oldest first. Their files are read when needed."""
    return {asset.name: _as_avatar(stores, asset) for asset in stores.assets.select("avatar")}


def avatar_of(stores: Stores, actor: str = CHARACTER) -> Avatar | None:
    """Return an actor's own avatar, or for a person the one for all people, if there is one."""
    avatars = all_avatars(stores).values()
    roles = [actor] if actor in (CHARACTER, AUDIENCE) else [actor, PEOPLE]
    return next((avatar for role in roles for avatar in avatars if role in avatar.actors), None)


def possible_actors(stores: Stores) -> list[str]:
    """Return whom an avatar can be for. The Record page and live streams call a person `user`."""
    people = {name for one in stores.recordings.listings().values() for name in one.people}
    return list(dict.fromkeys([CHARACTER, PEOPLE, PARTNER, AUDIENCE, *sorted({"user", *people})]))


def set_avatar(
    stores: Stores, path: Path, actors: Sequence[str], bones: object, height: object
) -> Avatar:
    """Copy an avatar into the project, and give it to `actors`.

    An avatar from a file of the same name is replaced if it has the same content, or if it is for
    nobody else, as it has then probably been exported again. Its settings stay.
    """
    stores.database.check_writable()
    _check_actors(stores, actors)
    sizing = {} if height is None else {"height": checked_height(height)}
    content, data = read_and_embed(path, MAX_TRIANGLES)
    check_limits(content, path.name)
    given = with_corrections(content, {}, {} if bones is None else bones)
    check_rigged(Avatar(path.stem, (), None, given, (), "", lambda: content), path.name)
    source, digest = checked_name("avatar", path.stem[:190]), hashlib.sha256(data).hexdigest()
    with stores.assets.adding_files() as store_file:
        file = store_file(data, ".glb")
        with stores.assets.changing() as change:
            others = change.select("avatar")
            old = next((a for a in others if _is_replaced(a, source, digest, actors)), None)
            name = old.name if old else free_name(source, {asset.name for asset in others})
            settings = {**(old.settings if old else {}), **sizing}
            settings |= {"source": source, "digest": digest, "notes": content.notes}
            settings["actors"] = list(dict.fromkeys([*(_actors(old) if old else ()), *actors]))
            settings["bones"] = with_corrections(content, _corrections(old) if old else {}, given)
            if old:
                change.remove(old)
            _take_actors(change, actors)
            change.add("avatar", name, settings, file)
    avatar = all_avatars(stores)[name]
    for note in filter(None, (avatar.problem, *avatar.notes)):
        warn(note)
    return avatar


def change_avatar(
    stores: Stores,
    name: str | None,
    *,
    actors: Sequence[str] | None = None,
    bones: object = None,
    height: object = None,
) -> Avatar:
    """Change whichever of an avatar's settings are not None. `auto` undoes `bones` or `height`."""
    with stores.assets.changing() as change:
        asset, settings = asset_named(change.select("avatar"), "avatar", name), dict[str, object]()
        if height is not None:
            settings["height"] = checked_height(height)
        if isinstance(bones, str) and bones == "auto":
            settings["bones"] = {}
        elif bones is not None:
            content = _as_avatar(stores, asset).read()
            settings["bones"] = with_corrections(content, _corrections(asset), bones)
        if actors is not None:
            _check_actors(stores, [actor for actor in actors if actor not in _actors(asset)])
            _take_actors(change, actors)
            settings["actors"] = list(dict.fromkeys(actors))
        change.update(asset, settings)
    return all_avatars(stores)[asset.name]


def remove_avatar(stores: Stores, name: str | None) -> None:
    """Delete an avatar and the project's copy of its file."""
    with stores.assets.changing() as change:
        change.remove(asset_named(change.select("avatar"), "avatar", name))


def _check_actors(stores: Stores, actors: Sequence[str]) -> None:
    known = possible_actors(stores)
    for actor in actors:
        if not isinstance(actor, str) or actor not in known:
            raise not_found("actor", actor, known)


def _actors(asset: Asset) -> tuple[str, ...]:
    return asset.texts("actors")


def _corrections(asset: Asset) -> dict[str, str | None]:
    bones = asset.settings.get("bones")
    pairs = bones.items() if isinstance(bones, Mapping) else ()
    return {bone: node for bone, node in pairs if bone in HUMANOID and isinstance(node, str | None)}


def _is_replaced(asset: Asset, source: str, digest: str, actors: Sequence[str]) -> bool:
    is_same = asset.settings.get("digest") == digest
    return asset.settings.get("source") == source and (is_same or {*_actors(asset)} <= {*actors})


def _take_actors(change: AssetChange, actors: Sequence[str]) -> None:
    """Take actors from the avatars that have them. Only the audience can have several."""
    for asset in change.select("avatar"):
        kept = [actor for actor in _actors(asset) if actor == AUDIENCE or actor not in actors]
        change.update(asset, {"actors": kept})


@lru_cache(8)
def _read_stored(path: Path) -> GltfContent:
    content = read_gltf(path, MAX_TRIANGLES)
    check_limits(content, path.name)
    return content


def _as_avatar(stores: Stores, asset: Asset) -> Avatar:
    def read() -> GltfContent:
        try:
            return _read_stored(stores.assets.path(asset))
        except InputError as error:
            raise StorageError(
                f"The project's copy of the avatar {asset.name} is damaged. Add it again, or "
                "remove it, on the Import page."
            ) from error

    height, notes = None, asset.texts("notes")
    with suppress(InputError):
        height = checked_height(asset.settings.get("height"))
    file = asset.file or ""
    return Avatar(asset.name, _actors(asset), height, _corrections(asset), notes, file, read)
