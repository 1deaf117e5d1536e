"""Finds what is most worth labelling next, proposes labels, and finds labels that look wrong."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.quick_events import QUICK_EVENTS
from workbench.detectors.training import fit_model
from workbench.detectors.training_set import TrainingSet
from workbench.errors import (
    InputError,
    WorkbenchError,
    check_seed,
    duration_text,
    listing,
    number_text,
    range_text,
)
from workbench.evaluation import label_checks
from workbench.evaluation.likely_events import LikelyEvent, likely_events, unwatched_detections
from workbench.evaluation.proposing import Proposal, proposals
from workbench.evaluation.suggesting import suggestions
from workbench.evaluation.windows import MIXED, Moment, Windows
from workbench.features.feature_set import FeatureSet
from workbench.features.registry import feature_set
from workbench.labels.attitude import EVENT
from workbench.labels.differences import differences
from workbench.labels.events import marked_events
from workbench.labels.history import Subject
from workbench.labels.pieces import ACCEPTED, UNLABELLED, WATCHED, Piece, frames_between, values_at
from workbench.labels.spans import check_times
from workbench.progress import Progress
from workbench.project.conversions import as_frame
from workbench.project.labelling.labels import edit_labels
from workbench.project.modelling.examples import make_example, person_features, training_set
from workbench.project.modelling.feature_choice import chosen_features
from workbench.project.modelling.models import find_model
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd

MAX_COUNT, MAX_SECONDS = 1000, 600
_AROUND_MOMENT_SECONDS, _DOUBTFUL_PEAK = 0.75, 0.5
_ALIKE_SECONDS = 2
"""The length of the windows that are compared in a search for conflicting labels."""


def suggest(
    stores: Stores,
    attitude: str,
    model: Model | str | None,
    count: int,
    seconds: float,
    skip: Any,
    steady: bool,
    seed: int,
    progress: Progress,
) -> "pd.DataFrame":
    """Return the unlabelled clips that are most worth labelling. See `Project.suggest`."""
    check_seed(seed)
    _check_sizes(count, seconds)
    model = None if model is None else find_model(stores, model, attitude)
    if model and model.rate != stores.rate:
        raise InputError(
            f"{model.title} runs at {number_text(model.rate)} Hz, and this project at "
            f"{number_text(stores.rate)}."
        )
    features = model.features_and_recipe()[0] if model else own_features(stores, attitude)
    data, _ = training_set(stores, attitude, features, progress, everyone=True)
    skipped = _checked_rows(skip, Moment._fields[:4])
    if data.attitude.kind == EVENT:
        labelled = replace(data, examples=[e for e in data.examples if len(e.usable)])
        model = model or fit_model(labelled, QUICK_EVENTS, seed=seed, progress=progress)
        return as_frame(likely_events(data, model, count, skipped, progress), LikelyEvent._fields)
    windows = Windows.of(data, seconds)
    return as_frame(suggestions(windows, model, count, skipped, seed, steady), Moment._fields)


def own_features(stores: Stores, attitude: str | None) -> FeatureSet:
    """Return the features of an attitude's latest model, or else those that Train would choose."""
    with suppress(WorkbenchError):
        if models := stores.models.without_weights(attitude):
            return models[-1].features_and_recipe()[0]
    return feature_set(chosen_features(stores, attitude))


def propose(stores: Stores, model: Model, subject: Subject) -> "pd.DataFrame":
    """Return a model's spans for the frames of one person that are tracked and unlabelled."""
    key, _ = stores.attitudes.find(model.attitude)
    with stores.labels.reading() as history:
        pieces, test_set = history.pieces(key, subject), history.test_set(key, subject)
    recording = stores.recordings.listing(subject.recording)
    example = make_example(
        stores, recording, subject, model.features_and_recipe()[0], pieces, test_set, model.kind
    )
    if model.picker:
        found = unwatched_detections(model, model.picker, example)
        rows = [(t, t, model.values[value], p, p < _DOUBTFUL_PEAK) for t, value, p, _ in found]
        return as_frame(rows, Proposal._fields)
    free = example.tracked & (example.values == UNLABELLED)
    return as_frame(proposals(model, model.probabilities(example.features), free), Proposal._fields)


def accept(
    stores: Stores, subject: Subject, attitude: str, proposed: Any, annotator: str | None
) -> None:
    """Save the parts of the `proposed` rows that cover no label, marked as accepted guesses."""
    key, definition = stores.attitudes.find(attitude)
    with stores.labels.reading() as history:
        own = history.pieces(key, subject, annotator=stores.annotator(annotator))
        tracks = history.pieces(key, subject), own, history.test_set(key, subject)
    changes = []
    for start, end, value, *_ in _checked_rows(proposed, Proposal._fields[:3]):
        if start == end and definition.kind == EVENT:
            marks = (mark for track in tracks for mark in marked_events(track))
            is_free = not any(mark.is_near(start) for mark in marks)
            is_hidden = values_at(tracks[-1], np.array([start]))[0] != UNLABELLED
            changes += [(start, end, value)] * bool(is_free and not is_hidden)
            continue
        check_times(start, end)
        free = [Piece(start, end, UNLABELLED, "", False, 0)]
        for track in tracks:
            parts = [part for part in differences(track, free) if part.before is None]
            free = [Piece(part.start, part.end, UNLABELLED, "", False, 0) for part in parts]
        changes += [(piece.start, piece.end, value) for piece in free]
    if changes:
        edit_labels(stores, subject, attitude, changes, annotator, mark=ACCEPTED)


def check_labels(stores: Stores, attitude: str, count: int, progress: Progress) -> "pd.DataFrame":
    """Return the spans that models which never saw them contradict, the likeliest mistake first."""
    _check_sizes(count)
    features = own_features(stores, attitude)
    data, revision = training_set(stores, attitude, features, progress, accepted=False)
    key, _ = stores.attitudes.find(attitude)
    subjects = [example.subject for example in data.examples]
    with stores.labels.reading() as history:
        pieces = {subject: history.pieces(key, subject, revision=revision) for subject in subjects}
    suspects = label_checks.contradicted_labels(data, pieces, progress)
    return as_frame(suspects[:count], label_checks.SuspectLabel._fields)


def look_alikes(stores: Stores, attitude: str, count: int, progress: Progress) -> "pd.DataFrame":
    """Return pairs of moments that look alike but are labelled differently, as two rows each."""
    _check_sizes(count)
    windows = Windows.of(_search_data(stores, attitude, progress), _ALIKE_SECONDS)
    moments = [moment for pair in label_checks.look_alikes(windows, count) for moment in pair]
    table = as_frame(moments, Moment._fields).rename(columns={"reason": "value"})
    return table.assign(pair=np.arange(len(table)) // 2 + 1)


def similar_moments(
    stores: Stores,
    subject: Subject,
    start: float,
    end: float,
    count: int,
    attitude: str | None,
    against: str | None,
    progress: Progress,
) -> "pd.DataFrame":
    """Return the moments that are most like a stretch. See `Project.similar_moments`."""
    check_times(start, end, moments=True)
    if start == end:
        start, end = max(start - _AROUND_MOMENT_SECONDS, 0), end + _AROUND_MOMENT_SECONDS
    _check_sizes(count, end - start)
    if against is not None and attitude is None:
        raise InputError("Name the attitude that `against` is a value of.")
    data = _search_data(stores, attitude, progress)
    # `data` leaves out damaged recordings, but this call raises if the subject's is one.
    features = person_features(stores, *subject, data.feature_set.name)
    index = [example.subject for example in data.examples].index(subject)
    frames = frames_between(np.arange(len(features)) / stores.rate, start, end)
    if frames.start == frames.stop:
        raise InputError(
            f"{subject.recording} has no frame from {number_text(start)} to {number_text(end)} s."
        )
    seconds = (frames.stop - frames.start) / stores.rate
    windows = Windows.of(data, min(seconds, _ALIKE_SECONDS) if against else seconds, overlap=4)
    distances = windows.distances(features[frames])
    distances[windows.near(index, frames.start, frames.stop)] = np.inf
    if against is not None:
        distances[(windows.value < 0) | (windows.value == data.attitude.place_of(against))] = np.inf
    reasons = {UNLABELLED: "Unlabelled", MIXED: "Labelled in part, or with several values"}
    reasons |= {n: f"Labelled {value}" for n, value in enumerate(data.attitude.values)}
    rows = windows.nearest(distances, count)
    values = [windows.value[row] for row in rows]
    if data.attitude.kind == EVENT:
        reasons |= {UNLABELLED: "Not watched", WATCHED: "Watched, with nothing marked"}
        values = [windows.highest_value(row) for row in rows]
    texts = [reasons[value] if attitude else "" for value in values]
    moments = [windows.moment(row, text) for row, text in zip(rows, texts, strict=True)]
    return as_frame(moments, Moment._fields).assign(distance=distances[rows])


def _search_data(stores: Stores, attitude: str | None, progress: Progress) -> TrainingSet:
    """Return the attitude's own features of everyone in the project, without accepted guesses."""
    features = own_features(stores, attitude)
    return training_set(stores, attitude, features, progress, accepted=False, everyone=True)[0]


def _checked_rows(given: Any, columns: Sequence[str]) -> list[Sequence[Any]]:
    """Return a DataFrame or an iterable as a list of rows, which must start with `columns`."""
    rows = list(given.itertuples(index=False) if hasattr(given, "itertuples") else given)
    for row in rows:
        if not isinstance(row, list | tuple) or len(row) < len(columns):
            raise InputError(f"Give rows of {listing(columns)} (found {row!r:.60}).")
        check_times(row[columns.index("start")], row[columns.index("end")], moments=True)
    return rows


def _check_sizes(count: object, seconds: object = 1) -> None:
    """Raise `InputError` unless a number of clips and their length are within the limits."""
    if not (isinstance(count, Integral) and 1 <= int(count) <= MAX_COUNT):
        raise InputError(
            f"The count must be a whole number {range_text(1, MAX_COUNT)} (found {count!r})."
        )
    if not (isinstance(seconds, Real) and 0 < float(seconds) <= MAX_SECONDS):
        raise InputError(
            f"A clip must last up to {duration_text(MAX_SECONDS)} (found {seconds!r})."
        )
