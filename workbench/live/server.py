"""Receives poses by OSC, and answers with values, scores and triggers."""

import logging
import selectors
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from workbench.characters.attention import GazeStyle, checked_style
from workbench.errors import InputError
from workbench.live import osc
from workbench.live.addresses import (
    DEFAULT_PORT,
    LARGEST_PACKET,
    LOOPBACK,
    destination,
    open_socket,
)
from workbench.live.detector import Detector
from workbench.live.packet_receiver import GONE_SECONDS, Arrival, PacketReceiver, Recentring
from workbench.live.rows import Row, RowMaker
from workbench.live.rules import Rule, Score
from workbench.live.stream import Stream, StreamMoment
from workbench.live.trigger_evaluator import Reading
from workbench.motion.angles import direction_yaw, yaw_quaternion
from workbench.motion.axes import Axes, axes_named
from workbench.motion.recording import CHARACTER

if TYPE_CHECKING:
    from workbench.live.websocket_listener import WebSocketListener

Listener = Callable[[Arrival, list[Reading]], None]
_WAKE_SECONDS = 0.1
_MOST_TOGETHER = 64
"""After this many packets or rows, the server answers even if more are waiting."""
_POSES_BEFORE_WARNING = 20
_NO_CHARACTER = (
    "The character is not in the stream, so the model cannot tell who faces it. "
    "Send the character too, or place it with --character."
)
_NO_HEAD = "No head has arrived yet. Each person needs a part called head, in lower case."
_MOSTLY_LATE = (
    "Most poses are dropped as late. Times must rise, be in seconds, and be sent as doubles if "
    "they are large."
)
_log = logging.getLogger("workbench")


class _WaitingRow(NamedTuple):
    """A row that is not yet answered, where its answers go, and its sender's clock offset."""

    arrival: Arrival
    address: Any
    offset: float


class Server:
    """Receives poses by OSC, and answers with a model's values, scores and triggers.

    OSC is the Open Sound Control protocol. The server listens on its own thread until you close it.
    docs/reference/osc.md describes the messages.

    Args:
        model: A model, or the path of an exported file. With None, poses are received but not
            answered, which is enough to record them.
        host: The address to listen on. The default accepts only this machine.
        port: The port to listen on. 0 takes any free port.
        websocket_port: A TCP port on which to accept the same OSC packets from games in a browser.
            0 takes any free port, and None opens no WebSocket.
        send_to: Where to send answers, as "HOST:PORT". By default, answers go back to the sender.
            Over a WebSocket, answers always go back to the sender.
        axes: The axes of the incoming poses, such as "unity". By default, the model's axes are
            used.
        sensor_height: The Kinect's height above the floor, in metres, if `axes` names a Kinect.
        sensor_tilt: The Kinect's upward tilt, in degrees, if `axes` names a Kinect. If you give
            neither the height nor the tilt, both are read from the exported model, provided that it
            was exported for the same `axes`.
        character: The position of the character's head, in the coordinates that `axes` names. Give
            this if the game does not send the character's poses.
        window: How many seconds of probabilities are averaged to give `Reading.average`.
        gaze: A `GazeStyle`. If you give one, the server also says whom the character looks at.

    Attributes:
        host: The address that the server listens on.
        port: The port that the server listens on.
        stream: The `Stream` that runs the model, or None if there is no model.
        character: The character's most recent poses, or None.
        intake: The object that receives packets. It holds the metadata that the game sent.
        listeners: Functions that the server calls, on its own thread, whenever an actor's poses
            arrive. Add yours with `server.listeners.append(f)`. It is called as
            `f(arrival, readings)`, where `arrival` has the `actor`, the `time` and a `row` of
            poses.

    Example:
        with Server("detector.onnx", port=0) as server:
            play(recording, server.port)
            print(server.counts)
    """

    def __init__(
        self,
        model: Any = None,
        *,
        host: str = LOOPBACK,
        port: int = DEFAULT_PORT,
        websocket_port: int | None = None,
        send_to: str | None = None,
        axes: str | None = None,
        sensor_height: float = 0.0,
        sensor_tilt: float = 0.0,
        character: Sequence[float] | None = None,
        window: float = 5,
        gaze: GazeStyle | None = None,
    ) -> None:
        self._lock, self._receiving = threading.RLock(), threading.Lock()
        self._window, self._gaze, self._head_seen = window, gaze, False
        self.stream: Stream | None = None
        self.character: Arrival | None = None
        self._active: dict[str, tuple[Reading, float, Any]] = {}
        self.use(model)
        if self.stream:
            pose_axes = self.stream.detector.axes_for(axes, sensor_height, sensor_tilt)
        else:
            pose_axes = axes_named(axes or "openxr", sensor_height, sensor_tilt)
        self.intake = PacketReceiver(pose_axes)
        self.listeners: list[Listener] = []
        self._place = None if character is None else _character_position(character, pose_axes)
        self._send_to = None if send_to is None else destination(send_to)
        self._socket = open_socket(host, port)
        self.host, self.port = self._socket.getsockname()[:2]
        if self._send_to == self._socket.getsockname()[:2]:
            self._socket.close()
            raise InputError(f"The answers would come back to port {port}. Send them to another.")
        self._closed, self._failed = threading.Event(), False
        self._waiting: list[_WaitingRow] = []
        self._answered: list[tuple[Arrival, list[Reading]]] = []
        self._websocket: WebSocketListener | None = None
        self._thread = threading.Thread(target=self._listen, name="workbench-osc", daemon=True)
        self._thread.start()
        if websocket_port is not None:
            try:
                self.open_websocket(websocket_port)
            except InputError:
                self.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def counts(self) -> dict[str, int]:
        """A dict that counts the messages received, by what happened to them.

        "poses" counts the accepted poses, and "ignored" counts messages to unknown OSC addresses.
        Dropped messages count as "malformed", "late" or "flooding" (over a limit of the server).
        """
        return dict(self.intake.counts)

    @property
    def websocket_address(self) -> str | None:
        """The WebSocket's URL, including its access token, or None if there is no WebSocket."""
        return self._websocket.address if self._websocket else None

    def open_websocket(self, port: int) -> None:
        """Accept packets over a WebSocket too. If the port cannot be opened, UDP still works.

        Args:
            port: The TCP port. 0 takes any free port.
        """
        from workbench.live.websocket_listener import WebSocketListener

        if self._websocket or self._closed.is_set():
            raise InputError("This server has a WebSocket already, or it is closed.")
        self._websocket = WebSocketListener(self.host, port, lambda *one: self._receive([one]))

    def warnings(self) -> list[str]:
        """Describe what seems to be wrong with the incoming stream.

        Returns:
            A message for each problem, with advice on what to change.
        """
        counts, complaint = self.intake.counts, self.intake.complaint
        enough = counts["poses"] > _POSES_BEFORE_WARNING
        columns = self.stream.detector.columns if self.stream else [f"{CHARACTER}."]
        reads_character = any(column.startswith(f"{CHARACTER}.") for column in columns)
        nobody = self.intake.why_nobody(time.perf_counter())
        problems = {
            nobody: nobody,
            _NO_CHARACTER: enough and reads_character and not self.character,
            _NO_HEAD: enough and not self._head_seen,
            _MOSTLY_LATE: counts["late"] > max(counts["poses"], _POSES_BEFORE_WARNING),
            f"A malformed packet was dropped. {complaint}": complaint,
        }
        return [text for text, applies in problems.items() if applies]

    def use(self, model: Any, triggers: Iterable[Rule] | None = None) -> None:
        """Switch to another model while the server is running.

        Args:
            model: A model, the path of an exported file, or None to stop answering.
            triggers: The `Trigger` and `Score` objects to use. By default, they come from the
                exported file.
        """
        detector = None if model is None else Detector.of(model)
        if detector:
            # Making this now keeps the first frame from waiting for it.
            _ = detector.batch_runner
        with self._lock:
            if detector is None:
                self.stream = None
            elif self.stream:
                self.stream.use(detector, triggers)
            else:
                options = {"window": self._window, "forget_after": GONE_SECONDS, "gaze": self._gaze}
                self.stream = Stream(detector, triggers=triggers, **options)  # type: ignore[arg-type]
                if self.character:
                    self.stream.take(CHARACTER, self.character.time, self.character.row)

    def use_gaze(self, style: GazeStyle) -> None:
        """Change how the character chooses whom to look at, while the server is running.

        Args:
            style: The new `GazeStyle`.
        """
        with self._lock:
            if checked_style(style) != self._gaze and self.stream:
                self.stream._restyle(style)
            self._gaze = style

    def close(self) -> None:
        """Stop listening. If any trigger is still on, tell the game that it has turned off."""
        self._closed.set()
        self._thread.join()
        with self._lock:
            for actor, (last, _, _) in list(self._active.items()):
                self._release(actor, last.on)
        self._socket.close()
        if self._websocket:
            self._websocket.close()

    def _listen(self) -> None:
        """Receive and answer packets over UDP until closed."""
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            while not self._closed.is_set():
                if selector.select(_WAKE_SECONDS):
                    self._receive(self._packets_on_socket())

    def _packets_on_socket(self) -> Iterator[tuple[bytes, Any]]:
        """Yield each packet that has already arrived, with its sender. This never waits."""
        # The error means that there are no more or, on Windows, that an answer had no listener.
        with suppress(OSError):
            for _ in range(_MOST_TOGETHER):
                yield self._socket.recvfrom(LARGEST_PACKET)

    def _receive(self, packets: Iterable[tuple[bytes, Any]]) -> None:
        """Answer packets together. A sender is a UDP address, or a WebSocket's reply function."""
        with self._receiving:
            with self._lock:
                for packet, sender in packets:
                    if self._closed.is_set():
                        break
                    try:
                        self._take(packet, sender)
                    except Exception:
                        self._count_failure()
                self._answer_waiting()
            # A slow listener must not hold up `use`, so it runs without the stream's lock.
            answered, self._answered = self._answered, []
            for (arrival, readings), listener in product(answered, self.listeners):
                try:
                    listener(arrival, readings)
                except Exception:
                    self._count_failure()

    def _take(self, packet: bytes, sender: Any) -> None:
        """Add a packet's rows to those that are waiting to be answered."""
        address = sender if callable(sender) else self._send_to or sender
        for arrival in self.intake.take(packet, sender, time.perf_counter()):
            if isinstance(arrival, Recentring):
                self._answer_waiting()
                if self.stream:
                    self.stream.recentre(arrival.actor)
                continue
            if arrival.restarted or len(self._waiting) >= _MOST_TOGETHER:
                self._answer_waiting()
            for one in self._with_character(arrival):
                self._waiting.append(_WaitingRow(one, address, self.intake.offset))

    def _count_failure(self) -> None:
        """Count an unexpected error. Only the first is logged."""
        self.intake.counts["malformed"] += 1
        if not self._failed:
            _log.exception("A packet could not be handled")
        self._failed = True

    def _with_character(self, arrival: Arrival) -> list[Arrival]:
        """Return `arrival`, preceded by a row for the character if that has yet to be placed.

        A character that is placed by hand faces where the first person was first seen.
        """
        if arrival.restarted:
            self.character = None
        if arrival.actor == CHARACTER:
            self.character = arrival
        head = arrival.row.positions.get("head")
        self._head_seen |= head is not None and arrival.actor != CHARACTER
        if self.character or self._place is None or head is None:
            return [arrival]
        rotation = yaw_quaternion(direction_yaw(-np.subtract(self._place, head)))
        row = Row({"head": self._place}, {"head": rotation}, {})
        self.character = arrival._replace(actor=CHARACTER, row=row)
        return [self.character, arrival._replace(restarted=False)]

    def _answer_waiting(self) -> None:
        """Run the model on the waiting rows together, and send the results.

        The rows are kept for the listeners even if the model fails, so that they are recorded.
        """
        waiting, self._waiting, stream = self._waiting, [], self.stream
        moments: Sequence[StreamMoment | None] = [None] * len(waiting)
        try:
            if stream and waiting:
                if waiting[0].arrival.restarted:
                    stream.reset()
                moments = stream._take_together([one.arrival[:3] for one in waiting])
            rules = stream.triggers if stream else ()
            scores = [rule.name for rule in rules if isinstance(rule, Score)]
            for one, moment in zip(waiting, moments, strict=True):
                if self._active:
                    self._release_gone(one.arrival)
                if not (stream and moment):
                    continue
                for reading in moment.readings:
                    self._send_reading(reading, scores, one, reading is moment.readings[-1])
                if gaze := stream._decide_gaze(moment):
                    self._send([osc.gaze_message(gaze, one.offset)], one.address)
        except Exception:
            self._count_failure()
        for one, moment in zip(waiting, moments, strict=True):
            self._answered.append((one.arrival, moment.readings if moment else []))

    def _release_gone(self, arrival: Arrival) -> None:
        """Release the triggers of whoever has gone, or all of them if the clock or model has."""
        for actor, (last, _, _) in list(self._active.items()):
            if arrival.restarted or not self.stream or arrival.time - last.time > GONE_SECONDS:
                self._release(actor, last.on)

    def _send_reading(
        self, reading: Reading, scores: list[str], source: _WaitingRow, latest: bool
    ) -> None:
        """Send a reading, after releasing any triggers that went off without being reported."""
        if reading.actor in self._active:
            known = {*reading.on, *reading.released} - set(reading.fired)
            self._release(reading.actor, set(self._active[reading.actor][0].on) - known)
        sent_at = reading.time + source.offset
        if reading.on:
            self._active[reading.actor] = reading, sent_at, source.address
        # In a gap in tracking, send only the last frame and those in which a trigger changed.
        if reading.value or reading.fired or reading.released or latest:
            self._send(osc.answers(reading, scores, sent_at), source.address)

    def _release(self, actor: str, names: Collection[str]) -> None:
        """Tell the game that these triggers are off, as their rule, person or clock has gone."""
        _, sent_at, address = self._active.pop(actor)
        if names:
            self._send((osc.message(osc.RELEASE, actor, sent_at, name) for name in names), address)

    def _send(self, messages: Iterable[bytes], address: Any) -> None:
        """Send each message to `address`, ignoring network errors."""
        if callable(address):
            address(list(messages))
            return
        with suppress(OSError):
            for message in messages:
                self._socket.sendto(message, address)


def _character_position(character: Any, axes: Axes) -> Sequence[float]:
    """Check the character's position, and convert it to OpenXR's axes."""
    with suppress(TypeError, ValueError, KeyError):
        x, y, z = map(float, character)
        return RowMaker(axes)({"head": (x, y, z, 0, 0, 0, 1)}).positions["head"]
    raise InputError(f"Give the character's place as three numbers (found {character!r:.60}).")
