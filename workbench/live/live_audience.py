"""Connects a virtual audience to the outside: postures go out by OSC, and a detector comes in."""

import socket
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Self

import numpy as np

from workbench.characters.audience.behaviour import HeadTurn
from workbench.characters.audience.codes import CODES, SEATED_HEAD
from workbench.characters.audience.run import VirtualAudience
from workbench.live import osc
from workbench.live.addresses import destination
from workbench.live.server import Server
from workbench.live.stream import Stream
from workbench.live.trigger_evaluator import Reading
from workbench.motion.angles import direction_yaw, yaw_quaternion

POSTURE, TURN = "/workbench/audience/posture", "/workbench/audience/turn"


class LiveAudience:
    """Runs a virtual audience that responds to the speaker, and sends its movements by OSC.

    Call `follow` to choose a detector. The audience then becomes more positive while the detector
    finds the speaker engaged. Use this object in a `with` block, or call `close` when you finish.

    Args:
        audience: The `VirtualAudience` to run.
        send_to: Where to send postures and head turns, as "HOST:PORT" or a port on this machine. By
            default nothing is sent.

    Attributes:
        audience: The audience.
        engagement: The speaker's smoothed engagement from 0 to 1, or None if the detector gave no
            answer during the last step.

    Example:
        with LiveAudience(audience, send_to=9000) as live:
            live.follow(model)
            live.see(audience.time, {"head": [0, 1.6, 2, 0, 0, 0, 1]})
            live.step()
    """

    def __init__(self, audience: VirtualAudience, send_to: str | int | None = None) -> None:
        self.audience = audience
        self.engagement: float | None = None
        self.send_to(send_to)
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._stream: Stream | None = None
        self._server: Server | None = None
        self._probabilities: deque[float] = deque(maxlen=1000)
        self._sent, self._latest = len(audience.turns), -1.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send_to(self, address: str | int | None) -> None:
        """Change where the OSC messages go.

        Args:
            address: "HOST:PORT", a port on this machine, or None to stop sending.
        """
        self._address = destination(address) if address else None

    def follow(self, source: Any) -> None:
        """Choose the detector that the audience responds to.

        Args:
            source: A `Server` that receives the speaker's poses, or a model, or an exported file. A
                model or a file is run on the poses that you give to `see`. With None, the audience
                stops responding.
        """
        server = source if isinstance(source, Server) else None
        stream = None if source is None or server else Stream(source, axes="openxr")
        if self._server:
            self._server.listeners.remove(self._on_readings)
        self._stream, self._server = stream, server
        if self._server:
            self._server.listeners.append(self._on_readings)

    def see(self, time: float, parts: Mapping[str, Iterable[float]]) -> None:
        """Log the speaker's pose, and pass it to the model that the audience follows.

        The model expects a virtual character to look at. It is given the audience member whom the
        speaker faces as that character.

        Args:
            time: The time in seconds, on the audience's clock.
            parts: A dict from `head`, and optionally `left_hand` and `right_hand`, to a pose. Each
                pose is seven numbers, as in `VirtualAudience.see_speaker`.
        """
        poses = {part: list(pose) for part, pose in parts.items()}
        self.audience.see_speaker(time, poses["head"])
        if self._stream and time > self._latest:
            self._latest = time
            row = {f"user.{part}": pose for part, pose in poses.items()}
            row["character.head"] = self._faced_head(poses["head"])
            self._on_readings(None, self._stream.push(time, row))

    def step(self) -> np.ndarray:
        """Apply the detector's latest readings, advance by 2 s, and send each member's posture.

        Returns:
            The postures, as from `VirtualAudience.step`.
        """
        audience = self.audience
        recent = [self._probabilities.popleft() for _ in range(len(self._probabilities))]
        if recent or self.engagement is not None:
            # The response changes over several steps, so that one glance has little effect.
            before = 0.5 if self.engagement is None else self.engagement
            self.engagement = before + 0.4 * (float(np.mean(recent)) - before) if recent else None
            audience.warm(self.engagement)
        time, postures = audience.time, audience.step()
        for member, indices in enumerate(postures.tolist() if self._address else (), 1):
            codes = (names[n] for names, n in zip(CODES.values(), indices, strict=True))
            self._send(osc.message(POSTURE, str(member), time, *codes))
        return postures

    def new_turns(self) -> list[HeadTurn]:
        """Send an OSC message for each time that a member turned their head since the last call.

        Returns:
            The head turns that were sent.
        """
        turns, self._sent = self.audience.turns[self._sent :], len(self.audience.turns)
        for time, member, *rest in turns:
            self._send(osc.message(TURN, str(member + 1), time, *rest))
        return turns

    def close(self) -> None:
        """Stop following the detector, and close the socket."""
        self.follow(None)
        self._socket.close()

    def _on_readings(self, _: object, readings: list[Reading]) -> None:
        """Queue the probabilities of the readings in which the speaker's head was tracked."""
        self._probabilities.extend(reading.probability for reading in readings if reading.value)

    def _faced_head(self, head: list[float]) -> list[float]:
        """Return the head pose of the member whom the speaker faces, turned to the speaker."""
        x, y, z, w = head[3:]
        ahead = -np.array([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])
        seating, eyes = self.audience.seating, np.array(head[:3])
        position = seating.seats[seating.faced_from(eyes, ahead)[0]] + (0, SEATED_HEAD, 0)
        return [*position.tolist(), *yaw_quaternion(direction_yaw(eyes - position))]

    def _send(self, message: bytes) -> None:
        """Send a message if there is an address, ignoring network errors."""
        if self._address:
            with suppress(OSError):
                self._socket.sendto(message, self._address)
