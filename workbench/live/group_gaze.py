"""What in a stream depends on everyone at once: who is speaking, and whom she looks at."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.characters.attention import Attention, GazeStyle, engagement
from workbench.characters.turning import Turning, wrapped, yaw_of
from workbench.features.speaker import BEAMS, SPEAKING, Speaker
from workbench.live.detector import Detector
from workbench.live.rows import Numbers, Row
from workbench.live.trigger_evaluator import Reading
from workbench.motion.recording import CHARACTER

_STALE_SECONDS, _STALE_FRAMES = 0.5, 1.5
_SAME = 1e-6


class Gaze(NamedTuple):
    """Angles are degrees to her left, or upwards, from the way that she was last said to face."""

    target: str | None
    time: float
    reason: str
    eye_yaw: float
    eye_pitch: float
    head_yaw: float
    head_pitch: float
    body_yaw: float


class GroupGaze:
    """`gaze` is the latest, once there is a `style`, a character and a reading."""

    def __init__(self, style: GazeStyle | None) -> None:
        self.gaze: Gaze | None = None
        self._attention, self._turning = style and Attention(style), Turning()
        self._speaker: Speaker | None = None
        self._her = Row({}, {}, {})
        self._heads: dict[str, tuple[float, Numbers]] = {}
        self._readings: dict[str, Reading] = {}
        self._due = self._decided = -math.inf

    def see(self, actor: str, time: float, row: Row) -> None:
        if actor == CHARACTER:
            # She stays where she was through a row that has only her channels.
            self._her = row if row.positions else self._her._replace(channels=row.channels)
            if not self._speaker and not BEAMS.keys().isdisjoint(row.channels):
                self._speaker = Speaker()
        elif "head" in row.positions:
            self._heads[actor] = time, row.positions["head"]
        else:
            self._heads.pop(actor, None)

    def forget(self, actor: str) -> None:
        self._heads.pop(actor, None)
        self._readings.pop(actor, None)

    def with_speaking(self, actor: str, time: float, row: Row) -> Row:
        """A person's own `speaking` channel wins over the beam."""
        if not self._speaker or SPEAKING in row.channels:
            return row
        heads = {n: head for n, (at, head) in self._heads.items() if time - at <= _STALE_SECONDS}
        her = self._her
        who = self._speaker.at(time, her.channels, her.positions.get("head"), self._facing, heads)
        return row._replace(channels=row.channels | {SPEAKING: float(who == actor)})

    def decide(self, time: float, readings: Sequence[Reading], detector: Detector) -> None:
        """A frame is decided as soon as everyone has had their reading, or the next one begins."""
        if not self._attention:
            return
        stale = _STALE_FRAMES / detector.rate
        for reading in readings[-1:]:
            if reading.time > self._due + _SAME:
                self._look(stale, detector)
                self._due = reading.time
            self._readings[reading.actor] = reading
        if self._readings and time - self._due > 2 * stale:
            # Nobody is being sent any more, and she must not stare after the last of them.
            self._due = time - stale
            self._look(0, detector)
        elif readings and not any(
            _SAME < self._due - r.time < stale for r in self._readings.values()
        ):
            self._look(stale, detector)

    @property
    def _facing(self) -> Numbers | None:
        return self._her.rotations.get("torso") or self._her.rotations.get("head")

    def _look(self, stale: float, detector: Detector) -> None:
        time, place = self._due, self._her.positions.get("head")
        if not self._attention or time <= self._decided or place is None:
            return
        self._decided = time
        count = len(detector.values)
        here = [
            r
            for r in self._readings.values()
            if r.value and time - r.time < stale and len(r.probabilities) == count
        ]
        chances = np.reshape([r.probabilities for r in here], (-1, count))
        scores = engagement(chances, detector.decision.offsets).tolist()
        target, reason = self._attention.step(
            time, {r.actor: score for r, score in zip(here, scores, strict=True)}
        )
        head = self._heads.get(target or "")
        way = [a - b for a, b in zip(head[1], place, strict=True)] if head else None
        rest = yaw_of(self._facing or (0, 0, 0, 1))
        eye, eye_up, face, face_up, body = self._turning.step(time, target, reason, way, rest)
        eye, face, body = (wrapped(yaw - rest) for yaw in (eye, face, body))
        self.gaze = Gaze(target, time, reason, eye, float(eye_up), face, float(face_up), body)
