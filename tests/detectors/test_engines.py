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
from workbench.detectors.torch_globals import one_thread, seeded

RATE = 0.05
"""Large enough that PPO's clipping comes into play within one round."""


def random_episodes(lengths, values=3):
    random, ends = np.random.default_rng(0), np.cumsum(lengths)
    observations = random.standard_normal((ends[-1], 6)).astype(np.float32)
    slices = [slice(end - length, end) for end, length in zip(ends, lengths, strict=True)]
    return Episodes(observations, random.integers(values, size=ends[-1]), slices, 2, values)


def both_engines(episodes, memory, **changes):
    """Return a tuned and a stock engine with the same weights, and the tuned one's reward net."""
    random = np.random.default_rng(1)
    settings = recipe_named("paper").settings_with({"units": 8, **changes})
    with seeded(random):
        policy = networks.make_policy(episodes, memory, 8)
        net = networks.make_discriminator(episodes)
    stock = StockEngine(policy, copy.deepcopy(net), episodes, settings, random)
    return TunedEngine(policy, net, episodes, settings, random), stock, net


class Twins:
    """Both engines with the same weights, where each lane replays an episode of its own.

    The tuned engine takes the actions that the stock one drew, and keeps what it works out.
    """

    def __init__(self, monkeypatch, memory, frames):
        def lane(played, values):
            return ReplayEnv([played[next(places)]], values)

        def remembered(outputs, rollout, ent_coef):
            self.rollout, result = rollout, ppo_loss(outputs, rollout, ent_coef)
            self.losses.append(result[0])
            return result

        places, ppo_loss, self.losses = iter(range(LANES)), losses.ppo_loss, []
        monkeypatch.setattr(stock_engine, "ReplayEnv", lane)
        monkeypatch.setattr(losses, "ppo_loss", remembered)
        monkeypatch.setattr(
            losses.PolicyOutputs, "sample", lambda *_: self.from_stock("actions").astype(int)
        )
        # sb3-contrib cuts one lane in two at random, and restarts it from a stale memory.
        monkeypatch.setattr(np.random, "randint", lambda *_: 0)
        monkeypatch.setattr(engine, "DISCRIMINATOR_UPDATES", 0)
        changes = {"cloning_weight": 0.0, "epochs": 4, "discount": 0.9}
        episodes = random_episodes([frames] * LANES)
        self.tuned, self.stock, _ = both_engines(episodes, memory, **changes)

    def train_round(self):
        self.stock._learning_rate = RATE
        with seeded(np.random.default_rng(2)):
            self.stock.gail.train_gen()
        self.tuned.train_round(RATE)

    def from_stock(self, name):
        """Training leaves the buffer lane by lane, except for the rewards."""
        found = getattr(self.stock.ppo.rollout_buffer, name)
        return (found if name == "rewards" else found.reshape(LANES, STEPS).T).ravel()


@pytest.mark.parametrize("memory", [True, False])
def test_round_after_round_the_advantages_losses_and_weights_are_the_stock_ones(
    monkeypatch, memory
):
    twins = Twins(monkeypatch, memory, frames=2 * STEPS)
    for _ in range(2):
        twins.train_round()
        log = twins.stock._log.latest
        assert twins.rollout.rewards == pytest.approx(twins.from_stock("rewards"), abs=1e-5)
        assert twins.rollout.advantages == pytest.approx(twins.from_stock("advantages"), abs=1e-4)
        assert twins.losses[-1] == pytest.approx(log["train/loss"], rel=1e-5)
        ours, theirs = (networks.weights_of(e.policy) for e in (twins.tuned, twins.stock))
        assert all(np.allclose(ours[name], theirs[name], atol=1e-4) for name in ours)
    assert log["train/clip_fraction"] > 0


def test_an_episode_that_ends_inside_a_window_has_the_stock_advantages(monkeypatch):
    twins = Twins(monkeypatch, memory=True, frames=40)
    twins.train_round()
    valid = twins.rollout.valid
    assert valid.sum() == 40 * LANES
    ours, theirs = twins.rollout.advantages[valid], twins.from_stock("advantages")[valid]
    assert ours == pytest.approx(theirs, abs=1e-4)


def engines(memory):
    episodes = random_episodes([50] * LANES)
    episodes.labels[::3] = -1
    return both_engines(episodes, memory)


@pytest.mark.parametrize("memory", [True, False])
def test_cloning_has_the_losses_of_imitations_bc(memory):
    ours, theirs, _ = engines(memory)
    found = [(ours.clone_step(RATE), theirs.clone_step(RATE)) for _ in range(6)]
    assert all(one == pytest.approx(other, abs=1e-4) for one, other in found)
    assert found[-1][0]["cloning loss"] < found[0][0]["cloning loss"] - 0.002


def test_the_discriminator_learns_as_in_imitations_gail():
    _, theirs, reward_net = engines(memory=True)
    ours, random, count = (
        Discriminator(reward_net),
        np.random.default_rng(3),
        engine.DISCRIMINATOR_BATCH,
    )
    for _ in range(20):
        seen = random.standard_normal((count, 6)).astype(np.float32)
        labels, actions = (seen[:, 4] > 0).astype(int), random.integers(3, size=count)
        frames = {"obs": seen, "next_obs": seen, "dones": np.zeros(count, bool)}
        found = theirs.gail.train_disc(
            expert_samples=frames | {"acts": labels}, gen_samples=frames | {"acts": actions}
        )
        loss, accuracy = ours.train_step(seen, labels, actions, 0.01)
        assert loss == pytest.approx(found["disc_loss"], abs=1e-4)
        assert accuracy == pytest.approx(found["disc_acc"], abs=0.005)
    assert accuracy > 0.7
    paid = theirs.gail.reward_train.predict(seen, actions, seen, frames["dones"])
    assert ours.rewards(seen, actions) == pytest.approx(paid, abs=1e-3)


@given(st.lists(st.integers(1, 200), min_size=1, max_size=8))
def test_a_lane_plays_every_frame_in_order_and_starts_afresh_with_each_episode(lengths):
    count, played, starts = sum(-(-length // STEPS) for length in lengths), [], []
    for _, window in zip(range(count), windows(random_episodes(lengths)), strict=False):
        played += window.rows[:-1, 0][window.valid[:-1, 0]].tolist()
        starts += [window.rows[0, 0]] if window.episode_start[0] else []
    assert played == list(range(sum(lengths)))
    assert starts == [0, *np.cumsum(lengths)[:-1]]


def test_training_leaves_the_users_random_numbers_and_threads_alone():
    torch.manual_seed(5)
    before = torch.get_rng_state(), np.random.mtrand._rand.get_state()[1], torch.get_num_threads()
    with one_thread():
        engines(memory=True)[1].train_round(RATE)
    assert torch.equal(torch.get_rng_state(), before[0])
    assert (np.random.mtrand._rand.get_state()[1] == before[1]).all()
    assert torch.get_num_threads() == before[2]
