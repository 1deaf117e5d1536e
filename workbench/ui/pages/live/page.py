"""The Live page."""

from typing import Any

from workbench.project.project import Project
from workbench.ui.bridge.traits import linked
from workbench.ui.pages.live.model_state import ModelState
from workbench.ui.pages.live.stream_state import StreamState
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import Page


class Live(Page):
    """A page to watch, label and record a stream of poses, tune triggers, and export a model.

    Args:
        source: A project, or a `Session` to share with other views.
        height: The height in pixels, or None to fill the window.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        Live(project)
    """

    _model_state = linked(ModelState)
    _stream_state = linked(StreamState)
    _stream_viewport = linked(Viewport)

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        session = self._use_session(source, options)
        models = ModelState(session)
        stream = StreamState(session, models.chosen_model)
        states = {"_model_state": models, "_stream_state": stream, "_stream_viewport": Viewport()}
        super().__init__("pages/live/page.js", session, height, **states)
        session._playback.share_world_with(stream.playback, session.project)
        stream.playback.level.add_viewport(self._stream_viewport)
