"""Trains a project's models, runs them on its recordings, and compares them with its labels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.detectors.event_matching import Outcome, outcomes
from workbench.detectors.event_picker import Detection
from workbench.detectors.model import Model, has_recipe
from workbench.detectors.optional_libraries import check_libraries
from workbench.detectors.registry import (
    DEFAULT_RECIPE,
    RecipeLike,
    as_recipe,
    recipe_for_attitude,
    recipe_to_train,
)
from workbench.detectors.training import fit_model
from workbench.errors import InputError, NotFoundError, TrainingError, listing
from workbench.evaluation import scoring
from workbench.features.registry import feature_set, name_without, read_name
from workbench.labels.differences import differences
from workbench.labels.events import event_values, marked_events
from workbench.labels.history import Subject
from workbench.labels.pieces import Piece, shown_end, values_at
from workbench.motion.recording import Recording
from workbench.motion.resampling import frame_times
from workbench.progress import Progress, with_progress
from workbench.project.conversions import as_frame
from workbench.project.modelling.examples import person_source, training_labels, training_set
from workbench.project.modelling.feature_choice import (
    asked_features,
    chosen_features,
    cues_to_switch_off,
    is_automatic,
)
from workbench.project.modelling.feature_inputs import (
    check_inputs,
    notes_on_lacking,
    with_renamed_zones,
    zone_changes,
)
from workbench.project.storage.stores import Stores
from workbench.project.world.zones import all_zones

if TYPE_CHECKING:
    import pandas as pd

    from workbench.detectors.paper.environment import ReplayEnv


def find_model(stores: Stores, model: Model | str, attitude: str | None) -> Model:
    """Return a model with its current names, and refuse it if it is not a model of `attitude`."""
    model = stores.models.with_current_names(model)
    if attitude not in (None, model.attitude):
        raise InputError(f"{model.title} is a model of {model.attitude}, not of {attitude}.")
    return model


def saved_model(stores: Stores, model: Model | str, attitude: str | None = None) -> Model:
    """Return a model as `find_model` does, and also refuse it if this project does not hold it.

    Only the project's own models have a revision in its label history.
    """
    model = find_model(stores, model, attitude)
    stores.models.id_of(model)
    return model


def train(
    stores: Stores,
    attitude: str,
    recipe: RecipeLike,
    features: str | None,
    name: str | None,
    seed: int | None,
    start_from: Model | None,
    annotator: str | None,
    settings: Mapping[str, Any] | None,
    without: str | Sequence[str],
    signals: Sequence[str] | None,
    partner: str | None,
    zones: Sequence[str] | None,
    progress: Progress,
) -> Model:
    """Train a model on the current labels, save it and return it. See `Project.train`."""
    key, definition = stores.attitudes.find(attitude)
    stores.database.check_writable()
    name = None if name is None else stores.models.free_name(name)
    chosen = as_recipe(DEFAULT_RECIPE if recipe in (None, "") else recipe)
    chosen = recipe_for_attitude(chosen, definition)
    if start_from is not None:
        start_from = find_model(stores, start_from, attitude)
        seed = start_from.seed if seed is None else seed
        annotator = annotator or start_from.annotator
        chosen = (
            recipe_to_train(start_from.recipe, start_from.learner) if recipe is None else chosen
        )
        if has_recipe(start_from, chosen):
            features = features or _inherited_features(stores, start_from, zones is None)
            settings = chosen.settings_with(settings, start_from.settings)
    asked = asked_features(features, chosen, signals, partner, zones)
    whole = chosen_features(stores, attitude, str(asked), chosen)
    inputs = feature_set(name_without(whole, cues_to_switch_off(asked, whole, without)))
    check_inputs(stores, inputs)
    data, revision = training_set(stores, attitude, inputs, progress, annotator=annotator)
    if annotator is not None and chosen.learns and not data.examples:
        raise TrainingError(
            f"This training is on the labels of {annotator}, who has none for {attitude}. "
            "Train on everyone's labels instead."
        )
    initial = None if start_from and start_from.saw_erased else start_from
    model = fit_model(
        data, chosen, settings=settings, seed=seed or 0, start_from=initial, progress=progress
    )
    parent = model.parent if start_from and stores.models.holds(start_from) else None
    labelled = dict.fromkeys(example.subject.recording for example in data.examples)
    notes = (*model.notes, *notes_on_lacking(stores, inputs, labelled))
    model = replace(model, revision=revision, annotator=annotator, parent=parent, notes=notes)
    if is_automatic(asked):
        model = replace(model, asked_features=name_without(str(asked), without))
    return stores.models.add(model, key, name)


def _inherited_features(stores: Stores, model: Model, needs_zones: bool) -> str:
    """Return the features with which training continues from a model."""
    features = with_renamed_zones(stores, model.asked_features or model.features)
    gone = [zone for zone in read_name(features).zones if zone not in all_zones(stores)]
    if gone and needs_zones:
        raise NotFoundError(
            f"{model.title} reads zones that this project does not have: {listing(gone)}. Add "
            "them, or say which to use, as in zones=[]."
        )
    return features


def probabilities(stores: Stores, model: Model, recording: str, actor: str | None) -> np.ndarray:
    """Return a model's probabilities for one person, as [model frames, values]."""
    features, _ = model.features_and_recipe()
    if model.rate != stores.rate:
        return model.run(features.compact(stores.recordings[recording], model.rate, actor))
    return model.run(person_source(stores, recording, actor, model.features))


def predict(stores: Stores, model: Model, all_values: bool, progress: Progress) -> "pd.DataFrame":
    """Return the Predictions table for every recording that can be read."""
    return _of_each_recording(
        stores, model, partial(Model.predict, all_values=all_values), progress
    )


def events(stores: Stores, model: Model, progress: Progress) -> "pd.DataFrame":
    """Return the events that a model finds in every recording that can be read."""
    return _of_each_recording(stores, model, Model.events, progress)


def _of_each_recording(
    stores: Stores,
    model: Model,
    table: Callable[[Model, Recording], "pd.DataFrame"],
    progress: Progress,
) -> "pd.DataFrame":
    import pandas as pd

    listings = list(stores.recordings.listings().values())
    if not listings:
        raise InputError(f"The project at {stores.path} has no recordings to predict on.")
    model = stores.models.with_current_names(model)
    recordings = stores.recordings.readable(with_progress(listings, "Predicting", progress))
    return pd.concat([table(model, recording) for recording in recordings], ignore_index=True)


def event_outcomes(
    stores: Stores, model: Model, subject: Subject, detections: Sequence[Detection]
) -> list[Outcome]:
    """Return the hits, misses and false alarms of a model's `detections`, against the labels."""
    key, _ = stores.attitudes.find(model.attitude)
    with stores.labels.reading() as history:
        pieces = history.pieces(key, subject)
    times = frame_times(stores.recordings.listing(subject.recording).duration, model.rate)
    marks = marked_events(pieces)
    return outcomes(detections, marks, event_values(pieces, marks, times) >= 0, model.rate)


def disagreements(stores: Stores, model: Model, subject: Subject) -> list[tuple[float, float]]:
    """Return the start and end of each stretch where a model's answer differs from the label."""
    if model.picker:
        detections = model.picker.detections(probabilities(stores, model, *subject), model.rate)
        found = event_outcomes(stores, model, subject, detections)
        return [(one.time, one.time) for one in found if not all(one)]
    answers = model.decision(probabilities(stores, model, *subject))
    key, _ = stores.attitudes.find(model.attitude)
    with stores.labels.reading() as history:
        labels = values_at(history.pieces(key, subject), np.arange(len(answers)) / model.rate)
    return scoring.disagreements(labels, answers, len(model.values), model.rate)


def is_current(stores: Stores, model: Model) -> bool:
    """Return whether the labels, their recordings and the zones are still as `model` saw them."""
    return has_current_labels(stores, model) and not zone_changes(stores, model.zones)


def has_current_labels(stores: Stores, model: Model) -> bool:
    """Return whether the labels and the labelled recordings are still as `model` saw them."""
    key, definition = stores.attitudes.find(model.attitude)
    if model.saw_erased or model.saw_lost_edits or model.kind != definition.kind:
        return False
    if model.mirrored == definition.sided and (model.mirrored or _could_mirror(model)):
        return False
    if not model.labelled_seconds:
        # Its weights were set by hand, so no label can make it out of date.
        return True
    with stores.labels.reading() as history:
        if max(history.subjects(key).values(), default=0) > model.revision:
            return False
    listings = stores.recordings.listings().values()
    if not {listing.key for listing in listings} >= {used for used, *_ in model.used}:
        return False
    labelled = {name for name, _ in training_labels(stores, key, model.annotator, None)}
    seen = set(model.digests)
    unseen = (one for one in listings if one.name in labelled and one.digest not in seen)
    # A recording that is still damaged would be left out of a new model too.
    return not any(map(stores.recordings.is_intact, unseen))


def _could_mirror(model: Model) -> bool:
    try:
        return feature_set(model.features).mirror is not None
    except NotFoundError:
        return False


def label_changes(stores: Stores, old: Model | str, new: Model | str | None) -> "pd.DataFrame":
    """Return where the labels that `new` saw, or the current ones, differ from those `old` saw."""
    first = saved_model(stores, old)
    second = None if new is None else saved_model(stores, new, first.attitude)
    key, definition = stores.attitudes.find(first.attitude)
    names: dict[int | None, str] = dict(enumerate(definition.values))
    with stores.labels.reading() as history:

        def seen_by(model: Model | None, subject: Subject) -> list[Piece]:
            """Return the labels that a model saw of one person or, for None, the current ones."""
            annotator, revision = (model.annotator, model.revision) if model else (None, None)
            return history.pieces(key, subject, annotator=annotator, revision=revision)

        rows = [
            (*who, start, shown_end(start, end), names.get(before), names.get(after))
            for who in sorted(history.subjects(key))
            for start, end, before, after in differences(seen_by(first, who), seen_by(second, who))
        ]
    return as_frame(rows, ["recording", "actor", "start", "end", "before", "after"])


def environment(stores: Stores, attitude: str, features: str, annotator: str | None) -> "ReplayEnv":
    """Return a Gymnasium environment with an episode for each labelled person and recording."""
    check_libraries("Making an environment", ["gymnasium"])
    from workbench.detectors.paper.environment import ReplayEnv

    if (name := read_name(str(features))).zones and not name.shapes:
        features = chosen_features(stores, attitude, features)
    data, _ = training_set(stores, attitude, feature_set(features), annotator=annotator)
    data.check()
    episodes = [(example.features, example.values) for example in data.examples]
    subjects = [example.subject._asdict() for example in data.examples]
    return ReplayEnv(episodes, len(data.attitude.values), subjects)
