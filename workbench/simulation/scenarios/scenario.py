"""A scenario as data: the room, its props, the stages, and what the character says and does."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench.motion.context import Furniture, Room, Vector

Point = tuple[float, float]
"""A point on the floor is its X and Z, in metres."""

ENGAGEMENT = "engagement"
RESTLESSNESS = "restlessness"
GESTURE = "gesture"


@dataclass(frozen=True)
class RestingProp:
    """A thing to pick up, as it lies when a stage begins. `position` is the middle of its base."""

    name: str
    shape: str
    position: Vector
    size: Vector
    colour: str

    @property
    def centre(self) -> Vector:
        """The position of the prop's centre, in metres."""
        x, y, z = self.position
        return (x, y + self.size[1] / 2, z)


@dataclass(frozen=True)
class Spot:
    """A place for the character to stand, facing `turn` degrees anticlockwise from -Z."""

    position: Point
    turn: float


@dataclass(frozen=True)
class Line:
    """One line of the character's script.

    Attributes:
        start: When it begins, in seconds.
        end: When it ends, in seconds.
        text: The subtitle.
        thing: The furniture or prop that the character looks at, or None to look at the user.
        points: Whether the character also points at `thing`.
        gesture: The name of one of `gestures.GESTURES`, or None.
    """

    start: float
    end: float
    text: str
    thing: str | None = None
    points: bool = False
    gesture: str | None = None


@dataclass(frozen=True)
class Reaction:
    """A line that replaces the script when a trigger fires. Its times count from the firing."""

    trigger: str
    line: Line


@dataclass(frozen=True)
class SurveyQuestion:
    """A question after a stage. Its answer is kept in the recording's metadata under `name`."""

    name: str
    text: str
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Stage:
    """One part of a study, which gives one recording for each participant.

    Attributes:
        name: The stage's name, which goes into its recordings' names.
        instruction: What the participant is told before it begins.
        seconds: Its length.
        script: What the character says and does.
        audio: The sound file that goes with the script, if any.
        questions: What the participant is asked afterwards.
    """

    name: str
    instruction: str
    seconds: float
    script: tuple[Line, ...] = ()
    audio: Path | None = None
    questions: tuple[SurveyQuestion, ...] = ()


@dataclass(frozen=True)
class Batch:
    """A number of simulated people who all meet the character on the same spot."""

    name: str
    people: int
    spot: str


@dataclass(frozen=True)
class Simulation:
    """The part of a scenario that only the simulator uses.

    Attributes:
        batches: The groups of people to simulate.
        engaged: The mean share of time for which people are engaged, by the stage's name.
        missing: The names of recordings to leave out.
        gestures: Whether people also shake their heads and wave.
    """

    batches: tuple[Batch, ...]
    engaged: Mapping[str, float]
    missing: tuple[str, ...]
    gestures: bool = False

    @property
    def participants(self) -> dict[str, Batch]:
        """Each person's batch, by the person's code: P01, P02 and so on."""
        batches = [batch for batch in self.batches for _ in range(batch.people)]
        return {f"P{number:02}": batch for number, batch in enumerate(batches, start=1)}


@dataclass(frozen=True)
class Scenario:
    """A study as its scenario file describes it. Lengths are in metres, in OpenXR's axes.

    Attributes:
        title: The study's title.
        attitudes: The values of each attitude to label, by its name.
        room_size: The room's width, height and depth.
        entrance: The X and Z at which a participant starts.
        furniture: The furniture, by name.
        props: The things to pick up, by name.
        spots: The places at which the character can stand, by name.
        stages: The stages, in order.
        script: The script of every stage that has none of its own.
        simulation: The simulator's settings, or None if the file has none.
        consent: The text that a participant agrees to.
        reactions: The lines that triggers can start.
    """

    title: str
    attitudes: Mapping[str, tuple[str, ...]]
    room_size: Vector
    entrance: Point
    furniture: Mapping[str, Furniture]
    props: Mapping[str, RestingProp]
    spots: Mapping[str, Spot]
    stages: tuple[Stage, ...]
    script: tuple[Line, ...]
    simulation: Simulation | None
    consent: str = ""
    reactions: tuple[Reaction, ...] = ()

    @property
    def room(self) -> Room:
        """The room with its furniture, in the form that a recording stores."""
        return Room(self.room_size, tuple(self.furniture.values()))


def recording_name(participant: str, stage: Stage) -> str:
    """Return the name of a participant's recording of a stage, such as `P01_S2`."""
    return f"{participant}_{stage.name}"


def look_point(piece: Furniture) -> Vector:
    """Return the point that someone looks at when they look at a piece of furniture."""
    x, y, z = piece.position
    return (x, y + piece.size[1] * (0.5 if y > 0 else 0.8), z)
