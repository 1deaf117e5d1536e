"""Trains on some people and scores on the others, until everyone has been held out once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.recipe import Recipe
from workbench.detectors.training import fit_model
from workbench.detectors.training_set import Example, TrainingSet
from workbench.errors import TrainingError, check_seed, listing, not_found
from workbench.evaluation.scoring import DetectorScore, confusion
from workbench.labels.history import Subject
from workbench.progress import Progress, each, share, silent

EACH_RECORDING = "each-recording"
GROUPINGS = {
    "participant": "people",
    "recording": "recordings",
    "batch": "batches",
    "stage": "stages",
    EACH_RECORDING: "recordings",
}
"""What folds can hold out, and the word for several."""
SPLITS = ("stage", "batch")
"""The groupings that a recording may lack."""
FOLDS = 3
_MOST_FOLDS = 8
"""Batches and stages are held out one at a time, unless there are more than this."""
_MOST_RECORDINGS = 100


class Answer(NamedTuple):
    """One person's predicted `values` before smoothing, and the `chance` of the last value."""

    values: np.ndarray
    chance: np.ndarray

    @classmethod
    def of(cls, model: Model, chances: np.ndarray) -> "Answer":
        return cls(model.decision(chances), chances[:, -1].astype(np.float32))


Answers = Mapping[Subject, Answer]


@dataclass(frozen=True, eq=False)
class Fold:
    """A model, and the participants, recordings, batches or stages that were kept from it."""

    held_out: tuple[str, ...]
    model: Model


def group_of(example: Example, by: str) -> str:
    own = dict.fromkeys(("recording", EACH_RECORDING), example.subject.recording)
    own["participant"] = example.participant
    if by not in own and by not in example.metadata:
        raise TrainingError(
            f"The recording {example.subject.recording} has no {by}. "
            f"Import an index with a {by} column that covers every labelled recording."
        )
    return own[by] if by in own else str(example.metadata[by])


def split(data: TrainingSet, by: str = "participant", seed: int = 0) -> list[tuple[str, ...]]:
    """The groups to hold out in turn."""
    from sklearn.model_selection import KFold

    if not isinstance(by, str) or by not in GROUPINGS:
        raise not_found("way to make folds", by, GROUPINGS)
    check_seed(seed)
    data.check()
    groups = np.array(sorted({group_of(example, by) for example in data.examples}))
    if len(groups) < 2:
        other = {"participant": "person", EACH_RECORDING: "recording"}.get(by, by)
        only = f"{by} {groups[0]}" if by in SPLITS else groups[0]
        raise TrainingError(
            f"Only {only} is labelled for {data.attitude.name}. "
            f"Label another {other} too, to get a score on one that the model has not seen."
        )
    if by == EACH_RECORDING:
        if len(groups) > _MOST_RECORDINGS:
            raise TrainingError(
                f"Up to {_MOST_RECORDINGS} recordings can be left out one at a time, and "
                f"{len(groups)} are labelled. Hold out people or recordings in folds instead."
            )
        return [(name,) for name in groups.tolist()]
    most = _MOST_FOLDS if by in SPLITS else FOLDS
    folds = KFold(min(most, len(groups)), shuffle=True, random_state=seed % 2**32)
    return [tuple(groups[held_out].tolist()) for _, held_out in folds.split(groups)]


def without(data: TrainingSet, group: Sequence[str], by: str) -> TrainingSet:
    """What a fold learns from, provided that there is enough of it."""
    rest = replace(data, examples=[e for e in data.examples if group_of(e, by) not in group])
    try:
        rest.check()
    except TrainingError:
        raise TrainingError(
            f"Without {listing(group, 3)}, there are not two values left to learn from. "
            f"Label each value for more {GROUPINGS[by]}, to get a score on "
            f"{GROUPINGS[by]} it has not seen."
        ) from None
    return rest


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
        innocent = (f.model for f in earlier if not has_seen(f.model, group))
        model = fit_model(
            without(data, group, by),
            recipe,
            settings=settings,
            seed=seed,
            start_from=next(innocent, None),
            progress=share(progress, f"Scoring {recipe.name}", number, len(held_out)),
        )
        folds.append(Fold(group, model))
    return folds


def answers_of(
    data: TrainingSet, folds: Sequence[Fold], by: str = "participant", progress: Progress = silent
) -> Answers:
    """Each example of `data` is answered by the first fold whose model never saw it."""
    answers, has_seen = {}, _seen_test(data, by)
    for example in each(data.examples, "Scoring", progress):
        group = group_of(example, by)
        ranked = sorted(folds, key=lambda fold: group not in fold.held_out)
        model = next((f.model for f in ranked if not has_seen(f.model, [group])), None)
        if model is None:
            raise TrainingError(f"Every fold has learned from {group}, so none can score them.")
        answers[example.subject] = Answer.of(model, model.probabilities(example.features))
    return answers


def score_answers(data: TrainingSet, answers: Answers) -> DetectorScore:
    matrices: dict[str, np.ndarray] = {}
    for example in data.examples:
        recording, said = example.subject.recording, answers[example.subject].values
        matrix = confusion(example.values, said, len(data.attitude.values), data.rate)
        if matrix.any():
            matrices[recording] = matrices.get(recording, 0) + matrix
    if not matrices:
        raise TrainingError("Scores count whole seconds. Label stretches of two seconds or more.")
    return DetectorScore(tuple(data.attitude.values), matrices)


def correlation(data: TrainingSet, answers: Answers) -> float:
    """Pearson's, of the last value's probability with its label, over all the labelled frames."""
    chances = [answers[e.subject].chance[e.usable] for e in data.examples if len(e.usable)]
    truth = data.values == len(data.attitude.values) - 1
    # A constant answer would otherwise be scored on how its folds differ.
    if not np.ptp(truth.astype(int)) or not any(map(np.ptp, chances)):
        return float("nan")
    return float(np.corrcoef(np.concatenate(chances), truth)[0, 1])


def shares_people(data: TrainingSet, held_out: Sequence[tuple[str, ...]], by: str) -> bool:
    """Whether some person is on both sides of a fold, which flatters the score."""
    folds_of: dict[str, set[int]] = {}
    for example in data.examples:
        fold = next(n for n, group in enumerate(held_out) if group_of(example, by) in group)
        folds_of.setdefault(example.participant, set()).add(fold)
    return any(len(folds) > 1 for folds in folds_of.values())


def _seen_test(data: TrainingSet, by: str) -> Callable[[Model, Sequence[str]], bool]:
    """Tells whether a model has seen any of a group.

    It goes by their recordings too, as those may since have been given to another participant.
    """
    members: dict[str, list[Example]] = defaultdict(list)
    for example in data.examples:
        members[group_of(example, by)].append(example)

    def has_seen(model: Model, group: Sequence[str]) -> bool:
        named = by == "participant" and not set(group).isdisjoint(model.people)
        own = [example for name in group for example in members[name]]
        # A recording that was removed and came back as another is known by its content alone.
        moved = set(model.digests) - {e.digest for e in data.examples if e.key in model.keys} - {""}
        by_name = not model.keys or len(model.keys) < len(set(model.digests))
        return named or any(
            e.key in model.keys
            or e.digest in moved
            or (by_name and e.subject.recording in model.recordings)
            for e in own
        )

    return has_seen
