"""The state behind the Live page's stream: a server, its model, and what is recorded from it."""

import threading
import time
import weakref
from collections.abc import Callable
from typing import Any, ClassVar

import traitlets

from workbench.characters.attention import GazeStyle
from workbench.detectors.model import Model
from workbench.errors import InputError
from workbench.live.addresses import DEFAULT_PORT, LOOPBACK
from workbench.live.player import play
from workbench.live.rules import Rule, described
from workbench.live.server import Server
from workbench.progress import Progress
from workbench.project.capture.stream_capture import Capture
from workbench.project.project import Project
from workbench.ui.bridge.background import BackgroundTask, explained, repeat
from workbench.ui.bridge.browser import linked, synced
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.bridge.visitors import check_may_use_osc
from workbench.ui.pages.live.stream_feed import StreamFeed
from workbench.ui.state.playback import Playback
from workbench.ui.state.session import Session

_TICK_SECONDS, _FOLLOW_SECONDS, _QUIET_SECONDS = 0.07, 0.3, 1.0
_HOLDS_SHOWN = 100
_TRY_AGAIN = object()


class StreamState(ErasableState):
    """`status` changes seldom and `tick` many times a second. `holds` are the keys pressed."""

    status = synced(traitlets.Dict({"listening": False, "port": DEFAULT_PORT}))
    detecting = synced(traitlets.Dict())
    tick = synced(traitlets.Dict())
    holds = synced(traitlets.List())
    playing = synced(traitlets.Dict({"busy": False}))
    saving = synced(traitlets.Dict({"busy": False}))
    playback = linked(Playback)
    _all: ClassVar["weakref.WeakSet[StreamState]"] = weakref.WeakSet()

    def __init__(
        self, project: Project, session: Callable[[], Session], model: Callable[[], Model | None]
    ) -> None:
        super().__init__(project, playback=Playback())
        self._session, self._model = session, model
        self._lock = threading.RLock()
        self._server: Server | None = None
        self._capture: Capture | None = None
        self._saving: list[threading.Thread] = []
        self._stops: list[Callable[[], None]] = []
        self._player = BackgroundTask(self._show_playing)
        self._saver = BackgroundTask(lambda state: self.set_trait("saving", state))
        self._all.add(self)
        actions: dict[str, Callable[..., Any]] = {
            "listen": self._listen,
            "stop": self._stop,
            "play": self._play,
            "stop playing": self._player.cancel,
            "record": self._record,
            "stop recording": self._stop_recording,
            "hold": self._hold,
            "train": self._train,
        }
        self.answer(actions)

    def close(self) -> None:
        if hasattr(self, "_saver") and self.comm is not None:
            self._stop()
            self.playback.close()
        super().close()

    def discard(self) -> None:
        """A recording that is being played out may be the erased person's."""
        self._player.cancel()
        self._show(outcome="", saved=None)
        if not self.status.get("arriving") or self.playing.get("busy"):
            self.tick = {}
            self.playback.show(None)
            if self._server:
                self._feed.forget()

    def _listen(
        self,
        port: int,
        axes: str,
        open_: bool,
        send_to: str | None = None,
        character: list[float] | None = None,
    ) -> None:
        check_may_use_osc()
        # Running a notebook's cell again leaves the last page holding the port.
        for other in list(self._all):
            if other is self or other.status["port"] == port:
                other._stop()
        server = Server(
            host="0.0.0.0" if open_ else LOOPBACK,
            port=port,
            axes=axes,
            gaze=GazeStyle(),
            send_to=send_to,
            character=character,
        )
        with self._lock:
            self._feed, self._server = StreamFeed(self.playback), server
            self._followed: object = None
            self._rules: tuple[Rule, ...] = ()
            self._heard, self._restarts = (0, 0.0), 0
            server.listeners = [self._feed.take]
            if server.character:
                self._feed.take(server.character, [])
            self.status = {"listening": True, "host": server.host, "port": server.port}
            self.holds, self.tick = [], {}
        self._follow()
        self._stops = [repeat(self._tick, _TICK_SECONDS), repeat(self._follow, _FOLLOW_SECONDS)]

    def _stop(self) -> None:
        self._player.cancel()
        for stop in self._stops:
            stop()
        with self._lock:
            if self._server:
                self._server.close()
                self._server = None
                self._stop_recording()
                self._show(listening=False, arriving=False, warnings=[])

    def _listening(self) -> Server:
        if self._server is None:
            raise InputError("Press Listen first, or play a recording out.")
        return self._server

    def _play(self, recording: str, speed: float) -> None:
        port, project = self._listening().port, self._session().project
        self._player.start(
            lambda progress: play(
                project.recordings[recording], port, speed=speed, progress=progress
            )
        )

    def _show_playing(self, state: dict[str, Any]) -> None:
        self.playing = {key: value for key, value in state.items() if key in ("busy", "problem")}

    def _follow(self) -> None:
        """Have the chosen model and the saved triggers take over, if they have changed."""
        project, server = self._session().project, self._server
        try:
            model = self._model()
            wanted = model and (model.uid, project.changes()["attitudes"])
            if server is None or wanted == self._followed:
                return
            self._followed, rules = wanted, project._rules_of(model) if model else ()
            server.use(model and project.models[model.title], rules)
            facts = ("title", "rate", "threshold", "values", "attitude")
            with self._lock:
                self._rules = rules
                self.detecting = (
                    {k: getattr(model, k) for k in facts} | {"rules": described(rules)}
                    if model
                    else {}
                )
        except Exception as error:
            # A model that cannot be exported never will be, but a busy project passes.
            if server and isinstance(error, InputError):
                server.use(None)
                self.detecting = {}
            else:
                self._followed = _TRY_AGAIN
            self.detecting = self.detecting | {"problem": explained(error)}

    def _tick(self) -> None:
        with self._lock:
            if (server := self._server) is None:
                return
            counts, now, capture = server.counts, time.monotonic(), self._capture
            if self._restarts != self._feed.restarts:
                self._restarts = self._feed.restarts
                self._release(None)
            if counts["poses"] != self._heard[0]:
                self._heard = counts["poses"], now
                if tick := self._feed.tick(self.detecting.get("values", ()), self._rules):
                    self.tick = tick | {"recorded": capture and capture.seconds}
            if capture and capture.problem:
                self._stop_recording()
            self._show(
                arriving=now - self._heard[1] < _QUIET_SECONDS,
                dropped={why: n for why, n in counts.items() if why != "poses" and n},
                warnings=server.warnings(),
            )

    def _show(self, **changes: Any) -> None:
        with self._lock:
            self.status = self.status | changes

    def _record(self, participant: str = "") -> Capture:
        with self._lock:
            if self._capture is None:
                project = self._session().project
                self._capture = project.capture(self._listening(), participant=participant)
                self._show(recording=self._capture.name, outcome="", saved=None)
            return self._capture

    def _stop_recording(self) -> None:
        with self._lock:
            if (capture := self._capture) is None:
                return
            self._release(None)
            self._capture = None
            self._show(recording=None)

        def save() -> None:
            try:
                name = capture.stop()
                said = (
                    f"Saved as {name}. {capture.gaps}"
                    if name
                    else "Nobody was seen, so nothing was saved."
                )
            except Exception as error:
                name, said = (
                    None,
                    f"{explained(error)} It will be tried again when the project is opened.",
                )
            self._show(outcome=f"{capture.problem} {said}".strip(), saved=name)

        # Not an errand, which the next one would cancel.
        self._saving.append(threading.Thread(target=save, name="workbench-capture"))
        self._saving[-1].start()

    def _hold(self, actor: str, value: int | None, time: float, participant: str) -> None:
        session = self._session()
        with self._lock:
            self._release(time)
            if value is None or session.attitude is None:
                return
            if not self.status.get("arriving"):
                raise InputError("No poses are arriving, so there is nothing to label.")
            if actor not in self.tick.get("present", ()):
                raise InputError(f"{actor} is not in the stream just now, so cannot be labelled.")
            name = session.project.attitudes[session.attitude].values[value]
            self._record(participant).hold(
                session.attitude, name, actor=actor, time=time, annotator=session.annotator
            )
            held = {"actor": actor, "attitude": session.attitude, "value": value, "start": time}
            self.holds = [*self.holds[-_HOLDS_SHOWN:], held]

    def _release(self, time: float | None) -> None:
        if self._capture and self.holds and "end" not in (held := self.holds[-1]):
            time = self.tick.get("time", 0) if time is None else time
            self._capture.release(actor=held["actor"], time=time)
            self.holds = [*self.holds[:-1], held | {"end": time}]

    def _train(self) -> None:
        """What has been recorded and labelled so far goes into the project first."""
        capture, session = self._capture, self._session()

        def work(progress: Progress) -> None:
            while self._saving:
                self._saving.pop().join()
            if capture:
                capture.save()
            session.refresh()
            session.train()

        self._saver.start(work)
