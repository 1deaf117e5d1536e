"""Simulated authors, who rate a character by a hidden taste."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.characters.teaching.learner import Choices, Learner

STATES, ACTIONS = (3, 2, 3, 5), (19, 5, 5, 3, 3)
NOISE = 0.6
KINDS = {
    "steady": (0.05, 0.05, 0.0),
    "by situation": (0.3, 0.0, 0.0),
    "by combination": (0.0, 0.25, 0.0),
    "often silent": (0.1, 0.1, 0.4),
}
"""The shares of a taste's variance that hang on the situation and on pairs of body parts, and the
share of steps that get no rating. The rest of the taste is for each part by itself."""
FAR = STATES[-1] - 1


class Rater:
    """A simulated author who gives noisy, rounded ratings.

    A random action is worth 3 on average, and the ideal one 5.
    """

    def __init__(self, kind: str, seed: int) -> None:
        situation, combination, self._silence = KINDS[kind]
        self._random = random = np.random.default_rng([seed, list(KINDS).index(kind)])
        parts, first = range(len(STATES), len(STATES + ACTIONS)), len(STATES)
        own = self._effects([(part,) for part in parts])
        placed = self._effects(
            [(int(random.integers(first)), random.choice(parts)) for _ in range(3)]
        )
        paired = self._effects([sorted(random.choice(parts, 2, replace=False)) for _ in range(3)])
        shares = np.sqrt([1 - situation - combination, situation, combination])
        taste = (shares[0] * own + shares[1] * placed + shares[2] * paired).reshape(90, -1)
        self._taste = 3 + 2 * taste / taste.max(axis=1).mean()

    def _effects(self, groups: Sequence[Sequence[int]]) -> np.ndarray:
        total = np.zeros(STATES + ACTIONS)
        for axes in groups:
            effect = self._random.normal(
                size=[n if a in axes else 1 for a, n in enumerate(total.shape)]
            )
            for axis in axes:
                effect -= effect.mean(axis=axis, keepdims=True)
            total += effect
        return np.asarray(total / total.std())

    def progress(self, learner: Learner) -> float:
        """Score the learner's best actions over all states: 0 for random and 1 for ideal."""
        best = [learner.actions.number(learner.best(state)) for state in np.ndindex(STATES)]
        return float(self._taste[np.arange(90), best].mean() - 3) / 2

    def teach(self, learner: Learner, stops: Sequence[int]) -> Iterator[float]:
        """Rate the learner in random states, and return its progress at each count in `stops`."""
        given = 0
        for stop in stops:
            while given < stop:
                state = learner.states.choices(self._random.integers(90))
                action = learner.act(state)
                if self._random.random() >= self._silence:
                    worth = self._taste[
                        learner.states.number(state), learner.actions.number(action)
                    ]
                    learner.rate(
                        state, action, int(np.clip(round(self._random.normal(worth, NOISE)), 1, 5))
                    )
                    given += 1
                learner.end_episode()
            yield self.progress(learner)


def stepped(state: Choices, action: Choices) -> Choices:
    """Return the next state, given that the action's last class is none, forward or back."""
    return (*state[:-1], min(max(state[-1] + (0, -1, 1)[action[-1]], 0), FAR))


def time_far(learner: Learner, seed: int, steps: int = 1500, otherwise: int | None = None) -> float:
    """Teach a learner by rating only being far, and return the share of steps that it is far.

    Each episode starts anywhere, and the rest of the situation changes now and then.
    """
    random = np.random.default_rng(seed)

    def episode(length: int, teaching: bool) -> list[bool]:
        state, far = learner.states.choices(random.integers(90)), []
        for _ in range(length):
            action = learner.act(state) if teaching else learner.best(state)
            far.append(state[-1] == FAR)
            if teaching:
                learner.rate(state, action, 5 if far[-1] else otherwise)
            state = stepped(state, action)
            if random.random() < 0.3:
                state = (*learner.states.choices(random.integers(90))[:-1], state[-1])
        learner.end_episode()
        return far

    for _ in range(steps // 20):
        episode(20, True)
    return float(np.mean([episode(20, False)[5:] for _ in range(30)]))
