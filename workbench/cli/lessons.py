"""Gives each person their own copy of the notebooks."""

import re
from argparse import Namespace
from pathlib import Path

from workbench.formats.files import write_atomically
from workbench.progress import Progress
from workbench.project.plurals import counted
from workbench.project.storage.logins import login_name
from workbench.project.storage.paths import project_path, trying_to
from workbench.resources import resource_folder


def lessons(options: Namespace, progress: Progress) -> str:
    """Copy the lessons and the dashboard's notebook into a folder, keeping any that are there."""
    copied = copy_lessons(options.folder)
    # On a JupyterHub nobody runs `workbench open`, so Voila opens this notebook instead.
    has_dashboard = copy_new([resource_folder("notebooks") / "dashboard.ipynb"], options.folder)
    what = counted(copied, "lesson") + (" and dashboard.ipynb" if has_dashboard else "")
    return f"Copied {what} to {options.folder}. Nothing was overwritten."


def own_folder(parent: Path) -> Path:
    """Return the current user's folder of lessons, as several logins may share a project."""
    return project_path(parent, "lessons", re.sub(r"[^\w-]", "_", login_name()))


def copy_lessons(folder: Path) -> int:
    """Copy the lessons that `folder` lacks, and return how many were copied."""
    return copy_new(sorted((resource_folder("notebooks") / "lessons").glob("*.ipynb")), folder)


def copy_new(notebooks: list[Path], folder: Path) -> int:
    """Copy the notebooks that `folder` lacks, and return how many. Nothing is overwritten."""
    with trying_to(f"make {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
    new = [file for file in notebooks if not (folder / file.name).exists()]
    for file in new:
        write_atomically(folder / file.name, file.read_bytes())
    return len(new)
