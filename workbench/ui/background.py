"""The one way to run work without holding up the page, and to put its failure into words."""

import logging
import threading
from collections import deque
from collections.abc import Callable

from workbench.errors import Cancelled, WorkbenchError
from workbench.progress import Progress, Update

Work = Callable[[Progress], None]
_log = logging.getLogger("workbench")


def explained(error: Exception) -> str:
    """What to show for an error. One that is no fault of the user's is logged in full as well."""
    if isinstance(error, WorkbenchError):
        return str(error)
    _log.error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error}). Saved labels are safe."


class Job:
    """`work` gets a progress callback, which is also where a cancelled job is stopped.

    `ended` is always called: with None, with `Cancelled`, or with whatever went wrong.
    """

    def __init__(
        self, work: Work, progress: Progress, ended: Callable[[Exception | None], None]
    ) -> None:
        self._work = work
        self._progress = progress
        self._ended = ended
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def run(self) -> None:
        try:
            self._check()
            self._work(self._report)
        except Exception as error:
            self._ended(error)
        else:
            self._ended(None)

    def _check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled("Cancelled.")

    def _report(self, update: Update) -> None:
        self._check()
        self._progress(update)


def repeat(call: Callable[[], None], seconds: float) -> Callable[[], None]:
    """Calls `call` at intervals, on a thread of its own. Gives a way to stop."""
    stopped = threading.Event()

    def run() -> None:
        while not stopped.wait(seconds):
            call()

    threading.Thread(target=run, name="workbench-repeat", daemon=True).start()
    return stopped.set


class Worker:
    """Runs jobs one at a time, in order, on a thread that lasts only while there are any."""

    def __init__(self) -> None:
        self._jobs: deque[Job] = deque()
        self._changed = threading.Condition()

    def add(self, job: Job) -> Job:
        with self._changed:
            self._jobs.append(job)
            if len(self._jobs) == 1:
                threading.Thread(target=self._drain, name="workbench-work", daemon=True).start()
        return job

    def cancel_all(self) -> None:
        with self._changed:
            for job in self._jobs:
                job.cancel()

    def wait(self, seconds: float | None = None) -> bool:
        """Block until nothing is left to do. False if that took longer than `seconds`."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._jobs, seconds)

    def _drain(self) -> None:
        while True:
            try:
                self._jobs[0].run()
            except Exception as error:
                explained(error)
            with self._changed:
                self._jobs.popleft()
                if not self._jobs:
                    self._changed.notify_all()
                    return
