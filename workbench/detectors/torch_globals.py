"""Sets torch's process-wide seed and thread count for one training, and puts them back after."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

_GENERATOR_LOCK = threading.RLock()
_THREAD_COUNT_LOCK = threading.Lock()
_SAVED_THREAD_COUNTS: list[int] = []


@contextmanager
def torch_seeded(seed: int) -> Iterator[None]:
    """Seed torch's global random generator, and restore its state afterwards."""
    with _GENERATOR_LOCK, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


@contextmanager
def seeded(generator: np.random.Generator) -> Iterator[None]:
    """Seed the global random generators from `generator`, and restore their states afterwards.

    The libraries draw from those of Python, NumPy and torch, which the user may be relying on.
    """
    legacy, seed = np.random.mtrand._rand, int(generator.integers(2**32))
    with torch_seeded(seed):
        states = random.getstate(), legacy.get_state()
        random.seed(seed)
        legacy.seed(seed)
        try:
            yield
        finally:
            random.setstate(states[0])
            legacy.set_state(states[1])


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit torch to one thread, and restore its thread count afterwards.

    The matrices are small, so a second thread is no faster, and it changes the result. torch keeps
    a count for each thread, but starts a new thread from whatever was last set. So the count to
    restore is read only while no training is under way.
    """
    with _THREAD_COUNT_LOCK:
        now = torch.get_num_threads()
        _SAVED_THREAD_COUNTS.append(_SAVED_THREAD_COUNTS[0] if _SAVED_THREAD_COUNTS else now)
        torch.set_num_threads(1)
    try:
        yield
    finally:
        with _THREAD_COUNT_LOCK:
            torch.set_num_threads(_SAVED_THREAD_COUNTS.pop())
