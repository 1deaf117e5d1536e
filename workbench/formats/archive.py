"""Reads and writes zip files. A zip may be hostile, so it is checked before it is unpacked."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from workbench.errors import InputError, StorageError
from workbench.formats.files import size_and_limit
from workbench.formats.media import is_video

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_FILES = 20_000
MAX_RATIO = 200
"""The most that a zip may grow when unpacked, unless it stays under `_SMALL_BYTES`.

Logs grow about ten times.
"""
_SMALL_BYTES = 20_000_000


@contextmanager
def opened_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    """Open a zip that is within the limits, and turn its errors into plain messages.

    `zipfile` stops at the size that an entry declares, so the declared sizes can be trusted.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            _check_entries(path, archive.infolist())
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(
            f"{path.name} is damaged, or is not what its name says ({error})."
        ) from None
    except FileNotFoundError:
        raise StorageError(f"There is no file at {path}.") from None
    except OSError as error:
        raise StorageError(f"Could not unpack {path.name}: {error.strerror}.") from error


def unpack(path: Path, folder: Path, *, videos: bool = True) -> None:
    """Check the zip at `path`, and unpack its files into `folder`, with or without its `videos`."""
    with opened_zip(path) as archive:
        for entry in archive.infolist():
            if not entry.filename.endswith(("/", "\\")) and (
                videos or not is_video(entry.filename)
            ):
                target = path_inside(folder, entry.filename)
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as source, target.open("wb") as file:
                    shutil.copyfileobj(source, file)


def path_inside(folder: Path, name: str) -> Path:
    """Return the place in `folder` for an untrusted relative path. Refuse one that leaves it."""
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts or not path.parts or "\0" in name:
        raise InputError(f"The path {name!r} leads outside its folder, so it was refused.")
    return folder.joinpath(*path.parts)


def zip_bytes(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Return a zip of `files`, each of which is a name and its content."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files:
            archive.writestr(name, data)
    return packed.getvalue()


def check_unpacked_size(
    path: Path, size: int, small: int = _SMALL_BYTES, most: int = MAX_UNPACKED_BYTES
) -> None:
    """Refuse a compressed file that would unpack to too many bytes.

    Args:
        path: The compressed file.
        size: The number of bytes that it unpacks to.
        small: The size that is allowed however well the file is compressed.
        most: The size that is never exceeded.
    """
    limit = min(max(MAX_RATIO * path.stat().st_size, small), most)
    if size > limit:
        reason = " for a file of its size" if limit < most else ""
        raise InputError(f"{path.name} would unpack to {size_and_limit(size, limit)}{reason}.")


def _check_entries(path: Path, entries: list[zipfile.ZipInfo]) -> None:
    """Refuse a zip that is too large, encrypted, oddly compressed or has unsafe paths."""
    if len(entries) > MAX_FILES:
        raise InputError(f"{path.name} holds {len(entries):,} files. The limit is {MAX_FILES:,}.")
    # Videos hardly compress, so they do not count while they are in proportion to the zip itself.
    videos = sum(entry.file_size for entry in entries if is_video(entry.filename))
    allowance = min(videos, 2 * path.stat().st_size)
    check_unpacked_size(path, sum(entry.file_size for entry in entries) - allowance)
    for entry in entries:
        if entry.flag_bits & 1:
            raise InputError(f"{path.name} has a password. Unpack it yourself first.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path.name} is compressed in an unusual way. Unpack it first.")
        try:
            path_inside(Path(), (entry.filename.lstrip("./") and entry.filename) or "top")
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
