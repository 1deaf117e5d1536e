"""Imports, removals, merges, links and damage destroy nothing and hide nothing."""

import shutil
import zipfile

import pytest

from tests.game_logs import unity_table
from tests.project.folders import database, pose_file, sql
from tests.project.shortcuts import BRIEFLY
from tests.recordings import contents, glancing
from tests.scenarios import write_scenario
from workbench import Project, Server, WorkbenchError
from workbench.project.modelling.feature_cache import clear_cached_features


def poses(project, name):
    return project.recordings[name].to_frame()


def game_log(folder, scale):
    """Every one has the same name and the same length."""
    unity_table(scale=scale).to_csv(folder / "tracking.csv", index=False)
    return folder / "tracking.csv"


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("removed", [False, True])
def test_the_name_that_was_typed_wins_over_the_files(project, tmp_path, replace, removed):
    options = {"axes": "unity", "replace": replace}
    project.import_recordings(
        game_log(tmp_path, 1), details={"tracking": {"name": "P05"}}, **options
    )
    project.label("P05", "engagement", 0, 1, "low")
    first = poses(project, "P05")
    if removed:
        project.remove_recordings("P05")
    log = game_log(tmp_path, 1.1)
    report = project.import_recordings(log, details={"tracking": {"name": "P06"}}, **options)
    assert report.recordings == ("P06",) and not project.spans(recording="P06")
    if removed:
        project.restore_recording("P05")
    assert poses(project, "P05").equals(first) and not poses(project, "P06").equals(first)


def test_another_file_of_the_same_name_never_replaces_a_renamed_recording(
    project, tmp_path, workbench
):
    workbench("import --axes unity --name P05", project.path, game_log(tmp_path, 1))
    first = poses(project, "P05")
    workbench("import --axes unity --replace", project.path, game_log(tmp_path, 1.1))
    assert poses(project, "P05").equals(first) and "tracking" in project.recordings


def test_a_file_from_before_checksums_were_kept_still_replaces_its_recording(project, tmp_path):
    project.import_recordings(game_log(tmp_path, 1), axes="openxr")
    project.rename_recording("tracking", "P05")
    sql(database(project), "UPDATE recordings SET source = NULL")
    again = Project.open(project.path)
    assert again.import_recordings(
        game_log(tmp_path, 1), axes="unity", replace=True
    ).recordings == ("P05",)


def test_a_scenario_that_was_edited_in_the_project_is_kept_but_not_offered(project, tmp_path):
    project.add_scenario(write_scenario(tmp_path))
    offered = project.scenarios()
    offered["brief"].write_text("# my own changes")
    project.add_scenario(write_scenario(tmp_path))
    assert project.scenarios() == offered
    assert offered["brief"].with_stem("brief.kept-1").read_text() == "# my own changes"


def test_a_removal_is_undone_with_its_labels_even_if_its_name_has_been_taken(project, workbench):
    motion, spans = poses(project, "P1_S1"), project.spans()
    assert "recordings restore" in workbench("recordings remove", project.path, "P1_S1").out
    assert "P1_S1" not in project.recordings
    workbench("recordings restore", project.path, "P1_S1")
    assert poses(project, "P1_S1").equals(motion) and project.spans() == spans

    project.remove_recordings("P1_S1")
    project.rename_recording("P1_S2", "P1_S1")
    assert project.restore_recording("P1_S1") == "P1_S1 (2)"
    assert poses(project, "P1_S1 (2)").equals(motion) and len(project.spans()) == len(spans)
    with pytest.raises(WorkbenchError, match="no removed recording called 'P2_S1'"):
        project.purge_recordings("P2_S1")


def test_replaced_poses_can_be_put_back_under_their_labels(project):
    motion, spans = poses(project, "P1_S1"), project.spans()
    project.add_recordings(glancing("P1_S1", 77), replace=True)
    project.rename_recording("P1_S1", "first")
    assert project.removed_recordings() == ["first (earlier poses)"]
    assert project.restore_recording("first (earlier poses)") == "first"
    assert poses(project, "first").equals(motion) and len(project.spans()) == len(spans)
    project.restore_recording("first (earlier poses)")
    assert poses(project, "first").equals(glancing("a", 77).to_frame())


def test_an_import_is_stopped_only_by_a_change_to_its_own_recordings(project):
    other = Project.open(project.path)

    def meanwhile(change, *recordings):
        yield from recordings
        change()

    def unrelated():
        other.describe_recording("P1_S1", stage="warm-up")
        other.add_recordings(glancing("theirs", 31))
        other.remove_recordings("P3_S2")

    project.add_recordings(meanwhile(unrelated, glancing("new", 30), glancing("P1_S1", 3, age=30)))
    assert {"new", "theirs"} <= set(project.recordings)
    assert project.recordings["P1_S1"].metadata == {
        "participant": "P1",
        "stage": "warm-up",
        "age": 30,
    }
    clash = meanwhile(lambda: other.rename_recording("theirs", "same"), glancing("same", 32))
    with pytest.raises(WorkbenchError, match="Another recording was named same"):
        project.add_recordings(clash)


@pytest.mark.parametrize("folder", ["models", "recordings", "backups", "scenarios", "captures"])
def test_nothing_is_written_deleted_or_packed_through_a_link_to_another_folder(
    project, tmp_path, folder
):
    project.train("engagement", recipe="majority")
    project.add_scenario(write_scenario(tmp_path))
    (project.path / folder).mkdir(exist_ok=True)
    outside = (project.path / folder).rename(tmp_path / "outside")
    (project.path / folder).symlink_to(outside)
    before, refusals = contents(outside), []
    project = Project.open(project.path)
    project.pack(tmp_path / "packed.zip")
    with Server(port=0) as server:
        for change in (
            lambda: [project.train("engagement", recipe="majority") for _ in range(11)],
            lambda: project.add_recordings(glancing("new", 30)),
            lambda: project.add_scenario(write_scenario(tmp_path, seconds=20)),
            lambda: project.capture(server).stop(),
            lambda: project.delete_model(next(iter(project.models))),
            lambda: project.erase_participant("P1"),
        ):
            try:
                change()
            except WorkbenchError as error:
                refusals.append(str(error))
    assert contents(outside) == before
    assert not [
        n for n in zipfile.ZipFile(tmp_path / "packed.zip").namelist() if f"/{folder}/" in n
    ]
    assert all("leads out of the project" in text for text in refusals)
    assert bool(refusals) == (folder != "backups")


def test_no_linked_file_or_path_in_the_database_leads_outside(project, tmp_path):
    model = project.train("engagement", recipe="majority")
    [weights] = project.path.glob("models/*")
    outside = weights.rename(tmp_path / weights.name)
    weights.symlink_to(outside)
    with pytest.raises(WorkbenchError, match="leads out of the project"):
        project.models[model.title]
    sql(database(project), f"UPDATE models SET file = '{outside}'")
    project.delete_model(model.title)

    (project.path / "captures").mkdir()
    (project.path / "captures" / "a.notes").write_text('{"name": "a"}')
    (project.path / "captures" / "a.lock").symlink_to(outside)
    before = outside.read_bytes()
    Project.open(project.path)
    assert outside.read_bytes() == before != b""

    database(project).rename(tmp_path / "other.sqlite")
    database(project).symlink_to(tmp_path / "other.sqlite")
    with pytest.raises(WorkbenchError, match="leads out of the project"):
        Project.open(project.path)


@pytest.fixture
def damaged(project):
    file = pose_file(project, "P1_S1")
    file.write_bytes(file.read_bytes()[:999])
    clear_cached_features()
    return project


def test_packing_names_a_damaged_recording_and_leaves_out_removed_ones(
    damaged, tmp_path, workbench
):
    damaged.remove_recordings("P3_S2")
    said = workbench("pack", damaged.path, "study.zip")
    assert "damaged, so the zip lacks their files: the recording P1_S1." in said.err
    shutil.unpack_archive(tmp_path / "study.zip", tmp_path)
    copy = Project.open(tmp_path / "study")
    assert len(list(copy.path.glob("recordings/*"))) == 4 and not copy.removed_recordings()
    assert copy.labels().equals(damaged.labels())


def test_one_damaged_recording_is_left_out_by_name_and_the_rest_work(damaged, tmp_path, caplog):
    model = damaged.train("engagement", settings=BRIEFLY)
    assert model.labelled_seconds == 150 and "left out: P1_S1" in model.notes[-1]
    assert damaged.is_current(model) and "P1_S1" in damaged.score(model).notes[-1]
    assert damaged.predict(model).recording.nunique() == 5 and "P1_S1 was left out" in caplog.text
    assert damaged.export_recordings(tmp_path / "all.zip") == 5
    assert "left out: P1_S1" in damaged.export_model(model, tmp_path / "a.onnx")[1].read_text()
    assert len(damaged.why(model, "P2_S1", 1)) and len(damaged.similar("P2_S1", 0, 2))
    with pytest.raises(WorkbenchError, match=r"recording P1_S1 .* damaged"):
        damaged.similar("P1_S1", 0, 2)
    damaged.add_recordings(glancing("P1_S1", 3))
    assert not damaged.is_current(model)


def in_force(project, second):
    spans = project.spans("engagement", recording="P1_S1")
    return next((span.value for span in spans if span.start <= second < span.end), None)


@pytest.mark.parametrize("annotator", ["example", "ann"])
def test_a_merge_keeps_the_leaders_corrections_in_force_and_says_so(project, annotator, copy_of):
    copy = copy_of(project)
    project.label("P1_S1", "engagement", 1, 3, "low", annotator="leader")
    project.label("P1_S1", "engagement", 3, 4, None, annotator="leader")
    for end in (8, 9):
        copy.label("P1_S1", "engagement", 0, end, "high", annotator=annotator)
        notes = " ".join(project.merge_labels(copy.path).notes)
        assert "were kept where a copy differs from them: P1_S1 1 to 3 s" in notes
        assert [in_force(project, s) for s in (0.5, 2, 3.5, 7)] == ["high", "low", None, "high"]
        [first, *_] = project.spans("engagement", recording="P1_S1", annotator=annotator)
        assert (first.start, first.end) == (0, end)


def test_a_blind_label_in_a_copy_does_not_overrule_a_correction_that_it_never_saw(project, copy_of):
    project.label("P1_S1", "engagement", 1, 3, "low", annotator="leader")
    copy = copy_of(project)
    copy.label("P1_S1", "engagement", 0, 4, "high", annotator="ann", mark="blind")
    assert "P1_S1 1 to 3 s" in " ".join(project.merge_labels(copy.path).notes)
    assert in_force(project, 2) == "low"


def test_a_copy_that_had_a_correction_may_change_it_and_withdraws_only_its_own(project, copy_of):
    project.label("P1_S1", "engagement", 1, 3, "low", annotator="leader")
    copy = copy_of(project)
    copy.label("P1_S1", "engagement", 0, 8, "high", annotator="ann")
    project.merge_labels(copy.path)
    assert in_force(project, 2) == "high"
    copy.undo("ann")
    project.merge_labels(copy.path)
    assert project.labels().equals(copy.labels()) and in_force(project, 2) == "low"


def test_a_zip_that_lacks_a_damaged_recording_does_not_replace_a_whole_one(project, tmp_path):
    project.pack(tmp_path / "study.zip")
    whole = (tmp_path / "study.zip").read_bytes()
    pose_file(project, "P1_S1").write_bytes(b"PAR1")
    assert project.pack(tmp_path / "study.zip")
    assert (tmp_path / "study.kept-1.zip").read_bytes() == whole


def test_undoing_a_replacement_takes_back_the_participant_that_it_brought(project):
    project.describe_recording("P1_S1", participant=None)
    project.add_recordings(glancing("P1_S1", 77, participant="P06"), replace=True)
    project.restore_recording("P1_S1 (earlier poses)")
    project.erase_participant("P06")
    assert "participant" not in project.recordings["P1_S1"].metadata
    assert not project.removed_recordings()
