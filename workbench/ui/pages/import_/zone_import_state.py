"""The state of the Import page's Zones tab."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NotRequired, TypedDict, Unpack

from workbench.errors import InputError
from workbench.formats.delimited import table_bytes
from workbench.progress import Progress, Update
from workbench.project.world.objects import checked_point, scenery_of
from workbench.ui.bridge.erasable import CancellableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import Synced, linked, task_status
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport
from workbench.world.objects import ObjectShape

if TYPE_CHECKING:
    import pandas as pd

_SUMMED = ["seconds_inside", "visits", "seconds_looking", "seconds_tracked"]


class ZoneChanges(TypedDict):
    """The arguments of `Project.change_zone`."""

    new_name: NotRequired[str]
    corners: NotRequired[Sequence[Sequence[float]]]
    heights: NotRequired[Sequence[float] | None]


class ZoneTotal(TypedDict):
    """The rows of `Project.zone_times` for one zone and value, added up. Times are in seconds."""

    zone: str
    value: str | None
    inside: float
    visits: int
    looking: float
    tracked: float


class ZoneTotals(TypedDict):
    """The table of time in each zone. `key` is the browser's own text for what it asked for."""

    key: str
    rows: list[ZoneTotal]
    recordings: int
    hasGroups: bool


class ZoneImportState(CancellableState):
    """State that edits zones, finds objects, and adds up the time in each zone."""

    viewport = linked(Viewport)
    measuring = task_status()
    totals = Synced[ZoneTotals | None]()

    def __init__(self, session: Session) -> None:
        super().__init__(session.project, ZoneImportState.measuring, viewport=Viewport())
        self._session = session
        self._times: pd.DataFrame | None = None
        self._cleanups += (self.viewport.close,)
        session._playback.level.add_viewport(self.viewport)

    def discard(self) -> None:
        """Drop the table of time in each zone."""
        self._task.reset()
        self._times = self.totals = None

    @request("add")
    def _add(
        self, name: str, corners: Sequence[Sequence[float]], heights: Sequence[float] | None
    ) -> str:
        """Add a zone, and return its name as it was saved."""
        zone = self._project.add_zone(name, corners, heights)
        self._session.refresh()
        return zone.name

    @request("change")
    def _change(self, name: str, **changes: Unpack[ZoneChanges]) -> str:
        """Change a zone, and return its name as it was saved."""
        zone = self._project.change_zone(name, **changes)
        self._session.refresh()
        return zone.name

    @request("remove")
    def _remove(self, name: str) -> None:
        self._project.remove_zone(name)
        self._session.refresh()

    @request("object names")
    def _object_names(self) -> list[str]:
        return self._project.object_names(self._session.recording)

    @request("named object")
    def _named_object(self, name: str) -> ObjectShape:
        return scenery_of(self._project._stores, self._session.recording).named(name)

    @request("objects at")
    def _objects_at(self, point: list[float], eye: list[float]) -> list[ObjectShape]:
        """Return the shapes of what a camera at `eye` sees at `point`, with the likeliest first."""
        scenery = scenery_of(self._project._stores, self._session.recording)
        return scenery.at(checked_point(point), checked_point(eye))

    @request("measure")
    def _measure(self, key: str, recording: str | None, attitude: str | None) -> None:
        """Start adding up the time in each zone, for one recording or with None for all."""
        if attitude is not None:
            self._refuse_if_blind("Labels are")

        def work(progress: Progress) -> None:
            times = self._project.zone_times(recording, attitude, progress=progress)
            totals = _totals(key, times)
            progress(Update("Finishing", 1))
            self._times, self.totals = times, totals

        self._task.start(work)

    @request("csv")
    def _csv(self) -> bytes:
        """Return the latest table, with a row for each recording and person."""
        self._refuse_if_blind("The file names the recordings, which are")
        if self._times is None:
            raise InputError("That table is no longer kept. Press Update, and try again.")
        return table_bytes(self._times)

    def _refuse_if_blind(self, subject: str) -> None:
        if self._session.blind:
            raise InputError(f"{subject} hidden in blind mode.")


def _totals(key: str, times: "pd.DataFrame") -> ZoneTotals:
    keys = ["zone", "value"] if "value" in times else ["zone"]
    sums = times.groupby(keys, sort=False)[_SUMMED].sum().reset_index()
    rows = [
        ZoneTotal(
            zone=row["zone"],
            value=row.get("value"),
            inside=row["seconds_inside"],
            visits=row["visits"],
            looking=row["seconds_looking"],
            tracked=row["seconds_tracked"],
        )
        for row in sums.to_dict("records")
    ]
    recordings, people = (len(times.groupby(by)) for by in ("recording", ["recording", "actor"]))
    return {"key": key, "rows": rows, "recordings": recordings, "hasGroups": people > recordings}
