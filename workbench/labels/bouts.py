"""Tells whether a state's labels look like gestures: brief bouts against a background."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from workbench.labels.pieces import Piece

_BRIEF_SECONDS, _FEWEST_BOUTS, _BACKGROUND_SHARE = 2.5, 3, 0.6


def has_brief_value(labels: Iterable[list[Piece]]) -> bool:
    """Return whether one value fills most of the time, and another comes only in short bouts.

    The first value is never the one to detect, so short pauses in it do not count.
    """
    enclosed: dict[int, list[float]] = defaultdict(list)
    totals: dict[int, float] = defaultdict(float)
    for pieces in labels:
        bouts = _bouts(pieces)
        for bout in bouts:
            totals[bout.value] += bout.end - bout.start
        for before, bout, after in zip(bouts, bouts[1:], bouts[2:], strict=False):
            if _touch(before, bout) and _touch(bout, after):
                enclosed[bout.value].append(bout.end - bout.start)
    background = max(totals.values(), default=0)
    return background > _BACKGROUND_SHARE * sum(totals.values()) and any(
        len(lengths) >= _FEWEST_BOUTS
        and np.percentile(lengths, 90) <= _BRIEF_SECONDS
        and sum(lengths) > 0.7 * totals[value]
        for value, lengths in enclosed.items()
        if value > 0 and totals[value] < background
    )


def _bouts(pieces: Sequence[Piece]) -> list[Piece]:
    """Return ordered pieces with those that touch and have one value joined."""
    bouts: list[Piece] = []
    for piece in pieces:
        if bouts and bouts[-1].value == piece.value and _touch(bouts[-1], piece):
            bouts[-1] = bouts[-1]._replace(end=piece.end)
        else:
            bouts.append(piece)
    return bouts


def _touch(first: Piece, second: Piece) -> bool:
    return second.start - first.end < 0.1
