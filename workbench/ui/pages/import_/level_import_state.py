"""The state of the Import page's Level tab: a dropped level, and lining it up with the paths."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypedDict

import numpy as np
import pythreejs as three

from workbench.errors import WorkbenchError
from workbench.formats.gltf.reading import model_among
from workbench.progress import Progress, Update
from workbench.project.world.level_fitting import misfit, recordings_in, walked_paths
from workbench.ui.bridge.erasable import CancellableState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import Synced, linked, task_status
from workbench.ui.bridge.uploads import UploadState
from workbench.ui.state.playback import Playback
from workbench.ui.state.session import Session
from workbench.ui.state.viewport import Viewport
from workbench.ui.world.meshes import MeshParts
from workbench.world.level import LEVEL_AXES, Level, Placement
from workbench.world.trails import PersonPoints, trail_segments

_PATH_COLOUR, _MOST_SEGMENTS = "#e0480f", 20_000
_IS_RIGGED = "This model is rigged. If it is a character, remove it and drop it on the Avatar tab."


class ChosenLevel(TypedDict):
    """The level that the tab shows.

    Attributes:
        recordings: Those that it was given, or None if it is for all.
        drawn_in: The recordings that it is drawn in.
        recording: The one of them that the replay has, if any.
        warnings: What could not be read, and whether the paths miss its floor.
    """

    name: str
    placement: Placement
    recordings: Sequence[str] | None
    drawn_in: list[str]
    recording: str | None
    triangles: int
    warnings: list[str]


class LevelImportState(CancellableState, UploadState):
    """State that adds, places and removes levels, and shows one with its people's paths.

    Attributes:
        names: The names of the project's levels.
        paths: The group that holds the lines of the paths, in the recordings' coordinates.
    """

    names = Synced[list[str]]([])
    chosen = Synced[ChosenLevel | None]()
    axes = Synced[Sequence[str]](LEVEL_AXES)
    adding = task_status()
    showing = task_status()
    playback = linked(Playback)
    viewport = linked(Viewport)
    paths = linked(three.Group)

    def __init__(self, session: Session) -> None:
        super().__init__(session.project, LevelImportState.adding)
        self._show_task = self._background_task(LevelImportState.showing)
        self._session = session
        self._name: str | None = None
        self._recording: str | None = None
        self._lines = MeshParts()
        # The files of the recordings whose paths are drawn, and those paths.
        self._walked: tuple[list[str], list[PersonPoints]] = [], []

    def discard(self) -> None:
        """Drop the paths and the recording on show. The page then asks for them again."""
        self._show_task.reset()
        if self.playback:
            self._show_paths([])
            self.playback.show(None)

    @request("open")
    def _open(self) -> None:
        """Build the 3D view, which waits until the tab is first shown."""
        if self.playback:
            return
        self.playback, self.viewport, self.paths = Playback(), Viewport(), three.Group()
        self.viewport.scene.add(self.paths)
        self.playback.level.share_meshes_of(self._session._playback.level)
        self.playback.level.add_viewport(self.viewport)
        parts = self._lines, self.paths, self.viewport, self.playback
        self._cleanups += tuple(part.close for part in parts)

    @request("show")
    def _choose(self, name: str | None = None, recording: str | None = None) -> None:
        """Start showing the project as it is now. What is not given stays chosen."""
        self._name, self._recording = name or self._name, recording or self._recording
        self._show_task.start(self._show)

    @request("add")
    def _add(self) -> None:
        """Start adding the dropped level."""
        uploads = self._uploads

        def work(progress: Progress) -> None:
            try:
                path = model_among(uploads.dropped_paths())
                progress(Update(f"Reading {path.name}", 0.2))
                self._name = self._project.set_level(path, recordings=self._for(path.stem)).name
            finally:
                uploads.close()
            self._choose()

        self._task.start(work)

    def _cancel(self) -> None:
        super()._cancel()
        self._show_task.cancel()

    @request("place")
    def _place(self, name: str, changes: dict[str, Any]) -> None:
        self._project.place_level(name, **changes)

    @request("fit")
    def _fit(self, name: str) -> None:
        self._project.fit_level(name)

    @request("assign")
    def _assign(self, name: str, recordings: list[str] | None) -> None:
        self._project.assign_level(name, recordings)

    @request("remove")
    def _remove(self, name: str) -> None:
        self._project.remove_level(name)

    def _for(self, name: str) -> Sequence[str] | None:
        """Return the recordings for a dropped level, or None for all.

        One that is dropped again keeps its own, and a new one takes none from another.
        """
        levels = self._project.levels
        if name in levels:
            return levels[name].recordings
        return () if any(level.recordings is None for level in levels.values()) else None

    def _show(self, progress: Progress) -> None:
        levels = self._project.levels
        self.names = list(levels)
        level = levels.get(self._name or "") or next(reversed(levels.values()), None)
        drawn_in = recordings_in(self._project._stores, level) if level else []
        wanted = [name for name in (self._recording, self._session.recording) if name in drawn_in]
        recording = next(iter([*wanted, *drawn_in]), None)
        chosen = _described(level, drawn_in, recording) if level else None
        try:
            progress(Update("Drawing the level", 0.5))
            self.playback.level.show_level(level)
            self._show_recording(recording)
            self._show_paths(drawn_in)
            with suppress(WorkbenchError):
                self.playback.avatars.show(self._project, recording)
            if level and chosen:
                content = level.read()
                chosen["triangles"] = content.triangle_count
                if all(node.skin for node in content.nodes if node.surfaces):
                    chosen["warnings"].append(_IS_RIGGED)
                chosen["warnings"] += filter(None, [misfit(level, self._walked[1])])
        finally:
            self.chosen = chosen

    def _show_recording(self, name: str | None) -> None:
        playback, recordings = self.playback, self._project.recordings
        if name is None:
            playback.show(None)
            return
        file = recordings.listing(name).file
        if not (playback.motion and playback.motion["key"] == f"{file} {name}"):
            with playback.hold_sync():
                playback.person = recordings[name].people[0]
                playback.show(recordings[name], file)

    def _show_paths(self, recordings: list[str]) -> None:
        listings = self._project.recordings.listings()
        if (files := [listings[name].file for name in recordings]) != self._walked[0]:
            self._walked = files, walked_paths(self._project._stores, recordings)
            self.paths.children = ()
            self._lines.close()
            self.paths.children = _path_lines(self._walked[1], self._lines)


def _path_lines(paths: list[PersonPoints], parts: MeshParts) -> list[three.LineSegments]:
    """Return lines along the paths. They show through the level, which may well be above them."""
    unlabelled = [(path, np.zeros(len(path.points), np.int8)) for path in paths]
    x, z = trail_segments(unlabelled, _MOST_SEGMENTS)[0].reshape(-1, 2).T
    if not len(x):
        return []
    floor = np.full(len(x), np.median([path.points[0, 1] for path in paths]))
    ends = three.BufferAttribute(np.column_stack([x, floor, z]).astype("f4"), normalized=False)
    geometry = parts.keep(three.BufferGeometry(attributes={"position": parts.keep(ends)}))
    look = three.LineBasicMaterial(
        color=_PATH_COLOUR, transparent=True, opacity=0.8, depthTest=False
    )
    return [parts.keep(three.LineSegments(geometry, parts.keep(look), renderOrder=1))]


def _described(level: Level, drawn_in: list[str], recording: str | None) -> ChosenLevel:
    return {
        "name": level.name,
        "placement": level.placement,
        "recordings": level.recordings,
        "drawn_in": drawn_in,
        "recording": recording,
        "triangles": 0,
        "warnings": list(level.notes),
    }
