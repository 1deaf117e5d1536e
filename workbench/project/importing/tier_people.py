"""Finds whose labels a tier holds, where a recording has several people and each has a tier."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from workbench.formats.annotations.tier import Tier
from workbench.labels.attitude import ORDERED_PAIRS, Attitude

_USUAL = "engagement"
_WORD = re.compile(r"[^\W\d_]+|\d+")


def with_people(
    tiers: list[Tier],
    people: Collection[str],
    given: str | None,
    known: Mapping[str, Attitude],
    notes: list[str],
) -> list[Tier]:
    """`Person 1`, `gaze@person01` and `person1_gaze` are all person1's, the last two for gaze."""
    found = [tier if tier.exact else _named(tier, people) for tier in tiers]
    own = [tier for tier in found if tier.person in people and not tier.exact]
    texts = {mark.text.casefold() for tier in own for mark in tier.marks} - {""}
    fitting = [a.name for a in known.values() if texts <= {v.casefold() for v in a.values}]
    alike = given or fitting or any(texts <= set(pair) for pair in ORDERED_PAIRS)
    titles = {tier.attitude for tier in own}
    one_each = 1 < len(own) == len(titles) == len({tier.person for tier in own})
    # Titles that differ from person to person, and name no attitude, only tell the people apart.
    apart = alike and one_each and titles.isdisjoint([*known, None])
    nameless = [tier for tier in own if apart or tier.attitude == ""]
    name = given or (fitting[0] if texts and len(fitting) == 1 else _USUAL)
    if nameless and not given:
        notes.append(f"Each person's tier is taken as {name}. --attitude names another.")
    return [replace(tier, attitude=name) if tier in nameless else tier for tier in found]


def _named(tier: Tier, people: Collection[str]) -> Tier:
    """The person's name is taken out of the attitude, which may leave that empty."""
    said = _keys(tier.person or "")
    same = [person for person in people if person == tier.person or _keys(person) == said]
    if len(same) == 1:
        tier = replace(tier, person=same[0])
    if tier.attitude != tier.name:
        return tier
    words, keys = list(_WORD.finditer(tier.name)), _keys(tier.name)
    for person in sorted(same if tier.person else people, key=lambda name: -len(_keys(name))):
        size = len(wanted := _keys(person))
        for first in range(len(keys) if size else 0):
            if keys[first : first + size] == wanted:
                rest = (
                    tier.name[: words[first].start()] + tier.name[words[first + size - 1].end() :]
                )
                return replace(tier, person=person, attitude=rest.strip(" @_-.:,()[]/"))
    return tier


def _keys(text: str) -> list[str]:
    return [word.lstrip("0") if word.isdigit() else word.casefold() for word in _WORD.findall(text)]
