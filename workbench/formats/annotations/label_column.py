"""Turns a column that has a label in each row into spans."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from workbench.formats.annotations.tier import Mark, Tier
from workbench.motion.resampling import MAX_GAP_FRAMES, MAX_GAP_SECONDS

_UNLABELLED = ("", "nan", "n/a", "#n/a", "null")


def tier_from_frames(attitude: str, times: np.ndarray, cells: Sequence[str]) -> Tier:
    """Return a tier with a mark for each run of equal `cells`, at `times` [rows] in seconds.

    A label lasts until the next row, but not across a gap in the log.
    """
    steps = np.diff(times)
    step = float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0
    gap = np.r_[steps > max(MAX_GAP_SECONDS, MAX_GAP_FRAMES * step), True]
    ends = np.where(gap, times + step, np.r_[times[1:], 0]) if len(times) else times
    stretches = np.r_[0, np.cumsum(gap)].tolist()
    marks, row = [], 0
    for (text, _), run in groupby(zip(cells, stretches, strict=False)):
        first, row = row, row + sum(1 for _ in run)
        if text.lower() not in _UNLABELLED:
            start, end = round(float(times[first]), 7), round(float(ends[row - 1]), 7)
            marks.append(Mark(start, end, text.removesuffix(".0")))
    return Tier(attitude, tuple(marks), attitude)
