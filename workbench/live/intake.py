"""Turns packets into rows on one rising clock, and counts whatever it has to drop."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from workbench.errors import InputError
from workbench.live import osc, vmc
from workbench.live.rows import Row, RowMaker
from workbench.live.stream import MAX_PEOPLE
from workbench.motion.axes import AXES, Axes
from workbench.motion.recording import CHARACTER

DROPS = ("malformed", "late", "flooding")
MESSAGES_A_SECOND = 4000
"""From one sender. All senders together get twice as many."""
MAX_NAMES = 128
"""An actor's parts and channels."""
GONE_SECONDS = 30
_PAUSE_SECONDS = 0.5
"""A silence after which a time that is out of step means that the clock has started again."""
_BEHIND_SECONDS, _AHEAD_SECONDS = 1, 5
_MOST_SENDERS = 256
_BYTES_A_MESSAGE = 1000
_FRAMES_A_SECOND = 10
"""A pose that leaps ahead costs a message for each of these that a model must catch up on."""


class Arrival(NamedTuple):
    """`time` starts at 0 and never goes back. `restarted` is true on a new clock's first row."""

    actor: str
    time: float
    row: Row
    restarted: bool


@dataclass
class _Allowance:
    rate: float
    left: float = math.inf
    at: float = 0.0

    def spend(self, cost: float, now: float) -> bool:
        self.left, self.at = min(self.left + (now - self.at) * self.rate, self.rate / 2), now
        if self.left < cost:
            return False
        self.left -= cost
        return True


@dataclass
class _Actor:
    latest: float = -math.inf
    names: set[str] = field(default_factory=set)


class Intake:
    """`counts` has the `poses` taken, other programs' messages `ignored`, and each of `DROPS`.

    `complaint` says what was wrong with the last malformed packet, `about` what the sender has
    said of its person, and `offset` is the sender's time less ours.
    """

    def __init__(self, axes: Axes) -> None:
        self.counts: Counter[str] = Counter(dict.fromkeys(("poses", "ignored", *DROPS), 0))
        self.complaint = ""
        self.about: dict[str, str | bool] = {}
        self.offset = 0.0
        self.latest = -math.inf
        self._makers = {f"{osc.POSE}/{name}": RowMaker(its) for name, its in AXES.items()}
        self._makers[osc.POSE] = RowMaker(axes)
        self._performer = vmc.Performer()
        self._senders: dict[Hashable, _Allowance] = {}
        self._everyone = _Allowance(2 * MESSAGES_A_SECOND)
        self._actors: dict[str, _Actor] = {}
        self._taken_at = self._timed_at = -math.inf
        self._untimed: tuple[float, float] | None = None
        self._described: tuple[Hashable, float] = (None, -math.inf)
        self._leap = 0.0

    def take(self, packet: bytes, sender: Hashable, now: float) -> Iterator[Arrival]:
        """`now` is the wall clock, in seconds."""
        try:
            for message in osc.messages_in(packet):
                address = osc.address_of(message)
                if not address.startswith("/workbench/") and address not in vmc.ADDRESSES:
                    self.counts["ignored"] += 1
                elif not self._allowed(sender, 1 + len(message) // _BYTES_A_MESSAGE, now):
                    self.counts["flooding"] += 1
                    return
                elif arrival := self._message(address, message, sender, now):
                    self.counts["poses"] += 1
                    self._senders[sender].left -= max(self._leap * _FRAMES_A_SECOND - 1, 0)
                    if arrival.restarted:
                        self._forget_others_word(sender, now)
                    yield arrival
        except osc.Malformed as error:
            self._complain(error)

    def _complain(self, error: Exception) -> None:
        self.counts["malformed"] += 1
        self.complaint = str(error)

    def _allowed(self, sender: Hashable, cost: int, now: float) -> bool:
        if sender not in self._senders:
            if len(self._senders) >= _MOST_SENDERS:
                del self._senders[next(iter(self._senders))]
            self._senders[sender] = _Allowance(MESSAGES_A_SECOND)
        return self._senders[sender].spend(cost, now) and self._everyone.spend(cost, now)

    def _message(
        self, address: str, message: bytes, sender: Hashable, now: float
    ) -> Arrival | None:
        try:
            arguments = osc.arguments_of(message)
            if address in self._makers:
                actor, time, given = osc.read_pose(arguments)
                return self._timed(actor, time, self._makers[address](given), now)
            if address in vmc.ADDRESSES:
                parts = self._performer.take(address, arguments, now)
                return (
                    self._on_arrival(self._makers[f"{osc.POSE}/unity"](parts), now)
                    if parts
                    else None
                )
            if address != osc.ABOUT or len(arguments) != 2 or arguments[0] not in osc.ABOUT_KEYS:
                raise osc.Malformed(f"{address!r:.70} is not a message that the workbench takes.")
            self._forget_others_word(sender, now)
            self._described = sender, now
            self._describe(arguments[0], str(arguments[1])[:200])
        except (osc.Malformed, InputError) as error:
            self._complain(error)
        return None

    def _forget_others_word(self, sender: Hashable, now: float) -> None:
        """What another sender said a while ago was about someone else."""
        if sender != self._described[0] and now - self._described[1] > _PAUSE_SECONDS:
            self.about = {}

    def _describe(self, key: str, text: str) -> None:
        self.about = {k: v for k, v in self.about.items() if k != key}
        if text and text.isprintable():
            self.about[key] = text.lower() == "true" if key == "simulated" else text

    def _timed(self, actor: str, sent: float, row: Row, now: float) -> Arrival | None:
        lead, silence = sent - self.offset - self.latest, now - self._timed_at
        paused, fresh = silence > _PAUSE_SECONDS, math.isinf(silence)
        too_far = lead > (GONE_SECONDS if paused else _AHEAD_SECONDS)
        restarted = fresh or (paused and (too_far or lead < -_BEHIND_SECONDS))
        if restarted:
            self.offset = sent - self._resumption(now)
        elif too_far or lead < -_AHEAD_SECONDS:
            self.counts["late"] += 1
            return None
        arrival = self._accepted(actor, sent - self.offset, row, now, restarted)
        if arrival:
            self._timed_at, self._untimed = now, None
        return arrival

    def _on_arrival(self, row: Row, now: float) -> Arrival | None:
        """VMC's poses have no time of their own."""
        restarted = now - self._taken_at > GONE_SECONDS
        if restarted or self._untimed is None:
            self._untimed = (
                now,
                self._resumption(now) if restarted else self.latest + now - self._taken_at,
            )
        return self._accepted(
            "user", self._untimed[1] + now - self._untimed[0], row, now, restarted
        )

    def _resumption(self, now: float) -> float:
        """Where a new clock joins ours: after a gap that nothing is interpolated across."""
        return (
            0.0 if math.isinf(self.latest) else self.latest + min(max(now - self._taken_at, 1), 2)
        )

    def _accepted(
        self, actor: str, time: float, row: Row, now: float, restarted: bool
    ) -> Arrival | None:
        if restarted or actor not in self._actors:
            recent = math.inf if restarted else time - GONE_SECONDS
            self._actors = {name: a for name, a in self._actors.items() if a.latest >= recent}
        known = self._actors.get(actor) or _Actor()
        names = known.names.union(row.positions, row.channels)
        is_new_person = actor not in self._actors and actor != CHARACTER
        crowded = is_new_person and len(self._actors.keys() - {CHARACTER}) >= MAX_PEOPLE
        if crowded or len(names) > MAX_NAMES or time <= known.latest:
            self.counts["late" if time <= known.latest else "flooding"] += 1
            return None
        self._actors[actor] = _Actor(time, names)
        self._leap = 0.0 if math.isinf(known.latest) else min(time - known.latest, GONE_SECONDS)
        self.latest, self._taken_at = max(self.latest, time), now
        return Arrival(actor, time, row, restarted)
