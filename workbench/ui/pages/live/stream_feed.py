"""The poses and readings that a server receives, batched for the page several times a second."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NotRequired, TypedDict

import numpy as np

from workbench.live.packet_receiver import GONE_SECONDS, Arrival
from workbench.live.rules import Rule
from workbench.live.trigger_evaluator import Reading
from workbench.motion.recording import CHARACTER, Actor, Recording
from workbench.motion.track import Track
from workbench.ui.state.packed_motion import pack_motion
from workbench.ui.state.playback import Playback
from workbench.ui.state.shown_model import curve_heights
from workbench.world.origin import replay_origin

_STALE_SECONDS, _FLOOR_METRES = 1.5, 9


class StreamTick(TypedDict):
    """What a stream has brought since the last tick.

    Attributes:
        present: The people whose poses are arriving.
        poses: float32 [tracks, 7], the latest poses, laid out like one frame of `PackedMotion`.
        readings: Each person's name and new readings, as `pack_readings` gives them.
        recorded: The number of seconds that have been recorded, or None if nothing is recording.
    """

    time: float
    present: list[str]
    poses: bytes
    readings: list[tuple[str, bytes]]
    recorded: NotRequired[float | None]


def pack_readings(
    readings: Iterable[Any], values: Sequence[str], kind: str, rules: Sequence[Rule]
) -> bytes:
    """Pack readings as float32 [readings, 4 + 2 * rules].

    A row has the time, its `curve_heights`, the value's index or -1, and the average. Then each
    rule has its level, and 0 if it is off, 1 if it is on, or 2 if it has just fired.
    """
    rows = []
    for r in readings:
        index = values.index(r.value) if r.value in values else -1
        # Just after a change of model, a reading may be of the one before.
        fits = len(r.probabilities) == len(values)
        height = curve_heights(np.array([r.probabilities]), values, kind)[0] if fits else 0
        rows += [r.time, height, index, r.average]
        for rule in rules:
            rows += [r.levels.get(rule.name, 0), (rule.name in r.on) + (rule.name in r.fired)]
    return np.array(rows, dtype=np.float32).tobytes()


class StreamFeed:
    """A listener to a server, which collects what arrives until the next `tick`.

    `playback` shows a still recording of whoever is in the stream, and each tick has the poses that
    the page moves them to.
    """

    def __init__(self, playback: Playback) -> None:
        self.restarts = 0
        self._playback = playback
        self._lock = threading.Lock()
        self._latest: dict[str, Arrival] = {}
        self._readings: dict[str, list[Reading]] = defaultdict(list)
        self._parts_shown: dict[str, list[str]] = {}
        self._origin = np.zeros(3)
        self._restarts_shown = 0

    def receive(self, arrival: Arrival, readings: list[Reading]) -> None:
        """Keep an actor's latest pose and new readings. The server calls this on its thread."""
        with self._lock:
            if arrival.restarted:
                self._latest, self.restarts = {}, self.restarts + 1
            self._latest[arrival.actor] = arrival
            self._readings[arrival.actor] += readings

    def clear(self) -> None:
        """Show nobody, until more poses arrive."""
        with self._lock:
            self._latest, self._parts_shown = {}, {}

    def tick(self, values: Sequence[str], kind: str, rules: Sequence[Rule]) -> StreamTick | None:
        """Return what has arrived since the last tick, or None if no person is in the stream."""
        with self._lock:
            now = max((one.time for one in self._latest.values()), default=0.0)
            self._latest = {
                name: one
                for name, one in self._latest.items()
                if name == CHARACTER or now - one.time < GONE_SECONDS
            }
            latest, readings, self._readings = dict(self._latest), self._readings, defaultdict(list)
        parts = {
            name: list(dict.fromkeys([*self._parts_shown.get(name, ()), *one.row.positions]))
            for name, one in latest.items()
        }
        parts = {name: own for name, own in sorted(parts.items()) if "head" in own}
        if not parts.keys() - {CHARACTER}:
            return None
        poses = {name: [_pose(latest[name], part, now) for part in parts[name]] for name in parts}
        if parts != self._parts_shown or self._restarts_shown != self.restarts:
            self._show_still(parts, poses)
        row = np.array([pose for own in poses.values() for pose in own])
        row[:, :3] -= self._origin
        return {
            "time": now,
            "present": [
                n for n in parts if n != CHARACTER and now - latest[n].time < _STALE_SECONDS
            ],
            "poses": row.astype(np.float32).tobytes(),
            "readings": [
                (name, pack_readings(r, values, kind, rules)) for name, r in readings.items() if r
            ],
        }

    def _show_still(self, parts: dict[str, list[str]], poses: dict[str, list[np.ndarray]]) -> None:
        """Show a recording in which each actor's `parts` stand still at `poses`."""

        def still(pose: np.ndarray) -> Track:
            return Track(np.tile(pose[:3], (2, 1)), np.tile(pose[3:], (2, 1)))

        actors = {n: Actor(dict(zip(parts[n], map(still, poses[n]), strict=True))) for n in parts}
        recording = Recording("the stream", np.arange(2.0), actors)
        self._parts_shown, self._restarts_shown = parts, self.restarts
        self._origin = replay_origin(recording)
        with self._playback.hold_sync():
            self._playback.person = recording.people[0]
            self._playback.motion = pack_motion(recording, "") | {"floor": _FLOOR_METRES}


def _pose(arrival: Arrival, part: str, now: float) -> np.ndarray:
    """Return a part's position and xyzw quaternion [7], with NaN for what is missing or stale."""
    pose, row = np.full(7, np.nan), arrival.row
    if arrival.actor == CHARACTER or now - arrival.time < _STALE_SECONDS:
        pose[:3], pose[3:] = row.positions.get(part, np.nan), row.rotations.get(part, np.nan)
    return pose
