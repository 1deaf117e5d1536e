"""Keeps computed features, and the examples and scores made from them, to make each only once.

The features that were used last stay in memory, and the others move to a temporary file. The whole
process shares one cache, because running a notebook's cell again opens its project again.
"""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from workbench.features.compact import CompactFeatures
from workbench.features.feature_set import recent_features
from workbench.features.mirroring import Mirror
from workbench.project.modelling.feature_file import FeatureFile, TrackedFeatures

T = TypeVar("T")

FEATURE_BYTES = 150_000_000
SAMPLE_BYTES = 150_000_000
"""The memory for the rows that trainings picked. A retraining picks mostly the same ones."""
EXAMPLE_TABLES = 6
"""Examples are kept for this many pairs of an attitude and a feature set."""
SCORE_TABLES = 64
"""The examples' scores are kept for this many models."""
_SAMPLE_OVERHEAD_BYTES = 400


class _RecentlyUsed(Generic[T]):
    """Values by key, of which those that were used least recently are dropped to make room."""

    def __init__(self) -> None:
        self._items: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._size = 0

    def __contains__(self, key: Hashable) -> bool:
        return key in self._items

    def get(self, key: Hashable) -> T | None:
        """Return the value under `key`, or None."""
        if (item := self._items.get(key)) is None:
            return None
        self._items.move_to_end(key)
        return item[0]

    def add(self, key: Hashable, value: T, size: int, limit: int) -> list[tuple[Hashable, T]]:
        """Keep a value. Drop others until the sizes sum to at most `limit`, and return those."""
        self._size += size - self._items.pop(key, (value, 0))[1]
        self._items[key], dropped = (value, size), []
        while self._size > limit and len(self._items) > 1:
            oldest, (its_value, its_size) = self._items.popitem(last=False)
            self._size -= its_size
            dropped.append((oldest, its_value))
        return dropped

    def get_or_add(self, key: Hashable, new: T, most: int) -> T:
        """Return the value under `key`, or else keep `new` as one of at `most` values."""
        if (known := self.get(key)) is not None:
            return known
        self.add(key, new, 1, most)
        return new


class _Cache:
    """Everything that is kept. Clearing replaces it, so work that is under way adds nothing."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.features = _RecentlyUsed[TrackedFeatures]()
        self.samples = _RecentlyUsed[np.ndarray]()
        self.examples = _RecentlyUsed[dict[Any, Any]]()
        self.scores = _RecentlyUsed[WeakKeyDictionary[Any, Any]]()
        self.file = FeatureFile()


_cache = _Cache()


@dataclass(frozen=True, eq=False)
class CachedFeatures:
    """A `FeatureSource` that reads from the cache, and calls `compute` if the cache lacks `key`.

    It keeps to the cache that it was made with, so work that is under way can finish after an
    erasure, and leaves nothing in the new cache.
    """

    key: Hashable
    compute: Callable[[], TrackedFeatures]
    _cache: _Cache = field(default_factory=lambda: _cache)

    def __reduce__(self) -> tuple[Any, ...]:
        """Send another process the features themselves, as it may not have the project."""
        features = self.compact()
        return CompactFeatures, (features.stored, features.skipped)

    @property
    def is_cached(self) -> bool:
        """Whether the features are in memory or on disk just now."""
        return self.key in self._cache.features or self.key in self._cache.file

    def with_tracked(self) -> TrackedFeatures:
        """Return the features, and whether the head is tracked [frames]. Both are read-only."""
        cache = self._cache
        with cache.lock:
            if entry := cache.features.get(self.key):
                return entry
            entry = cache.file.entry(self.key)
        features, tracked = entry = entry or self.compute()
        features.stored.flags.writeable = tracked.flags.writeable = False
        size = features.stored.nbytes + tracked.nbytes
        with cache.lock:
            dropped = cache.features.add(self.key, entry, size, FEATURE_BYTES)
            for key, older in dropped if cache is _cache else ():
                cache.file.add(key, older)
        return entry

    def compact(self) -> CompactFeatures:
        """Return the features of the whole recording."""
        return self.with_tracked()[0]

    def rows(self, frames: np.ndarray, mirror: Mirror | None = None) -> np.ndarray:
        """Return the features of `frames`, or their mirror image, as read-only [frames, features].

        The answer is kept. If the features are on disk, only the blocks with these frames are read.
        """
        cache, asked = self._cache, frames.tobytes()
        sample = self.key, mirror, asked
        with cache.lock:
            if (rows := cache.samples.get(sample)) is not None:
                return rows
            if self.key not in cache.features:
                rows = cache.file.rows(self.key, frames)
        rows = self.compact().rows(frames) if rows is None else rows
        rows = mirror(rows) if mirror else rows
        rows.flags.writeable = False
        with cache.lock:
            size = rows.nbytes + len(asked) + _SAMPLE_OVERHEAD_BYTES
            cache.samples.add(sample, rows, size, SAMPLE_BYTES)
        return rows


def example_table(key: Hashable) -> dict[Any, Any]:
    """Return the dict in which to keep examples under `key`. It is empty at first."""
    cache = _cache
    with cache.lock:
        return cache.examples.get_or_add(key, {}, EXAMPLE_TABLES)


def score_table(key: Hashable) -> WeakKeyDictionary[Any, Any]:
    """Return the dict in which to keep one model's scores, by example. It is empty at first."""
    cache = _cache
    with cache.lock:
        return cache.scores.get_or_add(key, WeakKeyDictionary(), SCORE_TABLES)


def clear_cached_features() -> None:
    """Drop all that is kept of every project, from memory and from the disk."""
    global _cache
    old, _cache = _cache, _Cache()
    recent_features.cache_clear()
    with old.lock:
        old.file.clear()
        # The examples refer back to the cache, and would keep it in memory.
        old.examples = _RecentlyUsed()


def _leave_file_to_parent() -> None:
    """Give a forked process a file of its own, since two that wrote to one would corrupt it."""
    _cache.lock = threading.Lock()
    _cache.file.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_file_to_parent)
