"""Long gaps in a log cost little, and change no feature outside them."""

from dataclasses import replace

import numpy as np
import pytest

from tests.recordings import bursts, wandering
from workbench import Actor, Event
from workbench.features import feature_set as feature_set_module
from workbench.features.compact import CompactFeatures
from workbench.features.feature_set import FeatureSet
from workbench.features.poses import pose_rows
from workbench.features.registry import feature_set, read_name


def frame_by_frame(features, recording, rate=10):
    """Return the features of every frame, computed in one go and with no gap left out."""
    poses = pose_rows(recording, "user", features.columns, rate, features.partner, features.signals)
    return features.run(poses, None, rate)[0]


def assert_same_where_not_skipped(compact, expected):
    kept = np.concatenate(np.split(expected, compact.skipped.ravel())[::2])
    assert len(compact) == len(expected)
    np.testing.assert_allclose(compact.stored, kept, rtol=1e-5, atol=1e-5)


def with_gaps(apart=3000.03):
    recording = bursts(count=3, apart=apart, source=wandering(frames=330))
    actors = {**recording.actors, "other": Actor(wandering(1, 330).actors["user"].parts)}
    return replace(recording, actors=actors, events=(Event(10.9, "door", "user"),))


@pytest.mark.parametrize(
    "name",
    [
        "social",
        "derived",
        "raw",
        "cues",
        "posture + movement",
        str(replace(read_name("social"), partner="other", signals=("trigger", "event:door"))),
    ],
)
@pytest.mark.parametrize("rate", [10, 7])
def test_most_of_a_gap_is_skipped_and_the_other_frames_keep_their_features(name, rate):
    features, recording = feature_set(name), with_gaps()
    compact = features.compact(recording, rate, "user")
    assert len(compact.stored) < 0.1 * len(compact)
    assert_same_where_not_skipped(compact, frame_by_frame(features, recording, rate))


def test_a_gap_in_which_a_stream_gives_readings_is_computed_in_full():
    features, recording = feature_set("social"), with_gaps(590)
    assert np.array_equal(features.of(recording, 10, "user"), frame_by_frame(features, recording))


def test_a_longer_gap_takes_no_more_frames_to_compute():
    short, long = (feature_set("social").compact(with_gaps(s), 10, "user") for s in (900, 20_000))
    assert len(long) > 20 * len(short) and len(long.stored) == len(short.stored)


def slow_memories(scene):
    seen, memory = scene.user.head.tracked, scene.memory
    absent = memory.linear(1 - seen, np.eye(1), np.array([1e-4]))
    return {
        "time away": absent * seen,
        "slow average": memory.fade(1 - seen, 0.9999) * seen,
        "slow peak": memory.peak(seen * scene.user.head.position[:, 1:2], 0.9999) * seen,
    }


def peak_of_a_slow_average(scene):
    height = scene.average(scene.user.head.position[:, 1:2], 20)
    return {"highest": scene.memory.peak(height, 0.9999)}


def slow_average_of_a_slow_average(scene):
    seen = scene.user.head.tracked
    return {"twice": scene.memory.fade(scene.memory.fade(1 - seen, 0.9999), 0.9999) * seen}


def reading_other_frames(scene):
    return {"frame": np.cumsum(np.ones_like(scene.user.head.tracked), axis=0)}


@pytest.mark.parametrize(
    ("compute", "skips"),
    [
        (slow_memories, True),
        (peak_of_a_slow_average, True),
        (slow_average_of_a_slow_average, False),
        (reading_other_frames, False),
    ],
)
def test_a_gap_is_skipped_only_if_the_state_at_its_end_can_be_worked_out(compute, skips):
    features, recording = FeatureSet("mine", compute), with_gaps()
    compact = features.compact(recording, 10, "user")
    assert bool(len(compact.skipped)) == skips
    assert_same_where_not_skipped(compact, frame_by_frame(features, recording))


def test_a_long_recording_has_the_same_features_when_it_is_computed_in_pieces(monkeypatch):
    monkeypatch.setattr(feature_set_module, "PIECE_FRAMES", 50)
    monkeypatch.setattr("workbench.features.compact.PIECE_FRAMES", 50)
    features, recording = feature_set("social + movement"), wandering(frames=330)
    np.testing.assert_allclose(
        features.of(recording, 10), frame_by_frame(features, recording), atol=1e-5
    )


def test_any_rows_or_part_of_compact_features_are_those_of_the_whole():
    compact = CompactFeatures(np.arange(6.0)[:, None], np.array([[2, 5], [7, 9], [11, 12]]))
    whole = [0, 1, 1, 1, 1, 2, 3, 3, 3, 4, 5, 5]
    assert compact.column(0).tolist() == whole
    assert compact.rows(np.array([1, 4, 5, 11]))[:, 0].tolist() == [1, 1, 2, 5]
    for first in range(12):
        for stop in range(first + 1, 14):
            assert compact.between(first, stop).column(0).tolist() == whole[first:stop]
