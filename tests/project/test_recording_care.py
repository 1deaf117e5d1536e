import csv
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from tests.game_logs import TIME, assert_is_the_walk, unity_table
from tests.project.folders import refused
from tests.project.shortcuts import BRIEFLY, label_a_second
from tests.recordings import EXAMPLES, glancing, label_glances, wandering
from workbench import Actor, Project, WorkbenchError


@pytest.fixture
def log(tmp_path):
    unity_table().to_csv(tmp_path / "walk.csv", index=False)
    return tmp_path / "walk.csv"


def test_a_log_needs_its_axes_and_comes_with_its_guesses(project, log):
    with refused(project.path, r"(?s)--axes.*Nothing was imported"):
        project.import_recordings(log)
    report = project.import_recordings(log, axes="unity", details={"walk": {"participant": "P9"}})
    assert "Time is in seconds" in [guess.what for guess in report.guesses]
    assert_is_the_walk(project.recordings["walk"])
    assert project.recordings["walk"].metadata == {"participant": "P9"}


def test_a_file_is_known_again_after_a_rename_and_a_copy_is_pointed_out(project, log):
    project.import_recordings(log, axes="unity", details={"walk": {"name": "stroll"}})
    project.rename_recording("stroll", "amble")
    report = project.import_recordings(log, axes="unity")
    assert (report.added, report.recordings) == (0, ("amble",))
    report = project.import_recordings(log.rename(log.with_name("copy.csv")), axes="unity")
    assert "copy has exactly the poses of amble" in report.notes[-1]


def test_labels_undo_and_models_follow_a_rename_in_every_open_project(project):
    model, other = project.train("engagement", settings=BRIEFLY), Project.open(project.path)
    spans, score = other.spans(recording="P1_S1"), project.score(model).to_frame().filter(like="F1")
    project.rename_recording("P1_S1", "first")
    assert other.spans(recording="first") == [replace(span, recording="first") for span in spans]
    assert other.is_current(model)
    assert_frame_equal(other.score(model).to_frame().filter(like="F1"), score)
    other.label("first", "engagement", 0, 1, "low", annotator="me")
    assert project.undo("me")[0].recording == "first"
    with pytest.raises(WorkbenchError, match="already is a recording called P2_S1"):
        project.rename_recording("first", "P2_S1")


def test_a_removed_recordings_labels_count_for_nothing_until_it_returns(project):
    recording, spans = project.recordings["P1_S1"], project.spans()
    label_a_second(project, annotator="me")
    project.undo("me")
    model = project.train("engagement", settings=BRIEFLY)
    project.remove_recordings("P1_S1")
    assert project.spans() == [span for span in spans if span.recording != "P1_S1"]
    project.purge_recordings("P1_S1")
    assert len(list(project.path.rglob("*.parquet"))) == len(project.recordings) == 5
    assert not project.can("redo", "me")
    assert not project.is_current(model)
    assert "P1_S1" not in project.train("engagement", settings=BRIEFLY).recordings
    assert project.score(model).to_frame().notna().any(axis=None)

    with pytest.raises(WorkbenchError, match="labels of a removed P1_S1 are put aside"):
        project.add_recordings(glancing("P1_S1", seed=77))
    project.add_recordings(replace(recording, name="back", metadata={}))
    assert project.recordings["back"].metadata["participant"] == "P1"
    project.rename_recording("back", "P1_S1")
    assert project.spans() == Project.open(project.path).spans() == spans
    project.remove_recordings("P1_S1")
    project.add_recordings(glancing("P1_S1", seed=77), replace=True)
    assert project.spans() == spans


def test_no_fold_descends_from_one_that_saw_its_person_under_another_name(tmp_path):
    project = Project.create(tmp_path / "unnamed")
    project.add_recordings(glancing(f"r{n}", n) for n in range(4))
    for name in project.recordings:
        label_glances(project, name)
    model = project.train("engagement", settings=BRIEFLY)
    project.score(model)
    for old, new in (("r0", "spare"), ("r1", "r0"), ("spare", "z")):
        project.rename_recording(old, new)
    project.add_recordings(glancing("z", 99), replace=True)
    model = project.train("engagement", start_from=model)
    assert project.is_current(model)
    project.score(model)
    folds = project.models.folds(model.id)
    for fold in folds:
        held = {project.recordings.listing(name).key for name in fold.held_out}
        assert len(fold.model.keys) == 4 - len(held)
        assert held.isdisjoint(fold.model.keys)
    project.score(model)
    assert [f.model.uid for f in project.models.folds(model.id)] == [f.model.uid for f in folds]


def test_importing_again_undoes_nothing_that_a_person_did(project, log):
    unity_table().assign(participant="P0", mood="warm").to_csv(log, index=False)
    options = {"axes": "unity", "mapping": {"labels": {"mood": "mood"}}}
    project.import_recordings(log, **options)
    project.label("walk", "mood", 0, 1, "not warm")
    project.describe_recording("walk", participant="P7")
    spans = project.spans()
    assert project.import_recordings(log, **options).added == 0
    assert (project.spans(), project.recordings.listing("walk").participant) == (spans, "P7")


def test_a_label_column_that_is_refused_keeps_its_log_out_too(project, log):
    unity_table().assign(mood="hihg").to_csv(log, index=False)
    with refused(project.path, "also use hihg"):
        project.import_recordings(log, axes="unity", mapping={"labels": {"engagement": "mood"}})


def test_a_renamed_recording_is_the_one_that_its_file_replaces(project, log):
    project.import_recordings(log, axes="openxr")
    project.rename_recording("walk", "stroll")
    assert project.import_recordings(log, axes="unity", replace=True).recordings == ("stroll",)
    assert_is_the_walk(project.recordings["stroll"])


def test_a_study_that_grows_is_not_imported_twice(project, tmp_path):
    for person in (1, 2):
        (tmp_path / "study" / f"A{person}").mkdir(parents=True)
        unity_table(time=TIME + person).to_csv(tmp_path / f"study/A{person}/log.csv", index=False)
        report = project.import_recordings(tmp_path / "study", axes="unity")
    assert (report.added, report.recordings) == (1, ("log", "A2_log"))


def test_metadata_can_be_set_and_taken_away(project):
    project.describe_recording("P1_S1", stage="warm-up", participant=None)
    assert project.recordings["P1_S1"].metadata == {"stage": "warm-up"}
    with pytest.raises(WorkbenchError, match="height must be"):
        project.describe_recording("P1_S1", height=170)


names = st.text("aB1 ,;\"'=+-@é語", min_size=1, max_size=5).filter(
    lambda text: text == text.strip()
)


@settings(max_examples=12)
@given(seed=st.integers(0, 999), rate=st.floats(0.5, 120), person=names, channel=names, stage=names)
def test_poses_channels_and_metadata_survive_plain_tables(
    tmp_path_factory, seed, rate, person, channel, stage
):
    folder, whole = tmp_path_factory.mktemp("trip"), wandering(seed, rate=rate)
    values = np.random.default_rng(seed).choice([np.nan, -1e-9, 1e12, 0.1], len(whole.time))
    actors = {
        person: Actor(whole.actors["user"].parts, {channel: values}),
        "character": whole.actors["character"],
    }
    first, second = Project.create(folder / "first"), Project.create(folder / "second")
    first.add_recordings(replace(whole, actors=actors, metadata={"stage": stage, "height": 1.7}))
    first.export_recordings(folder / "out.zip")
    second.import_recordings(folder / "out.zip")
    [before], [after] = first.recordings.values(), second.recordings.values()
    assert_frame_equal(after.to_frame(), before.to_frame(), check_exact=True)
    assert after.metadata == before.metadata


def test_an_export_has_the_context_and_no_name_does_harm(tmp_path):
    first, second = Project.create(tmp_path / "first"), Project.create(tmp_path / "second")
    details = {"greeting": {"name": "../=up", "participant": "=1+1"}}
    first.import_recordings(EXAMPLES / "recordings", axes="unity", details=details)
    first.export_recordings(tmp_path / "out")
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == [
        "_._=up.context.json",
        "_._=up.csv",
        "index.csv",
    ]
    assert "'=1+1" in list(csv.reader((tmp_path / "out" / "index.csv").read_text().splitlines()))[1]
    second.import_recordings(tmp_path / "out")
    [before], [after] = first.recordings.values(), second.recordings.values()
    assert (after.name, after.metadata["participant"]) == ("../=up", "=1+1")
    assert (after.context.subtitles, after.events) == (before.context.subtitles, before.events)
    with pytest.raises(WorkbenchError, match="new or empty folder"):
        first.export_recordings(tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "entries", "message"),
    [
        ("a.zip", {"../out.csv": b"1"}, "leads outside"),
        ("a.zip", {"/out.csv": b"1"}, "leads outside"),
        ("a.zip", {"a\\..\\..\\out.csv": b"1"}, "leads outside"),
        ("a.zip", {"C:/out.csv": b"1"}, "leads outside"),
        ("a.zip", {"a.csv": bytes(30_000_000)}, "would unpack to 30 MB"),
        ("a.xlsx", {"xl/worksheets/sheet1.xml": bytes(30_000_000)}, "would unpack to 30 MB"),
        (
            "a.xlsx",
            {"[Content_Types].xml": b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'},
            "Entities",
        ),
        ("a.zip", {"a.mp4": b"1"}, "no logs in it"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_hostile_archive_is_refused(project, tmp_path, name, entries, message):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in entries.items():
            archive.writestr(path, data)
    with refused(tmp_path, message):
        project.import_recordings(tmp_path / name, axes="unity")


@pytest.mark.parametrize("ending", ["zip", "xlsx", "xls", "parquet", "json", "bvh"])
def test_a_file_that_is_not_what_its_name_says_is_refused(project, tmp_path, ending):
    (tmp_path / f"a.{ending}").write_text("HIERARCHY" if ending == "bvh" else "[" * 100_000)
    with pytest.raises(WorkbenchError, match=rf"a\.{ending}"):
        project.import_recordings(tmp_path / f"a.{ending}", axes="unity")
