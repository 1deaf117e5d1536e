import json
import subprocess
import sys
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from tests.project.folders import refused
from tests.recordings import glancing, is_looking, label_glances
from workbench import Actor, Cancelled, Project, WorkbenchError
from workbench.project.storage.model_store import DRAFTS_KEPT

BRIEF = {"steps": 10, "warm_steps": 10}
"""Settings of `quick` for tests in which it does not matter what the model learns."""


@pytest.fixture(scope="module")
def shared(copy_of, small_original):
    project = copy_of(small_original)
    project.add_attitude("trust")
    project.train("engagement", recipe="majority", name="first")
    return project


def agreement(predictions, high):
    return ((predictions.value == "high") == high).mean()


def test_importing_the_package_loads_neither_torch_nor_ipywidgets():
    code = "import sys, workbench; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"workbench", "torch", "ipywidgets"}.intersection(loaded) == {"workbench"}


def test_predictions_have_a_row_a_frame_and_are_right_about_a_stranger(project):
    model = project.train("engagement", recipe="quick", seed=0)
    table = model.predict(glancing("stranger", seed=99))
    assert list(table) == ["recording", "actor", "time", "probability", "value"]
    assert set(zip(table.recording, table.actor, strict=True)) == {("stranger", "user")}
    assert_allclose(table.time, np.arange(300) / 10)
    assert agreement(table, table.probability >= model.threshold) == 1
    assert agreement(table, is_looking(table.time)) > 0.98


def test_a_model_records_how_it_was_made_and_never_changes(project):
    project.edit("P3_S1", "engagement", [(0, 30, None)])
    project.edit("P3_S2", "engagement", [(0, 30, None)])
    model = project.train("engagement", seed=7, name="first", settings=BRIEF)
    expected = {
        "attitude": "engagement",
        "values": ["low", "high"],
        "recipe": "quick",
        "features": "social",
        "seed": 7,
        "rate": 10,
        "people": ["P1", "P2"],
        "labelled_seconds": 120,
        "revision": 38,
    }
    assert {key: json.loads(json.dumps(model.info))[key] for key in expected} == expected
    with pytest.raises(FrozenInstanceError):
        model.seed = 1
    with pytest.raises(ValueError, match="read-only"):
        model.weights["bias"][0] = 1


def test_a_saved_model_is_the_one_that_was_trained(project):
    model = project.train("engagement", name="first", settings=BRIEF)
    loaded = Project.open(project.path).models["first"]
    assert loaded.info == model.info
    assert_frame_equal(project.predict(loaded), project.predict(model), check_exact=True)


def test_a_model_keeps_its_own_rate_in_another_project(trained, tmp_path):
    other = Project.create(tmp_path / "other", rate=30)
    other.add_recordings([glancing("stranger")])
    assert len(other.predict(trained.models["draft-1"])) == 300


def test_starting_from_a_model_keeps_its_options_and_sees_the_new_labels(project):
    first = project.train("engagement", features="derived", seed=5, settings=BRIEF | {"units": 4})
    project.label("P1_S1", "engagement", 0, 10, None)
    second = project.train("engagement", start_from=first)
    assert (second.features, second.seed, second.settings["units"]) == ("derived", 5, 4)
    assert (second.parent, second.labelled_seconds) == (first.id, 170)
    assert [project.is_current(model) for model in (first, second)] == [False, True]


def test_training_can_keep_to_one_annotator(project):
    for name in project.recordings:
        label_glances(project, name, values=("low", "high"), annotator="contrary")
    for annotator, expected in ((None, 0), ("example", 1)):
        table = project.predict(project.train("engagement", annotator=annotator))
        assert agreement(table, is_looking(table.time)) == pytest.approx(expected, abs=0.02)


def test_each_of_several_people_is_learned_from_and_judged_apart(unlabelled):
    unlabelled.add_recordings([glancing("pair", people=("ann", "bo"))])
    label_glances(unlabelled, "pair", actor="bo", values=("low", "high"))
    table = unlabelled.train("engagement").predict(unlabelled.recordings["pair"])
    assert table.actor.tolist() == ["ann"] * 300 + ["bo"] * 300
    assert agreement(table, is_looking(table.time) == (table.actor == "ann")) > 0.95


def test_disagreements_are_where_the_labels_part_from_the_model(trained):
    model = trained.models["draft-1"]
    trained.label("P1_S1", "engagement", 11, 14, "low")
    assert trained.disagreements(model, "P1_S1") == [(11, 14)]


def test_old_drafts_are_pruned_with_their_files_and_named_models_are_kept(project):
    oldest = project.train("engagement", recipe="majority")
    project.score(oldest)
    project.train("engagement", recipe="majority", name="keeper")
    drafts = [project.train("engagement", recipe="majority").title for _ in range(DRAFTS_KEPT)]
    assert list(project.models) == ["keeper", *drafts]
    assert len(list(project.path.rglob("*.safetensors"))) == DRAFTS_KEPT + 1
    assert project.train("engagement", start_from=oldest).recipe == "majority"


def test_a_cancelled_training_saves_nothing(project):
    def cancel(update):
        if update.task == "Training" and update.fraction == 1:
            raise Cancelled

    with refused(project.path, error=Cancelled):
        project.train("engagement", settings=BRIEF, progress=cancel)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda p: p.train("engagment"), "Did you mean 'engagement'"),
        (lambda p: p.train("engagement", recipe="quik"), "Did you mean 'quick'"),
        (lambda p: p.train("engagement", name="first"), "already is a model"),
        (lambda p: p.train("engagement", name="draft-9"), "kept for drafts"),
        (lambda p: p.train("trust"), "Nothing is labelled for trust"),
        (lambda p: p.train("trust", start_from=p.models["first"]), "not of trust"),
        (lambda p: p.train("engagement", recipe="head-angle", features="raw"), "no head angle"),
        (lambda p: p.compare("engagement", by="room"), "participant, recording"),
        (lambda p: p.compare("engagement", seed=0.5), "whole number"),
        (lambda p: p.models["first"].predict("P1_S1"), r"project\.recordings\[NAME\]"),
        (lambda p: p.recordings["P9"], "no recording called 'P9'"),
    ],
)
def test_a_mistake_raises_a_workbench_error(shared, attempt, message):
    with pytest.raises(WorkbenchError, match=message):
        attempt(shared)


def test_a_score_stands_beside_the_last_models_and_the_baselines(project):
    project.train("engagement", recipe="majority")
    scores = project.score(project.train("engagement")).scores
    accuracies = {name: score.accuracy for name, score in scores.items()}
    assert accuracies == {"this model": 1, "last model": 0.5, "head-angle": 1, "majority": 0.5}


def test_a_quirk_of_one_person_earns_no_score_however_many_warm_starts(project):
    for stage in ("P1_S1", "P1_S2"):
        label_glances(project, stage, values=("low", "high"))
    model = None
    for _ in range(3):
        model = project.train("engagement", start_from=model)
        matrices = project.score(model).scores["this model"].matrices
        assert np.trace(matrices["P1_S1"]) == 0
    for fold in project.models.folds(model.id):
        assert sorted(fold.held_out + fold.model.people) == ["P1", "P2", "P3"]


def test_scores_warn_until_an_index_says_who_is_who_and_then_hold_people_out(tmp_path):
    project = Project.create(tmp_path)
    takes = [glancing(f"take{number}", number) for number in range(6)]
    project.add_recordings(takes)
    for take in takes:
        label_glances(project, take.name)
    model = project.train("engagement", settings=BRIEF)
    assert "no participant (6)" in " ".join(project.score(model).notes)

    project.add_recordings(
        replace(take, metadata={"participant": f"P{n % 2}"}) for n, take in enumerate(takes)
    )
    comparison = project.score(model)
    assert (sorted(comparison.folds), comparison.notes) == ([("P0",), ("P1",)], ())


def test_baselines_are_still_scored_after_a_new_person_is_labelled(trained):
    model = trained.models["draft-1"]
    trained.score(model)
    trained.add_recordings(glancing("P4_S1", 9, participant="P4"))
    label_glances(trained, "P4_S1")
    scores = trained.score(model).scores
    assert list(scores) == ["this model", "head-angle", "majority"]
    assert all("P4_S1" in score.matrices for score in scores.values())


def test_lost_folds_are_fitted_again(project):
    model = project.train("engagement", settings=BRIEF)
    own = set((project.path / "models").iterdir())
    before = project.score(model).scores["this model"].f1
    for file in set((project.path / "models").iterdir()) - own:
        file.unlink()
    assert project.score(model).scores["this model"].f1 == before


def test_swapping_a_recording_outdates_the_model_and_its_scores(trained):
    model = trained.models["draft-1"]
    trained.score(model)
    assert trained.is_current(model)
    trained.add_recordings(glancing("P1_S1", 77), replace=True)
    assert not trained.is_current(model)

    def refuse(update):
        if update.task == "Scoring quick":
            raise Cancelled("It is fitting the folds again.")

    with pytest.raises(Cancelled):
        trained.score(model, progress=refuse)


def test_a_cue_that_first_appears_after_training_is_learned_by_the_train_button(trained):
    def pressing(name, seed):
        plain = glancing(name, seed, participant=name)
        trigger = np.where((plain.time >= 10) & (plain.time < 15), 1.0, 0.0)
        user = Actor(plain.actors["user"].parts, {"trigger": trigger})
        return replace(plain, actors={**plain.actors, "user": user})

    model = trained.models["draft-1"]
    trained.add_recordings(pressing("P4", 4))
    label_glances(trained, "P4")
    trained.label("P4", "engagement", 10, 15, "low")
    model = trained.train("engagement", start_from=model)
    assert (model.predict(pressing("P5", 5)).value[105:145] == "low").all()


def test_a_misspelt_annotator_is_named(project):
    with pytest.raises(WorkbenchError, match="Did you mean 'example'"):
        project.train("engagement", annotator="exmple")
