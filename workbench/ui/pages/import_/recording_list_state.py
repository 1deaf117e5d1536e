"""The state behind the Import page's list of the project's recordings."""

import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import traitlets

from workbench.errors import InputError, not_found
from workbench.progress import Progress, Update
from workbench.project.maintenance.packing import describe_missing
from workbench.project.project import Project
from workbench.ui.bridge.background import BackgroundTask
from workbench.ui.bridge.browser import synced
from workbench.ui.bridge.erasable import ErasableState

_ENDINGS = ("zip", "csv", "eaf", "project.zip")
_MOST_BYTES = 500_000_000


class RecordingListState(ErasableState):
    """An export is made in the background. When `ready` rises, the page fetches it.

    `caution` says what that export lacks.
    """

    exporting = synced(traitlets.Dict({"busy": False}))
    ready = synced(traitlets.Int())
    caution = synced(traitlets.Unicode())

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._made: list[bytes] = []
        self._errand = BackgroundTask(lambda state: self.set_trait("exporting", state))
        actions: dict[str, Callable[..., Any]] = {
            "rename": project.rename_recording,
            "describe": lambda recording, metadata: project.describe_recording(
                recording, **metadata
            ),
            "remove": project.remove_recordings,
            "removed": project.removed_recordings,
            "restore": project.restore_recording,
            "purge": project.purge_recordings,
            "participants": project.participants,
            "erase": lambda participant, dry_run: asdict(
                project.erase_participant(participant, dry_run=dry_run)
            ),
            "export": self._export,
            "fetch": self._fetch,
            "cancel": self._errand.cancel,
        }
        self.answer(actions)

    def close(self) -> None:
        if hasattr(self, "_errand"):
            self._errand.cancel()
        super().close()

    def discard(self) -> None:
        self._errand.reset()
        self._made.clear()

    def _fetch(self) -> bytes:
        if not self._made:
            raise InputError("That export is no longer kept. Export it again.")
        return self._made.pop()

    def _export(self, ending: str, recording: str | None) -> None:
        """A plain zip is of recordings, and tables are of labels."""
        if ending not in _ENDINGS:
            raise not_found("kind of export", ending, _ENDINGS)

        def work(progress: Progress) -> None:
            with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
                file, caution = Path(folder, f"export.{ending}"), ""
                if ending == "project.zip":
                    file = Path(folder, "project.zip")
                    missing = self._project.pack(file, progress=progress)
                    caution = describe_missing(self._project, missing)
                elif ending == "zip":
                    names = [recording] if recording else None
                    wanted = len(names or self._project.recordings)
                    if lost := wanted - self._project.export_recordings(
                        file, names, progress=progress
                    ):
                        caution = f"Damaged recordings that were left out: {lost}."
                else:
                    self._project.export_labels(file, recording=recording)
                if file.stat().st_size > _MOST_BYTES:
                    raise InputError(
                        "That is over the page's limit of 500 MB. Use a terminal for it."
                    )
                progress(Update("Finishing", 1))
                self._made[:], self.caution = [file.read_bytes()], caution
            self.ready += 1

        self._errand.start(work)
