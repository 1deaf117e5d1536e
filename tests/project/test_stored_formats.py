"""Projects saved by released versions. Never rebuild these files: they stand for users' own."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests.recordings import glancing
from workbench import Project, Score, Trigger

SAVED = sorted(Path(__file__).parent.glob("format-*"))


@pytest.mark.parametrize("saved", SAVED, ids=lambda folder: folder.name)
def test_a_saved_project_opens_whole_and_its_models_answer_as_they_did(saved, tmp_path):
    project = Project.open(shutil.copytree(saved / "project", tmp_path / "project"))
    pd.testing.assert_frame_equal(
        project.labels(), pd.read_csv(saved / "labels.csv", keep_default_na=False)
    )
    assert project.recordings["greeting"].context.subtitles[0].text == "Hello! Come in."
    expected = pd.read_csv(saved / "probabilities.csv")
    assert list(project.models) == list(expected)
    for name, model in project.models.items():
        assert_allclose(project.predict(model).probability, expected[name], atol=1e-3)

    assert project.is_current(model)
    assert "this model" in project.score(model).scores
    assert project.train("engagement", start_from=model).parent == model.id
    assert [change.value for change in project.redo("second")] == [None]
    assert bool(project.triggers("engagement")) == (saved.name != "format-1")
    project.set_triggers("engagement", [Trigger("opens", "high")])
    assert Project.open(project.path).triggers("engagement") == (Trigger("opens", "high"),)


def test_saved_rules_ratings_and_the_test_set_are_all_there(tmp_path):
    saved = Path(__file__).parent / "format-4"
    project = Project.open(shutil.copytree(saved / "project", tmp_path / "project"))
    assert project.triggers("engagement") == (
        Trigger("opens", "high", 0.8, seconds=5),
        Score("trust", "high"),
    )
    assert [span.annotator for span in project.spans() if span.mark == "test"] == ["third"]
    character = project.teach("shy")
    assert (
        character.ratings().to_csv(index=False, lineterminator="\n")
        == (saved / "ratings.csv").read_text()
    )
    character.rate(character.next(), 4)
    assert character.rating_count == 6


@pytest.mark.parametrize("migrated", [False, True], ids=["read-only", "migrated"])
def test_blind_labels_removals_and_erasures_saved_by_f968556_are_as_they_were(tmp_path, migrated):
    saved = Path(__file__).parent / "saved-by-f968556"
    folder = shutil.copytree(saved / "project", tmp_path / "project")
    project = Project.open(folder, read_only=not migrated)
    if migrated:
        project.add_attitude("new", ["nod"], kind="event", sided=True)
        assert Project.open(folder).attitudes["new"].sided
    assert project.attitudes["engagement"].kind == "state"
    project.export_labels(tmp_path / "labels.csv")
    assert (tmp_path / "labels.csv").read_text() == (saved / "labels.csv").read_text()
    history = project.label_history("engagement").to_csv(index=False, lineterminator="\n")
    assert history == (saved / "history.csv").read_text()
    assert list(project.recordings) == ["P1_S1", "P2_S1", "third"]
    for name, expected in pd.read_csv(saved / "probabilities.csv").items():
        assert_allclose(
            project.predict(project.models[name]).probability[::10], expected, atol=1e-3
        )
    assert project.models_to_retrain() == ["saw P5"] and project.is_current(project.models["whole"])
    assert (project.removed_recordings(), project.participants()[-1]) == ([], "P4")
    assert (project.saved_choices("engagement"), project.characters()) == ({}, [])
    if migrated:
        project.add_recordings(glancing("P4_S1", 4))
        assert len(project.spans(recording="P4_S1")) == 6 and project.redo("cy")


def test_an_older_project_is_backed_up_when_opened_and_is_restored_whole(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "format-4" / "project", tmp_path / "project")
    project = Project.open(folder)
    labels, models = project.labels(), list(project.models)
    (folder / "project.sqlite").unlink()
    assert Project.restore(folder).lost_edits == 0
    project = Project.open(folder)
    assert project.labels().equals(labels) and list(project.models) == models
    assert project.teach("shy").rating_count == 5


def test_count_is_still_another_name_for_rating_count(project):
    character = project.teach()
    character.rate(character.next(), 4)
    assert character.count == character.rating_count == 1
    assert repr(character) == "<TaughtCharacter My character: factored, with 1 rating>"
