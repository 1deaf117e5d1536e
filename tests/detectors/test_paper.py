"""What the paper's learner can learn, and how it is handed over."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from stable_baselines3.common import env_checker

from tests.recordings import small_project, toy_task
from workbench import Cancelled, WorkbenchError
from workbench.detectors.paper.inference import probabilities
from workbench.detectors.paper.recipes import CONFIGURATIONS
from workbench.detectors.registry import recipe_named
from workbench.detectors.training import fit_model

BRIEF = {"cloning_steps": 40, "rounds": 5}
HURRIED = {"rounds": 55, "learning_rate": 0.007}
"""These learn the toy task that needs memory in fewer rounds than the defaults do."""


def sign(x):
    return x[:, 0] > 0


def recent(x):
    """Whether the first feature was mostly positive in the six frames before this one."""
    return np.convolve(x[:, 0], [0, *np.ones(6)])[: len(x)] > 0


def trained(rule, recipe, seed=0, progress=lambda update: None, **settings):
    data = toy_task(rule, people=6)
    return fit_model(data, recipe_named(recipe), settings=settings, seed=seed, progress=progress)


def right(model, rule):
    """On a new recording, by the likeliest action: the fitted threshold would see the labels."""
    [example] = toy_task(rule, people=1, frames=3000, seed=99).examples
    return np.mean(probabilities(model.weights, example.features).argmax(axis=1) == example.values)


@pytest.mark.parametrize("engine", ["tuned", "stock"])
def test_gails_reward_alone_teaches_a_toy_task(engine):
    updates = []
    model = trained(sign, "paper-plain", progress=updates.append, engine=engine, rounds=40)
    assert (model.settings["cloning_steps"], model.settings["cloning_weight"]) == (0, 0)
    assert right(model, sign) > 0.9
    told_apart = [u.measures["discriminator accuracy"] for u in updates if u.measures]
    assert max(told_apart) > 0.65 > told_apart[-1]


@pytest.mark.parametrize("engine", ["tuned", "stock"])
def test_with_the_lstm_gails_reward_alone_teaches_a_task_that_needs_memory(engine):
    model = trained(recent, "paper-no-pretraining", engine=engine, **HURRIED)
    assert right(model, recent) > 0.75


def test_without_the_lstm_that_task_cannot_be_learned():
    assert right(trained(recent, "paper-plain", **HURRIED), recent) < 0.56


def test_nothing_is_learned_from_a_discriminator_that_stands_still():
    scores = [
        right(trained(sign, "paper-plain", seed, rounds=40, discriminator_rate=0.0), sign)
        for seed in range(5)
    ]
    assert np.mean(scores) < 0.7


@pytest.mark.parametrize("engine", ["tuned", "stock"])
def test_the_same_seed_gives_the_same_model(engine):
    first, again, other = (
        trained(sign, "paper", seed, engine=engine, cloning_steps=5, rounds=3) for seed in (3, 3, 4)
    )
    assert all(np.array_equal(first.weights[name], again.weights[name]) for name in first.weights)
    assert first.offsets == again.offsets != other.offsets


def test_progress_has_the_three_curves_and_can_cancel():
    updates = []
    model = trained(sign, "paper", progress=updates.append, **BRIEF)
    assert set(updates[-2].measures) == {"reward", "discriminator accuracy", "cloning loss"}
    assert [u.fraction for u in updates] == sorted(u.fraction for u in updates)
    assert model.info["rl_frames"] == 5 * 2048
    assert 0 < model.info["rl_seconds"] < model.training_seconds
    assert "rl_frames" not in trained(sign, "paper", cloning_steps=5, rounds=0).info

    def cancel(update):
        if "reward" in update.measures:
            raise Cancelled

    with pytest.raises(Cancelled):
        trained(sign, "paper", progress=cancel, cloning_steps=1, rounds=10**9)


@pytest.mark.parametrize("engine", ["tuned", "stock"])
def test_unlabelled_frames_teach_nothing_with_three_values(engine):
    def rule(x):
        return np.where(np.arange(len(x)) % 200 < 20, np.digitize(x[:, 0], [-0.5, 0.5]), -1)

    data = toy_task(rule, values=("low", "middle", "high"), frames=2000)
    settings = {"engine": engine, "cloning_steps": 100, "rounds": 3}
    model = fit_model(data, recipe_named("paper-no-memory"), settings=settings)
    x = np.float32([[-1.5, 0, 0], [0, 0, 0], [1.5, 0, 0]])
    assert model.decision(probabilities(model.weights, x)).tolist() == [0, 1, 2]


def test_a_correction_counts_for_more_than_an_ordinary_label():
    def followed(revision):
        data = toy_task(sign, people=8, frames=1500)
        for example in data.examples:
            example.features[700:720] = [2, 3, -3]
            example.values[700:720] = 1
        data.examples[0].values[700:720], data.examples[0].corrections[700:720] = 0, revision
        model = fit_model(
            data, recipe_named("paper-no-memory"), settings=BRIEF | {"cloning_steps": 200}
        )
        return probabilities(model.weights, np.float32([[2, 3, -3]]))[0, 0]

    assert followed(revision=1) > 0.5
    assert followed(revision=0) < 0.2


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"engine": "fast"}, "engine must be one of tuned, stock"),
        ({"units": 10**6}, "units must be a whole number from 1 to 512"),
        ({"discount": 1.5}, "discount must be a number from 0 to 1"),
        ({"rounds": -1}, "rounds must be a whole number from 0"),
        ({"rounds": 0, "cloning_steps": 0}, "nothing would be learned"),
        ({"round": 3}, "Did you mean 'rounds'"),
    ],
)
def test_a_bad_setting_is_named(settings, said):
    with pytest.raises(WorkbenchError, match=said):
        trained(sign, "paper", **settings)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return small_project(tmp_path_factory.mktemp("paper") / "project")


def test_the_environment_passes_both_checkers_and_pays_for_the_label(project):
    environment = project.environment("engagement")
    check_env(environment, skip_render_check=True)
    env_checker.check_env(environment)
    seen, info = environment.reset(options={"episode": 2})
    frames, paid, ended = [], 0, False
    while not ended:
        frames.append(seen)
        seen, reward, ended, _, info = environment.step(
            info["label"] if len(frames) <= 100 else 1 - info["label"]
        )
        paid += reward
    assert np.array_equal(frames, project.features("P2_S1", "derived"))
    assert (paid, info["recording"]) == (100, "P2_S1")
    with pytest.raises(WorkbenchError, match="Call reset"):
        environment.step(0)


@pytest.mark.parametrize("features", ["derived", "raw", "social"])
@pytest.mark.parametrize("recipe", ["paper", "paper-no-memory"])
def test_a_saved_models_weights_give_its_answers_in_a_stock_ppo(project, recipe, features):
    title = project.train("engagement", recipe=recipe, features=features, settings=BRIEF).title
    model = replace(project.models[title], offsets=(0.0, 1.5))
    policy, environment = model.to_policy(), project.environment("engagement", features)
    kind = ("MlpLstmPolicy", RecurrentPPO) if CONFIGURATIONS[recipe][0] else ("MlpPolicy", PPO)
    stock = kind[1](kind[0], environment, policy_kwargs=policy.policy_kwargs, device="cpu")
    stock.policy.load_state_dict(policy.state_dict())
    x, state, actions = project.features("P1_S2", features), None, []
    for frame in x:
        action, state = stock.predict(frame, state, deterministic=True)
        actions.append(int(action))
    assert actions == model.decision(model.probabilities(x)).tolist()
    assert set(actions) == {0, 1}


def test_other_models_say_that_they_are_no_policy(project):
    with pytest.raises(WorkbenchError, match=r"is a quick model.*Train one of: paper, "):
        project.train("engagement").to_policy()


def test_training_again_on_the_same_labels_does_not_drift(project):
    first = project.train("engagement", recipe="paper", settings=BRIEF)
    again = project.train("engagement", start_from=first)
    assert (again.recipe, again.settings) == (first.recipe, first.settings)
    assert all(np.array_equal(first.weights[name], again.weights[name]) for name in first.weights)


def test_using_a_model_needs_no_torch(project):
    project.train("engagement", recipe="paper", settings=BRIEF, name="kept")
    script = (
        "import sys; from workbench import Project; p = Project.open(sys.argv[1]); "
        "print(p.predict('kept').value.nunique(), 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, project.path], text=True)
    assert printed.split() == ["2", "False"]
