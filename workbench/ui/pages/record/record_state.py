"""The state behind the Record page. The browser runs the scene, and this saves what it sends."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypedDict

from workbench.errors import InputError, WorkbenchError
from workbench.labels.attitude import Attitude
from workbench.live.trigger_evaluator import Reading
from workbench.motion.context import Subtitle
from workbench.motion.recording import Event
from workbench.project.capture import performances
from workbench.project.capture.scenario_files import load_scenario
from workbench.project.capture.stage_recorder import StageRecorder
from workbench.project.capture.studies import Visit
from workbench.project.project import Project
from workbench.ui.bridge.background import repeat
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import from_attributes
from workbench.ui.bridge.uploads import UploadState
from workbench.ui.pages.record.scenario_plan import ScenarioPlan, scenario_plan

_SILENCE_SECONDS = 3


class StudyOptions(TypedDict):
    """The scenarios' names, and each model's title with the text that a menu shows for it."""

    scenarios: list[str]
    models: list[tuple[str, str]]


class DetectedAttitude(TypedDict):
    """The attitude that a model detects during a study, and its values."""

    attitude: str
    values: Sequence[str]
    kind: str


class StudyPlan(ScenarioPlan):
    """The plan for one participant's visit, with warnings to show before it starts."""

    warnings: Sequence[str]
    detects: DetectedAttitude | None


class LatestReading(TypedDict):
    """The model's latest answer, the triggers that are on, and those that fired in this piece.

    Attributes:
        event: The last event that a model of events reported in this piece.
        level: The level that a model of a scale gives.
    """

    value: str | None
    event: str | None
    level: float | None
    probability: float
    on: Sequence[str]
    fired: list[str]


class StageReport(TypedDict):
    """A warning about gaps in the last stage's tracking or examples, and its attitudes."""

    gaps: str
    attitudes: Sequence[str]


class RecordState(UploadState):
    """State that records a study's stages, whose data the browser sends in numbered pieces.

    If the pieces stop coming, what has arrived is saved as a partial recording. That recording
    grows if they resume.
    """

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._lock = threading.RLock()
        self._visit: Visit | None = None
        self._recorder: StageRecorder | None = None
        self._to_label: Attitude | None = None
        self._missed_cues = ""
        self._last_piece: tuple[int, LatestReading | None] = (-1, None)
        self._last_piece_time: float | None = None
        self._stop_watching: Callable[[], None] = lambda: None
        self._cleanups += (self._save_on_close,)

    def _save_on_close(self) -> None:
        with suppress(WorkbenchError):
            self._finish_stage(partial=True)

    def _begin_upload(self, sizes: list[int]) -> None:
        self._uploads.close()
        super()._begin_upload(sizes)

    def _require_visit(self) -> Visit:
        if self._visit is None:
            raise InputError("No study is running. Start it again.")
        return self._visit

    @request("options")
    def _study_options(self) -> StudyOptions:
        project = self._project
        models = [
            m for name in project.attitudes for m in project.models.without_weights(name)[::-1]
        ]
        return {
            "scenarios": [*project.scenarios(), *performances.performable(project._stores)],
            "models": [(model.title, f"{model.attitude}: {model.title}") for model in models],
        }

    @request("plan")
    def _plan(self, scenario: str) -> ScenarioPlan:
        return scenario_plan(load_scenario(self._project._stores, scenario))

    @request("add")
    def _add_scenario(self) -> str:
        """Add the uploaded scenario file to the project, and return the scenario's name."""
        files = [file for file in self._uploads.files if file.suffix == ".toml"]
        if len(files) != 1:
            raise InputError("Choose one .toml file, together with any sounds that it names.")
        try:
            return self._project.add_scenario(files[0])
        except InputError as error:
            raise InputError(str(error).replace(str(files[0]), files[0].name)) from None

    @request("open")
    def _open_visit(self, scenario: str, spot: str, participant: str, model: str) -> StudyPlan:
        self._visit = visit = Visit(self._project._stores, scenario, spot, participant, model)
        detects = from_attributes(DetectedAttitude, visit.model) if visit.model else None
        if own := visit.performed:
            detects = DetectedAttitude(attitude=own.name, values=own.values, kind=own.kind)
        return {**scenario_plan(visit.scenario), "warnings": visit.warnings, "detects": detects}

    @request("audio")
    def _stage_audio(self, stage: int) -> bytes | None:
        file = self._require_visit().scenario.stages[stage].audio
        return file.read_bytes() if file else None

    @request("start")
    def _start_stage(self, stage: int, height: float, device: str) -> None:
        with self._lock:
            self._finish_stage(partial=True)
            visit = self._require_visit()
            if visit.performed and stage == performances.TRYING:
                latest = self._project.models.latest(visit.performed.name)
                visit.use(self._project.train(visit.performed.name, start_from=latest))
            self._recorder = visit.start(stage, height, device)
            self._to_label = visit.performed if stage == performances.EXAMPLES else None
            self._last_piece, self._missed_cues = (-1, None), ""
            self._stop_watching = repeat(self._save_if_silent, _SILENCE_SECONDS / 6)

    @request("add piece")
    def _add_piece(
        self,
        number: int,
        events: list[tuple[float, str, str]],
        subtitles: list[tuple[float, float, str]],
        data: bytes = b"",
    ) -> LatestReading | None:
        """Record a piece of a stage, and return the model's latest reading if there is one.

        The page sends a piece again if its reply was lost, and then gets the same reply.
        """
        with self._lock:
            if self._recorder is None:
                raise InputError("No stage is being recorded.")
            if number > self._last_piece[0]:
                readings = self._recorder.add(
                    data,
                    [Event(float(when), str(name), str(actor)) for when, name, actor in events],
                    [Subtitle(float(a), float(b), str(text)) for a, b, text in subtitles],
                )
                self._last_piece = number, _latest_reading(readings) if readings else None
                self._last_piece_time = time.monotonic()
            return self._last_piece[1]

    @request("finish")
    def _finish_stage(self, partial: bool) -> str | None:
        """Save the stage that is being recorded, and return the recording's name, if any."""
        with self._lock:
            self._stop_watching()
            self._last_piece_time = None
            name = self._recorder.stop(partial) if self._recorder else None
            if name and self._to_label:
                stores = self._project._stores
                self._missed_cues = performances.label_performance(stores, self._to_label, name)
                self._to_label = None
            return name

    @request("stage report")
    def _stage_report(self) -> StageReport:
        gaps = self._recorder.gaps if self._recorder else ""
        gaps = f"{gaps} {self._missed_cues}".strip()
        return {"gaps": gaps, "attitudes": self._require_visit().attitudes()}

    @request("answer")
    def _save_answers(self, recording: str, answers: dict[str, str]) -> None:
        """Save the participant's answers to the questions that follow a stage."""
        self._require_visit().answer(recording, answers)

    def _save_if_silent(self) -> None:
        """Save what has been recorded so far, if no piece has come for a few seconds."""
        with self._lock, suppress(WorkbenchError):
            last = self._last_piece_time
            if self._recorder and last and time.monotonic() - last > _SILENCE_SECONDS:
                self._last_piece_time = None
                self._recorder.save()


def _latest_reading(readings: list[Reading]) -> LatestReading:
    last = readings[-1]
    fired = [name for reading in readings for name in reading.fired]
    event = next((reading.event.value for reading in readings[::-1] if reading.event), None)
    return {
        "value": last.value,
        "event": event,
        "level": last.level,
        "probability": last.probability,
        "on": last.on,
        "fired": fired,
    }
