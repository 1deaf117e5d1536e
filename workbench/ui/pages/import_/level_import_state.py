"""The state of the Import page's Level tab."""

from workbench.ui.bridge.uploads import UploadState
from workbench.ui.state.session import Session


class LevelImportState(UploadState):
    """State that answers the Level tab's requests."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.project)
