"""The interface of a training engine, and the hyperparameters that both engines share.

They must be shared so that the stock engine can be used to check the tuned one.
"""

from collections.abc import Mapping
from typing import Protocol

from stable_baselines3.common.policies import ActorCriticPolicy

REWARD, ACCURACY, CLONING_LOSS = "reward", "discriminator accuracy", "cloning loss"

GAE_LAMBDA = 0.95
CLIP_RANGE = 0.2
VF_COEF = 0.5
MAX_GRAD_NORM = 0.5
DISCRIMINATOR_BATCH = 256
"""The number of labelled frames in a batch. It holds as many again with the policy's actions."""
DISCRIMINATOR_UPDATES = 2


class Engine(Protocol):
    """Trains `policy` one batch at a time, and returns measures for the live training curves."""

    policy: ActorCriticPolicy

    def clone_step(self, learning_rate: float) -> Mapping[str, float]:
        """Take one gradient step of behaviour cloning."""

    def train_round(self, learning_rate: float) -> Mapping[str, float]:
        """Collect a rollout, run PPO on GAIL's rewards, and then train the discriminator."""
