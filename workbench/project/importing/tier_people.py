"""Works out whose labels a tier holds, where a recording has several people."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from workbench.formats.annotations.tier import Tier
from workbench.labels.attitude import Attitude
from workbench.project.importing.tier_attitudes import attitudes_that_fit

_DEFAULT_ATTITUDE = "engagement"
_WORD = re.compile(r"[^\W\d_]+|\d+")


def with_people(
    tiers: list[Tier],
    people: Collection[str],
    given: str | None,
    known: Mapping[str, Attitude],
    notes: list[str],
) -> list[Tier]:
    """Return the tiers with each one's person matched to one of `people`, where its title allows.

    The tiers `Person 1`, `gaze@person01` and `person1_gaze` all belong to `person1`, and the last
    two are of the attitude `gaze`. A tier that names only a person gets the `given` attitude, or
    else a guessed one, which is reported in `notes`.
    """
    matched = [tier if tier.exact else _with_person(tier, people) for tier in tiers]
    own = [tier for tier in matched if tier.person in people and not tier.exact]
    fitting, paired = attitudes_that_fit(own, known)
    titles = {tier.attitude for tier in own}
    one_each = 1 < len(own) == len(titles) == len({tier.person for tier in own})
    # Titles that differ from person to person, and name no attitude, only tell the people apart.
    titles_name_people = (
        (given or fitting or paired) and one_each and titles.isdisjoint([*known, None])
    )
    nameless = [tier for tier in own if titles_name_people or tier.attitude == ""]
    name = given or (fitting[0] if len(fitting) == 1 else _DEFAULT_ATTITUDE)
    if nameless and not given:
        notes.append(f"Each person's tier is taken as {name}. --attitude names another.")
    return [replace(tier, attitude=name) if tier in nameless else tier for tier in matched]


def _with_person(tier: Tier, people: Collection[str]) -> Tier:
    """Return the tier with its person spelt as in `people`.

    If the person's name is in the tier's title, it is taken out of the attitude, which may leave
    the attitude empty.
    """
    stated = _words_of(tier.person or "")
    same = [person for person in people if person == tier.person or _words_of(person) == stated]
    if len(same) == 1:
        tier = replace(tier, person=same[0])
    if tier.attitude != tier.name:
        return tier
    words, keys = list(_WORD.finditer(tier.name)), _words_of(tier.name)
    for person in sorted(same if tier.person else people, key=lambda name: -len(_words_of(name))):
        size = len(wanted := _words_of(person))
        for first in range(len(keys) if size else 0):
            if keys[first : first + size] == wanted:
                start, end = words[first].start(), words[first + size - 1].end()
                rest = tier.name[:start] + tier.name[end:]
                return replace(tier, person=person, attitude=rest.strip(" @_-.:,()[]/"))
    return tier


def _words_of(text: str) -> list[str]:
    """Return a text's words in lower case and its numbers without leading zeros, for matching."""
    return [word.lstrip("0") if word.isdigit() else word.casefold() for word in _WORD.findall(text)]
