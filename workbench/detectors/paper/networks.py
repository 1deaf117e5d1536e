"""The policy and the discriminator that both engines train."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from imitation.rewards.reward_nets import BasicRewardNet
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from stable_baselines3.common.policies import ActorCriticPolicy

from workbench.detectors.paper.environment import observation_space
from workbench.detectors.paper.episodes import Episodes
from workbench.detectors.recipe import Weights

LstmState = tuple[torch.Tensor, torch.Tensor] | None


def policy_class(memory: bool) -> Any:
    """Return stable-baselines3's policy class, the recurrent one if `memory` is true."""
    return RecurrentActorCriticPolicy if memory else ActorCriticPolicy


def policy_kwargs_for(memory: bool, units: int) -> dict[str, Any]:
    """Return stable-baselines3's `policy_kwargs` for a network that is `units` wide."""
    if memory:
        shared = {"shared_lstm": True, "enable_critic_lstm": False}
        return {"net_arch": [], "lstm_hidden_size": units, **shared}
    return {"net_arch": {"pi": [units, units], "vf": [units]}}


def make_policy(episodes: Episodes, memory: bool, units: int) -> ActorCriticPolicy:
    """Return a newly initialised policy that has no optimiser.

    Making the first torch optimiser in a process imports torch's compiler, which is slow.
    """
    return policy_class(memory)(
        observation_space(episodes.inputs),
        spaces.Discrete(episodes.values),
        lambda _: 0.0,
        optimizer_class=lambda *_, **__: None,
        **policy_kwargs_for(memory, units),
    )


def make_discriminator(episodes: Episodes) -> BasicRewardNet:
    """Return a newly initialised reward net, which sees all the columns and the action."""
    space = observation_space(episodes.observations.shape[1])
    return BasicRewardNet(space, spaces.Discrete(episodes.values), hid_sizes=(32, 32))


def forward_policy(
    policy: Any, x: torch.Tensor, state: LstmState
) -> tuple[torch.Tensor, torch.Tensor, LstmState]:
    """Run the policy over whole sequences `x` [steps, lanes, inputs], from the LSTM's `state`.

    Returns:
        The logits [steps, lanes, actions], the critic's values [steps, lanes], and the LSTM's state
        after the last step, which is None for a policy without one.
    """
    if isinstance(policy, RecurrentActorCriticPolicy):
        actor, state = policy.lstm_actor(x, state)
        critic = actor.detach()
    else:
        actor, critic = policy.mlp_extractor(x)
    return policy.action_net(actor), policy.value_net(critic)[..., 0], state


def weights_of(policy: ActorCriticPolicy) -> dict[str, np.ndarray]:
    """Return a copy of the policy's parameters, by name."""
    return {name: tensor.detach().numpy().copy() for name, tensor in policy.named_parameters()}


def load_weights(policy: ActorCriticPolicy, weights: Weights) -> None:
    """Copy `weights` into the policy's parameters of the same names."""
    with torch.no_grad():
        for name, parameter in policy.named_parameters():
            parameter.copy_(torch.tensor(weights[name]))
