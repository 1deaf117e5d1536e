"""Packs a project into one zip, even while others write to it, and unpacks such a zip."""

import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from workbench.detectors.model import model_title
from workbench.errors import InputError, listing
from workbench.formats.archive import unpack
from workbench.formats.files import copy_in_pieces
from workbench.formats.outputs import keep_file, output_file
from workbench.progress import Progress, subtask_progress, with_progress
from workbench.project.plurals import counted
from workbench.project.storage.asset_store import ASSETS, MEDIA, AssetChange, delete_assets_of
from workbench.project.storage.database import FILE_NAME
from workbench.project.storage.file_store import FileStore
from workbench.project.storage.paths import files_in, is_inside
from workbench.project.storage.recording_rows import IS_PRESENT, select_listings
from workbench.project.storage.stores import Stores
from workbench.project.storage.stray_files import used_files
from workbench.project.world.videos import all_videos

_TRIES = 3


def pack(stores: Stores, path: Path, progress: Progress, video: bool = False) -> list[Path]:
    """Write a project as a zip, and return the missing or damaged files that it lacks.

    Notebooks are never packed, because they are code. Nor are backups, or the poses of removed
    recordings. Videos show faces, so they are packed only with `video`.
    """
    with output_file(path) as partial:
        for _ in range(_TRIES):
            missing = _write_zip(stores, partial, path.stem, video, progress)
            # A draft may have been pruned in the meantime.
            with stores.database.reading() as connection:
                if set(missing) <= set(used_files(connection)):
                    break
        if missing and path.is_file():
            keep_file(path, "may have the files that the new zip lacks")
    return missing


def describe_missing(stores: Stores, missing: Sequence[Path], video: bool = False) -> str:
    """Return sentences on what `pack` left out, or nothing if the zip is whole."""
    names = {
        file: f"the recording {one.name}"
        for one in stores.recordings.listings().values()
        for file in one.files
    }
    for key, name, file in stores.database.rows("SELECT id, name, file FROM models"):
        names[file] = f"the model {model_title(key, name)}"
    assets = stores.assets.select()
    names |= {asset.file: f"the {asset.kind} {asset.name}" for asset in assets if asset.file}
    lost = dict.fromkeys(names.get(file.name, str(file)) for file in missing)
    text = f"These are missing or damaged, so the zip lacks their files: {listing(lost, 40)}."
    sentences = [f"{text} It has all the labels."] if missing else []
    if not video and (count := len(all_videos(stores))):
        sentences.append(
            f"The zip leaves out {counted(count, 'video')}, as videos show faces. To include them, "
            "use `workbench pack --with-video`, or video=True in Python."
        )
    return " ".join(sentences)


def _write_zip(stores: Stores, path: Path, top: str, video: bool, progress: Progress) -> list[Path]:
    """Write one snapshot of the project into the zip's folder `top`. Return the files left out."""
    folder = stores.path
    with (
        tempfile.TemporaryDirectory(prefix="workbench-") as scratch,
        zipfile.ZipFile(path, "w", strict_timestamps=False) as archive,
    ):
        copy = stores.database.copy_to(Path(scratch, FILE_NAME))
        with copy.writing() as connection:
            connection.execute(
                f"UPDATE recordings SET file = '', audio_file = NULL WHERE NOT {IS_PRESENT}"
            )
            missing = _leave_out_videos(folder, connection, video)
            files, listings = used_files(connection), select_listings(connection, IS_PRESENT)
        # The names of the videos that were left out must not stay in the free pages.
        copy.compact()
        archive.write(copy.file, f"{top}/{FILE_NAME}", zipfile.ZIP_DEFLATED)
        damaged = stores.models.damaged_files()
        for row in with_progress(listings, "Checking the recordings", progress):
            damaged.update(() if stores.recordings.is_intact(row) else row.files)
        files += [file.relative_to(folder) for file in files_in(folder, "scenarios")]
        for number, file in enumerate(with_progress(files, "Packing", progress)):
            try:
                if file.name in damaged or not is_inside(folder, folder / file):
                    raise FileNotFoundError
                name = f"{top}/{file.as_posix()}"
                entry = zipfile.ZipInfo.from_file(folder / file, name, strict_timestamps=False)
                report = subtask_progress(progress, "Packing", number, len(files))
                with (folder / file).open("rb") as source, archive.open(entry, "w") as target:
                    copy_in_pieces(source, target, "Packing", report)
            except FileNotFoundError:
                missing.append(file)
    return missing


def _leave_out_videos(project: Path, connection: sqlite3.Connection, video: bool) -> list[Path]:
    """Delete the rows of the videos that the zip will lack, and return those that are missing."""
    removed = select_listings(connection, f"NOT {IS_PRESENT}")
    delete_assets_of(connection, {row.key for row in removed}, MEDIA)
    change, files = AssetChange(connection), FileStore(project, ASSETS)
    lacking = [one for one in change.select("video") if not (video and files.has(one.file or ""))]
    for one in lacking:
        change.remove(one)
    return [Path(ASSETS, Path(one.file).name) for one in lacking if video and one.file]


@contextmanager
def project_folder(path: Path) -> Iterator[Path]:
    """Yield a project's folder. If `path` is a zip, it is unpacked until the block ends.

    A zip's videos are not unpacked.
    """
    if path.suffix.lower() != ".zip" or path.is_dir():
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="workbench-") as scratch:
        unpack(path, Path(scratch), videos=False)
        databases = sorted(Path(scratch).rglob(FILE_NAME), key=lambda file: len(file.parts))
        if not databases:
            raise InputError(f"{path.name} has no project in it.")
        yield databases[0].parent
