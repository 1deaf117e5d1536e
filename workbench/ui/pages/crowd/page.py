"""The Crowd page."""

from typing import Any

from workbench.project.project import Project
from workbench.ui.bridge.traits import linked
from workbench.ui.pages.crowd.crowd_state import CrowdState
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import Page


class Crowd(Page):
    """A page to label who in a crowd wants to talk, and see whom the character looks at.

    On this page you also set how much each cue, such as distance, counts.

    Args:
        source: A project, or a `Session` to share with other views.
        height: The height in pixels, or None to fill the window.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        Crowd(project)
    """

    _crowd_state = linked(CrowdState)

    def __init__(
        self, source: Project | Session, *, height: int | None = 700, **options: Any
    ) -> None:
        session = self._use_session(source, options)
        super().__init__("pages/crowd/page.js", session, height, _crowd_state=CrowdState(session))
        if not options:
            self._crowd_state.select_a_crowd()
