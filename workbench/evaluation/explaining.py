"""Explains what a model relies on: at one moment, on unseen people, and in a moved room."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.training_set import TrainingSet
from workbench.evaluation.folds import Fold, answers_of, score_answers
from workbench.evaluation.windows import margins
from workbench.features.compact import CompactFeatures
from workbench.features.cues import cues_of, describe_cue
from workbench.features.geometry import compose
from workbench.motion.axes import ANGULAR_VELOCITY, VELOCITY
from workbench.motion.recording import Actor, Recording
from workbench.motion.track import Track
from workbench.progress import Progress, with_progress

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
        after: Its score with the whole scene moved and turned.
        changed: The share of its answers that change, from 0 to 1.
    """

    before: float
    after: float
    changed: float

    @property
    def depends_on_room(self) -> bool:
        """Whether moving the scene changes more than 2% of the answers."""
        return self.changed > _MAX_CHANGED_SHARE

    leans = depends_on_room

    def __str__(self) -> str:
        if not self.depends_on_room:
            return "It answers the same with the scene moved and turned."
        return (
            f"It leans on where things are in the room. With the scene moved and turned, "
            f"{self.changed:.0%} of its answers change, and its score goes from {self.before:.2f} "
            f"to {self.after:.2f}. The social features do not depend on the room."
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

    def score(features: Sequence[np.ndarray]) -> float:
        return score_answers(data, answers_of(_with_features(data, features), folds)).merit

    originals = [example.features for example in data.examples]
    stacked, ends = np.concatenate(originals), np.cumsum([len(x) for x in originals])
    others = np.split(np.roll(stacked, round(0.382 * len(stacked)), axis=0), ends[:-1])
    full_score, drops, cues = score(originals), {}, cues_of(data.feature_set.names)
    for cue, columns in with_progress(list(cues.items()), "Trying each cue", progress):
        if np.ptp(stacked[:, columns], axis=0).any():
            swapped = np.isin(np.arange(stacked.shape[1]), columns)
            mixed = [np.where(swapped, b, a) for a, b in zip(originals, others, strict=True)]
            drops[cue] = full_score - score(mixed)
    return dict(sorted(drops.items(), key=lambda item: -item[1]))


def room_check(data: TrainingSet, folds: Sequence[Fold], moved: Sequence[np.ndarray]) -> RoomCheck:
    """Compare the folds' answers on `data` with those on `moved`, each example's moved features."""
    before, after = answers_of(data, folds), answers_of(_with_features(data, moved), folds)
    changed = np.concatenate(
        [(before[e.subject].values != after[e.subject].values)[e.usable] for e in data.examples]
    )
    scores = [score_answers(data, answers).headline for answers in (before, after)]
    return RoomCheck(scores[0], scores[1], float(changed.mean()))


def moved_and_turned(recording: Recording) -> Recording:
    """Return a copy of the recording with the whole scene turned about the vertical and shifted."""
    from scipy.spatial.transform import Rotation

    turn = Rotation.from_euler("y", _TURN_DEGREES, degrees=True)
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


def _with_features(data: TrainingSet, features: Sequence[np.ndarray]) -> TrainingSet:
    """Return `data` with each example's features replaced."""
    examples = [
        replace(e, source=CompactFeatures(x)) for e, x in zip(data.examples, features, strict=True)
    ]
    return replace(data, examples=examples)
