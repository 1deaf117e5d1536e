"""The Live page."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.browser import linked, synced
from workbench.ui.receiver import Receiver
from workbench.ui.session import Session, project_of
from workbench.ui.shipper import Shipper
from workbench.ui.stage import Stage
from workbench.ui.views import SessionView


class Live(SessionView):
    """Watches, labels and records a stream of poses; tunes triggers; and exports a model."""

    _shipper = linked(Shipper)
    _receiver = linked(Receiver)
    _stage = linked(Stage)
    _stream_stage = linked(Stage)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        project = project_of(source)
        shipper = Shipper(project, lambda: self.session)
        receiver = Receiver(project, lambda: self.session, shipper.model)
        traits = {"_shipper": shipper, "_receiver": receiver}
        stages = {"_stage": Stage(), "_stream_stage": Stage()}
        super().__init__("live.js", source, options, _height=height, **traits, **stages)
