import pytest

from tests.recordings import small_project


@pytest.fixture(scope="session")
def small_original(tmp_path_factory):
    return small_project(tmp_path_factory.mktemp("original") / "small")


@pytest.fixture
def project(copy_of, small_original):
    return copy_of(small_original)


@pytest.fixture
def unlabelled(tmp_path):
    return small_project(tmp_path / "unlabelled", labelled=False)
