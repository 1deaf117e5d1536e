"""Finds where two sets of labels for one person differ."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from workbench.labels.pieces import Piece, pieces_between


class Difference(NamedTuple):
    """A stretch, in seconds, whose value changed. A value is an index, or None for no label."""

    start: float
    end: float
    before: int | None
    after: int | None


def differences(before: Sequence[Piece], after: Sequence[Piece]) -> list[Difference]:
    """Return the stretches in which `before` and `after` differ, in order of time."""
    found: list[Difference] = []
    edges = sorted({time for piece in (*before, *after) for time in (piece.start, piece.end)})
    for start, end in pairwise(edges):
        old, new = (
            next((piece.value for piece in pieces[pieces_between(pieces, start, end)]), None)
            for pieces in (before, after)
        )
        if found and found[-1][1:] == (start, old, new):
            found[-1] = found[-1]._replace(end=end)
        elif old != new:
            found.append(Difference(start, end, old, new))
    return found
