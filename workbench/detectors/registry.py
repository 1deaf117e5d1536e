"""The recipes by name: the built-in ones, and any that a user registers or gives as an object."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workbench.detectors.baselines import HEAD_ANGLE_RULE, MAJORITY
from workbench.detectors.external.recipes import (
    needs_code_error,
    recipe_for,
    stored_recipe,
    unique_name,
)
from workbench.detectors.optional_libraries import check_libraries
from workbench.detectors.paper.recipes import PAPER_RECIPES
from workbench.detectors.quick import QUICK
from workbench.detectors.quick_events import QUICK_EVENTS
from workbench.detectors.recipe import Recipe
from workbench.detectors.weighted_cues import CUE_RECIPES
from workbench.errors import InputError, checked_name, not_found
from workbench.labels.attitude import EVENT, Attitude

RecipeLike = Any
"""A recipe's name, a `Recipe`, a scikit-learn classifier or pipeline, or a torch module."""

DEFAULT_RECIPE = QUICK.name
BASELINES = (HEAD_ANGLE_RULE.name, MAJORITY.name)
_GROUPS = {
    "Recommended": (QUICK, QUICK_EVENTS),
    "For research (slower)": PAPER_RECIPES,
    "Simple rules that weigh a few cues": CUE_RECIPES,
    "Only for comparing scores": (HEAD_ANGLE_RULE, MAJORITY),
}
_BUILT_IN = tuple(recipe for recipes in _GROUPS.values() for recipe in recipes)
_RECIPES = {recipe.name: recipe for recipe in _BUILT_IN}


def recipe_named(name: str) -> Recipe:
    """Return the recipe with this name, or raise `NotFoundError`."""
    if not isinstance(name, str) or name not in _RECIPES:
        raise not_found("recipe", name, _RECIPES)
    return _RECIPES[name]


def as_recipe(given: RecipeLike) -> Recipe:
    """Return the recipe that a user means. An object is registered, so that the pages offer it."""
    if isinstance(given, str):
        return recipe_named(given)
    if isinstance(given, Recipe):
        return given if _RECIPES.get(given.name) is given else register_recipe(given)
    made = recipe_for(given)
    return register_recipe(made, (_registered_for(made.learner or {}) or made).name)


def recipe_for_attitude(recipe: Recipe, attitude: Attitude) -> Recipe:
    """Return the recipe to train an attitude with, where `quick` stands for `quick-events` too."""
    if recipe is QUICK and attitude.kind == EVENT:
        return QUICK_EVENTS
    if attitude.kind not in recipe.kinds:
        raise InputError(
            f"{recipe.name} cannot learn {attitude.name}, which is of the kind {attitude.kind}. "
            f"Use {QUICK.name}."
        )
    return _trainable(recipe)


def all_recipes() -> list[Recipe]:
    """Return the built-in recipes, followed by the registered ones."""
    return list(_RECIPES.values())


def recipe_group(recipe: Recipe) -> str:
    """Return the heading that a list of recipes shows this one under."""
    listed = (group for group, recipes in _GROUPS.items() if any(r is recipe for r in recipes))
    return next(listed, "Your own")


def register_recipe(recipe: RecipeLike, name: str | None = None) -> Recipe:
    """Add a recipe for this Python session, so that you can choose it in code or in a widget.

    A project stores no code. If a model was trained with your own `Recipe`, you must therefore
    register that recipe again in each new Python session. A model from a scikit-learn classifier or
    a torch module can predict without registering again.

    **A scikit-learn classifier** is fitted with the unscaled features [frames, features] as `X`,
    and the index of each frame's label as `y`. In `class_weight`, you can name the labels, as in
    `{"low": 1, "high": 3}`. In a `ColumnTransformer`, you can select features by name, as in
    `["distance", "head angle"]`. The classifier must give probabilities. If it gives only scores,
    as `SVC` does, the workbench wraps it in `CalibratedClassifierCV`. Training uses at most 20,000
    evenly spaced frames, unless you change the setting `max_frames`. Every `random_state` that is
    None is set from the training's seed. If you cancel training, it stops only after the
    classifier's `fit` returns.

    The workbench also chooses the threshold, which is the lowest probability that gives an answer
    such as `high`. Classifiers such as trees are too confident on their own training frames. So the
    workbench divides the people into two halves, trains a copy of the classifier on each half, and
    chooses the threshold from each copy's predictions for the other half. With fewer than four
    people, it uses the training frames.

    After Python restarts, the workbench can recreate a saved model's classifier to train it again,
    if the classifier's parameters are all plain values (such as numbers) or scikit-learn's own
    classes.

    **A torch module** receives standardised features [batch, features]. If you give the setting
    `window` (a number of recent frames), it receives [batch, window, features]. `window` is 20
    frames by default for a module that has a recurrent, attention or `Conv1d` layer. The module
    must return a logit for each of the attitude's values. If there are two, such as `low` and
    `high`, it may return only the logit of the second. The module may end in a softmax or a
    sigmoid. If it returns an output for every frame of the window, the last output is used.

    The workbench trains a module with Adam on cross-entropy, with the settings `steps`,
    `batch_size`, `learning_rate` and `weight_decay`. The probability threshold for the module's
    answers is chosen on the training frames. Before training, the weights of every layer that is
    not frozen are reset, using the seed. Without this reset, the module might already have learned
    from the people whom it is scored on. An `nn.Parameter` that you created yourself has no way to
    be reset, so its values are shuffled. If you cancel training, it stops at once. After Python
    restarts, register the module again before you train it or score it.

    Args:
        recipe: A `Recipe`, a scikit-learn classifier or pipeline, or a torch module. It replaces
            any recipe of the same name, except a built-in recipe.
        name: The name to register. By default, a `Recipe` keeps its own name, and the workbench
            makes up a name for a classifier or a module.

    Returns:
        The registered recipe.

    Example:
        register_recipe(RandomForestClassifier(max_depth=8), "forest")
        project.train("engagement", recipe="forest")
    """
    made = recipe if isinstance(recipe, Recipe) else recipe_for(recipe)
    name = checked_name("recipe", made.name if name is None else name)
    if any(name == built_in.name for built_in in _BUILT_IN):
        raise InputError(f"The recipe {name!r} is built in. Choose another name.")
    _RECIPES[name] = made if name == made.name else replace(made, name=name)
    return _RECIPES[name]


def recipe_to_run(name: str, learner: Mapping[str, Any] | None) -> Recipe:
    """Return the recipe that runs a saved model, which has this `recipe` and `learner`."""
    return stored_recipe(name, learner) if learner else recipe_named(name)


def recipe_to_train(name: str, learner: Mapping[str, Any] | None) -> Recipe:
    """Return the recipe that trains as a saved model was trained, whatever has its name now."""
    if not learner:
        if (recipe := recipe_named(name)).learner:
            raise InputError(f"The name {name!r} now stands for another recipe. Train a new model.")
        return _trainable(recipe)
    if registered := _registered_for(learner):
        return replace(registered, name=name)
    if not learner.get("estimator"):
        raise needs_code_error(learner)
    return stored_recipe(name, learner)


def offer_stored_recipe(name: str, learner: Mapping[str, Any] | None) -> str:
    """Return the name under which a saved model's recipe can be chosen, if it can be.

    A classifier that has a description is registered, under a name that no other one can have.
    """
    if not learner:
        return name
    if registered := _registered_for(learner):
        return registered.name
    unique = unique_name(name, learner)
    if learner.get("estimator") and unique not in _RECIPES:
        register_recipe(stored_recipe(unique, learner))
    return unique


def _trainable(recipe: Recipe) -> Recipe:
    """Return the recipe, or raise if a library that its training needs is not installed."""
    check_libraries(f"Training or scoring the recipe {recipe.name}", recipe.needs)
    return recipe


def _registered_for(learner: Mapping[str, Any]) -> Recipe | None:
    """Return the latest registered recipe that was made from this learner, or None."""
    return next((r for r in reversed(all_recipes()) if r.learner == learner), None)
