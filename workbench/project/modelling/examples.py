"""Joins a project's recordings and labels into training sets."""

from collections.abc import Sequence

import numpy as np

from workbench.detectors.training_set import Example, TrainingSet
from workbench.errors import DamagedRecording, not_found
from workbench.features.feature_set import FeatureSet
from workbench.labels.agreement import MAJORITY
from workbench.labels.attitude import Attitude
from workbench.labels.history import Subject
from workbench.labels.pieces import ACCEPTED, TEST, UNLABELLED, Piece, frames_between, values_at
from workbench.motion.resampling import Resampler
from workbench.progress import Progress, each, silent
from workbench.project.modelling.feature_cache import cached_features
from workbench.project.storage.attitude_store import AttitudeStore
from workbench.project.storage.label_store import LabelStore
from workbench.project.storage.recording_rows import Listing
from workbench.project.storage.recording_store import RecordingStore


class Examples:
    def __init__(
        self, recordings: RecordingStore, attitudes: AttitudeStore, labels: LabelStore, rate: float
    ) -> None:
        self._recordings = recordings
        self._attitudes = attitudes
        self._labels = labels
        self._rate = rate

    def features(
        self, listing: Listing, actor: str, feature_set: FeatureSet
    ) -> tuple[np.ndarray, np.ndarray]:
        """A person's features [frames, features], and whether their head is tracked [frames]."""

        def compute() -> tuple[np.ndarray, np.ndarray]:
            recording = self._recordings.motion(listing)
            features = feature_set.of(recording, self._rate, actor)
            features.flags.writeable = False
            head = recording.actors[actor].parts["head"].position[:, 0]
            return features, ~np.isnan(Resampler(recording, self._rate).channel(head))

        key = listing.digest, repr(listing.metadata), actor, feature_set, self._rate
        return cached_features((self._recordings.folder, key), compute)

    def training_set(
        self,
        attitude: str | None,
        feature_set: FeatureSet,
        *,
        annotator: str | None = None,
        revision: int | None = None,
        accepted: bool = True,
        everyone: bool = False,
        progress: Progress = silent,
    ) -> tuple[TrainingSet, int]:
        """Those who have labels, now or at `revision`, and the revision that was read.

        The test set is always left out. Without `accepted`, so are a model's accepted guesses.
        `everyone` takes in the people who have no labels.
        """
        key, described = (
            (0, Attitude("none")) if attitude is None else self._attitudes.find(attitude)
        )
        with self._labels.reading() as history:
            revision = history.revision if revision is None else revision
            if annotator is not None and annotator not in {*history.annotators, MAJORITY}:
                raise not_found("annotator", annotator, sorted(history.annotators))
            labelled = self.labelled(key, annotator, revision, accepted)
            aside = {subject: history.test_set(key, subject) for subject in history.subjects(key)}
        listings = self._recordings.listings()
        subjects = [subject for subject in labelled if subject.recording in listings]
        if everyone:
            subjects = [Subject(name, who) for name in listings for who in listings[name].people]
        examples, damaged = [], {}
        for subject in each(subjects, "Reading the recordings", progress):
            pieces, hidden = labelled.get(subject, []), aside.get(subject, [])
            try:
                listing = listings[subject.recording]
                examples.append(self.example(listing, subject, pieces, feature_set, hidden))
            except DamagedRecording as error:
                damaged[subject.recording] = error
        if damaged and not examples:
            raise next(iter(damaged.values()))
        return TrainingSet(described, feature_set, self._rate, examples, list(damaged)), revision

    def labelled(
        self, attitude: int, annotator: str | None, revision: int | None, accepted: bool = True
    ) -> dict[Subject, list[Piece]]:
        """Return the labels that a training may learn from, for each person who has any."""
        left_out = (TEST,) if accepted else (TEST, ACCEPTED)
        listings, found = self._recordings.listings(), {}
        with self._labels.reading() as history:
            for subject in sorted(history.subjects(attitude)):
                listing = listings.get(subject.recording)
                if listing and subject.actor in listing.people:
                    own = history.pieces(attitude, subject, annotator=annotator, revision=revision)
                    found[subject] = [piece for piece in own if piece.mark not in left_out]
        return {subject: pieces for subject, pieces in found.items() if pieces}

    def example(
        self,
        listing: Listing,
        subject: Subject,
        pieces: list[Piece],
        feature_set: FeatureSet,
        aside: Sequence[Piece] = (),
    ) -> Example:
        features, tracked = self.features(listing, subject.actor, feature_set)
        times = np.arange(len(features)) / self._rate
        corrections = np.zeros(len(times), dtype=np.int32)
        for piece in pieces:
            if piece.correction:
                corrections[frames_between(times, piece.start, piece.end)] = piece.revision
        values = values_at(pieces, times)
        if aside:
            hidden = values_at(aside, times) != UNLABELLED
            values[hidden], corrections[hidden], tracked = UNLABELLED, 0, tracked & ~hidden
        return Example(
            subject,
            listing.participant,
            features,
            tracked,
            values,
            corrections,
            listing.digest,
            listing.metadata,
            listing.key,
        )
