"""Tries each convention's axes on a log that does not state them, and words the question."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench.errors import WorkbenchError, listing
from workbench.logs import plausibility
from workbench.logs.assembly.assembling import assemble
from workbench.logs.columns.vectors import LogVector
from workbench.logs.findings import Findings, Question
from workbench.logs.inference.infer_mapping import infer_mapping
from workbench.logs.log import Log
from workbench.logs.mapping import LogMapping
from workbench.motion.axes import AXES

_TRIED = ("unity", "openxr", "unreal", "z_up", "azure_kinect")
_TRIAL_ROWS = 3000
_CLEAR_LEAD = 0.5
_Z_UP = (
    "Its heads are at a natural height if Z is up. Choose unreal if Unreal wrote the log. Choose "
    "z_up for a right-handed program, such as Vicon, ROS or Blender."
)


def ask_axes(log: Log, vectors: list[LogVector], mapping: LogMapping) -> tuple[str, Question]:
    """Return the axes in which to preview a log, and the question that asks for the true ones.

    The question recommends axes only if they give a natural body and their mirror image does not.
    """
    penalties = _penalties(log, vectors, mapping)
    ranked = sorted(penalties, key=penalties.__getitem__) or [_TRIED[0]]
    natural = [axes for axes in ranked if penalties.get(axes, np.inf) < _CLEAR_LEAD]
    hint = ""
    if set(natural) == {"unreal", "z_up"}:
        hint = _Z_UP
    elif len(natural) == 1 and len(ranked) > 1 and not AXES[natural[0]].is_sensor:
        is_clear = penalties[ranked[1]] - penalties[ranked[0]] > _CLEAR_LEAD
        hint = f"The head and hands look most natural with {natural[0]}." * is_clear
    text = (
        f"{log.path.name} does not say which engine wrote it, and a wrong guess would mirror "
        f"every turn. Give --axes: {listing(AXES, len(AXES))}. {hint}"
    )
    return ranked[0], Question("axes", text.strip())


def _penalties(log: Log, vectors: list[LogVector], mapping: LogMapping) -> dict[str, float]:
    """Return how unnatural the start of a log looks in each of the axes that can read it."""
    start = {name: t.rows(np.arange(min(len(t), _TRIAL_ROWS))) for name, t in log.streams.items()}
    trial, penalties = replace(log, streams=start), {}
    for axes in _TRIED:
        with suppress(WorkbenchError):
            *_, full = infer_mapping(trial, vectors, replace(mapping, axes=axes), Findings())
            recording = assemble(trial, full, Findings())[0].recording
            person = recording.actors[recording.people[0]]
            ahead, sided = plausibility.hand_placement(person)
            is_upside_down = plausibility.hand_offset(person)[1] < 0
            # Hands show which way is up even where the origin is not on the floor.
            warnings = list(
                plausibility.misreading_warnings(recording, floor_known=np.isnan(ahead))
            )
            penalties[axes] = (
                len(warnings) + is_upside_down + float(np.nansum([1 - ahead, 1 - sided]))
            )
    return penalties
