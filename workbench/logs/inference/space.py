"""Guesses a log's unit of length, which parts are relative to another, and where the floor is."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from workbench.errors import number_text
from workbench.logs.columns.names import parse_name
from workbench.logs.findings import Findings
from workbench.logs.log import Log
from workbench.logs.mapping import METRES, LogMapping, PartMapping
from workbench.motion.axes import Axes

_SAMPLE_ROWS = 2000
_ANKLE_HEIGHT = 0.08


def infer_parents(
    log: Log,
    parts: Mapping[str, PartMapping],
    stated: Collection[str],
    axes: Axes,
    findings: Findings,
) -> dict[str, PartMapping]:
    """Return the parts with `relative_to` set for those that are relative to a root or the head.

    A part is relative if its name says so, or if it stays by the origin while its parent is away.
    The parts whose keys are `stated` are left as they are.
    """
    found = dict(parts)
    for key, part in parts.items():
        if key in stated or not part.position:
            continue
        actor, name = key.split(".")
        parent = f"{actor}.root" if f"{actor}.root" in parts else f"{actor}.head"
        turns_locally = "local" in parse_name(" ".join(part.rotation)).hints
        if name == "head" and (
            turns_locally and not _is_local(part) if parent != key else _is_local(part)
        ):
            findings.warn(
                f"{key} is called local in the log, but was read as a pose in the room. If the "
                "player is on a rig that moves, map the rig as user.root, and make the parts "
                "relative to the rig."
            )
        if name == "root" or parent == key or parent not in parts or not parts[parent].position:
            continue
        position = axes.vector(_sample_moving(log, part))
        offset = position - axes.vector(_sample_positions(log, parts[parent]))
        apart, from_origin = (finite_percentile(np.hypot(*v[:, ::2].T)) for v in (offset, position))
        if _is_local(part) and (parent.endswith("root") or not _is_local(parts[parent])):
            evidence = "its name says so"
        elif apart > 3 and from_origin < (apart / 2 if parent.endswith("root") else 1):
            evidence = f"its logged position is near the origin, and {apart:.1f} m from that part"
        else:
            if parent.endswith("root") and name == "head":
                evidence = f"it is {apart:.1f} m from {parent}, and its name does not say local"
                findings.guessed("parts", f"{key} is not relative to {parent}", evidence)
            continue
        # A hand logged at a normal height is relative to something on the floor, not to the head.
        if parent.endswith("head") and finite_percentile(position[:, 1]) > 0.4:
            continue
        findings.guessed("parts", f"{key} is relative to {parent}", evidence)
        found[key] = replace(part, relative_to=parent)
    return found


def guess_sensor_height(
    log: Log, mapping: LogMapping, axes: Axes, findings: Findings
) -> float | None:
    """Return a sensor's height above the floor in metres, from a person's ankles, or None."""
    ankles = [part for key, part in (mapping.parts or {}).items() if key.endswith("_ankle")]
    heights = [axes.vector(_sample_positions(log, part))[:, 1] for part in ankles]
    height = (
        round(_ANKLE_HEIGHT - finite_percentile(np.fmin.reduce(heights)), 2) if ankles else math.nan
    )
    if not 0 < height < 10:
        findings.note("Heights are measured from the sensor. --sensor-height puts the floor at 0.")
        return None
    level = "" if mapping.sensor_tilt else ", if the sensor was level. If not, set --sensor-tilt"
    evidence = f"that puts the ankles on the floor{level}"
    findings.guessed("sensor_height", f"The sensor was {height} m above the floor", evidence)
    return height


def guess_unit(
    log: Log, parts: Mapping[str, PartMapping], head: str, axes: Axes, seconds: np.ndarray
) -> tuple[str, str]:
    """Return the log's unit of length (`m`, `cm` or `mm`) and the evidence for it.

    The units are so far apart that a body's size shows which it is, even if it is badly scaled.
    `head` is the main head's key in `parts`, and `seconds` [rows] has its times.
    """
    if named := parse_name(parts[head].column).hints & METRES.keys():
        return min(named), "the columns' names say so"
    positions = _sample_positions(log, parts[head])
    reaches = [
        np.fmin(*(np.linalg.norm(hand - start, axis=1) for start in (positions, 0)))
        for key, part in parts.items()
        if key.endswith("hand") and key.startswith(head.removesuffix("head"))
        if (hand := _sample_moving(log, part)).any()
    ]
    reach = finite_percentile(np.concatenate([[], *(r[r > 0] for r in reaches)]))
    if reach > 0:
        unit = "m" if reach < 7 else "cm" if reach < 250 else "mm"
        return unit, f"the hands are usually {number_text(reach, 3)} units from the head"

    height = finite_percentile((positions @ axes.basis.T)[:, 1])
    rows = np.linspace(0, len(seconds) - 1, _SAMPLE_ROWS).astype(int)
    steps = np.diff(seconds[rows])
    speeds = np.linalg.norm(np.diff(positions, axis=0), axis=1)[steps > 0] / steps[steps > 0]
    fast_speed = float(np.percentile(speeds[speeds > 0], 80)) if (speeds > 0).any() else math.nan
    evidence = f"the head is {number_text(height, 3)} units up"
    evidence += f", and moves by {number_text(fast_speed, 2)} a second" if fast_speed > 0 else ""
    if 800 < height < 2500 and not fast_speed < 25:
        return "mm", evidence
    if (50 < height < 600 and not fast_speed < 2.5) or (fast_speed > 15 and not 0.5 < height < 2.6):
        return "cm", evidence
    return "cm" if axes.metres_per_unit < 1 and not 0.5 < height < 2.6 else "m", evidence


def _is_local(part: PartMapping) -> bool:
    return "local" in parse_name(part.column).hints


def sample_columns(log: Log, keys: tuple[str, ...]) -> np.ndarray:
    """Return the numbers [samples, keys] in some columns, evenly spaced through their stream.

    The samples of different streams are then at nearly the same times.
    """
    columns = [log.numbers(key) for key in keys]
    if not columns or not len(columns[0]):
        return np.full((_SAMPLE_ROWS, 3), np.nan)
    rows = np.linspace(0, len(columns[0]) - 1, _SAMPLE_ROWS).astype(int)
    return np.column_stack([column[rows] for column in columns])


def _sample_positions(log: Log, part: PartMapping) -> np.ndarray:
    return sample_columns(log, part.position)


def _sample_moving(log: Log, part: PartMapping) -> np.ndarray:
    """Return `_sample_positions` with NaN for likely placeholders.

    These are positions that are often repeated, and those with three equal numbers, like 0, 0, 0.
    """
    positions = _sample_positions(log, part)
    distinct, which, counts = np.unique(positions, axis=0, return_inverse=True, return_counts=True)
    rows = len(log.numbers(part.column))
    held = counts[which.ravel()] > _SAMPLE_ROWS * max(0.05, 2.5 / max(rows, 1))
    all_equal = np.ptp(positions, axis=1) == 0
    return np.where(((held & (len(distinct) > 3)) | all_equal)[:, None], np.nan, positions)


def finite_percentile(values: np.ndarray, percentile: float = 50) -> float:
    """Return a percentile of the finite `values`, by default the median, or NaN if none is."""
    finite = values[np.isfinite(values)]
    return float(np.percentile(finite, percentile)) if len(finite) else math.nan
