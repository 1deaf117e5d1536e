"""Traces the ONNX graph of a user's classifier or network, so that a runtime can run it."""

from typing import Any, cast

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from workbench.features.tracing import Traced, UnsupportedLearner
from workbench.games.learner_operators import LEARNER_OPERATORS

_REARRANGING = {
    "ArrayFeatureExtractor", "Concat", "Expand", "Flatten", "Gather", "Identity", "Reshape",
    "Slice", "Split", "Squeeze", "Tile", "Transpose", "Unsqueeze",
}  # fmt: skip
"""These only move numbers about, so they can be run on the indices of the cells."""


def expand_graph(graph: bytes, row: Traced) -> Any:
    """Return the traced output of an ONNX model whose one input is `row` [1, inputs]."""
    model = onnx.load_model_from_string(graph)
    opsets = {opset.domain: opset.version for opset in model.opset_import}
    tensors: dict[str, Any] = {t.name: numpy_helper.to_array(t) for t in model.graph.initializer}
    tensors |= {"": None, model.graph.input[0].name: row}
    for node in _needed_nodes(model.graph):
        inputs = [tensors[name] for name in node.input]
        tensors.update(zip(node.output, _run_node(node, inputs, opsets), strict=False))
    return tensors[model.graph.output[0].name]


def _needed_nodes(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    """Return the nodes on which the graph's first output depends, in order."""
    wanted, nodes = {graph.output[0].name}, []
    for node in reversed(graph.node):
        if wanted.intersection(node.output):
            wanted.update(node.input)
            nodes.append(node)
    return nodes[::-1]


def _run_node(node: onnx.NodeProto, inputs: list[Any], opsets: dict[str, int]) -> list[Any]:
    """Return a node's outputs. Each is traced if it depends on the numbers of a traced input."""

    def by_reference(arrays: list[Any]) -> list[np.ndarray]:
        given = {name: x for name, x in zip(node.input, arrays, strict=True) if name}
        return cast(list[np.ndarray], ReferenceEvaluator(node, opsets=opsets).run(None, given))

    traced = next((x for x in inputs if isinstance(x, Traced)), None)
    if traced is None or node.op_type in ("Shape", "Size"):
        return by_reference([x.cells if isinstance(x, Traced) else x for x in inputs])
    if node.op_type == "Concat":
        return [np.concatenate(inputs, _attributes(node)["axis"])]
    if node.op_type in _REARRANGING and not any(isinstance(x, Traced) for x in inputs[1:]):
        moved = by_reference([traced.cells, *inputs[1:]])
        return [Traced(traced.circuit, cells) for cells in moved]
    if node.op_type not in LEARNER_OPERATORS:
        raise UnsupportedLearner(f"they lack the operator {node.op_type}")
    result = LEARNER_OPERATORS[node.op_type](*inputs, **_attributes(node))
    return result if isinstance(result, list) else [result]


def _attributes(node: onnx.NodeProto) -> dict[str, Any]:
    return {one.name: helper.get_attribute_value(one) for one in node.attribute}
