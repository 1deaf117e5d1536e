"""The state behind the Record page. The browser runs the scene, and this keeps what it sends."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from workbench.errors import InputError, WorkbenchError
from workbench.live.trigger_evaluator import Reading
from workbench.motion.context import AUDIO_TYPES, Subtitle
from workbench.motion.recording import Event
from workbench.project.capture.stage_recorder import StageRecorder, layout_of
from workbench.project.capture.studies import Visit
from workbench.project.project import Project
from workbench.simulation.scenarios.scenario import Scenario, sight_of
from workbench.ui.bridge.background import repeat
from workbench.ui.bridge.browser import SharedState
from workbench.ui.bridge.requests import answer_requests
from workbench.ui.bridge.uploads import Uploads

_SILENCE_SECONDS = 3


class RecordState(SharedState):
    """When pieces stop coming, what has arrived is saved as partial. It grows if they resume."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project, self._uploads = project, Uploads(project, [])
        self._lock = threading.RLock()
        self._visit: Visit | None = None
        self._take: StageRecorder | None = None
        self._last_piece: tuple[int, dict[str, Any] | None] = (-1, None)
        self._heard: float | None = None
        self._stop_watching: Callable[[], None] = lambda: None
        actions: dict[str, Callable[..., Any]] = {
            "offer": self._offer,
            "plan": lambda scenario: plan_of(self._project._scenario(scenario)),
            "begin": self._begin_upload,
            "slice": lambda **piece: self._uploads.receive(**piece),
            "add": self._add_scenario,
            "open": self._open,
            "audio": self._audio,
            "start": self._start,
            "piece": self._piece,
            "finish": self._finish,
            "about take": self._about_take,
            "answer": lambda recording, answers: self._visiting().answer(recording, answers),
        }
        answer_requests(self, actions)

    def close(self) -> None:
        if hasattr(self, "_stop_watching"):
            with suppress(WorkbenchError):
                self._finish(partial=True)
            self._uploads.close()
        super().close()

    def _offer(self) -> dict[str, Any]:
        project = self._project
        models = [m for name in project.attitudes for m in project.models.described(name)[::-1]]
        return {
            "scenarios": list(project.scenarios()),
            "models": [[model.title, f"{model.attitude}: {model.title}"] for model in models],
        }

    def _begin_upload(self, sizes: list[int]) -> None:
        self._uploads.close()
        self._uploads = Uploads(self._project, sizes)

    def _add_scenario(self) -> str:
        files = [file for file in self._uploads.files if file.suffix == ".toml"]
        if len(files) != 1:
            raise InputError("Choose one .toml file, together with any sounds that it names.")
        try:
            return self._project.add_scenario(files[0])
        except InputError as error:
            raise InputError(str(error).replace(str(files[0]), files[0].name)) from None

    def _open(self, scenario: str, spot: str, participant: str, model: str) -> dict[str, Any]:
        self._visit = visit = Visit(self._project, scenario, spot, participant, model)
        detects = visit.model and {"attitude": visit.model.attitude, "values": visit.model.values}
        return plan_of(visit.scenario) | {"warnings": visit.warnings, "detects": detects}

    def _visiting(self) -> Visit:
        if self._visit is None:
            raise InputError("No study is running. Start it again.")
        return self._visit

    def _audio(self, stage: int) -> bytes | None:
        file = self._visiting().scenario.stages[stage].audio
        return file.read_bytes() if file else None

    def _start(self, stage: int, height: float, device: str) -> None:
        with self._lock:
            self._finish(partial=True)
            self._take, self._last_piece = self._visiting().start(stage, height, device), (-1, None)
            self._stop_watching = repeat(self._save_if_silent, _SILENCE_SECONDS / 6)

    def _piece(
        self, number: int, events: list[list[Any]], subtitles: list[list[Any]], data: bytes = b""
    ) -> dict[str, Any] | None:
        """A piece whose answer was lost comes again, and gets the same answer."""
        with self._lock:
            if self._take is None:
                raise InputError("No stage is being recorded.")
            if number > self._last_piece[0]:
                readings = self._take.add(
                    data,
                    [Event(float(when), str(name), str(actor)) for when, name, actor in events],
                    [
                        Subtitle(float(start), float(end), str(text))
                        for start, end, text in subtitles
                    ],
                )
                self._last_piece, self._heard = (number, _latest(readings)), time.monotonic()
            return self._last_piece[1]

    def _finish(self, partial: bool) -> str | None:
        with self._lock:
            self._stop_watching()
            self._heard = None
            return self._take.stop(partial) if self._take else None

    def _about_take(self) -> dict[str, Any]:
        """Return what to say of the last take, and the attitudes that it was recorded for."""
        return {
            "gaps": self._take.gaps if self._take else "",
            "attitudes": self._visiting().attitudes(),
        }

    def _save_if_silent(self) -> None:
        with self._lock, suppress(WorkbenchError):
            if self._take and self._heard and time.monotonic() - self._heard > _SILENCE_SECONDS:
                self._heard = None
                self._take.save()


def plan_of(scenario: Scenario) -> dict[str, Any]:
    """All that the browser needs to play a scenario by itself."""
    from workbench.simulation import gestures
    from workbench.simulation.scene import HER_HEAD_HEIGHT

    build = {"head": HER_HEAD_HEIGHT, "torso": gestures.TORSO_HEIGHT, "hips": gestures.HIPS_HEIGHT}
    return {
        "title": scenario.title,
        "consent": scenario.consent,
        "room": asdict(scenario.room),
        "entrance": scenario.entrance,
        "props": [asdict(prop) | {"centre": prop.centre} for prop in scenario.props.values()],
        "sights": [(name, sight_of(piece)) for name, piece in scenario.furniture.items()],
        "spots": [{"name": name, **asdict(spot)} for name, spot in scenario.spots.items()],
        "stages": [
            asdict(stage) | {"audio": stage.audio and AUDIO_TYPES[stage.audio.suffix.lower()]}
            for stage in scenario.stages
        ],
        "reactions": [asdict(reaction) for reaction in scenario.reactions],
        "layout": layout_of(scenario),
        "figure": {
            "heights": build,
            "shoulder": gestures.SHOULDER.tolist(),
            "arm": gestures.ARM,
            "looking": gestures.LOOKING,
            "swings": gestures.SWINGS_A_SECOND,
            "resting": [gestures.HANGING.tolist(), gestures.CLASPED.tolist()],
            "explaining": gestures.EXPLAINING.tolist(),
            "gestures": {
                name: one._asdict() | {"pose": one.pose.tolist()}
                for name, one in gestures.GESTURES.items()
            },
        },
    }


def _latest(readings: list[Reading]) -> dict[str, Any] | None:
    if not readings:
        return None
    last = readings[-1]
    fired = [name for reading in readings for name in reading.fired]
    return {"value": last.value, "probability": last.probability, "on": last.on, "fired": fired}
