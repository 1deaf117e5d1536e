"""Finds what a project's recordings hold: which parts, signals and actors."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from workbench.errors import DamagedRecording
from workbench.features.body_frame import ROTATION, TURNING_PARTS
from workbench.motion.recording import Recording
from workbench.motion.signals import GAZE, signals_of
from workbench.project.storage.recording_rows import Listing
from workbench.project.storage.stores import Stores

_SAMPLED = 8
_NOT_OF_THE_BODY = (GAZE, "root", "left_eye", "right_eye")


class Inventory(NamedTuple):
    """What one or more recordings hold.

    Attributes:
        parts: The people's tracked parts, with `head rotation` and the like for their rotations.
        signals: The people's signals.
        actors: The actors whose heads are tracked, which may include the character.
    """

    parts: frozenset[str] = frozenset()
    signals: frozenset[str] = frozenset()
    actors: frozenset[str] = frozenset()


def inventories(stores: Stores, listings: Iterable[Listing]) -> Iterator[Inventory]:
    """Yield the inventory of each recording that can be read. Each is read only once."""
    for listing in listings:
        with suppress(DamagedRecording):
            if listing.digest not in stores.inventories:
                stores.inventories[listing.digest] = _inventory(stores.recordings.motion(listing))
            yield stores.inventories[listing.digest]


def sampled_inventories(stores: Stores, listings: Sequence[Listing]) -> list[Inventory]:
    """Return the inventories of a few evenly spread recordings, as a study's are much alike."""
    return list(inventories(stores, listings[:: math.ceil(len(listings) / _SAMPLED) or 1]))


def combined(several: Iterable[Inventory]) -> Inventory:
    """Return everything that any of several inventories has."""
    return Inventory(*(frozenset[str]().union(*field) for field in zip(*several, strict=True)))


def _inventory(recording: Recording) -> Inventory:
    parts, signals = set[str](), set[str]()
    for person in recording.people:
        signals.update(signals_of(recording, person))
        for name, track in recording.actors[person].parts.items():
            if name not in _NOT_OF_THE_BODY and track.tracked.any():
                turns = name in TURNING_PARTS and not np.isnan(track.rotation[:, 0]).all()
                parts.update([name, name + ROTATION] if turns else [name])
    heads = {name: actor.parts.get("head") for name, actor in recording.actors.items()}
    actors = [name for name, head in heads.items() if head and head.tracked.any()]
    return Inventory(frozenset(parts), frozenset(signals), frozenset(actors))
