"""The reference engine, which runs the libraries' own PPO, BC and GAIL on `ReplayEnv`."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from typing import Any, cast

import numpy as np
import torch
from imitation.algorithms.adversarial.gail import GAIL
from imitation.algorithms.bc import BC
from imitation.rewards.reward_nets import RewardNet
from imitation.util.logger import HierarchicalLogger
from sb3_contrib import RecurrentPPO
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from sb3_contrib.common.recurrent.type_aliases import RNNStates
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.utils import update_learning_rate
from stable_baselines3.common.vec_env import DummyVecEnv

from workbench.detectors.paper import engine, networks
from workbench.detectors.paper.environment import ReplayEnv
from workbench.detectors.paper.episodes import LANES, STEPS, Episodes, windows
from workbench.detectors.torch_globals import seeded
from workbench.labels.pieces import UNLABELLED


class StockEngine:
    """An `Engine` made of stable-baselines3 and imitation. It trains a copy of `policy`."""

    def __init__(
        self,
        policy: ActorCriticPolicy,
        discriminator: RewardNet,
        episodes: Episodes,
        settings: Mapping[str, Any],
        random: np.random.Generator,
    ) -> None:
        self._settings = settings
        self._random = random
        self._learning_rate = 0.0
        self._log = _MemoryLogger()
        with seeded(random):
            self.ppo = self._make_ppo(episodes, isinstance(policy, RecurrentActorCriticPolicy))
        self.policy = self.ppo.policy
        networks.load_weights(self.policy, networks.weights_of(policy))
        self.gail = _Gail(
            demonstrations=_Restartable(_frame_batches(episodes, random)),
            demo_batch_size=engine.DISCRIMINATOR_BATCH,
            venv=self.ppo.get_env(),
            gen_algo=self.ppo,
            reward_net=discriminator,
            disc_opt_kwargs={"lr": settings["discriminator_rate"]},
            allow_variable_horizon=True,
            custom_logger=self._log,
        )
        self.bc = BC(
            observation_space=self.policy.observation_space,
            action_space=self.policy.action_space,
            rng=random,
            policy=cast(ActorCriticPolicy, _SequencePolicy(self.policy)),
            demonstrations=_Restartable(_window_batches(episodes)),
            batch_size=LANES,
            ent_weight=0,
            device="cpu",
            custom_logger=self._log,
        )

    def clone_step(self, learning_rate: float) -> Mapping[str, float]:
        """Take one gradient step of imitation's behaviour cloning."""
        update_learning_rate(self.bc.optimizer, learning_rate)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Converting a tensor", module="imitation")
            self.bc.train(n_batches=1, progress_bar=False)
        return {engine.CLONING_LOSS: self._log.latest["bc/neglogp"]}

    def train_round(self, learning_rate: float) -> Mapping[str, float]:
        """Run one round of imitation's GAIL, and then one step of cloning if it has a weight.

        As in ML-Agents, cloning happens between PPO's updates and not inside them.
        """
        self._learning_rate = learning_rate
        with seeded(self._random):
            self.gail.train_gen()
            for _ in range(engine.DISCRIMINATOR_UPDATES):
                accuracy = self.gail.train_disc()["disc_acc"]
        reward = float(self.ppo.rollout_buffer.rewards.mean())
        weight = self._settings["cloning_weight"]
        cloning = self.clone_step(learning_rate * weight) if weight else {}
        return {engine.REWARD: reward, engine.ACCURACY: accuracy, **cloning}

    def _make_ppo(self, episodes: Episodes, memory: bool) -> Any:
        """Return a PPO, or a RecurrentPPO if `memory` is true, on `LANES` environments."""
        replays = [(episodes.observations[rows], episodes.labels[rows]) for rows in episodes.slices]
        lanes = DummyVecEnv([lambda: ReplayEnv(replays, episodes.values)] * LANES)
        lanes.seed(int(self._random.integers(2**31)))
        return (RecurrentPPO if memory else PPO)(
            networks.policy_class(memory),
            lanes,
            learning_rate=lambda _: self._learning_rate,
            n_steps=STEPS,
            batch_size=STEPS * LANES,
            n_epochs=self._settings["epochs"],
            gamma=self._settings["discount"],
            gae_lambda=engine.GAE_LAMBDA,
            clip_range=engine.CLIP_RANGE,
            ent_coef=self._settings["entropy_weight"],
            vf_coef=engine.VF_COEF,
            max_grad_norm=engine.MAX_GRAD_NORM,
            policy_kwargs=networks.policy_kwargs_for(memory, self._settings["units"])
            | {
                "features_extractor_class": _FirstColumns,
                "features_extractor_kwargs": {"features_dim": episodes.inputs},
            },
            device="cpu",
        )


class _FirstColumns(BaseFeaturesExtractor):
    """Hides from the policy the columns that only the discriminator may see."""

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return observations[:, : self.features_dim]


class _Gail(GAIL):
    """Extends imitation's GAIL to recurrent policies."""

    def _get_log_policy_act_prob(self, *_: torch.Tensor) -> None:
        """Return None, as GAIL does not use this and imitation cannot compute it with an LSTM."""


class _SequencePolicy(torch.nn.Module):
    """Wraps a policy so that imitation's BC can train it on sequences [lanes, steps, columns]."""

    def __init__(self, policy: ActorCriticPolicy) -> None:
        super().__init__()
        self.policy = policy
        self.observation_space, self.action_space = policy.observation_space, policy.action_space
        self.device = policy.device

    def evaluate_actions(self, x: torch.Tensor, labels: torch.Tensor) -> tuple[Any, ...]:
        """Return the values, log probabilities and entropies of the labelled frames."""
        labels, lstm = labels.flatten(), []
        if isinstance(self.policy, RecurrentActorCriticPolicy):
            zeros = (torch.zeros(1, len(x), self.policy.lstm_output_dim),) * 2
            lstm = [RNNStates(zeros, zeros), torch.zeros(len(labels))]
        parts: Any = self.policy.evaluate_actions(x.flatten(0, 1), labels.clamp(min=0), *lstm)
        return tuple(part[labels != UNLABELLED] for part in parts)


class _Restartable:
    """Wraps an endless iterator of batches, as imitation needs an iterable that it can restart."""

    def __init__(self, batches: Iterator[Any]) -> None:
        self._batches = batches

    def __iter__(self) -> Iterator[Any]:
        return (batch for batch in self._batches)


def _window_batches(episodes: Episodes) -> Iterator[Any]:
    """Yield batches of sequences for BC, skipping windows that have no label."""
    for window in windows(episodes):
        labels = window.labels(episodes).T
        if (labels != UNLABELLED).any():
            yield {"obs": episodes.observations[window.rows[:-1].T], "acts": labels}


def _frame_batches(episodes: Episodes, random: np.random.Generator) -> Iterator[Any]:
    """Yield random batches of labelled frames for the discriminator, which ignores `next_obs`."""
    rows = np.concatenate([np.arange(s.start, s.stop) for s in episodes.slices])
    labelled = rows[episodes.labels[rows] != UNLABELLED]
    while True:
        rows = random.choice(labelled, engine.DISCRIMINATOR_BATCH)
        obs, labels = episodes.observations[rows], episodes.labels[rows]
        yield {"obs": obs, "acts": labels, "next_obs": obs, "dones": np.zeros(len(rows), bool)}


class _MemoryLogger(HierarchicalLogger):
    """Keeps each logged figure's latest value. imitation's logger would make folders and print."""

    def __init__(self) -> None:
        super().__init__(Logger(None, []), format_strs=[])
        self.latest: dict[str, float] = {}

    def record(self, key: str, val: Any, exclude: Any = None) -> None:
        self.latest[key] = val

    def accumulate_means(self, name: str) -> Any:
        return nullcontext()
