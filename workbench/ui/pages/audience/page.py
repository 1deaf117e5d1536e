"""The Audience page."""

from typing import Any

from workbench.characters.audience.run import VirtualAudience
from workbench.errors import InputError
from workbench.project.project import Project
from workbench.ui.bridge.traits import linked
from workbench.ui.pages.audience.audience_state import AudienceState
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import Page


class Audience(Page):
    """A page with a virtual audience to speak to, and controls for the audience's behaviour.

    Args:
        source: A project, or a `Session` to share with other views.
        run: The `VirtualAudience` to show. The default is a new, neutral audience.
        height: The height in pixels, or None to fill the window.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        Audience(project, VirtualAudience("bored", 12))
    """

    _audience_state = linked(AudienceState)
    _shows_recording = False

    def __init__(
        self,
        source: Project | Session,
        run: VirtualAudience | None = None,
        *,
        height: int | None = 700,
        **options: Any,
    ) -> None:
        if not isinstance(run, VirtualAudience | None):
            raise InputError(f'Give a run such as VirtualAudience("bored") (found {run!r:.60}).')
        session = self._use_session(source, options)
        state = AudienceState(session.project, run or VirtualAudience())
        super().__init__("pages/audience/page.js", session, height, _audience_state=state)

    @property
    def run(self) -> VirtualAudience:
        """The `VirtualAudience` that is shown. Restarting it on the page makes a new object."""
        return self._audience_state.live.audience
