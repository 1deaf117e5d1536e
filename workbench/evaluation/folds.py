"""Trains on some people and scores on the others, until everyone has been held out once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.recipe import Recipe
from workbench.detectors.training import fit_model
from workbench.detectors.training_set import Example, TrainingSet
from workbench.errors import TrainingError, check_seed, listing, not_found
from workbench.evaluation.scoring import Score, confusion
from workbench.progress import Progress, each, share, silent

FOLDS = 3
GROUPINGS: dict[str, Callable[[Example], str]] = {
    "participant": lambda example: example.participant,
    "recording": lambda example: example.subject.recording,
}


@dataclass(frozen=True, eq=False)
class Fold:
    """A model, and the participants or recordings that were kept from it."""

    held_out: tuple[str, ...]
    model: Model


def split(data: TrainingSet, by: str = "participant", seed: int = 0) -> list[tuple[str, ...]]:
    """Up to three groups of participants or recordings, each to be held out in turn."""
    from sklearn.model_selection import KFold

    if by not in GROUPINGS:
        raise not_found("way to make folds", by, GROUPINGS)
    check_seed(seed)
    data.check()
    groups = np.array(sorted({GROUPINGS[by](example) for example in data.examples}))
    if len(groups) < 2:
        other = "person" if by == "participant" else by
        raise TrainingError(
            f"Only {groups[0]} is labelled for {data.attitude.name}. "
            f"Label another {other} too, to get a score on one that the model has not seen."
        )
    folds = KFold(min(FOLDS, len(groups)), shuffle=True, random_state=seed % 2**32)
    return [tuple(groups[held_out].tolist()) for _, held_out in folds.split(groups)]


def fit_folds(
    data: TrainingSet,
    recipe: Recipe,
    held_out: Sequence[tuple[str, ...]],
    *,
    by: str = "participant",
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    earlier: Sequence[Fold] = (),
    progress: Progress = silent,
) -> list[Fold]:
    """A model for each group. One carries on from an `earlier` fold that never saw its group."""
    folds, has_seen = [], _seen_test(data, by)
    for number, group in enumerate(held_out):
        rest = replace(data, examples=[e for e in data.examples if GROUPINGS[by](e) not in group])
        try:
            rest.check()
        except TrainingError:
            raise TrainingError(
                f"Without {listing(group, 3)}, there are not two values left to learn from. "
                "Label each value for more people, to get a score on people it has not seen."
            ) from None
        innocent = (f.model for f in earlier if not has_seen(f.model, group))
        model = fit_model(
            rest,
            recipe,
            settings=settings,
            seed=seed,
            start_from=next(innocent, None),
            progress=share(progress, f"Scoring {recipe.name}", number, len(held_out)),
        )
        folds.append(Fold(group, model))
    return folds


def score_folds(
    data: TrainingSet, folds: Sequence[Fold], by: str = "participant", progress: Progress = silent
) -> Score:
    """Score each example of `data` by the first fold whose model never saw it."""
    count, has_seen = len(data.attitude.values), _seen_test(data, by)
    matrices: dict[str, np.ndarray] = {}
    for example in each(data.examples, "Scoring", progress):
        group, recording = GROUPINGS[by](example), example.subject.recording
        ranked = sorted(folds, key=lambda fold: group not in fold.held_out)
        model = next((f.model for f in ranked if not has_seen(f.model, [group])), None)
        if model is None:
            raise TrainingError(f"Every fold has learned from {group}, so none can score them.")
        said = model.decision(model.probabilities(example.features))
        matrix = confusion(example.values, said, count, data.rate)
        if matrix.any():
            matrices[recording] = matrices.get(recording, 0) + matrix
    if not matrices:
        raise TrainingError("Scores count whole seconds. Label stretches of two seconds or more.")
    return Score(tuple(data.attitude.values), matrices)


def shares_people(data: TrainingSet, held_out: Sequence[tuple[str, ...]], by: str) -> bool:
    """Whether some person is on both sides of a fold, which flatters the score."""
    folds_of: dict[str, set[int]] = {}
    for example in data.examples:
        fold = next(n for n, group in enumerate(held_out) if GROUPINGS[by](example) in group)
        folds_of.setdefault(example.participant, set()).add(fold)
    return any(len(folds) > 1 for folds in folds_of.values())


def _seen_test(data: TrainingSet, by: str) -> Callable[[Model, Sequence[str]], bool]:
    """Tells whether a model has seen any of a group.

    It goes by their recordings too, as an index may have renamed them since the model was trained.
    """
    recordings: dict[str, set[str]] = defaultdict(set)
    for example in data.examples:
        recordings[GROUPINGS[by](example)].add(example.subject.recording)

    def has_seen(model: Model, group: Sequence[str]) -> bool:
        named = by == "participant" and not set(group).isdisjoint(model.people)
        return named or any(recordings[name].intersection(model.recordings) for name in group)

    return has_seen
