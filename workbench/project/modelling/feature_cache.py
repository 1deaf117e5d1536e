"""Features, computed once. The whole process shares one cache, as running a notebook's cell again
opens its project again."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable

import numpy as np

_MOST_BYTES = 500_000_000
Entry = tuple[np.ndarray, np.ndarray]


class _Cache:
    """Keeps the most recently used, up to a size."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, Entry] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Entry]) -> Entry:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key]
        entry = compute()
        with self._lock:
            self._bytes += 0 if key in self._entries else entry[0].nbytes
            self._entries[key] = entry
            while self._bytes > _MOST_BYTES:
                self._bytes -= self._entries.popitem(last=False)[1][0].nbytes
        return entry

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._bytes = 0


_CACHE = _Cache()
cached_features, clear_cached_features = _CACHE.get, _CACHE.clear
