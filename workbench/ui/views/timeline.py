"""The timeline, as a widget of its own."""

from typing import Any

from workbench.project.project import Project
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import SessionView


class Timeline(SessionView):
    """A timeline of labels, predictions, disagreements, events and features, with the label keys.

    Args:
        source: A project, or a `Session` to share with other views.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        Timeline(project, attitude="engagement")
    """

    def __init__(self, source: Project | Session, **options: Any) -> None:
        super().__init__("views/timeline.js", self._use_session(source, options))
