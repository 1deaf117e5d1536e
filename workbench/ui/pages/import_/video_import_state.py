"""The state of the Import page's Video tab."""

from workbench.ui.bridge.uploads import UploadState
from workbench.ui.state.session import Session


class VideoImportState(UploadState):
    """State that answers the Video tab's requests."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.project)
