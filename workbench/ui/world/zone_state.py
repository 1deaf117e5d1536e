"""Sends the browser the project's zones."""

from workbench.project.project import Project
from workbench.ui.bridge.shared_state import SharedState


class ZoneState(SharedState):
    """State that has the project's zones."""

    def show(self, project: Project, recording: str | None) -> None:
        """Follow a project and one of its recordings. It is called after every change to either."""
