"""What the page sends to edit labels, and what it is told about an edit, an undo or a redo."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from workbench.labels.pieces import ACCEPTED
from workbench.labels.spans import Span
from workbench.project.labelling.editing import Change
from workbench.project.project import Project

UndoOrRedo = Literal["undo", "redo"]


class SpanEdit(TypedDict):
    """A stretch in seconds to label with the value of this index, or to clear with None."""

    start: float
    end: float
    value: int | None


class ReversedStep(TypedDict):
    """A step that was undone or redone: what made it, how many spans it had, and where they are."""

    origin: str
    spans: int
    recordings: list[str]
    actor: str
    start: float
    end: float


def covered_annotators(spans: Sequence[Span], changes: Sequence[Change]) -> list[str]:
    """Return the annotators of the spans that `changes` clear, or give another value."""
    covered = {
        str(span.annotator)
        for start, end, value in changes
        for span in spans
        if span.start < end and start < span.end and span.value != value
    }
    return sorted(covered)


def next_step_origin(project: Project, action: UndoOrRedo, annotator: str) -> str:
    """Return what made the step that would be undone or redone: an `Origin`, or `accepted`."""
    with project._stores.labels.reading() as history:
        if (step := history.next_step(action, annotator)) is None:
            return "edit"
        origin, [first, *_] = history.origin_of(step), history.edits_of(step)
    return ACCEPTED if origin == "edit" and first.mark == ACCEPTED else origin
