"""Reads and writes whole files, with plain errors and no half-written result."""

import contextlib
import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, BinaryIO

from workbench.errors import InputError, StorageError, number_text
from workbench.progress import Progress, Update

if TYPE_CHECKING:
    from filelock import BaseFileLock

PathLike = str | os.PathLike[str]
_PIECE_BYTES = 4_000_000


def read_bytes(path: PathLike, limit: int) -> bytes:
    """Return a file's content. A file over `limit` bytes is refused without being read."""
    path = Path(path)
    checked_size(path, limit)
    with _reading(path):
        return path.read_bytes()


def checked_size(path: Path, limit: int) -> int:
    """Return a file's size in bytes. Refuse one that is missing or is over `limit` bytes."""
    with _reading(path):
        size = path.stat().st_size
    if not path.is_file():
        raise InputError(f"{path} is not a file.")
    if size > limit:
        raise InputError(f"{path.name} is {size_and_limit(size, limit)}.")
    return size


def copy_in_pieces(source: BinaryIO, target: IO[bytes], task: str, progress: Progress) -> None:
    """Copy an open file without holding it in memory, and report the progress as `task`."""
    size = os.fstat(source.fileno()).st_size
    while piece := source.read(_PIECE_BYTES):
        target.write(piece)
        progress(Update(task, min(source.tell() / max(size, 1), 1)))


def check_free_space(folder: Path, size: int) -> None:
    """Refuse to start writing `size` bytes into a folder whose disk has no room for them."""
    if size > (free := shutil.disk_usage(folder).free):
        raise StorageError(
            f"That needs {size / 1e6:,.0f} MB, and the disk of {folder} has only "
            f"{free / 1e6:,.0f} MB free. Make some room and try again."
        )


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Turn an `OSError` in the block into a message about reading `path`."""
    try:
        yield
    except FileNotFoundError:
        raise StorageError(f"There is no file at {path}.") from None
    except OSError as error:
        raise StorageError(f"Could not read {path}: {error.strerror}.") from error


def size_and_limit(size: int, limit: int) -> str:
    """Return a phrase such as "20.4 MB, and the limit is 20 MB", for a size over its limit.

    Both are given in bytes, and are written precisely enough to differ.
    """
    for decimals in (0, 1):
        found, most = (f"{number_text(round(n / 1e6, decimals))} MB" for n in (size, limit))
        if found != most and limit >= 1e6:
            return f"{found}, and the limit is {most}"
    return f"{size:,} bytes, and the limit is {limit:,} bytes"


def check_output_path(path: PathLike, endings: Sequence[str]) -> None:
    """Refuse an output path that has none of the suffixes `endings`, or whose folder is missing."""
    path = Path(path)
    if path.suffix.lower() not in endings:
        raise InputError(f"Cannot write {path.name}: its name must end in {' or '.join(endings)}.")
    if not path.parent.is_dir():
        raise StorageError(f"Could not write {path}: there is no folder {path.parent}.")


def file_digest(path: Path) -> str:
    """Return the SHA-256 of a file's content, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextlib.contextmanager
def partial_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, for the block to fill and then rename to `path`."""
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield partial
    except OSError as error:
        raise StorageError(f"Could not write {path}: {error.strerror}.") from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def write_synced(path: Path, data: bytes) -> None:
    """Write `data`, and wait until it is on the disk."""
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` to `path` atomically, so that a crash leaves the old file or the new one.

    It is for the workbench's own files. Where the user names the path, use `write_output`.
    """
    with partial_file(path) as partial:
        write_synced(partial, data)
        partial.replace(path)


def copy_atomically(source: Path, path: Path, progress: Progress) -> None:
    """Copy a file of any size to `path`, which appears only once it is whole and on the disk."""
    with _reading(source):
        check_free_space(path.parent, source.stat().st_size)
        opened = source.open("rb")
    with opened, partial_file(path) as partial:
        with partial.open("wb") as file:
            copy_in_pieces(opened, file, f"Copying {source.name}", progress)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def take_lock(file: Path, seconds: float = 0) -> "BaseFileLock":
    """Lock `file` until the lock is released or the process ends, and return the lock.

    It raises `TimeoutError` if another holder still has the lock after `seconds`.
    """
    from filelock import FileLock

    lock = FileLock(file, timeout=seconds, thread_local=False)
    lock.acquire()
    return lock
