"""The recipes by name: ours, and any that a user adds."""

from workbench.detectors.baselines import HEAD_ANGLE_RULE, MAJORITY
from workbench.detectors.paper.recipes import PAPER_RECIPES
from workbench.detectors.quick import QUICK
from workbench.detectors.recipe import Recipe
from workbench.detectors.weighted_cues import CUE_RECIPES
from workbench.errors import InputError, checked_name, not_found

DEFAULT_RECIPE = QUICK.name
BASELINES = (HEAD_ANGLE_RULE.name, MAJORITY.name)
_BUILT_IN = (QUICK, *PAPER_RECIPES, *CUE_RECIPES, HEAD_ANGLE_RULE, MAJORITY)
_RECIPES = {recipe.name: recipe for recipe in _BUILT_IN}


def recipe_named(name: str) -> Recipe:
    if not isinstance(name, str) or name not in _RECIPES:
        raise not_found("recipe", name, _RECIPES)
    return _RECIPES[name]


def all_recipes() -> list[Recipe]:
    return list(_RECIPES.values())


def register_recipe(recipe: Recipe) -> None:
    """Add a recipe for this Python session. Its models can be used wherever it is registered."""
    name = checked_name("recipe", recipe.name)
    if any(name == built_in.name for built_in in _BUILT_IN):
        raise InputError(f"The recipe {name!r} is built in. Choose another name.")
    _RECIPES[name] = recipe
