"""The state of the Import page's Avatar tab."""

import threading
from dataclasses import dataclass, field, replace
from typing import Literal

from workbench.errors import WorkbenchError
from workbench.formats.gltf.reading import model_among
from workbench.motion.recording import CHARACTER
from workbench.progress import Progress, Update
from workbench.project.world.avatars import possible_actors
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import Synced, linked, task_status
from workbench.ui.bridge.uploads import UploadState
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport
from workbench.ui.world.avatar_state import AvatarState
from workbench.world.avatar import Avatar, bind_pose_of
from workbench.world.rigs.humanoid import HUMANOID


@dataclass(frozen=True)
class NodeChoice:
    """A node that can be chosen as a bone, with its place and its parent's in the file."""

    name: str
    place: list[float]
    parent_place: list[float]


@dataclass(frozen=True)
class AvatarDetails:
    """The avatar on show. `bones` has the name of each humanoid bone's node, or an empty string."""

    name: str
    height: float | None
    problem: str = ""
    notes: list[str] = field(default_factory=list)
    bones: dict[str, str] = field(default_factory=dict)
    corrected: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    nodes: list[NodeChoice] = field(default_factory=list)


@dataclass(frozen=True)
class AvatarSheet:
    """Each avatar with whom it is for, everyone that one can be for, and the avatar on show."""

    avatars: list[tuple[str, list[str]]]
    actors: list[str]
    chosen: AvatarDetails | None


class AvatarImportState(UploadState):
    """State that adds dropped avatars, and shows one in `sheet` and in `preview`."""

    sheet = Synced[AvatarSheet](AvatarSheet([], [], None))
    reading = task_status()
    preview = linked(AvatarState)
    _viewport = linked(Viewport)

    def __init__(self, session: Session) -> None:
        super().__init__(session.project, preview=AvatarState())
        self._cleanups += (self.preview.close,)
        self._task = self._background_task(AvatarImportState.reading)
        self._name: str | None = None
        self._lock = threading.Lock()

    @request("open")
    def _open(self) -> None:
        """Build the 3D view, which waits for the tab's first visit."""
        if not self._viewport:
            self._viewport = Viewport()
            self._cleanups += (self._viewport.close,)
        self._show()

    @request("show")
    def _show(self, name: str | None = None) -> None:
        """Show an avatar. By default it is the one on show, or else the character's."""
        with self._lock:
            avatars = self._project.avatars
            usual = sorted(avatars.values(), key=lambda avatar: CHARACTER not in avatar.actors)
            avatar = avatars.get(name or self._name or "") or next(iter(usual), None)
            self._name = avatar.name if avatar else None
            details = _details(avatar) if avatar else None
            is_drawn = avatar and details and not details.problem
            self.preview.send_avatars([replace(avatar, actors=())] if avatar and is_drawn else [])
            listed = [(one.name, list(one.actors)) for one in avatars.values()]
            self.sheet = AvatarSheet(listed, possible_actors(self._project._stores), details)

    @request("add")
    def _add(self, actor: str) -> None:
        uploads = self._uploads

        def work(progress: Progress) -> None:
            try:
                progress(Update("Reading the avatar", 0.3))
                added = self._project.set_avatar(model_among(uploads.dropped_paths()), actor)
            finally:
                uploads.close()
            self._show(added.name)

        self._task.start(work)

    @request("cancel")
    def _cancel(self) -> None:
        self._task.cancel()

    @request("change")
    def _change(
        self,
        name: str,
        actors: list[str] | None = None,
        bones: dict[str, str | None] | Literal["auto"] | None = None,
        height: float | Literal["auto"] | None = None,
    ) -> None:
        self._project.change_avatar(name, actors=actors, bones=bones, height=height)
        self._task.reset()
        self._show()

    @request("remove")
    def _remove(self, name: str) -> None:
        self._project.remove_avatar(name)
        self._task.reset()
        self._show()


def _details(avatar: Avatar) -> AvatarDetails:
    try:
        names, pose = avatar.bone_names, bind_pose_of(avatar.read())
    except WorkbenchError as error:
        return AvatarDetails(avatar.name, avatar.height, str(error))
    choices = {*pose.candidates, *avatar.bones.values()}
    parents = {n: next((up for up in pose.ancestors[n] if up in choices), n) for n in choices}
    # A node is listed after its parent, and before any other branch.
    order = sorted(choices, key=lambda n: [*pose.ancestors[n][::-1], n])
    return AvatarDetails(
        avatar.name,
        avatar.height,
        avatar.problem,
        notes=list(avatar.notes),
        bones={bone: names.get(bone, "") for bone in HUMANOID},
        corrected=list(avatar.corrections),
        missing=list(avatar.missing),
        nodes=[NodeChoice(pose.labels[n], *pose.places[[n, parents[n]]].tolist()) for n in order],
    )
