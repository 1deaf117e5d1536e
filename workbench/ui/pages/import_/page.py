"""The Import page."""

from typing import Any

from workbench.project.project import Project
from workbench.ui.bridge.traits import linked
from workbench.ui.pages.import_.avatar_import_state import AvatarImportState
from workbench.ui.pages.import_.label_import_state import LabelImportState
from workbench.ui.pages.import_.level_import_state import LevelImportState
from workbench.ui.pages.import_.log_import_state import LogImportState
from workbench.ui.pages.import_.recording_list_state import RecordingListState
from workbench.ui.pages.import_.video_import_state import VideoImportState
from workbench.ui.pages.import_.zone_import_state import ZoneImportState
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import Page


class Import(Page):
    """A page that imports logs, labels, levels, avatars and videos, and manages recordings.

    Args:
        source: A project, or a `Session` to share with other views.
        height: The height in pixels, or None to fill the window.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        Import(project)
    """

    _logs = linked(LogImportState)
    _labels = linked(LabelImportState)
    _level = linked(LevelImportState)
    _avatar = linked(AvatarImportState)
    _video = linked(VideoImportState)
    _zones = linked(ZoneImportState)
    _recording_list_state = linked(RecordingListState)
    _shows_recording = False

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        session = self._use_session(source, options)
        states = {
            "_logs": LogImportState(session.project),
            "_labels": LabelImportState(session.project),
            "_level": LevelImportState(session),
            "_avatar": AvatarImportState(session),
            "_video": VideoImportState(session),
            "_zones": ZoneImportState(session),
            "_recording_list_state": RecordingListState(session.project),
        }
        super().__init__("pages/import/page.js", session, height, **states)
        session._playback.share_world_with(self._logs.playback, session.project)
        self._logs.playback.level.add_viewport(self._viewport)
