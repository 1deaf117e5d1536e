"""The Teach page."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.bridge.browser import linked, synced
from workbench.ui.pages.teach.teach_state import TeachState
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import SessionView


class Teach(SessionView):
    """Teaches a `character` body language by ratings. By default, the one taught last."""

    _teach_state = linked(TeachState)
    _viewport = linked(Viewport)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self,
        source: Project | Session,
        character: str | None = None,
        *,
        height: int | None = 700,
        **options: Any,
    ) -> None:
        traits = {"_teach_state": TeachState(lambda: self.session), "_viewport": Viewport()}
        super().__init__("pages/teach/page.js", source, options, _height=height, **traits)
        if character is not None:
            self._teach_state.choose(character)
