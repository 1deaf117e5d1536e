"""State that holds people's data, and must discard it when a participant is erased."""

from typing import Any

from workbench.project.project import Project
from workbench.ui.bridge.background import TaskStatus
from workbench.ui.bridge.shared_state import ProjectState, request
from workbench.ui.bridge.traits import Synced


class ErasableState(ProjectState):
    """State that calls `discard` after an erasure in any process, before it answers a request.

    There is no record of whose data a preview or a result holds, so all of it is discarded.
    """

    def __init__(self, project: Project, **traits: Any) -> None:
        super().__init__(project, **traits)
        self._erasures = project.change_counts()["erasures"]

    def discard(self) -> None:
        """Drop everything that may hold a participant's data."""
        raise NotImplementedError

    def check_for_erasure(self) -> None:
        """Call `discard` if a participant has been erased since the last check."""
        count = self._project.change_counts()["erasures"]
        if count != self._erasures and self.comm is not None:
            self._erasures = count
            self.discard()

    def _before_request(self, name: str) -> None:
        self.check_for_erasure()


class CancellableState(ErasableState):
    """Erasable state with a main background task, which the page's Cancel button stops.

    The task shows its progress in the trait `status`.
    """

    def __init__(self, project: Project, status: Synced[TaskStatus], **traits: Any) -> None:
        super().__init__(project, **traits)
        self._task = self._background_task(status)

    @request("cancel")
    def _cancel(self) -> None:
        self._task.cancel()
