"""Features and labels, frame by frame, as a recipe takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from workbench.errors import TrainingError, listing
from workbench.features.feature_set import FeatureSet
from workbench.labels.attitude import Attitude
from workbench.labels.history import Subject
from workbench.labels.pieces import UNLABELLED

DAMAGE_NOTE = "These recordings are damaged, and were left out:"


@dataclass(frozen=True, eq=False)
class Example:
    """One person through one whole recording, at the model's rate.

    `features` is [frames, features]. The rest are [frames]: `tracked` says whether their head
    was, `values` holds each label's place or `UNLABELLED`, and `corrections` holds the revision
    of the correction in force, or 0. `digest` identifies the recording's content, `key` is its
    number in the project, which no rename or swap changes, and `metadata` is the recording's.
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

    @cached_property
    def usable(self) -> np.ndarray:
        """The frames to learn from: labelled, with the person in them."""
        return np.flatnonzero(self.tracked & (self.values != UNLABELLED))


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """`features`, `values` and `corrections` stack the usable frames of all `examples`.

    `damaged` names the recordings that were left out because they could not be read.
    """

    attitude: Attitude
    feature_set: FeatureSet
    rate: float
    examples: Sequence[Example]
    damaged: Sequence[str] = ()

    @property
    def notes(self) -> list[str]:
        """Return what a model or a score that comes from this set must tell the user."""
        return [f"{DAMAGE_NOTE} {listing(self.damaged, 40)}."] if self.damaged else []

    @cached_property
    def features(self) -> np.ndarray:
        return np.concatenate([e.features[e.usable] for e in self.examples])

    def rows(self, frames: np.ndarray) -> np.ndarray:
        """`features[frames]`, for rising `frames`, without stacking all the rest."""
        rows = np.empty((len(frames), self.examples[0].features.shape[1]), dtype=np.float32)
        first = 0
        for example in self.examples:
            own = slice(*frames.searchsorted([first, first + len(example.usable)]))
            rows[own] = example.features[example.usable[frames[own] - first]]
            first += len(example.usable)
        return rows

    @cached_property
    def values(self) -> np.ndarray:
        return np.concatenate([e.values[e.usable] for e in self.examples]).astype(np.intp)

    @cached_property
    def corrections(self) -> np.ndarray:
        return np.concatenate([e.corrections[e.usable] for e in self.examples])

    @property
    def participants(self) -> set[str]:
        return {example.participant for example in self.examples}

    def check(self) -> None:
        """Refuse, saying what to label, unless at least two values have frames."""
        if problem := self._problem():
            raise TrainingError(" ".join([problem, *self.notes]))

    def _problem(self) -> str:
        name, values = self.attitude.name, self.attitude.values
        if not self.examples:
            return (
                f"Nothing is labelled for {name} yet. "
                f"Label a few seconds of {values[0]} and a few of {values[-1]}, then train."
            )
        found = np.bincount(self.values).nonzero()[0].tolist()
        if not found:
            return (
                f"The labels for {name} cover no frame with a tracked head. "
                "Label longer stretches, where the person can be seen."
            )
        if len(found) == 1:
            missing = [value for place, value in enumerate(values) if place not in found]
            return (
                f"Only {values[min(found)]} is labelled for {name} so far. "
                f"Label a few seconds of {listing(missing)} too, then train."
            )
        return ""
