"""What a person chooses to do next: listen, look round, pick something up, pace."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.simulation.angles import turned, wrap, yaw_of
from workbench.simulation.curves import RATE, frame
from workbench.simulation.participants.attitudes import Attitudes
from workbench.simulation.participants.traits import Person
from workbench.simulation.participants.walker import Course, Walker
from workbench.simulation.scenarios.scenario import RestingProp
from workbench.simulation.scene import ScenarioLayout, can_reach

REACHING = 1.0
"""Seconds that a hand takes to go out to a prop, and to come back."""


@dataclass(frozen=True, eq=False)
class Handling:
    """A hand (`side` -1 left, 1 right) holds `prop` from frame `grasp` to frame `release`.

    `origin` and `destination` [3] are where the prop's centre rests before and after.
    """

    prop: RestingProp
    side: int
    grasp: int
    release: int
    origin: np.ndarray
    destination: np.ndarray


def plan_visit(
    rng: np.random.Generator, scene: ScenarioLayout, person: Person, attitudes: Attitudes
) -> tuple[Course, list[Handling]]:
    """Where a person goes during a stage, and what they pick up."""
    visitor = _Visitor(rng, scene, person, attitudes)
    visitor.walker.stand(rng.uniform(1, 2.5), scene.her_head, turn=rng.normal(0, 0.3))
    while visitor.walker.now < visitor.frames:
        visitor.next_activity()()
    return visitor.walker.course(visitor.frames), visitor.handlings


class _Visitor:
    def __init__(
        self, rng: np.random.Generator, scene: ScenarioLayout, person: Person, attitudes: Attitudes
    ) -> None:
        self.rng, self.scene, self.person, self.attitudes = rng, scene, person, attitudes
        self.floor = scene.floor
        self.frames = len(attitudes.engaged)
        self.walker = Walker(self.floor, self.floor.nearest(scene.scenario.entrance))
        self.handlings: list[Handling] = []
        self.centres = {name: np.array(prop.centre) for name, prop in scene.scenario.props.items()}
        self.movable = [name for name, at in self.centres.items() if can_reach(self.floor, at)]
        changed = (np.diff(attitudes.engaged) | np.diff(attitudes.restless)).nonzero()[0] + 1
        self.changes = np.append(changed, self.frames)

    def next_activity(self) -> Callable[[], None]:
        """Both attitudes allow being near her or far off, and facing her or not."""
        now, staring = self.walker.now, self.person.staring
        restless = self.attitudes.restless[now]
        to_prop = self.prop_distances().min(initial=np.inf)
        can_fetch = bool(self.movable) and self.frames - now > frame(25)
        to_her = np.hypot(*(self.scene.her_head[::2] - self.walker.position))
        weights: dict[Callable[[], None], float]
        if self.attitudes.engaged[now]:
            weights = {
                self.listen: 5,
                self.listen_from_here: 2 if to_her < 3.2 else 0.7,
                # Crossing the room with one's back to her would not look engaged to anyone.
                self.show_her: 1.2 * can_fetch * (to_prop < 2) * (self.left() > 18),
                self.shift_about: 4 * restless,
            }
        else:
            weights = {
                self.browse: 3.5,
                self.examine: 2.2 * can_fetch * (self.left() > 6),
                self.idle: 1,
                self.stare: 0.4 + 0.8 * staring,
                self.loiter: 0.8 + 1.2 * staring,
                self.pace: 4 * restless,
            }
        edges = np.cumsum(list(weights.values()))
        return list(weights)[np.searchsorted(edges, self.rng.uniform(0, edges[-1]), "right")]

    def left(self) -> float:
        """Seconds until either attitude changes."""
        now = min(self.walker.now, self.frames - 1)
        return float(self.changes[np.searchsorted(self.changes, now, "right")] - now) / RATE

    def stay(
        self, least: float, most: float, focus: np.ndarray, turn: float = 0, stoop: float = 0
    ) -> None:
        """Stand for a while, but not for long after a change of attitude."""
        seconds = min(self.rng.uniform(least, most), self.left() + self.rng.uniform(0.2, 1))
        self.walker.stand(seconds, focus, turn, stoop)

    def go(self, cell: int, focus: np.ndarray) -> bool:
        """Walk to `cell`. Returns whether they still feel the same about her on arriving."""
        before = self.walker.now
        self.walker.walk(cell, self.person.speed * self.rng.uniform(0.85, 1.15), focus)
        first, last = self.attitudes.engaged.take([before, self.walker.now], mode="clip")
        return bool(first == last)

    def cell_near(self, point: np.ndarray, distance: float) -> int:
        """A cell about `distance` from floor `point`, on the side that the person is on."""
        miss = np.abs(self.floor.distances(point) - distance)
        detour = self.floor.distances(self.walker.position)
        return int((miss + 0.1 * detour + self.rng.uniform(0, 0.15, len(miss))).argmin())

    def cell_before_her(self, spread: float) -> int:
        """A cell near their favourite distance, about `spread` radians off her centre line."""
        her = self.scene.her_head[::2]
        ahead = np.radians(self.scene.spot.turn)
        bearing = 0.6 * np.clip(wrap(yaw_of(self.walker.position - her) - ahead), -1, 1)
        distance = self.person.distance * self.rng.lognormal(0, 0.16)
        way = turned(np.array([0, 0, -distance]), ahead + bearing + self.rng.normal(0, spread))
        return self.floor.nearest(her + way[::2])

    def prop_distances(self) -> np.ndarray:
        """[movable], metres across the floor to each prop that can be picked up."""
        here = self.walker.position
        return np.array([np.hypot(*(self.centres[name][::2] - here)) for name in self.movable])

    def any_sight(self) -> np.ndarray:
        sight = self.scene.sights[self.rng.integers(len(self.scene.sights))]
        return sight + self.rng.normal(0, 0.12, 3)

    def listen(self) -> None:
        if self.go(self.cell_before_her(0.22), self.scene.her_head):
            self.stay(10, 30, self.scene.her_head, self.rng.normal(0, 0.2))

    def listen_from_here(self) -> None:
        self.stay(6, 18, self.scene.her_head, self.rng.normal(0, 0.4))

    def shift_about(self) -> None:
        for _ in range(2):
            cell = self.cell_near(self.walker.position, self.rng.uniform(0.3, 0.6))
            if not self.go(cell, self.scene.her_head):
                return
            self.stay(1, 3, self.scene.her_head, self.rng.normal(0, 0.3))

    def browse(self) -> None:
        sight = self.any_sight()
        if self.go(self.cell_near(sight[::2], self.rng.uniform(0.8, 1.4)), sight):
            stoop = self.rng.uniform(0.1, 0.35) * (sight[1] < 1 and self.rng.random() < 0.4)
            self.stay(3, 9, sight, self.rng.normal(0, 0.2), stoop)

    def idle(self) -> None:
        self.stay(3, 8, self.any_sight())

    def stare(self) -> None:
        self.stay(3, 7, self.scene.her_head, self.rng.normal(0, 0.4))

    def loiter(self) -> None:
        """Stand where a listener would, but look her over or past her, and never settle."""
        arrived = self.go(self.cell_before_her(0.5), self.scene.her_head)
        for _ in range(self.rng.integers(2, 5) if arrived else 0):
            focus = self.scene.her_head + self.rng.normal((0, -0.4, 0), (0.7, 0.4, 0.7))
            self.stay(2, 5, focus, self.rng.normal(0, 0.45))
            if self.attitudes.engaged.take(self.walker.now, mode="clip"):
                return

    def pace(self) -> None:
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
        def turn_it_over(origin: np.ndarray) -> None:
            way = origin - np.insert(self.walker.position, 1, 0)
            held = np.insert(self.walker.position, 1, 0.8 * self.person.height)
            self.stay(3, 9, held + turned(np.array([0, 0, -0.4]), yaw_of(way)))

        self.fetch(turn_it_over, roam=5, carry_off=self.rng.random() < 0.35)

    def show_her(self) -> None:
        def hold_it_up(_: np.ndarray) -> None:
            self.walker.stand(1.5, self.scene.her_head)
            if self.rng.random() < 0.6:
                self.go(self.cell_before_her(0.25), self.scene.her_head)
            self.stay(5, 14, self.scene.her_head)

        self.fetch(hold_it_up, roam=0.5, carry_off=False)

    def fetch(self, use: Callable[[np.ndarray], None], *, roam: float, carry_off: bool) -> None:
        """Pick up a prop, `use` it, and put it back or somewhere else.

        They go for one that is at most `roam` metres further off than the nearest.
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
        """Bend towards `point` [3] and straighten up. Returns the frame at which they touch it."""
        stoop = float(np.clip(self.person.height - 0.68 - point[1], 0.03, 0.6))
        self.walker.stand(0.6, point)
        self.walker.stand(0.7, point, stoop=stoop)
        touch = self.walker.now
        self.walker.stand(0.5, point, stoop=stoop)
        self.walker.stand(REACHING - 0.4, point)
        return touch

    def free_ledge(self, prop: RestingProp, otherwise: np.ndarray) -> np.ndarray:
        """[3], where a prop's centre could rest clear of the other props."""
        ledges = self.scene.ledges
        free = np.ones(len(ledges), dtype=bool)
        for name, other in self.scene.scenario.props.items():
            apart = (np.hypot(*prop.size[::2]) + np.hypot(*other.size[::2])) / 2
            free &= np.hypot(*(ledges - self.centres[name])[:, ::2].T) > apart
        if not free.any():
            return otherwise
        return self.rng.choice(ledges[free]) + np.array([0, prop.size[1] / 2, 0])
