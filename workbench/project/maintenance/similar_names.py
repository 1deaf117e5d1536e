"""Finds data that may belong to a participant but would not be erased with them."""

import re
import sqlite3
from collections.abc import Callable, Sequence

from workbench.project.storage.recording_rows import Listing
from workbench.project.storage.schema import has_table


def near_misses(
    connection: sqlite3.Connection,
    participant: str,
    theirs: Sequence[Listing],
    others: Sequence[Listing],
) -> list[str]:
    """Return a warning for everything that may be the participant's but would not be erased.

    That is any other place where their name appears, in upper or lower case, and any of the
    `others` recordings that shares poses with `theirs`.
    """
    # P07 is in `p07_b` and `takeP07`, but not in `P070`. Ann is not in `Anna` or `Joann`.
    name = str(participant)
    before = r"(?<!\d)" if name[:1].isdigit() else r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
    after = r"(?!\d)" if name[-1:].isdigit() else r"(?![^\W\d_])"
    pattern = re.compile(before + re.escape(name) + after, re.IGNORECASE)

    def mentions(text: object) -> bool:
        return bool(name and pattern.search(str(text)))

    def named(query: str) -> list[str]:
        return [text for (text,) in connection.execute(query) if text and mentions(text)]

    too = " too" if theirs else " instead"
    notes = [note for row in others if (note := _recording_warning(row, mentions, too))]
    keys, replaced = {row.key for row in theirs}, {row.replaced for row in theirs}
    notes += [
        f"{row.name} is of {row.participant}, but an import once swapped its poses with theirs."
        for row in others
        if row.replaced in keys or row.key in replaced
    ]
    digests = {row.digest for row in theirs}
    notes += [
        f"{row.name} is of {row.participant}, but has exactly the poses of one of theirs."
        for row in others
        if row.digest in digests
    ]
    annotators = named("SELECT annotator FROM history UNION SELECT author FROM history")
    if has_table(connection, "ratings"):
        annotators += named("SELECT DISTINCT annotator FROM ratings")
    notes += [
        f"There is an annotator called {who}. Erasing keeps that name, and the labels and ratings "
        "that they gave to others."
        for who in dict.fromkeys(annotators)
    ]
    notes += [
        f"The model {title} is named after them. Rename it or delete it."
        for title in named("SELECT name FROM models")
    ]
    return list(dict.fromkeys(notes))


def _recording_warning(row: Listing, mentions: Callable[[object], bool], too: str) -> str:
    """Return a warning if someone else's recording mentions the participant, or else ""."""
    name = f"The removed {row.name}" if row.removed else row.name
    advice = f"If that is them, erase {row.participant}{too}."
    if actors := [person for person in row.people if mentions(person)]:
        whose = f"its participant is {row.participant}"
        return f"{name} also has someone called {actors[0]}, but {whose}. {advice}"
    has_participant = "participant" in row.metadata
    if not has_participant and (mentions(row.name) or mentions(row.first_name)):
        return f"{name} names no participant, and its name or file name is like theirs. {advice}"
    if has_participant and mentions(row.participant):
        return f"There is a different participant called {row.participant}. {advice}"
    if mentions(row.name) or any(map(mentions, row.metadata.values())):
        return f"{name} is of {row.participant}, but its name or its details mention them. {advice}"
    return ""
