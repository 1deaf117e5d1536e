"""The 3D replay, as a widget of its own."""

from typing import Any

import traitlets

from workbench.errors import InputError, not_found
from workbench.motion.recording import Recording, choose_person
from workbench.project.project import Project
from workbench.ui.bridge.traits import linked, synced
from workbench.ui.state.playback import Playback
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.session_view import SessionView


class Replay(SessionView):
    """A 3D replay of a recording, with controls to play it.

    Args:
        source: A project, a `Session` to share with other views, or a `Recording`, which need not
            be in any project.
        height: The height in pixels.
        **options: The options of `Session` if `source` is a project. With a recording, the only
            option is `actor`, the person whom the cameras follow.

    Attributes:
        scene: The pythreejs scene of the replay, to which you can add objects of your own.

    Example:
        Replay(project.recordings["P01_S2"])
    """

    _viewport = linked(Viewport)
    _playback = linked(Playback)
    _height = synced(traitlets.Int())

    def __init__(
        self, source: Project | Session | Recording, *, height: int = 440, **options: Any
    ) -> None:
        session, playback = None, None
        if isinstance(source, Recording):
            actor = options.pop("actor", source.people[0])
            if options:
                raise not_found("option for a recording", min(options), ["actor", "height"])
            playback = Playback(person=choose_person(source.name, source.people, actor))
            playback.show(source)
        elif isinstance(source, str):
            raise InputError(f"Give a recording itself, as in project.recordings[{source!r}].")
        else:
            session = self._use_session(source, options)
        super().__init__(
            "views/replay.js", session, _viewport=Viewport(), _playback=playback, _height=height
        )
        self.scene = self._viewport.scene
