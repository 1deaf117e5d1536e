"""Sends the browser a recording's video, and its sound's offset."""

from workbench.project.project import Project
from workbench.ui.bridge.shared_state import SharedState


class MediaState(SharedState):
    """State that has a recording's video, and its sound's offset."""

    def show(self, project: Project, recording: str | None) -> None:
        """Follow a project and one of its recordings. It is called after every change to either."""
