"""Models of events: what they find and learn from, their scores and their suggestions."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.gestures import MOMENTS, SECONDS, gesturing, mark_gestures, marks
from workbench import Actor, Project, Track
from workbench.detectors.event_picker import EventPicker
from workbench.errors import InputError, NotFoundError, TrainingError


def assert_finds_the_gestures(model, recording, within=0.35):
    events = model.events(recording)
    assert events.value.tolist() == [value for _, value in MOMENTS]
    assert np.abs(events.time - [time for time, _ in MOMENTS]).max() < within
    return events


def test_six_examples_of_each_find_a_new_persons_gestures_within_a_second(gestures):
    model = gestures.models["first"]
    events = assert_finds_the_gestures(model, gestures.recordings["P4"])
    assert list(events) == ["recording", "actor", "time", "value", "probability", "reported"]
    assert (events.reported - events.time).between(0, 1).all()
    assert (model.recipe, model.features.split()[0]) == ("quick-events", "movement")


def test_an_event_depends_on_no_pose_after_it_is_reported(gestures):
    model, whole = gestures.models["first"], gestures.recordings["P4"]
    events = model.events(whole)
    kept = whole.time <= events.reported[2]
    parts = {
        name: Track(track.position[kept], track.rotation[kept])
        for name, track in whole.actors["user"].parts.items()
    }
    cut = model.events(replace(whole, time=whole.time[kept], actors={"user": Actor(parts)}))
    assert cut.value.tolist() == events.value[:3].tolist()
    assert np.allclose(cut[["time", "probability"]], events[["time", "probability"]][:3], atol=1e-4)


def test_gestures_marked_as_short_spans_teach_as_well(gestures):
    gestures.add_attitude("spans", ["nod", "shake", "wave"], kind="event")
    for name in ("P1", "P2", "P3"):
        spans = [(time - 0.6, time + 0.6, value) for time, value in MOMENTS]
        gestures.edit(name, "spans", [(0, SECONDS, "none"), *spans])
    assert_finds_the_gestures(gestures.train("spans"), gestures.recordings["P4"])


def test_unwatched_time_is_neither_learned_from_nor_scored(gestures):
    gestures.label("P4", "gesture", 0, 2.5, "none")
    model = gestures.train("gesture")
    assert_finds_the_gestures(model, gestures.recordings["P4"])
    assert gestures.disagreements(model, "P4") == []
    gestures.label("P4", "gesture", 0, 10, "none")
    gestures.label("P4", "gesture", 1, 1, "wave")
    times = [start for start, _ in gestures.disagreements(model, "P4")]
    assert times == pytest.approx([1, 4, 8], abs=0.35)


def test_training_says_what_is_missing(gestures):
    gestures.add_attitude("new", ["bow", "clap"], kind="event")
    with pytest.raises(TrainingError, match="No moment is marked"):
        gestures.train("new")
    gestures.label("P1", "new", 4, 4, "bow")
    with pytest.raises(TrainingError, match="No time is marked as watched"):
        gestures.train("new")
    gestures.label("P1", "new", 0, 7, "none")
    assert "Nothing is labelled clap" in gestures.train("new").notes[0]


def test_scores_count_events_and_put_them_in_words(gestures):
    gestures.label("P1", "gesture", 28, 28, "nod")
    gestures.label("P2", "gesture", 12, 12, None)
    comparison = gestures.score(gestures.models["first"])
    score = comparison.scores["this model"]
    assert dict(score.counts) == {"marked": 18, "found": 17, "false alarms": 1}
    assert score.false_alarms_per_minute == pytest.approx(1 / 1.5, rel=0.02)
    assert 0.5 < score.delay < 1
    assert "finds 17 of the 18 marked events (94%)" in score.in_words()
    assert comparison.confusion("this model").loc["none", "wave"] == 1
    assert sorted(comparison.moments("this model").recording) == ["P1", "P2"]
    assert "false alarms a minute" in str(comparison)


def test_suggestions_are_the_unwatched_gestures_and_accepted_ones_are_not_scored(gestures):
    likely = gestures.suggest("gesture", "first", count=6).sort_values("time")
    assert set(likely.recording) == {"P4"}
    assert likely.value.tolist() == [value for _, value in MOMENTS]
    proposed = gestures.propose("first", "P4")
    for _ in range(2):
        gestures.accept("P4", "gesture", proposed)
    assert len(marks(gestures, "P4")) == 6 and gestures.propose("first", "P4").empty
    model = gestures.train("gesture")
    assert "P4" in model.recordings
    assert gestures.score(model).scores["this model"].counts["marked"] == 18


def test_more_like_a_shake_finds_shakes(gestures):
    similar = gestures.similar_moments("P1", 8, 8, 6, attitude="gesture")
    middles = (similar.start + similar.end) / 2
    assert all(min(abs(middle - 8), abs(middle - 20)) < 1.2 for middle in middles)


def test_the_guides_reports_work_on_events(gestures):
    gestures.label("P1", "gesture", 8, 8, "wave")
    model = gestures.train("gesture")
    [first, *_] = gestures.check_labels("gesture").itertuples()
    assert (first.recording, first.value, first.says) == ("P1", "wave", "shake")
    why = gestures.explain_answer(model, "P4", 4)
    assert (why.answer[0], why.cue[0]) == ("nod", "head movement")
    assert gestures.cue_importance(model).cue[0] == "head movement"
    assert gestures.model_history("gesture").columns[-2] == "F1 wave"


def test_a_users_classifier_learns_events_too(gestures):
    model = gestures.train(
        "gesture", recipe=LogisticRegression(class_weight="balanced", max_iter=300)
    )
    assert_finds_the_gestures(model, gestures.recordings["P4"], within=0.5)


def waving(name, seed, side):
    """Return someone who waves once, with the left hand for a `side` of -1."""
    for attempt in range(1000):
        found = gesturing(name, 1000 * seed + attempt, moments=[(5, "wave")], seconds=10)
        hand = found.actors["user"].parts["right_hand" if side > 0 else "left_hand"]
        if hand.position[:, 1].max() > 1.3:
            return found
    raise AssertionError


@pytest.mark.parametrize(("sided", "found"), [(False, ["wave"]), (True, [])])
def test_a_mirrored_example_counts_unless_left_and_right_differ(tmp_path, sided, found):
    project = Project.create(tmp_path / "waves")
    project.add_recordings(waving(f"P{n}", n, 1) for n in range(5))
    project.add_attitude("gesture", ["wave"], kind="event", sided=sided)
    for name in project.recordings:
        project.edit(name, "gesture", [(0, 10, "none"), (5, 5, "wave")])
    model = project.train("gesture")
    assert model.events(waving("new", 9, -1)).value.tolist() == found
    project.change_attitude("gesture", sided=not sided)
    assert not project.is_current(model)


def test_a_model_of_a_state_has_no_events(gestures):
    gestures.edit("P1", "mood", [(0, 10, "low"), (10, 20, "high")])
    with pytest.raises(InputError, match="mood is a state"):
        gestures.train("mood").events(gestures.recordings["P1"])


def test_a_state_that_is_marked_in_short_spans_gets_the_features_of_movement(gestures):
    for name in ("P1", "P2", "P3"):
        nods = [(time - 0.6, time + 0.6, "high") for time, value in MOMENTS if value == "nod"]
        gestures.edit(name, "nodding", [(0, SECONDS, "low"), *nods])
        gestures.edit(name, "mood", [(0, 15, "low"), (15, SECONDS, "high")])
    assert gestures.choose_features("mood").startswith("posture [")
    model = gestures.train("nodding")
    table = model.predict(gestures.recordings["P4"])
    assert model.features.startswith("posture + movement [")
    shares = (table.time[table.value == "high"] / 4).round().value_counts(normalize=True)
    assert min(shares[1], shares[4]) > 0.35 and shares[1] + shares[4] > 0.9


def with_hips(recording, name):
    parts = recording.actors["user"].parts
    hips = replace(parts["head"], position=parts["head"].position - [0, 0.7, 0])
    return replace(recording, name=name, actors={"user": Actor({**parts, "hips": hips})})


def test_parts_that_only_some_recordings_have_do_not_blind_the_model_to_the_rest(gestures):
    gestures.add_recordings([with_hips(gesturing("P5", 5), "P5")])
    mark_gestures(gestures, "P5")
    model = gestures.train("gesture")
    assert "hips" not in model.features
    assert_finds_the_gestures(model, gestures.recordings["P4"])


def test_lacking_parts_are_named_in_training_and_in_use(gestures, caplog):
    model = gestures.train("gesture", features="movement [parts: head,hips , left_hnd]")
    assert "reads hips, left_hnd, which some labelled recordings lack" in " ".join(model.notes)
    model.events(gestures.recordings["P4"])
    assert "P4 lacks hips, left_hnd" in caplog.text
    with pytest.raises(NotFoundError, match="'signal'"):
        gestures.train("gesture", features="movement [parts: head; signal: pulse]")


def test_a_cue_of_social_can_be_left_out_of_features_that_lack_it_anyway(gestures):
    model = gestures.train("gesture", without=["trigger"])
    assert model.features == gestures.models["first"].features
    with pytest.raises(NotFoundError, match="nonsense"):
        gestures.train("gesture", without=["nonsense"])
    with pytest.raises(InputError, match=r"RECORDING, model\.features"):
        model.probabilities(gestures.features("P4"))


def test_a_gesture_that_peaks_twice_is_reported_once():
    nod = np.r_[np.zeros(10), [0.6] * 4, 0.5, 0.5, [0.9] * 4, np.zeros(10)]
    found = EventPicker.at_rate(10).detections(np.c_[1 - nod, nod], 10)
    assert len(found) == 1


@pytest.mark.parametrize("recipe", ["weighted-cues", "head-angle", "majority"])
def test_recipes_that_can_find_no_events_are_refused(gestures, recipe):
    with pytest.raises(InputError, match="cannot learn gesture"):
        gestures.train("gesture", recipe=recipe)


def test_a_gesture_that_only_one_person_made_is_named_beside_the_scores(gestures):
    gestures.add_attitude("rare", ["nod", "bow"], kind="event")
    names = list(gestures.recordings)
    for name in names:
        gestures.label(name, "rare", 0, 20, "none")
        gestures.label(name, "rare", 5, 5, "nod")
    gestures.label(names[0], "rare", 12, 12, "bow")
    notes = gestures.score(gestures.train("rare")).notes
    assert notes[0].startswith("Only one person has an example of bow.")
