"""Names animation clips so that game engines import them unchanged."""

import re
from collections.abc import Sequence
from itertools import chain, count

_MOST_LETTERS = 30
"""Unity can save a clip as a file of its name, so the two words must fit in 255 bytes."""
_LOOP_HINT = re.compile(r"[-_](loops?|loop_mode|cycle)[\d_]*$", re.IGNORECASE)
"""Godot's importer removes these endings from a clip's name."""


def clip_names(
    classes: Sequence[str], choices: Sequence[Sequence[str]]
) -> dict[str, dict[str, str]]:
    """Give each choice of each class a clip name, such as `head_gesture-nod`.

    A name has only letters, digits, `_` and `-`, and differs from the others in more than case.

    Args:
        classes: The name of each class.
        choices: The names of the choices in each class.

    Returns:
        The clip's name, by class and then by choice.
    """
    names: dict[str, dict[str, str]] = {}
    taken = set()
    for group, row in zip(classes, choices, strict=True):
        for choice in row:
            stem = f"{_as_word(group)}-{_as_word(choice)}"
            stem += "_clip" if _LOOP_HINT.search(stem) else ""
            candidates = chain([stem], (f"{stem}-{number}" for number in count(2)))
            name = next(name for name in candidates if name.casefold() not in taken)
            taken.add(name.casefold())
            names.setdefault(group, {})[choice] = name
    return names


def _as_word(text: str) -> str:
    return re.sub(r"\W+", "_", text)[:_MOST_LETTERS].strip("_") or "unnamed"
