"""The only ways for a feature to remember. Each takes a fixed share of one state vector."""

from typing import Protocol

import numpy as np

Array = np.ndarray
"""[frames, columns]. During export it is a stand-in that records what is done to it."""


class Memory(Protocol):
    def previous(self, values: Array) -> Array:
        """`values` one frame ago, and 0 on the first frame."""

    def hold(self, values: Array, known: Array) -> Array:
        """`values` from the latest frame on which `known` [frames, 1] was 1, and 0 before any."""

    def fade(self, values: Array, keep: float) -> Array:
        """`keep` of the last result plus `1 - keep` of `values`, starting from 0."""


class ArrayMemory:
    """Runs any number of frames at once, from `state` (None at the start of a recording)."""

    def __init__(self, state: np.ndarray | None = None) -> None:
        self._state = state
        self._used = 0
        self._next: list[np.ndarray] = []

    @property
    def state(self) -> np.ndarray:
        """What to start from for the frames that follow."""
        return np.concatenate([np.zeros(0), *self._next])

    def previous(self, values: Array) -> Array:
        start = self._take(values)
        self._next.append(values[-1])
        return np.vstack([start, values[:-1]])

    def hold(self, values: Array, known: Array) -> Array:
        start = self._take(values)
        rows = np.where(known[:, 0] > 0.5, np.arange(1, len(values) + 1), 0)
        held = np.vstack([start, values])[np.maximum.accumulate(rows)]
        self._next.append(held[-1])
        return held

    def fade(self, values: Array, keep: float) -> Array:
        faded = values * (1 - keep)
        faded[0] += keep * self._take(values)
        # A doubling scan: SciPy's `lfilter` gives the same, but takes longer to import than a
        # whole study takes to filter.
        reach = 1
        while reach < len(faded) and keep**reach > 1e-12:
            faded[reach:] += keep**reach * faded[:-reach]
            reach *= 2
        self._next.append(faded[-1])
        return faded

    def _take(self, values: Array) -> np.ndarray:
        first, self._used = self._used, self._used + values.shape[1]
        return np.zeros(values.shape[1]) if self._state is None else self._state[first : self._used]
