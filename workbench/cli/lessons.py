"""Gives each person their own copy of the notebooks."""

import re
from argparse import Namespace
from pathlib import Path

from workbench.cli.wording import counted
from workbench.errors import StorageError
from workbench.formats.files import write_whole
from workbench.progress import Progress
from workbench.project.storage.label_store import annotator_or_default
from workbench.project.storage.paths import project_path
from workbench.resources import resource_folder


def lessons(options: Namespace, progress: Progress) -> str:
    copied = copy_lessons(options.folder)
    return f"Copied {counted(copied, 'lesson')} to {options.folder}. None was overwritten."


def own_folder(parent: Path) -> Path:
    """Several people may share a project's folder, each with their own login."""
    return project_path(parent, "lessons", re.sub(r"[^\w-]", "_", annotator_or_default(None)))


def copy_lessons(folder: Path) -> int:
    return copy_new(sorted((resource_folder("notebooks") / "lessons").glob("*.ipynb")), folder)


def copy_new(notebooks: list[Path], folder: Path) -> int:
    """Nothing is ever overwritten. Gives how many were new."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Could not make {folder}: {error.strerror}.") from error
    new = [file for file in notebooks if not (folder / file.name).exists()]
    for file in new:
        write_whole(folder / file.name, file.read_bytes())
    return len(new)
