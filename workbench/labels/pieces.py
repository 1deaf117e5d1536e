"""Pieces: the labels in force, as ordered stretches of one value that do not overlap."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

UNLABELLED = -1
WATCHED = 0
"""The index of an event attitude's value `none`, which says that a stretch was watched."""
MOMENT_SECONDS = 1e-6
"""In memory a moment lasts this long, so that edits cover and clear it as they do any span."""
ACCEPTED, BLIND, TEST = MARKS = "accepted", "blind", "test"
"""How a label was made, if not in the usual way.

`accepted` is a model's guess that a person accepted. `blind` was made without seeing a model's
answers. `test` was made blind, and is kept out of all training.
"""

Agreement = tuple[tuple[float, float, int], ...]
"""The model's answers that a person saw beside their correction, and left as they were.

Each is a start, an end and a value's index. They are weak evidence for training, and never labels.
"""


class Piece(NamedTuple):
    """The part of one edit that later edits have not covered.

    `start` and `end` are in seconds, `value` is an index into the attitude's values, and `revision`
    and `agreement` are the edit's.
    """

    start: float
    end: float
    value: int
    annotator: str
    correction: bool
    revision: int
    mark: str = ""
    agreement: Agreement = ()


def held_end(start: float, end: float) -> float:
    """Return a label's end as it is held in memory, where a moment has a length."""
    return start + MOMENT_SECONDS if end == start else end


def shown_end(start: float, end: float) -> float:
    """Return a label's end as it is shown and stored, where a moment ends as it starts."""
    return start if end == start + MOMENT_SECONDS else end


def pieces_between(pieces: Sequence[Piece], start: float, end: float) -> slice:
    """Return the slice of ordered `pieces` that overlap the time from `start` to `end`."""
    first = bisect_right(pieces, start, key=lambda piece: piece.end)
    return slice(first, bisect_left(pieces, end, key=lambda piece: piece.start))


def frames_between(times: np.ndarray, start: float, end: float) -> slice:
    """Return the slice of `times` [frames] from `start` up to, but not including, `end`."""
    first, last = times.searchsorted((start - 1e-9, end - 1e-9))
    return slice(int(first), int(last))


def values_at(pieces: Sequence[Piece], times: np.ndarray) -> np.ndarray:
    """Return the value's index [frames] at each of `times` in seconds, or `UNLABELLED`."""
    values = np.full(len(times), UNLABELLED, dtype=np.int8)
    for piece in pieces:
        values[frames_between(times, piece.start, piece.end)] = piece.value
    return values
