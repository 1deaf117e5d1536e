"""Sends the browser the avatars that actors are drawn as."""

from workbench.project.project import Project
from workbench.ui.bridge.shared_state import SharedState


class AvatarState(SharedState):
    """State that has the avatars that actors are drawn as."""

    def show(self, project: Project, recording: str | None) -> None:
        """Follow a project and one of its recordings. It is called after every change to either."""
