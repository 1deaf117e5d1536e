"""The state behind the Train button: training, describing and scoring, in the background."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, NotRequired, TypedDict

from workbench.detectors.model import Model
from workbench.detectors.registry import RecipeLike
from workbench.errors import Cancelled, NotFoundError, StorageError
from workbench.evaluation.contender_result import finite_or_none
from workbench.evaluation.plain_scores import against_others
from workbench.evaluation.scoring import DetectorScore
from workbench.evaluation.windows import Moment
from workbench.features.registry import feature_set
from workbench.labels.attitude import STATE
from workbench.progress import Progress, Update, silent
from workbench.project.modelling.examples import training_set
from workbench.project.modelling.feature_inputs import partner_choices
from workbench.project.project import Project
from workbench.ui.bridge.background import (
    Job,
    TaskStatus,
    Worker,
    error_message,
    final_status,
    throttled,
)
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import Synced
from workbench.ui.state.project_watcher import ChangeCounts
from workbench.ui.state.training_choices import ChosenInputs, TrainingChoice, TrainingChoices
from workbench.ui.state.training_curves import TrainingCurve, TrainingCurves

_WAIT_STEPS, _WAIT_STEP_SECONDS = 25, 0.08
# No model has this id, so the next call of `score` starts again.
_INTERRUPTED = -1


class TrainingStatus(TaskStatus):
    """The progress of the latest training, with its curves and its attitude."""

    curves: list[TrainingCurve]
    attitude: NotRequired[str]


class ScoringStatus(TaskStatus, total=False):
    """The latest model's scores on unseen people, or the progress towards them.

    Attributes:
        rows: The name of the model and of each baseline, with its F1 for each value. The F1 is None
            for a value that has no labels.
        measures: For events or a scale, the same names, each with its figures by their headings.
        words: What the model's figures mean.
        standing: How the model scores against the last model and the best baseline.
        changes: The project's counts of changes when scoring began.
    """

    attitude: str
    rows: list[tuple[str, list[float | None]]]
    measures: list[tuple[str, dict[str, float | None]]]
    words: str
    standing: str
    notes: Sequence[str]
    changes: ChangeCounts


class ShownEffect(TypedDict):
    """What the latest corrections did to the model with the title `model`."""

    model: str
    text: str
    contradictions: Sequence[Moment]


class OfferedInputs(TypedDict):
    """The signals and the partners that the project's recordings have, and its zones."""

    signals: list[str]
    partners: list[str]
    zones: list[str]


class TrainState(ErasableState):
    """State that trains a model and then scores it, one job at a time.

    `on_change` is called when a choice has been made, and on the worker's thread when a training
    ends and its model is saved.

    Attributes:
        choice: How the selected attitude is trained.
        inputs: The feature set and the further inputs in `choice`.
        features: The whole name of the feature set that `choice` would train on now.
        unusual: A description of each part of `choice` that is not the default.
        effect: What the latest corrections did to the model on show, if there were any.
    """

    choice = Synced[TrainingChoice]()
    inputs = Synced[ChosenInputs]()
    unusual = Synced[list[str]]([])
    training = Synced[TrainingStatus]({"busy": False, "curves": []})
    scoring = Synced[ScoringStatus]({"busy": False})
    effect = Synced[ShownEffect | None]()

    def __init__(
        self,
        project: Project,
        recipe: RecipeLike,
        features: str | None,
        on_change: Callable[[], None],
    ) -> None:
        choices = TrainingChoices(project, recipe, features)
        choice = choices.current(None)
        super().__init__(project, choice=choice, inputs=choice.inputs)
        self.choices, self.features = choices, choice.features
        self._on_change = on_change
        self._attitude: str | None = None
        self._worker = Worker()
        self._lock = threading.RLock()
        self._inputs_at_end: object = None
        self._queued_attitude: str | None = None
        self._scoring_job: Job | None = None
        self._scored_id: int | None = None
        self._trained_id: int | None = None
        self._effect_job: Job | None = None
        self._effect_inputs: object = None
        self._cleanups += (self.cancel,)

    def show(self, attitude: str | None) -> None:
        """Show an attitude's choice, and drop a training's error once its inputs have changed."""
        choice = self.choices.current(attitude)
        features, unusual = (
            self.choices.features(attitude, choice),
            self.choices.unusual(attitude, choice),
        )
        with self._lock, self.hold_sync():
            self._attitude, self.features = attitude, features
            self.choice, self.inputs, self.unusual = choice, choice.inputs, list(unusual)
            if self._inputs_at_end != self._input_changes():
                status = self.training.copy()
                status.pop("problem", None)
                status.pop("cancelled", None)
                self.training = status

    def discard(self) -> None:
        """Stop scoring, and drop the scores and the corrections' effect."""
        with self._lock:
            self._drop_effect()
            self._stop_scoring()
            self._scored_id, self.scoring = None, {"busy": False}

    def train(self, attitude: str) -> None:
        """Start training now, or as soon as the training under way ends. This cancels scoring."""
        with self._lock:
            if self.training["busy"]:
                self._queued_attitude = attitude
                return
            choice, curves = self.choices.current(attitude), TrainingCurves()
            self._stop_scoring()
            self._drop_effect()

            def work(progress: Progress) -> None:
                start = _with_weights(self._project, self.choices.starting_model(attitude))
                self._trained_id = self._project.train(
                    attitude,
                    **asdict(choice.with_zones_among(self._project.zones)),
                    start_from=start if start and start.annotator == choice.annotator else None,
                    progress=progress,
                ).id

            def show(update: Update) -> None:
                self.training = {
                    "busy": True,
                    "task": update.task,
                    "fraction": update.fraction,
                    "curves": curves.points(),
                    "attitude": attitude,
                }

            def report(update: Update) -> None:
                curves.add(update)
                show_throttled(update)

            show(Update("Training", 0))
            show_throttled = throttled(show)
            self._worker.add(Job(work, report, lambda error: self._ended(error, attitude, curves)))

    def prepare(self, attitude: str) -> None:
        """Compute and cache the features ahead of the first training, which reports any error."""

        def work(progress: Progress) -> None:
            training_set(self._project._stores, attitude, feature_set(self.features), progress)

        self._worker.add(Job(work, silent, lambda error: None))

    def cancel(self) -> None:
        """Cancel all training and scoring, including any that has yet to start."""
        with self._lock:
            self._queued_attitude = None
            self._worker.cancel_all()

    def describe_corrections(self, model: Model | None) -> None:
        """Show what the latest corrections did to `model`, unless that is done or under way."""
        with self._lock:
            if model is None or self.training["busy"]:
                self._drop_effect()
                return
            # The words name recordings and values, and compare it with the model before it.
            counts = self._project.change_counts()
            inputs = model.uid, counts["recordings"], counts["attitudes"], counts["models"]
            if inputs == self._effect_inputs:
                return
            self._drop_effect()
            self._effect_inputs = inputs
            shown: ShownEffect | None = None

            def work(progress: Progress) -> None:
                nonlocal shown
                if found := self._project.correction_effect(model, progress=progress):
                    shown = ShownEffect(
                        model=model.title, text=found.text, contradictions=found.contradictions
                    )

            def ended(error: Exception | None) -> None:
                nonlocal shown
                if error and not isinstance(error, Cancelled):
                    text = f"The effect of corrections is not known. {error_message(error)}"
                    shown = ShownEffect(model=model.title, text=text, contradictions=())
                with self._lock:
                    if self._effect_job is job:
                        self.effect = shown

            job = self._effect_job = Job(work, silent, ended)
            self._worker.add(job)

    def score(self, model: Model | None) -> None:
        """Show the scores of `model`, computing them unless that is done or under way."""
        with self._lock:
            model_id = model.id if model else None
            if self.training["busy"] or model_id == self._scored_id:
                return
            self._stop_scoring()
            trained_elsewhere = self._scored_id is not None and model_id != self._trained_id
            self._scored_id = model_id
            if model is None:
                self.scoring = {"busy": False}
                return
            # Scores for the same attitude stay on show, dimmed, until the new ones come.
            if self.scoring.get("attitude") == model.attitude:
                self.scoring = {
                    "busy": True,
                    "attitude": model.attitude,
                    "rows": self.scoring["rows"],
                    "measures": self.scoring["measures"],
                    "words": self.scoring["words"],
                    "standing": self.scoring["standing"],
                }
            else:
                self.scoring = {"busy": True}
            result: ScoringStatus = {"busy": False, "attitude": model.attitude}

            def work(progress: Progress) -> None:
                # The tab that trained the model is fitting its folds, which every tab can then use.
                for _ in range(_WAIT_STEPS if trained_elsewhere else 0):
                    progress(Update("Waiting", 0))
                    time.sleep(_WAIT_STEP_SECONDS)
                result["changes"] = self._project.change_counts()
                comparison = self._project.score(model, progress=progress)
                result["rows"] = [(n, _f1_where_labelled(s)) for n, s in comparison.scores.items()]
                result["measures"] = [
                    (name, {heading: finite_or_none(x) for heading, x in score.measures.items()})
                    for name, score in comparison.scores.items()
                    if model.kind != STATE
                ]
                result["words"] = next(iter(comparison.scores.values())).in_words()
                merits = {name: score.merit for name, score in comparison.scores.items()}
                result["standing"] = against_others(merits, len(comparison.data.participants))
                result["notes"] = comparison.notes

            def ended(error: Exception | None) -> None:
                with self._lock:
                    if self._scoring_job is job:
                        self.scoring = {**final_status(error)} if error else result

            job = self._scoring_job = Job(work, silent, ended)
            self._worker.add(job)

    def wait(self, seconds: float | None = None) -> bool:
        """Block until no work is left. Return False if that takes longer than `seconds`."""
        return self._worker.wait(seconds)

    @request("choose")
    def _choose(self, recipe: str, features: str | None, settings: dict[str, Any]) -> None:
        if features is None:
            self.choices.change_recipe(self._attitude, recipe, settings)
        else:
            self.choices.choose(self._attitude, recipe, features, settings)
        self._on_change()

    @request("adjust choice")
    def _adjust_choice(
        self, features: str | None = None, settings: dict[str, Any] | None = None
    ) -> None:
        self.choices.adjust(self._attitude, features, settings or {})
        self._on_change()

    @request("offered inputs")
    def _offered_inputs(self) -> OfferedInputs:
        partners, zones = partner_choices(self._project._stores), list(self._project.zones)
        return {"signals": self._project.signals(), "partners": partners, "zones": zones}

    @request("choose input")
    def _choose_input(
        self,
        base: str | None = None,
        signal: tuple[str, bool] | None = None,
        partner: str | None = None,
        zone: tuple[str, bool] | None = None,
    ) -> None:
        """Change the feature set or the partner, or switch one signal or zone on or off."""
        choice = self.choices.current(self._attitude)
        choice = choice if base is None else choice.with_base(base)
        choice = choice if signal is None else choice.with_signal(*signal)
        choice = choice if zone is None else choice.with_zone(*zone)
        choice = choice if partner is None else choice.with_features(partner=partner)
        self._adjust_choice(choice.features)

    @request("learn from")
    def _choose_annotator(self, annotator: str | None) -> None:
        self.choices.learn_from(self._attitude, annotator)
        self._on_change()

    @request("clear choice")
    def _clear_choice(self, text: str) -> None:
        self.choices.clear(self._attitude, text)
        self._on_change()

    def _input_changes(self) -> dict[str, int]:
        """Return the counts of changes to all that a training depends on."""
        return {topic: n for topic, n in self._project.change_counts().items() if topic != "models"}

    def _ended(self, error: Exception | None, attitude: str, curves: TrainingCurves) -> None:
        """Show how a training ended, and start the next if Train was pressed meanwhile."""
        with self._lock:
            with suppress(StorageError):
                self._inputs_at_end = self._input_changes()
            points = [] if error else curves.points()
            self.training = {**final_status(error), "curves": points, "attitude": attitude}
            queued, self._queued_attitude = self._queued_attitude, None
            if queued is not None:
                self.train(queued)
        self._on_change()

    def _drop_effect(self) -> None:
        if self._effect_job:
            self._effect_job.cancel()
        self._effect_job = self._effect_inputs = self.effect = None

    def _stop_scoring(self) -> None:
        if self._scoring_job and self.scoring["busy"]:
            self._scoring_job.cancel()
            self._scored_id = _INTERRUPTED
        self._scoring_job = None


def _with_weights(project: Project, model: Model | None) -> Model | None:
    """Return a model with its weights, or None if they cannot be read, so that training goes on."""
    try:
        return project.models[model.title] if model else None
    except (StorageError, NotFoundError):
        return None


def _f1_where_labelled(score: DetectorScore) -> list[float | None]:
    """Return the F1 of each value, or None for a value that has no labels."""
    labelled, f1 = score.pooled.sum(axis=1) > 0, score.f1
    return [f1.get(value) if labelled[index] else None for index, value in enumerate(score.values)]
