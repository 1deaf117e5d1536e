"""Finds the objects in a project's levels and rooms, and makes zones of them."""

from collections.abc import Sequence

import numpy as np

from workbench.errors import InputError
from workbench.project.storage.stores import Stores
from workbench.project.world.levels import level_of
from workbench.project.world.zones import add_zone
from workbench.world.objects import Scenery
from workbench.world.zones import MAX_METRES, Zone


def scenery_of(stores: Stores, recording: str | None) -> Scenery:
    """Return a recording's level or room. None means the level for all, or the first recording."""
    if recording is None and not level_of(stores, None):
        recording = next(iter(stores.recordings), None)
    listing = None if recording is None else stores.recordings.listing(recording)
    level = level_of(stores, recording)
    room = stores.recordings.motion(listing).context.room if listing and not level else None
    return Scenery(level, room)


def add_object(
    stores: Stores, name: str, source: str | Sequence[float] | None, recording: str | None
) -> Zone:
    """Save a zone around the object that has the name `source`, or that is at that point."""
    stores.database.check_writable()
    scenery, wanted = scenery_of(stores, recording), name if source is None else source
    if isinstance(wanted, str):
        shape = scenery.named(wanted)
    else:
        shape = scenery.at(checked_point(wanted))[0]
    return add_zone(stores, Zone(name, shape.corners, shape.heights))


def checked_point(given: object) -> np.ndarray:
    """Return x, y and z as an array, or raise `InputError`."""
    try:
        point = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        point = np.empty(0)
    if point.shape != (3,) or not (np.abs(point) <= MAX_METRES).all():
        raise InputError(
            f"Give an object's name, or a point on it as (x, y, z) within {MAX_METRES:,} metres of "
            f"the origin (found {given!r:.60})."
        )
    return point
