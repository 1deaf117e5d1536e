"""An Adam optimiser that takes the same steps as torch's, on one flat NumPy vector.

On networks this small, an optimiser's time goes on function calls and not on arithmetic.
"""

import math
from collections.abc import Iterable

import numpy as np
import torch
from torch.nn.utils import parameters_to_vector, vector_to_parameters


def flatten_parameters(network: torch.nn.Module) -> np.ndarray:
    """Make a network's parameters views of one vector, and return that vector.

    Changing the vector in place then changes the network.
    """
    vector = parameters_to_vector(network.parameters()).detach()
    vector_to_parameters(vector, network.parameters())
    return vector.numpy()


class FlatAdam:
    """Updates the vector `weights` in place, with torch's default betas of 0.9 and 0.999."""

    def __init__(self, weights: np.ndarray, epsilon: float = 1e-8) -> None:
        self._weights = weights
        self._epsilon = epsilon
        self._exp_avg, self._exp_avg_sq = np.zeros((2, len(weights)), dtype=np.float32)
        self._steps = 0

    def step(self, gradients: Iterable[np.ndarray], lr: float, max_norm: float = math.inf) -> None:
        """Take one step at learning rate `lr`, after clipping the gradient's norm to `max_norm`.

        `gradients` must be in the order of the network's parameters.
        """
        gradient = np.concatenate(list(gradients), axis=None)
        gradient *= min(1.0, max_norm / (float(np.linalg.norm(gradient)) + 1e-6))
        self._steps += 1
        self._exp_avg += 0.1 * (gradient - self._exp_avg)
        self._exp_avg_sq += 0.001 * (gradient * gradient - self._exp_avg_sq)
        denominator = np.sqrt(self._exp_avg_sq / (1 - 0.999**self._steps)) + self._epsilon
        self._weights -= lr / (1 - 0.9**self._steps) * self._exp_avg / denominator
