import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from workbench import Project

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def unavailable():
    """Skips a test that lacks something, saying what. In CI nothing may be lacking."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def real_data(unavailable):
    folder = Path(os.environ.get("WORKBENCH_REAL_DATA", ROOT / "../shared/data")).resolve()
    if not (folder / "cafe").is_dir():
        unavailable(f"No real recordings at {folder}. Point WORKBENCH_REAL_DATA at them.")
    return folder


@pytest.fixture(scope="session")
def copy_of(tmp_path_factory):
    """Gives a project of a test's own, from one that is built once."""

    def copy(project):
        folder = tmp_path_factory.mktemp("copy") / project.path.name
        return Project.open(shutil.copytree(project.path, folder))

    return copy


@pytest.fixture(scope="session")
def sample_original(tmp_path_factory):
    return Project.create(tmp_path_factory.mktemp("original") / "sample", sample=True)


@pytest.fixture(scope="session")
def cafe_original(tmp_path_factory, real_data):
    project = Project.create(tmp_path_factory.mktemp("original") / "cafe")
    cafe = real_data / "cafe"
    project.import_recordings(cafe / "recordings", axes="unity", index=cafe / "index.csv")
    project.import_labels(cafe / "labels.csv")
    return project


@pytest.fixture
def sample(copy_of, sample_original):
    return copy_of(sample_original)


@pytest.fixture
def cafe(copy_of, cafe_original):
    return copy_of(cafe_original)
