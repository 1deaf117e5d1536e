"""The Record page."""

from typing import Any

from workbench.project.project import Project
from workbench.ui.bridge.traits import linked
from workbench.ui.pages.record.record_state import RecordState
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import Page


class Record(Page):
    """A page that records a participant in a 3D scene, using a headset or a mouse and keyboard.

    Args:
        source: A project, or a `Session` to share with other views.
        height: The height in pixels, or None to fill the window.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        Record(project)
    """

    _record_state = linked(RecordState)
    _shows_recording = False

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        session = self._use_session(source, options)
        state = RecordState(session.project)
        super().__init__("pages/record/page.js", session, height, _record_state=state)
