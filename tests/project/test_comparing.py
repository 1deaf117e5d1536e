"""Comparisons of recipes and saved models, and what is made from them."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score

from tests.project.shortcuts import BRIEF
from tests.recordings import glancing, label_glances, wandering
from workbench import Contender, Fitted, Project, Recipe, WorkbenchError, register_recipe
from workbench.detectors import registry
from workbench.detectors.paper.recipes import CONFIGURATIONS
from workbench.detectors.training import fit_model
from workbench.evaluation import comparison_run
from workbench.evaluation.comparison_text import csv_table
from workbench.evaluation.scoring import sections

HOSTILE = '=1+1<img src=x onerror="alert(1)"></script>'
BRIEF_QUICK = Contender("quick", settings=BRIEF)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Six people in two batches and two stages. P1_S1's first ten seconds are labelled wrongly."""
    project = Project.create(tmp_path_factory.mktemp("comparing") / "project")
    project.add_recordings(
        glancing(f"P{n}_S{s}", 2 * n + s, participant=f"P{n}", stage=f"S{s}", batch=1 + (n > 3))
        for n in range(1, 7)
        for s in (1, 2)
    )
    for name in project.recordings:
        label_glances(project, name)
    project.edit("P1_S1", "engagement", [(0, 5, "low"), (5, 10, "high")])
    return project


@pytest.fixture
def project(original, copy_of):
    return copy_of(original)


@pytest.fixture(scope="module")
def comparison(original):
    return original.compare("engagement", features=["social", "derived"])


def test_scores_are_scikit_learns_on_the_same_seconds(comparison):
    for name, entry in comparison.entries.items():
        pairs = [
            [sections(v, 2, 10) for v in (example.values, entry.answers[example.subject])]
            for example in comparison.data.examples
        ]
        truth, said = np.concatenate(pairs, axis=1)
        row = comparison.to_frame().loc[name]
        assert row["F1 high"] == pytest.approx(f1_score(truth == 1, said == 1))
        assert row["accuracy"] == pytest.approx(accuracy_score(truth, said))
        each = [f1_score(*pair, average="weighted") for pair in pairs]
        assert row["paper F1"] == pytest.approx(np.mean(each))
        assert comparison.by_recording().query("name == @name")["F1"].tolist() == pytest.approx(
            each
        )
        matrix = confusion_matrix(truth, said, labels=[0, 2, 1])
        assert np.array_equal(comparison.confusion(name), matrix)


def test_names_say_which_features_and_baselines_come_last(comparison):
    names = ["quick on social", "quick on derived", "head-angle", "majority"]
    assert list(comparison.scores) == names
    assert comparison.verdict("head-angle", "majority").call == "better"
    assert comparison.verdict("majority", "quick on social").call == "worse"
    assert [v.call for v in comparison.verdicts] == ["too close to call"] * 2
    assert comparison.verdicts[-1].other == "head-angle"
    assert (
        json.loads(json.dumps(comparison.summary(), allow_nan=False))["verdicts"][0]["people"] == 6
    )


def test_a_cells_moments_are_its_seconds(comparison):
    name = "head-angle"
    assert comparison.moments(name).to_numpy().tolist() == [["P1_S1", "user", 0, 10]]
    assert comparison.moments(name, "high", "low").to_numpy().tolist() == [["P1_S1", "user", 5, 10]]
    assert comparison.moments(name, recording="P2_S1").empty
    for (label, answer), seconds in np.ndenumerate(comparison.confusion("majority")):
        found = comparison.moments("majority", label, answer)
        assert (found["end"] - found["start"]).sum() == seconds
    assert comparison.confusion(name, batch=1).loc["high", "low"] == 5
    assert comparison.confusion(name, batch=2).loc["high", "low"] == 0


@pytest.mark.parametrize(
    ("by", "folds", "shared"),
    [("batch", [("1",), ("2",)], False), ("stage", [("S1",), ("S2",)], True)],
)
def test_a_batch_or_a_stage_is_held_out_whole_and_sharing_people_is_marked(
    original, by, folds, shared
):
    found = original.compare("engagement", recipes=[BRIEF_QUICK], by=by)
    assert (sorted(found.folds), found.shares_people) == (folds, shared)
    assert ("the training and the test data" in repr(found)) == shared
    assert csv_table(found)["same people on both sides"].tolist() == [shared] * 3


@pytest.mark.parametrize("by", ["participant", "batch"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_nothing_of_a_held_out_person_reaches_a_fit(project, monkeypatch, by, jobs):
    def remember(run):
        return Fitted({"seen": np.array([e.features.sum() for e in run.data.examples])}, cut)

    def recognise(weights, x):
        return np.tile([0, 1] if x.sum() in weights["seen"] else [1, 0], (len(x), 1))

    cut = project.train("engagement", recipe="majority").decision
    monkeypatch.setattr(registry, "_RECIPES", dict(registry._RECIPES))
    register_recipe(Recipe("telltale", remember, recognise))
    saved = project.train("engagement", recipe="telltale", name="saved")
    assert set(saved.predict(project.recordings["P1_S1"])["value"]) == {"high"}
    found = project.compare("engagement", recipes=["telltale"], models=[saved], by=by, jobs=jobs)
    assert [found.confusion(name)["high"].sum() for name in ("telltale", "saved")] == [0, 0]


def test_a_saved_model_learns_from_its_own_labels_and_is_scored_on_todays(project):
    old = project.train("engagement", name="quick")
    for name in project.recordings:
        label_glances(project, name, values=("low", "high"))
    scores = project.compare("engagement", recipes=["quick"], models=[old]).scores
    assert scores["quick (saved)"].f1["high"] < 0.1 < 0.9 < scores["quick"].f1["high"]
    assert list(project.compare("engagement", models="quick").scores) == [
        "quick",
        "head-angle",
        "majority",
    ]


def test_models_whose_names_clash_keep_their_own_scores(project):
    for name, recipe in {
        "quick": "majority",
        "quick (saved)": "majority",
        "rule": "head-angle",
    }.items():
        project.train("engagement", recipe=recipe, name=name)
    entries = project.compare(
        "engagement", recipes=[BRIEF_QUICK], models=list(project.models)
    ).entries
    assert [entry.recipe for entry in entries.values()][:4] == [
        "quick",
        "majority",
        "majority",
        "head-angle",
    ]
    assert entries["rule"].score.f1 == entries["head-angle"].score.f1


def test_people_whom_only_a_saved_models_old_labels_share_are_marked(project):
    old = project.train("engagement", settings=BRIEF)
    for person in range(1, 7):
        project.label(f"P{person}_S2", "engagement", 0, 30, None)
    assert not project.compare("engagement", recipes=[BRIEF_QUICK], by="recording").shares_people
    assert project.compare("engagement", models=[old], by="recording").shares_people


def test_a_held_out_person_moves_no_threshold_scaling_or_weight(project, monkeypatch):
    def fitted():
        models.clear()
        recipes = [BRIEF_QUICK, Contender("paper", "raw", {"cloning_steps": 5, "rounds": 2})]
        project.compare("engagement", recipes=recipes, jobs=1)
        return [
            ("P1" in m.people, m.offsets, [part.tobytes() for part in m.weights.values()])
            for m in models
        ]

    def noted(*arguments, **options):
        models.append(fit_model(*arguments, **options))
        return models[-1]

    models = []
    monkeypatch.setattr(comparison_run, "fit_model", noted)
    before = fitted()
    wild = replace(wandering(frames=300), name="P1_S1", metadata={"participant": "P1"})
    project.add_recordings(wild, replace=True)
    project.label("P1_S2", "engagement", 0, 30, "high")
    moved = [old != new for old, new in zip(before, fitted(), strict=True)]
    assert moved == [saw_them for saw_them, *_ in before]
    assert sum(moved) == 4


def test_a_model_that_saw_one_person_is_noted_and_the_rest_go_on(unlabelled):
    project = unlabelled
    label_glances(project, "P1_S1")
    early = project.train("engagement", name="early", settings=BRIEF)
    label_glances(project, "P2_S1")
    found = project.compare("engagement", recipes=[BRIEF_QUICK], models=[early])
    assert list(found.scores) == ["quick", "head-angle", "majority"]
    assert "No score for early. This model learned from too little data (P1)" in found.notes[0]
    assert "needs labels for 5 participants, and there are 2" in repr(found)
    with pytest.raises(WorkbenchError, match=r"P1_S1 has no stage. Import an index"):
        project.compare("engagement", by="stage")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"recipes": ["papr"]}, "Did you mean 'paper'"),
        ({"features": ["raw", "socal"]}, "Did you mean 'social'"),
        ({"models": ["nobody"]}, "no model called 'nobody'"),
        ({"by": "person"}, "Choose from: participant, recording, batch, stage"),
        ({"jobs": 0}, "jobs must be a whole number from 1"),
        ({"jobs": 2, "scheduler": "x"}, "not both"),
        ({"recipes": ["quick", Contender("quick", settings={"units": 2})]}, "a name= of its own"),
    ],
)
def test_a_mistake_is_named_before_any_training(original, options, said):
    with pytest.raises(WorkbenchError, match=said):
        original.compare("engagement", **options)


def test_the_papers_tests_appear_when_their_contenders_do(original, comparison):
    assert [title.split("(")[1] for title in comparison.statistics()] == ["mixed ANOVA)", "Tukey)"]
    brief = {"cloning_steps": 2, "rounds": 1}
    four = [Contender(name, settings=brief) for name in CONFIGURATIONS]
    [(title, table)] = original.compare("engagement", recipes=four, jobs=1).statistics().items()
    assert title.startswith("LSTM by pre-training, on derived features with cloning_steps 2")
    assert table[["measure", "df", "error df"]].drop_duplicates().to_numpy().tolist() == [
        ["accuracy", 1, 11],
        ["F1", 1, 11],
    ]
    unlike = [BRIEF_QUICK, Contender("quick", "derived", BRIEF | {"units": 2})]
    assert original.compare("engagement", recipes=unlike).statistics() == {}


def test_exports_keep_users_text_as_text(project, tmp_path):
    odd = project.recordings["P1_S1"]
    project.add_recordings(replace(odd, name=HOSTILE, metadata={**odd.metadata, "stage": HOSTILE}))
    label_glances(project, HOSTILE)
    project.change_attitude("engagement", name=HOSTILE, values=["low", HOSTILE])
    found = project.compare(HOSTILE, recipes=[Contender("quick", settings=BRIEF, name=HOSTILE)])
    found.to_html(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "<img src=x" not in page
    assert "=1+1&lt;img" in page
    for by_recording in (False, True):
        found.to_csv(tmp_path / "scores.csv", by_recording=by_recording)
        assert pd.read_csv(tmp_path / "scores.csv")["name"][0] == f"'{HOSTILE}"
    with pytest.raises(WorkbenchError, match=r"must end in \.html"):
        found.to_html(tmp_path / "report.pdf")


def test_exports_say_when_people_are_simulated_or_unknown(tmp_path):
    project = Project.create(tmp_path / "project")
    project.add_recordings(glancing(f"take{n}", n, simulated=True) for n in range(2))
    project.add_attitude("engagement", ["low", "Mix"])
    for name in project.recordings:
        label_glances(project, name, values=("Mix", "low"))
    found = project.compare("engagement")
    found.to_html(tmp_path / "report.html")
    row = csv_table(found).iloc[0]
    assert row["same people on both sides"] == "unknown"
    for text in (row["notes"], repr(found), (tmp_path / "report.html").read_text()):
        assert "are simulated" in text
        assert "Give the participants" in text
    assert found.classes == ["low", "Mix of values", "Mix"]
    assert len(found.moments("quick", "Mix", "Mix")) == 6


def test_the_overview_of_labels_is_hand_worked(project):
    project.label("P1_S2", "engagement", 0, 15, None)
    for name in ("P6_S1", "P6_S2"):
        project.label(name, "engagement", 0, 30, None)
    table = project.label_overview("engagement").set_index("stage")
    assert table["recordings"].tolist() == [5, 5]
    assert table["minutes"].tolist() == pytest.approx([2.5, 2.25], abs=0.01)
    assert table.loc["S2", "share high"] == pytest.approx(65 / 135, abs=0.003)
    assert project.label_overview("engagement", None)["recordings"].tolist() == [10]
    each = project.label_overview("engagement", "recording").set_index("recording")
    assert each.loc["P1_S2", ["participant", "batch"]].tolist() == ["P1", "1"]
    project.add_attitude("new")
    assert project.label_overview("new").empty
