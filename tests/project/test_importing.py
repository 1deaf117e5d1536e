import shutil

import pytest
from pandas.testing import assert_frame_equal

from tests.project.folders import refused
from tests.recordings import EXAMPLES, glancing
from workbench import Cancelled, Project, WorkbenchError, read_recording

HEADER = "recording,attitude,start,end,value,annotator\n"


@pytest.fixture
def tables(tmp_path):
    return shutil.copytree(EXAMPLES / "recordings", tmp_path / "tables")


@pytest.fixture
def labels(tmp_path):
    def write(*rows, name="labels.csv"):
        (tmp_path / name).write_text(HEADER + "\n".join(rows))
        return tmp_path / name

    return write


def test_the_example_of_each_format_imports_with_the_others(tmp_path):
    project = Project.create(tmp_path / "example")
    reports = [
        project.import_recordings(
            EXAMPLES / "recordings", axes="unity", index=EXAMPLES / "index.csv"
        ),
        project.import_labels(EXAMPLES / "labels.csv"),
    ]
    assert [(report.added, report.notes) for report in reports] == [(1, ()), (2, ())]
    greeting = Project.open(project.path).recordings["greeting"]
    source = read_recording(EXAMPLES / "recordings" / "greeting.csv", "unity")
    assert_frame_equal(greeting.to_frame(), source.to_frame(), check_exact=True)
    assert greeting.metadata == {"participant": "P01", "stage": "S1", "height": 1.6}
    assert greeting.context.subtitles[0].text == "Hello! Come in."
    assert project.labels().to_numpy().tolist() == [
        ["greeting", "engagement", 0, 2.25, "high", "example"],
        ["greeting", "engagement", 2.75, 4, "low", "example"],
    ]
    said = project.train("engagement").predict(greeting).value
    assert (said[5], said[35]) == ("high", "low")


def test_the_examples_of_logs_and_of_other_tools_labels_import(project):
    for path, options, names in (
        ("logs/stroll.csv", {"mapping": EXAMPLES / "stroll.toml", "replace": True}, ["stroll"]),
        ("logs", {"axes": "unity", "replace": True}, ["glance", "stroll", "visit"]),
        ("skeletons", {}, ["kinect", "turn"]),
        ("recordings", {"axes": "unity"}, ["greeting"]),
    ):
        report = project.import_recordings(EXAMPLES / path, **options)
        assert (list(report.recordings), report.warnings) == (names, ())
    for file in (EXAMPLES / "annotations").iterdir():
        project.import_labels(file, annotator="me")
        spans = [(s.attitude, s.start, s.end, s.value) for s in project.spans(recording="greeting")]
        assert spans == [("engagement", 0, 2.25, "high"), ("engagement", 2.75, 4, "low")]
        project.undo("me")


def test_audio_goes_with_the_project(project, tables):
    (tables / "greeting.wav").write_bytes(b"a tune")
    project.import_recordings(tables)
    shutil.rmtree(tables)
    assert project.recordings["greeting"].context.audio.data == b"a tune"


def test_a_failed_import_reports_each_bad_file_and_changes_nothing(project, tables):
    (tables / "x.csv").write_text("")
    (tables / "y.csv").write_text("head_x,head_y,head_z\n1,2,3\n1,2,4")
    with refused(project.path, r"(?s)x\.csv is empty.*y\.csv has no time.*Nothing"):
        project.import_recordings(tables)


def test_a_cancelled_import_changes_nothing(project, tables):
    def cancel(update):
        if update.fraction == 1:
            raise Cancelled

    with refused(project.path, error=Cancelled):
        project.import_recordings(tables, progress=cancel)


def test_importing_again_adds_nothing_but_can_bring_an_index(project, tables):
    project.import_recordings(tables)
    report = project.import_recordings(tables, index=EXAMPLES / "index.csv")
    assert (report.added, report.already) == (0, 1)
    assert project.recordings["greeting"].metadata["participant"] == "P01"


def test_a_different_recording_of_the_same_name_needs_replace_and_keeps_its_labels(project, tables):
    project.import_recordings(tables)
    project.label("greeting", "engagement", 0, 1, "high")
    seen = project.features("greeting", "raw")
    with pytest.raises(WorkbenchError, match="--replace"):
        project.import_recordings(tables, axes="unity")
    project.import_recordings(tables, axes="unity", replace=True)
    assert project.features("greeting", "raw")[-1, :3] == pytest.approx(seen[-1, :3] * [1, 1, -1])
    assert len(project.labels(recording="greeting")) == 1
    project.purge_recordings(project.removed_recordings())
    assert len(list(project.path.rglob("*.parquet"))) == len(project.recordings)


def test_an_index_that_does_not_match_the_files_is_reported(project, tables):
    (tables / "index.csv").write_text("recording,participant\nGreting,P9")
    notes = " ".join(project.import_recordings(tables, index=tables / "index.csv").notes)
    assert "no row for greeting" in notes
    assert "also lists Greting" in notes


def test_a_label_import_makes_its_attitudes_and_is_undone_as_one(unlabelled, labels):
    unlabelled.import_labels(
        labels(
            "P1_S1,trust,0,1,high,ann",
            "P1_S1,trust,1,2,low,ann",
            "P1_S1,mood,0,1,warm,ann",
            "P2_S1,mood,0,1,cold,ann",
        )
    )
    assert unlabelled.attitudes["trust"].values == ("low", "high")
    assert unlabelled.attitudes["mood"].values == ("warm", "cold")
    assert len(unlabelled.undo("ann")) == 4
    assert unlabelled.labels().empty


def test_an_attitude_typed_in_another_case_is_the_same_attitude(unlabelled, labels):
    rows = ["P1_S1,Engagement,0,1,High,", "P1_S1,Mood,0,1,warm,", "P1_S1,mood,1,2,cold,"]
    unlabelled.import_labels(labels(*rows))
    assert list(unlabelled.attitudes) == ["engagement", "Mood"]
    assert unlabelled.labels().value.tolist() == ["high", "warm", "cold"]


def test_a_new_attitude_that_looks_like_a_misspelling_is_reported(unlabelled, labels):
    [note] = unlabelled.import_labels(labels("P1_S1,engagement.,0,1,high,ann")).notes
    assert "'engagement.'" in note
    assert "'engagement'" in note


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("P9_S1,engagement,0,1,low,ann", "not in the project: P9_S1"),
        ("P1_S1,engagement,0,1,medium,ann", "--add-values"),
        ("P1_S1,engagement,1,0,low,ann", "line 2"),
        ("pair,engagement,0,1,low,ann", "several people"),
    ],
)
def test_a_failed_label_import_changes_nothing(project, labels, row, message):
    project.add_recordings([glancing("pair", people=("ann", "bo"))])
    with refused(project.path, message):
        project.import_labels([labels("P1_S1,trust,0,1,low,ann", name="good.csv"), labels(row)])
    assert list(project.attitudes) == ["engagement"]


def test_overlaps_and_spans_past_the_end_are_reported(unlabelled, labels):
    rows = [f"P1_S1,engagement,{span},ann" for span in ("0,9,low", "5,7,high", "900,990,low")]
    notes = " ".join(unlabelled.import_labels(labels(*rows)).notes)
    assert "overlap: 1" in notes
    assert "after their recording ends: 1" in notes
    assert unlabelled.labels().value.tolist()[:3] == ["low", "high", "low"]


def test_exported_labels_import_into_another_project_as_they_were(project, unlabelled, tmp_path):
    for each in (project, unlabelled):
        each.add_recordings([glancing("pair", people=("ann", "bo"))])
    project.label("pair", "engagement", 1 / 3, 2 / 3, "high", actor="bo", annotator="me")
    project.label("P1_S1", "engagement", 2, 7, None)
    project.export_labels(tmp_path / "out.tsv")
    unlabelled.import_labels(tmp_path / "out.tsv")
    assert_frame_equal(unlabelled.labels(), project.labels(), check_exact=True)


def test_importing_an_export_with_one_more_row_adds_only_that_row(project, tmp_path):
    project.train("engagement")
    project.label("P1_S1", "engagement", 0, 5, "low", annotator="me")
    project.export_labels(tmp_path / "labels.csv")
    with (tmp_path / "labels.csv").open("a") as file:
        file.write("P1_S1,trust,0,5,high,me\n")
    report = project.import_labels(tmp_path / "labels.csv", annotator="me")
    assert (report.added, report.notes) == (1, ())
    assert [change.attitude for change in project.undo("me")] == ["trust"]


def test_an_import_that_covers_other_labels_says_so_and_can_be_undone(project, tmp_path):
    project.export_labels(tmp_path / "labels.csv")
    project.label("P1_S1", "engagement", 1, 4, "low", annotator="me")
    corrected = project.spans()
    [note] = project.import_labels(tmp_path / "labels.csv").notes
    assert "changed 3.0 s" in note
    assert "example presses Undo" in note
    project.undo("example")
    assert project.spans() == corrected
