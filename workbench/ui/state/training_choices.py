"""How the Train button trains each attitude, and which of those choices are not the usual ones."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict

from workbench.detectors.model import Model, has_recipe
from workbench.detectors.quick_events import QUICK_EVENTS
from workbench.detectors.registry import (
    DEFAULT_RECIPE,
    RecipeLike,
    all_recipes,
    as_recipe,
    offer_stored_recipe,
    recipe_named,
)
from workbench.errors import InputError, WorkbenchError, checked_name
from workbench.features.cues import display_name, keeping_zones
from workbench.features.registry import read_name
from workbench.labels.agreement import MAJORITY
from workbench.labels.attitude import EVENT
from workbench.motion.signals import split_text_channel
from workbench.project.modelling.feature_choice import (
    asked_features,
    chosen_features,
    is_automatic,
    usual_features,
)
from workbench.project.modelling.feature_inputs import signal_choices, with_renamed_zones
from workbench.project.project import Project


class ChosenInputs(TypedDict):
    """The parts of a choice's `features` that have a control of their own."""

    base: str
    signals: list[str]
    partner: str
    zones: list[str]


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
        return cls(chosen.name, str(asked_features(features, chosen)), given)

    @property
    def inputs(self) -> ChosenInputs:
        """The feature set and the further inputs, as the Train panel's controls show them."""
        name = read_name(self.features)
        return {
            "base": name.base,
            "signals": signal_choices(name.signals),
            "partner": name.partner,
            "zones": list(name.zones),
        }

    def with_features(self, **changes: Any) -> "TrainingChoice":
        """Return the choice with some fields of its `FeatureName` changed."""
        return replace(self, features=str(replace(read_name(self.features), **changes)))

    def with_base(self, features: str) -> "TrainingChoice":
        """Return the choice with another feature set, and the same further inputs."""
        old = read_name(self.features)
        return replace(self, features=features).with_features(
            signals=old.signals, partner=old.partner, zones=old.zones
        )

    def with_signal(self, signal: str, on: bool) -> "TrainingChoice":
        """Return the choice with one signal as an input, or without it."""
        others = [s for s in read_name(self.features).signals if split_text_channel(s)[0] != signal]
        return self.with_features(signals=tuple(sorted([*others, *[signal] * on])))

    def with_zone(self, zone: str, on: bool) -> "TrainingChoice":
        """Return the choice with one zone as an input, or without it."""
        zones = set(read_name(self.features).zones)
        if on:
            return self.with_features(zones=tuple(sorted(zones | {zone})))
        return self.with_zones_among(zones - {zone})

    def with_zones_among(self, zones: Collection[str]) -> "TrainingChoice":
        """Return the choice without any zone but these."""
        name = keeping_zones(read_name(self.features), {zone: zone for zone in zones})
        return replace(self, features=str(name))

    def unusual(
        self, suited: str, zones: Collection[str]
    ) -> Iterator[tuple[str, "TrainingChoice"]]:
        """Yield a description of each part that is not the default, and the choice without it.

        `suited` is the feature set that training would choose by itself, and `zones` are the
        project's.
        """
        recipe, name = recipe_named(self.recipe), read_name(self.features)
        if self.annotator is not None:
            whose = "the majority's" if self.annotator == MAJORITY else f"only {self.annotator}'s"
            yield f"Trains on {whose} labels", replace(self, annotator=None)
        if self.recipe not in (DEFAULT_RECIPE, QUICK_EVENTS.name):
            text = f"Recipe {self.recipe}{'' if recipe.learns else ', which ignores labels'}"
            usual = self.with_base(usual_features(recipe_named(DEFAULT_RECIPE)))
            yield text, replace(usual, recipe=DEFAULT_RECIPE, settings={})
        if name.base not in (suited, usual_features(recipe)):
            yield f"Features: {name.base}", self.with_base(usual_features(recipe))
        for signal in signal_choices(name.signals):
            yield f"Input: {signal}", self.with_signal(signal, on=False)
        for zone in name.zones:
            text = (
                f"Zone: {zone}"
                if zone in zones
                else f"Zone {zone} was removed, so training leaves it out"
            )
            yield text, self.with_zone(zone, on=False)
        if name.partner:
            yield f"Partner: {name.partner}", self.with_features(partner="")
        for cue in name.off:
            rest = tuple(other for other in name.off if other != cue)
            yield f"Without {display_name(cue)}", self.with_features(off=rest)
        for key, value in self.settings.items() if recipe.learns else ():
            if value != recipe.settings[key]:
                reset = replace(self, settings={**self.settings, key: recipe.settings[key]})
                yield f"{key.replace('_', ' ').capitalize()}: {value}", reset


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
        if choice.recipe == DEFAULT_RECIPE and self._project.attitudes[attitude].kind == EVENT:
            choice = TrainingChoice(QUICK_EVENTS.name, choice.features)
        if start and has_recipe(start, recipe_named(choice.recipe)):
            usual = recipe_named(choice.recipe).settings
            inherited = {k: v for k, v in start.settings.items() if v != usual.get(k, v)}
            choice = replace(choice, settings={**inherited, **choice.settings})
        features = with_renamed_zones(self._project._stores, choice.features)
        return replace(choice, features=features, annotator=saved.get("annotator"))

    def features(self, attitude: str | None, choice: TrainingChoice) -> str:
        """Return the whole name of the features that a choice would train on now."""
        recipe = recipe_named(choice.recipe)
        # Training reports whatever is wrong with the choice.
        with suppress(WorkbenchError):
            usable = choice.with_zones_among(self._project.zones)
            return chosen_features(self._project._stores, attitude, usable.features, recipe)
        is_open = is_automatic(read_name(choice.features))
        return recipe.features if is_open else choice.with_zones_among(()).features

    def unusual(self, attitude: str | None, choice: TrainingChoice) -> dict[str, TrainingChoice]:
        """Describe each part of a choice that is not the default, with the choice without it."""
        usual = usual_features(recipe_named(choice.recipe))
        if read_name(choice.features).base != usual:
            usual = read_name(self.features(attitude, replace(choice, features=usual))).base
        return dict(choice.unusual(usual, self._project.zones))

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

    def change_recipe(self, attitude: str | None, recipe: str, settings: Mapping[str, Any]) -> None:
        """Choose a recipe with its usual features. The further inputs stay."""
        usual = usual_features(recipe_named(recipe))
        self.choose(attitude, recipe, self.current(attitude).with_base(usual).features, settings)

    def learn_from(self, attitude: str | None, annotator: str | None) -> None:
        """Choose one annotator's labels, the `majority`, or with None the labels in force."""
        name = None if annotator is None else checked_name("annotator", annotator)
        self._project.save_choices(_require_attitude(attitude), annotator=name)

    def clear(self, attitude: str | None, text: str) -> None:
        """Reset the unusual choice that has this description, if it is still in force."""
        now = self.current(attitude)
        cleared = self.unusual(attitude, now).get(text, now)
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
            return TrainingChoice.checked(
                names[start.recipe], start.asked_features or start.features
            )
    return None
