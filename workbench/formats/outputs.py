"""Writes the files that a user asks for, and never destroys another file in doing so.

An output replaces only a file that the workbench wrote there and that nobody has changed since.
The user's cache folder has a checksum for each output. Without it, every old file is kept.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from platformdirs import user_cache_path

from workbench.errors import warn
from workbench.formats.files import file_digest, partial_file, write_synced


def write_output(path: Path, data: bytes, kept_ending: str = "") -> None:
    """Write `data` to a path that the user named, and keep any other file that is there.

    `kept_ending` is added to the name of such a file.
    """
    with output_file(path, kept_ending) as partial:
        write_synced(partial, data)


@contextmanager
def output_file(path: Path, kept_ending: str = "") -> Iterator[Path]:
    """Yield a temporary path to fill, which becomes `path` if the block raises nothing."""
    with partial_file(path) as partial:
        yield partial
        digest, record = file_digest(partial), _checksum_file(path)
        if path.is_file() and file_digest(path) not in (digest, _read_checksum(record)):
            keep_file(path, "was not an unchanged output of the workbench", kept_ending)
        partial.replace(path)
    with suppress(OSError):
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(digest)


def keep_file(path: Path, reason: str, ending: str = "") -> None:
    """Rename a file that an output is about to replace, and warn the user with the `reason`."""
    names = (path.with_name(f"{path.stem}.kept-{n}{path.suffix}{ending}") for n in count(1))
    kept = path.rename(next(name for name in names if not os.path.lexists(name)))
    warn(f"{path} was there already, and {reason}. It is kept as {kept.name}.")


def is_kept_copy(path: Path) -> bool:
    """Return whether `path` has the name that `keep_file` gives, such as `labels.kept-1.csv`."""
    return bool(re.search(r"\.kept-\d+$", path.stem))


def _checksum_file(path: Path) -> Path:
    """Return the cache file that holds the checksum of the output at `path`.

    Its name is a hash, because the path may name a participant.
    """
    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()
    return user_cache_path("body-language-workbench", appauthor=False) / "outputs" / name


def _read_checksum(record: Path) -> str | None:
    try:
        return record.read_text(errors="replace")
    except OSError:
        return None
