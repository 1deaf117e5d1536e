"""GAIL's discriminator: imitation's reward net, trained on arrays of frames."""

import numpy as np
import torch
from gymnasium.spaces import flatdim
from imitation.rewards.reward_nets import BasicRewardNet
from torch.nn import functional

from workbench.detectors.paper.flat_adam import FlatAdam, flatten_parameters


class Discriminator:
    """Estimates `D(observation, action)`, the probability that the action is the designer's label.

    It shares its weights with `net`, so training changes `net` in place.
    """

    def __init__(self, net: BasicRewardNet) -> None:
        self._mlp, self._adam = net.mlp, FlatAdam(flatten_parameters(net))
        self._one_hot = np.eye(flatdim(net.action_space), dtype=np.float32)

    @torch.no_grad()
    def rewards(self, observations: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """Return GAIL's reward `-log(1 - D)` [frames] for `observations` [frames, columns]."""
        return functional.softplus(self._logits(observations, actions)).numpy()

    def train_step(
        self, observations: np.ndarray, labels: np.ndarray, actions: np.ndarray, lr: float
    ) -> tuple[float, float]:
        """Take one gradient step towards telling `labels` from the policy's `actions`.

        Both belong to the same `observations`, so only the action can tell them apart.

        Returns:
            The binary cross-entropy and the accuracy, from before the step.
        """
        logits = self._logits(np.tile(observations, (2, 1)), np.append(labels, actions))
        is_expert = np.repeat(np.array([1, 0], np.float32), len(labels))
        loss = functional.binary_cross_entropy_with_logits(logits, torch.from_numpy(is_expert))
        gradients = torch.autograd.grad(loss, list(self._mlp.parameters()))
        self._adam.step((gradient.numpy() for gradient in gradients), lr)
        return loss.item(), float(np.mean((logits.detach().numpy() > 0) == is_expert))

    def _logits(self, observations: np.ndarray, actions: np.ndarray) -> torch.Tensor:
        """Return the log odds [frames] that each action is the designer's label."""
        return self._mlp(torch.from_numpy(np.hstack([observations, self._one_hot[actions]])))
