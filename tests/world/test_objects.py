"""Objects are found by name and by a point, and their zones fit them closely."""

from dataclasses import replace

import numpy as np
import pytest

from tests.gltf_files import GltfFile, box_faces, closed_room
from tests.recordings import meeting, track
from workbench import Project
from workbench.errors import InputError, NotFoundError
from workbench.motion.context import Context, Furniture, Room
from workbench.motion.track import Track
from workbench.project.world.objects import scenery_of
from workbench.world.objects import fitted_shape
from workbench.world.zones import Zone


def extent(zone):
    """Return the least and the greatest x, y and z."""
    (left, back), (right, front) = np.min(zone.corners, 0), np.max(zone.corners, 0)
    return pytest.approx([left, zone.heights[0], back, right, zone.heights[1], front], abs=0.011)


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "study")


@pytest.mark.parametrize("seed", range(24))
def test_a_fitted_prism_is_a_valid_zone_that_holds_every_point(seed):
    random = np.random.default_rng(seed)
    spread = random.choice([0, 0.02, 0.3, 5], 3)
    yaw = random.uniform(0, 7)
    turn = [[np.cos(yaw), 0, np.sin(yaw)], [0, 1, 0], [-np.sin(yaw), 0, np.cos(yaw)]]
    points = random.normal(size=(40, 3)) * spread @ turn + random.uniform(-500, 500, 3)
    zone = Zone("thing", *fitted_shape("", "", points)[2:])
    assert zone.measure(Track(points, np.full((40, 4), np.nan))).distance.max() == 0
    assert np.ptp(zone.heights) >= 0.099


def test_a_round_table_gets_a_tighter_outline_than_its_box():
    angles = np.linspace(0, 2 * np.pi, 64)
    x, z = np.array(fitted_shape("", "", np.c_[np.cos(angles), angles, np.sin(angles)]).corners).T
    assert np.pi < abs(x @ np.roll(z, 1) - z @ np.roll(x, 1)) / 2 < 1.1 * np.pi


def test_a_named_object_follows_the_placement_and_a_thin_one_gets_thicker(project, tmp_path):
    level = closed_room().box("Menu", (1, 1, -2), (2, 1.5, -1.99))
    project.set_level(level.save(tmp_path / "cafe.glb"), turn=90, move=(10, 0, 0))
    walls = [f"wall {number}" for number in (1, 2, 3, 4)]
    assert project.object_names() == ["floor", "ceiling", *walls, "Menu"]
    assert extent(project.add_object("menu", "Menu")) == [7.955, 1, -2, 8.055, 1.5, -1]
    assert list(project.zones) == ["menu"]
    with pytest.raises(NotFoundError, match="Did you mean 'Menu'"):
        project.add_object("Menus")


def test_a_group_holds_its_children(project, tmp_path):
    level = GltfFile().box("top", (0, 1, 0), (2, 1.1, 1)).box("", (0, 0, 0), (0.1, 1, 0.1))
    level.json["scenes"][0]["nodes"] = [level.add("nodes", {"name": "desk", "children": [0, 1]})]
    project.set_level(level.save(tmp_path / "desk.glb"))
    assert project.object_names() == ["top", "desk"]
    assert extent(project.add_object("desk")) == [0, 0, 0, 2, 1.1, 1]


def test_a_point_finds_its_own_piece_of_a_merged_mesh(project, tmp_path):
    floor, crate = ((-9, -1, -9), (9, 0, 9)), ((1, 0, 1), (2, 1, 2))
    lid, poster = ((1, 1, 1), (2, 1.5, 2)), ((-3, 1, 0), (-2, 2, 0.002))
    wall = (-9, 0, -1), (0, 3, 0)
    corners = np.vstack([box_faces(*box)[0] for box in (floor, crate, lid, wall, poster)])
    level = GltfFile()
    level.mesh({"attributes": {"POSITION": level.accessor(corners.reshape(-1, 3))}}, name="all")
    project.set_level(level.save(tmp_path / "merged.glb"))
    assert extent(project.add_object("crate", (1.5, 0.5, 2.05))) == [1, 0, 1, 2, 1.5, 2]
    # The point is nearer the wall, but the poster is what the camera sees there.
    seen = scenery_of(project._stores, None).at(np.array([-2.5, 1.5, 0]), np.array([-2.5, 1.5, 5]))
    assert extent(seen[0]) == [-3, 1, -0.049, -2, 2, 0.051]
    assert seen[-1].name == "all"
    with pytest.raises(InputError, match="No part of the level is at that point"):
        project.add_object("air", (5, 2, 5))
    with pytest.raises(InputError, match=r"as \(x, y, z\)"):
        project.add_object("flat", (1, float("nan")))


def test_furniture_is_found_by_name_and_by_a_point(project):
    with pytest.raises(InputError, match="no level or room"):
        project.add_object("chair")
    pieces = [Furniture("chair", (x, 0, 1), (0.4, 0.9, 1), turn=90) for x in (-1, 1)]
    room = Context(Room((6, 3, 6), tuple(pieces)))
    project.add_recordings([replace(meeting(track(10)), context=room)])
    assert project.object_names() == ["chair 1", "chair 2"]
    assert extent(project.add_object("chair 2")) == [0.5, 0, 0.8, 1.5, 0.9, 1.2]
    assert extent(project.add_object("seat", (-1.4, 0.5, 1))) == [-1.5, 0, 0.8, -0.5, 0.9, 1.2]
