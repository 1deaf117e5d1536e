"""The state of the Import page's Video tab."""

from typing import TypedDict

from workbench.errors import InputError
from workbench.formats.media import MAX_VIDEO_BYTES
from workbench.progress import Progress
from workbench.ui.bridge.erasable import CancellableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import from_attributes, linked, task_status
from workbench.ui.bridge.uploads import UploadState
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport


class ListedVideo(TypedDict):
    """The fields of a `Video` that the tab shows."""

    name: str
    size: int
    codec: str
    duration: float
    rate: float
    notes: list[str]


class VideoImportState(CancellableState, UploadState):
    """State that adds videos, one upload at a time, and lines up videos and sounds.

    Attributes:
        adding: The progress of copying an uploaded video into the project.
    """

    adding = task_status()
    viewport = linked(Viewport)
    _most_upload_bytes = MAX_VIDEO_BYTES

    def __init__(self, session: Session) -> None:
        super().__init__(session.project, VideoImportState.adding, viewport=Viewport())
        self._cleanups += (self.viewport.close,)
        session._playback.level.add_viewport(self.viewport)

    def discard(self) -> None:
        """Cancel any copying, and delete the uploaded file."""
        self._task.cancel()
        self._drop_upload()

    @request("videos")
    def _list_videos(self) -> dict[str, ListedVideo]:
        videos = self._project.videos.items()
        return {recording: from_attributes(ListedVideo, video) for recording, video in videos}

    @request("add")
    def _add(self, recording: str) -> None:
        """Start giving a recording the file that was uploaded."""
        uploads = self._uploads
        if len(uploads.files) != 1:
            raise InputError("The video did not arrive. Drop it again.")
        [file] = uploads.files

        def work(progress: Progress) -> None:
            try:
                self._project.set_video(recording, file, progress=progress)
            finally:
                uploads.close()

        self._task.start(work)

    @request("drop upload")
    def _drop_upload(self) -> None:
        """Delete what has arrived of an upload that will not be finished."""
        self._uploads.close()
        self._begin_upload([])

    @request("remove")
    def _remove(self, recording: str) -> None:
        self._project.remove_video(recording)

    @request("video offset")
    def _set_video_offset(self, recording: str, offset: float) -> None:
        self._project.set_video_offset(recording, offset)

    @request("sound offset")
    def _set_sound_offset(self, recording: str, offset: float) -> None:
        self._project.set_sound_offset(recording, offset)
