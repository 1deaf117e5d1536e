"""Gathers the files of an engine's package, and writes them as a folder or a zip."""

from collections.abc import Mapping
from pathlib import Path

from workbench.errors import InputError, StorageError
from workbench.formats.archive import zip_bytes
from workbench.formats.files import check_output_path
from workbench.formats.outputs import write_output
from workbench.games.engines import MODEL_FILE, GameEngine
from workbench.resources import resource_folder

_KEPT_ENDING = ".txt"
"""An engine would compile a script that was kept beside its replacement, but ignores this."""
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
        write_output(path, zip_bytes((f"{engine.folder}/{n}", data) for n, data in files.items()))
    else:
        for name, data in files.items():
            try:
                (path / name).parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise StorageError(f"Could not write {path / name}: {error.strerror}.") from error
            write_output(path / name, data, _KEPT_ENDING)
