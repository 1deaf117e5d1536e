"""The smaller parts of the Label page, as widgets from which to build another dashboard."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.bridge.traits import synced
from workbench.ui.pictures.stills import model_still
from workbench.ui.state.session import Session
from workbench.ui.views.session_view import SessionView


class RecordingList(SessionView):
    """A searchable list of recordings. Each has a coloured bar that shows its labels.

    Args:
        source: A project, or a `Session` to share with other views.
        height: The height in pixels.
        **options: The options of `Session`, such as `recording`, if `source` is a project.

    Example:
        HBox([RecordingList(session), Replay(session)])
    """

    _height = synced(traitlets.Int())

    def __init__(self, source: Project | Session, *, height: int = 440, **options: Any) -> None:
        session = self._use_session(source, options)
        super().__init__("views/recording-list.js", session, _height=height)

    def _still(self) -> dict[str, str]:
        return {} if self.session.blind else {"text/html": self.session.project._repr_html_()}


class SuggestionQueue(SessionView):
    """The "Label next" queue of suggested clips. Each clip loops until you press a label's key.

    Args:
        source: A project, or a `Session`. To watch the clips, give the same session to a `Replay`.
        **options: The options of `Session`, such as `attitude`, if `source` is a project.

    Example:
        HBox([SuggestionQueue(session), Replay(session)])
    """

    def __init__(self, source: Project | Session, **options: Any) -> None:
        super().__init__("pages/label/suggestion-queue.js", self._use_session(source, options))


class Scores(SessionView):
    """The current model's scores on unseen people, beside the previous model and the baselines.

    Args:
        source: A project, or a `Session` to share with other views.
        **options: The options of `Session`, such as `attitude`, if `source` is a project.

    Example:
        Scores(project, attitude="engagement")
    """

    def __init__(self, source: Project | Session, **options: Any) -> None:
        super().__init__("views/scores.js", self._use_session(source, options))

    def _still(self) -> dict[str, str]:
        return model_still(self.session)
