"""Adds, changes, finds and removes a project's zones."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from workbench.errors import InputError, not_found
from workbench.project.storage.asset_store import Asset, AssetChange
from workbench.project.storage.stores import Stores
from workbench.world.zones import Zone

MAX_ZONES = 100
_NAMES_KEPT = 20


def all_zones(stores: Stores) -> dict[str, Zone]:
    """Return the project's zones by name, oldest first. A damaged one is left out."""
    return _readable(stores.assets.select("zone"))


def present_names(stores: Stores) -> dict[str, str]:
    """Return each zone's name, by that name and by those that it had before it was renamed."""
    assets = [asset for asset in stores.assets.select("zone") if _readable([asset])]
    former = {old: asset.name.strip() for asset in assets for old in asset.texts("former_names")}
    return former | {name: name for name in _readable(assets)}


def add_zone(stores: Stores, zone: Zone) -> Zone:
    """Save a new zone. Adding the same one again changes nothing, so a script can be rerun."""
    with stores.assets.changing() as change:
        zones = _readable(change.select("zone"))
        if zones.get(zone.name) == zone:
            return zone
        if len(zones) >= MAX_ZONES:
            raise InputError(f"A project has up to {MAX_ZONES} zones. Remove one first.")
        _claim_name(change, zone.name)
        change.add("zone", zone.name, _settings(zone))
    return zone


def change_zone(stores: Stores, name: str, changes: Mapping[str, Any]) -> Zone:
    """Change the fields of a `Zone` that are in `changes`."""
    with stores.assets.changing() as change:
        asset, old = _find(change, name)
        zone = replace(old, **changes)
        _claim_name(change, zone.name, asset)
        former = [*asset.texts("former_names"), *[old.name] * (zone.name != old.name)][
            -_NAMES_KEPT:
        ]
        change.update(asset, _settings(zone) | {"former_names": former}, zone.name)
    return zone


def remove_zone(stores: Stores, name: str) -> None:
    """Delete a zone. The models that read it keep their own copy."""
    with stores.assets.changing() as change:
        change.remove(_find(change, name)[0])


def _find(change: AssetChange, name: str) -> tuple[Asset, Zone]:
    assets = change.select("zone")
    for asset in assets:
        if zone := _readable([asset]).get(str(name)):
            return asset, zone
    raise not_found("zone", name, _readable(assets))


def _claim_name(change: AssetChange, name: str, owner: Asset | None = None) -> None:
    """Refuse a name that a zone other than `owner` has. A renamed or damaged zone gives it up."""
    for asset in change.select("zone"):
        if name in (former := asset.texts("former_names")):
            change.update(asset, {"former_names": [old for old in former if old != name]})
        if asset.name.casefold() == name.casefold() and not (owner and owner.key == asset.key):
            if _readable([asset]):
                raise InputError(
                    f"There is already a zone called {asset.name}. Change that one, or choose "
                    "another name."
                )
            change.remove(asset)


def _settings(zone: Zone) -> dict[str, object]:
    return {"corners": zone.corners, "heights": zone.heights}


def _readable(assets: Iterable[Asset]) -> dict[str, Zone]:
    zones = {}
    for asset in assets:
        corners, heights = asset.settings.get("corners"), asset.settings.get("heights")
        with suppress(InputError, TypeError):
            heights = None if heights is None else tuple(heights)
            zone = _checked_zone(asset.name, tuple(map(tuple, corners or ())), heights)
            zones[zone.name] = zone
    return zones


_checked_zone = lru_cache(4 * MAX_ZONES)(Zone)
"""Every refresh of a page reads the zones, so each is checked only once."""
