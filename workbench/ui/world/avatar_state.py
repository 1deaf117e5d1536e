"""Sends the browser the avatars that actors are drawn as."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.errors import WorkbenchError
from workbench.project.project import Project
from workbench.ui.bridge.shared_state import SharedState, request
from workbench.ui.bridge.traits import Synced
from workbench.ui.world.avatar_models import AvatarWidgets, SentModel
from workbench.world.avatar import AUDIENCE, Avatar
from workbench.world.rigs.measuring import AvatarRig


@dataclass(frozen=True)
class SentAvatar:
    """An avatar that can be drawn. `drawn_nodes` are the nodes whose meshes it shows."""

    name: str
    actors: list[str]
    height: float | None
    model: SentModel
    drawn_nodes: list[int]
    rig: AvatarRig


class AvatarState(SharedState):
    """State that has the avatars that actors are drawn as.

    Attributes:
        avatars: Those that are for someone and can be drawn. An audience's wait until it is shown.
        names: The names of all of the project's avatars.
    """

    avatars = Synced[list[SentAvatar]]([])
    names = Synced[list[str]]([])

    def __init__(self) -> None:
        super().__init__()
        self._project: Project | None = None
        self._has_audience = False
        self._shown: object = []
        self._widgets: list[AvatarWidgets] = []
        self._lock = threading.RLock()
        self._cleanups += (lambda: self.send_avatars([]),)

    def show(self, project: Project, recording: str | None) -> None:
        """Follow a project and one of its recordings. It is called after every change to either."""
        self._project, avatars = project, project.avatars
        self.names = list(avatars)
        unseen = set() if self._has_audience else {AUDIENCE}
        self.send_avatars([avatar for avatar in avatars.values() if set(avatar.actors) - unseen])

    def send_avatars(self, avatars: Sequence[Avatar]) -> None:
        """Send these avatars, unless they are already sent. A damaged one raises its error last."""
        with self._lock:
            wanted = [(a.name, a.file, a.actors, a.height, a.corrections) for a in avatars]
            if wanted == self._shown:
                return
            old, self._widgets, sent, errors = self._widgets, [], [], []
            for avatar in avatars:
                try:
                    sent += self._prepared(avatar)
                except WorkbenchError as error:
                    errors.append(error)
            self.avatars, self._shown = sent, None if errors else wanted
            for widgets in old:
                widgets.release()
        if errors:
            raise errors[0]

    @request("show audience")
    def _show_audience(self) -> None:
        self._has_audience = True
        if self._project:
            self.show(self._project, None)

    @request("choose audience")
    def _choose_audience(self, names: list[str]) -> None:
        """Make exactly these avatars those of the audience."""
        if project := self._project:
            for name, avatar in project.avatars.items():
                others = [actor for actor in avatar.actors if actor != AUDIENCE]
                project.change_avatar(name, actors=others + [AUDIENCE] * (name in names))
            self._show_audience()

    def _prepared(self, avatar: Avatar) -> list[SentAvatar]:
        """Return an avatar as it is sent, or nothing if its bones are not matched yet."""
        if avatar.rig is None:
            return []
        self._widgets.append(widgets := AvatarWidgets.acquire(avatar.file, avatar.read()))
        actors, drawn = list(avatar.actors), sorted(avatar.drawn_nodes)
        return [SentAvatar(avatar.name, actors, avatar.height, widgets.sent, drawn, avatar.rig)]
