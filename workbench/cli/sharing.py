"""Opens a server to the local network, with HTTPS and a token that every request must have."""

import hmac
import ipaddress
import logging
import os
import re
import secrets
import socket
import ssl
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import segno
from tornado import web
from tornado.httputil import HTTPServerRequest

from workbench.cli.certificate import own_certificate
from workbench.errors import InputError

_ALL_ADDRESSES = "0.0.0.0"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""A token's characters. They are easy to type in a headset, and none looks like another."""
_TOKEN_PAGE = """<!doctype html><meta name="viewport" content="width=device-width">
<title>Token needed</title><body style="font: 20px system-ui; margin: 15vh auto; max-width: 24em">
<form action="/"><p><label>Enter the token from the address that was printed.<b>{}</b><br><br>
<input name="token" autofocus autocapitalize="none" autocomplete="off" style="font: inherit">
</label><button style="font: inherit">Open</button></form>"""


@dataclass(frozen=True)
class SharingSettings:
    """The settings of a server that is shared with the local network.

    Attributes:
        host: The address to listen on.
        names: This machine's addresses, with the one that a headset most likely reaches first.
        token: The secret that visitors must give.
        certificate: The PEM file of the certificate.
        key: The PEM file of its private key, which may be the same file.
        generated: Whether the certificate is the workbench's own, self-signed one.
    """

    host: str
    names: tuple[str, ...]
    token: str
    certificate: Path
    key: Path
    generated: bool

    @classmethod
    def set_up(
        cls, host: str | None, certificate: str | None, key: str | None
    ) -> "SharingSettings":
        """Return the settings for these options, refusing any mistake before a server starts."""
        host = host or _ALL_ADDRESSES
        try:
            ipaddress.IPv4Address(host)
        except ValueError:
            raise InputError(
                f"--host takes one of this machine's IPv4 addresses (found {host!r})."
            ) from None
        names = tuple(_addresses() if host == _ALL_ADDRESSES else [host])
        if key and not certificate:
            raise InputError("--key goes with --cert. Give both, or neither.")
        file = Path(certificate) if certificate else own_certificate(names)
        share = cls(host, names, _token(), file, Path(key or file), generated=not certificate)
        share.context()
        return share

    def context(self) -> ssl.SSLContext:
        """Return the server's TLS context, or raise `InputError` if the files cannot be used."""
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        if missing := [file for file in (self.certificate, self.key) if not file.is_file()]:
            raise InputError(f"There is no file at {missing[0]}.")
        try:
            # With no password given, a locked key would prompt for one.
            context.load_cert_chain(self.certificate, self.key, password="")
        except OSError as error:
            raise InputError(
                f"{self.certificate} cannot be used. --cert and --key must be PEM files that "
                "belong together, and the key must have no password."
            ) from error
        return context

    def address(self, port: int, path: str) -> str:
        """Return the URL of `path` for visitors, with the token in it."""
        return f"https://{self.names[0]}:{port}/{path}?token={self.token}"

    def explain(self, address: str) -> None:
        """Print a URL as a QR code, with advice on how to reach it."""
        blocks = "utf" in (sys.stdout.encoding or "").lower()
        segno.make(address, micro=False).terminal(compact=blocks, border=2)
        if others := self.names[1:]:
            print(f"If a headset cannot reach {self.names[0]}, try {' or '.join(others)}.")
        if ipaddress.ip_address(self.names[0]).is_loopback:
            print("That address works on this machine only.")
        if self.generated:
            print(
                "The certificate is self-signed, so browsers warn. Choose Advanced, then Proceed."
            )
        print("Anyone with the token can open it, and in JupyterLab run code as you.")

    def guard(self, application: web.Application, port: int) -> None:
        """Make a Tornado application refuse every request that lacks the token.

        The check comes before any handler, because Jupyter's own token leaves its static files
        open. A token in the URL is remembered in a cookie.
        """
        cookie, find = f"workbench-{port}", application.find_handler
        set_cookie = f"{cookie}={self.token}; Path=/; Secure; HttpOnly; SameSite=Lax"

        def is_token(*given: str) -> bool:
            token = self.token.encode()
            return any(hmac.compare_digest(one.strip().encode(), token) for one in given)

        def has_token_in_url(request: HTTPServerRequest) -> bool:
            values = request.query_arguments.get("token", [])
            return is_token(*(value.decode("latin-1") for value in values))

        def find_handler(request: HTTPServerRequest, **options: Any) -> Any:
            kept = request.cookies[cookie].value if cookie in request.cookies else ""
            header = request.headers.get("Authorization", "").partition(" ")[2]
            if has_token_in_url(request) or is_token(kept, header):
                return find(request, **options)
            return application.get_handler_delegate(request, _TokenPrompt)

        class SetCookie(web.OutputTransform):
            def __init__(self, request: HTTPServerRequest) -> None:
                self._admitted = has_token_in_url(request)

            def transform_first_chunk(
                self, status: int, headers: Any, chunk: bytes, _: bool
            ) -> Any:
                if self._admitted:
                    headers.add("Set-Cookie", set_cookie)
                return status, headers, chunk

        application.find_handler = find_handler  # type: ignore[method-assign]
        application.add_transform(SetCookie)
        # A browser drops its first connections on seeing a self-signed certificate.
        logging.getLogger("tornado.general").addFilter(lambda r: "SSL Error" not in str(r.msg))
        logging.getLogger("tornado.access").setLevel(logging.ERROR)


@web.stream_request_body
class _TokenPrompt(web.RequestHandler):
    """A handler that answers with status 403 and a form for the token, before any body is read."""

    def check_xsrf_cookie(self) -> None:
        """Skip Tornado's XSRF check, so that a POST gets the same form as a GET."""

    def data_received(self, chunk: bytes) -> None:
        """Discard the request's body."""

    def prepare(self) -> None:
        self.set_status(403)
        wrong = "token" in self.request.query_arguments
        self.finish(_TOKEN_PAGE.format(" That one is not right." * wrong))


def _token() -> str:
    """Return the token in WORKBENCH_TOKEN, or else a new random one."""
    if given := os.environ.get("WORKBENCH_TOKEN"):
        if not re.fullmatch(r"[A-Za-z0-9_-]{12,200}", given):
            raise InputError("WORKBENCH_TOKEN must be 12 to 200 letters, digits or dashes.")
        return given
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4))


def _addresses() -> list[str]:
    """Return this machine's IPv4 addresses on networks, or else the loopback address.

    Those of home and office networks come first, as Docker and VPNs tend to use the other private
    ranges.
    """
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        one.address
        for name, own in psutil.net_if_addrs().items()
        for one in own
        if name in running and one.family == socket.AF_INET
    ]
    usable = [address for address in addresses if not address.startswith(("127.", "169.254."))]
    return sorted(usable, key=lambda a: (a[:8] != "192.168.", a[:3] != "10.")) or ["127.0.0.1"]
