"""What a feature may look at: one person and the character, now and through `Memory`."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from workbench.features import geometry
from workbench.features.memory import Array, Memory
from workbench.motion.recording import CHARACTER, DEFAULT_HEIGHT
from workbench.motion.track import POSE_FIELDS

USER = "user"
Reader = Callable[[Sequence[str]], Array]


class Scene:
    """Every array is [frames, columns], in the room's frame, and zero where nothing is known.

    `user` is the person being judged, whatever their name in the recording.
    """

    def __init__(self, read: Reader, memory: Memory, rate: float) -> None:
        self.rate = rate
        self.read = read
        self.memory = memory
        self.user = Body(self, USER)
        self.character = Body(self, CHARACTER)

    def change(self, values: Array, known: Array) -> Array:
        """Change a second since the last frame; 0 unless `known` [frames, 1] is 1 on both."""
        both = known * self.memory.previous(known)
        return (values - self.memory.previous(values)) * (both * self.rate)

    def average(self, values: Array, seconds: float) -> Array:
        """A running average of the frames with the user in them, which forgets over `seconds`."""
        seen = self.user.head.tracked
        keep = math.exp(-1 / max(seconds * self.rate, 1))
        faded = self.memory.fade(np.hstack([values * seen, seen]), keep)
        return faded[:, :-1] / (faded[:, -1:] + geometry.TINY)


class Body:
    """An actor's parts and channels, by their plain-table names."""

    def __init__(self, scene: Scene, name: str) -> None:
        self._scene = scene
        self._name = name
        self._parts: dict[str, Part] = {}

    def part(self, name: str) -> "Part":
        if name not in self._parts:
            self._parts[name] = Part(self._scene, f"{self._name}.{name}")
        return self._parts[name]

    def channel(self, *names: str) -> Array:
        """A column for each name."""
        return self._scene.read([f"{self._name}.{name}" for name in names])

    @property
    def head(self) -> "Part":
        return self.part("head")

    @property
    def torso(self) -> "Part":
        return self.part("torso")

    @property
    def hands(self) -> tuple["Part", "Part"]:
        return self.part("left_hand"), self.part("right_hand")

    @cached_property
    def facing(self) -> Array:
        """The torso's direction on the floor plane where it is tracked, else the head's."""
        chosen = np.where(self.torso.turned > 0.5, self.torso.forward, self.head.forward)
        return chosen * geometry.FLOOR

    @cached_property
    def height(self) -> Array:
        given = self.channel("height")
        return np.where(given > 0, given, DEFAULT_HEIGHT)

    @cached_property
    def trigger(self) -> Array:
        """The hardest pressed of the controllers' triggers."""
        sides = np.maximum(self.channel("left_trigger"), self.channel("right_trigger"))
        return np.maximum(self.channel("trigger"), sides)


class Part:
    """`position` and `rotation` keep their last tracked value while tracking is lost.

    `tracked` is 1 on frames that have a pose, and `turned` on those that have a rotation too.
    """

    def __init__(self, scene: Scene, name: str) -> None:
        self._scene = scene
        self._pose = scene.read([f"{name}.{field}" for field in POSE_FIELDS])

    @cached_property
    def tracked(self) -> Array:
        return np.where(geometry.dot(self._pose, self._pose) > 0, 1.0, 0.0)

    @cached_property
    def turned(self) -> Array:
        return np.where(geometry.length(self._pose[:, 3:]) > 0.5, 1.0, 0.0)

    @cached_property
    def seen(self) -> Array:
        """1 from the first tracked frame on."""
        return self._scene.memory.hold(self.tracked, self.tracked)

    @cached_property
    def position(self) -> Array:
        return self._scene.memory.hold(self._pose[:, :3], self.tracked)

    @cached_property
    def rotation(self) -> Array:
        given = self._pose[:, 3:]
        unit = given / np.maximum(geometry.length(given), geometry.TINY)
        return self._scene.memory.hold(unit, self.turned)

    @cached_property
    def forward(self) -> Array:
        return geometry.forward(self.rotation)

    @cached_property
    def velocity(self) -> Array:
        """Metres a second."""
        return self._scene.change(self.position, self.tracked)

    @cached_property
    def angular_velocity(self) -> Array:
        """Radians a second about the room's axes."""
        memory = self._scene.memory
        turn = geometry.compose(self.rotation, geometry.inverse(memory.previous(self.rotation)))
        both = self.turned * memory.previous(self.turned)
        return geometry.rotation_vector(turn) * (both * self._scene.rate)
