"""What every recipe is: a way to fit weights, and a way to turn them into probabilities."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from workbench.detectors.decision import Decision
from workbench.detectors.training_set import TrainingSet
from workbench.progress import Progress

Weights = Mapping[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Run:
    """One training. `start` holds the weights to carry on from, if there are any."""

    data: TrainingSet
    settings: Mapping[str, Any]
    random: np.random.Generator
    start: Weights | None
    progress: Progress


@dataclass(frozen=True, eq=False)
class Fitted:
    """Without a `decision`, one is fitted on the training frames."""

    weights: Weights
    decision: Decision | None = None


@dataclass(frozen=True, eq=False)
class Recipe:
    """`probabilities` takes weights and a recording's features, and gives [frames, values].

    `features` names the default feature set, and `settings` holds the default settings.
    """

    name: str
    fit: Callable[[Run], Fitted]
    probabilities: Callable[[Weights, np.ndarray], np.ndarray]
    features: str = "social"
    settings: Mapping[str, Any] = field(default_factory=dict)
