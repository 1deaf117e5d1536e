"""Opens UDP sockets and reads addresses, with errors that a user can act on."""

import errno
import socket
from contextlib import suppress

from workbench.errors import InputError

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 39539
"""This is the usual port of the Virtual Motion Capture (VMC) protocol."""
LARGEST_PACKET = 65_535
_BUFFER_BYTES = 1 << 20


def open_socket(host: str, port: int) -> socket.socket:
    """Return a UDP socket on `host` and `port` that never blocks. Port 0 takes any free port."""
    check_port(port, 0)
    listening = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    with suppress(OSError):
        listening.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
    try:
        listening.bind((host or LOOPBACK, port))
    except (OSError, TypeError, UnicodeError) as error:
        listening.close()
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another tab, server or user. "
                "Choose another port."
            ) from None
        raise InputError(f"Could not listen on {host}:{port} ({error}).") from error
    listening.setblocking(False)
    return listening


def destination(text: str | int) -> tuple[str, int]:
    """Return the IP address and the port for `HOST:PORT`, or for a port on this machine."""
    host, _, port = str(text).rpartition(":")
    if not (port.isascii() and port.isdigit() and len(port) < 9):
        raise InputError(f"Give an address as HOST:PORT, or a port alone (found {text!r}).")
    check_port(int(port), 1)
    try:
        return socket.gethostbyname(host or LOOPBACK), int(port)
    except (OSError, UnicodeError):
        raise InputError(f"There is no machine called {host!r}.") from None


def check_port(port: object, least: int) -> None:
    """Raise an `InputError` unless `port` is a whole number from `least` to 65535."""
    if not isinstance(port, int) or not least <= port <= 65535:
        raise InputError(f"A port is a whole number from 1 to 65535 (found {port!r}).")
