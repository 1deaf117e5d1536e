"""How the Train button trains each attitude, and which of those choices are not the usual ones."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.detectors.model import Model, has_recipe
from workbench.detectors.registry import (
    DEFAULT_RECIPE,
    RecipeLike,
    all_recipes,
    as_recipe,
    offer_stored_recipe,
    recipe_named,
)
from workbench.errors import InputError, WorkbenchError, checked_name
from workbench.features.cues import display_name
from workbench.features.registry import feature_set, name_without, split_name
from workbench.labels.agreement import MAJORITY
from workbench.project.project import Project


@dataclass(frozen=True)
class TrainingChoice:
    """The arguments for `Project.train`. With no `annotator`, it uses the labels in force."""

    recipe: str
    features: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    annotator: str | None = None

    @classmethod
    def checked(
        cls, recipe: str, features: str | None = None, settings: Mapping[str, Any] | None = None
    ) -> "TrainingChoice":
        """Return a validated choice. Without `features`, it has the recipe's default ones."""
        chosen = recipe_named(recipe)
        validated = chosen.settings_with(settings)
        given = {name: validated[name] for name in settings or ()}
        return cls(chosen.name, feature_set(features or chosen.features).name, given)

    def unusual(self) -> Iterator[tuple[str, "TrainingChoice"]]:
        """Yield a description of each part that is not the default, and the choice without it."""
        recipe, (base, off) = recipe_named(self.recipe), split_name(self.features)
        if self.annotator is not None:
            whose = "the majority's" if self.annotator == MAJORITY else f"only {self.annotator}'s"
            yield f"Trains on {whose} labels", replace(self, annotator=None)
        if self.recipe != DEFAULT_RECIPE:
            text = f"Recipe {self.recipe}{'' if recipe.learns else ', which ignores labels'}"
            yield text, replace(self.checked(DEFAULT_RECIPE), annotator=self.annotator)
        if base != recipe.features:
            yield f"Features: {base}", replace(self, features=recipe.features)
        for cue in off:
            rest = name_without(base, [other for other in off if other != cue])
            yield f"Without {display_name(cue)}", replace(self, features=rest)
        for name, value in self.settings.items() if recipe.learns else ():
            if value != recipe.settings[name]:
                usual = {**self.settings, name: recipe.settings[name]}
                yield (
                    f"{name.replace('_', ' ').capitalize()}: {value}",
                    replace(self, settings=usual),
                )


class TrainingChoices:
    """Each attitude's `TrainingChoice`, which is saved in the project for all tabs and visits.

    Until one is made, Train uses the latest model's recipe, features and settings. A `recipe` or
    `features` given to the session comes before both, until a choice is made or a model is
    restored. Restoring a model also chooses the annotator that it learned from.
    """

    def __init__(self, project: Project, recipe: RecipeLike, features: str | None) -> None:
        self._project = project
        name = None if recipe in (None, "") else as_recipe(recipe).name
        self._default = TrainingChoice.checked(name or DEFAULT_RECIPE, features)
        self._is_given = bool(name or features)
        # The keys are attitudes' ids, which a rename keeps. A read-only project saves no choice.
        self._unsaved: dict[int, TrainingChoice] = {}
        self._chosen_since: set[int] = set()
        described = (m for name in project.attitudes for m in project.models.without_weights(name))
        self._newest_model = max((m.id or 0 for m in described), default=0) if self._is_given else 0

    def current(self, attitude: str | None) -> TrainingChoice:
        """Return how the Train button would train an attitude now."""
        if attitude is None:
            return self._default
        models = self._project.models.without_weights(attitude)
        saved, start = self._project.saved_choices(attitude), _latest_with_labels(models)
        # This also adds the classifiers that trained these models to the recipes on offer.
        names = {model.recipe: offer_stored_recipe(model.recipe, model.learner) for model in models}
        choice = self._session_choice(attitude) or _saved_or_inherited(
            saved.get("training"), start, names
        )
        choice = choice or TrainingChoice.checked(DEFAULT_RECIPE)
        if start and has_recipe(start, recipe_named(choice.recipe)):
            usual = recipe_named(choice.recipe).settings
            inherited = {k: v for k, v in start.settings.items() if v != usual.get(k, v)}
            choice = replace(choice, settings={**inherited, **choice.settings})
        return replace(choice, annotator=saved.get("annotator"))

    def starting_model(self, attitude: str) -> Model | None:
        """Return the latest model that learned from labels, without its weights."""
        return _latest_with_labels(self._project.models.without_weights(attitude))

    def choose(
        self, attitude: str | None, recipe: str, features: str | None, settings: Mapping[str, Any]
    ) -> None:
        """Save a choice for an attitude.

        Settings that are not given are the latest model's if it has this recipe, or the defaults.
        """
        choice = TrainingChoice.checked(recipe, features, settings)
        attitude = _require_attitude(attitude)
        key, _ = self._project.attitudes.find(attitude)
        if self._project.read_only:
            self._unsaved[key] = choice
            return
        training = {key: getattr(choice, key) for key in ("recipe", "features", "settings")}
        self._project.save_choices(attitude, training=training)
        self._chosen_since.add(key)

    def adjust(
        self, attitude: str | None, features: str | None, settings: Mapping[str, Any]
    ) -> None:
        """Change the features, if given, and the given settings. Keep the rest of the choice."""
        now = self.current(attitude)
        self.choose(attitude, now.recipe, features or now.features, {**now.settings, **settings})

    def learn_from(self, attitude: str | None, annotator: str | None) -> None:
        """Choose one annotator's labels, the `majority`, or with None the labels in force."""
        name = None if annotator is None else checked_name("annotator", annotator)
        self._project.save_choices(_require_attitude(attitude), annotator=name)

    def clear(self, attitude: str | None, text: str) -> None:
        """Reset the unusual choice that has this description, if it is still in force."""
        now = self.current(attitude)
        cleared = dict(now.unusual()).get(text, now)
        if cleared.annotator != now.annotator:
            self.learn_from(attitude, None)
        elif cleared != now:
            self.choose(attitude, cleared.recipe, cleared.features, cleared.settings)

    def keep(self, attitude: str) -> None:
        """Save the present choice, so that it no longer follows the latest model."""
        if self._session_choice(attitude) is None:
            now = self.current(attitude)
            self.choose(attitude, now.recipe, now.features, now.settings)

    def _session_choice(self, attitude: str) -> TrainingChoice | None:
        """Return the choice that holds for this session only, such as its `recipe` option."""
        if not (self._is_given or self._unsaved):
            return None
        key, _ = self._project.attitudes.find(attitude)
        models = self._project.models.without_weights(attitude)
        restored = any(m.restored_from and (m.id or 0) > self._newest_model for m in models)
        still_given = self._is_given and not restored and key not in self._chosen_since
        return self._unsaved.get(key, self._default if still_given else None)


def _latest_with_labels(models: list[Model]) -> Model | None:
    return next((model for model in reversed(models) if model.labelled_seconds), None)


def _require_attitude(attitude: str | None) -> str:
    if attitude is None:
        raise InputError("Make an attitude first. Each one has its own way of training.")
    return attitude


def _saved_or_inherited(
    saved: Mapping[str, Any] | None, start: Model | None, names: Mapping[str, str]
) -> TrainingChoice | None:
    """Return the saved choice, or else that of the model `start`, or None if neither can be used.

    Either may name a recipe or features that only another notebook has registered. `names` has the
    present name of each recipe that the attitude's models were trained with.
    """
    with suppress(WorkbenchError, TypeError):
        if saved:
            is_known = any(recipe.name == saved.get("recipe") for recipe in all_recipes())
            renamed = {} if is_known else {"recipe": names.get(saved.get("recipe", ""))}
            return TrainingChoice.checked(**{**saved, **renamed})
    with suppress(WorkbenchError):
        if start:
            return TrainingChoice.checked(names[start.recipe], start.features)
    return None
