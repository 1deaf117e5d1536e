"""The Crowd page."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.bridge.browser import linked, synced
from workbench.ui.pages.crowd.crowd_state import CrowdState
from workbench.ui.state.session import Session, project_of
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import SessionView


class Crowd(SessionView):
    """Labels people in a crowd, weighs their cues, and shows whom the character would look at."""

    _crowd_state = linked(CrowdState)
    _viewport = linked(Viewport)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self, source: Project | Session, *, height: int | None = 700, **options: Any
    ) -> None:
        traits = {
            "_crowd_state": CrowdState(project_of(source), lambda: self.session),
            "_viewport": Viewport(),
        }
        super().__init__("pages/crowd/page.js", source, options, _height=height, **traits)
        self._crowd_state.find_a_crowd(keep_choice=bool(options))
