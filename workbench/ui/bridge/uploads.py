"""Files that the browser uploads. They come in slices, as a message of over 10 MB would be lost."""

from pathlib import Path
from typing import Any

from IPython import get_ipython

from workbench.errors import InputError
from workbench.formats.archive import MAX_FILES, MAX_UNPACKED_BYTES, path_inside
from workbench.formats.files import check_free_space, size_and_limit
from workbench.project.project import Project
from workbench.project.storage.paths import trying_to
from workbench.project.storage.scratch import ScratchFolder
from workbench.ui.bridge.background import BackgroundTask
from workbench.ui.bridge.shared_state import ProjectState, request

_DISCARDED = "A participant was erased, so the dropped files were deleted. Drop them again."
# A recording with a file for each tracker is named after its folder. Loose files get this one.
_LOOSE_FOLDER = "recording"


class Uploads:
    """The files of one drop, in a temporary folder that is deleted with this object.

    Attributes:
        scratch: The temporary folder, which also has room for unpacking archives.
        folder: The folder inside it that holds the dropped files.
        files: The number of bytes that have arrived of each file.
    """

    def __init__(
        self, project: Project, sizes: list[int], most_bytes: int = MAX_UNPACKED_BYTES
    ) -> None:
        if len(sizes) > MAX_FILES:
            raise InputError(
                f"That is {len(sizes):,} files, and the limit is {MAX_FILES:,} at one time."
            )
        if sum(sizes) > most_bytes:
            raise InputError(f"That is {size_and_limit(sum(sizes), most_bytes)} at one time.")
        if sizes:
            with trying_to(f"find the free space at {project.path}"):
                check_free_space(project.path, sum(sizes))
        self._temporary = _scratch_folder(project) if sizes else None
        self.scratch = self._temporary.path if self._temporary else Path(_LOOSE_FOLDER)
        self.folder = self.scratch / "dropped" / _LOOSE_FOLDER
        self.files: dict[Path, int] = {}
        self._bytes_to_come = sum(sizes)

    def close(self) -> None:
        """Delete the files now."""
        if self._temporary:
            self._temporary.close()

    def receive(self, path: str, offset: int, data: bytes) -> None:
        """Append a slice to the file at the relative `path`, which must have `offset` bytes."""
        file = path_inside(self.folder, path)
        if (
            not self._temporary
            or offset != self.files.get(file, 0)
            or len(data) > self._bytes_to_come
        ):
            raise InputError(f"{path} did not arrive in order. Drop it again.")
        with trying_to(f"save {path}"):
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("ab") as opened:
                opened.write(data)
        self.files[file] = offset + len(data)
        self._bytes_to_come -= len(data)

    def dropped_paths(self) -> list[Path]:
        """Return the top-level files and folders, as they would be named on a command line."""
        tops = (self.folder / file.relative_to(self.folder).parts[0] for file in self.files)
        return sorted(set(tops))


class UploadState(ProjectState):
    """State that receives the files that `drop-zone.js` sends."""

    _most_upload_bytes = MAX_UNPACKED_BYTES

    def __init__(self, project: Project, **traits: Any) -> None:
        super().__init__(project, **traits)
        self._uploads = Uploads(project, [])
        self._cleanups += (lambda: self._uploads.close(),)

    @request("begin")
    def _begin_upload(self, sizes: list[int]) -> None:
        """Start a new drop, of files with these sizes in bytes."""
        self._uploads = Uploads(self._project, sizes, self._most_upload_bytes)

    @request("slice")
    def _receive_slice(self, path: str, offset: int, data: bytes = b"") -> None:
        self._uploads.receive(path, offset, data)

    def _discard_uploads(self, reading: BackgroundTask) -> None:
        """Delete the files after an erasure, and say so in the status of the task `reading`."""
        reading.reset(_DISCARDED if self._uploads.files else "")
        self._uploads.close()
        self._begin_upload([])


def _scratch_folder(project: Project) -> ScratchFolder:
    """Return a new temporary folder in the project, which is deleted when the kernel stops."""
    project._stores.database.check_writable()
    folder = ScratchFolder(project.path)
    # A kernel that has had worker processes is killed before Python's own exit hooks can run.
    if shell := get_ipython():
        close = folder.close
        shell.observe(lambda _: close(), "exit_now")
    return folder
