"""`Recording`, which every reader returns and the rest of the workbench works on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench import notebook_html
from workbench.errors import InputError, checked_name, listing, not_found, number_text
from workbench.motion.context import Context
from workbench.motion.track import POSE_FIELDS, Track

if TYPE_CHECKING:
    import pandas as pd

CHARACTER = "character"
DEFAULT_HEIGHT = 1.65
MAX_HOURS = 12
SHORTEST, TALLEST = 0.3, 3

Metadata = Mapping[str, str | float | bool]


@dataclass(frozen=True, eq=False)
class Actor:
    """A person or the character in a recording.

    Attributes:
        parts: The track of each body part, by name, such as `head` or `left_hand`.
        channels: Other measurements, by name, such as `trigger`. Each has the shape [frames].
    """

    parts: Mapping[str, Track]
    channels: Mapping[str, np.ndarray] = field(default_factory=dict)


@dataclass(frozen=True)
class Event:
    """Something that happened at one moment of a recording.

    Attributes:
        time: When it happened, in seconds.
        name: What happened.
        actor: The name of the actor who did it, if any.
    """

    time: float
    name: str
    actor: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """The motion of one or more people, and usually of the character, over time.

    Attributes:
        name: The recording's name.
        time: The time of each frame [frames], in seconds. It starts at 0 and rises.
        actors: The actors, by name. The actor called `character` is the virtual character. Every
            other actor is a person, and must have a `head` part.
        events: The things that happened at single moments.
        metadata: Details of the session. The workbench reads `participant`, `stage`, `batch`,
            `height` (of the headset, in metres) and `simulated`, and keeps any others.
        context: The room, props, subtitles and sound for the replay.

    Example:
        >>> head = Track([[0, 1.6, 0], [0, 1.6, -0.1]], [[0, 0, 0, 1]] * 2)
        >>> Recording("step", [0, 0.1], {"user": Actor({"head": head})}).duration
        0.1
    """

    name: str
    time: np.ndarray
    actors: Mapping[str, Actor]
    events: tuple[Event, ...] = ()
    metadata: Metadata = field(default_factory=dict)
    context: Context = field(default_factory=Context)

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", checked_name("recording", self.name))
        object.__setattr__(self, "time", np.asarray(self.time, dtype=float))
        problems = self._time_problems() or self._actor_problems() + height_problems(self.metadata)
        if problems:
            raise InputError(f"{self.name}: {' '.join(problems[:8])}")

    def __repr__(self) -> str:
        return (
            f"<Recording {self.name}: {self.duration:.1f} s at {number_text(self.rate, 3)} Hz, "
            f"with {listing(self.actors)}>"
        )

    def _repr_html_(self) -> str:
        actors = [
            [
                name,
                listing((f"{n} ({t.tracked.mean():.0%})" for n, t in actor.parts.items()), 12),
                listing(actor.channels, 12),
            ]
            for name, actor in self.actors.items()
        ]
        length = (
            f"{self.duration:.1f} s, in {len(self.time):,} frames at {number_text(self.rate, 3)} Hz"
        )
        events = listing(dict.fromkeys(event.name for event in self.events))
        return notebook_html.card(
            f"Recording {self.name}",
            notebook_html.facts({"Length": length, "Events": events, **self.metadata}),
            notebook_html.table(["Actor", "Parts (share tracked)", "Channels"], actors),
        )

    @property
    def people(self) -> tuple[str, ...]:
        """The names of all the actors except the character."""
        return tuple(name for name in self.actors if name != CHARACTER)

    @property
    def duration(self) -> float:
        """The time of the last frame, in seconds."""
        return float(self.time[-1])

    @cached_property
    def rate(self) -> float:
        """The frames per second, computed from the median time between frames."""
        return float(1 / np.median(np.diff(self.time)))

    def height(self, person: str) -> float:
        """Return the height of a person's headset above the floor.

        Args:
            person: The person's name.

        Returns:
            The height in metres. The workbench first looks in `metadata`, for the person's own key,
            such as `user.height`, and then for `height`. Next it looks in the person's `height`
            channel for a value from 0.3 to 3. If it finds none, the height is 1.65.
        """
        logged = np.asarray(self.actors[person].channels.get("height", ()))
        usual = next(iter(logged[(logged >= SHORTEST) & (logged <= TALLEST)]), DEFAULT_HEIGHT)
        return float(self.metadata.get(f"{person}.height", self.metadata.get("height", usual)))

    @classmethod
    def from_frame(
        cls,
        frame: "pd.DataFrame",
        name: str = "recording",
        axes: str | None = None,
        **options: Any,
    ) -> "Recording":
        """Read a recording from a DataFrame, in the same way as from a file.

        Args:
            frame: A plain table, as `to_frame` gives, or a game's log. The times may be in the
                DataFrame's index.
            name: The recording's name.
            axes: The coordinate system of the poses, such as `unity`. The default for a plain table
                is `openxr`.
            **options: `mapping` and `note`, as in `read_recording`. You can also give one of the
                mapping's settings directly, as in `rate=30`. Without `note`, a warning is logged
                about anything that was left out or assumed.

        Returns:
            The recording, in OpenXR's axes.

        Example:
            >>> Recording.from_frame(frame, name="walk", axes="unity")
        """
        from workbench.logs.reading import read_frame

        return read_frame(frame, name, axes, options)

    def to_frame(self) -> "pd.DataFrame":
        """Convert the recording to the plain table.

        Returns:
            A DataFrame with a row for each frame. The columns are `time`, seven columns for each
            pose (`ACTOR.PART.px` to `ACTOR.PART.qw`), and `ACTOR.CHANNEL` for each channel. Poses
            are in OpenXR's axes, and are NaN where the part was not tracked.
        """
        import pandas as pd

        return pd.DataFrame(self.columns())

    def columns(self) -> dict[str, np.ndarray]:
        """Return the columns of the plain table, without importing pandas.

        Returns:
            An array [frames] for each column of `to_frame`, by name.
        """
        columns = {"time": self.time}
        for name, actor in self.actors.items():
            for part, track in actor.parts.items():
                columns |= pose_columns(f"{name}.{part}", track)
            columns |= {f"{name}.{channel}": data for channel, data in actor.channels.items()}
        return columns

    def _time_problems(self) -> list[str]:
        time = self.time
        if time.ndim != 1 or len(time) < 2:
            return ["A recording needs at least two frames."]
        if not np.isfinite(time).all() or time[0] != 0 or (np.diff(time) <= 0).any():
            return ["Its times must start at 0 and rise from each frame to the next."]
        if time[-1] > MAX_HOURS * 3600:
            return [
                f"It lasts {time[-1] / 3600:,.1f} hours, and the limit is {MAX_HOURS}. "
                "Is its time in seconds?"
            ]
        return []

    def _actor_problems(self) -> list[str]:
        problems = []
        if not self.people:
            problems.append("It has no person in it. Add columns such as user.head.px.")
        series: dict[str, Track | np.ndarray] = {p.name: p.track for p in self.context.props}
        for name, actor in self.actors.items():
            if name != CHARACTER and "head" not in actor.parts:
                problems.append(f"{name} has no head. Add {name}.head.px, py and pz.")
            problems += [
                f"The name {word!r} is empty or has a dot in it."
                for word in (name, *actor.parts, *actor.channels)
                if not word or "." in word
            ]
            series |= {f"{name}.{key}": data for key, data in actor.parts.items()}
            series |= {f"{name}.{key}": data for key, data in actor.channels.items()}
        return problems + [
            f"{name} has {len(data)} frames, but there are {len(self.time)} times."
            for name, data in series.items()
            if len(data) != len(self.time)
        ]


def height_problems(metadata: Mapping[str, object]) -> list[str]:
    """Return a message for each height in `metadata` that is not a plausible number of metres."""
    return [
        f"Its {key} must be a number of metres between {SHORTEST} and {TALLEST} (found {value!r})."
        for key, value in metadata.items()
        if is_height(key) and not (isinstance(value, int | float) and SHORTEST <= value <= TALLEST)
    ]


def is_height(key: str) -> bool:
    """Return whether a metadata key holds a height: `height` or `PERSON.height`."""
    return key.rpartition(".")[2] == "height"


def pose_columns(prefix: str, track: Track) -> dict[str, np.ndarray]:
    """Return a track as seven columns [frames] of the plain table, `PREFIX.px` to `PREFIX.qw`."""
    return {f"{prefix}.{f}": data for f, data in zip(POSE_FIELDS, track.poses.T, strict=True)}


def choose_person(recording: str, people: tuple[str, ...], actor: str | None) -> str:
    """Return `actor`, which must be one of `people`, or the only person if it is None."""
    if actor is None:
        if len(people) > 1:
            raise InputError(
                f"{recording} has several people ({listing(people)}). Name one as the actor."
            )
        return people[0]
    if actor not in people:
        raise not_found(f"person in {recording}", actor, people)
    return actor
