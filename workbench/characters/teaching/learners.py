"""Makes a learner by name, and checks its settings."""

from collections.abc import Sequence
from typing import Any

from workbench.characters.teaching.factored import Factored
from workbench.characters.teaching.learner import Learner, Space
from workbench.characters.teaching.planning import Transition
from workbench.characters.teaching.tabular import Sarsa, TabularLearner
from workbench.detectors.settings import Setting
from workbench.errors import InputError, check_seed, not_found

_TABULAR = {"exploring": "epsilon-greedy", "temperature": 0.1, "similar": 2}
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
    "table": {"alpha": 0.3, "state_alpha": 0.2, "epsilon": 0.3, "halving": 200, **_TABULAR},
    "sarsa": {
        "alpha": 0.3,
        "state_alpha": 0.015,
        "gamma": 0.9,
        "k": 2.0,
        "epsilon": 0.3,
        "halving": 1000,
        **_TABULAR,
    },
}
"""These are each learner's default settings. docs/reference/learners.md says what they mean."""
MOST_PAIRS = 2_000_000
_LIMITS = {
    "exploring": Setting(choices=("epsilon-greedy", "boltzmann")),
    **dict.fromkeys(("alpha", "state_alpha", "epsilon"), Setting(most=1)),
    **dict.fromkeys(("taste", "situation", "combination", "state", "curiosity"), Setting(most=5)),
    "temperature": Setting(least=0.001, most=100),
    "noise": Setting(least=0.05, most=5),
    "halving": Setting(),
    "similar": Setting(least=0, most=8),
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
    """Make a new `Learner`, the algorithm that learns a character's behaviour from ratings.

    Args:
        name: The algorithm: "factored", "table" or "sarsa". See docs/reference/learners.md.
        states: The number of choices for each part of the state. For example, `(3, 2)` means two
            parts, with three choices and two choices.
        actions: The number of choices for each part of the action.
        seed: The seed for exploration. The same seed and ratings give the same actions.
        transition: A function that takes a state and an action. It returns the next state, or a
            dict of possible next states and their probabilities. The "factored" learner uses this
            function to plan ahead, and the other learners ignore it.
        **settings: Changes to the algorithm's settings, such as `gamma=0.5`. The dict `LEARNERS`
            holds the defaults.

    Returns:
        The learner.

    Example:
        learner = make_learner("factored", states=(3, 2), actions=(4, 3))
        action = learner.act((0, 1))
        learner.rate((0, 1), action, 4)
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
