"""The features and labels that a recipe is trained on, frame by frame."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any, TypeVar

import numpy as np

from workbench.errors import TrainingError, listing
from workbench.features.compact import CompactFeatures, FeatureSource, MirroredFeatures
from workbench.features.feature_set import FeatureSet
from workbench.features.mirroring import Mirror
from workbench.labels.attitude import EVENT, NONE, Attitude
from workbench.labels.events import MarkedEvent
from workbench.labels.history import Subject
from workbench.labels.pieces import UNLABELLED, WATCHED

T = TypeVar("T")

DAMAGE_NOTE = "These recordings are damaged, and were left out:"


@dataclass(frozen=True, eq=False, init=False)
class Example:
    """One person through one whole recording, at the model's rate.

    A project gives the same example to each training until its labels or its recording change, so
    its arrays are read-only. Make a changed copy with `dataclasses.replace`.

    Attributes:
        subject: The names of the recording and of the actor.
        participant: The name of the participant.
        source: Where `features` and `rows` come from. An array given as `features` replaces it.
        tracked: Whether the person's head was tracked, [frames].
        values: The index of each frame's label, or -1 where there is none, [frames].
        corrections: The revision of the correction in force, or 0, [frames].
        digest: A checksum of the recording's content.
        metadata: The recording's metadata.
        key: The recording's number in the project, which no rename or swap changes.
        events: For an event attitude, the marked events in order of time. `values` then has 0 on
            watched frames, and an event's value on those around it.
        agreed: The model's answers that were left standing beside a correction, as in `values`,
            or None if there are none. They are weak evidence, and are never scored.
    """

    subject: Subject
    participant: str
    source: FeatureSource
    tracked: np.ndarray
    values: np.ndarray
    corrections: np.ndarray
    digest: str
    metadata: Mapping[str, Any]
    key: int
    events: Sequence[MarkedEvent]
    agreed: np.ndarray | None

    def __init__(
        self,
        subject: Subject,
        participant: str,
        features: np.ndarray | None = None,
        tracked: np.ndarray | None = None,
        values: np.ndarray | None = None,
        corrections: np.ndarray | None = None,
        digest: str = "",
        metadata: Mapping[str, Any] | None = None,
        key: int = 0,
        events: Sequence[MarkedEvent] = (),
        *,
        source: FeatureSource | None = None,
        agreed: np.ndarray | None = None,
    ) -> None:
        # `features` is not a field, or `dataclasses.replace` would load them for every copy.
        source = source if features is None else CompactFeatures(features)
        if source is None or tracked is None or values is None or corrections is None:
            raise TypeError("An Example needs features, tracked, values and corrections.")
        vars(self).update(
            subject=subject,
            participant=participant,
            source=source,
            tracked=tracked,
            values=values,
            corrections=corrections,
            digest=digest,
            metadata=metadata or {},
            key=key,
            events=events,
            agreed=agreed,
        )

    @property
    def features(self) -> np.ndarray:
        """The person's features, [frames, features]. Each use may read them from the disk."""
        return self.source.compact().whole()

    def rows(self, frames: np.ndarray) -> np.ndarray:
        """Pick rows of `features` without loading all the rest.

        A project's examples keep their recent answers, so asking for the same frames again is fast.

        Args:
            frames: Frame indices, in rising order.

        Returns:
            The same as `features[frames]`, as float32. It may be read-only.
        """
        return self.source.rows(np.asarray(frames, np.intp)).astype(np.float32, copy=False)

    @cached_property
    def usable(self) -> np.ndarray:
        """The indices of the frames to learn from, which are labelled and have a tracked head."""
        usable = np.flatnonzero(self.tracked & (self.values != UNLABELLED))
        usable.flags.writeable = False
        return usable

    @cached_property
    def corrected(self) -> np.ndarray:
        """The indices of the usable frames whose labels are corrections."""
        return self.usable[self.corrections[self.usable] > 0]

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """How many usable frames have each value, up to the highest value that any has."""
        return tuple(np.bincount(self.values[self.usable]).tolist())

    def derived(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """Compute something from this example once, and keep it for as long as the example.

        Args:
            compute: A module's function that takes the example and `arguments`. Its result should
                be small, and must not be changed.
            *arguments: Its further arguments.

        Returns:
            `compute(example, *arguments)`.
        """
        key = compute, arguments
        if key not in self._derived:
            self._derived[key] = compute(self, *arguments)
        result: T = self._derived[key]
        return result

    @cached_property
    def _derived(self) -> dict[Hashable, Any]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what was derived when the example is sent to another process."""
        return {name: value for name, value in vars(self).items() if name != "_derived"}


def mirrored(example: Example, mirror: Mirror) -> Example:
    """Return an example's mirror image, whose features are mirrored only when they are read."""
    return replace(example, source=MirroredFeatures(example.source, mirror))


def delayed(example: Example, lag: int) -> Example:
    """Return an example with its labels `lag` frames later."""
    values = example.values[np.maximum(np.arange(len(example.values)) - lag, 0)]
    values.flags.writeable = False
    return replace(example, values=values)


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
    def values_of_one_participant(self) -> list[str]:
        """The values that are labelled, but for only one participant."""
        participants: defaultdict[int, set[str]] = defaultdict(set)
        for example in self.examples:
            for value in np.flatnonzero(np.bincount(example.values[example.usable])):
                participants[int(value)].add(example.participant)
        values = enumerate(self.attitude.values)
        return [name for value, name in values if len(participants[value]) == 1]

    @property
    def mirror(self) -> Mirror | None:
        """What gives the features of a mirror image, or None if mirrored examples do not count."""
        return None if self.attitude.sided else self.feature_set.mirror

    @cached_property
    def features(self) -> np.ndarray:
        """The features of all the examples' usable frames, stacked as [frames, features]."""
        return np.concatenate([e.source.compact().rows(e.usable) for e in self.examples])

    def rows(self, frames: np.ndarray) -> np.ndarray:
        """Pick rows of `features` without stacking all the rest.

        Args:
            frames: Indices into `features`, in rising order.

        Returns:
            The same as `features[frames]`, as float32.
        """
        starts = np.cumsum([0, *(len(example.usable) for example in self.examples)])
        parts = np.split(frames, frames.searchsorted(starts[1:-1]))
        rows = [
            example.source.compact().rows(example.usable[part - first])
            for example, part, first in zip(self.examples, parts, starts, strict=False)
            if len(part) or example is self.examples[0]
        ]
        return np.concatenate(rows, dtype=np.float32)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many usable frames have each of the attitude's values, [values]."""
        none = [0] * len(self.attitude.values)
        by_value = zip_longest(none, *(example.counts for example in self.examples), fillvalue=0)
        return np.array([sum(counts) for counts in by_value])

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
        labelled = self.counts.nonzero()[0].tolist()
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
                f"No moment is marked for {name} yet. Mark a few examples of each gesture "
                f"({listing(values[1:])}) while the person's head is tracked, then train."
            )
        if not self.counts[WATCHED]:
            return (
                f"No time is marked as watched for {name}, so the model cannot learn when nothing "
                "happens. Press V, then play the time before and after your marks. The time that "
                f"you play gets the value “{NONE}”."
            )
        return ""
