"""Methods of `Project`, which move into project.py."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from workbench.progress import Progress, silent
from workbench.project.conversions import as_list
from workbench.project.storage.stores import Stores
from workbench.project.world import zones as zone_store
from workbench.project.world.zone_times import zone_times
from workbench.world.zones import Zone

if TYPE_CHECKING:
    import pandas as pd


class ZoneMethods:
    """Methods of `Project`."""

    _stores: Stores

    @property
    def zones(self) -> dict[str, Zone]:
        """The floor zones and objects by name. Each has its `corners` and `heights`."""
        return zone_store.all_zones(self._stores)

    def add_zone(
        self,
        name: str,
        corners: Sequence[Sequence[float]],
        heights: Sequence[float] | None = None,
    ) -> Zone:
        """Add a zone on the floor, or an object, for every recording.

        Adding exactly the same zone again changes nothing.

        Args:
            name: The zone's name.
            corners: The outline's 3 to 32 corners in order, as (x, z) in metres, in the recordings'
                OpenXR coordinates. The outline may be concave, but may not cross itself.
            heights: An object's bottom and top in metres. By default it is a floor zone.

        Returns:
            The zone.

        Example:
            project.add_zone("counter", [(0, 0), (2, 0), (2, -1), (0, -1)])
        """
        return zone_store.add_zone(self._stores, Zone(name, corners, heights))

    def change_zone(
        self,
        name: str,
        *,
        new_name: str | None = None,
        corners: Sequence[Sequence[float]] | None = None,
        heights: Sequence[float] | Literal["unchanged"] | None = "unchanged",
    ) -> Zone:
        """Rename, move or reshape a zone. Whatever is not given stays as it is.

        Models that were trained with it keep the zone as it was then.

        Args:
            name: The zone's name.
            new_name: The name to give it.
            corners: As in `add_zone`.
            heights: As in `add_zone`. None turns an object into a floor zone.

        Returns:
            The zone.
        """
        given = {"name": new_name, "corners": corners}
        changes: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        if not (isinstance(heights, str) and heights == "unchanged"):
            changes["heights"] = heights
        return zone_store.change_zone(self._stores, name, changes)

    def remove_zone(self, name: str) -> None:
        """Delete a zone. Models that were trained with it keep their own copy, and still work.

        Args:
            name: The zone's name.
        """
        zone_store.remove_zone(self._stores, name)

    def zone_times(
        self,
        recordings: str | Iterable[str] | None = None,
        attitude: str | None = None,
        *,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """Add up the time that each person spent in each zone, and looking at it.

        Time in which the head was not tracked counts for nothing. Leaving a zone for less than a
        second does not end a visit.

        Args:
            recordings: The recordings' names. By default, all of them.
            attitude: Split each row by this attitude's labels, in a `value` column that also has
                `(unlabelled)`. A visit counts for the value at its start.
            progress: Receives progress reports.

        Returns:
            A row for each `recording`, `actor` and `zone`, with `seconds_inside`, `share_inside`
            (of the tracked time), `visits`, `seconds_looking` and `seconds_tracked`.
        """
        names = None if recordings is None else as_list(recordings)
        return zone_times(self._stores, names, attitude, progress)
