"""The start page, on which a user tries a sample, or opens or makes a project."""

from collections.abc import Callable
from pathlib import Path

import traitlets

from workbench.progress import Progress
from workbench.project import own_projects
from workbench.project.importing.example_logs import example_logs
from workbench.project.own_projects import RecentProject
from workbench.project.storage.folder import is_project
from workbench.ui.bridge.browser import View
from workbench.ui.bridge.shared_state import SharedState, request
from workbench.ui.bridge.traits import Synced, linked, reference, synced, task_status

AppBuilder = Callable[[Path], View]
"""Builds the app for the project in a folder."""


class StartState(SharedState):
    """State that finds or makes a project, and then builds the dashboard for it.

    Attributes:
        recent: The projects that the user has opened, latest first.
        folder: Where new projects are made.
        building: The progress of building a sample.
        sample: The key of the sample that was asked for, once that is ready.
    """

    recent = Synced[list[RecentProject]]([])
    folder = synced(traitlets.Unicode())
    building = task_status()
    sample = synced(traitlets.Unicode())

    def __init__(self, build_app: AppBuilder) -> None:
        folder = str(own_projects.projects_folder())
        super().__init__(recent=own_projects.recent_projects(), folder=folder)
        self._build_app = build_app
        self._task = self._background_task(StartState.building)

    @request("sample")
    def _prepare_sample(self, reception: bool) -> None:
        """Start building a sample, unless the user has it already."""

        def work(progress: Progress) -> None:
            folder = own_projects.sample_folder(reception)
            if not is_project(folder):
                own_projects.open_sample(progress, reception)
            self.sample = own_projects.remember(folder, folder.name)

        self.sample = ""
        self._task.start(work)

    @request("cancel")
    def _cancel(self) -> None:
        self._task.cancel()

    @request("example logs")
    def _example_logs(self) -> bytes:
        return example_logs()

    @request("create")
    def _create(self, name: str) -> str:
        """Make an empty project, and return its key."""
        project = own_projects.create_named(name)
        return own_projects.remember(project.path, project.title)

    @request("find")
    def _find(self, folder: str) -> str:
        """Return the key of the project in a folder whose path the user has typed or pasted."""
        path = own_projects.typed_project(folder)
        return own_projects.remember(path, path.name)

    @request("forget")
    def _forget(self, key: str) -> None:
        own_projects.forget(key)
        self.recent = own_projects.recent_projects()

    @request("open")
    def _open(self, key: str) -> str:
        """Build the app for a recent project, and return a reference to its widget."""
        self._task.cancel()
        app = self._build_app(own_projects.recent_path(key))
        self._cleanups += (app.close,)
        return reference(app)


class StartPage(View):
    """The start page. `problem` says why the project in the page's address did not open."""

    _requests = linked(StartState)
    _problem = synced(traitlets.Unicode())

    def __init__(self, build_app: AppBuilder, problem: str = "") -> None:
        super().__init__("pages/start/page.js", _requests=StartState(build_app), _problem=problem)
