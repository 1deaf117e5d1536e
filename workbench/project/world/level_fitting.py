"""Compares a level with the paths that people walked, and moves it under them."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from workbench.errors import DamagedRecording, InputError, warn
from workbench.project.storage.stores import Stores
from workbench.project.world.levels import all_levels, level_named, place_level, set_level
from workbench.world.level import Level
from workbench.world.level_fit import GOOD_SHARE, LevelFloors
from workbench.world.origin import replay_origin
from workbench.world.trails import head_points

_MOST_RECORDINGS, _MOST_FOOTSTEPS, _FOOTSTEPS_CHECKED = 16, 20_000, 400
_RATE = 15


def recordings_in(stores: Stores, level: Level) -> list[str]:
    """Return the names of the recordings that a level is drawn in."""
    if level.recordings is not None:
        return list(level.recordings)
    taken = {name for other in all_levels(stores).values() for name in other.recordings or ()}
    return [name for name in stores.recordings if name not in taken]


def footsteps(stores: Stores, recordings: list[str]) -> np.ndarray:
    """Return points on the floor [points, 3] under people's heads, from a sample of recordings."""
    found = [np.empty((0, 3))]
    for name in recordings[:: math.ceil(len(recordings) / _MOST_RECORDINGS) or 1]:
        try:
            recording = stores.recordings[name]
        except DamagedRecording:
            continue
        floor = replay_origin(recording)[1]
        found += [own.points * (1, 0, 1) + (0, floor, 0) for own in head_points(recording, _RATE)]
    return _thinned(np.vstack(found), _MOST_FOOTSTEPS)


def misfit(level: Level, steps: np.ndarray) -> str:
    """Return a sentence that says that the footsteps miss the level's floor, or "" if they fit."""
    if not len(steps):
        return ""
    share = LevelFloors(level.corners).share_under(_thinned(steps, _FOOTSTEPS_CHECKED))
    if share >= GOOD_SHARE:
        return ""
    part = f"Only {share:.0%}" if share >= 0.01 else "None"
    return (
        f"{part} of the people's footsteps are on the floor of {level.name}, so it needs lining up."
    )


def add_and_check(
    stores: Stores, path: Path, recordings: Sequence[str] | None, placing: Mapping[str, Any]
) -> Level:
    """Call `set_level`, and warn if the level's floor is not under its people."""
    level = set_level(stores, path, recordings, placing)
    if text := misfit(level, footsteps(stores, recordings_in(stores, level))):
        warn(f"{text} Use fit_level or place_level, or the Import page.")
    return level


def fit_level(stores: Stores, name: str | None) -> Level:
    """Move a level, without turning it, so that its people stand on its floor."""
    level = level_named(stores, name)
    steps = footsteps(stores, recordings_in(stores, level))
    if not len(steps):
        raise InputError(
            f"No recording is in {level.name}, so there is nothing to line it up with."
        )
    move = np.add(level.placement.move, LevelFloors(level.corners).move_under(steps))
    return place_level(stores, level.name, {"move": move.round(3)})


def _thinned(points: np.ndarray, most: int) -> np.ndarray:
    return points[:: math.ceil(len(points) / most) or 1]
