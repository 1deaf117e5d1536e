"""Reads files of labels for a project: whose they are, which attitudes, and on which clock."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median

from workbench.errors import InputError, listing, not_found
from workbench.formats.annotations.reading import read_tiers
from workbench.formats.annotations.tier import Mark, Tier
from workbench.labels.attitude import Attitude
from workbench.labels.gaps import GAPS, with_gaps_low
from workbench.labels.spans import Span
from workbench.logs.label_columns import tiers_in_log
from workbench.logs.mapping import LogMapping
from workbench.project.importing.tier_attitudes import as_attitudes, values_for
from workbench.project.importing.tier_people import with_people
from workbench.project.storage.recording_rows import Listing

TierChoice = str | Mapping[str, str | None]
_CHOICE_KEYS = ("attitude", "actor", "annotator")


@dataclass(frozen=True)
class LabelOptions:
    """As `Project.import_labels` describes them."""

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
        if not self.label_columns and self.time_unit not in (None, "s", "ms"):
            raise not_found("unit of time for spans", self.time_unit, ["s", "ms"])


@dataclass(frozen=True)
class LabelPreview:
    """`tiers` has each by its title, and `sources` the files' own names for recordings."""

    spans: list[Span]
    problem: str
    notes: list[str]
    warnings: list[str]
    tiers: dict[str, Tier]
    sources: list[str]


@dataclass
class LabelReading:
    """What has been read so far is kept, so that a preview can show it beside a refusal."""

    listings: Mapping[str, Listing]
    attitudes: Mapping[str, Attitude]
    options: LabelOptions
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    tiers: dict[str, Tier] = field(default_factory=dict)
    sources: dict[str, None] = field(default_factory=dict)

    def spans(self, files: Sequence[Path]) -> list[Span]:
        spans = [span for file in files for span in self._spans_of(file)]
        known = {name.casefold() for title, t in self.tiers.items() for name in (title, t.name)}
        for name in self.options.tiers or ():
            if name.casefold() not in known:
                raise not_found("tier", name, self.tiers, most=30)
        if not spans:
            whose = f" for {self.options.recording}" if self.options.recording else ""
            names = listing(file.name for file in files)
            raise InputError(" ".join([f"There are no spans{whose} in {names}.", *self.notes]))
        durations = {name: found.duration for name, found in self.listings.items()}
        return with_gaps_low(spans, self.options.gaps, self.attitudes, durations)

    def _spans_of(self, file: Path) -> list[Span]:
        options = self.options
        if options.label_columns:
            clock = LogMapping.of(None, time_unit=options.time_unit, rate=options.rate)
            tiers = tiers_in_log(file, options.label_columns, clock, self.notes)
        else:
            tiers = read_tiers(file, options.time_unit, self.notes)
        tiers = self._usable(file, [tier for tier in tiers if tier.marks])
        self.sources |= dict.fromkeys(tier.recording for tier in tiers if tier.recording)
        tiers = with_people(
            tiers, self._crowd(file, tiers), options.attitude, self.attitudes, self.notes
        )
        tiers = as_attitudes(file.name, tiers, options.attitude, self.attitudes, self.notes)
        tiers = self._in_seconds(file, self._placed(file, tiers))
        tiers = values_for(self._chosen(file, tiers), self.attitudes, self.notes)
        marks = sorted(((m, t) for t in tiers for m in t.marks), key=lambda pair: pair[0].row)
        if early := sum(mark.start + options.offset < 0 for mark, _ in marks):
            self.notes.append(
                f"Spans of {file.name} that start before 0 s were cut there: {early}."
            )
        return [
            Span(
                t.recording or "",
                t.person,
                t.attitude or "",
                max(start, 0),
                end,
                m.text,
                t.annotator,
                m.mark,
            )
            for m, t in marks
            for start, end in [self._shifted(m)]
            if end > max(start, 0)
        ]

    def _crowd(self, file: Path, tiers: list[Tier]) -> set[str]:
        """The people of whichever recordings of several the file may be of."""
        target = self.options.recording
        names = [target] if target else {file.stem, *(tier.recording or "" for tier in tiers)}
        found = (self.listings.get(self._recording_like(name) or "") for name in names)
        return {who for one in found if one and len(one.people) > 1 for who in one.people}

    def _shifted(self, mark: Mark) -> tuple[float, float]:
        if offset := self.options.offset:
            return round(mark.start + offset, 9), round(mark.end + offset, 9)
        return mark.start, mark.end

    def _usable(self, file: Path, tiers: list[Tier]) -> list[Tier]:
        kept = [replace(t, marks=tuple(m for m in t.marks if m.end > m.start)) for t in tiers]
        if lost := sum(len(a.marks) - len(b.marks) for a, b in zip(tiers, kept, strict=True)):
            self.notes.append(
                f"Entries of {file.name} that are points, or have no time, were left out: {lost}."
            )
        return [tier for tier in kept if tier.marks]

    def _placed(self, file: Path, tiers: list[Tier]) -> list[Tier]:
        """Those that are wanted, each with the project's name for its recording."""
        target, source = self.options.recording, self.options.source
        named = list(dict.fromkeys(tier.recording for tier in tiers if tier.recording))
        if source is not None:
            if source not in named:
                raise not_found(f"recording in {file.name}", source, named)
            tiers, named = [tier for tier in tiers if tier.recording == source], [source]
        known = {name: self._recording_like(name) for name in named}
        # One name may be only a video's, but several, or our own table's, say whose each row is.
        binding = len(named) > 1 or (source is None and any(tier.exact for tier in tiers))
        if binding and target and target not in known.values() and not tiers[0].exact:
            raise InputError(
                f"{file.name} has labels for {len(named)} recordings ({listing(named)}). "
                f"Say which of them is {target}, with --source."
            )

        def recording_of(tier: Tier) -> str:
            own = known.get(tier.recording or "")
            if binding and tier.recording:
                return own or tier.recording
            if found := target or own or self._recording_like(file.stem):
                return found
            raise InputError(
                f"{file.name} does not say which of the project's recordings it belongs to. "
                "Name one with --recording."
            )

        placed = [replace(tier, recording=recording_of(tier)) for tier in tiers]
        if placed and len(named) == 1 and not binding and source is None:
            self._check_names_agree(file, named[0], placed[0].recording or "")
        return [tier for tier in placed if target in (None, tier.recording)]

    def _check_names_agree(self, file: Path, media: str, chosen: str) -> None:
        """An ELAN file is often copied from the last participant's, and keeps their video."""
        by_name, by_media = self._recording_like(file.stem), self._recording_like(media)
        if by_name and by_media:
            agree = by_name == by_media
        else:
            # `P01_ann.eaf` and `P01_front.mp4` agree, and so does any name that has no number.
            numbers = [[int(n) for n in re.findall(r"\d+", name)] for name in (file.stem, media)]
            agree = all(a == b for a, b in zip(*numbers, strict=False))
        if not agree:
            self.warnings.append(
                f"{file.name} says that it is of {media}, which disagrees with its own name. "
                f"Its labels go to {chosen}. If that is wrong, name another with --recording."
            )
        elif (meant := by_name or by_media) and meant != chosen:
            self.warnings.append(
                f"{file.name} seems to be of {meant}, but its labels go to {chosen}."
            )

    def _recording_like(self, name: str) -> str | None:
        """`P01_labels` and `p01.mp4` are of P01, but `P01_2` is not."""
        if name in self.listings:
            return name
        stem = re.sub(
            r"([-_. ]*(labels?|annotations?|coded|events)|\.[a-z]\w{2,3})$", "", name.lower()
        )
        alike = [known for known in self.listings if known.lower() in (stem, name.lower())]
        return alike[0] if len(alike) == 1 else None

    def _in_seconds(self, file: Path, tiers: list[Tier]) -> list[Tier]:
        """Whole numbers that fit their recordings only as milliseconds are milliseconds."""
        found = [
            (mark, self.listings[tier.recording or ""].duration)
            for tier in tiers
            if tier.unit_assumed and tier.recording in self.listings
            for mark in tier.marks
        ]
        late = sum(mark.end > 3 * duration for mark, duration in found)
        if not found or 2 * late <= len(found) or median(m.end - m.start for m, _ in found) < 100:
            return tiers
        if any(mark.start / 1000 + self.options.offset > duration for mark, duration in found):
            raise InputError(
                f"The times in {file.name} reach {max(m.end for m, _ in found):,.0f}, which fits "
                "its recording neither as seconds nor as milliseconds. Give --time-unit."
            )
        self.notes.append(f"The times in {file.name} are milliseconds: only so do they fit.")
        return [
            replace(
                t, marks=tuple(m._replace(start=m.start / 1000, end=m.end / 1000) for m in t.marks)
            )
            for t in tiers
        ]

    def _chosen(self, file: Path, tiers: list[Tier]) -> list[Tier]:
        """The tiers that are wanted, each with its attitude, person and annotator."""
        people: dict[str, set[str | None]] = defaultdict(set)
        for tier in tiers:
            people[tier.name].add(tier.person)
        wanted = {name.casefold(): choice for name, choice in (self.options.tiers or {}).items()}
        own = {(tier.recording, tier.name) for tier in tiers if self._is_participant(tier)}
        chosen, strangers, others = [], [], []
        for tier in tiers:
            shared = len(people[tier.name]) > 1 and tier.person
            title = f"{tier.name} ({tier.person})" if shared else tier.name
            choice = wanted.get(title.casefold(), wanted.get(tier.name.casefold()))
            given = _checked(choice)
            if (
                (tier.recording, tier.name) in own
                and tier.person
                and not (choice or self._is_known(tier))
            ):
                others.append(tier.person)
                continue
            actor = given.get("actor") or self.options.actor or self._person(tier)
            attitude = given.get("attitude") or tier.attitude
            if tier.person and not (tier.exact or self._is_known(tier)):
                strangers.append(tier.person)
                # Two people's labels must not become one's.
                attitude = given.get("attitude") or (
                    f"{attitude} ({tier.person})" if shared else attitude
                )
            annotator = given.get("annotator") or tier.annotator
            tier = replace(tier, attitude=attitude, person=actor, annotator=annotator)
            earlier = self.tiers.get(title)
            self.tiers[title] = replace(tier, marks=(earlier.marks if earlier else ()) + tier.marks)
            if self.options.tiers is None or choice is not None:
                chosen.append(tier)
        if others:
            self.notes.append(
                f"Labels of other participants were left out: {listing(dict.fromkeys(others))}."
            )
        if len(set(strangers)) > 1 and self.options.tiers is None:
            self.notes.append(
                f"{file.name} names people who are not in the recording "
                f"({listing(dict.fromkeys(strangers))}). Their labels are kept apart, as "
                "attitudes of its one person. --tier picks among them."
            )
        return chosen

    def _is_participant(self, tier: Tier) -> bool:
        found = self.listings.get(tier.recording or "")
        return bool(found and found.participant.casefold() == str(tier.person).casefold())

    def _is_known(self, tier: Tier) -> bool:
        found = self.listings.get(tier.recording or "")
        names = [*found.people, found.participant] if found else []
        return str(tier.person).casefold() in map(str.casefold, names)

    def _person(self, tier: Tier) -> str | None:
        found = self.listings.get(tier.recording or "")
        people = found.people if found else ()
        alike = [person for person in people if person.casefold() == str(tier.person).casefold()]
        if tier.person in people or tier.exact or len(people) != 1:
            return tier.person if tier.person in people or not alike else alike[0]
        return people[0]


def _checked(choice: TierChoice | None) -> Mapping[str, str | None]:
    if choice is None or isinstance(choice, str):
        return {"attitude": choice}
    if not isinstance(choice, Mapping) or not choice.keys() <= set(_CHOICE_KEYS):
        raise InputError(
            f"A tier goes to an attitude's name, or to a dict of {listing(_CHOICE_KEYS)} "
            f"(found {choice!r})."
        )
    return choice
