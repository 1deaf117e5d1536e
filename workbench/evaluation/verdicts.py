"""Judges whether one detector is really better than another, by a paired bootstrap over people."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

FEWEST_PEOPLE = 5
"""With fewer people, chance alone too often makes one detector better for all of them."""
_RESAMPLES = 5000
_CONFIDENCE = 0.95


@dataclass(frozen=True)
class Verdict:
    """The result of comparing two recipes or models. Print it to read the result in words.

    Attributes:
        name: The name of the recipe or model that is judged.
        other: The name of the recipe or model that `name` is compared with.
        measure: The name of the score, such as "F1 of high".
        difference: The score of `name` minus that of `other`.
        low: The lower end of the difference's 95% interval, or NaN if too few people were scored.
        high: The upper end of that interval, or NaN if too few people were scored.
        people: The number of participants that were scored.
        lower_is_better: Whether the score measures error, so that a lower score is better.
    """

    name: str
    other: str
    measure: str
    difference: float
    low: float
    high: float
    people: int
    lower_is_better: bool = False

    @property
    def call(self) -> Literal["better", "worse", "too close to call"]:
        """How `name` compares with `other`: "better", "worse" or "too close to call"."""
        if not (self.low > 0 or self.high < 0):
            return "too close to call"
        return "better" if (self.low > 0) != self.lower_is_better else "worse"

    @property
    def claim(self) -> str:
        """A sentence that states the result."""
        if self.people < FEWEST_PEOPLE:
            return f"There are too few people to choose between {self.name} and {self.other}."
        if self.low == self.high == 0:
            return f"{self.name} and {self.other} score exactly the same."
        if self.call == "too close to call":
            return f"{self.name} and {self.other} are too close to call."
        return f"{self.name} is {self.call} than {self.other}."

    @property
    def grounds(self) -> str:
        """The sentences that give the figures behind the result."""
        gap = f"The gap in {self.measure} is {self.difference:+.3f}"
        if self.people < FEWEST_PEOPLE:
            return (
                f"{gap}, but a verdict needs labels for {FEWEST_PEOPLE} participants, "
                f"and there are {self.people}."
            )
        return (
            f"{gap}. Judging by these {self.people} people, the gap for people in general is "
            f"likely to be between {self.low:+.3f} and {self.high:+.3f}."
        )

    def __str__(self) -> str:
        return f"{self.claim} {self.grounds}"


def paired_interval(
    first: np.ndarray, second: np.ndarray, measure: Callable[[np.ndarray], np.ndarray]
) -> tuple[float, float]:
    """Return the 95% interval of the difference in a `measure`, first minus second.

    `first` and `second` have a tally for each person, and `measure` scores each of a stack of
    summed tallies. Plain percentiles are overconfident with few people, so they are widened to
    match a t interval.
    """
    from scipy import stats

    people = len(first)
    if people < FEWEST_PEOPLE:
        return math.nan, math.nan
    critical = math.sqrt(people / (people - 1)) * stats.t.ppf((1 + _CONFIDENCE) / 2, people - 1)
    tail = stats.norm.sf(critical)
    draws = np.random.default_rng(0).multinomial(people, np.full(people, 1 / people), _RESAMPLES)
    scores = [measure(np.tensordot(draws, side, 1)) for side in (first, second)]
    low, high = np.quantile(scores[0] - scores[1], [tail, 1 - tail])
    return float(low), float(high)
