import gc
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from ipykernel.kernelspec import get_kernel_dict
from threadpoolctl import threadpool_limits

from benchmarks.cafe import CAFE, REAL_DATA, cafe_project
from tests.gestures import gesture_project
from workbench import Project

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

if "PYTEST_XDIST_WORKER" in os.environ:
    # The workers fill the cores already, and numerical libraries' idle threads spin.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    threadpool_limits(1)


def pytest_collection_modifyitems(items):
    """The manual and the lessons take longest. Left till last, they would keep one worker idle."""
    items.sort(key=lambda item: item.path.name not in ("test_docs.py", "test_notebooks.py"))


def pytest_collection_finish():
    """Every full search for garbage would otherwise go through all the libraries' objects."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def own_user_folders(tmp_path_factory):
    """Keeps the tests' checksums and WebSocket token out of the user's own folders."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def unavailable():
    """Skips a test that lacks something, saying what. In CI nothing may be lacking."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def forked_python():
    """A `command` that stands in for Python, and an `environment` in which kernels use it.

    See fork_server.py. Forking with these libraries loaded is safe only on Linux.
    """
    if sys.platform != "linux":
        yield SimpleNamespace(command=[sys.executable], environment={})
        return
    script = str(Path(__file__).with_name("fork_server.py"))
    # pytest's own folders can be too deep for a socket's path.
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-I", "-S", script, "run", f"{folder}/socket"]
        kernel = get_kernel_dict()
        # ipywidgets was imported before there was a kernel to register with.
        kernel["argv"] = [*command, *kernel["argv"][1:], "--ext", "ipywidgets"]
        Path(folder, "kernels/python3").mkdir(parents=True)
        Path(folder, "kernels/python3/kernel.json").write_text(json.dumps(kernel))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        # JupyterLab finds its folders when it is imported, and two workers must not share them.
        environment = os.environ | {"JUPYTER_CONFIG_DIR": folder}
        serving = [sys.executable, script, "serve", command[-1]]
        with subprocess.Popen(serving, env=environment, **pipes) as server:
            server.stdout.readline()
            yield SimpleNamespace(command=command, environment={"JUPYTER_PATH": folder})
            server.kill()


@pytest.fixture(scope="session")
def real_data():
    """The real recordings cannot be installed, so a machine that was not given them may skip."""
    if not CAFE.is_dir():
        give_up = pytest.fail if "WORKBENCH_REAL_DATA" in os.environ else pytest.skip
        give_up(f"No real recordings at {REAL_DATA}. Point WORKBENCH_REAL_DATA at them.")
    return REAL_DATA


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
    return cafe_project(tmp_path_factory.mktemp("original") / "cafe")


@pytest.fixture(scope="session")
def gestures_original(tmp_path_factory):
    project = gesture_project(tmp_path_factory.mktemp("original") / "gestures")
    project.train("gesture", name="first")
    return project


@pytest.fixture
def gestures(copy_of, gestures_original):
    return copy_of(gestures_original)


@pytest.fixture
def sample(copy_of, sample_original):
    return copy_of(sample_original)


@pytest.fixture
def cafe(copy_of, cafe_original):
    return copy_of(cafe_original)
