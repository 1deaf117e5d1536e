"""The parts of a stream that depend on everyone at once: who speaks, and the character's gaze."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.characters.attention import Attention, GazeStyle, engagement_scores
from workbench.characters.turning import Turning
from workbench.features.speaker import BEAMS, SPEAKING, SpeakerTracker
from workbench.live.detector import Detector
from workbench.live.rows import Numbers, Row
from workbench.live.trigger_evaluator import Reading
from workbench.motion.angles import quaternion_yaw, wrap_angle
from workbench.motion.recording import CHARACTER

_STALE_SECONDS, _STALE_FRAMES = 0.5, 1.5
_SAME_TIME = 1e-6


class Gaze(NamedTuple):
    """Where the character is looking at one model frame.

    Angles are in degrees, relative to the direction that the character faces in its latest pose.
    Yaw is positive to the character's left, and pitch is positive upwards.

    Attributes:
        target: The person whom the character looks at, or None if it looks at nobody.
        time: The frame's time, in seconds.
        reason: Why the character looks there: "idle" (at nobody), "attending" (at the chosen
            person), "sharing" (at engaged people in turn) or "glancing" (at a new arrival).
        eye_yaw: The yaw of the eyes.
        eye_pitch: The pitch of the eyes.
        head_yaw: The yaw of the head.
        head_pitch: The pitch of the head.
        body_yaw: The yaw of the body.
    """

    target: str | None
    time: float
    reason: str
    eye_yaw: float
    eye_pitch: float
    head_yaw: float
    head_pitch: float
    body_yaw: float


class Places(NamedTuple):
    """The character's row, and the time and position of each person's head, at one moment."""

    character: Row
    heads: dict[str, tuple[float, Numbers]]

    @property
    def facing(self) -> Numbers | None:
        """The quaternion of the character's torso, or else of its head, or None."""
        return self.character.rotations.get("torso") or self.character.rotations.get("head")


class GroupGaze:
    """Follows everyone in a stream, to find who is speaking and to steer the character's gaze.

    Attributes:
        gaze: The latest gaze. It is None until there is a `style`, a character and a reading.
    """

    def __init__(self, style: GazeStyle | None) -> None:
        self.gaze: Gaze | None = None
        self._attention, self._turning = style and Attention(style), Turning()
        self._speaker: SpeakerTracker | None = None
        self._character = Row({}, {}, {})
        self._heads: dict[str, tuple[float, Numbers]] = {}
        self._readings: dict[str, Reading] = {}
        self._due = self._decided = -math.inf

    def restyle(self, style: GazeStyle) -> None:
        """Choose whom to look at afresh in another style. The head turns on from where it is."""
        self._attention = Attention(style)

    def places(self) -> Places:
        """Return where everyone is now, which later rows will not change."""
        return Places(self._character, self._heads.copy())

    def see(self, actor: str, time: float, row: Row) -> None:
        """Note the character's pose and channels, or the position of a person's head."""
        if actor == CHARACTER:
            # A row that has only channels leaves the character's pose as it was.
            held = self._character._replace(channels=row.channels)
            self._character = row if row.positions else held
            if not self._speaker and not BEAMS.keys().isdisjoint(row.channels):
                self._speaker = SpeakerTracker()
        elif "head" in row.positions:
            self._heads[actor] = time, row.positions["head"]
        else:
            self._heads.pop(actor, None)

    def forget(self, actor: str) -> None:
        """Drop a person's head position and reading."""
        self._heads.pop(actor, None)
        self._readings.pop(actor, None)

    def with_speaking(self, actor: str, time: float, row: Row) -> Row:
        """Return `row` with a `speaking` channel from the sound beam, unless it has its own."""
        if not self._speaker or SPEAKING in row.channels:
            return row
        heads = {n: head for n, (at, head) in self._heads.items() if time - at <= _STALE_SECONDS}
        channels, head = self._character.channels, self._character.positions.get("head")
        who = self._speaker.at(time, channels, head, self.places().facing, heads)
        return row._replace(channels=row.channels | {SPEAKING: float(who == actor)})

    def decide(
        self, time: float, readings: Sequence[Reading], places: Places, detector: Detector
    ) -> None:
        """Take the new `readings` of one moment, and update `gaze` if a frame is complete.

        A frame is complete when everyone has a reading for it, or when the next frame begins.
        """
        stale = _STALE_FRAMES / detector.rate
        if not self._attention or (not readings and time - self._due <= 2 * stale):
            return
        for reading in {reading.actor: reading for reading in readings}.values():
            if reading.time > self._due + _SAME_TIME:
                self._update_gaze(stale, places, detector)
                self._due = reading.time
            self._readings[reading.actor] = reading
        waiting = (_SAME_TIME < self._due - r.time < stale for r in self._readings.values())
        if self._readings and time - self._due > 2 * stale:
            # No poses are arriving, so the character must stop looking at the last person.
            self._due = time - stale
            self._update_gaze(0, places, detector)
        elif readings and not any(waiting):
            self._update_gaze(stale, places, detector)

    def _update_gaze(self, stale: float, places: Places, detector: Detector) -> None:
        """Set `gaze` for the frame that is due, from the readings of the last `stale` seconds."""
        time, place = self._due, places.character.positions.get("head")
        if not self._attention or time <= self._decided or place is None:
            return
        self._decided = time
        count = len(detector.values)
        recent = (r for r in self._readings.values() if r.value and time - r.time < stale)
        present = {r.actor: r.probabilities for r in recent if len(r.probabilities) == count}
        probabilities = np.array(list(present.values())).reshape(-1, count)
        scores = engagement_scores(probabilities, detector.decision.offsets).tolist()
        target, reason = self._attention.step(time, dict(zip(present, scores, strict=True)))
        head = places.heads.get(target or "")
        direction = [a - b for a, b in zip(head[1], place, strict=True)] if head else None
        rest = math.degrees(quaternion_yaw(places.facing or (0, 0, 0, 1)))
        turn = self._turning.step(time, target, reason, direction, rest)
        eye, face, body = (wrap_angle(yaw - rest, 180) for yaw in turn[::2])
        self.gaze = Gaze(target, time, reason, eye, turn.eye_pitch, face, turn.head_pitch, body)
