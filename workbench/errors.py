"""The errors that a user's mistake can raise, and how messages write names, numbers and limits.

Each message says what was found and what to do.
"""

import logging
import math
import traceback
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral

_MOST_DECIMALS = 12
"""Anything smaller is taken for rounding error, and is written as 0."""


class WorkbenchError(Exception):
    """A problem that the user can correct. Its message can be shown as it is."""


class InputError(WorkbenchError, ValueError):
    """An argument or the content of a file is wrong."""


class NotFoundError(WorkbenchError, KeyError):
    """A name matches nothing. It is also a `KeyError`, so that mappings behave as usual."""

    def __str__(self) -> str:
        return str(self.args[0])


class StorageError(WorkbenchError):
    """A file or the project could not be read or written."""


class DamagedDatabase(StorageError):
    """The project's database is damaged or missing. `workbench restore` puts a backup back."""


class DamagedRecording(StorageError):
    """One recording's file is damaged or missing. The others can still be used."""


class TrainingError(WorkbenchError):
    """The labels or recordings are not enough to train or score a model."""


class Cancelled(WorkbenchError):
    """The work was cancelled. A progress callback raises this to stop the work."""


def warn(text: str) -> None:
    """Tell the user about something that did not stop the work, through the `workbench` logger."""
    logging.getLogger("workbench").warning("%s", text)


def users_line(error: Exception) -> str:
    """Return a phrase such as ", in crouch() at line 3" for the user's code that led to an error.

    It is empty if the error came only through the workbench and its libraries.
    """
    libraries = ("workbench.", "numpy", "scipy", "sklearn", "pandas", "contextlib")
    lines = [
        f", in {frame.f_code.co_name}() at line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(libraries)
    ]
    return lines[-1] if lines else ""


def listing(names: Iterable[object], most: int = 8) -> str:
    """Return the first `most` names joined with commas, and a count of the rest, for a message."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def number_text(number: float, digits: int = 6, *, commas: bool = True) -> str:
    """Return a number for a message, such as "1,000,000" or "0.0001".

    Args:
        number: Only a number with over 20 digits before its point is written with an exponent.
        digits: The number of significant digits. Digits before the point are never rounded away.
        commas: Whether to separate the thousands. Leave them out of a number that the user may
            type in, or that stands in a list.
    """
    if not abs(number) < 1e20:
        return format(float(number), f".{digits}g")
    whole_digits = math.floor(math.log10(abs(number))) + 1 if number else 1
    decimals = min(max(digits - whole_digits, 0), _MOST_DECIMALS)
    text = format(float(number), f"z{',' if commas else ''}.{decimals}f")
    return text.rstrip("0").rstrip(".") if decimals else text


def duration_text(seconds: float) -> str:
    """Return a length of time with its unit, such as "0.5 seconds", "10 minutes" or "12 hours".

    A larger unit is used only if the time is a whole number of that unit, so nothing is rounded.
    """
    units = ((3600, "hour"), (60, "minute"))
    exact = (unit for unit in units if seconds > 60 and seconds % unit[0] == 0)
    size, name = next(exact, (1, "second"))
    return f"{number_text(seconds / size)} {name}{'' if seconds == size else 's'}"


def range_text(least: float, most: float, unit: str = "") -> str:
    """Return the limits of a value, such as "from 0.5 to 4 metres" or "from 1 up".

    If `unit` is "seconds", a long limit is also given in minutes or hours.
    """
    unit = f" {unit}" if unit else ""
    if most == math.inf:
        return f"from {number_text(least)}{unit} up"
    limit = f"{number_text(most)}{unit}"
    if unit == " seconds" and most > 60 and duration_text(most) != limit:
        limit += f", which is {duration_text(most)}"
    return f"from {number_text(least)} to {limit}"


def quote_path(path: object) -> str:
    """Return a path as it would be typed in a command: in quotation marks if it has a space."""
    return f'"{path}"' if " " in str(path) else str(path)


def not_found(kind: str, name: object, known: Iterable[str], most: int = 8) -> NotFoundError:
    """Return an error for an unknown `name`, which suggests the nearest of the `known` ones.

    `kind` says what was looked for, such as `recording`. Up to `most` choices are listed.
    """
    names = list(known)
    message = f"There is no {kind} called {name!r}."
    if close := get_close_matches(str(name), names, n=1):
        message += f" Did you mean {close[0]!r}?"
    choices = f"Choose from: {listing(names, most)}." if names else "There are none yet."
    return NotFoundError(f"{message} {choices}")


def case_warnings(kind: str, names: Iterable[str], about: Iterable[str] | None = None) -> list[str]:
    """Return a warning for each group of names that differ only in upper and lower case.

    With `about`, only the groups that hold one of those names are reported.
    """
    groups: dict[str, set[str]] = defaultdict(set)
    for name in names:
        groups[name.casefold()].add(name)
    wanted = groups.keys() if about is None else {name.casefold() for name in about}
    return [
        f"{' and '.join(sorted(group))} differ only in case, so they count as different {kind}s. "
        "If they are one person, use one spelling."
        for key, group in sorted(groups.items())
        if len(group) > 1 and key in wanted
    ]


def check_seed(seed: object) -> None:
    """Refuse a random seed that is not a whole number from 0 up."""
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"A seed must be a whole number from 0 up (found {seed!r}).")


def checked_name(kind: str, name: object) -> str:
    """Return a user's name for a `kind` of thing, trimmed.

    A name is refused unless it is one line of 1 to 200 characters.
    """
    if not isinstance(name, str):
        raise InputError(f"The {kind} needs a name, as text (found {name!r}).")
    if not name.strip():
        raise InputError(f"The {kind} needs a name.")
    if len(name) > 200:
        raise InputError(f"The {kind}'s name has {len(name)} characters. The limit is 200.")
    if any(ord(letter) < 32 or 0xD800 <= ord(letter) <= 0xDFFF for letter in name.strip()):
        raise InputError(f"The {kind}'s name {name!r} must be one line of ordinary text.")
    return name.strip()
