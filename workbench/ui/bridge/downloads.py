"""Exports that are written in the background, and that the page then downloads."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import traitlets

from workbench.errors import InputError
from workbench.progress import Progress, Update
from workbench.project.project import Project
from workbench.ui.bridge.erasable import CancellableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import synced, task_status


class DownloadState(CancellableState):
    """State that keeps the files of its latest export in memory, for the page to fetch.

    Attributes:
        exporting: The progress of the export.
        ready: The number of finished exports. The page fetches the files when it rises.
        caution: A warning about the latest export, such as what it lacks.
    """

    exporting = task_status()
    ready = synced(traitlets.Int())
    caution = synced(traitlets.Unicode())
    _no_files_message = "That export is no longer kept. Export it again."

    def __init__(self, project: Project) -> None:
        super().__init__(project, DownloadState.exporting)
        self._files: list[bytes] = []

    def discard(self) -> None:
        """Cancel any export, and drop the files of the latest one."""
        self._task.reset()
        self._files = []

    def _start_export(self, write: Callable[[Path, Progress], tuple[list[Path], str]]) -> None:
        """Call `write` in the background with a temporary folder.

        It returns the files that it wrote there, and a caution or an empty string.
        """

        def work(progress: Progress) -> None:
            with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
                files, caution = write(Path(folder), progress)
                progress(Update("Finishing", 1))
                self._files, self.caution = [file.read_bytes() for file in files], caution
            self.ready += 1

        self._task.start(work)

    @request("fetch")
    def _fetch(self, file: int = 0) -> bytes:
        """Return the contents of the latest export's file with this index."""
        if not self._files:
            raise InputError(self._no_files_message)
        return self._files[file]
