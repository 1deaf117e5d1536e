"""What erasing finds beyond the participant's recordings. test_care.py has the plain case."""

import subprocess
import sys

import pytest

from tests.project.folders import database, pose_file, traces
from tests.project.shortcuts import BRIEFLY, label_a_second
from tests.recordings import contents, glancing, label_glances
from workbench import Project, WorkbenchError
from workbench.project.modelling.feature_cache import clear_cached_features

WHO = "Zebedee"
KILLED_AFTER_THE_COMMIT = """
import os, sys
from workbench import Project

project = Project.open(sys.argv[1])
project._stores.database.after_commit = lambda *_: os._exit(9)
project.erase_participant(sys.argv[2])
"""


@pytest.fixture
def project(project):
    project.add_recordings(glancing("oldest name", 20, participant=WHO))
    label_glances(project, "oldest name")
    return project


def test_earlier_names_removed_recordings_replaced_poses_and_backups_all_go(project):
    for old, new in (("oldest name", "middle name"), ("middle name", "newest name")):
        project.rename_recording(old, new)
        latest = project.models.latest("engagement")
        project.train("engagement", start_from=latest, settings=BRIEFLY)
    project.add_recordings(glancing("newest name", 21), replace=True)
    project.rename_recording("newest name", "last name")
    project.remove_recordings("last name")
    database(project).write_bytes(b"?" + database(project).read_bytes())
    Project.restore(project.path)
    assert WHO in project.participants() and len(traces(project, WHO)) > 5

    assert project.erase_participant(WHO).models == ("draft-1", "draft-2")
    assert not traces(project, WHO, "oldest name", "middle name", "newest name", "last name")
    assert len(list(project.path.glob("recordings/*"))) == 6 and not project.removed_recordings()
    database(project).unlink()
    assert Project.restore(project.path).lost_edits == 0
    assert project.participants() == ["P1", "P2", "P3"] and len(project.spans()) == 36


def test_a_model_that_left_out_their_damaged_recording_no_longer_names_it(project):
    pose_file(project, "oldest name").write_text("?")
    clear_cached_features()
    project.train("engagement", recipe="majority")
    assert project.erase_participant(WHO).models == () and not traces(project, "oldest name")


@pytest.mark.parametrize("second_try", [False, True])
def test_an_erasure_that_was_killed_is_finished_and_nobody_else_is_suggested(
    project, second_try, workbench
):
    file = pose_file(project, "oldest name")
    killed = subprocess.run([sys.executable, "-c", KILLED_AFTER_THE_COMMIT, project.path, WHO])
    assert killed.returncode == 9 and file.exists()
    if second_try:
        said = workbench("erase --for-good", project.path, WHO)
        assert "cut short. It is finished now" in said.out
    else:
        Project.open(project.path)
    assert not file.exists() and not traces(project, WHO)
    with pytest.raises(WorkbenchError, match="no participant called 'P4'") as refusal:
        project.erase_participant("P4")
    assert not any(other in str(refusal.value) for other in ("P1", "P2", "P3"))


def test_a_restore_does_not_adopt_the_files_of_an_unfinished_erasure(project, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(
            "workbench.project.maintenance.erasing.finish_erasure", lambda database: None
        )
        project.erase_participant(WHO)
    database(project).unlink()
    assert Project.restore(project.path).recordings == ()
    assert len(Project.open(project.path).recordings) == 6 and not traces(project, WHO)
    assert len(list(project.path.glob("recordings/*"))) == 6


def test_on_a_full_disk_no_old_backup_keeps_them(project, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("workbench.project.storage.backups._update", full)
    project.erase_participant(WHO)
    assert not traces(project, WHO)


def test_the_users_own_files_are_spared_and_those_among_the_backups_are_named(project):
    own = [project.path / name for name in ("uploads/day1/raw.csv", "backups/mine.sqlite")]
    for file in own:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("mine")
    [note] = project.erase_participant(WHO).notes
    assert "mine.sqlite" in note and all(file.exists() for file in own)
    before = contents(project.path)
    Project.open(project.path)
    assert contents(project.path) == before


@pytest.mark.parametrize("undone", [False, True])
def test_poses_that_replaced_another_participants_are_erased_with_the_right_person(project, undone):
    project.add_recordings(glancing("oldest name", 21, participant="P06"), replace=True)
    if undone:
        project.restore_recording("oldest name (earlier poses)")
    assert "once swapped its poses" in project.erase_participant(WHO).notes[0]
    if undone:
        project.restore_recording("oldest name")
    assert project.recordings["oldest name"].to_frame().equals(glancing("a", 21).to_frame())
    assert not traces(project, WHO) and len(list(project.path.glob("recordings/*"))) == 7


def test_earlier_poses_follow_a_corrected_participant(project):
    project.add_recordings(glancing("oldest name", 21), replace=True)
    project.describe_recording("oldest name", participant="P09")
    project.erase_participant("P09")
    assert not project.removed_recordings() and not traces(project, WHO)


def test_near_misses_are_pointed_out_and_left_alone(project):
    project.add_recordings(
        [
            glancing("theirs", 30, participant="P07"),
            glancing("lower", 31, participant="p07"),
            glancing("P07_b", 32),
            glancing("group", 33, people=("p07", "ann"), participant="G1"),
            glancing("copy", 30, participant="P08"),
            glancing("P070_a", 34, participant="P070"),
        ]
    )
    label_a_second(project, annotator="p07")
    project.train("engagement", recipe="majority", name="without P07")
    notes = project.erase_participant("P07", dry_run=True).notes
    assert notes == project.erase_participant("P07").notes and len(notes) == 6
    for text in (
        "different participant called p07",
        "P07_b names no participant",
        "group also has someone called p07",
        "copy is of P08, but has exactly the poses",
        "annotator called p07",
        "model without P07",
    ):
        assert text in " ".join(notes)
    assert {"lower", "P07_b", "group", "copy"} <= set(project.recordings)
    with pytest.raises(WorkbenchError, match=r"no participant called 'ann'.*group also has"):
        project.erase_participant("ann")


def test_the_card_of_a_model_counts_the_erased_and_says_that_it_saw_them(project, tmp_path):
    project.train("engagement", name="first", recipe="head-angle")
    project.erase_participant(WHO)
    card = project.export_model("first", tmp_path / "a.onnx")[1].read_text()
    assert "3.5 minutes of 7 recordings, 1 of them since erased" in card
    assert "**People:** 4: P1, P2, P3, and 1 since erased" in card
    assert "learned from someone who has since been erased" in card and WHO not in card
