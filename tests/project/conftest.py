import pytest

from tests.cli.conftest import workbench  # noqa: F401 (Commands are run here too.)
from tests.recordings import small_project


@pytest.fixture(scope="session")
def small_original(tmp_path_factory):
    return small_project(tmp_path_factory.mktemp("original") / "small")


@pytest.fixture
def project(copy_of, small_original):
    return copy_of(small_original)


@pytest.fixture(scope="session")
def unlabelled_original(tmp_path_factory):
    return small_project(tmp_path_factory.mktemp("original") / "unlabelled", labelled=False)


@pytest.fixture
def unlabelled(copy_of, unlabelled_original):
    return copy_of(unlabelled_original)


@pytest.fixture(scope="session")
def trained_original(copy_of, small_original):
    project = copy_of(small_original)
    project.train("engagement")
    return project


@pytest.fixture
def trained(copy_of, trained_original):
    """The small project with one model, `draft-1`, that was trained with the defaults."""
    return copy_of(trained_original)
