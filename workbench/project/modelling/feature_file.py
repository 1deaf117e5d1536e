"""Keeps computed features that do not fit in memory in a temporary file.

The file has no name, so the system deletes it when the process ends, however it ends. It is read
and not mapped, because mapped pages count as the process's memory.
"""

import shutil
import tempfile
from collections.abc import Hashable
from contextlib import suppress
from itertools import pairwise
from typing import IO, NamedTuple

import numpy as np

from workbench.features.compact import CompactFeatures, stored_rows

TrackedFeatures = tuple[CompactFeatures, np.ndarray]
"""A person's features, and whether their head is tracked [frames]."""

MAX_BYTES = 16_000_000_000
"""The file is emptied when it reaches this size, as much of it is then no longer in use."""
_FREE_BYTES = 1_000_000_000
"""This much of the disk is left free, since the project may need to be saved on it."""
_BLOCK_BYTES = 250_000


class _Place(NamedTuple):
    """Where one person's stored features are in the file. Their `tracked` array follows them."""

    offset: int
    shape: tuple[int, ...]
    skipped: np.ndarray
    frames: int


class FeatureFile:
    """Features on disk, by key. A failure of the disk only loses them. It is not thread-safe."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._places: dict[Hashable, _Place] = {}
        self._size = 0

    def __contains__(self, key: Hashable) -> bool:
        return key in self._places

    def add(self, key: Hashable, entry: TrackedFeatures) -> None:
        """Write an entry, unless it is there already or the disk has no room for it."""
        if key in self._places:
            return
        features, tracked = entry
        size = features.stored.nbytes + tracked.nbytes
        if self._size + size > MAX_BYTES:
            self.clear()
        with suppress(OSError):
            if shutil.disk_usage(tempfile.gettempdir()).free < size + _FREE_BYTES:
                return
            self._file = self._file or tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            self._file.seek(self._size)
            if self._file.write(features.stored.data) + self._file.write(tracked.data) == size:
                shape = features.stored.shape
                self._places[key] = _Place(self._size, shape, features.skipped, len(tracked))
                self._size += size

    def entry(self, key: Hashable) -> TrackedFeatures | None:
        """Read a whole entry, or return None if it is not there or cannot be read."""
        if place := self._places.get(key):
            with suppress(OSError):
                stored = self._read_rows(place, 0, place.shape[0])
                tracked = np.frombuffer(
                    self._read(place.offset + stored.nbytes, place.frames), bool
                )
                return CompactFeatures(stored, place.skipped), tracked
        return None

    def rows(self, key: Hashable, frames: np.ndarray) -> np.ndarray | None:
        """Read the features of some frames, a block at a time, or return None as `entry` does."""
        place = self._places.get(key)
        if not place or not len(frames) or frames.min() < 0 or frames.max() >= place.frames:
            return None
        wanted = stored_rows(place.skipped, frames)
        rows = np.empty((len(wanted), place.shape[1]), dtype=np.float32)
        blocks = wanted * rows[0].nbytes // _BLOCK_BYTES
        with suppress(OSError):
            for start, stop in pairwise([0, *np.flatnonzero(np.diff(blocks)) + 1, len(rows)]):
                own = wanted[start:stop]
                first, last = int(own.min()), int(own.max())
                rows[start:stop] = self._read_rows(place, first, last + 1)[own - first]
            return rows
        return None

    def clear(self) -> None:
        """Delete the file and everything in it."""
        file, self._file, self._places, self._size = self._file, None, {}, 0
        if file:
            with suppress(OSError):
                file.close()

    def _read_rows(self, place: _Place, first: int, stop: int) -> np.ndarray:
        row_bytes = place.shape[1] * np.dtype(np.float32).itemsize
        data = self._read(place.offset + first * row_bytes, (stop - first) * row_bytes)
        return np.frombuffer(data, np.float32).reshape(-1, place.shape[1])

    def _read(self, offset: int, size: int) -> bytes:
        assert self._file
        self._file.seek(offset)
        if len(data := self._file.read(size)) != size:
            raise OSError("The temporary file of features is shorter than what was written.")
        return data
