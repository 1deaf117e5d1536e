"""A folder of files that the database points to. No user's text ever becomes a file's name."""

import contextlib
import re
import uuid
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from workbench.errors import StorageError
from workbench.formats.files import write_whole
from workbench.project.storage.paths import files_in, project_path

_OWN_NAME = re.compile(r"\.?[0-9a-f]{32}(\.fold)?\.\w+")


class FileStore:
    """A file is written before its row and deleted after it, so a crash can only orphan one."""

    def __init__(self, project: Path, folder: str) -> None:
        self._project, self._name = project, folder
        self._folder = project / folder

    def path(self, name: str) -> Path:
        """Only the last part of `name` counts, whatever a stranger's database says."""
        return project_path(self._project, self._name, Path(name).name)

    def has(self, name: str) -> bool:
        try:
            return self.path(name).is_file()
        except (StorageError, ValueError):
            return False

    @contextlib.contextmanager
    def adding(
        self, in_use: Callable[[], Iterable[str | None]]
    ) -> Iterator[Callable[[bytes, str], str]]:
        """Gives a way to store bytes under a new name with a suffix. A failure takes them back.

        Ctrl+C may come just after their rows are committed, so those `in_use` are spared.
        """
        added: list[str] = []

        def add(data: bytes, suffix: str) -> str:
            try:
                project_path(self._project, self._name).mkdir(exist_ok=True)
            except OSError as error:
                raise StorageError(f"Could not make {self._folder}: {error.strerror}.") from error
            added.append(uuid.uuid4().hex + suffix)
            write_whole(self.path(added[-1]), data)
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
        found = files_in(self._project, self._name)
        return [file for file in found if _OWN_NAME.fullmatch(file.name)]

    def clear(self) -> None:
        """Remove our files, and then the folder unless someone has put others in it."""
        self.remove(file.name for file in self.own_files())
        with contextlib.suppress(OSError):
            self._folder.rmdir()

    def remove(self, names: Iterable[str | None]) -> None:
        for name in filter(None, names):
            with contextlib.suppress(OSError, ValueError, StorageError):
                self.path(name).unlink()
