"""Finds what recordings hold for features to read: which parts, signals and actors."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from workbench.features.body_frame import ROTATION, TURNING_PARTS
from workbench.features.mirroring import other_side
from workbench.features.naming import FeatureName
from workbench.features.poses import NEAREST
from workbench.motion.recording import CHARACTER, Recording
from workbench.motion.signals import EVENT_PREFIX, GAZE, signals_of, split_text_channel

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


def combined(several: Iterable[Inventory]) -> Inventory:
    """Return everything that any of several inventories has."""
    return Inventory(*(frozenset[str]().union(*field) for field in zip(*several, strict=True)))


def inventory_of(recording: Recording) -> Inventory:
    """Return what one recording holds."""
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


def lacked_inputs(name: FeatureName, held: Inventory) -> list[str]:
    """Return the partner, parts and signals in a feature set's name that an inventory lacks.

    It is no lack if a game event never happened, or if a part was tracked on one side only.
    """
    parts = [part for part in name.parts if held.parts.isdisjoint([part, other_side(part)])]
    present = {split_text_channel(signal)[0].casefold() for signal in held.signals}
    wanted = dict.fromkeys(split_text_channel(signal)[0] for signal in name.signals)
    others = held.actors - {CHARACTER}
    has_partner = name.partner in {"", *others} or (name.partner == NEAREST and len(others) > 1)
    return [
        *([] if has_partner else [f"the partner ({name.partner})"]),
        *(part for part in parts if part.removesuffix(ROTATION) not in {*parts} - {part}),
        *(s for s in wanted if s.casefold() not in present and not s.startswith(EVENT_PREFIX)),
    ]
