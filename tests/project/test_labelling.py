from dataclasses import replace

import pytest

from tests.project.shortcuts import label_a_second
from tests.recordings import glancing
from workbench import Project, WorkbenchError
from workbench.detectors import registry

TAKE = "P1_S1"


def rows(project, attitude="engagement", **options):
    table = project.labels(attitude, **options)
    return list(table[["start", "end", "value"]].itertuples(index=False, name=None))


def test_a_label_is_kept_as_given_and_shows_in_the_labels_table(unlabelled):
    unlabelled.label(TAKE, "engagement", 12.0, 20.537, "high", annotator="me")
    table = Project.open(unlabelled.path).labels("engagement")
    assert list(table) == ["recording", "attitude", "start", "end", "value", "annotator"]
    assert table.to_numpy().tolist() == [[TAKE, "engagement", 12.0, 20.537, "high", "me"]]


def test_the_latest_edit_is_in_force_and_each_annotator_keeps_their_own_track(unlabelled):
    unlabelled.label(TAKE, "engagement", 0, 10, "high", annotator="ann")
    unlabelled.label(TAKE, "engagement", 2, 4, "low", annotator="bo")
    unlabelled.label(TAKE, "engagement", 8, 12, None, annotator="bo")
    assert rows(unlabelled) == [(0, 2, "high"), (2, 4, "low"), (4, 8, "high")]
    assert rows(unlabelled, annotator="ann") == [(0, 10, "high")]
    assert rows(unlabelled, annotator="bo") == [(2, 4, "low")]


def test_undo_and_redo_are_ones_own_and_outlast_the_session(unlabelled):
    unlabelled.label(TAKE, "engagement", 0, 5, "high", annotator="ann")
    unlabelled.label(TAKE, "engagement", 5, 9, "low", annotator="bo")
    Project.open(unlabelled.path).undo("ann")
    assert unlabelled.undo("ann") == []
    assert rows(unlabelled) == [(5, 9, "low")]
    assert [unlabelled.has_step_to("redo", name) for name in ("ann", "bo")] == [True, False]
    Project.open(unlabelled.path).redo("ann")
    assert rows(unlabelled) == [(0, 5, "high"), (5, 9, "low")]


def test_a_continued_step_is_undone_as_one(unlabelled):
    step = unlabelled.edit(TAKE, "engagement", [(0, 1, "low"), (1, 2, "high")])
    unlabelled.edit(TAKE, "engagement", [(2, 3, "low")], continues=step)
    assert len(unlabelled.undo()) == 3
    assert rows(unlabelled) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("P1_S3", "engagement", 0, 1, "low"), "no recording called 'P1_S3'"),
        ((TAKE, "engagment", 0, 1, "low"), "Did you mean 'engagement'"),
        ((TAKE, "engagement", 0, 1, "medium"), "Choose from: low, high"),
        ((TAKE, "engagement", 2, 2, "low"), "must end after it starts"),
        ((TAKE, "engagement", "0", 1, "low"), "must be seconds"),
        ((TAKE, "engagement", 0, float("nan"), "low"), "must be seconds"),
        ((TAKE, "trust", 40, 50, "low"), "ends at 29.9 s"),
    ],
)
def test_a_mistaken_label_is_refused_and_changes_nothing(project, arguments, message):
    before = project.change_counts()
    with pytest.raises(WorkbenchError, match=message):
        project.label(*arguments)
    assert project.change_counts() == before


def test_labelling_low_or_high_makes_a_new_attitude(project):
    before = rows(project)
    project.label(TAKE, "trust", 0, 1, "high")
    assert project.attitudes["trust"].values == ("low", "high")
    assert (rows(project, "trust"), rows(project)) == ([(0, 1, "high")], before)


def test_labels_and_models_follow_a_renaming(project):
    project.train("engagement", recipe="majority", name="first")
    project.change_attitude("engagement", name="interest", values=["bored", "keen", "rapt"])
    assert rows(project, "interest")[:2] == [(0, 5, "keen"), (5, 10, "bored")]
    model = project.models["first"]
    assert (model.attitude, model.values) == ("interest", ("bored", "keen"))


def test_values_cannot_be_moved_or_removed(project):
    project.change_attitude("engagement", values=["low", "high", "rapt"])
    for values, message in (
        (["high", "low", "rapt"], "change places"),
        (["low", "high"], "removed"),
    ):
        with pytest.raises(WorkbenchError, match=message):
            project.change_attitude("engagement", values=values)


def test_with_several_people_a_label_must_say_whose_it_is(unlabelled):
    unlabelled.add_recordings([glancing("pair", people=("ann", "bo"))])
    with pytest.raises(WorkbenchError, match=r"several people \(ann, bo\)"):
        unlabelled.label("pair", "engagement", 0, 5, "high")
    with pytest.raises(WorkbenchError, match="no person in pair called 'character'"):
        unlabelled.label("pair", "engagement", 0, 5, "high", actor="character")
    unlabelled.label("pair", "engagement", 0, 5, "high", actor="ann")
    unlabelled.label("pair", "engagement", 0, 5, "low", actor="bo")
    table = unlabelled.labels("engagement")
    assert table[["actor", "value"]].to_numpy().tolist() == [["ann", "high"], ["bo", "low"]]


def test_the_history_records_which_edits_went_against_the_latest_model(trained):
    for value, correction in (("high", False), ("low", True)):
        trained.label(TAKE, "engagement", 1, 4, value)
        assert [edit.correction for edit in Project.open(trained.path).undo()] == [correction]


@pytest.mark.parametrize(
    "name", ["Bobby'); DROP TABLE history;--", '../up/and\\"out"', "=1+1", "視線 é 🙂", "007", "NA"]
)
def test_odd_names_stay_text(tmp_path, name):
    folder = tmp_path / "it's 100% #1 é"
    project = Project.create(folder)
    project.add_recordings([glancing(name, participant=name)])
    project.add_attitude(name, ["other", name])
    project.edit(name, name, [(0, 5, name), (5, 10, "other")], annotator=name)
    project.train(name, recipe="majority", name=name)
    project.export_labels(folder / "labels.csv")

    project = Project.open(folder)
    assert project.labels().iloc[0].tolist() == [name, name, 0, 5, name, name]
    assert project.models[name].people == (name,)
    assert project.import_labels(folder / "labels.csv").already == 2
    assert list(tmp_path.iterdir()) == [folder]


def test_a_held_key_is_judged_as_a_whole_like_a_dragged_span(trained):
    trained.label("P1_S1", "engagement", 0, 10, None)
    step = trained.edit("P1_S1", "engagement", [(4.4, 5.5, "low")], annotator="me")
    trained.edit("P1_S1", "engagement", [(4.4, 10, "low")], annotator="me", continues=step)
    assert [change.correction for change in trained.undo("me")] == [True, False]


def test_a_model_that_cannot_run_does_not_stop_labelling(trained, monkeypatch):
    broken = replace(registry.recipe_named("quick"), probabilities=lambda w, x: w["absent"])
    monkeypatch.setitem(registry._RECIPES, "quick", broken)
    label_a_second(trained, annotator="me")
    assert len(trained.spans(annotator="me")) == 1
