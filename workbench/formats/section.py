"""Reads a TOML file's values, with errors that name the file, the key and the fix."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from workbench.errors import InputError, listing, number_text, range_text

_MAX_BYTES = 1_000_000
# The parser's time grows with the square of the number of dots in a key.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*){50}""")


@dataclass(frozen=True)
class TomlSection:
    """One table of a TOML file, whose methods read and check its values.

    A key is required unless the method is given a `default`.

    Attributes:
        file: The file, for messages.
        prefix: The table's path in the file, such as `props[2].`, counting from 1.
        content: The table's keys and values.
    """

    file: Path
    prefix: str
    content: Mapping[str, Any]

    @classmethod
    def read(cls, file: Path, keys: Collection[str]) -> "TomlSection":
        """Read a TOML file and return its top table, which may have only `keys`."""
        return cls.parse(read_toml_text(file), file, keys)

    @classmethod
    def parse(cls, text: str, file: Path, keys: Collection[str]) -> "TomlSection":
        """Parse the `text` of `file` and return its top table, which may have only `keys`."""
        return cls(file, "", parse_toml(str(file), text))._check_keys(keys)

    def error(self, key: str, problem: str) -> InputError:
        """Return an error that names the file and `key`, followed by `problem`."""
        return InputError(f"{self.file}: {self.prefix}{key} {problem}")

    def text(self, key: str, default: str | None = None, most: int = 1000) -> str:
        """Return the trimmed text under `key`, which may have up to `most` characters."""
        wanted = "text in quotes"
        value = self._value(key, wanted, default)
        if not isinstance(value, str) or not (value.strip() or value == default):
            raise self._wrong_value(key, wanted)
        if len(value) > most:
            raise self.error(key, f"has {len(value):,} characters, and the limit is {most:,}.")
        return value.strip()

    def texts(self, key: str, default: list[str] | None = None) -> tuple[str, ...]:
        """Return the list of distinct names under `key`."""
        wanted = 'a list of different names, such as ["a", "b"]'
        value = self._value(key, wanted, default)
        names = isinstance(value, list) and all(isinstance(v, str) and v.strip() for v in value)
        if not names or len(set(value)) < len(value):
            raise self._wrong_value(key, wanted)
        return tuple(value)

    def choice(self, key: str, choices: Collection[str]) -> str:
        """Return the text under `key`, which must be one of `choices`."""
        value = self.text(key)
        if value not in choices:
            raise self.error(key, f"cannot be {value!r}. {suggestion(value, choices)}")
        return value

    def number(
        self, key: str, least: float, most: float, default: float | None = None, unit: str = ""
    ) -> float:
        """Return the number under `key`, which must be from `least` to `most`."""
        wanted = f"a number {range_text(least, most, unit)}"
        value = self._value(key, wanted, default)
        if not _is_number(value) or not least <= value <= most:
            raise self._wrong_value(key, wanted)
        return float(value)

    def count(self, key: str, most: int) -> int:
        """Return the whole number under `key`, which must be from 1 to `most`."""
        wanted = f"a whole number {range_text(1, most)}"
        value = self._value(key, wanted)
        if type(value) is not int or not 1 <= value <= most:
            raise self._wrong_value(key, wanted)
        return value

    def flag(self, key: str) -> bool:
        """Return whether `key` is true. It is false if it is left out."""
        if not isinstance(value := self._value(key, "true or false", False), bool):
            raise self._wrong_value(key, "true or false")
        return value

    def metres(self, key: str, *names: str) -> tuple[float, ...]:
        """Return the list of lengths under `key`, which has one for each of `names`."""
        wanted = f"[{', '.join(names)}] in metres"
        value = self._value(key, wanted)
        numbers = isinstance(value, list) and all(map(_is_number, value))
        if not numbers or len(value) != len(names):
            raise self._wrong_value(key, wanted)
        return tuple(map(float, value))

    def section(self, key: str, keys: Collection[str] | None) -> "TomlSection":
        """Return the table under `key`, which may have only `keys`, or any if that is None."""
        wanted = f"a table, headed [{self.prefix}{key}]"
        value = self._value(key, wanted)
        if not isinstance(value, dict):
            raise self._wrong_value(key, wanted)
        section = TomlSection(self.file, f"{self.prefix}{key}.", value)
        return section if keys is None else section._check_keys(keys)

    def sections(
        self, key: str, keys: Collection[str], *, needed: bool, most: int = 2000
    ) -> list["TomlSection"]:
        """Return up to `most` tables listed under `key`, each of which may have only `keys`.

        If they are `needed`, there must be at least one.
        """
        wanted = f"one or more tables, each headed [[{self.prefix}{key}]]"
        value = self._value(key, wanted, None if needed else [])
        tables = isinstance(value, list) and all(isinstance(item, dict) for item in value)
        if not tables or (needed and not value):
            raise self._wrong_value(key, wanted)
        if len(value) > most:
            raise self.error(key, f"has {len(value):,} tables, and the limit is {most:,}.")
        return [
            TomlSection(self.file, f"{self.prefix}{key}[{number}].", item)._check_keys(keys)
            for number, item in enumerate(value, start=1)
        ]

    def _check_keys(self, keys: Collection[str]) -> "TomlSection":
        for key in self.content:
            if key not in keys:
                raise self.error(key, f"is not a known key. {suggestion(key, keys)}")
        return self

    def _value(self, key: str, wanted: str, default: object = None) -> Any:
        if key not in self.content and default is None:
            raise self.error(key, f"is missing. Add it, as {wanted}.")
        return self.content.get(key, default)

    def _wrong_value(self, key: str, wanted: str) -> InputError:
        return self.error(key, f"must be {wanted} (found {self.content[key]!r:.60}).")


def parse_toml(name: str, text: str) -> dict[str, Any]:
    """Return the top table of a TOML file.

    Args:
        name: The file's name, for messages.
        text: The file's content.

    Returns:
        The table's keys and values.
    """
    too_deep = InputError(f"{name} is nested too deeply. Check that it is the right file.")
    if _DEEP_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(f"{name} is not valid TOML: {error}. Correct that line.") from error


def read_toml_text(file: Path) -> str:
    """Return the text of a TOML file, which must be UTF-8 and at most 1 MB."""
    try:
        if file.stat().st_size > _MAX_BYTES:
            raise InputError(f"{file} is over the limit of {number_text(_MAX_BYTES / 1e6)} MB.")
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error


def suggestion(found: str, choices: Collection[str]) -> str:
    """Return a sentence that offers the choice nearest to `found`, or else lists `choices`."""
    if close := get_close_matches(found, list(choices), n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {listing(choices, 20)}." if choices else "Remove it."


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e9
