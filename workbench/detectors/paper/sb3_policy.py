"""Converts a trained model to a stable-baselines3 policy."""

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from workbench.detectors.decision import Decision
from workbench.detectors.paper import networks
from workbench.detectors.paper.environment import observation_space
from workbench.detectors.paper.inference import has_memory
from workbench.detectors.recipe import Weights
from workbench.detectors.scaling import LIMIT
from workbench.detectors.torch_globals import seeded


class ScalingExtractor(BaseFeaturesExtractor):
    """Applies the model's own scaling, so that the policy takes unscaled features."""

    centre: torch.Tensor
    scale: torch.Tensor

    def __init__(self, observation_space: spaces.Box) -> None:
        super().__init__(observation_space, observation_space.shape[0])
        self.register_buffer("centre", torch.zeros(self.features_dim))
        self.register_buffer("scale", torch.ones(self.features_dim))

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        """Return `observations` [batch, features], centred, scaled and clipped."""
        return ((observations - self.centre) * self.scale).clamp(-LIMIT, LIMIT)


def as_policy(weights: Weights, decision: Decision) -> ActorCriticPolicy:
    """Return a model's weights as a policy whose likeliest action is the model's answer.

    To that end, the decision's offsets are added to the last layer's bias.
    """
    memory, (values, units) = has_memory(weights), weights["action_net.weight"].shape
    options = networks.policy_kwargs_for(memory, units) | {
        "features_extractor_class": ScalingExtractor
    }
    observations, actions = observation_space(len(weights["scale"])), spaces.Discrete(values)
    with seeded(np.random.default_rng(0)):
        policy = networks.policy_class(memory)(observations, actions, lambda _: 3e-4, **options)
    bias = weights["action_net.bias"] + decision.offsets
    networks.load_weights(policy, {**weights, "action_net.bias": bias})
    scaling = {name: torch.tensor(weights[name]) for name in ("centre", "scale")}
    policy.features_extractor.load_state_dict(scaling)
    policy.policy_kwargs = options
    return policy
