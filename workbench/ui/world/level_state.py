"""Puts the level of the recording on show into the 3D views, and tells the browser where it is."""

import threading
from collections.abc import Sequence
from typing import Protocol, TypedDict

import numpy as np
import pythreejs as three

from workbench.project.project import Project
from workbench.project.world.levels import level_of
from workbench.ui.bridge.shared_state import SharedState
from workbench.ui.bridge.traits import Synced
from workbench.ui.world.level_meshes import BuiltLevels, LevelMeshes
from workbench.world.level import Level


class ShownLevel(TypedDict):
    """The level on show.

    Attributes:
        size: Its width, height and depth before it is turned, in metres.
        middle: The middle of its box, in the recordings' coordinates.
    """

    file: str
    size: Sequence[float]
    middle: Sequence[float]


class HasLevel(Protocol):
    """A `Viewport`, whose scene has a group for the level."""

    @property
    def level(self) -> three.Group:
        """The group."""


class LevelState(SharedState):
    """State that keeps a level in each of its viewports' scenes."""

    shown = Synced[ShownLevel | None]()

    def __init__(self) -> None:
        super().__init__()
        self._built = own = BuiltLevels()
        self._level: Level | None = None
        self._holders: list[three.Group] = []
        self._lock = threading.RLock()
        self._cleanups += (own.close,)

    def share_meshes_of(self, other: "LevelState") -> None:
        """Use the meshes that `other` has built, so that the browser is not sent them again."""
        self._built, self._lock = other._built, other._lock

    def add_viewport(self, viewport: HasLevel) -> None:
        """Keep the level in a 3D view's scene from now on."""
        with self._lock:
            self._holders.append(viewport.level)
            self._draw()

    def show(self, project: Project, recording: str | None) -> None:
        """Show a recording's level, or with None the level for all recordings."""
        self.show_level(level_of(project._stores, recording))

    def show_level(self, level: Level | None) -> None:
        """Show this level, or none. Only what has changed is sent."""
        with self._lock:
            before = self._level and (self._level.file, self._level.placement)
            if before == (level and (level.file, level.placement)):
                return
            self._level = None
            try:
                # A level that cannot be read must fail here, and take the last one off the screen.
                self._level = level if level and level.read() else None
            finally:
                self._draw()

    def _draw(self) -> None:
        self._holders = [holder for holder in self._holders if holder.comm]
        if not (self._level and self._holders):
            for holder in self._holders:
                holder.children = ()
            self.shown = None
            return
        self._draw_level(self._level, self._built.take(self._level, self.model_id))

    def _draw_level(self, level: Level, meshes: LevelMeshes) -> None:
        placement = level.placement
        for holder in self._holders:
            group = meshes.group_for(holder)
            with group.hold_sync():
                group.name, group.position = level.name, placement.move
                group.quaternion, group.scale = placement.rotation, (placement.scale,) * 3
            holder.children = (group,)
        size = placement.scale * np.ptp(meshes.bounds, axis=0)
        middle = placement.matrix[:3] @ [*meshes.bounds.mean(axis=0), 1]
        self.shown = {"file": level.file, "size": size.tolist(), "middle": middle.tolist()}
