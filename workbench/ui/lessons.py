"""Support for the lesson notebooks: projects and logs to practise on, and a check of exercises."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.formats.archive import zip_bytes
from workbench.formats.files import write_atomically
from workbench.motion.recording import Recording
from workbench.project.project import Project
from workbench.project.storage.folder import is_project

_LOGGED_VISITS = ("P01_S1", "P02_S1", "P03_S1", "P04_S1")
_LOGGED_PARTS = {
    "hmd": ("user", "head"),
    "left_controller": ("user", "left_hand"),
    "right_controller": ("user", "right_hand"),
    "npc_head": ("character", "head"),
}
_TENSE_VISITS = ("P01_S3", "P02_S3", "P03_S3", "P07_S3", "P08_S3", "P10_S3")
_TENSE_PLACE = (-2.2, -2.82)
"""The (x, z) of the sample's bookshelf, in metres."""


def practice(sample: bool | str = True) -> Project:
    """Open your own practice project, which is made beside the notebook on first use.

    Args:
        sample: True for the usual simulated sample, "reception" for the one with several people,
            or False for a project that starts empty.

    Returns:
        The project in the folder `practice`, `practice-reception` or `practice-logs`.
    """
    folder = Path("practice" if sample is True else f"practice-{sample or 'logs'}")
    return Project.open(folder) if is_project(folder) else Project.create(folder, sample=sample)


def practice_logs() -> Path:
    """Write four of the practice project's simulated visits as a Unity game might log them.

    Returns:
        The file `unity-logs.zip`, which is made beside the notebook on first use.
    """
    path = Path("unity-logs.zip")
    if not path.exists():
        recordings = practice().recordings
        logs = ((f"{name}.csv", _unity_log(recordings[name])) for name in _LOGGED_VISITS)
        write_atomically(path, zip_bytes(logs))
    return path


def _unity_log(recording: Recording) -> bytes:
    columns = {"timestamp": recording.time}
    for device, (actor, part) in _LOGGED_PARTS.items():
        track = recording.actors[actor].parts[part]
        # Unity's axes are OpenXR's with Z reversed.
        pose = np.hstack([track.position * (1, 1, -1), track.rotation * (-1, -1, 1, 1)])
        names = ("pos_x", "pos_y", "pos_z", "rot_x", "rot_y", "rot_z", "rot_w")
        columns |= {f"{device}_{name}": pose[:, index] for index, name in enumerate(names)}
    return pd.DataFrame(columns).to_csv(index=False, float_format="%.4f").encode()


def tension_practice() -> Project:
    """Open your own project of six simulated visits that have a `heart_rate` signal.

    The visits are labelled on the scale `tension`. Two things raise the simulated tension: a worry
    that shows only in the heart rate, and standing near the bookshelf.

    Returns:
        The project in the folder `practice-tension`, which is made on first use.
    """
    folder = Path("practice-tension")
    project = Project.open(folder) if is_project(folder) else Project.create(folder)
    if "tension" not in project.attitudes:
        recordings = practice().recordings
        visits = [_with_tension(recordings[name], seed) for seed, name in enumerate(_TENSE_VISITS)]
        project.add_recordings(recording for recording, _ in visits)
        project.add_attitude("tension", ["1", "2", "3", "4", "5"], kind="scale")
        for recording, labels in visits:
            project.edit(recording.name, "tension", labels, annotator="simulator")
    return project


def _with_tension(
    recording: Recording, seed: int
) -> tuple[Recording, list[tuple[float, float, str]]]:
    """Return the recording with a heart rate, and its labels as (start, end, value)."""
    random, time, user = np.random.default_rng(seed), recording.time, recording.actors["user"]
    turning_points = np.arange(0, recording.duration + 20, 20)
    worry = np.interp(time, turning_points, random.random(len(turning_points)))
    heart_rate = 65 + 40 * worry + random.normal(0, 1, len(time))
    distance = np.linalg.norm(user.parts["head"].position[:, [0, 2]] - _TENSE_PLACE, axis=1)
    tension = np.rint(1 + 2.4 * worry + np.interp(distance, (1.5, 3), (2, 0))).clip(1, 5)
    starts = np.flatnonzero(np.diff(tension, prepend=0))
    ends = [*time[starts[1:]], recording.duration]
    labels = [(time[at], end, f"{tension[at]:.0f}") for at, end in zip(starts, ends, strict=True)]
    user = replace(user, channels={**user.channels, "heart_rate": heart_rate})
    return replace(recording, actors={**recording.actors, "user": user}), labels


def check(*steps: tuple[Callable[[], object], str]) -> None:
    """Check an exercise, and print that it is right or the hint of the first step that fails.

    Args:
        *steps: Pairs of a test and a hint. A test fails if it returns a false value or raises.

    Example:
        check((lambda: "wary" in project.attitudes, "Add an attitude called wary."))
    """
    for test, hint in steps:
        try:
            if not test():
                return print(f"Not yet. {hint}")
        except Exception as error:
            return print(f"Not yet. {hint}\n({type(error).__name__}: {error})")
    return print("That is right.")
