"""Cross-validation: trains on some people and scores on the others, holding each out once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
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
    answers, has_seen = {}, _exposure_test(data, by)
    for example in with_progress(data.examples, "Scoring", progress):
        group = group_of(example, by)
        ranked = sorted(folds, key=lambda fold: group not in fold.held_out)
        model = next((f.model for f in ranked if not has_seen(f.model, [group])), None)
        if model is None:
            raise TrainingError(f"Every fold has learned from {group}, so none can score them.")
        answers[example.subject] = Answer.of(model, model.run(example.source))
    return answers


def score_answers(data: TrainingSet, answers: Answers) -> DetectorScore:
    """Score `answers` against the labels in `data`, as suits its kind of attitude."""
    if data.attitude.kind == EVENT:
        return _score_events(data, answers)
    matrices: dict[str, np.ndarray] = {}
    for example in data.examples:
        recording, predicted = example.subject.recording, answers[example.subject].values
        matrix = confusion(example.values, predicted, len(data.attitude.values), data.rate)
        if matrix.any():
            matrices[recording] = matrices.get(recording, 0) + matrix
    if not matrices:
        raise TrainingError("Scores count whole seconds. Label stretches of two seconds or more.")
    if data.attitude.kind != SCALE:
        return DetectorScore(tuple(data.attitude.values), matrices)
    levels, sums = np.array(scale_levels(data.attitude.values)), dict[str, np.ndarray]()
    for e in (example for example in data.examples if len(example.usable)):
        own = level_sums(levels[e.values[e.usable]], answers[e.subject].levels[e.usable])
        sums[e.subject.recording] = sums.get(e.subject.recording, 0) + own
    return ScaleScore(tuple(data.attitude.values), matrices, sums)


def _score_events(data: TrainingSet, answers: Answers) -> EventScore:
    """Score the detections in `answers`, or raise if no event is marked."""
    matrices, delays = dict[str, np.ndarray](), list[float]()
    for example in data.examples:
        found = outcomes_of(example, answers[example.subject].detections, data.rate)
        matrix, recording = event_confusion(found, len(data.attitude.values)), example.subject[0]
        matrices[recording] = matrices.get(recording, 0) + matrix
        delays += [hit.frame / data.rate - mark.time for hit, mark in found if hit and mark]
    if not any(example.events for example in data.examples):
        raise TrainingError("Scores count marked events, and there are none to score on.")
    minutes = sum(len(example.usable) for example in data.examples) / data.rate / 60
    return EventScore(tuple(data.attitude.values), matrices, minutes, tuple(delays))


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
    members: dict[str, list[Example]] = defaultdict(list)
    for example in data.examples:
        members[group_of(example, by)].append(example)

    def has_seen(model: Model, group: Sequence[str]) -> bool:
        named = by == "participant" and not set(group).isdisjoint(model.people)
        examples = [example for name in group for example in members[name]]
        # A recording that was removed and imported again has a new key, so compare its content.
        moved = set(model.digests) - {e.digest for e in data.examples if e.key in model.keys} - {""}
        by_name = not model.keys or len(model.keys) < len(set(model.digests))
        return named or any(
            e.key in model.keys
            or e.digest in moved
            or (by_name and e.subject.recording in model.recordings)
            for e in examples
        )

    return has_seen
