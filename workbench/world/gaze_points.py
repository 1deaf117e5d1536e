"""Follows each person's gaze to the level, the room, an object or another actor."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from workbench.motion.recording import Recording
from workbench.motion.resampling import Resampler
from workbench.motion.signals import GAZE
from workbench.motion.track import Track
from workbench.progress import Progress, silent
from workbench.world.objects import Scenery
from workbench.world.ray_casting import TriangleTree, triangle_normals
from workbench.world.solids import level_sides, object_triangles, room_triangles
from workbench.world.trails import PersonPoints
from workbench.world.zones import Zone, relation

# An actor is taken to be these balls, each a radius and a depth below the head, in metres.
_BODY = ((0.14, 0.0), (0.2, 0.36), (0.19, 0.58), (0.19, 0.8), (0.16, 1.04), (0.15, 1.28))
_ON_OBJECT_METRES = 0.02


@dataclass(eq=False)
class GazeRays:
    """Rays [rays, 3], with the distance, the normal and the name of the nearest thing so far."""

    origins: np.ndarray
    directions: np.ndarray

    def __post_init__(self) -> None:
        self.distances = np.full(len(self.origins), np.inf)
        self.normals = np.zeros_like(self.origins)
        self.targets = np.full(len(self.origins), None, dtype=object)

    @property
    def points(self) -> np.ndarray:
        """Where each ray ends [rays, 3], or NaN."""
        reach = np.where(self.distances < np.inf, self.distances, np.nan)
        return self.origins + reach[:, None] * self.directions

    def stop_at(self, target: str, distances: np.ndarray, normals: np.ndarray) -> None:
        """End the rays for which `distances` are nearer than anything so far."""
        nearer = distances < self.distances
        self.distances[nearer], self.normals[nearer] = distances[nearer], normals[nearer]
        self.targets[nearer] = target


class Obstacles:
    """The fixed things that stop the gaze in one place, which are indexed once for many rays."""

    def __init__(self, scenery: Scenery, zones: Iterable[Zone]) -> None:
        self._fixed: list[tuple[str, Zone | None, np.ndarray, TriangleTree]] = []
        if scenery.level:
            is_two_sided, is_opaque = level_sides(scenery.level)
            self._add("level", None, scenery.level.corners[is_opaque], is_two_sided[is_opaque])
        elif scenery.room:
            self._add("room", None, room_triangles(scenery.room), False)
        for zone in zones:
            if zone.heights:
                self._add(zone.name, zone, object_triangles(zone), False)

    def stop(self, rays: GazeRays, progress: Progress) -> None:
        """End the rays at what they meet. One that meets the level inside an object ends there."""
        for name, zone, corners, tree in self._fixed:
            distances, triangles = tree.cast(rays.origins, rays.directions, progress)
            if zone:
                entering = np.flatnonzero(distances < rays.distances + _ON_OBJECT_METRES)
                ended = entering[rays.distances[entering] < np.inf]
                gaps = relation(zone, rays.points[ended], rays.directions[ended])[1][:, 0]
                inside = ended[gaps <= _ON_OBJECT_METRES]
                rays.targets[inside], distances[inside] = name, np.inf
            rays.stop_at(name, distances, triangle_normals(corners[triangles]))

    def _add(
        self, name: str, zone: Zone | None, corners: np.ndarray, is_two_sided: np.ndarray | bool
    ) -> None:
        if len(corners):
            tree = TriangleTree(corners, np.broadcast_to(is_two_sided, len(corners)))
            self._fixed.append((name, zone, corners, tree))


def gaze_points(
    recording: Recording, rate: float, obstacles: Obstacles, progress: Progress = silent
) -> list[PersonPoints]:
    """Return what each person looked at, at `rate` frames a second.

    The ray starts at the head. It follows the eye gaze on the frames that have it, and otherwise
    the head's direction. Frames with neither are left out.
    """
    from scipy.spatial.transform import Rotation

    resampler, found = Resampler(recording, rate), []
    heads: dict[str, Track] = {
        name: resampler.track(actor.parts["head"])
        for name, actor in recording.actors.items()
        if "head" in actor.parts
    }
    for person in recording.people:
        head, eyes = heads[person], recording.actors[person].parts.get(GAZE)
        logged = resampler.track(eyes).rotation if eyes else np.full_like(head.rotation, np.nan)
        by_eyes = ~np.isnan(logged[:, 0])
        rotation = np.where(by_eyes[:, None], logged, head.rotation)
        frames = np.flatnonzero(head.tracked & ~np.isnan(rotation[:, 0]))
        forward = Rotation.from_quat(rotation[frames]).apply([0, 0, -1]).reshape(-1, 3)
        rays = GazeRays(head.position[frames], forward)
        obstacles.stop(rays, progress)
        for name, other in heads.items():
            if name != person:
                _stop_at_actor(rays, name, other.position[frames])
        away = np.einsum("ij,ij->i", rays.normals, forward)[:, None] > 0
        normals = np.where(away, -rays.normals, rays.normals)
        found.append(
            PersonPoints(person, frames, rays.points, normals, rays.targets, by_eyes[frames])
        )
    return found


def _stop_at_actor(rays: GazeRays, name: str, head: np.ndarray) -> None:
    """End the rays that meet the body below a head [rays, 3], which is NaN where untracked."""
    for radius, drop in _BODY:
        offset = head - (0, drop, 0) - rays.origins
        along = np.einsum("ij,ij->i", offset, rays.directions)
        with np.errstate(invalid="ignore"):
            reach = along - np.sqrt(radius**2 + along**2 - np.einsum("ij,ij->i", offset, offset))
        normals = (reach[:, None] * rays.directions - offset) / radius
        rays.stop_at(name, np.where(reach > 0, reach, np.inf), normals)
