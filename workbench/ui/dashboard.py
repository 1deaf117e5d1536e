"""The dashboard: the app that `workbench open` serves, with all the pages in one window."""

import html
import os
from collections.abc import Callable
from pathlib import Path
from urllib.parse import parse_qs

import traitlets
from ipywidgets import HTML, Widget

from workbench.errors import DamagedDatabase, WorkbenchError
from workbench.project import own_projects
from workbench.project.own_projects import START
from workbench.project.project import READ_ONLY, Project
from workbench.project.storage.folder import is_project
from workbench.ui.bridge.browser import View
from workbench.ui.bridge.shared_state import SharedState, request
from workbench.ui.bridge.traits import Synced, linked, reference, synced
from workbench.ui.bridge.visitors import is_shared
from workbench.ui.pages.audience.page import Audience
from workbench.ui.pages.compare.page import Compare
from workbench.ui.pages.crowd.page import Crowd
from workbench.ui.pages.import_.page import Import
from workbench.ui.pages.live.page import Live
from workbench.ui.pages.record.page import Record
from workbench.ui.pages.start.page import StartPage
from workbench.ui.pages.teach.page import Teach
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import SessionView

_LATER_PAGES: dict[str, Callable[..., SessionView]] = {
    "Compare": Compare,
    "Import": Import,
    "Record": Record,
    "Live": Live,
    "Crowd": Crowd,
    "Teach": Teach,
    "Audience": Audience,
}
_PAGES_THAT_WRITE = ("Import", "Record")


class DashboardState(SharedState):
    """State that builds each of the dashboard's later pages on its first visit."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    @request("page")
    def _build_page(self, name: str) -> str:
        """Build a page on the dashboard's session, and return a reference to its widget."""
        if name in _PAGES_THAT_WRITE:
            self._session.project._stores.database.check_writable()
        page = _LATER_PAGES[name](self._session, height=None)
        self._cleanups += (page.close,)
        return reference(page)


class Dashboard(SessionView):
    """The labelling page, with tabs for the other pages, which all share its session."""

    _viewport = linked(Viewport)
    _requests = linked(DashboardState)
    _later_pages = Synced[list[str]]([])
    _has_start_page = synced(traitlets.Bool())

    def __init__(self, project: Project) -> None:
        session = self._use_session(project, {})
        hidden = _PAGES_THAT_WRITE if project.read_only else ()
        super().__init__(
            "pages/dashboard.js",
            session,
            _viewport=Viewport(),
            _requests=DashboardState(session),
            _later_pages=[name for name in _LATER_PAGES if name not in hidden],
            _has_start_page=_has_start_page(),
        )
        session._playback.level.add_viewport(self._viewport)


class RestoreState(SharedState):
    """State that restores the project at `path` when the restore page asks."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path

    @request("restore")
    def _restore(self) -> str:
        return str(Project.restore(self._path))


class RestorePage(View):
    """The page that replaces the app while the database is damaged, and offers to restore it."""

    _requests = linked(RestoreState)
    _problem = synced(traitlets.Unicode())

    def __init__(self, path: str, problem: str) -> None:
        super().__init__("views/restore.js", _requests=RestoreState(path), _problem=problem)


def dashboard() -> Widget:
    """Build the app that `workbench open` asks for.

    That is the dashboard of the project in WORKBENCH_PROJECT. If WORKBENCH_START is set, or no
    project is named and the working folder is not one, it is the dashboard of the recent project
    that the page's address names, or else the start page.

    Returns:
        The app. If the project cannot be opened, a page that says why, because Voila would hide an
        exception.
    """
    keys = parse_qs(os.environ.get("QUERY_STRING", "")).get("project")
    try:
        if not _has_start_page():
            return _app_for(Path(os.environ.get("WORKBENCH_PROJECT", ".")))
        return _app_for(own_projects.recent_path(keys[0])) if keys else StartPage(_app_for)
    except WorkbenchError as error:
        if _has_start_page():
            return StartPage(_app_for, str(error))
        return HTML(f"<h2>The project could not be opened</h2><p>{html.escape(str(error))}</p>")


def _has_start_page() -> bool:
    """Return whether users choose a project. They do so too if none is named, as on a hub.

    Visitors never choose, because the start page can reach any folder.
    """
    if is_shared() or os.environ.get(READ_ONLY):
        return False
    has_project = "WORKBENCH_PROJECT" in os.environ or is_project(Path())
    return bool(os.environ.get(START)) or not has_project


def _app_for(path: Path) -> View:
    """Build a project's dashboard, or the page that offers to restore its damaged database."""
    try:
        project = Project.open(path)
    except DamagedDatabase as error:
        if os.environ.get(READ_ONLY):
            raise
        return RestorePage(str(path), str(error))
    if _has_start_page():
        own_projects.remember(project.path, project.title)
    return Dashboard(project)
