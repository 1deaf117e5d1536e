"""Checks spans and saves them as one step to undo. If one span fails, none is saved."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from workbench.errors import InputError, case_warnings, checked_name, listing, number_text
from workbench.labels.attitude import EVENT, NONE, Attitude, attitude_from_labels, distinct_values
from workbench.labels.events import with_whole_watched
from workbench.labels.history import Edit, History, Subject
from workbench.labels.pieces import WATCHED, held_end, pieces_between, shown_end
from workbench.labels.spans import Span, event_attitudes
from workbench.motion.recording import choose_person
from workbench.project.importing.import_report import ImportReport
from workbench.project.labelling.editing import as_edit, check_moment
from workbench.project.storage.recording_rows import Listing
from workbench.project.storage.stores import Stores

_OVERRUN_SECONDS = 3
"""How far a span may pass its recording's end without a note, to allow for a long last frame."""


class Merge(NamedTuple):
    """The extra inputs of an import that merges labels from other copies of the project.

    Attributes:
        withdrawn: Spans to clear from their annotators' tracks before the new spans are added.
        corrections: A function that returns the project's own edits that must stay in force over
            the new labels. It is called inside the transaction.
    """

    withdrawn: Sequence[Span]
    corrections: Callable[[], list[Edit]]


def checked_spans(
    spans: Sequence[Span],
    listings: Mapping[str, Listing],
    known: Mapping[str, Attitude],
    add_values: bool,
) -> tuple[list[Span], list[Attitude], list[str]]:
    """Check spans against the recordings and the `known` attitudes, without saving anything.

    Returns:
        The spans as they would be saved, their attitudes as they would then be, and notes for the
        user.
    """
    if unknown := sorted({span.recording for span in spans} - listings.keys()):
        raise InputError(
            f"The labels name recordings that are not in the project: {listing(unknown)}. "
            "Import those first, or pick one with --recording, and with --source if its name "
            "differs. Nothing was imported."
        )
    existing = dict(known)
    for span in spans:
        if span.actor is None and len(people := listings[span.recording].people) > 1:
            raise InputError(
                f"{span.recording} has several people ({listing(people)}), and the labels of "
                f"{span.attitude} do not say whose they are. Name the person with --actor, or "
                "choose tiers with --tier TIER ATTITUDE PERSON."
            )
    spans = [
        replace(s, actor=choose_person(s.recording, listings[s.recording].people, s.actor))
        for s in _with_known_spelling(spans, list(existing))
    ]
    values: dict[str, list[str]] = defaultdict(list)
    for span in spans:
        values[span.attitude].append(span.value)
    of_events, attitudes = event_attitudes(spans, existing), {}
    for name, labelled in values.items():
        if name in existing:
            attitudes[name] = _with_new_values(existing[name], labelled, add_values)
        elif name in of_events:
            attitudes[name] = Attitude(name, distinct_values(labelled), EVENT)
        else:
            attitudes[name] = attitude_from_labels(name, labelled)
    for span in spans:
        if span.start == span.end:
            try:
                check_moment(attitudes[span.attitude], span.value)
            except InputError as error:
                raise InputError(
                    f"At {number_text(span.start)} s of {span.recording}: {error}"
                ) from None
    notes = [*_misspelling_notes(list(values), list(existing))]
    notes += _timing_notes(spans, listings, of_events)
    if unwatched := [n for n in sorted(of_events) if NONE not in map(str.casefold, values[n])]:
        notes.append(
            f"These labels do not say which time was watched for {listing(unwatched)}. Time "
            "counts as having no event only if someone watched it. If every event was marked, "
            "import them with --gaps low-throughout."
        )
    return spans, list(attitudes.values()), notes


def import_spans(
    stores: Stores,
    spans: Sequence[Span],
    annotator: str | None = None,
    add_values: bool = False,
    merge: Merge | None = None,
) -> ImportReport:
    """Save spans as one step to undo, adding any attitudes that are new.

    Args:
        stores: The project's stores.
        spans: The spans to save. Where two overlap, the later one is in force.
        annotator: The annotator of the spans that name none.
        add_values: Whether a value that an existing attitude lacks is added to it, or refused.
        merge: Given when the spans come from a copy of the project. The spans that the copy has
            withdrawn are then cleared, and this project's own corrections stay in force.
    """
    default = stores.annotator(annotator)
    recordings, attitudes, labels = stores.recordings, stores.attitudes, stores.labels
    with stores.database.writing("attitudes", "labels") as connection:
        spans, wanted, notes = checked_spans(spans, recordings.listings(), attitudes, add_values)
        before = _by_name(stores)
        keys = {name: key for name, (key, _) in before.items()}
        known = {a.name: (attitudes.write(connection, a, keys.get(a.name)), a) for a in wanted}
        edits = [_as_edit(span, *known[span.attitude], default) for span in spans]
        clears = [
            replace(_as_edit(span, *before[span.attitude], default), value=None, scope="own")
            for span in _with_known_spelling(merge.withdrawn if merge else (), list(before))
        ]
        kept = merge.corrections() if merge else []
        with labels.reading() as history:
            new_edits = _not_in_force(history, edits)
            if not clears:
                new_edits = [edit for edit in new_edits if not _is_watched(history, edit)]
            changed = sum(_seconds_changed(history, edit, kept) for edit in new_edits)
            named = {edit.annotator for edit in edits}
            notes += case_warnings("annotator", history.annotators | named, named)
        # A file of one annotator's labels is theirs to undo, so a stray Ctrl+Z cannot take it.
        annotators = {edit.annotator for edit in clears + edits}
        author = min(annotators) if len(annotators) == 1 and not annotator else default
        labels.write(
            connection, clears + new_edits, author, "merge" if merge else "import", kept=kept
        )
    if kept:
        places = listing(
            f"{e.subject.recording} {number_text(e.start)} to {number_text(e.end)} s" for e in kept
        )
        notes.append(
            f"This project's own edits were kept where a copy differs from them: {places}. The "
            "copy's labels for those times are stored under their annotator's name."
        )
    if changed:
        notes.append(
            f"This changed {changed:,.1f} s that had other labels. If {author} presses Undo, the "
            "whole import is undone."
        )
    touched = tuple(dict.fromkeys(span.recording for span in spans))
    counts = len(new_edits), len(edits) - len(new_edits)
    return ImportReport(*counts, tuple(notes), recordings=touched, attitudes=tuple(known))


def seconds_covered(stores: Stores, spans: Sequence[Span]) -> float:
    """Return how many seconds of existing labels these checked spans would change."""
    known = _by_name(stores)
    edits = [
        _as_edit(span, *known[span.attitude], "anyone")
        for span in spans
        if span.attitude in known
        and span.value.lower() in map(str.lower, known[span.attitude][1].values)
    ]
    with stores.labels.reading() as history:
        return sum(_seconds_changed(history, edit) for edit in edits)


def _by_name(stores: Stores) -> dict[str, tuple[int, Attitude]]:
    return {attitude.name: (key, attitude) for key, attitude in stores.attitudes.by_id().items()}


def _with_known_spelling(spans: Sequence[Span], existing: list[str]) -> list[Span]:
    """Return the spans with one spelling of each attitude, whatever its upper and lower case.

    The project's own spelling is used, or else the first one among the spans.
    """
    first = {
        name.casefold(): name for name in distinct_values([*existing, *(s.attitude for s in spans)])
    }
    return [
        span
        if span.attitude in existing
        else replace(span, attitude=first[span.attitude.casefold()])
        for span in spans
    ]


def _misspelling_notes(named: list[str], existing: list[str]) -> Iterator[str]:
    """Yield a note for each new attitude whose name is close to another attitude's."""
    for index, name in enumerate(named):
        # Tiers such as `gaze@P1` and `gaze@P2` are alike on purpose.
        others = [other for other in named[:index] if other.isalpha() or name.isalpha()]
        alike = get_close_matches(name, existing + others, n=1, cutoff=0.8)
        if alike and name not in existing:
            yield f"{name!r} is a new attitude with a name like {alike[0]!r}. Is it a misspelling?"


def _with_new_values(attitude: Attitude, labelled: list[str], allowed: bool) -> Attitude:
    """Return the attitude with the `labelled` values added. New values must be `allowed`."""
    values = distinct_values([*attitude.values, *labelled])
    if len(values) > len(attitude.values) and not allowed:
        raise InputError(
            f"The values of {attitude.name} are {listing(attitude.values)}, but the labels also "
            f"use {listing(values[len(attitude.values) :])}. Correct them, or use --add-values. "
            "Nothing was imported."
        )
    return replace(attitude, values=tuple(values))


def _as_edit(span: Span, key: int, attitude: Attitude, default: str) -> Edit:
    subject = Subject(span.recording, span.actor or "")
    annotator = checked_name("annotator", span.annotator or default)
    return as_edit(key, attitude, subject, (span.start, span.end, span.value), annotator, span.mark)


def _not_in_force(history: History, edits: Sequence[Edit]) -> list[Edit]:
    """Return the edits that need saving, leaving out those that are already in force.

    Saving a span again would lose its mark as a correction. A span that overlaps another row of the
    file is saved anyway, because the order of the rows then matters.
    """
    in_force = {
        Edit(attitude, subject, p.start, p.end, p.value, p.annotator, mark=p.mark)
        for attitude, subject in {(edit.attitude, edit.subject) for edit in edits}
        for p in history.pieces(attitude, subject)
    }
    furthest: dict[tuple[int, Subject], Edit] = {}
    for edit in sorted({edit for edit in edits if edit.scope == "all"}, key=lambda e: e.start):
        last = furthest.setdefault((edit.attitude, edit.subject), edit)
        if last is not edit and edit.start < last.end:
            in_force -= {last, edit}
        if edit.end > last.end:
            furthest[edit.attitude, edit.subject] = edit
    return [edit for edit in edits if edit not in in_force]


def _is_watched(history: History, edit: Edit) -> bool:
    """Return whether an edit only says again that its annotator watched a stretch."""
    return edit.scope == "watched" and any(
        piece.value == WATCHED and piece.mark == edit.mark
        for piece in with_whole_watched(history.pieces(edit.attitude, edit.subject))
        if piece.annotator == edit.annotator
        if piece.start <= edit.start and edit.end <= piece.end
    )


def _seconds_changed(history: History, edit: Edit, kept: Sequence[Edit] = ()) -> float:
    """Return how many seconds of labels an edit gives another value, apart from `kept` ones."""
    pieces = history.pieces(edit.attitude, edit.subject)
    staying = {
        (e.start, e.end) for e in kept if (e.attitude, e.subject) == (edit.attitude, edit.subject)
    }
    return sum(
        min(piece.end, edit.end) - max(piece.start, edit.start)
        for piece in pieces[pieces_between(pieces, edit.start, edit.end)]
        if piece.value != edit.value and (piece.start, piece.end) not in staying
        if edit.scope != "watched" and shown_end(edit.start, edit.end) > edit.start
    )


def _timing_notes(
    spans: Sequence[Span], listings: Mapping[str, Listing], of_events: set[str]
) -> Iterator[str]:
    """Yield notes on spans that lie outside their recordings, or that overlap one another."""
    ends = {name: recording.duration for name, recording in listings.items()}
    late = [span for span in spans if span.start > ends[span.recording]]
    long = [s for s in spans if s.start <= ends[s.recording] < s.end - _OVERRUN_SECONDS]
    for verb, group in (("start", late), ("run on", long)):
        if group:
            names = listing(sorted({span.recording for span in group}))
            yield f"Spans that {verb} after their recording ends: {len(group)}, in {names}."
    if len(late) == len(spans) > 0:
        start = listings[late[0].recording].metadata.get("source_start")
        note = "No span is within its recording. Do they need an --offset?"
        if isinstance(start, float):
            note += f" If they use the log's own clock, the offset is {-start:.3f}."
        yield note
    reached: dict[tuple[str | None, ...], float] = {}
    overlapping = []
    for span in sorted(spans, key=lambda span: span.start):
        if span.attitude in of_events and span.value.casefold() == NONE:
            continue
        track = span.recording, span.actor, span.attitude, span.annotator
        if span.start < reached.get(track, 0):
            overlapping.append(span.recording)
        reached[track] = max(reached.get(track, 0), held_end(span.start, span.end))
    if overlapping:
        yield (
            f"Spans that overlap: {len(overlapping)}, in {listing(sorted(set(overlapping)))}. "
            "Where two spans overlap, the later row is used."
        )
        if any(span.value.casefold() == NONE and span.attitude not in of_events for span in spans):
            yield (
                "If these labels mark gestures, undo the import. Then add an attitude for a "
                "gesture (the kind event), and import the labels into that attitude."
            )
