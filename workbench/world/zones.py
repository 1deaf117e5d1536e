"""`Zone`, a part of the floor or an object, and how a head stands to one.

The measures use only what `features/tracing.py` can record, so that lanes, tables, models and games
all share one definition. Their arrays are [frames, columns], in metres and OpenXR's axes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from workbench.errors import InputError, checked_name
from workbench.motion.track import Track

MAX_CORNERS = 32
MAX_METRES = 10_000
"""No corner or height may be further than this from the origin."""
SMALLEST = 0.001
"""A zone must be at least this many metres wide, and an object this many high."""
FLOOR_ZONE_HEIGHTS = (0.0, 2.0)
"""Looking at a floor zone means looking at the space above it, between these heights."""
LOOKING_DEGREES = 10
"""A head is looking at a zone if it points within this angle of any part of it."""
_ENTERING_METRES = 0.02
_GRAZING = 1e-4
_BLOCK_FRAMES = 4096
_TINY = 1e-12


class ZoneMeasures(NamedTuple):
    """Measures of a head relative to a zone. Each array is [frames], with NaN where unknown.

    Attributes:
        inside: 1 while the head is within the zone's outline, and otherwise 0. For an object, the
            value is also 0 while the head is below the object.
        distance: The distance in metres to a floor zone's outline or an object's surface. It is 0
            inside the zone.
        looking: 1 while the head points within 10 degrees of the zone, and otherwise 0.
    """

    inside: np.ndarray
    distance: np.ndarray
    looking: np.ndarray


@dataclass(frozen=True)
class Zone:
    """An area of the floor, or a solid object.

    Every zone has an outline on the floor. An object also has a bottom height and a top height, and
    fills the outline between them.

    Attributes:
        name: The zone's name.
        corners: The outline's 3 to 32 corners as (x, z), in metres and the recordings' OpenXR
            coordinates. The corners may be in clockwise or anticlockwise order. The outline must
            not cross itself.
        heights: An object's bottom and top in metres, or None for a floor zone.
    """

    name: str
    corners: Sequence[Sequence[float]]
    heights: Sequence[float] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", checked_name("zone", self.name))
        object.__setattr__(self, "corners", _checked_corners(self.name, self.corners))
        if self.heights is not None:
            object.__setattr__(self, "heights", _checked_heights(self.name, self.heights))

    def measure(self, head: Track) -> ZoneMeasures:
        """Measure a head's position and direction relative to the zone, on each frame.

        Args:
            head: The head's `Track`, such as `recording.actors["user"].parts["head"]`.

        Returns:
            Whether the head is inside the zone, how far away it is, and whether it faces the zone.
        """
        from scipy.spatial.transform import Rotation

        turned = ~np.isnan(head.rotation[:, 0])
        measures = np.full((len(head), 3), np.nan)
        for first in range(0, len(head), _BLOCK_FRAMES):
            block = slice(first, first + _BLOCK_FRAMES)
            rotation = np.where(turned[block, None], head.rotation[block], [0, 0, 0, 1])
            forward = Rotation.from_quat(rotation).apply([0, 0, -1])
            depth, distance, angle = relation(self, np.nan_to_num(head.position[block]), forward)
            measures[block] = np.hstack([depth >= 0, distance, angle <= LOOKING_DEGREES])
        measures[~head.tracked], measures[~turned, 2] = np.nan, np.nan
        return ZoneMeasures(*measures.T)

    @cached_property
    def _sides(self) -> tuple[np.ndarray, ...]:
        """The x and z at which each side starts, and how far it runs along each, all [corners]."""
        starts = np.array(self.corners)
        return (*starts.T, *(np.roll(starts, -1, axis=0) - starts).T)


def relation(zone: Zone, position: np.ndarray, forward: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return how a head at `position`, pointing along the unit vector `forward`, stands to a zone.

    The results are its depth, distance and angle, each [frames, 1]. The depth is how far the head
    is inside, and is negative outside. The distance is as in `ZoneMeasures`. The angle is in
    degrees, to the nearest part of the zone. From within a zone only its floor counts, since every
    direction would otherwise be looking at it.
    """
    bottom, top = zone.heights or FLOOR_ZONE_HEIGHTS
    x, y, z = (position[:, n : n + 1] for n in range(3))
    depth = _depth(zone, x, z)
    beside = np.maximum(-depth, 0)
    to_solid = np.hypot(beside, np.maximum(np.maximum(bottom - y, y - top), 0))
    to_floor, to_any = _angles(zone, (x, y, z), [forward[:, n : n + 1] for n in range(3)])
    # A sudden change at the surface would let rounding give a game another answer.
    outside = np.minimum(to_solid / _ENTERING_METRES, 1)
    angle = to_floor + (to_any - to_floor) * outside
    if zone.heights is None:
        return depth, beside, angle
    return np.minimum(depth, y - bottom), to_solid, angle


def _depth(zone: Zone, x: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Return the distance on the floor to the outline, which is negative outside it."""
    start_x, start_z, run_x, run_z = zone._sides
    to_x, to_z = start_x - x, start_z - z
    along = np.clip((to_x * run_x + to_z * run_z) / -(run_x**2 + run_z**2), 0, 1)
    squared = np.square(to_x + along * run_x) + np.square(to_z + along * run_z)
    return np.sqrt(_least(squared)) * (2 * _encloses(zone, x, z) - 1)


def _encloses(zone: Zone, x: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Return 1 where the outline winds round a point, and otherwise 0."""
    start_x, start_z, run_x, run_z = zone._sides
    beyond = np.where(start_z > z, 1.0, 0.0)
    crossing = beyond[:, [*range(1, len(start_x)), 0]] - beyond
    is_ahead = ((start_x - x) * run_z - (start_z - z) * run_x) * crossing > 0
    return np.abs(np.where(is_ahead, crossing, 0.0).sum(axis=1, keepdims=True))


def _angles(
    zone: Zone, origin: Sequence[np.ndarray], direction: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the degrees by which a ray misses a zone's floor, and by which it misses all of it.

    A ray that meets a solid from outside passes through a wall or its floor. One that misses it
    comes nearest at an edge.
    """
    (x, y, z), (ray_x, ray_y, ray_z) = origin, direction
    bottom, top = zone.heights or FLOOR_ZONE_HEIGHTS
    start_x, start_z, run_x, run_z = zone._sides
    to_x, to_z = start_x - x, start_z - z

    reach = _divide(bottom - y, ray_y)
    meets_floor = np.where(reach > 0, _encloses(zone, x + reach * ray_x, z + reach * ray_z), 0.0)
    slant = ray_x * run_z - ray_z * run_x
    reach = _divide(to_x * run_z - to_z * run_x, slant)
    along, height = _divide(to_x * ray_z - to_z * ray_x, slant), y + reach * ray_y
    margins = np.minimum(np.minimum(along, 1 - along), np.minimum(height - bottom, top - height))
    # Rounding decides where a ray that runs along a wall meets it, so that is left to the edges.
    crossing = np.abs(slant) - _GRAZING * np.hypot(run_x, run_z)
    meets_wall = _least(-np.minimum(margins, np.minimum(reach, crossing))) < 0

    lower = _edge_misses((to_x, bottom - y, to_z), (run_x, 0, run_z), direction)
    upper = _edge_misses((to_x, top - y, to_z), (run_x, 0, run_z), direction)
    upright = _edge_misses((to_x, bottom - y, to_z), (0, top - bottom, 0), direction)
    floor = _least(lower) * (1 - meets_floor)
    whole = np.where(meets_wall, 0.0, np.minimum(floor, _least(np.minimum(upper, upright))))
    return _chord_degrees(floor), _chord_degrees(whole)


def _edge_misses(start: Sequence[Any], run: Sequence[Any], direction: Sequence[Any]) -> np.ndarray:
    """Return how far a ray from the origin misses each edge, [frames, edges].

    Each argument is an x, a y and a z. A miss is the squared distance between two unit vectors,
    which keeps its precision at small angles, as a cosine would not.
    """

    def dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
        return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]

    def miss(point: Sequence[Any]) -> Any:
        length = np.sqrt(dot(point, point) + _TINY)
        gap = [part / length - ray for part, ray in zip(point, direction, strict=True)]
        return dot(gap, gap)

    to_start, to_run, skew = dot(direction, start), dot(direction, run), dot(start, run)
    # The angle has one turning point along a line. Where that is its largest, an end is nearest,
    # and every end is the start of some edge.
    turn = _divide(
        to_run * dot(start, start) - to_start * skew, to_start * dot(run, run) - to_run * skew
    )
    along = np.clip(turn, 0, 1)
    nearest = [first + along * step for first, step in zip(start, run, strict=True)]
    return np.minimum(miss(nearest), miss(start))


def _chord_degrees(squared: np.ndarray) -> np.ndarray:
    """Return the angle between two unit vectors, given the square of their distance."""
    return 2 * np.degrees(np.arctan(np.sqrt(squared / np.maximum(4 - squared, _TINY))))


def _divide(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Return a quotient, which is very large and not infinite where `below` is 0."""
    return above / np.where(np.abs(below) > _TINY, below, _TINY)


def _least(values: np.ndarray) -> np.ndarray:
    """Return each row's minimum. Halving the columns exports as few operators."""
    while (count := values.shape[1]) > 1:
        values = np.minimum(values[:, : (count + 1) // 2], values[:, count // 2 :])
    return values


def _checked_corners(name: str, given: object) -> tuple[tuple[float, float], ...]:
    """Return an outline's corners without any that repeats the next, or raise `InputError`."""
    points = _metres(given)
    if points is None or points.ndim != 2 or points.shape[1] != 2:
        raise InputError(
            f"The corners of {name} must be a list of (x, z), each within {MAX_METRES:,} metres of "
            f"the origin (found {given!r:.60})."
        )
    is_new = np.r_[True, np.hypot(*np.diff(points, axis=0).T) > 1e-6][: len(points)]
    points = points[is_new]
    if len(points) > 1 and np.hypot(*(points[0] - points[-1])) <= 1e-6:
        points = points[:-1]
    if not 3 <= len(points) <= MAX_CORNERS:
        raise InputError(
            f"A zone has 3 to {MAX_CORNERS} different corners, and {name} has {len(points)}."
        )
    centred = points - points.mean(axis=0)
    if np.ptp(centred @ np.linalg.svd(centred)[2][-1]) < SMALLEST * 0.999:
        raise InputError(f"The corners of {name} are in a line, so it has no area. Move one.")
    if _touches_itself(centred):
        raise InputError(
            f"The outline of {name} crosses or touches itself. Give its corners in order, going "
            "round it."
        )
    return tuple((x, z) for x, z in points.tolist())


def _touches_itself(points: np.ndarray) -> bool:
    """Return whether two sides of an outline cross, or a corner lies on a side that is not its."""
    run = np.roll(points, -1, axis=0) - points
    offset = points[None] - points[:, None]
    side = run[:, None, 0] * offset[..., 1] - run[:, None, 1] * offset[..., 0]
    splits = side * np.roll(side, -1, axis=1) < -(_TINY**2)
    along = np.clip((offset * run[:, None]).sum(axis=2) / (run**2).sum(axis=1)[:, None], 0, 1)
    is_on = np.linalg.norm(offset - along[..., None] * run[:, None], axis=2) < 1e-7
    return bool((splits & splits.T).any() or (is_on.sum(axis=1) > 2).any())


def _checked_heights(name: str, given: object) -> tuple[float, float]:
    heights = _metres(given)
    if heights is None or heights.shape != (2,) or heights[1] - heights[0] < SMALLEST * 0.999:
        raise InputError(
            f"The heights of {name} must be its bottom and then its top, in metres, with the top "
            f"higher (found {given!r:.60})."
        )
    return float(heights[0]), float(heights[1])


def _metres(given: object) -> np.ndarray | None:
    """Return numbers as an array, or None unless all are finite and within the limit."""
    try:
        numbers = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers + 0.0 if (np.abs(numbers) <= MAX_METRES).all() else None
