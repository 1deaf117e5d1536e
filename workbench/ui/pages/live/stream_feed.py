"""Gathers what a server takes in, for a page that is told of it a few times a second."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from workbench.live.intake import GONE_SECONDS, Arrival
from workbench.live.rules import Rule
from workbench.live.trigger_evaluator import Reading
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.motion.track import Track
from workbench.ui.state.playback import Playback, origin_of, packed

_STALE_SECONDS, _FLOOR_METRES = 1.5, 9


def packed_readings(readings: Iterable[Any], values: Sequence[str], rules: Sequence[Rule]) -> bytes:
    """Float32 rows: time, probability, the value's place or -1, and the average.

    Then each rule has its level, and 0 if it is off, 1 if on, or 2 if it has just fired.
    """
    rows = []
    for r in readings:
        rows += [
            r.time,
            r.probability,
            values.index(r.value) if r.value in values else -1,
            r.average,
        ]
        for rule in rules:
            rows += [r.levels.get(rule.name, 0), (rule.name in r.on) + (rule.name in r.fired)]
    return np.array(rows, dtype=np.float32).tobytes()


class StreamFeed:
    """`playback` is shown a still of whoever is there. `tick` then gives their poses to move to."""

    def __init__(self, playback: Playback) -> None:
        self.restarts = 0
        self._playback = playback
        self._lock = threading.Lock()
        self._latest: dict[str, Arrival] = {}
        self._readings: dict[str, list[Reading]] = defaultdict(list)
        self._cast: dict[str, list[str]] = {}
        self._origin = np.zeros(3)
        self._stills = 0

    def take(self, arrival: Arrival, readings: list[Reading]) -> None:
        with self._lock:
            if arrival.restarted:
                self._latest, self.restarts = {}, self.restarts + 1
            self._latest[arrival.actor] = arrival
            self._readings[arrival.actor] += readings

    def forget(self) -> None:
        """Show nobody, until more poses arrive."""
        with self._lock:
            self._latest, self._cast = {}, {}

    def tick(self, values: Sequence[str], rules: Sequence[Rule]) -> dict[str, Any]:
        with self._lock:
            now = max((one.time for one in self._latest.values()), default=0.0)
            self._latest = {
                name: one
                for name, one in self._latest.items()
                if name == CHARACTER or now - one.time < GONE_SECONDS
            }
            latest, readings, self._readings = dict(self._latest), self._readings, defaultdict(list)
        cast = {
            name: list(dict.fromkeys([*self._cast.get(name, ()), *one.row.positions]))
            for name, one in latest.items()
        }
        cast = {name: parts for name, parts in sorted(cast.items()) if "head" in parts}
        if not cast.keys() - {CHARACTER}:
            return {}
        poses = {name: [_pose(latest[name], part, now) for part in cast[name]] for name in cast}
        if cast != self._cast or self._stills != self.restarts:
            self._show(cast, poses)
        row = np.array([pose for own in poses.values() for pose in own])
        row[:, :3] -= self._origin
        return {
            "time": now,
            "present": [
                n for n in cast if n != CHARACTER and now - latest[n].time < _STALE_SECONDS
            ],
            "poses": row.astype(np.float32).tobytes(),
            "readings": [
                [name, packed_readings(r, values, rules)] for name, r in readings.items() if r
            ],
        }

    def _show(self, cast: dict[str, list[str]], poses: dict[str, list[np.ndarray]]) -> None:
        def still(pose: np.ndarray) -> Track:
            return Track(np.tile(pose[:3], (2, 1)), np.tile(pose[3:], (2, 1)))

        actors = {n: Actor(dict(zip(cast[n], map(still, poses[n]), strict=True))) for n in cast}
        recording = Recording("the stream", np.arange(2.0), actors)
        self._cast, self._stills, self._origin = cast, self.restarts, origin_of(recording)
        with self._playback.hold_sync():
            self._playback.person = recording.people[0]
            self._playback.motion = packed(recording, "") | {"floor": _FLOOR_METRES}


def _pose(arrival: Arrival, part: str, now: float) -> np.ndarray:
    pose, row = np.full(7, np.nan), arrival.row
    if arrival.actor == CHARACTER or now - arrival.time < _STALE_SECONDS:
        pose[:3], pose[3:] = row.positions.get(part, np.nan), row.rotations.get(part, np.nan)
    return pose
