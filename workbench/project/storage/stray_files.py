"""Works out which of a project's files its database points to, and which it does not."""

import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from workbench.project.storage.asset_store import ASSETS, select_assets
from workbench.project.storage.file_store import FileStore
from workbench.project.storage.schema import has_table

ABANDONED_SECONDS = 3600
"""The age at which a file with no row is abandoned. A newer one may belong to a running import or
training."""

_FOLDERS = ("recordings", "models", ASSETS)
_FILES = """SELECT 'recordings', file FROM recordings
UNION SELECT 'recordings', audio_file FROM recordings
UNION SELECT 'models', file FROM models UNION SELECT 'models', file FROM folds"""


def used_files(connection: sqlite3.Connection) -> list[Path]:
    """Return the files that have rows, as paths from the project's folder."""
    assets = dict.fromkeys((ASSETS, asset.file) for asset in select_assets(connection))
    rows = [*connection.execute(_FILES), *assets]
    return [Path(folder, Path(file).name) for folder, file in rows if file]


def files_being_erased(connection: sqlite3.Connection) -> list[Path]:
    """Return the files that an erasure has yet to delete, as paths from the project's folder."""
    if not has_table(connection, "erased_files"):
        return []
    rows = connection.execute("SELECT folder, file FROM erased_files")
    return [
        Path(folder if folder in _FOLDERS else "recordings", Path(file).name)
        for folder, file in rows
    ]


def stray_files(project: Path, connection: sqlite3.Connection, min_age: float) -> list[Path]:
    """Return the workbench's own files that have no row and are `min_age` seconds old or more."""
    used, strays = {*used_files(connection), *files_being_erased(connection)}, []
    for folder in _FOLDERS:
        for file in FileStore(project, folder).own_files():
            with suppress(FileNotFoundError):
                old = not min_age or time.time() - file.stat().st_mtime >= min_age
                if old and file.relative_to(project) not in used:
                    strays.append(file)
    return strays
