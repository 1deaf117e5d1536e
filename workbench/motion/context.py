"""What the replay shows around the actors. Features never see any of it."""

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
    if kind not in kinds:
        raise InputError(f"The replay cannot draw a {kind!r}. It can draw: {listing(kinds, 20)}.")
    if not COLOUR.fullmatch(str(colour)):
        raise InputError(f"A colour must look like '#a0785a' (found {colour!r}).")


@dataclass(frozen=True)
class Furniture:
    """`position` is the middle of its base, and `size` its width, height and depth.

    Its front faces -Z before it is turned by `turn` degrees, anticlockwise seen from above.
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
    """Four walls of `size` (width, height, depth), with the origin in the middle of the floor."""

    size: Vector
    furniture: tuple[Furniture, ...] = ()

    def __post_init__(self) -> None:
        _set_vector(self, "size")


@dataclass(frozen=True, eq=False)
class Prop:
    """A thing that moves. `track` follows its centre, with a row for each frame."""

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
    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Audio:
    """A sound file's bytes, which start at the recording's time 0."""

    data: bytes
    media_type: str


@dataclass(frozen=True, eq=False)
class Context:
    room: Room | None = None
    props: tuple[Prop, ...] = ()
    subtitles: tuple[Subtitle, ...] = ()
    audio: Audio | None = None
