"""The append-only history of label edits, from which the labels in force are computed."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from workbench.labels.agreement import MAJORITY, majority
from workbench.labels.events import majority_events
from workbench.labels.pieces import (
    ACCEPTED,
    BLIND,
    MOMENT_SECONDS,
    TEST,
    UNLABELLED,
    WATCHED,
    Agreement,
    Piece,
    pieces_between,
    shown_end,
)

Scope = Literal["all", "own", "blind", "watched"]
"""Which labels an edit replaces.

A clear removes everyone's, its annotator's, or its annotator's blind labels. Time that is labelled
as watched replaces only other watched time, and so leaves the marked events.
"""

Origin = Literal["edit", "import", "restore", "merge", "kept"]
"""What made an edit. A `kept` edit repeats a correction, so that a merge does not cover it."""


class Subject(NamedTuple):
    """One person in one recording."""

    recording: str
    actor: str


@dataclass(frozen=True)
class Edit:
    """One change to the labels: it gives a stretch of time a value, or clears it.

    Attributes:
        attitude: The attitude's id.
        subject: The person and the recording.
        start: The start, in seconds.
        end: The end, in seconds, which is excluded. A moment lasts `MOMENT_SECONDS`.
        value: The value's index in the attitude, or None to clear the stretch.
        annotator: Whose label it is.
        correction: Whether it corrects a model's prediction.
        mark: One of `MARKS`, or empty.
        scope: Which labels it replaces. A clear that is narrower than `all` uncovers the labels
            beneath.
        agreement: For a correction, the model's answers on either side of it.
    """

    attitude: int
    subject: Subject
    start: float
    end: float
    value: int | None
    annotator: str
    correction: bool = False
    mark: str = ""
    scope: Scope = "all"
    agreement: Agreement = ()


@dataclass(frozen=True)
class HistoryEntry:
    """One line of the history: an edit, an undo or a redo.

    Attributes:
        revision: The line's number.
        action: What was done.
        step: The id of the group of edits that are undone and redone together.
        author: Who did it.
        edit: The change. It is None for an undo or a redo, and for an edit to a recording that has
            been removed, which has no effect.
        origin: What made the edit.
    """

    revision: int
    action: Literal["edit", "undo", "redo"]
    step: int
    author: str
    edit: Edit | None = None
    origin: Origin = "edit"


@dataclass
class _Stacks:
    """One author's steps that can be undone (`done`) and redone (`undone`), latest last."""

    done: list[int] = field(default_factory=list)
    undone: list[int] = field(default_factory=list)


class History:
    """All label edits, which give the labels as they are now or were at any revision.

    An `attitude` argument is the attitude's id. An annotator's track is the labels that their own
    edits give, whatever others have labelled over them.
    """

    def __init__(self) -> None:
        self.revision = 0
        self.last_entry: HistoryEntry | None = None
        self.annotators: set[str] = set()
        self._steps: dict[int, list[Edit]] = defaultdict(list)
        self._of_events: set[int] = set()
        self._origins: dict[int, Origin] = {}
        self._edits: dict[int, dict[Subject, list[HistoryEntry]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._undos: dict[int, list[HistoryEntry]] = defaultdict(list)
        self._stacks: dict[str, _Stacks] = defaultdict(_Stacks)
        self._changed: dict[int, dict[Subject, int]] = defaultdict(dict)
        self._in_force: dict[tuple[int, Subject], dict[str | None, list[Piece]]] = defaultdict(dict)
        self._test_sets: dict[tuple[int, Subject], list[Piece]] = {}
        self._tracks: dict[tuple[int, Subject], dict[str, list[Piece]]] = {}

    def add(self, entry: HistoryEntry) -> None:
        """Append an entry. Entries must be added in order of revision."""
        stacks, touched = self._stacks[entry.author], []
        if entry.edit is not None:
            touched = [entry.edit]
            if entry.step not in self._steps:
                stacks.done.append(entry.step)
                stacks.undone.clear()
                self._origins[entry.step] = entry.origin
            self._steps[entry.step].append(entry.edit)
            meaning_of_majority = MAJORITY in self.annotators, len(self._of_events)
            self.annotators.add(entry.edit.annotator)
            is_moment = shown_end(entry.edit.start, entry.edit.end) == entry.edit.start
            if is_moment or entry.edit.scope == "watched":
                self._of_events.add(entry.edit.attitude)
            if meaning_of_majority != (MAJORITY in self.annotators, len(self._of_events)):
                self._in_force.clear()
            self._edits[entry.edit.attitude][entry.edit.subject].append(entry)
        elif entry.action != "edit" and entry.step in self._steps:
            touched = self._steps[entry.step]
            self._undos[entry.step].append(entry)
            source, target = stacks.done, stacks.undone
            if entry.action == "redo":
                source, target = target, source
            if source[-1:] == [entry.step]:
                source.pop()
            elif entry.step in source:
                source.remove(entry.step)
            target.append(entry.step)
        for edit in touched:
            self._changed[edit.attitude][edit.subject] = entry.revision
            self._in_force.pop((edit.attitude, edit.subject), None)
            self._test_sets.pop((edit.attitude, edit.subject), None)
            self._tracks.pop((edit.attitude, edit.subject), None)
        self.revision, self.last_entry = entry.revision, entry

    def next_step(self, action: Literal["undo", "redo"], author: str) -> int | None:
        """Return the step that `author` would undo or redo next, or None."""
        stacks = self._stacks[author]
        steps = stacks.done if action == "undo" else stacks.undone
        return steps[-1] if steps else None

    def edits_of(self, step: int) -> list[Edit]:
        """Return the edits that make up a step."""
        return list(self._steps[step])

    def origin_of(self, step: int) -> Origin:
        """Return what made a step, such as an import."""
        return self._origins[step]

    def subjects(self, attitude: int) -> dict[Subject, int]:
        """Return everyone ever labelled for an attitude, with their latest change's revision."""
        return dict(self._changed[attitude])

    def pieces(
        self,
        attitude: int,
        subject: Subject,
        *,
        annotator: str | None = None,
        revision: int | None = None,
    ) -> list[Piece]:
        """Return the labels in force, in order of time. The latest edit wins at each moment.

        With `annotator`, only that person's edits count. With `revision`, the labels are as they
        were then.
        """
        if revision is not None and revision < self._changed[attitude].get(subject, 0):
            return self._pieces_at(attitude, subject, annotator, revision)
        in_force = self._in_force[attitude, subject]
        if annotator not in in_force:
            in_force[annotator] = self._pieces_at(attitude, subject, annotator, None)
        return in_force[annotator]

    def _pieces_at(
        self, attitude: int, subject: Subject, annotator: str | None, revision: int | None
    ) -> list[Piece]:
        if annotator == MAJORITY and MAJORITY not in self.annotators:
            tracks = self.tracks(attitude, subject, revision)
            if attitude in self._of_events:
                return _event_majority(attitude, subject, tracks)
            return majority(list(tracks.values()))
        entries = self._active_edits(attitude, subject, revision)
        return _apply_edits((r, e) for r, e in entries if annotator in (None, e.annotator))

    def tracks(
        self, attitude: int, subject: Subject, revision: int | None = None
    ) -> dict[str, list[Piece]]:
        """Return each annotator's own labels, by name, without accepted model guesses."""
        if revision is None:
            if (attitude, subject) not in self._tracks:
                self._tracks[attitude, subject] = self.tracks(attitude, subject, self.revision)
            return self._tracks[attitude, subject]
        names = sorted({e.annotator for _, e in self._active_edits(attitude, subject, revision)})
        # A sole annotator's labels are those in force, which are often worked out already.
        own = {
            n: self.pieces(attitude, subject, annotator=n if names[1:] else None, revision=revision)
            for n in names
        }
        judged = {name: [p for p in pieces if p.mark != ACCEPTED] for name, pieces in own.items()}
        return {name: pieces for name, pieces in judged.items() if pieces}

    def entries(self, attitude: int, subject: Subject) -> list[HistoryEntry]:
        """Return every edit that was ever made, undone ones included."""
        return list(self._edits[attitude].get(subject, []))

    def deciding_entries(self, attitude: int, subject: Subject) -> list[tuple[Piece, HistoryEntry]]:
        """Return the labels in force and the cleared stretches, each with the entry that made it.

        A cleared stretch has the value `UNLABELLED`.
        """
        entries = {entry.revision: entry for entry in self.entries(attitude, subject)}
        edits = [
            (revision, replace(edit, value=UNLABELLED) if edit.value is None else edit)
            for revision, edit in _apply_narrow_clears(self._active_edits(attitude, subject))
        ]
        return [(piece, entries[piece.revision]) for piece in _apply_edits(edits)]

    def annotators_of(self, attitude: int, subject: Subject) -> list[str]:
        """Return the sorted names of all who have ever labelled a subject for an attitude."""
        return sorted({e.edit.annotator for e in self.entries(attitude, subject) if e.edit})

    def past_tracks(self, attitude: int, subject: Subject, annotator: str) -> Iterator[list[Piece]]:
        """Yield an annotator's track after each step that changed it, the latest first."""
        entries = self.entries(attitude, subject)
        steps = {e.step: e.revision for e in entries if e.edit and e.edit.annotator == annotator}
        reversals = [entry.revision for step in steps for entry in self._undos.get(step, ())]
        for revision in sorted([*steps.values(), *reversals], reverse=True):
            pieces = self.pieces(attitude, subject, annotator=annotator, revision=revision)
            yield [piece for piece in pieces if piece.mark != ACCEPTED]

    def test_set(self, attitude: int, subject: Subject) -> list[Piece]:
        """Return the labels that are set aside for testing.

        A label leaves the test set only when its own annotator clears it.
        """
        if (known := self._test_sets.get((attitude, subject))) is not None:
            return known
        edits = [found for found in self._active_edits(attitude, subject) if found[1].mark == TEST]
        kept = [
            (p.revision, Edit(attitude, subject, p.start, p.end, p.value, name, mark=TEST))
            for name in {edit.annotator for _, edit in edits}
            for p in _apply_edits(found for found in edits if found[1].annotator == name)
        ]
        pieces = self._test_sets[attitude, subject] = _apply_edits(sorted(kept, key=lambda k: k[0]))
        return pieces

    def learnable_edits(self, attitude: int, subject: Subject, revision: int) -> list[Edit]:
        """Return every label up to `revision` that a model may have learned, even if undone."""
        return [
            entry.edit
            for entry in self.entries(attitude, subject)
            if entry.edit and entry.revision <= revision
            if entry.edit.mark != TEST and entry.edit.value is not None
        ]

    def edits_to_restore(self, attitude: int, revision: int) -> list[Edit]:
        """Return the edits that restore every track, and the labels in force, to `revision`.

        They clear whatever has changed since, and then repeat the edits that applied there.
        """
        edits: list[Edit] = []
        for subject in self.subjects(attitude):
            then, now = (dict(self._active_edits(attitude, subject, r)) for r in (revision, None))
            since = [(then | now)[key] for key in sorted(then.keys() ^ now.keys())]
            touched = _merge_intervals([(edit.start, edit.end) for edit in since])
            tracks = {(edit.annotator, TEST if edit.mark == TEST else "") for edit in since}
            edits += [
                Edit(attitude, subject, *span, None, annotator, mark=mark)
                for annotator, mark in sorted(tracks)
                for span in touched
            ]
            edits += [
                replace(edit, start=max(edit.start, start), end=min(edit.end, end))
                for edit in then.values()
                for start, end in touched
                if edit.start < end and start < edit.end
            ]
        return edits

    def _active_edits(
        self, attitude: int, subject: Subject, revision: int | None = None
    ) -> list[tuple[int, Edit]]:
        """Return the edits that were made and not undone by `revision`, with their revisions."""
        until = self.revision if revision is None else revision
        return [
            (entry.revision, entry.edit)
            for entry in self.entries(attitude, subject)
            if entry.edit and entry.revision <= until and not self._is_undone(entry.step, until)
        ]

    def _is_undone(self, step: int, revision: int) -> bool:
        actions = [e.action for e in self._undos.get(step, ()) if e.revision <= revision]
        return actions[-1:] == ["undo"]


def _merge_intervals(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Return (start, end) pairs in order, with those that overlap or touch merged."""
    joined: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            start, earlier = joined.pop()
            end = max(end, earlier)
        joined.append((start, end))
    return joined


def _apply_edits(edits: Iterable[tuple[int, Edit]]) -> list[Piece]:
    """Return the pieces that result from applying (revision, edit) pairs in order."""
    pieces: list[Piece] = []
    cleared: list[Piece] = []
    for revision, edit in _apply_narrow_clears(list(edits)):
        for part in _parts_between_events(pieces, edit) if edit.scope == "watched" else [edit]:
            _apply_edit(pieces, part, revision)
        if edit.value is None:
            _apply_edit(cleared, replace(edit, value=UNLABELLED), revision)
    return [_without_cleared_agreement(p, cleared) if p.agreement else p for p in pieces]


def _parts_between_events(pieces: list[Piece], watched: Edit) -> list[Edit]:
    """Return what is left of a watched stretch without the events that are marked in it."""
    covered = pieces[pieces_between(pieces, watched.start, watched.end)]
    parts = _parts_outside(watched, [(p.start, p.end) for p in covered if p.value > WATCHED])
    return [part for part in parts if part.end - part.start > 2 * MOMENT_SECONDS]


def _event_majority(attitude: int, subject: Subject, tracks: dict[str, list[Piece]]) -> list[Piece]:
    """Return the time that anyone watched, with the events that most of its watchers marked."""
    watched = [piece for track in tracks.values() for piece in track if piece.value == WATCHED]
    return _apply_edits(
        (p.revision, Edit(attitude, subject, p.start, p.end, p.value, MAJORITY, mark=p.mark))
        for p in (*watched, *majority_events(tracks))
    )


def _apply_narrow_clears(edits: list[tuple[int, Edit]]) -> list[tuple[int, Edit]]:
    """Cut each clear of limited scope out of its annotator's earlier labels, and drop the clear."""
    if not any(edit.scope in ("own", "blind") for _, edit in edits):
        return edits
    cleared: dict[tuple[str, bool], list[tuple[float, float]]] = defaultdict(list)
    remaining: list[tuple[int, Edit]] = []
    for revision, edit in reversed(edits):
        if edit.scope in ("own", "blind"):
            for blind in (True, False) if edit.scope == "own" else (True,):
                key = edit.annotator, blind
                cleared[key] = _merge_intervals([*cleared[key], (edit.start, edit.end)])
        elif edit.value is None:
            remaining.append((revision, edit))
        else:
            gaps = cleared[edit.annotator, edit.mark in (BLIND, TEST)]
            remaining += [(revision, part) for part in _parts_outside(edit, gaps)]
    return remaining[::-1]


def _parts_outside(edit: Edit, gaps: list[tuple[float, float]]) -> list[Edit]:
    """Return what is left of an edit without the `gaps`, which are in order and do not overlap."""
    first = bisect_right(gaps, edit.start, key=lambda gap: gap[1])
    inside = gaps[first : bisect_left(gaps, edit.end, key=lambda gap: gap[0])]
    if not inside:
        return [edit]
    return [replace(edit, start=a, end=b) for a, b in _spans_outside(edit.start, edit.end, inside)]


def _spans_outside(
    start: float, end: float, gaps: list[tuple[float, float]]
) -> list[tuple[float, float]]:
    """Return what is left of a stretch without the ordered `gaps`, all of which overlap it."""
    starts = [start, *(gap_end for _, gap_end in gaps)]
    ends = [*(gap_start for gap_start, _ in gaps), end]
    return [(a, b) for a, b in zip(starts, ends, strict=True) if a < b]


def _apply_edit(pieces: list[Piece], edit: Edit, revision: int) -> None:
    """Overwrite the edit's stretch in the ordered list `pieces`, in place."""
    place = pieces_between(pieces, edit.start, edit.end)
    covered, new = pieces[place], []
    if covered and covered[0].start < edit.start:
        new.append(covered[0]._replace(end=edit.start))
    if edit.value is not None:
        label = edit.value, edit.annotator, edit.correction
        new.append(Piece(edit.start, edit.end, *label, revision, edit.mark, edit.agreement))
    if covered and covered[-1].end > edit.end:
        new.append(covered[-1]._replace(start=edit.end))
    pieces[place] = new


def _without_cleared_agreement(piece: Piece, cleared: list[Piece]) -> Piece:
    """Return a piece without the parts of its agreement that were cleared after it was made."""
    parts = []
    for start, end, value in piece.agreement:
        covering = cleared[pieces_between(cleared, start, end)]
        gaps = [(clear.start, clear.end) for clear in covering if clear.revision > piece.revision]
        parts += [(*span, value) for span in _spans_outside(start, end, gaps)]
    return piece._replace(agreement=tuple(parts))
