"""How a game's log reads, as the Import page shows it before the log is imported."""

from typing import Any, Literal, Required, TypedDict

import numpy as np

from workbench.errors import WorkbenchError
from workbench.logs.columns.rotations import rotate_vectors
from workbench.logs.findings import Guess
from workbench.logs.inspection import Inspection
from workbench.logs.log import NotALog
from workbench.logs.mapping import LogMapping
from workbench.logs.readers.parsing import parse_source
from workbench.logs.readers.sources import Source
from workbench.logs.reading import inspect_source
from workbench.logs.remembering import Remembered
from workbench.motion.recording import CHARACTER, Recording
from workbench.ui.bridge.traits import to_plain
from workbench.world.origin import replay_origin

# A kind of remark about a log, and its text. A file that is no log at all is of the kind "other".
LogRemark = tuple[Literal["problem", "warning", "other", ""], str]
_PLAN_POINTS = 300


class PreviewedRecording(TypedDict):
    """A recording that a log would give. `tracked` is the share of frames that have each part."""

    name: str
    duration: float
    rate: float
    people: list[str]
    tracked: dict[str, float]
    metadata: dict[str, Any]


class MappingAnswer(TypedDict):
    """An answer that a question offers, and the keys that it adds to the mapping."""

    title: str
    mapping: dict[str, Any]


class MappingQuestion(TypedDict):
    """A question that must be answered before a log can be read, and the mapping's key for it."""

    topic: str
    problem: str
    answers: list[MappingAnswer]


class FloorPlan(TypedDict):
    """Heads seen from above, each as x and z in metres and the x and z of the direction it faces.

    Attributes:
        start: The time in seconds at which the first person's head is first tracked.
    """

    start: float
    people: list[list[float]]
    character: list[float] | None


class LogPreview(TypedDict, total=False):
    """The fields of `Inspection.summary()` that the page reads, and what its form offers.

    Attributes:
        problem: Why the log cannot be read. The other fields may then be missing.
        unused: The columns that are left out.
        remembered: The keys that were taken from an earlier import of logs with these columns.
        choices: The title and columns of each candidate for a `position` and a `rotation`.
    """

    name: Required[str]
    recordings: Required[list[PreviewedRecording]]
    plan: Required[FloorPlan | None]
    problem: str
    guesses: list[Guess]
    questions: list[MappingQuestion]
    warnings: list[str]
    notes: list[str]
    mapping: dict[str, Any]
    columns: list[str]
    unused: list[str]
    remembered: dict[str, Any]
    choices: dict[str, list[tuple[str, tuple[str, ...]]]]


def log_preview(inspection: Inspection, shown: Recording | None) -> LogPreview:
    """Convert an inspection for the page, with a floor plan of the recording `shown`."""
    return to_plain(inspection.summary()) | {
        "columns": list(inspection.columns),
        "unused": inspection.unused,
        "remembered": to_plain(inspection.remembered),
        "choices": inspection.choices,
        "plan": _floor_plan(shown) if shown else None,
    }


def worst_remark(source: Source, mapping: LogMapping, remembered: Remembered) -> LogRemark:
    """Read a log, and return the most serious thing that there is to say about it.

    A question about axes is left out, because the page asks it once for all the logs.
    """
    try:
        found = inspect_source(source, parse_source(source, mapping), mapping, remembered)
    except WorkbenchError as error:
        return "other" if isinstance(error, NotALog) else "problem", str(error)
    if questions := [question for question in found.questions if question.topic != "axes"]:
        return "problem", questions[0].problem
    return ("warning", found.warnings[0]) if found.warnings and found.mapping.axes else ("", "")


def _floor_plan(recording: Recording) -> FloorPlan:
    """Return a few hundred of the heads' positions and directions, from the replay's origin."""
    origin = replay_origin(recording)

    def seen_from_above(actor: str, count: int) -> list[list[float]]:
        head = recording.actors[actor].parts.get("head")
        if head is None:
            return []
        rows = np.flatnonzero(head.tracked)
        rows = rows[:: max(len(rows) // count, 1)]
        facing = np.nan_to_num(rotate_vectors(head.rotation[rows], np.array([0.0, 0, -1])))
        return np.hstack([head.position[rows] - origin, facing])[:, [0, 2, 3, 5]].round(3).tolist()

    per_person = _PLAN_POINTS // len(recording.people) + 1
    character = seen_from_above(CHARACTER, 1) if CHARACTER in recording.actors else []
    people = [point for person in recording.people for point in seen_from_above(person, per_person)]
    start = recording.time[recording.actors[recording.people[0]].parts["head"].tracked.argmax()]
    return {"start": float(start), "people": people, "character": next(iter(character), None)}
