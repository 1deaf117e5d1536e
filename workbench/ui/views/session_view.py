"""The base classes of all views and pages that show a `Session`."""

import inspect
import uuid
from typing import Any

import traitlets
from IPython.display import display
from ipywidgets import Layout

from workbench.errors import InputError, not_found
from workbench.project.project import Project
from workbench.ui.bridge.browser import View
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.bridge.shared_state import SharedState
from workbench.ui.bridge.traits import linked, synced
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport

_OPTIONS = list(inspect.signature(Session.__init__).parameters)[2:]
_SESSION_TRAITS = ("recording", "attitude", "actor", "annotator", "model", "recipe", "features")


class SessionView(View):
    """A view of a session, which is either its own or shared with other views.

    Attributes:
        session: The `Session` that it shows.
    """

    session = linked(Session)
    _owned: tuple[SharedState, ...] = ()
    _own_layout: Layout | None = None
    _has_users_layout = False

    def __init__(self, module: str, session: Session | None, **traits: Any) -> None:
        self._owned += tuple(value for value in traits.values() if isinstance(value, SharedState))
        still_class = f"wb-still-{uuid.uuid4().hex}"
        super().__init__(module, session=session, _still_class=still_class, **traits)
        self._own_layout = None if self._has_users_layout else self.layout
        if session:
            session._erasable.update(s for s in self._owned if isinstance(s, ErasableState))

    def close(self) -> None:
        """Close the view. If the view created its own session, close that session too."""
        for state in reversed(self._owned):
            state.close()
        if self._own_layout:
            self._own_layout.close()
        super().close()

    def _ipython_display_(self) -> None:
        """Display a stand-in for a notebook without a kernel, and the widget, which hides it.

        They are two outputs, since JupyterLab shows only an error for a widget that has gone.
        """
        if self.comm is not None and (still := self._still()):
            html = f'<div class="{self._still_class}">{still["text/html"]}</div>'
            display(still | {"text/html": html, "text/plain": repr(self)}, raw=True)
        data, metadata = self._widget_bundle()
        display(data, metadata=metadata, raw=True)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = self._widget_bundle()
        return (self._still() if self.comm else {}) | data, metadata

    def _widget_bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the data by media type, and the metadata, of the widget's own output."""
        if self.comm is None:
            return {"text/plain": f"<{type(self).__name__}: closed>"}, {}
        return super()._repr_mimebundle_() or ({}, {})

    def _still(self) -> dict[str, str]:
        """Return the stand-in for the widget by media type, with `text/html` among them, or {}."""
        return {}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell in Jupyter to use it>"

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _SESSION_TRAITS:
            raise InputError(f"{name} is a trait of a session. Set view.session.{name} instead.")
        super().__setattr__(name, value)

    def _use_layout(self, options: dict[str, Any]) -> None:
        """Take any `layout` out of the options, and make it this widget's, as in ipywidgets."""
        if "layout" in options:
            self._has_users_layout = isinstance(options["layout"], Layout)
            self.layout = options.pop("layout")

    def _use_session(
        self, source: "Project | Session | SessionView", options: dict[str, Any]
    ) -> Session:
        """Return `source` if it is a session, or else a new session that closes with this view."""
        self._use_layout(options)
        for name in options:
            if name not in _OPTIONS:
                raise not_found("option", name, [*_OPTIONS, "layout"])
        if isinstance(source, SessionView) and source.session:
            source = source.session
        if not isinstance(source, Session):
            source = Session(source, **options)
            self._owned += (source,)
        elif source.comm is None:
            raise InputError("This session has been closed. Make a new one.")
        elif options:
            raise InputError("A session has its options already. Change them through its traits.")
        return source


class Page(SessionView):
    """A whole page with a 3D view. It is `height` pixels high, or fills the window with None."""

    _viewport = linked(Viewport)
    _height = synced(traitlets.Int(None, allow_none=True))
    _shows_recording = True
    """Whether its 3D view has the session's recording, and so that recording's level."""

    def __init__(self, module: str, session: Session, height: int | None, **traits: Any) -> None:
        super().__init__(module, session, _viewport=Viewport(), _height=height, **traits)
        if self._shows_recording:
            session._playback.level.add_viewport(self._viewport)
