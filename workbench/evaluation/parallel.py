"""Runs folds side by side, through joblib or on a Dask cluster, with progress and a way to stop."""

import tempfile
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from numbers import Integral
from operator import call
from pathlib import Path
from pickle import PicklingError
from typing import Any, Generic, TypeVar

import numpy as np

from workbench.errors import Cancelled, InputError, TrainingError, WorkbenchError
from workbench.progress import Progress, Update, silent

T = TypeVar("T")
Work = Callable[[Progress], T]
Report = Callable[[Sequence[float]], None]
"""A function that takes the fraction done of each task."""

_DEFAULT_MAX_PROCESSES = 4
"""The default is low because each process holds its own torch and its own copy of the features."""
_POLL_SECONDS = 0.1
_CONNECT_SECONDS = 10
_SLOW_TASK_WEIGHT = 10


@dataclass(frozen=True)
class Task(Generic[T]):
    """A piece of work, which is `slow` if it is worth starting another process for."""

    work: Work[T]
    slow: bool = False


@dataclass(frozen=True)
class Workers:
    """Where to run tasks: in `jobs` local processes, or on the Dask cluster at `scheduler`.

    With neither, processes are started only if there are slow tasks, as starting them takes
    seconds.
    """

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, Integral) and self.jobs >= 1):
            raise InputError(f"jobs must be a whole number from 1 (found {self.jobs!r}).")
        if self.jobs is not None and self.scheduler is not None:
            raise InputError("Give jobs or a scheduler, not both. A cluster has its own workers.")

    def run(self, tasks: Sequence[Task[T]], title: str, progress: Progress) -> list[T]:
        """Run the tasks, and return their results in order. If `progress` raises, they all stop."""
        from joblib import cpu_count

        if not tasks:
            return []
        # Slow tasks go first, so that none is left to run alone at the end.
        order = sorted(range(len(tasks)), key=lambda index: not tasks[index].slow)
        works = [tasks[index].work for index in order]
        weights = [_SLOW_TASK_WEIGHT if tasks[index].slow else 1 for index in order]

        def report(fractions: Sequence[float]) -> None:
            progress(Update(title, float(np.average(fractions, weights=weights))))

        if self.scheduler is not None:
            results = _run_on_cluster(works, self.scheduler, report)
        else:
            default = min(cpu_count(), _DEFAULT_MAX_PROCESSES) if tasks[order[0]].slow else 1
            jobs = min(self.jobs or default, len(tasks), 2 * cpu_count())
            results = _run_locally(works, jobs, report)
        return [results[order.index(index)] for index in range(len(tasks))]


def _run_locally(works: Sequence[Work[T]], jobs: int, report: Report) -> list[T]:
    """Run the work in `jobs` processes through joblib, or in this process if `jobs` is 1."""
    from joblib import Parallel, delayed
    from joblib.externals.loky import BrokenProcessPool

    parallel = Parallel(jobs, backend="loky", batch_size=1, max_nbytes=None)
    # joblib blocks until the tasks end, so it gets a thread, and this one stays free to cancel.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        ThreadPoolExecutor(1, "workbench-folds") as thread,
    ):
        files = _ProgressFiles(Path(folder), len(works))
        outcome = thread.submit(parallel, [delayed(files.run_task)(*w) for w in enumerate(works)])
        try:
            while not wait([outcome], _POLL_SECONDS).done:
                report(files.fractions())
            results = list(outcome.result())
        except BrokenProcessPool:
            raise TrainingError(
                "A process that was training a fold died, perhaps for lack of memory. "
                "Try again with one job at a time."
            ) from None
        except PicklingError as error:
            raise TrainingError(
                f"A recipe or its features cannot be sent to another process. Use jobs=1. ({error})"
            ) from error
        finally:
            files.stop()
    if errors := [result for result in results if isinstance(result, Exception)]:
        raise min(errors, key=lambda error: isinstance(error, Cancelled))
    return results


class _ProgressFiles:
    """Files through which other processes report their progress and learn when to stop."""

    def __init__(self, folder: Path, tasks: int) -> None:
        self._fractions, self._stop = folder / "fractions", folder / "stop"
        self._fractions.write_bytes(bytes(tasks))

    def fractions(self) -> list[float]:
        """Return the fraction done of each task. The file holds a byte for each."""
        return [byte / 255 for byte in self._fractions.read_bytes()]

    def stop(self) -> None:
        """Make every task raise `Cancelled` at its next progress report."""
        self._stop.touch()

    def run_task(self, index: int, work: Work[T]) -> T | Exception:
        """Run one task, and return its result or its exception.

        If it raised, joblib would kill its processes, which other comparisons share.
        """
        try:
            self._write_fraction(index, 0)
            return work(lambda update: self._write_fraction(index, update.fraction))
        except Exception as error:
            self.stop()
            if not isinstance(error, WorkbenchError):
                error.add_note(traceback.format_exc())
            return error

    def _write_fraction(self, index: int, fraction: float) -> None:
        if self._stop.exists():
            raise Cancelled("Cancelled.")
        with self._fractions.open("r+b", buffering=0) as file:
            file.seek(index)
            file.write(bytes([int(255 * min(max(fraction, 0), 1))]))


def _run_on_cluster(works: Sequence[Work[T]], address: str, report: Report) -> list[T]:
    """Run the work on a Dask cluster. Closing the client drops the tasks that have not begun.

    This avoids joblib, which cannot cancel, and would work locally if the cluster had one thread.
    """
    with _client(address) as client:
        from distributed import KilledWorker

        futures: list[Any] = []
        for work in works:
            report([0] * len(works))
            [sent] = client.scatter([work], hash=False, direct=False)
            futures.append(client.submit(call, sent, silent, pure=False))
        try:
            while not all(done := [future.done() for future in futures]):
                client.gather([future for future in futures if future.status == "error"])
                report(done)
                time.sleep(_POLL_SECONDS)
            return list(client.gather(futures))
        except (KilledWorker, CancelledError) as error:
            raise TrainingError(f"The Dask cluster at {address} lost a fold: {error}") from error


@contextmanager
def _client(address: str) -> Iterator[Any]:
    """Connect to a Dask scheduler, and check that it has workers with the workbench installed."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A scheduler needs Dask. Install it with: pip install "dask[distributed]"'
        ) from None
    try:
        client = Client(str(address), timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"No Dask scheduler answered at {address!r} ({error}). "
            "An address looks like tcp://HOST:8786."
        ) from None
    with client:
        found = client.run(find_spec, "workbench")
        if not found:
            raise InputError(f"The Dask cluster at {address} has no workers.")
        if lacking := [worker for worker, spec in found.items() if not spec]:
            raise InputError(f"The workbench is not installed on the Dask worker {lacking[0]}.")
        yield client
