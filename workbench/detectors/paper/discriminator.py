"""GAIL's discriminator: imitation's reward net, run and trained in NumPy for speed.

`tuned_engine.py` gives the measured reason for not using autograd here.
"""

import numpy as np
import torch
from imitation.rewards.reward_nets import BasicRewardNet

from workbench.detectors.paper.flat_adam import FlatAdam, flatten_parameters


class Discriminator:
    """Estimates `D(observation, action)`, the probability that the action is the designer's label.

    It shares its weights with `net`, so training changes `net` in place.
    """

    def __init__(self, net: BasicRewardNet) -> None:
        self._adam = FlatAdam(flatten_parameters(net))
        self._layers = [
            (layer.weight.detach().numpy(), layer.bias.detach().numpy())
            for layer in net.modules()
            if isinstance(layer, torch.nn.Linear)
        ]

    def rewards(self, observations: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """Return GAIL's reward `-log(1 - D)` [frames] for `observations` [frames, columns]."""
        return _softplus(self._forward(observations, actions)[-1][:, 0])

    def train_step(
        self, observations: np.ndarray, labels: np.ndarray, actions: np.ndarray, lr: float
    ) -> tuple[float, float]:
        """Take one gradient step towards telling `labels` from the policy's `actions`.

        Both belong to the same `observations`, so only the action can tell them apart.

        Returns:
            The binary cross-entropy and the accuracy, from before the step.
        """
        *inputs, logits = self._forward(np.tile(observations, (2, 1)), np.append(labels, actions))
        sign = np.repeat(np.array([-1, 1], np.float32), len(labels))[:, None]
        signed_logits = sign * logits
        gradient = sign * (1 + np.tanh(signed_logits / 2)) / (2 * len(logits))
        ones, gradients = np.ones(len(logits), dtype=np.float32), []
        for x, (weight, _) in zip(inputs[::-1], self._layers[::-1], strict=True):
            gradients += [ones @ gradient, gradient.T @ x]
            if x is not inputs[0]:
                gradient = gradient.dot(weight)
                gradient *= x > 0
        self._adam.step(gradients[::-1], lr)
        return float(_softplus(signed_logits).mean()), float(np.mean(signed_logits < 0))

    def _forward(self, observations: np.ndarray, actions: np.ndarray) -> list[np.ndarray]:
        """Return each layer's input [frames, width], followed by the logits [frames, 1]."""
        count, columns = observations.shape
        x = np.zeros((count, self._layers[0][0].shape[1]), dtype=np.float32)
        x[:, :columns] = observations
        x[np.arange(count), columns + actions] = 1
        activations = [x]
        for weight, bias in self._layers:
            if len(activations) > 1:
                np.maximum(x, 0, out=x)
            x = x @ weight.T
            x += bias
            activations.append(x)
        return activations


def _softplus(x: np.ndarray) -> np.ndarray:
    """Return `log(1 + exp(x))` without overflow."""
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))
