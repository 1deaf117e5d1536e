"""Scores all of an attitude's models on the current labels, and one model on the test set."""

from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.training_set import TrainingSet
from workbench.errors import Cancelled, DamagedRecording, TrainingError, WorkbenchError, warn
from workbench.evaluation.folds import Answer, score_answers
from workbench.evaluation.scoring import DetectorScore
from workbench.features.registry import read_name
from workbench.labels.attitude import EVENT, SCALE
from workbench.labels.pieces import UNLABELLED, frames_between
from workbench.progress import Progress, Update
from workbench.project.conversions import as_frame
from workbench.project.modelling.cross_validation import Scorer
from workbench.project.modelling.examples import make_example
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd


def model_history(stores: Stores, attitude: str, progress: Progress) -> "pd.DataFrame":
    """Return a row for each of an attitude's models, with its F1 on the current labels."""
    definition, models = stores.attitudes[attitude], stores.models.without_weights(attitude)
    values = definition.values[definition.kind == EVENT :]
    is_scale, rows = definition.kind == SCALE, list[list[Any]]()

    def report_overall(update: Update) -> None:
        """Report the share of the models that is done, instead of one model's progress."""
        progress(Update("Scoring the models", len(rows) / len(models)))

    scorer = Scorer(stores, attitude, None, report_overall)
    for model in models:
        try:
            score = scorer.rescore(model)
            f1, note = [*score.f1.values(), *[score.headline] * is_scale], ""
        except Cancelled:
            raise
        except WorkbenchError as error:
            f1, note = [np.nan] * (len(values) + is_scale), str(error)
        features = read_name(model.features).short
        details = model.title, model.recipe, features, model.created, model.starred
        rows.append([model.id, *details, model.labelled_seconds / 60, *f1, note])
    columns = ["id", "model", "recipe", "features", "created", "starred", "minutes labelled"]
    columns += [*(f"F1 {value}" for value in values), *["mean error"] * is_scale, "note"]
    return as_frame(rows, columns).set_index("id")


def score_on_test_set(stores: Stores, model: Model, seen: bool) -> DetectorScore:
    """Score a saved model on the test labels of the people whom it has `seen`, or has not seen.

    Frames that had a label which the model could have learned from are left out.
    """
    key, attitude = stores.attitudes.find(model.attitude)
    with stores.labels.reading() as history:
        test_set = {
            subject: (pieces, history.learnable_edits(key, subject, model.revision))
            for subject in history.subjects(key)
            if (pieces := history.test_set(key, subject))
        }
    features, examples = model.features_and_recipe()[0], []
    for subject, (pieces, learned) in test_set.items():
        listing = stores.recordings.listing(subject.recording)
        if (listing.participant in model.people or listing.key in model.keys) != seen:
            continue
        try:
            example = make_example(stores, listing, subject, features, pieces, (), attitude.kind)
        except DamagedRecording as error:
            warn(f"{listing.name} was left out. {error}")
            continue
        times = np.arange(len(example.values)) / stores.rate
        values = example.values.copy()
        for edit in learned:
            values[frames_between(times, edit.start, edit.end)] = UNLABELLED
        is_unseen = values != UNLABELLED
        frames = times.searchsorted([event.time for event in example.events]).clip(
            max=len(times) - 1
        )
        events = list(compress(example.events, is_unseen[frames]))
        examples.append(replace(example, values=values, events=events))
    if not any(len(example.usable) for example in examples):
        raise TrainingError(
            f"{model.attitude} has no test set of people that the model has "
            f"{'seen' if seen else 'not seen'}. In blind mode, tick “Set the new labels aside”, "
            "and label moments that have never had a label."
        )
    answers = {e.subject: Answer.of(model, model.run(e.source)) for e in examples}
    return score_answers(TrainingSet(attitude, features, stores.rate, examples), answers)
