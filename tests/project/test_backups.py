import os
import shutil
import time

import pytest

from tests.project.folders import database, refused, snapshot, sql
from tests.project.shortcuts import BRIEFLY, label_a_second
from tests.recordings import glancing, label_glances
from workbench import Project, Trigger, WorkbenchError
from workbench.project.storage import backups


def overwrite_the_history(file):
    """The header stays sound, so the project still opens."""
    [(page,)] = sql(file, "SELECT rootpage FROM sqlite_master WHERE name = 'history'")
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(b"\xff" * 4096)


def change_the_index_of_names(file):
    query = "SELECT rootpage FROM sqlite_master WHERE name = 'sqlite_autoindex_recordings_1'"
    [(page,)] = sql(file, query)
    data = file.read_bytes()
    place = data.index(b"P3_S2", (page - 1) * 4096)
    file.write_bytes(data[:place] + b"P3_S3" + data[place + 5 :])


DAMAGE = {
    "deleted": lambda file: file.unlink(),
    "emptied": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:9000]),
    "overwritten": lambda file: file.write_bytes(b"not what it was " * 999),
    "one page lost": overwrite_the_history,
    "one byte of a row": lambda file: file.write_bytes(
        file.read_bytes().replace(b'{"participant": "P2"', b'{"participant"? "P2"')
    ),
    "one byte of an annotator": lambda file: file.write_bytes(
        file.read_bytes().replace(b"example", b"\xe5xample", 1)
    ),
    "a span that ends before it starts": lambda file: sql(
        file, 'UPDATE history SET start = "end" + 3 WHERE revision = 2'
    ),
    "a value that the attitude lacks": lambda file: sql(
        file, "UPDATE history SET value = 64 WHERE revision = 2"
    ),
}


@pytest.fixture
def large(project, monkeypatch):
    """A project that is too large to be copied after every change."""
    project.add_attitude("last before the backup")
    monkeypatch.setattr(backups, "SMALL_BYTES", 0)
    return project


def make_older(files, seconds):
    for file in files:
        os.utime(file, (time.time() - seconds,) * 2)


@pytest.mark.parametrize("how", DAMAGE)
def test_the_message_offers_a_restore_which_loses_nothing_of_a_small_project(
    project, how, workbench
):
    project.train("engagement", name="first", recipe="head-angle")
    project.set_triggers("engagement", [Trigger("opens", "high")])
    label_a_second(project)
    labels = project.labels()
    DAMAGE[how](database(project))
    said = workbench("labels export", project.path, "a.csv", status=1)
    assert f"workbench restore {project.path}" in said.err

    assert "Label edits lost: 0." in workbench("restore", project.path).out
    for opened in (project, Project.open(project.path)):
        assert opened.labels().equals(labels) and list(opened.models) == ["first"]
        assert opened.triggers("engagement") and opened.is_current(opened.models["first"]) is False
    assert len(list(project.path.glob("backups/set-aside-*"))) == (how != "deleted")


def test_a_restore_counts_the_lost_edits_and_adopts_newer_recordings_and_models(large):
    large.train("engagement", name="deleted", recipe="majority")
    make_older(backups.backup_files(large.path), 61)
    large.add_attitude("the very last")
    kept = large.labels().query("recording != 'P2_S1'").replace("P1_S1", "renamed")

    large.add_recordings(glancing("newer", 20, participant="P9"))
    large.rename_recording("P1_S1", "renamed")
    large.remove_recordings("P2_S1")
    large.delete_model("deleted")
    large.label("newer", "wary", 0, 5, "low")
    large.label("newer", "wary", 5, 10, "high")
    label_glances(large, "newer")
    large.score(large.train("engagement", name="newer", recipe="head-angle"))
    expected = large.predict(large.train("wary", settings=BRIEFLY))
    character = large.teach()
    character.rate(character.next(), 4)
    database(large).write_bytes(b"")

    done = Project.restore(large.path)
    assert (done.lost_edits, done.lost_ratings, done.recordings) == (8, 1, ("newer",))
    assert done.models == ("newer", "draft-3") and "Label edits lost: 8." in str(done)
    for project in (large, Project.open(large.path)):
        assert set(project.labels().itertuples(index=False)) == set(kept.itertuples(index=False))
        assert list(project.models) == ["newer", "draft-3"]
        assert project.predict(project.models["draft-3"]).equals(expected)
    assert project.recordings["newer"].metadata == {"participant": "P9"}
    assert project.removed_recordings() == ["P2_S1"] and len(list(large.path.glob("models/*"))) == 2
    assert not project.is_current(project.models["newer"])
    project.label("newer", "wary", 0, 5, "high")
    assert len(large.spans("wary")) == 1 and not project.is_current(project.models["draft-3"])


def test_a_large_project_is_copied_after_a_minute_or_a_large_change_and_keeps_few_copies(large):
    def lost():
        database(large).unlink()
        return Project.restore(large.path).lost_edits

    label_a_second(large)
    make_older(large.path.glob("backups/latest.sqlite"), 61)
    large.label("P1_S1", "engagement", 1, 2, "low")
    assert lost() == 0
    large.edit("P1_S1", "engagement", [(n / 10, 30, "low") for n in range(100)])
    assert lost() == 0
    for _ in range(3):
        make_older(backups.backup_files(large.path), 100_000)
        large.label("P1_S1", "engagement", 1, 2, "high")
    assert (
        len(set(large.path.glob("backups/*.sqlite")) - set(large.path.glob("*/set-aside-*"))) == 4
    )


def test_a_damaged_backup_is_passed_over_and_with_none_sound_nothing_changes(project):
    make_older(backups.backup_files(project.path), 200)
    for start in range(3):
        project.label("P1_S1", "engagement", start, start + 1, "low", annotator="me")
    for file in ("project.sqlite", "backups/latest.sqlite"):
        overwrite_the_history(project.path / file)
    assert Project.restore(project.path).lost_edits == 2 and len(project.spans(annotator="me")) == 1

    for file in project.path.rglob("*.sqlite"):
        file.write_bytes(b"?")
    with refused(project.path, "no sound backup"):
        Project.restore(project.path)


@pytest.mark.parametrize(
    "damage", [overwrite_the_history, change_the_index_of_names, DAMAGE["one byte of an annotator"]]
)
def test_damage_never_replaces_a_backup_and_is_reported_at_the_next_change(project, damage, caplog):
    labels = project.labels()
    make_older(backups.backup_files(project.path), 100_000)
    damage(database(project))
    project.add_attitude("unrelated")
    assert "no backup could be made" in caplog.text and "workbench restore" in caplog.text
    Project.restore(project.path)
    assert project.labels().equals(labels)


def test_copies_from_before_a_long_break_outlast_the_first_edits_after_it(project):
    make_older(backups.backup_files(project.path), 100_000)
    before = backups.tally_of(project._stores.database)
    for start in range(5):
        project.label("P1_S1", "engagement", start, start + 1, "low")
    assert min(map(backups.tally_of, backups.sound_backups(project.path))) <= before


@pytest.mark.parametrize("newer", ["label", "recording"])
def test_an_older_database_that_arrives_in_an_open_project_takes_no_change(project, newer):
    roll_back = snapshot(project)
    if newer == "label":
        label_a_second(project, annotator="me")
    else:
        project.add_recordings(glancing("newer", 20, participant="P9"))
    expected = project.spans(annotator="me"), list(project.recordings)
    roll_back()
    assert not project.spans(annotator="me")
    with pytest.raises(WorkbenchError, match=r"replaced by an older one.*workbench restore"):
        project.label("P1_S1", "engagement", 5, 6, "low", annotator="me")
    with pytest.raises(WorkbenchError, match="replaced by an older one"):
        project.erase_participant("P3")
    Project.restore(project.path)
    assert (project.spans(annotator="me"), list(project.recordings)) == expected
    project.label("P1_S1", "engagement", 5, 6, "low", annotator="me")


def test_an_open_project_follows_an_older_database_that_another_process_accepted(project):
    roll_back = snapshot(project)
    label_a_second(project, annotator="me")
    assert project.spans(annotator="me")
    roll_back()
    Project.open(project.path).edit("P1_S1", "engagement", [(4, 5, "low")], annotator="me")
    assert [span.start for span in project.spans(annotator="me")] == [4]


def test_doctor_and_an_erasure_name_the_databases_that_were_set_aside(
    project, monkeypatch, workbench
):
    monkeypatch.setattr("workbench.cli.doctor._IMPORTS", "sys")
    roll_back = snapshot(project)
    label_a_second(project, annotator="me")
    roll_back()
    project = Project.open(project.path)
    [kept] = backups.set_aside_files(project.path)
    assert kept.name in workbench("doctor", project.path).out
    for dry_run in (True, False):
        [note] = project.erase_participant("P3", dry_run=dry_run).notes
        assert kept.name in note and kept.exists() == dry_run


def test_a_sound_database_is_never_replaced(large, workbench):
    label_a_second(large, annotator="me")
    assert "is sound" in workbench("restore", large.path).out and large.spans(annotator="me")


@pytest.mark.parametrize("with_backups", [True, False])
def test_files_newer_than_a_database_put_back_by_hand_survive_an_unrelated_erasure(
    project, with_backups
):
    roll_back = snapshot(project)
    project.add_recordings(glancing("newer", 20, participant="P9"))
    project.train("engagement", name="newer", recipe="majority")
    roll_back()
    make_older(project.path.glob("*/*.*"), 7200)
    if not with_backups:
        shutil.rmtree(project.path / "backups")

    notes = Project.open(project.path).erase_participant("P1").notes
    assert len(list(project.path.glob("recordings/*"))) == 5 and any(project.path.glob("models/*"))
    project = Project.open(project.path)
    if with_backups:
        assert "newer" in project.recordings and project.models_to_retrain() == ["newer"]
    else:
        assert "They were kept" in notes[0]
        assert Project.restore(project.path).recordings == ("recovered",)
        assert project.recordings["recovered"].to_frame().equals(glancing("a", 20).to_frame())


def test_a_database_that_is_older_than_its_backup_never_costs_the_backup(project, caplog):
    roll_back = snapshot(project)
    label_a_second(project, annotator="me")
    roll_back()
    assert Project.restore(project.path).lost_edits == 0 and project.spans(annotator="me")

    roll_back()
    Project.open(project.path).add_attitude("more work")
    assert "has 1 more label edit and 0 more ratings" in caplog.text
    shutil.copy(max(project.path.glob("backups/set-aside-*")), database(project))
    assert Project.open(project.path).spans(annotator="me")


def test_a_change_that_was_killed_before_its_backup_is_not_undone_by_a_restore(project):
    project._stores.database.after_commit = None
    project.describe_recording("P1_S1", participant="P9")
    Project.open(project.path).label("P1_S1", "engagement", 0, 1, "low")
    database(project).unlink()
    Project.restore(project.path)
    assert project.recordings["P1_S1"].metadata == {"participant": "P9"}


def test_a_damaged_project_must_be_restored_before_an_erasure_takes_its_backups(project):
    overwrite_the_history(database(project))
    with pytest.raises(WorkbenchError, match="workbench restore"):
        project.erase_participant("P1")
    assert Project.restore(project.path).lost_edits == 0 and len(project.spans()) == 36
