"""Simulates the scripted partner: who speaks, the partner's mood, and where the two stand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.characters.teaching.learner import Choices, Learner
from workbench.characters.teaching.vocabulary import (
    DISTANCE,
    TURNS,
    AllowedChoices,
    Classes,
    Vocabulary,
)

STEP_SECONDS = 3.0
Policy = Callable[[Choices], Choices]
_SPEAKS, _LISTENS, _NEITHER = range(3)
_, _CHARACTER_TURN = TURNS
_ROLE_WEIGHTS = {
    (_SPEAKS, _LISTENS): 6,
    (_LISTENS, _SPEAKS): 6,
    (_NEITHER, _NEITHER): 2,
    (_NEITHER, _SPEAKS): 1.5,
    (_SPEAKS, _NEITHER): 1.5,
    (_SPEAKS, _SPEAKS): 0.5,
    (_LISTENS, _NEITHER): 0.5,
    (_NEITHER, _LISTENS): 0.5,
    (_LISTENS, _LISTENS): 0.5,
}
"""These are the relative frequencies of each pair of the partner's and the character's roles."""
_NEW_TURN, _NEW_MOOD, _PARTNER_STEPS = 0.5, 0.2, 0.3
_DEFAULT_METRES, _STRIDE = 1.4, 0.35


@dataclass(frozen=True)
class Step:
    """One step of a conversation between the character and the scripted partner.

    The state is the situation, and the action is what the character does. Each has several parts,
    such as the partner's mood or the pose of the head. Each part has a list of choices.

    Attributes:
        number: The step's number, counted from 1.
        state: The situation, as a tuple with the index of the choice for each part.
        action: What the character does, as the same kind of tuple. To get names instead of indices,
            call `character.vocabulary.actions.named(step.action)`.
        his: Another name for `partner_action`, which the Teach page uses.
        places: The positions of the character and of the partner at the end of the step. Each is in
            metres, along the line from the character to the partner.
        speaking: Whether the character is speaking, and whether the partner is.
    """

    number: int
    state: Choices
    action: Choices
    his: Choices
    places: tuple[float, float]
    speaking: tuple[bool, bool]

    @property
    def partner_action(self) -> Choices:
        """What the partner does, as the index of the chosen pose for each part of the body."""
        return self.his


class Conversation:
    """The environment in which a character is taught.

    The same seed gives the partner the same script, whatever the character does.

    Attributes:
        held: The choices of state that are kept fixed, by the index of their class.
    """

    def __init__(self, vocabulary: Vocabulary, seed: Sequence[int]) -> None:
        self.held: dict[int, int] = {}
        self._vocabulary, self._count, self._position = vocabulary, 0, 0.0
        self._script_random = np.random.default_rng([*seed, 0])
        self._action_random = np.random.default_rng([*seed, 1])
        self._state = [0] * len(vocabulary.states.names)
        self._set(_CHARACTER_TURN, _LISTENS)
        self._set(DISTANCE, len(vocabulary.metres) // 2)

    def step(self, policy: Policy) -> Step:
        """Let `policy` act in the current state, and move the conversation on."""
        vocabulary, movement = self._vocabulary, self._vocabulary.movement
        state = self._with_held(self._state)
        action = policy(state)
        after = self._with_held(movement(state, action) if movement else state)
        moved = self._distance(after) - self._distance(state)
        # If the character's step cannot change the distance, the partner moves along with it.
        stride = _STRIDE * movement.steps[action[movement.by]] if movement else 0
        self._position -= moved or stride
        self._state = list(after)
        self._advance(partner_may_step=after == state)
        roles = {name: state[index] for name, index in vocabulary.follows.items()}
        partner_speaks, speaks = (roles.get(turn) == _SPEAKS for turn in TURNS)
        places = self._position, self._position + self._distance(self._with_held(self._state))
        shown = _draw_action(vocabulary.posed, vocabulary.shows, state, self._action_random)
        self._count += 1
        return Step(self._count, state, action, shown, places, (speaks, partner_speaks))

    def _advance(self, partner_may_step: bool) -> None:
        """Draw the next state: a new turn, a step by the partner, and changes of mood."""
        follows, sizes = self._vocabulary.follows, self._vocabulary.states.sizes
        draws, picks = self._script_random.random((2, len(sizes) + 1))
        if draws[-1] < _NEW_TURN:
            cumulative = np.cumsum(list(_ROLE_WEIGHTS.values()))
            pick = int(np.searchsorted(cumulative, picks[-1] * cumulative[-1]))
            for turn, role in zip(TURNS, list(_ROLE_WEIGHTS)[pick], strict=True):
                self._set(turn, role)
        distance = follows.get(DISTANCE) if partner_may_step else None
        for index, size in enumerate(sizes):
            now = self._state[index]
            if index == distance and draws[index] < _PARTNER_STEPS:
                direction = 1 if picks[index] > (now + 0.5) / size else -1
                self._state[index] = min(max(now + direction, 0), size - 1)
            elif index not in follows.values() and draws[index] < _NEW_MOOD:
                self._state[index] = (now + 1 + int(picks[index] * (size - 1))) % size

    def _set(self, followed: str, choice: int) -> None:
        """Set the class of state that follows `followed`, if the vocabulary has one."""
        if (index := self._vocabulary.follows.get(followed)) is not None:
            self._state[index] = choice

    def _with_held(self, state: Sequence[int]) -> Choices:
        """Return `state` with the held choices in place of its own."""
        return tuple(self.held.get(index, choice) for index, choice in enumerate(state))

    def _distance(self, state: Choices) -> float:
        """Return the distance between the two in `state`, in metres."""
        index = self._vocabulary.follows.get(DISTANCE)
        return _DEFAULT_METRES if index is None else self._vocabulary.metres[state[index]]

    def rollout(self, policy: Policy) -> Iterator[Step]:
        """Yield steps of `policy` without end."""
        while True:
            yield self.step(policy)


def _draw_action(
    actions: Classes,
    allowed: Sequence[Sequence[AllowedChoices]],
    state: Choices,
    random: np.random.Generator,
) -> Choices:
    """Draw an action from the choices that `allowed` lists for a state.

    A later class of state overrides an earlier one. A class of action that is not mentioned takes
    its first choice.
    """
    merged: dict[int, Choices] = {}
    for choices, choice in zip(allowed, state, strict=True):
        merged |= choices[choice]
    options = [merged.get(index, (0,)) for index in range(len(actions.names))]
    return tuple(choices[int(random.random() * len(choices))] for choices in options)


def best_action_policy(learner: Learner, random: np.random.Generator) -> Policy:
    """Return the policy that picks among a learner's best actions, and never explores."""
    return lambda state: (best := learner.favourites(state))[random.integers(len(best))]


def random_policy(vocabulary: Vocabulary, random: np.random.Generator) -> Policy:
    """Return the policy that picks any action at random."""
    return lambda _: tuple(random.integers(vocabulary.actions.sizes).tolist())


def rule_policy(vocabulary: Vocabulary, random: np.random.Generator) -> Policy:
    """Return the policy that follows the vocabulary's hand-written rules."""
    return lambda state: _draw_action(vocabulary.actions, vocabulary.rules, state, random)
