"""The Compare page."""

from typing import Any

import traitlets

from workbench.evaluation.comparison import Comparison
from workbench.evaluation.parallel import Workers
from workbench.project.project import Project
from workbench.ui.browser import linked, synced
from workbench.ui.comparer import Comparer
from workbench.ui.session import Session, project_of
from workbench.ui.stage import Stage
from workbench.ui.views import SessionView


class Compare(SessionView):
    """Compares recipes and models, and has the history of models and an overview of the labels.

    `jobs` and `scheduler` say where folds are trained, as in `Project.compare`.
    """

    _comparer = linked(Comparer)
    _stage = linked(Stage)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self,
        source: Project | Session,
        *,
        height: int | None = 640,
        jobs: int | None = None,
        scheduler: str | None = None,
        **options: Any,
    ) -> None:
        project = project_of(source)
        traits = {"_comparer": Comparer(project, Workers(jobs, scheduler)), "_stage": Stage()}
        super().__init__("compare.js", source, options, _height=height, **traits)

    @property
    def comparison(self) -> Comparison | None:
        """What the page last compared."""
        comparison: Comparison | None = self._comparer.comparison
        return comparison
