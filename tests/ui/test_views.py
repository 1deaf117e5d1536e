import subprocess
import sys

import pytest
from ipywidgets import HTML
from ipywidgets.widgets.widget import _instances

from tests.ui.asking import press_train
from workbench import WorkbenchError
from workbench.ui import Compare, Replay, Session, Studio, Timeline, TrainPanel
from workbench.ui.dashboard import dashboard


@pytest.mark.parametrize("view", [Studio, Compare, Replay, Timeline, TrainPanel])
def test_each_view_takes_a_project_and_options(project, view):
    shown = view(project, recording="P2_S2", attitude="wary")
    assert (shown.session.recording, shown.session.attitude) == ("P2_S2", "wary")
    shown.close()
    assert shown.session.comm is None


def test_closing_a_view_leaves_a_shared_session_open(project, opened):
    session = opened(Session(project))
    Timeline(session).close()
    assert session.comm is not None


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"recordng": "P1_S1"}, "Did you mean 'recording'"),
        ({"recording": "P1_S9"}, "no recording called 'P1_S9'"),
        ({"attitude": "engagment"}, "Did you mean 'engagement'"),
        ({"recipe": "slow"}, "no recipe called 'slow'"),
        ({"actor": "nobody"}, "'nobody'"),
    ],
)
def test_a_mistaken_option_is_named(study_original, options, said):
    with pytest.raises(WorkbenchError, match=said):
        Timeline(study_original, **options)


def test_a_replay_needs_no_project_and_closes_its_renderer(study_original):
    replay = Replay(study_original.recordings["P1_S1"])
    scene = replay.scene.model_id
    assert replay.session is None
    assert scene in _instances
    replay.close()
    assert scene not in _instances


def test_the_dashboard_explains_a_missing_project_as_text(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_PROJECT", str(tmp_path / "a&b"))
    page = dashboard()
    assert isinstance(page, HTML)
    assert "There is no project at" in page.value
    assert "a&amp;b" in page.value


@pytest.mark.parametrize("mode", ["WORKBENCH_SHARED", "WORKBENCH_READ_ONLY"])
def test_a_visitor_never_gets_the_start_page(mode, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORKBENCH_START", "1")
    monkeypatch.setenv(mode, "1")
    assert "There is no project at" in dashboard().value


def test_the_dashboard_opens_without_the_slow_libraries(sample, monkeypatch):
    sample.train("engagement", settings={"steps": 5})
    monkeypatch.setenv("WORKBENCH_PROJECT", str(sample.path))
    script = (
        "import sys; from workbench.ui.dashboard import dashboard; assert dashboard().session; "
        "print(*sorted({'pandas', 'scipy', 'sklearn', 'onnx', 'torch'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_train_carries_on_from_the_latest_model_unless_a_recipe_was_chosen(
    project, unscored, opened
):
    def retrained(session):
        session.refresh()
        model = press_train(session)
        return model.recipe, model.features, model.parent

    raw = project.train("engagement", features="raw")
    following, chosen = opened(Session(project)), opened(Session(project, recipe="head-angle"))
    assert retrained(following) == ("quick", "raw", raw.id)
    assert retrained(chosen) == ("head-angle", "social", None)
    restored = project.restore_model(raw)
    assert retrained(chosen) == ("quick", "raw", restored.id)
