import os
import shutil
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """Runs the set-up on a copy of its inputs, noting each step instead of installing."""
    for name in ("pyproject.toml", start.LOCK.name):
        shutil.copy(start.ROOT / name, tmp_path)
    (tmp_path / ".venv").mkdir()
    places = {"ROOT": tmp_path, "LOCK": tmp_path / start.LOCK.name, "VENV": tmp_path / ".venv"}
    for name, value in (places | {"PYTHON": sys.executable, "WHEELS": tmp_path / "wheels"}).items():
        monkeypatch.setattr(start, name, value)
    noted = []
    monkeypatch.setattr(start, "step", lambda title, command, advice: noted.append(command[-1]))
    monkeypatch.setattr(start, "TORCH_FOR_CPU", ["--no-such-option"])
    return noted


def test_libraries_are_installed_again_only_when_they_change(steps):
    start.set_up(for_tests=False)
    start.set_up(for_tests=False)
    assert steps.count(".") == 1
    start.set_up(for_tests=True)
    start.set_up(for_tests=True)
    assert steps.count(".[dev]") == 1
    start.LOCK.write_text("numpy==2.2.0")
    start.set_up(for_tests=False)
    assert steps.count(".") == 2


def test_a_broken_environment_is_made_again(steps, monkeypatch):
    start.set_up(for_tests=False)
    monkeypatch.setattr(start, "PYTHON", start.VENV / "gone")
    start.set_up(for_tests=False)
    assert steps.count(start.VENV) == 1


def test_a_folder_of_wheels_is_gathered_and_then_used_instead_of_any_index(steps, monkeypatch):
    assert start.main(["wheels"]) == 0 and start.WHEELS.is_dir()
    commands = []
    monkeypatch.setattr(start, "step", lambda title, command, advice: commands.append(command))
    (start.VENV / "installed").unlink()
    start.set_up(for_tests=False)
    assert len(commands) == 2 and all("--no-index" in command for command in commands)


def test_arguments_are_passed_on(steps, monkeypatch):
    monkeypatch.setattr(start, "hand_over", lambda arguments: arguments)
    monkeypatch.chdir(os.curdir)
    assert start.main(["mine", "--lab"])[-4:] == ["workbench", "open", "mine", "--lab"]
    assert start.main(["test", "-x"]) == ["-m", "pytest", *start.ON_ALL_CORES, "-x"]


def test_an_old_python_is_told_what_it_needs(monkeypatch, capsys):
    monkeypatch.setattr(start, "OLDEST_PYTHON", (99, 0))
    assert start.main([]) == 1
    assert "needs Python" in capsys.readouterr().err


def test_the_lock_file_meets_every_declared_requirement():
    project = tomllib.loads((start.ROOT / "pyproject.toml").read_text())["project"]
    lines = [line for line in start.LOCK.read_text().splitlines() if not line.startswith("#")]
    locked = {
        pin.name: next(iter(pin.specifier)).version
        for pin in map(Requirement, lines)
        if not pin.marker or pin.marker.evaluate()
    }
    for wanted in map(
        Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]
    ):
        assert locked[canonicalize_name(wanted.name)] in wanted.specifier
