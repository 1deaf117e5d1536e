"""A network with one hidden layer, and an Adam optimiser to fit it.

They are in NumPy so that labelling never waits for a framework. Importing one and building its
first optimiser takes longer than a whole training does here.
"""

from collections.abc import Mapping
from typing import Self

import numpy as np

_PARTS = ("hidden", "hidden_bias", "output", "direct", "bias")


class Network:
    """Computes `relu(x @ hidden + hidden_bias) @ output + x @ direct + bias`, in float32."""

    def __init__(self, parts: Mapping[str, np.ndarray]) -> None:
        self.parts = {name: np.array(parts[name], dtype=np.float32) for name in _PARTS}

    @classmethod
    def initialised(
        cls, inputs: int, units: int, shares: np.ndarray, random: np.random.Generator
    ) -> Self:
        """Return an untrained network whose probabilities are `shares`, whatever its input."""
        outputs = len(shares)
        return cls(
            {
                "hidden": random.standard_normal((inputs, units)) / np.sqrt(inputs),
                "hidden_bias": np.zeros(units),
                "output": np.zeros((units, outputs)),
                "direct": np.zeros((inputs, outputs)),
                "bias": np.log(shares),
            }
        )

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """Return the logits [frames, outputs] for `x` [frames, inputs]."""
        return self.forward(x)[1]

    def forward(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the hidden activations [frames, units] and the logits [frames, outputs]."""
        p = self.parts
        activations = np.maximum(x @ p["hidden"] + p["hidden_bias"], 0)
        return activations, activations @ p["output"] + x @ p["direct"] + p["bias"]

    def gradients(
        self, x: np.ndarray, activations: np.ndarray, logit_gradient: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Return a loss's gradient for each part, from that at the logits [frames, outputs]."""
        hidden_gradient = logit_gradient @ self.parts["output"].T
        hidden_gradient *= activations > 0
        ones = np.ones(len(x), dtype=np.float32)
        return {
            "hidden": x.T @ hidden_gradient,
            "hidden_bias": ones @ hidden_gradient,
            "output": activations.T @ logit_gradient,
            "direct": x.T @ logit_gradient,
            "bias": ones @ logit_gradient,
        }


class Adam:
    """Updates the arrays in `parts` in place, with an L2 penalty on those named in `decay`."""

    def __init__(
        self, parts: Mapping[str, np.ndarray], decay: Mapping[str, float | np.ndarray]
    ) -> None:
        self._parts = parts
        self._decay = decay
        self._exp_avg = {name: np.zeros_like(part) for name, part in parts.items()}
        self._exp_avg_sq = {name: np.zeros_like(part) for name, part in parts.items()}
        self._steps = 0

    def step(self, gradients: Mapping[str, np.ndarray], learning_rate: float) -> None:
        """Take one step, given the gradient of each part by name."""
        self._steps += 1
        learning_rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for name, part in self._parts.items():
            exp_avg, exp_avg_sq = self._exp_avg[name], self._exp_avg_sq[name]
            gradient = gradients[name] + self._decay.get(name, 0) * part
            exp_avg += 0.1 * (gradient - exp_avg)
            exp_avg_sq += 0.01 * (gradient * gradient - exp_avg_sq)
            part -= learning_rate * exp_avg / (np.sqrt(exp_avg_sq) + 1e-7)
            # Decayed weights would sink to denormal numbers, which are very slow to multiply.
            part[np.abs(part) < 1e-12] = 0


def schedule(step: int, steps: int) -> float:
    """Return the factor on the learning rate, which warms up, holds, and then falls to 0."""
    return min((step + 1) / 10, 1, 1.5 * (1 - step / steps))


def softmax(logits: np.ndarray) -> np.ndarray:
    """Return the probabilities [frames, values] for logits of the same shape.

    Export traces this arithmetic to ONNX, which it could not do with SciPy's softmax.
    """
    # Reducing a short last axis is slow in NumPy, so work on the transpose.
    columns = logits.T.copy()
    exponentials = np.exp(columns - columns.max(axis=0))
    return (exponentials / exponentials.sum(axis=0)).T
