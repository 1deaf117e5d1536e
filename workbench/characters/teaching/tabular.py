"""The paper's two learners, which keep a value for every pair of state and action."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.characters.teaching.learner import NEUTRAL, Learner, Space

_SIMILAR_ACTIONS, _SIMILAR_STATES = 2, 1


class _Tabular(Learner):
    def __init__(
        self, states: Space, actions: Space, seed: int, settings: Mapping[str, Any], start: float
    ) -> None:
        super().__init__(states, actions, seed)
        self._settings, self._steps = settings, 0
        self._q = np.full((states.count, actions.count), float(start))
        self._moved = np.zeros(self._q.shape, dtype=bool)
        self._every_state, self._every_action = states.all(), actions.all()

    def values(self) -> np.ndarray:
        return self._q

    def reached(self) -> float:
        return float(self._moved.mean())

    def _pick(self, worth: np.ndarray) -> int:
        """Actions whose `worth` is minus infinity are never picked."""
        settings, random = self._settings, self._random
        if settings["exploring"] == "boltzmann":
            return int((worth / settings["temperature"] + random.gumbel(size=len(worth))).argmax())
        epsilon = settings["epsilon"] / (1 + self._steps / settings["halving"])
        allowed = worth > -np.inf if random.random() < epsilon else worth >= worth.max() - 1e-12
        return int(random.choice(np.flatnonzero(allowed)))

    def _similar(self, state: int, action: int, part: int | None = None) -> tuple[Any, ...]:
        """An index of the similar pairs, itself among them, and each row's `alpha` as a column."""
        states = np.flatnonzero(
            (self._every_state != self._every_state[state]).sum(1) <= _SIMILAR_STATES
        )
        differs = self._every_action != self._every_action[action]
        actions = differs.sum(axis=1) <= _SIMILAR_ACTIONS if part is None else ~differs[:, part]
        alpha = np.where(states == state, self._settings["alpha"], self._settings["state_alpha"])
        return np.ix_(states, np.flatnonzero(actions)), alpha[:, None]


class TabularLearner(_Tabular):
    """Exploration with generalisation. It heeds only the rating that comes at once."""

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
        self._moved[pairs] = True
        if part is None:
            self._q[state, action] = rating


class Sarsa(_Tabular):
    """A step is learned from once the next is chosen. Similar pairs get a `k`th of its reward."""

    def __init__(
        self, states: Space, actions: Space, seed: int, settings: Mapping[str, Any]
    ) -> None:
        super().__init__(states, actions, seed, settings, 0)
        self._last: tuple[int, int] | None = None
        self._reward = 0.0

    def end_episode(self) -> None:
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
        self._moved[pairs] = True
        if (state, action) == self._last and part is None:
            self._reward += rating - NEUTRAL
        else:
            # The update is linear in the reward, so one that comes late is simply added.
            self._q[pairs] += alpha * self._rewards(pairs, state, action, rating - NEUTRAL)

    def _back_up(self, following: float) -> None:
        if self._last:
            pairs, alpha = self._similar(*self._last)
            target = (
                self._rewards(pairs, *self._last, self._reward)
                + self._settings["gamma"] * following
            )
            self._q[pairs] += alpha * (target - self._q[pairs])
        self._reward = 0.0

    def _rewards(self, pairs: Any, state: int, action: int, reward: float) -> np.ndarray:
        own = (pairs[0] == state) & (pairs[1] == action)
        return np.where(own, reward, reward / self._settings["k"])
