"""One step of a feature set as an ONNX graph, traced from the arithmetic that training runs."""

from typing import Any

import numpy as np
import onnx
from onnx import helper

from workbench.features.feature_set import FeatureSet
from workbench.features.memory import Array
from workbench.features.tracing import Graph, NotExportable, Traced

OPSET = 15
_IR_VERSION = 8


class TracedMemory:
    """`Memory` for a single frame, laid out in the state just as `ArrayMemory` lays it out."""

    def __init__(self, state: Any) -> None:
        self._state = state
        self._used = 0
        self.next: list[Array] = []

    def previous(self, values: Array) -> Array:
        self.next.append(values)
        return self._take(values)

    def hold(self, values: Array, known: Array) -> Array:
        self.next.append(np.where(known > 0.5, values, self._take(values)))
        return self.next[-1]

    def fade(self, values: Array, keep: float) -> Array:
        self.next.append(values * (1 - keep) + keep * self._take(values))
        return self.next[-1]

    def _take(self, values: Array) -> Array:
        first, self._used = self._used, self._used + values.shape[1]
        return self._state[:, first : self._used]


def features_step(features: FeatureSet, rate: float) -> onnx.ModelProto:
    """Inputs `poses` and `state_in`, outputs `features` and `state_out`, each [1, n] float32."""
    graph = Graph()
    poses: Any = Traced(graph, "poses", np.zeros((1, len(features.columns))))
    state = Traced(graph, "state_in", np.zeros((1, features.state_size)))
    memory = TracedMemory(state)
    try:
        outputs: dict[str, Any] = {"features": features.apply(poses, memory, rate)}
    except (NotExportable, AttributeError, TypeError) as error:
        raise NotExportable(
            f"The features {features.name!r} cannot be exported: {error}."
        ) from error
    outputs["state_out"] = np.hstack(memory.next) if memory.next else state
    graph.nodes += [helper.make_node("Identity", [x.name], [name]) for name, x in outputs.items()]

    def declared(name: str, value: Traced) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, value.shape)

    step = helper.make_graph(
        graph.nodes,
        features.name,
        [declared("poses", poses), declared("state_in", state)],
        [declared(name, value) for name, value in outputs.items()],
        list(graph.constants.values()),
    )
    opsets = [helper.make_opsetid("", OPSET)]
    return helper.make_model(step, opset_imports=opsets, ir_version=_IR_VERSION)
