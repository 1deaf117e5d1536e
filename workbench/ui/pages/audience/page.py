"""The Audience page."""

from typing import Any

import traitlets

from workbench.characters.audience.run import VirtualAudience
from workbench.errors import InputError
from workbench.project.project import Project
from workbench.ui.bridge.browser import linked, synced
from workbench.ui.pages.audience.audience_state import AudienceState
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import SessionView


class Audience(SessionView):
    """A virtual audience to speak to, and its operator's controls. `run` is the one on show."""

    _audience_state = linked(AudienceState)
    _viewport = linked(Viewport)
    _height = synced(traitlets.Int(None, allow_none=True))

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
        traits = {
            "_audience_state": AudienceState(lambda: self.session, run),
            "_viewport": Viewport(),
        }
        super().__init__("pages/audience/page.js", source, options, _height=height, **traits)

    @property
    def run(self) -> VirtualAudience:
        return self._audience_state.live.audience
