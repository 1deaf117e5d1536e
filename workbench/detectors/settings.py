"""What a recipe's settings mean, and which values they may take."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from workbench.errors import InputError, listing, range_text


@dataclass(frozen=True)
class Setting:
    """The description and limits of one setting.

    Attributes:
        about: What the setting does, for the page.
        least: The lowest value. By default it is 1 for whole numbers and 0 for other numbers.
        most: The highest value.
        choices: The only values allowed, if there is such a list.
    """

    about: str = ""
    least: float | None = None
    most: float = math.inf
    choices: tuple[str, ...] = ()

    def checked(self, name: str, value: Any, default: Any) -> Any:
        """Check a value for the setting, and raise `InputError` if it is not allowed.

        Args:
            name: The setting's name, for the error message.
            value: The value to check.
            default: The setting's default, which gives its type.

        Returns:
            The value. A number is converted to the type of `default`.
        """
        kind = type(default)
        if self.choices and value not in self.choices:
            raise InputError(
                f"The setting {name} must be one of {listing(self.choices)} (found {value!r})."
            )
        if kind not in (int, float):
            return value
        least = int(kind is int) if self.least is None else self.least
        number: Any = value if isinstance(value, Integral if kind is int else Real) else math.nan
        if not (least <= number <= self.most and number < math.inf):
            noun = "a whole number" if kind is int else "a number"
            limits = range_text(least, self.most)
            raise InputError(f"The setting {name} must be {noun} {limits} (found {value!r}).")
        return kind(value)
