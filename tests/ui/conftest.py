import pytest

from tests.recordings import small_project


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
def opened():
    """Closes the widgets that it is given when the test ends."""
    widgets = []
    yield lambda widget: widgets.append(widget) or widget
    for widget in widgets:
        widget.close()
