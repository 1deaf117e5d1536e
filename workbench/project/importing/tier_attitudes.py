"""Decides which attitudes and values a file's tiers stand for, where it does not say."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from statistics import median

from workbench.errors import InputError, listing
from workbench.formats.annotations.tier import Mark, Tier
from workbench.labels.attitude import (
    EVENT,
    MAX_VALUES,
    NONE,
    ORDERED_PAIRS,
    Attitude,
    distinct_values,
)

_PRESENT = "yes"
"""The value for a span that only says that something happened."""
_MAX_VALUE_LENGTH = 60
_MAX_ATTITUDES = 200
_LONGEST_GESTURE_SECONDS = 3


def attitudes_that_fit(tiers: list[Tier], known: Mapping[str, Attitude]) -> tuple[list[str], bool]:
    """Return which attitudes the tiers' texts could be the values of.

    Returns:
        The names of the known attitudes that have all the texts as values, and whether the texts
        fit a standard pair such as low and high. Tiers with no text fit a pair, but no attitude.
    """
    texts = {mark.text.casefold() for tier in tiers for mark in tier.marks} - {""}
    fitting = [a.name for a in known.values() if texts <= {v.casefold() for v in a.values}]
    return fitting if texts else [], any(texts <= set(pair) for pair in ORDERED_PAIRS)


def as_attitudes(
    file: str, tiers: list[Tier], given: str | None, known: Mapping[str, Attitude], notes: list[str]
) -> list[Tier]:
    """Return the tiers with an attitude for each, and add to `notes` what was assumed.

    `given` is the attitude that the user named. If none is given, labels that can be true at the
    same time, such as a nod and a smile, are split into one tier and attitude each.
    """
    unnamed = [tier for tier in tiers if tier.attitude is None]
    if given is not None:
        if not unnamed and len({tier.attitude for tier in tiers}) > 1:
            names = distinct_values(tier.name for tier in tiers)
            raise InputError(
                f"{file} has several tiers ({listing(names)}). Pick one with --tier TIER {given}."
            )
        return [replace(t, attitude=given) if not unnamed or t in unnamed else t for t in tiers]
    tiers = _with_overlaps_split(file, tiers, known, notes)
    if not unnamed:
        return tiers
    fitting, paired = attitudes_that_fit(unnamed, known)
    if len(fitting) != 1 and not paired and (unnamed[0].independent or _labels_overlap(unnamed)):
        split = [part for tier in unnamed for part in _split_by_label(tier)]
        if len(names := distinct_values(tier.name for tier in split)) > _MAX_ATTITUDES:
            raise InputError(f"{file} has {len(names):,} labels. The limit is {_MAX_ATTITUDES}.")
        notes.append(
            f"The labels in {file} can apply at the same time, so each is an attitude of its own. "
            "--attitude makes them the values of one attitude."
        )
        return [tier for tier in tiers if tier.attitude is not None] + split
    name = fitting[0] if len(fitting) == 1 else unnamed[0].name
    why = "whose values they are" if name in fitting else "named after their column or track"
    notes.append(
        f"The labels in {file} are taken as the attitude {name}, {why}. --attitude names another."
    )
    return [replace(tier, attitude=tier.attitude or name) for tier in tiers]


def _with_overlaps_split(
    file: str, tiers: list[Tier], known: Mapping[str, Attitude], notes: list[str]
) -> list[Tier]:
    """Return the tiers, with an attitude for each label of a group whose labels apply at once.

    Such a group is a BORIS category, for example. As one attitude, it would lose labels.
    """
    groups: dict[str, list[Tier]] = defaultdict(list)
    for tier in tiers:
        if tier.independent and tier.attitude and tier.attitude not in known:
            groups[tier.attitude].append(tier)
    split = [
        name
        for name, own in groups.items()
        if _labels_overlap(own) and not attitudes_that_fit(own, known)[1]
    ]
    if split:
        notes.append(
            f"The labels of {listing(split)} in {file} apply at the same time, so each is an "
            "attitude of its own."
        )
    return [
        part
        for tier in tiers
        for part in (_split_by_label(tier) if tier.attitude in split else [tier])
    ]


def with_moments(
    file: str, tiers: list[Tier], known: Mapping[str, Attitude], notes: list[str]
) -> list[Tier]:
    """Return the tiers with points only where they can be moments, and note what became of others.

    A new attitude keeps its points, and so is one of events, unless its spans are those of a state.
    There, points with a text of their own go to a second attitude, and the rest are taken as slips.
    """
    marks: dict[str, list[Mark]] = defaultdict(list)
    for tier in tiers:
        marks[(tier.attitude or "").casefold()] += tier.marks
    kinds = {name.casefold(): attitude.kind for name, attitude in known.items()}
    spans = {
        name: [m.text.casefold() for m in own if m.end > m.start] for name, own in marks.items()
    }
    for name, own in marks.items():
        kinds.setdefault(name, "" if _is_of_a_state(own) else EVENT)
    result, lost = [], 0
    for tier in tiers:
        name = (tier.attitude or "").casefold()
        points = [mark for mark in tier.marks if mark.end == mark.start]
        if kinds[name] == EVENT or not points:
            result.append(tier)
            continue
        apart = tuple(m for m in points if not kinds[name] and m.text.casefold() not in spans[name])
        lost += len(points) - len(apart)
        result.append(replace(tier, marks=tuple(m for m in tier.marks if m.end > m.start)))
        if apart:
            result.append(replace(tier, attitude=f"{tier.attitude} moments", marks=apart))
            notes.append(
                f"The labels of {tier.attitude} that mark a single moment go to "
                f"{result[-1].attitude}."
            )
    if lost:
        notes.append(
            f"Entries of {file} that mark a single moment were left out, because their attitude "
            f"is not a gesture: {lost}."
        )
    return [tier for tier in result if tier.marks]


def _is_of_a_state(marks: list[Mark]) -> bool:
    """Return whether marks are mostly spans, and those are long or follow one another closely.

    A point within a span of `none` is a moment in watched time, so such marks are never a state's.
    """
    points = sorted(mark.start for mark in marks if mark.end == mark.start)
    spans = [mark for mark in marks if mark.end > mark.start]
    watched = [span for span in spans if span.text.casefold() == NONE]
    if any(bisect_right(points, span.start) < bisect_left(points, span.end) for span in watched):
        return False
    valued = [span for span in spans if span.text.casefold() != NONE]
    if len(valued) < max(len(points), 1):
        return False
    ends = {span.end for span in spans}
    return median(span.end - span.start for span in valued) > _LONGEST_GESTURE_SECONDS or (
        2 * sum(span.start in ends for span in valued) >= len(valued)
    )


def values_for(tiers: list[Tier], known: Mapping[str, Attitude], notes: list[str]) -> list[Tier]:
    """Return the tiers with each mark's text made into a value, and add to `notes` what was lost.

    If a tier has no text, or has free text such as a transcript, only its times are kept. Its marks
    then get the attitude's last value or, for a new attitude, `_value_without_text`.
    """
    texts: dict[str, set[str]] = defaultdict(set)
    for tier in tiers:
        texts[tier.attitude or ""] |= {mark.text for mark in tier.marks if mark.text}
    result, with_free_text, blank = [], [], 0
    for tier in tiers:
        attitude = known.get(tier.attitude or "")
        own = texts[tier.attitude or ""]
        new = own - set(attitude.values if attitude else ())
        values = [*(attitude.values if attitude else ()), *ORDERED_PAIRS[0]]
        coded = sum(mark.text.lower() in map(str.lower, values) for mark in tier.marks)
        long = sum(len(text) > _MAX_VALUE_LENGTH for text in new)
        # A comment among known values is left for the import to refuse. Treating the tier as free
        # text would lose those values.
        free = not coded and (len(own) > MAX_VALUES or long > len(own) / 4)
        if tier.exact:
            marks = tier.marks
        elif free or not own:
            if attitude and attitude.kind == EVENT and len(attitude.values) > 2:
                raise InputError(
                    f"The labels in {tier.name} do not say which event of {attitude.name} each is "
                    f"({listing(attitude.values[1:])}). Give each its event's name as its text."
                )
            value = attitude.values[-1] if attitude else _value_without_text(tier)
            marks = tuple(mark._replace(text=value) for mark in tier.marks)
            with_free_text += [tier.attitude] * free
        else:
            marks = tuple(
                mark._replace(text=re.sub(r"[\0-\x1f]+", " ", mark.text))
                for mark in tier.marks
                if mark.text
            )
            blank += len(tier.marks) - len(marks)
        result.append(replace(tier, marks=marks))
    if with_free_text:
        notes.append(
            "Free text cannot be an attitude's values, so only the times of these labels were "
            f"kept: {listing(dict.fromkeys(with_free_text))}."
        )
    if blank:
        notes.append(f"Spans with no value were left out: {blank}.")
    return result


def _value_without_text(tier: Tier) -> str:
    """Return the value for marks with no text of their own. A moment takes its attitude's name."""
    has_moments = any(mark.start == mark.end for mark in tier.marks)
    return tier.attitude if has_moments and tier.attitude else _PRESENT


def _labels_overlap(tiers: list[Tier]) -> bool:
    """Return whether different labels share a mark, or overlap for over 10% of the labelled time.

    A smaller overlap is more likely to be the annotator's imprecision.
    """
    total = overlap = 0.0
    for tier in tiers:
        furthest = Mark(0, -1, "")
        for mark in sorted(tier.marks):
            total += mark.end - mark.start
            if mark.text.casefold() != furthest.text.casefold():
                overlap += max(min(mark.end, furthest.end) - mark.start, 0)
            furthest = max(furthest, mark, key=lambda m: m.end)
    texts = {mark.text.casefold() for tier in tiers for mark in tier.marks}
    joined = any(texts.intersection(parts) for text in texts if len(parts := _labels_in(text)) > 1)
    return joined or overlap > 0.1 * total


def _labels_in(text: str) -> list[str]:
    """Split a mark's text into labels, at commas, semicolons, bars and line breaks."""
    return [label for part in re.split(r"[,;|\n]", text) if (label := " ".join(part.split()))]


def _split_by_label(tier: Tier) -> Iterator[Tier]:
    """Yield a tier for each label in a tier, with that label as its attitude."""
    marks: dict[str, list[Mark]] = defaultdict(list)
    for mark in tier.marks:
        for label in _labels_in(mark.text):
            marks[label].append(mark._replace(text=""))
    for label, own in marks.items():
        yield replace(tier, name=label, attitude=label, marks=tuple(own))
