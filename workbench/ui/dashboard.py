"""What the dashboard's notebook shows."""

import html
import os

from ipywidgets import HTML, Widget

from workbench.errors import WorkbenchError
from workbench.project.project import Project
from workbench.ui.views import Studio


def dashboard() -> Widget:
    """The page for the project that `workbench open` named. Voila would hide an exception."""
    try:
        return Studio(Project.open(os.environ.get("WORKBENCH_PROJECT", ".")), height=None)
    except WorkbenchError as error:
        return HTML(f"<h2>The project could not be opened</h2><p>{html.escape(str(error))}</p>")
