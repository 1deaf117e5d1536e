"""The Import page."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.bridge.browser import linked, synced
from workbench.ui.pages.import_.label_import_state import LabelImportState
from workbench.ui.pages.import_.log_import_state import LogImportState
from workbench.ui.pages.import_.recording_list_state import RecordingListState
from workbench.ui.state.session import Session, project_of
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import SessionView


class Import(SessionView):
    """Takes in dropped logs and labels, and renames, removes and exports recordings."""

    _logs = linked(LogImportState)
    _labels = linked(LabelImportState)
    _recording_list_state = linked(RecordingListState)
    _viewport = linked(Viewport)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        project = project_of(source)
        traits = {
            "_logs": LogImportState(project),
            "_labels": LabelImportState(project),
            "_recording_list_state": RecordingListState(project),
            "_viewport": Viewport(),
        }
        super().__init__("pages/import/page.js", source, options, _height=height, **traits)
