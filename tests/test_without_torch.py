"""The product on a computer for which torch and the libraries that need it have no wheels."""

import shutil
import subprocess
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from packaging.requirements import Requirement

from tests.environments import borrowing_environment, run_commands
from workbench.detectors.optional_libraries import OPTIONAL_LIBRARIES

ROOT = Path(__file__).parents[1]
SAVED = ROOT / "tests/project/format-4"
LACKING = "torch, stable-baselines3, sb3-contrib, gymnasium, imitation"

IN_PYTHON = f"""
import importlib, pkgutil, sys
import pytest, workbench
from workbench import Project
from workbench.detectors.registry import recipe_named, recipe_to_train
from workbench.errors import WorkbenchError

for module in pkgutil.walk_packages(workbench.__path__, "workbench."):
    if not any(part in module.name for part in (".paper.", ".external.module", "torch", "__main")):
        importlib.import_module(module.name)

project = Project.open("study")
model = project.models["paper"]

def no_work(update):
    raise AssertionError(f"Work began: {{update}}")

for call, needed in [
    (lambda: project.train(model.attitude, recipe="paper-plain", progress=no_work), "{LACKING}"),
    (lambda: project.train(model.attitude, start_from=model, progress=no_work), "{LACKING}"),
    (lambda: project.compare(model.attitude, recipes=["paper"], progress=no_work), "torch"),
    (model.to_policy, "{LACKING}"),
    (lambda: project.environment(model.attitude), "installed: gymnasium."),
    (lambda: recipe_to_train("Net", {{"library": "torch", "title": "Net"}}), "also needs torch"),
]:
    with pytest.raises(WorkbenchError, match=needed):
        call()
assert recipe_named("paper").about.endswith("which lacks {LACKING}")
"""


@pytest.fixture
def python(tmp_path):
    shutil.copytree(SAVED / "project", tmp_path / "study")
    return borrowing_environment(tmp_path / "environment", without=OPTIONAL_LIBRARIES)


def test_the_optional_libraries_are_those_of_the_paper_extra():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    by_hand = {
        r.name: r.specifier for r in map(Requirement, project["optional-dependencies"]["paper"])
    }
    by_default = {r.name: r.specifier for r in map(Requirement, project["dependencies"])}
    assert by_hand == {name: by_default[name] for name in OPTIONAL_LIBRARIES.values()}


def test_python_says_what_is_needed_before_any_work(python, tmp_path):
    script = f"import sys; sys.path.append({str(ROOT)!r})\n{IN_PYTHON}"
    process = subprocess.run([python, "-I", "-c", script], cwd=tmp_path, capture_output=True)
    assert process.returncode == 0, process.stderr.decode()


def test_commands_run_a_saved_paper_model_but_do_not_train_one(python, tmp_path):
    commands = [
        "predict study paper --out out.csv",
        "export --for web study paper game",
        "train study --attitude engagement --recipe paper",
        "doctor",
    ]
    predict, export, train, doctor = run_commands(python, tmp_path, commands, PYTHONPATH=str(ROOT))
    assert (predict[0], export[0], train[0], doctor[0]) == (0, 0, 1, 0), (predict, export, doctor)
    assert pd.read_csv(tmp_path / "out.csv")["probability"].std() > 0
    assert f"paper needs libraries that are not installed: {LACKING}." in train[1]
    assert f"Note: The paper's recipes cannot be trained without {LACKING}." in doctor[1]
