"""Turns a channel, a feature, a zone, a Series or a table into a timeline's lane."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

import numpy as np

from workbench.errors import InputError, listing, not_found, warn
from workbench.evaluation.scoring import runs
from workbench.features.cues import STORED_NAMES, about_partner, cue_of, cues_of, display_name
from workbench.features.naming import FeatureName
from workbench.features.registry import feature_set, feature_set_names
from workbench.formats.data_frames import NamedFrame, is_data_frame
from workbench.labels.attitude import DEFAULT_VALUES
from workbench.motion.recording import CHARACTER, Recording
from workbench.motion.resampling import Resampler, frame_times
from workbench.motion.signals import GAZE, split_text_channel
from workbench.project.storage.folder import DEFAULT_RATE
from workbench.world.zones import Zone

if TYPE_CHECKING:
    import pandas as pd

MOST_POINTS, MOST_SPANS = 1_000_000, 50_000
ZONE_LANES = ("in ", "distance to ", "looking at ")
"""How the name of each of a zone's lanes begins, in the order of `ZoneMeasures`."""
_LEAST_RATE = 10
_WITH_GAZE = str(FeatureName("social", signals=(GAZE,)))
_PLACE_COLUMNS = ("recording", "actor", "time", "start", "end")
_TEXT_COLUMNS = ("value", "label", "name", "text", "reason")


class PackedLane(TypedDict):
    """One lane, with either a curve or spans. With neither, `note` says why it is empty.

    Attributes:
        name: The name that requests use for it.
        title: The name to show.
        curve: float32 [frames], at `rate` frames a second from time 0. NaN is a gap.
        spans: Each span's start, end and index into `values`. One of no length is a moment.
    """

    name: str
    title: str
    note: NotRequired[str]
    curve: NotRequired[bytes]
    rate: NotRequired[float]
    spans: NotRequired[list[tuple[float, float, int]]]
    values: NotRequired[Sequence[str]]


class LaneGroup(TypedDict):
    """Related lanes that could be added, each with the name to ask for and the one to show."""

    title: str
    lanes: list[tuple[str, str]]


@dataclass(frozen=True)
class LaneSubject:
    """The person whose lanes are drawn, and the feature set and rate that models see them with.

    Spans that have the attitude's `values` get those values' colours. `zone_names` has each zone's
    present name, by every name that it has had.
    """

    recording: Recording
    person: str
    features: str = "social"
    rate: float = DEFAULT_RATE
    values: tuple[str, ...] = DEFAULT_VALUES
    zones: tuple[Zone, ...] = ()
    zone_names: Mapping[str, str] = field(default_factory=dict)

    def offered(self) -> list[LaneGroup]:
        """Return the lanes that the timeline's list offers: of zones, signals and each cue."""
        features, actors = feature_set(self.features).names, self.recording.actors
        channels = dict.fromkeys(split_text_channel(n)[0] for n in actors[self.person].channels)
        signals = [f"{self.person}.{name}" if name in features else name for name in channels]
        if CHARACTER in actors:
            signals += [f"{CHARACTER}.{name}" for name in actors[CHARACTER].channels]
        has_gaze = GAZE in actors[self.person].parts
        gaze = [name for name in feature_set(_WITH_GAZE).names if cue_of(name) == "eye gaze"]
        names = list(dict.fromkeys([*gaze * has_gaze, *features]))
        groups = {"signals": signals} | {
            cue: [names[column] for column in columns] for cue, columns in cues_of(names).items()
        }
        zones = [
            (start + zone.name, start + zone.name) for zone in self.zones for start in ZONE_LANES
        ]
        titled = [("zones", zones)] + [
            (self._title(title), [(name, self._title(name)) for name in own])
            for title, own in groups.items()
        ]
        return [{"title": title, "lanes": lanes} for title, lanes in titled if lanes]

    def signal(self, name: str) -> PackedLane:
        """Return the lane of a zone, feature, channel or plain-table column, or raise if none."""
        if lane := self._zone_lane(name):
            return lane
        stored, columns = STORED_NAMES.get(name, name), self.recording.columns()
        column = next((c for c in (f"{self.person}.{name}", name) if c in columns), None)
        if column is None and (lane := self._text_lane(name)):
            return lane
        sets = [self.features, *([] if column else [*feature_set_names(), _WITH_GAZE])]
        for features in map(feature_set, sets):
            if stored in features.names:
                computed = features.compact(self.recording, self.rate, self.person)
                curve = computed.column(features.names.index(stored)).tobytes()
                return {
                    "name": name,
                    "title": self._title(stored),
                    "curve": curve,
                    "rate": self.rate,
                }
        if column is None:
            offered = [name for group in self.offered() for name, _ in group["lanes"]]
            raise not_found("feature or channel", name, [*offered, *columns])
        times, values = self.recording.time, columns[column]
        # A sensor that is slower than the tracker leaves most rows empty.
        if 1 < np.count_nonzero(known := np.isfinite(values)) < len(values) / 2:
            times, values = times[known], values[known]
        return curve_lane(name, times, values, self.recording.duration)

    def _title(self, name: str) -> str:
        return about_partner(display_name(name), self.features)

    def _zone_lane(self, name: str) -> PackedLane | None:
        """Return a zone's distance as a curve or another measure as spans, or None if unknown."""
        lanes = {s + zone.name: (zone, n) for zone in self.zones for n, s in enumerate(ZONE_LANES)}
        if name not in lanes:
            return None
        (zone, number), rate = lanes[name], max(self.rate, _LEAST_RATE)
        head = self.recording.actors[self.person].parts["head"]
        measures = zone.measure(Resampler(self.recording, rate).track(head))
        values, lane = measures[number], PackedLane(name=name, title=name)
        if np.isnan(values).all():
            return lane | {"note": "This recording does not track that."}
        if values is measures.distance:
            return lane | {"curve": values.astype(np.float32).tobytes(), "rate": rate}
        # The spans take the first colour that no label has.
        end, colour = self.recording.duration, len(self.values)
        spans = [(first / rate, min(last / rate, end), colour) for first, last in runs(values > 0)]
        if not spans:
            return lane | {"note": "This never happens in this recording."}
        return lane | {"spans": spans[:MOST_SPANS], "values": [*self.values, name]}

    def _text_lane(self, name: str) -> PackedLane | None:
        """Return a text channel as a span for each stretch of one text, or None if unknown."""
        texts = {
            text: values
            for signal, values in self.recording.actors[self.person].channels.items()
            for channel, text in [split_text_channel(signal)]
            if channel == name and text
        }
        if not texts:
            return None
        table = np.array(list(texts.values()))
        known = np.isfinite(table).any(axis=0)
        times = np.r_[self.recording.time[known], self.recording.duration].tolist()
        spans = [
            (times[first], times[last], index)
            for index, row in enumerate(table[:, known] > 0)
            for first, last in runs(row)
        ]
        return {
            "name": name,
            "title": name,
            "spans": sorted(spans)[:MOST_SPANS],
            "values": [*texts],
        }


def lane_table(data: Any, name: str | None, subject: LaneSubject) -> tuple[str, "pd.DataFrame"]:
    """Check a user's data. Return the lane's name, and a table that `table_lane` can draw.

    It has `recording`, `start`, `value`, and `end` unless it is a curve. It may have `actor`.
    """
    import pandas as pd

    if is_data_frame(data):
        frame = NamedFrame("The lane's table", data).flat if len(data) else data
    else:
        frame = _as_table(data, subject)
    frame = frame.rename(columns=lambda c: c.lower() if c.lower() in _PLACE_COLUMNS else c)
    if "time" not in frame and not {"start", "end"} <= set(frame):
        raise InputError(
            f"A lane's table needs time, or start and end. This one has {listing(frame.columns)}."
        )
    is_spans, column = {"start", "end"} <= set(frame), _value_column(frame, name)
    table = pd.DataFrame({"start": _seconds(frame["start" if is_spans else "time"])})
    table["value"] = "" if column is None else frame[column].to_numpy()
    table["recording"] = _names(frame, "recording", subject.recording.name)
    if "actor" in frame:
        table["actor"] = _names(frame, "actor", "")
    is_curve = not is_spans and column is not None and frame[column].dtype.kind in "iuf"
    if is_spans:
        table["end"] = _seconds(frame["end"])
        if (table.end < table.start).any():
            raise InputError("Each span of a lane must end after it starts.")
    elif not is_curve:
        table = _as_runs_or_moments(table, is_runs=column is not None and _is_regular(table))
    if len(table) > MOST_SPANS and not is_curve:
        raise InputError(f"The lane has {len(table):,} spans, and the limit is {MOST_SPANS:,}.")
    table = _on_recordings_clock(table, subject.recording)
    usual = "spans" if is_spans else "moments"
    title = column if column and not is_spans else usual
    return name or title, table.sort_values("start", kind="stable")


def table_lane(name: str, table: "pd.DataFrame", subject: LaneSubject) -> PackedLane:
    """Return the lane of those rows of a `lane_table` that are of the person on show."""
    rows = table[table.recording == subject.recording.name]
    rows = rows[rows.actor.isin([subject.person, ""])] if "actor" in rows else rows
    if rows.empty:
        return {"name": name, "title": name, "note": "It has nothing for this recording."}
    if "end" not in rows:
        values = rows.value.to_numpy(float, na_value=np.nan)
        return curve_lane(name, rows.start.to_numpy(), values, subject.recording.duration)
    # A value keeps its colour from one recording to the next.
    texts = table.value.astype("string").fillna("").astype(str)
    names = sorted(texts.unique())
    if not set(names).isdisjoint(subject.values):
        names = [*subject.values, *(text for text in names if text not in subject.values)]
    codes = texts[rows.index].map({text: index for index, text in enumerate(names)})
    spans = list(zip(rows.start.tolist(), rows.end.tolist(), codes.tolist(), strict=True))
    return {"name": name, "title": name, "spans": spans, "values": names}


def curve_lane(name: str, times: np.ndarray, values: np.ndarray, duration: float) -> PackedLane:
    """Return the lane of values at rising `times`, resampled evenly at about their own rate."""
    steps = np.diff(np.unique(times))
    own_rate = 1 / float(np.median(steps)) if len(steps) else 0
    rate = min(max(own_rate, _LEAST_RATE), MOST_POINTS / duration)
    finite = np.where(np.isfinite(values), values, np.nan)
    curve = np.interp(frame_times(duration, rate), times, finite, left=np.nan, right=np.nan)
    if np.isnan(curve).all():
        note = f"It has no numbers from 0 to {duration:.0f} s. Are its times in seconds?"
        return {"name": name, "title": name, "note": note}
    return {"name": name, "title": name, "curve": curve.astype(np.float32).tobytes(), "rate": rate}


def _as_table(data: Any, subject: LaneSubject) -> "pd.DataFrame":
    """Return a Series, an array of values, or a list of spans as a table."""
    import pandas as pd

    if isinstance(data, list | tuple) and data and hasattr(data[0], "start"):
        return pd.DataFrame(data)
    if isinstance(data, list | tuple | np.ndarray) and not (len(data) and np.isscalar(data[0])):
        if any(np.shape(span) != (2,) for span in data):
            raise InputError("Give one value for each frame, or a start and an end for each span.")
        return pd.DataFrame(list(data), columns=["start", "end"])
    if not isinstance(data, pd.Series | list | tuple | np.ndarray):
        raise InputError(
            "A lane is the name of a feature or a channel, a Series, or a table of spans "
            f"(found {data!r:.60})."
        )
    series = pd.Series(data)
    series = series.rename("series" if series.name in (None, "time") else str(series.name))
    if series.index.nlevels > 1:
        return series.reset_index()
    if series.index.name is None and series.index.dtype.kind in "iu":
        series = series.sort_index().set_axis(_frame_times_for(len(series), subject))
    return series.rename_axis("time").reset_index()


def _frame_times_for(count: int, subject: LaneSubject) -> np.ndarray:
    """Return the times of the recording's or a model's frames, whichever there are `count` of."""
    own, model = subject.recording.time, frame_times(subject.recording.duration, subject.rate)
    if count not in (len(own), len(model)):
        raise InputError(
            f"These {count:,} values have no times. {subject.recording.name} has {len(own):,} "
            f"frames, and {len(model):,} as a model sees it. Give one value for each, or a Series "
            "whose index is seconds, with rename_axis('time')."
        )
    return own if count == len(own) else model


def _on_recordings_clock(table: "pd.DataFrame", recording: Recording) -> "pd.DataFrame":
    """Count a table's times from the recording's start, if they fit only the clock of its log."""
    if table.empty or (table.recording != recording.name).any():
        return table
    began, margin = float(recording.metadata.get("source_start", 0)), 0.5
    first, last = table.start.min(), table.start.max()
    if last > recording.duration + margin or first < -margin:
        if began - margin <= first and last <= began + recording.duration + margin:
            return table.assign(
                **{side: table[side] - began for side in ("start", "end") if side in table}
            )
        if last > 2 * recording.duration:
            warn(
                f"The lane's times reach {last:,.0f}, and {recording.name} lasts "
                f"{recording.duration:,.0f} s. Are they seconds from its start?"
            )
    return table


def _value_column(frame: "pd.DataFrame", name: str | None) -> str | None:
    """Return the column to draw: the one that the lane is named after, or else the obvious one."""
    others = [column for column in frame if column not in _PLACE_COLUMNS]
    is_spans = {"start", "end"} <= set(frame)
    usual = _TEXT_COLUMNS if is_spans else ("probability", *_TEXT_COLUMNS)
    chosen = next(
        (c for wanted in (name, *usual) for c in others if wanted in (c, c.lower())), None
    )
    if chosen is None and len(others) > 1 and not is_spans:
        raise InputError(f"Say which column to draw, with name=. The table has {listing(others)}.")
    return chosen or (others[0] if len(others) == 1 else None)


def _seconds(column: "pd.Series") -> np.ndarray:
    import pandas as pd

    numbers = column.dt.total_seconds() if column.dtype.kind == "m" else column
    times = pd.to_numeric(numbers, errors="coerce").to_numpy(float, na_value=np.nan)
    if column.dtype.kind == "M" or not np.isfinite(times).all():
        raise InputError(f"A lane's {column.name} must be seconds from the recording's start.")
    return times


def _names(frame: "pd.DataFrame", column: str, default: str) -> Any:
    return frame[column].astype("string").fillna(default).to_numpy() if column in frame else default


def _is_regular(table: "pd.DataFrame") -> bool:
    """Return whether rows come frame by frame, and not one for each event."""
    steps = np.diff(table.start)
    return len(steps) > 9 and np.mean(np.isclose(steps, np.median(steps), rtol=0.5)) > 0.9


def _as_runs_or_moments(table: "pd.DataFrame", is_runs: bool) -> "pd.DataFrame":
    """Give each row an `end`. With `is_runs`, neighbours of the same value are joined in a span."""
    if not is_runs:
        return table.assign(end=table.start)
    keys, steps = table.drop(columns="start").astype("string").fillna(""), np.diff(table.start)
    step, cells = np.median(steps), keys.to_numpy(str)
    is_first = np.r_[True, (cells[1:] != cells[:-1]).any(axis=1) | (abs(steps - step) > step)]
    ends = table.start.groupby(np.cumsum(is_first)).transform("max") + step
    firsts = table.assign(end=ends)[is_first]
    return firsts[firsts.value.notna() & (keys.value[firsts.index] != "False")]
