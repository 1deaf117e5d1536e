"""Reads each annotator's own labels, and measures how far the annotators agree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from workbench.detectors.quick import QUICK
from workbench.detectors.registry import recipe_for_attitude
from workbench.errors import InputError
from workbench.evaluation.folds import answers_of, fit_folds, score_answers, split
from workbench.evaluation.windows import Moment
from workbench.labels.agreement import cohens_kappa, krippendorffs_alpha
from workbench.labels.attitude import EVENT
from workbench.labels.differences import differences
from workbench.labels.events import MarkedEvent, aligned_events, with_whole_watched
from workbench.labels.history import Subject
from workbench.labels.pieces import BLIND, TEST, UNLABELLED, WATCHED, Piece, values_at
from workbench.labels.spans import Span
from workbench.motion.resampling import frame_times
from workbench.progress import Progress
from workbench.project.conversions import as_frame
from workbench.project.labelling.blind_codes import blind_codes
from workbench.project.labelling.labels import as_spans
from workbench.project.modelling.cross_validation import Scorer
from workbench.project.modelling.feature_choice import chosen_features
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd


_PAIR_COLUMNS = ("first", "second", "minutes", "same", "kappa")


@dataclass(frozen=True)
class Agreement:
    """How far an attitude's annotators agree, on the frames that at least two of them labelled.

    For events such as nods, two annotators' marks count as the same event if they are within half a
    second of each other. In the table `pairs`, the column `same` is then the share of events on
    which both agree. The measures `kappa` and `alpha` also count the seconds that the annotators
    watched without marking an event.

    Attributes:
        annotators: Everyone who has labels of their own, in order of name.
        alpha: Krippendorff's alpha over all the annotators.
        pairs: A table with a row for each pair of annotators (`first` and `second`) who labelled
            the same frames. Each row gives the `minutes` that both labelled, the share of that time
            with the `same` value, and Cohen's `kappa`.
        differences: A row for each stretch on which two annotators differ, the longest first:
            `recording`, `actor`, `start`, `end`, and a `reason` that says who gave which value.
    """

    annotators: list[str]
    alpha: float
    pairs: "pd.DataFrame"
    differences: "pd.DataFrame"


def annotator_tracks(stores: Stores, attitude: str) -> dict[Subject, dict[str, list[Piece]]]:
    """Return each annotator's own labels, by the person who is labelled and then by annotator."""
    key, _ = stores.attitudes.find(attitude)
    with stores.labels.reading() as history:
        return {subject: history.tracks(key, subject) for subject in sorted(history.subjects(key))}


def annotator_spans(stores: Stores, attitude: str, subject: Subject) -> dict[str, list[Span]]:
    """Return each annotator's own labels of one person, by annotator."""
    key, definition = stores.attitudes.find(attitude)
    with stores.labels.reading() as history:
        return {
            name: [replace(span, annotator=name) for span in as_spans(subject, definition, pieces)]
            for name, pieces in history.tracks(key, subject).items()
        }


def annotators_by_recording(stores: Stores, attitude: str) -> dict[str, dict[str, bool]]:
    """Return who has labelled each recording, and whether they labelled any of it blind."""
    annotators: dict[str, dict[str, bool]] = defaultdict(dict)
    for subject, tracks in annotator_tracks(stores, attitude).items():
        blind = annotators[subject.recording]
        for name, pieces in tracks.items():
            blind[name] = blind.get(name, False) or any(p.mark in (BLIND, TEST) for p in pieces)
    return annotators


def blind_list(stores: Stores, attitude: str) -> "pd.DataFrame":
    """Return each recording's blind code, its name, and how many annotators have labelled it."""
    annotators = annotators_by_recording(stores, attitude)
    codes = blind_codes(stores.recordings.listings().values())
    rows = [(code, name, len(annotators.get(name, ()))) for name, code in codes.items()]
    return as_frame(rows, ["code", "recording", "annotators"])


def agreement(stores: Stores, attitude: str) -> Agreement:
    """Measure the annotators' agreement, by frame or by event, where at least two have labelled."""
    tracks, values = annotator_tracks(stores, attitude), stores.attitudes[attitude].values
    names = sorted({name for own in tracks.values() for name in own})
    shared = {subject: own for subject, own in tracks.items() if len(own) > 1}
    if stores.attitudes[attitude].kind == EVENT:
        return _agreement_on_events(shared, names, values)
    frames = [np.full((len(names), 0), UNLABELLED)]
    for subject, own in shared.items():
        times = frame_times(stores.recordings.listing(subject.recording).duration, stores.rate)
        frames.append(np.array([values_at(own.get(name, []), times) for name in names]))
    table, pairs = np.hstack(frames), []
    for (a, of_a), (b, of_b) in combinations(zip(names, table, strict=True), 2):
        if (both := (of_a != UNLABELLED) & (of_b != UNLABELLED)).any():
            minutes, same = both.sum() / stores.rate / 60, np.mean((of_a == of_b)[both])
            pairs.append((a, b, minutes, same, cohens_kappa(of_a, of_b)))
    moments = [
        Moment(*subject, start, end, f"{a}: {values[first]}; {b}: {values[second]}")
        for subject, own in shared.items()
        for a, b in combinations(own, 2)
        for start, end, first, second in differences(own[a], own[b])
        if first is not None and second is not None
    ]
    return Agreement(
        names,
        krippendorffs_alpha(table),
        as_frame(pairs, _PAIR_COLUMNS),
        as_frame(sorted(moments, key=lambda moment: moment.start - moment.end), Moment._fields),
    )


def _agreement_on_events(
    shared: dict[Subject, dict[str, list[Piece]]], names: list[str], values: Sequence[str]
) -> Agreement:
    """Measure agreement on units, which are the events and the watched seconds that have none."""
    units, moments = [np.full((len(names), 0), UNLABELLED)], []
    for subject, own in shared.items():
        aligned = [(MarkedEvent.of(first).time, said) for first, said in aligned_events(own)]
        units.append(
            np.array([[said.get(n, UNLABELLED) for _, said in aligned] for n in names], int)
        )
        starts = np.arange(max(pieces[-1].end for pieces in own.values()))
        middles = np.setdiff1d(starts, [int(time) for time, _ in aligned]) + 0.5
        watched = [values_at(with_whole_watched(own.get(name, [])), middles) for name in names]
        units.append(np.minimum(watched, WATCHED))
        moments += [
            Moment(
                *subject,
                max(time - 1, 0),
                time + 1,
                f"{a}: {values[said[a]]}; {b}: {values[said[b]]}",
            )
            for time, said in aligned
            for a, b in combinations(own, 2)
            if said[a] != said[b] and UNLABELLED not in (said[a], said[b])
        ]
    table, pairs = np.hstack(units), []
    for (a, of_a), (b, of_b) in combinations(zip(names, table, strict=True), 2):
        if (both := (of_a != UNLABELLED) & (of_b != UNLABELLED)).any():
            marked = both & (np.maximum(of_a, of_b) > WATCHED)
            same = np.mean((of_a == of_b)[marked]) if marked.any() else 1.0
            pairs.append((a, b, both.sum() / 60, same, cohens_kappa(of_a, of_b)))
    differing = as_frame(moments, Moment._fields)
    return Agreement(names, krippendorffs_alpha(table), as_frame(pairs, _PAIR_COLUMNS), differing)


def compare_annotators(
    stores: Stores, attitude: str, first: str, second: str, progress: Progress
) -> "pd.DataFrame":
    """Cross-validate a model of each annotator's labels (rows) on each one's labels (columns)."""
    if first == second:
        raise InputError("Name two different annotators.")
    names = [first, second]
    features = chosen_features(stores, attitude)
    recipe = recipe_for_attitude(QUICK, stores.attitudes[attitude])
    data = {name: Scorer(stores, attitude, name, progress).current_data(features) for name in names}
    folds = {by: fit_folds(data[by], recipe, split(data[by]), progress=progress) for by in names}
    answers = {(by, on): answers_of(data[on], folds[by]) for by in names for on in names}
    scores = [[score_answers(data[on], answers[by, on]).headline for on in names] for by in names]
    same = {
        e.subject: np.equal(*(answers[by, on][e.subject].values for by in names))[e.tracked]
        for on in names
        for e in data[on].examples
    }
    table = as_frame(scores, names, names).rename_axis("model of")
    return table.assign(**{"same answer": np.concatenate(list(same.values())).mean()})
