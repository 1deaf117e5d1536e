"""`Contender`, a recipe as it is entered in a comparison."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.detectors.recipe import Recipe
from workbench.detectors.registry import BASELINES, RecipeLike, as_recipe, recipe_for_attitude
from workbench.errors import InputError, checked_name
from workbench.features.registry import read_name
from workbench.labels.attitude import Attitude


@dataclass(frozen=True)
class Contender:
    """A recipe to compare, with its own features, settings or name.

    Attributes:
        recipe: The name of a recipe, or a scikit-learn classifier, or a torch module.
        features: The name of the feature set. The default is the feature set that was given to
            `Project.compare`, or else the recipe's default set.
        settings: The settings that differ from the recipe's defaults.
        name: The name to show in the results. The default is the recipe's name.

    Example:
        small = Contender("quick", settings={"units": 8}, name="small")
        project.compare("engagement", recipes=["quick", small])
    """

    recipe: RecipeLike
    features: str | None = None
    settings: Mapping[str, Any] | None = None
    name: str | None = None


def contenders(
    recipes: Iterable[RecipeLike | Contender],
    features: Sequence[str],
    attitude: Attitude,
    choose: Callable[[str, Recipe], str],
) -> dict[str, Contender]:
    """Return the contenders by name, checked and with their features and settings filled in.

    One with no features of its own is entered once for each of `features`. Baselines are left out,
    because every comparison has them anyway. A classifier or module is called by its class's name,
    unless another has the same. `choose` gives the whole name of a recipe's feature set.
    """
    entered: list[Contender] = []
    titles: dict[str, str] = {}
    for given in recipes:
        given = given if isinstance(given, Contender) else Contender(given)
        asked = as_recipe(given.recipe)
        recipe = recipe_for_attitude(asked, attitude)
        if recipe is not asked:
            titles[recipe.name] = asked.name
        if recipe.learner and not isinstance(given.recipe, str) and not given.name:
            titles[recipe.name] = recipe.learner["title"]
        if recipe.name in BASELINES and given.name:
            raise InputError(f"{recipe.name} is in every comparison already, under that name.")
        settings = recipe.settings_with(given.settings)
        for name in [given.features] if given.features else features or [""]:
            filled = Contender(recipe.name, choose(name, recipe), settings, given.name)
            if recipe.name not in BASELINES and filled not in entered:
                entered.append(filled)
    sets = Counter(recipe for recipe, _ in {(c.recipe, c.features) for c in entered if not c.name})
    named: dict[str, Contender] = {}
    for contender in entered:
        suffix = f" on {_short_name(str(contender.features))}" if sets[contender.recipe] > 1 else ""
        title = titles.get(contender.recipe, "")
        title = title if list(titles.values()).count(title) == 1 else contender.recipe
        name = checked_name("contender", contender.name or f"{title}{suffix}")
        if name in named or name in BASELINES:
            raise InputError(f"Two contenders are called {name}. Give each a name= of its own.")
        named[name] = contender
    return named


def _short_name(features: str) -> str:
    """Return a feature set's name without what the recordings filled in."""
    return replace(read_name(features), parts=(), grips=False).in_words()
