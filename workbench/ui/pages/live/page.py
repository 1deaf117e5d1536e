"""The Live page."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.bridge.browser import linked, synced
from workbench.ui.pages.live.export_state import ExportState
from workbench.ui.pages.live.stream_state import StreamState
from workbench.ui.state.session import Session, project_of
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import SessionView


class Live(SessionView):
    """Watches, labels and records a stream of poses; tunes triggers; and exports a model."""

    _export_state = linked(ExportState)
    _stream_state = linked(StreamState)
    _viewport = linked(Viewport)
    _stream_viewport = linked(Viewport)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        project = project_of(source)
        shipper = ExportState(project, lambda: self.session)
        receiver = StreamState(project, lambda: self.session, shipper.model)
        traits = {"_export_state": shipper, "_stream_state": receiver}
        stages = {"_viewport": Viewport(), "_stream_viewport": Viewport()}
        super().__init__("pages/live/page.js", source, options, _height=height, **traits, **stages)
