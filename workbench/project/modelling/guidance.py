"""`Project`'s calls that say where a person's attention is best spent."""

from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.training_set import TrainingSet
from workbench.errors import InputError, check_seed, listing
from workbench.evaluation import label_checks
from workbench.evaluation.proposing import Proposal, proposals
from workbench.evaluation.suggesting import suggestions
from workbench.evaluation.windows import MIXED, Moment, Windows
from workbench.features.registry import feature_set
from workbench.labels.differences import differences
from workbench.labels.history import Subject
from workbench.labels.pieces import ACCEPTED, UNLABELLED, Piece, frames_between
from workbench.labels.spans import check_times
from workbench.motion.recording import choose_person
from workbench.progress import Progress, silent
from workbench.project.labelling.labels import LabelCalls
from workbench.project.storage.label_store import annotator_or_default

if TYPE_CHECKING:
    import pandas as pd

MAX_COUNT, MAX_SECONDS = 1000, 600
_ALIKE_SECONDS = 2


class GuideCalls(LabelCalls):
    def suggest(
        self,
        attitude: str,
        model: Model | str | None = None,
        count: int = 6,
        seconds: float = 5,
        *,
        skip: "pd.DataFrame | Iterable[Sequence[Any]]" = (),
        steady: bool = False,
        seed: int = 0,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """Unlabelled clips to label next: varied ones, and with a `model` those that it doubts.

        `skip` has clips to pass over, as rows that start with recording, actor, start and end.
        Clips in which the value changes teach most. For one value a clip, ask for `steady` ones.
        """
        check_seed(seed)
        _check_sizes(count, seconds)
        model = None if model is None else self._of_attitude(model, attitude)
        if model and model.rate != self.rate:
            raise InputError(
                f"{model.title} runs at {model.rate:g} Hz, and this project at {self.rate:g}."
            )
        data = self._everyone(attitude, model.parts()[0].name if model else "social", progress)
        windows, passed = Windows.of(data, seconds), _rows(skip, Moment, 4)
        clips = suggestions(windows, model, count, passed, seed, steady)
        return as_frame(clips, Moment)

    def propose(
        self, model: Model | str, recording: str, *, actor: str | None = None
    ) -> "pd.DataFrame":
        """The model's spans for what is unlabelled in a recording. Nothing is saved."""
        model, subject = self.models.present(model), self._subject(recording, actor)
        key, _ = self.attitudes.find(model.attitude)
        with self._labels.reading() as history:
            taken = history.pieces(key, subject), history.test_set(key, subject)
        found = self.recordings.listing(recording)
        example = self._examples.example(found, subject, taken[0], model.parts()[0], taken[1])
        free = example.tracked & (example.values == UNLABELLED)
        return as_frame(proposals(model, model.probabilities(example.features), free), Proposal)

    def accept(
        self,
        recording: str,
        attitude: str,
        proposed: "pd.DataFrame | Iterable[Sequence[Any]]",
        *,
        actor: str | None = None,
        annotator: str | None = None,
    ) -> None:
        """Save rows of `propose` as one step, marked as accepted. They never cover a label."""
        key, subject = self.attitudes.find(attitude)[0], self._subject(recording, actor)
        with self._labels.reading() as history:
            own = history.pieces(key, subject, annotator=annotator_or_default(annotator))
            taken = history.pieces(key, subject), own, history.test_set(key, subject)
        changes = []
        for start, end, value, *_ in _rows(proposed, Proposal, 3):
            free = [Piece(start, end, UNLABELLED, "", False, 0)]
            for there in taken:
                parts = [p for p in differences(there, free) if p.before is None]
                free = [Piece(p.start, p.end, UNLABELLED, "", False, 0) for p in parts]
            changes += [(piece.start, piece.end, value) for piece in free]
        if changes:
            self.edit(recording, attitude, changes, actor=actor, annotator=annotator, mark=ACCEPTED)

    def check_labels(
        self, attitude: str, count: int = 20, *, progress: Progress = silent
    ) -> "pd.DataFrame":
        """Spans that models which never saw them contradict, the likeliest slip first."""
        _check_sizes(count)
        data, revision = self._examples.training_set(
            attitude, feature_set("social"), accepted=False, progress=progress
        )
        key, _ = self.attitudes.find(attitude)
        with self._labels.reading() as history:
            pieces = {
                e.subject: history.pieces(key, e.subject, revision=revision) for e in data.examples
            }
        return as_frame(
            label_checks.contradicted(data, pieces, progress)[:count], label_checks.Suspect
        )

    def look_alikes(
        self, attitude: str, count: int = 10, *, progress: Progress = silent
    ) -> "pd.DataFrame":
        """Pairs of moments that look alike but are labelled differently, two rows each."""
        _check_sizes(count)
        windows = Windows.of(self._everyone(attitude, "social", progress, False), _ALIKE_SECONDS)
        moments = [moment for pair in label_checks.look_alikes(windows, count) for moment in pair]
        table = as_frame(moments, Moment).rename(columns={"reason": "value"})
        return table.assign(pair=np.arange(len(table)) // 2 + 1)

    def similar(
        self,
        recording: str,
        start: float,
        end: float,
        count: int = 10,
        *,
        attitude: str | None = None,
        against: str | None = None,
        actor: str | None = None,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """The project's moments that are most like a stretch, with their labels for `attitude`.

        With `against`, only those labelled something else: they fight a correction to that value.
        """
        check_times(start, end)
        _check_sizes(count, end - start)
        if against is not None and attitude is None:
            raise InputError("Name the attitude that `against` is a value of.")
        subject, data = (
            self._subject(recording, actor),
            self._everyone(attitude, "social", progress, False),
        )
        # If this very recording is damaged, that is the error to raise.
        self.features(recording, actor=actor)
        place = next(n for n, example in enumerate(data.examples) if example.subject == subject)
        features = data.examples[place].features
        frames = frames_between(np.arange(len(features)) / self.rate, start, end)
        if frames.start == frames.stop:
            raise InputError(f"{recording} has no frame from {start:g} to {end:g} s.")
        seconds = (frames.stop - frames.start) / self.rate
        windows = Windows.of(data, min(seconds, _ALIKE_SECONDS) if against else seconds, overlap=4)
        distances = windows.distances(features[frames])
        distances[windows.near(place, frames.start, frames.stop)] = np.inf
        if against is not None:
            distances[(windows.value < 0) | (windows.value == data.attitude.place_of(against))] = (
                np.inf
            )
        said = {UNLABELLED: "Unlabelled", MIXED: "Labelled in part, or with several values"}
        said |= {n: f"Labelled {value}" for n, value in enumerate(data.attitude.values)}
        rows = windows.nearest(distances, count)
        moments = [windows.moment(row, said[windows.value[row]] * bool(attitude)) for row in rows]
        return as_frame(moments, Moment).assign(distance=distances[rows])

    def _everyone(
        self, attitude: str | None, features: str, progress: Progress, accepted: bool = True
    ) -> TrainingSet:
        return self._examples.training_set(
            attitude, feature_set(features), accepted=accepted, everyone=True, progress=progress
        )[0]

    def _subject(self, recording: str, actor: str | None) -> Subject:
        people = self.recordings.listing(recording).people
        return Subject(recording, choose_person(recording, people, actor))


def as_frame(rows: Sequence[Any], kind: Any) -> "pd.DataFrame":
    """Named tuples of `kind` as a table, which has its columns even if there are none."""
    import pandas as pd

    return pd.DataFrame(rows, columns=kind._fields)


def _rows(given: Any, kind: Any, least: int) -> list[Sequence[Any]]:
    """Rows that start with the first `least` fields of `kind`."""
    rows = list(given.itertuples(index=False) if hasattr(given, "itertuples") else given)
    for row in rows:
        if not isinstance(row, list | tuple) or len(row) < least:
            raise InputError(f"Give rows of {listing(kind._fields[:least])} (found {row!r:.60}).")
        check_times(*(row[kind._fields.index(edge)] for edge in ("start", "end")))
    return rows


def _check_sizes(count: object, seconds: object = 1) -> None:
    if not (isinstance(count, Integral) and 1 <= int(count) <= MAX_COUNT):
        raise InputError(
            f"The count must be a whole number from 1 to {MAX_COUNT} (found {count!r})."
        )
    if not (isinstance(seconds, Real) and 0 < float(seconds) <= MAX_SECONDS):
        raise InputError(f"A clip must last up to {MAX_SECONDS} seconds (found {seconds!r}).")
