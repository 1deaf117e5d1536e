"""Sends the browser the level that a recording took place in."""

from workbench.project.project import Project
from workbench.ui.bridge.shared_state import SharedState


class LevelState(SharedState):
    """State that has the level that a recording took place in."""

    def show(self, project: Project, recording: str | None) -> None:
        """Follow a project and one of its recordings. It is called after every change to either."""

    def add_viewport(self, viewport: object) -> None:
        """Draw the level in a 3D view."""
