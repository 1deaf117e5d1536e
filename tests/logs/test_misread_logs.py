"""The home-made logs in tests/faults, each of which was once misread or refused."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from workbench import Project, WorkbenchError, inspect_logs, read_recording

FAULTS = Path(__file__).parents[1] / "faults"


def read(name, axes, **options):
    return read_recording(FAULTS / name, axes, **options)


def head_at(recording, time):
    """Return the head's position, and its degrees to the right and upwards."""
    head, row = recording.actors["user"].parts["head"], np.abs(recording.time - time).argmin()
    x, y, z = Rotation.from_quat(head.rotation[row].copy()).apply([0, 0, -1])
    return head.position[row], np.degrees(np.arctan2(x, -z)), np.degrees(np.arcsin(y))


def test_what_was_looked_at_is_not_a_person():
    recording = read("looked_at.csv", "unity")
    position, right, _ = head_at(recording, 1.2)
    assert (recording.people, len(recording.time)) == (("user",), 24)
    assert_allclose([position[1], right], [1.6, 24])


@pytest.mark.parametrize("mapping", [None, FAULTS / "gaze_target.toml"])
def test_a_gaze_ray_gives_the_head_and_the_eyes_are_not_hands(mapping):
    recording = read("gaze_target.tsv", "unreal", mapping=mapping)
    position, right, _ = head_at(recording, 0)
    assert (len(recording.time), list(recording.actors["user"].parts)) == (24, ["head"])
    assert_allclose([*position, right], [0.2, 1.6, -1, 90])


def test_hand_triggers_beside_index_triggers_are_grips():
    channels = read("index_and_grip.csv", "openxr").actors["user"].channels
    assert channels["right_trigger"].tolist() == [0, 0, 1, 1, 1, 0, 0, 0]
    assert channels["right_grip"].tolist() == [0, 0, 0, 0, 0, 0, 0, 1]
    assert set(channels) == {"left_trigger", "right_trigger", "left_grip", "right_grip"}


def test_positions_and_rotations_in_separate_lists():
    recording = read("json_lists", "unity", mapping={"rate": 10})
    assert_allclose([head_at(recording, time)[1] for time in (0.3, 0.5)], [30, 50], atol=0.01)
    assert len(recording.actors["user"].parts) == 3


def test_positions_and_rotations_in_separate_files():
    recording = read("split_pose", "z_up")
    position, right, _ = head_at(recording, 0.7)
    assert len(recording.time) == 8
    assert_allclose([*position, right], [-0.7, 1.8, -1.14, -np.degrees(1.2)])


def test_two_feet_are_not_heads():
    with pytest.raises(WorkbenchError, match="left foot, right foot and no head"):
        read("uxf_feet", "unity")
    with pytest.raises(WorkbenchError, match="name says foot"):
        read("uxf_feet/leftfoot_tracker_movement_T001.csv", "unity")


def test_right_handed_axes_with_z_up_are_not_taken_for_unreals():
    head = read("z_up_right_handed.csv", "z_up").actors["user"].parts["head"]
    assert_allclose(head.position[[4, 8]], [[0, 1.7, -1], [-1, 1.7, -1]])
    [question] = inspect_logs(FAULTS / "z_up_right_handed.csv")[0].questions
    assert "z_up for a right-handed" in str(question)
    assert "most natural" not in str(question)


def test_three_js_has_its_own_order_of_angles_and_the_wrong_one_draws_a_warning():
    assert_allclose(head_at(read("threejs_euler.csv", "threejs"), 2)[1:], [-105.1, -7.7], atol=0.05)
    warnings = {
        a: inspect_logs(FAULTS / "threejs_euler.csv", a)[0].warnings for a in ("openxr", "threejs")
    }
    assert ("--axes threejs" in warnings["openxr"][-1], warnings["threejs"]) == (True, [])


def test_a_row_for_each_tracker_with_dates_and_no_header():
    recording = read("long_no_header.csv", "unity")
    assert (len(recording.time), recording.duration) == (8, 7)
    assert set(recording.actors["user"].parts) == {"head", "left_hand", "right_hand"}
    assert head_at(recording, 7)[1] == pytest.approx(70)


def test_a_log_of_rotations_alone_stays_in_one_place():
    recording = read("rotation_only.csv", "unity")
    assert recording.actors["user"].parts["head"].position.tolist() == [[0, 1.65, 0]] * 8
    assert head_at(recording, 0.7)[1] == pytest.approx(70)


def test_a_high_floor_is_named_and_the_axes_are_not_blamed():
    [warning] = inspect_logs(FAULTS / "high_floor.csv", "unity")[0].warnings
    assert warning.endswith("The floor seems to be near 40 m. If so, give --floor 40.")
    assert "axes" not in warning


def test_an_index_row_applies_in_any_letter_case(tmp_path):
    project = Project.create(tmp_path / "study")
    log = shutil.copy(FAULTS / "looked_at.csv", tmp_path / "greeting.csv")
    report = project.import_recordings(log, axes="unity", index=FAULTS / "index_letter_case.csv")
    assert project.recordings["greeting"].metadata == {"participant": "P01", "height": 1.6}
    assert not [note for note in report.notes if "index" in note]
