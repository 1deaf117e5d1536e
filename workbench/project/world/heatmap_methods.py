"""Methods of `Project`, which move into project.py."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from workbench.progress import Progress, silent
from workbench.project.conversions import as_list
from workbench.project.storage.stores import Stores
from workbench.project.world import heatmap_tables, objects
from workbench.world.heatmaps import CELL_METRES
from workbench.world.zones import Zone

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure


class HeatmapMethods:
    """Methods of `Project`."""

    _stores: Stores

    def object_names(self, recording: str | None = None) -> list[str]:
        """List the objects that `add_object` can find by name.

        Args:
            recording: The recording whose level or room to look in. By default it is the level for
                all recordings, or else that of the first recording.

        Returns:
            The names of the level's nodes or, without a level, of the room's furniture. Names that
            are repeated are numbered, as in `chair 2`.
        """
        return objects.scenery_of(self._stores, recording).names()

    def add_object(
        self,
        name: str,
        source: str | Sequence[float] | None = None,
        *,
        recording: str | None = None,
    ) -> Zone:
        """Add a zone that fits closely around an object in the level, or a piece of furniture.

        The zone stays where it is if the level is moved afterwards, so line the level up first.

        Args:
            name: The zone's name.
            source: One of `object_names`, which by default is `name`. It may instead be a point
                (x, y, z) on the object, which also finds a piece of a level that is all one mesh.
            recording: As in `object_names`.

        Returns:
            The zone, which is at least 0.1 m thick in every direction.

        Example:
            project.add_object("menu", "MenuBoard_01")
        """
        return objects.add_object(self._stores, name, source, recording)

    def trails(
        self,
        recordings: str | Iterable[str] | None = None,
        attitude: str | None = None,
        *,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """List where each person's head was, at the project's rate. Untracked time is left out.

        Args:
            recordings: The recordings' names. By default, all of them.
            attitude: Add its labels as a `value` column, which is missing for unlabelled time.
            progress: Receives progress reports.

        Returns:
            A row for each `recording`, `actor` and `time`, with `x`, `y` and `z` in metres, the
            `seconds` that the row stands for, and the `place`, which names the level or room.
        """
        names = _recording_names(recordings)
        return heatmap_tables.points_table(self._stores, "stood", names, attitude, progress)

    def gaze_points(
        self,
        recordings: str | Iterable[str] | None = None,
        attitude: str | None = None,
        *,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """List what each person looked at, at the project's rate. Untracked time is left out.

        Args:
            recordings: As in `trails`.
            attitude: As in `trails`.
            progress: Receives progress reports.

        Returns:
            The columns of `trails`, for the first point that the gaze met. `target` is `level`,
            `room`, or the name of an object or an actor. It and the point are missing if the gaze
            met nothing. `source` is `eyes` where eye gaze was logged, and otherwise `head`.
        """
        names = _recording_names(recordings)
        return heatmap_tables.points_table(self._stores, "looked", names, attitude, progress)

    def heatmap(
        self,
        kind: Literal["stood", "looked"] = "stood",
        recordings: str | Iterable[str] | None = None,
        attitude: str | None = None,
        *,
        cell: float = CELL_METRES,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """Add up the time that people stood in each square, or looked at each cube of space.

        Args:
            kind: `stood` or `looked`.
            recordings: The recordings' names. By default, all of them.
            attitude: Split the time by its labels, in a `value` column, without unlabelled time.
            cell: The side of a square or cube, in metres.
            progress: Receives progress reports.

        Returns:
            A row for each cell that has any `seconds`, with its middle as `x`, `z` and, for
            looking, `y`. Each level or room has its own rows, and is named in `place`.
        """
        names = _recording_names(recordings)
        return heatmap_tables.heatmap_table(self._stores, kind, names, attitude, cell, progress)

    def plot_plan(
        self,
        show: Literal["trails", "stood", "looked"] = "trails",
        recordings: str | Iterable[str] | None = None,
        attitude: str | None = None,
        *,
        cell: float = CELL_METRES,
        progress: Progress = silent,
    ) -> "Figure":
        """Draw trails or a heatmap from above, with the zones and an outline of the level or room.

        Args:
            show: `trails`, or a `kind` of `heatmap`.
            recordings: The recordings' names. By default, all of them.
            attitude: Draw a panel for each of its values. Unlabelled time is left out.
            cell: The side of a heatmap's squares, in metres.
            progress: Receives progress reports.

        Returns:
            A plotly figure. Each level or room has its own panels.

        Example:
            project.plot_plan("stood", attitude="engagement")
        """
        from workbench.project.world.plan_figure import plan_figure

        names = _recording_names(recordings)
        return plan_figure(self._stores, show, names, attitude, cell, progress)


def _recording_names(recordings: str | Iterable[str] | None) -> list[str] | None:
    return None if recordings is None else as_list(recordings)
