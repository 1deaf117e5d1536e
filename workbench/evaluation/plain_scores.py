"""Puts scores into sentences for someone who does not know precision, recall or F1."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.evaluation.verdicts import FEWEST_PEOPLE

_ABOUT_THE_SAME = 0.02
_OTHERS = {
    "last model": "the last model",
    "head-angle": "a simple rule that only checks where the head points",
    "majority": "always giving the most common answer",
}


def in_ten(share: float, unit: str = "") -> str:
    """Write a share that is above 0 and below 1 as "7 in 10", or with a `unit` as "7 times in 10".

    A share is never rounded to all or to none.
    """
    tenths = round(10 * share)
    bound = "more than " if tenths == 10 else "fewer than " if tenths == 0 else ""
    count = min(max(tenths, 1), 9)
    return f"{bound}{count}{f' {unit}' + 's' * (count > 1) if unit else ''} in 10"


def how_often(share: float) -> str:
    """Write a share of occasions as "7 times in 10", "every time" or "none of the time"."""
    return "every time" if share == 1 else in_ten(share, "time") if share else "none of the time"


def value_in_words(matrix: np.ndarray, values: Sequence[str], index: int) -> str:
    """Say how much of one value a detector finds, and how often it is right when it gives it.

    Args:
        matrix: A confusion matrix, with labels as rows. The value must have a label in it.
        values: The attitude's values.
        index: The value's place among them.
    """
    name, right = f"“{values[index]}”", matrix[index, index]
    labelled, answered = matrix[index].sum(), matrix[:, index].sum()
    if not right:
        return f"It finds none of the {name} moments."
    found = "all" if right == labelled else in_ten(right / labelled)
    return (
        f"It finds {found} of the {name} moments, and is right {how_often(right / answered)} "
        f"when it says {name}."
    )


def against_others(merits: Mapping[str, float], people: int) -> str:
    """Say how "this model" scores against the last model and against the best baseline.

    Args:
        merits: The `merit` of each score that `Project.score` gives, by name.
        people: How many participants the scores come from.
    """
    own = merits["this model"]
    merits = {name: merit for name, merit in merits.items() if not np.isnan(merit - own)}
    baselines = [name for name in merits if name in _OTHERS and name != "last model"]
    best_baseline = sorted(baselines, key=merits.__getitem__)[-1:]
    clauses = []
    for name in [*merits.keys() & {"last model"}, *best_baseline]:
        lead = own - merits[name]
        verdict = "better than" if lead > 0 else "worse than"
        clauses.append(
            f"{'about the same as' if abs(lead) < _ABOUT_THE_SAME else verdict} {_OTHERS[name]}"
        )
    advice = ""
    if any(merits[name] - own >= _ABOUT_THE_SAME for name in best_baseline):
        advice = " More labels, on more people, usually help."
    elif people < FEWEST_PEOPLE:
        advice = " With so few people labelled, this comparison is not reliable."
    return f"It scores {', and '.join(clauses)}.{advice}" if clauses else ""
