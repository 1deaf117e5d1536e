import numpy as np
import pandas as pd
import pympi
import pytest
from numpy.testing import assert_allclose

from benchmarks.crowds import crowd_project
from tests.live.conftest import Game
from workbench import GazeStyle, Project, Server, Stream, WorkbenchError
from workbench.live import osc
from workbench.live.rows import rows_of

ATTITUDE = "wants to talk"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("crowds") / "desk", sample="reception")
    project.train(ATTITUDE, recipe="weighted-cues", name="fitted")
    return project


@pytest.fixture
def desk(copy_of, original):
    return copy_of(original)


def test_the_sample_has_three_to_seven_people_who_come_and_go(original):
    assert [len(recording.people) for recording in original.recordings.values()] == [3, 4, 5, 6, 7]
    for recording in original.recordings.values():
        for person in recording.people:
            tracked = recording.actors[person].parts["head"].tracked
            assert tracked.any() and not tracked[[0, -1]].any()
    assert set(original.labels(ATTITUDE).annotator) == {"simulator"}
    assert not original.models["fitted"].coefficients().weight.isna().any()


def test_the_sample_joins_a_project_once_and_leaves_its_labels_alone(project):
    before = project.spans("engagement")
    assert len(project.add_reception_sample()) == 5 and project.spans("engagement") == before
    with pytest.raises(WorkbenchError, match="reception_1 already"):
        project.add_reception_sample()


def test_the_controller_switches_half_as_often_and_keeps_to_engaged_people(original):
    ours, plain = original.compare_gaze("fitted", ATTITUDE).to_numpy()
    assert ours[0] <= plain[0] / 2 and ours[1] >= plain[1] and ours[2] < plain[2]


def test_weights_saved_as_a_model_need_no_labels_and_give_the_same_gaze(desk):
    weights = desk.cue_weights("fitted")
    desk.add_attitude("unlabelled")
    saved = desk.train("unlabelled", recipe="chosen-cues", settings=weights, name="mine")
    assert not saved.people and desk.cue_weights("mine") == pytest.approx(weights, rel=1e-5)
    targets = [desk.gaze(model, "reception_4").target for model in ("fitted", weights, "mine")]
    assert targets[0].equals(targets[1]) and targets[0].equals(targets[2])
    assert not targets[0].equals(desk.gaze({"distance": -5}, "reception_4").target)


def test_a_fit_that_never_saw_what_the_character_looks_for_says_so(desk):
    desk.add_attitude("mood", ["away", "waiting", "keen"])
    desk.label("reception_1", "mood", 5, 15, "away", actor="person1")
    desk.label("reception_1", "mood", 15, 25, "waiting", actor="person1")
    with pytest.raises(WorkbenchError, match="nobody labelled keen"):
        desk.cue_weights(desk.train("mood", recipe="weighted-cues"))


def test_moving_someone_away_or_turning_them_lowers_their_score(original):
    row = original.gaze("fitted", "reception_1").iloc[150]
    moved = [
        original.gaze_if_moved({}, "reception_1", 15, {row.target: move})
        for move in ([0, 0, 0], [0, 2, 0], [0, 0, 120])
    ]
    here, far, turned = (found["cues"][row.target] for found in moved)
    assert here["distance"] - far["distance"] == pytest.approx(0.5, abs=0.01)
    assert turned["body rotation"] == 0 and turned["distance"] == pytest.approx(here["distance"])
    scores = [found["scores"][row.target] for found in moved]
    assert moved[0]["target"] == row.target and scores[0] > 0.8 > 0.5 > max(scores[1:])
    with pytest.raises(WorkbenchError, match="no tracked person at 15 s called 'person3'"):
        original.gaze_if_moved({}, "reception_1", 15, {"person3": [0, 0, 0]})
    with pytest.raises(WorkbenchError, match="time must be from 0"):
        original.gaze_if_moved({}, "reception_1", np.nan, {})


def test_a_stream_hears_the_beam_and_looks_where_the_project_does(original):
    model, recording = original.models["fitted"], original.recordings["reception_2"]
    stream, readings, gazes = Stream(model, gaze=GazeStyle()), [], []
    for row in recording.to_frame().to_dict("records"):
        readings += stream.push(row["time"], row)
        gazes.append(stream.gaze)
    streamed = pd.DataFrame(readings).sort_values(["actor", "time"]).probability
    assert_allclose(streamed, model.predict(recording).probability, atol=1e-3)
    expected = original.gaze(model, "reception_2")
    assert [gaze.target or "" for gaze in gazes] == expected.target.fillna("").tolist()
    assert_allclose([g.head_yaw for g in gazes][30:], expected.head_yaw[30:] - 180, atol=1)


def test_a_server_sends_the_gaze_target_once_a_frame_and_idles_when_people_stop_coming(original):
    game, rows = Game(), list(rows_of(original.recordings["reception_1"]))[140:170]
    with game.socket, Server(original.models["fitted"], port=0, gaze=GazeStyle()) as server:
        for n, (time, actors) in enumerate(rows):
            sent = actors if n < 10 else {"character": actors["character"]}
            game.send(server.port, *(osc.pose_message(a, time, g) for a, g in sent.items()))
        gazes = []
        while not gazes or gazes[-1][2] != "idle":
            address, *arguments = game.answer()
            gazes += [arguments] * (address == osc.GAZE)
    assert [(who, reason) for who, _, reason, *_ in gazes[:10]] == [("person1", "attending")] * 10
    assert_allclose([gaze[1] for gaze in gazes[:10]], 14 + np.arange(10) / 10)
    assert gazes[-1][0] == "" and len(gazes[0]) == 8


def test_leaving_each_recording_out_gives_weights_for_each_fold_and_overall(original, tmp_path):
    comparison = original.compare(ATTITUDE, recipes=["weighted-cues"], by="each-recording")
    assert comparison.folds == [(name,) for name in original.recordings]
    table = comparison.coefficients()["weighted-cues"]
    assert table.fit.unique().tolist() == [
        "overall",
        *(f"without {n}" for n in original.recordings),
    ]
    assert_allclose(table.weight[:9], original.models["fitted"].coefficients().weight)
    comparison.to_html(tmp_path / "report.html")
    assert "without reception_5" in (tmp_path / "report.html").read_text("utf-8")
    assert np.isnan(comparison.to_frame().correlation["majority"])


def test_on_the_real_crowd_fitted_weights_beat_equal_ones_at_the_other_event(real_data, tmp_path):
    recipes = ["quick", "equal-cues", "weighted-cues"]
    comparison = crowd_project(tmp_path / "crowd").compare("engagement", recipes=recipes)
    quick, equal, weighted = comparison.to_frame().correlation[recipes]
    # The first figure is from a prototype that shares no code with the workbench.
    assert equal == pytest.approx(0.52, abs=0.01) and weighted >= 0.63 and quick >= 0.74
    assert "head vertical, speaking, mouth" in comparison.notes[0]


@pytest.mark.parametrize("given", [False, True])
@pytest.mark.parametrize(
    "tiers, attitude",
    [
        ([("person3", None), ("Person 01", None)], "engagement"),
        ([("C", "person3"), ("A", "Person 1")], "engagement"),
        ([("interest@person3", None), ("person1_interest", "person1")], "interest"),
    ],
)
def test_an_elan_file_with_a_tier_a_person_lands_on_the_right_people(
    desk, tmp_path, tiers, attitude, given
):
    document, (given, attitude) = pympi.Eaf(), ("mine", "mine") if given else (None, attitude)
    for (name, participant), value in zip(tiers, ("high", "low"), strict=True):
        document.add_tier(name, part=participant, ann="coder")
        document.add_annotation(name, 10_000, 12_500, value)
    document.to_file(tmp_path / "reception_2.eaf")
    desk.import_labels(tmp_path / "reception_2.eaf", attitude=given)
    found = desk.labels(attitude)[["recording", "actor", "end", "value"]].to_numpy().tolist()
    assert found == [
        ["reception_2", "person1", 12.5, "low"],
        ["reception_2", "person3", 12.5, "high"],
    ]
