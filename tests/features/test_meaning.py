"""Scenes simple enough to work the features out by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from tests.recordings import glancing, meeting, track, untracked, wandering
from workbench import Track, feature_set

TIME = np.arange(20) / 10
APPROACHING = np.column_stack([0 * TIME, 0 * TIME + 1.6, -0.5 * TIME])


def table(name, recording, actor=None):
    features = feature_set(name)
    return pd.DataFrame(features.of(recording, 10, actor), columns=features.names)


def moved(recording, degrees, shift):
    turn = Rotation.from_euler("y", degrees, degrees=True)

    def carried(part):
        rotation, known = part.rotation.copy(), part.tracked
        rotation[known] = (turn * Rotation.from_quat(rotation[known])).as_quat()
        return Track(part.position @ turn.as_matrix().T + shift, rotation)

    actors = {
        name: replace(actor, parts={key: carried(part) for key, part in actor.parts.items()})
        for name, actor in recording.actors.items()
    }
    return replace(recording, actors=actors)


@pytest.mark.parametrize(
    ("distance", "metadata", "closeness"),
    [(1, {}, 0.8195), (0.3, {}, 1), (4, {}, 0), (2.225, {"height": 1.8}, 0.5)],
)
def test_closeness_is_the_papers_on_the_floor_plane(distance, metadata, closeness):
    recording = meeting(track(2), track(2, (0, 0.9, -distance)), metadata=metadata)
    assert_allclose(table("derived", recording)["closeness"], closeness, atol=5e-5)


@pytest.mark.parametrize(("yaw", "facing"), [(0, 1), (90, 0.5), (-135, 0.25), (180, 0)])
def test_facing_is_the_angle_between_the_heads_over_180_degrees(yaw, facing):
    assert_allclose(table("derived", meeting(track(2, yaw=yaw)))["facing"], facing, atol=1e-5)


def test_derived_is_nine_numbers_with_velocities_by_backward_difference():
    found = table("derived", meeting(track(20, APPROACHING, yaw=170 + 30 * TIME)))
    assert found.shape == (20, 9)
    assert_allclose(found.iloc[0, 2:], 0)
    assert_allclose(found.iloc[1:, 2:], [[0, 0, 0, -0.5, 0, np.radians(30), 0]] * 19, atol=1e-5)


def test_a_logged_velocity_is_preferred():
    logged = {f"velocity_{axis}": np.full(20, 0.25) for axis in "xyz"}
    found = table("derived", meeting(track(20, APPROACHING), channels=logged))
    assert_allclose(found[list(logged)], 0.25)


def test_the_trigger_is_the_hardest_pressed():
    triggers = {"left_trigger": np.array([0.25, 1, np.nan]), "RightTrigger": np.full(3, 0.5)}
    found = table("derived", meeting(track(3), channels=triggers))
    assert found["trigger"].tolist() == [0.5, 1, 0.5]


def test_raw_hands_are_relative_to_the_body_and_the_body_to_the_room():
    hand = track(2, (0.5, 1.2, 3), yaw=90)
    found = table("raw", meeting(track(2, (1, 1.6, 3), yaw=90), parts={"right_hand": hand})).iloc[1]
    assert_allclose(found.filter(like="user.head.p"), [1, 1.6, 3])
    assert_allclose(found.filter(like="user.right_hand"), [0, -0.4, -0.5, 0, 0, 0, 1], atol=1e-6)
    assert_allclose(found.filter(like="user.left_hand"), 0)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (track(2), {"distance": 2, "head angle": 0, "looking at her": 1, "angle in her view": 0}),
        (track(2, yaw=40), {"head angle": 40, "head sideways": 40, "head up-down": 0}),
        (track(2, pitch=-25), {"head angle": 25, "head sideways": 0, "head up-down": -25}),
        (track(2, yaw=180), {"head angle": 180, "torso angle": 180, "looking near her": 0}),
        (track(2, (2, 1.6, 0)), {"distance": 8**0.5, "head angle": 45, "angle in her view": 45}),
    ],
)
def test_social_angles_and_distances_are_as_measured(head, expected):
    found = table("social", meeting(head)).iloc[1]
    assert found[list(expected)].to_dict() == pytest.approx(expected, abs=1e-3)


def test_the_torso_is_used_where_it_is_tracked_and_the_head_elsewhere():
    torso = untracked(track(20, (0, 1.2, 0), yaw=70), slice(10, None))
    found = table("social", meeting(track(20, yaw=20), parts={"torso": torso}))
    assert_allclose(found["torso angle"], [70] * 10 + [20] * 10, atol=1e-3)


def test_nodding_is_not_shaking_and_approaching_is_not_leaving():
    swing = 10 * np.sin(8 * TIME)
    assert table("social", meeting(track(20, pitch=swing)))["nodding"].mean() > 1
    assert_allclose(table("social", meeting(track(20, yaw=swing)))["nodding"], 0, atol=1e-4)
    assert (table("social", meeting(track(20, APPROACHING)))["approach speed"][1:] > 0).all()
    assert (table("social", meeting(track(20, -APPROACHING)))["approach speed"][1:] < 0).all()


def test_a_running_average_forgets_over_its_stated_seconds():
    found = table("social", meeting(track(300, yaw=np.where(np.arange(300) < 200, 0, 100))))
    assert found["head angle, 1 s average"][209] == pytest.approx(100 * (1 - 1 / np.e), abs=0.01)


def test_losing_the_head_is_not_mistaken_for_a_leap_to_the_origin():
    head = untracked(track(40, (3, 1.6, 2)), slice(10, 25))
    found = table("social", meeting(head))
    assert_allclose(found[["head speed", "head turning", "approach speed"]], 0, atol=1e-6)
    assert_allclose(found[["distance", "distance, 4 s average"]], 5, rtol=1e-3)


@settings(max_examples=25)
@given(
    seed=st.integers(0, 1000),
    degrees=st.floats(-180, 180),
    shift=st.tuples(*[st.floats(-20, 20)] * 3),
)
def test_social_features_are_unchanged_if_the_scene_is_moved_and_turned(seed, degrees, shift):
    recording = wandering(seed)
    found, expected = table("social", moved(recording, degrees, shift)), table("social", recording)
    pd.testing.assert_frame_equal(found, expected, atol=1e-3, rtol=1e-4)


def test_a_person_has_the_same_features_in_company_as_alone():
    pair = glancing("pair", people=("ann", "bo"))
    alone = replace(pair, actors={"user": pair.actors["bo"], "character": pair.actors["character"]})
    assert_array_equal(table("social", pair, "bo"), table("social", alone))
    assert not table("social", pair, "ann").equals(table("social", alone))


def test_a_head_with_no_rotation_is_not_taken_to_be_looking_at_the_character():
    head = track(5)
    unturned = meeting(Track(head.position, np.full((5, 4), np.nan)))
    features = feature_set("social")
    looking = [features.names.index(name) for name in ("looking at her", "turning to her")]
    assert features.of(meeting(head), 10)[:, looking].min() > 0.99
    assert not features.of(unturned, 10)[:, looking].any()


def test_a_height_column_stands_in_for_metadata():
    logged = {"height": np.full(5, 1.9)}
    assert meeting(track(5), channels=logged).height("user") == 1.9
    assert meeting(track(5), channels=logged, metadata={"height": 1.5}).height("user") == 1.5
