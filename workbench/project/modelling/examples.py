"""Computes the features of a project's recordings, and joins them to labels as training sets."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from workbench.detectors.training_set import Example, TrainingSet
from workbench.errors import DamagedRecording, not_found
from workbench.features.feature_set import FeatureSet
from workbench.features.inventory import inventory_of
from workbench.features.registry import feature_set
from workbench.labels.agreement import MAJORITY
from workbench.labels.attitude import EVENT, STATE, Attitude
from workbench.labels.corrections import agreed_values
from workbench.labels.events import event_values, marked_events
from workbench.labels.history import Subject
from workbench.labels.pieces import ACCEPTED, TEST, UNLABELLED, Piece, frames_between, values_at
from workbench.motion.recording import Recording, choose_person
from workbench.motion.resampling import Resampler
from workbench.progress import Progress, silent, with_progress
from workbench.project.modelling.feature_cache import CachedFeatures, example_table
from workbench.project.modelling.feature_file import TrackedFeatures
from workbench.project.storage.recording_rows import Listing
from workbench.project.storage.stores import Stores

NO_ATTITUDE = 0, Attitude("none")
"""An id and an attitude that have no labels, for calls in which the attitude is optional."""
_VERSIONS_KEPT = 3
"""How many examples are kept of one person, since scoring reads their earlier labels too."""


class _Inputs(NamedTuple):
    """All that a person's example depends on, given its features. See `make_example`."""

    listing: Listing
    pieces: list[Piece]
    hidden: Sequence[Piece]
    kind: str


def head_tracked(recording: Recording, actor: str, rate: float) -> np.ndarray:
    """Return whether a person's head is tracked in each frame at `rate` Hz, as [frames]."""
    head = recording.actors[actor].parts["head"].position[:, 0]
    return ~np.isnan(Resampler(recording, rate).channel(head))


def cached_features(
    stores: Stores, listing: Listing, actor: str, features: FeatureSet
) -> CachedFeatures:
    """Return a person's features, which are computed when they are first used."""
    key = str(stores.path), listing.digest, repr(listing.metadata), actor, features, stores.rate
    return CachedFeatures(key, partial(_compute, stores, listing, actor, features))


def _compute(
    stores: Stores,
    listing: Listing,
    actor: str,
    features: FeatureSet,
    read: Future[Recording] | None = None,
) -> TrackedFeatures:
    """Compute a person's features. `read` gives the recording, if another thread is reading it."""
    recording = read.result() if read else stores.recordings.motion(listing)
    stores.inventories[listing.digest] = inventory_of(recording)
    computed = features.compact(recording, stores.rate, actor)
    return computed, head_tracked(recording, actor, stores.rate)


def tracked_features(
    stores: Stores, listing: Listing, actor: str, features: FeatureSet
) -> tuple[np.ndarray, np.ndarray]:
    """Return a person's features [frames, features] and whether their head is tracked [frames]."""
    computed, tracked = cached_features(stores, listing, actor, features).with_tracked()
    return computed.whole(), tracked


def person_source(
    stores: Stores, recording: str, actor: str | None, features: str
) -> CachedFeatures:
    """Return the source of a person's features, from the feature set with that name."""
    listing = stores.recordings.listing(recording)
    person = choose_person(recording, listing.people, actor)
    return cached_features(stores, listing, person, feature_set(features))


def person_features(stores: Stores, recording: str, actor: str | None, features: str) -> np.ndarray:
    """Return a person's features, as [frames, features], from the feature set with that name."""
    return person_source(stores, recording, actor, features).compact().whole()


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
    inputs = {
        who: _Inputs(
            listings[who.recording], labels.get(who, []), test_set.get(who, ()), definition.kind
        )
        for who in subjects
    }
    examples, damaged = _examples(stores, key, features, inputs, progress)
    if damaged and not examples:
        raise next(iter(damaged.values()))
    return TrainingSet(definition, features, stores.rate, examples, list(damaged)), revision


def _examples(
    stores: Stores,
    attitude: int,
    features: FeatureSet,
    inputs: Mapping[Subject, _Inputs],
    progress: Progress,
) -> tuple[list[Example], dict[str, DamagedRecording]]:
    """Return the examples in order, and the error of each damaged recording by its name.

    An example is made only if none is kept that was made from equal inputs.
    """
    kept: dict[Subject, list[tuple[_Inputs, Example]]]
    kept, found = example_table((stores.path, stores.rate, attitude, features)), {}
    for subject, wanted in inputs.items():
        for made_from, example in kept.get(subject, ()):
            if made_from == wanted:
                found[subject] = example
                break
    new, damaged = [subject for subject in inputs if subject not in found], {}
    with ThreadPoolExecutor(1) as reader:
        reads = _reads_ahead(reader, stores, [(inputs[s].listing, s.actor) for s in new], features)
        for subject in with_progress(new, "Reading the recordings", progress):
            listing, pieces, hidden, kind = wanted = inputs[subject]
            try:
                example = make_example(
                    stores, listing, subject, features, pieces, hidden, kind, next(reads)
                )
            except DamagedRecording as error:
                damaged[subject.recording] = error
            else:
                found[subject] = example
                kept[subject] = [(wanted, example), *kept.get(subject, ())][:_VERSIONS_KEPT]
    return [found[subject] for subject in inputs if subject in found], damaged


def _reads_ahead(
    reader: ThreadPoolExecutor,
    stores: Stores,
    people: Sequence[tuple[Listing, str]],
    features: FeatureSet,
) -> Iterator[Future[Recording] | None]:
    """Yield the reading of each person's recording, or None if their features are cached.

    The next one has then been started, so that it is read while this one's features are computed.
    """
    reads = (
        None
        if cached_features(stores, listing, actor, features).is_cached
        else reader.submit(stores.recordings.motion, listing)
        for listing, actor in people
    )
    return (read for read, _ in pairwise(chain(reads, [None])))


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
    attitude's, and `read` is as in `_compute`.
    """
    source = cached_features(stores, listing, subject.actor, features)
    compute = partial(_compute, stores, listing, subject.actor, features, read)
    _, tracked = CachedFeatures(source.key, compute).with_tracked()
    times = np.arange(len(tracked)) / stores.rate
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
    agreed = agreed_values(pieces, times)
    for array in (tracked, values, corrections, agreed):
        array.flags.writeable = False
    return Example(
        subject,
        listing.participant,
        source=source,
        tracked=tracked,
        values=values,
        corrections=corrections,
        agreed=agreed,
        digest=listing.digest,
        metadata=listing.metadata,
        key=listing.key,
        events=events,
    )
