"""The state behind the labelling page's guide: one tool at a time, worked out in the background."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import traitlets

from workbench.errors import InputError, WorkbenchError, not_found
from workbench.progress import Progress, Update
from workbench.ui.bridge.background import BackgroundTask
from workbench.ui.bridge.browser import synced
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.state.guide_tools import TOOLS, Asked
from workbench.ui.state.playback import packed

if TYPE_CHECKING:
    from workbench.ui.state.session import Session

_QUEUE_LENGTH, _KEPT_AHEAD = 8, 2


class GuideState(ErasableState):
    """`result` is the open tool's. `clips` is the queue, and `upcoming` the poses of its second
    clip, which the page holds ready so that a key shows it at once."""

    working = synced(traitlets.Dict({"busy": False}))
    result = synced(traitlets.Dict())
    clips = synced(traitlets.List())
    upcoming = synced(traitlets.Dict())
    seconds = synced(traitlets.Int(5))

    def __init__(self, session: "Session") -> None:
        super().__init__(session.project)
        self._session = session
        # The queue is changed by the page's answers and by the work that refills it.
        self._queue_lock = threading.RLock()
        self._errand = BackgroundTask(lambda state: self.set_trait("working", state))
        self._passed: list[list[Any]] = []
        actions: dict[str, Callable[..., Any]] = {
            "open": self._open,
            "queue": self._start_queue,
            "answer": self._answer,
            "accept": lambda **what: self._change(self._project.accept, **what),
            "go back": lambda **what: self._change(self._project.go_back, **what),
        }
        self.answer(
            {name: self._sighted(act) for name, act in actions.items()}
            | {"cancel": self._errand.cancel, "close": self._errand.reset},
        )

    def close(self) -> None:
        if hasattr(self, "_errand"):
            self._errand.cancel()
        super().close()

    def discard(self) -> None:
        self._errand.reset()
        with self._queue_lock:
            self.result, self.clips, self.upcoming, self._passed = {}, [], {}, []

    def _sighted(self, action: Callable[..., Any]) -> Callable[..., Any]:
        def checked(**details: Any) -> Any:
            if self._session.blind:
                raise InputError("Leave blind mode first: this would show what it hides.")
            return action(**details)

        return checked

    def _open(self, tool: str, ticket: int, **details: Any) -> None:
        if tool not in TOOLS:
            raise not_found("tool", tool, TOOLS)
        session = self._session
        shown = session.attitude, session.recording, session.actor

        def work(progress: Progress) -> None:
            found = TOOLS[tool](Asked(self._project, *shown, progress), **details)
            progress(Update("Finishing", 1))
            self.result = found | {"ticket": ticket}

        self._errand.start(work)

    def _change(self, call: Callable[..., Any], **what: Any) -> None:
        with self._session.changing_labels(retrain=True):
            call(**what, annotator=self._session.annotator)

    def _start_queue(self, seconds: int) -> None:
        self._errand.cancel()
        with self._queue_lock:
            self.clips, self._passed, self.seconds = [], [], seconds
        self._refill()

    def _answer(
        self, attitude: str, clip: list[Any], value: int | None, following: list[Any] | None
    ) -> None:
        """No value skips the clip. The page is already showing the `following` one."""
        session, (recording, actor, start, end, *_) = self._session, clip
        with session.changing_labels(retrain=False):
            if value is not None:
                name = self._project.attitudes[attitude].values[value]
                who = {"actor": actor, "annotator": session.annotator}
                self._project.label(recording, attitude, start, end, name, **who, rough=True)
            self._passed.append(clip)
            if following:
                session.recording, session.actor = following[:2]
        with self._queue_lock:
            self._offer([other for other in self.clips if other[:4] != clip[:4]])
        if value is not None and len({s.value for s in self._project.spans(attitude)}) > 1:
            session.train()
        self._refill()

    def _refill(self) -> None:
        """All but the next clips are chosen afresh, by whichever model is the latest by now."""
        asked = self._session.attitude

        def work(progress: Progress) -> None:
            attitude = Asked(self._project, asked, None, None, progress).attitude
            model, skip = (
                self._project.models.latest(attitude),
                [*self._passed, *self.clips[:_KEPT_AHEAD]],
            )
            found = self._project.suggest(
                attitude,
                model,
                _QUEUE_LENGTH,
                self.seconds,
                skip=skip,
                steady=True,
                progress=progress,
            )
            with self._queue_lock:
                progress(Update("Choosing clips", 1))
                kept = self.clips[:_KEPT_AHEAD]
                used = [clip[:4] for clip in (*kept, *self._passed)]
                self._offer(kept + [c for c in found.to_numpy().tolist() if c[:4] not in used])

        self._errand.start(work)

    def _offer(self, clips: list[list[Any]]) -> None:
        with self.hold_sync():
            self.clips = clips
            if len(clips) > 1 and self.upcoming.get("name") != clips[1][0]:
                # If it cannot be read, the page says so when its turn comes.
                with suppress(WorkbenchError):
                    found = self._project.recordings.listing(clips[1][0])
                    self.upcoming = packed(self._project.recordings[found.name], found.file)
