import numpy as np
import pytest
import pythreejs as three
from numpy.testing import assert_allclose

from tests.gltf_files import GltfFile, closed_room
from tests.ui.asking import ask, drop, until
from workbench.ui import Import, Replay, Session
from workbench.ui.world.level_meshes import MOST_MESHES


def level_in(replay):
    [holder] = [child for child in replay.scene.children if child.name == "level"]
    return next(iter(holder.children), None)


def test_a_notebook_finds_the_levels_objects_in_the_scene(project, opened, tmp_path):
    project.set_level(closed_room().save(tmp_path / "room.glb"), turn=90, move=(1, 0, 0))
    level = level_in(opened(Replay(project)))
    floor, ceiling, *walls = level.children
    assert [floor.name, ceiling.name, len(walls)] == ["floor", "ceiling", 4]
    assert isinstance(floor.material.map, three.ImageTexture)
    assert ceiling.material.color == "#ff0000"
    assert ceiling.geometry.attributes["position"].array[:, 1].min() == pytest.approx(2.6)
    assert_allclose([*level.position, *level.quaternion], [1, 0, 0, 0, 0.5**0.5, 0, 0.5**0.5])


def test_a_level_is_built_once_for_all_views_recordings_and_moves(project, opened, tmp_path):
    first, second, *_ = project.recordings
    project.set_level(closed_room().save(tmp_path / "room.glb"))
    project.set_level(closed_room(half=5).save(tmp_path / "hall.glb"), recordings=[second])
    session = opened(Session(project))
    replay, other = opened(Replay(session)), opened(Replay(session))
    room = level_in(replay)
    assert level_in(other).children[0].geometry is room.children[0].geometry

    left = level_in(other).children[0]
    other.close()
    opened(Replay(session))
    assert left.comm is None and left.geometry.comm is not None

    session.recording = second
    assert level_in(replay).name == "hall"
    project.place_level("room", scale=2)
    session.recording = first
    assert level_in(replay) is room and room.scale == (2, 2, 2)
    project.remove_level("room")
    session.refresh()
    assert level_in(replay) is None
    geometry = room.children[0].geometry
    session.close()
    assert geometry.comm is None


def test_many_objects_are_joined_and_keep_their_colours_and_sides(project, opened, tmp_path):
    file = GltfFile()
    for n in range(MOST_MESHES + 1):
        mirrored = {"scale": [(-1) ** n, 1, 1], "translation": [0, 0, 3 * n]}
        file.box("crate", (-1, -1, -1), (1, 1, 1), (n % 2, 0, 1), **mirrored)
    project.set_level(file.save(tmp_path / "crates.glb"))
    [mesh] = level_in(opened(Replay(project))).children
    arrays = {name: one.array for name, one in mesh.geometry.attributes.items()}
    corners = mesh.geometry.index.array.reshape(-1, 3)
    a, b, c = arrays["position"][corners.T]
    middles = np.outer(np.arange(len(corners)) // 12, (0, 0, 3))
    assert (np.einsum("ti,ti->t", np.cross(b - a, c - a), a - middles) > 0).all()
    assert (np.einsum("ti,ti->t", arrays["normal"][corners[:, 0]], a - middles) > 0).all()
    assert_allclose(arrays["color"][corners[[0, 12], 0]], [(0, 0, 1), (1, 0, 1)], atol=1e-6)


def test_a_damaged_level_is_reported_and_labelling_goes_on(project, opened, tmp_path):
    project.set_level(closed_room().save(tmp_path / "room.glb"))
    copy = project.path.rename(tmp_path / "moved")
    next((copy / "assets").iterdir()).write_bytes(b"glTF")
    replay = opened(Replay(type(project).open(copy)))
    assert "level room is damaged" in replay.session._problem
    assert replay.session._playback.motion and level_in(replay) is None


def test_a_second_dropped_level_takes_no_recordings_from_the_first(project, opened, tmp_path):
    state = opened(Import(project))._level
    ask(state, "open")
    for name in ("room", "hall"):
        drop(state, f"{name}.glb", closed_room().save(tmp_path / "a.glb").read_bytes())
        ask(state, "add")
        until(lambda: not (state.adding["busy"] or state.showing["busy"]))
        assert state.chosen["name"] == name
    assert [level.recordings for level in project.levels.values()] == [None, ()]
