"""The labels of an event attitude: which gestures are marked, and which time was watched.

Watched time has the attitude's first value. It lies beneath the marks, and never covers one.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from workbench.labels.pieces import (
    MOMENT_SECONDS,
    UNLABELLED,
    WATCHED,
    Piece,
    frames_between,
    pieces_between,
    shown_end,
    values_at,
)

TOLERANCE_SECONDS = 0.5
"""Two marks, or a mark and a detection, are of the same event if they are this close."""
_EVENT_SECONDS = 0.5
"""This is how long an event lasts for a recipe that learns frame by frame."""
_SEAM_SECONDS = 0.002
"""Watched stretches this close are one. ELAN gives a moment a millisecond."""


class MarkedEvent(NamedTuple):
    """A gesture that someone marked, as a moment or as a span.

    Attributes:
        time: The moment, or the middle of the span, in seconds.
        value: The index of its value.
        reach: Half the span's length, or 0 for a moment.
    """

    time: float
    value: int
    reach: float = 0.0

    @classmethod
    def of(cls, piece: Piece) -> "MarkedEvent":
        """Return the event that a piece marks."""
        reach = (shown_end(piece.start, piece.end) - piece.start) / 2
        return cls(piece.start + reach, piece.value, reach)

    def is_near(self, time: float, tolerance: float = TOLERANCE_SECONDS) -> bool:
        """Return whether `time` is within the span, or within `tolerance` of its middle."""
        return abs(time - self.time) <= max(self.reach, tolerance) + 1e-9


def marked_events(pieces: Sequence[Piece]) -> list[MarkedEvent]:
    """Return the events among ordered pieces. One that two annotators marked counts once."""
    kept: list[Piece] = []
    latest: dict[int, int] = {}
    for piece in (piece for piece in _with_whole_spans(pieces) if piece.value != WATCHED):
        last = kept[latest[piece.value]] if piece.value in latest else piece
        if last.annotator != piece.annotator and piece.start - last.end <= TOLERANCE_SECONDS:
            kept[latest[piece.value]] = max(last, piece, key=lambda one: one.revision)
        else:
            latest[piece.value] = len(kept)
            kept.append(piece)
    return sorted(map(MarkedEvent.of, kept))


def event_values(
    pieces: Sequence[Piece], events: Sequence[MarkedEvent], times: np.ndarray
) -> np.ndarray:
    """Return `WATCHED` or `UNLABELLED` at each of `times`, or an event's value near its middle."""
    values = np.minimum(values_at(with_whole_watched(pieces), times), WATCHED)
    reach = max(_EVENT_SECONDS, *np.diff(times[:2])) / 2
    for event in events:
        values[frames_between(times, event.time - reach, event.time + reach)] = event.value
    return values


def with_whole_watched(pieces: Sequence[Piece]) -> list[Piece]:
    """Return ordered pieces with each watched stretch as one, which then overlaps its events."""
    found: list[Piece] = []
    open_at, reached = None, 0.0
    for piece in _with_whole_spans(pieces):
        if piece.start - reached > _SEAM_SECONDS:
            open_at = None
        reached = max(reached, piece.end)
        if piece.value != WATCHED:
            found.append(piece)
        elif open_at is not None and _is_alike(found[open_at], piece):
            found[open_at] = found[open_at]._replace(end=piece.end)
        else:
            open_at, moment = len(found), found[-1] if found else piece
            starts_with_moment = shown_end(moment.start, piece.start) == moment.start
            found.append(piece._replace(start=moment.start) if starts_with_moment else piece)
    return found


def aligned_events(tracks: Mapping[str, Sequence[Piece]]) -> list[tuple[Piece, dict[str, int]]]:
    """Group several annotators' marks into events, in order of time.

    Returns:
        Each event's first mark, and what each annotator says of it: the value that they marked,
        `WATCHED` if they watched and marked nothing, or else `UNLABELLED`.
    """
    marks = sorted(
        (MarkedEvent.of(piece), name, piece)
        for name, pieces in tracks.items()
        for piece in pieces
        if piece.value != WATCHED
    )
    groups: list[tuple[Piece, dict[str, int]]] = []
    for event, name, piece in marks:
        near = [
            (first.value != event.value, -n)
            for n, (first, said) in enumerate(groups[-4:], max(len(groups) - 4, 0))
            if name not in said
            if MarkedEvent.of(first).is_near(event.time, max(event.reach, TOLERANCE_SECONDS))
        ]
        if near:
            groups[-min(near)[1]][1][name] = event.value
        else:
            groups.append((piece, {name: event.value}))
    for first, said in groups:
        time = MarkedEvent.of(first).time
        for name in tracks.keys() - said.keys():
            there = tracks[name][pieces_between(tracks[name], time, time + 2 * MOMENT_SECONDS)]
            said[name] = WATCHED if there else UNLABELLED
    return groups


def majority_events(tracks: Mapping[str, Sequence[Piece]]) -> list[Piece]:
    """Return a mark for each event to which most of those who saw it gave one value."""
    found = []
    for first, said in aligned_events(tracks):
        votes = Counter(value for value in said.values() if value != UNLABELLED)
        (value, most), *others = votes.most_common()
        if value != WATCHED and not (others and others[0][1] == most):
            found.append(first._replace(value=value))
    return found


def _with_whole_spans(pieces: Sequence[Piece]) -> list[Piece]:
    """Return ordered pieces with each marked span as one, though a moment was marked within it."""
    whole: list[Piece] = []
    places: dict[tuple[int, int], int] = {}
    for piece in pieces:
        place = places.get((piece.revision, piece.value)) if piece.value != WATCHED else None
        if place is not None and piece.start - whole[place].end < 2 * MOMENT_SECONDS:
            whole[place] = whole[place]._replace(end=piece.end)
        else:
            places[piece.revision, piece.value] = len(whole)
            whole.append(piece)
    return whole


def _is_alike(first: Piece, second: Piece) -> bool:
    return (first.annotator, first.mark) == (second.annotator, second.mark)
