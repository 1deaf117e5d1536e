"""The Compare page."""

from typing import Any

from workbench.evaluation.comparison import Comparison
from workbench.evaluation.parallel import Workers
from workbench.project.project import Project
from workbench.ui.bridge.traits import linked
from workbench.ui.pages.compare.compare_state import CompareState
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import Page


class Compare(Page):
    """A page that compares recipes and models. It also shows earlier models and label totals.

    Args:
        source: A project, or a `Session` to share with other views.
        height: The height in pixels, or None to fill the window.
        jobs: The number of processes that train the folds, as in `Project.compare`.
        scheduler: The address of a Dask scheduler to train the folds on, as in `Project.compare`.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        Compare(project)
    """

    _compare_state = linked(CompareState)

    def __init__(
        self,
        source: Project | Session,
        *,
        height: int | None = 640,
        jobs: int | None = None,
        scheduler: str | None = None,
        **options: Any,
    ) -> None:
        workers = Workers(jobs, scheduler)
        session = self._use_session(source, options)
        state = CompareState(session.project, workers)
        super().__init__("pages/compare/page.js", session, height, _compare_state=state)

    @property
    def comparison(self) -> Comparison | None:
        """The page's latest comparison, or None if it has none."""
        return self._compare_state.comparison
