"""Value iteration over a known transition model, for rewards that come only later."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from scipy.special import betaln, expit

from workbench.characters.teaching.learner import Choices, Space
from workbench.errors import InputError

Transition = Callable[[Choices, Choices], Sequence[int] | Mapping[Choices, float]]
"""Maps a state and an action to the next state, or to the probabilities of several."""
_TOLERANCE, _MOST_SWEEPS = 1e-3, 1000
_MAX_UNRATED, _LOG_ODDS_AGAINST = 10, 5


@dataclass(frozen=True)
class Movement:
    """The transition in which stepping forward or back changes the distance to the partner.

    Attributes:
        along: The index of the class of state that holds the distance.
        last: The index of that class's last choice.
        by: The index of the class of action that holds the steps.
        steps: How many choices of distance each choice of that action moves by.
    """

    along: int
    last: int
    by: int
    steps: tuple[int, ...]

    def __call__(self, state: Choices, action: Choices) -> Choices:
        """Return the state that follows `action` in `state`."""
        if not (step := self.steps[action[self.by]]):
            return state
        place = min(max(state[self.along] + step, 0), self.last)
        return (*state[: self.along], place, *state[self.along + 1 :])


class Planner:
    """Runs value iteration over a tabulated transition model.

    Of the actions that have the same outcome in a state, only the best matters, which makes a sweep
    cheap.

    Attributes:
        places: A number [states] that is shared by states which differ only in classes that no
            action can change.
    """

    def __init__(self, states: Space, actions: Space, transition: Transition, gamma: float) -> None:
        known: dict[Any, int] = {}
        every = list(map(tuple, actions.all().tolist()))
        self._gamma = gamma
        pairs = product(map(tuple, states.all().tolist()), every)
        outcomes = [known.setdefault(_outcome_key(transition(*pair)), len(known)) for pair in pairs]
        self._outcomes = np.reshape(outcomes, (states.count, actions.count))
        self._probabilities: np.ndarray = np.zeros((len(known), states.count))
        for outcome, number in known.items():
            for state, probability in outcome if isinstance(outcome, frozenset) else [(outcome, 1)]:
                self._probabilities[number, states.number(state)] += probability
        if (self._probabilities < 0).any() or not np.allclose(self._probabilities.sum(axis=1), 1):
            raise InputError("The probabilities that a transition gives must add up to 1.")
        keys = (np.arange(states.count)[:, None] * len(known) + self._outcomes).ravel()
        self._order = np.argsort(keys, kind="stable")
        branches, self._branch_starts = np.unique(keys[self._order], return_index=True)
        owners, self._branches = np.divmod(branches, len(known))
        self._state_starts = np.searchsorted(owners, np.arange(states.count))
        # A state's place is its choices in the classes that depend on the character's action.
        expected = (self._probabilities @ states.all())[self._branches]
        spans = [f.reduceat(expected, self._state_starts) for f in (np.maximum, np.minimum)]
        controlled = (spans[0] - spans[1] > 1e-9).any(axis=0)
        self.places = np.unique(states.all() * controlled, axis=0, return_inverse=True)[1]

    def future_values(self, rewards: np.ndarray, state: int | slice = slice(None)) -> np.ndarray:
        """Return each action's discounted future value in `state`, less the mean over outcomes.

        `rewards` is [states, actions]. By default the result covers all states, and has that shape
        too.
        """
        best = np.maximum.reduceat(rewards.ravel()[self._order], self._branch_starts)
        values = np.zeros(len(rewards))
        for _ in range(_MOST_SWEEPS):
            future_values = self._gamma * (self._probabilities @ values)
            before = values
            values = np.maximum.reduceat(best + future_values[self._branches], self._state_starts)
            # Only the differences between states matter, and they converge much sooner.
            if np.ptp(values - before) < _TOLERANCE:
                break
        return (future_values - future_values.mean())[self._outcomes[state]]


class RatingRate:
    """Estimates how likely a step is to be rated in each of the planner's `places`.

    An unrated step earns no reward. The estimate differs from 1 only if the author clearly rates
    some places more often than others.
    """

    def __init__(self, places: np.ndarray) -> None:
        self._places = places
        self._visits, self._ratings = np.zeros((2, places.max() + 1))
        self._unrated = 0

    def visited(self, state: int) -> None:
        """Count a step that was taken in `state`."""
        # A long run of unrated steps means that the author is away, whatever the place.
        self._visits[self._places[state]] += self._unrated < _MAX_UNRATED
        self._unrated += 1

    def rated(self, state: int) -> None:
        """Count a rating that was given in `state`."""
        place = self._places[state]
        self._ratings[place] += 1
        self._visits[place] = max(self._visits[place], self._ratings[place])
        self._unrated = 0

    def probabilities(self) -> np.ndarray:
        """Return the weight [states], from 0 to 1, by which to multiply each state's rewards."""
        yes, no = 1 + self._ratings, 1 + self._visits - self._ratings
        together = betaln(yes.sum() - len(yes) + 1, no.sum() - len(no) + 1)
        differ = expit(betaln(yes, no).sum() - together - _LOG_ODDS_AGAINST)
        return (1 - differ + differ * yes / (yes + no))[self._places]


def planner_for(
    states: Choices, actions: Choices, transition: Transition | None, gamma: float
) -> Planner | None:
    """Return a planner for spaces of these sizes, or None if there is no `transition`."""
    if transition is not None and not callable(transition):
        raise InputError("Give the transition as a function of a state and an action.")
    # Tabulating is slow, but only a `Movement` is known never to change, so only it is cached.
    build = _cached_planner if isinstance(transition, Movement) else _cached_planner.__wrapped__
    return transition and build(states, actions, transition, gamma)


@lru_cache(4)
def _cached_planner(
    states: Choices, actions: Choices, transition: Transition, gamma: float
) -> Planner:
    """Build a planner, or reuse one that was built from the same arguments."""
    return Planner(Space("state", states), Space("action", actions), transition, gamma)


def _outcome_key(outcome: object) -> object:
    """Return a hashable form of what a transition gave."""
    if type(outcome) is tuple:
        return outcome
    try:
        return frozenset(outcome.items()) if isinstance(outcome, Mapping) else tuple(outcome)  # type: ignore[arg-type]
    except TypeError:
        raise InputError(f"A transition must give a state (found {outcome!r:.60}).") from None
