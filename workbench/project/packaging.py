"""Exports a package for a game engine, with a project's model and its taught characters."""

import json
from collections.abc import Iterator
from pathlib import Path

from workbench.detectors.model import Model
from workbench.errors import InputError, number_text
from workbench.formats.recording_files import new_stem
from workbench.games import packages
from workbench.games.engines import MODEL_FILE, GameEngine, PackageReport, game_engine
from workbench.motion.axes import AXES
from workbench.progress import Progress, Update, with_progress
from workbench.project.characters.crowds import saved_gaze_style
from workbench.project.characters.teaching import open_character
from workbench.project.modelling.exporting import recordings_to_check, shipping_cautions
from workbench.project.modelling.triggers import model_rules
from workbench.project.storage.stores import Stores

_SWAP_STEP = f"Replace {MODEL_FILE} in your game with this file."


def export_package(
    stores: Stores, model: Model | None, path: Path, engine_name: str, progress: Progress
) -> PackageReport:
    """Write an engine's package, or the model file alone. See `Project.export_package`."""
    engine, model_alone = game_engine(engine_name), packages.is_model_path(path)
    packages.check_destination(path, engine)
    if model_alone and not model:
        raise InputError(f"Name the model to write to {path.name}.")
    files: dict[str, bytes] = {}
    cautions: list[str] = []
    if model:
        files[MODEL_FILE], cautions = _checked_model_file(stores, model, engine, progress)
    if not model_alone:
        files |= packages.runtime_files(engine) | dict(_character_files(stores, cautions, progress))
    progress(Update("Writing", 1))
    packages.write_package(files, path, engine)
    has_model = model is not None or (path / MODEL_FILE).is_file()
    steps = (_SWAP_STEP,) if model_alone else engine.steps(has_model)
    return PackageReport(path, steps, tuple(cautions), has_model)


def _checked_model_file(
    stores: Stores, model: Model, engine: GameEngine, progress: Progress
) -> tuple[bytes, list[str]]:
    """Return a model's file, and the warnings for someone who is about to ship it."""
    from workbench.games.model_file import model_file
    from workbench.live.exporting import TOLERANCE

    gaze = saved_gaze_style(stores, model.attitude) if model.attitude in stores.attitudes else None
    recordings = recordings_to_check(stores, progress)
    made = model_file(model, AXES[engine.axes], model_rules(stores, model), gaze, recordings)
    cautions = shipping_cautions(stores, model)
    if made.worst > TOLERANCE:
        cautions.append(
            f"On some frames it differs from the project, by up to {number_text(made.worst, 2)}, "
            "as rounding decides them."
        )
    return made.data, cautions


def _character_files(
    stores: Stores, cautions: list[str], progress: Progress
) -> Iterator[tuple[str, bytes]]:
    """Yield the policy and the clips of each character that has been rated, with their paths.

    A character whose avatar lacks some of its clips gets only its policy, and adds to `cautions`.
    """
    stems: set[str] = set()
    for name in with_progress(stores.characters.names(), "Adding characters", progress):
        if not (character := open_character(stores, name)).rating_count:
            continue
        stem = new_stem(name, stems)
        yield f"characters/{stem}.json", json.dumps(character.policy()).encode()
        if problem := character.missing_clips.message:
            cautions.append(f"{stem}.glb was not written. {problem}")
        else:
            yield f"characters/{stem}.glb", character.clips()
