"""Computes the features of a project's recordings, and joins them to labels as training sets."""

from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, pairwise

import numpy as np

from workbench.detectors.training_set import Example, TrainingSet
from workbench.errors import DamagedRecording, not_found
from workbench.features.feature_set import FeatureSet
from workbench.features.inventory import inventory_of
from workbench.features.registry import feature_set
from workbench.labels.agreement import MAJORITY
from workbench.labels.attitude import EVENT, STATE, Attitude
from workbench.labels.events import event_values, marked_events
from workbench.labels.history import Subject
from workbench.labels.pieces import ACCEPTED, TEST, UNLABELLED, Piece, frames_between, values_at
from workbench.motion.recording import Recording
from workbench.motion.resampling import Resampler
from workbench.progress import Progress, silent, with_progress
from workbench.project.modelling.feature_cache import TrackedFeatures, cached_features, is_cached
from workbench.project.storage.recording_rows import Listing
from workbench.project.storage.stores import Stores

NO_ATTITUDE = 0, Attitude("none")
"""An id and an attitude that have no labels, for calls in which the attitude is optional."""


def head_tracked(recording: Recording, actor: str, rate: float) -> np.ndarray:
    """Return whether a person's head is tracked in each frame at `rate` Hz, as [frames]."""
    head = recording.actors[actor].parts["head"].position[:, 0]
    return ~np.isnan(Resampler(recording, rate).channel(head))


def tracked_features(
    stores: Stores,
    listing: Listing,
    actor: str,
    features: FeatureSet,
    read: Future[Recording] | None = None,
) -> TrackedFeatures:
    """Return a person's features [frames, features] and whether their head is tracked [frames].

    `read` gives the recording, if another thread has started to read it.
    """

    def compute() -> TrackedFeatures:
        recording = read.result() if read else stores.recordings.motion(listing)
        stores.inventories[listing.digest] = inventory_of(recording)
        computed = features.of(recording, stores.rate, actor)
        computed.flags.writeable = False
        return computed, head_tracked(recording, actor, stores.rate)

    return cached_features(_cache_key(stores, listing, actor, features), compute)


def _cache_key(stores: Stores, listing: Listing, actor: str, features: FeatureSet) -> Hashable:
    return stores.path, (listing.digest, repr(listing.metadata), actor, features, stores.rate)


def _reads_ahead(
    reader: ThreadPoolExecutor, stores: Stores, subjects: Sequence[Subject], features: FeatureSet
) -> Iterator[Future[Recording] | None]:
    """Yield the reading of each subject's recording, or None if its features are cached.

    The next one has then been started, so that it is read while this one's features are computed.
    """
    listings = stores.recordings.listings()
    reads = (
        None
        if is_cached(_cache_key(stores, listings[name], actor, features))
        else reader.submit(stores.recordings.motion, listings[name])
        for name, actor in subjects
    )
    return (read for read, _ in pairwise(chain(reads, [None])))


def person_features(stores: Stores, recording: str, actor: str | None, features: str) -> np.ndarray:
    """Return a person's features, as [frames, features], from the feature set with that name."""
    listing, subject = stores.recordings.listing(recording), stores.subject(recording, actor)
    return tracked_features(stores, listing, subject.actor, feature_set(features))[0]


def training_set(
    stores: Stores,
    attitude: str | None,
    features: FeatureSet,
    progress: Progress = silent,
    *,
    annotator: str | None = None,
    revision: int | None = None,
    accepted: bool = True,
    everyone: bool = False,
) -> tuple[TrainingSet, int]:
    """Return an example for each person who has labels, and the label revision that was read.

    The test set is always left out. Damaged recordings are left out too, unless all are damaged.

    Args:
        stores: The project's stores.
        attitude: The attitude whose labels to use, or None for no labels.
        features: The feature set to compute.
        progress: Receives progress reports.
        annotator: Use only this annotator's labels, or the `majority`'s.
        revision: Use the labels as they were at this revision, instead of the current ones.
        accepted: Whether to include a model's guesses that a person accepted.
        everyone: Whether to include the people who have no labels.
    """
    key, definition = NO_ATTITUDE if attitude is None else stores.attitudes.find(attitude)
    with stores.labels.reading() as history:
        revision = history.revision if revision is None else revision
        if annotator is not None and annotator not in {*history.annotators, MAJORITY}:
            raise not_found("annotator", annotator, sorted(history.annotators))
        labels = training_labels(stores, key, annotator, revision, accepted)
        test_set = {subject: history.test_set(key, subject) for subject in history.subjects(key)}
    listings = stores.recordings.listings()
    subjects = [subject for subject in labels if subject.recording in listings]
    if everyone:
        subjects = [Subject(name, actor) for name in listings for actor in listings[name].people]
    examples, damaged = [], {}
    with ThreadPoolExecutor(1) as reader:
        reads = _reads_ahead(reader, stores, subjects, features)
        for subject in with_progress(subjects, "Reading the recordings", progress):
            read = next(reads)
            listing, pieces = listings[subject.recording], labels.get(subject, [])
            hidden = test_set.get(subject, [])
            try:
                example = make_example(
                    stores, listing, subject, features, pieces, hidden, definition.kind, read
                )
                examples.append(example)
            except DamagedRecording as error:
                damaged[subject.recording] = error
    if damaged and not examples:
        raise next(iter(damaged.values()))
    return TrainingSet(definition, features, stores.rate, examples, list(damaged)), revision


def training_labels(
    stores: Stores, key: int, annotator: str | None, revision: int | None, accepted: bool = True
) -> dict[Subject, list[Piece]]:
    """Return the labels that a model may learn from, for each person who has any.

    `key` is the attitude's id. The other arguments are as in `training_set`.
    """
    left_out = (TEST,) if accepted else (TEST, ACCEPTED)
    listings, labels = stores.recordings.listings(), {}
    with stores.labels.reading() as history:
        for subject in sorted(history.subjects(key)):
            listing = listings.get(subject.recording)
            if listing and subject.actor in listing.people:
                pieces = history.pieces(key, subject, annotator=annotator, revision=revision)
                labels[subject] = [piece for piece in pieces if piece.mark not in left_out]
    return {subject: pieces for subject, pieces in labels.items() if pieces}


def make_example(
    stores: Stores,
    listing: Listing,
    subject: Subject,
    features: FeatureSet,
    pieces: list[Piece],
    hidden: Sequence[Piece] = (),
    kind: str = STATE,
    read: Future[Recording] | None = None,
) -> Example:
    """Return a person's features with the label that `pieces` give to each frame.

    The frames within the `hidden` pieces count as neither labelled nor tracked. `kind` is the
    attitude's, and `read` is as in `tracked_features`.
    """
    computed, tracked = tracked_features(stores, listing, subject.actor, features, read)
    times = np.arange(len(computed)) / stores.rate
    corrections = np.zeros(len(times), dtype=np.int32)
    for piece in pieces:
        if piece.correction:
            corrections[frames_between(times, piece.start, piece.end)] = piece.revision
    events = marked_events(pieces) if kind == EVENT else []
    values = event_values(pieces, events, times) if events else values_at(pieces, times)
    if hidden:
        is_hidden = values_at(hidden, times) != UNLABELLED
        values[is_hidden], corrections[is_hidden], tracked = UNLABELLED, 0, tracked & ~is_hidden
    # An event where the head is lost can be neither learned nor found.
    events = [e for e in events if tracked[min(round(e.time * stores.rate), len(times) - 1)]]
    fields = subject, listing.participant, computed, tracked, values, corrections
    return Example(*fields, listing.digest, listing.metadata, listing.key, events)
