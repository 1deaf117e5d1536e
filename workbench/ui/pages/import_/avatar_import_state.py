"""The state of the Import page's Avatar tab."""

from workbench.ui.bridge.uploads import UploadState
from workbench.ui.state.session import Session


class AvatarImportState(UploadState):
    """State that answers the Avatar tab's requests."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.project)
