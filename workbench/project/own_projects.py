"""Where a user's samples and new projects are kept, and which projects they opened lately."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from workbench.errors import InputError, StorageError, checked_name
from workbench.formats.files import write_atomically
from workbench.formats.recording_files import safe_stem
from workbench.progress import Progress
from workbench.project.project import RECEPTION, Project
from workbench.project.storage.database import FILE_NAME
from workbench.project.storage.folder import is_project
from workbench.project.storage.paths import trying_to

START = "WORKBENCH_START"
"""The variable by which a server tells its kernels to begin with the start page."""


@dataclass(frozen=True)
class RecentProject:
    """A project that this user has opened.

    Attributes:
        key: What stands for the project in a page's address, so that no address names a folder.
        title: The project's title when it was last opened.
        path: Its folder.
        opened: When it was last opened, in seconds since 1970.
    """

    key: str
    title: str
    path: str
    opened: float


def user_folder() -> Path:
    """Return the folder in which the system lets the workbench keep this user's data."""
    return user_data_path("body-language-workbench", appauthor=False)


def projects_folder() -> Path:
    """Return the folder in which the start page makes projects.

    It is not in Documents, which is often synced, since syncing can damage an open database.
    """
    return Path(os.environ.get("WORKBENCH_PROJECTS", "~/Body Language Projects")).expanduser()


def sample_folder(reception: bool = False) -> Path:
    """Return the folder of this user's sample study, or of their sample reception."""
    folder = Path(os.environ.get("WORKBENCH_SAMPLE", user_folder() / "sample"))
    return folder.with_name(f"{folder.name}-{RECEPTION}") if reception else folder


def open_sample(progress: Progress, reception: bool = False) -> Project:
    """Open this user's copy of a sample, and build it first if it does not exist."""
    folder = sample_folder(reception)
    if is_project(folder):
        return Project.open(folder)
    return Project.create(folder, sample=RECEPTION if reception else True, progress=progress)


def create_named(name: str) -> Project:
    """Create an empty project in `projects_folder`, in a folder that is named after it."""
    name = checked_name("project", name)
    folder = projects_folder() / safe_stem(name)
    if is_project(folder):
        raise InputError(
            f"There already is a project at {folder}. Choose another name, or open that project."
        )
    return Project.create(folder, title=name)


def typed_project(text: str) -> Path:
    """Return the project's folder whose path a user has typed, or pasted with quotes round it.

    A name alone stands for a folder in `projects_folder`.
    """
    typed = text.strip().strip("\"'")
    if not typed:
        raise InputError("Type or paste the path of the project's folder.")
    with trying_to(f"read {typed}"):
        path = projects_folder() / os.path.expanduser(typed)  # noqa: PTH111 (It never raises.)
        folder = path.parent if path.name == FILE_NAME else path
        if folder.suffix == ".zip" and folder.is_file():
            raise InputError(f"{folder.name} is a zip. Unzip it, and give the unzipped folder.")
        if not is_project(folder):
            raise InputError(
                f"There is no project at {folder}. A project's folder has a file named {FILE_NAME}."
            )
    return folder


def remember(path: Path, title: str) -> str:
    """Put a project at the top of the recent ones, and return its key.

    Each project has a file of its own, so two tabs cannot undo each other's changes to the list.
    """
    path = path.resolve()
    key = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    # A project must still open when the user's own folder cannot be written.
    with suppress(OSError, StorageError):
        _recent_folder().mkdir(parents=True, exist_ok=True)
        entry = json.dumps({"title": title, "path": str(path)})
        write_atomically(_recent_folder() / f"{key}.json", entry.encode())
    return key


def forget(key: str) -> None:
    """Take a project off the list of recent ones. The project itself is not changed."""
    for file in _recent_folder().glob("*.json"):
        if file.stem == key:
            file.unlink(missing_ok=True)


def recent_projects() -> list[RecentProject]:
    """Return the projects that this user has opened and that are still there, latest first."""
    found = []
    for file in _recent_folder().glob("*.json"):
        with suppress(OSError, ValueError, TypeError):
            entry = json.loads(file.read_bytes())
            project = RecentProject(key=file.stem, opened=file.stat().st_mtime, **entry)
            if is_project(Path(project.path)):
                found.append(project)
    return sorted(found, key=lambda project: -project.opened)


def recent_path(key: str) -> Path:
    """Return the folder of the recent project that has this key."""
    for project in recent_projects():
        if project.key == key:
            return Path(project.path)
    raise InputError(
        "That project is no longer among your recent projects. It was taken off the list, or its "
        "folder has moved. To open it, press “Open a folder…”."
    )


def _recent_folder() -> Path:
    return user_folder() / "recent"
