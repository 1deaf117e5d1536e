"""The errors that a user's mistake can raise. Each message says what was found and what to do."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral


class WorkbenchError(Exception):
    """Anything that the user can put right. The message is fit to show as it is."""


class InputError(WorkbenchError, ValueError):
    """An argument or the content of a file is wrong."""


class NotFoundError(WorkbenchError, KeyError):
    """A name matches nothing. Also a `KeyError`, so that mappings behave as mappings."""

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
    """Raised by a progress callback to stop the work that reports to it."""


def warn(text: str) -> None:
    """Tell the user of something that did not stop the work. Commands and notebooks print it."""
    logging.getLogger("workbench").warning("%s", text)


def listing(names: Iterable[object], most: int = 8) -> str:
    """The first few names, for a message."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def quoted(path: object) -> str:
    """A path as it would be typed in a command that a message suggests."""
    return f'"{path}"' if " " in str(path) else str(path)


def not_found(kind: str, name: object, known: Iterable[str], most: int = 8) -> NotFoundError:
    """An error for an unknown name, which offers the nearest known one."""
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
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"A seed must be a whole number from 0 up (found {seed!r}).")


def checked_name(kind: str, name: object) -> str:
    """A user's name for something, trimmed. Any one line of up to 200 characters will do."""
    if not isinstance(name, str):
        raise InputError(f"The {kind} needs a name, as text (found {name!r}).")
    if not name.strip():
        raise InputError(f"The {kind} needs a name.")
    if len(name) > 200:
        raise InputError(f"The {kind}'s name has {len(name)} characters. The limit is 200.")
    if any(ord(letter) < 32 or 0xD800 <= ord(letter) <= 0xDFFF for letter in name.strip()):
        raise InputError(f"The {kind}'s name {name!r} must be one line of ordinary text.")
    return name.strip()
