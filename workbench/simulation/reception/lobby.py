"""Simulates what guests do at the reception desk: ask, queue, pass by, chat or use a phone."""

from typing import NamedTuple

import numpy as np

from workbench.simulation.curves import RATE
from workbench.simulation.participants.traits import draw_person
from workbench.simulation.participants.walker import Walker
from workbench.simulation.scenarios.floor import Floor

CHARACTER_HEAD = np.array([0.0, 1.58, -2.75])
"""This is the position of the character's head, in metres."""
DOORS = ((-3.9, 1.3), (3.9, 1.3))
_DESK_Z, _QUEUE_Z, _ELBOW_ROOM = -1.3, 0.1, 0.62


class GuestStates(NamedTuple):
    """What a guest is doing in each frame.

    Attributes:
        engaged: Whether they want to talk to the character, as [frames].
        talking: Whether they are talking, as [frames].
        phoning: Whether they are looking at a phone, as [frames].
        look: The point [frames, 3] that they look at, or NaN while they look where they are going.
    """

    engaged: np.ndarray
    talking: np.ndarray
    phoning: np.ndarray
    look: np.ndarray


class Guest:
    """One visitor, who starts at `door` and whose time advances as they walk and stand."""

    def __init__(self, rng: np.random.Generator, floor: Floor, door: np.ndarray) -> None:
        self.person, self.walker = draw_person(rng), Walker(floor, floor.nearest(door))
        self._states: list[list[float]] = []

    @property
    def head(self) -> np.ndarray:
        """The position [3] of the guest's head, in metres."""
        return np.insert(self.walker.position, 1, self.person.height)

    def walk(
        self, place: np.ndarray, *, engaged: bool = False, look: np.ndarray | None = None
    ) -> None:
        """Walk to `place` (X and Z), looking at the character if `engaged`, or else at `look`."""
        goal = np.insert(place, 1, self.person.height)
        cell = self.walker.floor.nearest(place)
        self.walker.walk(cell, 0.25 + self.person.speed, CHARACTER_HEAD if engaged else goal)
        self._record(engaged, False, False, CHARACTER_HEAD if engaged else look)

    def stand(
        self,
        seconds: float,
        facing: np.ndarray,
        look: np.ndarray | None = None,
        *,
        engaged: bool = False,
        talking: bool = False,
        phoning: bool = False,
        turn: float = 0,
    ) -> None:
        """Stand `turn` radians off the point `facing` [3], looking at it or else at `look`."""
        self.walker.stand(seconds, facing, turn)
        self._record(engaged, talking, phoning, facing if look is None else look)

    def stand_until(self, frame: int, facing: np.ndarray, *, engaged: bool = False) -> None:
        """Stand facing the point `facing` [3] until `frame`, unless that has passed."""
        if frame > self.walker.now:
            self.stand((frame - self.walker.now) / RATE, facing, engaged=engaged)

    def states(self, frames: int) -> GuestStates:
        """Return what the guest does in the first `frames` frames, repeating the last if needed."""
        rows = np.array(self._states + self._states[-1:] * frames)[:frames]
        return GuestStates(rows[:, 0] > 0, rows[:, 1] > 0, rows[:, 2] > 0, rows[:, 3:])

    def _record(self, engaged: bool, talking: bool, phoning: bool, look: np.ndarray | None) -> None:
        """Record these states for every frame since the last call."""
        row = [engaged, talking, phoning, *([np.nan] * 3 if look is None else look)]
        self._states += [row] * (self.walker.now - len(self._states))


class Lobby:
    """Plans the visits of all the guests in one recording.

    Parties must be admitted in order of time, since each queues behind those before it.
    """

    def __init__(self, rng: np.random.Generator, floor: Floor) -> None:
        self.guests: list[Guest] = []
        self._rng, self._floor = rng, floor
        self._desk_free = 0
        self._side = int(rng.choice([-1, 1]))

    def admit(self, purpose: str, size: int, second: float) -> None:
        """Plan a visit by `size` guests, who enter at `second` and leave by the other door.

        `purpose` is "ask", "pass", "chat" or "phone".
        """
        rng, side = self._rng, int(self._rng.integers(2))
        doors = [[np.add(d, (0, _ELBOW_ROOM * n)) for n in range(size)] for d in DOORS]
        party = [Guest(rng, self._floor, door) for door in doors[side]]
        self.guests += party
        for guest in party:
            guest.stand(second + rng.uniform(0, 0.8), np.array([0, 1.6, 1.3]))
        acts = {"ask": self._ask, "pass": self._pass, "chat": self._chat, "phone": self._phone}
        acts[purpose](party)
        for guest, door in zip(party, doors[1 - side], strict=True):
            guest.walk(door)

    def _ask(self, party: list[Guest]) -> None:
        """Have a party queue for the desk, talk with the character, and step aside."""
        rng = self._rng
        abreast = (np.arange(len(party)) - (len(party) - 1) / 2) * _ELBOW_ROOM + rng.normal(0, 0.1)
        queueing = party[0].walker.now + 4 * RATE < self._desk_free
        for guest, x in zip(party, abreast, strict=True):
            guest.walk(np.array([x, _QUEUE_Z + rng.uniform(0, 0.3) + 0.5 * (not queueing)]))
            while guest.walker.now < self._desk_free:
                self._wait(guest)
            guest.walk(np.array([x, _DESK_Z + rng.uniform(0, 0.2)]), engaged=True)
        start = self._gather(party, engaged=True)
        while party[0].walker.now < start + (20 + 9 * len(party)) * RATE:
            self._take_a_turn(party)
        self._desk_free = party[0].walker.now + RATE
        for guest in party:
            guest.walk(np.array([guest.walker.position[0] - 1.2 * self._side, -0.7]))

    def _wait(self, guest: Guest) -> None:
        """Have a queueing guest try to catch the character's eye, or look elsewhere for a while."""
        rng, left = self._rng, (self._desk_free - guest.walker.now) / RATE
        seconds, doing = min(rng.uniform(3, 8), left), rng.random()
        if doing < 0.4:
            guest.stand(seconds, CHARACTER_HEAD, engaged=True, turn=rng.normal(0, 0.2))
        else:
            aside = np.array([rng.choice([-4, 4]), 1.5, rng.uniform(-3, 0)])
            turn = rng.normal(0, 0.3)
            guest.stand(seconds, CHARACTER_HEAD, aside, phoning=doing < 0.75, turn=turn)

    def _take_a_turn(self, party: list[Guest]) -> None:
        """Simulate one turn of talk at the desk. Companions may confer, or look at a phone."""
        rng = self._rng
        seconds, speaker = rng.uniform(2.5, 6), int(rng.integers(-1, len(party)))
        conferring = len(party) > 1 and rng.random() < 0.15
        for n, guest in enumerate(party):
            turn, talking = rng.normal(0, 0.18), n == speaker
            if conferring:
                other = party[n - 1 if n else 1].head
                guest.stand(seconds, (other * 3 + CHARACTER_HEAD) / 4, other, talking=talking)
            elif n and not talking and rng.random() < 0.2:
                guest.stand(seconds, CHARACTER_HEAD, phoning=True, turn=turn)
            else:
                guest.stand(seconds, CHARACTER_HEAD, engaged=True, talking=talking, turn=turn)

    def _pass(self, party: list[Guest]) -> None:
        """Have a party walk through. Some look at the character, but none wants to talk."""
        for guest in party:
            side, z = np.sign(guest.walker.position[0]), self._rng.uniform(0.7, 1.2)
            guest.walk(np.array([1.5 * side, z]))
            look = CHARACTER_HEAD if self._rng.random() < 0.6 else None
            guest.walk(np.array([-1.5 * side, z]), look=look)

    def _chat(self, party: list[Guest]) -> None:
        """Have two guests talk with each other, away from the desk."""
        rng, middle = self._rng, np.array([1.7 * self._side, 0.8])
        for guest, end in zip(party, (-1, 1), strict=True):
            guest.walk(middle + end * np.array([0.2 * self._side, 0.45]))
        self._gather(party, engaged=False)
        for turn in range(14):
            seconds = rng.uniform(2, 6)
            for n, guest in enumerate(party):
                other = party[1 - n].head
                look = CHARACTER_HEAD if rng.random() < 0.12 else other
                guest.stand(seconds, other, look, talking=turn % 2 == n and rng.random() < 0.8)

    def _phone(self, party: list[Guest]) -> None:
        """Have guests use a phone while they face the desk, so that they falsely seem engaged."""
        rng = self._rng
        for guest in party:
            guest.walk(np.array([1.25 * self._side, -0.4]))
            for _ in range(6):
                seconds = rng.uniform(5, 11)
                guest.stand(seconds, CHARACTER_HEAD, phoning=True, turn=rng.normal(0, 0.35))
                guest.stand(rng.uniform(0.6, 1.5), CHARACTER_HEAD, turn=rng.normal(0, 0.35))

    def _gather(self, party: list[Guest], engaged: bool) -> int:
        """Have a party wait for its slowest guest, and return the frame at which all are ready."""
        frame = max(guest.walker.now for guest in party)
        for n, guest in enumerate(party):
            facing = CHARACTER_HEAD if engaged else party[n - 1].head
            guest.stand_until(frame, facing, engaged=engaged)
        return frame
