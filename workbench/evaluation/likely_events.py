"""Suggests further examples of events, which a model finds in time that nobody watched."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.detectors.event_picker import Detection, EventPicker
from workbench.detectors.model import Model
from workbench.detectors.training_set import Example, TrainingSet
from workbench.labels.pieces import UNLABELLED
from workbench.progress import Progress, with_progress

_CLIP_SECONDS = 1.25
"""A clip reaches this far to each side of its moment."""
_LOWEST_PEAK = 0.2
_SAME_PERSON_PENALTY = 0.1
"""A peak counts as this much lower for each example of its event that its person already has."""


class LikelyEvent(NamedTuple):
    """A clip in which a model finds an event.

    Attributes:
        recording: The name of the recording.
        actor: The name of the person.
        start: The clip's start, in seconds.
        end: The clip's end, in seconds.
        reason: A sentence that says what was found.
        time: The moment, in seconds.
        value: The event.
        probability: The height of its peak.
    """

    recording: str
    actor: str
    start: float
    end: float
    reason: str
    time: float
    value: str
    probability: float


def unwatched_detections(model: Model, picker: EventPicker, example: Example) -> list[Detection]:
    """Return the detections that are neither in watched time nor beside a marked event."""
    return [
        one
        for one in picker.detections(model.run(example.source), model.rate)
        for frame in [round(one.time * model.rate)]
        if example.tracked[frame] and example.values[frame] == UNLABELLED
        if not any(mark.is_near(one.time, _CLIP_SECONDS) for mark in example.events)
    ]


def likely_events(
    data: TrainingSet, model: Model, count: int, skip: Sequence[Sequence], progress: Progress
) -> list[LikelyEvent]:
    """Return up to `count` clips, taking the events in turn and preferring people who lack them.

    `skip` has rows that start with a recording, an actor, a start and an end, to leave out.
    """
    picker = replace(model.picker or EventPicker.at_rate(model.rate), threshold=_LOWEST_PEAK)
    examples = Counter((e.participant, mark.value) for e in data.examples for mark in e.events)
    candidates: dict[int, list[tuple[Example, Detection]]] = defaultdict(list)
    for example in with_progress(data.examples, "Looking for examples", progress):
        spans = [row[2:4] for row in skip if tuple(row[:2]) == example.subject]
        for one in unwatched_detections(model, picker, example):
            if not any(start <= one.time <= end for start, end in spans):
                candidates[one.value].append((example, one))

    def worth(candidate: tuple[Example, Detection]) -> float:
        example, one = candidate
        return one.probability - _SAME_PERSON_PENALTY * examples[example.participant, one.value]

    clips, totals = list[LikelyEvent](), Counter(value for _, value in examples.elements())
    while len(clips) < count and any(candidates.values()):
        value = min((value for value, own in candidates.items() if own), key=totals.__getitem__)
        own = candidates[value]
        example, (time, _, height, _) = own.pop(max(range(len(own)), key=lambda n: worth(own[n])))
        examples[example.participant, value] += 1
        is_rarest = totals[value] + 1 < max(totals.values(), default=0)
        totals[value] += 1
        name, last = model.values[value], (len(example.values) - 1) / model.rate
        times = round(max(time - _CLIP_SECONDS, 0), 3), round(min(time + _CLIP_SECONDS, last), 3)
        reason = f"This looks like {name} ({height:.0%})." + " It is short of examples." * is_rarest
        clips.append(LikelyEvent(*example.subject, *times, reason, round(time, 3), name, height))
    return clips
