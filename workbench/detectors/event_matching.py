"""Pairs a model's detections with the marked events, to find its hits, misses and false alarms."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.detectors.event_picker import Detection, EventPicker
from workbench.detectors.recipe import Recipe, Weights
from workbench.detectors.training_set import Example, TrainingSet
from workbench.labels.events import TOLERANCE_SECONDS, MarkedEvent
from workbench.labels.pieces import UNLABELLED

_HIGHEST_THRESHOLD = 0.7
_F1_TOLERANCE = 0.01
_MAX_FRAMES = 60_000
"""The threshold is fitted on about this many frames at most, so that its time stays bounded."""


class Outcome(NamedTuple):
    """A detection with its mark. A false alarm has no mark, and a miss has no detection."""

    detection: Detection | None
    mark: MarkedEvent | None

    @property
    def time(self) -> float:
        """The time of the mark, or else of the detection, in seconds."""
        return next(one.time for one in (self.mark, self.detection) if one)

    @property
    def value(self) -> int:
        """The index of the value of the mark, or else of the detection."""
        return next(one.value for one in (self.mark, self.detection) if one)


def outcomes(
    detections: Sequence[Detection],
    marks: Sequence[MarkedEvent],
    watched: np.ndarray,
    rate: float,
    tolerance: float = TOLERANCE_SECONDS,
) -> list[Outcome]:
    """Return the hits, misses and false alarms of one person, in order of time.

    Each detection in turn claims the nearest unclaimed mark of its value that is near enough. One
    that finds none is left out unless its frame is `watched`, which is a mask [frames].
    """
    free, found = list(marks), []
    reach = max([tolerance, *(mark.reach for mark in marks)]) + 1e-6
    for detection in detections:
        first = bisect_left(free, detection.time - reach, key=lambda mark: mark.time)
        last = bisect_right(free, detection.time + reach, key=lambda mark: mark.time)
        near = [
            (abs(mark.time - detection.time), index)
            for index, mark in enumerate(free[first:last], first)
            if mark.value == detection.value and mark.is_near(detection.time, tolerance)
        ]
        if near:
            found.append(Outcome(detection, free.pop(min(near)[1])))
        elif watched[round(detection.time * rate)]:
            found.append(Outcome(detection, None))
    return sorted([*found, *(Outcome(None, mark) for mark in free)], key=lambda one: one.time)


def outcomes_of(example: Example, detections: Sequence[Detection], rate: float) -> list[Outcome]:
    """Return the outcomes of the detections in an example, against its own labels."""
    return outcomes(detections, example.events, example.values != UNLABELLED, rate)


def with_fitted_threshold(
    picker: EventPicker, data: TrainingSet, recipe: Recipe, weights: Weights
) -> EventPicker:
    """Return the picker with its threshold raised as far as false alarms in training call for.

    A model is surer of what it learned from than of anyone new. So this takes the lowest threshold
    that does about as well as the best, and not the best itself.
    """
    lead, hits, alarms, marks = 3 * round(data.rate), list[float](), list[float](), 0
    examples = [example for example in data.examples if len(example.usable)]
    for example in examples[:: 1 + int(data.counts.sum()) // _MAX_FRAMES]:
        # The picker's memory is short, so only the labelled part of the recording is needed.
        first = 0 if recipe.step else max(example.usable[0] - lead, 0)
        part = example.source.compact().between(first, example.usable[-1] + lead)
        probabilities = recipe.run(weights, part)
        shifted = [
            one._replace(time=one.time + first / data.rate)
            for one in picker.detections(probabilities, data.rate)
        ]
        for detection, mark in outcomes_of(example, shifted, data.rate):
            if detection:
                (hits if mark else alarms).append(detection.probability)
        marks += len(example.events)
    thresholds = np.arange(picker.threshold, max(_HIGHEST_THRESHOLD, picker.threshold + 1e-3), 0.02)
    found, false = ((np.array(peaks)[:, None] >= thresholds).sum(0) for peaks in (hits, alarms))
    f1 = 2 * found / np.maximum(found + false + marks, 1)
    lowest = thresholds[np.argmax(f1 >= f1.max() - _F1_TOLERANCE)]
    return replace(picker, threshold=round(float(lowest), 3))
