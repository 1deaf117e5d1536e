"""Makes a `Recipe` from a user's classifier or module, or from what a saved model says of one.

Such a recipe's name says which learner it is, so that two learners never share one. Its `learner`,
which its models keep, has these keys:

- `library`: `scikit-learn` or `torch`.
- `title`: the class's name, without its parameters.
- `text`: the learner as Python prints it.
- `checksum`: the same for two learners only if they train in the same way.
- `estimator`: for scikit-learn, the description to make it again from, if it has one.
"""

import hashlib
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.detectors.external import stored_graph
from workbench.detectors.external.refusals import failing_as
from workbench.detectors.optional_libraries import missing_libraries
from workbench.detectors.recipe import Fitted, Recipe, Run
from workbench.detectors.settings import Setting
from workbench.errors import InputError, NotFoundError

SCIKIT_LEARN, TORCH = "scikit-learn", "torch"
_LONGEST_NAME, _LONGEST_TEXT = 70, 1000
_SEQUENCE_FRAMES = 20
_DEFAULTS: dict[str, dict[str, Any]] = {
    SCIKIT_LEARN: {"max_frames": 20_000},
    TORCH: {
        "window": 0,
        "steps": 600,
        "batch_size": 256,
        "learning_rate": 0.003,
        "weight_decay": 0.01,
    },
}
_SETTINGS_GUIDE = {
    "max_frames": Setting("The most labelled frames to learn from, evenly spaced", least=100),
    "window": Setting("The frames of each input sequence, or 0 for single frames", 0, 200),
    "steps": Setting("The number of batches"),
    "batch_size": Setting("The number of frames in a batch", least=2, most=8192),
    "learning_rate": Setting("How much each learning step changes the model", most=1),
    "weight_decay": Setting("A higher number makes the network simpler", most=100),
}


def recipe_for(learner: Any) -> Recipe:
    """Return a recipe that trains copies of a scikit-learn classifier or a torch module."""
    if isinstance(learner, type):
        raise InputError(f"Give the learner itself, not its class: {learner.__name__}(...).")
    if "torch" in sys.modules and isinstance(learner, sys.modules["torch"].nn.Module):
        return _module_recipe(learner)
    if hasattr(learner, "fit") and hasattr(learner, "get_params"):
        return _estimator_recipe(learner)
    raise InputError(
        "A recipe is a name such as 'quick', a Recipe, a scikit-learn classifier or pipeline, or a "
        f"torch module (found {learner!r:.60})."
    )


def stored_recipe(name: str, learner: Mapping[str, Any]) -> Recipe:
    """Return the recipe of a saved model. It can train only if the learner has a description."""
    return _recipe(name, learner, partial(_fit_described, learner))


def unique_name(name: str, learner: Mapping[str, Any]) -> str:
    """Return a recipe's name, made unique to its learner if a user chose it."""
    ending = _checksum_ending(learner)
    return name if name == learner["text"] or name.endswith(ending) else name[:190] + ending


def needs_code_error(learner: Mapping[str, Any]) -> NotFoundError:
    """Return the error for training a saved model's learner again without its object."""
    lacks_torch = learner["library"] == TORCH and missing_libraries([TORCH])
    return NotFoundError(
        f"Training {learner['title']} again, as scoring does, needs the object from its notebook. "
        "Give that to register_recipe in Python. The model predicts and exports without it."
        + (" Training also needs torch, which is not installed." if lacks_torch else "")
    )


def _estimator_recipe(given: Any) -> Recipe:
    from workbench.detectors.external import estimator_description, estimators

    estimator, title = estimators.checked_copy(given), estimators.short_name(given)
    text = " ".join(estimator.__repr__().split())
    try:
        description = estimator_description.describe(estimator)
    except ValueError:
        description = None
    checksum = hashlib.sha256(repr(description or estimator.get_params()).encode()).hexdigest()
    is_whole = description and len(text) <= _LONGEST_NAME and "..." not in text
    learner = _learner(SCIKIT_LEARN, title, text, checksum) | {"estimator": description}
    name = text if is_whole else _numbered(learner)
    return _recipe(name, learner, partial(estimators.fit, estimator))


def _module_recipe(given: Any) -> Recipe:
    from workbench.detectors.external import module_checksum, modules

    module = modules.checked_copy(given)
    learner = _learner(TORCH, type(module).__name__, repr(module), module_checksum.checksum(module))
    recipe = _recipe(_numbered(learner), learner, partial(modules.fit, module))
    window = _SEQUENCE_FRAMES if modules.takes_sequences(module) else 0
    return replace(recipe, settings={**recipe.settings, "window": window})


def _learner(library: str, title: str, text: str, checksum: str) -> dict[str, Any]:
    text = " ".join(text.split())[:_LONGEST_TEXT]
    return {"library": library, "title": title[:_LONGEST_NAME], "text": text, "checksum": checksum}


def _numbered(learner: Mapping[str, Any]) -> str:
    return f"{learner['title']}{_checksum_ending(learner)}"


def _checksum_ending(learner: Mapping[str, Any]) -> str:
    return f" #{learner['checksum'][:6]}"


def _recipe(name: str, learner: Mapping[str, Any], fit: Callable[[Run], Fitted]) -> Recipe:
    return Recipe(
        name,
        fit,
        stored_graph.probabilities,
        settings=_DEFAULTS[learner["library"]],
        about=f"From {learner['library']}: {learner['text']:.200}",
        guide=_SETTINGS_GUIDE,
        step=stored_graph.step,
        learner=learner,
    )


def _fit_described(learner: Mapping[str, Any], run: Run) -> Fitted:
    if not learner.get("estimator"):
        raise needs_code_error(learner)
    from workbench.detectors.external import estimator_description, estimators

    with failing_as(InputError, f"{learner['title']} cannot be made again from its description"):
        estimator = estimators.checked_copy(estimator_description.rebuild(learner["estimator"]))
    return estimators.fit(estimator, run)
