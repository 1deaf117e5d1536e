"""An audience's links to the world: its postures out over OSC, and a detector in."""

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
from workbench.motion.track import POSE_FIELDS

POSTURE, TURN = "/workbench/audience/posture", "/workbench/audience/turn"


class LiveAudience:
    """Steps an `audience`, sending what it does to `send_to`, as in `"127.0.0.1:9000"`.

    It warms to the speaker as the detector that it is told to `follow` says.
    """

    def __init__(self, audience: VirtualAudience, send_to: str | int | None = None) -> None:
        self.audience = audience
        self.engagement: float | None = None
        self.send_to(send_to)
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._stream: Stream | None = None
        self._server: Server | None = None
        self._heard: deque[float] = deque(maxlen=1000)
        self._sent, self._latest = len(audience.turns), -1.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send_to(self, address: str | int | None) -> None:
        self._address = destination(address) if address else None

    def follow(self, source: Any) -> None:
        """A `Server` that is sent the speaker; a model, for the poses given to `see`; or None."""
        stream = (
            None if source is None or isinstance(source, Server) else Stream(source, axes="openxr")
        )
        if self._server:
            self._server.listeners.remove(self._hear)
        self._stream, self._server = stream, source if isinstance(source, Server) else None
        if self._server:
            self._server.listeners.append(self._hear)

    def see(self, time: float, parts: Mapping[str, Iterable[float]]) -> None:
        """The speaker's `head`, and any hands. The detector's character is whoever is faced."""
        poses = {part: list(pose) for part, pose in parts.items()}
        self.audience.see_speaker(time, poses["head"])
        if self._stream and time > self._latest:
            self._latest = time
            row = {f"user.{part}": pose for part, pose in poses.items()}
            self._hear(
                None, self._stream.push(time, row | {"character.head": self._faced(poses["head"])})
            )

    def step(self) -> np.ndarray:
        audience = self.audience
        heard = [self._heard.popleft() for _ in range(len(self._heard))]
        if heard or self.engagement is not None:
            # Their warmth builds and fades over a few steps, as one glance wins nobody over.
            before = 0.5 if self.engagement is None else self.engagement
            self.engagement = before + 0.4 * (float(np.mean(heard)) - before) if heard else None
            audience.warm(self.engagement)
        time, postures = audience.time, audience.step()
        for member, own in enumerate(postures.tolist() if self._address else (), 1):
            codes = (names[n] for names, n in zip(CODES.values(), own, strict=True))
            self._send(osc.message(POSTURE, str(member), time, *codes))
        return postures

    def new_turns(self) -> list[HeadTurn]:
        """Those since the last call, which are sent now."""
        turns, self._sent = self.audience.turns[self._sent :], len(self.audience.turns)
        for time, member, *rest in turns:
            self._send(osc.message(TURN, str(member + 1), time, *rest))
        return turns

    def close(self) -> None:
        self.follow(None)
        self._socket.close()

    def _hear(self, _: object, readings: list[Reading]) -> None:
        self._heard.extend(reading.probability for reading in readings if reading.value)

    def _faced(self, head: list[float]) -> list[float]:
        """That member's head, turned to the speaker."""
        x, y, z, w = head[3 : len(POSE_FIELDS)]
        ahead = -np.array([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])
        ways = self.audience.seating.seats + np.array([0, SEATED_HEAD, 0]) - head[:3]
        way = ways[(ways @ ahead / np.linalg.norm(ways, axis=1)).argmax()]
        half = np.arctan2(way[0], way[2]) / 2
        return [*(way + head[:3]).tolist(), 0, float(np.sin(half)), 0, float(np.cos(half))]

    def _send(self, message: bytes) -> None:
        if self._address:
            with suppress(OSError):
                self._socket.sendto(message, self._address)
