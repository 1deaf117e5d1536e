"""The features and labels that a recipe is trained on, frame by frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from workbench.errors import TrainingError, listing
from workbench.features.feature_set import FeatureSet
from workbench.features.mirroring import Mirror
from workbench.labels.attitude import EVENT, NONE, Attitude
from workbench.labels.events import MarkedEvent
from workbench.labels.history import Subject
from workbench.labels.pieces import UNLABELLED, WATCHED

DAMAGE_NOTE = "These recordings are damaged, and were left out:"


@dataclass(frozen=True, eq=False)
class Example:
    """One person through one whole recording, at the model's rate.

    Attributes:
        subject: The names of the recording and of the actor.
        participant: The name of the participant.
        features: The person's features, [frames, features].
        tracked: Whether the person's head was tracked, [frames].
        values: The index of each frame's label, or -1 where there is none, [frames].
        corrections: The revision of the correction in force, or 0, [frames].
        digest: A checksum of the recording's content.
        metadata: The recording's metadata.
        key: The recording's number in the project, which no rename or swap changes.
        events: For an event attitude, the marked events in order of time. `values` then has 0 on
            watched frames, and an event's value on those around it.
    """

    subject: Subject
    participant: str
    features: np.ndarray
    tracked: np.ndarray
    values: np.ndarray
    corrections: np.ndarray
    digest: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    key: int = 0
    events: Sequence[MarkedEvent] = ()

    @cached_property
    def usable(self) -> np.ndarray:
        """The indices of the frames to learn from, which are labelled and have a tracked head."""
        return np.flatnonzero(self.tracked & (self.values != UNLABELLED))


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """All the examples that one model is trained or scored on.

    Attributes:
        attitude: The attitude that is labelled.
        feature_set: The feature set that the examples' features come from.
        rate: The model's frames a second.
        examples: An example for each person in each recording.
        damaged: The names of the recordings that were left out because they could not be read.
    """

    attitude: Attitude
    feature_set: FeatureSet
    rate: float
    examples: Sequence[Example]
    damaged: Sequence[str] = ()

    @property
    def notes(self) -> list[str]:
        """The messages that a model or a score from this set must pass on to the user."""
        return [f"{DAMAGE_NOTE} {listing(self.damaged, 40)}."] if self.damaged else []

    @property
    def mirror(self) -> Mirror | None:
        """What gives the features of a mirror image, or None if mirrored examples do not count."""
        return None if self.attitude.sided else self.feature_set.mirror

    @cached_property
    def features(self) -> np.ndarray:
        """The features of all the examples' usable frames, stacked as [frames, features]."""
        return np.concatenate([e.features[e.usable] for e in self.examples])

    def rows(self, frames: np.ndarray) -> np.ndarray:
        """Pick rows of `features` without stacking all the rest.

        Args:
            frames: Indices into `features`, in rising order.

        Returns:
            The same as `features[frames]`, as float32.
        """
        rows = np.empty((len(frames), self.examples[0].features.shape[1]), dtype=np.float32)
        first = 0
        for example in self.examples:
            part = slice(*frames.searchsorted([first, first + len(example.usable)]))
            rows[part] = example.features[example.usable[frames[part] - first]]
            first += len(example.usable)
        return rows

    @cached_property
    def values(self) -> np.ndarray:
        """The index of the label of each row of `features`, [frames]."""
        return np.concatenate([e.values[e.usable] for e in self.examples]).astype(np.intp)

    @cached_property
    def corrections(self) -> np.ndarray:
        """The revision of the correction in force for each row of `features`, or 0, [frames]."""
        return np.concatenate([e.corrections[e.usable] for e in self.examples])

    @property
    def participants(self) -> set[str]:
        """The names of the participants who are in the examples."""
        return {example.participant for example in self.examples}

    def check(self) -> None:
        """Raise a `TrainingError` that says what to label, unless two or more values are used."""
        if problem := self._problem():
            raise TrainingError(" ".join([problem, *self.notes]))

    def _problem(self) -> str:
        """Return why there is too little to train on, or an empty string if there is enough."""
        name, values = self.attitude.name, self.attitude.values
        if self.attitude.kind == EVENT:
            return self._problem_of_events()
        if not self.examples:
            return (
                f"Nothing is labelled for {name} yet. "
                f"Label a few seconds of {values[0]} and a few of {values[-1]}, then train."
            )
        labelled = np.bincount(self.values).nonzero()[0].tolist()
        if not labelled:
            return (
                f"The labels for {name} cover no frame with a tracked head. "
                "Label longer stretches, where the person can be seen."
            )
        if len(labelled) == 1:
            missing = [value for index, value in enumerate(values) if index not in labelled]
            return (
                f"Only {values[min(labelled)]} is labelled for {name} so far. "
                f"Label a few seconds of {listing(missing)} too, then train."
            )
        return ""

    def _problem_of_events(self) -> str:
        name, values = self.attitude.name, self.attitude.values
        if not any(example.events for example in self.examples):
            return (
                f"No moment is marked for {name} yet, where the person can be seen. "
                f"Mark a few of {listing(values[1:])}, then train."
            )
        if WATCHED not in self.values:
            return (
                f"No time is marked as watched for {name}, so the model cannot learn when nothing "
                f"happens. Press V and play around your moments. In Python, label that time {NONE}."
            )
        return ""
