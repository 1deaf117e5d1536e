"""Saves edits to a project's labels, and reads the labels as spans."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

import numpy as np

from workbench.errors import case_warnings, not_found, warn
from workbench.formats.label_table import labels_frame
from workbench.labels.attitude import DEFAULT_VALUES, EVENT, Attitude
from workbench.labels.events import with_whole_watched
from workbench.labels.history import Subject
from workbench.labels.pieces import MARKS, Piece, shown_end
from workbench.labels.spans import Span
from workbench.project.labelling import editing
from workbench.project.modelling.models import probabilities
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd


def edit_labels(
    stores: Stores,
    subject: Subject,
    attitude: str,
    changes: Sequence[editing.Change],
    annotator: str | None,
    continues: int | None = None,
    mark: str = "",
    rough: bool = False,
    keep_sighted: bool = False,
) -> int:
    """Save changes to one person's labels as one step, and return the step. See `Project.edit`."""
    if mark and mark not in MARKS:
        raise not_found("mark", mark, MARKS)
    listing = stores.recordings.listing(subject.recording)
    annotator = stores.annotator(annotator)
    if attitude not in stores.attitudes and _is_new_attitude(stores, attitude, changes):
        editing.check_changes(changes, Attitude(attitude), listing)
        stores.attitudes.save(Attitude(attitude))
    key, definition = stores.attitudes.find(attitude)
    editing.check_changes(changes, definition, listing)

    def predict() -> np.ndarray | None:
        """Return the latest model's answer for each frame, or None if there is no model."""
        model = stores.models.latest(attitude)
        return model.decision(probabilities(stores, model, *subject)) if model else None

    with stores.labels.reading() as history:
        # A step that grows is judged against what was there before it began.
        before = history.pieces(key, subject, revision=continues and continues - 1)
        if annotator not in history.annotators:
            for text in case_warnings("annotator", [*history.annotators, annotator], [annotator]):
                warn(text)
    edits = [editing.as_edit(key, definition, subject, change, annotator) for change in changes]
    if mark:
        edits = [editing.with_mark(edit, mark, keep_sighted) for edit in edits]
    elif not rough and definition.kind != EVENT:
        edits = editing.with_corrections_marked(edits, before, stores.rate, predict)
    return stores.labels.append(edits, annotator, continues)


def current_spans(
    stores: Stores,
    attitude: str | None,
    recording: str | None,
    annotator: str | None,
    whole: bool = True,
) -> list[Span]:
    """Return the current labels, sorted by attitude, recording, person and time.

    Each argument that is not None narrows the result. With `annotator`, it is their own labels.
    `whole` is as in `as_spans`.
    """
    if recording is not None:
        stores.recordings.listing(recording)
    with stores.labels.reading() as history:
        store = stores.attitudes
        attitudes = store.by_id().items() if attitude is None else [store.find(attitude)]
        return [
            span
            for key, definition in attitudes
            for subject in sorted(history.subjects(key))
            if recording in (None, subject.recording)
            for pieces in [history.pieces(key, subject, annotator=annotator)]
            for span in as_spans(subject, definition, pieces, whole=whole)
        ]


def as_spans(
    subject: Subject, attitude: Attitude, pieces: Sequence[Piece], *, whole: bool = True
) -> list[Span]:
    """Return a person's pieces as spans, which name their attitude and their values.

    With `whole`, a watched stretch is one span that overlaps its events, and is not cut by them.
    """
    if attitude.kind == EVENT:
        pieces = with_whole_watched(pieces) if whole else pieces
        pieces = [piece._replace(end=shown_end(piece.start, piece.end)) for piece in pieces]
    return [
        Span(*subject, attitude.name, p.start, p.end, attitude.values[p.value], p.annotator, p.mark)
        for p in pieces
    ]


def labels_table(stores: Stores, spans: list[Span]) -> "pd.DataFrame":
    """Return spans as the Labels table, with an `actor` column if any recording needs one."""
    several = any(len(listing.people) > 1 for listing in stores.recordings.listings().values())
    return labels_frame(spans, with_actor=several)


def _is_new_attitude(stores: Stores, name: str, changes: Sequence[editing.Change]) -> bool:
    """Return whether to create an attitude: its name is like no other and its values are usual."""
    existing = [attitude.lower() for attitude in stores.attitudes]
    misspelt = get_close_matches(str(name).lower(), existing, cutoff=0.8)
    return not misspelt and all(change[-1] in DEFAULT_VALUES for change in changes)
