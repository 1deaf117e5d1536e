"""The Train panel, as a widget of its own."""

from typing import Any

from workbench.project.project import Project
from workbench.ui.pictures.stills import model_still
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import SessionView


class TrainPanel(SessionView):
    """The Train button, with the training's progress and the model's scores on unseen people.

    Args:
        source: A project, or a `Session` to share with other views.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        TrainPanel(project, attitude="engagement")
    """

    def __init__(self, source: Project | Session, **options: Any) -> None:
        super().__init__("views/train-panel.js", self._use_session(source, options))

    def _still(self) -> dict[str, str]:
        return model_still(self.session)
