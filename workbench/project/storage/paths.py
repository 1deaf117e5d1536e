"""Keeps paths inside the project's folder despite symbolic links, and explains file errors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.errors import StorageError


def is_inside(project: Path, path: Path) -> bool:
    """Return whether `path` is still in the project's folder once its links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(project))


def project_path(project: Path, *parts: str) -> Path:
    """Return a path in the project's folder.

    Raises:
        StorageError: A symbolic link on the way leads out of the folder.
    """
    path = project
    for part in parts:
        path = path / part
        if not is_inside(project, path):
            raise StorageError(
                f"{path} is a link that leads out of the project, so it is not used. "
                "Put what it points to in its place, or delete the link."
            )
    return path


def files_in(project: Path, folder: str, pattern: str = "*") -> list[Path]:
    """Return the sorted files that match `pattern` in one of the project's folders.

    A file is left out if a symbolic link leads from it out of the project.
    """
    if not is_inside(project, project / folder):
        return []
    matches = [file for file in (project / folder).glob(pattern) if file.is_file()]
    # Following links is slow, so it is done once for each folder and then only for linked files.
    inside = {parent: is_inside(project, parent) for parent in {file.parent for file in matches}}
    return sorted(
        file
        for file in matches
        if (is_inside(project, file) if file.is_symlink() else inside[file.parent])
    )


@contextmanager
def trying_to(action: str) -> Iterator[None]:
    """Turn an `OSError` in the block into a `StorageError`: "Could not `action`", and why."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"Could not {action}: {error.strerror}.") from error
