import subprocess
import sys

import pytest
from ipywidgets import HTML
from ipywidgets.widgets.widget import _instances

from tests.recordings import small_project
from workbench import WorkbenchError
from workbench.ui import Compare, Replay, Session, Studio, Timeline, TrainPanel
from workbench.ui.dashboard import dashboard


@pytest.mark.parametrize("view", [Studio, Compare, Replay, Timeline, TrainPanel])
def test_each_view_takes_a_project_and_options(sample, view):
    shown = view(sample, recording="P02_S2", attitude="restlessness")
    assert (shown.session.recording, shown.session.attitude) == ("P02_S2", "restlessness")
    shown.close()
    assert shown.session.comm is None


def test_closing_a_view_leaves_a_shared_session_open(sample):
    session = Session(sample)
    Timeline(session).close()
    assert session.comm is not None
    session.close()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"recordng": "P01_S1"}, "Did you mean 'recording'"),
        ({"recording": "P01_S9"}, "no recording called 'P01_S9'"),
        ({"attitude": "engagment"}, "Did you mean 'engagement'"),
        ({"recipe": "slow"}, "no recipe called 'slow'"),
        ({"actor": "nobody"}, "'nobody'"),
    ],
)
def test_a_mistaken_option_is_named(sample_original, options, said):
    with pytest.raises(WorkbenchError, match=said):
        Timeline(sample_original, **options)


def test_a_replay_needs_no_project_and_closes_its_renderer(sample_original):
    replay = Replay(sample_original.recordings["P01_S1"])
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


def test_the_dashboard_opens_without_the_slow_libraries(sample, monkeypatch):
    sample.train("engagement")
    monkeypatch.setenv("WORKBENCH_PROJECT", str(sample.path))
    script = (
        "import sys; from workbench.ui.dashboard import dashboard; assert dashboard().session; "
        "print(*sorted({'pandas', 'scipy', 'sklearn', 'onnx', 'torch'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_train_carries_on_from_the_latest_model_unless_a_recipe_was_chosen(tmp_path):
    def press_train(session):
        session.refresh()
        session.train()
        assert session.wait(60)
        model = project.models.latest("engagement")
        return model.recipe, model.features, model.parent

    project = small_project(tmp_path / "project")
    raw = project.train("engagement", features="raw")
    following, chosen = Session(project), Session(project, recipe="head-angle")
    assert press_train(following) == ("quick", "raw", raw.id)
    assert press_train(chosen) == ("head-angle", "social", None)
    restored = project.restore_model(raw)
    assert press_train(chosen) == ("quick", "raw", restored.id)
    following.close()
    chosen.close()
