import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests.game_logs import FRAMES, RATE, TIME, assert_is_the_walk, unity_table
from workbench import WorkbenchError, read_recording

TABLE = unity_table()
MOMENTS = pd.Timestamp("2024-12-31 23:59:58") + pd.to_timedelta(TIME, "s").round("us")
UNIX = 1_735_689_598


def integer_ticks(per_second, start=0):
    return np.round(TIME * per_second).astype(np.int64) + start


CLOCKS = {
    "seconds since the game began": TIME + 4321,
    "milliseconds": TIME * 1e3 + 500,
    "microseconds": integer_ticks(1e6),
    "ticks": integer_ticks(1e7),
    "nanoseconds": integer_ticks(1e9),
    "Unix seconds": TIME + UNIX,
    "Unix milliseconds": TIME * 1e3 + UNIX * 1e3,
    "Unix nanoseconds": integer_ticks(1e9, UNIX * 10**9),
    ".NET ticks": integer_ticks(1e7, 638_712_863_980_000_000),
    "ISO dates": MOMENTS.strftime("%Y-%m-%dT%H:%M:%S.%f+01:00"),
    "ISO dates across a clock change": (MOMENTS + pd.Timedelta(days=88, hours=1))
    .tz_localize("UTC")
    .tz_convert("Europe/Warsaw")
    .strftime("%Y-%m-%dT%H:%M:%S.%f%z"),
    "American dates": MOMENTS.strftime("%m/%d/%Y %I:%M:%S.%f %p"),
    "German dates": MOMENTS.strftime("%d.%m.%Y %H:%M:%S,%f"),
    "dates as in a file's name": MOMENTS.strftime("%Y-%m-%d_%H-%M-%S-%f"),
    "times of day, past midnight": MOMENTS.strftime("%H:%M:%S:%f"),
    "minutes past the hour, as Excel saves a time": MOMENTS.strftime("%M:%S.%f"),
    "Excel's days": 45_657 + TIME / 86_400,
    "minutes and seconds": [f"{(t + 58) // 60:.0f}:{(t + 58) % 60:08.5f}" for t in TIME],
}


@pytest.mark.parametrize("clock", CLOCKS)
def test_any_clock_becomes_seconds(read, clock):
    assert_is_the_walk(read(TABLE.assign(time=CLOCKS[clock])))


@pytest.mark.parametrize("form", ["%H:%M:%S", "%s"])
def test_rows_that_share_a_whole_second_are_spread_over_it(read, form):
    ticks = (pd.Timestamp("2024-01-01") + pd.to_timedelta(TIME + 0.4001, "s")).strftime(form)
    assert_is_the_walk(read(TABLE.assign(time=ticks)))


@pytest.mark.parametrize(
    "table", [TABLE.drop(columns="time"), TABLE.drop(columns="time").assign(Frame=range(FRAMES))]
)
def test_frames_need_a_rate(read, table):
    with pytest.raises(WorkbenchError, match="--rate"):
        read(table)
    assert_is_the_walk(read(table, rate=RATE))


def test_a_real_clock_beats_a_frame_count_a_stuck_clock_and_a_frames_length(read):
    table = TABLE.rename(columns={"time": "Elapsed"})
    for name, cells in {"frame": range(FRAMES), "gameTime": 0, "deltaTime": 1 / RATE}.items():
        table.insert(0, name, cells)
    assert_is_the_walk(read(table))


def test_a_unit_that_could_be_another_is_warned_of(inspect):
    table = unity_table(time=TIME * 6).assign(time=integer_ticks(6e6))
    assert "microseconds, but could be ticks" in inspect(table).warnings[0]
    assert not inspect(table, time_unit="us").warnings


def test_repeated_outlying_and_swapped_times_are_repaired_and_reported(inspect):
    order = [*range(50), 49, 49, *range(50, 100), 101, 100, *range(102, FRAMES)]
    table = TABLE.iloc[order].reset_index(drop=True)
    table = pd.concat([table[:150], table[150:151].assign(time=0), table[150:]])
    found = inspect(table)
    assert_is_the_walk(*found.recordings)
    for remark in (
        "repeat a time were merged: 2",
        "out of order",
        "rows' times were left out: line 152",
    ):
        assert remark in " ".join(found.notes)


def test_a_gap_stays_a_gap(read):
    time = np.r_[TIME[:100], TIME[100:] + 30]
    assert_is_the_walk(read(unity_table(time=time)), time=time)


@pytest.mark.parametrize("header_again", [True, False])
def test_a_restart_splits_the_recording(inspect, save, header_again):
    text = TABLE.to_csv(index=False) + TABLE[:100].to_csv(index=False, header=header_again)
    found = inspect(text)
    assert [recording.name for recording in found.recordings] == ["log_1", "log_2"]
    assert_is_the_walk(found.recordings[0])
    assert_is_the_walk(found.recordings[1], time=TIME[:100])
    assert f"starts again at line {FRAMES + 2 + header_again}" in found.notes[0]
    with pytest.raises(WorkbenchError, match=r"several recordings \(log_1, log_2\)"):
        read_recording(save(text), "unity")


def test_rows_for_one_moment_that_each_hold_one_tracker_are_merged(read):
    rows = pd.concat(TABLE.filter(regex=f"time|{part}") for part in ("head", "left", "right"))
    assert_is_the_walk(read(rows.sort_values("time", kind="stable")))


def test_events_and_label_columns_keep_to_the_recordings_clock(inspect):
    table = TABLE.assign(time=TIME + 100, Event="", mood=np.where(TIME < 1, "low", "high"))
    table.loc[90, "Event"] = "door opens"
    table.loc[180:, "mood"] = ""
    found = inspect(table, labels={"engagement": "mood"})
    [event] = found.recordings[0].events
    assert (event.time, event.name) == (1.5, "door opens")
    [tier] = found.tiers["log"]
    assert [mark.text for mark in tier.marks] == ["low", "high"]
    assert_allclose([mark[:2] for mark in tier.marks], [(0, 1), (1, 3)])


TENTHS = np.arange(120) / 10
AROUND_ONE = pd.Timestamp("2024-03-05 12:59:55") + pd.to_timedelta(TENTHS, "s").round("ms")
WITH_OTHER_CLOCKS = {
    "a countdown first": {"TimeRemaining": 60 - TENTHS, "Time": TENTHS},
    "a trial's clock first": {"TrialTime": TENTHS % 4, "Time": TENTHS},
    "seconds and their parts": {"sec": TENTHS // 1 + UNIX, "nanosec": np.arange(120) % 10 * 10**8},
    "a time and its milliseconds": {
        "Time": AROUND_ONE.strftime("%H:%M:%S"),
        "ms": AROUND_ONE.microsecond // 1000,
    },
    "milliseconds with no leading zeros": {
        "Time": [f"{m:%H:%M:%S}:{m.microsecond // 1000 + 7}" for m in AROUND_ONE]
    },
    "packed digits": {"Time": AROUND_ONE.strftime("%H%M%S%f").str[:-3]},
    "packed digits with a date": {"Time": AROUND_ONE.strftime("%Y%m%d%H%M%S%f").str[:-3]},
}


@pytest.mark.parametrize("way", WITH_OTHER_CLOCKS)
def test_the_clock_is_found_among_others_and_put_together(read, way):
    poses = unity_table(time=TENTHS).drop(columns="time")
    assert_is_the_walk(read(pd.DataFrame(WITH_OTHER_CLOCKS[way]).join(poses)), time=TENTHS)
