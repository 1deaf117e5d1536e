"""Keeps computed features in memory, so that they are computed only once.

The whole process shares one cache, because running a notebook's cell again opens its project again.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable

import numpy as np

_MAX_BYTES = 1_000_000_000
TrackedFeatures = tuple[np.ndarray, np.ndarray]
"""A person's features [frames, features], and whether their head is tracked [frames]."""

_entries: OrderedDict[Hashable, TrackedFeatures] = OrderedDict()
_lock = threading.Lock()


def cached_features(key: Hashable, compute: Callable[[], TrackedFeatures]) -> TrackedFeatures:
    """Return the features kept under `key`, or compute and keep them.

    When the cache is over its size, the features that were used least recently are dropped.
    """
    with _lock:
        if key in _entries:
            _entries.move_to_end(key)
            return _entries[key]
    entry = compute()
    with _lock:
        _entries[key] = entry
        size = sum(features.nbytes for features, _ in _entries.values())
        while size > _MAX_BYTES:
            size -= _entries.popitem(last=False)[1][0].nbytes
    return entry


def is_cached(key: Hashable) -> bool:
    """Return whether features are kept under `key` just now."""
    return key in _entries


def clear_cached_features() -> None:
    """Drop the features of every project from memory."""
    with _lock:
        _entries.clear()
