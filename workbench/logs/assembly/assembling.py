"""Builds a recording for each take of a log, on one clock and in the workbench's axes.

A take is one unbroken run of the log's clock.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.errors import InputError, number_text
from workbench.formats.annotations.label_column import tier_from_frames
from workbench.formats.annotations.tier import Tier
from workbench.logs.assembly import body, signals
from workbench.logs.assembly.takes import TakeRows, match_takes, split_takes
from workbench.logs.assembly.tracks import build_tracks, logged_rotation, turns_in_another_stream
from workbench.logs.columns.clocks import best_clock, row_seconds
from workbench.logs.findings import Findings
from workbench.logs.inference.infer_mapping import main_head, mapping_axes
from workbench.logs.log import Log
from workbench.logs.mapping import GazeMapping, LogMapping, PartMapping
from workbench.motion.axes import ANGULAR_VELOCITY, VELOCITY, Axes
from workbench.motion.recording import CHARACTER, Actor, Event, Recording
from workbench.motion.resampling import Resampler
from workbench.motion.signals import GAZE
from workbench.motion.track import Track

_PARTICIPANT = r"participant|subject|ppid"


@dataclass(frozen=True)
class Assembled:
    """A recording, with the labels that its log held."""

    recording: Recording
    tiers: tuple[Tier, ...]


def assemble(log: Log, mapping: LogMapping, findings: Findings) -> list[Assembled]:
    """Return a recording for each take of a log, as a complete `mapping` describes it."""
    assembly = _Assembly(log, mapping, findings)
    built = [found for number in range(len(assembly.main)) if (found := assembly.take(number))]
    if not built:
        raise InputError(f"{log.path.name} has fewer than two rows of poses with a tracked head.")
    if skipped := len(assembly.main) - len(built):
        sections = (
            "1 section of the log was" if skipped == 1 else f"{skipped} sections of the log were"
        )
        findings.note(f"{sections} left out, because the head was not tracked there.")
    if len(built) == 1:
        return built
    return [
        replace(take, recording=replace(take.recording, name=f"{log.name}_{number}"))
        for number, take in enumerate(built, 1)
    ]


class _Assembly:
    """Builds the takes of one log. `main` has those of the stream with the main head."""

    def __init__(self, log: Log, mapping: LogMapping, findings: Findings) -> None:
        self.log, self.mapping, self.findings = log, mapping, findings
        self.axes = mapping_axes(mapping)
        self.parts = mapping.parts or {}
        self.tracks = build_tracks(log, mapping, self.axes, findings)
        channels = mapping.channels or {}
        self.channels = {name: key for name, key in channels.items() if self._check_column(key)}
        self.stream = self._stream_of(self.parts[main_head(log, mapping)].column)
        self.main = self._split_stream(self.stream, findings)
        self._takes: dict[str, list[TakeRows | None]] = {self.stream: list(self.main)}

    def take(self, number: int) -> Assembled | None:
        """Return the take with this index, or None if it has no tracked head or under two rows."""
        times = self._timeline(number)
        tracks = {key: self._track_at(times, number, key) for key in self.parts}
        tracks = body.complete_tracks(
            tracks, self.mapping, self.axes, self.findings, guessing=not self.log.plain
        )
        heads = body.people_heads(tracks)
        lone = self.log.plain and len(self.main) == 1
        if len(times) < 2 or not (lone or any(head.tracked.sum() > 1 for head in heads)):
            return None
        tracks |= self._gaze_at(times, number, tracks)
        channels: dict[str, np.ndarray] = {}
        for name, key in self.channels.items():
            channels |= self._channels_at(times, number, name, key)
        start = float(times[0])
        time = times - start if self.log.plain else np.round(times - start, 7)
        if start and self.log.plain:
            self.findings.note(
                f"{self.log.path.name} starts at {number_text(start)} s. "
                "That moment is now 0, so count the times of its labels from there."
            )
        metadata = {"source_start": start} if start else {}
        recording = Recording(
            self.log.name,
            time,
            _actors(tracks, channels, self.axes),
            self._events(number, start, float(times[-1])),
            {**metadata, **self._participant(number), **self.log.metadata},
        )
        return Assembled(recording, self._tiers(number, start))

    def _check_column(self, key: str) -> bool:
        """Return whether the log has a column, and warn if it does not."""
        if not self.log.has(key):
            self.findings.warn(f"There is no column called {key}, so it was left out.")
        return self.log.has(key)

    def _stream_of(self, key: str) -> str:
        return self.log.find(key)[0]

    def _split_stream(self, stream: str, findings: Findings) -> list[TakeRows]:
        table = self.log.streams[stream]
        own = [k for k, part in self.parts.items() if self._stream_of(part.column) == stream]
        poses = self.tracks[own[0]].poses if own else np.zeros((len(table), 1))
        main = self.log.streams[self.stream]
        # A file of rotations may have no clock, and a row for each row of the positions.
        in_step = table is not main and len(table) == len(main) and not best_clock(table)[0]
        seconds = row_seconds(main if in_step else table, self.mapping)
        return split_takes(table, seconds, poses, findings)

    def _matching_take(self, key: str, number: int) -> TakeRows | None:
        """Return the take of a column's stream that matches the main stream's take `number`."""
        stream = self._stream_of(key)
        if stream not in self._takes:
            self._takes[stream] = match_takes(self._split_stream(stream, Findings()), self.main)
        return self._takes[stream][number]

    def _timeline(self, number: int) -> np.ndarray:
        """Return a take's frame times: the main head's, and other people's where it has none."""
        times = self.main[number].times
        for key, part in self.parts.items():
            take = key.endswith(".head") and self._matching_take(part.column, number)
            if take and take is not self.main[number] and len(times) > 1 and CHARACTER not in key:
                after = np.clip(np.searchsorted(times, take.times), 1, len(times) - 1)
                away = np.minimum(*(np.abs(take.times - times[at]) for at in (after - 1, after)))
                times = np.union1d(times, take.times[away > 0.9 * np.median(np.diff(times))])
        return times[np.r_[True, np.diff(times) > 1e-6]]

    def _track_at(self, times: np.ndarray, number: int, key: str) -> Track:
        """Return the track of the part `key` in take `number`, resampled at `times`."""
        take = self._matching_take(self.parts[key].column, number)
        track = self.tracks[key]
        if take is None:
            return Track(np.full((len(times), 3), np.nan), np.full((len(times), 4), np.nan))
        if len(take.times) < len(track) or take.rows[0] or (np.diff(take.rows) < 0).any():
            poses = take.select(track.poses)
            track = Track(poses[:, :3], poses[:, 3:])
        same = np.array_equal(take.times, times)
        found = track if same else Resampler.between(take.times, times).track(track)
        if turns_in_another_stream(self.log, self.parts[key]):
            found = Track(found.position, self._rotation_at(times, number, self.parts[key]))
            if np.isnan(found.rotation).all():
                self.findings.warn(
                    f"The rotation of {key} was logged at other times than its position. Check "
                    "that both use the same clock."
                )
        if track.tracked.any() and not found.tracked.any():
            self.findings.warn(
                f"{key} was logged at other times than the head. Check that both use the same "
                "clock."
            )
        return found

    def _rotation_at(
        self, times: np.ndarray, number: int, columns: PartMapping | GazeMapping
    ) -> np.ndarray:
        """Return a rotation [frames, 4] from its own stream's take `number`, at `times`."""
        take = self._matching_take(max(columns.rotation), number)
        if take is None:
            return np.full((len(times), 4), np.nan)
        rotation = take.select(logged_rotation(self.log, columns, self.axes))
        logged = Track(np.zeros((len(rotation), 3)), rotation)
        return Resampler.between(take.times, times).track(logged).rotation

    def _gaze_at(
        self, times: np.ndarray, number: int, tracks: dict[str, Track]
    ) -> dict[str, Track]:
        """Return the eye gaze in take `number` of each actor who has a head among `tracks`."""
        found = {}
        for actor, gaze in (self.mapping.gaze or {}).items():
            take = self._matching_take(max(gaze.rotation), number)
            if take and (head := tracks.get(f"{actor}.head")):
                rotation = self._rotation_at(times, number, gaze)
                found[f"{actor}.{GAZE}"] = signals.gaze_in_room(
                    actor, rotation, head, gaze.relative_to, self.findings
                )
        return found

    def _channels_at(
        self, times: np.ndarray, number: int, name: str, key: str
    ) -> dict[str, np.ndarray]:
        """Return the channel `name` from column `key`, or a channel for each of its texts."""
        try:
            return {name: self._channel_at(times, number, key)}
        except InputError:
            logged, cells = self._texts(key, number)
            if not signals.is_text(cells):
                raise
            return signals.text_channels(name, logged, cells, times, self.findings)

    def _channel_at(self, times: np.ndarray, number: int, key: str) -> np.ndarray:
        """Return the values [frames] of column `key` in take `number`, resampled at `times`."""
        take = self._matching_take(key, number)
        if take is None:
            return np.full(len(times), np.nan)
        values = take.select(self.log.numbers(key))
        values = np.where(np.isfinite(values), values, np.nan)
        same = np.array_equal(take.times, times)
        return values if same else Resampler.between(take.times, times).channel(values)

    def _texts(self, key: str, number: int) -> tuple[np.ndarray, list[str]]:
        """Return the time in seconds and the text of column `key` for every row of a take."""
        take, (stream, column) = self._matching_take(key, number), self.log.find(key)
        if take is None:
            return np.empty(0), []
        table = self.log.streams[stream]
        one_column = replace(table, columns={column: table.columns[column]})
        return take.row_times, one_column.rows(take.rows).texts(column)

    def _events(self, number: int, start: float, end: float) -> tuple[Event, ...]:
        events = [
            Event(round(float(time - start), 7), name)
            for key in filter(self._check_column, self.mapping.events or ())
            for time, name in zip(*self._texts(key, number), strict=True)
            if name and time >= start
        ]
        events += [
            replace(event, time=event.time - start)
            for event in self.log.events
            if start <= event.time <= end
        ]
        return tuple(sorted(events, key=lambda event: event.time))

    def _tiers(self, number: int, start: float) -> tuple[Tier, ...]:
        found = {a: self._texts(key, number) for a, key in (self.mapping.labels or {}).items()}
        return tuple(
            tier_from_frames(a, times - start, cells) for a, (times, cells) in found.items()
        )

    def _participant(self, number: int) -> dict[str, str]:
        """Return metadata with the participant, if the preamble or a column names one."""
        table = self.log.streams[self.stream]
        said = re.search(
            rf"(?im)^\W*(?:{_PARTICIPANT})[ _]?(?:id|name|number|code)?"
            r"""["']?\s*[:=,;\t]\s*["']?([\w -]+)""",
            table.preamble,
        )
        found, where = said and said[1].strip(), "the lines above the header say so"
        for column in table.columns:
            if re.fullmatch(rf"(?:{_PARTICIPANT})[ _]?(?:id)?", column, re.IGNORECASE):
                cells = {*table.text(column).take(self.main[number].rows).unique().tolist()} - {""}
                found, where = len(cells) == 1 and min(cells), f"{column} says so"
        if found:
            self.findings.guessed("participant", f"The participant is {found}", where)
        return {"participant": found} if found else {}


def _actors(
    tracks: Mapping[str, Track], channels: Mapping[str, np.ndarray], axes: Axes
) -> dict[str, Actor]:
    parts, own = _by_actor(tracks), _by_actor(channels)
    return {name: Actor(parts[name], _convert_velocities(own[name], axes)) for name in parts | own}


def _by_actor(series: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Group values whose keys are `ACTOR.NAME` by the actor, and then by the name."""
    grouped: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, values in series.items():
        actor, name = key.split(".")[:2]
        grouped[actor][name] = values
    return grouped


def _convert_velocities(channels: dict[str, np.ndarray], axes: Axes) -> dict[str, np.ndarray]:
    """Return the channels with linear and angular velocities converted to the workbench's axes."""
    for names, convert in ((VELOCITY, axes.vector), (ANGULAR_VELOCITY, axes.spin)):
        if all(name in channels for name in names):
            converted = convert(np.column_stack([channels[name] for name in names]))
            channels = channels | dict(zip(names, converted.T, strict=True))
    return channels
