"""The room, props, subtitles and sound that the replay shows. Features never use them."""

import math
import re
from dataclasses import dataclass

from workbench.errors import InputError, listing
from workbench.motion.track import Track

Vector = tuple[float, float, float]

FURNITURE_KINDS = (
    "box", "table", "chair", "sofa", "shelf", "counter", "plant", "lamp", "rug", "picture", "window"
)  # fmt: skip
PROP_SHAPES = ("box", "ball", "cylinder")
COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
AUDIO_TYPES = {".wav": "audio/wav", ".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".m4a": "audio/mp4"}
MAX_AUDIO_BYTES = 100_000_000


def _set_vector(owner: object, name: str) -> None:
    """Check that a frozen dataclass's field `name` is three numbers, and store them as floats."""
    given = getattr(owner, name)
    try:
        vector = tuple(float(number) for number in given)
    except (TypeError, ValueError):
        vector = ()
    if len(vector) != 3 or not all(map(math.isfinite, vector)):
        raise InputError(f"A {name} must be three numbers, in metres (found {given!r}).")
    if name == "size" and min(vector) <= 0:
        raise InputError(f"A size must be three numbers above 0 (found {given!r}).")
    object.__setattr__(owner, name, vector)


def _check_appearance(kind: str, kinds: tuple[str, ...], colour: str) -> None:
    """Refuse a shape that is not one of `kinds`, or a colour that is not like `#a0785a`."""
    if kind not in kinds:
        raise InputError(f"The replay cannot draw a {kind!r}. It can draw: {listing(kinds, 20)}.")
    if not COLOUR.fullmatch(str(colour)):
        raise InputError(f"A colour must look like '#a0785a' (found {colour!r}).")


@dataclass(frozen=True)
class Furniture:
    """A fixed object in the room.

    Attributes:
        kind: One of `FURNITURE_KINDS`.
        position: The middle of its base, as x, y and z in metres.
        size: Its width, height and depth, in metres.
        turn: Its rotation in degrees, anticlockwise seen from above. At 0 its front faces -Z.
        colour: Its colour, such as `#a08468`.
    """

    kind: str
    position: Vector
    size: Vector
    turn: float = 0.0
    colour: str = "#a08468"

    def __post_init__(self) -> None:
        _check_appearance(self.kind, FURNITURE_KINDS, self.colour)
        _set_vector(self, "position")
        _set_vector(self, "size")
        if not isinstance(self.turn, int | float) or not math.isfinite(self.turn):
            raise InputError(f"A turn must be a number of degrees (found {self.turn!r}).")


@dataclass(frozen=True)
class Room:
    """Four walls, with the origin in the middle of the floor.

    Attributes:
        size: The width, height and depth, in metres.
        furniture: The fixed objects in the room.
    """

    size: Vector
    furniture: tuple[Furniture, ...] = ()

    def __post_init__(self) -> None:
        _set_vector(self, "size")


@dataclass(frozen=True, eq=False)
class Prop:
    """An object that moves, such as a cup.

    Attributes:
        name: The prop's name.
        shape: One of `PROP_SHAPES`.
        size: Its width, height and depth, in metres.
        colour: Its colour, such as `#c0703c`.
        track: The pose of its centre, with a row for each frame of the recording.
    """

    name: str
    shape: str
    size: Vector
    colour: str
    track: Track

    def __post_init__(self) -> None:
        _check_appearance(self.shape, PROP_SHAPES, self.colour)
        _set_vector(self, "size")


@dataclass(frozen=True)
class Subtitle:
    """A line of speech that the replay shows.

    Attributes:
        start: When it appears, in seconds.
        end: When it disappears, in seconds.
        text: The words.
    """

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Audio:
    """A recording's sound. It starts at time 0, unless a project gives it an offset.

    Attributes:
        data: The content of the sound file.
        media_type: The file's type, such as `audio/wav`.
    """

    data: bytes
    media_type: str


@dataclass(frozen=True, eq=False)
class Context:
    """Everything that the replay shows or plays besides the actors.

    Attributes:
        room: The room, if it is known.
        props: The objects that move.
        subtitles: The lines of speech.
        audio: The sound, if there is any.
    """

    room: Room | None = None
    props: tuple[Prop, ...] = ()
    subtitles: tuple[Subtitle, ...] = ()
    audio: Audio | None = None
