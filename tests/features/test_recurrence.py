"""Training, streaming and an exported step must all see the same numbers."""

from dataclasses import replace
from functools import cache

import numpy as np
import onnx
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.recordings import meeting, track, wandering
from workbench import Actor, Recording, Track, feature_set
from workbench.features.onnx_step import features_step
from workbench.features.poses import pose_rows

pytestmark = pytest.mark.parametrize("name", ["raw", "derived", "social", "cues"])


@cache
def onnx_session(features):
    step = features_step(features, 10)
    onnx.checker.check_model(step, full_check=True)
    assert [(opset.domain, opset.version) for opset in step.opset_import] == [("", 15)]
    return onnxruntime.InferenceSession(step.SerializeToString())


def in_onnx(features, poses):
    state, rows = np.zeros((1, features.state_size), dtype=np.float32), []
    for pose in poses.astype(np.float32):
        inputs = {"poses": pose[None], "state_in": state}
        row, state = onnx_session(features).run(["features", "state_out"], inputs)
        rows.append(row[0])
    return np.array(rows)


@pytest.mark.parametrize("rate", [10, 30, 1 / 3])
def test_frame_by_frame_equals_the_whole_recording(name, rate):
    features, recording = feature_set(name), wandering(rate=rate)
    state, rows = 0 * features.run(np.zeros((1, len(features.columns))), None, rate)[1], []
    size = len(state)
    for pose in pose_rows(recording, "user", features.columns, rate):
        row, state = features.run(pose[None], state, rate)
        assert state.shape == (size,)
        rows.append(row[0])
    assert_allclose(rows, features.of(recording, rate), rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(
    "recording",
    [wandering(frames=400), meeting(track(30)), meeting(track(30, yaw=180))],
    ids=["wandering", "face to face", "turned right away"],
)
def test_one_step_exports_to_onnx_and_gives_the_same_features(name, recording):
    features = feature_set(name)
    found = in_onnx(features, pose_rows(recording, "user", features.columns, 10))
    assert_allclose(found, features.of(recording, 10), rtol=1e-3, atol=2e-3)


@settings(max_examples=12)
@given(seed=st.integers(0, 1000), frames=st.integers(2, 119))
def test_no_feature_depends_on_what_happens_later(name, seed, frames):
    whole = wandering(seed)
    actors = {
        who: Actor(
            {p: Track(t.position[:frames], t.rotation[:frames]) for p, t in actor.parts.items()},
            {channel: data[:frames] for channel, data in actor.channels.items()},
        )
        for who, actor in whole.actors.items()
    }
    start = replace(whole, time=whole.time[:frames], actors=actors)
    features = feature_set(name)
    assert_allclose(features.of(start, 10), features.of(whole, 10)[:frames], rtol=1e-5, atol=1e-5)


def test_a_quaternion_and_its_negative_give_the_same_features(name):
    recording = wandering()
    signs = np.random.default_rng(0).choice([-1, 1], (120, 1))
    flipped = {
        who: replace(
            actor, parts={k: Track(t.position, t.rotation * signs) for k, t in actor.parts.items()}
        )
        for who, actor in recording.actors.items()
    }
    features = feature_set(name)
    found = features.of(replace(recording, actors=flipped), 10)
    assert_allclose(found, features.of(recording, 10), atol=1e-4)


@pytest.mark.parametrize(
    "head",
    [
        track(20),
        Track(np.ones((20, 3)), np.full((20, 4), np.nan)),
        Track(np.full((20, 3), np.nan), np.full((20, 4), np.nan)),
    ],
    ids=["tracked", "without rotation", "never tracked"],
)
def test_a_lone_head_is_enough(name, head):
    features = feature_set(name)
    found = features.of(Recording("alone", np.arange(20) / 10, {"user": Actor({"head": head})}), 10)
    assert found.shape == (20, len(features.names))
    assert np.isfinite(found).all()
