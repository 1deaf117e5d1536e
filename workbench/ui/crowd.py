"""The Crowd page."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.browser import linked, synced
from workbench.ui.director import Director
from workbench.ui.session import Session, project_of
from workbench.ui.stage import Stage
from workbench.ui.views import SessionView


class Crowd(SessionView):
    """Labels people in a crowd, weighs their cues, and shows whom the character would look at."""

    _director = linked(Director)
    _stage = linked(Stage)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self, source: Project | Session, *, height: int | None = 700, **options: Any
    ) -> None:
        traits = {
            "_director": Director(project_of(source), lambda: self.session),
            "_stage": Stage(),
        }
        super().__init__("crowd.js", source, options, _height=height, **traits)
        self._director.find_a_crowd(keep_choice=bool(options))
