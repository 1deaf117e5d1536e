"""What is wrong with a project, and how to mend it. Nothing is changed."""

import shutil
from collections.abc import Iterator
from typing import NamedTuple

from workbench.errors import DamagedDatabase, StorageError, WorkbenchError, listing
from workbench.progress import Progress, each
from workbench.project.capture.journalled_recording import unfinished
from workbench.project.project import Project
from workbench.project.storage.backups import backup_files, set_aside_files, sound_backups
from workbench.project.storage.catalogue import has_newer_entries
from workbench.project.storage.paths import project_path
from workbench.project.storage.stray_files import ABANDONED_SECONDS, stray_files

_LEAST_FREE_BYTES = 200_000_000
_FOLDERS = ("recordings", "models", "backups", "scenarios", "captures", "uploads")


class Finding(NamedTuple):
    """A `fault` stops something from working. Anything else is worth knowing."""

    text: str
    fault: bool = True


def findings(project: Project, progress: Progress) -> Iterator[Finding]:
    database = project._database
    try:
        database.check_integrity()
    except DamagedDatabase as error:
        yield Finding(str(error))
        return
    for folder in _FOLDERS:
        try:
            project_path(project.path, folder)
        except StorageError as error:
            yield Finding(str(error))
    if backup_files(project.path) and not any(sound_backups(project.path)):
        yield Finding(
            "Its backups are damaged. The next change to the project makes a new one.", False
        )
    if kept := set_aside_files(project.path):
        yield Finding(
            "These databases were set aside, and may have labels that the project lacks: "
            f"{listing(file.relative_to(project.path) for file in kept)}. "
            "Delete them once you no longer need them.",
            False,
        )
    if not database.may_be_written:
        yield Finding(
            "The project is read-only. To label or train, copy it to a folder of your own.", False
        )
    if (free := shutil.disk_usage(project.path).free) < _LEAST_FREE_BYTES:
        yield Finding(
            f"Its disk has only {free / 1e6:.0f} MB free. Make some room, or edits may be refused."
        )
    for name in each(list(project.recordings), "Reading the recordings", progress):
        if not project.recordings.is_whole(project.recordings.listing(name)):
            yield Finding(
                f"The recording {name} is missing or damaged. Import it again, or remove it with "
                "`workbench recordings remove`. Its labels are safe either way."
            )
    for name in each(list(project.models), "Reading the models", progress):
        try:
            project.models[name].parts()
        except WorkbenchError as error:
            yield Finding(f"The model {name} cannot be used. {error}")
    for name in project.characters():
        try:
            project.teach(name)
        except WorkbenchError as error:
            yield Finding(f"The character {name} cannot be opened. {error}")
    for name in project.scenarios():
        try:
            project._scenario(name)
        except WorkbenchError as error:
            yield Finding(str(error))
    if models := project.models_to_retrain():
        yield Finding(
            f"These models saw someone who was erased: {listing(models, 40)}. "
            "Train again, then delete them.",
            False,
        )
    listings = project.recordings.listings().values()
    if unnamed := [found.name for found in listings if "participant" not in found.metadata]:
        yield Finding(
            f"These name no participant, which flatters scores: {listing(unnamed)}. "
            "Name them on the Import page.",
            False,
        )
    if said := unfinished(project.path):
        yield Finding(said, False)
    for text in project._name_warnings():
        yield Finding(text, False)
    if has_newer_entries(database):
        yield Finding(
            "Some recordings or models are newer than the database. "
            "Opening the project, or `workbench restore`, adopts them again.",
            False,
        )
        return
    with database.reading() as connection:
        left = stray_files(project.path, connection, ABANDONED_SECONDS)
    if left:
        names = listing(file.relative_to(project.path) for file in left)
        yield Finding(
            f"These files belong to no recording or model: {names}. "
            "`workbench restore` adds the recordings among them to the project.",
            False,
        )
