"""A log's other columns are kept as signals when that is asked for."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

from workbench import inspect_logs, read_recording
from workbench.errors import InputError

TIME = np.arange(90) / 30
YAW, GLANCE = 40 + 30 * TIME, 12 * np.sin(3 * TIME)


def log(gaze_degrees=YAW + GLANCE):
    """Return a Unity log of someone who turns to the right, with their pulse and their gaze."""
    head = Rotation.from_euler("y", YAW[:, None], degrees=True).as_quat()
    gaze = Rotation.from_euler("y", gaze_degrees[:, None], degrees=True).apply([0, 0, 1])
    columns = {
        "time": TIME,
        "HeadPosX": 0.1 * TIME,
        "HeadPosY": 1.6 + 0.01 * np.sin(TIME),
        "HeadPosZ": 0.2 * TIME,
    }
    columns |= dict(zip((f"HeadRot{axis}" for axis in "XYZW"), head.T, strict=True))
    columns |= dict(zip((f"GazeDir{axis}" for axis in "XYZ"), gaze.T, strict=True))
    looked = ["Menu"] * 29 + ["menu"] + [""] * 30 + ["Door v1.2"] * 30
    return pd.DataFrame(columns | {"Heart Rate": 70 + TIME, "LookedAt": looked})


def read(table, **mapping):
    return read_recording(table, "unity", mapping=mapping).actors["user"]


def test_other_columns_are_left_out_with_an_offer_that_works():
    [found] = inspect_logs(log(), "unity")
    assert not found.recordings[0].actors["user"].channels
    assert "give --keep with their names, or with all" in found.notes[-1]
    assert list(read(log(), keep="heart rate").channels) == ["Heart Rate"]
    [whole] = inspect_logs(log(), "unity", mapping={"keep": ["all"]})
    assert not whole.unused and not whole.warnings
    [again] = inspect_logs(log(), mapping=whole.mapping.as_dict())
    assert again.recordings[0].to_frame().equals(whole.recordings[0].to_frame())


def test_a_text_column_is_a_channel_for_each_text_and_survives_a_plain_table():
    recording = read_recording(log(), "unity", mapping={"keep": ["LookedAt"]})
    for one in (recording, read_recording(recording.to_frame())):
        channels = one.actors["user"].channels
        assert {name: values.sum() for name, values in channels.items()} == {
            "LookedAt=Menu": 30,
            "LookedAt=Door v1_2": 30,
        }


def test_a_mistake_among_numbers_is_refused_and_is_not_taken_for_text():
    table = log().astype({"Heart Rate": str})
    table.loc[5, "Heart Rate"] = "7O.2"
    with pytest.raises(InputError, match="7O"):
        read(table, keep=["Heart Rate"])


@pytest.mark.parametrize("logged", [YAW + GLANCE, GLANCE], ids=["in the room", "from the head"])
def test_gaze_is_found_in_the_rooms_axes_or_the_heads(logged):
    parts = read(log(logged), keep=["gaze"]).parts
    head, gaze = (Rotation.from_quat(parts[name].rotation.copy()) for name in ("head", "gaze"))
    assert np.allclose((head.inv() * gaze).as_euler("YXZ", degrees=True)[:, 0], -GLANCE, atol=0.1)


def test_a_slow_sensor_in_its_own_file_is_put_on_the_heads_clock(tmp_path):
    (folder := tmp_path / "visit").mkdir()
    log().iloc[:, :8].to_csv(folder / "head.csv", index=False)
    hand = {f"pos_{axis}": 1 + TIME / 10 for axis in "xyz"}
    pd.DataFrame({"time": TIME, **hand}).to_csv(folder / "right_hand.csv", index=False)
    pd.DataFrame({"time": [0.01, 1.01, 2.01], "bpm": [60, 70, 80]}).to_csv(
        folder / "pulse.csv", index=False
    )
    [pulse] = read(folder, keep="all").channels.values()
    assert pulse[[1, 30, 60]] == pytest.approx([60, 70, 80], abs=0.3)


def test_a_column_that_is_not_there_or_is_nobodys_gets_a_warning():
    [found] = inspect_logs(log(), "unity", mapping={"keep": ["pulse"]})
    assert "nothing called pulse" in found.warnings[0]
    columns = {f"{who}.head.p{axis}": 1 + TIME for who in ("ann", "bo") for axis in "xyz"}
    table = pd.DataFrame({"time": TIME, **columns, "pulse": TIME, "bo pulse": TIME})
    [found] = inspect_logs(table, mapping={"keep": ["all"]})
    assert "which person pulse belongs" in found.warnings[0]
    assert list(found.recordings[0].actors["bo"].channels) == ["bo pulse"]


def test_columns_that_differ_only_in_case_stay_apart():
    channels = read(log().assign(Mood=1.0, mood=2.0), keep="mood").channels
    assert {name: values[0] for name, values in channels.items()} == {"Mood": 1, "mood 2": 2}
