"""The state behind the Import page's list of the project's recordings."""

from pathlib import Path

from workbench.errors import InputError, not_found
from workbench.progress import Progress
from workbench.project.maintenance.erasing import Erasure
from workbench.project.maintenance.packing import describe_missing
from workbench.ui.bridge.downloads import DownloadState
from workbench.ui.bridge.shared_state import request

_ENDINGS = ("zip", "csv", "eaf", "project.zip")
_MOST_BYTES = 500_000_000


class RecordingListState(DownloadState):
    """State that renames, removes, restores and exports recordings, and erases participants."""

    @request("rename")
    def _rename(self, recording: str, name: str) -> None:
        self._project.rename_recording(recording, name)

    @request("describe")
    def _set_metadata(self, recording: str, metadata: dict[str, str | None]) -> None:
        self._project.set_recording_metadata(recording, **metadata)

    @request("remove")
    def _remove(self, recordings: list[str]) -> None:
        self._project.remove_recordings(recordings)

    @request("removed")
    def _list_removed(self) -> list[str]:
        return self._project.removed_recordings()

    @request("restore")
    def _restore(self, recording: str) -> str:
        return self._project.restore_recording(recording)

    @request("purge")
    def _purge(self, recordings: list[str]) -> None:
        self._project.purge_recordings(recordings)

    @request("participants")
    def _list_participants(self) -> list[str]:
        return self._project.participants()

    @request("erase")
    def _erase(self, participant: str, dry_run: bool) -> Erasure:
        return self._project.erase_participant(participant, dry_run=dry_run)

    @request("export")
    def _export(self, ending: str, recording: str | None) -> None:
        """Start exporting recordings (`zip`), labels (`csv`, `eaf`) or all (`project.zip`)."""
        if ending not in _ENDINGS:
            raise not_found("kind of export", ending, _ENDINGS)
        project = self._project

        def write(folder: Path, progress: Progress) -> tuple[list[Path], str]:
            file, caution = folder / f"export.{ending}", ""
            if ending == "project.zip":
                file = folder / ending
                caution = describe_missing(project._stores, project.pack(file, progress=progress))
            elif ending == "zip":
                names = [recording] if recording else None
                wanted = len(names or project.recordings)
                if lost := wanted - project.export_recordings(file, names, progress=progress):
                    caution = f"Damaged recordings that were left out: {lost}."
            else:
                project.export_labels(file, recording=recording)
            if file.stat().st_size > _MOST_BYTES:
                raise InputError(
                    "That is over the page's limit of 500 MB. Use the workbench command in a "
                    "terminal instead."
                )
            return [file], caution

        self._start_export(write)

    def _fetch(self, file: int = 0) -> bytes:
        """Return the exported file and forget it, because it may be very large."""
        contents, self._files = super()._fetch(file), []
        return contents
