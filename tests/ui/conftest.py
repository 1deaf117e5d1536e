import pytest

from tests.recordings import small_project
from tests.ui.contract import mismatches, trait_type
from workbench.ui.bridge.traits import Synced, to_plain
from workbench.ui.state.train_state import TrainState


@pytest.fixture(autouse=True)
def traits_keep_to_their_types(monkeypatch):
    """Fails a test in which any thread gives a trait a value that the browser does not expect."""
    found = []

    def check(trait, widget, value):
        found.extend(mismatches(to_plain(value), trait_type(trait), trait.name))
        return value

    monkeypatch.setattr(Synced, "validate", check, raising=False)
    monkeypatch.setattr(Synced, "allow_none", True)
    yield
    assert not found


@pytest.fixture(scope="session")
def study_original(tmp_path_factory):
    project = small_project(tmp_path_factory.mktemp("original") / "study")
    project.add_attitude("wary")
    for name in project.recordings:
        project.edit(name, "wary", [(0, 5, "low"), (5, 10, "high")], annotator="wren")
    return project


@pytest.fixture
def project(copy_of, study_original):
    return copy_of(study_original)


@pytest.fixture
def unscored(monkeypatch):
    """Skips the scoring that follows Train, which takes most of its time."""
    monkeypatch.setattr(TrainState, "score", lambda self, model: None)


@pytest.fixture
def opened():
    """Closes the widgets that it is given when the test ends."""
    widgets = []
    yield lambda widget: widgets.append(widget) or widget
    for widget in widgets:
        widget.close()
