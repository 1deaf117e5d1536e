"""Chooses what a simulated person does next, such as listen, browse, pick something up or pace."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.motion.angles import direction_yaw, wrap_angle
from workbench.simulation.curves import RATE, frame
from workbench.simulation.geometry import rotate_yaw
from workbench.simulation.participants.attitudes import Attitudes
from workbench.simulation.participants.traits import Person
from workbench.simulation.participants.walker import Walker, WalkPath
from workbench.simulation.scenarios.scenario import RestingProp
from workbench.simulation.scene import ScenarioLayout, can_reach

REACHING = 1.0
"""A hand takes this many seconds to reach a prop, and as many to come back."""


@dataclass(frozen=True, eq=False)
class Handling:
    """One occasion on which a person picks up a prop and puts it down.

    Attributes:
        prop: The prop.
        side: The hand that holds it: -1 for the left, and 1 for the right.
        grasp: The frame at which it is picked up.
        release: The frame at which it is put down.
        origin: The position [3] of its centre before.
        destination: The position [3] of its centre afterwards.
    """

    prop: RestingProp
    side: int
    grasp: int
    release: int
    origin: np.ndarray
    destination: np.ndarray


def plan_visit(
    rng: np.random.Generator, scene: ScenarioLayout, person: Person, attitudes: Attitudes
) -> tuple[WalkPath, list[Handling]]:
    """Return where a person goes during a stage, and which props they pick up."""
    visitor = _Visitor(rng, scene, person, attitudes)
    visitor.walker.stand(rng.uniform(1, 2.5), scene.character_head, turn=rng.normal(0, 0.3))
    while visitor.walker.now < visitor.frames:
        visitor.next_activity()()
    return visitor.walker.walk_path(visitor.frames), visitor.handlings


class _Visitor:
    """Plans one person's visit. Each activity is a method that moves the `walker` on in time."""

    def __init__(
        self, rng: np.random.Generator, scene: ScenarioLayout, person: Person, attitudes: Attitudes
    ) -> None:
        self.rng, self.scene, self.person, self.attitudes = rng, scene, person, attitudes
        self.floor, self.character = scene.floor, scene.character_head
        self.frames = len(attitudes.engaged)
        self.walker = Walker(self.floor, self.floor.nearest(scene.scenario.entrance))
        self.handlings: list[Handling] = []
        self.centres = {name: np.array(prop.centre) for name, prop in scene.scenario.props.items()}
        self.movable = [name for name, at in self.centres.items() if can_reach(self.floor, at)]
        changed = (np.diff(attitudes.engaged) | np.diff(attitudes.restless)).nonzero()[0] + 1
        self.changes = np.append(changed, self.frames)

    def next_activity(self) -> Callable[[], None]:
        """Draw the next activity, with weights that depend on the person's attitudes.

        Engaged or not, a person may be near the character or far off, and facing it or not.
        """
        now, staring = self.walker.now, self.person.staring
        restless = self.attitudes.restless[now]
        to_prop = self.prop_distances().min(initial=np.inf)
        can_fetch = bool(self.movable) and self.frames - now > frame(25)
        to_character = np.hypot(*(self.character[::2] - self.walker.position))
        weights: dict[Callable[[], None], float]
        if self.attitudes.engaged[now]:
            weights = {
                self.listen: 5,
                self.listen_from_here: 2 if to_character < 3.2 else 0.7,
                # Only a near prop will do, as walking away would not look engaged.
                self.show_prop: 1.2 * can_fetch * (to_prop < 2) * (self.seconds_left() > 18),
                self.shift_about: 4 * restless,
            }
        else:
            weights = {
                self.browse: 3.5,
                self.examine: 2.2 * can_fetch * (self.seconds_left() > 6),
                self.idle: 1,
                self.stare: 0.4 + 0.8 * staring,
                self.loiter: 0.8 + 1.2 * staring,
                self.pace: 4 * restless,
            }
        edges = np.cumsum(list(weights.values()))
        return list(weights)[np.searchsorted(edges, self.rng.uniform(0, edges[-1]), "right")]

    def seconds_left(self) -> float:
        """Return the seconds until either attitude changes."""
        now = min(self.walker.now, self.frames - 1)
        return float(self.changes[np.searchsorted(self.changes, now, "right")] - now) / RATE

    def stay(
        self, least: float, most: float, focus: np.ndarray, turn: float = 0, stoop: float = 0
    ) -> None:
        """Stand for `least` to `most` seconds, but not for long after a change of attitude."""
        seconds = min(self.rng.uniform(least, most), self.seconds_left() + self.rng.uniform(0.2, 1))
        self.walker.stand(seconds, focus, turn, stoop)

    def go(self, cell: int, focus: np.ndarray) -> bool:
        """Walk to `cell`, and return whether the person's engagement is unchanged on arrival."""
        before = self.walker.now
        self.walker.walk(cell, self.person.speed * self.rng.uniform(0.85, 1.15), focus)
        first, last = self.attitudes.engaged.take([before, self.walker.now], mode="clip")
        return bool(first == last)

    def cell_near(self, point: np.ndarray, distance: float) -> int:
        """Return a cell about `distance` from the floor `point`, on the person's side of it."""
        miss = np.abs(self.floor.distances(point) - distance)
        detour = self.floor.distances(self.walker.position)
        return int((miss + 0.1 * detour + self.rng.uniform(0, 0.15, len(miss))).argmin())

    def cell_in_front(self, spread: float) -> int:
        """Return a cell in front of the character, near the person's preferred distance.

        Its bearing varies at random, with a standard deviation of `spread` radians.
        """
        character = self.character[::2]
        ahead = np.radians(self.scene.spot.turn)
        yaw = direction_yaw(self.walker.position - character)
        bearing = 0.6 * np.clip(wrap_angle(yaw - ahead), -1, 1)
        distance = self.person.distance * self.rng.lognormal(0, 0.16)
        yaw = ahead + bearing + self.rng.normal(0, spread)
        return self.floor.nearest(character + rotate_yaw(np.array([0, 0, -distance]), yaw)[::2])

    def prop_distances(self) -> np.ndarray:
        """Return the metres [movable] across the floor to each prop that can be picked up."""
        here = self.walker.position
        return np.array([np.hypot(*(self.centres[name][::2] - here)) for name in self.movable])

    def any_sight(self) -> np.ndarray:
        """Return a point [3] near a random one of the room's sights."""
        sight = self.scene.sights[self.rng.integers(len(self.scene.sights))]
        return sight + self.rng.normal(0, 0.12, 3)

    def listen(self) -> None:
        """Walk to a place in front of the character, and stand facing it."""
        if self.go(self.cell_in_front(0.22), self.character):
            self.stay(10, 30, self.character, self.rng.normal(0, 0.2))

    def listen_from_here(self) -> None:
        """Face the character without walking."""
        self.stay(6, 18, self.character, self.rng.normal(0, 0.4))

    def shift_about(self) -> None:
        """Take two small steps with pauses, while facing the character."""
        for _ in range(2):
            cell = self.cell_near(self.walker.position, self.rng.uniform(0.3, 0.6))
            if not self.go(cell, self.character):
                return
            self.stay(1, 3, self.character, self.rng.normal(0, 0.3))

    def browse(self) -> None:
        """Walk to something in the room and look at it, stooping at times if it is low."""
        sight = self.any_sight()
        if self.go(self.cell_near(sight[::2], self.rng.uniform(0.8, 1.4)), sight):
            stoop = self.rng.uniform(0.1, 0.35) * (sight[1] < 1 and self.rng.random() < 0.4)
            self.stay(3, 9, sight, self.rng.normal(0, 0.2), stoop)

    def idle(self) -> None:
        """Look at something in the room without walking."""
        self.stay(3, 8, self.any_sight())

    def stare(self) -> None:
        """Face the character for a few seconds, although not engaged."""
        self.stay(3, 7, self.character, self.rng.normal(0, 0.4))

    def loiter(self) -> None:
        """Stand where a listener would, but keep looking past the character or at its body."""
        arrived = self.go(self.cell_in_front(0.5), self.character)
        for _ in range(self.rng.integers(2, 5) if arrived else 0):
            focus = self.character + self.rng.normal((0, -0.4, 0), (0.7, 0.4, 0.7))
            self.stay(2, 5, focus, self.rng.normal(0, 0.45))
            if self.attitudes.engaged.take(self.walker.now, mode="clip"):
                return

    def pace(self) -> None:
        """Walk back and forth for as long as the person is restless, up to four times."""
        ends = (self.cell_near(self.walker.position, self.rng.uniform(1.2, 2)), self.walker.cell)
        for leg in range(self.rng.integers(2, 5)):
            goal = self.floor.cells[ends[leg % 2]]
            beyond = np.insert(2 * goal - self.walker.position, 1, self.rng.uniform(0.3, 1.4))
            if not self.go(ends[leg % 2], beyond):
                return
            self.stay(0.6, 1.6, beyond)
            if not self.attitudes.restless.take(self.walker.now, mode="clip"):
                return

    def examine(self) -> None:
        """Pick up a prop, look at it, and sometimes put it down somewhere else."""

        def turn_it_over(origin: np.ndarray) -> None:
            offset = origin - np.insert(self.walker.position, 1, 0)
            held = np.insert(self.walker.position, 1, 0.8 * self.person.height)
            self.stay(3, 9, held + rotate_yaw(np.array([0, 0, -0.4]), direction_yaw(offset)))

        self.fetch(turn_it_over, roam=5, carry_off=self.rng.random() < 0.35)

    def show_prop(self) -> None:
        """Pick up a nearby prop, hold it up to the character, and put it back."""

        def hold_it_up(_: np.ndarray) -> None:
            self.walker.stand(1.5, self.character)
            if self.rng.random() < 0.6:
                self.go(self.cell_in_front(0.25), self.character)
            self.stay(5, 14, self.character)

        self.fetch(hold_it_up, roam=0.5, carry_off=False)

    def fetch(self, use: Callable[[np.ndarray], None], *, roam: float, carry_off: bool) -> None:
        """Pick up a prop, `use` it, and put it back, or elsewhere if `carry_off` is true.

        The prop is at most `roam` metres further away than the nearest one.
        """
        far = self.prop_distances()
        name = self.movable[np.argmin(far + self.rng.uniform(0, roam, len(far)))]
        prop, origin = self.scene.scenario.props[name], self.centres[name]
        if not self.go(self.floor.nearest(origin[::2]), origin):
            return
        grasp = self.reach(origin)
        use(origin)
        destination = self.free_ledge(prop, origin) if carry_off else origin
        self.go(self.floor.nearest(destination[::2]), destination)
        release = self.reach(destination)
        if release < self.frames:
            side = self.person.hand * (1 if self.rng.random() < 0.85 else -1)
            self.handlings.append(Handling(prop, side, grasp, release, origin, destination))
            self.centres[name] = destination

    def reach(self, point: np.ndarray) -> int:
        """Bend towards `point` [3] and straighten up, and return the frame of touching it."""
        stoop = float(np.clip(self.person.height - 0.68 - point[1], 0.03, 0.6))
        self.walker.stand(0.6, point)
        self.walker.stand(0.7, point, stoop=stoop)
        touch = self.walker.now
        self.walker.stand(0.5, point, stoop=stoop)
        self.walker.stand(REACHING - 0.4, point)
        return touch

    def free_ledge(self, prop: RestingProp, otherwise: np.ndarray) -> np.ndarray:
        """Return a position [3] for a prop's centre clear of other props, or else `otherwise`."""
        ledges = self.scene.ledges
        free = np.ones(len(ledges), dtype=bool)
        for name, other in self.scene.scenario.props.items():
            apart = (np.hypot(*prop.size[::2]) + np.hypot(*other.size[::2])) / 2
            free &= np.hypot(*(ledges - self.centres[name])[:, ::2].T) > apart
        if not free.any():
            return otherwise
        return self.rng.choice(ledges[free]) + np.array([0, prop.size[1] / 2, 0])
