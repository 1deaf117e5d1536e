"""Compares a level with the paths that people walked, and moves it under them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.errors import DamagedRecording, InputError, warn
from workbench.project.storage.stores import Stores
from workbench.project.world.levels import all_levels, level_named, place_level, set_level
from workbench.world.level import Level
from workbench.world.level_fit import GOOD_SHARE, LevelFloors
from workbench.world.origin import replay_origin
from workbench.world.trails import PersonPoints, head_points

_MOST_RECORDINGS, _MOST_FOOTSTEPS = 12, 400
_RATE = 10


def recordings_in(stores: Stores, level: Level) -> list[str]:
    """Return the names of the recordings that a level is drawn in."""
    if level.recordings is not None:
        return list(level.recordings)
    taken = {name for other in all_levels(stores).values() for name in other.recordings or ()}
    return [name for name in stores.recordings if name not in taken]


def walked_paths(stores: Stores, recordings: list[str]) -> list[PersonPoints]:
    """Return each person's points on the floor under their head, in a sample of the recordings."""
    paths = []
    for name in recordings[:: math.ceil(len(recordings) / _MOST_RECORDINGS) or 1]:
        try:
            recording = stores.recordings[name]
        except DamagedRecording:
            continue
        floor = replay_origin(recording)[1]
        paths += [
            replace(own, points=own.points * (1, 0, 1) + (0, floor, 0))
            for own in head_points(recording, _RATE)
            if len(own.points)
        ]
    return paths


def misfit(level: Level, paths: list[PersonPoints]) -> str:
    """Return a sentence that says that the footsteps miss the level's floor, or "" if they fit."""
    if not paths:
        return ""
    share = LevelFloors(level.corners).share_under(_footsteps(paths))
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
    if text := misfit(level, walked_paths(stores, recordings_in(stores, level))):
        warn(f"{text} Use fit_level or place_level, or the Import page.")
    return level


def fit_level(stores: Stores, name: str | None) -> Level:
    """Move a level, without turning it, so that its people stand on its floor."""
    level = level_named(stores, name)
    if not (paths := walked_paths(stores, recordings_in(stores, level))):
        raise InputError(
            f"No recording is in {level.name}, so there is nothing to line it up with."
        )
    move = np.add(level.placement.move, LevelFloors(level.corners).move_under(_footsteps(paths)))
    return place_level(stores, level.name, {"move": move.round(3)})


def _footsteps(paths: list[PersonPoints]) -> np.ndarray:
    """Return points [points, 3] that are evenly spread over the paths' time."""
    points = np.vstack([path.points for path in paths])
    return points[:: math.ceil(len(points) / _MOST_FOOTSTEPS)]
