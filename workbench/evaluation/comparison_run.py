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
from workbench.evaluation.folds import Answer, Answers, group_of, without
from workbench.evaluation.parallel import Task, Workers
from workbench.progress import Progress


@dataclass(frozen=True)
class Training:
    recipe: Recipe
    settings: Mapping[str, Any] | None
    seed: int


class _Entered(NamedTuple):
    tasks: list[Task[tuple[Model, Answers]]]
    scored_on: TrainingSet
    saved: bool


class ComparisonRun:
    """`enter` checks at once that each fold has enough to learn from. `run` does the work.

    `shares_people` is true once some fold would both learn from a person and score them.
    """

    def __init__(self, held_out: Sequence[tuple[str, ...]], by: str) -> None:
        self.shares_people = False
        self._held_out = held_out
        self._by = by
        self._entered: dict[str, _Entered] = {}

    def enter(
        self,
        name: str,
        training: Training,
        scored_on: TrainingSet,
        *,
        learns_from: TrainingSet | None = None,
    ) -> None:
        """A saved model `learns_from` the labels that it saw, and a recipe from today's."""
        tasks, shares = [], False
        for group in self._held_out:
            rest = without(learns_from or scored_on, group, self._by)
            unseen = [e for e in scored_on.examples if group_of(e, self._by) in group]
            shares |= not rest.participants.isdisjoint(e.participant for e in unseen)
            work = partial(_fit_and_answer, training, rest, unseen)
            tasks.append(Task(work, training.recipe.slow))
        if training.recipe.coefficients:
            tasks.append(
                Task(partial(_fit_and_answer, training, learns_from or scored_on, []), False)
            )
        self._entered[name] = _Entered(tasks, scored_on, learns_from is not None)
        self.shares_people |= shares

    def run(self, workers: Workers, progress: Progress) -> dict[str, ContenderResult]:
        everything = [task for entered in self._entered.values() for task in entered.tasks]
        results, entries = iter(workers.run(everything, "Training the folds", progress)), {}
        for name, (tasks, data, saved) in self._entered.items():
            models, parts = zip(*(next(results) for _ in tasks), strict=True)
            answers = {who: said for part in parts for who, said in part.items()}
            folds, whole = models[: len(self._held_out)], models[len(self._held_out) :]
            entries[name] = ContenderResult(
                data, folds, answers, saved=saved, whole=next(iter(whole), None)
            )
        return entries


def _fit_and_answer(
    training: Training, data: TrainingSet, unseen: Sequence[Example], progress: Progress
) -> tuple[Model, Answers]:
    """This may run in another process, where nothing that a user registered can be looked up."""
    recipe = training.recipe
    model = fit_model(
        data, recipe, settings=training.settings, seed=training.seed, progress=progress
    )
    return model, {
        e.subject: Answer.of(model, recipe.probabilities(model.weights, e.features)) for e in unseen
    }
