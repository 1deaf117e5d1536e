"""Reads label files into spans, working out their recordings, people, attitudes and time unit."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Real
from pathlib import Path
from statistics import median
from typing import Any

from workbench.errors import InputError, listing, not_found, number_text
from workbench.formats.annotations.nova import scheme_path
from workbench.formats.annotations.reading import label_format_of, read_tiers
from workbench.formats.annotations.subtitles import SUBTITLES
from workbench.formats.annotations.tier import Mark, Tier
from workbench.formats.data_frames import NamedFrame
from workbench.labels.gaps import GAPS, with_gaps_low
from workbench.labels.spans import Span
from workbench.logs.label_columns import read_label_columns
from workbench.logs.mapping import LogMapping
from workbench.motion.context import Subtitle
from workbench.project.conversions import as_file, as_list
from workbench.project.importing.tier_attitudes import as_attitudes, values_for, with_moments
from workbench.project.importing.tier_people import with_people
from workbench.project.storage.stores import Stores

LabelSource = Path | NamedFrame
TierChoice = str | Mapping[str, str | None]
"""Where a tier's labels go: an attitude's name, or a dict with any of `_CHOICE_KEYS`."""
_CHOICE_KEYS = ("attitude", "actor", "annotator")
_FILE_NAME_ENDING = re.compile(r"([-_. ]*(labels?|annotations?|coded|events)|\.[a-z]\w{1,3})$")
_TIME_UNITS = ("s", "ms", "frames")
_MAX_NEW_ATTITUDES = 1_000
_MOST_OVERRUN = 1.5
"""Times fit a recording if they reach no more than this many times its length."""


@dataclass(frozen=True)
class LabelOptions:
    """The options for reading label files, which `Project.import_labels` describes."""

    recording: str | None = None
    source: str | None = None
    attitude: str | None = None
    actor: str | None = None
    tiers: Mapping[str, TierChoice] | None = None
    offset: float = 0.0
    gaps: str = "unlabelled"
    time_unit: str | None = None
    label_columns: Sequence[str] = ()
    rate: float | None = None

    def __post_init__(self) -> None:
        if isinstance(self.label_columns, str):
            object.__setattr__(self, "label_columns", [self.label_columns])
        if not isinstance(self.tiers, Mapping | None):
            raise InputError(f'Give tiers like {{"gaze": "engagement"}} (found {self.tiers!r}).')
        if self.gaps not in GAPS:
            raise not_found("way to read gaps", self.gaps, GAPS)
        if not isinstance(self.offset, int | float) or not math.isfinite(self.offset):
            raise InputError(f"The offset must be a number of seconds (found {self.offset!r}).")
        if not self.label_columns and self.time_unit not in (None, *_TIME_UNITS):
            raise not_found("unit of time for spans", self.time_unit, _TIME_UNITS)
        if self.rate is not None and not (isinstance(self.rate, Real) and 0 < self.rate < math.inf):
            raise InputError(f"The frame rate must be a number above 0 (found {self.rate!r}).")


@dataclass(frozen=True)
class LabelPreview:
    """What `Project.import_labels` would do with some files. Nothing has been saved.

    Attributes:
        spans: The spans that would be imported.
        problem: The reason why the import would be refused, or "" if it would succeed.
        notes: Messages about what was assumed or left out.
        warnings: Messages about possible mistakes, and about labels that would be changed.
        tiers: The tiers (named tracks of labels) in the files, by title. Tiers that were not chosen
            are included.
        sources: The names that the label files use for the recordings.
    """

    spans: list[Span]
    problem: str
    notes: list[str]
    warnings: list[str]
    tiers: dict[str, Tier]
    sources: list[str]


class LabelReading:
    """One reading of label files, against a project's recordings and attitudes.

    It keeps the notes, warnings, tiers and sources that it has found so far, so that a preview can
    show them even if the reading fails.
    """

    def __init__(self, stores: Stores, options: Mapping[str, Any]) -> None:
        allowed = [field.name for field in fields(LabelOptions)]
        if unknown := [name for name in options if name not in allowed]:
            raise not_found("option", unknown[0], allowed, most=len(allowed))
        if options.get("recording") is not None:
            stores.recordings.listing(options["recording"])
        self.listings, self.attitudes = stores.recordings.listings(), dict(stores.attitudes)
        self.options = LabelOptions(**options)
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.tiers: dict[str, Tier] = {}
        self.sources: dict[str, None] = {}
        self._named_people: dict[tuple[str | None, ...], set[str]] = defaultdict(set)

    def spans(self, paths: Any) -> list[Span]:
        """Read one or more files, and return their spans with gaps filled as the options ask."""
        files = _distinct_files(paths)
        spans = [span for file in files for span in self._spans_of(file)]
        self._check_attitudes(spans)
        known = {name.casefold() for title, t in self.tiers.items() for name in (title, t.name)}
        for name in self.options.tiers or ():
            if name.casefold() not in known:
                raise not_found("tier", name, self.tiers, most=30)
        if not spans:
            whose = f" for {self.options.recording}" if self.options.recording else ""
            names = listing(file.name for file in files)
            raise InputError(" ".join([f"There are no spans{whose} in {names}.", *self.notes]))
        durations = {name: recording.duration for name, recording in self.listings.items()}
        return with_gaps_low(spans, self.options.gaps, self.attitudes, durations)

    def subtitles(self, paths: Any) -> dict[str, list[Subtitle]]:
        """Read one or more files of subtitles, and return their lines by recording."""
        lines: dict[str, list[Subtitle]] = {}
        for file in _distinct_files(paths):
            tiers = read_tiers(file, None, [])
            if not isinstance(file, Path) or label_format_of(file) != SUBTITLES.title:
                raise InputError(
                    f"{file.name} is not an SRT or WebVTT file, so import it as labels instead."
                )
            placed = self._with_recordings(file, tiers)
            spans = [span for t in placed for m in t.marks if (span := self._as_span(m, t))]
            if not (spans := sorted((s for s in spans if s.value), key=lambda span: span.start)):
                raise InputError(f"There are no subtitles after 0 s in {file.name}.")
            if (name := spans[0].recording) in lines:
                raise InputError(f"Two of the files are subtitles of {name}. Import only one.")
            lines[name] = [Subtitle(span.start, span.end, span.value) for span in spans]
            if late := sum(span.start > self.listings[name].duration for span in spans):
                self.notes.append(
                    f"Subtitles that start after {name} ends: {late}. Do they need an --offset?"
                )
        return lines

    def _check_attitudes(self, spans: list[Span]) -> None:
        """Refuse too many new attitudes, and warn if one gets the labels of different people."""
        if len(new := {s.attitude for s in spans} - self.attitudes.keys()) > _MAX_NEW_ATTITUDES:
            raise InputError(
                f"These labels have {len(new):,} new attitudes, and the limit is "
                f"{_MAX_NEW_ATTITUDES:,}. Pick one with --tier TIER."
            )
        for (recording, attitude), people in self._named_people.items():
            if len(people) > 1:
                self.warnings.append(
                    f"The labels of {listing(sorted(people))} all go to {attitude} of the one "
                    f"person in {recording}. If they are different people, import only one's file."
                )

    def _spans_of(self, file: LabelSource) -> list[Span]:
        options = self.options
        if options.label_columns:
            clock = LogMapping.of(None, time_unit=options.time_unit, rate=options.rate)
            tiers = read_label_columns(file, options.label_columns, clock, self.notes)
        else:
            tiers = read_tiers(file, options.time_unit, self.notes, options.rate)
        tiers = self._with_times(file, [tier for tier in tiers if tier.marks])
        self.sources |= dict.fromkeys(tier.recording for tier in tiers if tier.recording)
        people = self._people_of_groups(file, tiers)
        tiers = with_people(tiers, people, options.attitude, self.attitudes, self.notes)
        tiers = self._with_attitudes(file, tiers)
        tiers = self._in_seconds(file, self._with_recordings(file, tiers))
        self.notes += dict.fromkeys(note for tier in tiers for note in tier.notes)
        tiers = with_moments(file.name, self._chosen_tiers(file, tiers), self.attitudes, self.notes)
        tiers = values_for(tiers, self.attitudes, self.notes)
        marks = sorted(((m, t) for t in tiers for m in t.marks), key=lambda pair: pair[0].row)
        if early := sum(mark.start + options.offset < 0 for mark, _ in marks):
            self.notes.append(
                f"Spans of {file.name} that start before 0 s were cut there: {early}."
            )
        return [span for mark, tier in marks if (span := self._as_span(mark, tier))]

    def _with_attitudes(self, file: LabelSource, tiers: list[Tier]) -> list[Tier]:
        """Return the tiers with their attitudes. One tier that was picked takes the given one."""
        given = self.options.attitude
        if given and len(self.options.tiers or ()) == 1 and all(tier.attitude for tier in tiers):
            return [replace(tier, attitude=given) for tier in tiers]
        return as_attitudes(file.name, tiers, given, self.attitudes, self.notes)

    def _people_of_groups(self, file: LabelSource, tiers: list[Tier]) -> set[str]:
        """Return the people in those recordings that the file may be of and that have several."""
        target = self.options.recording
        names = [target] if target else {file.stem, *(tier.recording or "" for tier in tiers)}
        candidates = (self.listings.get(self._recording_like(name) or "") for name in names)
        return {who for one in candidates if one and len(one.people) > 1 for who in one.people}

    def _as_span(self, mark: Mark, tier: Tier) -> Span | None:
        """Return a mark as a span, moved by the offset and cut at 0 s, or None if none is left."""
        start, end = mark.start, mark.end
        if offset := self.options.offset:
            start, end = round(start + offset, 9), round(end + offset, 9)
        if end < 0 or start < end == 0:
            return None
        subject = tier.recording or "", tier.person, tier.attitude or ""
        return Span(*subject, max(start, 0), end, mark.text, tier.annotator, mark.mark)

    def _with_times(self, file: LabelSource, tiers: list[Tier]) -> list[Tier]:
        """Return the tiers without marks that have no time, and note how many were left out."""
        kept = [replace(t, marks=tuple(m for m in t.marks if m.end >= m.start)) for t in tiers]
        if lost := sum(len(a.marks) - len(b.marks) for a, b in zip(tiers, kept, strict=True)):
            self.notes.append(f"Entries of {file.name} that have no time were left out: {lost}.")
        return [tier for tier in kept if tier.marks]

    def _with_recordings(self, file: LabelSource, tiers: list[Tier]) -> list[Tier]:
        """Return the tiers of the wanted recordings, each with the project's name for its own."""
        target, source = self.options.recording, self.options.source
        named = list(dict.fromkeys(tier.recording for tier in tiers if tier.recording))
        if source is not None:
            # ELAN's exports name a recording by its `.eaf` file, whose ending is dropped.
            source = source if source in named else source.removesuffix(".eaf")
            if source not in named:
                raise not_found(f"recording in {file.name}", source, named)
            tiers, named = [tier for tier in tiers if tier.recording == source], [source]
        known = {name: self._recording_like(name) for name in named}
        # A single name may only be that of a video. Several names, or those in the workbench's
        # own table, decide which recording each row belongs to.
        rows_decide = len(named) > 1 or (source is None and any(tier.exact for tier in tiers))
        if rows_decide and target and target not in known.values() and not tiers[0].exact:
            raise InputError(
                f"{file.name} has labels for {len(named)} recordings ({listing(named)}). "
                f"Say which of them is {target}, with --source."
            )

        def recording_of(tier: Tier) -> str:
            own = known.get(tier.recording or "")
            if rows_decide and tier.recording:
                return own or tier.recording
            if name := target or own or self._recording_like(file.stem):
                return name
            hint = f" It names {tier.recording!r}, which is not one." * bool(tier.recording)
            raise InputError(
                f"{file.name} does not say which of the project's recordings it belongs to.{hint} "
                "Name one with --recording."
            )

        placed = [replace(tier, recording=recording_of(tier)) for tier in tiers]
        if placed and len(named) == 1 and not rows_decide and source is None:
            self._check_names_agree(file, named[0], placed[0].recording or "")
        return [tier for tier in placed if target in (None, tier.recording)]

    def _check_names_agree(self, file: LabelSource, media: str, chosen: str) -> None:
        """Warn if the file's name, its video's name and the `chosen` recording disagree.

        An ELAN file is often copied from the previous participant's, and then keeps their video.
        """
        by_name, by_media = self._recording_like(file.stem), self._recording_like(media)
        if by_name and by_media:
            agree = by_name == by_media
        else:
            # `P01_ann.eaf` and `P01_front.mp4` agree, and so does any name that has no number.
            numbers = [[int(n) for n in re.findall(r"\d+", name)] for name in (file.stem, media)]
            agree = all(a == b for a, b in zip(*numbers, strict=False))
        if not agree:
            self.warnings.append(
                f"{file.name} says inside that it belongs to {media}, which disagrees with the "
                f"file's name. Its labels go to {chosen}. If that is wrong, name another with "
                "--recording."
            )
        elif (meant := by_name or by_media) and meant != chosen:
            self.warnings.append(
                f"{file.name} seems to belong to {meant}, but its labels go to {chosen}."
            )

    def _recording_like(self, name: str) -> str | None:
        """Return the one recording that a file's name refers to, or None.

        `P01_labels` and `p01.mp4` refer to P01, but `P01_2` does not.
        """
        if name in self.listings:
            return name
        stem = _FILE_NAME_ENDING.sub("", name.lower())
        alike = [known for known in self.listings if known.lower() in (stem, name.lower())]
        return alike[0] if len(alike) == 1 else None

    def _in_seconds(self, file: LabelSource, tiers: list[Tier]) -> list[Tier]:
        """Return the tiers in seconds, converting times that fit only as frames or ms."""
        if converted := self._from_frames(file, tiers):
            return converted
        marks = [
            (mark, self.listings[tier.recording or ""].duration)
            for tier in tiers
            if tier.unit_assumed and tier.recording in self.listings
            for mark in tier.marks
        ]
        late = sum(mark.end > 3 * duration for mark, duration in marks)
        lengths = [mark.end - mark.start for mark, _ in marks if mark.end > mark.start]
        if 2 * late <= len(marks) or (lengths and median(lengths) < 100):
            return tiers
        if any(mark.start / 1000 + self.options.offset > duration for mark, duration in marks):
            raise InputError(
                f"The times in {file.name} reach {max(m.end for m, _ in marks):,.0f}, which fits "
                "its recording neither as seconds nor as milliseconds. Give --time-unit."
            )
        self.notes.append(
            f"The times in {file.name} are milliseconds, because in seconds they would not fit "
            "the recording."
        )
        return [_divided(tier, 1000) for tier in tiers]

    def _from_frames(self, file: LabelSource, tiers: list[Tier]) -> list[Tier] | None:
        """Return the tiers in seconds if they fit as frames at the file's own rate, or else None.

        Times that fit as seconds stay seconds.
        """
        rates = {
            t: t.possible_rate for t in tiers if t.possible_rate and t.recording in self.listings
        }
        if not rates:
            return None

        def fits(tier: Tier, rate: float) -> bool:
            last = max(mark.end for mark in tier.marks) / rate + self.options.offset
            return last <= _MOST_OVERRUN * self.listings[tier.recording or ""].duration

        if all(fits(tier, 1) for tier in rates) or not all(map(fits, rates, rates.values())):
            self.notes.append(
                f"{file.name} gives a frame rate, but its times fit its recording better in "
                "another unit. If they count frames, set --time-unit to frames."
            )
            return None
        self.notes.append(
            f"The times in {file.name} were read as frames, at the rate that it gives: "
            f"{listing(number_text(rate) for rate in sorted(set(rates.values())))} a second. "
            "If they are not frames, say so with --time-unit."
        )
        return [_divided(tier, tier.possible_rate or 1) for tier in tiers]

    def _chosen_tiers(self, file: LabelSource, tiers: list[Tier]) -> list[Tier]:
        """Return the tiers that the user chose, each with its attitude, actor and annotator.

        Tiers that were not chosen are still added to `tiers`, for a preview to list.
        """
        people: dict[str, set[str | None]] = defaultdict(set)
        for tier in tiers:
            people[tier.name].add(tier.person)
        wanted = {name.casefold(): choice for name, choice in (self.options.tiers or {}).items()}
        of_participant = {
            (tier.recording, tier.name) for tier in tiers if self._is_participant(tier)
        }
        chosen, strangers, others = [], [], []
        for tier in tiers:
            shared = len(people[tier.name]) > 1 and tier.person
            title = f"{tier.name} ({tier.person})" if shared else tier.name
            choice = wanted.get(title.casefold(), wanted.get(tier.name.casefold()))
            given = _as_choice(choice)
            stranger = bool(tier.person) and not self._is_in_recording(tier)
            if stranger and not choice and (tier.recording, tier.name) in of_participant:
                others.append(tier.person)
                continue
            actor = given.get("actor") or self.options.actor or self._actor_of(tier)
            attitude = given.get("attitude") or tier.attitude
            if stranger and not tier.exact:
                strangers.append(tier.person)
                # Two people's labels must not be merged into one attitude.
                if shared and not given.get("attitude"):
                    attitude = f"{attitude} ({tier.person})"
            annotator = given.get("annotator") or tier.annotator
            tier = replace(tier, attitude=attitude, person=actor, annotator=annotator)
            earlier = self.tiers.get(title)
            self.tiers[title] = replace(tier, marks=(earlier.marks if earlier else ()) + tier.marks)
            if self.options.tiers is None or choice is not None:
                chosen.append(tier)
                if stranger and not tier.exact and not (given.get("actor") or self.options.actor):
                    self._named_people[tier.recording, attitude].add(str(strangers[-1]))
        if others:
            self.notes.append(
                f"Labels of other participants were left out: {listing(dict.fromkeys(others))}."
            )
        if len(set(strangers)) > 1 and self.options.tiers is None:
            self.notes.append(
                f"{file.name} names people who are not in the recording "
                f"({listing(dict.fromkeys(strangers))}). Each name's labels become a separate "
                "attitude of the recording's only person. --tier picks among them."
            )
        return chosen

    def _is_participant(self, tier: Tier) -> bool:
        """Return whether a tier's person is the participant of its recording."""
        recording = self.listings.get(tier.recording or "")
        return bool(recording and recording.participant.casefold() == str(tier.person).casefold())

    def _is_in_recording(self, tier: Tier) -> bool:
        """Return whether a tier's person is one of its recording's people, or its participant."""
        recording = self.listings.get(tier.recording or "")
        names = [*recording.people, recording.participant] if recording else []
        return str(tier.person).casefold() in map(str.casefold, names)

    def _actor_of(self, tier: Tier) -> str | None:
        """Return the actor that a tier labels. Usually that is a recording's only person."""
        recording = self.listings.get(tier.recording or "")
        people = recording.people if recording else ()
        alike = [person for person in people if person.casefold() == str(tier.person).casefold()]
        if tier.person in people or tier.exact or len(people) != 1:
            return tier.person if tier.person in people or not alike else alike[0]
        return people[0]


def _distinct_files(paths: Any) -> list[LabelSource]:
    """Return the files to read, with NOVA's two files of one annotation as one."""
    files = [as_file(given, "The table") for given in as_list(paths) or [paths]]
    return list(dict.fromkeys(scheme_path(f) if isinstance(f, Path) else f for f in files))


def _divided(tier: Tier, per_second: float) -> Tier:
    """Return a tier in seconds, given how many of its units make a second."""
    marks = (m._replace(start=m.start / per_second, end=m.end / per_second) for m in tier.marks)
    return replace(tier, marks=tuple(marks))


def _as_choice(choice: TierChoice | None) -> Mapping[str, str | None]:
    """Return a user's choice for a tier as a dict, after checking its keys."""
    if choice is None or isinstance(choice, str):
        return {"attitude": choice}
    if not isinstance(choice, Mapping) or not choice.keys() <= set(_CHOICE_KEYS):
        raise InputError(
            f"A tier goes to an attitude's name, or to a dict of {listing(_CHOICE_KEYS)} "
            f"(found {choice!r})."
        )
    return choice
