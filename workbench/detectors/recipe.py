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
        data: What to learn from. `data.features` is an array [frames, features], and `data.values`
            holds the index of each frame's label. `data.examples` has the same data for each person
            in each recording.
        settings: The recipe's settings, with the user's changes made.
        random: A seeded NumPy `Generator`. Draw all your random numbers from it.
        start: The weights of the model to start from, or None to start from scratch.
        progress: The function to report progress to, as in `progress(Update("Training", 0.5))`,
            with `Update` from `workbench.progress`. It raises `Cancelled` if the user cancels.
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
        decision: A `Decision`, which picks the answer from a frame's probabilities. With None, the
            workbench fits one on the training frames.
        effort: A dict of numbers that say how much work the training did. It becomes
            `Model.effort`.
        notes: What the model's user must know, such as that the fit did not converge.
        threshold: For events such as nods, the probability that a peak must reach to count as an
            event. The workbench may raise this threshold to avoid false alarms.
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
            [frames, features], and returns probabilities [frames, values]. To export a model, the
            workbench calls this function on one frame and records its calculations. If the recipe
            has a `step` function, that is recorded instead.
        features: The name of the default feature set. If this is `social`, training chooses a set
            that suits the attitude and the recordings.
        settings: The default settings, by name.
        about: A description to show to users who are choosing a recipe.
        guide: The description and limits of each setting, by name.
        slow: Whether training is slow enough that a comparison should train the folds in separate
            processes.
        needs: The modules to import before training starts, so that importing them does not count
            as training time.
        step: A function that runs the model for one frame. You need it only to export a model that
            remembers earlier frames. It is called as `step(weights, features, recall)`, and returns
            the probabilities and the state to remember. Call `recall(size)` in it to get the
            previous frame's state, which is `size` zeros on the first frame.
        learns: False for a recipe that needs no labels.
        coefficients: A function that takes the weights and the features' names, and returns a table
            of coefficients. Leave it as None if the recipe has no coefficients.
        learner: A description of the scikit-learn classifier or torch module, if the recipe was
            made from one.
        kinds: The kinds of attitude that the recipe can learn. With `("event",)` alone, `fit`
            receives the exact moment at which each event was marked. Otherwise, `fit` receives each
            event as a short run of labelled frames, a little after that moment.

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
        """Compute one person's probabilities. Long gaps in the log are skipped where possible.

        Args:
            weights: The fitted arrays, by name.
            source: The person's features, as `FeatureSet.compact` returns them. In a recipe's `fit`
                function, you can also give `run.data.examples[i].source`.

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
