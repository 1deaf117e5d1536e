"""The Compare page."""

from typing import Any

import traitlets

from workbench.evaluation.comparison import Comparison
from workbench.evaluation.parallel import Workers
from workbench.project.project import Project
from workbench.ui.bridge.browser import linked, synced
from workbench.ui.pages.compare.compare_state import CompareState
from workbench.ui.state.session import Session, project_of
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import SessionView


class Compare(SessionView):
    """Compares recipes and models, and has the history of models and an overview of the labels.

    `jobs` and `scheduler` say where folds are trained, as in `Project.compare`.
    """

    _compare_state = linked(CompareState)
    _viewport = linked(Viewport)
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
        traits = {
            "_compare_state": CompareState(project, Workers(jobs, scheduler)),
            "_viewport": Viewport(),
        }
        super().__init__("pages/compare/page.js", source, options, _height=height, **traits)

    @property
    def comparison(self) -> Comparison | None:
        """What the page last compared."""
        comparison: Comparison | None = self._compare_state.comparison
        return comparison
