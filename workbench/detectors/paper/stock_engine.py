"""The reference engine: the libraries' own PPO, BC and GAIL, stepping through `ReplayEnv`."""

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
from workbench.labels.pieces import UNLABELLED


class StockEngine:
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
        self._rate = 0.0
        self._log = _Unwritten()
        with networks.seeded(random):
            self.ppo = self._new_ppo(episodes, isinstance(policy, RecurrentActorCriticPolicy))
        self.policy = self.ppo.policy
        networks.load_weights(self.policy, networks.weights_of(policy))
        self.gail = _Gail(
            demonstrations=_Frames(episodes, random),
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
            policy=cast(ActorCriticPolicy, _OnWindows(self.policy)),
            demonstrations=_Windows(episodes),
            batch_size=LANES,
            ent_weight=0,
            device="cpu",
            custom_logger=self._log,
        )

    def clone(self, rate: float) -> Mapping[str, float]:
        update_learning_rate(self.bc.optimizer, rate)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Converting a tensor", module="imitation")
            self.bc.train(n_batches=1, progress_bar=False)
        return {engine.CLONING_LOSS: self._log.latest["bc/neglogp"]}

    def play(self, rate: float) -> Mapping[str, float]:
        """As in ML-Agents, cloning goes on between PPO's updates and not inside them."""
        self._rate = rate
        with networks.seeded(self._random):
            self.gail.train_gen()
            for _ in range(engine.DISCRIMINATOR_UPDATES):
                accuracy = self.gail.train_disc()["disc_acc"]
        measures = {
            engine.REWARD: float(self.ppo.rollout_buffer.rewards.mean()),
            engine.ACCURACY: accuracy,
        }
        weight = self._settings["cloning_weight"]
        return {**measures, **(self.clone(rate * weight) if weight else {})}

    def _new_ppo(self, episodes: Episodes, memory: bool) -> Any:
        played = [
            (episodes.observations[rows], episodes.labels[rows]) for rows in episodes.stretches
        ]
        lanes = DummyVecEnv([lambda: ReplayEnv(played, episodes.values)] * LANES)
        lanes.seed(int(self._random.integers(2**31)))
        return (RecurrentPPO if memory else PPO)(
            networks.policy_class(memory),
            lanes,
            learning_rate=lambda _: self._rate,
            n_steps=STEPS,
            batch_size=STEPS * LANES,
            n_epochs=self._settings["epochs"],
            gamma=self._settings["discount"],
            gae_lambda=engine.GAE_LAMBDA,
            clip_range=engine.CLIP_RANGE,
            ent_coef=self._settings["entropy_weight"],
            vf_coef=engine.VALUE_WEIGHT,
            max_grad_norm=engine.MOST_GRADIENT,
            policy_kwargs=networks.architecture(memory, self._settings["units"])
            | {
                "features_extractor_class": _FirstColumns,
                "features_extractor_kwargs": {"features_dim": episodes.inputs},
            },
            device="cpu",
        )


class _FirstColumns(BaseFeaturesExtractor):
    """Keeps from the policy the columns that are for the discriminator alone."""

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return observations[:, : self.features_dim]


class _Gail(GAIL):
    def _get_log_policy_act_prob(self, *_: torch.Tensor) -> None:
        """GAIL makes no use of this, and imitation cannot work it out for a recurrent policy."""


class _OnWindows(torch.nn.Module):
    """Lets imitation's BC, which knows only single frames, train on [lanes, steps, columns]."""

    def __init__(self, policy: ActorCriticPolicy) -> None:
        super().__init__()
        self.policy = policy
        self.observation_space, self.action_space = policy.observation_space, policy.action_space
        self.device = policy.device

    def evaluate_actions(self, x: torch.Tensor, labels: torch.Tensor) -> tuple[Any, ...]:
        labels, blank = labels.flatten(), []
        if isinstance(self.policy, RecurrentActorCriticPolicy):
            zeros = (torch.zeros(1, len(x), self.policy.lstm_output_dim),) * 2
            blank = [RNNStates(zeros, zeros), torch.zeros(len(labels))]
        parts: Any = self.policy.evaluate_actions(x.flatten(0, 1), labels.clamp(min=0), *blank)
        return tuple(part[labels != UNLABELLED] for part in parts)


class _Windows:
    """Batches for BC. imitation takes an iterable that it can start again, not an iterator."""

    def __init__(self, episodes: Episodes) -> None:
        self._episodes = episodes
        self._windows = windows(episodes)

    def __iter__(self) -> Iterator[Any]:
        for window in self._windows:
            rows = window.rows[:-1].T
            labels = np.where(window.real[:-1].T, self._episodes.labels[rows], UNLABELLED)
            if (labels != UNLABELLED).any():
                yield {"obs": self._episodes.observations[rows], "acts": labels}


class _Frames:
    """Batches of labelled frames for the discriminator, which ignores what follows each."""

    def __init__(self, episodes: Episodes, random: np.random.Generator) -> None:
        self._episodes = episodes
        self._random = random
        played = np.concatenate([np.arange(s.start, s.stop) for s in episodes.stretches])
        self._labelled = played[episodes.labels[played] != UNLABELLED]

    def __iter__(self) -> Iterator[Any]:
        while True:
            rows = self._random.choice(self._labelled, engine.DISCRIMINATOR_BATCH)
            seen, labels = self._episodes.observations[rows], self._episodes.labels[rows]
            yield {
                "obs": seen,
                "acts": labels,
                "next_obs": seen,
                "dones": np.zeros(len(rows), bool),
            }


class _Unwritten(HierarchicalLogger):
    """Keeps the latest of each figure. imitation's own logger would make folders and print."""

    def __init__(self) -> None:
        super().__init__(Logger(None, []), format_strs=[])
        self.latest: dict[str, float] = {}

    def record(self, key: str, val: Any, exclude: Any = None) -> None:
        self.latest[key] = val

    def accumulate_means(self, name: str) -> Any:
        return nullcontext()
