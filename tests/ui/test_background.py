import threading

from workbench import Cancelled, WorkbenchError
from workbench.progress import Update, silent
from workbench.ui.bridge.background import BackgroundTask, Job, Worker, error_message


def test_jobs_run_in_order_and_a_failure_does_not_stop_the_next():
    worker, log = Worker(), []
    worker.add(Job(lambda progress: 1 / 0, silent, lambda error: log.append(type(error))))
    worker.add(Job(lambda progress: log.append("ran"), silent, log.append))
    assert worker.wait(30)
    assert log == [ZeroDivisionError, "ran", None]


def test_cancelling_stops_the_running_job_and_those_that_wait():
    worker, started, endings, ran = Worker(), threading.Event(), [], []

    def endless(progress):
        started.set()
        while True:
            progress(Update("Working", 0.5))

    worker.add(Job(endless, silent, endings.append))
    worker.add(Job(ran.append, silent, endings.append))
    assert started.wait(30)
    worker.cancel_all()
    assert worker.wait(30)
    assert [type(error) for error in endings] == [Cancelled, Cancelled]
    assert not ran


def test_only_an_unexpected_error_is_reworded():
    assert error_message(WorkbenchError("Label something.")) == "Label something."
    assert "KeyError" in error_message(KeyError("x"))


def test_a_task_started_again_shows_only_its_latest_run():
    states, begun, ended = [], threading.Event(), threading.Event()
    task = BackgroundTask(lambda state: (states.append(state), state["busy"] or ended.set()))

    def endless(progress):
        while True:
            begun.set()
            progress(Update("Working", 0.5))

    def refuse(progress):
        raise WorkbenchError("Label more.")

    task.start(endless)
    assert begun.wait(10)
    task.start(refuse)
    assert ended.wait(10)
    assert [state for state in states if not state["busy"]] == [
        {"busy": False, "problem": "Label more."}
    ]
