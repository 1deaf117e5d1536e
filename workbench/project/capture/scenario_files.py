"""Lists, reads and adds the scenario files that a project's Record page offers."""

from pathlib import Path

from workbench.errors import InputError, not_found
from workbench.formats.outputs import is_kept_copy, write_output
from workbench.project.capture.performances import performable, performance_scenario
from workbench.project.storage.paths import files_in, project_path, trying_to
from workbench.project.storage.stores import Stores
from workbench.simulation.scenarios.scenario import Scenario

FOLDER = "scenarios"


def list_scenarios(stores: Stores) -> dict[str, Path]:
    """Return the scenario files by name: the project's own, and then the built-in ones."""
    from workbench.simulation.scenarios.scenario_file import sample_scenario

    files: dict[str, Path] = {}
    built_in = sorted(sample_scenario().parent.glob("*.toml"))
    for file in (*files_in(stores.path, FOLDER, "*.toml"), *built_in):
        if not is_kept_copy(file):
            files.setdefault(file.stem, file)
    return files


def load_scenario(stores: Stores, name: str) -> Scenario:
    """Read the scenario that `list_scenarios` gives under this name, or a performance."""
    from workbench.simulation.scenarios.scenario_file import read_scenario, sample_scenario

    if attitude := performable(stores).get(name):
        room = read_scenario(sample_scenario().with_name("first-meeting.toml"))
        return performance_scenario(attitude, room)
    if name not in (files := list_scenarios(stores)):
        raise not_found("scenario", name, files)
    return read_scenario(files[name])


def add_scenario(stores: Stores, file: Path) -> str:
    """Check a scenario file, copy it and its sounds into the project, and return its name."""
    from workbench.simulation.scenarios.scenario_file import read_scenario

    stores.database.check_writable()
    if file.suffix != ".toml":
        raise InputError(f"{file.name} is not a scenario: its name must end in .toml.")
    sounds = {stage.audio for stage in read_scenario(file).stages if stage.audio}
    with trying_to(f"copy {file.name}"):
        project_path(stores.path, FOLDER).mkdir(exist_ok=True)
        for sound in sounds:
            _check_sound_name_free(stores, sound, file.name)
        for one in (*sounds, file):
            write_output(project_path(stores.path, FOLDER, one.name), one.read_bytes())
    return file.stem


def _check_sound_name_free(stores: Stores, sound: Path, scenario: str) -> None:
    """Refuse a sound that would overwrite another scenario's, as all scenarios share a folder."""
    old = project_path(stores.path, FOLDER, sound.name)
    if old.is_file() and old.read_bytes() != sound.read_bytes():
        for other in files_in(stores.path, FOLDER, "*.toml"):
            is_another = other.name != scenario and not is_kept_copy(other)
            if is_another and sound.name.encode() in other.read_bytes():
                raise InputError(
                    f"{other.name} has a different sound called {sound.name}. Rename yours."
                )
