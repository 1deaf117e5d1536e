"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import re
import shlex
import subprocess
import sys
from collections import Counter
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from textwrap import dedent

import pytest

from docs.scripts import reference
from docs.scripts.markdown import anchor
from workbench import Project
from workbench.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_python_examples_run(tmp_path):
    examples = blocks("docs/guides/python.md", "python")
    if not find_spec("torch"):
        examples = [code for code in examples if not re.search("from (torch|sb3_contrib)", code)]
    script = "\n".join(examples)
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert Project.open(tmp_path / "my-sample").models["first"].recipe == "quick"


def test_the_notebook_examples_run(tmp_path):
    script = "\n".join(blocks("docs/guides/notebooks.md", "python"))
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "moment.png").read_bytes().startswith(b"\x89PNG")


def test_the_terminal_guides_commands_make_predictions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(map(dedent, blocks("docs/guides/terminal.md", "sh"))).splitlines():
        program, *words = shlex.split(line)
        if program == "workbench" and words[0] != "open":
            assert main([str(ROOT / w) if w.startswith("sample_data") else w for w in words]) == 0
    assert "greeting,user,0.0" in (tmp_path / "predictions.csv").read_text()


def test_the_scenario_in_the_manual_can_be_added(tmp_path):
    [text] = blocks("docs/reference/scenarios.md", "toml")
    (tmp_path / "door.toml").write_text(text, "utf-8")
    project = Project.create(tmp_path / "study")
    assert project.add_scenario(tmp_path / "door.toml") in project.scenarios()


def test_the_generated_pages_are_current():
    stale = [p.name for p, text in reference.pages().items() if p.read_text("utf-8") != text]
    assert not stale, f"The code's help or docstrings have changed. Run: {reference.COMMAND}"


def without_code_blocks(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text("utf-8"))


@cache
def anchors(page):
    """GitHub numbers a repeated heading, as in `notes`, `notes-1`."""
    counts = Counter(map(anchor, re.findall(r"(?m)^#+ (.*)", without_code_blocks(page))))
    return {*counts, *(f"{name}-{n}" for name, count in counts.items() for n in range(1, count))}


def broken_links(page):
    links = re.findall(r"\]\((?!\w+:)([^\s)#]*)#?([^\s)]*)\)", without_code_blocks(page))
    return [
        f"{file}#{heading}"
        for file, heading in links
        if not (target := page.parent / (file or page.name)).exists()
        or (heading and heading not in anchors(target))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_links_are_checked_by_githubs_rule(tmp_path):
    headings = "# What's `a_b.c`?\n## Café & [more](https://example.com)\n## Notes\n## Notes\n"
    good = ["#whats-a_bc", "#café--more", "page.md#notes", "#notes-1"]
    bad = ["#notes-2", "#comment", "page.md#Notes", "other.md#notes"]
    links = " ".join(f"[link]({target})" for target in good + bad)
    (page := tmp_path / "page.md").write_text(f"{headings}```\n# comment\n```\n{links}", "utf-8")
    assert broken_links(page) == bad
