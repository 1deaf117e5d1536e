"""The learners by name, with their settings."""

from collections.abc import Sequence
from typing import Any

from workbench.characters.teaching.factored import Factored
from workbench.characters.teaching.learner import Learner, Space
from workbench.characters.teaching.planning import Transition
from workbench.characters.teaching.tabular import Sarsa, TabularLearner
from workbench.detectors.settings import Setting
from workbench.errors import InputError, check_seed, not_found

_EXPLORING = {"exploring": "epsilon-greedy", "temperature": 0.1}
LEARNERS: dict[str, dict[str, Any]] = {
    "factored": {
        "taste": 0.35,
        "situation": 0.15,
        "combination": 0.1,
        "state": 0.08,
        "noise": 0.65,
        "curiosity": 0.6,
        "gamma": 0.8,
    },
    "table": {"alpha": 0.3, "state_alpha": 0.2, "epsilon": 0.3, "halving": 200, **_EXPLORING},
    "sarsa": {
        "alpha": 0.3,
        "state_alpha": 0.015,
        "gamma": 0.9,
        "k": 2.0,
        "epsilon": 0.3,
        "halving": 1000,
        **_EXPLORING,
    },
}
"""Each one's usual settings. docs/teaching.md says what they mean."""
MOST_PAIRS = 2_000_000
_LIMITS = {
    "exploring": Setting(choices=("epsilon-greedy", "boltzmann")),
    **dict.fromkeys(("alpha", "state_alpha", "epsilon"), Setting(most=1)),
    **dict.fromkeys(("taste", "situation", "combination", "state", "curiosity"), Setting(most=5)),
    "temperature": Setting(least=0.001, most=100),
    "noise": Setting(least=0.05, most=5),
    "halving": Setting(),
    "gamma": Setting(most=0.99),
    "k": Setting(least=1),
}


def make_learner(
    name: str = "factored",
    states: Sequence[int] = (3, 2, 3, 5),
    actions: Sequence[int] = (19, 5, 5, 3, 3),
    seed: int = 0,
    transition: Transition | None = None,
    **settings: Any,
) -> Learner:
    """`states` and `actions` are the sizes of their classes.

    `transition(state, action)` gives the next state, or a dict of states to their chances. With it,
    `factored` plans ahead. The others have no use for it.
    """
    if not isinstance(name, str) or name not in LEARNERS:
        raise not_found("learner", name, LEARNERS)
    check_seed(seed)
    chosen = dict(LEARNERS[name])
    for key, value in settings.items():
        if key not in chosen:
            raise not_found(f"setting of {name}", key, chosen)
        chosen[key] = _LIMITS[key].checked(key, value, chosen[key])
    spaces = Space("state", states), Space("action", actions)
    if (pairs := spaces[0].count * spaces[1].count) > MOST_PAIRS:
        raise InputError(
            f"These classes make {pairs:,} pairs of state and action, "
            f"and the limit is {MOST_PAIRS:,}."
        )
    if name == "factored":
        return Factored(*spaces, seed, chosen, transition)
    return (TabularLearner if name == "table" else Sarsa)(*spaces, seed, chosen)
