"""`Project`'s calls that say what a model has learned, and whether it has learned enough."""

import math
from contextlib import suppress
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.training_set import TrainingSet
from workbench.errors import DamagedRecording, InputError, TrainingError, warn
from workbench.evaluation import explaining
from workbench.evaluation.folds import Answer, Fold, score_answers
from workbench.evaluation.learning_curve import LearningCurve, learning_curve
from workbench.evaluation.scoring import DetectorScore
from workbench.labels.pieces import UNLABELLED, frames_between
from workbench.progress import Progress, each, silent
from workbench.project.modelling.guidance import as_frame
from workbench.project.modelling.scoring import ScoreCalls

if TYPE_CHECKING:
    import pandas as pd

_RECORDINGS_FOR_USUAL = 12


class InsightCalls(ScoreCalls):
    def why(
        self, model: Model | str, recording: str, time: float, *, actor: str | None = None
    ) -> "pd.DataFrame":
        """Which cues pushed the model's `answer` at one moment, the strongest first.

        `push` is the log odds that the answer would lose if the cue were at the project's mean.
        """
        model, listings = self._own(model), self.recordings.listings()
        features = self.features(recording, model.parts()[0].name, actor=actor)
        duration = listings[recording].duration
        if not (isinstance(time, Real) and 0 <= float(time) <= duration):
            raise InputError(f"The time must be from 0 to {duration:g} s (found {time!r}).")
        some = list(listings.values())[:: math.ceil(len(listings) / _RECORDINGS_FOR_USUAL)]
        seen = []
        for found in some:
            with suppress(DamagedRecording):
                seen.append(self.features(found.name, model.features, actor=found.people[0]))
        usual = np.mean([x.mean(axis=0) for x in seen or [features]], axis=0)
        frame = min(round(time * self.rate), len(features) - 1)
        answer, pushes = explaining.pushes(model, features, frame, usual)
        return as_frame(pushes, explaining.Push).assign(answer=model.values[answer])

    def what_matters(self, model: Model | str, *, progress: Progress = silent) -> "pd.DataFrame":
        """For each cue, the F1 lost on unseen people when it is taken from other moments."""
        import pandas as pd

        folds, data = self._folds_of(model, progress)
        return pd.DataFrame(
            explaining.losses(data, folds, progress).items(), columns=["cue", "loss"]
        )

    def room_check(
        self, model: Model | str, *, progress: Progress = silent
    ) -> explaining.RoomCheck:
        """Score again with the whole scene moved and turned. `leans` says whether it mattered."""
        folds, data = self._folds_of(model, progress)
        moved = []
        for example in each(data.examples, "Moving the room", progress):
            recording = self.recordings.motion(self.recordings.listing(example.subject.recording))
            turned = explaining.moved_and_turned(recording)
            moved.append(data.feature_set.of(turned, self.rate, example.subject.actor))
        return explaining.room_check(data, folds, moved)

    def learning_curve(self, model: Model | str, *, progress: Progress = silent) -> LearningCurve:
        """How a model of this make scores with fewer of today's labels, and a `reading` of that."""
        model = self._own(model)
        data, _ = self._examples.training_set(
            model.attitude,
            model.parts()[0],
            annotator=model.annotator,
            accepted=False,
            progress=progress,
        )
        return learning_curve(data, model, progress)

    def test_score(self, model: Model | str, *, seen: bool = False) -> DetectorScore:
        """The model itself on the test set, less any moment that had a label for it to learn.

        It goes by the people whom it has not seen; or by those whom it has `seen`, which flatters.
        """
        model = self._own(model)
        key, attitude = self.attitudes.find(model.attitude)
        with self._labels.reading() as history:
            aside = {
                subject: (pieces, history.open_edits(key, subject, model.revision))
                for subject in history.subjects(key)
                if (pieces := history.test_set(key, subject))
            }
        features, examples = model.parts()[0], []
        for subject, (pieces, learned) in aside.items():
            found = self.recordings.listing(subject.recording)
            if (found.participant in model.people or found.key in model.keys) != seen:
                continue
            try:
                examples.append(example := self._examples.example(found, subject, pieces, features))
            except DamagedRecording as error:
                warn(f"{found.name} was left out. {error}")
                continue
            times = np.arange(len(example.values)) / self.rate
            for edit in learned:
                example.values[frames_between(times, edit.start, edit.end)] = UNLABELLED
        if not any(len(example.usable) for example in examples):
            raise TrainingError(
                f"{model.attitude} has no test set of people that the model has "
                f"{'seen' if seen else 'not seen'}. In blind mode, set aside labels of moments "
                "that had none."
            )
        answers = {e.subject: Answer.of(model, model.probabilities(e.features)) for e in examples}
        return score_answers(TrainingSet(attitude, features, self.rate, examples), answers)

    def _folds_of(self, model: Model | str, progress: Progress) -> tuple[list[Fold], TrainingSet]:
        model = self._own(model)
        model.parts()
        return self._scorer(model.attitude, model.annotator, progress).folds_with_data(model)
