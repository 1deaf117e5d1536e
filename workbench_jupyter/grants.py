"""The grants by which a kernel lets its server stream a video.

A grant is a file in Jupyter's runtime folder, which only the user can read. It is named after the
hash of a random secret, which is in the video's address. It holds for as long as the kernel has
its lock, and the project still lists the video.
"""

import hashlib
import json
import os
import secrets
import shutil
import sqlite3
import threading
import weakref
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

ROUTE = "workbench/video"
MEDIA_TYPES = {".mp4": "video/mp4", ".webm": "video/webm"}
_LOCK = "kernel.lock"
# A thread that tries a lock holds it for a moment, which another would take for the kernel.
_trying = threading.Lock()


class VideoGrants:
    """A kernel's grants. They end on `close`, or when the process does."""

    def __init__(self) -> None:
        top = _top_folder()
        top.mkdir(mode=0o700, parents=True, exist_ok=True)
        for lock_file in top.glob(f"*/{_LOCK}"):
            if not _is_held(lock_file):
                shutil.rmtree(lock_file.parent, ignore_errors=True)
        self._folder = top / secrets.token_hex(16)
        self._folder.mkdir(mode=0o700)
        lock = _lock(self._folder / _LOCK)
        lock.acquire(timeout=5)
        self.close = weakref.finalize(self, _end, self._folder, lock)
        self._secrets: dict[Path, str] = {}

    def address_of(self, video: Path) -> str:
        """Grant a video in a project's `assets`, and return its address from the server's base."""
        if video not in self._secrets:
            secret = self._folder.name + secrets.token_hex(16)
            _grant_file(secret).write_text(json.dumps(str(video)))
            self._secrets[video] = secret
        return f"{ROUTE}/{self._secrets[video]}"


def granted_video(secret: str) -> Path | None:
    """Return the video that a secret of hexadecimal digits gives, or None if it gives none now."""
    with suppress(OSError, ValueError, TypeError, sqlite3.Error):
        grant = _grant_file(secret)
        video = Path(json.loads(grant.read_text()))
        project = video.parent.parent
        is_own = Path(os.path.realpath(video)).is_relative_to(os.path.realpath(project))
        is_video = video.suffix in MEDIA_TYPES and video.is_file()
        if is_own and is_video and _is_held(grant.with_name(_LOCK)) and _lists(project, video):
            return video
    return None


def _lists(project: Path, video: Path) -> bool:
    """Return whether a project still has a video's row. An erasure deletes that before the file."""
    if not (database := project / "project.sqlite").is_file():
        return False
    with closing(sqlite3.connect(database, timeout=20)) as connection:
        connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA query_only = ON")
        query = "SELECT 1 FROM assets WHERE kind = 'video' AND file = ?"
        return bool(connection.execute(query, (video.name,)).fetchall())


def _top_folder() -> Path:
    from jupyter_core.paths import jupyter_runtime_dir

    return Path(jupyter_runtime_dir(), "workbench-videos")


def _grant_file(secret: str) -> Path:
    """Return a grant's path. The first half of its secret names the kernel's folder."""
    return _top_folder() / secret[:32] / hashlib.sha256(secret.encode()).hexdigest()


def _lock(file: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(file, timeout=0, thread_local=False)


def _is_held(file: Path) -> bool:
    try:
        with _trying, _lock(file):
            return False
    except TimeoutError:
        return True


def _end(folder: Path, lock: "BaseFileLock") -> None:
    lock.release()
    shutil.rmtree(folder, ignore_errors=True)
