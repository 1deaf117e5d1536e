"""Decides whether an edit corrects a model's prediction."""

from collections.abc import Sequence

import numpy as np

from workbench.labels.history import Edit
from workbench.labels.pieces import Piece, frames_between, values_at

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
