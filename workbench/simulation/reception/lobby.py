"""What people do at the reception desk: ask, wait their turn, pass by, chat or look at a phone."""

from typing import NamedTuple

import numpy as np

from workbench.simulation.curves import RATE
from workbench.simulation.participants.traits import draw_person
from workbench.simulation.participants.walker import Walker
from workbench.simulation.scenarios.floor import Floor

HER = np.array([0.0, 1.58, -2.75])
DOORS = ((-3.9, 1.3), (3.9, 1.3))
_DESK_Z, _QUEUE_Z, _ELBOW_ROOM = -1.3, 0.1, 0.62


class States(NamedTuple):
    """[frames] each, but `look` [frames, 3], which is NaN while they look where they are going."""

    keen: np.ndarray
    talking: np.ndarray
    phoning: np.ndarray
    look: np.ndarray


class Guest:
    """Waits outside a door until told to do something."""

    def __init__(self, rng: np.random.Generator, floor: Floor, door: np.ndarray) -> None:
        self.person, self.walker = draw_person(rng), Walker(floor, floor.nearest(door))
        self._states: list[list[float]] = []

    @property
    def head(self) -> np.ndarray:
        return np.insert(self.walker.position, 1, self.person.height)

    def walk(
        self, place: np.ndarray, *, keen: bool = False, look: np.ndarray | None = None
    ) -> None:
        goal = np.insert(place, 1, self.person.height)
        cell = self.walker.floor.nearest(place)
        self.walker.walk(cell, 0.25 + self.person.speed, HER if keen else goal)
        self._note(keen, False, False, HER if keen else look)

    def stand(
        self,
        seconds: float,
        facing: np.ndarray,
        look: np.ndarray | None = None,
        *,
        keen: bool = False,
        talking: bool = False,
        phoning: bool = False,
        turn: float = 0,
    ) -> None:
        self.walker.stand(seconds, facing, turn)
        self._note(keen, talking, phoning, facing if look is None else look)

    def stand_until(self, frame: int, facing: np.ndarray, *, keen: bool = False) -> None:
        if frame > self.walker.now:
            self.stand((frame - self.walker.now) / RATE, facing, keen=keen)

    def states(self, frames: int) -> States:
        rows = np.array(self._states + self._states[-1:] * frames)[:frames]
        return States(rows[:, 0] > 0, rows[:, 1] > 0, rows[:, 2] > 0, rows[:, 3:])

    def _note(self, keen: bool, talking: bool, phoning: bool, look: np.ndarray | None) -> None:
        row = [keen, talking, phoning, *([np.nan] * 3 if look is None else look)]
        self._states += [row] * (self.walker.now - len(self._states))


class Lobby:
    """Parties must be admitted in order of time, as each queues behind those before it."""

    def __init__(self, rng: np.random.Generator, floor: Floor) -> None:
        self.guests: list[Guest] = []
        self._rng, self._floor = rng, floor
        self._desk_free = 0
        self._side = int(rng.choice([-1, 1]))

    def admit(self, purpose: str, size: int, second: float) -> None:
        rng, way = self._rng, int(self._rng.integers(2))
        doors = [[np.add(d, (0, _ELBOW_ROOM * n)) for n in range(size)] for d in DOORS]
        party = [Guest(rng, self._floor, door) for door in doors[way]]
        self.guests += party
        for guest in party:
            guest.stand(second + rng.uniform(0, 0.8), np.array([0, 1.6, 1.3]))
        acts = {"ask": self._ask, "pass": self._pass, "chat": self._chat, "phone": self._phone}
        acts[purpose](party)
        for guest, door in zip(party, doors[1 - way], strict=True):
            guest.walk(door)

    def _ask(self, party: list[Guest]) -> None:
        rng = self._rng
        abreast = (np.arange(len(party)) - (len(party) - 1) / 2) * _ELBOW_ROOM + rng.normal(0, 0.1)
        queueing = party[0].walker.now + 4 * RATE < self._desk_free
        for guest, x in zip(party, abreast, strict=True):
            guest.walk(np.array([x, _QUEUE_Z + rng.uniform(0, 0.3) + 0.5 * (not queueing)]))
            while guest.walker.now < self._desk_free:
                self._wait(guest)
            guest.walk(np.array([x, _DESK_Z + rng.uniform(0, 0.2)]), keen=True)
        start = self._gather(party, keen=True)
        while party[0].walker.now < start + (20 + 9 * len(party)) * RATE:
            self._take_a_turn(party)
        self._desk_free = party[0].walker.now + RATE
        for guest in party:
            guest.walk(np.array([guest.walker.position[0] - 1.2 * self._side, -0.7]))

    def _wait(self, guest: Guest) -> None:
        """They try to catch her eye, and give up for a while."""
        rng, left = self._rng, (self._desk_free - guest.walker.now) / RATE
        seconds, doing = min(rng.uniform(3, 8), left), rng.random()
        if doing < 0.4:
            guest.stand(seconds, HER, keen=True, turn=rng.normal(0, 0.2))
        else:
            aside = np.array([rng.choice([-4, 4]), 1.5, rng.uniform(-3, 0)])
            guest.stand(seconds, HER, aside, phoning=doing < 0.75, turn=rng.normal(0, 0.3))

    def _take_a_turn(self, party: list[Guest]) -> None:
        """One of them talks, or she does. Companions may confer, or drift off to a phone."""
        rng = self._rng
        seconds, speaker = rng.uniform(2.5, 6), int(rng.integers(-1, len(party)))
        conferring = len(party) > 1 and rng.random() < 0.15
        for n, guest in enumerate(party):
            turn, talking = rng.normal(0, 0.18), n == speaker
            if conferring:
                other = party[n - 1 if n else 1]
                guest.stand(seconds, (other.head * 3 + HER) / 4, other.head, talking=talking)
            elif n and not talking and rng.random() < 0.2:
                guest.stand(seconds, HER, phoning=True, turn=turn)
            else:
                guest.stand(seconds, HER, keen=True, talking=talking, turn=turn)

    def _pass(self, party: list[Guest]) -> None:
        """Some look her over on the way, and want nothing."""
        for guest in party:
            way, z = np.sign(guest.walker.position[0]), self._rng.uniform(0.7, 1.2)
            guest.walk(np.array([1.5 * way, z]))
            guest.walk(np.array([-1.5 * way, z]), look=HER if self._rng.random() < 0.6 else None)

    def _chat(self, party: list[Guest]) -> None:
        rng, middle = self._rng, np.array([1.7 * self._side, 0.8])
        for guest, end in zip(party, (-1, 1), strict=True):
            guest.walk(middle + end * np.array([0.2 * self._side, 0.45]))
        self._gather(party, keen=False)
        for turn in range(14):
            seconds = rng.uniform(2, 6)
            for n, guest in enumerate(party):
                other = party[1 - n].head
                look = HER if rng.random() < 0.12 else other
                guest.stand(seconds, other, look, talking=turn % 2 == n and rng.random() < 0.8)

    def _phone(self, party: list[Guest]) -> None:
        """They stand near the desk and face it, which makes them look keener than they are."""
        rng = self._rng
        for guest in party:
            guest.walk(np.array([1.25 * self._side, -0.4]))
            for _ in range(6):
                guest.stand(rng.uniform(5, 11), HER, phoning=True, turn=rng.normal(0, 0.35))
                guest.stand(rng.uniform(0.6, 1.5), HER, turn=rng.normal(0, 0.35))

    def _gather(self, party: list[Guest], keen: bool) -> int:
        frame = max(guest.walker.now for guest in party)
        for n, guest in enumerate(party):
            guest.stand_until(frame, HER if keen else party[n - 1].head, keen=keen)
        return frame
