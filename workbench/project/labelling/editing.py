"""Checks a person's changes to labels, marks those that correct the model, and reports undos."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.detectors.decision import smoothed
from workbench.errors import InputError, number_text
from workbench.labels.attitude import EVENT, NONE, Attitude
from workbench.labels.corrections import agreement_beside, is_correction
from workbench.labels.history import Edit, Scope, Subject
from workbench.labels.pieces import BLIND, TEST, WATCHED, Piece, held_end, shown_end
from workbench.labels.spans import check_times
from workbench.project.storage.recording_rows import Listing

Change = tuple[float, float, str | None]
"""A start and an end in seconds, and a value. A value of None clears the labels there."""


class LabelChange(NamedTuple):
    """One change to the labels, as it was made, undone or redone.

    Attributes:
        recording: The recording's name.
        actor: The person who was labelled.
        attitude: The attitude's name.
        start: The start of the change, in seconds.
        end: The end of the change, in seconds.
        value: The value that the change gave, or None if it cleared labels.
        correction: Whether the change corrected an answer that the model gave.
    """

    recording: str
    actor: str
    attitude: str
    start: float
    end: float
    value: str | None
    correction: bool


def as_label_changes(edits: Sequence[Edit], attitudes: Mapping[int, Attitude]) -> list[LabelChange]:
    """Return edits with the names of their attitudes and values."""

    def named(edit: Edit) -> LabelChange:
        attitude = attitudes[edit.attitude]
        value = None if edit.value is None else attitude.values[edit.value]
        times = edit.start, shown_end(edit.start, edit.end)
        return LabelChange(*edit.subject, attitude.name, *times, value, edit.correction)

    return list(map(named, edits))


def check_changes(changes: Sequence[Change], attitude: Attitude, recording: Listing) -> None:
    """Raise an error unless every change has valid times and a value that the attitude has."""
    if not changes:
        raise InputError("An edit needs at least one change.")
    for change in changes:
        if not isinstance(change, Sequence) or len(change) != 3:
            raise InputError(f"A change is a start, an end and a value (found {change!r}).")
        start, end, value = change
        check_times(start, end, moments=True)
        if start == end:
            check_moment(attitude, value)
        if value is not None:
            attitude.place_of(value)
            if start > recording.duration:
                raise InputError(
                    f"{recording.name} ends at {number_text(recording.duration)} s, "
                    f"so a span cannot start at {number_text(start)} s."
                )


def check_moment(attitude: Attitude, value: str | None) -> None:
    """Raise an error unless a moment of `attitude` can have this value."""
    if attitude.kind != EVENT:
        raise InputError(
            f"A span must end after it starts. {attitude.name} is a {attitude.kind}, and only an "
            "attitude of the kind event has moments."
        )
    if value is not None and attitude.place_of(value) == WATCHED:
        raise InputError(f"{NONE} marks a stretch as watched, so it must end after it starts.")


def as_edit(
    key: int, attitude: Attitude, subject: Subject, change: Change, annotator: str, mark: str = ""
) -> Edit:
    """Return a checked change to the attitude whose id is `key`, as the history holds it."""
    start, end = map(float, change[:2])
    index = None if change[2] is None else attitude.place_of(change[2])
    scope: Scope = "watched" if attitude.kind == EVENT and index == WATCHED else "all"
    return Edit(key, subject, start, held_end(start, end), index, annotator, mark=mark, scope=scope)


def with_mark(edit: Edit, mark: str, keep_sighted: bool) -> Edit:
    """Return an edit with a mark, such as `blind`.

    Someone who labels blind cannot see other people's labels, so their clear leaves those alone.
    With `keep_sighted`, it also leaves their own labels that were not made blind.
    """
    if edit.value is None and mark in (BLIND, TEST):
        return replace(edit, mark=mark, scope="blind" if keep_sighted else "own")
    return replace(edit, mark=mark)


def with_corrections_marked(
    edits: list[Edit], before: list[Piece], rate: float, predict: Callable[[], np.ndarray | None]
) -> list[Edit]:
    """Return the edits with `correction` and `agreement` set on those that correct a model.

    Args:
        edits: The new edits.
        before: The labels that were in force before them.
        rate: The model's frame rate, in Hz.
        predict: A function that returns the index of the model's value for each frame, shape
            [frames], or None if there is no model.
    """
    # A model that cannot be read or run must not stand between a person and saving their label.
    with contextlib.suppress(Exception):
        if (predicted := predict()) is not None:
            times = np.arange(len(predicted)) / rate
            shown = smoothed(predicted, int(predicted.max()) + 1, rate)
            return [
                replace(edit, correction=True, agreement=agreement_beside(edit, shown, rate))
                if is_correction(edit, before, times, predicted)
                else edit
                for edit in edits
            ]
    return edits
