"""The Teach page."""

from typing import Any

import traitlets

from workbench.project.project import Project
from workbench.ui.browser import linked, synced
from workbench.ui.session import Session
from workbench.ui.stage import Stage
from workbench.ui.teacher import Teacher
from workbench.ui.views import SessionView


class Teach(SessionView):
    """Teaches a `character` body language by ratings. By default, the one taught last."""

    _teacher = linked(Teacher)
    _stage = linked(Stage)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self,
        source: Project | Session,
        character: str | None = None,
        *,
        height: int | None = 700,
        **options: Any,
    ) -> None:
        traits = {"_teacher": Teacher(lambda: self.session), "_stage": Stage()}
        super().__init__("teach.js", source, options, _height=height, **traits)
        if character is not None:
            self._teacher.choose(character)
