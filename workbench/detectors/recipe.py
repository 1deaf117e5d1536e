"""`Recipe`, which says how to fit weights and how to turn them into probabilities."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from workbench.detectors.decision import Decision
from workbench.detectors.settings import Setting
from workbench.detectors.training_set import TrainingSet
from workbench.errors import InputError, not_found
from workbench.features.compact import FeatureSource
from workbench.labels.attitude import KINDS
from workbench.progress import Progress

Weights = Mapping[str, np.ndarray]
Step = Callable[[Weights, np.ndarray, Callable[[int], np.ndarray]], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Run:
    """What a recipe's `fit` function is given for one training.

    Attributes:
        data: The features and labels to learn from.
        settings: The recipe's settings, with the user's changes made.
        random: The seeded generator to draw all random numbers from.
        start: The weights of the model to start from, or None to start from scratch.
        progress: The function to report progress to. It may raise `Cancelled`.
    """

    data: TrainingSet
    settings: Mapping[str, Any]
    random: np.random.Generator
    start: Weights | None
    progress: Progress


@dataclass(frozen=True, eq=False)
class Fitted:
    """What a recipe's `fit` function returns.

    Attributes:
        weights: The fitted arrays, by name.
        decision: The rule that turns probabilities into values. With None, the workbench fits a
            rule on the training frames.
        effort: Measures of how much work the training did, which go into the model's `info`.
        notes: What the model's user must know, such as that the fit did not converge.
        threshold: For an event attitude, the lowest peak of probability that may count as an event.
    """

    weights: Weights
    decision: Decision | None = None
    effort: Mapping[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    threshold: float | None = None


@dataclass(frozen=True, eq=False)
class Recipe:
    """A way to train a model and to run it. Add your own with `register_recipe`.

    Attributes:
        name: The name to give as `recipe=`.
        fit: A function that takes a `Run` and returns a `Fitted`.
        probabilities: A function that takes the weights and a recording's features
            [frames, features], and returns probabilities [frames, values]. Unless the recipe has a
            `step`, export calls this function on one frame and records its calculations.
        features: The name of the default feature set. If this is `social`, training chooses a set
            that suits the attitude and the recordings.
        settings: The default settings, by name.
        about: A description of the recipe, for the page.
        guide: The description and limits of each setting, by name.
        slow: Whether training is slow enough that a comparison should train the folds in separate
            processes.
        needs: The modules to import before training starts, so that importing them does not count
            as training time.
        step: The function that export uses if the model remembers earlier frames. The function
            takes the weights, one frame's features and `recall`, and returns probabilities and the
            next state. `recall(size)` gives the state from the frame before, which is zeros at
            first.
        learns: False for a recipe that needs no labels.
        coefficients: A function that takes the weights and the features' names, and returns a table
            of coefficients. It is None if the recipe has none to show.
        learner: For a recipe that was made from a classifier or a module, a description of that
            object.
        kinds: The kinds of attitude that the recipe can learn. A recipe that learns only events
            receives the exact moments that were marked. Any other recipe receives each event as
            labelled frames, which come a little after the marked moment.

    Example:
        register_recipe(Recipe("mine", fit, probabilities, features="derived"))
    """

    name: str
    fit: Callable[[Run], Fitted]
    probabilities: Callable[[Weights, np.ndarray], np.ndarray]
    features: str = "social"
    settings: Mapping[str, Any] = field(default_factory=dict)
    about: str = ""
    guide: Mapping[str, Setting] = field(default_factory=dict)
    slow: bool = False
    needs: tuple[str, ...] = ()
    step: Step | None = None
    learns: bool = True
    coefficients: Callable[[Weights, tuple[str, ...]], Any] | None = None
    learner: Mapping[str, Any] | None = None
    kinds: tuple[str, ...] = KINDS

    def run(self, weights: Weights, source: FeatureSource) -> np.ndarray:
        """Compute one person's probabilities, saving time on any long gaps in the recording.

        Args:
            weights: The fitted arrays, by name.
            source: The person's features, such as the result of `FeatureSet.compact` or a training
                example's `source`.

        Returns:
            The probabilities, [frames, values].
        """
        features = source.compact()
        if self.step:
            # The recipe's own memory depends on how many frames have passed.
            return self.probabilities(weights, features.whole())
        return features.on_every_frame(self.probabilities(weights, features.stored))

    def settings_with(
        self, changes: Mapping[str, Any] | None, base: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """Check changes to the settings, and apply them to the defaults.

        Args:
            changes: New values by setting name, or None.
            base: Settings to apply before `changes`, such as those of an earlier model.

        Returns:
            The value of every setting, by name.
        """
        if not isinstance(changes, Mapping | None):
            raise InputError(f"Give settings as a dict of name to value (found {changes!r}).")
        settings = dict(self.settings)
        for name, value in {**(base or {}), **(changes or {})}.items():
            if name not in settings:
                raise not_found(f"setting of {self.name}", name, settings, len(settings))
            settings[name] = self.guide.get(name, Setting()).checked(name, value, settings[name])
        return settings
