"""The Import page."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.browser import linked, synced
from workbench.ui.label_importer import LabelImporter
from workbench.ui.librarian import Librarian
from workbench.ui.log_importer import LogImporter
from workbench.ui.session import Session, project_of
from workbench.ui.stage import Stage
from workbench.ui.views import SessionView


class Import(SessionView):
    """Takes in dropped logs and labels, and renames, removes and exports recordings."""

    _logs = linked(LogImporter)
    _labels = linked(LabelImporter)
    _librarian = linked(Librarian)
    _stage = linked(Stage)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        project = project_of(source)
        traits = {
            "_logs": LogImporter(project),
            "_labels": LabelImporter(project),
            "_librarian": Librarian(project),
            "_stage": Stage(),
        }
        super().__init__("import.js", source, options, _height=height, **traits)
