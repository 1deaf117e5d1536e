"""Decides which attitudes and values a file's tiers stand for, where it does not say."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from workbench.errors import InputError, listing
from workbench.formats.annotations.span_table import is_behaviours
from workbench.formats.annotations.tier import Mark, Tier
from workbench.labels.attitude import MAX_VALUES, ORDERED_PAIRS, Attitude, distinct

_PRESENT = "yes"
_LONGEST_VALUE = 60
_MOST_ATTITUDES = 200


def as_attitudes(
    file: str, tiers: list[Tier], given: str | None, known: Mapping[str, Attitude], notes: list[str]
) -> list[Tier]:
    """Every tier with an attitude. Labels that can hold at once become a tier each."""
    unnamed = [tier for tier in tiers if tier.attitude is None]
    if given is not None:
        if not unnamed and len({tier.attitude for tier in tiers}) > 1:
            names = distinct(tier.name for tier in tiers)
            raise InputError(
                f"{file} has several tiers ({listing(names)}). Pick one with --tier TIER {given}."
            )
        return [replace(t, attitude=given) if not unnamed or t in unnamed else t for t in tiers]
    if not unnamed:
        return tiers
    texts = {mark.text.casefold() for tier in unnamed for mark in tier.marks} - {""}
    fitting = [a.name for a in known.values() if texts <= {v.casefold() for v in a.values}]
    paired = any(texts <= set(pair) for pair in ORDERED_PAIRS)
    if (
        texts
        and len(fitting) != 1
        and not paired
        and (is_behaviours(unnamed[0]) or _coincide(unnamed))
    ):
        split = [part for tier in unnamed for part in _one_for_each_label(tier)]
        if len(names := distinct(tier.name for tier in split)) > _MOST_ATTITUDES:
            raise InputError(f"{file} has {len(names):,} labels. The limit is {_MOST_ATTITUDES}.")
        notes.append(
            f"The labels in {file} can hold at once, so each is an attitude of its own. "
            "--attitude makes them the values of one."
        )
        return [tier for tier in tiers if tier.attitude is not None] + split
    name = fitting[0] if texts and len(fitting) == 1 else unnamed[0].name
    why = "whose values they are" if name in fitting else "after their column"
    notes.append(
        f"The labels in {file} are taken as the attitude {name}, {why}. --attitude names another."
    )
    return [replace(tier, attitude=tier.attitude or name) for tier in tiers]


def values_for(tiers: list[Tier], known: Mapping[str, Attitude], notes: list[str]) -> list[Tier]:
    """Marks with no text, or with free text such as a transcript, say only that something held."""
    texts: dict[str, set[str]] = defaultdict(set)
    for tier in tiers:
        texts[tier.attitude or ""] |= {mark.text for mark in tier.marks if mark.text}
    settled, wordy, blank = [], [], 0
    for tier in tiers:
        attitude = known.get(tier.attitude or "")
        own = texts[tier.attitude or ""]
        new = own - set(attitude.values if attitude else ())
        values = [*(attitude.values if attitude else ()), *ORDERED_PAIRS[0]]
        coded = sum(mark.text.lower() in map(str.lower, values) for mark in tier.marks)
        long = sum(len(text) > _LONGEST_VALUE for text in new)
        # A remark among codes is left to be refused, or the codes would be lost with it.
        free = not coded and (len(own) > MAX_VALUES or long > len(own) / 4)
        if tier.exact:
            marks = tier.marks
        elif free or not own:
            value = attitude.values[-1] if attitude else _PRESENT
            marks = tuple(mark._replace(text=value) for mark in tier.marks)
            wordy += [tier.attitude] * free
        else:
            marks = tuple(
                mark._replace(text=re.sub(r"[\0-\x1f]+", " ", mark.text))
                for mark in tier.marks
                if mark.text
            )
            blank += len(tier.marks) - len(marks)
        settled.append(replace(tier, marks=marks))
    if wordy:
        notes.append(
            f"Free text cannot be an attitude's values, so only its times were kept: "
            f"{listing(dict.fromkeys(wordy))}."
        )
    if blank:
        notes.append(f"Spans with no value were left out: {blank}.")
    return settled


def _coincide(tiers: list[Tier]) -> bool:
    """Whether different labels overlap by more than a slip of the hand would explain."""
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
    return [label for part in re.split(r"[,;|\n]", text) if (label := " ".join(part.split()))]


def _one_for_each_label(tier: Tier) -> Iterator[Tier]:
    marks: dict[str, list[Mark]] = defaultdict(list)
    for mark in tier.marks:
        for label in _labels_in(mark.text):
            marks[label].append(mark._replace(text=""))
    for label, found in marks.items():
        yield replace(tier, name=label, attitude=label, marks=tuple(found))
