"""The default engine, which must run PPO and GAIL at least 15 times as fast as the stock one.

A detector's action never changes the next observation, so a rollout needs no environment: it is one
pass of the policy over a whole window. That pass also serves as the first epoch of PPO.

The policy's layers and the discriminator use autograd. The gradients of the PPO and cloning losses
are derived by hand, and the optimiser is `FlatAdam`, because the networks are so small that torch's
overhead for each operation outweighs the arithmetic. docs/figures.md has the measurements.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import torch
from imitation.rewards.reward_nets import BasicRewardNet
from stable_baselines3.common.policies import ActorCriticPolicy

from workbench.detectors.paper import engine, losses
from workbench.detectors.paper.discriminator import Discriminator
from workbench.detectors.paper.episodes import LANES, Episodes, windows
from workbench.detectors.paper.flat_adam import FlatAdam, flatten_parameters
from workbench.detectors.paper.networks import LstmState, forward_policy
from workbench.labels.pieces import UNLABELLED


class _ForwardPass:
    """The policy's outputs for `x` [steps, lanes, inputs], with the graph to backpropagate."""

    def __init__(self, policy: ActorCriticPolicy, x: torch.Tensor, state: LstmState) -> None:
        self._policy = policy
        logits, values, self.state = forward_policy(policy, x, state)
        self._tensors = logits, values
        self.outputs = losses.PolicyOutputs(logits.detach().numpy(), values.detach().numpy())

    def backward(self, *output_gradients: np.ndarray) -> Iterator[np.ndarray]:
        """Yield each parameter's gradient, given the gradients at the logits and the values."""
        gradients = [
            torch.from_numpy(gradient.T.copy()).view(tensor.shape)
            for gradient, tensor in zip(output_gradients, self._tensors, strict=True)
        ]
        parameters = list(self._policy.parameters())
        return (part.numpy() for part in torch.autograd.grad(self._tensors, parameters, gradients))


class TunedEngine:
    """An `Engine` that trains `policy` and `discriminator` in place, a whole window at a time."""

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
        self._state: LstmState = None
        weights = flatten_parameters(policy)
        self._cloning_adam, self._ppo_adam = FlatAdam(weights), FlatAdam(weights, epsilon=1e-5)

    def clone_step(self, learning_rate: float) -> Mapping[str, float]:
        """Take one gradient step of behaviour cloning, on the next window."""
        _, observations, labels, state = self._next_window()
        forward = _ForwardPass(self.policy, self._inputs(observations[:-1]), state)
        self._state = forward.state
        loss, logit_gradient = losses.cloning_loss(forward.outputs, labels)
        gradients = forward.backward(logit_gradient, np.zeros_like(forward.outputs.values))
        self._cloning_adam.step(gradients, learning_rate)
        return {engine.CLONING_LOSS: loss}

    def train_round(self, learning_rate: float) -> Mapping[str, float]:
        """Roll out the next window, run PPO's epochs on it, and then train the discriminator."""
        settings, (valid, observations, labels, state) = self._settings, self._next_window()
        x, ent_coef = self._inputs(observations[:-1]), settings["entropy_weight"]
        forward = _ForwardPass(self.policy, x, state)
        self._state = forward.state
        rollout = self._rollout(forward.outputs, observations, valid)
        measures = {engine.REWARD: float(rollout.rewards[rollout.valid].mean())}
        for epoch in range(settings["epochs"]):
            forward = _ForwardPass(self.policy, x, state) if epoch else forward
            _, logit_gradient, value_gradient = losses.ppo_loss(forward.outputs, rollout, ent_coef)
            if settings["cloning_weight"]:
                loss, cloning_gradient = losses.cloning_loss(forward.outputs, labels)
                logit_gradient += settings["cloning_weight"] * cloning_gradient
                measures[engine.CLONING_LOSS] = loss
            gradients = forward.backward(logit_gradient, value_gradient)
            self._ppo_adam.step(gradients, learning_rate, engine.MAX_GRAD_NORM)

        labelled = np.flatnonzero(labels != UNLABELLED)
        frames = observations.reshape(-1, observations.shape[2])
        for _ in range(engine.DISCRIMINATOR_UPDATES if len(labelled) else 0):
            batch = labelled[self._random.integers(len(labelled), size=engine.DISCRIMINATOR_BATCH)]
            _, measures[engine.ACCURACY] = self._discriminator.train_step(
                frames[batch], labels[batch], rollout.actions[batch], settings["discriminator_rate"]
            )
        return measures

    def _next_window(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, LstmState]:
        """Advance to the next window.

        Returns:
            Its `valid` mask [steps + 1, lanes], its observations [steps + 1, lanes, columns], its
            labels [steps * lanes], and the LSTM's state to start it from.
        """
        window, state = next(self._windows), self._state
        if state is not None:
            continues = torch.from_numpy(~window.episode_start)[:, None]
            state = state[0].detach() * continues, state[1].detach() * continues
        observations = self._episodes.observations.take(window.rows, axis=0)
        return window.valid, observations, window.labels(self._episodes).ravel(), state

    def _rollout(
        self, outputs: losses.PolicyOutputs, observations: np.ndarray, valid: np.ndarray
    ) -> losses.Rollout:
        """Sample an action for each frame, and compute the rewards and advantages."""
        actions, gamma = outputs.sample(self._random), self._settings["discount"]
        rewards = self._discriminator.rewards(observations[:-1].reshape(len(actions), -1), actions)
        with torch.no_grad():
            _, last, _ = forward_policy(self.policy, self._inputs(observations[-1:]), self._state)
        values = np.append(outputs.values, last.numpy()).reshape(-1, LANES)
        advantages = losses.generalised_advantages(rewards.reshape(-1, LANES), values, valid, gamma)
        return losses.Rollout(outputs, actions, valid[:-1].ravel(), rewards, advantages.ravel())

    def _inputs(self, observations: np.ndarray) -> torch.Tensor:
        """Return the columns of `observations` that the policy sees, as a tensor."""
        return torch.from_numpy(np.ascontiguousarray(observations[..., : self._episodes.inputs]))
