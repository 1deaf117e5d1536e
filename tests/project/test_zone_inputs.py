"""Zones in a project: keeping them, the time in each, and models that read them."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.zones import MENU, NEEDS, QUEUE, f1, shop, visitor
from tests.project.shortcuts import BRIEF
from tests.recordings import meeting, track, untracked
from workbench import Project, feature_set
from workbench.errors import InputError, NotFoundError
from workbench.features.cues import cues_of, display_name
from workbench.live.detector import Detector

SQUARE = [(0, 0), (2, 0), (2, -2), (0, -2)]
INSIDE, OUTSIDE = (1, 1.6, -1), (1, 1.6, 3)
OTHER, TRUTH = visitor("other", (0, 99))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return shop(tmp_path_factory.mktemp("zones") / "shop")


@pytest.fixture
def project(copy_of, original):
    return copy_of(original)


@pytest.fixture
def empty(tmp_path):
    return Project.create(tmp_path / "empty")


def test_zones_are_saved_changed_and_removed(empty):
    zone = empty.add_zone("counter", SQUARE, heights=(0, 1))
    assert empty.add_zone("counter", SQUARE, heights=(0, 1)) == zone
    with pytest.raises(InputError, match="already a zone called counter"):
        empty.add_zone("Counter", QUEUE)
    with pytest.raises(InputError, match="in a line"):
        empty.change_zone("counter", new_name="bar", corners=[(0, 0), (1, 0), (2, 0)])
    assert empty.change_zone("counter", new_name="Counter") == replace(zone, name="Counter")
    empty.change_zone("Counter", corners=QUEUE, heights=None)
    [stored] = Project.open(empty.path).zones.values()
    assert (stored.name, stored.corners, stored.heights) == ("Counter", QUEUE, None)
    with pytest.raises(NotFoundError, match="Did you mean 'Counter'"):
        empty.remove_zone("counter")
    empty.remove_zone("Counter")
    assert empty.zones == {}


@pytest.mark.parametrize("corners", [None, 5, "abc", [[0, 0], [1, {}], [[2], 1]], [[0, 0]]])
def test_a_damaged_zone_is_left_out_and_can_be_drawn_again(empty, corners):
    with empty._stores.assets.changing() as change:
        change.add("zone", "counter", {"corners": corners, "former_names": 3})
    assert empty.zones == {}
    assert empty.add_zone("counter", SQUARE) == empty.zones["counter"]


def test_times_allow_for_uneven_frames_gaps_lost_tracking_and_labels(empty):
    # Nothing is logged from 10 to 50 s, and frames then come five times as often.
    time = np.r_[np.arange(100) / 10, 50 + np.arange(501) / 50]
    inside = ((time >= 2) & (time < 5)) | ((time >= 5.5) & (time < 8)) | (time >= 54)
    places = np.where(inside[:, None], INSIDE, OUTSIDE)
    head = untracked(track(len(time), places, yaw=180.0 * (time >= 1)), (time >= 56) & (time < 58))
    empty.add_recordings([meeting(head, time=time)])
    empty.add_zone("counter", SQUARE)
    [row] = empty.zone_times().itertuples()
    assert (row.recording, row.actor, row.zone, row.visits) == ("meeting", "user", "counter", 2)
    found = row.seconds_inside, row.seconds_looking, row.seconds_tracked, row.share_inside
    assert found == pytest.approx((9.5, 1, 17.92, 9.5 / 17.92), abs=0.001)

    empty.add_attitude("engagement")
    empty.edit("meeting", "engagement", [(0, 3.05, "high"), (7, 55, "low")])
    table = empty.zone_times("meeting", "engagement").set_index("value")
    expected = {"low": 2, "high": 1.05, "(unlabelled)": 6.45}
    assert table.seconds_inside.to_dict() == pytest.approx(expected)
    assert table.visits.to_dict() == {"low": 1, "high": 1, "(unlabelled)": 0}


@pytest.mark.parametrize(("attitude", "zone"), NEEDS.items())
def test_a_behaviour_is_learned_on_another_recording_only_with_its_zone(project, attitude, zone):
    assert f1(project, attitude, [zone], [(OTHER, TRUTH)]) >= 0.9
    assert f1(project, attitude, [], [(OTHER, TRUTH)]) < 0.7


def test_a_model_keeps_its_zones_and_training_again_takes_the_present_ones(project, empty):
    model = project.train("waiting", zones="queue", settings=BRIEF)
    answers, place = project.probabilities(model, "V0"), project.zones["queue"]
    project.change_zone("queue", new_name="line")
    project.remove_zone("menu")
    assert project.is_current(model)
    project.change_zone("line", corners=SQUARE)
    assert not project.is_current(model) and model.zones == {"queue": place}

    again = project.train("waiting", start_from=model)
    assert again.zones == project.zones and project.is_current(again) and again.parent is None
    seen = project.feature_table(features=again.features, recordings="V0")["in zone line"]
    inside = project.zone_times("V0").seconds_inside[0]
    assert seen.sum() / 10 == pytest.approx(inside, rel=0.05)

    project.remove_zone("line")
    assert not project.is_current(again)
    with pytest.raises(NotFoundError, match=r"does not have: line.*zones=\[\]"):
        project.train("waiting", start_from=again)
    assert project.train("waiting", start_from=again, zones=[]).zones == {}
    empty.add_recordings([project.recordings["V0"]])
    assert (
        empty.probabilities(Project.open(project.path).models[model.title], "V0") == answers
    ).all()


def test_any_name_can_be_an_input_be_explained_and_be_switched_off(project):
    names = ["a, b; [parts: c] 100%", "room without a view v1.2.3", "受付", "her"]
    for name in names:
        project.add_zone(name, QUEUE)
    model = project.train("waiting", features="social + posture", zones=names, settings=BRIEF)
    assert sorted(model.zones) == sorted(names) and "-1.2" not in display_name(model.features)
    cues = [cue for cue in cues_of(model.feature_names) if " zone " in cue]
    assert len(cues) == 12
    fewer = project.train("waiting", start_from=model, without=cues[1:])
    table = project.feature_table(features=fewer.features, recordings="V0")
    assert [cue for cue in cues if table[cue].any()] == cues[:1]
    assert project.train("waiting", start_from=fewer, zones="menu").zones.keys() == {"menu"}
    at = table.time[table[cues[0]] == 1].iloc[0]
    words = project.explain_answer(model, "V0", at).set_index("cue").words
    assert (words["in zone 受付"], words["distance to zone 受付"]) == ("yes", "0.0 m away")

    project.add_zone("a; b; (parts: c) 100%", QUEUE)
    with pytest.raises(InputError, match="differ only in punctuation"):
        project.train("waiting", zones=project.zones)
    with pytest.raises(NotFoundError, match="Did you mean 'queue'"):
        project.train("waiting", zones=["qeue"])


def test_a_mirror_image_keeps_the_features_of_a_zone_and_turns_the_body(project):
    plain, zoned = (
        feature_set(project.choose_features("waiting", "movement", zones=zones))
        for zones in ([], ["queue", "menu"])
    )
    features, count = zoned.of(OTHER, 10), len(plain.names)
    image = zoned.mirror(features)
    assert (image[:, count:] == features[:, count:]).all()
    assert (image[:, :count] == plain.mirror(features[:, :count])).all()
    assert (image != features).any()


def test_a_head_is_far_from_a_zone_until_it_is_tracked_and_then_stays_where_it_was_lost(project):
    project.add_zone("origin", [(-1, 1), (1, 1), (0, -1)])
    features = feature_set(project.choose_features("waiting", zones="origin"))
    found = features.of(meeting(untracked(track(40), np.r_[:10, 20:40])), 10)[[5, 15, 35]]
    columns = [features.names.index(f"{cue} zone origin") for cue in ("in", "distance to")]
    assert found[:, columns].tolist() == [[0, 10], [1, 0], [1, 0]]


def test_training_says_when_nobody_comes_near_a_zone(project):
    project.change_zone("menu", corners=np.add(MENU, 100))
    [note] = project.train("waiting", zones=["queue", "menu"], settings=BRIEF).notes
    assert note.startswith("Nobody comes within 10 m of menu in")


def test_comparing_and_the_room_check_take_zones_along(project):
    features = ["auto", "auto [zones: queue]"]
    scores = project.compare("waiting", features=features).scores
    assert [name for name in scores if "zone" in name] == ["quick on posture with zone queue"]
    model = project.train("waiting", zones="queue", settings=BRIEF)
    check = project.room_check(model)
    assert check.changed < 0.001 and "its zones" in str(check)
    assert project.model_history("waiting").features.tolist() == [
        "posture [parts: head, head rotation; zones: queue]"
    ]


def test_an_export_takes_a_games_own_axes_and_says_where_the_zones_are(project, tmp_path):
    model = project.train("reading", zones=["queue", "menu"], settings=BRIEF)
    project.remove_zone("queue")
    onnx, card, _ = project.export_model(model, tmp_path / "reading.onnx", axes="unreal")
    detector = Detector(onnx.read_bytes())
    assert detector.axes.name == "unreal"
    given = detector.conversion.to_source(detector.poses_of(OTHER, "user")[:600])
    expected = model.predict(OTHER).probability.to_numpy()[:600]
    assert detector.run(given.astype(np.float32))[:, 1] == pytest.approx(expected, abs=0.001)
    text = card.read_text()
    assert "level's coordinates" in text and "queue has been removed" in text
    assert "an object 0.8 m high, with its corners at (60, -310, 120), (60, -300, 120)" in text
