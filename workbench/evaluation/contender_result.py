"""How one recipe or model did in a comparison."""

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.registry import BASELINES
from workbench.detectors.training_set import TrainingSet
from workbench.evaluation.folds import Answers, correlation, score_answers
from workbench.evaluation.scoring import smoothed
from workbench.evaluation.timing import Timing, timing
from workbench.labels.history import Subject


class ContenderResult:
    """`models` are those of its folds, and `answers` what they said of what they had not seen.

    `training_seconds` and `size`, in bytes, are the means for one fold. A recipe that has
    coefficients is also fitted on the `whole` data, which is never scored.
    """

    def __init__(
        self,
        data: TrainingSet,
        models: Sequence[Model],
        answers: Answers,
        *,
        saved: bool = False,
        whole: Model | None = None,
    ) -> None:
        self._data = data
        self._answers = answers
        self.saved = saved
        self.models, self.whole = models, whole
        self.recipe, self.features = models[0].recipe, models[0].features
        self.settings = models[0].settings
        self.baseline = self.recipe in BASELINES and not saved
        self.score = score_answers(data, answers)
        self.training_seconds = fmean(model.training_seconds for model in models)
        self.size = round(fmean(model.size for model in models))

    @cached_property
    def answers(self) -> dict[Subject, np.ndarray]:
        """Smoothed, as they are scored."""
        count, rate = len(self.score.values), self._data.rate
        return {
            who: smoothed(said.values, count, rate).astype("int8")
            for who, said in self._answers.items()
        }

    @cached_property
    def correlation(self) -> float:
        return correlation(self._data, self._answers)

    @cached_property
    def timing(self) -> Timing:
        tracks = ((e.values, self.answers[e.subject]) for e in self._data.examples)
        return timing(tracks, self._data.rate)

    def summary(self) -> dict[str, Any]:
        """Ready for JSON."""
        return self.score.summary() | {
            "recipe": self.recipe,
            "features": self.features,
            "settings": dict(self.settings),
            "baseline": self.baseline,
            "correlation": known(self.correlation),
            "flicker_per_minute": known(self.timing.flicker),
            "changes_noticed": known(self.timing.noticed),
            "delay_seconds": known(self.timing.delay),
            "training_seconds": self.training_seconds,
            "size_bytes": self.size,
        }


def known(number: float) -> float | None:
    """JSON has no NaN."""
    return number if math.isfinite(number) else None
