"""Takes the manual's pictures that are named, or all of them, and writes them to docs/pictures."""

import argparse
import sys
import tempfile
import time
import traceback
from collections.abc import Collection
from pathlib import Path

from docs.scripts.pictures.groups import GROUPS, NAMES, Group
from docs.scripts.pictures.image_files import save
from docs.scripts.pictures.workspace import Workspace, opened_workspace
from tests.browser.launching import HEADLESS_SHELL, NO_BROWSER, find_browser

FOLDER = Path(__file__).parents[2] / "pictures"


def take(group: Group, wanted: Collection[str], workspace: Workspace) -> None:
    """Run a group as far as its last wanted picture, and save the wanted ones."""
    left, began = [name for name in GROUPS[group] if name in wanted], time.monotonic()
    for name, picture in zip(GROUPS[group], group(workspace), strict=True):
        if name in left:
            save(picture, path := FOLDER / name)
            size, seconds = path.stat().st_size // 1000, time.monotonic() - began
            print(f"Wrote {name} ({size} kB, {seconds:.0f} s)", flush=True)
            began = time.monotonic()
        if name == left[-1]:
            return


def take_all(wanted: Collection[str], workspace: Workspace) -> bool:
    """Take the wanted pictures, and return whether all went well. A failure stops one group."""
    is_complete = True
    for group, names in GROUPS.items():
        try:
            if any(name in wanted for name in names):
                take(group, wanted, workspace)
        except Exception:
            traceback.print_exc()
            workspace.save_tabs(Path("build", f"failed-{group.__name__}"))
            is_complete = False
        workspace.close_tabs()
    return is_complete


def main() -> int:
    """Take the pictures, and return 1 if any could not be taken."""
    files = {Path(name).stem: name for name in NAMES}
    parser = argparse.ArgumentParser(prog="python -m docs.scripts.pictures", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(files))
    names = [Path(name).stem for name in parser.parse_args().names or files]
    if unknown := set(names) - files.keys():
        parser.error(f"there is no picture called {min(unknown)}")
    if not find_browser(HEADLESS_SHELL):
        parser.error(NO_BROWSER)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        opened_workspace(Path(home).resolve()) as workspace,
    ):
        return 0 if take_all([files[name] for name in names], workspace) else 1


if __name__ == "__main__":
    sys.exit(main())
