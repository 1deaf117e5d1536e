"""Trails, gaze points and heatmaps count time, in the right places, for the right labels."""

from dataclasses import replace

import numpy as np
import pytest

from tests.gltf_files import closed_room
from tests.recordings import meeting, track, untracked
from workbench import Project
from workbench.errors import Cancelled, InputError, NotFoundError
from workbench.motion.context import Context, Furniture, Room
from workbench.world.heatmaps import heat_cells, heat_tiles
from workbench.world.trails import PersonPoints, trail_segments

AWAY = track(100, (-2, 1.6, 2))


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "study")


def add(project, name, head, character=AWAY, **options):
    project.add_recordings([replace(meeting(head, character, **options), name=name)])


def seconds(table, *keys):
    return table.groupby(list(keys), dropna=False)["seconds"].sum().round(6).to_dict()


def test_standing_is_weighted_by_time_and_split_by_label(project):
    # The first second has half of the frames, and tracking is lost for two seconds near the end.
    time = np.r_[np.arange(50) / 50, 1 + np.arange(50) / 5]
    places = np.where(time[:, None] < 1, (0.1, 1.6, 0.1), (1.1, 1.6, -0.5))
    add(project, "uneven", untracked(track(100, places), slice(80, 90)), time=time)
    assert seconds(project.heatmap(), "x", "z") == {(0.1, 0.1): 1, (1.1, -0.5): 7.8}

    project.edit("uneven", "mood", [(0.5, 2, "low"), (3, 4, "high")])
    split = seconds(project.heatmap(attitude="mood"), "value", "x")
    assert split == {("low", 0.1): 0.5, ("low", 1.1): 1, ("high", 1.1): 1}
    trails = project.trails("uneven", "mood")
    assert trails["value"].isna().sum() == 88 - 25 and not trails["time"].between(7, 8.9).any()
    low, high = (
        one for one in project.plot_plan("stood", None, "mood").data if one.type == "heatmap"
    )
    assert (np.sum(low.customdata), np.sum(high.customdata)) == (1.5, 1)


def test_gaze_ends_at_the_nearest_thing_and_follows_the_eyes_where_they_are_logged(
    project, tmp_path
):
    level = (
        closed_room().box("menu", (2.9, 1, -1), (3, 2, 1)).box("glass", (-1, 0, -1), (1, 2, -0.9))
    )
    level.json["materials"][-1] |= {"alphaMode": "BLEND"}
    level.json["materials"][-1]["pbrMetallicRoughness"]["baseColorFactor"][3] = 0.2
    project.set_level(level.save(tmp_path / "cafe.glb"))
    project.add_object("menu")
    project.add_zone("unseen sign", [(-1, 1), (1, 1), (1, 2), (-1, 2)], heights=(1, 2))
    project.add_zone("mat", [(-1, -2), (1, -2), (1, -1), (-1, -1)])
    eyes = untracked(track(100, yaw=90), slice(0, 80))
    head = track(100, yaw=np.repeat([0, -90, 180, 135, 0], 20))
    add(project, "looking", head, parts={"gaze": eyes})

    rows = project.gaze_points()[10::20]
    assert rows["target"].tolist() == ["level", "menu", "unseen sign", "unseen sign", "level"]
    assert rows["source"].tolist() == [*["head"] * 4, "eyes"]
    expected = [(0, -3), (2.9, 0), (0, 1), (-1, 1), (-3, 0)]
    np.testing.assert_allclose(rows[["x", "z"]], expected, atol=1e-5)
    project.remove_zone("unseen sign")
    met = project.gaze_points().iloc[70]
    assert met["target"] == "character"
    assert np.hypot(met["x"] + 2, met["z"] - 2) == pytest.approx(0.14)


def test_each_place_has_its_own_heat_and_a_room_stops_the_gaze(project, tmp_path):
    room = Context(Room((6, 3, 8), (Furniture("shelf", (0, 0, -2), (1, 2, 0.4)),)))
    head = track(100, yaw=np.repeat([0, -90], 50))
    project.add_recordings([replace(meeting(head, AWAY), name="furnished", context=room)])
    add(project, "bare", head)
    add(project, "levelled", track(100, (0, 1.5, 0)))
    project.set_level(closed_room().save(tmp_path / "cafe.glb"), recordings="levelled")
    assert seconds(project.heatmap("looked"), "place", "x", "z") == {
        ("room", 0.1, -1.7): 5,
        ("room", 3.1, 0.1): 5,
        ("cafe", 0.1, -2.9): 10,
    }
    assert project.gaze_points("bare")[["x", "target"]].isna().all(axis=None)
    titles = [note.text for note in project.plot_plan("looked").layout.annotations]
    assert titles == ["no level", "room", "cafe"]


def test_a_moment_counts_for_half_a_second(project):
    add(project, "nodding", track(100))
    project.add_attitude("gesture", ["nod"], kind="event")
    project.edit("nodding", "gesture", [(0, 4, "none"), (2, 2, "nod")])
    assert seconds(project.heatmap(attitude="gesture"), "value") == {"none": 3.5, "nod": 0.5}


def test_nothing_tracked_gives_empty_results_and_bad_arguments_are_refused(project):
    assert project.trails().empty and project.heatmap("looked").empty
    add(project, "lost", untracked(track(100), slice(None)))
    assert project.gaze_points().empty and project.heatmap().empty
    assert [len(project.plot_plan(show).data) for show in ("trails", "looked")] == [2, 2]
    with pytest.raises(NotFoundError, match="Did you mean 'looked'"):
        project.heatmap("look")
    with pytest.raises(InputError, match="A cell must be"):
        project.heatmap(cell=0)

    def cancel(update):
        raise Cancelled

    with pytest.raises(Cancelled):
        project.gaze_points(progress=cancel)


def test_a_trail_breaks_where_tracking_was_lost_and_keeps_to_its_limit():
    frames = np.r_[0:300, 400:700]
    path = PersonPoints("user", frames, np.outer(frames, (0.01, 0, 0)))
    labels = (frames >= 150).astype(np.int8)
    segments, values = trail_segments([(path, labels)], 20)
    lengths = np.ptp(segments[..., 0], axis=1)
    assert len(segments) <= 20 and lengths.sum() == pytest.approx(2 * 2.99)
    assert lengths[values == 0].sum() == pytest.approx(1.5)


@pytest.mark.parametrize("seed", range(6))
def test_tiles_lie_on_their_surface_and_face_the_way_it_does(seed):
    random = np.random.default_rng(seed)
    axes = np.linalg.qr(random.normal(size=(3, 3)))[0]
    normal, points = axes[0], random.normal(size=(200, 2)) @ axes[1:] + 3 * axes[0]
    path = PersonPoints("user", np.arange(200), points, np.tile(normal, (200, 1)))
    cells = heat_cells([(path, np.zeros(200))], 10, 0.2, by_side=True)
    tiles = heat_tiles(cells, 0.2, 0.05)
    assert cells.seconds.sum() == pytest.approx(20)
    np.testing.assert_allclose(tiles @ normal, 3)
    assert (np.cross(tiles[:, 1] - tiles[:, 0], tiles[:, 2] - tiles[:, 0]) @ normal > 0).all()
