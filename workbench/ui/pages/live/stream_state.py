"""The state behind the Live page's stream: a server, its model, and what is recorded from it."""

import threading
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar, NotRequired, TypedDict, Unpack

from workbench.characters.attention import GazeStyle
from workbench.detectors.model import Model
from workbench.errors import InputError, WorkbenchError
from workbench.labels.attitude import EVENT, STATE
from workbench.live.addresses import DEFAULT_PORT, LOOPBACK
from workbench.live.player import play
from workbench.live.rules import Rule, rules_to_json
from workbench.live.server import Server
from workbench.progress import Progress
from workbench.project.capture.stream_capture import Capture
from workbench.project.modelling.triggers import model_rules
from workbench.ui.bridge.background import BackgroundTask, TaskStatus, error_message, repeat
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import Synced, linked, task_status, to_plain
from workbench.ui.bridge.visitors import check_may_use_osc
from workbench.ui.pages.live.model_state import LiveModel, RuleFields, live_model
from workbench.ui.pages.live.stream_feed import StreamFeed, StreamTick
from workbench.ui.state.playback import Playback
from workbench.ui.state.session import Session

_TICK_SECONDS, _MODEL_CHECK_SECONDS, _QUIET_SECONDS = 0.07, 0.3, 1.0
_HOLDS_SHOWN = 100
_TRY_AGAIN = object()


class StreamStatus(TypedDict, total=False):
    """The server's state, which changes seldom.

    Attributes:
        arriving: Whether poses have arrived in the last second.
        dropped: The number of messages that were dropped, by reason.
        participant: The participant whom the game names, or "".
        recording: The name of the recording that is being made.
        outcome: A message about how the last recording ended.
        saved: The name under which the last recording was saved.
        websocket: The address for a game in a browser, with its token, or None if there is none.
        websocket_problem: Why that address is not the usual one, or why there is none.
    """

    listening: bool
    host: str
    port: int
    websocket: str | None
    websocket_problem: str
    arriving: bool
    dropped: dict[str, int]
    warnings: list[str]
    participant: str
    recording: str | None
    outcome: str
    saved: str | None


class RunningModel(TypedDict, total=False):
    """The model that the server runs and its rules, or the `problem` that prevents it."""

    model: LiveModel
    rules: list[RuleFields]
    problem: str


class HeldLabel(TypedDict):
    """A label that is made by holding a key. It has no `end` while the key is down."""

    actor: str
    attitude: str
    value: int
    start: float
    end: NotRequired[float]


class StreamState(ErasableState):
    """State that listens to a stream of poses, runs a model on it, and records and labels it.

    Attributes:
        tick: The latest poses and readings. It changes many times a second.
        moments: The latest events that were marked by key, each of which ends as it starts.
        playing: Whether a recording is being played to the server.
        saving: The progress of saving what has been recorded, before a training.
    """

    status = Synced[StreamStatus]({"listening": False, "port": DEFAULT_PORT})
    detecting = Synced[RunningModel]({})
    tick = Synced[StreamTick | None]()
    holds = Synced[list[HeldLabel]]([])
    moments = Synced[list[HeldLabel]]([])
    playing = task_status()
    saving = task_status()
    playback = linked(Playback)
    _instances: ClassVar["weakref.WeakSet[StreamState]"] = weakref.WeakSet()

    def __init__(self, session: Session, chosen_model: Callable[[], Model | None]) -> None:
        super().__init__(session.project, playback=Playback())
        self._session, self._chosen_model = session, chosen_model
        self._lock = threading.RLock()
        self._server: Server | None = None
        self._capture: Capture | None = None
        self._save_threads: list[threading.Thread] = []
        self._timer_stops: list[Callable[[], None]] = []
        self._play_task = BackgroundTask(self._show_playing)
        self._save_task = self._background_task(StreamState.saving)
        self._instances.add(self)
        self._cleanups += (self.playback.close, self._stop)

    def discard(self) -> None:
        """Stop playing a recording and drop its poses, as it may be the erased person's."""
        self._play_task.cancel()
        self._update_status(outcome="", saved=None)
        if not self.status.get("arriving") or self.playing["busy"]:
            self.tick = None
            self.playback.show(None)
            if self._server:
                self._feed.clear()

    @request("listen")
    def _listen(
        self,
        port: int,
        axes: str,
        open_: bool,
        send_to: str | None = None,
        character: list[float] | None = None,
        sensor_height: float = 0,
        sensor_tilt: float = 0,
    ) -> None:
        """Start a server on `port`, which other machines can reach only if `open_` is true."""
        check_may_use_osc()
        # Running a notebook's cell again leaves the last page holding the port.
        for other in list(self._instances):
            if other is self or other.status["port"] == port:
                other._stop()
        server = Server(
            host="0.0.0.0" if open_ else LOOPBACK,
            port=port,
            axes=axes,
            sensor_height=sensor_height,
            sensor_tilt=sensor_tilt,
            gaze=GazeStyle(),
            send_to=send_to,
            character=character,
        )
        problem = _open_websocket(server)
        with self._lock:
            self._feed, self._server = StreamFeed(self.playback), server
            self._model_version: object = None
            self._rules: tuple[Rule, ...] = ()
            self._pose_count, self._last_pose_time, self._restarts = 0, 0.0, 0
            server.listeners = [self._feed.receive]
            if server.character:
                self._feed.receive(server.character, [])
            self.status = {
                "listening": True,
                "host": server.host,
                "port": server.port,
                "websocket": server.websocket_address,
                "websocket_problem": problem,
            }
            self.holds, self.moments, self.tick = [], [], None
        self._update_model()
        self._timer_stops = [
            repeat(self._send_tick, _TICK_SECONDS),
            repeat(self._update_model, _MODEL_CHECK_SECONDS),
        ]

    @request("stop")
    def _stop(self) -> None:
        self._play_task.cancel()
        for stop in self._timer_stops:
            stop()
        with self._lock:
            if self._server:
                self._server.close()
                self._server = None
                self._stop_recording()
                self._update_status(listening=False, arriving=False, warnings=[])
                self._update_status(websocket=None, websocket_problem="")

    def _require_server(self) -> Server:
        if self._server is None:
            raise InputError("Press Listen first, or play a recording as a stream.")
        return self._server

    @request("play")
    def _play(self, recording: str, speed: float) -> None:
        """Start sending a recording to the server, as a game would send its poses."""
        port, recordings = self._require_server().port, self._project.recordings
        self._play_task.start(
            lambda progress: play(recordings[recording], port, speed=speed, progress=progress)
        )

    @request("stop playing")
    def _stop_playing(self) -> None:
        self._play_task.cancel()

    def _show_playing(self, status: TaskStatus) -> None:
        """Show whether a recording is playing or has failed, but not its progress."""
        self.playing = status if "problem" in status else {"busy": status["busy"]}

    def _update_model(self) -> None:
        """Give the server the chosen model, the saved triggers and the saved style of gaze."""
        project, server = self._project, self._server
        try:
            model = self._chosen_model()
            if server and model:
                # A style that cannot be read is no reason to stop the model.
                with suppress(WorkbenchError, TypeError):
                    server.use_gaze(project.gaze_style(model.attitude))
            wanted = model and (model.uid, project.change_counts()["attitudes"])
            if server is None or wanted == self._model_version:
                return
            self._model_version = wanted
            rules = model_rules(project._stores, model) if model else ()
            server.use(model and project.models[model.title], rules)
            with self._lock:
                self._rules, self.detecting = rules, _running_model(model, rules) if model else {}
        except Exception as error:
            # A model that cannot be exported never will be, but a busy project is worth a retry.
            if server and isinstance(error, InputError):
                server.use(None)
                self.detecting = {}
            else:
                self._model_version = _TRY_AGAIN
            self.detecting = self.detecting | {"problem": error_message(error)}

    def _send_tick(self) -> None:
        """Send the page the latest poses and readings, and the server's status."""
        with self._lock:
            if (server := self._server) is None:
                return
            counts, now, capture = server.counts, time.monotonic(), self._capture
            if self._restarts != self._feed.restarts:
                self._restarts = self._feed.restarts
                self._release(None)
            if counts["poses"] != self._pose_count:
                self._pose_count, self._last_pose_time = counts["poses"], now
                model = self.detecting.get("model")
                values, kind = (model["values"], model["kind"]) if model else ((), STATE)
                if tick := self._feed.tick(values, kind, self._rules):
                    self.tick = tick | {"recorded": capture.seconds if capture else None}
            if capture and capture.problem:
                self._stop_recording()
            self._update_status(
                arriving=now - self._last_pose_time < _QUIET_SECONDS,
                participant=str(server.intake.about.get("participant", "")),
                dropped={why: n for why, n in counts.items() if why != "poses" and n},
                warnings=server.warnings(),
            )

    def _update_status(self, **changes: Unpack[StreamStatus]) -> None:
        with self._lock:
            self.status = self.status | changes

    @request("record")
    def _record(self, participant: str = "") -> None:
        self._start_capture(participant)

    def _start_capture(self, participant: str) -> Capture:
        """Start recording the stream unless that is under way, and return the capture."""
        with self._lock:
            if self._capture is None:
                server = self._require_server()
                self._capture = self._project.capture(server, participant=participant)
                self.moments = []
                self._update_status(recording=self._capture.name, outcome="", saved=None)
            return self._capture

    @request("stop recording")
    def _stop_recording(self) -> None:
        with self._lock:
            if (capture := self._capture) is None:
                return
            self._release(None)
            self._capture = None
            self._update_status(recording=None)

        def save() -> None:
            name, message = None, "Nobody was seen, so nothing was saved."
            try:
                if name := capture.stop():
                    message = f"Saved as {name}. {capture.gaps}"
            except Exception as error:
                message = (
                    f"{error_message(error)} It will be tried again when the project is opened."
                )
            self._update_status(outcome=f"{capture.problem} {message}".strip(), saved=name)

        # This is not a BackgroundTask, because the next recording's save would cancel it.
        self._save_threads.append(threading.Thread(target=save, name="workbench-capture"))
        self._save_threads[-1].start()

    @request("hold")
    def _hold(self, actor: str, value: int | None, time: float, participant: str) -> None:
        """End the held label at `time`, and start one of `value` unless that is None."""
        attitude, annotator = self._session.attitude, self._session.annotator
        with self._lock:
            self._release(time)
            if value is None or attitude is None:
                return
            self._check_present(actor)
            name = self._project.attitudes[attitude].values[value]
            capture = self._start_capture(participant)
            capture.hold(attitude, name, actor=actor, time=time, annotator=annotator)
            held = HeldLabel(actor=actor, attitude=attitude, value=value, start=time)
            self.holds = [*self.holds[-_HOLDS_SHOWN:], held]

    @request("mark")
    def _mark(self, actor: str, value: int, time: float) -> None:
        """Mark a moment of the selected attitude in the recording that is being made."""
        attitude, annotator = str(self._session.attitude), self._session.annotator
        with self._lock:
            self._check_present(actor)
            if self._capture is None:
                raise InputError("Press Record first, so that the whole gesture is recorded.")
            name = self._project.attitudes[attitude].values[value]
            self._capture.mark(attitude, name, actor=actor, time=time, annotator=annotator)
            moment = HeldLabel(actor=actor, attitude=attitude, value=value, start=time, end=time)
            self.moments = [*self.moments[-_HOLDS_SHOWN:], moment]

    @request("unmark")
    def _unmark(self) -> None:
        """Remove the last moment that was marked in the recording that is being made."""
        with self._lock:
            if self._capture is None or not self.moments:
                raise InputError(
                    "There is no mark to take back. Edit saved marks on the Label page."
                )
            *self.moments, last = self.moments
            self._capture.mark(
                last["attitude"],
                None,
                actor=last["actor"],
                time=last["start"],
                annotator=self._session.annotator,
            )

    def _check_present(self, actor: str) -> None:
        if not self.status.get("arriving"):
            raise InputError("No poses are arriving, so there is nothing to label.")
        if not self.tick or actor not in self.tick["present"]:
            raise InputError(f"{actor} is not in the stream now, so you cannot label them.")

    def _release(self, time: float | None) -> None:
        """End the held label, if there is one, at `time` or else at the latest tick."""
        if self._capture and self.holds and "end" not in (held := self.holds[-1]):
            if time is None:
                time = self.tick["time"] if self.tick else 0
            self._capture.release(actor=held["actor"], time=time)
            self.holds = [*self.holds[:-1], held | {"end": time}]

    @request("train")
    def _train(self) -> None:
        """Save what has been recorded and labelled so far, and then train."""
        capture, session = self._capture, self._session
        if session.attitude and self._project.attitudes[session.attitude].kind == EVENT:
            # Gestures that are made to try the model are not marked, so they must not be watched.
            with self._lock:
                self._release(None)

        def work(progress: Progress) -> None:
            while self._save_threads:
                self._save_threads.pop().join()
            if capture:
                capture.save()
            session.refresh()
            session.train()

        self._save_task.start(work)


def _open_websocket(server: Server) -> str:
    """Open a WebSocket on the number of the UDP port, or else on any, and say what went wrong."""
    try:
        server.open_websocket(server.port)
    except InputError as busy:
        try:
            server.open_websocket(0)
        except InputError as error:
            return str(error)
        return f"{busy} So this address has another port, which changes each time."
    return ""


def _running_model(model: Model, rules: Sequence[Rule]) -> RunningModel:
    return {"model": live_model(model), "rules": to_plain(rules_to_json(rules))}
