from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from workbench.errors import Cancelled, InputError
from workbench.simulation.study import simulate_study


def test_the_study_has_the_shape_of_the_papers(study):
    recordings = study.recordings
    assert Counter(r.metadata["stage"] for r in recordings) == {"S1": 13, "S2": 13, "S3": 12}
    assert all(r.name == f"{r.metadata['participant']}_{r.metadata['stage']}" for r in recordings)
    assert all(280 < r.duration < 290 and r.rate == pytest.approx(10) for r in recordings)
    assert sum(len(r.time) for r in recordings) == pytest.approx(108_445, rel=0.01)
    assert all(r.metadata["simulated"] is True for r in recordings)


def test_the_first_six_people_meet_the_character_in_another_place_than_the_last_seven(study):
    places = {"1": [], "2": []}
    for recording in study.recordings:
        batch = recording.metadata["batch"]
        assert batch == ("1" if recording.metadata["participant"] <= "P06" else "2")
        places[batch].append(recording.actors["character"].parts["hips"].position)
    first, second = (np.concatenate(place) for place in places.values())
    assert np.ptp(first, axis=0).max() < 0.2
    assert np.ptp(second, axis=0).max() < 0.2
    assert np.linalg.norm(first[0] - second[0]) > 2


def test_every_recording_has_both_actors_and_a_scene(study):
    for recording in study.recordings:
        user, character = recording.actors["user"], recording.actors["character"]
        assert set(user.parts) == {"head", "left_hand", "right_hand"}
        assert set(user.channels) == {"left_trigger", "right_trigger"}
        assert set(character.parts) == {"head", "torso", "hips", "left_hand", "right_hand"}
        context = recording.context
        assert context.room.furniture and context.props and context.subtitles
        assert all(0 <= event.time <= recording.duration for event in recording.events)


@pytest.mark.parametrize(("stage", "share"), [("S1", 0.371), ("S2", 0.785), ("S3", 0.061)])
def test_each_stage_is_calibrated_to_its_share_of_high(study, stage, share):
    seconds = Counter()
    for span in study.spans:
        if span.recording.endswith(stage):
            seconds[span.value] += span.end - span.start
    assert seconds["high"] / seconds.total() == pytest.approx(share, abs=0.01)


def test_engagement_is_labelled_on_every_frame_and_restlessness_on_none(study):
    assert list(study.attitudes.items()) == [
        ("engagement", ("low", "high")),
        ("restlessness", ("calm", "restless")),
    ]
    kinds = {(span.attitude, span.actor, span.annotator) for span in study.spans}
    assert kinds == {("engagement", "user", "simulator")}
    for recording in study.recordings:
        spans = [span for span in study.spans if span.recording == recording.name]
        assert spans[0].start == 0
        assert spans[-1].end == pytest.approx(recording.duration + 0.1)
        assert all(a.end == b.start and a.value != b.value for a, b in pairwise(spans))


def test_the_seed_decides_the_study(small_scenario):
    first, again, other = (simulate_study(seed, scenario=small_scenario()) for seed in (3, 3, 4))
    assert first.spans == again.spans != other.spans
    for one, same in zip(first.recordings, again.recordings, strict=True):
        assert one.events == same.events
        np.testing.assert_equal(one.columns(), same.columns())


def test_a_negative_seed_is_refused():
    with pytest.raises(InputError, match="from 0 up"):
        simulate_study(seed=-1)


def test_progress_is_reported_and_can_cancel(small_scenario):
    updates = []
    simulate_study(progress=updates.append, scenario=small_scenario())
    assert [update.fraction for update in updates] == [0, 0.5, 1]

    def cancel(update):
        raise Cancelled

    with pytest.raises(Cancelled):
        simulate_study(progress=cancel, scenario=small_scenario())
