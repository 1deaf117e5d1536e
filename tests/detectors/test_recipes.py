"""Toy tasks whose answers are known."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import f1_score

from tests.recordings import toy_task
from workbench import Cancelled, WorkbenchError
from workbench.detectors.decision import fit_decision
from workbench.detectors.network import Network
from workbench.detectors.registry import recipe_named
from workbench.detectors.scaling import fit_scaling, scaled
from workbench.detectors.training import fit_model
from workbench.labels.pieces import UNLABELLED

QUICK = recipe_named("quick")
THREE = ("cold", "mild", "warm")


def slanted(x):
    return x[:, 0] + x[:, 1] > 0


def thirds(x):
    return np.digitize(x[:, 0], [-0.5, 0.5])


def answers(model, x):
    return model.decision(recipe_named(model.recipe).probabilities(model.weights, x))


def fresh_frames():
    return np.random.default_rng(99).standard_normal((3000, 3)).astype(np.float32)


def with_examples(data, change):
    return replace(data, examples=[replace(e, **change(e)) for e in data.examples])


@pytest.mark.parametrize(
    ("rule", "values"),
    [
        pytest.param(slanted, ("low", "high"), id="a straight boundary"),
        pytest.param(lambda x: x[:, 0] * x[:, 1] > 0, ("low", "high"), id="exclusive or"),
        pytest.param(lambda x: x[:, 2] > 1.9, ("low", "high"), id="a rare value"),
        pytest.param(thirds, THREE, id="three values"),
    ],
)
def test_quick_learns_a_rule_that_holds_on_new_frames(rule, values):
    model, x = fit_model(toy_task(rule, values=values), QUICK), fresh_frames()
    assert f1_score(rule(x).astype(int), answers(model, x), average=None).min() > 0.9
    assert_allclose(QUICK.probabilities(model.weights, x).sum(axis=1), 1, rtol=1e-5)
    assert (model.threshold is None) == (len(values) > 2)


def test_the_same_seed_gives_the_same_model_and_another_seed_another():
    first, again, other = (fit_model(toy_task(slanted), QUICK, seed=seed) for seed in (3, 3, 4))
    np.testing.assert_equal(dict(first.weights), dict(again.weights))
    assert first.threshold == again.threshold
    assert not np.array_equal(first.weights["hidden"], other.weights["hidden"])


def test_unlabelled_and_untracked_frames_are_left_out():
    def unseen(e):
        lost, unlabelled = e.features[:, 2] > 0.5, e.features[:, 2] < -0.5
        values = np.select([lost, unlabelled], [1 - e.values, UNLABELLED], e.values)
        return {"values": values, "tracked": ~lost}

    model, x = fit_model(with_examples(toy_task(slanted), unseen), QUICK), fresh_frames()
    assert (answers(model, x) == slanted(x)).mean() > 0.95


def test_a_value_that_was_never_labelled_is_never_the_answer():
    data = toy_task(lambda x: 2 * slanted(x), values=THREE)
    assert set(answers(fit_model(data, QUICK), 5 * fresh_frames())) == {0, 2}


def test_a_feature_that_never_varied_cannot_sway_the_model():
    data = with_examples(toy_task(slanted), lambda e: {"features": e.features * [1, 1, 0]})
    weights, x = fit_model(data, QUICK).weights, fresh_frames()
    assert_array_equal(
        QUICK.probabilities(weights, x), QUICK.probabilities(weights, x + np.float32([0, 0, 9]))
    )


def test_raw_features_are_scaled_to_the_training_range():
    data = toy_task(slanted)
    data = replace(data, feature_set=replace(data.feature_set, scaling="range"))
    x = scaled(fit_scaling(data), data.features)
    assert_allclose([x.min(axis=0), x.max(axis=0)], [[-1] * 3, [1] * 3], atol=1e-5)


def test_the_networks_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    network = Network.initialised(3, 4, np.ones(2), random)
    network.parts = {name: random.normal(size=part.shape) for name, part in network.parts.items()}
    x, upstream = random.normal(size=(6, 3)), random.normal(size=(6, 2))
    before = (network(x) * upstream).sum()
    for name, gradient in network.gradients(x, network.forward(x)[0], upstream).items():
        nudge = 1e-7 * random.normal(size=gradient.shape)
        network.parts[name] += nudge
        assert (network(x) * upstream).sum() - before == pytest.approx(
            (gradient * nudge).sum(), 1e-4
        )
        network.parts[name] -= nudge


def test_the_threshold_is_fitted_and_about_as_good_as_any():
    random = np.random.default_rng(0)
    p = random.beta(1, 4, 5000) * 0.5
    truth = (random.random(5000) < p).astype(int)
    probabilities = np.column_stack([1 - p, p])
    decision = fit_decision(probabilities, truth)
    best = max(f1_score(truth, p >= cut, average="macro") for cut in np.arange(0, 0.5, 0.01))
    assert f1_score(truth, decision(probabilities), average="macro") > best - 0.01
    assert_array_equal(decision(probabilities), p >= decision.threshold)


def test_majority_always_answers_the_commonest_value():
    data = toy_task(lambda x: np.digitize(x[:, 0], [-0.6, 0.6]), values=THREE)
    assert set(answers(fit_model(data, recipe_named("majority")), fresh_frames())) == {1}


@pytest.mark.parametrize("high_when_looking", [True, False])
def test_head_angle_finds_the_angle_that_divides_the_labels(high_when_looking):
    data = toy_task(lambda x: (abs(x[:, 1]) < 0.5) == high_when_looking, names=("a", "head angle"))
    data = with_examples(data, lambda e: {"features": abs(e.features) * 50})
    model = fit_model(data, recipe_named("head-angle"))
    said = answers(model, np.array([[500, 0], [0, 23], [500, 27], [0, 180]]))
    assert said.tolist() == ([1, 1, 0, 0] if high_when_looking else [0, 0, 1, 1])


def test_a_warm_start_keeps_what_was_learned_and_whom_from():
    parent = fit_model(toy_task(slanted), QUICK, settings={"warm_steps": 1})
    noise = toy_task(lambda x: x[:, 2] > 0, people=3)
    child = fit_model(noise, QUICK, settings={"warm_steps": 1}, start_from=parent)
    before, after = (QUICK.probabilities(m.weights, fresh_frames())[:, 1] for m in (parent, child))
    assert np.corrcoef(before, after)[0, 1] > 0.99
    assert child.people == ("P0", "P1", "P2", "P3")


def test_training_does_not_start_from_an_incompatible_model():
    parent = fit_model(toy_task(slanted), QUICK)
    child = fit_model(toy_task(thirds, values=THREE, people=2), QUICK, start_from=parent)
    assert child.people == ("P0", "P1")


def slowed(task):
    """Return the task with each frame lasting two seconds."""
    arrays = ("features", "tracked", "values", "corrections")
    return with_examples(task, lambda e: {k: getattr(e, k).repeat(20, axis=0) for k in arrays})


def test_few_labels_that_no_simple_rule_fits_are_learned_all_the_same():
    task = toy_task(lambda x: x[:, 0] * x[:, 1] > 0, frames=20)
    slow = slowed(task)
    model = fit_model(slow, QUICK)
    initialised = np.random.default_rng(9).standard_normal((500, 3)).astype(np.float32)
    assert (
        np.mean(answers(model, initialised) == (initialised[:, 0] * initialised[:, 1] > 0)) > 0.75
    )


@pytest.mark.parametrize("seed", range(3))
def test_few_labels_that_follow_no_rule_are_not_memorised(seed):
    random = np.random.default_rng(seed)
    task = toy_task(lambda x: random.random(len(x)) > 0.5, frames=25, names=tuple("abcdefghijkl"))
    slow = slowed(task)
    assert np.mean(answers(fit_model(slow, QUICK), slow.features) == slow.values) < 0.75


def test_training_reports_rising_progress_and_a_falling_error():
    updates = []
    fit_model(toy_task(slanted), QUICK, progress=updates.append)
    fractions = [update.fraction for update in updates]
    errors = [update.measures["cloning loss"] for update in updates if update.measures]
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    assert errors[-1] < errors[0] / 2


def test_cancelling_stops_training_at_once():
    updates = []

    def cancel(update):
        updates.append(update)
        raise Cancelled

    with pytest.raises(Cancelled):
        fit_model(toy_task(slanted), QUICK, progress=cancel)
    assert len(updates) == 1
    assert updates[0].fraction < 0.1


@pytest.mark.parametrize("recipe", ["quick", "majority", "head-angle"])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (toy_task(slanted, people=0), "Label a few seconds of low and a few of high"),
        (toy_task(lambda x: np.ones(len(x))), "Only high is labelled.* of low too"),
        (toy_task(lambda x: np.full(len(x), UNLABELLED)), "Label longer stretches"),
    ],
)
def test_too_few_labels_are_refused_with_what_to_label(recipe, data, message):
    with pytest.raises(WorkbenchError, match=message):
        fit_model(data, recipe_named(recipe))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": -1}, "whole number from 0"),
        ({"settings": {"step": 5}}, "Did you mean 'steps'"),
        ({"settings": {"units": 0}}, "whole number from 1"),
        ({"settings": {"learning_rate": "fast"}}, "must be a number"),
    ],
)
def test_a_mistaken_option_is_refused(options, message):
    with pytest.raises(WorkbenchError, match=message):
        fit_model(toy_task(slanted), QUICK, **options)
