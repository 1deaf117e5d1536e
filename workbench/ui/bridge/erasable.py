"""State that holds people's data, and must let go of it when a participant is erased."""

from collections.abc import Callable, Mapping
from typing import Any

from workbench.project.project import Project
from workbench.ui.bridge.browser import SharedState
from workbench.ui.bridge.requests import answer_requests


class ErasableState(SharedState):
    """After any erasure, in any process, `discard` is called before another request is answered.

    It cannot be told whose data a preview or a result holds, so all of it goes.
    """

    def __init__(self, project: Project, **traits: Any) -> None:
        super().__init__(**traits)
        self._project = project
        self._erasures = project.changes()["erasures"]

    def discard(self) -> None:
        raise NotImplementedError

    def check_for_erasure(self) -> None:
        count = self._project.changes()["erasures"]
        if count != self._erasures and self.comm is not None:
            self._erasures = count
            self.discard()

    def answer(self, actions: Mapping[str, Callable[..., Any]]) -> None:
        answer_requests(self, actions, before=self.check_for_erasure)
