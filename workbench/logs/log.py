"""What one source holds once its files are parsed, before anything is made of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from workbench.errors import InputError, not_found
from workbench.formats.table import Table
from workbench.logs.findings import Findings
from workbench.logs.mapping import LogMapping


class NotALog(InputError):
    """A file that is sound, but has no poses in it. In a folder it is passed over."""


@dataclass(frozen=True, eq=False)
class Log:
    """`streams` are tables that each have their own clock: a file, a sheet or a tracker's rows.

    A column's key is `STREAM/COLUMN`, or just `COLUMN` in a stream with no name. `known` is what
    the format itself settles. A `plain` table follows the workbench's own conventions.
    """

    name: str
    path: Path
    streams: Mapping[str, Table]
    format_mapping: LogMapping = field(default_factory=LogMapping)
    findings: Findings = field(default_factory=Findings)
    plain: bool = False

    @cached_property
    def keys(self) -> dict[str, tuple[str, str]]:
        return {
            key_of(stream, column): (stream, column)
            for stream, table in self.streams.items()
            for column in table.columns
        }

    def has(self, key: str) -> bool:
        return key.casefold() in self._folded

    def find(self, key: str) -> tuple[str, str]:
        """The stream and the column. A key may be in another case than the file's."""
        if not self.has(key):
            raise not_found(f"column in {self.path.name}", key, self.keys)
        return self.keys.get(key) or self._folded[key.casefold()]

    def numbers(self, key: str) -> np.ndarray:
        stream, column = self.find(key)
        return self.streams[stream].numbers(column)

    def stacked(self, keys: tuple[str, ...]) -> np.ndarray:
        """[rows, keys], of one stream. An empty key gives zeros."""
        given = [key for key in keys if key]
        if len({self.find(key)[0] for key in given}) != 1:
            raise InputError(f"These columns must be in one table: {', '.join(keys)}.")
        zeros = np.zeros_like(self.numbers(given[0]))
        return np.array([self.numbers(key) if key else zeros for key in keys]).T

    @cached_property
    def _folded(self) -> dict[str, tuple[str, str]]:
        return {key.casefold(): place for key, place in self.keys.items()}


def key_of(stream: str, column: str) -> str:
    return f"{stream}/{column}" if stream else column
