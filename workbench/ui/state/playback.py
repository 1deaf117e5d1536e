"""The recording on show, with its playhead and its added lanes, which several widgets can share.

The clock is in the browser. It reports a seek, a pause or a selection, and is silent while playing.
Each change that Python makes has a revision, so that a report which was already on its way cannot
undo it.
"""

import threading
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, cast

import traitlets

from workbench.motion.recording import Recording
from workbench.ui.bridge.observable import Observable, ObservableWidget
from workbench.ui.bridge.shared_state import SharedState, request
from workbench.ui.bridge.traits import Synced, linked, synced
from workbench.ui.state.lane_data import LaneSubject
from workbench.ui.state.lanes import Lanes, ShownLanes
from workbench.ui.state.packed_motion import PackedMotion, pack_motion
from workbench.ui.state.playhead import AT_START, Playhead, Selection, checked_playhead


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
    lanes = Synced[ShownLanes]({"shown": [], "offered": []})
    followers = Synced[list[str]]([])

    def __init__(self) -> None:
        super().__init__()
        self.recording: Recording | None = None
        self.is_in_browser = False
        self.added_lanes = Lanes()
        self._shows_tables = True
        self._followers: list[PlayheadTraits] = []
        self._lock = threading.RLock()
        self._cleanups += (self._release,)

    def show(self, recording: Recording | None, key: str = "") -> None:
        """Show a recording from its start, or nothing. `key` identifies its poses."""
        with self.hold_sync():
            self.recording = recording
            self.motion = pack_motion(recording, key or uuid.uuid4().hex) if recording else None
            # The browser does the same by itself, unless it is already playing this recording.
            self._change({"time": 0.0, "playing": False, "selection": None}, is_command=False)

    def move(self, **changes: Any) -> None:
        """Check changes to the playhead, and make them here and in the browser."""
        self._change(checked_playhead(changes, self.duration), is_command=True)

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
        self._set_followers([*self._followers, widget])

    def remove_follower(self, widget: "PlayheadTraits") -> None:
        """Stop telling a widget of changes, and close if it was the last."""
        self._set_followers([other for other in self._followers if other is not widget])
        if not self._followers:
            self.close()

    @request("report")
    def _report(self, key: str, revision: int, values: Playhead) -> None:
        """Take the browser's playhead, which is in the poses `key` and knows of `revision`."""
        self.is_in_browser = True
        if key == (self.motion["key"] if self.motion else ""):
            self._change(checked_playhead(values, self.duration), False, unless_after=revision)

    def _change(
        self, changes: Mapping[str, Any], is_command: bool, unless_after: float = float("inf")
    ) -> None:
        """Store changes and call the observers. A command is one that the browser must follow."""
        with self._lock:
            old, revisions = self.playhead["values"], self.playhead["revisions"]
            changes = {k: v for k, v in changes.items() if revisions.get(k, 0) <= unless_after}
            if is_command:
                revisions = revisions | dict.fromkeys(changes, max([0, *revisions.values()]) + 1)
            new = cast(Playhead, old | changes)
            self.playhead = {"values": new, "revisions": revisions}
        for follower in self._followers:
            follower._playhead_changed(old, new, raising=is_command)

    def _send_lanes(self) -> None:
        self.lanes = self.added_lanes.shown(self._shows_tables)

    def _set_followers(self, widgets: list["PlayheadTraits"]) -> None:
        self._followers = widgets
        self.followers = [f"IPY_MODEL_{widget.model_id}" for widget in widgets if widget.comm]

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

    def _playhead_changed(self, old: Playhead, new: Playhead, raising: bool) -> None:
        self._announce(old, new, raising)

    def _should_send_property(self, key: str, value: Any) -> bool:
        """Leave the playhead's traits to the browser's clock, which is ahead of Python."""
        is_browsers = key in AT_START and self._playback.is_in_browser
        return not is_browsers and bool(super()._should_send_property(key, value))
