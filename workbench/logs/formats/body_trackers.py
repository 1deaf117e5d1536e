"""Builds the log of a camera that tracks people, and checks that it keeps the camera's axes."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from workbench.errors import InputError, listing
from workbench.logs.columns.clocks import best_clock
from workbench.logs.formats.log_file import LogFile
from workbench.logs.formats.skeletons import Skeleton, is_ever_tracked, skeleton_log, usual
from workbench.logs.log import Log
from workbench.logs.mapping import LogMapping
from workbench.motion.axes import AXES

_JUMP_METRES = 0.25


def camera_log(file: LogFile, people: Mapping[str, Skeleton], defaults: LogMapping) -> Log:
    """Build the log of the people that a camera saw.

    Args:
        file: The file that was read.
        people: Each person's skeleton, with joints named as the workbench's parts.
        defaults: What the format fixes, with the camera's axes. Without a unit, the distance from
            the camera shows whether it is metres or millimetres.

    Returns:
        The log. If its bodies are not upright in the camera's axes, the script that wrote it must
        have converted them, and the user is asked for its axes.
    """
    people = {name: p for name, p in people.items() if is_ever_tracked(p.joints.get("head"))}
    if not people:
        return skeleton_log(file, people, defaults)
    longest = max(people.values(), key=lambda person: len(person.table))
    head = longest.joints["head"][:, :3]
    if defaults.unit is None:
        distance = float(np.linalg.norm(usual(head)))
        unit = "m" if distance < 15 else "cm" if distance < 500 else "mm"
        evidence = f"the head is {distance:,.1f} units from the camera"
        file.findings.guessed("unit", f"Lengths are in {unit}", evidence)
        defaults = replace(defaults, unit=unit)
    _refuse_alternating_people(file, head * defaults.metres)
    if len(people) > 1:
        if not defaults.time and not best_clock(longest.table)[0]:
            raise InputError(f"{file.name} has several people, so it needs a column of times.")
        file.findings.note(
            f"{file.name} has an id for each of {listing(people)}. One person may have several "
            "ids, if the camera lost that person and found them again."
        )
    lower = next((p for p in ("hips", "torso", "neck") if p in longest.joints), "head")
    spine = AXES[str(defaults.axes)].basis @ usual(head - longest.joints[lower][:, :3])
    if spine[1] < 0.3 * np.linalg.norm(spine):
        file.findings.note(
            f"The body in {file.name} is not upright in the camera's own axes ({defaults.axes}), "
            "so they may have been converted."
        )
        defaults = replace(defaults, axes=None)
    return skeleton_log(file, people, defaults)


def _refuse_alternating_people(file: LogFile, head: np.ndarray) -> None:
    """Refuse a head [frames, 3], in metres, that keeps jumping between a few places."""
    steps = [
        usual(np.linalg.norm(head[lag:] - head[:-lag], axis=1, keepdims=True))[0]
        for lag in range(1, min(7, len(head) // 2))
    ]
    if steps and steps[0] > _JUMP_METRES and any(b < a / 3 for a, b in pairwise(steps)):
        raise InputError(
            f"The rows of {file.name} seem to take turns between several people. Add a column "
            "called body_id that says which person each row belongs to."
        )
