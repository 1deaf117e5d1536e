"""The state of the Import page's Zone tab."""

from workbench.ui.bridge.uploads import UploadState
from workbench.ui.state.session import Session


class ZoneImportState(UploadState):
    """State that answers the Zone tab's requests."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.project)
