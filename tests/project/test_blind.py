"""Several annotators, some of whom cannot see the others' labels."""

import pandas as pd
import pytest

from tests.project.shortcuts import label_a_second
from tests.recordings import glancing
from workbench import Project


def labels(project, annotator=None):
    spans = project.spans("engagement", recording="P1_S1", annotator=annotator)
    return [(span.start, span.end, span.value, span.annotator) for span in spans]


@pytest.mark.parametrize("mark", ["blind", "test"])
def test_deleting_a_blind_label_leaves_the_unseen_one_in_training_and_export(
    trained, tmp_path, mark
):
    before, seconds = trained.labels(), trained.models["draft-1"].labelled_seconds
    trained.label("P1_S1", "engagement", 2, 8, "low", annotator="bo", mark=mark)
    trained.label("P1_S1", "engagement", 0, 12, None, annotator="bo", mark=mark)
    trained.export_labels(tmp_path / "labels.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "labels.csv"), before)
    assert Project.open(trained.path).train("engagement").labelled_seconds == seconds
    assert labels(trained, "bo") == []
    trained.undo("bo")
    assert labels(trained, "bo") == [(2, 8, "low", "bo")]


def test_dragging_a_blind_labels_edge_uncovers_what_was_beneath(unlabelled):
    unlabelled.label("P1_S1", "engagement", 0, 10, "high", annotator="ann")
    unlabelled.label("P1_S1", "engagement", 2, 8, "low", annotator="bo", mark="blind")
    unlabelled.label("P1_S1", "engagement", 5, 8, None, annotator="bo", mark="blind")
    after = [(0, 2, "high", "ann"), (2, 5, "low", "bo"), (5, 10, "high", "ann")]
    assert labels(unlabelled) == after
    revision = unlabelled.label_history("engagement").revision[0]
    unlabelled.label("P1_S1", "engagement", 0, 30, None, annotator="cy")
    assert labels(unlabelled) == []
    unlabelled.restore_labels("engagement", revision)
    assert labels(unlabelled) == after


def test_codes_are_the_same_in_a_copy_and_survive_renames_and_new_recordings(project, copy_of):
    copy = copy_of(project)
    copy.rename_recording("P1_S1", "renamed")
    copy.add_recordings([glancing("A new one", 50), glancing("twin", 3)])
    copy.label("P2_S1", "engagement", 0, 1, "low", annotator="bo", mark="blind")
    first, second = (one.blind_list("engagement").set_index("recording") for one in (project, copy))
    assert second.code.is_unique and list(first.index) != sorted(first.index)
    assert list(second.drop(["A new one", "twin"]).code) == list(first.code)
    assert second.code["twin"] == second.code["renamed"] + "-2"
    assert list(second.annotators[["twin", "P3_S1", "P2_S1"]]) == [0, 1, 2]


def test_names_that_differ_only_in_case_are_pointed_out(project, tmp_path, caplog):
    project.set_recording_metadata("P1_S2", participant="p1")
    label_a_second(project, annotator="Example")
    project.add_recordings(glancing("more", 9, participant="p2"))
    for pair in ("P1 and p1", "Example and example", "P2 and p2"):
        assert f"{pair} differ only in case" in caplog.text
    assert "P1 and p1" in " ".join(project.compare("engagement", recipes=["majority"]).notes)

    glancing("log", 10).to_frame().to_csv(tmp_path / "log.csv", index=False)
    report = project.import_recordings(tmp_path / "log.csv", details={"log": {"participant": "p3"}})
    assert [text[:9] for text in report.warnings if "in case" in text] == ["P3 and p3"]
    table = project.labels(recording="P3_S1").assign(annotator="EXAMPLE")
    table.to_csv(tmp_path / "labels.csv", index=False)
    assert "EXAMPLE and Example" in " ".join(project.import_labels(tmp_path / "labels.csv").notes)
