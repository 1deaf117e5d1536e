"""Saves a stream in two append-only files while it is captured, so a crash loses only the end.

NAME.rows has a fixed-size record for each part and channel of each row. NAME.notes has a line of
JSON that names each series of records, and a line for each other note that its owner makes.
"""

import json
import os
import struct
import threading
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from workbench.live.rows import Row
from workbench.motion.recording import CHARACTER, Actor
from workbench.motion.track import Track

_PACKED = struct.Struct("<Id7f")
_RECORD = np.dtype([("series", "<u4"), ("time", "<f8"), ("numbers", "<f4", 7)])
_UNKNOWN = (float("nan"),) * 7
PROPS = ""
"""Props are stored as the parts of an actor with this name, which no real actor can have."""
_PRESENT = ""
"""The series with this name records only that its actor had a row at that time."""


class Journal:
    """Appends rows and notes to the two files at `stem`. Threads may share it.

    Each write reaches the operating system before it returns, and `sync` puts it on the disk.
    """

    def __init__(self, stem: Path) -> None:
        self._rows, self._notes = (stem.with_suffix(s).open("ab", 0) for s in (".rows", ".notes"))
        self._series: dict[tuple[str, str, bool], int] = {}
        self._lock = threading.RLock()
        self._times: set[float] = set()
        self._frames = 0

    @property
    def cells(self) -> int:
        """Roughly how many poses the recording's table will have, including empty ones."""
        return self._frames * len(self._series)

    def note(self, **facts: Any) -> None:
        """Append the keyword arguments to the notes, as one line of JSON."""
        with self._lock:
            self._notes.write(json.dumps(facts).encode() + b"\n")

    def add(self, actor: str, time: float, row: Row) -> None:
        """Append one actor's row at `time`, in seconds from the start of the recording."""
        records = []
        with self._lock:
            for name, numbers in [(_PRESENT, ()), *row.items()]:
                key = actor, name, len(numbers) > 1
                if key not in self._series:
                    self.note(series=key)
                    self._series[key] = len(self._series)
                records.append(_PACKED.pack(self._series[key], time, *(*numbers, *_UNKNOWN)[:7]))
            self._rows.write(b"".join(records))
            self._frames += time not in self._times
            self._times = {time} if len(self._times) > 64 else self._times | {time}

    def sync(self) -> None:
        """Force everything that has been written onto the disk."""
        for file in (self._notes, self._rows):
            os.fsync(file.fileno())

    def close(self) -> None:
        """Close both files, once any write in progress has finished."""
        with self._lock:
            self._rows.close()
            self._notes.close()


def read_notes(stem: Path) -> list[dict[str, Any]]:
    """Return the notes of the journal at `stem`, skipping any line that was cut short."""
    notes = []
    for line in stem.with_suffix(".notes").read_bytes().splitlines():
        with suppress(ValueError):
            notes.append(json.loads(line))
    return notes


def read_motion(stem: Path) -> tuple[np.ndarray, dict[str, Actor]]:
    """Return the times [frames] and the actors of the journal at `stem`.

    The character keeps its pose until its next row. A person who never had a head is left out.
    """
    data = stem.with_suffix(".rows").read_bytes()
    series = [note["series"] for note in read_notes(stem) if "series" in note]
    records = np.frombuffer(data, _RECORD, len(data) // _RECORD.itemsize)
    records = records[(records["series"] < len(series)) & (records["time"] >= 0)]
    time, frames = np.unique(records["time"].round(6), return_inverse=True)
    parts: dict[str, dict[str, Track]] = defaultdict(dict)
    channels: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    latest: dict[str, np.ndarray] = {}
    for number, (actor, name, is_part) in enumerate(series):
        own = records["series"] == number
        if name == _PRESENT:
            latest[actor] = np.zeros(len(time), dtype=np.intp)
            latest[actor][frames[own]] = frames[own]
            continue
        table = np.full((len(time), 7 if is_part else 1), np.nan)
        table[frames[own]] = records["numbers"][own, : table.shape[1]]
        if actor == CHARACTER:
            table = table[np.maximum.accumulate(latest[actor])]
        if is_part:
            parts[actor][name] = Track(table[:, :3], table[:, 3:])
        else:
            channels[actor][name] = table[:, 0]
    kept = [actor for actor in parts if actor in (CHARACTER, PROPS) or "head" in parts[actor]]
    return time, {actor: Actor(parts[actor], channels[actor]) for actor in kept}
