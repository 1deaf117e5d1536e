"""The only operations by which a feature can remember. Each uses a fixed part of one state."""

from functools import lru_cache
from typing import Protocol

import numpy as np

Array = np.ndarray
"""An array [frames, columns]. During export it is a `Traced`, which records what is done to it."""
_BLOCK_FRAMES = 32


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

    def peak(self, values: Array, keep: float) -> Array:
        """Take a running maximum that slowly forgets.

        Args:
            values: An array [frames, columns], with no negative number.
            keep: The share of the previous result that each frame keeps, from 0 to 1.

        Returns:
            The larger of the values and `keep` times the previous result.
        """

    def linear(self, values: Array, transition: np.ndarray, gain: np.ndarray) -> Array:
        """Run the same linear recurrence on each column, starting from 0.

        Args:
            values: An array [frames, columns].
            transition: The matrix [terms, terms] by which each frame multiplies a column's state.
            gain: What a value of 1 then adds to that state, [terms].

        Returns:
            The states [frames, terms * columns], with every column's first term first.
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

    def peak(self, values: Array, keep: float) -> Array:
        """Return the running maximum of `values`, which shrinks by `keep` on each frame."""
        logs = np.log(np.maximum(np.vstack([self._take(values), values]), 1e-30))
        decay = np.arange(len(logs))[:, None] * np.log(keep)
        peaks = np.exp(np.maximum.accumulate(logs - decay) + decay)[1:]
        self._next.append(peaks[-1])
        return peaks

    def linear(self, values: Array, transition: np.ndarray, gain: np.ndarray) -> Array:
        """Return the states of a linear recurrence on each column of `values`."""
        terms, (frames, columns) = len(gain), values.shape
        from_state, from_values = _block_matrices(transition.tobytes(), gain.tobytes())
        state = self._take(values, terms).reshape(terms, columns)
        states = np.empty((frames * terms, columns))
        for first in range(0, frames, _BLOCK_FRAMES):
            block = values[first : first + _BLOCK_FRAMES]
            own = states[first * terms : (first + _BLOCK_FRAMES) * terms]
            np.matmul(from_values[: len(own), : len(block)], block, out=own)
            own += from_state[: len(own)] @ state
            state = own[-terms:]
        self._next.append(state.flatten())
        return states.reshape(frames, -1)

    def _take(self, values: Array, each: int = 1) -> np.ndarray:
        """Return the next unused part of the starting state, with `each` numbers for a column."""
        size = each * values.shape[1]
        first, self._used = self._used, self._used + size
        return np.zeros(size) if self._state is None else self._state[first : self._used]


class JumpMemory(ArrayMemory):
    """A memory that takes one frame, and acts as if it were the last of `frames` equal ones."""

    def __init__(self, state: np.ndarray, frames: int) -> None:
        super().__init__(state)
        self._frames = frames

    def previous(self, values: Array) -> Array:
        """Return `values`, which have not changed unless there is only one frame."""
        before = super().previous(values)
        return before if self._frames == 1 else values

    def fade(self, values: Array, keep: float) -> Array:
        """Return the exponential moving average on the last frame."""
        return super().fade(values, keep**self._frames)

    def peak(self, values: Array, keep: float) -> Array:
        """Return the running maximum on the last frame."""
        return super().peak(values, max(keep**self._frames, np.finfo(float).tiny))

    def linear(self, values: Array, transition: np.ndarray, gain: np.ndarray) -> Array:
        """Return the recurrence's states on the last frame."""
        # With the constant input as a further term of the state, many frames are a matrix power.
        step = np.block([[transition, gain[:, None]], [np.zeros(len(gain)), 1]])
        start = self._take(values, len(gain)).reshape(len(gain), -1)
        end = np.linalg.matrix_power(step, self._frames)[:-1] @ np.vstack([start, values])
        self._next.append(end.flatten())
        return end.reshape(1, -1)


@lru_cache(64)
def _block_matrices(transition: bytes, gain: bytes) -> tuple[np.ndarray, np.ndarray]:
    """Return the matrices that advance a linear recurrence by a whole block of frames.

    Both give the block's states [frames * terms]. One takes the state before it, and the other its
    values. The arguments are the bytes of `linear`'s, so that the result can be cached.
    """
    response = np.frombuffer(gain)
    terms = len(response)
    step = np.frombuffer(transition).reshape(terms, terms)
    powers = [np.linalg.matrix_power(step, n) for n in range(_BLOCK_FRAMES + 1)]
    impulse = np.concatenate([power @ response for power in powers[:-1]])
    from_values = np.zeros((len(impulse), _BLOCK_FRAMES))
    for frame in range(_BLOCK_FRAMES):
        from_values[frame * terms :, frame] = impulse[: len(impulse) - frame * terms]
    return np.vstack(powers[1:]), from_values
