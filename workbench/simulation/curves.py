"""Smooth curves and random signals over frames, from which all the simulated motion is built."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

RATE = 10
"""The simulators make this many frames a second."""


def frame(seconds: float) -> int:
    """Return the number of the frame nearest to `seconds`, or 0 for a negative time."""
    return max(0, round(seconds * RATE))


def between(start: float, end: float) -> slice:
    """Return the slice of frames from `start` up to `end`, which are in seconds."""
    return slice(frame(start), frame(end))


def runs(values: np.ndarray) -> list[tuple[int, int]]:
    """Return the first frame and the end of each stretch in which `values` [frames] is constant."""
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return list(pairwise(edges))


def smooth(values: np.ndarray, seconds: float) -> np.ndarray:
    """Blur `values` [frames, ...] over time, so that a jump takes about 4 x `seconds`."""
    return gaussian_filter1d(values.astype(float), seconds * RATE, axis=0, mode="nearest")


def drift(rng: np.random.Generator, shape: int | tuple[int, int], seconds: float) -> np.ndarray:
    """Return noise that changes over about `seconds`, with a deviation near 1 and a limit of 2."""
    width = seconds * RATE
    noise = gaussian_filter1d(rng.standard_normal(shape), width, axis=0, mode="wrap", truncate=3)
    return 2 * np.tanh(noise * np.sqrt(2 * np.sqrt(np.pi) * width) / 2)


def wave(rng: np.random.Generator, frames: int, hertz: float | np.ndarray) -> np.ndarray:
    """Return a sine wave [frames] whose frequency varies around `hertz`, as a person's does."""
    return np.sin(np.cumsum(2 * np.pi * hertz / RATE * (1 + 0.15 * drift(rng, frames, 1.0))))


def blend(values: np.ndarray, target: np.ndarray, start: int, end: int, ramp: float) -> None:
    """Ease `values` [frames, n] to `target` ([n] or [frames, n]) and back again, in place.

    They equal the target from frame `start` to frame `end`, and each ease takes `ramp` seconds.
    """
    width = frame(ramp)
    where = slice(max(0, start - width), min(len(values), end + width + 1))
    at = np.arange(where.start, where.stop)
    rise = np.clip(np.minimum(at - start, end - at) / width + 1, 0, 1)
    weight = (rise * rise * (3 - 2 * rise))[:, None]
    values[where] += weight * ((target if target.ndim == 1 else target[where]) - values[where])


def bouts(rng: np.random.Generator, frames: int, gap: float, length: float) -> np.ndarray:
    """Return a mask [frames] that is true for about `length` seconds, about `gap` seconds apart."""
    active = np.zeros(frames, dtype=bool)
    time = rng.uniform(0, 1.5 * gap)
    while time * RATE < frames:
        end = time + length * rng.uniform(0.5, 1.5)
        active[between(time, end)] = True
        time = end + gap * rng.gamma(2, 0.5)
    return active
