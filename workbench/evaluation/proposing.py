"""Turns a model's answers into spans that a person can accept as labels."""

from typing import NamedTuple

import numpy as np

from workbench.detectors.model import Model
from workbench.evaluation.scoring import runs
from workbench.evaluation.windows import margins

_SMOOTHING_SECONDS = 2.0
_SHORTEST_SECONDS = 0.5
_DOUBTFUL_BELOW = 0.75


class Proposal(NamedTuple):
    """A span that the model would label.

    Attributes:
        start: The span's start, in seconds.
        end: The span's end, in seconds.
        value: The value that the model proposes.
        confidence: 0.5 at the model's threshold, rising to 1 where the model is certain.
        doubtful: Whether the confidence is low enough that a person should check the span.
    """

    start: float
    end: float
    value: str
    confidence: float
    doubtful: bool


def proposals(model: Model, probabilities: np.ndarray, free: np.ndarray) -> list[Proposal]:
    """Return proposed spans in time order, over the frames where the mask `free` is true.

    The answers are smoothed first, or there would be hundreds of spans.
    """
    from scipy.ndimage import uniform_filter1d
    from scipy.special import expit

    margin = margins(probabilities, model.offsets)
    width = max(round(_SMOOTHING_SECONDS * model.rate), 1)
    predicted = uniform_filter1d(np.clip(margin, -3, 3), width, axis=0).argmax(axis=1)
    spans = []
    for index, value in enumerate(model.values):
        for first, last in runs(free & (predicted == index)):
            if last - first >= _SHORTEST_SECONDS * model.rate:
                start, end = first / model.rate, last / model.rate
                confidence = float(expit(margin[first:last, index]).mean())
                spans.append(Proposal(start, end, value, confidence, confidence < _DOUBTFUL_BELOW))
    return sorted(spans)
