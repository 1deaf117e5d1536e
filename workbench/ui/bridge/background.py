"""Background threads for slow work, so that the page stays responsive, and their error messages."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from workbench.errors import Cancelled, InputError, WorkbenchError
from workbench.progress import Progress, Update

Work = Callable[[Progress], None]
_REPORT_SECONDS = 0.08
_log = logging.getLogger("workbench")


class TaskStatus(TypedDict):
    """The progress of background work while it is busy, and afterwards whether it failed."""

    busy: bool
    task: NotRequired[str]
    fraction: NotRequired[float]
    problem: NotRequired[str]
    cancelled: NotRequired[bool]


IDLE: TaskStatus = {"busy": False}


def error_message(error: Exception) -> str:
    """Return the text to show for an error. An unexpected error is also logged in full."""
    if isinstance(error, WorkbenchError):
        return str(error)
    _log.error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error}). Saved labels are safe."


@dataclass(eq=False)
class Job:
    """One piece of work for a `Worker`, which can be cancelled.

    Attributes:
        work: The function to run. It is given a progress callback, which raises `Cancelled` once
            the job has been cancelled.
        progress: Receives the work's progress reports.
        ended: Is always called at the end: with None, with `Cancelled`, or with the work's error.
    """

    work: Work
    progress: Progress
    ended: Callable[[Exception | None], None]
    _cancelled: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        """Make the work stop at its next progress report, or not start at all."""
        self._cancelled.set()

    def run(self) -> None:
        """Do the work on the calling thread, and report how it ended."""
        try:
            self._raise_if_cancelled()
            self.work(self._report)
        except Exception as error:
            self.ended(error)
        else:
            self.ended(None)

    def _raise_if_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled("Cancelled.")

    def _report(self, update: Update) -> None:
        self._raise_if_cancelled()
        self.progress(update)


def final_status(error: Exception | None) -> TaskStatus:
    """Return the status of a job that ended with `error`, which is None if it succeeded."""
    if isinstance(error, Cancelled):
        return {"busy": False, "cancelled": True}
    return {"busy": False, "problem": error_message(error)} if error else IDLE


def throttled(progress: Progress) -> Progress:
    """Return a callback that passes on about twelve updates a second, and drops the others."""
    last = 0.0

    def report(update: Update) -> None:
        nonlocal last
        if time.monotonic() - last > _REPORT_SECONDS:
            last = time.monotonic()
            progress(update)

    return report


def repeat(call: Callable[[], None], seconds: float) -> Callable[[], None]:
    """Call `call` every `seconds` on a new thread, and return a function that stops this.

    The calls go on after a failure. Only the first failure is logged, and only if it is unexpected.
    """
    stopped = threading.Event()

    def run() -> None:
        failed = False
        while not stopped.wait(seconds):
            try:
                call()
            except Exception as error:
                failed = failed or bool(error_message(error))

    threading.Thread(target=run, name="workbench-repeat", daemon=True).start()
    return stopped.set


class Worker:
    """A queue of jobs that run one at a time, on a thread that exists only while there are any."""

    def __init__(self) -> None:
        self._jobs: deque[Job] = deque()
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    def add(self, job: Job) -> None:
        """Queue a job, and start the thread if it is not running."""
        with self._changed:
            self._jobs.append(job)
            if len(self._jobs) == 1:
                self._thread = threading.Thread(
                    target=self._run_jobs, name="workbench-work", daemon=True
                )
                self._thread.start()

    def cancel_all(self) -> None:
        """Cancel the running job and all that are waiting."""
        with self._changed:
            for job in self._jobs:
                job.cancel()

    def wait(self, seconds: float | None = None) -> bool:
        """Block until no job is left. Return False if that takes longer than `seconds`."""
        if threading.current_thread() is self._thread:
            raise InputError("An observer cannot wait for training, since training waits for it.")
        with self._changed:
            return self._changed.wait_for(lambda: not self._jobs, seconds)

    def _run_jobs(self) -> None:
        while True:
            try:
                self._jobs[0].run()
            except Exception as error:
                error_message(error)  # This logs it, and the next job must still run.
            with self._changed:
                self._jobs.popleft()
                if not self._jobs:
                    self._changed.notify_all()
                    return


class BackgroundTask:
    """Work that a page starts and watches. Starting it again cancels the run under way.

    `show` is called with each new status of the latest run.
    """

    def __init__(self, show: Callable[[TaskStatus], None]) -> None:
        self._show = show
        self._worker = Worker()
        self._lock = threading.Lock()
        self._latest: Job | None = None

    def start(self, work: Work) -> None:
        """Cancel any earlier run, and run `work` in the background once that has stopped."""

        def show(status: TaskStatus) -> None:
            with self._lock:
                if self._latest is job:
                    self._show(status)

        def report(update: Update) -> None:
            show({"busy": True, "task": update.task, "fraction": update.fraction})

        self.cancel()
        job = self._latest = Job(work, throttled(report), lambda error: show(final_status(error)))
        report(Update("Starting", 0))
        self._worker.add(job)

    def cancel(self) -> None:
        """Stop the work at its next progress report. The status then says it was cancelled."""
        self._worker.cancel_all()

    def reset(self, problem: str = "") -> None:
        """Cancel the work, and show `problem` or nothing, however the work then ends."""
        self.cancel()
        with self._lock:
            self._latest = None
            self._show({"busy": False, "problem": problem} if problem else IDLE)
