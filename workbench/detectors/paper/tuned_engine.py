"""The default engine.

A detector's action never changes the next observation, so a rollout needs no environment: it is one
pass of the policy over a whole window. That pass also serves as the first epoch of PPO. Autograd
is kept for the policy itself, and the small steps around it are in NumPy.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import torch
from imitation.rewards.reward_nets import BasicRewardNet
from stable_baselines3.common.policies import ActorCriticPolicy

from workbench.detectors.paper import engine, losses
from workbench.detectors.paper.discriminator import Discriminator
from workbench.detectors.paper.episodes import Episodes, Window, windows
from workbench.detectors.paper.flat_adam import FlatAdam, flattened
from workbench.detectors.paper.networks import Memory, run_policy
from workbench.labels.pieces import UNLABELLED


class Pass:
    """The policy run over `x` [steps, lanes, inputs], kept so that a loss can flow back."""

    def __init__(self, policy: ActorCriticPolicy, x: torch.Tensor, memory: Memory) -> None:
        self._policy = policy
        self._logits, self._values, self.memory = run_policy(policy, x, memory)
        self.outputs = losses.Outputs(self._logits.detach().numpy(), self._values.detach().numpy())

    def gradients(self, at_logits: np.ndarray, at_values: np.ndarray) -> Iterator[np.ndarray]:
        ends = self._logits, self._values
        slopes = [
            torch.from_numpy(slope.T.copy()).view(end.shape)
            for slope, end in zip((at_logits, at_values), ends, strict=True)
        ]
        found = torch.autograd.grad(ends, list(self._policy.parameters()), slopes)
        return (part.numpy() for part in found)


class TunedEngine:
    def __init__(
        self,
        policy: ActorCriticPolicy,
        discriminator: BasicRewardNet,
        episodes: Episodes,
        settings: Mapping[str, Any],
        random: np.random.Generator,
    ) -> None:
        self.policy = policy
        self._discriminator = Discriminator(discriminator)
        self._episodes = episodes
        self._settings = settings
        self._random = random
        self._windows = windows(episodes)
        self._memory: Memory = None
        weights = flattened(policy)
        self._cloner, self._player = FlatAdam(weights), FlatAdam(weights, epsilon=1e-5)

    def clone(self, rate: float) -> Mapping[str, float]:
        window, seen, memory = self._advance()
        now = Pass(self.policy, self._inputs(seen[:-1]), memory)
        self._memory = now.memory
        loss = losses.cloning_loss(now.outputs, self._labels(window))
        self._cloner.step(now.gradients(loss.at_logits, loss.at_values), rate)
        return {engine.CLONING_LOSS: loss.total}

    def play(self, rate: float) -> Mapping[str, float]:
        settings, (window, seen, memory) = self._settings, self._advance()
        x, labels = self._inputs(seen[:-1]), self._labels(window)
        now = Pass(self.policy, x, memory)
        self._memory = now.memory
        rollout = self._rollout(now, seen, window.real)
        measures = {engine.REWARD: float(rollout.rewards[rollout.real].mean())}
        for epoch in range(settings["epochs"]):
            now = Pass(self.policy, x, memory) if epoch else now
            loss = losses.ppo_loss(now.outputs, rollout, settings["entropy_weight"])
            at_logits = loss.at_logits
            if settings["cloning_weight"]:
                cloning = losses.cloning_loss(now.outputs, labels)
                at_logits += settings["cloning_weight"] * cloning.at_logits
                measures[engine.CLONING_LOSS] = cloning.total
            self._player.step(now.gradients(at_logits, loss.at_values), rate, engine.MOST_GRADIENT)

        labelled, frames = np.flatnonzero(labels != UNLABELLED), seen.reshape(-1, seen.shape[2])
        for _ in range(engine.DISCRIMINATOR_UPDATES if len(labelled) else 0):
            some = labelled[self._random.integers(len(labelled), size=engine.DISCRIMINATOR_BATCH)]
            _, measures[engine.ACCURACY] = self._discriminator.learn(
                frames[some], labels[some], rollout.actions[some], settings["discriminator_rate"]
            )
        return measures

    def _advance(self) -> tuple[Window, np.ndarray, Memory]:
        """The next window, its observations, and the memory to begin it with."""
        window, memory = next(self._windows), self._memory
        if memory is not None:
            kept = torch.from_numpy(~window.fresh)[:, None]
            memory = memory[0].detach() * kept, memory[1].detach() * kept
        return window, self._episodes.observations.take(window.rows, axis=0), memory

    def _rollout(self, now: Pass, seen: np.ndarray, real: np.ndarray) -> losses.Rollout:
        actions, lanes = now.outputs.sample(self._random), seen.shape[1]
        rewards = self._discriminator.rewards(seen[:-1].reshape(len(actions), -1), actions)
        with torch.no_grad():
            following = run_policy(self.policy, self._inputs(seen[-1:]), now.memory)[1].numpy()
        values = np.append(now.outputs.values, following).reshape(-1, lanes)
        gains = losses.advantages(
            rewards.reshape(-1, lanes), values, real, self._settings["discount"]
        )
        return losses.Rollout(now.outputs, actions, real[:-1].ravel(), rewards, gains.ravel())

    def _inputs(self, seen: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(np.ascontiguousarray(seen[..., : self._episodes.inputs]))

    def _labels(self, window: Window) -> np.ndarray:
        labels = self._episodes.labels[window.rows[:-1]]
        return np.where(window.real[:-1], labels, UNLABELLED).ravel()
