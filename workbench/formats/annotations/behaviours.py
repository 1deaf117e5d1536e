"""Turns coded behaviours, as BORIS and The Observer record them, into spans and tiers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from workbench.errors import listing, number_text
from workbench.formats.annotations.tier import Mark, Tier
from workbench.formats.table import Table

START, STOP, POINT = STATUSES = "start", "stop", "point"
_NO_MODIFIER = "no modifier"


class CodedBehaviour(NamedTuple):
    """What was coded, of whom, and in which observation. A detail that is not given is empty."""

    observation: str
    subject: str
    name: str
    modifiers: str = ""
    category: str = ""
    annotator: str = ""


def stated(cell: str) -> str:
    """Return a subject or a category, without the words that BORIS writes for an empty one."""
    return "" if " ".join(cell.lower().split()) in ("no focal subject", "not defined") else cell


def joined_modifiers(cells: Iterable[str]) -> str:
    """Return the modifiers that were chosen, one from each set, joined with `|`."""
    parts = (part.strip() for cell in cells for part in cell.split("|"))
    return "|".join(part for part in parts if part.lower() not in ("", "none"))


def pair_events(
    keys: Sequence[Hashable], statuses: Sequence[str]
) -> tuple[list[tuple[int, int]], list[int]]:
    """Match each start with the next stop that has the same key. A point is its own stop.

    Returns:
        The indices of each span's first and last event, and those of the events with no partner.
    """
    started: dict[Hashable, int] = {}
    pairs, unpaired = [], []
    for row, (key, status) in enumerate(zip(keys, statuses, strict=True)):
        first = row if status == POINT else started.pop(key, None)
        if status == START:
            unpaired += [] if first is None else [first]
            started[key] = row
        elif first is None:
            unpaired.append(row)
        else:
            pairs.append((first, row))
    return pairs, sorted([*unpaired, *started.values()])


def paired_rows(
    table: Table, keys: Sequence[Hashable], statuses: Sequence[str], notes: list[str]
) -> list[tuple[int, int]]:
    """Return the first and last row of each span in a table that has a row for each event."""
    for row, status in enumerate(statuses):
        if status not in STATUSES:
            raise table.error(row, f"its status is {status[:40]!r}, not START, STOP or POINT.")
    pairs, unpaired = pair_events(keys, statuses)
    if unpaired:
        notes.append(
            f"{table.name} has a START or a STOP without its partner, left out: "
            f"{table.line_word} {listing(table.lines[unpaired])}."
        )
    return pairs


def behaviour_tiers(
    spans: Sequence[tuple[CodedBehaviour, float, float]], notes: Mapping[str, Sequence[str]]
) -> list[Tier]:
    """Return the tiers for behaviours, each with its start and end in seconds.

    A behaviour that has modifiers is an attitude, and they are its values. Any other is a value of
    its category. `notes` has the sentences about each observation, by its name.
    """
    modified = {behaviour.name for behaviour, _, _ in spans if behaviour.modifiers}
    marks: dict[tuple[str, str, str, str, bool], list[Mark]] = defaultdict(list)
    for row, (one, start, end) in enumerate(spans):
        independent = one.name not in modified
        attitude = one.category if independent else one.name
        value = one.name if independent else one.modifiers or _NO_MODIFIER
        key = attitude, one.subject, one.annotator, one.observation, independent
        marks[key].append(Mark(start, end, value, row))
    return [
        Tier(
            attitude or "Behavior",
            tuple(own),
            attitude or None,
            subject or None,
            annotator or None,
            recording=observation or None,
            independent=independent,
            notes=tuple(notes.get(observation, ())),
        )
        for (attitude, subject, annotator, observation, independent), own in marks.items()
    ]


def offset_note(file: str, observation: str, offset: float) -> str:
    """Return the sentence that says that an observation's time offset was taken off its times."""
    whose = f"The observation {observation} in {file}" if observation else file
    return (
        f"{whose} has a time offset of {number_text(offset)} s, which was subtracted so that its "
        "times are those of the video. To undo that, set --offset to "
        f"{number_text(offset, commas=False)}."
    )
