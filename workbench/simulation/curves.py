"""Smooth curves over frames, from which all the simulated motion is built."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

RATE = 10
"""Frames a second."""


def frame(seconds: float) -> int:
    return max(0, round(seconds * RATE))


def between(start: float, end: float) -> slice:
    """The frames from `start` up to `end`, in seconds."""
    return slice(frame(start), frame(end))


def runs(values: np.ndarray) -> list[tuple[int, int]]:
    """The first frame and the end of each stretch over which `values` [frames] stays the same."""
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return list(pairwise(edges))


def smooth(values: np.ndarray, seconds: float) -> np.ndarray:
    """Blur [frames, ...] over time. A jump becomes a movement that lasts about 4 x `seconds`."""
    return gaussian_filter1d(values.astype(float), seconds * RATE, axis=0, mode="nearest")


def drift(rng: np.random.Generator, shape: int | tuple[int, int], seconds: float) -> np.ndarray:
    """Noise that wanders over about `seconds`, with a spread near 1 and never beyond 2."""
    width = seconds * RATE
    noise = gaussian_filter1d(rng.standard_normal(shape), width, axis=0, mode="wrap", truncate=3)
    return 2 * np.tanh(noise * np.sqrt(2 * np.sqrt(np.pi) * width) / 2)


def wave(rng: np.random.Generator, frames: int, hertz: float | np.ndarray) -> np.ndarray:
    """[frames] of a sine whose pace wavers, as a person's rhythm does."""
    return np.sin(np.cumsum(2 * np.pi * hertz / RATE * (1 + 0.15 * drift(rng, frames, 1.0))))


def swell(frames: int, start: int, end: int, ramp: float) -> tuple[slice, np.ndarray]:
    """A weight that is exactly 1 from frame `start` to `end` and eases to 0 over `ramp` seconds.

    Returns the frames that it touches, and its value at each as a column.
    """
    width = frame(ramp)
    where = slice(max(0, start - width), min(frames, end + width + 1))
    at = np.arange(where.start, where.stop)
    rise = np.clip(np.minimum(at - start, end - at) / width + 1, 0, 1)
    return where, (rise * rise * (3 - 2 * rise))[:, None]


def blend(values: np.ndarray, target: np.ndarray, start: int, end: int, ramp: float) -> None:
    """Ease `values` [frames, n], in place, to `target` ([n] or [frames, n]) and back again."""
    where, weight = swell(len(values), start, end, ramp)
    values[where] += weight * ((target if target.ndim == 1 else target[where]) - values[where])


def bouts(rng: np.random.Generator, frames: int, gap: float, length: float) -> np.ndarray:
    """[frames], true for about `length` seconds at a time, with about `gap` seconds between."""
    active = np.zeros(frames, dtype=bool)
    time = rng.uniform(0, 1.5 * gap)
    while time * RATE < frames:
        end = time + length * rng.uniform(0.5, 1.5)
        active[between(time, end)] = True
        time = end + gap * rng.gamma(2, 0.5)
    return active
