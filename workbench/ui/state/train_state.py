"""The state behind the Train button: training, then scoring, in the background."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import traitlets

from workbench.detectors.model import Model
from workbench.errors import DamagedRecording, NotFoundError, StorageError
from workbench.evaluation.scoring import DetectorScore
from workbench.progress import Progress, Update, each, silent
from workbench.project.project import Project
from workbench.ui.bridge.background import Job, Worker, outcome, throttled
from workbench.ui.bridge.browser import synced
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.state.training_choices import TrainingChoices
from workbench.ui.state.training_curves import TrainingCurves

_TURNS_TO_WAIT, _TURN_SECONDS = 25, 0.08


def _with_weights(project: Project, model: Model | None) -> Model | None:
    """A model that cannot be read is no reason not to train the next."""
    try:
        return project.models[model.title] if model else None
    except (StorageError, NotFoundError):
        return None


class TrainState(ErasableState):
    """`choice` is how the attitude on show is trained, and `unusual` says what is unusual in that.

    `trained` is called, on the worker's thread, as soon as a new model is saved.
    """

    choice = synced(traitlets.Dict())
    unusual = synced(traitlets.List())
    training = synced(traitlets.Dict({"busy": False, "curves": []}))
    scoring = synced(traitlets.Dict({"busy": False}))

    def __init__(
        self,
        project: Project,
        recipe: str | None,
        features: str | None,
        trained: Callable[[], None],
    ) -> None:
        choices = TrainingChoices(project, recipe, features)
        super().__init__(project, choice=asdict(choices.of(None)))
        self.choices = choices
        self._ended_on: object = None
        self._trained = trained
        self._worker = Worker()
        self._lock = threading.RLock()
        self._next: str | None = None
        self._scoring_job: Job | None = None
        self._scored: int | None = None
        self._own: int | None = None

    @property
    def features(self) -> str:
        return str(self.choice["features"])

    def show(self, attitude: str | None) -> None:
        """Show an attitude's choice, and drop any advice that a change has put out of date."""
        choice = self.choices.of(attitude)
        with self._lock:
            self.choice, self.unusual = asdict(choice), [text for text, _ in choice.unusual()]
            if self._ended_on != self._inputs():
                stale = ("problem", "cancelled")
                self.training = {k: v for k, v in self.training.items() if k not in stale}

    def discard(self) -> None:
        with self._lock:
            self._stop_scoring()
            self._scored, self.scoring = None, {"busy": False}

    def _inputs(self) -> dict[str, int]:
        """Return the counts of changes to all that a training depends on."""
        return {
            topic: count for topic, count in self._project.changes().items() if topic != "models"
        }

    def train(self, attitude: str) -> None:
        """Start now, or as soon as the training under way ends. Scoring gives way."""
        with self._lock:
            if self.training["busy"]:
                self._next = attitude
                return
            choice, curves = self.choices.of(attitude), TrainingCurves()
            self._stop_scoring()
            started = {"busy": True, "task": "Training", "fraction": 0, "curves": []}
            self.training = started | {"attitude": attitude}

            def work(progress: Progress) -> None:
                start = _with_weights(self._project, self.choices.starting_model(attitude))
                self._own = self._project.train(
                    attitude,
                    **asdict(choice),
                    start_from=start if start and start.annotator == choice.annotator else None,
                    progress=progress,
                ).id

            @throttled
            def show(update: Update) -> None:
                now = {"task": update.task, "fraction": update.fraction, "curves": curves.points()}
                self.training = self.training | now

            def report(update: Update) -> None:
                curves.add(update)
                show(update)

            self._worker.add(Job(work, report, lambda error: self._ended(error, attitude, curves)))

    def prepare(self, attitude: str) -> None:
        """Work out the features ahead of the first training, which will report any fault."""

        def work(progress: Progress) -> None:
            labelled = sorted({(s.recording, s.actor) for s in self._project.spans(attitude)})
            for recording, actor in each(labelled, "Reading the recordings", progress):
                with suppress(DamagedRecording):
                    self._project.features(recording, self.features, actor=actor)

        self._worker.add(Job(work, silent, lambda error: None))

    def cancel(self) -> None:
        with self._lock:
            self._next = None
            self._worker.cancel_all()

    def score(self, model: Model | None) -> None:
        """Show the scores of `model`, working them out unless that is done or under way."""
        with self._lock:
            wanted = model.id if model else None
            if self.training["busy"] or wanted == self._scored:
                return
            self._stop_scoring()
            someone_elses = self._scored is not None and wanted != self._own
            self._scored = wanted
            if model is None:
                self.scoring = {"busy": False}
                return
            # Figures for the same attitude stay up, dimmed, until the new ones come.
            same = self.scoring.get("attitude") == model.attitude
            old = {key: self.scoring.get(key) for key in ("attitude", "rows")} if same else {}
            self.scoring = {"busy": True, **old}
            result: dict[str, Any] = {}

            def work(progress: Progress) -> None:
                # Whoever has just trained it is fitting its folds, which every tab can then use.
                for _ in range(_TURNS_TO_WAIT if someone_elses else 0):
                    progress(Update("Waiting", 0))
                    time.sleep(_TURN_SECONDS)
                result["changes"] = self._project.changes()
                comparison = self._project.score(model, progress=progress)
                rows = [[name, _f1_where_labelled(s)] for name, s in comparison.scores.items()]
                result.update(attitude=model.attitude, rows=rows, notes=list(comparison.notes))

            def ended(error: Exception | None) -> None:
                with self._lock:
                    if self._scoring_job is job:
                        self.scoring = {"busy": False, **(outcome(error) if error else result)}

            job = self._scoring_job = Job(work, silent, ended)
            self._worker.add(job)

    def wait(self, seconds: float | None = None) -> bool:
        return self._worker.wait(seconds)

    def _ended(self, error: Exception | None, attitude: str, curves: TrainingCurves) -> None:
        with self._lock:
            with suppress(StorageError):
                self._ended_on = self._inputs()
            shown = [] if error else curves.points()
            self.training = {"busy": False, "curves": shown, "attitude": attitude} | (
                outcome(error) if error else {}
            )
            following, self._next = self._next, None
            if following is not None:
                self.train(following)
        self._trained()

    def _stop_scoring(self) -> None:
        if self._scoring_job and self.scoring["busy"]:
            self._scoring_job.cancel()
            self._scored = -1
        self._scoring_job = None


def _f1_where_labelled(score: DetectorScore) -> list[float | None]:
    labelled = score.pooled.sum(axis=1) > 0
    return [f1 if labelled[place] else None for place, f1 in enumerate(score.f1.values())]
