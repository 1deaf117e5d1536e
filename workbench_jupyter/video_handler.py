"""Answers a browser's range requests for a granted video."""

import asyncio
import re
from pathlib import Path

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import JupyterHandler
from tornado import web

from workbench_jupyter.grants import MEDIA_TYPES, granted_video

# The browser asks again for the rest. So the grant is checked often, and no file stays open.
_MOST_BYTES = 4_000_000


class VideoHandler(JupyterHandler):
    """A handler that serves part of a video to a user whom the server knows and who has a grant."""

    # Whoever may talk to a kernel can get a grant from it.
    auth_resource = "kernels"

    def set_default_headers(self) -> None:
        """Keep videos out of caches, and mark every answer so that the page knows the route."""
        super().set_default_headers()
        self.set_header("Cache-Control", "no-store")
        self.set_header("Cross-Origin-Resource-Policy", "same-origin")
        self.set_header("X-Workbench-Video", "1")

    def write_error(self, status_code: int, **details: object) -> None:
        """Answer with the status alone, since no person reads the answer."""
        self.finish()

    @web.authenticated
    @authorized
    async def head(self, secret: str) -> None:
        """Say whether the video can be had."""
        video = await self._video(secret)
        self.set_header("Content-Length", video.stat().st_size)

    @web.authenticated
    @authorized
    async def get(self, secret: str) -> None:
        """Send the start of the range that is asked for, as a browser's player always asks one."""
        video = await self._video(secret)
        try:
            size = video.stat().st_size
            if wanted := _byte_range(self.request.headers.get("Range", ""), size):
                data = await asyncio.to_thread(_read, video, wanted[:_MOST_BYTES])
        except OSError:
            raise web.HTTPError(404) from None
        self.set_status(206 if wanted else 416)
        part = f"{wanted.start}-{wanted.start + len(data) - 1}" if wanted else "*"
        self.set_header("Content-Range", f"bytes {part}/{size}")
        self.finish(data if wanted else None)

    async def _video(self, secret: str) -> Path:
        """Return the granted video and set its headers, or answer with status 404."""
        if not (video := await asyncio.to_thread(granted_video, secret)):
            raise web.HTTPError(404)
        self.set_header("Content-Type", MEDIA_TYPES[video.suffix])
        self.set_header("Accept-Ranges", "bytes")
        return video


def _byte_range(header: str, size: int) -> range:
    """Return the bytes of a file that a Range header names. It is empty if it names none."""
    if not (found := re.fullmatch(r"bytes=([0-9]{0,18})-([0-9]{0,18})", header)):
        return range(0)
    first, last = found.groups()
    if not first:
        return range(max(size - int(last or 0), 0), size)
    return range(int(first), min(int(last or size) + 1, size))


def _read(video: Path, wanted: range) -> bytes:
    with video.open("rb") as file:
        file.seek(wanted.start)
        return file.read(len(wanted))
