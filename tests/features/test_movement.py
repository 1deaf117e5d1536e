"""The movement and posture features describe a body, and not its place, heading or size."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tests.gestures import gesturing
from workbench import Actor, Track
from workbench.features.mirroring import other_side
from workbench.features.naming import FeatureName
from workbench.features.registry import feature_set

PERSON = gesturing("someone", seconds=14, moments=[(3, "nod"), (7, "shake"), (11, "wave")])
LIMBS = ("hips", "left_elbow", "right_elbow", "left_knee", "right_knee")
FINGERS = ("left_index_tip", "right_index_tip")


def with_parts(change, parts=PERSON.actors["user"].parts):
    return replace(PERSON, actors={"user": Actor(dict(change(*item) for item in parts.items()))})


def skeleton(moved=None):
    head = PERSON.actors["user"].parts["head"].position
    places = np.random.default_rng(0).uniform([-0.4, -1, -0.2], [0.4, -0.3, 0.2], (7, 3))
    more = {
        name: Track(
            head + place + (name == moved) * 0.1 * np.sin(PERSON.time)[:, None],
            np.full((len(head), 4), np.nan),
        )
        for name, place in zip((*LIMBS, *FINGERS), places, strict=True)
    }
    return with_parts(lambda name, part: (name, part), {**PERSON.actors["user"].parts, **more})


@settings(max_examples=8, deadline=None, derandomize=True)
@given(
    st.floats(-180, 180),
    st.floats(-20, 20),
    st.floats(0.8, 1.2),
    st.sampled_from(["movement", "posture"]),
)
def test_place_heading_and_height_change_nothing(degrees, shift, size, name):
    turn, features = Rotation.from_euler("y", degrees, degrees=True), feature_set(name)

    def moved(part, own):
        position = turn.apply(own.position * size) + np.array([shift, 0, -shift])
        return part, Track(position, (turn * Rotation.from_quat(own.rotation.copy())).as_quat())

    assert np.allclose(features.of(with_parts(moved), 10), features.of(PERSON, 10), atol=0.01)


@pytest.mark.parametrize("name", ["movement", "posture"])
def test_the_mirror_of_the_features_is_the_features_of_the_mirror_image(name):
    features = feature_set(name)
    image = with_parts(
        lambda part, own: (
            other_side(part),
            Track(own.position * [-1, 1, 1], own.rotation * [1, -1, -1, 1]),
        )
    )
    assert np.allclose(features.mirror(features.of(PERSON, 10)), features.of(image, 10), atol=1e-3)


@pytest.mark.parametrize("part", [*LIMBS, *FINGERS])
def test_every_tracked_part_is_read(part):
    parts = ("head", "left_hand", "right_hand", *LIMBS, *FINGERS)
    features = feature_set(str(FeatureName("movement", parts)))
    assert np.abs(features.of(skeleton(part), 10) - features.of(skeleton(), 10)).max() > 0.02


def test_a_lone_head_shows_nodding_and_shaking_as_swings_about_different_axes():
    features = feature_set("movement [parts: head, head rotation]")
    table = features.of(PERSON, 10)
    for axis, moment in (("pitch", 3), ("yaw", 7)):
        swinging = table[:, features.names.index(f"head movement, {axis} swinging, mean")]
        assert moment < swinging.argmax() / 10 < moment + 2


def test_a_gesture_is_forgotten_within_a_few_seconds():
    features = feature_set("movement")
    tables = [features.of(gesturing("a", moments=[(3, name)]), 10) for name in ("nod", "shake")]
    assert np.abs(np.subtract(*tables))[30:45].max() > 0.3
    assert np.abs(np.subtract(*tables))[80:].max() < 0.02


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.text("ab ,;[]%:without=", min_size=1).map("x{}x".format), max_size=3))
def test_a_sets_name_keeps_any_signals_name(signals):
    name = FeatureName("social", signals=tuple(signals), partner="a, b", off=("speech",))
    assert FeatureName.read(str(name)) == name
