from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from scipy.special import expit
from scipy.stats import norm

from tests.recordings import toy_task
from workbench import WorkbenchError, feature_set
from workbench.detectors.registry import recipe_named
from workbench.detectors.training import fit_model
from workbench.detectors.weighted_cues import as_chosen_settings
from workbench.features.yumak import NAMES, PUBLISHED

TRUE = np.array([4.0, 2, 1.5, 1, 0, -1, 0.5, 0])


def wandering_noise(random, shape):
    return norm.cdf(lfilter([0.6], [1, -0.8], random.standard_normal(shape), axis=0))


def labelled(change=lambda x: x, rule=None, people=30, values=("low", "high")):
    """Cues and chance both wander, so that neighbouring labels are alike."""
    random = np.random.default_rng(0)
    data = toy_task(lambda x: x[:, 0] > 0, names=NAMES, people=people, frames=2000, values=values)
    examples = []
    for example in data.examples:
        x = change(wandering_noise(random, (2000, 8))).astype(np.float32)
        said = rule(x) if rule else wandering_noise(random, 2000) < expit(x @ TRUE - 4)
        examples.append(replace(example, features=x, values=said.astype(np.int8)))
    return replace(data, examples=examples, feature_set=feature_set("cues"))


def test_the_fit_recovers_known_weights_and_says_which_matter():
    model = fit_model(labelled(), recipe_named("weighted-cues"))
    table = model.coefficients()
    assert_allclose(table.weight, [-4, *TRUE], atol=0.25)
    assert (np.abs(table.weight - [-4, *TRUE]) < 3 * table.error).all() and not model.notes
    assert (table.p < 0.01).tolist() == [True, *(TRUE != 0)]


@pytest.mark.parametrize("recipe", ["equal-cues", "published-cues", "weighted-cues"])
def test_a_constant_or_repeated_cue_is_dropped_and_named(recipe):
    data = labelled(lambda x: x[:, [0, 1, 2, 2, 4, 5, 6, 7]] * [1, 1, 1, 1, 1, 1, 0, 1], people=10)
    model = fit_model(data, recipe_named(recipe))
    assert "time: speaking." in model.notes[0] and "head horizontal" in model.notes[1]
    x = data.features[:50]
    assert_allclose(model.probabilities(x + np.eye(8)[6]), model.probabilities(x), atol=1e-5)


def test_equal_is_the_mean_and_published_keeps_the_papers_weights():
    data = labelled(people=3)
    equal, published = (fit_model(data, recipe_named(n)) for n in ("equal-cues", "published-cues"))
    assert_allclose(equal.probabilities(data.features)[:, 1], data.features.mean(axis=1), rtol=1e-5)
    chosen = as_chosen_settings(published.weights, published.decision, NAMES)
    assert_allclose(list(chosen.values())[:8], list(PUBLISHED.values()), rtol=1e-6)
    assert published.probabilities(data.features)[:, 1].mean() == pytest.approx(
        data.values.mean(), abs=1e-3
    )
    same = fit_model(replace(data, examples=[]), recipe_named("chosen-cues"), settings=chosen)
    said = [model.decision(model.probabilities(data.features)) for model in (published, same)]
    assert np.mean(said[0] != said[1]) < 0.001


def test_labels_that_a_cue_splits_perfectly_still_give_a_model_which_says_so():
    data = labelled(rule=lambda x: x[:, 0] > 0.5, people=2)
    model = fit_model(data, recipe_named("weighted-cues"))
    assert "did not converge" in model.notes[0] and model.coefficients().p.isna().all()
    assert np.mean(model.decision(model.probabilities(data.features)) == data.values) > 0.97


def test_three_values_are_ranked_along_the_sum():
    data = labelled(
        rule=lambda x: np.digitize(x.mean(axis=1), [0.45, 0.55]), people=3, values=("a", "b", "c")
    )
    model = fit_model(data, recipe_named("equal-cues"))
    assert np.mean(model.decision(model.probabilities(data.features)) == data.values) > 0.95


def test_features_without_the_cues_are_refused():
    with pytest.raises(WorkbenchError, match="Use the cues features"):
        fit_model(toy_task(lambda x: x[:, 0] > 0), recipe_named("published-cues"))
    with pytest.raises(WorkbenchError, match="No cue varies"):
        fit_model(labelled(lambda x: 0 * x, people=2), recipe_named("weighted-cues"))
