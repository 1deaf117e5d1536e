"""Labels as the timeline and the list of recordings show them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

from workbench.evaluation.scoring import runs
from workbench.labels.corrections import agreed_values
from workbench.labels.history import Subject
from workbench.labels.pieces import Piece
from workbench.labels.spans import Span
from workbench.motion.resampling import frame_times
from workbench.project.labelling.annotators import annotators_by_recording
from workbench.project.labelling.labels import as_spans
from workbench.project.project import Project
from workbench.ui.state.blind_mode import made_blind
from workbench.ui.state.subject import SessionSubject

_STRIP_CELLS = 48


class LabelRow(TypedDict):
    """A labelled span. Times are in seconds, and `value` is an index into the attitude's values."""

    start: float
    end: float
    value: int
    annotator: str | None
    mark: str


class AgreedRow(TypedDict):
    """A model's answer that was left standing beside a correction. It is not a label."""

    start: float
    end: float
    value: int


class ShownLabels(TypedDict):
    """Labels, and whose they are. `tracks` has each annotator's, if there are several."""

    recording: str | None
    actor: str | None
    attitude: str | None
    annotator: str
    spans: list[LabelRow]
    tracks: list[tuple[str, list[LabelRow]]]
    agreed: list[AgreedRow]
    canUndo: bool
    canRedo: bool


class AnnotatorCount(TypedDict):
    """How many annotators labelled a recording, and whether this one and others did so blind."""

    count: int
    mine: bool
    others: bool


def selected_labels(project: Project, subject: SessionSubject, blind: str) -> ShownLabels:
    """Return the labels of the person on show. In blind mode, only the annotator's blind ones."""
    recording, actor, attitude = subject.recording, subject.actor, subject.attitude
    spans, annotator = [], subject.annotator if blind else None
    if attitude and recording:
        spans = project.spans(attitude, recording=recording, annotator=annotator)
    selected = [span for span in (made_blind(spans) if blind else spans) if span.actor == actor]
    tracks, agreed = [], []
    if attitude and recording and not blind:
        tracks = annotator_tracks(project, attitude, recording, actor)
        agreed = agreed_rows(project, attitude, Subject(recording, actor)) if actor else []
    return {
        "recording": recording,
        "actor": actor,
        "attitude": attitude,
        "annotator": subject.annotator,
        "spans": label_rows(project, attitude, selected) if attitude else [],
        "tracks": tracks,
        "agreed": agreed,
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


def agreed_rows(project: Project, attitude: str, subject: Subject) -> list[AgreedRow]:
    """Return the stretches that training counts as weak agreement, in order of time."""
    key, _ = project._stores.attitudes.find(attitude)
    with project._stores.labels.reading() as history:
        pieces = history.pieces(key, subject)
    values = {value for piece in pieces for *_, value in piece.agreement}
    if not values:
        return []
    rate, duration = project.rate, project.recordings.listing(subject.recording).duration
    agreed = agreed_values(pieces, frame_times(duration, rate))
    found = sorted((a, b, value) for value in values for a, b in runs(agreed == value))
    return [AgreedRow(start=a / rate, end=b / rate, value=value) for a, b, value in found]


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


class CoverageStrips:
    """Draws each labelled recording's `coverage_strip`, again only when its labels have changed."""

    def __init__(self, project: Project) -> None:
        self._stores = project._stores
        self._drawn: dict[str, tuple[object, str]] = {}

    def of(self, attitude: str, blind_annotator: str | None) -> dict[str, str]:
        """Return the strips by recording. With `blind_annotator`, only their blind labels count."""
        key, definition = self._stores.attitudes.find(attitude)
        labels: dict[str, list[tuple[Subject, list[Piece]]]] = defaultdict(list)
        with self._stores.labels.reading() as history:
            for subject in sorted(history.subjects(key)):
                pieces = history.pieces(key, subject, annotator=blind_annotator)
                labels[subject.recording].append((subject, pieces))
        listings, drawn = self._stores.recordings.listings(), dict[str, tuple[object, str]]()
        for name in labels.keys() & listings.keys():
            duration, is_blind = listings[name].duration, blind_annotator is not None
            inputs = definition, duration, is_blind, labels[name]
            drawn_from, strip = self._drawn.get(name, (None, ""))
            if drawn_from != inputs:
                spans = [s for who, own in labels[name] for s in as_spans(who, definition, own)]
                shown = made_blind(spans) if is_blind else spans
                strip = coverage_strip(shown, definition.values, duration) if shown else ""
            drawn[name] = inputs, strip
        self._drawn = drawn
        return {name: drawn[name][1] for name in labels if name in drawn and drawn[name][1]}


def coverage_strip(spans: Sequence[Span], values: Sequence[str], duration: float) -> str:
    """Return a string with a letter for each equal slice of one recording's time.

    `A` stands for the attitude's first value, and a space for no label. Where people's values
    differ the later value is shown, since that is the one being looked for.
    """
    strip, scale = [" "] * _STRIP_CELLS, _STRIP_CELLS / duration
    for span in spans:
        letter = chr(ord("A") + values.index(span.value))
        first = min(round(span.start * scale), _STRIP_CELLS)
        last = min(round(span.end * scale), _STRIP_CELLS)
        for cell in range(first, last):
            strip[cell] = max(strip[cell], letter)
        cell = min(first, _STRIP_CELLS - 1)
        if first == last and (strip[cell] == " " or span.start == span.end):
            strip[cell] = letter
    return "".join(strip)
