"""Cross-validation: trains on some people and scores on the others, holding each out once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from workbench.detectors.event_matching import outcomes_of
from workbench.detectors.event_picker import Detection
from workbench.detectors.model import Model
from workbench.detectors.recipe import Recipe
from workbench.detectors.training import fit_model
from workbench.detectors.training_set import Example, TrainingSet
from workbench.errors import TrainingError, check_seed, listing, not_found
from workbench.evaluation.event_scoring import EventScore, event_confusion
from workbench.evaluation.scale_scoring import ScaleScore, level_sums
from workbench.evaluation.scoring import DetectorScore, confusion
from workbench.labels.attitude import EVENT, SCALE, scale_levels
from workbench.labels.history import Subject
from workbench.progress import Progress, silent, subtask_progress, with_progress

EACH_RECORDING = "each-recording"
GROUPINGS = {
    "participant": "people",
    "recording": "recordings",
    "batch": "batches",
    "stage": "stages",
    EACH_RECORDING: "recordings",
}
"""The ways to group recordings into folds, each with the plural noun for its groups."""
SPLITS = ("stage", "batch")
"""The groupings that a recording may lack."""
FOLDS = 3
_MAX_FOLDS = 8
"""Batches and stages are held out one at a time, unless there are more than this."""
_MAX_RECORDINGS = 100


class Answer(NamedTuple):
    """A model's output for one person, before smoothing.

    Attributes:
        values: The index of the predicted value, [frames].
        probability: The probability of the attitude's last value, [frames].
        levels: The graded level that the probabilities give if the values are a scale, [frames].
        detections: The events that a model of events found.
    """

    values: np.ndarray
    probability: np.ndarray
    levels: np.ndarray
    detections: Sequence[Detection] = ()

    @classmethod
    def of(cls, model: Model, probabilities: np.ndarray) -> "Answer":
        """Return the answer that `model` gives for its `probabilities` [frames, values]."""
        levels = probabilities @ np.array(scale_levels(model.values), np.float32)
        detections = model.picker.detections(probabilities, model.rate) if model.picker else ()
        last = probabilities[:, -1].astype(np.float32)
        return cls(model.decision(probabilities), last, levels, detections)


Answers = Mapping[Subject, Answer]


class ExampleScore(NamedTuple):
    """What one example adds to a score.

    Attributes:
        matrix: Its confusion matrix.
        level_sums: For a scale, the sums from which the error in its levels is computed.
        delays: For events, the seconds that it took to report each one that was found.
    """

    matrix: np.ndarray
    level_sums: np.ndarray | None = None
    delays: Sequence[float] = ()


@dataclass(frozen=True, eq=False)
class Fold:
    """A model, with the participants, recordings, batches or stages that were held out from it."""

    held_out: tuple[str, ...]
    model: Model


def group_of(example: Example, by: str) -> str:
    """Return the name of the example's participant, recording, stage or batch, as `by` says."""
    if by == "participant":
        return example.participant
    if by in ("recording", EACH_RECORDING):
        return example.subject.recording
    if by not in example.metadata:
        raise TrainingError(
            f"The recording {example.subject.recording} has no {by}. "
            f"Import an index with a {by} column that covers every labelled recording."
        )
    return str(example.metadata[by])


def split(data: TrainingSet, by: str = "participant", seed: int = 0) -> list[tuple[str, ...]]:
    """Return the names to hold out in each fold, or raise if there are too few to score on."""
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
        if len(groups) > _MAX_RECORDINGS:
            raise TrainingError(
                f"Up to {_MAX_RECORDINGS} recordings can be left out one at a time, and "
                f"{len(groups)} are labelled. Hold out people or recordings in folds instead."
            )
        return [(name,) for name in groups.tolist()]
    most = _MAX_FOLDS if by in SPLITS else FOLDS
    folds = KFold(min(most, len(groups)), shuffle=True, random_state=seed % 2**32)
    return [tuple(groups[held_out].tolist()) for _, held_out in folds.split(groups)]


def training_set_without(data: TrainingSet, group: Sequence[str], by: str) -> TrainingSet:
    """Return `data` without the held-out `group`, or raise if too little is left to learn from."""
    rest = replace(data, examples=[e for e in data.examples if group_of(e, by) not in group])
    try:
        rest.check()
    except TrainingError:
        if data.attitude.kind == EVENT:
            raise TrainingError(
                f"Without {listing(group, 3)}, no marked events with watched time are left to "
                f"learn from. Mark some for more {GROUPINGS[by]}, to get a score."
            ) from None
        raise TrainingError(
            f"Without {listing(group, 3)}, fewer than two values are left to learn from. "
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
    """Train a model for each held-out group.

    A model starts from one of the `earlier` folds, if there is one that never saw its group.
    """
    folds, has_seen = [], _exposure_test(data, by)
    for number, group in enumerate(held_out):
        unexposed = (f.model for f in earlier if not has_seen(f.model, group))
        model = fit_model(
            training_set_without(data, group, by),
            recipe,
            settings=settings,
            seed=seed,
            start_from=next(unexposed, None),
            progress=subtask_progress(progress, f"Scoring {recipe.name}", number, len(held_out)),
        )
        folds.append(Fold(group, model))
    return folds


def answers_of(
    data: TrainingSet, folds: Sequence[Fold], by: str = "participant", progress: Progress = silent
) -> Answers:
    """Answer each example with the first fold whose model never saw it."""
    pairs = list(zip(data.examples, scoring_models(data, folds, by), strict=True))
    return {
        example.subject: Answer.of(model, model.run(example.source))
        for example, model in with_progress(pairs, "Scoring", progress)
    }


def scoring_models(
    data: TrainingSet, folds: Sequence[Fold], by: str = "participant"
) -> list[Model]:
    """Return for each example the model of the first fold that never saw it."""
    groups = [group_of(example, by) for example in data.examples]
    has_seen, models = _exposure_test(data, by), {}
    for group in dict.fromkeys(groups):
        ranked = sorted(folds, key=lambda fold: group not in fold.held_out)
        model = next((f.model for f in ranked if not has_seen(f.model, [group])), None)
        if model is None:
            raise TrainingError(f"Every fold has learned from {group}, so none can score them.")
        models[group] = model
    return [models[group] for group in groups]


def score_answers(data: TrainingSet, answers: Answers) -> DetectorScore:
    """Score `answers` against the labels in `data`, as suits its kind of attitude."""
    return score_of(data, [example_score(data, e, answers[e.subject]) for e in data.examples])


def example_score(data: TrainingSet, example: Example, answer: Answer) -> ExampleScore:
    """Compare the answer for one of the examples in `data` with its labels."""
    count, usable = len(data.attitude.values), example.usable
    if data.attitude.kind == EVENT:
        found = outcomes_of(example, answer.detections, data.rate)
        delays = [hit.frame / data.rate - mark.time for hit, mark in found if hit and mark]
        return ExampleScore(event_confusion(found, count), delays=delays)
    matrix = confusion(example.values, answer.values, count, data.rate)
    if data.attitude.kind != SCALE or not len(usable):
        return ExampleScore(matrix)
    levels = np.array(scale_levels(data.attitude.values))
    return ExampleScore(matrix, level_sums(levels[example.values[usable]], answer.levels[usable]))


def score_of(data: TrainingSet, parts: Sequence[ExampleScore]) -> DetectorScore:
    """Add up the `example_score` of each example in `data`. Raise if nothing could be scored."""
    values, kind = tuple(data.attitude.values), data.attitude.kind
    matrices, sums = dict[str, np.ndarray](), dict[str, np.ndarray]()
    for example, part in zip(data.examples, parts, strict=True):
        recording = example.subject.recording
        if kind == EVENT or part.matrix.any():
            matrices[recording] = matrices.get(recording, 0) + part.matrix
        if part.level_sums is not None:
            sums[recording] = sums.get(recording, 0) + part.level_sums
    if kind == EVENT:
        if not any(example.events for example in data.examples):
            raise TrainingError("Scores count marked events, and there are none to score on.")
        minutes = int(data.counts.sum()) / data.rate / 60
        return EventScore(values, matrices, minutes, tuple(d for one in parts for d in one.delays))
    if not matrices:
        raise TrainingError("Scores count whole seconds. Label stretches of two seconds or more.")
    return ScaleScore(values, matrices, sums) if kind == SCALE else DetectorScore(values, matrices)


def correlation(data: TrainingSet, answers: Answers) -> float:
    """Return Pearson's correlation of the last value's probability with its label, by frame.

    It is NaN if the labels or the answers never vary.
    """
    predicted = [answers[e.subject].probability[e.usable] for e in data.examples if len(e.usable)]
    truth = data.values == len(data.attitude.values) - 1
    # A constant answer would otherwise get a score from the differences between its folds.
    if not np.ptp(truth.astype(int)) or not any(map(np.ptp, predicted)):
        return float("nan")
    return float(np.corrcoef(np.concatenate(predicted), truth)[0, 1])


def shares_people(data: TrainingSet, held_out: Sequence[tuple[str, ...]], by: str) -> bool:
    """Return whether someone is in both the training and the test data of a fold."""
    fold_of = {name: number for number, group in enumerate(held_out) for name in group}
    pairs = {(example.participant, fold_of[group_of(example, by)]) for example in data.examples}
    return len(pairs) > len(data.participants)


def _exposure_test(data: TrainingSet, by: str) -> Callable[[Model, Sequence[str]], bool]:
    """Return a function that tells whether a model has learned from anyone in a group.

    It checks their recordings too, as those may since have been given to another participant.
    """

    @cache
    def groups_seen(model: Model) -> set[str]:
        keys, digests = set(model.keys), set(model.digests)
        # A recording that was removed and imported again has a new key, so compare its content.
        moved = digests - {e.digest for e in data.examples if e.key in keys} - {""}
        names = set(model.recordings if not keys or len(keys) < len(digests) else ())
        return set(model.people if by == "participant" else ()) | {
            group_of(e, by)
            for e in data.examples
            if e.key in keys or e.digest in moved or e.subject.recording in names
        }

    return lambda model, group: not groups_seen(model).isdisjoint(group)
