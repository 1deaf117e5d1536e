"""The tuned engine, held to the libraries' own PPO and GAIL."""

import copy

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from workbench.detectors.paper import engine, losses, networks, stock_engine
from workbench.detectors.paper.discriminator import Discriminator
from workbench.detectors.paper.environment import ReplayEnv
from workbench.detectors.paper.episodes import LANES, STEPS, Episodes, windows
from workbench.detectors.paper.stock_engine import StockEngine
from workbench.detectors.paper.tuned_engine import TunedEngine
from workbench.detectors.registry import recipe_named

RATE = 0.05
"""Large enough that PPO's clipping comes into play within one round."""


def made_up(lengths, values=3):
    random, ends = np.random.default_rng(0), np.cumsum(lengths)
    observations = random.standard_normal((ends[-1], 6)).astype(np.float32)
    stretches = [slice(end - length, end) for end, length in zip(ends, lengths, strict=True)]
    return Episodes(observations, random.integers(values, size=ends[-1]), stretches, 2, values)


class Twins:
    """Both engines with the same weights, where each lane replays an episode of its own.

    The tuned engine takes the actions that the stock one drew, and keeps what it works out.
    """

    def __init__(self, monkeypatch, memory, frames):
        def lane(played, values):
            return ReplayEnv([played[next(places)]], values)

        def remembered(now, rollout, weight):
            self.rollout, loss = rollout, ppo_loss(now, rollout, weight)
            self.losses.append(loss.total)
            return loss

        places, ppo_loss, self.losses = iter(range(LANES)), losses.ppo_loss, []
        monkeypatch.setattr(stock_engine, "ReplayEnv", lane)
        monkeypatch.setattr(losses, "ppo_loss", remembered)
        monkeypatch.setattr(
            losses.Outputs, "sample", lambda *_: self.of_stock("actions").astype(int)
        )
        # sb3-contrib cuts one lane in two at random, and restarts it from a stale memory.
        monkeypatch.setattr(np.random, "randint", lambda *_: 0)
        monkeypatch.setattr(engine, "DISCRIMINATOR_UPDATES", 0)
        episodes, random = made_up([frames] * LANES), np.random.default_rng(1)
        changes = {"cloning_weight": 0.0, "epochs": 4, "discount": 0.9, "units": 8}
        settings = recipe_named("paper").settings_with(changes)
        with networks.seeded(random):
            policy = networks.new_policy(episodes, memory, 8)
            judge = networks.new_discriminator(episodes)
        self.stock = StockEngine(policy, copy.deepcopy(judge), episodes, settings, random)
        self.tuned = TunedEngine(policy, judge, episodes, settings, random)

    def play(self):
        self.stock._rate = RATE
        with networks.seeded(np.random.default_rng(2)):
            self.stock.gail.train_gen()
        self.tuned.play(RATE)

    def of_stock(self, name):
        """Training leaves the buffer lane by lane, except for the rewards."""
        found = getattr(self.stock.ppo.rollout_buffer, name)
        return (found if name == "rewards" else found.reshape(LANES, STEPS).T).ravel()


@pytest.mark.parametrize("memory", [True, False])
def test_round_after_round_the_advantages_losses_and_weights_are_the_stock_ones(
    monkeypatch, memory
):
    twins = Twins(monkeypatch, memory, frames=2 * STEPS)
    for _ in range(2):
        twins.play()
        log = twins.stock._log.latest
        assert twins.rollout.rewards == pytest.approx(twins.of_stock("rewards"), abs=1e-5)
        assert twins.rollout.advantages == pytest.approx(twins.of_stock("advantages"), abs=1e-4)
        assert twins.losses[-1] == pytest.approx(log["train/loss"], rel=1e-5)
        ours, theirs = (networks.weights_of(e.policy) for e in (twins.tuned, twins.stock))
        assert all(np.allclose(ours[name], theirs[name], atol=1e-4) for name in ours)
    assert log["train/clip_fraction"] > 0


def test_an_episode_that_ends_inside_a_window_has_the_stock_advantages(monkeypatch):
    twins = Twins(monkeypatch, memory=True, frames=40)
    twins.play()
    real = twins.rollout.real
    assert real.sum() == 40 * LANES
    ours, theirs = twins.rollout.advantages[real], twins.of_stock("advantages")[real]
    assert ours == pytest.approx(theirs, abs=1e-4)


def engines(memory):
    episodes, random = made_up([50] * LANES), np.random.default_rng(1)
    episodes.labels[::3] = -1
    with networks.seeded(random):
        policy, judge = (
            networks.new_policy(episodes, memory, 8),
            networks.new_discriminator(episodes),
        )
    settings = recipe_named("paper").settings_with({"units": 8})
    theirs = StockEngine(policy, copy.deepcopy(judge), episodes, settings, random)
    return TunedEngine(policy, judge, episodes, settings, random), theirs, judge


@pytest.mark.parametrize("memory", [True, False])
def test_cloning_has_the_losses_of_imitations_bc(memory):
    ours, theirs, _ = engines(memory)
    found = [(ours.clone(RATE), theirs.clone(RATE)) for _ in range(6)]
    assert all(one == pytest.approx(other, abs=1e-4) for one, other in found)
    assert found[-1][0]["cloning loss"] < found[0][0]["cloning loss"] - 0.002


def test_the_discriminator_learns_as_in_imitations_gail():
    _, theirs, judge = engines(memory=True)
    ours, random, count = Discriminator(judge), np.random.default_rng(3), engine.DISCRIMINATOR_BATCH
    for _ in range(20):
        seen = random.standard_normal((count, 6)).astype(np.float32)
        labels, actions = (seen[:, 4] > 0).astype(int), random.integers(3, size=count)
        frames = {"obs": seen, "next_obs": seen, "dones": np.zeros(count, bool)}
        found = theirs.gail.train_disc(
            expert_samples=frames | {"acts": labels}, gen_samples=frames | {"acts": actions}
        )
        loss, accuracy = ours.learn(seen, labels, actions, 0.01)
        assert loss == pytest.approx(found["disc_loss"], abs=1e-4)
        assert accuracy == pytest.approx(found["disc_acc"], abs=0.005)
    assert accuracy > 0.7
    paid = theirs.gail.reward_train.predict(seen, actions, seen, frames["dones"])
    assert ours.rewards(seen, actions) == pytest.approx(paid, abs=1e-3)


@given(st.lists(st.integers(1, 200), min_size=1, max_size=8))
def test_a_lane_plays_every_frame_in_order_and_starts_afresh_with_each_episode(lengths):
    count, played, starts = sum(-(-length // STEPS) for length in lengths), [], []
    for _, window in zip(range(count), windows(made_up(lengths)), strict=False):
        played += window.rows[:-1, 0][window.real[:-1, 0]].tolist()
        starts += [window.rows[0, 0]] if window.fresh[0] else []
    assert played == list(range(sum(lengths)))
    assert starts == [0, *np.cumsum(lengths)[:-1]]


def test_training_leaves_the_users_random_numbers_and_threads_alone():
    torch.manual_seed(5)
    before = torch.get_rng_state(), np.random.mtrand._rand.get_state()[1], torch.get_num_threads()
    with networks.one_thread():
        engines(memory=True)[1].play(RATE)
    assert torch.equal(torch.get_rng_state(), before[0])
    assert (np.random.mtrand._rand.get_state()[1] == before[1]).all()
    assert torch.get_num_threads() == before[2]
