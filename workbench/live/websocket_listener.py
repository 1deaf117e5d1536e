"""Carries OSC packets over a WebSocket, for games in a browser, which cannot send UDP."""

import asyncio
import errno
import hmac
import ipaddress
import os
import re
import secrets
import socket
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from tornado import web, websocket
from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream, StreamBufferFullError

from workbench.errors import InputError
from workbench.live.addresses import LARGEST_PACKET, LOOPBACK, check_port

MAX_GAMES = 16
"""This many connections may be open at once."""
_MOST_WAITING = 32
"""This many connections may be waiting to give the token. The oldest makes room for a new one."""
_MOST_UNSENT_BYTES = 1 << 20
_TOKEN_BYTES = 16
_LARGEST_HEADER = 16_384
_HANDSHAKE_SECONDS, _PING_SECONDS = 5, 20
_GOING_AWAY, _UNSUPPORTED_DATA = 1001, 1003

Reply = Callable[[Sequence[bytes]], None]
"""A function that sends packets to one connection. Any thread may call it, and it never waits."""


class WebSocketListener:
    """Listens on a thread of its own for WebSockets that have the token.

    Args:
        host: The address to listen on.
        port: The TCP port. 0 takes any free port.
        receive: A function that is called with each binary message and its connection's `Reply`.

    Attributes:
        address: The URL for a game, with the token in it.
    """

    def __init__(self, host: str, port: int, receive: Callable[[bytes, Reply], None]) -> None:
        self.token, self.receive = _own_token(), receive
        self.games: set[_GameConnection] = set()
        self.waiting: list[IOStream] = []
        listening = _open_tcp_socket(host, port)
        host, port = listening.getsockname()
        self.address = f"ws://{LOOPBACK if host == '0.0.0.0' else host}:{port}/?token={self.token}"
        # Tornado needs a selector, which Windows' default loop lacks.
        self.loop = asyncio.SelectorEventLoop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(
            target=self._run, args=[listening], name="workbench-websocket", daemon=True
        )
        self._thread.start()

    def close(self) -> None:
        """Send the replies that are waiting, close every connection, and free the port."""
        if self._thread.is_alive():
            self.loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()

    def _run(self, listening: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            asyncio.set_event_loop(self.loop)
            runner.run(self._serve(listening))

    async def _serve(self, listening: socket.socket) -> None:
        application = web.Application(
            [("/", _GameConnection, {"listener": self})],
            websocket_max_message_size=LARGEST_PACKET,
            websocket_ping_interval=_PING_SECONDS,
            # The usual log would print each refused request, and any token in it.
            log_function=lambda handler: None,
        )
        server = _LimitedServer(
            application,
            max_header_size=_LARGEST_HEADER,
            max_body_size=1,
            idle_connection_timeout=_HANDSHAKE_SECONDS,
            body_timeout=_HANDSHAKE_SECONDS,
        )
        server.waiting = self.waiting
        server.add_socket(listening)
        await self._closing.wait()
        server.stop()
        for game in list(self.games):
            game.close(_GOING_AWAY, "The workbench has stopped listening.")
            game.stream.close()
        await server.close_all_connections()
        # Each connection's reader needs a turn of the loop to see that it is closed.
        await asyncio.sleep(0.01)


class _LimitedServer(HTTPServer):
    """An HTTP server that limits each connection's memory, and how many may wait for admission."""

    waiting: list[IOStream]

    def handle_stream(self, stream: IOStream, address: tuple) -> None:
        stream.max_write_buffer_size = _MOST_UNSENT_BYTES
        self.waiting[:] = [*(one for one in self.waiting if not one.closed()), stream]
        if len(self.waiting) > _MOST_WAITING:
            self.waiting.pop(0).close()
        super().handle_stream(stream, address)


class _GameConnection(websocket.WebSocketHandler):
    """One game's connection."""

    def initialize(self, listener: WebSocketListener) -> None:
        self._listener = listener
        self.stream: IOStream = self.request.connection.stream  # type: ignore[union-attr]

    def check_origin(self, origin: str) -> bool:
        """Allow any origin, because a game is served from its own. The token admits it."""
        return True

    def prepare(self) -> None:
        listener = self._listener
        given = self.request.query_arguments.get("token", [b""])[0]
        if not _is_own_name(self.request.host_name):
            self._refuse(403, "Use this machine's IP address, not a name.")
        elif not hmac.compare_digest(given, listener.token.encode()):
            self._refuse(403, "The token is missing or wrong. Copy the whole address.")
        elif len(listener.games) >= MAX_GAMES:
            self._refuse(503, f"Up to {MAX_GAMES} games can be connected at once.")

    def _refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain")
        self.finish(reason)

    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self._listener.waiting[:] = [s for s in self._listener.waiting if s is not self.stream]
        self._listener.games.add(self)

    def on_close(self) -> None:
        self._listener.games.discard(self)

    async def on_message(self, message: str | bytes) -> None:
        if isinstance(message, str):
            self.close(_UNSUPPORTED_DATA, "Send each OSC packet as a binary message.")
            return
        self._listener.receive(message, self._reply)
        # Without this, a game that never pauses would keep the others from being read.
        await asyncio.sleep(0)

    def _reply(self, packets: Sequence[bytes]) -> None:
        # The loop is closed if the listener is.
        with suppress(RuntimeError):
            self._listener.loop.call_soon_threadsafe(self._write, packets)

    def _write(self, packets: Sequence[bytes]) -> None:
        """Send each packet, and drop the connection if its game has stopped reading them."""
        try:
            for packet in packets:
                self.write_message(packet, binary=True).add_done_callback(_ignore_failure)
        except (websocket.WebSocketClosedError, StreamBufferFullError):
            self.stream.close()


def _ignore_failure(sending: "asyncio.Future[Any]") -> None:
    """Read a write's error, which asyncio would otherwise log. It means that the game has gone."""
    if not sending.cancelled():
        sending.exception()


def _is_own_name(host: str) -> bool:
    """Return whether a Host header is one that a web page cannot get by rebinding its own name."""
    with suppress(ValueError):
        return bool(ipaddress.IPv4Address(host))
    return host == "localhost"


def _open_tcp_socket(host: str, port: int) -> socket.socket:
    """Return a TCP socket that listens on `host` and `port`, and never blocks."""
    check_port(port, 0)
    try:
        listening = socket.create_server((host, port))
    except OSError as error:
        why = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise InputError(f"The WebSocket cannot use port {port}: {why}.") from error
    listening.setblocking(False)
    return listening


def _own_token() -> str:
    """Return this user's token, which is kept so that the address stays the same.

    It is in a file that only this user can read, and not in a project, as projects are shared. If
    the file cannot be written, the token lasts only as long as the server.
    """
    file = user_data_path("body-language-workbench") / "websocket-token"
    with suppress(OSError, UnicodeError):
        if re.fullmatch(f"[0-9a-f]{{{2 * _TOKEN_BYTES}}}", kept := file.read_text("ascii")):
            return kept
    token = secrets.token_hex(_TOKEN_BYTES)
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        descriptor, fresh = tempfile.mkstemp(dir=file.parent)
        with os.fdopen(descriptor, "w") as out:
            out.write(token)
        Path(fresh).replace(file)
    return token
