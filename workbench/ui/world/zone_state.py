"""Sends the browser the project's zones and, when a replay asks for them, trails and heatmaps."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypedDict

import numpy as np
import traitlets

from workbench.errors import DamagedRecording, InputError, NotFoundError
from workbench.progress import Progress, Update
from workbench.project.project import Project
from workbench.project.world.surveys import Survey
from workbench.project.world.zones import MAX_ZONES
from workbench.ui.bridge.shared_state import SharedState, request
from workbench.ui.bridge.traits import Synced, synced, task_status
from workbench.ui.world.packed_heatmap import HeatmapChoice, PackedHeatmap, pack_heatmap
from workbench.world.solids import outline_triangles
from workbench.world.zones import Zone


class ShownZone(TypedDict):
    """A `Zone`, with the triangles [triangles, 3 corners, 2] that `fill` its outline."""

    name: str
    corners: Sequence[Sequence[float]]
    heights: Sequence[float] | None
    fill: list[list[list[float]]]


class ZoneState(SharedState):
    """State that has the project's zones, and works out trails and heatmaps in the background.

    It is made before there is a project, so it cannot be an `ErasableState`, and `show` notices an
    erasure instead.

    Attributes:
        asked: The key of the latest request, which `status` is about.
        heatmap: The answer to the latest request that succeeded.
    """

    zones = Synced[list[ShownZone]]([])
    status = task_status()
    asked = synced(traitlets.Unicode())
    heatmap = Synced[PackedHeatmap | None]()

    def __init__(self) -> None:
        super().__init__()
        self._task = self._background_task(ZoneState.status)
        self._survey: Survey | None = None
        self._erasures = 0
        self._cleanups += (self._discard,)

    def show(self, project: Project, recording: str | None) -> None:
        """Follow a project. It is called after every change to that or to the recording on show."""
        erasures = project.change_counts()["erasures"]
        if not self._survey or erasures != self._erasures:
            self._discard()
            self._survey, self._erasures = Survey(project._stores), erasures
        self.zones = [_shown_zone(zone) for zone in project.zones.values()]

    def _discard(self) -> None:
        self._task.reset()
        self._survey, self.heatmap, self.asked = None, None, ""

    @request("draw")
    def _draw(self, key: str, choice: HeatmapChoice) -> None:
        """Start working out trails and a heatmap, in place of any that are under way."""
        if not (survey := self._survey):
            raise InputError("Trails and heatmaps need a project.")

        def work(progress: Progress) -> None:
            try:
                packed = pack_heatmap(survey, key, choice, progress)
            except (NotFoundError, DamagedRecording) as error:
                # Their own messages name recordings, which blind mode hides.
                raise InputError("A recording or an attitude has gone, or is damaged.") from error
            progress(Update("Finishing", 1))
            self.heatmap = packed

        self._task.start(work)
        self.asked = key

    @request("cancel")
    def _cancel(self) -> None:
        self._task.cancel()


@lru_cache(MAX_ZONES)
def _shown_zone(zone: Zone) -> ShownZone:
    fill = outline_triangles(np.array(zone.corners)).round(4).tolist()
    return {"name": zone.name, "corners": zone.corners, "heights": zone.heights, "fill": fill}
