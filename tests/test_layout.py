"""The rules of docs/architecture.md that no linter checks."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = {
    "Python": list((ROOT / "workbench").rglob("*.py")),
    "JavaScript": [file for file in (ROOT / "widgets/src").rglob("*") if file.is_file()],
}


@pytest.mark.parametrize("language", SOURCES)
def test_no_folder_has_more_than_25_files(language):
    [(folder, count)] = Counter(file.parent for file in SOURCES[language]).most_common(1)
    assert count <= 25, folder


@pytest.mark.parametrize("language", SOURCES)
def test_no_two_classes_have_the_same_name(language):
    text = "\n".join(file.read_text("utf-8") for file in SOURCES[language])
    counts = Counter(re.findall(r"^(?:export )?class ([A-Z]\w*)", text, re.MULTILINE))
    assert counts and not [name for name, count in counts.items() if count > 1]


def test_each_browser_file_begins_with_a_comment():
    texts = {file.name: file.read_text("utf-8") for file in SOURCES["JavaScript"]}
    assert [name for name, text in texts.items() if not text.startswith(("//", "/*"))] == []


def test_the_files_that_the_architecture_names_exist():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    paths = [file.as_posix() for files in SOURCES.values() for file in files]
    named = re.findall(r"`([\w/-]+\.(?:py|js|ts|css))`", text)
    assert named
    assert not [
        name
        for name in named
        if not (ROOT / name).exists() and not any(path.endswith(f"/{name}") for path in paths)
    ]
