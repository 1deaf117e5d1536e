"""The Record page."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.bridge.browser import linked, synced
from workbench.ui.pages.record.record_state import RecordState
from workbench.ui.state.session import Session, project_of
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import SessionView


class Record(SessionView):
    """Takes a participant through a scenario, in a headset or with mouse and keyboard."""

    _record_state = linked(RecordState)
    _viewport = linked(Viewport)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        traits = {"_record_state": RecordState(project_of(source)), "_viewport": Viewport()}
        super().__init__("pages/record/page.js", source, options, _height=height, **traits)
