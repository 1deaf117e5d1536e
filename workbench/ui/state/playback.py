"""The recording on show, with its playhead and its added lanes, which several widgets can share.

The clock is in the browser. It reports a seek, a pause or a selection, and is silent while playing.
Each change that Python makes has a revision, so that a report which was already on its way cannot
undo it.
"""

import threading
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypedDict, cast

import traitlets

from workbench.errors import InputError, WorkbenchError
from workbench.motion.recording import Recording
from workbench.project.project import Project
from workbench.ui.bridge.observable import Observable, ObservableWidget, log_observer_errors
from workbench.ui.bridge.shared_state import SharedState, request
from workbench.ui.bridge.traits import Synced, linked, reference, synced
from workbench.ui.state.lane_data import LaneGroup, LaneSubject
from workbench.ui.state.lanes import Lanes, ShownLanes
from workbench.ui.state.packed_motion import PackedMotion, pack_motion
from workbench.ui.state.playhead import AT_START, Playhead, Selection, checked_playhead
from workbench.ui.world.avatar_state import AvatarState
from workbench.ui.world.level_state import LevelState
from workbench.ui.world.media_state import MediaState
from workbench.ui.world.zone_state import ZoneState

# The key in `revisions` of the latest change of recording, which outdates every earlier report.
_RESET = "reset"


class SharedPlayhead(TypedDict):
    """The playhead as Python knows it, and the revision at which Python last set each field."""

    values: Playhead
    revisions: dict[str, int]


class Playback(SharedState):
    """The recording that replays and timelines show, and the `person` whom they follow.

    Attributes:
        recording: The recording on show, or None.
        followers: References to the widgets whose traits show the playhead.
        is_in_browser: Whether a browser's clock has taken charge of those traits.
    """

    motion = Synced[PackedMotion | None]()
    person = synced(traitlets.Unicode())
    playhead = Synced[SharedPlayhead]({"values": AT_START, "revisions": {}})
    lanes = Synced[ShownLanes]({"shown": []})
    followers = Synced[list[str]]([])
    level = linked(LevelState)
    avatars = linked(AvatarState)
    media = linked(MediaState)
    zones = linked(ZoneState)

    def __init__(self) -> None:
        super().__init__(
            level=LevelState(), avatars=AvatarState(), media=MediaState(), zones=ZoneState()
        )
        self._world = self.level, self.avatars, self.media, self.zones
        self._sharing_world: list[Playback] = []
        self.recording: Recording | None = None
        self.is_in_browser = False
        self.added_lanes = Lanes()
        self._shows_tables = True
        self._followers: list[PlayheadTraits] = []
        self._quiet_threads: set[int] = set()
        self._lock = threading.RLock()
        self._cleanups += (*(part.close for part in self._world), self._release)

    def show(self, recording: Recording | None, key: str = "") -> None:
        """Show a recording from its start, or nothing. `key` identifies its poses."""
        with self.hold_sync():
            self.recording = recording
            self.motion = pack_motion(recording, key or uuid.uuid4().hex) if recording else None
            # The browser does the same by itself, unless it is already playing this recording.
            self._store({"time": 0.0, "playing": False, "selection": None}, [_RESET])
        log_observer_errors(self._announce())

    def show_world(self, project: Project, recording: str | None) -> None:
        """Show the level, avatars, video and zones that a project has for one of its recordings.

        With None, they are those for all recordings. If one fails, the others are still shown.
        """
        errors = []
        for part in self._world:
            try:
                part.show(project, recording)
            except WorkbenchError as error:
                errors.append(error)
        for other in self._sharing_world:
            with suppress(WorkbenchError):
                if other.comm:
                    other.show_world(project, None)
        if errors:
            raise errors[0]

    def share_world_with(self, other: "Playback", project: Project) -> None:
        """Keep what is for all recordings on show in `other`, which plays none of the project's."""
        other.level.share_meshes_of(self.level)
        self._sharing_world.append(other)
        with suppress(WorkbenchError):
            other.show_world(project, None)

    def move(self, **changes: Any) -> None:
        """Check changes to the playhead, and make them here and in the browser."""
        if self.comm is None:
            raise InputError("This has been closed. Make a new one.")
        self._store(checked_playhead(changes, self.duration), list(changes))
        if errors := self._announce():
            raise errors[0]

    @contextmanager
    def announcing_afterwards(self) -> Iterator[None]:
        """Put off calling the followers' observers until the end of the block."""
        self._quiet_threads.add(threading.get_ident())
        try:
            yield
        finally:
            self._quiet_threads.remove(threading.get_ident())
            log_observer_errors(self._announce())

    @property
    def duration(self) -> float:
        """The length of the recording on show in seconds, or 0."""
        return self.recording.duration if self.recording else 0.0

    def show_lanes(self, tables: bool = True, **context: Any) -> None:
        """Draw the added lanes for the person on show, with the user's own `tables` or without.

        `context` has any further fields of `LaneSubject`.
        """
        with self._lock:
            shown = self.recording
            self.added_lanes.follow(LaneSubject(shown, self.person, **context) if shown else None)
            self._shows_tables = tables
            self._send_lanes()

    @request("offered lanes")
    def _offered_lanes(self) -> list[LaneGroup]:
        subject = self.added_lanes.subject
        return subject.offered() if subject else []

    @request("add lane")
    def add_lane(self, signal: Any, name: str | None = None) -> None:
        """Add a lane to every timeline that shows this."""
        with self._lock:
            self.added_lanes.add(signal, name)
            self._send_lanes()

    @request("remove lane")
    def remove_lane(self, name: str) -> None:
        """Remove an added lane."""
        with self._lock:
            self.added_lanes.remove(name)
            self._send_lanes()

    def replace_lanes(self, names: Sequence[str]) -> None:
        """Show these lanes and no others."""
        with self._lock:
            self.added_lanes.replace(names)
            self._send_lanes()

    def add_follower(self, widget: "PlayheadTraits") -> None:
        """Tell a widget's observers of each change to the playhead from now on."""
        widget._start_announcing(AT_START)
        self._set_followers([*self._followers, widget])

    def remove_follower(self, widget: "PlayheadTraits") -> None:
        """Stop telling a widget of changes, and close if it was the last."""
        self._set_followers([other for other in self._followers if other is not widget])
        if not self._followers:
            self.close()

    @request("report")
    def _report(self, key: str, revision: int, values: dict[str, Any]) -> None:
        """Take changes from a browser that shows the poses `key` and knows of `revision`."""
        self.is_in_browser = True
        with self._lock:
            revisions = self.playhead["revisions"]
            if not self.motion or key != self.motion["key"] or revisions.get(_RESET, 0) > revision:
                return
            current = {k: v for k, v in values.items() if revisions.get(k, 0) <= revision}
            self._store(checked_playhead(current, self.duration), [])
        log_observer_errors(self._announce())

    def _store(self, changes: Mapping[str, Any], revised: Sequence[str]) -> None:
        """Change the playhead, and give a new revision to each name in `revised`."""
        with self._lock:
            values, revisions = self.playhead["values"], self.playhead["revisions"]
            revisions = revisions | dict.fromkeys(revised, max([0, *revisions.values()]) + 1)
            self.playhead = {
                "values": cast(Playhead, {**values, **changes}),
                "revisions": revisions,
            }

    def _announce(self) -> list[Exception]:
        """Call the followers' observers unless this thread has put that off, and return errors."""
        if threading.get_ident() in self._quiet_threads:
            return []
        return [error for follower in self._followers for error in follower._announce(AT_START)]

    def _send_lanes(self) -> None:
        self.lanes = self.added_lanes.shown(self._shows_tables)

    def _set_followers(self, widgets: list["PlayheadTraits"]) -> None:
        self._followers = widgets
        self.followers = [reference(widget) for widget in widgets if widget.comm]

    def _release(self) -> None:
        self._followers, self.added_lanes = [], Lanes()
        self.show(None)
        self._send_lanes()


def _reader(name: str) -> Any:
    return lambda widget: widget._playback.playhead["values"][name]


def _writer(name: str) -> Any:
    return lambda widget, value: widget._playback.move(**{name: value})


class PlayheadTraits(ObservableWidget):
    """The traits through which a widget shows and moves its `Playback`'s playhead."""

    time = synced(Observable[float](_reader("time"), _writer("time")))
    playing = synced(Observable[bool](_reader("playing"), _writer("playing")))
    speed = synced(Observable[float](_reader("speed"), _writer("speed")))
    selection = synced(Observable[Selection](_reader("selection"), _writer("selection")))
    report_rate = Observable[float](_reader("report_rate"), _writer("report_rate"))
    _playback = linked(Playback)

    def _should_send_property(self, key: str, value: Any) -> bool:
        """Leave the playhead's traits to the browser's clock, which is ahead of Python."""
        is_browsers = key in AT_START and self._playback.is_in_browser
        return not is_browsers and bool(super()._should_send_property(key, value))
