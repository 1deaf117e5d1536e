"""Works out what other copies of a project add to its labels, and under whose names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from workbench.errors import InputError
from workbench.labels.attitude import EVENT, NONE, Attitude
from workbench.labels.history import Edit, HistoryEntry, Subject
from workbench.labels.pieces import BLIND, TEST, Piece, held_end
from workbench.labels.spans import Span
from workbench.project.labelling.labels import as_spans
from workbench.project.storage.stores import Stores

Lane = tuple[str, str, str]
"""An attitude's name in lower case, a recording's name in the receiving project, and an actor."""
TrackStatus = Literal["same", "ahead", "behind", "new", "diverged"]
"""How a copy's track compares with the project's own track by the same annotator.

It is `ahead` if it was once the same as the project's is now, and `behind` in the opposite case.
It is `diverged` if both have changed, and `new` if there is nothing to compare.
"""


class ProjectCopy:
    """Every annotator's current and past labels in one copy of a project.

    `home` is the project that receives the merge, to whose recordings the copy's are matched by
    content. The labels are held in memory, so they stay usable after the copy's folder has gone.

    Attributes:
        attitudes: The copy's attitudes by id.
        left_out: The names of its labelled recordings that `home` lacks.
        lanes: The lanes that each annotator has ever labelled, by annotator.
    """

    def __init__(self, stores: Stores, home: Stores) -> None:
        here = home.recordings.listings()
        by_digest = {listing.digest: name for name, listing in here.items()}
        names = {
            name: name
            if name in here and here[name].digest == listing.digest
            else by_digest.get(listing.digest)
            for name, listing in stores.recordings.listings().items()
        }
        self.attitudes = stores.attitudes.by_id()
        self.left_out: set[str] = set()
        self.lanes: dict[str, list[Lane]] = {}
        self._subjects: dict[Lane, tuple[int, Subject]] = {}
        with stores.labels.reading() as self._history:
            for key, attitude in self.attitudes.items():
                for subject in self._history.subjects(key):
                    if name := names[subject.recording]:
                        lane = attitude.name.casefold(), name, subject.actor
                        self._subjects[lane] = key, subject
                        for who in self._history.annotators_of(key, subject):
                            self.lanes.setdefault(who, []).append(lane)
                    elif self._history.tracks(key, subject):
                        self.left_out.add(subject.recording)

    def track(self, lane: Lane, who: str) -> list[Span]:
        """Return the current spans of annotator `who` in a lane."""
        return next(self.tracks(lane, who), [])

    def tracks(self, lane: Lane, who: str) -> Iterator[list[Span]]:
        """Yield the current spans of annotator `who` in a lane, and then each earlier version.

        The spans name no annotator, so that they can be compared across names.
        """
        if lane in self._subjects:
            for pieces in self._history.past_tracks(*self._subjects[lane], who):
                yield [self._span(lane, piece) for piece in pieces]

    def deciding_entries(self, lane: Lane) -> list[tuple[Piece, HistoryEntry]]:
        """Return a lane's labels in force and cleared stretches, each with its history entry."""
        subject = self._subjects.get(lane)
        return self._history.deciding_entries(*subject) if subject else []

    def has_overruled(self, lane: Lane, edit: Edit) -> bool:
        """Return whether this copy had `edit`, and a later edit there has changed some of it.

        Someone who labelled blind never saw `edit`, so their label does not count.
        """
        if lane not in self._subjects:
            return False
        had = any(
            (own.annotator, own.value) == (edit.annotator, edit.value)
            and own.start <= edit.start
            and edit.end <= own.end
            for entry in self._history.entries(*self._subjects[lane])
            if (own := entry.edit)
        )
        return had and any(
            entry.edit and entry.edit.value != edit.value and entry.edit.mark not in (BLIND, TEST)
            for piece, entry in self.deciding_entries(lane)
            if piece.start < edit.end and edit.start < piece.end
        )

    def value_name(self, lane: Lane, index: int | None) -> str | None:
        """Return the lower-case name of the value with this index, or None for no value."""
        return None if index is None else self.attitude(lane).values[index].casefold()

    def attitude(self, lane: Lane) -> Attitude:
        """Return a lane's attitude, as this copy has it."""
        return self.attitudes[self._subjects[lane][0]]

    def _span(self, lane: Lane, piece: Piece) -> Span:
        attitude, recording, actor = lane
        [span] = as_spans(Subject(recording, actor), self.attitude(lane), [piece])
        return replace(span, attitude=attitude, annotator=None)


class MergeChanges(NamedTuple):
    """The spans that a merge adds and withdraws.

    Attributes:
        added: The spans to add.
        withdrawn: The spans to clear from their annotators' tracks.
        sources: The added spans again, by the copy and the lane that they come from.
    """

    added: list[Span]
    withdrawn: list[Span]
    sources: dict[tuple[ProjectCopy, Lane], list[Span]]


def find_changes(ours: ProjectCopy, copies: Mapping[str, ProjectCopy]) -> MergeChanges:
    """Return what the copies, given by title, would add to and withdraw from `ours`.

    An annotator keeps their name, unless that would mix their labels with those of someone else who
    used the same name. In that case the copy's title is added to it.
    """
    result = MergeChanges([], [], defaultdict(list))
    for who in dict.fromkeys(who for copy in copies.values() for who in copy.lanes):
        statuses = {
            title: {lane: _track_status(ours, copy, lane, who) for lane in copy.lanes.get(who, ())}
            for title, copy in copies.items()
        }
        continuing = [
            title for title, own in statuses.items() if _is_same_annotator(ours, who, own)
        ]
        for title, own in statuses.items():
            qualified = f"{who} ({title})"[:200]
            name = who if continuing == [title] and qualified not in ours.lanes else qualified
            for lane in (lane for lane, status in own.items() if _has_changes(status)):
                old, new = ours.track(lane, name), copies[title].track(lane, who)
                if not new and old not in copies[title].tracks(lane, who):
                    continue
                result.added.extend(added := _missing_from(new, old, name))
                result.sources[copies[title], lane] += added
                result.withdrawn.extend(_missing_from(old, new, name))
    return result


def corrections_to_keep(ours: ProjectCopy, merged: MergeChanges) -> list[Edit]:
    """Return the project's own edits that the new labels would cover with another value.

    An edit gives way only to a copy that had it and then changed it. Labels from earlier merges
    are not the project's own.
    """
    kept: dict[Edit, None] = {}
    for (copy, lane), added in merged.sources.items():
        of_events = copy.attitude(lane).kind == EVENT
        spans = [span for span in added if not (of_events and span.value == NONE)]
        for piece, entry in ours.deciding_entries(lane):
            if entry.edit is None or entry.origin == "merge" or entry.edit.scope == "watched":
                continue
            edit = replace(entry.edit, start=piece.start, end=piece.end)
            covered = any(
                span.start < edit.end
                and edit.start < held_end(span.start, span.end)
                and span.annotator != edit.annotator
                and span.value.casefold() != ours.value_name(lane, edit.value)
                for span in spans
            )
            if covered and not copy.has_overruled(lane, edit):
                kept[edit] = None
    return list(kept)


def copy_titles(paths: list[Path]) -> list[str]:
    """Return a title for each copy: the last part of its path that differs among all the copies."""
    parts = [[path.stem, *(parent.name for parent in path.parents)] for path in paths]
    for names in zip(*parts, strict=False):
        if len(set(names)) == len(paths):
            return list(names)
    raise InputError("Give the copies different names, so that their annotators can be told apart.")


def _track_status(ours: ProjectCopy, copy: ProjectCopy, lane: Lane, who: str) -> TrackStatus:
    if lane not in ours.lanes.get(who, ()):
        return "new"
    mine, theirs = ours.track(lane, who), copy.track(lane, who)
    if mine == theirs:
        return "same"
    if mine in copy.tracks(lane, who):
        return "ahead"
    if theirs and theirs in ours.tracks(lane, who):
        return "behind"
    return "diverged" if mine and theirs else "new"


def _has_changes(status: TrackStatus) -> bool:
    return status not in ("same", "behind")


def _is_same_annotator(ours: ProjectCopy, who: str, statuses: Mapping[Lane, TrackStatus]) -> bool:
    """Return whether a copy's changes by `who` can keep that name in the project.

    They can if `who` is new to the project or shares history with it, and no track has diverged.
    """
    kinds = set(statuses.values())
    related = who not in ours.lanes or bool(kinds - {"new"})
    return related and "diverged" not in kinds and any(map(_has_changes, kinds))


def _missing_from(spans: list[Span], among: list[Span], annotator: str) -> list[Span]:
    """Return the spans that are not in `among`, with their annotator set."""
    known = set(among)
    return [replace(span, annotator=annotator) for span in spans if span not in known]
