"""Ends the kernels of tabs that closed without ending them, and deletes their uploads."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tornado.ioloop import PeriodicCallback

from workbench.project.capture.journalled_recording import FOLDER as CAPTURES
from workbench.project.storage.paths import files_in
from workbench.project.storage.scratch import remove_abandoned

_CHECK_MS = 5000
_IDLE_SECONDS, _LOADING_SECONDS, _RECORDING_SECONDS = 30, 180, 300
"""How long a kernel may have no tab: usually, before its first tab has connected, and during a
recording, when a headset may reconnect."""


class IdleKernelCuller:
    """A periodic check on the server's event loop, which ends kernels that have no tab.

    `projects` returns the folders of the projects that the server's kernels may have open.
    """

    def __init__(self, kernels: Any, projects: Callable[[], list[Path]]) -> None:
        self._kernels, self._projects = kernels, projects
        self._seen: dict[str, tuple[float, float]] = {}
        PeriodicCallback(self._cull, _CHECK_MS).start()

    async def _cull(self) -> None:
        now, projects = time.monotonic(), self._projects()
        for project in projects:
            remove_abandoned(project)
        recording = any(files_in(project, CAPTURES, "*.notes") for project in projects)
        self._seen = {
            kernel["id"]: (now, _IDLE_SECONDS)
            if kernel["connections"]
            else self._seen.get(kernel["id"], (now, _LOADING_SECONDS))
            for kernel in self._kernels.list_kernels()
        }
        for key, (since, allowed) in self._seen.items():
            limit = _RECORDING_SECONDS if recording else allowed
            if now - since > limit and key in self._kernels:
                await self._kernels.shutdown_kernel(key)
