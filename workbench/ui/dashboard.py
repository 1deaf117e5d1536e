"""What the dashboard's notebook shows."""

import html
import os

import traitlets
from ipywidgets import HTML, Widget

from workbench.errors import DamagedDatabase, WorkbenchError
from workbench.project.project import READ_ONLY, Project
from workbench.ui.audience import Audience
from workbench.ui.browser import SharedState, View, linked, synced
from workbench.ui.compare import Compare
from workbench.ui.crowd import Crowd
from workbench.ui.import_page import Import
from workbench.ui.live import Live
from workbench.ui.record import Record
from workbench.ui.requests import answer_requests
from workbench.ui.stage import Stage
from workbench.ui.teach import Teach
from workbench.ui.views import SessionView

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


class App(SessionView):
    """The labelling page, and others that share its session and are built on their first visit."""

    _stage = linked(Stage)
    _requests = linked(SharedState)
    _later_pages = synced(traitlets.List())

    def __init__(self, project: Project) -> None:
        pages = [name for name in _LATER_PAGES if not (project.read_only and name in _ADDING)]
        super().__init__(
            "app.js", project, {}, _stage=Stage(), _requests=SharedState(), _later_pages=pages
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
        super().__init__("restore.js", _requests=SharedState(), _problem=problem)
        answer_requests(self._requests, {"restore": lambda: str(Project.restore(path))})


def dashboard() -> Widget:
    """The app for the project that `workbench open` named. Voila would hide an exception."""
    path = os.environ.get("WORKBENCH_PROJECT", ".")
    try:
        return App(Project.open(path))
    except WorkbenchError as error:
        if isinstance(error, DamagedDatabase) and not os.environ.get(READ_ONLY):
            return RestorePage(path, str(error))
        return HTML(f"<h2>The project could not be opened</h2><p>{html.escape(str(error))}</p>")
