import zipfile
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.characters.animated_avatar import write_animated_avatar
from tests.gltf_files import GltfFile, closed_room
from tests.recordings import meeting, track
from workbench import Project
from workbench.errors import InputError, NotFoundError, StorageError
from workbench.motion.axes import AXES
from workbench.progress import silent
from workbench.project.maintenance.checkup import findings
from workbench.project.world.levels import level_of


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path / "study")
    walk = np.column_stack([np.linspace(-2, 2, 50), np.full(50, 1.6), np.zeros(50)])
    project.add_recordings([replace(meeting(track(50, walk)), name=name) for name in "abc"])
    return project


def shown(project):
    levels = [level_of(project._stores, name) for name in project.recordings]
    return [level and level.name for level in levels]


def stored(project):
    return sorted((project.path / "assets").iterdir())


@pytest.mark.parametrize(
    ("axes", "generator", "logged", "exported"),
    [
        ("unity", "UnityGLTF", (1, 2, 3), (-1, 2, 3)),
        ("unreal", "Unreal Engine 5.4.0", (100, 200, 300), (1, 3, 2)),
        ("godot", "Godot Engine v4.3", (1, 2, 3), (1, 2, 3)),
        ("z_up", None, (1, 2, 3), (1, 3, -2)),
        ("openxr", "Khronos glTF Blender I/O", (1, 2, 3), (1, 2, 3)),
    ],
)
def test_an_exported_object_lands_where_its_engine_logged_it(
    project, tmp_path, axes, generator, logged, exported
):
    file = GltfFile(generator).box("cup", np.subtract(exported, 0.1), np.add(exported, 0.1))
    level = project.set_level(file.save(tmp_path / "a.glb"), axes=None if generator else axes)
    assert level.placement.axes == axes
    assert_allclose(level.corners.mean(axis=(0, 1)), AXES[axes].point(np.array([logged]))[0], 1e-5)


def test_a_level_is_scaled_then_turned_then_moved_and_stays_so_when_exported_again(
    project, tmp_path
):
    path = GltfFile().box("cup", (0.9, 0, -0.1), (1.1, 0, 0.1)).save(tmp_path / "a.glb")
    project.set_level(path, scale=2)
    project.place_level(turn=90, move=(0, 5, 0))
    level = Project.open(project.path).levels["a"]
    assert_allclose(level.corners.mean(axis=(0, 1)), (0, 5, -2), atol=1e-6)

    again = project.set_level(closed_room().save(path))
    assert again.placement == level.placement and len(again.corners) == 72
    assert list(project.levels) == ["a"] and len(stored(project)) == 1


def test_each_recording_has_its_own_level_or_the_one_for_all(project, tmp_path):
    project.set_level(closed_room().save(tmp_path / "one/scene.glb"), recordings="a")
    assert shown(project) == ["scene", None, None]
    project.set_level(closed_room().save(tmp_path / "hall.glb"))
    other = project.set_level(
        closed_room(half=4).save(tmp_path / "two/scene.glb"), recordings=["b"]
    )
    assert shown(project) == ["scene", other.name, "hall"] and other.name != "scene"

    project.rename_recording("a", "a2")
    project.assign_level("scene", ["a2", "b"])
    assert shown(project) == ["scene", "scene", "hall"]
    project.assign_level(other.name, None)
    assert shown(project) == ["scene", "scene", other.name]
    assert project.levels["hall"].recordings == ()
    project.remove_level("scene")
    assert shown(project) == [other.name] * 3 and len(stored(project)) == 2
    with pytest.raises(InputError, match="several levels"):
        project.place_level(scale=2)


@pytest.mark.parametrize(
    "options",
    [
        {"axes": "kinect"},
        {"scale": 0},
        {"scale": "2"},
        {"turn": float("nan")},
        {"move": (1, 2)},
        {"move": (1, 2, float("inf"))},
        {"recordings": ["a", "nobody"]},
    ],
)
def test_a_wrong_option_changes_nothing(project, tmp_path, options):
    path = closed_room().save(tmp_path / "room.glb")
    project.set_level(path, turn=10)
    before = stored(project)
    with pytest.raises((InputError, NotFoundError)):
        project.set_level(path, **options)
    assert stored(project) == before and project.levels["room"].placement.turn == 10


@pytest.mark.parametrize("floor", [0.95, -3.0, 12.0])
def test_a_floor_at_the_wrong_height_is_reported_and_moved_straight_under_the_people(
    project, tmp_path, caplog, floor
):
    room = closed_room(floor).box("table", (0, floor, -0.5), (0.6, floor + 0.75, 0.5))
    project.set_level(room.save(tmp_path / "room.glb"))
    assert "None of the people's footsteps" in caplog.text
    assert_allclose(project.fit_level().placement.move, (0, -floor, 0), atol=1e-3)


def test_a_level_that_is_elsewhere_is_brought_under_the_people(project, tmp_path, caplog):
    path = closed_room().save(tmp_path / "room.glb")
    project.set_level(path, move=(100, 0, -40))
    x, y, z = project.fit_level().placement.move
    assert abs(x) < 1.5 and y == 0 and abs(z) < 3
    caplog.clear()
    project.set_level(path)
    assert not caplog.text


def test_a_level_travels_with_a_pack_and_needs_none_of_its_first_files(project, tmp_path):
    file = GltfFile().box("cup", (0, 0, 0), (1, 1, 1))
    (tmp_path / "cup.bin").write_bytes(file.data)
    project.set_level(file.save(tmp_path / "cup.gltf", "cup.bin"), recordings=["b"], turn=30)
    (tmp_path / "cup.bin").unlink()
    project.pack(tmp_path / "sent.zip")
    zipfile.ZipFile(tmp_path / "sent.zip").extractall(tmp_path)
    level = Project.open(tmp_path / "sent", read_only=True).levels["cup"]
    assert level.recordings == ("b",)
    assert_allclose(level.corners, project.levels["cup"].corners)


def test_a_lost_or_damaged_copy_says_what_to_do(project, tmp_path):
    project.set_level(closed_room().save(tmp_path / "room.glb"))
    [file] = stored(project)
    file.unlink()
    assert any(
        "level room is missing" in finding.text for finding in findings(project._stores, silent)
    )
    with pytest.raises(StorageError, match="Add it again"):
        project.levels["room"].read()
    project.remove_level()
    assert not project.levels


def test_erasing_someone_takes_their_name_off_an_avatar_and_says_that_it_stays(project, tmp_path):
    actors = meeting(track(5)).actors
    alice = replace(meeting(track(5)), name="d", actors={"alice": actors["user"]})
    project.add_recordings([alice])
    project.set_avatar(write_animated_avatar(tmp_path / "likeness.gltf"), actor="alice")
    assert "avatar likeness was theirs" in " ".join(project.erase_participant("d").notes)
    assert b"alice" not in (project.path / "project.sqlite").read_bytes()
    assert project.avatars["likeness"].actors == ()
