"""The Record page."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.browser import linked, synced
from workbench.ui.runner import Runner
from workbench.ui.session import Session, project_of
from workbench.ui.stage import Stage
from workbench.ui.views import SessionView


class Record(SessionView):
    """Takes a participant through a scenario, in a headset or with mouse and keyboard."""

    _runner = linked(Runner)
    _stage = linked(Stage)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        traits = {"_runner": Runner(project_of(source)), "_stage": Stage()}
        super().__init__("record.js", source, options, _height=height, **traits)
