"""Measures the score on unseen people against the minutes labelled, to see if more would help."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from workbench.detectors.model import Model, training_recipe
from workbench.detectors.training_set import Example, TrainingSet
from workbench.errors import TrainingError
from workbench.evaluation.folds import answers_of, fit_folds, score_answers, split
from workbench.labels.pieces import UNLABELLED
from workbench.progress import Progress, subtask_progress

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

_SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
_BLOCK_SECONDS = 5
_USEFUL_RISE = 0.015
_ENOUGH_PEOPLE, _ENOUGH_MINUTES = 5, 3


@dataclass(frozen=True)
class LearningCurve:
    """A recipe's scores when it is trained on growing shares of the labels.

    Attributes:
        minutes: For each point of the curve, how many minutes of labels were used for training.
        scores: The score on unseen people at each point.
        measure: The name of the score, such as "F1 of high".
        people: The number of labelled participants.
        lower_is_better: Whether the score measures error, so that a lower score is better.
    """

    minutes: list[float]
    scores: list[float]
    measure: str
    people: int
    lower_is_better: bool = False

    @property
    def reading(self) -> str:
        """A sentence that says whether more labels are likely to help."""
        too_few_labels = len(self.scores) < 3 or self.minutes[-1] < _ENOUGH_MINUTES
        if too_few_labels or self.people < _ENOUGH_PEOPLE:
            return (
                f"Too early to tell. Label at least {_ENOUGH_MINUTES} minutes in all, from "
                f"{_ENOUGH_PEOPLE} or more people."
            )
        rise = (self.scores[-1] - self.scores[-3]) / np.log2(self.minutes[-1] / self.minutes[-3])
        if self.lower_is_better and -rise >= _USEFUL_RISE:
            return (
                f"The error is still falling. Labelling {self.minutes[-1]:.0f} more minutes might "
                f"lower it by up to {-rise:.2f}."
            )
        if not self.lower_is_better and rise >= _USEFUL_RISE:
            return (
                f"The score is still rising{', slowly' * bool(rise < 2 * _USEFUL_RISE)}. Labelling "
                f"{self.minutes[-1]:.0f} more minutes might raise it by up to {rise:.2f}."
            )
        return (
            f"The score has levelled off at {self.scores[-1]:.2f}, so more labels like these will "
            "add little. If that score is not good enough, check the labels for mistakes, or "
            "record something that the model cannot see yet, such as the hands or the eyes."
        )

    def __str__(self) -> str:
        return self.reading

    def to_figure(self) -> "Figure":
        """Draw the curve.

        Returns:
            A plotly figure of the score against the minutes labelled.
        """
        from workbench.evaluation.charts import learning_curve_chart

        return learning_curve_chart(self.minutes, self.scores, self.measure)

    def to_frame(self) -> "pd.DataFrame":
        """Tabulate the curve.

        Returns:
            A row for each point, with its `minutes` and a column named after `measure`.
        """
        import pandas as pd

        return pd.DataFrame({"minutes": self.minutes, self.measure: self.scores})


def learning_curve(data: TrainingSet, model: Model, progress: Progress) -> LearningCurve:
    """Cross-validate the model's recipe on growing shares of the labels, scoring on all of them.

    The shares are made of blocks drawn at random, and each contains the one before.
    """
    held_out, random = split(data), np.random.default_rng(model.seed)
    block = max(round(_BLOCK_SECONDS * data.rate), 1)
    draws = [
        random.random(len(e.values) // block + 1).repeat(block)[: len(e.values)]
        for e in data.examples
    ]
    fit = partial(fit_folds, settings=model.settings, seed=model.seed)
    minutes, scores, measure = [], [], ""
    for number, kept in enumerate(_SHARES):
        examples = [
            _part_of(example, draw < kept, data.rate)
            for example, draw in zip(data.examples, draws, strict=True)
        ]
        part = replace(data, examples=examples)
        # A small share may hold too little to train on, but the whole must not.
        with suppress(*[TrainingError] * (kept < 1)):
            step_progress = subtask_progress(
                progress, "Training on fewer labels", number, len(_SHARES)
            )
            folds = fit(part, training_recipe(model), held_out, progress=step_progress)
            score = score_answers(data, answers_of(data, folds))
            minutes.append(len(part.values) / data.rate / 60)
            scores.append(score.headline)
            measure = score.headline_name
    return LearningCurve(minutes, scores, measure, len(data.participants), score.lower_is_better)


def _part_of(example: Example, kept: np.ndarray, rate: float) -> Example:
    """Return the example with only the labels and events on the frames that are `kept`."""
    last = len(kept) - 1
    events = [event for event in example.events if kept[min(round(event.time * rate), last)]]
    values = np.where(kept, example.values, UNLABELLED).astype(np.int8)
    return replace(example, values=values, events=events, agreed=None)
