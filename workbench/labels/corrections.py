"""Decides whether an edit corrects a model, and which of its answers the person left standing."""

from collections.abc import Sequence

import numpy as np

from workbench.labels.history import Edit
from workbench.labels.pieces import UNLABELLED, Agreement, Piece, frames_between, values_at

AGREEMENT_SECONDS = 6.0
"""Someone who corrects a model is taken to have seen its answers for this long on either side."""
_LONG_SECONDS = 3.0
_SHARE_OF_SPAN = 0.2
_SHARE_OF_CHANGE = 0.5


def is_correction(
    edit: Edit, before: Sequence[Piece], times: np.ndarray, predicted: np.ndarray
) -> bool:
    """Return whether `edit` corrects the model.

    It does if the model disagrees with a fifth of its span, or with half of what it changes. It
    also does if it repeats an earlier correction, because the model may agree only for that reason.

    Args:
        edit: The new edit.
        before: The labels that the edit covers.
        times: The model's frame times [frames], in seconds.
        predicted: The index of the model's value at each of `times` [frames].
    """
    if edit.value is None:
        return False
    for piece in before:
        overlaps = piece.start < edit.end and edit.start < piece.end
        if overlaps and piece.correction and piece.value == edit.value:
            return True
    frames = frames_between(times, edit.start, edit.end)
    against = predicted[frames] != edit.value
    changed = against[values_at(before, times)[frames] != edit.value]
    return bool(against.any()) and bool(
        against.mean() >= _SHARE_OF_SPAN or changed.sum() > _SHARE_OF_CHANGE * len(changed)
    )


def agreement_beside(edit: Edit, shown: np.ndarray, rate: float) -> Agreement:
    """Return the runs of the model's answers, `shown` [frames], just before and after an edit.

    People often correct only the start of a long mistake. So after a long correction, the answer
    that it corrected does not count for as long as it goes on.
    """
    every, times, runs = np.arange(len(shown)), np.arange(len(shown)) / rate, []
    before = every[frames_between(times, edit.start - AGREEMENT_SECONDS, edit.start)]
    after = every[frames_between(times, edit.end, edit.end + AGREEMENT_SECONDS)]
    if edit.end - edit.start > _LONG_SECONDS:
        after = after[np.logical_or.accumulate(shown[after] == edit.value)]
    for frames in (before, after):
        for run in np.split(frames, 1 + np.flatnonzero(np.diff(shown[frames]))):
            if len(run):
                runs.append((int(run[0]) / rate, int(run[-1] + 1) / rate, int(shown[run[0]])))
    return tuple(runs)


def agreed_values(pieces: Sequence[Piece], times: np.ndarray) -> np.ndarray:
    """Return the answer that was left standing at each of `times`, or `UNLABELLED`, as [frames].

    A label takes the place of any agreement, and a later correction's replaces an earlier one's.
    """
    agreed = np.full(len(times), UNLABELLED, dtype=np.int8)
    for _, agreement in sorted({(p.revision, p.agreement) for p in pieces if p.agreement}):
        for start, end, value in agreement:
            agreed[frames_between(times, start, end)] = value
    if (agreed != UNLABELLED).any():
        agreed[values_at(pieces, times) != UNLABELLED] = UNLABELLED
    return agreed
