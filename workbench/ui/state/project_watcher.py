"""Polling of a project for other processes' changes, for damage and for unfinished recordings."""

from collections.abc import Callable
from typing import Any

import traitlets

from workbench.errors import DamagedDatabase
from workbench.project.capture.journalled_recording import recover_recordings
from workbench.project.project import Project
from workbench.project.storage.backups import NO_BACKUP, check_not_replaced
from workbench.project.storage.schema import Topic
from workbench.ui.bridge.background import error_message, repeat
from workbench.ui.bridge.shared_state import SharedState, request
from workbench.ui.bridge.traits import Synced, synced

# The number of changes that each part of a project has had, as `Project.change_counts` returns it.
ChangeCounts = dict[Topic, int]
_POLL_SECONDS = 0.5


class ProjectWatcher(SharedState):
    """State that calls `refresh` when its project changes, and reports a damaged database."""

    _changes = Synced[ChangeCounts]()
    _damaged = synced(traitlets.Bool(False))
    _problem = synced(traitlets.Unicode())

    def __init__(self, project: Project, **traits: Any) -> None:
        super().__init__(**traits)
        self.project = project
        self._changes_shown: ChangeCounts | None = None
        self._unrecoverable: set[str] = set()
        self._stop_watching: Callable[[], None] = lambda: None

    def refresh(self) -> None:
        """Show the project's present counts of changes. A subclass shows the rest of it."""
        self._changes = self._changes_shown = self.project.change_counts()

    def _start_watching(self) -> None:
        self._stop_watching()
        self._stop_watching = repeat(self._poll, _POLL_SECONDS)

    def _poll(self) -> None:
        """Check the database, recover any recording that a crash left, and show what changed."""
        project, database = self.project, self.project._stores.database
        try:
            if project.change_counts() != self._changes_shown and not project.read_only:
                check_not_replaced(database)
            if self._damaged:
                database.check_integrity()
                self._damaged, database.backup_error = False, None
            if not project.read_only:
                recover_recordings(project._stores, self._unrecoverable)
            if project.change_counts() != self._changes_shown:
                self.refresh()
        except Exception as error:
            self._changes_shown = None
            self._damaged = isinstance(error, DamagedDatabase)
            self._problem = error_message(error)

    def _check_storage(self) -> str:
        """Return any warning about backups or from opening the project, and note any damage."""
        if fault := self.project._stores.database.backup_error:
            self._damaged |= isinstance(fault, DamagedDatabase)
            return f"{NO_BACKUP} {fault}"
        return self.project._opening_warning

    @request("restore")
    def _restore(self) -> str:
        """Restore the database from its newest sound backup, and return a report of that."""
        return str(Project.restore(self.project.path))
