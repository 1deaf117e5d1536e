"""The public traits of a session and its views, with no browser."""

import gc
import threading
import weakref
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from ipywidgets import Dropdown, FloatSlider, dlink, link
from ipywidgets.widgets.widget import _instances
from sklearn.tree import DecisionTreeClassifier
from traitlets import TraitError

from tests.recordings import glancing
from tests.ui.asking import ask, press_train, until
from workbench import Project, WorkbenchError, register_recipe, ui
from workbench.detectors import registry
from workbench.ui import Replay, Session, Timeline, link_playback
from workbench.ui.bridge.browser import Sources


@pytest.fixture
def session(project, opened):
    return opened(Session(project))


def observed(widget, *names):
    changes = []
    widget.observe(lambda change: changes.append((change.name, change.new)), list(names))
    return changes


def report(widget, revision=99, key=None, **values):
    """Does what the browser's clock does after a seek or a pause."""
    playback = widget._playback
    ask(playback, "report", key=key or playback.motion["key"], revision=revision, values=values)


def test_setting_a_name_changes_what_the_page_shows(session, project):
    project.add_recordings(glancing("pair", people=("ann", "bo")))
    changes = observed(session, "recording", "attitude", "actor")
    session.recording, session.attitude, session.actor = "pair", "wary", "bo"
    assert changes == [
        ("recording", "pair"),
        ("actor", "ann"),
        ("attitude", "wary"),
        ("actor", "bo"),
    ]
    assert [session._labels[key] for key in ("recording", "attitude")] == ["pair", "wary"]
    assert (session._playback.motion["name"], session._playback.person) == ("pair", "bo")


def test_the_page_and_a_rename_change_the_same_traits(session, project):
    changes = observed(session, "recording")
    ask(session, "select", recording="P2_S1")
    project.rename_recording("P2_S1", "second")
    until(lambda: len(changes) == 2)
    assert changes == [("recording", "P2_S1"), ("recording", "second")]


def test_an_observer_sees_the_whole_new_state_and_may_change_it(session):
    session.time, seen, slider = 9, [], FloatSlider()
    dlink((session, "time"), (slider, "value"))
    session.observe(lambda _: seen.append((session.recording, session.attitude)), "time")
    session.observe(lambda _: setattr(session, "time", 3), "attitude")
    session.select(recording="P2_S1", attitude="wary")
    assert set(seen) == {("P2_S1", "wary")} and session.time == slider.value == 3


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("recording", "P1_S9", "Did you mean 'P1_S"),
        ("recording", 3, "Give the recording's name"),
        ("attitude", "engagment", "Did you mean 'engagement'"),
        ("actor", "character", "no person in P1_S1"),
        ("model", "best", "no model called 'best'"),
        ("recipe", "slow", "no recipe called 'slow'"),
        ("features", "socail", "Did you mean 'social'"),
        ("time", "1:30", "number of seconds"),
        ("time", np.nan, "number of seconds"),
        ("playing", "yes", "True or False"),
        ("speed", 0, "from 0.1 to 8"),
        ("selection", (5, 2), "must end after it starts"),
        ("selection", 5, r"\(start, end\)"),
        ("report_rate", 1000, "from 0 to 30"),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(session, name, value, message):
    before, changes = getattr(session, name), observed(session, name)
    with pytest.raises(WorkbenchError, match=message) as refusal:
        setattr(session, name, value)
    assert isinstance(refusal.value, TraitError)
    assert (getattr(session, name), changes) == (before, [])


def test_times_are_kept_within_the_recording(session):
    session.time, session.selection = 1e6, np.array([-2, 4])
    assert (session.time, session.selection) == (pytest.approx(29.9), (0, 4))
    session.time, session.selection = timedelta(seconds=2), (3, 3)
    assert (session.time, session.selection) == (2, None)


def test_a_new_recording_starts_paused_at_its_start_with_the_same_speed(session):
    session.time, session.playing, session.selection, session.speed = 5, True, (1, 2), 2
    session.attitude = "wary"
    assert (session.time, session.selection) == (5, (1, 2))
    session.recording = "P2_S1"
    assert (session.time, session.playing, session.selection, session.speed) == (0, False, None, 2)


def test_views_show_one_playhead_and_python_links_work_both_ways(session, project, opened):
    replay, timeline = opened(Replay(session)), opened(Timeline(session))
    slider, names = FloatSlider(max=100), Dropdown(options=list(project.recordings))
    link((timeline, "time"), (slider, "value"))
    link((session, "recording"), (names, "value"))
    names.value, slider.value = "P3_S1", 12
    assert (session.recording, session.time, replay.time) == ("P3_S1", 12, 12)
    report(replay, time=4)
    session.recording = session.recording
    assert slider.value == 4


def test_a_report_that_was_already_on_its_way_does_not_undo_pythons_change(session):
    known, old_key = (
        max(session._playback.playhead["revisions"].values()),
        session._playback.motion["key"],
    )
    session.time = 20
    report(session, known, time=3, playing=True)
    assert (session.time, session.playing) == (20, True)
    session.recording = "P2_S1"
    report(session, key=old_key, time=7)
    assert session.time == 0


def test_a_late_report_does_not_survive_leaving_a_recording_and_coming_back(session):
    known = max(session._playback.playhead["revisions"].values())
    session.recording = "P2_S1"
    session.recording = "P1_S1"
    report(session, known, time=7, playing=True)
    assert (session.time, session.playing) == (0, False)


def test_a_views_observers_wait_for_the_whole_switch_and_all_hear_despite_an_error(session, opened):
    replay, seen = opened(Replay(session)), []
    replay.observe(lambda change: seen.append((change.new, replay._recording().name)), "time")
    session.observe(lambda change: 1 / (change.new - 3), "time")
    with pytest.raises(ZeroDivisionError):
        session.time = 3
    session.recording = "P2_S1"
    assert seen == [(3, "P1_S1"), (0, "P2_S1")]
    with pytest.raises(WorkbenchError, match=r"Set view\.session\.recording"):
        replay.recording = "P1_S1"


def test_an_observed_session_notices_changes_after_its_last_view_has_gone(session, project):
    steps = observed(session, "last_edit")
    ask(session, "view opened")
    ask(session, "view closed")
    project.label("P1_S1", "wary", 1, 2, "high")
    until(lambda: steps)


def test_the_train_buttons_recipe_and_features_are_traits(session, unscored):
    changes = observed(session, "recipe", "features")
    session.features = "derived"
    session.recipe = "head-angle"
    assert changes == [("features", "derived"), ("recipe", "head-angle"), ("features", "social")]
    assert press_train(session).recipe == "head-angle"
    session.actor = None
    assert session.actor == "user"


def test_two_projects_whose_classifiers_share_a_name_each_train_their_own(
    project, copy_of, opened, unscored, monkeypatch
):
    monkeypatch.setattr(registry, "_RECIPES", dict(registry._RECIPES))
    projects = {1: project, 2: copy_of(project)}
    for depth, one in projects.items():
        register_recipe(DecisionTreeClassifier(max_depth=depth), "mine")
        one.train("engagement", recipe="mine", features="derived")
        one.save_choices("engagement", training={"recipe": "mine", "features": "derived"})
    monkeypatch.setattr(registry, "_RECIPES", {r.name: r for r in registry._BUILT_IN})
    for depth, session in [(depth, opened(Session(one))) for depth, one in projects.items()]:
        model = press_train(session)
        assert (model.learner["text"], model.features) == (
            f"DecisionTreeClassifier(max_depth={depth})",
            "derived",
        )


def test_a_value_from_jslink_is_taken_or_refused_on_the_page(session):
    session.set_state({"recording": "P2_S1", "time": 4, "auto": True})
    assert (session.recording, session.time, session.auto) == ("P2_S1", 4, True)
    session.set_state({"recording": "P9"})
    assert session.recording == "P2_S1" and "no recording called 'P9'" in session._problem


def test_edits_are_observed_and_an_observers_error_does_not_fail_them(session, project, caplog):
    steps = observed(session, "last_edit")
    session.observe(lambda change: 1 / 0, "last_edit")
    span = {"start": 1, "end": 2, "value": 0}
    ask(session, "edit", recording="P1_S1", actor="user", attitude="engagement", changes=[span])
    ask(session, "undo or redo", action="undo")
    Project.open(project.path).label("P2_S1", "wary", 3, 4, None, annotator="wren")
    until(lambda: len(steps) == 3)
    said = [(s.action, s.changes[0].recording, s.changes[0].value) for _, s in steps]
    assert said == [("edit", "P1_S1", "low"), ("undo", "P1_S1", "low"), ("edit", "P2_S1", None)]
    assert "ZeroDivisionError" in caplog.text


def test_trainings_are_observed_and_an_earlier_model_can_be_shown(session, project, unscored):
    trained, shown = observed(session, "last_trained"), observed(session, "model")
    first = press_train(session)
    wary = project.train("wary", recipe="head-angle")
    second = press_train(session)
    assert [model.id for _, model in shown] == [first.id, second.id]
    assert {first.id, second.id} <= {model.id for _, model in trained}

    session.model = first.title
    session.recording = "P2_S1"
    assert session.model.id == first.id and session._model["isEarlier"]
    assert press_train(session).id == session.model.id
    session.model = wary
    assert session.attitude == "wary"


def test_the_train_button_trains_a_classifier_even_after_a_restart(
    project, opened, unscored, monkeypatch
):
    monkeypatch.setattr(registry, "_RECIPES", dict(registry._RECIPES))
    shallow, deep = (
        opened(Session(project, recipe=DecisionTreeClassifier(max_depth=n))) for n in (1, 5)
    )
    assert press_train(deep).recipe == "DecisionTreeClassifier(max_depth=5)"
    assert press_train(shallow).recipe == "DecisionTreeClassifier(max_depth=1)"
    shallow.close(), deep.close()
    monkeypatch.setattr(registry, "_RECIPES", {r.name: r for r in registry._BUILT_IN})
    later = opened(Session(project))
    assert "DecisionTreeClassifier(max_depth=5)" in [r["name"] for r in later._overview["recipes"]]
    assert press_train(later).recipe == "DecisionTreeClassifier(max_depth=1)"


def test_show_goes_to_the_rows_that_the_project_gives(session, project):
    project.label("P3_S2", "engagement", 0, 30, None)
    tables = [
        project.suggest("engagement"),
        project.similar_moments("P1_S1", 0, 3),
        project.labels("wary")[3:],
    ]
    for table in tables:
        first = table.iloc[0]
        for row in (first, table.head(1), next(table.itertuples()), next(table.iterrows())):
            session.show({"recording": "P1_S2", "time": 29})
            session.show(row)
            assert (session.recording, session.time) == (first.recording, first.start)
            assert session.selection == (first.start, min(first.end, 29.9))
    assert session.attitude == "wary"
    session.show(
        pd.DataFrame({"Recording": ["P2_S2"], "time": [8], "actor": [None]}).set_index("time")
    )
    assert (session.recording, session.time, session.selection) == ("P2_S2", 8, None)
    session.show((2, 4), play=True)
    assert (session.recording, session.selection, session.playing) == ("P2_S2", (2, 4), True)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"recording": "P2_S1"}, "needs a time"),
        ({"recording": "P2_S1", "time": 5000}, "lasts 29.9 s"),
        ({"recording": "P2_S1", "time": 5, "actor": "nobody"}, "no person"),
        ({"recording": "P2_S1", "start": 5, "end": 2}, "must end after"),
        (pd.DataFrame({"time": [1, 2]}), "Give one row"),
        ("P2_S1", "Give a table's row"),
    ],
)
def test_a_row_that_cannot_be_shown_changes_nothing(session, row, message):
    session.time = 3
    with pytest.raises(WorkbenchError, match=message):
        session.show(row)
    assert (session.recording, session.time) == ("P1_S1", 3)


def test_bare_views_share_a_playhead_only_when_asked(opened):
    recording = glancing("walk")
    replay, other = opened(Replay(recording)), opened(Timeline(recording))
    timeline = opened(Timeline(replay))
    replay.show({"start": 2, "end": 5})
    assert (timeline.selection, other.selection) == ((2, 5), None)
    for made in link_playback(replay, other):
        opened(made)
    assert other.time == 2
    replay.close()
    timeline.time = 7
    assert timeline.time == 7


VIEWS = [n for n in ui.__all__ if n not in ("Plot", "Session", "link_playback")]


@pytest.mark.parametrize("name", VIEWS)
def test_closing_a_view_frees_its_widgets_threads_and_recording(project, name):
    Sources.shared()
    widgets, threads = set(_instances), set(threading.enumerate())
    view = getattr(ui, name)(project)
    view._repr_mimebundle_()
    recording, session = weakref.ref(view.session._playback.recording), weakref.ref(view.session)
    view.close()
    view.close()
    assert [type(_instances[key]).__name__ for key in set(_instances) - widgets] == []
    until(lambda: set(threading.enumerate()) <= threads)
    assert recording() is None or (gc.collect(), recording())[1] is None
    del view
    gc.collect()
    assert session() is None


def test_a_bare_recording_is_freed_with_its_last_view():
    recording = glancing("walk")
    replay, held = Replay(recording), weakref.ref(recording)
    timeline = Timeline(replay)
    timeline.add_lane("distance")
    del recording
    replay.close()
    assert held() is not None
    timeline.close()
    gc.collect()
    assert held() is None and timeline._playback.motion is None
