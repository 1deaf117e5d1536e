"""Builds a model's ONNX file: the change of axes, the features, the learner and their state."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import onnx

from workbench.detectors.model import Model
from workbench.features.circuit import Circuit
from workbench.features.onnx_step import TracedMemory, traced_features, where_it_failed
from workbench.features.tracing import NotExportable, Traced
from workbench.labels.attitude import SCALE, scale_levels
from workbench.live.columns import LARGEST, Conversion, with_whole_velocities
from workbench.live.rules import Rule, rules_to_json
from workbench.motion.axes import Axes


@dataclass(frozen=True)
class TracedModel:
    """One frame of a model, as cells of a circuit.

    Attributes:
        probabilities: The probability of each value, [1, values].
        further: A model of events has its `event` [1, values] here, and a scale its `level`.
        feature_state: How many numbers at the start of the state belong to the features.
    """

    probabilities: Any
    further: dict[str, Any]
    feature_state: int


def traced_model(model: Model, poses: Any, memory: TracedMemory) -> TracedModel:
    """Trace one frame of `model` on `poses` [1, columns], which are in OpenXR's axes.

    Raises:
        NotExportable: A feature or the recipe does something that cannot be traced.
    """
    features, recipe = model.features_and_recipe()
    x = traced_features(features, poses, memory, model.rate)
    feature_state = memory.size
    refusal = f"The recipe {recipe.name!r} cannot be exported"
    try:
        if recipe.step:
            probabilities, state = recipe.step(model.weights, x, memory.recall)
            memory.next.append(state)
        else:
            probabilities = recipe.probabilities(model.weights, x)
        # An answer that ignores the features comes back as a real array.
        traced: Any = np.hstack([x[:, :0], probabilities])
    except Exception as error:
        raise NotExportable(f"{refusal}: {where_it_failed(error)}.") from error
    if traced.faults:
        raise NotExportable(f"{refusal}: {traced.faults[0]}.")

    further = {}
    if model.picker:
        further["event"] = model.picker.peaks(traced, memory)
    elif model.kind == SCALE:
        further["level"] = traced @ np.array(scale_levels(model.values))[:, None]
    return TracedModel(traced, further, feature_state)


def model_graph(model: Model, axes: Axes, rules: Sequence[Rule] = ()) -> bytes:
    """Return the ONNX file for `model`, which takes poses in `axes` and lists `rules`.

    Raises:
        NotExportable: A feature or the recipe does something that cannot be traced.
    """
    features = model.features_and_recipe()[0]
    columns, circuit = with_whole_velocities(features.columns), Circuit()
    memory = TracedMemory(circuit)
    given: Any = Traced.input(circuit, "poses", 0, len(columns))
    # One NaN would stay in the running averages for good.
    poses = Conversion(columns, axes).to_ours(np.where(np.abs(given) < LARGEST, given, 0))
    traced = traced_model(model, poses, memory)
    graph = memory.graph(len(columns), {"probability": traced.probabilities}, **traced.further)
    graph.producer_name = "body-language-workbench"
    graph.producer_version = version(graph.producer_name)
    metadata = {
        "columns": columns,
        "rate": model.rate,
        "values": model.values,
        "threshold": model.threshold,
        "offsets": model.offsets,
        "sensor": [axes.lift, axes.tilt],
        "triggers": rules_to_json(rules),
        "feature_state": [traced.feature_state, round(features.fingerprint, 6)],
    }
    metadata |= {"picking": model.picking, "signals": features.signals}
    texts = {"axes": axes.name, "attitude": model.attitude, "model": model.title}
    texts |= {"kind": model.kind, "partner": features.partner}
    onnx.helper.set_model_props(graph, {k: json.dumps(v) for k, v in metadata.items()} | texts)
    return graph.SerializeToString()
