"""Runs a detector live: poses go in at any rate, and a reading comes out for each model frame."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from workbench.characters.attention import GazeStyle, checked_style
from workbench.detectors.event_picker import time_as_reported
from workbench.detectors.model import Model
from workbench.errors import InputError, duration_text, number_text
from workbench.features.poses import possible_partners
from workbench.features.scene import PARTNER, USER
from workbench.formats.files import PathLike
from workbench.live.detector import Detector
from workbench.live.group_gaze import Gaze, GroupGaze, Places
from workbench.live.pose_buffer import PoseBuffer
from workbench.live.rows import Numbers, Row, RowMaker, poses_by_actor
from workbench.live.rules import MAX_SECONDS, Rule, checked_rules
from workbench.live.trigger_evaluator import Reading, StreamEvent, TriggerEvaluator
from workbench.motion.recording import CHARACTER
from workbench.motion.resampling import MAX_GAP_SECONDS, TOLERANCE
from workbench.motion.signals import (
    EVENT_PREFIX,
    GAZE,
    channel_name,
    split_text_channel,
    text_channel,
)
from workbench.motion.track import POSE_FIELDS

MAX_PEOPLE = 32
_LATEST_TIME = 1e10
_TOO_MANY = f"A stream follows up to {MAX_PEOPLE} people. Call forget() when one leaves."


@dataclass(eq=False)
class _Person:
    """One person's triggers, model state, next frame number and recent poses."""

    evaluator: TriggerEvaluator
    state: np.ndarray
    frame: int
    buffer: PoseBuffer = field(default_factory=PoseBuffer)


class _Frame(NamedTuple):
    """One person's model frame, which is waiting to be run.

    Attributes:
        reported: The time of the row that completed it.
        poses: The detector's inputs, in OpenXR's axes.
        tracked: Whether the person's head is tracked.
    """

    person: _Person
    number: int
    time: float
    reported: float
    poses: list[float]
    tracked: bool


class StreamMoment(NamedTuple):
    """The frames that some new rows completed, where everyone was then, and the frames' readings.

    The readings are added when the model has run.
    """

    time: float
    frames: list[_Frame]
    places: Places
    readings: list[Reading]


class Stream:
    """Runs a detector on live poses, for up to 32 people. It does not need PyTorch.

    Give the poses to `push`. The model runs at its own frame rate, counted from the first `time`
    that you push.

    Args:
        model: A `Model`, or the path of an exported file. An exported file includes its own axes
            and triggers.
        axes: The axes of the poses, such as "unity". By default, an exported file uses its own
            axes, and a `Model` uses OpenXR's axes.
        window: How many seconds of probabilities are averaged to give `Reading.average`.
        triggers: The `Trigger` and `Score` objects to use, instead of those in the exported file.
        forget_after: If no pose arrives for a person for this many seconds, the stream forgets that
            person's history.
        gaze: A `GazeStyle`. If you give one, `stream.gaze` says where the character should look.

    Attributes:
        detector: The loaded model.
        triggers: The triggers and scores in use.

    Example:
        stream = Stream("detector.onnx")
        poses = {"character.head": [0, 1.6, 2, 0, 1, 0, 0], "user.head": [0, 1.6, 0, 0, 0, 0, 1]}
        for reading in stream.push(0.0, poses):
            print(reading.actor, reading.probability, reading.fired)
    """

    def __init__(
        self,
        model: Model | PathLike | Detector,
        *,
        axes: str | None = None,
        window: float = 5,
        triggers: Iterable[Rule] | None = None,
        forget_after: float = 600,
        gaze: GazeStyle | None = None,
    ) -> None:
        for name, seconds in (("window", window), ("forget_after", forget_after)):
            if not isinstance(seconds, Real) or not 0 < seconds <= MAX_SECONDS:
                raise InputError(
                    f"The {name} must be above 0, up to {duration_text(MAX_SECONDS)} "
                    f"(found {seconds!r})."
                )
        self._window, self._forget_after = window, forget_after
        self._style = gaze and checked_style(gaze)
        self.reset()
        self.use(model, triggers)
        self._make_row = RowMaker(self.detector.axes_for(axes))

    @property
    def gaze(self) -> Gaze | None:
        """Where the character is looking, as a `Gaze`.

        It is None until the stream has a `GazeStyle`, has received the character's pose, and has
        made a `Reading` for at least one person.
        """
        return self._group_gaze.gaze

    def reset(self) -> None:
        """Forget everyone and restart the clock. Call this when the game restarts its own clock."""
        self._people: dict[str, _Person] = {}
        self._character = PoseBuffer()
        self._character_inputs: dict[float, list[float]] = {}
        self._origin: float | None = None
        self._group_gaze = GroupGaze(self._style)

    def forget(self, actor: str) -> None:
        """Forget one person. If the person appears again, they are treated as a new person.

        Args:
            actor: The person's name.
        """
        self._people.pop(actor, None)
        self._group_gaze.forget(actor)

    def recentre(self, actor: str) -> None:
        """Tell the stream that an actor's poses are about to jump, as when a headset is recentred.

        The actor counts as not tracked for one model frame, so the jump is not read as a movement.

        Args:
            actor: The name of a person, or `character`.
        """
        if actor == CHARACTER:
            self._character.recentre()
            self._character_inputs.clear()
        elif actor in self._people:
            self._people[actor].buffer.recentre()

    def use(
        self, model: Model | PathLike | Detector, triggers: Iterable[Rule] | None = None
    ) -> None:
        """Switch to another model while the stream is running.

        Each `Score` keeps its points, and each `Trigger` stays on or off. If both models use the
        same features and frame rate, the features' running averages continue too.

        Args:
            model: A `Model`, or the path of an exported file.
            triggers: The `Trigger` and `Score` objects to use, instead of those in the exported
                file.
        """
        new = Detector.of(model)
        self.triggers = (
            new.rules if triggers is None else checked_rules(triggers, new.values, new.kind)
        )
        old, self.detector = getattr(self, "detector", new), new
        self._columns_of: dict[str, dict[str, list[tuple[int, int]]]] = {
            USER: {},
            CHARACTER: {},
            PARTNER: {},
        }
        for index, column in enumerate(new.columns):
            role, name, *fields = column.split(".")
            number = POSE_FIELDS.index(fields[0]) if fields else 0
            self._columns_of.setdefault(role, {}).setdefault(name, []).append((index, number))
        self._user_names = list({"head", *self._columns_of[USER]})
        self._character_inputs.clear()
        for actor, person in self._people.items():
            if old is not new:
                person.state = new.state_after(old, person.state)
            person.evaluator.follow(new.values, self.triggers)
            if (old.rate, old.attitude, old.kind) != (new.rate, new.attitude, new.kind):
                person.evaluator = self._new_evaluator(actor)
                person.frame = self._frame(person.buffer.latest) + 1

    def push(self, time: float, poses: Mapping[str, Any]) -> list[Reading]:
        """Give the stream the poses of one moment.

        Args:
            time: The time in seconds. It must be later than the previous time that was pushed for
                the same actor.
            poses: A dict with seven numbers (position and xyzw quaternion) for each body part, such
                as `user.head`, and one number for each channel. A row of the plain table works too.
                If you give only some of an actor's parts, the other parts count as not tracked. If
                a channel holds text, give a string instead of a number. To report a game event, add
                an item such as `"user.event:door opened": 1` when it happens.

        Returns:
            A list with a `Reading` for each person on each model frame since the previous call. If
            you push faster than the model's frame rate, the list is often empty.
        """
        if not isinstance(time, Real) or not abs(time) < _LATEST_TIME:
            raise InputError(f"The time must be a number of seconds (found {time!r}).")
        given = poses_by_actor(self._with_texts_as_channels(poses))
        rows = {actor: self._make_row(own) for actor, own in given.items()}
        latest = {name: person.buffer.latest for name, person in self._people.items()}
        recent = {name for name, last in latest.items() if time - last <= self._forget_after}
        if len((recent | rows.keys()) - {CHARACTER}) > MAX_PEOPLE:
            raise InputError(_TOO_MANY)
        latest[CHARACTER] = self._character.latest
        for actor in rows:
            if time <= latest.get(actor, -math.inf):
                raise InputError(
                    f"{actor}'s time must rise, but {number_text(time)} s came after "
                    f"{number_text(latest[actor])} s. "
                    "If the clock has started again, call reset()."
                )
        for actor, row in rows.items():
            self._group_gaze.see(actor, time, row)
        # A person's reading may need their partner's pose of the same moment.
        for actor, row in rows.items():
            self._add(actor, float(time), row)
        [moment] = self._run([self._moment(rows, float(time))])
        self._decide_gaze(moment)
        return moment.readings

    def take(self, actor: str, time: float, row: Row) -> list[Reading]:
        """Give the stream one actor's poses, without checking them. Usually, call `push` instead.

        Args:
            actor: The actor's name.
            time: The time in seconds, which must be later than the previous time for this actor.
            row: A `workbench.live.rows.Row`, which holds the dicts `positions`, `rotations` and
                `channels`. The poses must be in OpenXR's axes.

        Returns:
            A reading for each of the actor's new model frames up to `time`.
        """
        [moment] = self._take_together([(actor, time, row)])
        self._decide_gaze(moment)
        return moment.readings

    def _take_together(self, rows: Iterable[tuple[str, float, Row]]) -> list[StreamMoment]:
        """Take each row in turn, and then run the model on all their people at once.

        The caller must pass each row's moment to `_decide_gaze`, in order.
        """
        moments = []
        for actor, time, row in rows:
            self._add(actor, time, row)
            moments.append(self._moment([actor], time))
        return self._run(moments)

    def _decide_gaze(self, moment: StreamMoment) -> Gaze | None:
        """Give the gaze a moment's readings, and return the new gaze if there is one."""
        before = self._group_gaze.gaze
        self._group_gaze.decide(moment.time, moment.readings, moment.places, self.detector)
        return None if self._group_gaze.gaze is before else self._group_gaze.gaze

    def _restyle(self, style: GazeStyle) -> None:
        """Change the gaze's style between two frames."""
        self._style = style
        self._group_gaze.restyle(style)

    def _with_texts_as_channels(self, poses: Any) -> Any:
        """Return `poses` with each text as a channel of 1, and events under their channels' names.

        Text that the model does not read is left out.
        """
        texts = {name for name, text in map(split_text_channel, self.detector.signals) if text}
        if not hasattr(poses, "items"):
            return poses
        converted = {}
        for key, value in poses.items():
            actor, _, name = str(key).partition(".")
            if name in texts:
                text = value if isinstance(value, str) else ""
                key, value = f"{actor}.{text_channel(name, text.strip())}", 1.0
            elif name.startswith(EVENT_PREFIX):
                key = f"{actor}.{channel_name(name)}"
            elif isinstance(value, str) and self._is_unread_channel(name):
                continue
            converted[key] = value
        return converted

    def _is_unread_channel(self, name: str) -> bool:
        return bool(name) and "." not in name and name not in self._columns_of[USER]

    def _add(self, actor: str, time: float, row: Row) -> None:
        """Keep an actor's row, without running the model on it yet."""
        self._origin = time if self._origin is None else self._origin
        if actor == CHARACTER:
            self._character.add(time, row)
            self._character_inputs.clear()
            self._group_gaze.see(actor, time, row)
            return
        person = self._people.get(actor)
        if person is None or time - person.buffer.latest > self._forget_after:
            person = self._admit(actor, time)
        self._group_gaze.see(actor, time, row)
        person.buffer.add(time, self._group_gaze.with_speaking(actor, time, row))

    def _moment(self, actors: Iterable[str], time: float) -> StreamMoment:
        """Resample the model frames that the actors' newest rows complete."""
        frames = []
        for actor in actors:
            if (person := self._people.get(actor)) and (last := self._frame(time)) >= person.frame:
                first, person.frame = person.frame, last + 1
                frames += [self._resample(actor, number) for number in range(first, last + 1)]
        return StreamMoment(time, frames, self._group_gaze.places(), [])

    def _run(self, moments: list[StreamMoment]) -> list[StreamMoment]:
        """Run the model on the moments' frames, and return the moments with their readings."""
        # A frame needs the state from its person's last, so a batch has one frame of each person.
        queues: dict[_Person, list[_Frame]] = defaultdict(list)
        for moment in moments:
            for frame in moment.frames:
                queues[frame.person].append(frame)
        read: dict[tuple[_Person, int], Reading] = {}
        for turn in zip_longest(*queues.values()):
            batch = [frame for frame in turn if frame]
            for frame, reading in zip(batch, self._read(batch), strict=True):
                read[frame.person, frame.number] = reading
        for moment in moments:
            for frame in moment.frames:
                moment.readings.append(read[frame.person, frame.number])
        return moments

    def _frame(self, time: float) -> int:
        """Return the number of the last model frame at or before `time`."""
        return math.floor((time - (self._origin or 0) + TOLERANCE) * self.detector.rate)

    def _new_evaluator(self, actor: str) -> TriggerEvaluator:
        """Return a fresh evaluator of the current triggers for one person."""
        values, rate = self.detector.values, self.detector.rate
        return TriggerEvaluator(
            actor, values, rate, self._window, self.triggers, self.detector.kind
        )

    def _admit(self, actor: str, time: float) -> _Person:
        """Start following a person, after forgetting those who have been absent too long."""
        recent = time - self._forget_after
        for name in [name for name, p in self._people.items() if p.buffer.latest < recent]:
            self.forget(name)
        if len(self._people) >= MAX_PEOPLE:
            raise InputError(_TOO_MANY)
        first = self._frame(time - 2 * TOLERANCE) + 1
        person = _Person(self._new_evaluator(actor), self.detector.fresh_state(), first)
        self._people[actor] = person
        return person

    def _resample(self, actor: str, number: int) -> _Frame:
        """Return a person's model frame, from the rows that have come so far."""
        detector, person = self.detector, self._people[actor]
        time = (self._origin or 0) + number / detector.rate
        user = person.buffer.at(time, detector.rate, self._user_names)
        user["height"] = [person.buffer.height]
        for name in detector.signals:
            if name != GAZE:
                user[name] = [person.buffer.signal(time, detector.rate, name)]
        poses = self._inputs_with_character(time).copy()
        self._fill(poses, USER, user)
        if detector.partner:
            self._fill(poses, PARTNER, self._partner_at(actor, time, user.get("head")))
        return _Frame(person, number, time, person.buffer.latest, poses, "head" in user)

    def _inputs_with_character(self, time: float) -> list[float]:
        """Return inputs that hold only the character, which everyone's frame at `time` shares."""
        if time not in self._character_inputs:
            found = self._character.at(time, self.detector.rate, list(self._columns_of[CHARACTER]))
            poses = [0.0] * len(self.detector.columns)
            self._fill(poses, CHARACTER, found)
            self._character_inputs = {time: poses}
        return self._character_inputs[time]

    def _fill(self, poses: list[float], role: str, found: Mapping[str, Numbers]) -> None:
        """Put an actor's parts and channels in the columns that the detector has for `role`."""
        columns = self._columns_of[role]
        for name, numbers in found.items():
            count = len(numbers)
            for index, number in columns.get(name, ()):
                poses[index] = numbers[number] if number < count else 0.0

    def _read(self, frames: Sequence[_Frame]) -> list[Reading]:
        """Run the detector on one frame of each of several people, and return the readings."""
        detector = self.detector
        poses = detector.conversion.to_source(np.array([frame.poses for frame in frames], float))
        states = np.concatenate([frame.person.state for frame in frames])
        probabilities, states, *further = detector.step_together(poses.astype(np.float32), states)
        rows, answers = probabilities.tolist(), detector.decision(probabilities).tolist()
        readings = []
        for n, (person, number, time, reported, _, tracked) in enumerate(frames):
            person.state, event = states[n : n + 1], None
            if detector.picker and any(peaks := further[0][n].tolist()):
                since, value, height, _ = detector.picker.detection(number, peaks, detector.rate)
                when = time_as_reported((self._origin or 0) + since, reported)
                event = StreamEvent(when, detector.values[value], height, reported)
            readings.append(person.evaluator.read(time, rows[n], answers[n], tracked, event))
        return readings

    def _partner_at(self, actor: str, time: float, head: Numbers | None) -> dict[str, Numbers]:
        """Return the parts and channels of the partner of a person whose head is at `head`."""
        rate, names = self.detector.rate, list({"head", *self._columns_of[PARTNER]})
        possible = possible_partners(self.detector.partner, actor, self._people)
        buffers = [self._people[name].buffer for name in possible if name in self._people]
        found = [
            buffer.at(time, rate, names) | {"height": [buffer.height]}
            for buffer in buffers
            if time - buffer.latest <= MAX_GAP_SECONDS
        ]
        if len(possible) < 2:
            return found[0] if found else {}
        seen = [other for other in found if head and "head" in other]
        return min(
            seen, key=lambda other: math.dist(other["head"][:3:2], (head or ())[:3:2]), default={}
        )
