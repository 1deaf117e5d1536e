"""The PPO and cloning losses on one window, with their gradients at the policy's outputs.

The gradients are derived by hand, for the reason that `tuned_engine.py` gives. The `frames` axis is
a window's [steps, lanes], flattened. Actions go on the first axis, because NumPy is slow to reduce
a short last axis.
"""

from typing import NamedTuple

import numpy as np

from workbench.detectors.paper.engine import CLIP_RANGE, GAE_LAMBDA, VF_COEF
from workbench.labels.pieces import UNLABELLED


class PolicyOutputs:
    """The policy's action distribution and the critic's estimates, for one window.

    Attributes:
        log_prob: The log probability of each action, [actions, frames].
        probabilities: The probability of each action, [actions, frames].
        values: The critic's estimate of the return, [frames].
    """

    def __init__(self, logits: np.ndarray, values: np.ndarray) -> None:
        logits = np.ascontiguousarray(logits.reshape(values.size, -1).T)
        logits = logits - logits.max(axis=0)
        self.log_prob = logits - np.log(np.exp(logits).sum(axis=0))
        self.probabilities = np.exp(self.log_prob)
        self.values = values.ravel()

    def one_hot(self, actions: np.ndarray) -> np.ndarray:
        """Return `actions` [frames] as [actions, frames]. An unlabelled frame is all zeros."""
        return (np.arange(len(self.probabilities))[:, None] == actions).astype(np.float32)

    def sample(self, random: np.random.Generator) -> np.ndarray:
        """Draw an action for each frame."""
        draws = random.random(len(self.values), dtype=np.float32)
        return (self.probabilities[:-1].cumsum(axis=0) < draws).sum(axis=0)


class Rollout(NamedTuple):
    """What the policy did in one window. `valid` is false for padding. The arrays are [frames]."""

    outputs: PolicyOutputs
    actions: np.ndarray
    valid: np.ndarray
    rewards: np.ndarray
    advantages: np.ndarray


def generalised_advantages(
    rewards: np.ndarray, values: np.ndarray, valid: np.ndarray, gamma: float
) -> np.ndarray:
    """Return the GAE advantages [steps, lanes]. `values` and `valid` are [steps + 1, lanes]."""
    discounts = np.float32(gamma) * valid[1:]
    advantages = rewards + discounts * values[1:] - values[:-1]
    discounts *= GAE_LAMBDA
    for step in range(len(advantages) - 2, -1, -1):
        advantages[step] += discounts[step] * advantages[step + 1]
    return advantages


def ppo_loss(
    outputs: PolicyOutputs, rollout: Rollout, ent_coef: float
) -> tuple[float, np.ndarray, np.ndarray]:
    """Return PPO's loss, and its gradients at the logits [actions, frames] and values [frames]."""
    log_prob, probabilities = outputs.log_prob, outputs.probabilities
    valid = rollout.advantages[rollout.valid]
    weights = rollout.valid / np.float32(len(valid))
    advantages = (rollout.advantages - valid.mean()) / (valid.std(ddof=1) + np.float32(1e-8))
    taken = outputs.one_hot(rollout.actions)
    ratio = np.exp(((log_prob - rollout.outputs.log_prob) * taken).sum(axis=0))
    unclipped, clipped = advantages * ratio, advantages * ratio.clip(1 - CLIP_RANGE, 1 + CLIP_RANGE)
    policy_loss = -np.minimum(unclipped, clipped)
    entropy = -(probabilities * log_prob).sum(axis=0)
    value_error = outputs.values - rollout.outputs.values - rollout.advantages
    loss = VF_COEF * value_error**2 - ent_coef * entropy + policy_loss

    logit_gradient = (probabilities - taken) * (unclipped * (unclipped <= clipped))
    logit_gradient += ent_coef * probabilities * (log_prob + entropy)
    return float(loss @ weights), logit_gradient * weights, 2 * VF_COEF * value_error * weights


def cloning_loss(outputs: PolicyOutputs, labels: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the labelled frames' mean cross-entropy, and its gradient at the logits."""
    labelled, targets = labels != UNLABELLED, outputs.one_hot(labels)
    weights = labelled / np.float32(np.count_nonzero(labelled) or 1)
    loss = -(outputs.log_prob * targets).sum(axis=0) @ weights
    return float(loss), (outputs.probabilities - targets) * weights
