"""Turns OSC packets into rows on one rising clock, and counts the messages that it drops."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from workbench.errors import InputError, listing
from workbench.live import osc, vmc
from workbench.live.rows import Row, RowMaker
from workbench.live.stream import MAX_PEOPLE
from workbench.motion.axes import AXES, Axes
from workbench.motion.recording import CHARACTER
from workbench.motion.signals import EVENT_PREFIX

DROPS = ("malformed", "late", "flooding")
MESSAGES_A_SECOND = 4000
"""This is the limit for one sender. All senders together may send twice as many."""
MAX_NAMES = 128
"""One actor may have this many parts and channels."""
MAX_TEXTS_AND_EVENTS = 512
"""One actor may have this many different texts and game events besides."""
GONE_SECONDS = 30
"""An actor who has not been sent for this long is forgotten."""
_PAUSE_SECONDS = 0.5
"""After a silence this long, a time that jumps means that the sender's clock has restarted."""
_BEHIND_SECONDS, _AHEAD_SECONDS = 1, 5
_MOST_SENDERS = 256
_BYTES_A_MESSAGE = 1000
_BONE_COST = 0.25
"""A VMC avatar has 55 bones in each frame, so a bone counts as this share of a message."""
_SILENT_SECONDS, _GRACE_SECONDS = 2, 0.5
"""Messages are reported if they come this long after the last row, and give none in the grace."""
_MOST_ADDRESSES = 8
_FRAMES_A_SECOND = 10
"""When a pose's time jumps ahead, each frame skipped at this rate counts as one message."""


class Arrival(NamedTuple):
    """One actor's row, as it was accepted from the network.

    Attributes:
        actor: The actor's name.
        time: Seconds on the server's clock, which starts at 0 and never goes back.
        row: The actor's poses and channels, in OpenXR's axes.
        restarted: Whether this is the first row since the sender's clock started or restarted.
    """

    actor: str
    time: float
    row: Row
    restarted: bool


class Recentring(NamedTuple):
    """A sender's notice that an actor's poses are about to jump."""

    actor: str


@dataclass
class _TokenBucket:
    """A rate limit that refills at `rate` tokens a second, and holds half a second's worth."""

    rate: float
    left: float = math.inf
    at: float = 0.0

    def spend(self, cost: float, now: float) -> bool:
        """Take `cost` tokens if there are enough at `now`, and return whether there were."""
        self.left, self.at = min(self.left + (now - self.at) * self.rate, self.rate / 2), now
        if self.left < cost:
            return False
        self.left -= cost
        return True


@dataclass
class _KnownActor:
    """The time of an actor's latest row, and its names so far. `texts` has texts and events."""

    latest: float = -math.inf
    names: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)


class PacketReceiver:
    """Checks incoming packets, limits their rate, and puts their poses on one clock.

    Args:
        axes: The axes of poses whose address names none.

    Attributes:
        counts: The number of `poses` accepted, of other programs' messages `ignored`, and of
            messages dropped for each reason in `DROPS`.
        complaint: What was wrong with the last malformed packet.
        about: The metadata that the sender has given about its person.
        offset: The sender's time minus the server's, in seconds.
        latest: The time of the latest row, on the server's clock.
    """

    def __init__(self, axes: Axes) -> None:
        self.counts: Counter[str] = Counter(dict.fromkeys(("poses", "ignored", *DROPS), 0))
        self.complaint = ""
        self.about: dict[str, str | bool] = {}
        self.offset = 0.0
        self.latest = -math.inf
        self._makers = {f"{osc.POSE}/{name}": RowMaker(named) for name, named in AXES.items()}
        self._makers[osc.POSE] = self._makers[f"{osc.POSE}/{axes.name}"] = RowMaker(axes)
        self._read_pose, self._vmc = osc.PoseReader(), vmc.VmcReceiver()
        self._senders: dict[Hashable, _TokenBucket] = {}
        self._everyone = _TokenBucket(2 * MESSAGES_A_SECOND)
        self._actors: dict[str, _KnownActor] = {}
        self._taken_at = self._timed_at = -math.inf
        self._untimed: tuple[float, float] | None = None
        self._described: tuple[Hashable, float] = (None, -math.inf)
        self._jump = 0.0
        self._unanswered: dict[str, float] = {}

    def take(self, packet: bytes, sender: Hashable, now: float) -> Iterator[Arrival | Recentring]:
        """Read one packet.

        Args:
            packet: An OSC message or bundle.
            sender: The address that it came from.
            now: The wall-clock time, in seconds.

        Yields:
            Each row that is accepted, and each recentring, in the order in which they were sent.
        """
        try:
            for message in osc.messages_in(packet):
                address = osc.address_of(message)
                is_ours = address.startswith("/workbench/")
                if not is_ours:
                    self._note_address(address, now)
                cost = _BONE_COST if address == vmc.BONE else 1
                if not is_ours and address not in vmc.ADDRESSES:
                    self.counts["ignored"] += 1
                elif not self._allowed(sender, cost + len(message) // _BYTES_A_MESSAGE, now):
                    self.counts["flooding"] += 1
                    return
                elif isinstance(
                    arrival := self._handle_message(address, message, sender, now), Recentring
                ):
                    yield arrival
                elif arrival:
                    self.counts["poses"] += 1
                    self._senders[sender].left -= max(self._jump * _FRAMES_A_SECOND - 1, 0)
                    if arrival.restarted:
                        self._clear_stale_metadata(sender, now)
                    yield arrival
        except osc.Malformed as error:
            self._count_malformed(error)

    def why_nobody(self, now: float) -> str:
        """Explain why other programs' messages have given no person.

        Args:
            now: The wall-clock time, in seconds.

        Returns:
            What is arriving and what is missing, or nothing if poses are arriving or nothing is.
        """
        # The server's thread may be adding addresses.
        arriving = self._unanswered.copy()
        if now - min(arriving.values(), default=now) < _GRACE_SECONDS:
            return ""
        advice = f"Send {osc.POSE}, or the VMC protocol."
        if any(address.startswith("/VMC/") for address in arriving):
            advice = self._vmc.problem(arriving)
        found = listing(sorted(arriving), _MOST_ADDRESSES)
        return advice and f"Messages are arriving ({found}), but they give no person. {advice}"

    def _note_address(self, address: str, now: float) -> None:
        """Note when an address first came, if no row has come for a while."""
        has_room = len(self._unanswered) < _MOST_ADDRESSES or address in vmc.ADDRESSES
        if now - self._taken_at > _SILENT_SECONDS and has_room and address.isprintable():
            self._unanswered.setdefault(address[:60], now)

    def _count_malformed(self, error: Exception) -> None:
        """Count a malformed message, and keep the reason."""
        self.counts["malformed"] += 1
        self.complaint = str(error)

    def _allowed(self, sender: Hashable, cost: float, now: float) -> bool:
        """Charge `cost` messages to the sender's and the shared limit, and say if both allow it."""
        if sender not in self._senders:
            if len(self._senders) >= _MOST_SENDERS:
                del self._senders[next(iter(self._senders))]
            self._senders[sender] = _TokenBucket(MESSAGES_A_SECOND)
        return self._senders[sender].spend(cost, now) and self._everyone.spend(cost, now)

    def _handle_message(
        self, address: str, message: bytes, sender: Hashable, now: float
    ) -> Arrival | Recentring | None:
        """Handle one message, and return the row or the recentring that it gives, if any."""
        try:
            if address in self._makers:
                actor, time, given = self._read_pose(message)
                return self._accept_timed(actor, time, self._makers[address](given), now)
            arguments = osc.arguments_of(
                message, vmc.ARGUMENTS if address in vmc.ADDRESSES else None
            )
            if address in vmc.ADDRESSES:
                parts = self._vmc.take(address, arguments, now)
                make_row = self._makers[f"{osc.POSE}/unity"]
                return self._accept_untimed(make_row(parts), now) if parts else None
            if address == osc.RECENTRE:
                return Recentring(osc.read_recentre(arguments))
            if address != osc.ABOUT or len(arguments) != 2 or arguments[0] not in osc.ABOUT_KEYS:
                raise osc.Malformed(f"{address!r:.70} is not a message that the workbench takes.")
            self._clear_stale_metadata(sender, now)
            self._described = sender, now
            self._set_metadata(arguments[0], str(arguments[1])[:200])
        except (osc.Malformed, InputError) as error:
            self._count_malformed(error)
        return None

    def _clear_stale_metadata(self, sender: Hashable, now: float) -> None:
        """Clear the metadata if another sender gave it a while ago, as it is of someone else."""
        if sender != self._described[0] and now - self._described[1] > _PAUSE_SECONDS:
            self.about = {}

    def _set_metadata(self, key: str, text: str) -> None:
        """Set one item of metadata, or remove it if `text` is empty or not printable."""
        self.about = {k: v for k, v in self.about.items() if k != key}
        if text and text.isprintable():
            self.about[key] = text.lower() == "true" if key == "simulated" else text

    def _accept_timed(self, actor: str, sent: float, row: Row, now: float) -> Arrival | None:
        """Accept a row with the sender's time `sent`, unless it is too far from the clock.

        After a pause, such a time restarts the clock instead.
        """
        lead, silence = sent - self.offset - self.latest, now - self._timed_at
        paused, fresh = silence > _PAUSE_SECONDS, math.isinf(silence)
        too_far = lead > (GONE_SECONDS if paused else _AHEAD_SECONDS)
        restarted = fresh or (paused and (too_far or lead < -_BEHIND_SECONDS))
        if restarted:
            self.offset = sent - self._restart_time(now)
        elif too_far or lead < -_AHEAD_SECONDS:
            self.counts["late"] += 1
            return None
        arrival = self._accept(actor, sent - self.offset, row, now, restarted)
        if arrival:
            self._timed_at, self._untimed = now, None
        return arrival

    def _accept_untimed(self, row: Row, now: float) -> Arrival | None:
        """Accept a VMC row. It carries no time, so the time of its arrival is used."""
        restarted = now - self._taken_at > GONE_SECONDS
        if restarted or self._untimed is None:
            start = self._restart_time(now) if restarted else self.latest + now - self._taken_at
            self._untimed = now, start
        began, start = self._untimed
        return self._accept("user", start + now - began, row, now, restarted)

    def _restart_time(self, now: float) -> float:
        """Return the time at which a restarted clock begins, after a gap too long to bridge."""
        gap = min(max(now - self._taken_at, 1), 2)
        return 0.0 if math.isinf(self.latest) else self.latest + gap

    def _accept(
        self, actor: str, time: float, row: Row, now: float, restarted: bool
    ) -> Arrival | None:
        """Record a row as accepted, unless it is late or brings too many people or names."""
        if restarted or actor not in self._actors:
            recent = math.inf if restarted else time - GONE_SECONDS
            self._actors = {name: a for name, a in self._actors.items() if a.latest >= recent}
        known = self._actors.get(actor) or _KnownActor()
        texts = [name for name in row.channels if "=" in name or name.startswith(EVENT_PREFIX)]
        names = known.names.union(row.positions, row.channels.keys() - texts)
        is_new_person = actor not in self._actors and actor != CHARACTER
        crowded = is_new_person and len(self._actors.keys() - {CHARACTER}) >= MAX_PEOPLE
        if crowded or max(len(names), len(texts)) > MAX_NAMES or time <= known.latest:
            self.counts["late" if time <= known.latest else "flooding"] += 1
            return None
        for name in texts:
            if name in known.texts or len(known.texts) < MAX_TEXTS_AND_EVENTS:
                known.texts.add(name)
            else:
                # A game may have endless texts, which must not cost it its poses.
                del row.channels[name]
                self.counts["flooding"] += 1
        self._jump = 0.0 if math.isinf(known.latest) else min(time - known.latest, GONE_SECONDS)
        self._actors[actor], known.latest, known.names = known, time, names
        self.latest, self._taken_at = max(self.latest, time), now
        self._unanswered.clear()
        return Arrival(actor, time, row, restarted)
