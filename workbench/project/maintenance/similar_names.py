"""Finds what may also be of a participant, and would not be erased with them."""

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
    """Return a sentence for each place where their name stands, in any case, outside their own."""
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
    notes = [note for found in others if (note := _in_recording(found, mentions, too))]
    keys, replaced = {found.key for found in theirs}, {found.replaced for found in theirs}
    notes += [
        f"{found.name} is of {found.participant}, but an import once swapped its poses with theirs."
        for found in others
        if found.replaced in keys or found.key in replaced
    ]
    digests = {found.digest for found in theirs}
    notes += [
        f"{found.name} is of {found.participant}, but has exactly the poses of one of theirs."
        for found in others
        if found.digest in digests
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
        f"The model {title} has their name in its own. Rename it or delete it."
        for title in named("SELECT name FROM models")
    ]
    return list(dict.fromkeys(notes))


def _in_recording(found: Listing, mentions: Callable[[object], bool], too: str) -> str:
    name = f"The removed {found.name}" if found.removed else found.name
    advice = f"If that is them, erase {found.participant}{too}."
    if actors := [person for person in found.people if mentions(person)]:
        whose = f"its participant is {found.participant}"
        return f"{name} also has someone called {actors[0]}, but {whose}. {advice}"
    if "participant" not in found.metadata:
        if mentions(found.name) or mentions(found.first_name):
            return (
                f"{name} names no participant, and its name or its file's is like theirs. {advice}"
            )
    elif mentions(found.participant):
        return f"There is a different participant called {found.participant}. {advice}"
    if mentions(found.name) or any(map(mentions, found.metadata.values())):
        return (
            f"{name} is of {found.participant}, but its name or its details mention them. {advice}"
        )
    return ""
