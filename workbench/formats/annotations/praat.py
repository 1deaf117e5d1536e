"""Reads Praat's TextGrid files, in their long and their short text form."""

import re
from collections.abc import Iterator
from typing import Any

from workbench.errors import InputError
from workbench.formats.annotations.tier import Mark, Tier

# The long form is the short one with names, indices and comments between its values.
_VALUE = re.compile(
    r'"((?:[^"]|"")*)"|\[[^\]\n]*\]|![^\n]*|(?<![\w.])(-?\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?)'
)


_CHRONOLOGICAL = b"chronological TextGrid"


def is_textgrid(data: bytes) -> bool:
    """Return whether a file's UTF-8 content starts as a TextGrid does."""
    return b"ootextfile" in data[:200].lower() or _CHRONOLOGICAL in data[:200]


def read_textgrid(name: str, data: bytes) -> list[Tier]:
    """Return the tiers in a TextGrid's UTF-8 content. Empty intervals are left out."""
    if _CHRONOLOGICAL in data[:200]:
        raise InputError(f"{name} is in Praat's chronological form. Save it as a text file.")
    values = _tokens(data.decode())

    def take(*kinds: type) -> list[Any]:
        found = [next(values, None) for _ in kinds]
        if not all(map(isinstance, found, kinds)):
            raise InputError(f"{name} is not a whole TextGrid: it is cut short, or lacks a value.")
        return found

    *_, count = take(str, str, float, float, float)
    tiers: list[Tier] = []
    for _ in range(int(count)):
        kind, title, _, _, size = take(str, str, float, float, float)
        times = (float, float) if kind.lower() == "intervaltier" else (float,)
        entries = [take(*times, str) for _ in range(int(size))]
        entries = [entry for entry in entries if entry[-1].strip() or len(times) == 1]
        marks = [Mark(entry[0], entry[-2], " ".join(entry[-1].split())) for entry in entries]
        title = title.strip() or f"tier {len(tiers) + 1}"
        tiers.append(Tier(title, tuple(marks), title))
    return tiers


def _tokens(text: str) -> Iterator[str | float]:
    """Yield a TextGrid's strings and numbers in order, without names, indices and comments."""
    for found in _VALUE.finditer(text):
        if found[1] is not None:
            yield found[1].replace('""', '"')
        elif found[2]:
            yield float(found[2].replace(",", "."))
