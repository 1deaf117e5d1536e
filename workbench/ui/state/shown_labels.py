"""Labels as the timeline and the list of recordings show them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

from workbench.labels.spans import Span
from workbench.project.labelling.annotators import annotators_by_recording
from workbench.project.project import Project
from workbench.ui.state.subject import SessionSubject

_STRIP_CELLS = 48


class LabelRow(TypedDict):
    """A labelled span. Times are in seconds, and `value` is an index into the attitude's values."""

    start: float
    end: float
    value: int
    annotator: str | None
    mark: str


class ShownLabels(TypedDict):
    """Labels, and whose they are. `tracks` has each annotator's, if there are several."""

    recording: str | None
    actor: str | None
    attitude: str | None
    annotator: str
    spans: list[LabelRow]
    tracks: list[tuple[str, list[LabelRow]]]
    canUndo: bool
    canRedo: bool


class AnnotatorCount(TypedDict):
    """How many annotators labelled a recording, and whether this one and others did so blind."""

    count: int
    mine: bool
    others: bool


def selected_labels(
    project: Project, subject: SessionSubject, spans: Sequence[Span], blind: str
) -> ShownLabels:
    """Return those of an attitude's `spans` that are of the person on show."""
    recording, actor, attitude = subject.recording, subject.actor, subject.attitude
    selected = [span for span in spans if (span.recording, span.actor) == (recording, actor)]
    tracks = []
    if attitude and recording and not blind:
        tracks = annotator_tracks(project, attitude, recording, actor)
    return {
        "recording": recording,
        "actor": actor,
        "attitude": attitude,
        "annotator": subject.annotator,
        "spans": label_rows(project, attitude, selected) if attitude else [],
        "tracks": tracks,
        "canUndo": project.has_step_to("undo", subject.annotator, mark=blind),
        "canRedo": project.has_step_to("redo", subject.annotator, mark=blind),
    }


def label_rows(project: Project, attitude: str, spans: Sequence[Span]) -> list[LabelRow]:
    """Convert spans of one attitude into rows for the browser."""
    index = project.attitudes[attitude].values.index
    return [
        LabelRow(start=s.start, end=s.end, value=index(s.value), annotator=s.annotator, mark=s.mark)
        for s in spans
    ]


def annotator_tracks(
    project: Project, attitude: str, recording: str, actor: str | None
) -> list[tuple[str, list[LabelRow]]]:
    """Return each annotator's name and own labels for a person, or nothing if there is only one."""
    by_annotator = project.annotator_spans(attitude, recording, actor=actor)
    tracks = [(name, label_rows(project, attitude, spans)) for name, spans in by_annotator.items()]
    return tracks if len(tracks) > 1 else []


def annotator_counts(project: Project, attitude: str, annotator: str) -> dict[str, AnnotatorCount]:
    """Count the annotators of each labelled recording, from the point of view of `annotator`."""
    return {
        recording: {
            "count": len(was_blind),
            "mine": was_blind.get(annotator, False),
            "others": any(blind for name, blind in was_blind.items() if name != annotator),
        }
        for recording, was_blind in annotators_by_recording(project._stores, attitude).items()
    }


def coverage_strips(project: Project, attitude: str, spans: Sequence[Span]) -> dict[str, str]:
    """Return a string for each labelled recording, with a letter for each equal slice of its time.

    `A` stands for the attitude's first value, and a space for no label. Where people's values
    differ the later value is shown, since that is the one being looked for.
    """
    values, listings = project.attitudes[attitude].values, project.recordings.listings()
    cells: dict[str, list[str]] = defaultdict(lambda: [" "] * _STRIP_CELLS)
    for span in spans:
        scale = _STRIP_CELLS / listings[span.recording].duration
        strip, letter = cells[span.recording], chr(ord("A") + values.index(span.value))
        first, last = (min(round(time * scale), _STRIP_CELLS) for time in (span.start, span.end))
        strip[first:last] = [max(cell, letter) for cell in strip[first:last]]
        cell = min(first, _STRIP_CELLS - 1)
        if first == last and (strip[cell] == " " or span.start == span.end):
            strip[cell] = letter
    return {name: "".join(strip) for name, strip in cells.items()}
