"""Nothing that was reported as saved is lost, and a project that cannot be used says why."""

import multiprocessing
import os
import random
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.project.folders import database, pose_file, refused, sql
from tests.project.shortcuts import BRIEFLY, label_a_second
from tests.recordings import EXAMPLES, contents, glancing
from workbench import Cancelled, Project, WorkbenchError
from workbench.simulation.study import Study


def label_in_steps(folder, recording, annotator, steps, pipe):
    """Wait for a message, and then send each step's number once it is saved."""
    project = Project.open(folder)
    pipe.send("ready")
    pipe.recv()
    for step in steps:
        start, middle, end = ((2 * step + half) / 1024 for half in range(3))
        changes = [(start, middle, "low"), (middle, end, "high")]
        project.edit(recording, "engagement", changes, annotator=annotator)
        pipe.send(step)


@contextmanager
def labeller(project, recording, annotator, steps):
    """Give a process that is ready to run `label_in_steps`, and the pipe to it."""
    # A fork server imports the workbench once for all of these processes.
    context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload([__name__])
    pipe, childs_end = context.Pipe()
    arguments = project.path, recording, annotator, steps, childs_end
    child = context.Process(target=label_in_steps, args=arguments)
    child.start()
    childs_end.close()
    try:
        assert pipe.recv() == "ready"
        yield child, pipe
    finally:
        child.kill()
        child.join()
        pipe.close()


def whole_steps(project, annotator):
    """How many steps are saved. They must be the first ones, each with both of its halves."""
    spans = project.spans("engagement", annotator=annotator)
    steps = len(spans) // 2
    expected = [(half / 1024, ("low", "high")[half % 2]) for half in range(2 * steps)]
    assert [(span.start, span.value) for span in spans] == expected
    return steps


def test_killing_a_labelling_process_at_random_moments_loses_no_saved_edit(unlabelled):
    moments, saved = random.Random(0), 0
    for _ in range(10):
        with labeller(unlabelled, "P1_S1", "ann", range(saved, 15_000)) as (child, pipe):
            pipe.send("go")
            reported = pipe.recv() + 1
            time.sleep(moments.uniform(0, 0.08))
            assert child.is_alive()
            child.kill()
            with suppress(EOFError):
                while True:
                    reported = pipe.recv() + 1
        saved = whole_steps(Project.open(unlabelled.path), "ann")
        assert saved in (reported, reported + 1)
    assert sql(database(unlabelled), "PRAGMA integrity_check") == [("ok",)]


def test_two_processes_label_at_once_and_an_open_project_sees_both(unlabelled):
    assert unlabelled.labels().empty
    with (
        labeller(unlabelled, "P1_S1", "ann", range(40)) as (ann, to_ann),
        labeller(unlabelled, "P1_S1", "bo", range(40)) as (bo, to_bo),
    ):
        to_ann.send("go")
        to_bo.send("go")
        ann.join(120)
        bo.join(120)
        assert (ann.exitcode, bo.exitcode) == (0, 0)
    assert whole_steps(unlabelled, None) == 40
    unlabelled.undo("ann")
    assert (whole_steps(unlabelled, "ann"), whole_steps(unlabelled, "bo")) == (39, 40)


def test_labelling_goes_on_while_another_thread_trains(project):
    with ThreadPoolExecutor(1) as background:
        training = background.submit(lambda: [project.train("engagement") for _ in range(2)])
        for second in range(20):
            project.label("P1_S1", "engagement", second, second + 1, "low", annotator="me")
    assert len(training.result()) == len(project.models) == 2
    assert len(project.labels(annotator="me")) == 20


def test_a_zipped_project_holds_no_pickle_and_works_elsewhere(project, tmp_path):
    expected = project.predict(project.train("engagement", name="first", settings=BRIEFLY))
    assert {file.suffix for file in contents(project.path)} == {
        ".sqlite",
        ".json",
        ".parquet",
        ".safetensors",
    }
    assert sql(database(project), "PRAGMA journal_mode") == [("delete",)]
    shutil.unpack_archive(
        shutil.make_archive(tmp_path / "sent", "zip", project.path), tmp_path / "in"
    )
    shutil.rmtree(project.path)
    received = Project.open(tmp_path / "in")
    assert received.predict(received.models["first"]).equals(expected)


def test_a_read_only_project_can_be_studied_and_refuses_changes(project, monkeypatch):
    model = project.train("engagement", recipe="majority")
    before, paths = contents(project.path), [project.path, *project.path.rglob("*")]
    modes = {path: path.stat().st_mode for path in paths}
    for path in paths:
        path.chmod(modes[path] & ~0o222)
    if os.access(database(project), os.W_OK):
        # Root may write anywhere, so give the answer that anyone else would get.
        monkeypatch.setattr(
            os, "access", lambda path, mode: bool(Path(path).stat().st_mode & 0o200)
        )
    try:
        opened = Project.open(project.path)
        assert opened.read_only
        assert (len(opened.labels()), len(opened.predict(model))) == (36, 1800)
        assert opened.score(model).scores["head-angle"].accuracy == 1
        for change in (
            lambda: label_a_second(opened),
            lambda: opened.undo("example"),
            lambda: opened.add_attitude("trust"),
            lambda: opened.train("engagement"),
            lambda: opened.import_recordings(EXAMPLES / "recordings"),
        ):
            with pytest.raises(WorkbenchError, match=r"read-only\. Copy it"):
                change()
    finally:
        for path in paths:
            path.chmod(modes[path])
    assert contents(project.path) == before


def test_a_project_from_a_newer_workbench_is_refused_untouched(project):
    sql(database(project), "PRAGMA user_version = 99")
    with refused(project.path, r"newer workbench.*Upgrade"):
        Project.open(project.path)


DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: b"not what it was " * 100,
}


def flip_a_bit(data):
    middle = len(data) // 4
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_database_is_reported(project, how):
    file = database(project)
    file.write_bytes(DAMAGE[how](file.read_bytes()))
    with pytest.raises(WorkbenchError, match="damaged"):
        Project.open(project.path).labels()


@pytest.mark.parametrize("how", [*DAMAGE, "one bit flipped"])
def test_a_damaged_recording_is_named_and_importing_it_again_mends_it(project, how):
    file = pose_file(project, "P1_S1")
    file.write_bytes(DAMAGE.get(how, flip_a_bit)(file.read_bytes()))
    with pytest.raises(WorkbenchError, match=r"recording P1_S1 .* damaged"):
        project.recordings["P1_S1"]
    project.add_recordings([glancing("P1_S1", 3)])
    assert project.train("engagement", recipe="majority").labelled_seconds == 180


@pytest.mark.parametrize("how", DAMAGE)
def test_damaged_weights_stop_neither_labelling_nor_training(project, how):
    project.train("engagement", recipe="majority", name="first")
    [file] = project.path.rglob("*.safetensors")
    file.write_bytes(DAMAGE[how](file.read_bytes()))
    with pytest.raises(WorkbenchError, match=r"model first .* damaged"):
        project.models["first"]
    label_a_second(project)
    assert "this model" in project.score(project.train("engagement", recipe="majority")).scores


def test_an_interrupted_creation_leaves_no_project_and_can_be_tried_again(tmp_path, monkeypatch):
    def interrupted(seed, progress):
        raise Cancelled

    monkeypatch.setattr("workbench.simulation.study.simulate_study", interrupted)
    with pytest.raises(Cancelled):
        Project.create(tmp_path, sample=True)
    with pytest.raises(WorkbenchError, match="no project at"):
        Project.open(tmp_path)
    assert Project.create(tmp_path, rate=5).rate == 5


def test_a_new_project_never_goes_over_other_files(project, tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    for folder, message in ((project.path, "already is a project"), (tmp_path, "other files")):
        with refused(folder, message):
            Project.create(folder)


def test_making_a_project_after_an_interrupted_try_spares_the_users_files(tmp_path, monkeypatch):
    study = Study("small", {}, (glancing("first"), glancing("second", 1)), (), ())
    monkeypatch.setattr("workbench.simulation.study.simulate_study", lambda *_: study)

    def interrupt(update):
        if update.task == "Saving" and update.fraction > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Project.create(tmp_path, sample=True, progress=interrupt)
    mine = tmp_path / "recordings" / "mine.csv"
    mine.write_text("precious")
    with pytest.raises(WorkbenchError, match="other files"):
        Project.create(tmp_path)
    assert list(mine.parent.iterdir()) == [mine]
