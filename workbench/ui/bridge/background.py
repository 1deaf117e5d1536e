"""The one way to run work without holding up the page, and to put its failure into words."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from workbench.errors import Cancelled, WorkbenchError
from workbench.progress import Progress, Update

Work = Callable[[Progress], None]
_REPORT_SECONDS = 0.08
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


def outcome(error: Exception) -> dict[str, Any]:
    """How a job ended badly, for the page."""
    return {"cancelled": True} if isinstance(error, Cancelled) else {"problem": explained(error)}


def throttled(progress: Progress) -> Progress:
    """Passes on no more updates than a page can use."""
    last = 0.0

    def report(update: Update) -> None:
        nonlocal last
        if time.monotonic() - last > _REPORT_SECONDS:
            last = time.monotonic()
            progress(update)

    return report


def repeat(call: Callable[[], None], seconds: float) -> Callable[[], None]:
    """Calls `call` at intervals, on a thread of its own, even if it fails. Gives a way to stop."""
    stopped = threading.Event()

    def run() -> None:
        failed = False
        while not stopped.wait(seconds):
            try:
                call()
            except Exception as error:
                failed = failed or bool(explained(error))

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


class BackgroundTask:
    """Work that a page starts and watches. Starting it again cancels what was under way.

    `show` is given its state: `busy`, with a `task` and `fraction`, or else any `outcome`.
    """

    def __init__(self, show: Callable[[dict[str, Any]], None]) -> None:
        self._show = show
        self._worker = Worker()
        self._lock = threading.Lock()
        self._latest: Job | None = None

    def start(self, work: Work) -> None:
        def show(state: dict[str, Any]) -> None:
            with self._lock:
                if self._latest is job:
                    self._show(state)

        def report(update: Update) -> None:
            show({"busy": True, "task": update.task, "fraction": update.fraction})

        def ended(error: Exception | None) -> None:
            show({"busy": False, **(outcome(error) if error else {})})

        self.cancel()
        job = self._latest = Job(work, throttled(report), ended)
        report(Update("Starting", 0))
        self._worker.add(job)

    def cancel(self) -> None:
        self._worker.cancel_all()

    def reset(self, problem: str = "") -> None:
        """Cancel what is under way, and show `problem` or nothing, whatever the work ends with."""
        self.cancel()
        with self._lock:
            self._latest = None
            self._show({"busy": False} | ({"problem": problem} if problem else {}))
