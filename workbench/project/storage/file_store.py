"""Stores the files that database rows point to, such as poses and model weights."""

import contextlib
import re
import uuid
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from workbench.errors import StorageError
from workbench.formats.files import copy_atomically, write_atomically
from workbench.progress import Progress, silent
from workbench.project.storage.paths import files_in, project_path, trying_to

StoreFile = Callable[[bytes | Path, str], str]
_OWN_NAME = re.compile(r"\.?[0-9a-f]{32}(\.fold)?\.\w+")


class FileStore:
    """One of the project's folders of files, such as `recordings` or `models`.

    Files get random names, so no user's text ever becomes a file's name. A file is written before
    its row and deleted after it, so a crash can leave a file with no row, but never a row with no
    file.
    """

    def __init__(self, project: Path, folder: str) -> None:
        self._project, self._name = project, folder
        self._folder = project / folder

    def path(self, name: str) -> Path:
        """Return the path of a stored file.

        Only the last part of `name` is used, because it may come from a stranger's database.
        """
        return project_path(self._project, self._name, Path(name).name)

    def has(self, name: str) -> bool:
        """Return whether a file of this name exists and is inside the project."""
        try:
            return self.path(name).is_file()
        except (StorageError, ValueError):
            return False

    @contextlib.contextmanager
    def adding(
        self, in_use: Callable[[], Iterable[str | None]], progress: Progress = silent
    ) -> Iterator[StoreFile]:
        """Yield a function that stores bytes, given a suffix, and returns the new file's name.

        Given a path in place of bytes, it copies that file in pieces, and reports to `progress`.
        If the block fails, the new files are deleted. Ctrl+C may come just after their rows were
        committed, so in that case the files that `in_use` returns are kept.
        """
        added: list[str] = []

        def add(data: bytes | Path, suffix: str) -> str:
            with trying_to(f"make {self._folder}"):
                project_path(self._project, self._name).mkdir(exist_ok=True)
            added.append(uuid.uuid4().hex + suffix)
            if isinstance(data, Path):
                copy_atomically(data, self.path(added[-1]), progress)
            else:
                write_atomically(self.path(added[-1]), data)
            return added[-1]

        try:
            yield add
        except Exception:
            self.remove(added)
            raise
        except KeyboardInterrupt:
            self.remove(set(added).difference(in_use()))
            raise

    def own_files(self) -> list[Path]:
        """Return the files that the workbench named, leaving out any that a user put there."""
        files = files_in(self._project, self._name)
        return [file for file in files if _OWN_NAME.fullmatch(file.name)]

    def clear(self) -> None:
        """Delete the workbench's files, and then the folder if nothing else is in it."""
        self.remove(file.name for file in self.own_files())
        with contextlib.suppress(OSError):
            self._folder.rmdir()

    def remove(self, names: Iterable[str | None]) -> None:
        """Delete the named files, skipping any that cannot be deleted."""
        for name in filter(None, names):
            with contextlib.suppress(OSError, ValueError, StorageError):
                self.path(name).unlink()
