"""Works out what other copies of a project add to its labels, and under whose names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from workbench.errors import InputError
from workbench.labels.history import Edit, Entry, Subject
from workbench.labels.pieces import BLIND, TEST, Piece
from workbench.labels.spans import Span
from workbench.project.storage.stores import Stores

Lane = tuple[str, str, str]
"""An attitude in lower case, a recording by its name in the project merged into, and a person."""
Standing = Literal["same", "ahead", "behind", "new", "apart"]
"""A copy's track beside ours. It is ahead if it once was as ours is, and behind the other way."""


class Copy:
    """One project's tracks, now and in the past. It stays usable when its folder has gone."""

    def __init__(self, project: Stores, home: Stores) -> None:
        here = home.recordings.listings()
        by_digest = {found.digest: name for name, found in here.items()}
        names = {
            name: name
            if name in here and here[name].digest == found.digest
            else by_digest.get(found.digest)
            for name, found in project.recordings.listings().items()
        }
        self.attitudes = project.attitudes.by_id()
        self.left_out: set[str] = set()
        self.lanes: dict[str, list[Lane]] = {}
        self._places: dict[Lane, tuple[int, Subject]] = {}
        with project._labels.reading() as self._history:
            for key, attitude in self.attitudes.items():
                for subject in self._history.subjects(key):
                    if name := names[subject.recording]:
                        lane = attitude.name.casefold(), name, subject.actor
                        self._places[lane] = key, subject
                        for who in self._history.annotators_of(key, subject):
                            self.lanes.setdefault(who, []).append(lane)
                    elif self._history.tracks(key, subject):
                        self.left_out.add(subject.recording)

    def track(self, lane: Lane, who: str) -> list[Span]:
        return next(self.tracks(lane, who), [])

    def tracks(self, lane: Lane, who: str) -> Iterator[list[Span]]:
        """As it is, and then as it has been. The spans name no annotator."""
        if lane in self._places:
            for pieces in self._history.past_tracks(*self._places[lane], who):
                yield [self._span(lane, piece) for piece in pieces]

    def deciding_entries(self, lane: Lane) -> list[tuple[Piece, Entry]]:
        return self._history.deciding_entries(*self._places[lane]) if lane in self._places else []

    def has_overruled(self, lane: Lane, edit: Edit) -> bool:
        """Return whether this copy had `edit`, and a later edit there has changed some of it.

        Someone who labelled blind never saw `edit`, so their label does not count.
        """
        if lane not in self._places:
            return False
        had = any(
            (own.annotator, own.value) == (edit.annotator, edit.value)
            and own.start <= edit.start
            and edit.end <= own.end
            for entry in self._history.entries(*self._places[lane])
            if (own := entry.edit)
        )
        return had and any(
            entry.edit and entry.edit.value != edit.value and entry.edit.mark not in (BLIND, TEST)
            for piece, entry in self.deciding_entries(lane)
            if piece.start < edit.end and edit.start < piece.end
        )

    def value_name(self, lane: Lane, place: int | None) -> str | None:
        values = self.attitudes[self._places[lane][0]].values
        return None if place is None else values[place].casefold()

    def _span(self, lane: Lane, piece: Piece) -> Span:
        attitude, recording, actor = lane
        value = self.attitudes[self._places[lane][0]].values[piece.value]
        return Span(recording, actor, attitude, piece.start, piece.end, value, None, piece.mark)


class Changes(NamedTuple):
    """`sources` has the added spans again, by the copy and the lane that they come from."""

    added: list[Span]
    withdrawn: list[Span]
    sources: dict[tuple[Copy, Lane], list[Span]]


def changes(ours: Copy, copies: Mapping[str, Copy]) -> Changes:
    """An annotator keeps their name unless that would mix their labels with someone else's."""
    found = Changes([], [], defaultdict(list))
    for who in dict.fromkeys(who for copy in copies.values() for who in copy.lanes):
        standings = {
            title: {lane: _standing(ours, copy, lane, who) for lane in copy.lanes.get(who, ())}
            for title, copy in copies.items()
        }
        heirs = [title for title, own in standings.items() if _continues(ours, who, own)]
        for title, own in standings.items():
            apart = f"{who} ({title})"[:200]
            name = who if heirs == [title] and apart not in ours.lanes else apart
            for lane in (lane for lane, standing in own.items() if _has_news(standing)):
                old, new = ours.track(lane, name), copies[title].track(lane, who)
                if not new and old not in copies[title].tracks(lane, who):
                    continue
                found.added.extend(added := _lacking(new, old, name))
                found.sources[copies[title], lane] += added
                found.withdrawn.extend(_lacking(old, new, name))
    return found


def corrections_to_keep(ours: Copy, found: Changes) -> list[Edit]:
    """Return the project's own edits that the new labels would cover with another value.

    An edit gives way only to a copy that had it and then changed it. Labels from earlier merges
    are not the project's own.
    """
    kept: dict[Edit, None] = {}
    for (copy, lane), spans in found.sources.items():
        for piece, entry in ours.deciding_entries(lane):
            if entry.edit is None or entry.origin == "merge":
                continue
            edit = replace(entry.edit, start=piece.start, end=piece.end)
            covered = any(
                span.start < edit.end
                and edit.start < span.end
                and span.annotator != edit.annotator
                and span.value.casefold() != ours.value_name(lane, edit.value)
                for span in spans
            )
            if covered and not copy.has_overruled(lane, edit):
                kept[edit] = None
    return list(kept)


def titles(paths: list[Path]) -> list[str]:
    """The last part of each path that tells them all apart."""
    parts = [[path.stem, *(parent.name for parent in path.parents)] for path in paths]
    for names in zip(*parts, strict=False):
        if len(set(names)) == len(paths):
            return list(names)
    raise InputError("Give the copies different names, so that their annotators can be told apart.")


def _standing(ours: Copy, copy: Copy, lane: Lane, who: str) -> Standing:
    if lane not in ours.lanes.get(who, ()):
        return "new"
    mine, theirs = ours.track(lane, who), copy.track(lane, who)
    if mine == theirs:
        return "same"
    if mine in copy.tracks(lane, who):
        return "ahead"
    if theirs and theirs in ours.tracks(lane, who):
        return "behind"
    return "apart" if mine and theirs else "new"


def _has_news(standing: Standing) -> bool:
    return standing not in ("same", "behind")


def _continues(ours: Copy, who: str, standings: Mapping[Lane, Standing]) -> bool:
    """Whether a copy has news from the same `who` as ours, or from one who is new here."""
    found = set(standings.values())
    related = who not in ours.lanes or bool(found - {"new"})
    return related and "apart" not in found and any(map(_has_news, found))


def _lacking(spans: list[Span], among: list[Span], annotator: str) -> list[Span]:
    known = set(among)
    return [replace(span, annotator=annotator) for span in spans if span not in known]
