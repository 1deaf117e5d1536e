"""The labelling page."""

from typing import Any

from workbench.project.project import Project
from workbench.ui.pictures.stills import timeline_still
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import Page


class Studio(Page):
    """The whole labelling page: the recordings, the replay, the timeline and the Train panel.

    Args:
        source: A project, or a `Session` to share with other views.
        height: The height in pixels, or None to fill the window.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Attributes:
        scene: The pythreejs scene of the replay, to which you can add objects of your own.

    Example:
        Studio(project, recording="P01_S2", attitude="engagement")
    """

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        super().__init__("pages/label/page.js", self._use_session(source, options), height)
        self.scene = self._viewport.scene

    def _still(self) -> dict[str, str]:
        # A page that fills the window may start in blind mode, so it shows nothing beforehand.
        return timeline_still(self.session._playback, self.session) if self._height else {}
