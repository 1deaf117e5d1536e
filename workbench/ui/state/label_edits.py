"""Saves the edits that a page sends, undoes and redoes them, and describes the latest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from workbench.labels.attitude import EVENT, NONE
from workbench.labels.history import Subject
from workbench.labels.pieces import ACCEPTED, held_end
from workbench.labels.spans import Span
from workbench.project.labelling.editing import Change, LabelChange, as_label_changes
from workbench.project.project import Project

UndoOrRedo = Literal["undo", "redo"]


class SpanEdit(TypedDict):
    """A stretch in seconds to label with the value of this index, or to clear with None."""

    start: float
    end: float
    value: int | None


class ReversedStep(TypedDict):
    """A step that was undone or redone: what made it, how many spans it had, and where they are.

    `recording`, `actor` and `attitude` are those of its last span.
    """

    origin: str
    spans: int
    recordings: list[str]
    recording: str
    actor: str
    attitude: str
    start: float
    end: float


@dataclass(frozen=True)
class LabelStep:
    """One step of a project's label history, as `Session.last_edit` gives it.

    Attributes:
        revision: Its number in the history, as in `Project.label_history`.
        action: `edit`, `undo` or `redo`.
        author: Who did it.
        changes: What the step sets or takes back. Each has `recording`, `actor`, `attitude`,
            `start`, `end` and `value`, which is None where labels are cleared.
    """

    revision: int
    action: str
    author: str
    changes: tuple[LabelChange, ...]


def latest_step(project: Project, after: int) -> LabelStep | None:
    """Return the latest step of the label history, or None if it is not later than `after`."""
    with project._stores.labels.reading() as history:
        if (entry := history.last_entry) is None or entry.revision <= after:
            return None
        changes = as_label_changes(history.edits_of(entry.step), project.attitudes.by_id())
    return LabelStep(entry.revision, entry.action, entry.author, tuple(changes))


class LabelEditor:
    """Saves one page's edits. All edits of one held key's stroke are one step to undo."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # The id of the latest stroke, and the undo step that it is saved in.
        self._stroke: tuple[str, int] | None = None

    def save(
        self,
        subject: Subject,
        attitude: str,
        changes: Sequence[SpanEdit],
        annotator: str,
        mark: str,
        stroke: str | None,
    ) -> list[str]:
        """Save an edit, and return the other annotators whose labels it covers, unless blind."""
        project, values = self._project, self._project.attitudes[attitude].values
        named = [
            (c["start"], c["end"], None if c["value"] is None else values[c["value"]])
            for c in changes
        ]
        before = [] if mark else project.spans(attitude, recording=subject.recording)
        step = project.edit(
            subject.recording,
            attitude,
            named,
            keep_sighted=True,
            annotator=annotator,
            actor=subject.actor,
            mark=mark,
            continues=self._stroke[1] if self._stroke and self._stroke[0] == stroke else None,
        )
        self._stroke = (stroke, step) if stroke else None
        others = [s for s in before if s.actor == subject.actor and s.annotator != annotator]
        if project.attitudes[attitude].kind == EVENT:
            # Watched time and the events in it lie side by side, so neither covers the other.
            others = [span for span in others if span.value != NONE]
            named = [change for change in named if change[2] != NONE]
        return _covered_annotators(others, named)

    def reverse(self, action: UndoOrRedo, annotator: str) -> ReversedStep | None:
        """Undo or redo an annotator's step, and describe it. Return None if it changed nothing."""
        origin = _next_step_origin(self._project, action, annotator)
        edits = (self._project.undo if action == "undo" else self._project.redo)(annotator)
        if not edits:
            return None
        return {
            "origin": origin,
            "spans": len(edits),
            "recordings": sorted({edit.recording for edit in edits}),
            "recording": edits[-1].recording,
            "actor": edits[-1].actor,
            "attitude": edits[-1].attitude,
            "start": min(edit.start for edit in edits),
            "end": max(edit.end for edit in edits),
        }


def _covered_annotators(spans: Sequence[Span], changes: Sequence[Change]) -> list[str]:
    """Return the annotators of the spans that `changes` clear, or give another value."""
    covered = {
        str(span.annotator)
        for start, end, value in changes
        for span in spans
        if span.start < held_end(start, end) and start < held_end(span.start, span.end)
        if span.value != value
    }
    return sorted(covered)


def _next_step_origin(project: Project, action: UndoOrRedo, annotator: str) -> str:
    """Return what made the step that would be undone or redone: an `Origin`, or `accepted`."""
    with project._stores.labels.reading() as history:
        if (step := history.next_step(action, annotator)) is None:
            return "edit"
        origin, [first, *_] = history.origin_of(step), history.edits_of(step)
    return ACCEPTED if origin == "edit" and first.mark == ACCEPTED else origin
