"""The labelling page and the three parts of it that also work alone."""

import inspect
from typing import Any

import traitlets
from ipywidgets import Widget

from workbench.errors import InputError, not_found
from workbench.motion.recording import Recording, choose_person
from workbench.project.project import Project
from workbench.ui.bridge.browser import SharedState, View, linked, synced
from workbench.ui.bridge.erasable import ErasableState
from workbench.ui.state.playback import Playback
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport

_OPTIONS = list(inspect.signature(Session.__init__).parameters)[2:]


class SessionView(View):
    """Made from a project with `Session`'s options, or from a session shared with other views."""

    session = linked(Session)

    def __init__(
        self, module: str, source: Project | Session | None, options: dict[str, Any], **traits: Any
    ) -> None:
        for name in options:
            if name not in _OPTIONS:
                raise not_found("option", name, _OPTIONS)
        self._owned: list[Widget] = [t for t in traits.values() if isinstance(t, SharedState)]
        if isinstance(source, Session) and options:
            raise InputError("A session has its options already. Change them with its select().")
        if not isinstance(source, Session) and "_playback" not in traits:
            source = Session(source, **options)  # type: ignore[arg-type]
            self._owned.append(source)
        super().__init__(module, session=source, **traits)
        if isinstance(source, Session):
            source._erasable.update(t for t in traits.values() if isinstance(t, ErasableState))

    def close(self) -> None:
        for part in getattr(self, "_owned", ()):
            part.close()
        super().close()


class Replay(SessionView):
    """The 3D replay with its transport. It also takes a `Recording` that is in no project.

    `scene` is its pythreejs scene, to which objects of your own can be added.
    """

    _viewport = linked(Viewport)
    _playback = linked(Playback)
    _height = synced(traitlets.Int())

    def __init__(
        self, source: Project | Session | Recording, *, height: int = 440, **options: Any
    ) -> None:
        traits = {"_viewport": Viewport(), "_height": height}
        if isinstance(source, Recording):
            actor = options.pop("actor", source.people[0])
            if options:
                raise not_found("option for a recording", min(options), ["actor", "height"])
            playback = Playback(person=choose_person(source.name, source.people, actor))
            playback.show(source)
            super().__init__("views/replay.js", None, options, _playback=playback, **traits)
        elif isinstance(source, str):
            raise InputError(f"Give a recording itself, as in project.recordings[{source!r}].")
        else:
            super().__init__("views/replay.js", source, options, **traits)
        self.scene = self._viewport.scene


class Timeline(SessionView):
    """Labels, predictions, disagreements, events and features over time, with the label keys."""

    def __init__(self, source: Project | Session, **options: Any) -> None:
        super().__init__("views/timeline.js", source, options)


class TrainPanel(SessionView):
    """The Train button, with progress and the scores on unseen people."""

    def __init__(self, source: Project | Session, **options: Any) -> None:
        super().__init__("views/train-panel.js", source, options)


class Studio(SessionView):
    """The whole labelling page. With `height=None` it fills the window, as in the dashboard."""

    _viewport = linked(Viewport)
    _height = synced(traitlets.Int(None, allow_none=True))

    def __init__(
        self, source: Project | Session, *, height: int | None = 640, **options: Any
    ) -> None:
        super().__init__(
            "pages/label/page.js", source, options, _viewport=Viewport(), _height=height
        )
        self.scene = self._viewport.scene
