"""Ends the kernels of tabs that have gone without a word, and deletes their uploads."""

import time
from pathlib import Path
from typing import Any

from tornado.ioloop import PeriodicCallback

from workbench.project.capture.journalled_recording import FOLDER as CAPTURES
from workbench.project.storage.paths import files_in
from workbench.project.storage.scratch import remove_abandoned

_LOOK_MS = 5000
_GONE, _LOADING, _RECORDING = 30, 180, 300
"""Seconds allowed with no tab: usually; before the first; and while a headset may come back."""


class IdleKernelCuller:
    def __init__(self, kernels: Any, project: Path) -> None:
        self._kernels, self._project = kernels, project
        self._seen: dict[str, tuple[float, float]] = {}
        PeriodicCallback(self._look, _LOOK_MS).start()

    async def _look(self) -> None:
        remove_abandoned(self._project)
        now, recording = time.monotonic(), bool(files_in(self._project, CAPTURES, "*.notes"))
        self._seen = {
            kernel["id"]: (now, _GONE)
            if kernel["connections"]
            else self._seen.get(kernel["id"], (now, _LOADING))
            for kernel in self._kernels.list_kernels()
        }
        for key, (since, allowed) in self._seen.items():
            if now - since > (_RECORDING if recording else allowed) and key in self._kernels:
                await self._kernels.shutdown_kernel(key)
