"""Lanes that users add, and the timeline and the replay as figures, images and saved outputs."""

import base64
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.express as px
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from tests.recordings import glancing, meeting, track
from tests.ui.asking import press_train
from workbench import Recording, WorkbenchError
from workbench.ui import Plot, Replay, Session, Timeline
from workbench.ui.state.shown_model import NO_ANSWER, pack_predictions

TIMES = np.arange(300) / 30


def with_pulse():
    return meeting(track(300), time=TIMES, channels={"pulse": 60 + TIMES})


@pytest.fixture
def timeline(opened):
    return opened(Timeline(with_pulse()))


def last_lane(view):
    return view._playback.lanes["shown"][-1]


def value_at(view, time):
    lane = last_lane(view)
    return np.frombuffer(lane["curve"], np.float32)[round(time * lane["rate"])]


@pytest.mark.parametrize(
    ("data", "name", "expected"),
    [
        ("pulse", "pulse", 65),
        ("user.pulse", "user.pulse", 65),
        ("user.head.py", "user.head.py", 1.6),
        ("distance", "distance", 2),
        (pd.Series([0, 20], [0.0, 10.0], name="mine"), "mine", 10),
        (pd.Series([20, 0], pd.to_timedelta([10, 0], "s")), "series", 10),
        (pd.Series([0, 20], pd.Index([0, 10], name="time"), dtype="Int64"), "series", 10),
        (pd.Series(TIMES * 2), "series", 10),
        (pd.Series(TIMES * 2)[::-1], "series", 10),
        (np.arange(100), "series", 50),
        (pd.DataFrame({"Time": [0, 10], "pitch": [0, 2]}), "pitch", 1),
        (pd.DataFrame({"time": [0, 10], "value": "x", "probability": [0, 1]}), "probability", 0.5),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_signal_is_drawn_at_its_own_times(timeline, data, name, expected):
    timeline.add_lane(data)
    assert timeline.lanes == (name,)
    assert value_at(timeline, 5) == pytest.approx(expected, abs=1e-3)


def test_a_series_from_a_trimmed_log_lines_up_with_its_recording(opened):
    frame = with_pulse().to_frame()[90:]
    timeline = opened(Timeline(Recording.from_frame(frame)))
    timeline.add_lane(frame.set_index("time")["user.pulse"])
    assert value_at(timeline, 2) == pytest.approx(65, abs=1e-3)


def test_a_lane_follows_its_recordings_new_name(project, opened):
    session = opened(Session(project))
    session.add_lane([(1, 2)])
    project.rename_recording("P1_S1", "first")
    session.refresh()
    assert last_lane(session)["spans"] == [(1, 2, 0)]


def test_a_curve_has_gaps_where_its_series_does(timeline):
    timeline.add_lane(pd.Series([1, 1, np.nan, np.inf, 1, 1], np.arange(2.0, 8)))
    assert [np.isnan(value_at(timeline, t)) for t in (1, 2.5, 4.5, 6.5, 9)] == [1, 0, 1, 0, 1]


@pytest.mark.parametrize(
    ("data", "spans"),
    [
        (
            pd.DataFrame({"start": [4, 1], "end": [5, 2], "Label": ["a", None]}),
            [(1, 2, ""), (4, 5, "a")],
        ),
        ([(1, 2), (3, 4.5)], [(1, 2, ""), (3, 4.5, "")]),
        (pd.DataFrame({"time": [1, 7], "name": ["nod", "nod"]}), [(1, 1, "nod"), (7, 7, "nod")]),
        (pd.Series((TIMES >= 2) & (TIMES < 3)), [(2, 3, "True")]),
        (pd.Series(np.where(TIMES < 4, "sit", "stand")), [(0, 4, "sit"), (4, 10, "stand")]),
    ],
    ids=["table", "pairs", "moments", "flags", "words"],
)
def test_spans_and_moments_are_drawn_with_their_names(timeline, data, spans):
    timeline.add_lane(data)
    lane = last_lane(timeline)
    assert [(round(a, 6), round(b, 6), lane["values"][v]) for a, b, v in lane["spans"]] == spans


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("puls", "Did you mean 'pulse'"),
        (pd.Series([1, 2, 3]), "These 3 values have no times"),
        (pd.Series([1, 2], pd.to_datetime(["2026-01-01", "2026-01-02"])), "must be seconds"),
        (pd.DataFrame({"time": [1], "a": [1], "b": [2]}), "Say which column.*a, b"),
        (pd.DataFrame({"begin": [1], "finish": [2]}), "needs time, or start and end"),
        (pd.DataFrame({"start": [3], "end": [2]}), "must end after"),
        (np.zeros((300, 3)), "one value for each frame"),
        (7, "A lane is the name"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_data_that_cannot_be_drawn_is_refused_with_the_reason(timeline, data, message):
    with pytest.raises(WorkbenchError, match=message):
        timeline.add_lane(data)
    assert timeline.lanes == ()


def test_lanes_follow_the_recording_and_never_reach_a_model(project, opened, unscored):
    project.add_recordings(replace(with_pulse(), name="pulsing"))
    session = opened(Session(project, recording="pulsing"))
    plain = press_train(session)
    session.add_lane("pulse")
    session.add_lane(pd.Series(TIMES), "own")
    session.add_lane(project.spans("wary"), "wary")
    session.add_lane(project.predict(plain))
    assert ["note" in lane for lane in session._playback.lanes["shown"]] == [0, 0, 1, 0]
    session.recording = "P2_S1"
    assert ["note" in lane for lane in session._playback.lanes["shown"]] == [1, 1, 0, 0]
    assert value_at(session, 2) == pytest.approx(project.probabilities(plain, "P2_S1")[20, 1])
    assert press_train(session).feature_names == plain.feature_names

    session.blind = "blind"
    assert [lane["name"] for lane in session._playback.lanes["shown"]] == ["pulse"]
    session.select(recording="P2_S1", lanes=["own", "distance"])
    with pytest.raises(WorkbenchError, match="no feature or channel called 'nope'"):
        session.select(recording="P1_S2", lanes=["head angle", "nope"])
    assert session.lanes == ("own", "distance") and session.recording != "P1_S2"
    project.erase_participant("P3")
    session.refresh()
    assert session.lanes == ("distance",)


def test_the_timelines_figure_has_its_labels_model_and_lanes(project, opened):
    model = project.train("engagement", recipe="head-angle")
    timeline = opened(Timeline(project))
    timeline.add_lane("distance", "<i>far</i>")
    figure = timeline.to_figure()
    titles = [note.text for note in figure.layout.annotations]
    assert titles == ["Labels", "Model draft-1", "Probability of high", "&lt;i&gt;far&lt;/i&gt;"]
    [high] = figure.select_traces({"name": "high", "yaxis": "y"})
    labels = project.labels("engagement", recording="P1_S1").query("value == 'high'")
    assert_allclose([high.base, high.x], [labels.start, labels.end - labels.start])
    [curve] = figure.select_traces({"yaxis": "y3"})
    assert_allclose(curve.y, project.probabilities(model, "P1_S1")[:, 1], rtol=1e-6)


def test_the_replays_png_shows_the_moment(opened, tmp_path):
    replay = opened(Replay(glancing("walk")))
    first = replay.to_png(tmp_path / "a.png", size=(300, 200))
    assert Image.open(tmp_path / "a.png").size == (300, 200)
    replay.time = 7
    assert first != replay.to_png(size=(300, 200))
    assert first == replay.to_png(time=0, size=(300, 200))


def test_a_saved_notebook_has_a_picture_beside_each_widget(project, opened):
    session = opened(Session(project))
    for view in (Replay(session), Timeline(session), Timeline(glancing("bare"))):
        data, _ = opened(view)._repr_mimebundle_()
        image = Image.open(io.BytesIO(base64.b64decode(data["image/png"])))
        assert (
            "application/vnd.jupyter.widget-view+json" in data and len(image.getcolors(10**6)) > 9
        )


def test_a_plot_takes_only_a_figure_that_it_can_follow(timeline, opened):
    figure = px.line(x=[1, 2], y=[3, 4])
    plot = opened(Plot(timeline, figure))
    plot.figure = figure.update_layout(title="again")
    assert plot._plot_state.figure["layout"]["title"]["text"] == "again"
    for given, names, message in [
        ("figure", (), "Give a plotly figure"),
        (px.line(x=pd.to_datetime(["2026-01-01"]), y=[1]), (), "must be numbers of seconds"),
        (figure, ["recording"], "must name time"),
        (figure, ["time"], "have no customdata"),
    ]:
        with pytest.raises(WorkbenchError, match=message):
            Plot(timeline, given, custom_data=names)


def test_a_model_shows_no_answer_while_the_head_is_not_tracked(project):
    model = project.train("engagement", recipe="head-angle")
    recording = project.recordings["P1_S1"]
    user = recording.actors["user"]
    position = user.parts["head"].position.copy()
    position[recording.time < 3] = np.nan
    parts = {**user.parts, "head": replace(user.parts["head"], position=position)}
    actors = {**recording.actors, "user": replace(user, parts=parts)}
    project.add_recordings(replace(recording, name="late", actors=actors))

    packed = pack_predictions(project, model, "late", "user")
    is_gap = np.frombuffer(packed["decision"], np.int8) == NO_ANSWER
    assert np.flatnonzero(is_gap).tolist() == list(range(round(3 * model.rate)))
    assert np.array_equal(np.isnan(np.frombuffer(packed["probability"], np.float32)), is_gap)
