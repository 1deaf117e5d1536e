"""Describes what a character has learned, in sentences and as a table of preferences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.characters.teaching.learner import Choices, Learner
from workbench.characters.teaching.vocabulary import DISPLAY_NAMES, Vocabulary

Rated = tuple[Choices, Choices, int | None]
"""A state, an action, and the index of the class of action that was rated, or None for all."""
_SURE, _FAIRLY_SURE, _A_GUESS = 2.4, 1.5, 0.6
"""These are in standard errors, after an allowance for picking the best of many choices."""
_MOST_EXCEPTIONS = 4
_RATING_SD = 1.2
"""This is the assumed standard deviation of a rating, for learners with no standard errors."""


@dataclass(frozen=True, eq=False)
class Learned:
    """What a character has learned from its ratings.

    Attributes:
        words: Sentences that describe the character's clearest preferences.
        situations: The name of each row of `liking`, `doubt` and `ratings`. The first row is
            "always". Each later row is one circumstance, such as "the partner is unhappy".
        behaviours: The name of each column of those arrays. A name is a pair: a part of the action,
            such as `head`, and one choice for that part.
        liking: An array [situations, behaviours], in rating points. Each cell says how much better
            a behaviour is than the average choice for the same part of the action.
        doubt: The standard error of each cell of `liking`.
        ratings: The number of ratings that apply to each cell.
        covered: A dict that says how much has been rated, as shares from 0 to 1. "behaviours" is
            the share of behaviours, "situations" is the share of whole states, and "map" is the
            share of pairs of a situation and a behaviour. The learners `table` and `sarsa` add the
            key "table", which is their `Learner.coverage`.
    """

    words: tuple[str, ...]
    situations: tuple[str, ...]
    behaviours: tuple[tuple[str, str], ...]
    liking: np.ndarray
    doubt: np.ndarray
    ratings: np.ndarray
    covered: dict[str, float]

    def __repr__(self) -> str:
        return "\n".join(self.words) or "The character has learned nothing yet."


def summarise_learning(learner: Learner, vocabulary: Vocabulary, rated: Sequence[Rated]) -> Learned:
    """Summarise what `learner` has learned from the steps that were `rated`."""
    states, actions, liking = vocabulary.states, vocabulary.actions, learner.advantages()
    counts = np.zeros(liking.shape, dtype=int)
    for state, action, part in rated:
        columns = (learner.actions.starts + action)[slice(None) if part is None else [part]]
        counts[np.ix_(np.r_[0, 1 + learner.states.starts + state], columns)] += 1
    if (doubt := learner.standard_errors()) is None:
        # A rating changes only a little of a table's row, so rescale to the ratings' range.
        liking = liking / max(learner.coverage() or 0, 0.05) ** 0.5
        doubt = _RATING_SD / np.sqrt(1 + 3 * counts)
    situations = ("always", *(choice for group in states.choices for choice in group))
    covered = {
        "behaviours": float((counts[0] > 0).mean()),
        "situations": len({state for state, _, _ in rated}) / learner.states.count,
        "map": float((counts[1:] > 0).mean()),
    }
    if (coverage := learner.coverage()) is not None:
        covered["table"] = coverage
    groups = np.split(np.arange(liking.shape[1]), learner.actions.starts[1:])
    words = [DISPLAY_NAMES.get(word, word) for group in vocabulary.words for word in group]
    shown = [DISPLAY_NAMES.get(name, name) for name in situations]
    sentences = tuple(_sentences(liking, doubt, counts, groups, words, shown))
    classes = zip(actions.names, actions.choices, strict=True)
    behaviours = tuple((name, choice) for name, choices in classes for choice in choices)
    return Learned(sentences, situations, behaviours, liking, doubt, counts, covered)


def _sentences(
    liking: np.ndarray,
    doubt: np.ndarray,
    counts: np.ndarray,
    groups: Sequence[np.ndarray],
    words: Sequence[str],
    situations: Sequence[str],
) -> Iterator[str]:
    """Yield sentences on the preferred behaviours, their exceptions, and those avoided.

    `groups` has the columns of each class of action, and `words` a phrase for each column.
    """
    allowance = np.concatenate([np.full(len(group), 0.25 * np.log(len(group))) for group in groups])
    z_scores = np.abs(liking) / np.maximum(doubt, 1e-9)
    evidence = np.sign(liking) * np.maximum(z_scores - allowance, 0) * (counts > 0)
    usual = [int(group[liking[0, group].argmax()]) for group in groups]
    for best in sorted(usual, key=lambda n: -evidence[0, n]):
        if evidence[0, best] >= _A_GUESS:
            yield f"The character likes to {words[best]} ({_confidence(evidence[0, best])})."
    exceptions = []
    for row in range(1, len(situations)):
        for group, best in zip(groups, usual, strict=True):
            here = int(group[liking[row, group].argmax()])
            lead = (liking[row, here] - liking[row, best]) / np.hypot(*doubt[row, [here, best]])
            if here != best and lead >= _A_GUESS / 2 and evidence[row, here] >= _A_GUESS:
                exceptions.append((lead, row, here))
    for lead, row, here in sorted(exceptions, reverse=True)[:_MOST_EXCEPTIONS]:
        preference = f"the character would rather {words[here]}"
        yield f"When {situations[row]}, {preference} ({_confidence(lead)})."
    for worst in np.argsort(evidence[0])[:3]:
        if evidence[0, worst] <= -_FAIRLY_SURE:
            confidence = _confidence(-evidence[0, worst])
            yield f"The character tries not to {words[worst]} ({confidence})."


def _confidence(evidence: float) -> str:
    """Put the strength of some evidence, in standard errors, into words."""
    return "sure" if evidence >= _SURE else "fairly sure" if evidence >= _FAIRLY_SURE else "a guess"
