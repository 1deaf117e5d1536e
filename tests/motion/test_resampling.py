import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation, Slerp

from tests.recordings import meeting, track, untracked
from workbench import Track
from workbench.motion.resampling import Resampler, frame_times


def resampler(time, rate=10):
    return Resampler(meeting(track(len(time)), time=time), rate)


@pytest.mark.parametrize(
    ("duration", "rate", "frames"), [(1, 10, 11), (0.3, 10, 4), (0.29, 10, 3), (9, 0.3333333333, 4)]
)
def test_frames_run_from_zero_to_the_last_row(duration, rate, frames):
    assert_allclose(frame_times(duration, rate), np.arange(frames) / rate)


@given(steps=st.lists(st.floats(0.005, 0.45), min_size=1, max_size=40), rate=st.floats(1, 90))
def test_an_unbroken_channel_is_interpolated_in_straight_lines(steps, rate):
    time = np.cumsum([0, *steps])
    reader, values = resampler(time, rate), np.sin(time)
    assert_allclose(reader.channel(values), np.interp(reader.times, time, values), atol=1e-5)


def test_rotations_take_the_shorter_arc_whatever_the_quaternions_sign():
    time, turns = np.arange(30) * 0.37, Rotation.random(30, rng=0)
    signs = np.random.default_rng(0).choice([-1, 1], (30, 1))
    reader = resampler(time)
    found = reader.track(Track(np.zeros((30, 3)), turns.as_quat() * signs))
    error = Rotation.from_quat(found.rotation.copy()) * Slerp(time, turns)(reader.times).inv()
    assert error.magnitude().max() < 1e-6


@pytest.mark.parametrize(
    ("step", "gap", "bridged"),
    [(0.1, 0.5, True), (0.1, 0.6, False), (0.02, 0.4, True), (1, 3, True), (1, 4, False)],
)
def test_a_gap_is_left_empty_once_it_is_over_half_a_second_and_three_frames(step, gap, bridged):
    before = np.arange(round(10 / step) + 1) * step
    time = np.concatenate([before, before + 10 + gap])
    reader = resampler(time)
    found, inside = reader.channel(time), (reader.times > 10.01) & (reader.times < 9.99 + gap)
    assert_allclose(found[~inside], reader.times[~inside])
    assert_allclose(found[inside], reader.times[inside] if bridged else np.nan)


def test_lost_tracking_stays_missing_and_never_becomes_zeros():
    hand = untracked(track(40, (1, 2, 3), yaw=30), [*range(5), *range(15, 30)])
    found = resampler(np.arange(40) / 10).track(hand)
    assert_array_equal(found.tracked, hand.tracked)
    assert_allclose(found.poses, hand.poses)


def test_trackers_on_different_ticks_are_both_read():
    time = np.arange(181) / 90
    on_odd_rows = np.where(np.arange(181) % 2, time, np.nan)
    assert_allclose(resampler(time).channel(on_odd_rows)[1:], np.arange(1, 21) / 10, atol=0.012)


@given(seed=st.integers(0, 10_000), cut=st.integers(1, 58))
def test_a_frame_depends_on_no_row_after_the_first_that_follows_it(seed, cut):
    random = np.random.default_rng(seed)
    time = np.cumsum([0, *random.uniform(0.01, 0.3, 59)])
    values, others = np.where(random.random((2, 60)) < 0.3, np.nan, random.random((2, 60)))
    others[: cut + 1] = values[: cut + 1]
    reader = resampler(time)
    settled = reader.times <= time[cut]
    assert_array_equal(reader.channel(values)[settled], reader.channel(others)[settled])
