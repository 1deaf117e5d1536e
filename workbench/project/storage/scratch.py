"""Makes and deletes the temporary folders that hold uploaded files.

The folders are inside the project, so that erasing a participant can find them.
"""

import shutil
import uuid
import weakref
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.formats.files import take_lock
from workbench.project.storage.paths import files_in, is_inside, project_path, trying_to

if TYPE_CHECKING:
    from filelock import BaseFileLock

FOLDER = "uploads"
_OWN_NAME = "[0-9a-f]" * 32


class ScratchFolder:
    """A temporary folder for uploads, which is deleted by `close`.

    If its process is killed first, `remove_abandoned` deletes it.
    """

    def __init__(self, project: Path) -> None:
        self.path = project_path(project, FOLDER) / uuid.uuid4().hex
        with trying_to(f"make {self.path}"):
            self.path.parent.mkdir(exist_ok=True)
            lock = take_lock(self.path.with_suffix(".lock"))
            self.close = weakref.finalize(self, _remove, self.path, lock)
            self.path.mkdir()


def remove_abandoned(project: Path) -> None:
    """Delete the temporary folders whose processes have ended."""
    for file in files_in(project, FOLDER, f"{_OWN_NAME}.lock"):
        with suppress(OSError):
            _remove(file.with_suffix(""), take_lock(file))


def remove_all(project: Path) -> list[Path]:
    """Delete every temporary folder, in use or not. Return those that could not be deleted."""
    if not is_inside(project, project / FOLDER):
        return []
    folders = list((project / FOLDER).glob(_OWN_NAME))
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
    return [folder for folder in folders if folder.exists()]


def _remove(folder: Path, lock: "BaseFileLock") -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
