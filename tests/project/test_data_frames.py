"""DataFrames go in as files do, and features and probabilities come out as DataFrames."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

from tests.recordings import glancing, wandering
from workbench import Project, Recording, WorkbenchError, feature_set, inspect_logs, read_recording


@pytest.fixture
def frame():
    return wandering().to_frame()


@pytest.fixture
def empty(tmp_path):
    return Project.create(tmp_path / "empty")


@pytest.mark.parametrize("axes", [None, "unity", "unreal"])
def test_a_frame_reads_as_its_file_does(frame, axes, tmp_path):
    if axes == "unreal":
        frame[frame.filter(regex=r"\.p[xyz]$").columns] *= 100
    frame.to_csv(tmp_path / "walk.csv", index=False)
    before = frame.copy()
    made = Recording.from_frame(frame, name="walk", axes=axes)
    assert made.name == "walk"
    assert_frame_equal(made.to_frame(), read_recording(tmp_path / "walk.csv", axes).to_frame())
    assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    "change",
    [
        lambda f: f.set_index("time"),
        lambda f: f.set_index("time").rename_axis(None),
        lambda f: f.set_index(pd.to_timedelta(f.time.values, "s")).drop(columns="time"),
        lambda f: f.assign(time=pd.Timestamp("2026-01-02") + pd.to_timedelta(f.time, "s")),
        lambda f: f.set_axis(f.index * 3 + 7),
        lambda f: f.rename(columns=str.upper).rename(columns=lambda c: f" {c} "),
        lambda f: f.astype("Float64"),
        lambda f: f.astype(object),
        lambda f: f.astype(str),
        lambda f: f.reindex(range(-2, len(f) + 2)),
        lambda f: f.set_axis(
            pd.MultiIndex.from_tuples([(*c.split("."), "", "")[:3] for c in f.columns]), axis=1
        ),
    ],
)
def test_a_frame_as_people_hold_it_gives_the_same_recording(frame, change):
    found = read_recording(change(frame)).to_frame().rename(columns=str.lower)
    assert_frame_equal(found, Recording.from_frame(frame).to_frame(), atol=1e-5)


def test_a_games_own_columns_are_guessed_as_in_a_file():
    time = np.arange(50) / 10
    log = pd.DataFrame({"Time": time, "HeadPosX": np.sin(time), "HeadPosY": 1.6, "HeadPosZ": time})
    assert inspect_logs(log)[0].questions
    head = read_recording(log, "unity").actors["user"].parts["head"]
    assert_allclose(head.position[:, 2], -time, atol=1e-6)


def with_cell(frame, row, column, value):
    frame = frame.astype({column: object})
    frame.loc[row, column] = value
    return frame


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: with_cell(f, 7, "user.head.px", "oops"), "walk, row 7:.*oops"),
        (lambda f: f.drop(columns="time"), "walk has no time"),
        (lambda f: pd.concat([f, f[["user.head.px"]]], axis=1), "more than one column called user"),
        (lambda f: f.iloc[:0], "walk is empty"),
        (lambda f: f.to_numpy(), "Give a (pandas )?DataFrame"),
    ],
)
def test_a_faulty_frame_is_named_and_nothing_is_imported(frame, change, message, empty):
    with pytest.raises(WorkbenchError, match=message):
        Recording.from_frame(change(frame), "walk")
    with pytest.raises(WorkbenchError, match=message):
        empty.import_recordings({"good": frame, "walk": change(frame)})
    assert not empty.recordings


def test_frames_are_imported_by_name_with_an_index_and_only_once(frame, empty):
    frames = {"a/b.csv": frame, "other": glancing("x").to_frame()}
    index = pd.DataFrame({"participant": ["P1", "P2"]}, pd.Index(frames, name="recording"))
    assert empty.import_recordings(frames, axes="unity", index=index).added == 2
    assert empty.recordings["a/b.csv"].metadata["participant"] == "P1"
    assert empty.import_recordings(frames, axes="unity").added == 0
    with pytest.raises(WorkbenchError, match="Give each DataFrame a name"):
        empty.import_recordings(frame)


def test_the_labels_table_goes_back_in(project, unlabelled):
    unlabelled.import_labels(project.labels())
    assert_frame_equal(unlabelled.labels(), project.labels())


def test_a_frame_of_spans_takes_the_options_and_checks_of_a_file(unlabelled):
    spans = pd.DataFrame({"Start": [1, 5], "End": [2.5, 7], "Label": ["high", "low"]})
    where = {"recording": "P1_S1", "attitude": "engagement"}
    with pytest.raises(WorkbenchError, match="The table, row 1:"):
        unlabelled.import_labels(spans.assign(End=[2.5, 3]), **where)
    assert len(unlabelled.preview_labels(spans, **where).spans) == 2
    assert unlabelled.labels().empty
    unlabelled.import_labels(spans.assign(End=pd.to_timedelta(spans.End, "s")), **where)
    assert unlabelled.labels()[["start", "end", "value"]].values.tolist() == spans.values.tolist()


def test_the_feature_table_has_each_frames_features_and_label(project):
    project.label("P2_S1", "engagement", 10, 20, None)
    table = project.feature_table("engagement", "derived")
    about = ["recording", "actor", "time", "participant", "label", "tracked"]
    assert list(table) == [*about, *feature_set("derived").names]
    assert list(table.recording.unique()) == list(project.recordings)
    one = table[table.recording == "P2_S1"].set_index("time")
    assert_array_equal(one.iloc[:, 5:], project.features("P2_S1", "derived"))
    assert (one.participant == "P2").all()
    assert one.label[[2.0, 7.0]].tolist() == ["high", "low"]
    assert list(one.index[one.label.isna()][[0, -1]]) == [10, 19.9]
    assert "label" not in project.feature_table(recordings="P1_S1")


def test_predictions_can_give_every_values_probability(project):
    project.add_attitude("mood", list("abcde"))
    for number, value in enumerate("abcde"):
        project.label("P1_S1", "mood", 5 * number, 5 * number + 5, value)
    model = project.train("mood", settings={"steps": 30})
    table = project.predict(model, all_values=True)
    assert_frame_equal(table.iloc[:, :5], project.predict(model))
    assert list(table)[5:] == [f"probability {value}" for value in "abcde"]
    first = table[table.recording == "P1_S1"].iloc[:, 5:]
    assert_allclose(first, project.probabilities(model, "P1_S1"))


def test_a_blank_cell_does_not_rename_a_numbered_participant(frame, empty):
    index = pd.DataFrame({"recording": ["a", "b"], "participant": [1, None]})
    empty.import_recordings({"a": frame}, index=index)
    assert empty.recordings["a"].metadata["participant"] == "1"


def test_a_frames_advice_names_options_and_what_is_left_out_is_logged(frame, caplog):
    timeless = frame.drop(columns="time").assign(hr=70.0)
    with pytest.raises(WorkbenchError, match="rate="):
        Recording.from_frame(timeless)
    assert Recording.from_frame(timeless, axes="openxr", rate=20).rate == pytest.approx(20)
    assert "hr" in caplog.text
