"""Friedman and Gillies's two learners, which keep a Q-value for every state-action pair."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.characters.teaching.learner import NEUTRAL, Learner, Space

_SIMILAR_STATES = 1


class _Tabular(Learner):
    """A Q-table that starts at `start`, and in which an update also moves similar pairs."""

    def __init__(
        self, states: Space, actions: Space, seed: int, settings: Mapping[str, Any], start: float
    ) -> None:
        super().__init__(states, actions, seed)
        self._settings, self._steps = settings, 0
        self._q = np.full((states.count, actions.count), float(start))
        self._updated = np.zeros(self._q.shape, dtype=bool)
        self._every_state, self._every_action = states.all(), actions.all()

    def values(self) -> np.ndarray:
        """Return the Q-table [states, actions]."""
        return self._q

    def coverage(self) -> float:
        """Return the share of the Q-table that ratings have changed."""
        return float(self._updated.mean())

    reached = coverage

    def _pick(self, q: np.ndarray) -> int:
        """Pick an action by epsilon-greedy or Boltzmann exploration, but none whose `q` is -inf."""
        settings, random = self._settings, self._random
        if settings["exploring"] == "boltzmann":
            return int((q / settings["temperature"] + random.gumbel(size=len(q))).argmax())
        epsilon = settings["epsilon"] / (1 + self._steps / settings["halving"])
        allowed = q > -np.inf if random.random() < epsilon else q >= q.max() - 1e-12
        return int(random.choice(np.flatnonzero(allowed)))

    def _similar(self, state: int, action: int, part: int | None = None) -> tuple[Any, ...]:
        """Return an index of this pair and those similar to it, and each row's learning rate.

        The learning rates are a column. With a `part`, similar actions are those that have the same
        choice in that class.
        """
        distances = (self._every_state != self._every_state[state]).sum(axis=1)
        states = np.flatnonzero(distances <= _SIMILAR_STATES)
        differs = self._every_action != self._every_action[action]
        most = self._settings["similar"]
        actions = differs.sum(axis=1) <= most if part is None else ~differs[:, part]
        alpha = np.where(states == state, self._settings["alpha"], self._settings["state_alpha"])
        return np.ix_(states, np.flatnonzero(actions)), alpha[:, None]


class TabularLearner(_Tabular):
    """The paper's exploration with generalisation, which learns from immediate ratings only."""

    def __init__(
        self, states: Space, actions: Space, seed: int, settings: Mapping[str, Any]
    ) -> None:
        super().__init__(states, actions, seed, settings, NEUTRAL)
        self._tried = np.zeros(self._q.shape, dtype=bool)

    def _choose(self, state: int) -> int:
        if self._tried[state].all():
            self._tried[state] = False
        return self._pick(np.where(self._tried[state], -np.inf, self._q[state]))

    def _follow(self, state: int, action: int) -> None:
        self._tried[state, action] = True
        self._steps += 1

    def _learn(self, state: int, action: int, rating: float, part: int | None) -> None:
        pairs, alpha = self._similar(state, action, part)
        self._q[pairs] += alpha * (rating - self._q[pairs])
        self._updated[pairs] = True
        if part is None:
            self._q[state, action] = rating


class Sarsa(_Tabular):
    """SARSA with generalisation: similar pairs get the reward divided by the setting `k`.

    A step is learned from once the next action has been chosen.
    """

    def __init__(
        self, states: Space, actions: Space, seed: int, settings: Mapping[str, Any]
    ) -> None:
        super().__init__(states, actions, seed, settings, 0)
        self._last: tuple[int, int] | None = None
        self._reward = 0.0

    def end_episode(self) -> None:
        """Learn from the last step as a terminal one."""
        self._back_up(0)
        self._last = None

    def _choose(self, state: int) -> int:
        return self._pick(self._q[state])

    def _follow(self, state: int, action: int) -> None:
        self._back_up(self._q[state, action])
        self._last = state, action
        self._steps += 1

    def _learn(self, state: int, action: int, rating: float, part: int | None) -> None:
        pairs, alpha = self._similar(state, action, part)
        self._updated[pairs] = True
        if (state, action) == self._last and part is None:
            self._reward += rating - NEUTRAL
        else:
            # The update is linear in the reward, so one that comes late is simply added.
            self._q[pairs] += alpha * self._rewards(pairs, state, action, rating - NEUTRAL)

    def _back_up(self, next_q: float) -> None:
        """Apply the SARSA update to the last step, given the Q-value of the step after it."""
        if self._last:
            pairs, alpha = self._similar(*self._last)
            rewards = self._rewards(pairs, *self._last, self._reward)
            self._q[pairs] += alpha * (rewards + self._settings["gamma"] * next_q - self._q[pairs])
        self._reward = 0.0

    def _rewards(self, pairs: Any, state: int, action: int, reward: float) -> np.ndarray:
        """Return `reward` for the pair (state, action), and `reward / k` for the other `pairs`."""
        rated = (pairs[0] == state) & (pairs[1] == action)
        return np.where(rated, reward, reward / self._settings["k"])
