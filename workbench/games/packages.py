"""Gathers the files of an engine's package, and writes them as a folder or a zip."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from workbench.errors import InputError, StorageError
from workbench.formats.archive import zip_bytes
from workbench.formats.files import check_output_path, file_digest, write_atomically
from workbench.formats.outputs import write_output
from workbench.games.engines import GAME_ENGINES, MODEL_FILE, GameEngine
from workbench.resources import resource_folder

_KEPT_ENDING = ".txt"
"""An engine would compile a script that was kept beside its replacement, but ignores this."""
_CHECKSUMS = ".checksums"
"""This file lists what was exported, so that a package which was moved or unzipped is known too."""
_OTHER_ENDINGS = (".onnx", ".unitypackage")


def runtime_files(engine: GameEngine) -> dict[str, bytes]:
    """Return the content of each file of an engine's runtime, by its path in the package."""
    folder = resource_folder("runtimes") / engine.language
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def is_model_path(path: Path) -> bool:
    """Return whether an export to `path` writes the model file alone."""
    return path.suffix.lower() == ".json"


def check_destination(path: Path, engine: GameEngine) -> None:
    """Refuse a `path` at which the package would be mixed up with other files."""
    if is_model_path(path) or path.suffix.lower() == ".zip":
        check_output_path(path, [".json", ".zip"])
        others = (other for other in GAME_ENGINES.values() if other != engine)
        held = next((one for one in others if (path.parent / one.own_file).is_file()), None)
        if held and is_model_path(path):
            raise InputError(f"{path.parent} holds the package for {held.name}, not {engine.name}.")
    elif path.suffix.lower() in _OTHER_ENDINGS or path.is_file():
        raise InputError(
            f"A package goes to a folder or a .zip, and its model alone to a .json. {path} is none "
            "of those."
        )
    elif not (path / engine.own_file).is_file() and any(path.glob("[!.]*")):
        raise InputError(
            f"{path} holds other files than the package for {engine.name}. Give the package a "
            f"folder of its own, such as {path / engine.folder}."
        )


def write_package(files: Mapping[str, bytes], path: Path, engine: GameEngine) -> None:
    """Write a package's `files` to a folder or a zip, or its model alone to a `.json` file."""
    if is_model_path(path):
        write_output(path, files[MODEL_FILE])
    elif path.suffix.lower() == ".zip":
        whole = {**files, _CHECKSUMS: "\n".join(_checksum_lines(files)).encode()}
        write_output(path, zip_bytes((f"{engine.folder}/{n}", data) for n, data in whole.items()))
    else:
        try:
            _write_folder(files, path)
        except OSError as error:
            raise StorageError(f"Could not write {error.filename}: {error.strerror}.") from error


def _write_folder(files: Mapping[str, bytes], folder: Path) -> None:
    """Write `files` into `folder`, and keep any file there that the user has made or changed."""
    record = folder / _CHECKSUMS
    exported = record.read_text("utf-8", "replace").splitlines() if record.is_file() else []
    for name, data in files.items():
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.is_file() and f"{file_digest(file)}  {name}" in exported:
            write_atomically(file, data)
        else:
            write_output(file, data, _KEPT_ENDING)
    untouched = [line for line in exported if line.partition("  ")[2] not in files]
    write_atomically(record, "\n".join([*_checksum_lines(files), *untouched]).encode())


def _checksum_lines(files: Mapping[str, bytes]) -> list[str]:
    return [f"{hashlib.sha256(data).hexdigest()}  {name}" for name, data in files.items()]
