"""Files from the browser, which come in slices: a message of over 10 MB would be lost."""

from pathlib import Path

from IPython import get_ipython

from workbench.errors import InputError, StorageError
from workbench.formats.archive import MAX_FILES, MAX_UNPACKED_BYTES, inside
from workbench.project.project import Project
from workbench.project.storage.scratch import ScratchFolder

DISCARDED = "A participant was erased, so the dropped files were deleted. Drop them again."
_LOOSE = "recording"
"""Files for each tracker are named after their folder, which loose ones lack."""


class Uploads:
    """One drop of files, in a temporary folder that goes with this object."""

    def __init__(self, project: Project, sizes: list[int]) -> None:
        if len(sizes) > MAX_FILES or sum(sizes) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"That is {sum(sizes) / 1e6:,.0f} MB in {len(sizes):,} files. The limit at one "
                f"time is {MAX_UNPACKED_BYTES / 1e6:,.0f} MB in {MAX_FILES:,}."
            )
        self._own = _scratch_folder(project) if sizes else None
        self.scratch = self._own.path if self._own else Path(_LOOSE)
        self.folder = self.scratch / "dropped" / _LOOSE
        self.files: dict[Path, int] = {}
        self._to_come = sum(sizes)

    def close(self) -> None:
        if self._own:
            self._own.close()

    def receive(self, path: str, offset: int, data: bytes = b"") -> None:
        file = inside(self.folder, path)
        if not self._own or offset != self.files.get(file, 0) or len(data) > self._to_come:
            raise InputError(f"{path} did not arrive in order. Drop it again.")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("ab") as opened:
                opened.write(data)
        except OSError as error:
            raise StorageError(f"Could not take in {path}: {error.strerror}.") from error
        self.files[file] = offset + len(data)
        self._to_come -= len(data)

    def given(self) -> list[Path]:
        """The files and folders that were dropped, as they would be named on a command line."""
        tops = (self.folder / file.relative_to(self.folder).parts[0] for file in self.files)
        return sorted(set(tops))


def _scratch_folder(project: Project) -> ScratchFolder:
    project._database.check_writable()
    folder = ScratchFolder(project.path)
    # A kernel that has had worker processes is killed before Python's own exit hooks can run.
    if shell := get_ipython():
        close = folder.close
        shell.observe(lambda _: close(), "exit_now")
    return folder
