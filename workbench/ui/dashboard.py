"""What the dashboard's notebook shows."""

import html
import os

import traitlets
from ipywidgets import HTML, Widget

from workbench.errors import DamagedDatabase, WorkbenchError
from workbench.project.project import READ_ONLY, Project
from workbench.ui.bridge.browser import SharedState, View, linked, synced
from workbench.ui.bridge.requests import answer_requests
from workbench.ui.pages.audience.page import Audience
from workbench.ui.pages.compare.page import Compare
from workbench.ui.pages.crowd.page import Crowd
from workbench.ui.pages.import_.page import Import
from workbench.ui.pages.live.page import Live
from workbench.ui.pages.record.page import Record
from workbench.ui.pages.teach.page import Teach
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import SessionView

_LATER_PAGES = {
    "Compare": Compare,
    "Import": Import,
    "Record": Record,
    "Live": Live,
    "Crowd": Crowd,
    "Teach": Teach,
    "Audience": Audience,
}
_ADDING = ("Import", "Record")


class Dashboard(SessionView):
    """The labelling page, and others that share its session and are built on their first visit."""

    _viewport = linked(Viewport)
    _requests = linked(SharedState)
    _later_pages = synced(traitlets.List())

    def __init__(self, project: Project) -> None:
        pages = [name for name in _LATER_PAGES if not (project.read_only and name in _ADDING)]
        super().__init__(
            "pages/dashboard.js",
            project,
            {},
            _viewport=Viewport(),
            _requests=SharedState(),
            _later_pages=pages,
        )
        answer_requests(self._requests, {"page": self._build})

    def _build(self, name: str) -> str:
        if name in _ADDING:
            self.session.project._database.check_writable()
        page = _LATER_PAGES[name](self.session, height=None)
        self._owned.append(page)
        return f"IPY_MODEL_{page.model_id}"


class RestorePage(View):
    """Stands in for the app while the project's database is damaged, and offers to restore it."""

    _requests = linked(SharedState)
    _problem = synced(traitlets.Unicode())

    def __init__(self, path: str, problem: str) -> None:
        super().__init__("views/restore.js", _requests=SharedState(), _problem=problem)
        answer_requests(self._requests, {"restore": lambda: str(Project.restore(path))})


def dashboard() -> Widget:
    """The app for the project that `workbench open` named. Voila would hide an exception."""
    path = os.environ.get("WORKBENCH_PROJECT", ".")
    try:
        return Dashboard(Project.open(path))
    except WorkbenchError as error:
        if isinstance(error, DamagedDatabase) and not os.environ.get(READ_ONLY):
            return RestorePage(path, str(error))
        return HTML(f"<h2>The project could not be opened</h2><p>{html.escape(str(error))}</p>")
