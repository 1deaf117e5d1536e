"""Rays meet the triangles that plain linear algebra says they do."""

import numpy as np
import pytest

from workbench.world.ray_casting import TriangleTree, triangle_normals
from workbench.world.solids import outline_triangles, prism_triangles

NOTCHED = np.array([(0, 0), (3, 0), (3, 3), (2, 3), (1.5, 1), (1, 3), (0, 3)], dtype=float)


def solved_distances(origin, direction, corners, is_two_sided):
    """Solve origin + t * direction = a + u * (b - a) + v * (c - a) for every triangle."""
    a, b, c = corners.astype(float).transpose(1, 0, 2)
    system = np.stack([b - a, c - a, np.broadcast_to(-direction, a.shape)], axis=2)
    u, v, t = np.linalg.solve(system, (origin - a)[..., None])[..., 0].T
    is_seen = is_two_sided | (np.cross(b - a, c - a) @ direction < 0)
    return np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0) & is_seen, t, np.inf)


@pytest.mark.parametrize("count", [1, 7, 130, 1500])
def test_the_tree_agrees_with_trying_every_triangle(count):
    random = np.random.default_rng(count)
    sizes = 10 ** random.uniform(-1, 1.2, (count, 1, 1))
    corners = random.uniform(-20, 20, (count, 1, 3)) + sizes * random.normal(size=(count, 3, 3))
    corners, is_two_sided = corners.astype(np.float32), random.random(count) < 0.5
    origins = random.uniform(-25, 25, (150, 3))
    directions = corners[random.integers(count, size=150)].mean(axis=1) - origins
    directions[:30] = np.eye(3)[random.integers(3, size=30)]
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)

    distances, triangles = TriangleTree(corners, is_two_sided).cast(origins, directions)

    rays = zip(origins, directions, strict=True)
    every = np.array([solved_distances(*ray, corners, is_two_sided) for ray in rays])
    np.testing.assert_allclose(distances, every.min(axis=1))
    assert triangles.tolist() == np.where(every.min(1) < np.inf, every.argmin(1), -1).tolist()
    assert 30 < (triangles >= 0).sum() < 150


def test_no_ray_slips_through_a_seam_and_an_unknown_one_meets_nothing():
    box = prism_triangles(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]), -1, 1)
    corners_and_edges = np.mgrid[-1:2, -1:2, -1:2].reshape(3, -1).T.astype(float)
    tree = TriangleTree(box, np.ones(len(box), dtype=bool))
    directions = np.vstack([corners_and_edges, [np.nan] * 3])
    distances, _ = tree.cast(np.zeros_like(directions), directions)
    np.testing.assert_allclose(distances, [*[1] * 13, np.inf, *[1] * 13, np.inf])


@pytest.mark.parametrize("outline", [NOTCHED, NOTCHED[::-1]])
def test_a_concave_prism_is_filled_exactly_and_faces_outwards(outline):
    inside = np.insert(outline_triangles(outline), 1, 0, axis=2)
    assert (triangle_normals(inside)[:, 1] >= 0).all()
    # Triangles that face outwards enclose a positive volume.
    assert np.linalg.det(prism_triangles(outline, 1, 3)).sum() / 6 == pytest.approx(2 * (9 - 1))
