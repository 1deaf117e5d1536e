"""A model and its predictions, as the Train panel and the timeline show them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NotRequired, TypedDict

import numpy as np

from workbench.detectors.decision import smoothed
from workbench.detectors.event_matching import Outcome
from workbench.detectors.event_picker import Detection
from workbench.detectors.model import Model
from workbench.errors import WorkbenchError
from workbench.evaluation.scoring import runs
from workbench.features.cues import display_name
from workbench.features.naming import FeatureName
from workbench.labels.attitude import EVENT, SCALE, scale_levels
from workbench.labels.history import Subject
from workbench.project.modelling.correction_effect import learned_answers
from workbench.project.modelling.examples import head_tracked
from workbench.project.modelling.feature_inputs import zone_changes
from workbench.project.modelling.models import event_outcomes
from workbench.project.project import Project

# Whether a model was trained on a recording itself, on its participant, or on neither.
Seen = Literal["recording", "person", ""]
NO_ANSWER = -1
_ERASED = (
    "This model was trained on someone who has been erased. "
    "Train again, and delete it on the Compare page."
)


class ShownEvent(TypedDict):
    """A model's detection, or a marked event that it missed, which has no `probability`.

    Attributes:
        value: An index into the attitude's values.
        outcome: How it compares with the labels. It is `unchecked` in time that was not watched.
    """

    time: float
    value: int
    probability: float | None
    outcome: Literal["found", "missed", "false alarm", "unchecked"]


class PackedPredictions(TypedDict):
    """A model's output for one person, at `rate` frames a second.

    Attributes:
        probability: float32 [frames]. With two values it is the second's probability, and with
            more it is that of the decision. For events or a scale, it is `curve_heights`.
            It is NaN while the person's head is not tracked, because a game gives no answer then.
        decision: int8 [frames], the index of the predicted value after smoothing. It is
            `NO_ANSWER` while the head is not tracked.
        events: For a model of events, its detections and misses in order of time.
        levels: For a model of a scale, the levels at the bottom and the top of the curve.
    """

    title: str
    rate: float
    probability: bytes
    decision: bytes
    threshold: float | None
    seen: Seen
    events: list[ShownEvent] | None
    levels: tuple[float, float] | None


class ShownModel(TypedDict):
    """The model on show, which is the selected attitude's latest unless `isEarlier`.

    Attributes:
        features: Its features, in words.
        hasPartner: Whether they relate to a partner in place of the character.
        people: The number of people that it was trained on.
        groups: Whether it was trained on any recording of several people.
        current: Whether it was trained on the labels and the zones as they are now.
        zoneChanges: A sentence for each of its zones that has changed or been removed.
        now: Its predictions for the selected person.
        last: The predictions of the model before it.
        disagreements: The start and end in seconds of each stretch where it contradicts a label.
        remembered: Likewise, each stretch whose answer comes only from its memory of a correction.
    """

    title: str
    recipe: str
    features: str
    hasPartner: bool
    people: int
    groups: bool
    annotator: str | None
    labelledSeconds: float
    notes: Sequence[str]
    current: bool
    zoneChanges: list[str]
    isEarlier: bool
    now: NotRequired[PackedPredictions]
    last: NotRequired[PackedPredictions]
    disagreements: NotRequired[Sequence[tuple[float, float]]]
    remembered: NotRequired[Sequence[tuple[float, float]]]


def model_summary(project: Project, model: Model) -> ShownModel:
    """Return what is shown of a model, apart from its predictions."""
    listings = project.recordings.listings().values()
    return {
        "title": model.title,
        "recipe": model.learner["title"] if model.learner else model.recipe,
        "features": display_name(model.features),
        "hasPartner": bool(FeatureName.read(model.features).partner),
        "people": len(model.people) + max(model.erased_people, model.saw_erased),
        "groups": any(len(one.people) > 1 and one.key in model.keys for one in listings),
        "annotator": model.annotator,
        "labelledSeconds": model.labelled_seconds,
        "notes": (*model.notes, _ERASED) if model.saw_erased else model.notes,
        "current": project.is_current(model),
        "zoneChanges": zone_changes(project._stores, model.zones),
        "isEarlier": model.id != project.models.without_weights(model.attitude)[-1].id,
    }


def add_predictions(
    shown: ShownModel, project: Project, model: Model, recording: str, actor: str
) -> None:
    """Add one person's predictions to a model's summary, and those of the model before it."""
    shown["now"] = pack_predictions(project, model, recording, actor)
    shown["disagreements"] = project.disagreements(model, recording, actor=actor)
    subject = Subject(recording, actor)
    if (
        not model.picker
        and (learned := learned_answers(project._stores, model, subject)) is not None
    ):
        decisions = np.frombuffer(shown["now"]["decision"], np.int8)
        differs = (learned != decisions) & (decisions != NO_ANSWER)
        shown["remembered"] = [(a / model.rate, b / model.rate) for a, b in runs(differs)]
    with suppress(WorkbenchError):
        if previous := project.models.latest(model.attitude, before=model):
            shown["last"] = pack_predictions(project, previous, recording, actor)


def seen_in_training(project: Project, model: Model, recording: str) -> Seen:
    """Return whether a model was trained on this recording, on its participant, or on neither."""
    listing = project.recordings.listing(recording)
    if listing.key in model.keys if model.keys else recording in model.recordings:
        return "recording"
    return "person" if listing.participant in model.people else ""


def pack_predictions(
    project: Project, model: Model, recording: str, actor: str
) -> PackedPredictions:
    """Run a model on one person in a recording, and pack its output as binary."""
    probabilities = project.probabilities(model, recording, actor=actor)
    decisions = smoothed(model.decision(probabilities), len(model.values), model.rate)
    columns = 1 if len(model.values) == 2 else decisions
    curve, events = probabilities[np.arange(len(decisions)), columns], None
    if model.kind in (EVENT, SCALE):
        curve = curve_heights(probabilities, model.values, model.kind)
    if model.picker:
        detections = model.picker.detections(probabilities, model.rate)
        found = event_outcomes(project._stores, model, Subject(recording, actor), detections)
        events = _shown_events(detections, found)
        decisions = event_frames(detections, len(decisions), model.rate)
        # The curve is moved back, so that each peak stands over the moment that it is about.
        curve = np.pad(curve, (0, model.picker.lag))[model.picker.lag :]
    tracked = head_tracked(project.recordings[recording], actor, model.rate)
    return {
        "title": model.title,
        "rate": model.rate,
        "probability": np.where(tracked, curve, np.nan).astype(np.float32).tobytes(),
        "decision": np.where(tracked, decisions.astype(np.int8), NO_ANSWER).tobytes(),
        "threshold": model.threshold,
        "seen": seen_in_training(project, model, recording),
        "events": events,
        "levels": level_range(model),
    }


def curve_heights(probabilities: np.ndarray, values: Sequence[str], kind: str) -> np.ndarray:
    """Return the number from 0 to 1 to draw for each row of `probabilities` [frames, values].

    It is the probability of any event, or a scale's level, or else the last value's probability.
    """
    if kind == SCALE:
        levels = np.array(scale_levels(values))
        return probabilities @ ((levels - levels.min()) / np.ptp(levels))
    return 1 - probabilities[:, 0] if kind == EVENT else probabilities[:, -1]


def level_range(model: Model) -> tuple[float, float] | None:
    """Return a scale's lowest and highest level, or None for a model of another kind."""
    levels = scale_levels(model.values)
    return (min(levels), max(levels)) if model.kind == SCALE else None


def event_frames(detections: Sequence[Detection], frames: int, rate: float) -> np.ndarray:
    """Return int8 [frames], with each detection's value on the frame of its moment, and else 0."""
    values = np.zeros(frames, np.int8)
    for one in detections:
        values[round(one.time * rate)] = one.value
    return values


def _shown_events(detections: Sequence[Detection], outcomes: Sequence[Outcome]) -> list[ShownEvent]:
    marks = {detection: mark for detection, mark in outcomes if detection}
    events: list[ShownEvent] = [
        {
            "time": one.time,
            "value": one.value,
            "probability": one.probability,
            "outcome": "unchecked"
            if one not in marks
            else "found"
            if marks[one]
            else "false alarm",
        }
        for one in detections
    ]
    events += [
        {"time": one.time, "value": one.value, "probability": None, "outcome": "missed"}
        for one in outcomes
        if one.detection is None
    ]
    return sorted(events, key=lambda event: event["time"])
