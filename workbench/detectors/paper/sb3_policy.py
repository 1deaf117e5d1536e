"""A trained model as a stable-baselines3 policy."""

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


class Scaling(BaseFeaturesExtractor):
    """The model's own scaling, so that the policy takes features as they come."""

    centre: torch.Tensor
    scale: torch.Tensor

    def __init__(self, observation_space: spaces.Box) -> None:
        super().__init__(observation_space, observation_space.shape[0])
        self.register_buffer("centre", torch.zeros(self.features_dim))
        self.register_buffer("scale", torch.ones(self.features_dim))

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return ((observations - self.centre) * self.scale).clamp(-LIMIT, LIMIT)


def as_policy(weights: Weights, decision: Decision) -> ActorCriticPolicy:
    """The decision goes into the last bias, so that the likeliest action is the model's answer."""
    memory, (values, units) = has_memory(weights), weights["action_net.weight"].shape
    options = networks.architecture(memory, units) | {"features_extractor_class": Scaling}
    seen = observation_space(len(weights["scale"]))
    with networks.seeded(np.random.default_rng(0)):
        policy = networks.policy_class(memory)(
            seen, spaces.Discrete(values), lambda _: 3e-4, **options
        )
    bias = weights["action_net.bias"] + decision.offsets
    networks.load_weights(policy, {**weights, "action_net.bias": bias})
    scaling = {name: torch.tensor(weights[name]) for name in ("centre", "scale")}
    policy.features_extractor.load_state_dict(scaling)
    policy.policy_kwargs = options
    return policy
