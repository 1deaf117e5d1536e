import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import joblib
import pytest
from distributed import LocalCluster

from tests.recordings import small_project
from workbench import Cancelled, Contender, WorkbenchError
from workbench.errors import TrainingError
from workbench.evaluation import parallel
from workbench.evaluation.parallel import Task, Workers
from workbench.progress import Update, silent


def tasks(work, count=4, slow=False):
    return [Task(partial(work, number), slow) for number in range(count)]


def process_of():
    return lambda number, progress: (number, os.getpid())


def cancel(update):
    if update.fraction:
        raise Cancelled


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=1, **options) as cluster:
        yield cluster


def test_only_slow_tasks_leave_this_process_unless_asked_and_results_keep_their_order():
    def where(workers, slow):
        numbers, places = zip(*workers.run(tasks(process_of(), slow=slow), "", silent), strict=True)
        assert numbers == (0, 1, 2, 3)
        return os.getpid() in places

    assert where(Workers(), slow=False)
    assert where(Workers(jobs=1), slow=True)
    assert not where(Workers(jobs=2), slow=False)
    assert where(Workers(), slow=True) == (joblib.cpu_count() == 1)


@pytest.mark.parametrize("jobs", [1, 2])
def test_progress_comes_from_inside_tasks_and_cancel_stops_them(jobs, tmp_path):
    def endless(number, progress):
        while True:
            (tmp_path / str(number)).write_text(str(time.time()))
            progress(Update("Working", 0.5))
            time.sleep(0.01)

    def cancel_when_all_have_begun(update):
        if update.fraction > 0.12 * jobs:
            raise Cancelled

    with pytest.raises(Cancelled):
        Workers(jobs).run(tasks(endless), "Folds", cancel_when_all_have_begun)
    left = {file: file.read_text() for file in tmp_path.iterdir()}
    time.sleep(0.2)
    assert len(left) == jobs
    assert left == {file: file.read_text() for file in tmp_path.iterdir()}


def test_cancelling_one_run_leaves_another_to_finish():
    def nap(number, progress):
        for _ in range(10):
            progress(Update("Working", 0.5))
            time.sleep(0.05)
        return number

    with ThreadPoolExecutor() as threads:
        doomed, other = (
            threads.submit(Workers(2).run, tasks(nap), "", p) for p in (cancel, silent)
        )
        assert isinstance(doomed.exception(), Cancelled)
        assert other.result() == [0, 1, 2, 3]


def test_a_tasks_own_message_and_a_dead_process_are_both_reported():
    def refuse(number, progress):
        raise TrainingError("Label more.")

    with pytest.raises(TrainingError, match="Label more"):
        Workers(2).run(tasks(refuse), "", silent)
    with pytest.raises(TrainingError, match="lack of memory"):
        Workers(2).run(tasks(lambda number, progress: os._exit(1)), "", silent)


def test_processes_and_a_dask_cluster_give_the_scores_of_one_process(tmp_path, cluster):
    project = small_project(tmp_path / "project")
    recipes = ["quick", Contender("paper", settings={"cloning_steps": 3, "rounds": 2})]
    alone, *others = (
        project.compare("engagement", recipes=recipes, **workers).by_recording()
        for workers in ({"jobs": 1}, {"jobs": 2}, {"scheduler": cluster.scheduler_address})
    )
    assert all(alone.equals(other) for other in others)


def test_a_cluster_does_the_work_can_be_cancelled_and_is_left_running(cluster, tmp_path):

    def note(number, progress):
        (tmp_path / str(number)).touch()
        time.sleep(0.5)

    workers = Workers(scheduler=cluster.scheduler_address)
    with pytest.raises(Cancelled):
        workers.run(tasks(note, count=60), "", cancel)
    places = {place for _, place in workers.run(tasks(process_of()), "", silent)}
    assert len(list(tmp_path.iterdir())) < 30
    assert places == {worker.pid for worker in cluster.workers.values()}


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(parallel, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(WorkbenchError, match=f"No Dask scheduler answered at '{address}'"):
            Workers(scheduler=address).run(tasks(process_of()), "", silent)
