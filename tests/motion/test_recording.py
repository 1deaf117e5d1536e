import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.recordings import glancing, meeting, track
from workbench import Actor, Recording, Track, WorkbenchError

HEAD = Actor({"head": track(3)})


def test_the_plain_table_has_time_poses_and_channels():
    table = meeting(track(3, (1, 2, 3)), channels={"trigger": np.array([0, 0.5, 1])}).to_frame()
    pose = ["px", "py", "pz", "qx", "qy", "qz", "qw"]
    assert list(table) == [
        "time",
        *(f"user.head.{field}" for field in pose),
        "user.trigger",
        *(f"character.head.{field}" for field in pose),
    ]
    assert_allclose(table.iloc[1, :9], [0.1, 1, 2, 3, 0, 0, 0, 1, 0.5])


def test_everyone_but_the_character_is_a_person_with_a_height_of_their_own():
    pair = glancing("pair", people=("ann", "bo"), **{"bo.height": 1.9})
    assert pair.people == ("ann", "bo")
    assert [pair.height(person) for person in pair.people] == [1.65, 1.9]


def test_a_pause_does_not_change_the_rate():
    assert meeting(track(5), time=[0, 0.02, 0.04, 9, 9.02]).rate == pytest.approx(50)


def test_unusable_numbers_become_untracked_and_quaternions_unit():
    part = Track([[0, np.inf, 0], [1, 1, 1], [1, 1, 1]], [[0, 0, 0, 1], [0, 0, 0, 0], [0, 3, 0, 4]])
    missing = np.nan
    assert_allclose(
        part.poses, [[missing] * 7, [1, 1, 1] + [missing] * 4, [1, 1, 1, 0, 0.6, 0, 0.8]]
    )


@pytest.mark.parametrize(
    ("time", "actors", "metadata", "message"),
    [
        ([0], {"user": HEAD}, {}, "two frames"),
        ([1, 2, 3], {"user": HEAD}, {}, "start at 0"),
        ([0, 1, 1], {"user": HEAD}, {}, "rise"),
        ([0, 1e5, 2e5], {"user": HEAD}, {}, "in seconds"),
        ([0, 1, 2], {"character": HEAD}, {}, "no person"),
        ([0, 1, 2], {"user": Actor({"torso": track(3)})}, {}, "user has no head"),
        ([0, 1, 2], {"a.b": HEAD}, {}, "has a dot"),
        ([0, 1], {"user": HEAD}, {}, "3 frames, but there are 2 times"),
        ([0, 1, 2], {"user": HEAD}, {"height": 165}, "metres"),
    ],
)
def test_a_recording_that_makes_no_sense_is_refused(time, actors, metadata, message):
    with pytest.raises(WorkbenchError, match=f"walk: .*{message}"):
        Recording("walk", time, actors, metadata=metadata)
