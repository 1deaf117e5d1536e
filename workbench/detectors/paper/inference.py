"""Runs a trained policy in NumPy, so that using a model never waits for torch to load.

Weights keep the names that stable-baselines3 gives them.
"""

from collections.abc import Callable

import numpy as np

from workbench.detectors.network import softmax
from workbench.detectors.recipe import Weights
from workbench.detectors.scaling import scaled


def has_memory(weights: Weights) -> bool:
    """Return whether these are the weights of a policy with an LSTM."""
    return "lstm_actor.weight_hh_l0" in weights


def probabilities(weights: Weights, features: np.ndarray) -> np.ndarray:
    """Return probabilities [frames, values] for a whole recording's features [frames, features]."""
    x = scaled(weights, features)
    if has_memory(weights):
        x = _lstm(weights, x)
    else:
        for layer in ("mlp_extractor.policy_net.0", "mlp_extractor.policy_net.2"):
            x = np.tanh(_linear(weights, layer, x))
    return softmax(_linear(weights, "action_net", x))


def step(
    weights: Weights, features: np.ndarray, recall: Callable[[int], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Run a policy with an LSTM on one frame, for export.

    Returns:
        The probabilities [1, values], and the next state [1, 2 * units], which is the LSTM's hidden
        state followed by its cell state.
    """
    weight_ih, weight_hh, bias, scale = _lstm_weights(weights)
    units = weight_hh.shape[1]
    state = recall(2 * units)
    x = np.hstack([scaled(weights, features), state[:, :units]])
    gates = np.tanh(x @ np.hstack([weight_ih, weight_hh]).T + bias) * scale + (1 - scale)
    by_gate = (gates[:, n * units : (n + 1) * units] for n in range(4))
    input_gate, forget_gate, candidate, output_gate = by_gate
    cell = forget_gate * state[:, units:] + input_gate * candidate
    hidden = output_gate * np.tanh(cell)
    return softmax(_linear(weights, "action_net", hidden)), np.hstack([hidden, cell])


def _linear(weights: Weights, layer: str, x: np.ndarray) -> np.ndarray:
    return x @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]


def _lstm_weights(weights: Weights) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the LSTM's input weights, hidden weights and bias, scaled by gate, and that scale.

    The scale lets one tanh serve all four gates, because sigmoid(z) is tanh(z / 2) / 2 + 1 / 2.
    """
    parts = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    weight_ih, weight_hh, bias_ih, bias_hh = (weights[f"lstm_actor.{part}_l0"] for part in parts)
    scale = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), weight_hh.shape[1])
    by_row = scale[:, None]
    return weight_ih * by_row, weight_hh * by_row, (bias_ih + bias_hh) * scale, scale


def _lstm(weights: Weights, x: np.ndarray) -> np.ndarray:
    """Return the LSTM's outputs [frames, units] for `x` [frames, inputs], from a zero state.

    The loop works in place, because its time goes on NumPy calls and allocations.
    """
    weight_ih, weight_hh, bias, scale = _lstm_weights(weights)
    units, shift, from_inputs = weight_hh.shape[1], 1 - scale, x @ weight_ih.T + bias
    outputs = np.empty((len(x), units), dtype=np.float32)
    hidden, cell = np.zeros((2, units), dtype=np.float32)
    gates = np.empty(4 * units, dtype=np.float32)
    input_gate, forget_gate, candidate, output_gate = gates.reshape(4, units)
    for from_input, output in zip(from_inputs, outputs, strict=True):
        weight_hh.dot(hidden, gates)
        gates += from_input
        np.tanh(gates, gates)
        gates *= scale
        gates += shift
        cell *= forget_gate
        candidate *= input_gate
        cell += candidate
        hidden = np.tanh(cell, output)
        hidden *= output_gate
    return outputs
