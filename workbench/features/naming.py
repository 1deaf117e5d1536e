"""Reads and writes the name of a feature set, which says everything needed to compute it.

A whole name looks like `social + posture [parts: head, hips; signals: pulse] without speech`.
"""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

from workbench.errors import listing, not_found

_WITHOUT = " without "
_LISTS = ("parts", "signals", "partner", "buttons")
_OPTIONS = re.compile(rf"(.+?) \[((?:{'|'.join(_LISTS)}):[^\[\]]*)\]")
_RESERVED = re.compile(r"[%,;\[\]]| (?=without\b)")


@dataclass(frozen=True)
class FeatureName:
    """The parts of a feature set's name.

    Attributes:
        base: A set's own name, or several built-in ones joined by ` + `.
        parts: The body parts that `movement` and `posture` read.
        signals: The person's signals that are further inputs.
        partner: The actor whom relations are to in place of the character, or `nearest`.
        grips: Whether grips count as triggers.
        off: The stored names of the cues that are switched off.
    """

    base: str
    parts: tuple[str, ...] = ()
    signals: tuple[str, ...] = ()
    partner: str = ""
    grips: bool = False
    off: tuple[str, ...] = ()

    @classmethod
    def read(cls, name: str) -> Self:
        """Return the parts of a name."""
        base, _, off = name.partition(_WITHOUT)
        lists: dict[str, tuple[str, ...]] = {}
        if found := _OPTIONS.fullmatch(base):
            base = found[1]
            for key, _, items in (option.strip().partition(":") for option in found[2].split(";")):
                if key not in _LISTS:
                    raise not_found("list in a feature set's name", key, _LISTS)
                lists[key] = tuple(unquote(x.strip()) for x in items.split(",") if x.strip())
        [partner, *_] = lists.get("partner") or [""]
        inputs = lists.get("parts", ()), lists.get("signals", ()), partner, "buttons" in lists
        return cls(base, *inputs, tuple(off.split(", ")) if off else ())

    @property
    def bases(self) -> list[str]:
        """The names that `base` joins."""
        return self.base.split(" + ")

    def __str__(self) -> str:
        lists = self.parts, self.signals, (self.partner,) * bool(self.partner)
        options = "; ".join(
            f"{key}: {', '.join(map(_quoted, items))}"
            for key, items in zip(_LISTS, (*lists, ("grips",) * self.grips), strict=True)
            if items
        )
        return self.base + f" [{options}]" * bool(options) + self._without

    def in_words(self) -> str:
        """Return a short form to show, such as "movement of 20 parts, with pulse"."""
        parts = [part.replace("_", " ") for part in self.parts if not part.endswith(" rotation")]
        text = self.base
        if parts:
            text += f" of {listing(parts) if len(parts) < 4 else f'{len(parts)} parts'}"
        if self.partner:
            text += (
                f" (partner: {'the nearest person' if self.partner == 'nearest' else self.partner})"
            )
        if more := [*dict.fromkeys(s.split("=")[0] for s in self.signals), *["grips"] * self.grips]:
            text += f" with {listing(more, 4)}"
        return text + self._without

    @property
    def _without(self) -> str:
        return _WITHOUT + ", ".join(self.off) if self.off else ""


def _quoted(item: str) -> str:
    """Return a user's name with the letters that would end it in a list written as in a URL."""
    return _RESERVED.sub(lambda found: f"%{ord(found[0]):02X}", item)
