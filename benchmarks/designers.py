"""Simulated designers, who know the true labels and correct a model one stretch at a time."""

from dataclasses import dataclass

import numpy as np

from workbench.detectors.decision import SMOOTHING_SECONDS
from workbench.evaluation.scoring import runs
from workbench.labels.pieces import UNLABELLED

FIRST_LABELS, FIRST_SECONDS = 6, 5
LONGEST_SECONDS = 6
Stretch = tuple[int, int, int]
"""A first frame, the frame after the last, and the index of a value."""


@dataclass(frozen=True)
class SimulatedDesigner:
    """A way of choosing which mistake to correct, and of getting it slightly wrong.

    Attributes:
        name: What the figures call this designer.
        takes_longest: Whether they take a recording's longest mistake, and not any one.
        delay: How many seconds late both ends of their labels are.
        slips: The share of their labels that go against the truth where the model was right.
    """

    name: str
    takes_longest: bool = False
    delay: float = 0
    slips: float = 0

    def correction(
        self,
        truth: np.ndarray,
        shown: np.ndarray,
        free: np.ndarray,
        rate: float,
        random: np.random.Generator,
    ) -> Stretch | None:
        """Return the stretch to relabel in one recording, or None if there is none.

        Args:
            truth: The index of the true value, or `UNLABELLED` if it is unknown, [frames].
            shown: The model's answers as the timeline shows them, [frames].
            free: Whether each frame is yet to be labelled, [frames].
            rate: The frames a second.
            random: The generator for the designer's choices.
        """
        slipped = random.random() < self.slips
        found = _stretches(truth, free & ((truth == shown) == slipped), rate)
        if not found:
            return None
        longest = max(found, key=lambda one: one[1] - one[0])
        first, last, value = longest if self.takes_longest else found[random.integers(len(found))]
        if slipped:
            value = int(random.choice(np.setdiff1d(np.arange(max(truth.max(), 1) + 1), value)))
        late = min(round(self.delay * rate), len(truth) - 1 - first)
        return first + late, min(last, first + round(LONGEST_SECONDS * rate)) + late, value


DESIGNERS = (
    SimulatedDesigner("a random mistake"),
    SimulatedDesigner("the longest mistake", takes_longest=True),
    SimulatedDesigner("late, and wrong one time in ten", delay=0.3, slips=0.1),
)


def first_labels(
    truths: list[np.ndarray], rate: float, random: np.random.Generator
) -> list[tuple[int, Stretch]]:
    """Return six true labels of five seconds, each with its index in `truths`.

    They take the values in turn. A value that never lasts so long gets one of its longest spans.
    """
    spans = [
        (index, stretch)
        for index, truth in enumerate(truths)
        for stretch in _stretches(truth, np.ones(len(truth), bool), rate)
    ]
    values, frames = sorted({value for _, (*_, value) in spans}), round(FIRST_SECONDS * rate)
    chosen: list[tuple[int, Stretch]] = []
    for turn in range(FIRST_LABELS):
        own = [span for span in spans if span[1][2] == values[turn % len(values)]]
        lengths = np.array([min(last - first, frames) for _, (first, last, _) in own])
        enough = np.sort(lengths)[-FIRST_LABELS:][0]
        index, (first, last, value) = span = own[random.choice(np.flatnonzero(lengths >= enough))]
        spans.remove(span)
        first += int(random.integers(max(last - first - frames, 0) + 1))
        chosen.append((index, (first, min(first + frames, last), value)))
    return chosen


def _stretches(truth: np.ndarray, wanted: np.ndarray, rate: float) -> list[Stretch]:
    """Return the runs of `wanted` frames that have one true value, and are long enough to see."""
    return [
        (first, last, int(value))
        for value in np.setdiff1d(truth, UNLABELLED)
        for first, last in runs(wanted & (truth == value))
        if last - first >= SMOOTHING_SECONDS * rate
    ]
