"""Naming, starring, restoring and deleting models, and what changed between them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.recordings import label_glances
from workbench import Project, WorkbenchError
from workbench.labels.differences import differences
from workbench.labels.pieces import Piece, values_at
from workbench.project.storage.model_store import DRAFTS_KEPT


def train(project, **options):
    return project.train("engagement", recipe="head-angle", **options)


def test_a_name_or_a_star_saves_a_draft_from_pruning(project):
    named, starred, plain = (train(project) for _ in range(3))
    project.rename_model(named, " best ")
    project.star_model("draft-2")
    for _ in range(DRAFTS_KEPT):
        train(project)
    models = Project.open(project.path).models
    assert list(models)[:3] == ["best", "draft-2", "draft-4"]
    assert (models["draft-2"].starred, models["best"].starred) == (True, False)
    assert project.train("engagement", start_from=named).parent == named.id
    assert not project.train("engagement", start_from=starred).starred
    with pytest.raises(WorkbenchError, match="was pruned"):
        project.star_model(plain)


def test_renaming_refuses_what_training_would(project):
    train(project, name="one")
    other = train(project, name="two")
    project.rename_model(other, "two")
    for name, said in {
        "one": "already is",
        "draft-9": "kept for drafts",
        "": "needs a name",
    }.items():
        with pytest.raises(WorkbenchError, match=said):
            project.rename_model(other, name)
    project.rename_model("two", None)
    assert list(project.models) == ["one", "draft-2"]


def test_restoring_makes_a_copy_the_latest_and_leaves_the_labels(project):
    old = project.train("engagement", name="old", settings={"steps": 30, "warm_steps": 30})
    score = project.score(old).scores["this model"].f1
    project.label("P1_S1", "engagement", 0, 5, "low")
    project.train("engagement", start_from=old)
    labels = project.labels()
    restored = project.restore_model("old")
    project.delete_model("old")
    latest = project.models.latest("engagement")
    assert (latest.uid, latest.restored_from) == (restored.uid, "old")
    assert latest.predict(project.recordings["P1_S1"]).equals(
        old.predict(project.recordings["P1_S1"])
    )
    assert project.labels().equals(labels)
    assert not project.is_current(latest)
    assert len(project.models.folds(latest.id)) == 3
    project.undo()
    assert project.score(latest).scores["this model"].f1 == score


def test_deleting_takes_its_files_and_works_when_they_are_damaged(project):
    project.score(train(project))
    for file in (project.path / "models").iterdir():
        file.write_bytes(b"damaged")
    project.delete_model("draft-1")
    assert list((project.path / "models").iterdir()) == list(project.models) == []
    with pytest.raises(WorkbenchError, match="no model called 'draft-1'"):
        project.delete_model("draft-1")


def test_another_projects_model_of_the_same_number_is_never_touched(project, copy_of):
    theirs = train(copy_of(project))
    train(project)
    for call in (project.delete_model, project.restore_model, project.label_changes):
        with pytest.raises(WorkbenchError, match="not one of this project's models"):
            call(theirs)
    assert list(project.models) == ["draft-1"]


def test_label_changes_are_those_between_two_trainings(project):
    project.label("P2_S1", "engagement", 20, 30, None)
    first = train(project)
    project.label("P1_S1", "engagement", 3, 8, "low")
    project.label("P2_S1", "engagement", 25, 27, "high")
    project.label("P3_S1", "engagement", 0, 9, "low")
    project.undo()
    second = train(project)
    project.label("P3_S2", "engagement", 1, 2, None)

    def rows(*models):
        return project.label_changes(*models).fillna("").drop(columns="actor").to_numpy().tolist()

    assert rows(first, second) == [["P1_S1", 3, 5, "high", "low"], ["P2_S1", 25, 27, "", "high"]]
    assert rows(second) == [["P3_S2", 1, 2, "high", ""]]
    assert rows(first, first) == []


SECONDS = st.lists(st.integers(-1, 2), min_size=12, max_size=12)


@given(SECONDS, SECONDS)
def test_the_differences_turn_one_track_into_the_other(old, new):
    before, after = (
        [Piece(n, n + 1, value, "", False, 0) for n, value in enumerate(track) if value >= 0]
        for track in (old, new)
    )
    track = values_at(before, np.arange(12))
    for start, end, was, now in differences(before, after):
        assert set(track[start:end]) == {-1 if was is None else was} != {now}
        track[start:end] = -1 if now is None else now
    assert track.tolist() == new


def test_earlier_models_are_rescored_on_todays_labels(unlabelled):
    project = unlabelled
    label_glances(project, "P1_S1")
    train(project, name="one person")
    for name in project.recordings:
        label_glances(project, name)
    train(project, name="before")
    assert project.model_history("engagement")["F1 high"].iloc[1] > 0.95
    for name in project.recordings:
        label_glances(project, name, values=("low", "high"))
    train(project, name="after")
    history = project.model_history("engagement").set_index("model")
    assert history["F1 high"].round(1).tolist()[1:] == [0, 1]
    assert np.isnan(history.loc["one person", "F1 high"])
    assert "learned from too little data (P1)" in history.loc["one person", "note"]
