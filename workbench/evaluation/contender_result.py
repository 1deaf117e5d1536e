"""The models, answers and scores of one contender in a comparison."""

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from workbench.detectors.decision import smoothed
from workbench.detectors.event_matching import Outcome, outcomes_of
from workbench.detectors.model import Model
from workbench.detectors.registry import BASELINES
from workbench.detectors.training_set import TrainingSet
from workbench.evaluation.folds import Answers, correlation, score_answers
from workbench.evaluation.scale_scoring import ScaleScore
from workbench.evaluation.timing import Timing, timing
from workbench.features.registry import read_name
from workbench.labels.attitude import EVENT, STATE
from workbench.labels.history import Subject


class ContenderResult:
    """How one recipe or saved model did in a comparison.

    Args:
        data: The recordings and labels to score on.
        models: The model of each fold.
        answers: Each person's answers, from the fold that did not see them.
        saved: Whether the contender is a saved model, and not a recipe.
        overall_model: For a recipe that has coefficients, a model fitted on all the data. It is
            never scored.

    Attributes:
        recipe: The name of the recipe.
        features: The name of the feature set.
        settings: The recipe's settings.
        baseline: Whether it is one of the baselines that every comparison has.
        score: Its score on what its folds did not see.
        training_seconds: The mean time to train one fold.
        size: The mean size of one fold's weights, in bytes.
    """

    def __init__(
        self,
        data: TrainingSet,
        models: Sequence[Model],
        answers: Answers,
        saved: bool = False,
        overall_model: Model | None = None,
    ) -> None:
        self._data = data
        self._answers = answers
        self.saved = saved
        self.models, self.overall_model = models, overall_model
        self.recipe, self.features = models[0].recipe, read_name(models[0].features).short
        self.settings = models[0].settings
        self.baseline = self.recipe in BASELINES and not saved
        self.score = score_answers(data, answers)
        self.training_seconds = fmean(model.training_seconds for model in models)
        self.size = round(fmean(model.size for model in models))

    whole = property(lambda self: self.overall_model)

    @cached_property
    def answers(self) -> dict[Subject, np.ndarray]:
        """Each person's predicted value indices [frames], smoothed as they are for scoring."""
        count, rate = len(self.score.values), self._data.rate
        return {
            subject: smoothed(answer.values, count, rate).astype("int8")
            for subject, answer in self._answers.items()
        }

    @cached_property
    def outcomes(self) -> dict[Subject, list[Outcome]]:
        """Each person's hits, misses and false alarms, if the attitude is one of events."""
        return {
            e.subject: outcomes_of(e, self._answers[e.subject].detections, self._data.rate)
            for e in self._data.examples
        }

    @property
    def measures(self) -> dict[str, float]:
        """The figures of a row in a table of scores, by their headings."""
        figures = {f"F1 {value}": f1 for value, f1 in self.score.f1.items()}
        if self._data.attitude.kind != STATE:
            figures = self.score.measures | (figures if self._data.attitude.kind == EVENT else {})
        else:
            figures |= self.score.measures | {
                "correlation": self.correlation,
                "flicker a minute": self.timing.flicker,
                "changes noticed": self.timing.noticed,
                "delay s": self.timing.delay,
            }
        return figures | {"training s": self.training_seconds, "size kB": self.size / 1000}

    @cached_property
    def correlation(self) -> float:
        """The correlation of the last value's probability with its label, or NaN if undefined.

        For a scale it is that of the level.
        """
        if isinstance(self.score, ScaleScore):
            return self.score.correlation
        return correlation(self._data, self._answers)

    @cached_property
    def timing(self) -> Timing:
        """How often the answer changes, and how soon it follows a change of label."""
        tracks = ((e.values, self.answers[e.subject]) for e in self._data.examples)
        return timing(tracks, self._data.rate)

    def summary(self) -> dict[str, Any]:
        """Collect the contender's settings, scores, timing and cost.

        Returns:
            A dict that is ready for JSON.
        """
        figures = self.score.summary()
        if self._data.attitude.kind != EVENT:
            figures |= {
                "correlation": self.correlation,
                "flicker_per_minute": self.timing.flicker,
                "changes_noticed": self.timing.noticed,
                "delay_seconds": self.timing.delay,
            }
        return {k: finite_or_none(x) if isinstance(x, float) else x for k, x in figures.items()} | {
            "in_words": self.score.in_words(),
            "recipe": self.recipe,
            "features": self.features,
            "settings": dict(self.settings),
            "baseline": self.baseline,
            "training_seconds": self.training_seconds,
            "size_bytes": self.size,
        }


def finite_or_none(number: float) -> float | None:
    """Return `number`, or None if it is NaN or infinite, which JSON cannot hold."""
    return number if math.isfinite(number) else None
