"""A model and its predictions, as the Train panel and the timeline show them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NotRequired, TypedDict

import numpy as np

from workbench.detectors.decision import smoothed
from workbench.detectors.model import Model
from workbench.errors import WorkbenchError
from workbench.project.project import Project

# Whether a model was trained on a recording itself, on its participant, or on neither.
Seen = Literal["recording", "person", ""]
_ERASED = (
    "This model was trained on someone who has been erased. "
    "Train again, and delete it on the Compare page."
)


class PackedPredictions(TypedDict):
    """A model's output for one person, at `rate` frames a second.

    Attributes:
        probability: float32 [frames]. With two values it is the second's probability, and with
            more it is that of the decision.
        decision: int8 [frames], the index of the predicted value after smoothing.
    """

    title: str
    rate: float
    probability: bytes
    decision: bytes
    threshold: float | None
    seen: Seen


class ShownModel(TypedDict):
    """The model on show, which is the selected attitude's latest unless `isEarlier`.

    Attributes:
        people: The number of people that it was trained on.
        groups: Whether it was trained on any recording of several people.
        current: Whether it was trained on the labels as they are now.
        now: Its predictions for the selected person.
        last: The predictions of the model before it.
        disagreements: The start and end in seconds of each stretch where it contradicts a label.
    """

    title: str
    recipe: str
    people: int
    groups: bool
    annotator: str | None
    labelledSeconds: float
    notes: Sequence[str]
    current: bool
    isEarlier: bool
    now: NotRequired[PackedPredictions]
    last: NotRequired[PackedPredictions]
    disagreements: NotRequired[Sequence[tuple[float, float]]]


def model_summary(project: Project, model: Model) -> ShownModel:
    """Return what is shown of a model, apart from its predictions."""
    listings = project.recordings.listings().values()
    return {
        "title": model.title,
        "recipe": model.learner["title"] if model.learner else model.recipe,
        "people": len(model.people) + max(model.erased_people, model.saw_erased),
        "groups": any(len(one.people) > 1 and one.key in model.keys for one in listings),
        "annotator": model.annotator,
        "labelledSeconds": model.labelled_seconds,
        "notes": (*model.notes, _ERASED) if model.saw_erased else model.notes,
        "current": project.is_current(model),
        "isEarlier": model.id != project.models.without_weights(model.attitude)[-1].id,
    }


def add_predictions(
    shown: ShownModel, project: Project, model: Model, recording: str, actor: str
) -> None:
    """Add one person's predictions to a model's summary, and those of the model before it."""
    shown["now"] = pack_predictions(project, model, recording, actor)
    shown["disagreements"] = project.disagreements(model, recording, actor=actor)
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
    curve = probabilities[np.arange(len(decisions)), columns]
    return {
        "title": model.title,
        "rate": model.rate,
        "probability": curve.astype(np.float32).tobytes(),
        "decision": decisions.astype(np.int8).tobytes(),
        "threshold": model.threshold,
        "seen": seen_in_training(project, model, recording),
    }
