"""Finds a project's folder, or makes one in a way that a crash never leaves half a project."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from pathlib import Path

from workbench.errors import InputError, StorageError, quote_path
from workbench.project.storage.backups import backup_files
from workbench.project.storage.database import FILE_NAME, Database
from workbench.project.storage.file_store import FileStore
from workbench.project.storage.paths import project_path, trying_to

DEFAULT_RATE = 10.0
MAX_RATE = 120
_UNFINISHED = ".unfinished.sqlite"


def open_database(folder: Path, read_only: bool = False) -> Database:
    """Return a project's database, after quick checks of its format and for damage."""
    database = database_in(folder, read_only)
    database.check_format()
    database.check_json()
    return database


def is_project(folder: Path) -> bool:
    """Return whether a folder has a project's database or, failing that, its backups."""
    return (folder / FILE_NAME).exists() or bool(backup_files(folder))


def database_in(folder: Path, read_only: bool = False) -> Database:
    """Return a project's database, which may be damaged or missing."""
    if folder.is_file():
        first = "Unzip it, and give" if folder.suffix == ".zip" else "Give"
        raise StorageError(f"{folder} is a file. {first} the project's folder.")
    if not is_project(folder):
        raise StorageError(
            f"There is no project at {folder}. Make one with: workbench new {quote_path(folder)}"
        )
    for ending in ("-journal", "-wal", "-shm"):
        project_path(folder, FILE_NAME + ending)
    return Database(project_path(folder, FILE_NAME), read_only)


@contextmanager
def new_database(folder: Path, rate: float) -> Iterator[Database]:
    """Yield a new database to fill, for a project whose models run at `rate` Hz.

    The folder becomes a project only if the block ends without an error.
    """
    if not isinstance(rate, Real) or not 0.01 <= rate <= MAX_RATE:
        raise InputError(f"The rate must be 0.01 to {MAX_RATE} frames a second (found {rate!r}).")
    if is_project(folder):
        raise InputError(f"There already is a project at {folder}.")
    with trying_to(f"make a project at {folder}"):
        if (folder / _UNFINISHED).exists():
            FileStore(folder, "recordings").clear()
            for leftover in folder.glob(f"{_UNFINISHED}*"):
                leftover.unlink()
        folder.mkdir(parents=True, exist_ok=True)
        if any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise InputError(f"{folder} has other files in it. Give a project a folder of its own.")
        database = Database(folder / _UNFINISHED)
        database.create(float(rate))
        yield database
        database.file.rename(folder / FILE_NAME)
