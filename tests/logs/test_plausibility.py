import numpy as np
import pytest

from tests.recordings import meeting, track
from workbench import Track
from workbench.logs.plausibility import data_notes, misreading_warnings


@pytest.mark.parametrize(
    ("recording", "said"),
    [
        (meeting(track(5, (0, 160, 0))), "160.00 m above the floor"),
        (meeting(track(5), time=np.arange(5) * 100.0), "every 100 s"),
        (meeting(track(5), parts={"left_hand": track(5, (0, 0, 0))}), "user.left_hand at 0, 0, 0"),
        (meeting(Track(track(5).position, np.zeros((5, 4)))), "which way the head points"),
    ],
)
def test_a_likely_mistake_is_noted(recording, said):
    [message] = [*misreading_warnings(recording, floor_known=True), *data_notes(recording)]
    assert said in message


def test_a_plausible_recording_gets_no_warning():
    assert not list(misreading_warnings(meeting(track(5)), floor_known=True))
    assert not list(misreading_warnings(meeting(track(5, (0, 0.1, 0))), floor_known=False))
