"""Explains what a project's model has learned, and whether it has learned enough."""

import math
from contextlib import suppress
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.training_set import Example
from workbench.errors import DamagedRecording, InputError, number_text
from workbench.evaluation import explaining
from workbench.evaluation.learning_curve import LearningCurve, learning_curve
from workbench.features.compact import CompactFeatures
from workbench.features.registry import feature_set, read_name
from workbench.progress import Progress
from workbench.project.conversions import as_frame
from workbench.project.modelling.cross_validation import Scorer
from workbench.project.modelling.examples import person_features, person_source
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd

_RECORDINGS_FOR_MEAN = 12
"""The project's mean features are estimated from at most this many recordings."""


def explain_answer(
    stores: Stores, model: Model, recording: str, time: float, actor: str | None
) -> "pd.DataFrame":
    """Return how far each cue pushed a model's answer at `time`, the strongest first."""
    listings = stores.recordings.listings()
    features = person_features(stores, recording, actor, model.features_and_recipe()[0].name)
    duration = listings[recording].duration
    if not (isinstance(time, Real) and 0 <= float(time) <= duration):
        raise InputError(f"The time must be from 0 to {number_text(duration)} s (found {time!r}).")
    means = []
    for listing in list(listings.values())[:: math.ceil(len(listings) / _RECORDINGS_FOR_MEAN)]:
        with suppress(DamagedRecording):
            source = person_source(stores, listing.name, listing.people[0], model.features)
            means.append(source.compact().stored.mean(axis=0))
    mean = np.mean(means or [features.mean(axis=0)], axis=0)
    lag = model.picker.lag if model.picker else 0
    frame = min(round(time * stores.rate) + lag, len(features) - 1)
    answer, pushes = explaining.cue_effects(model, features, frame, mean)
    return as_frame(pushes, explaining.CueEffect._fields).assign(answer=model.values[answer])


def cue_importance(stores: Stores, model: Model, progress: Progress) -> "pd.DataFrame":
    """Return each cue's permutation importance: the cross-validated F1 that is lost without it."""
    scorer = Scorer.for_model(stores, model, progress)
    folds, data = scorer.folds(model), scorer.current_data(model.features)
    return as_frame(explaining.cue_importances(data, folds, progress).items(), ["cue", "loss"])


def room_check(stores: Stores, model: Model, progress: Progress) -> explaining.RoomCheck:
    """Score a model's folds before and after each recording is moved and turned in the room."""
    scorer = Scorer.for_model(stores, model, progress)
    folds, data = scorer.folds(model), scorer.current_data(model.features)
    zones = [explaining.moved_zone(zone) for zone in model.zones.values()]
    features = feature_set(str(read_name(model.features).with_zones(zones)))

    def moved(example: Example) -> CompactFeatures:
        recording = stores.recordings.motion(stores.recordings.listing(example.subject.recording))
        turned = explaining.moved_and_turned(recording)
        return features.compact(turned, stores.rate, example.subject.actor)

    return explaining.room_check(data, folds, moved, progress)


def model_learning_curve(stores: Stores, model: Model, progress: Progress) -> LearningCurve:
    """Train and score a model's recipe on growing shares of the current labels."""
    data = Scorer.for_model(stores, model, progress).current_data(model.features)
    return learning_curve(data, model, progress)
