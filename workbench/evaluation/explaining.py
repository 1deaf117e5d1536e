"""Explains what a model relies on: at one moment, on unseen people, and in a moved room."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.training_set import Example, TrainingSet
from workbench.evaluation.folds import (
    Answer,
    ExampleScore,
    Fold,
    answers_of,
    example_score,
    score_answers,
    score_of,
    scoring_models,
)
from workbench.evaluation.windows import margins
from workbench.features.compact import CompactFeatures
from workbench.features.cues import cues_of, describe_cue
from workbench.features.geometry import compose
from workbench.motion.axes import ANGULAR_VELOCITY, VELOCITY
from workbench.motion.recording import Actor, Recording
from workbench.motion.track import Track
from workbench.progress import Progress, with_progress
from workbench.world.zones import Zone

_MEMORY_SECONDS = 10
_TURN_DEGREES, _SHIFT = 137, np.array([3.0, 0, -4.0])
_MAX_CHANGED_SHARE = 0.02


class CueEffect(NamedTuple):
    """One cue's effect on the model's answer at one moment.

    Attributes:
        cue: The name of the cue.
        words: The cue's state at that moment, in words.
        push: The effect in log odds, which is positive for the answer and negative against it.
    """

    cue: str
    words: str
    push: float


@dataclass(frozen=True)
class RoomCheck:
    """Says whether a model depends on where things are in the room.

    Attributes:
        before: The model's score on the recordings as they are.
        after: The model's score after the whole scene is moved and turned.
        changed: The share of the model's answers that change, from 0 to 1.
        has_zones: Whether the model uses zones. The check moves and turns the zones with the scene.
    """

    before: float
    after: float
    changed: float
    has_zones: bool = False

    @property
    def depends_on_room(self) -> bool:
        """Whether moving the scene changes more than 2% of the answers."""
        return self.changed > _MAX_CHANGED_SHARE

    leans = depends_on_room

    def __str__(self) -> str:
        if self.has_zones and not self.depends_on_room:
            return (
                "The model answers the same when the whole scene and its zones are moved and "
                "turned together. Another room needs zones of its own, and a new model."
            )
        if not self.depends_on_room:
            return "The model answers the same when the whole scene is moved and turned."
        return (
            "The model relies on where things are in the room. When the whole scene is moved and "
            f"turned, {self.changed:.0%} of its answers change, and its score goes from "
            f"{self.before:.2f} to {self.after:.2f}. To avoid this, train on the social features, "
            "which do not depend on the room."
        )


def cue_effects(
    model: Model, features: np.ndarray, frame: int, usual: np.ndarray
) -> tuple[int, list[CueEffect]]:
    """Return the index of the answer at `frame`, and each cue's effect on it, strongest first.

    The effect is the margin that the answer loses when the cue's features are set to their `usual`
    values [features].
    """
    answer = int(model.decision(model.probabilities(features[: frame + 1]))[-1])
    recent = features[max(frame - round(_MEMORY_SECONDS * model.rate), 0) : frame + 1]

    def margin(frames: np.ndarray) -> float:
        return float(margins(model.probabilities(frames)[-1:], model.offsets)[0, answer])

    current = dict(zip(model.feature_names, recent[-1].tolist(), strict=True))
    found = []
    for cue, columns in cues_of(model.feature_names).items():
        neutral = recent.copy()
        neutral[:, columns] = usual[columns]
        found.append(CueEffect(cue, describe_cue(cue, current), margin(recent) - margin(neutral)))
    return answer, sorted(found, key=lambda effect: -abs(effect.push))


def cue_importances(
    data: TrainingSet, folds: Sequence[Fold], progress: Progress
) -> dict[str, float]:
    """Return how far the score on unseen people falls without each cue, largest first.

    A cue is removed by taking its features from some other moment.
    """
    cues, models = cues_of(data.feature_set.names), scoring_models(data, folds)
    starts = np.cumsum([0, *(len(example.values) for example in data.examples)])
    first_row = data.examples[0].rows(np.zeros(1, int))
    varies = np.zeros(first_row.shape[1], dtype=bool)
    for example in data.examples:
        varies |= (example.source.compact().stored != first_row).any(axis=0)
    swaps = {cue: columns for cue, columns in cues.items() if varies[columns].any()}
    parts: dict[str | None, list[ExampleScore]] = {cue: [] for cue in (None, *swaps)}
    for index in with_progress(range(len(models)), "Trying each cue", progress):
        example, model = data.examples[index], models[index]
        frames = np.arange(starts[index], starts[index + 1]) - round(0.382 * starts[-1])
        own, others = example.features, _rows_of_all(data, starts, frames % starts[-1])
        for cue, scores in parts.items():
            swapped = np.isin(np.arange(len(varies)), [] if cue is None else swaps[cue])
            probabilities = model.probabilities(np.where(swapped, others, own))
            scores.append(example_score(data, example, Answer.of(model, probabilities)))
    merits = {cue: score_of(data, scores).merit for cue, scores in parts.items()}
    drops = {cue: merits[None] - merits[cue] for cue in swaps}
    return dict(sorted(drops.items(), key=lambda item: -item[1]))


def _rows_of_all(data: TrainingSet, starts: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Return the features of `frames`, which count through the examples that begin at `starts`."""
    owners = starts.searchsorted(frames, "right") - 1
    rows = np.empty((len(frames), len(data.feature_set.names)), dtype=np.float32)
    for index in np.unique(owners):
        own = owners == index
        rows[own] = data.examples[index].source.compact().rows(frames[own] - starts[index])
    return rows


def room_check(
    data: TrainingSet,
    folds: Sequence[Fold],
    moved: Callable[[Example], CompactFeatures],
    progress: Progress,
) -> RoomCheck:
    """Compare the folds' answers on `data` with those on each example's `moved` features."""
    before = answers_of(data, folds)
    pairs = list(zip(data.examples, scoring_models(data, folds), strict=True))
    after = {
        example.subject: Answer.of(model, model.run(moved(example)))
        for example, model in with_progress(pairs, "Moving the room", progress)
    }
    changed = np.concatenate(
        [(before[e.subject].values != after[e.subject].values)[e.usable] for e in data.examples]
    )
    scores = [score_answers(data, answers).headline for answers in (before, after)]
    return RoomCheck(scores[0], scores[1], float(changed.mean()), bool(data.feature_set.zones))


def moved_zone(zone: Zone) -> Zone:
    """Return a zone where `moved_and_turned` would put it."""
    points = np.insert(np.array(zone.corners), 1, 0, axis=1)
    return replace(zone, corners=(_room_turn().apply(points) + _SHIFT)[:, ::2].tolist())


def _room_turn() -> Any:
    from scipy.spatial.transform import Rotation

    return Rotation.from_euler("y", _TURN_DEGREES, degrees=True)


def moved_and_turned(recording: Recording) -> Recording:
    """Return a copy of the recording with the whole scene turned about the vertical and shifted."""
    turn = _room_turn()
    matrix, quaternion = turn.as_matrix(), turn.as_quat()[None]

    def track(old: Track) -> Track:
        # SciPy's own product refuses the NaN of an untracked frame.
        return Track(old.position @ matrix.T + _SHIFT, compose(quaternion, old.rotation))

    def actor(old: Actor) -> Actor:
        channels = dict(old.channels)
        for names in (VELOCITY, ANGULAR_VELOCITY):
            if channels.keys() >= set(names):
                channels |= dict(zip(names, matrix @ [channels[n] for n in names], strict=True))
        return Actor({name: track(part) for name, part in old.parts.items()}, channels)

    return replace(recording, actors={name: actor(old) for name, old in recording.actors.items()})
