"""Finds what is wrong with a project, and says how to repair it. It changes nothing."""

import shutil
from collections.abc import Iterator
from typing import NamedTuple

from workbench.errors import DamagedDatabase, StorageError, WorkbenchError, listing
from workbench.progress import Progress, with_progress
from workbench.project.capture.journalled_recording import describe_unfinished
from workbench.project.capture.scenario_files import list_scenarios, load_scenario
from workbench.project.characters.teaching import open_character
from workbench.project.storage.backups import backup_files, set_aside_files, sound_backups
from workbench.project.storage.catalogue import has_newer_entries
from workbench.project.storage.paths import project_path
from workbench.project.storage.stores import Stores
from workbench.project.storage.stray_files import ABANDONED_SECONDS, stray_files

_MIN_FREE_BYTES = 200_000_000
_FOLDERS = ("recordings", "models", "assets", "backups", "scenarios", "captures", "uploads")


class Finding(NamedTuple):
    """One result of a check. A `fault` stops something from working, and the rest are advice."""

    text: str
    fault: bool = True


def findings(stores: Stores, progress: Progress) -> Iterator[Finding]:
    """Check a project's database, folder and contents, and yield each fault or piece of advice."""
    try:
        stores.database.check_integrity()
    except DamagedDatabase as error:
        yield Finding(str(error))
        return
    yield from _folder_findings(stores)
    yield from map(Finding, _unusable_contents(stores, progress))
    yield from (Finding(text, fault=False) for text in _advice(stores))


def models_to_retrain(stores: Stores) -> list[str]:
    """Return the names of the models that learned from someone who has since been erased."""
    models = (model for name in stores.attitudes for model in stores.models.without_weights(name))
    return [model.title for model in models if model.saw_erased]


def _folder_findings(stores: Stores) -> Iterator[Finding]:
    """Check the project's subfolders, its backups, its write permission and its disk's space."""
    for folder in _FOLDERS:
        try:
            project_path(stores.path, folder)
        except StorageError as error:
            yield Finding(str(error))
    if backup_files(stores.path) and not any(sound_backups(stores.path)):
        text = "Its backups are damaged. The next change to the project makes a new one."
        yield Finding(text, fault=False)
    if set_aside := set_aside_files(stores.path):
        yield Finding(
            "These databases were set aside, and may have labels that the project lacks: "
            f"{listing(file.relative_to(stores.path) for file in set_aside)}. "
            "Delete them once you no longer need them.",
            fault=False,
        )
    if not stores.database.may_be_written:
        text = "The project is read-only. To label or train, copy it to a folder of your own."
        yield Finding(text, fault=False)
    if (free := shutil.disk_usage(stores.path).free) < _MIN_FREE_BYTES:
        yield Finding(
            f"Its disk has only {free / 1e6:.0f} MB free. Make some room, or edits may be refused."
        )


def _unusable_contents(stores: Stores, progress: Progress) -> Iterator[str]:
    """Yield a message for each recording, model, character or scenario that cannot be loaded."""
    for name in with_progress(list(stores.recordings), "Reading the recordings", progress):
        if not stores.recordings.is_intact(stores.recordings.listing(name)):
            yield (
                f"The recording {name} is missing or damaged. Import it again, or remove it with "
                "`workbench recordings remove`. Its labels are safe either way."
            )
    for name in with_progress(list(stores.models), "Reading the models", progress):
        try:
            stores.models[name].features_and_recipe()
        except WorkbenchError as error:
            yield f"The model {name} cannot be used. {error}"
    for name in stores.characters.names():
        try:
            open_character(stores, name)
        except WorkbenchError as error:
            yield f"The character {name} cannot be opened. {error}"
    for asset in stores.assets.select():
        try:
            if asset.file:
                stores.assets.path(asset)
        except WorkbenchError as error:
            yield str(error)
    for name in list_scenarios(stores):
        try:
            load_scenario(stores, name)
        except WorkbenchError as error:
            yield str(error)


def _advice(stores: Stores) -> Iterator[str]:
    """Yield messages about what could mislead or is left over, but stops nothing from working."""
    if models := models_to_retrain(stores):
        yield (
            f"These models saw someone who was erased: {listing(models, 40)}. "
            "Train again, then delete them."
        )
    listings = stores.recordings.listings().values()
    if unnamed := [one.name for one in listings if "participant" not in one.metadata]:
        yield (
            f"These name no participant, so scores may be too high: {listing(unnamed)}. "
            "Name them on the Import page."
        )
    if message := describe_unfinished(stores.path):
        yield message
    yield from stores.name_warnings()
    if has_newer_entries(stores.database):
        yield (
            "Some recordings or models are newer than the database. "
            "Opening the project, or `workbench restore`, adopts them again."
        )
        return
    with stores.database.reading() as connection:
        strays = stray_files(stores.path, connection, ABANDONED_SECONDS)
    if strays:
        names = listing(file.relative_to(stores.path) for file in strays)
        yield (
            f"These files belong to no recording or model: {names}. "
            "`workbench restore` adds the recordings among them to the project."
        )
