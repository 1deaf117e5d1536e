"""The Teach page."""

from typing import Any

from workbench.project.project import Project
from workbench.ui.bridge.traits import linked
from workbench.ui.pages.teach.teach_state import TeachState
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import Page


class Teach(Page):
    """A page on which you teach a character body language by rating what it does.

    Args:
        source: A project, or a `Session` to share with other views.
        character: The name of the character. By default it is the one that was taught last.
        height: The height in pixels, or None to fill the window.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        Teach(project, "waiter")
    """

    _teach_state = linked(TeachState)
    _shows_recording = False

    def __init__(
        self,
        source: Project | Session,
        character: str | None = None,
        *,
        height: int | None = 700,
        **options: Any,
    ) -> None:
        session = self._use_session(source, options)
        super().__init__("pages/teach/page.js", session, height, _teach_state=TeachState(session))
        if character is not None:
            self._teach_state.open_character(character)
