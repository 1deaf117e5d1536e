"""The interface that all learners share, and their spaces of states and actions."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np

from workbench.errors import InputError

Choices = tuple[int, ...]
"""A state or an action, as the index of one choice in each of its classes."""
NEUTRAL = 3
_FAVOURITES, _NEARLY_BEST = 8, 0.08
_NEGLIGIBLE = 0.25
"""A class whose effect is below this share of the largest is left at its first choice."""


class Space:
    """A discrete space of states or actions: every combination of one choice from each class.

    Args:
        kind: "state" or "action", for use in messages.
        sizes: The number of choices in each class.

    Attributes:
        sizes: The number of choices in each class.
        count: The number of combinations.
        starts: The index of each class's first choice, if all choices are listed in one row.
    """

    def __init__(self, kind: str, sizes: Sequence[int]) -> None:
        self.sizes = tuple(sizes) if np.iterable(sizes) else ()
        if not self.sizes or not all(isinstance(n, Integral) and n > 0 for n in self.sizes):
            raise InputError(f"Give the size of each class of {kind} (found {sizes!r:.60}).")
        self._kind, self.count = kind, math.prod(map(int, self.sizes))
        self.starts = np.cumsum([0, *self.sizes[:-1]])

    def all(self) -> np.ndarray:
        """List every combination.

        Returns:
            The choices [count, classes], in the order of their numbers.
        """
        return np.indices(self.sizes).reshape(len(self.sizes), -1).T

    def grid_indices(self) -> np.ndarray:
        """List the columns of `indicators` that each combination sets.

        Returns:
            The indices [count, 1 + classes]. The first is always 0.
        """
        return np.column_stack([np.zeros(self.count, int), 1 + self.all() + self.starts])

    def indicators(self) -> np.ndarray:
        """Encode every combination as a row of a design matrix.

        Returns:
            An array [count, 1 + choices] with a column of ones, and then each class one-hot.
        """
        indicators = np.zeros((self.count, 1 + sum(self.sizes)))
        np.put_along_axis(indicators, self.grid_indices(), 1, axis=1)
        return indicators

    def number(self, choices: Sequence[int]) -> int:
        """Convert a combination to its number.

        Args:
            choices: The index of a choice in each class.

        Returns:
            Its number, from 0 to `count - 1`.
        """
        try:
            return int(np.ravel_multi_index(tuple(choices), self.sizes))
        except (TypeError, ValueError):
            raise InputError(
                f"The {self._kind} must have a choice from 0 up for each of the classes "
                f"{self.sizes} (found {choices!r:.60})."
            ) from None

    def choices(self, number: int | np.integer) -> Choices:
        """Convert a number to its combination.

        Args:
            number: A number from 0 to `count - 1`.

        Returns:
            The index of its choice in each class.
        """
        return tuple(map(int, np.unravel_index(number, self.sizes)))


class Learner(ABC):
    """Learns from ratings which action to take in each state. Get one from `make_learner`.

    A state is a situation, and an action is what the character does. Each has several parts, called
    classes. For example, one class of action is the pose of the head. A state or an action is
    written as a tuple, with the index of one choice for each class.

    Args:
        states: All the possible states. `states.sizes` gives the number of choices in each class.
        actions: All the possible actions, in the same form as `states`.
        seed: The seed for exploration and for breaking ties.

    Attributes:
        states: All the possible states. `states.sizes` gives the number of choices in each class.
        actions: All the possible actions, in the same form as `states`.
    """

    def __init__(self, states: Space, actions: Space, seed: int) -> None:
        self.states, self.actions = states, actions
        self._random = np.random.default_rng(seed)
        # Ties always break the same way, so that asking for the best action draws no numbers.
        self._tie_break = np.random.default_rng([seed, 1]).random(actions.count) * 1e-9

    def act(self, state: Sequence[int], allowed: Sequence[Choices] = ()) -> Choices:
        """Choose the next action to try. To explore, this may differ from the best known action.

        Args:
            state: The current state. The learner assumes that the previous action led to this
                state.
            allowed: If given, only these actions may be taken. If the learner picks any other
                action, a random allowed action is used instead.

        Returns:
            The action.
        """
        number = self.states.number(state)
        action = self._choose(number)
        if allowed and self.actions.choices(action) not in allowed:
            action = self.actions.number(allowed[int(self._random.integers(len(allowed)))])
        self._follow(number, action)
        return self.actions.choices(action)

    def follow(self, state: Sequence[int], action: Sequence[int]) -> None:
        """Tell the learner about an action that was taken earlier, as if `act` had chosen it.

        Args:
            state: The state of that step.
            action: The action that was taken.
        """
        self._follow(self.states.number(state), self.actions.number(action))

    def rate(
        self,
        state: Sequence[int],
        action: Sequence[int],
        rating: float | None,
        part: int | None = None,
    ) -> None:
        """Learn from a rating of an action.

        Args:
            state: The state in which the action was taken.
            action: The action.
            rating: A number from 1 to 5, or None if the step was not rated.
            part: To rate only one part of the action, such as the head, give that part's index in
                the `action` tuple.
        """
        numbers = self.states.number(state), self.actions.number(action)
        if part not in (None, *range(len(self.actions.sizes))):
            raise InputError(f"There is no class of action numbered {part!r}.")
        if rating is not None:
            self._learn(*numbers, checked_rating(rating), part)

    def end_episode(self) -> None:  # noqa: B027
        """End a run of steps, so that the next state is not taken as the last action's result."""

    def best(self, state: Sequence[int]) -> Choices:
        """Find the best known action for a state, without exploring.

        Args:
            state: The state to act in.

        Returns:
            The action that the learner expects to earn the best ratings.
        """
        return self.actions.choices((self.action_values(state) + self._tie_break).argmax())

    def favourites(self, state: Sequence[int]) -> list[Choices]:
        """Find the actions that are best or nearly best.

        If one part of the action, such as the arms, makes little difference to the ratings, every
        returned action has that part in its resting pose (choice 0).

        Args:
            state: The state to act in.

        Returns:
            Up to eight actions, best first.
        """
        q, every = self.action_values(state), self.actions.all()
        effects = np.array([np.ptp(np.bincount(part, q) / np.bincount(part)) for part in every.T])
        slack = _NEARLY_BEST * (q.max() - q.mean()) + 1e-9
        q = np.where(every[:, effects < _NEGLIGIBLE * effects.max() - 1e-9].any(axis=1), -np.inf, q)
        order = np.argsort(-q - self._tie_break)[:_FAVOURITES]
        return [self.actions.choices(n) for n in order if q[n] >= q.max() - slack]

    def action_values(self, state: Sequence[int]) -> np.ndarray:
        """Estimate how good every action is in one state.

        Args:
            state: The state.

        Returns:
            A Q-value for each action, in the order of `learner.actions.all()`. Higher is better.
        """
        return np.asarray(self.values()[self.states.number(state)])

    def standard_errors(self) -> np.ndarray | None:
        """Estimate the uncertainty of each number that the method `advantages` returns.

        Returns:
            An array of standard errors, or None if this learner does not estimate them.
        """
        return None

    def coverage(self) -> float | None:
        """Measure how much of the learner's table of values the ratings have changed.

        Returns:
            The share of all state-action pairs, or None if this learner has no table.
        """
        return None

    def advantages(self) -> np.ndarray:
        """Estimate how much better each choice, such as a lowered head, is than average.

        The average is over all the choices for the same part of the action, such as all head poses.

        Returns:
            An array with a column for each choice in each part of the action. The first row covers
            all states. There is then a row for each choice in each part of the state, such as an
            unhappy partner. That row covers only the states with that choice.
        """
        return self._advantages(self.values())

    # The earlier names still work. A subclass that overrides a method repeats its alias.
    worth, doubts, reached, tastes = action_values, standard_errors, coverage, advantages

    def _advantages(self, values: np.ndarray) -> np.ndarray:
        """Reduce `values` [states, actions] to the table that `advantages` describes."""
        states, actions = (_averaging(space) for space in (self.states, self.actions))
        means = np.vstack([values.mean(axis=0), states.T @ values])
        return means @ actions - means.mean(axis=1, keepdims=True)

    @abstractmethod
    def values(self) -> np.ndarray:
        """Estimate the value of every action in every state.

        Returns:
            The Q-values [states, actions].
        """

    @abstractmethod
    def _choose(self, state: int) -> int:
        """Return the number of the action to try in the state with this number."""

    @abstractmethod
    def _learn(self, state: int, action: int, rating: float, part: int | None) -> None:
        """Update the values with a checked rating of a numbered state and action."""

    @abstractmethod
    def _follow(self, state: int, action: int) -> None:
        """Record that a numbered action was taken in a numbered state."""


def checked_rating(rating: object) -> float:
    """Return `rating` as a float, or raise an `InputError` if it is not from 1 to 5."""
    if isinstance(rating, bool) or not isinstance(rating, Real) or not 1 <= float(rating) <= 5:
        raise InputError(f"A rating is a number from 1 to 5 (found {rating!r}).")
    return float(rating)


def _averaging(space: Space) -> np.ndarray:
    """Return the matrix [count, choices] that averages over the combinations with each choice."""
    indicators = space.indicators()[:, 1:]
    return indicators / indicators.sum(axis=0)
