"""The state behind the labelling page's guide: its tools, and its queue of clips to label."""

import threading
from contextlib import AbstractContextManager, suppress
from typing import Any, Protocol, Unpack

import traitlets

from workbench.errors import InputError, WorkbenchError, not_found
from workbench.labels.attitude import NONE
from workbench.labels.pieces import WATCHED
from workbench.progress import Progress, Update
from workbench.project.project import Project
from workbench.ui.bridge.erasable import CancellableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import Synced, synced, task_status
from workbench.ui.state.guide_tools import TOOLS, Clip, EventClip, ToolInput, ToolResult, ToolTimes
from workbench.ui.state.packed_motion import PackedMotion, pack_motion

_QUEUE_LENGTH, _KEPT_AHEAD = 8, 2


class GuidedSession(Protocol):
    """The part of `Session` that the guide uses. It cannot import `Session`, which owns it."""

    project: Project
    # These are traits, which mypy does not match with plain attributes.
    recording: Any
    actor: Any
    attitude: Any
    annotator: Any
    model: Any
    blind: Any

    def select(self, *, recording: str | None = None, actor: str | None = None) -> None:
        """Show another recording or person."""

    def train(self) -> None:
        """Start training a model in the background."""

    def changing_labels(self, retrain: bool) -> AbstractContextManager[None]:
        """Wrap a block that changes labels, so that the views show the change."""


class GuideState(CancellableState):
    """The guide's state. One tool is open at a time, and it is computed in the background.

    Attributes:
        working: The progress of the open tool.
        result: The result of the open tool.
        clips: The queue of clips to label.
        upcoming: The poses of the second clip. The page holds them ready, so that it can show that
            clip as soon as the first is answered.
        seconds: The length of the clips.
    """

    working = task_status()
    result = Synced[ToolResult]({})
    clips = Synced[list[Clip | EventClip]]([])
    upcoming = Synced[PackedMotion | None]()
    seconds = synced(traitlets.Int(5))

    def __init__(self, session: GuidedSession) -> None:
        super().__init__(session.project, GuideState.working)
        self._session = session
        # The queue is changed by the page's answers and by the work that refills it.
        self._queue_lock = threading.RLock()
        self._answered: list[Clip | EventClip] = []

    def discard(self) -> None:
        """Drop the open tool's result and the queue."""
        self._task.reset()
        with self._queue_lock:
            self.result, self.clips, self.upcoming, self._answered = {}, [], None, []

    def _before_request(self, name: str) -> None:
        super()._before_request(name)
        if self._session.blind and name not in ("ping", "cancel", "close"):
            raise InputError("Leave blind mode first. This tool would show what blind mode hides.")

    @request("close")
    def _close_tool(self) -> None:
        self._task.reset()

    @request("open")
    def _open_tool(self, tool: str, ticket: int, **times: Unpack[ToolTimes]) -> None:
        """Start computing a tool. Its result carries `ticket`, to show which request it answers."""
        if tool not in TOOLS:
            raise not_found("tool", tool, TOOLS)
        session = self._session
        selection = session.attitude, session.recording, session.actor, session.model

        def work(progress: Progress) -> None:
            result = TOOLS[tool](ToolInput(self._project, *selection, progress), **times)
            progress(Update("Finishing", 1))
            self.result = result | {"ticket": ticket}

        self._task.start(work)

    @request("accept")
    def _accept(
        self, recording: str, actor: str, attitude: str, proposed: list[tuple[float, float, str]]
    ) -> None:
        """Save spans that the model proposed, each a start, an end and a value, as labels."""
        with self._session.changing_labels(retrain=True):
            annotator = self._session.annotator
            self._project.accept(recording, attitude, proposed, actor=actor, annotator=annotator)

    @request("restore labels")
    def _revert_labels(self, attitude: str, revision: int) -> None:
        with self._session.changing_labels(retrain=True):
            self._project.restore_labels(attitude, revision, annotator=self._session.annotator)

    @request("queue")
    def _start_queue(self, seconds: int) -> None:
        self._task.cancel()
        with self._queue_lock:
            self.clips, self._answered, self.seconds = [], [], seconds
        self._refill_queue()

    @request("answer")
    def _answer_clip(
        self,
        attitude: str,
        clip: Clip | EventClip,
        value: int | None,
        following: Clip | EventClip | None,
    ) -> None:
        """Label a clip, or skip it if `value` is None. The page now shows `following`."""
        session = self._session
        with session.changing_labels(retrain=False):
            if value is not None:
                self._label_clip(attitude, clip, value)
            self._answered.append(clip)
            # The label is saved, even if the next clip's recording has gone meanwhile.
            with suppress(WorkbenchError):
                if following:
                    session.select(recording=following[0], actor=following[1])
        with self._queue_lock:
            self._show_queue([other for other in self.clips if other[:4] != clip[:4]])
        if value is not None and len({s.value for s in self._project.spans(attitude)}) > 1:
            session.train()
        self._refill_queue()

    def _label_clip(self, attitude: str, clip: Clip | EventClip, value: int) -> None:
        """Label a whole clip. An event is marked where the model found it, as an accepted guess.

        A rejected event is saved in that way too, or the scores would gain only false alarms.
        """
        (recording, actor, start, end), name = (
            clip[:4],
            self._project.attitudes[attitude].values[value],
        )
        who: dict[str, Any] = {"actor": actor, "annotator": self._session.annotator}
        if len(clip) == 8:
            rows = [(start, end, NONE), *[(clip[5], clip[5], name)] * (value != WATCHED)]
            self._project.accept(recording, attitude, rows, **who)
        else:
            self._project.label(recording, attitude, start, end, name, **who, rough=True)

    def _refill_queue(self) -> None:
        """Choose the queue's clips again with the latest model, keeping the first two."""
        selected = self._session.attitude

        def work(progress: Progress) -> None:
            attitude = ToolInput(self._project, selected, None, None, None, progress).attitude
            suggested = self._project.suggest(
                attitude,
                self._project.models.latest(attitude),
                _QUEUE_LENGTH,
                self.seconds,
                skip=[*self._answered, *self.clips[:_KEPT_AHEAD]],
                steady=True,
                progress=progress,
            )
            with self._queue_lock:
                progress(Update("Choosing clips", 1))
                kept = self.clips[:_KEPT_AHEAD]
                used = [clip[:4] for clip in (*kept, *self._answered)]
                new = [clip for clip in suggested.to_numpy().tolist() if clip[:4] not in used]
                self._show_queue(kept + new)

        self._task.start(work)

    def _show_queue(self, clips: list[Clip | EventClip]) -> None:
        """Send the queue, with the poses of its second clip unless the page has them already."""
        with self.hold_sync():
            self.clips = clips
            if len(clips) > 1 and not (self.upcoming and self.upcoming["name"] == clips[1][0]):
                # If it cannot be read, the page says so when its turn comes.
                with suppress(WorkbenchError):
                    listing = self._project.recordings.listing(clips[1][0])
                    self.upcoming = pack_motion(
                        self._project.recordings[listing.name], listing.file
                    )
