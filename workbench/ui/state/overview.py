"""The summary of a project that every page shows: its recordings, attitudes and recipes."""

from collections.abc import Sequence
from typing import TypedDict

from workbench.detectors.recipe import Recipe
from workbench.detectors.registry import BASELINES, DEFAULT_RECIPE, all_recipes, recipe_group
from workbench.detectors.settings import Setting
from workbench.features.cues import STORED_NAMES
from workbench.features.registry import feature_set_names
from workbench.labels.attitude import EVENT, Attitude
from workbench.project.labelling.blind_codes import blind_codes
from workbench.project.modelling.feature_choice import AUTOMATIC, usual_features
from workbench.project.project import Project
from workbench.project.storage.recording_rows import Listing
from workbench.ui.bridge.visitors import is_shared


class ListedSetting(TypedDict):
    """One setting of a recipe, with its default value."""

    name: str
    value: str | float | bool
    about: str
    choices: Sequence[str]


class ListedRecipe(TypedDict):
    """A recipe, with its default features, the kinds that it learns, and its simple settings."""

    name: str
    about: str
    group: str
    features: str
    kinds: list[str]
    baseline: bool
    settings: list[ListedSetting]


class ListedRecording(TypedDict):
    """A row of the list of recordings. `shown` is its name, or its `code` in blind mode."""

    name: str
    code: str
    shown: str
    duration: float
    people: Sequence[str]
    partial: bool
    participant: str
    stage: str
    about: str


class Overview(TypedDict):
    """The summary of a project.

    Attributes:
        simulated: Whether any recording is simulated.
        unnamed: The number of recordings that name no participant.
        toTry: An attitude of the sample that has no label yet.
        nameWarnings: Warnings about participants and annotators who are spelt in two ways.
        displayNames: The name to show for each built-in feature and cue, by its stored name.
    """

    title: str
    path: str
    readOnly: bool
    simulated: bool
    allSimulated: bool
    unnamed: int
    toTry: str | None
    attitudes: list[Attitude]
    recipes: list[ListedRecipe]
    featureSets: Sequence[str]
    recordings: list[ListedRecording]
    nameWarnings: list[str]
    displayNames: dict[str, str]


def overview(project: Project, blind: bool) -> Overview:
    """Summarise a project. In blind mode its recordings are shown and ordered by their codes."""
    by_name = project.recordings.listings()
    codes = blind_codes(by_name.values())
    listings = [by_name[name] for name in (codes if blind else by_name)]
    simulated = [listing.metadata.get("simulated") is True for listing in listings]
    unlabelled = (name for name in project.attitudes if not _has_labels(project, name))
    return {
        "title": project.title,
        "path": project.title if is_shared() else str(project.path),
        "readOnly": project.read_only,
        "simulated": any(simulated),
        "allSimulated": all(simulated),
        "unnamed": sum("participant" not in listing.metadata for listing in listings),
        "toTry": next(unlabelled, None) if any(simulated) else None,
        "attitudes": list(project.attitudes.values()),
        "recipes": [_recipe_row(recipe) for recipe in all_recipes()],
        "featureSets": list(dict.fromkeys([AUTOMATIC, *feature_set_names()])),
        "recordings": [_recording_row(one, codes[one.name], blind) for one in listings],
        "nameWarnings": [] if blind else project._stores.name_warnings(),
        "displayNames": {stored: shown for shown, stored in STORED_NAMES.items()},
    }


def _has_labels(project: Project, attitude: str) -> bool:
    key, _ = project.attitudes.find(attitude)
    with project._stores.labels.reading() as history:
        return any(history.pieces(key, subject) for subject in history.subjects(key))


def _recording_row(listing: Listing, code: str, blind: bool) -> ListedRecording:
    metadata = {} if blind else listing.metadata
    return {
        "name": listing.name,
        "code": code,
        "shown": code if blind else listing.name,
        "duration": listing.duration,
        "people": listing.people,
        "partial": metadata.get("partial") is True,
        "participant": str(metadata.get("participant", "")),
        "stage": str(metadata.get("stage", "")),
        "about": ", ".join(f"{k} {v}" for k, v in {**metadata, "blind code": code}.items()),
    }


def _recipe_row(recipe: Recipe) -> ListedRecipe:
    guide = {name: recipe.guide.get(name, Setting()) for name in recipe.settings}
    return {
        "name": recipe.name,
        "about": recipe.about,
        "group": recipe_group(recipe),
        "features": usual_features(recipe),
        "kinds": [kind for kind in recipe.kinds if (recipe.name, kind) != (DEFAULT_RECIPE, EVENT)],
        "baseline": recipe.name in BASELINES,
        "settings": [
            {"name": key, "value": value, "about": guide[key].about, "choices": guide[key].choices}
            for key, value in recipe.settings.items()
            if isinstance(value, str | int | float)
        ],
    }
