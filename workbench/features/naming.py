"""Reads and writes the name of a feature set, which says everything needed to compute it.

A whole name looks like `social + posture [parts: head, hips; signals: pulse] without speech`.
It may also list `zones`, and then their `shapes`, so that a model does not need its project.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast
from urllib.parse import unquote

from workbench.errors import InputError, listing, not_found
from workbench.world.zones import Zone

_WITHOUT = " without "
_LISTS = ("parts", "signals", "partner", "buttons", "zones", "shapes")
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
        zones: The names of the zones that are further inputs.
        shapes: Each zone's corners and any heights as text, or nothing until training adds them.
    """

    base: str
    parts: tuple[str, ...] = ()
    signals: tuple[str, ...] = ()
    partner: str = ""
    grips: bool = False
    off: tuple[str, ...] = ()
    zones: tuple[str, ...] = ()
    shapes: tuple[str, ...] = ()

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
        zones = lists.get("zones", ()), lists.get("shapes", ())
        return cls(base, *inputs, tuple(off.split(", ")) if off else (), *zones)

    @property
    def bases(self) -> list[str]:
        """The names that `base` joins."""
        return self.base.split(" + ")

    @property
    def short(self) -> str:
        """The name without the zones' shapes, which training takes from the project."""
        return str(replace(self, shapes=()))

    def shaped_zones(self) -> tuple[Zone, ...]:
        """Return the zones, or raise `InputError` unless the name has the shape of each."""
        if len(self.shapes) != len(self.zones):
            raise InputError(
                f"The features {self.short!r} do not say where their zones are. Give a model's "
                "`features`, or the name that project.choose_features returns."
            )
        return tuple(map(_read_zone, self.zones, self.shapes))

    def with_zones(self, zones: Sequence[Zone]) -> Self:
        """Return the name with these zones and their shapes, in place of any that it has."""
        names = tuple(zone.name for zone in zones)
        return replace(self, zones=names, shapes=tuple(map(_shape_text, zones)))

    def __str__(self) -> str:
        lists = self.parts, self.signals, (self.partner,) * bool(self.partner)
        further = ("grips",) * self.grips, self.zones, self.shapes
        options = "; ".join(
            f"{key}: {', '.join(map(_quoted, items))}"
            for key, items in zip(_LISTS, (*lists, *further), strict=True)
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
        more = [f"zone {zone}" for zone in self.zones]
        more += [*dict.fromkeys(s.split("=")[0] for s in self.signals), *["grips"] * self.grips]
        if more:
            text += f" with {listing(more, 4)}"
        return text + self._without

    @property
    def _without(self) -> str:
        return _WITHOUT + ", ".join(self.off) if self.off else ""


def _shape_text(zone: Zone) -> str:
    """Return each corner's x and z, and after a slash any heights, as in `0 0 2 0 2 1 / 0 1.5`."""
    groups = [sum(map(tuple, zone.corners), ()), *filter(None, [zone.heights])]
    return " / ".join(" ".join(repr(x).removesuffix(".0") for x in group) for group in groups)


def _read_zone(name: str, shape: str) -> Zone:
    corners, _, heights = (part.split() for part in shape.partition("/"))
    # A zone converts its numbers, and refuses any text that is not one.
    pairs: Any = [corners[n : n + 2] for n in range(0, len(corners), 2)]
    return Zone(name, pairs, cast(Any, heights) or None)


def _quoted(item: str) -> str:
    """Return a user's name with the letters that would end it in a list written as in a URL."""
    return _RESERVED.sub(lambda found: f"%{ord(found[0]):02X}", item)
