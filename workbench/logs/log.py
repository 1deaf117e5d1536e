"""`Log`, the tables that one source holds after its files are parsed."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from workbench.errors import InputError, not_found
from workbench.formats.table import Table
from workbench.logs.findings import Findings
from workbench.logs.mapping import LogMapping
from workbench.motion.recording import Event, Metadata


class NotALog(InputError):
    """A file is readable but has no poses in it. Such a file in a folder is skipped."""


@dataclass(frozen=True, eq=False)
class Log:
    """The parsed tables of one log, before their columns are interpreted.

    A column's key is `STREAM/COLUMN`, or just `COLUMN` in a stream with no name.

    Attributes:
        name: The name for the log's recording.
        path: The log's file or folder.
        streams: The tables, by name. Each is a file, a sheet or one tracker's rows, and has its own
            clock.
        defaults: The part of the mapping that the file format itself fixes.
        findings: What the parser guessed or left out.
        plain: Whether this is a plain table, which follows the workbench's own conventions.
        fixed_axes: Whether the format fixes its axes, so that those which the user gave for a whole
            batch do not apply to it.
        as_table: For a known format that is also a table, a function that reads the same file as a
            home-made table. It serves a mapping that names the file's own columns.
        metadata: The details of the session that the file itself states.
        events: The game events that are not in a column, with times on the log's clock.
    """

    name: str
    path: Path
    streams: Mapping[str, Table]
    defaults: LogMapping = field(default_factory=LogMapping)
    findings: Findings = field(default_factory=Findings)
    plain: bool = False
    fixed_axes: bool = False
    as_table: "Callable[[], Log] | None" = None
    metadata: Metadata = field(default_factory=dict)
    events: tuple[Event, ...] = ()

    @cached_property
    def keys(self) -> dict[str, tuple[str, str]]:
        """The stream and the column for each column's key."""
        return {
            key_of(stream, column): (stream, column)
            for stream, table in self.streams.items()
            for column in table.columns
        }

    @cached_property
    def signature(self) -> str:
        """A digest of the columns' names, which the logs of one game share."""
        names = {column.casefold() for _, column in self.keys.values()}
        return hashlib.sha256(json.dumps(sorted(names)).encode()).hexdigest()

    def has(self, key: str) -> bool:
        """Return whether the log has a column with this key, ignoring case."""
        return key.casefold() in self._folded

    def find(self, key: str) -> tuple[str, str]:
        """Return the stream and the column for a key, ignoring case."""
        if not self.has(key):
            raise not_found(f"column in {self.path.name}", key, self.keys)
        return self.keys.get(key) or self._folded[key.casefold()]

    def numbers(self, key: str) -> np.ndarray:
        """Return the column with this key as floats [rows], with NaN for an empty cell."""
        stream, column = self.find(key)
        return self.streams[stream].numbers(column)

    def stacked(self, keys: tuple[str, ...]) -> np.ndarray:
        """Return columns of one stream as floats [rows, keys]. An empty key gives zeros."""
        given = [key for key in keys if key]
        if len({self.find(key)[0] for key in given}) != 1:
            raise InputError(f"These columns must be in one table: {', '.join(keys)}.")
        zeros = np.zeros_like(self.numbers(given[0]))
        return np.array([self.numbers(key) if key else zeros for key in keys]).T

    @cached_property
    def _folded(self) -> dict[str, tuple[str, str]]:
        former = {
            ".".join(filter(None, [stream, key])): (stream, column)
            for stream, table in self.streams.items()
            for key, column in table.former_keys.items()
        }
        return {key.casefold(): place for key, place in (former | self.keys).items()}


def key_of(stream: str, column: str) -> str:
    """Return the key by which a mapping refers to a stream's column."""
    return f"{stream}/{column}" if stream else column
