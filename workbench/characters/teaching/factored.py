"""The default learner: a Bayesian linear model of the rating, explored by Thompson sampling.

A rating is a sum of effects: one for each choice of action, each choice of state, each pair of a
state choice and an action choice, and each pair of action choices. One rating informs all the
effects in its sum, so few ratings are needed. Among the actions that are best in some posterior
sample, the learner tries the one with the highest knowledge gradient.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from workbench.characters.teaching.belief import Belief
from workbench.characters.teaching.learner import NEUTRAL, Learner, Space
from workbench.characters.teaching.planning import RatingRate, Transition, planner_for
from workbench.errors import InputError

_MOST_EFFECTS = 3000
_INTERCEPT_SD = 0.4
"""This is the prior standard deviation of an author's mean rating."""
_PART_SCALE = 2.5
"""A rating of one part scales that part's effects by this, so that they span the whole scale."""
_THREADS = ThreadpoolController()
"""NumPy's and SciPy's thread pools block each other, which made a step ten times slower."""
_SAMPLES, _BEST_COMPARED, _FIVES_TO_VARY = 32, 48, 2
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(11)


class Factored(Learner):
    """Learns the rating as a sum of effects, and plans ahead if it is given a `transition`.

    The effects start with a grid of [1 + choices of state, 1 + choices of action], whose first row
    and column are the main effects. The effects of pairs of action choices follow it.
    """

    def __init__(
        self,
        states: Space,
        actions: Space,
        seed: int,
        settings: Mapping[str, Any],
        transition: Transition | None,
    ) -> None:
        super().__init__(states, actions, seed)
        self._settings = settings
        self._rows, self._columns = states.grid_indices(), actions.grid_indices()
        self._shape = (1 + sum(states.sizes), 1 + sum(actions.sizes))
        sds = np.full(self._shape, settings["situation"] / math.sqrt(len(states.sizes)))
        sds[0], sds[:, 0] = settings["taste"], settings["state"]
        sds[0, 0] = _INTERCEPT_SD
        self._pairs, count = self._pair_effects(sds.size)
        if count > _MOST_EFFECTS:
            raise InputError(
                f"These classes have {count:,} effects, and the limit is {_MOST_EFFECTS:,}."
            )
        prior = np.r_[sds.ravel(), np.full(count - sds.size, settings["combination"])]
        self._belief = Belief(prior, self._groups(count), settings["noise"])
        terms = np.hstack([self._columns, self._pairs - sds.size + self._shape[1]])
        row_starts = np.arange(0, terms.size + 1, terms.shape[1])
        self._sums = csr_array((np.ones(terms.size), terms.ravel(), row_starts))
        self._planner = planner_for(states.sizes, actions.sizes, transition, settings["gamma"])
        places = self._planner.places if self._planner else np.zeros(states.count, int)
        self._rating_rate = RatingRate(places)
        self._values: np.ndarray | None = None
        self._fives = 0

    def values(self) -> np.ndarray:
        """Return each action's expected rating plus its planned future value, [states, actions]."""
        if self._values is None:
            rewards = self._rewards(self._belief.mean)
            self._values = NEUTRAL + rewards + self._future_values(rewards)
        return self._values

    def action_values(self, state: Sequence[int]) -> np.ndarray:
        """Return the value [actions] of each action in `state`."""
        if self._planner:
            return super().action_values(state)
        [rewards] = self._rewards(self._belief.mean, [self.states.number(state)])
        return NEUTRAL + rewards

    @_THREADS.wrap(limits=1)
    def standard_errors(self) -> np.ndarray:
        """Return the posterior standard error of each cell of `advantages`.

        The part of an advantage that comes from planning was never rated, so half of its size is
        added as further error.
        """
        rows, columns = _cooccurrence(self.states), _cooccurrence(self.actions)
        grid = self._belief.root[: math.prod(self._shape)].reshape(*self._shape, -1)
        each = (columns[1:] - columns[0]).astype(np.float32) @ grid
        rated = np.linalg.norm(np.tensordot(rows.astype(np.float32), each, 1), axis=2)
        planned = self._advantages(self.values() - self._rewards(self._belief.mean))
        return np.hypot(rated, planned / 2)

    worth, doubts = action_values, standard_errors

    @_THREADS.wrap(limits=1)
    def _choose(self, state: int) -> int:
        """Among the actions that posterior samples favour, pick the most informative to try."""
        noise = self._random.standard_normal((len(self._belief.mean), _SAMPLES), np.float32)
        deviations = self._belief.root @ noise
        samples = self._belief.mean[:, None] + self._settings["curiosity"] * deviations
        future = self._future_values(self._rewards(samples[:, 0]), state) if self._planner else 0
        q_values = self._rewards_in(np.column_stack([self._belief.mean, samples]), state) + future
        candidates = np.unique(q_values[1:].argmax(axis=1))
        compared = np.r_[candidates, np.argsort(-q_values[0])[:_BEST_COMPARED]]
        design = np.zeros((len(compared), len(self._belief.mean)), np.float32)
        np.put_along_axis(design, self._active_effects(state, compared), 1, axis=1)
        loadings = design @ self._belief.root
        covariance = loadings[: len(candidates)] @ loadings.T
        shifts = covariance / np.sqrt(covariance.diagonal() + self._settings["noise"] ** 2)[:, None]
        # The knowledge gradient is the expected value of the best action after each rating.
        updated = q_values[0, compared] + _NODES[:, None, None] * shifts
        gains = updated.max(axis=2).T @ _WEIGHTS
        chosen = int(candidates[gains.argmax()])
        return self._varied(chosen) if self._fives >= _FIVES_TO_VARY else chosen

    def _varied(self, action: int) -> int:
        """Redraw two classes of `action`, as another 5 for it would not show what earned the 5."""
        choices = list(self.actions.choices(action))
        for part in self._random.permutation(len(choices))[:2]:
            choices[part] = int(self._random.integers(self.actions.sizes[part]))
        return self.actions.number(choices)

    def _follow(self, state: int, action: int) -> None:
        self._rating_rate.visited(state)
        self._fives = min(self._fives, _FIVES_TO_VARY - 1)
        self._values = None

    def _rewards_in(self, effects: np.ndarray, state: int) -> np.ndarray:
        """Return the rewards [samples, actions] in `state`, for `effects` [effects, samples]."""
        grid = effects[: math.prod(self._shape)].reshape(*self._shape, -1)
        terms = np.vstack([grid[self._rows[state]].sum(axis=0), effects[math.prod(self._shape) :]])
        return (self._sums @ terms).T

    @_THREADS.wrap(limits=1)
    def _learn(self, state: int, action: int, rating: float, part: int | None) -> None:
        """Update the posterior. A 1 or a 5 is censored: the true value may lie beyond it."""
        if part is None:
            [active] = self._active_effects(state, np.array([action]))
        else:
            active = self._rows[state] * self._shape[1] + self._columns[action, 1 + part]
        self._rating_rate.rated(state)
        self._fives = self._fives + 1 if rating == 5 else 0
        censored = (rating == 5) - (rating == 1)
        self._belief.observe(active, 1 if part is None else _PART_SCALE, rating - NEUTRAL, censored)
        self._values = None

    def _future_values(self, rewards: np.ndarray, state: int | slice = slice(None)) -> Any:
        """Return the discounted future value of each action, or 0 if there is no planner."""
        if not self._planner:
            return 0
        expected = rewards * self._rating_rate.probabilities()[:, None]
        return self._planner.future_values(expected, state)

    def _active_effects(self, state: int, actions: np.ndarray) -> np.ndarray:
        """Return the indices [actions, terms] of the effects that sum to each action's rating."""
        grid = self._rows[state][:, None] * self._shape[1] + self._columns[actions][:, None]
        return np.hstack([grid.reshape(len(actions), -1), self._pairs[actions]])

    def _rewards(self, effects: np.ndarray, states: Any = slice(None)) -> np.ndarray:
        """Return the rewards [states, actions] that one vector of `effects` implies."""
        grid = effects[: math.prod(self._shape)].reshape(self._shape)
        by_state = grid[self._rows[states]].sum(axis=1)
        total = by_state[:, :1]
        for start, size in zip(1 + self.actions.starts, self.actions.sizes, strict=True):
            total = total[:, :, None] + by_state[:, None, start : start + size]
            total = total.reshape(len(total), -1)
        return total + effects[self._pairs].sum(axis=1)

    def _groups(self, count: int) -> np.ndarray:
        """Return each effect's group. Effects that join the same classes share a group."""
        rows, columns = (
            np.repeat(np.arange(1 + len(space.sizes)), (1, *space.sizes))
            for space in (self.states, self.actions)
        )
        grid = (rows[:, None] * (columns[-1] + 1) + columns).ravel()
        groups = np.r_[grid, np.zeros(count - len(grid), int)]
        groups[self._pairs] = len(grid) + np.arange(self._pairs.shape[1])
        return np.unique(groups, return_inverse=True)[1]

    def _pair_effects(self, first: int) -> tuple[np.ndarray, int]:
        """Give an index to the effect of each pair of action choices, starting at `first`.

        Returns:
            The indices [actions, pairs of classes] for each action, and the count of all effects.
        """
        every, sizes = self.actions.all(), self.actions.sizes
        pairs = [np.zeros((len(every), 0), int)]
        for a, b in combinations(range(len(sizes)), 2):
            pairs.append(first + every[:, [a]] * sizes[b] + every[:, [b]])
            first += sizes[a] * sizes[b]
        return np.hstack(pairs), first


def _cooccurrence(space: Space) -> np.ndarray:
    """Return the matrix whose row n is the mean of the `indicators` rows that have column n set."""
    indicators = space.indicators()
    return indicators.T @ indicators / indicators.sum(axis=0)[:, None]
