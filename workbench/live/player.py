"""Sends a recording as OSC, as a game would send its poses."""

import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from typing import Any

from workbench.errors import InputError
from workbench.live import osc
from workbench.live.addresses import DEFAULT_PORT, LOOPBACK, destination
from workbench.live.packet_receiver import MESSAGES_A_SECOND
from workbench.live.rows import rows_of
from workbench.motion.recording import Recording
from workbench.progress import Progress, Update, silent

_LAST_ANSWERS_SECONDS, _BETWEEN_LOOPS_SECONDS = 0.2, 1.0
_POLL_SECONDS = 0.1


def play(
    recording: Recording,
    to: str | int = DEFAULT_PORT,
    *,
    speed: float = 1,
    loop: bool = False,
    heard: Callable[[str, list[Any]], None] = lambda address, arguments: None,
    progress: Progress = silent,
) -> None:
    """Send a recording's poses to a server in real time, and wait until all are sent.

    Args:
        recording: The recording to send.
        to: The server's address, as "HOST:PORT" or a port on this machine.
        speed: How many times faster than real time to play. The highest allowed speed is lower if
            the recording has more frames a second or more actors.
        loop: Whether to repeat the recording until `progress` raises `Cancelled`.
        heard: A function that is called with the OSC address and the arguments of each answer.
        progress: A function that is told how much has been played, and may raise `Cancelled`.

    Example:
        with Server(model, port=0) as server:
            play(project.recordings["P01_S2"], server.port, speed=10, heard=print)
    """
    if not isinstance(recording, Recording):
        raise InputError(f"Give a recording to play (found {recording!r:.60}).")
    fastest = 0.9 * MESSAGES_A_SECOND / (max(recording.rate, 10) * len(recording.actors))
    if not isinstance(speed, Real) or not 0.01 <= speed <= max(fastest, 1):
        raise InputError(
            f"The speed must be 0.01 to {max(int(fastest), 1)} for {recording.name}, or a server "
            f"would drop its messages (found {speed!r})."
        )
    address, metadata = destination(to), recording.metadata
    about = [osc.message(osc.ABOUT, k, str(metadata.get(k, ""))) for k in osc.ABOUT_KEYS]
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sending:
        sending.bind((LOOPBACK if address[0] == LOOPBACK else "", 0))

        def wait(until: float, fraction: float) -> None:
            while True:
                progress(Update("Playing", fraction))
                left = min(max(until - time.perf_counter(), 0), _POLL_SECONDS)
                if select.select([sending], [], [], left)[0]:
                    with suppress(ConnectionError, osc.Malformed):
                        answer = sending.recv(65_535)
                        heard(osc.address_of(answer), osc.arguments_of(answer))
                elif time.perf_counter() >= until:
                    return

        start = 0.0
        while True:
            began, described = time.perf_counter(), -1.0
            for moment, rows in rows_of(recording):
                wait(began + moment / speed, moment / recording.duration)
                sent = start + moment
                poses = [osc.pose_message(name, sent, row, "openxr") for name, row in rows.items()]
                if moment - described >= 1:
                    poses, described = about + poses, moment
                for message in poses:
                    with suppress(ConnectionError):
                        sending.sendto(message, address)
            if not loop:
                return wait(time.perf_counter() + _LAST_ANSWERS_SECONDS, 1)
            wait(time.perf_counter() + _BETWEEN_LOOPS_SECONDS, 1)
            start += recording.duration + _BETWEEN_LOOPS_SECONDS
