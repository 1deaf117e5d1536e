"""The lanes that a user has added to a timeline, which follow the recording and person on show."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from workbench.errors import InputError, NotFoundError, WorkbenchError, checked_name, not_found
from workbench.ui.state.lane_data import ZONE_LANES, LaneSubject, PackedLane, lane_table, table_lane
from workbench.world.zones import Zone

if TYPE_CHECKING:
    import pandas as pd

MOST_LANES = 40


class ShownLanes(TypedDict):
    """The added lanes."""

    shown: list[PackedLane]


class Lanes:
    """The added lanes by name. Each draws a feature or a channel, or a table of the user's."""

    def __init__(self) -> None:
        self.subject: LaneSubject | None = None
        self._sources: dict[str, str | pd.DataFrame] = {}
        self._packed: dict[str, PackedLane] = {}

    @property
    def names(self) -> tuple[str, ...]:
        """The lanes' names, from top to bottom."""
        return tuple(self._sources)

    def follow(self, subject: LaneSubject | None) -> None:
        """Draw the lanes for another recording, person, feature set or zones from now on."""
        if subject != self.subject:
            if subject and self.subject:
                self._follow_zones(self.subject.zones, subject.zone_names)
            self.subject, self._packed = subject, {}

    def add(self, data: Any, name: str | None) -> None:
        """Add a lane, or replace the one of the same name. See `Timeline.add_lane`."""
        subject = self.subject
        if subject is None:
            raise InputError("There is no recording to add a lane to.")
        name = None if name is None else checked_name("lane", name)
        if isinstance(data, str):
            name, source, lane = name or data, data, _signal(subject, data, name or data)
        else:
            name, source = lane_table(data, name, subject)
            lane = table_lane(name, source, subject)
        if name not in self._sources and len(self._sources) == MOST_LANES:
            raise InputError(f"A timeline has room for {MOST_LANES} added lanes. Remove one first.")
        self._sources[name], self._packed[name] = source, lane

    def remove(self, name: str) -> None:
        """Remove the lane that has this name."""
        if name not in self._sources:
            raise not_found("lane", name, self._sources)
        del self._sources[name]
        self._packed.pop(name, None)

    def replace(self, names: Sequence[str]) -> None:
        """Show these lanes and no others. A new name is that of a feature or a channel."""
        before = self.names
        try:
            for name in names:
                if name not in self._sources:
                    self.add(name, None)
        except WorkbenchError:
            self._keep_only(before)
            raise
        self._keep_only(names)

    def rename_recording(self, old: str, new: str) -> None:
        """Give the rows of a recording that has been renamed its new name."""
        for source in self._sources.values():
            if not isinstance(source, str):
                source.loc[source.recording == old, "recording"] = new

    def drop_tables(self) -> None:
        """Remove the lanes that hold the user's own data."""
        self._keep_only([name for name, source in self._sources.items() if isinstance(source, str)])

    def shown(self, with_tables: bool) -> ShownLanes:
        """Return the lanes for the browser. Blind mode leaves out the user's own tables."""
        if self.subject is None:
            return {"shown": []}
        names = [n for n, source in self._sources.items() if with_tables or isinstance(source, str)]
        for name in names:
            self._packed[name] = self._packed.get(name) or self._pack(name, self.subject)
        return {"shown": [self._packed[name] for name in names]}

    def _follow_zones(self, zones: Sequence[Zone], names: Mapping[str, str]) -> None:
        """Give the lanes of `zones` their present `names`, and drop those of removed zones."""
        renamed = {
            start + zone.name: start + names[zone.name] if zone.name in names else None
            for zone in zones
            for start in ZONE_LANES
        }
        sources: dict[str, str | pd.DataFrame] = {}
        for name, source in self._sources.items():
            if not isinstance(source, str):
                sources[name] = source
            elif (new := renamed.get(source, source)) is not None:
                sources[new if name == source else name] = new
        self._sources = sources

    def _keep_only(self, names: Sequence[str]) -> None:
        self._sources = {name: self._sources[name] for name in names}
        self._packed = {name: lane for name, lane in self._packed.items() if name in names}

    def _pack(self, name: str, subject: LaneSubject) -> PackedLane:
        source = self._sources[name]
        if not isinstance(source, str):
            return table_lane(name, source, subject)
        try:
            return _signal(subject, source, name)
        except WorkbenchError as error:
            note = "This recording does not have it." if isinstance(error, NotFoundError) else error
            return {"name": name, "title": name, "note": str(note)}


def _signal(subject: LaneSubject, signal: str, name: str) -> PackedLane:
    lane = subject.signal(signal)
    return lane if name == signal else lane | {"name": name, "title": name}


class LaneMethods:
    """The methods of a session and of a timeline that add and remove lanes."""

    _playback: Any

    def add_lane(self, data: Any, name: str | None = None) -> None:
        """Draw a curve or spans as a new row (a lane) of the timeline. Models do not use lanes.

        A table's `recording` and `actor` columns say whose data each row is. Data without those
        columns belongs to the recording that is shown now. If `data` is just a name, such as
        `"heart_rate"`, the lane always follows the recording and person that are shown.

        Give times in seconds from the start of the recording. You can also use the original log's
        timestamps, which the workbench recognises if they fall outside the recording's length.

        A timeline holds up to 40 added lanes, and a lane holds up to 50,000 spans. A curve is
        reduced to at most a million points. Lanes made from your own Series or tables are hidden
        while `session.blind` is set. Those lanes are also removed when any participant is erased.

        Args:
            data: What to draw, which is one of the following.

                - The name of a channel, of a feature, or of a column such as `user.head.py`.
                - `in NAME`, `distance to NAME` or `looking at NAME`, for one of a project's zones.
                - A Series with a value for each recorded frame or each model frame, or a Series
                  whose index is the time in seconds. An index of whole numbers counts as seconds
                  only if it is named `time`. Numbers become a curve, with gaps at NaN. A Series
                  with text or a bool for each frame becomes spans.
                - A table with `start` and `end` columns, or a list of such pairs, to draw as spans.
                  A `value`, `label`, `name`, `text` or `reason` column names the spans. Clicking a
                  span selects it.
                - A table with a `time` column. The curve shows the column that you choose with
                  `name`. Failing that, it shows `probability`, or the table's only other column. If
                  that column holds text, or there is no other column, each row is drawn as a mark
                  at its time.
            name: The lane's name. For a table with `time`, this is also the column to draw. An
                existing lane of the same name is replaced.

        Example:
            timeline.add_lane("heart_rate")
            timeline.add_lane(frame.set_index("time")["speed"].rolling(30).mean())
        """
        self._playback.add_lane(data, name)

    def remove_lane(self, name: str) -> None:
        """Remove a lane that was added.

        Args:
            name: The lane's name, as listed in `lanes`.
        """
        self._playback.remove_lane(name)

    @property
    def lanes(self) -> tuple[str, ...]:
        """The names of the lanes that were added, from top to bottom."""
        return tuple(self._playback.added_lanes.names)
