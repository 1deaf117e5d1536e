"""Measures how well annotators agree, and finds the majority's labels."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from workbench.labels.pieces import UNLABELLED, Piece, pieces_between

MAJORITY = "majority"
"""The annotator's name that selects the majority's labels, unless a real annotator has it."""


def majority(tracks: Sequence[Sequence[Piece]]) -> list[Piece]:
    """Return the value that most annotators gave at each moment, from each annotator's pieces.

    Only those who labelled a moment vote on it. A tie leaves it unlabelled.
    """
    found: list[Piece] = []
    edges = sorted({time for track in tracks for piece in track for time in piece[:2]})
    for start, end in pairwise(edges):
        votes = [p for track in tracks for p in track[pieces_between(track, start, end)]]
        (value, most), *others = Counter(p.value for p in votes).most_common() or [(0, 0)]
        if not most or (others and others[0][1] == most):
            continue
        winner = max((p for p in votes if p.value == value), key=lambda p: p.revision)
        if found and (found[-1].end, found[-1].revision) == (start, winner.revision):
            start = found.pop().start
        found.append(winner._replace(start=start, end=end, annotator=MAJORITY))
    return found


def cohens_kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Return Cohen's kappa of two annotators' values [frames], where both labelled.

    It is NaN if there are no such frames, or if they hold only one value.
    """
    from sklearn.metrics import cohen_kappa_score

    both = (first != UNLABELLED) & (second != UNLABELLED)
    if len(np.union1d(first[both], second[both])) < 2:
        return np.nan
    return float(cohen_kappa_score(first[both], second[both]))


def krippendorffs_alpha(values: np.ndarray) -> float:
    """Return Krippendorff's nominal alpha of `values` [annotators, frames].

    Only frames that at least two annotators labelled count. It is NaN if they hold only one value.
    """
    counts = np.array([(values == v).sum(axis=0) for v in range(values.max(initial=0) + 1)], float)
    counts = counts[:, counts.sum(axis=0) > 1]
    raters, totals = counts.sum(axis=0), counts.sum(axis=1)
    observed = ((raters**2 - (counts**2).sum(axis=0)) / (raters - 1)).sum()
    expected = (totals.sum() ** 2 - (totals**2).sum()) / max(totals.sum() - 1, 1)
    return float(1 - observed / expected) if expected else np.nan
