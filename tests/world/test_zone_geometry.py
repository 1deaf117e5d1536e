"""A zone's measures agree with independent methods, and a bad outline is refused."""

import numpy as np
import pytest
from matplotlib.path import Path as Outline
from scipy.spatial import cKDTree

from tests.recordings import track, untracked
from workbench import Track
from workbench.errors import InputError
from workbench.world.zones import FLOOR_ZONE_HEIGHTS, MAX_CORNERS, Zone, relation

SQUARE = [(0, 0), (2, 0), (2, -2), (0, -2)]
STEP = 0.01


def random_zone(random):
    """Return a star-shaped zone, which is mostly concave, and may go either way round."""
    count = random.integers(4, 10)
    turns = (np.arange(count) + random.uniform(0, 0.8, count)) * 2 * np.pi / count
    corners = random.uniform(0.3, 2, (count, 1)) * np.column_stack([np.cos(turns), np.sin(turns)])
    heights = random.uniform(0.1, 1.2, 2).cumsum() if random.random() < 0.6 else None
    return Zone("star", corners[:: random.choice([1, -1])] + random.uniform(-1, 1, 2), heights)


def along_outline(zone):
    ends = zip(zone.corners, np.roll(zone.corners, -1, axis=0), strict=True)
    return np.vstack([np.linspace(a, b, 2 + int(np.hypot(*(b - a)) / STEP)) for a, b in ends])


def at_height(points, height):
    return np.insert(points, 1, height, axis=1)


@pytest.mark.parametrize("seed", range(8))
def test_inside_and_distance_agree_with_matplotlib_and_points_on_the_outline(seed):
    random = np.random.default_rng(seed)
    zone, heads = random_zone(random), random.uniform([-3, 0, -3], [3, 3, 3], (500, 3))
    over, y = Outline(zone.corners).contains_points(heads[:, ::2]), heads[:, 1]
    distance = cKDTree(along_outline(zone)).query(heads[:, ::2])[0] * ~over
    if zone.heights:
        over &= y >= zone.heights[0]
        distance = np.hypot(distance, y - y.clip(*zone.heights))
    found = zone.measure(track(500, heads))
    assert over.any() and (found.inside == over).all()
    assert found.distance == pytest.approx(distance, abs=STEP)


@pytest.mark.parametrize("seed", range(8))
def test_the_angle_is_0_if_stepping_along_the_ray_enters_it_and_else_to_its_nearest_edge(seed):
    random = np.random.default_rng(seed)
    zone = random_zone(random)
    (bottom, top), outline = zone.heights or FLOOR_ZONE_HEIGHTS, along_outline(zone)
    heads = random.uniform([-4, 0.1, -4], [4, 3, 4], (80, 3))
    rays = random.normal([0, 1, 0], 1.5, (80, 3)) - heads
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    uprights = [at_height(np.array(zone.corners), y) for y in np.arange(bottom, top, STEP)]
    edges = np.vstack([at_height(outline, bottom), at_height(outline, top), *uprights])
    _, distances, angles = relation(zone, heads, rays)
    hits = []
    for head, ray, distance, angle in zip(heads, rays, distances[:, 0], angles[:, 0], strict=True):
        if distance > 0.3:
            steps = head + np.arange(0, 10, STEP / 2)[:, None] * ray
            steps = steps[(steps[:, 1] > bottom) & (steps[:, 1] < top)]
            hits.append(Outline(zone.corners).contains_points(steps[:, ::2]).any())
            cosine = ((edges - head) @ ray / np.linalg.norm(edges - head, axis=1)).max()
            expected = 0 if hits[-1] else np.degrees(np.arccos(min(cosine, 1)))
            assert angle == pytest.approx(expected, abs=np.degrees(STEP / distance))
    assert any(hits) and not all(hits)


@pytest.mark.parametrize(
    ("heights", "place", "yaw", "pitch", "is_looking"),
    [
        (None, (1, 1.6, 3), 0, 0, True),
        (None, (1, 1.6, 3), 0, 40, False),
        (None, (1, 1.6, 3), 180, 0, False),
        (None, (1, 1.6, -1), 0, 0, False),
        (None, (1, 1.6, -1), 0, -70, True),
        (None, (0, 1.6, 3), 0, 0, True),
        (None, (0, 1.6, 3), 180, 0, False),
        ((0, 1), (1, 1.6, 0.5), 0, 0, False),
        ((0, 1), (1, 1.6, 0.5), 0, -10, True),
        ((0, 1), (1, 1.6, -1), 0, -90, True),
        ((2.4, 2.5), (1, 1.6, -1), 0, 90, True),
    ],
)
def test_looking_means_what_a_designer_would_expect(heights, place, yaw, pitch, is_looking):
    found = Zone("counter", SQUARE, heights).measure(track(1, place, yaw, pitch))
    assert found.looking[0] == is_looking


def test_a_ray_that_leaves_along_a_slanting_wall_does_not_meet_it():
    zone, sizes = Zone("wedge", [(0, 0), (0.7, 2.1), (3, 0)]), np.linspace(1.1, 9, 200)
    ray = np.array([0.7, 0, 2.1]) / np.hypot(0.7, 2.1)
    heads = np.outer(sizes, [0.7, 0, 2.1]) + np.array([0, 1.6, 0])
    assert relation(zone, heads, np.tile(ray, (200, 1)))[2].min() > 90


def test_what_is_not_tracked_is_unknown():
    head = untracked(track(3, (1, 1.6, -1)), [0])
    rotation = head.rotation * np.array([[1], [np.nan], [1]])
    found = Zone("counter", SQUARE).measure(Track(head.position, rotation))
    np.testing.assert_equal(list(found), [[np.nan, 1, 1], [np.nan, 0, 0], [np.nan, np.nan, 0]])


def test_a_repeated_corner_is_dropped_and_one_along_a_side_is_kept():
    zone = Zone(" bar ", [(0, 0), (1, 0), (1, 0), *SQUARE[1:], (0, 0)])
    assert zone == Zone("bar", np.array([(0, 0), (1, 0), *SQUARE[1:]]))


@pytest.mark.parametrize(
    ("corners", "heights", "message"),
    [
        ([(0, 0), (2, 2), (2, 0), (0, 1)], None, "crosses"),
        ([(0, 0), (2, 0), (2, 2), (1, 0), (0, 2)], None, "touches"),
        ([(0, 0), (2, 0), (1, 0), (1, 1)], None, "touches"),
        ([(0, 0), (1, 1), (3, 3)], None, "in a line"),
        ([(0, 0), (1, 1), (0, 0)], None, "has 2"),
        ([(n, n * n) for n in range(MAX_CORNERS + 1)], None, "has 33"),
        ([(0, 0), (1, np.nan), (0, 1)], None, r"list of \(x, z\)"),
        ([(0, 0), (1e9, 0), (0, 1)], None, "10,000 metres"),
        ([(0, 0, 0), (1, 0, 0), (0, 0, 1)], None, r"list of \(x, z\)"),
        ([(0, 0), (1,), "ab"], None, r"list of \(x, z\)"),
        (None, None, r"list of \(x, z\)"),
        (SQUARE, (2, 1), "bottom and then its top"),
        (SQUARE, 2, "bottom and then its top"),
        (SQUARE, (0, np.inf), "bottom and then its top"),
    ],
)
def test_a_bad_zone_is_refused_with_the_reason(corners, heights, message):
    with pytest.raises(InputError, match=message):
        Zone("counter", corners, heights)
