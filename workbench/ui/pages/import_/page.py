"""The Import page."""

from typing import Any

from workbench.project.project import Project
from workbench.ui.bridge.traits import linked
from workbench.ui.pages.import_.label_import_state import LabelImportState
from workbench.ui.pages.import_.log_import_state import LogImportState
from workbench.ui.pages.import_.recording_list_state import RecordingListState
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import Page


class Import(Page):
    """A page that imports dropped logs and labels, and renames, removes and exports recordings.

    Args:
        source: A project, or a `Session` to share with other views.
        height: The height in pixels, or None to fill the window.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        Import(project)
    """

    _logs = linked(LogImportState)
    _labels = linked(LabelImportState)
    _recording_list_state = linked(RecordingListState)

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        session = self._use_session(source, options)
        states = {
            "_logs": LogImportState(session.project),
            "_labels": LabelImportState(session.project),
            "_recording_list_state": RecordingListState(session.project),
        }
        super().__init__("pages/import/page.js", session, height, **states)
