"""`Scene`, through which a feature sees one person and the character, now and in the past."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from workbench.errors import InputError
from workbench.features import geometry
from workbench.features.memory import Array, Memory
from workbench.motion.recording import CHARACTER, DEFAULT_HEIGHT
from workbench.motion.track import POSE_FIELDS

USER, PARTNER = "user", "partner"
SHAPE_SECONDS = 1.7
TRIGGERS = ("trigger", "left_trigger", "right_trigger")
Reader = Callable[[Sequence[str]], Array]


class Scene:
    """The poses of one person and the character, from which your own features are computed.

    The function that you give to `register_features` receives a `Scene`.

    Every array has the shape [frames, columns], and holds zeros where nothing is known. Poses are
    relative to the room, in OpenXR's axes.

    Args:
        read: A function from plain-table column names to their values [frames, columns].
        memory: Where the features keep their state.
        rate: The frame rate, in frames per second.
        other: Whom `character` stands for: `character`, or `partner` for another person.
        grips: Whether a controller's grip counts as its trigger.

    Attributes:
        user: The person whose attitude is detected, whatever their name in the recording.
        character: The virtual character. If you gave a `partner` to `Project.train`, this is that
            other person instead.
    """

    def __init__(
        self, read: Reader, memory: Memory, rate: float, other: str = CHARACTER, grips: bool = False
    ) -> None:
        self.rate = rate
        self.grips = grips
        self.read = read
        self.memory = memory
        self.user = Body(self, USER)
        self.character = Body(self, other)

    def change(self, values: Array, known: Array | None = None) -> Array:
        """Compute how fast values change, from one frame to the next.

        Args:
            values: An array [frames, columns].
            known: An array [frames, 1] that is 1 where the values are valid and 0 elsewhere, such
                as a part's `tracked`. By default, the values are valid while the user's head is
                tracked.

        Returns:
            The change per second. It is 0 unless this frame and the previous frame are both valid.
        """
        known = self.user.head.tracked if known is None else known
        _require_columns("change", values, known)
        both = known * self.memory.previous(known)
        return (values - self.memory.previous(values)) * (both * self.rate)

    def average(self, values: Array, seconds: float) -> Array:
        """Compute a running average over the frames on which the user's head is tracked.

        Args:
            values: An array [frames, columns].
            seconds: How fast old frames fade. After this many seconds, a frame counts about a third
                as much as the newest frame.

        Returns:
            The average up to each frame, [frames, columns].
        """
        _require_columns("average", values)
        seen = self.user.head.tracked
        keep = math.exp(-1 / max(seconds * self.rate, 1))
        faded = self.memory.fade(np.hstack([values * seen, seen]), keep)
        return faded[:, :-1] / (faded[:, -1:] + geometry.TINY)

    def earlier(self, values: Array, seconds: float) -> Array:
        """Return the values from a short time earlier.

        Do not look back much more than a second, because the model must keep all the frames of that
        time in memory.

        Args:
            values: An array [frames, columns].
            seconds: How far to look back. The time is rounded to whole frames, and is at least one
                frame.

        Returns:
            The earlier values. They are 0 if the earlier time is before the recording starts.
        """
        _require_columns("earlier", values)
        for _ in range(max(round(seconds * self.rate), 1)):
            values = self.memory.previous(values)
        return values

    def shape(self, values: Array, terms: int, known: Array | None = None) -> Array:
        """Summarise how each column moved in the last 1.7 seconds, as Legendre coefficients.

        See Voelker, Kajić and Eliasmith, "Legendre Memory Units: continuous-time representation in
        recurrent neural networks". The calculation uses the changes between frames, but it ignores
        the jump when a recording starts or when lost tracking returns.

        Args:
            values: An array [frames, columns].
            terms: The number of polynomials. The first gives the mean, the second the slope, the
                third the bend, and so on.
            known: An array that is 1 where the values are valid and 0 elsewhere, as in `change`.
                Its shape is [frames, 1], or the same as that of `values`.

        Returns:
            The coefficients [frames, terms * columns], ordered by term: the first term of every
            column, then the second term of every column, and so on.
        """
        transition = _legendre_transition(terms, self.rate)
        gain = -transition[:, 0] / self.rate
        offsets = self.memory.linear(self.change(values, known), transition, gain)
        count = values.shape[1]
        return np.hstack([offsets[:, :count] + values, offsets[:, count:]])


@lru_cache(64)
def _legendre_transition(terms: int, rate: float) -> np.ndarray:
    """Return the matrix [terms, terms] that advances a Legendre memory by one frame."""
    row, column = np.indices((terms, terms))
    signs = np.where(row < column, -1.0, (-1.0) ** (row - column + 1))
    slope = signs * (2 * row + 1) / (SHAPE_SECONDS * rate)
    # Many small steps give the matrix exponential, without the slow import of SciPy.
    steps = 2**16
    return np.linalg.matrix_power(np.eye(terms) + slope / steps, steps)


def _require_columns(method: str, *arrays: Array) -> None:
    if any(getattr(array, "ndim", 0) == 1 for array in arrays):
        raise InputError(
            f"scene.{method} takes arrays [frames, columns]. "
            "Pick a column with x[:, 1:2], and not x[:, 1]."
        )


class Body:
    """One actor's tracked body parts and channels, named as in the plain table.

    Args:
        scene: The scene that the actor is in.
        name: `user`, `character` or `partner`.
    """

    def __init__(self, scene: Scene, name: str) -> None:
        self._scene = scene
        self._name = name
        self._parts: dict[str, Part] = {}

    def part(self, name: str) -> "Part":
        """Look up a body part.

        Args:
            name: The part's name, such as `head` or `left_hand`.

        Returns:
            The part. If the recording does not have this part, the part's arrays are zeros.
        """
        if name not in self._parts:
            self._parts[name] = Part(self._scene, f"{self._name}.{name}")
        return self._parts[name]

    def channel(self, *names: str) -> Array:
        """Read channels, such as a controller's trigger or whether the actor is speaking.

        Args:
            *names: The channels' names.

        Returns:
            A column for each name, [frames, names], with 0 where the channel is unknown.
        """
        values = self._scene.read([f"{self._name}.{name}" for name in names])
        if self._scene.grips and all(name in TRIGGERS for name in names):
            return np.maximum(values, self.channel(*(n.replace("trigger", "grip") for n in names)))
        return values

    @property
    def head(self) -> "Part":
        """The head, which for a user is the headset."""
        return self.part("head")

    @property
    def torso(self) -> "Part":
        """The torso, whose arrays are zeros if it is not tracked."""
        return self.part("torso")

    @property
    def hands(self) -> tuple["Part", "Part"]:
        """The left hand and the right hand."""
        return self.part("left_hand"), self.part("right_hand")

    @cached_property
    def facing(self) -> Array:
        """The horizontal direction in which the actor faces, [frames, 3].

        This is the torso's direction. If the torso's rotation is not tracked, it is the head's.
        """
        chosen = np.where(self.torso.turned > 0.5, self.torso.forward, self.head.forward)
        return chosen * geometry.FLOOR

    @cached_property
    def height(self) -> Array:
        """The actor's standing head height in metres, or 1.65 if it is unknown, [frames, 1]."""
        given = self.channel("height")
        return np.where(given > 0, given, DEFAULT_HEIGHT)

    @cached_property
    def trigger(self) -> Array:
        """The value of the controller trigger that is pressed hardest, [frames, 1]."""
        sides = np.maximum(self.channel("left_trigger"), self.channel("right_trigger"))
        return np.maximum(self.channel("trigger"), sides)


class Part:
    """A tracked body part. Its position and rotation keep their last value while tracking is lost.

    Args:
        scene: The scene that the part is in.
        name: The part's plain-table name, such as `user.head`.
    """

    def __init__(self, scene: Scene, name: str) -> None:
        self._scene = scene
        self._pose = scene.read([f"{name}.{field}" for field in POSE_FIELDS])

    @cached_property
    def tracked(self) -> Array:
        """A flag [frames, 1] that is 1 on frames that have a pose, and otherwise 0."""
        return np.where(geometry.dot(self._pose, self._pose) > 0, 1.0, 0.0)

    @cached_property
    def turned(self) -> Array:
        """A flag [frames, 1] that is 1 on frames whose pose has a rotation, and otherwise 0."""
        return np.where(geometry.length(self._pose[:, 3:]) > 0.5, 1.0, 0.0)

    @cached_property
    def seen(self) -> Array:
        """A flag [frames, 1] that is 1 from the first tracked frame on, and 0 before it."""
        return self._scene.memory.hold(self.tracked, self.tracked)

    @cached_property
    def position(self) -> Array:
        """The position in the room, in metres, [frames, 3]."""
        return self._scene.memory.hold(self._pose[:, :3], self.tracked)

    @cached_property
    def rotation(self) -> Array:
        """The rotation in the room, as a unit quaternion xyzw, [frames, 4]."""
        given = self._pose[:, 3:]
        unit = given / np.maximum(geometry.length(given), geometry.TINY)
        return self._scene.memory.hold(unit, self.turned)

    @cached_property
    def forward(self) -> Array:
        """The direction in the room in which the part points (its own -Z axis), [frames, 3].

        It is a unit vector, or zeros until the part's rotation has first been tracked.
        """
        return geometry.forward(self.rotation)

    @cached_property
    def velocity(self) -> Array:
        """The velocity in the room, in metres a second, [frames, 3]."""
        return self._scene.change(self.position, self.tracked)

    @cached_property
    def angular_velocity(self) -> Array:
        """The angular velocity about the room's axes, in radians a second, [frames, 3]."""
        memory = self._scene.memory
        turn = geometry.compose(self.rotation, geometry.inverse(memory.previous(self.rotation)))
        both = self.turned * memory.previous(self.turned)
        return geometry.rotation_vector(turn) * (both * self._scene.rate)
