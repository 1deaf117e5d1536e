"""Trains a scikit-learn classifier or pipeline, and converts it to ONNX with skl2onnx."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import onnx
import skl2onnx
from skl2onnx.algebra.onnx_ops import OnnxAdd, OnnxArgMax, OnnxMatMul, OnnxSoftmax
from skl2onnx.common.data_types import FloatTensorType
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import FeatureUnion, Pipeline

from workbench.detectors.decision import Decision, fit_decision
from workbench.detectors.external.refusals import failing_as, storing
from workbench.detectors.external.stored_graph import checked_graph
from workbench.detectors.recipe import Fitted, Run
from workbench.detectors.training_set import TrainingSet
from workbench.errors import InputError, not_found
from workbench.features.onnx_graph import ML_DOMAIN, ML_OPSET, OPSET
from workbench.progress import Update

_FEWEST_PEOPLE = 4
_TRIAL_FRAMES = 200
# These are how skl2onnx writes nearest neighbours and support vectors.
_OPERATORS_WITH_FRAMES = {"Scan", "SVMClassifier"}
_CHECKED_FRAMES = 200
_COMMON_SHARE, _SPLIT_MARGIN = 0.01, 1e-5


def short_name(estimator: Any) -> str:
    """Return an estimator's class name, or the names of a pipeline's steps joined with plus."""
    return " + ".join(type(step).__name__ for step in _steps(estimator))


def checked_copy(estimator: Any) -> Any:
    """Return an unfitted copy of a classifier, or raise `InputError` if it is something else."""
    name = short_name(estimator)
    with failing_as(InputError, f"{name} cannot be copied, as each fold needs"):
        copy = clone(estimator)
    with suppress(AttributeError):
        if is_classifier(copy):
            return copy
    raise InputError(f"{name} is not a classifier. Give one, or a pipeline that ends with one.")


def fit(estimator: Any, run: Run) -> Fitted:
    """Train a copy of `estimator` on the unscaled features, after a trial of storing it."""
    data, name = run.data, short_name(estimator)
    run.progress(Update("Checking that it can be stored", 0))
    prepared = _prepared(_with_indices(estimator, data), run.random)
    _try_storing(prepared, name, data)
    run.progress(Update("Training", 0.1))
    x, values = _sample(data, run.settings["max_frames"])
    with failing_as(InputError, f"{name} could not be trained"):
        trained = clone(prepared).fit(x, values)
    run.progress(Update("Fitting the threshold", 0.6))
    decision = _held_out_decision(prepared, data, run.settings["max_frames"] // 2)
    run.progress(Update("Storing", 0.9))
    columns = np.eye(len(data.attitude.values), dtype=np.float32)[trained.classes_]
    thinned = (
        f"It learned from {run.settings['max_frames']:,} of the labelled frames, evenly spaced. "
        "The setting max_frames changes that."
    )
    graph = _stored(trained, name, x)
    operators = {node.op_type for node in onnx.load_model_from_string(graph.tobytes()).graph.node}
    notes = [thinned] if len(x) < len(data.values) else []
    if operators & _OPERATORS_WITH_FRAMES:
        notes.append(
            "It holds the features of frames that it learned from, which is people's data."
        )
    return Fitted({"graph": graph, "columns": columns}, decision, notes=tuple(notes))


def _steps(estimator: Any) -> Iterator[Any]:
    if not isinstance(estimator, Pipeline):
        yield estimator
        return
    for _, step in estimator.steps:
        if step not in (None, "passthrough"):
            yield from _steps(step)


def _with_indices(estimator: Any, data: TrainingSet) -> Any:
    """Return a copy whose class weights and column transformers have indices in place of names."""

    def index(kind: str, key: Any, names: Sequence[str]) -> Any:
        if isinstance(key, str) and key not in names:
            raise not_found(kind, key, names)
        return names.index(key) if isinstance(key, str) else key

    estimator, values, features = clone(estimator), data.attitude.values, data.feature_set.names
    for name, given in estimator.get_params().items():
        if name.endswith("class_weight") and isinstance(given, dict):
            estimator.set_params(**{name: {index("value", k, values): v for k, v in given.items()}})
        elif isinstance(given, ColumnTransformer):
            given.transformers = [
                (
                    title,
                    step,
                    [index("feature", c, features) for c in columns]
                    if isinstance(columns, list)
                    else columns,
                )
                for title, step, columns in given.transformers
            ]
    return estimator


def _prepared(estimator: Any, random: np.random.Generator) -> Any:
    """Return a copy that is seeded, gives probabilities, and has options that skl2onnx takes."""
    estimator = clone(estimator)
    for name, value in estimator.get_params().items():
        if name.endswith("random_state") and value is None:
            estimator.set_params(**{name: int(random.integers(2**31))})
        elif name.endswith("flatten_transform"):
            estimator.set_params(**{name: False})
    if hasattr(estimator, "predict_proba") or not hasattr(estimator, "decision_function"):
        return estimator
    if isinstance(estimator, Pipeline):
        *first, (name, last) = estimator.steps
        return Pipeline([*first, (name, _prepared(last, random))])
    return CalibratedClassifierCV(estimator, cv=3, ensemble=False)


def _held_out_decision(estimator: Any, data: TrainingSet, most: int) -> Decision | None:
    """Fit the threshold on each half of the people, as answered by a copy that saw the other half.

    Trees are nearly certain of their own training frames, so a threshold that is fitted on those
    misses a rare value in other people. With too little to divide, this returns None.
    """
    people = sorted(data.participants)
    if len(people) < _FEWEST_PEOPLE:
        return None
    halves = [
        replace(data, examples=[e for e in data.examples if e.participant in half])
        for half in (people[::2], people[1::2])
    ]
    labelled = np.unique(data.values)
    if not all(np.array_equal(np.unique(half.values), labelled) for half in halves):
        return None
    samples, found = [_sample(half, most // 2) for half in halves], []
    for (x, _), other in zip(samples, samples[::-1], strict=True):
        if (trained := _fitted_or_none(estimator, *other)) is None:
            return None
        found.append(trained.predict_proba(x) @ np.eye(len(data.attitude.values))[labelled])
    return fit_decision(np.concatenate(found), np.concatenate([values for _, values in samples]))


def _fitted_or_none(estimator: Any, x: np.ndarray, values: np.ndarray) -> Any:
    """Fit a copy on a small sample. If that fails, its size may be the cause, so return None."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return clone(estimator).fit(x, values)
    except Exception:
        return None


def _sample(data: TrainingSet, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Return about `most` evenly spaced frames' features and labels, with some of every value."""
    frames = len(data.values)
    rows = np.linspace(0, frames - 1, min(frames, most)).astype(np.intp)
    for value in np.unique(data.values):
        if np.count_nonzero(data.values[rows] == value) < 10:
            rows = np.union1d(rows, np.flatnonzero(data.values == value)[:10])
    return data.rows(rows), data.values[rows]


def _try_storing(estimator: Any, name: str, data: TrainingSet) -> None:
    """Refuse an estimator that cannot be stored, before the time of a real training is spent."""
    for step in _steps(estimator):
        with storing(name):
            _check_convertible(type(step))
    x, values = _sample(data, _TRIAL_FRAMES)
    if (trial := _fitted_or_none(estimator, x, values)) is not None:
        _stored(trial, name, x)


def _check_convertible(kind: type) -> None:
    """Raise unless skl2onnx converts this class. The trial finds any that is nested deeper."""
    if kind not in (ColumnTransformer, FeatureUnion):
        try:
            skl2onnx.get_model_alias(kind)
        except RuntimeError:
            raise ValueError(f"skl2onnx has no converter for {kind.__name__}") from None


def _stored(trained: Any, name: str, x: np.ndarray) -> np.ndarray:
    """Return the bytes of a trained estimator's graph, checked on some of its frames `x`."""
    frames = x[:: 1 + len(x) // _CHECKED_FRAMES]
    if not hasattr(trained, "predict_proba"):
        raise InputError(f"{name} gives neither probabilities nor scores, so it has no threshold.")
    with storing(name):
        model = skl2onnx.convert_sklearn(
            trained,
            "classifier",
            initial_types=[("features", FloatTensorType([None, x.shape[1]]))],
            target_opset={"": OPSET, ML_DOMAIN: ML_OPSET},
            options={"zipmap": False},
            # Game engines lack this operator, and plain arithmetic does the same.
            black_op={"Scaler"},
            custom_conversion_functions=dict.fromkeys(
                (LogisticRegression, LinearDiscriminantAnalysis), _convert_linear
            ),
        )
        probability = model.graph.output[1].name
        model = onnx.utils.Extractor(model).extract_model(["features"], [probability])
        for node in model.graph.node:
            if node.op_type.startswith("TreeEnsemble") and node.input == ["features"]:
                _move_splits_off_common_values(node, x)
        return checked_graph(model, frames, trained.predict_proba(frames))


def _move_splits_off_common_values(node: onnx.NodeProto, x: np.ndarray) -> None:
    """Raise each threshold of some trees that lies exactly on a common value of their inputs `x`.

    Binning can put one there, and then a game's rounding would decide the branch. No threshold
    moves past another value in `x`.
    """
    attributes = {attribute.name: attribute for attribute in node.attribute}
    thresholds = np.array(attributes["nodes_values"].floats, np.float32)
    columns = np.array(attributes["nodes_featureids"].ints)
    for column in np.unique(columns):
        values, counts = np.unique(x[:, column], return_counts=True)
        for at in np.flatnonzero(counts[:-1] > max(1, _COMMON_SHARE * len(x))):
            room = min((values[at + 1] - values[at]) / 2, _SPLIT_MARGIN * (1 + abs(values[at])))
            moved = min(values[at] + room, np.nextafter(values[at + 1], -np.inf))
            thresholds[(columns == column) & (thresholds == values[at])] = moved
    attributes["nodes_values"].floats[:] = thresholds


def _convert_linear(scope: Any, operator: Any, container: Any) -> None:
    """Write a linear classifier in operators that game engines have.

    skl2onnx's own converter uses LinearClassifier, and gives a two-value discriminant analysis the
    wrong probabilities.
    """
    trained, (label, probability) = operator.raw_operator, operator.outputs
    rows = np.column_stack([trained.coef_, trained.intercept_]).astype(np.float32)
    rows = np.vstack([np.zeros_like(rows), rows]) if len(rows) == 1 else rows
    opset = {"op_version": container.target_opset}
    logits = OnnxAdd(OnnxMatMul(operator.inputs[0], rows[:, :-1].T, **opset), rows[:, -1], **opset)
    OnnxSoftmax(logits, axis=1, output_names=[probability], **opset).add_to(scope, container)
    OnnxArgMax(logits, axis=1, keepdims=0, output_names=[label], **opset).add_to(scope, container)
