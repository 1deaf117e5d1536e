"""Methods of `Project`, which move into project.py."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from workbench.formats.files import PathLike
from workbench.motion.recording import CHARACTER
from workbench.project.conversions import as_list
from workbench.project.storage.stores import Stores
from workbench.project.world import avatars
from workbench.world.avatar import Avatar


class AvatarMethods:
    """Methods of `Project`."""

    _stores: Stores

    @property
    def avatars(self) -> dict[str, Avatar]:
        """The avatars by name. Each has its `actors`, `height`, `bone_names` and any `problem`."""
        return avatars.all_avatars(self._stores)

    def set_avatar(
        self,
        path: PathLike,
        actor: str | Iterable[str] = CHARACTER,
        *,
        bones: Mapping[str, str | int | None] | None = None,
        height: float | Literal["auto"] | None = None,
    ) -> Avatar:
        """Copy a rigged humanoid glTF, GLB or VRM file into the project, and draw an actor as it.

        If bones that it needs cannot be matched, it is kept with a warning, and is drawn once
        `change_avatar` has given them. Any avatar that the actor had stays in the project.

        Args:
            path: The file. Its textures are read only from its own folder and those below it.
            actor: Whom it is for: `character`, a person's name, `people` for every person who has
                no avatar of their own, `partner` for the Teach page's, or `audience`, which can
                have several. A list gives it to each.
            bones: As in `change_avatar`.
            height: As in `change_avatar`.

        Returns:
            The avatar.

        Example:
            project.set_avatar("waiter.glb", bones={"head": "Bone.004"})
        """
        return avatars.set_avatar(self._stores, Path(path), as_list(actor), bones, height)

    def change_avatar(
        self,
        name: str | None = None,
        *,
        actors: str | Iterable[str] | None = None,
        bones: Mapping[str, str | int | None] | Literal["auto"] | None = None,
        height: float | Literal["auto"] | None = None,
    ) -> Avatar:
        """Change whom an avatar is for, its bones or its height. What is not given stays as it is.

        Args:
            name: The avatar's name, which is needed if the project has several.
            actors: Everyone that it is for, named as in `set_avatar`. An empty list is nobody.
            bones: For humanoid bones such as `left_upper_arm`, the name or index of a node in the
                file, or None for no node. They are added to earlier corrections, which `auto`
                removes.
            height: Metres from its soles to the top of its head. With `auto`, it is fitted to
                whoever it is drawn for.

        Returns:
            The avatar.
        """
        names = None if actors is None else as_list(actors)
        return avatars.change_avatar(self._stores, name, actors=names, bones=bones, height=height)

    def remove_avatar(self, name: str | None = None) -> None:
        """Delete an avatar from the project. The file that it came from is not touched.

        Args:
            name: The avatar's name, which is needed if the project has several.
        """
        avatars.remove_avatar(self._stores, name)
