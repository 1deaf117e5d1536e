"""The only operations by which a feature can remember. Each uses a fixed part of one state."""

from typing import Protocol

import numpy as np

Array = np.ndarray
"""An array [frames, columns]. During export it is a `Traced`, which records what is done to it."""


class Memory(Protocol):
    """Gives features access to earlier frames."""

    def previous(self, values: Array) -> Array:
        """Delay `values` by one frame.

        Args:
            values: An array [frames, columns].

        Returns:
            The values from the frame before, which are 0 on the first frame.
        """

    def hold(self, values: Array, known: Array) -> Array:
        """Keep the last known values through gaps.

        Args:
            values: An array [frames, columns].
            known: 1 on the frames whose values are valid and otherwise 0, [frames, 1].

        Returns:
            The values from the latest valid frame, which are 0 before there is one.
        """

    def fade(self, values: Array, keep: float) -> Array:
        """Take an exponential moving average that starts from 0.

        Args:
            values: An array [frames, columns].
            keep: The share of the previous result that each frame keeps, from 0 to 1.

        Returns:
            `keep` times the previous result plus `1 - keep` times the values.
        """


class ArrayMemory:
    """A `Memory` for any number of frames at once. `state` is None at the start of a recording."""

    def __init__(self, state: np.ndarray | None = None) -> None:
        self._state = state
        self._used = 0
        self._next: list[np.ndarray] = []

    @property
    def state(self) -> np.ndarray:
        """The state from which to continue with the frames that follow."""
        return np.concatenate([np.zeros(0), *self._next])

    def previous(self, values: Array) -> Array:
        """Return `values` delayed by one frame."""
        start = self._take(values)
        self._next.append(values[-1])
        return np.vstack([start, values[:-1]])

    def hold(self, values: Array, known: Array) -> Array:
        """Return `values` from the latest frame on which `known` was 1."""
        start = self._take(values)
        rows = np.where(known[:, 0] > 0.5, np.arange(1, len(values) + 1), 0)
        held = np.vstack([start, values])[np.maximum.accumulate(rows)]
        self._next.append(held[-1])
        return held

    def fade(self, values: Array, keep: float) -> Array:
        """Return the exponential moving average of `values`."""
        faded = values * (1 - keep)
        faded[0] += keep * self._take(values)
        # SciPy's `lfilter` gives the same as this doubling scan, but takes longer to import than a
        # whole study takes to filter.
        shift = 1
        while shift < len(faded) and keep**shift > 1e-12:
            faded[shift:] += keep**shift * faded[:-shift]
            shift *= 2
        self._next.append(faded[-1])
        return faded

    def _take(self, values: Array) -> np.ndarray:
        """Return the next unused part of the starting state, with a number for each column."""
        first, self._used = self._used, self._used + values.shape[1]
        return np.zeros(values.shape[1]) if self._state is None else self._state[first : self._used]
