"""Methods of `Project`, which move into project.py."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from workbench.formats.files import PathLike
from workbench.project.conversions import as_list, path_list
from workbench.project.storage.stores import Stores
from workbench.project.world import level_fitting, levels
from workbench.world.level import Level


class LevelMethods:
    """Methods of `Project`."""

    _stores: Stores

    @property
    def levels(self) -> dict[str, Level]:
        """The levels by name. Each has its `recordings`, its `placement` and any `notes`."""
        return levels.all_levels(self._stores)

    def set_level(
        self,
        path: PathLike,
        *,
        axes: str | None = None,
        recordings: str | Iterable[str] | None = None,
        scale: float | None = None,
        turn: float | None = None,
        move: Sequence[float] | None = None,
    ) -> Level:
        """Copy a glTF or GLB level into the project, and draw it in the replay.

        Giving a file of the same name again, for the same recordings, replaces that level and keeps
        its placement. Any other level that the recordings had stays in the project. It warns of a
        missing texture, and if the people do not stand on the level's floor.

        Args:
            path: The file. Its textures are read only from its own folder and those below it.
            axes: The engine that exported the file and logged the recordings: `unity`, `unreal`,
                `godot`, `threejs`, `z_up` or `openxr`. By default it is the engine that the file
                names as its writer, or else `openxr`, which leaves the level as it is.
            recordings: The recordings that took place in it. By default it is for every recording
                that has no level of its own, including later ones.
            scale: As in `place_level`.
            turn: As in `place_level`.
            move: As in `place_level`.

        Returns:
            The level.

        Example:
            project.set_level("cafe.glb", axes="unity")
        """
        placing = _given(axes=axes, scale=scale, turn=turn, move=move)
        return level_fitting.add_and_check(
            self._stores, Path(*path_list([path])), _names(recordings), placing
        )

    def place_level(
        self,
        name: str | None = None,
        *,
        axes: str | None = None,
        scale: float | None = None,
        turn: float | None = None,
        move: Sequence[float] | None = None,
    ) -> Level:
        """Line a level up with the recordings. Whatever is not given stays as it is.

        Args:
            name: The level's name, which is needed if the project has several.
            axes: As in `set_level`.
            scale: The factor by which the file is enlarged.
            turn: Degrees anticlockwise, seen from above, about the file's origin.
            move: Metres along x, y and z, in OpenXR's axes, after scaling and turning.

        Returns:
            The level.
        """
        placing = _given(axes=axes, scale=scale, turn=turn, move=move)
        return levels.place_level(self._stores, name, placing)

    def fit_level(self, name: str | None = None) -> Level:
        """Move a level, without turning it, so that its people stand on its floor.

        It moves only up or down if that is enough. Otherwise it goes to a place that has room
        for their paths, which is a start for lining it up by eye.

        Args:
            name: The level's name, which is needed if the project has several.

        Returns:
            The level.
        """
        return level_fitting.fit_level(self._stores, name)

    def assign_level(self, name: str, recordings: str | Iterable[str] | None) -> Level:
        """Choose the recordings that a level is drawn in.

        Args:
            name: The level's name.
            recordings: Their names, or None for every recording that has no level of its own.

        Returns:
            The level.
        """
        return levels.assign_level(self._stores, name, _names(recordings))

    def remove_level(self, name: str | None = None) -> None:
        """Delete a level from the project. The file that it came from is not touched.

        Args:
            name: The level's name, which is needed if the project has several.
        """
        levels.remove_level(self._stores, name)


def _given(**options: object) -> dict[str, object]:
    return {name: value for name, value in options.items() if value is not None}


def _names(recordings: str | Iterable[str] | None) -> list[str] | None:
    return None if recordings is None else as_list(recordings)
