"""A scene as data: the room, its props, the stages, and what the character says and does."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench.motion.context import Furniture, Room, Vector

Point = tuple[float, float]
"""x and z on the floor, in metres."""

ENGAGEMENT = "engagement"
RESTLESSNESS = "restlessness"


@dataclass(frozen=True)
class RestingProp:
    """A thing to pick up, as a stage begins. `position` is the middle of its base."""

    name: str
    shape: str
    position: Vector
    size: Vector
    colour: str

    @property
    def centre(self) -> Vector:
        x, y, z = self.position
        return (x, y + self.size[1] / 2, z)


@dataclass(frozen=True)
class Spot:
    """Where the character stands. She faces -Z, turned by `turn` degrees anticlockwise."""

    position: Point
    turn: float


@dataclass(frozen=True)
class Line:
    """A line of her script. She looks at `thing` if there is one, and else at the user."""

    start: float
    end: float
    text: str
    thing: str | None = None
    points: bool = False
    gesture: str | None = None


@dataclass(frozen=True)
class Reaction:
    """A line that takes the script's place when a trigger fires. Its times count from then."""

    trigger: str
    line: Line


@dataclass(frozen=True)
class SurveyQuestion:
    """The answer is kept in the recording's metadata, under `name`."""

    name: str
    text: str
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Stage:
    name: str
    instruction: str
    seconds: float
    script: tuple[Line, ...] = ()
    audio: Path | None = None
    questions: tuple[SurveyQuestion, ...] = ()


@dataclass(frozen=True)
class Batch:
    """A number of people who all meet the character on the same spot."""

    name: str
    people: int
    spot: str


@dataclass(frozen=True)
class Simulation:
    """What only the simulator needs. `engaged` is each stage's share of time spent engaged."""

    batches: tuple[Batch, ...]
    engaged: Mapping[str, float]
    missing: tuple[str, ...]

    @property
    def participants(self) -> dict[str, Batch]:
        """Each person's batch, by their code: P01, P02 and so on."""
        batches = [batch for batch in self.batches for _ in range(batch.people)]
        return {f"P{number:02}": batch for number, batch in enumerate(batches, start=1)}


@dataclass(frozen=True)
class Scenario:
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
        return Room(self.room_size, tuple(self.furniture.values()))


def recording_name(participant: str, stage: Stage) -> str:
    return f"{participant}_{stage.name}"


def sight_of(piece: Furniture) -> Vector:
    """The point that someone looks at when they look at a piece of furniture."""
    x, y, z = piece.position
    return (x, y + piece.size[1] * (0.5 if y > 0 else 0.8), z)
