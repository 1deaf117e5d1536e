"""Describes a body in its own terms, whatever its place in the room, its heading and its height."""

import math
import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from workbench.features import geometry as g
from workbench.features.memory import Array
from workbench.features.mirroring import other_side
from workbench.features.scene import Body, Scene
from workbench.motion.recording import SHORTEST, TALLEST

ROTATION = " rotation"
"""A list of parts has `head rotation` beside `head` if the head's rotation is tracked too."""
HANDS = ("left_hand", "right_hand")
TRUNK = ("hips", "torso")
TURNING_PARTS = ("head", "torso", "hips", *HANDS)
"""The parts whose rotation is read. That of any other shows in the position of the next part."""
HEAD_AND_HANDS = tuple(name for part in ("head", *HANDS) for name in (part, part + ROTATION))
AXES = ("sideways", "up", "forward")

_FINGER = re.compile(r"thumb|index|middle|ring|little|pinky|finger|hand_tip")
_SUPPORTING = re.compile(r"wrist|palm|ankle|toe|_hip$|shoulder|clavicle|neck|torso|spine|chest")
_HEADING_SECONDS, _HANDS_HEADING_SECONDS, _STANDING_SECONDS = 2, 6, 900
_TO_RIGHT = np.array([[0.0, 0, 1], [0, 0, 0], [-1, 0, 0]])
"""Multiplying a forward direction by this gives the direction to its right, on the floor plane."""


class BodyFrame:
    """A body's parts in axes that follow it: to its right, up and forward, in standing heights.

    Args:
        scene: The scene that the body is in.
        body: The body.
        parts: The names of the parts to read, and of the rotations among them.

    Attributes:
        root: The part that the others are measured from: the hips, the torso or the head.
        main: The other parts whose whole movement is described, such as hands, elbows and knees.
        supporting: The parts that mostly follow a main part, such as wrists and shoulders.
        fingers: The parts of the fingers, each with the name of its hand.
        turning: The parts whose rotation is read.
    """

    def __init__(self, scene: Scene, body: Body, parts: Sequence[str]) -> None:
        self._scene, self.body = scene, body
        self._offsets: dict[str, Array] = {}
        self.parts = [part for part in dict.fromkeys(("head", *parts)) if ROTATION not in part]
        self.turning = [part for part in TURNING_PARTS if part + ROTATION in parts]
        self.root = next(part for part in (*TRUNK, "head") if part in self.parts)
        self.fingers = {
            part: hand
            for part in self.parts
            for hand in HANDS
            if hand in parts and _FINGER.search(part) and hand.removesuffix("_hand") in part
        }
        others = [part for part in self.parts if part != self.root and part not in self.fingers]
        self.supporting = [part for part in others if self._is_supporting(part)]
        self.main = [part for part in others if part not in self.supporting]

    @property
    def has_hands(self) -> bool:
        """Whether both hands are among the parts."""
        return all(hand in self.parts for hand in HANDS)

    @cached_property
    def size(self) -> Array:
        """The head's height when the person stands, in metres, [frames, 1]."""
        plausible = (self._highest > SHORTEST) & (self._highest < TALLEST)
        return np.where(plausible, self._highest, self.body.height)

    @cached_property
    def stoop(self) -> Array:
        """How far the head is below its standing height, as a share of that, [frames, 1]."""
        head = self.body.head
        return np.clip((self._highest - head.position[:, 1:2]) / self.size, -1, 1) * head.seen

    def local(self, vectors: Array) -> Array:
        """Turn `vectors` [frames, 3] from the room's axes into the body's."""
        x, z = self._right[:, :1], self._right[:, 2:]
        sideways = vectors[:, :1] * x + vectors[:, 2:] * z
        return np.hstack([sideways, vectors[:, 1:2], vectors[:, :1] * z - vectors[:, 2:] * x])

    def known(self, part: str) -> Array:
        """Return 1 where a part and the root are both tracked, and otherwise 0, [frames, 1]."""
        return self.body.part(part).tracked * self.body.part(self.root).tracked

    def offset(self, part: str) -> Array:
        """Return a part's place from the root, [frames, 3]. A lost part stays as it was."""
        if part not in self._offsets:
            away = self.body.part(part).position - self.body.part(self.root).position
            own = self.local(away) / self.size
            self._offsets[part] = self._scene.memory.hold(own, self.known(part))
        return self._offsets[part]

    def velocity(self, part: str) -> Array:
        """Return a part's velocity against the root, or the root's own, [frames, 3]."""
        own, root = self.body.part(part), self.body.part(self.root)
        against_root = own.velocity if own is root else own.velocity - root.velocity
        moving = self.known(part) * self._scene.memory.previous(self.known(part))
        return self.local(against_root) * (moving / self.size)

    def distance(self, first: str, second: str) -> Array:
        """Return the distance between two parts, [frames, 1]."""
        return g.length(self.offset(first) - self.offset(second))

    @cached_property
    def _highest(self) -> Array:
        """The greatest height that the head has lately kept for a second or so, in metres."""
        height = np.maximum(self._scene.average(self.body.head.position[:, 1:2], 1), 0)
        return self._scene.memory.peak(
            height, math.exp(-1 / (_STANDING_SECONDS * self._scene.rate))
        )

    @cached_property
    def _right(self) -> Array:
        """The unit vector to the body's right on the floor plane, or zeros if nothing shows it.

        Hips and shoulders show it best, then a rotation, and last the line between the hands. It is
        averaged, so that a shake of the head does not turn the axes with it.
        """
        strong = self._across("left_hip") + self._across("left_shoulder")
        for part in (part for part in self.turning if part not in HANDS):
            facing = self.body.part(part).forward @ _TO_RIGHT
            strong = strong + facing * (0.02 if part == "head" else 0.2)
        right = self._scene.average(strong, _HEADING_SECONDS)
        if self.has_hands:
            hands = self._scene.average(self._across("left_hand"), _HANDS_HEADING_SECONDS)
            right = right + 0.002 * hands
        return right / (g.length(right) + g.TINY**2)

    def _across(self, left: str) -> Array:
        """Return the level line from a left part to its right twin, or zeros without them."""
        if left not in self.parts:
            return self.body.head.position * 0
        start, end = self.body.part(left), self.body.part(other_side(left))
        return (end.position - start.position) * g.FLOOR * (start.tracked * end.tracked / self.size)

    def _is_supporting(self, part: str) -> bool:
        """Return whether a part adds little to another. Without a foot, an ankle is a main part."""
        end = part.replace("ankle", "foot").replace("wrist", "hand")
        return bool(_SUPPORTING.search(part)) and end in self.parts


def in_words(part: str) -> str:
    """Return a part's name as the features' names have it, such as "left hand"."""
    return part.replace("_", " ").replace(",", ";")
