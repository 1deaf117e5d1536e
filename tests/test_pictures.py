"""One script makes all the manual's pictures, and the manual shows them all."""

import re
from pathlib import Path

from docs.scripts.pictures.groups import NAMES

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "docs/pictures"


def test_the_script_the_folder_and_the_manual_have_the_same_pictures():
    shown = {
        (page.parent / link).resolve()
        for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
        for link in re.findall(r"!\[[^]]*]\(([^)]+)\)", page.read_text("utf-8"))
    }
    made = sorted(FOLDER.resolve() / name for name in NAMES)
    assert made == sorted(FOLDER.resolve().glob("[!.]*"))
    assert made == sorted(shown)
