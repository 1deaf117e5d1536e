"""`Contender`, a recipe as it is entered in a comparison."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.detectors.registry import BASELINES, RecipeLike, as_recipe
from workbench.errors import InputError, checked_name
from workbench.features.registry import feature_set


@dataclass(frozen=True)
class Contender:
    """A recipe to compare, with its own features, settings or name.

    Attributes:
        recipe: The name of the recipe, or a classifier or module as `Project.train` takes it.
        features: The name of the feature set. By default it is the comparison's or the recipe's.
        settings: The settings that differ from the recipe's defaults.
        name: The name to show in the results. By default it is the recipe's.

    Example:
        small = Contender("quick", settings={"units": 8}, name="small")
        project.compare("engagement", recipes=["quick", small])
    """

    recipe: RecipeLike
    features: str | None = None
    settings: Mapping[str, Any] | None = None
    name: str | None = None


def contenders(
    recipes: Iterable[RecipeLike | Contender], features: Sequence[str]
) -> dict[str, Contender]:
    """Return the contenders by name, checked and with their features and settings filled in.

    One with no features of its own is entered once for each of `features`. Baselines are left out,
    because every comparison has them anyway. A classifier or module is called by its class's name,
    unless another has the same.
    """
    entered: list[Contender] = []
    titles: dict[str, str] = {}
    for given in recipes:
        given = given if isinstance(given, Contender) else Contender(given)
        recipe = as_recipe(given.recipe)
        if recipe.learner and not isinstance(given.recipe, str) and not given.name:
            titles[recipe.name] = recipe.learner["title"]
        if recipe.name in BASELINES and given.name:
            raise InputError(f"{recipe.name} is in every comparison already, under that name.")
        settings = recipe.settings_with(given.settings)
        for name in [given.features] if given.features else features or [recipe.features]:
            filled = Contender(recipe.name, feature_set(name).name, settings, given.name)
            if recipe.name not in BASELINES and filled not in entered:
                entered.append(filled)
    sets = Counter(recipe for recipe, _ in {(c.recipe, c.features) for c in entered if not c.name})
    named: dict[str, Contender] = {}
    for contender in entered:
        suffix = f" on {contender.features}" if sets[contender.recipe] > 1 else ""
        title = titles.get(contender.recipe, "")
        title = title if list(titles.values()).count(title) == 1 else contender.recipe
        name = checked_name("contender", contender.name or f"{title}{suffix}")
        if name in named or name in BASELINES:
            raise InputError(f"Two contenders are called {name}. Give each a name= of its own.")
        named[name] = contender
    return named
