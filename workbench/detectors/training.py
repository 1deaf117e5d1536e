"""Runs a recipe on a training set, and wraps what it fits as a model."""

import threading
import time
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from workbench.detectors.decision import Decision, fit_decision
from workbench.detectors.event_matching import with_fitted_threshold
from workbench.detectors.event_picker import EventPicker
from workbench.detectors.model import Model
from workbench.detectors.recipe import Recipe, Run, Weights
from workbench.detectors.training_set import TrainingSet, delayed, mirrored
from workbench.detectors.training_warnings import training_warnings
from workbench.errors import TrainingError, check_seed
from workbench.labels.attitude import EVENT
from workbench.progress import Progress, Update, silent


def fit_model(
    data: TrainingSet,
    recipe: Recipe,
    *,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    start_from: Model | None = None,
    progress: Progress = silent,
) -> Model:
    """Train a model, without saving it.

    Training continues from `start_from` only if that is compatible, and otherwise starts from
    scratch.
    """
    check_seed(seed)
    settings = recipe.settings_with(settings)
    if recipe.learns:
        data.check()
    for module in recipe.needs:
        progress(Update("Loading the learner", 0))
        import_module(module)
    began = time.perf_counter()
    parent = None
    if not recipe.learns:
        data = replace(data, examples=(), damaged=())
    elif start_from and _is_compatible(start_from, data, recipe, settings):
        parent = start_from
    start = parent.weights if parent else None
    picker = EventPicker.at_rate(data.rate) if data.attitude.kind == EVENT else None
    shown = data if recipe.kinds == (EVENT,) else _as_frames(data, picker.lag if picker else 0)
    run = Run(shown, settings, np.random.default_rng(seed), start, progress)
    with _SINGLE_THREADED:
        fitted = recipe.fit(run)
        weights = {name: np.array(part, order="C") for name, part in fitted.weights.items()}
        if not all(np.isfinite(part).all() for part in weights.values()):
            raise TrainingError(
                f"Training {recipe.name} broke down. Try again with the recipe's default settings."
            )
        if picker:
            picker = replace(picker, threshold=fitted.threshold or picker.threshold)
            picker = with_fitted_threshold(picker, data, recipe, weights)
            decision = Decision((0.0,) * len(data.attitude.values))
        else:
            decision = fitted.decision or _fit_threshold(data, recipe, weights)
    for part in weights.values():
        part.flags.writeable = False
    progress(Update("Training", 1.0))

    recordings = {example.subject.recording for example in data.examples}
    digests = {example.digest for example in data.examples}
    used = {(e.key, e.digest, e.participant) for e in data.examples if e.key}
    return Model(
        attitude=data.attitude.name,
        values=tuple(data.attitude.values),
        recipe=recipe.name,
        features=data.feature_set.name,
        feature_names=data.feature_set.names,
        feature_fingerprint=data.feature_set.fingerprint,
        settings=settings,
        seed=int(seed),
        rate=data.rate,
        offsets=decision.offsets,
        people=tuple(sorted(data.participants.union(parent.people if parent else ()))),
        recordings=tuple(sorted(recordings.union(parent.recordings if parent else ()))),
        digests=tuple(sorted(digests.union(parent.digests if parent else ()))),
        keys=tuple(sorted({key for key, *_ in used}.union(parent.keys if parent else ()))),
        used=tuple(sorted(used)),
        labelled_seconds=int(data.counts.sum()) / data.rate,
        training_seconds=time.perf_counter() - began,
        effort=dict(fitted.effort),
        notes=(*fitted.notes, *training_warnings(data), *data.feature_set.notes, *data.notes),
        parent=parent.id if parent else None,
        weights=weights,
        learner=recipe.learner,
        kind=data.attitude.kind,
        mirrored=data.mirror is not None,
        picking=asdict(picker) if picker else None,
    )


def _as_frames(data: TrainingSet, lag: int) -> TrainingSet:
    """Return the examples with their mirror images, and with their labels `lag` frames later."""
    examples = list(data.examples)
    if lag:
        examples = [example.derived(delayed, lag) for example in examples]
    if mirror := data.mirror:
        examples += [example.derived(mirrored, mirror) for example in examples]
    return replace(data, examples=examples) if lag or mirror else data


class _SingleThreadedBlas:
    """A context in which BLAS uses one thread.

    The matrices are small, so more threads only cost time and make results depend on the machine.
    The limit applies to the whole process, so it lasts until the last training under way has ended.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._trainings = 0

    @cached_property
    def _pools(self) -> ThreadpoolController:
        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._trainings:
                self._limit = self._pools.limit(limits=1)
            self._trainings += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._trainings -= 1
            if not self._trainings:
                self._limit.restore_original_limits()


_SINGLE_THREADED = _SingleThreadedBlas()


def _is_compatible(
    model: Model, data: TrainingSet, recipe: Recipe, settings: Mapping[str, Any]
) -> bool:
    """Return whether `model` has this recipe, settings, rate, features and number of values.

    Another library's learner always starts from scratch.
    """
    return (
        not recipe.learner
        and model.recipe == recipe.name
        and model.settings == settings
        and model.rate == data.rate
        and model.kind == data.attitude.kind
        and len(model.values) == len(data.attitude.values)
        and model.was_trained_on(data.feature_set)
        and tuple(model.zones.values()) == data.feature_set.zones
    )


def _fit_threshold(data: TrainingSet, recipe: Recipe, weights: Weights) -> Decision:
    """Fit a decision on the training frames, for a recipe that did not give one."""
    by_example = [recipe.run(weights, e.source)[e.usable] for e in data.examples]
    return fit_decision(np.concatenate(by_example), data.values)
