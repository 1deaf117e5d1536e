"""The temporary home folder, the server and the browser that all the pictures share."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from playwright.sync_api import BrowserContext, Error

from docs.scripts.pictures.tab import Tab
from tests.browser.launching import HEADLESS_SHELL, LAPTOP, find_browser, launched_browser, served
from workbench import Project
from workbench.progress import silent
from workbench.project import own_projects


@dataclass
class Workspace:
    """A made-up user's computer.

    Attributes:
        home: The user's home folder.
        browser: The browser in which every tab opens.
        address: The address of the start page, which can open any project.
    """

    home: Path
    browser: BrowserContext
    address: str

    def sample(self, name: str) -> Project:
        """Return a new copy of the sample study, so that no group changes another's pictures."""
        return Project.open(shutil.copytree(self._sample.path, self.home / name))

    def tab(self, project: Project | None = None) -> Tab:
        """Return a blank tab whose address is a project's, or else the start page's."""
        query = f"?project={own_projects.remember(project.path, project.title)}" if project else ""
        return Tab(self.browser, self.address + query, self.home)

    def open(self, project: Project, page: str | None = None) -> Tab:
        """Return a tab that shows one of a project's pages."""
        tab = self.tab(project)
        tab.arrive(page)
        return tab

    def save_tabs(self, prefix: Path) -> None:
        """Save a screenshot of each tab, to show why a picture could not be taken."""
        for number, page in enumerate(self.browser.pages, 1):
            with suppress(Error):
                page.screenshot(path=f"{prefix}-{number}.png")
                print(f"What the tab showed is in {prefix}-{number}.png", flush=True)

    def close_tabs(self) -> None:
        """Close the tabs, and make the browser forget what was chosen in them."""
        for page in self.browser.pages:
            with suppress(Error):
                page.evaluate("localStorage.clear()")
                # Leaving the page ends its kernel, which closing the tab may not do.
                page.goto("about:blank", timeout=5000)
            page.close()

    @cached_property
    def _sample(self) -> Project:
        return own_projects.open_sample(silent)


@contextmanager
def opened_workspace(home: Path) -> Iterator[Workspace]:
    """Make this process act as a user called "designer", and start the server and the browser."""
    os.environ.pop("JUPYTERHUB_USER", None)
    os.environ["WORKBENCH_BROWSER"] = find_browser(HEADLESS_SHELL) or ""
    with launched_browser() as browser:
        os.environ.update(
            LOGNAME="designer",
            HOME=str(home),
            XDG_DATA_HOME=str(home / "data"),
            WORKBENCH_PROJECTS=str(home / "Body Language Projects"),
            WORKBENCH_SAMPLE=str(home / "sample"),
        )
        with served() as server:
            yield Workspace(home, browser.new_context(viewport=LAPTOP), server.address)
