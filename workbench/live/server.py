"""Takes poses over OSC, and answers with values, scores and triggers."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, Self

from workbench.characters.attention import GazeStyle
from workbench.errors import InputError
from workbench.live import osc
from workbench.live.addresses import DEFAULT_PORT, LOOPBACK, bound, destination
from workbench.live.detector import Detector
from workbench.live.intake import GONE_SECONDS, Arrival, Intake
from workbench.live.rows import Row, RowMaker
from workbench.live.rules import Rule, Score
from workbench.live.stream import Stream
from workbench.live.trigger_evaluator import Reading
from workbench.motion.axes import axes_named
from workbench.motion.recording import CHARACTER

Listener = Callable[[Arrival, list[Reading]], None]
_LARGEST_PACKET = 65_535
_POSES_TO_JUDGE = 20
_log = logging.getLogger("workbench")


class Server:
    """Listens, on a thread of its own, until it is closed. With no `model` it only takes poses in.

    Answers go to `send_to`, as in `"127.0.0.1:9000"`, or else back to the sender. `axes` are by
    default the model's. `character` is where her head is, in those, if the stream lacks her.
    Given a `gaze` style, it also says whom she looks at.
    Each of `listeners` is called with every row and its readings, on the server's thread.
    """

    def __init__(
        self,
        model: Any = None,
        *,
        host: str = LOOPBACK,
        port: int = DEFAULT_PORT,
        send_to: str | None = None,
        axes: str | None = None,
        character: Sequence[float] | None = None,
        window: float = 5,
        gaze: GazeStyle | None = None,
    ) -> None:
        self._lock = threading.Lock()
        self._window, self._gaze, self._head_seen = window, gaze, False
        self.stream: Stream | None = None
        self.character: Arrival | None = None
        self._on: dict[str, tuple[Reading, float, Any]] = {}
        self.use(model)
        own = (
            self.stream.detector.axes if self.stream and not axes else axes_named(axes or "openxr")
        )
        self.intake = Intake(own)
        self.listeners: list[Listener] = []
        self._place = None if character is None else _place_of(character, RowMaker(own))
        self._send_to = None if send_to is None else destination(send_to)
        self._socket = bound(host, port)
        self.host, self.port = self._socket.getsockname()[:2]
        if self._send_to == self._socket.getsockname()[:2]:
            self._socket.close()
            raise InputError(f"The answers would come back to port {port}. Send them to another.")
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="workbench-osc", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def counts(self) -> dict[str, int]:
        """Poses taken; messages ignored; and those dropped as malformed, late or flooding."""
        return dict(self.intake.counts)

    def warnings(self) -> list[str]:
        """What is wrong with the stream, in words."""
        counts, complaint = self.intake.counts, self.intake.complaint
        enough = counts["poses"] > _POSES_TO_JUDGE
        found = {
            "The character is not in the stream, so the model cannot tell who faces her. "
            "Send her too, or place her with --character.": enough and not self.character,
            "Nobody in the stream has a part called head, in lower case.": enough
            and not self._head_seen,
            "Most poses are dropped as late. Times must rise, be in seconds, and be sent as "
            "doubles if they are large.": counts["late"] > max(counts["poses"], _POSES_TO_JUDGE),
            f"A malformed packet was dropped. {complaint}": complaint,
        }
        return [text for text, holds in found.items() if holds]

    def use(self, model: Any, triggers: Iterable[Rule] | None = None) -> None:
        """Have another model, or None, take over between two packets."""
        detector = None if model is None else Detector.of(model)
        with self._lock:
            if detector is None:
                self.stream = None
            elif self.stream:
                self.stream.use(detector, triggers)
            else:
                options = {"window": self._window, "forget_after": GONE_SECONDS, "gaze": self._gaze}
                self.stream = Stream(detector, triggers=triggers, **options)  # type: ignore[arg-type]
                if her := self.character:
                    self.stream.take(CHARACTER, her.time, her.row)

    def close(self) -> None:
        """Stop listening. The game is told that every trigger that was on has been released."""
        self._closed.set()
        self._thread.join()
        for actor, (last, _, _) in list(self._on.items()):
            self._release(actor, last.on)
        self._socket.close()

    def _listen(self) -> None:
        faults = 0
        while not self._closed.is_set():
            try:
                packet, sender = self._socket.recvfrom(_LARGEST_PACKET)
            except OSError:
                # A timeout, or on Windows the news that an answer found nobody listening.
                continue
            try:
                for arrival in self.intake.take(packet, sender, time.perf_counter()):
                    if self._closed.is_set():
                        return
                    for one in self._with_character(arrival):
                        self._answer(one, self._send_to or sender)
            except Exception:
                self.intake.counts["malformed"] += 1
                if not faults:
                    _log.exception("A packet could not be handled")
                faults += 1

    def _with_character(self, arrival: Arrival) -> list[Arrival]:
        """If she is placed by hand, she faces wherever the first person was first seen."""
        if arrival.restarted:
            self.character = None
        if arrival.actor == CHARACTER:
            self.character = arrival
        head = arrival.row.positions.get("head")
        self._head_seen |= head is not None and arrival.actor != CHARACTER
        if self.character or self._place is None or head is None:
            return [arrival]
        x, _, z = self._place
        half = math.atan2(x - head[0], z - head[2]) / 2
        row = Row({"head": self._place}, {"head": (0, math.sin(half), 0, math.cos(half))}, {})
        self.character = arrival._replace(actor=CHARACTER, row=row)
        return [self.character, arrival._replace(restarted=False)]

    def _answer(self, arrival: Arrival, address: Any) -> None:
        """A fault in the model must not keep a pose from being recorded."""
        readings: list[Reading] = []
        try:
            with self._lock:
                stream, scores = self.stream, []
                gaze = stream and stream.gaze
                if stream:
                    if arrival.restarted:
                        stream.reset()
                    readings = stream.take(arrival.actor, arrival.time, arrival.row)
                    scores = [rule.name for rule in stream.triggers if isinstance(rule, Score)]
            for actor, (last, _, _) in list(self._on.items()):
                if arrival.restarted or not stream or arrival.time - last.time > GONE_SECONDS:
                    self._release(actor, last.on)
            for reading in readings:
                self._tell(reading, scores, address, reading is readings[-1])
            if stream and stream.gaze and stream.gaze is not gaze:
                self._send([osc.gaze_message(stream.gaze, self.intake.offset)], address)
        finally:
            for listener in self.listeners:
                listener(arrival, readings)

    def _tell(self, reading: Reading, scores: list[str], address: Any, latest: bool) -> None:
        if reading.actor in self._on:
            known = {*reading.on, *reading.released} - set(reading.fired)
            self._release(reading.actor, set(self._on[reading.actor][0].on) - known)
        sent_at = reading.time + self.intake.offset
        if reading.on:
            self._on[reading.actor] = reading, sent_at, address
        # Of the frames in a gap, only the last and those with news are worth a packet.
        if reading.value or reading.fired or reading.released or latest:
            self._send(osc.answers(reading, scores, sent_at), address)

    def _release(self, actor: str, names: Iterable[str]) -> None:
        """The game hears of it if a trigger goes with its rule, its person or the clock."""
        _, sent_at, address = self._on.pop(actor)
        self._send((osc.message(osc.RELEASE, actor, sent_at, name) for name in names), address)

    def _send(self, messages: Iterable[bytes], address: Any) -> None:
        for message in messages:
            with suppress(OSError):
                self._socket.sendto(message, address)


def _place_of(character: Any, make: RowMaker) -> Sequence[float]:
    with suppress(TypeError, ValueError, KeyError):
        x, y, z = map(float, character)
        return make({"head": (x, y, z, 0, 0, 0, 1)}).positions["head"]
    raise InputError(f"Give the character's place as three numbers (found {character!r:.60}).")
