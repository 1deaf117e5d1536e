"""The recipes by name: the built-in ones, and any that a user registers."""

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
    """Return the recipe with this name, or raise `NotFoundError`."""
    if not isinstance(name, str) or name not in _RECIPES:
        raise not_found("recipe", name, _RECIPES)
    return _RECIPES[name]


def all_recipes() -> list[Recipe]:
    """Return the built-in recipes, followed by the registered ones."""
    return list(_RECIPES.values())


def register_recipe(recipe: Recipe) -> None:
    """Add a recipe for this Python session.

    A project stores no code, so the recipe's models work only where it is registered again.

    Args:
        recipe: The recipe. It replaces any of the same name, unless that one is built in.

    Example:
        register_recipe(Recipe("mine", fit, probabilities))
        project.train("engagement", recipe="mine")
    """
    name = checked_name("recipe", recipe.name)
    if any(name == built_in.name for built_in in _BUILT_IN):
        raise InputError(f"The recipe {name!r} is built in. Choose another name.")
    _RECIPES[name] = recipe
