"""Keeps the inventories of a project's recordings."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from workbench.errors import DamagedRecording
from workbench.features.inventory import Inventory, inventory_of
from workbench.project.storage.recording_rows import Listing
from workbench.project.storage.stores import Stores

_SAMPLED = 8


def inventories(stores: Stores, listings: Iterable[Listing]) -> Iterator[Inventory]:
    """Yield the inventory of each recording that can be read. Each is read only once."""
    for listing in listings:
        with suppress(DamagedRecording):
            if listing.digest not in stores.inventories:
                stores.inventories[listing.digest] = inventory_of(stores.recordings.motion(listing))
            yield stores.inventories[listing.digest]


def sampled_inventories(stores: Stores, listings: Sequence[Listing]) -> list[Inventory]:
    """Return the inventories of a few evenly spread recordings, as a study's are much alike."""
    return list(inventories(stores, listings[:: math.ceil(len(listings) / _SAMPLED) or 1]))
