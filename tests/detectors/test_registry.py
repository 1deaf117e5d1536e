import numpy as np
import pytest

from tests.recordings import small_project
from workbench import Fitted, Project, Recipe, WorkbenchError, feature_set, register_recipe
from workbench.detectors import registry

FACING = feature_set("derived").names.index("facing")


@pytest.fixture(autouse=True)
def forget_registrations(monkeypatch):
    monkeypatch.setattr(registry, "_RECIPES", dict(registry._RECIPES))


def fit_means(run):
    x, values = run.data.features[:, FACING], run.data.values
    return Fitted({"means": np.array([x[values == value].mean() for value in (0, 1)])})


def nearness(weights, features):
    near = 1 / (1e-6 + abs(features[:, [FACING]] - weights["means"]))
    return near / near.sum(axis=1, keepdims=True)


NEAREST_MEAN = Recipe("nearest-mean", fit_means, nearness, features="derived")


def test_a_users_recipe_is_trained_saved_and_compared_like_ours(tmp_path):
    register_recipe(NEAREST_MEAN)
    project = small_project(tmp_path)
    model = project.train("engagement", recipe="nearest-mean", name="mine")
    assert (model.recipe, model.features) == ("nearest-mean", "derived")
    assert project.predict(Project.open(tmp_path).models["mine"]).equals(project.predict(model))
    assert model.features_and_recipe() == model.parts() == (feature_set("derived"), NEAREST_MEAN)
    comparison = project.compare("engagement", recipes=["nearest-mean"])
    assert comparison.scores[model.recipe].accuracy > 0.9
    entry = comparison.entries[model.recipe]
    assert entry.overall_model is entry.whole is None


def test_labelling_goes_on_where_the_latest_models_recipe_is_unknown(tmp_path):
    register_recipe(NEAREST_MEAN)
    project = small_project(tmp_path)
    model = project.train("engagement", recipe="nearest-mean")
    del registry._RECIPES["nearest-mean"]
    project.label("P1_S1", "engagement", 0, 5, "low")
    assert project.spans(recording="P1_S1")[0].value == "low"
    with pytest.raises(WorkbenchError, match=r"nearest-mean.*registered in a notebook"):
        project.predict(model)


def test_a_recipe_that_breaks_down_saves_no_model(tmp_path):
    register_recipe(Recipe("broken", lambda run: Fitted({"w": np.array([np.nan])}), nearness))
    project = small_project(tmp_path)
    with pytest.raises(WorkbenchError, match="broke down"):
        project.train("engagement", recipe="broken")
    assert not project.models


def test_a_built_in_recipe_cannot_be_replaced():
    with pytest.raises(WorkbenchError, match="built in"):
        register_recipe(Recipe("quick", fit_means, nearness))
