"""The manual's examples run as they are written."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from workbench import Project
from workbench.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_python_examples_run(tmp_path):
    script = "\n".join(blocks("docs/guides/python.md", "python"))
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert Project.open(tmp_path / "my-sample").models["first"].recipe == "quick"


def test_the_notebook_examples_run(tmp_path):
    script = "\n".join(blocks("docs/guides/notebooks.md", "python"))
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "moment.png").read_bytes().startswith(b"\x89PNG")


def test_the_readmes_commands_make_predictions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks("README.md", "sh")).splitlines():
        program, *words = shlex.split(line)
        if program == "workbench" and words[0] != "open":
            assert main([str(ROOT / w) if w.startswith("sample_data") else w for w in words]) == 0
    assert "greeting,user,0.0" in (tmp_path / "predictions.csv").read_text()


def test_the_scenario_in_the_manual_can_be_added(tmp_path):
    [text] = blocks("docs/reference/scenarios.md", "toml")
    (tmp_path / "door.toml").write_text(text, "utf-8")
    project = Project.create(tmp_path / "study")
    assert project.add_scenario(tmp_path / "door.toml") in project.scenarios()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / file
        assert target.is_file()
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub("[',]", "", title).replace(" ", "-") for title in headings]
