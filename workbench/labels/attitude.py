"""Attitudes: the things that are labelled, such as engagement, and the values that they take."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from workbench.errors import InputError, checked_name, listing, not_found

DEFAULT_VALUES = ("low", "high")
MAX_VALUES = 32
STATE, EVENT, SCALE = KINDS = "state", "event", "scale"
NONE = "none"
"""The first value of every event attitude, which marks the time that was watched."""
ORDERED_PAIRS = (DEFAULT_VALUES, ("no", "yes"), ("0", "1"), ("false", "true"))
_NEGATIONS = ("not ", "non-", "un", "dis", "in")


@dataclass(frozen=True)
class Attitude:
    """Something that is labelled, such as engagement, with the values that it can take.

    Labels and models refer to a value by its index, so values can be renamed but never moved.

    Attributes:
        name: The attitude's name.
        values: The names of its 2 to 32 values, which must differ by more than case. Those of an
            event attitude start with `none`, which is added if it is left out.
        kind: `state` for something that lasts, `event` for gestures that happen at a moment, or
            `scale` for a state whose values are in order.
        sided: Whether left and right differ. If not, mirrored examples count too.
    """

    name: str
    values: Sequence[str] = DEFAULT_VALUES
    kind: str = STATE
    sided: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.values, str):
            raise InputError(f"Give an attitude's values as a list (found {self.values!r}).")
        is_own_event = self.kind == EVENT and self.values is DEFAULT_VALUES
        given = [self.name] if is_own_event else self.values
        values = tuple(checked_name("value", value) for value in given)
        if self.kind not in KINDS:
            raise not_found("kind of attitude", self.kind, KINDS)
        if self.kind == EVENT:
            values = (NONE, *(value for value in values if value.casefold() != NONE))
        object.__setattr__(self, "sided", bool(self.sided))
        object.__setattr__(self, "name", checked_name("attitude", self.name))
        object.__setattr__(self, "values", values)
        if self.kind == EVENT and len(values) == 1:
            raise InputError(f"Name at least one gesture or other event for {self.name}.")
        if not 2 <= len(values) <= MAX_VALUES:
            raise InputError(
                f"An attitude has 2 to {MAX_VALUES} values, and {self.name} would have "
                f"{len(values)} ({listing(values)})."
            )
        if len({value.casefold() for value in values}) < len(values):
            raise InputError(f"The values of {self.name} must differ (found {listing(values)}).")

    def place_of(self, value: str) -> int:
        """Find a value among `values`.

        Args:
            value: The value's name, in upper or lower case.

        Returns:
            The value's index.
        """
        folded = [known.casefold() for known in self.values]
        if (wanted := str(value).strip().casefold()) not in folded:
            raise not_found(f"value of {self.name}", value, self.values)
        return folded.index(wanted)


def scale_levels(values: Sequence[str]) -> tuple[float, ...]:
    """Return the number that each value of a scale stands for.

    That is the number that it starts with if each has its own, or else 1, 2, 3 and so on.
    """
    with suppress(ValueError):
        levels = tuple(float(re.split(r"[\s:=]", value)[0].replace(",", ".")) for value in values)
        if all(map(math.isfinite, levels)) and len(set(levels)) == len(levels):
            return levels
    return tuple(float(number) for number in range(1, len(values) + 1))


def distinct_values(values: Iterable[str]) -> list[str]:
    """Return the first spelling of each value, ignoring case, in order of appearance."""
    first: dict[str, str] = {}
    for value in values:
        first.setdefault(value.casefold(), value)
    return list(first.values())


def attitude_from_labels(name: str, labelled: Iterable[str]) -> Attitude:
    """Return a new attitude with the values that appear in `labelled`.

    Values keep their order of appearance, except that a negative one (`low`, `no`, `disengaged`)
    comes before its positive one. A single value gets an opposite.
    """
    values = distinct_values(labelled)
    said = [value.casefold() for value in values]
    negated = [(no + value, value) for value in said for no in _NEGATIONS if no + value in said]
    for low, high in (*ORDERED_PAIRS, *negated):
        folded = [value.casefold() for value in values]
        if folded == [low]:
            values.append(high)
        elif folded == [high]:
            values.insert(0, low)
        elif low in folded and high in folded and folded.index(high) < folded.index(low):
            a, b = folded.index(high), folded.index(low)
            values[a], values[b] = values[b], values[a]
    if len(values) == 1:
        values.insert(0, f"not {values[0]}")
    return Attitude(name, tuple(values))
