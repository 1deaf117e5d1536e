"""Trains every contender on the same folds, all at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from workbench.detectors.model import Model
from workbench.detectors.recipe import Recipe
from workbench.detectors.training import fit_model
from workbench.detectors.training_set import Example, TrainingSet
from workbench.evaluation.contender_result import ContenderResult
from workbench.evaluation.folds import Answer, Answers, group_of, training_set_without
from workbench.evaluation.parallel import Task, Workers
from workbench.progress import Progress


@dataclass(frozen=True)
class TrainingOptions:
    """The recipe, settings and seed with which a contender is trained."""

    recipe: Recipe
    settings: Mapping[str, Any] | None
    seed: int


class _Submission(NamedTuple):
    """A contender's tasks, the data that it is scored on, and whether it is a saved model."""

    tasks: list[Task[tuple[Model, Answers]]]
    scored_on: TrainingSet
    saved: bool


class ComparisonRun:
    """Collects the contenders' folds with `enter`, and then trains them together with `run`.

    Attributes:
        shares_people: Whether some fold entered so far would both learn from a person and score
            them.
    """

    def __init__(self, held_out: Sequence[tuple[str, ...]], by: str) -> None:
        self.shares_people = False
        self._held_out = held_out
        self._by = by
        self._entered: dict[str, _Submission] = {}

    def enter(
        self,
        name: str,
        training: TrainingOptions,
        scored_on: TrainingSet,
        *,
        learns_from: TrainingSet | None = None,
    ) -> None:
        """Add a contender, and raise at once if one of its folds has too little to learn from.

        A recipe learns from today's labels, in `scored_on`. For a saved model, `learns_from` holds
        the labels as they were when it was trained.
        """
        data, fit = learns_from or scored_on, partial(_fit_and_predict, training)
        tasks, shares = [], False
        for group in self._held_out:
            rest = training_set_without(data, group, self._by)
            unseen = [e for e in scored_on.examples if group_of(e, self._by) in group]
            shares |= not rest.participants.isdisjoint(e.participant for e in unseen)
            tasks.append(Task(partial(fit, rest, unseen), training.recipe.slow))
        if training.recipe.coefficients:
            tasks.append(Task(partial(fit, data, [])))
        self._entered[name] = _Submission(tasks, scored_on, learns_from is not None)
        self.shares_people |= shares

    def run(self, workers: Workers, progress: Progress) -> dict[str, ContenderResult]:
        """Train all the folds, and return each contender's result by name."""
        everything = [task for entered in self._entered.values() for task in entered.tasks]
        results, entries = iter(workers.run(everything, "Training the folds", progress)), {}
        for name, (tasks, data, saved) in self._entered.items():
            models, parts = zip(*(next(results) for _ in tasks), strict=True)
            answers = {subject: answer for part in parts for subject, answer in part.items()}
            count = len(self._held_out)
            overall = models[count] if len(models) > count else None
            entries[name] = ContenderResult(data, models[:count], answers, saved, overall)
        return entries


def _fit_and_predict(
    training: TrainingOptions, data: TrainingSet, unseen: Sequence[Example], progress: Progress
) -> tuple[Model, Answers]:
    """Train a model on `data`, and return it with its answers for the `unseen` examples.

    This may run in another process, so it must not look up a user's recipe or features by name.
    """
    recipe = training.recipe
    model = fit_model(
        data, recipe, settings=training.settings, seed=training.seed, progress=progress
    )
    return model, {e.subject: Answer.of(model, recipe.run(model.weights, e.source)) for e in unseen}
