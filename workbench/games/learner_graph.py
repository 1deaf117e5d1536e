"""Traces the ONNX graph of a user's classifier or network, so that a runtime can run it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, cast

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from workbench.errors import listing
from workbench.features.tracing import NotExportable, Traced

_REARRANGING = {
    "ArrayFeatureExtractor", "Concat", "Expand", "Flatten", "Gather", "Identity", "Reshape",
    "Slice", "Split", "Squeeze", "Tile", "Transpose", "Unsqueeze",
}  # fmt: skip
"""These only move numbers about, so they can be run on the indices of the cells."""
_FLOAT_TYPES = (onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE)
MOST_BRANCHES = 300_000


@dataclass(frozen=True, eq=False)
class Forest:
    """Decision trees whose leaves are added up. A node is a branch's index, or -1 - a leaf's.

    Attributes:
        roots: The first node of each tree.
        columns: The input that each branch reads.
        thresholds: What each branch compares it with.
        below: Each branch's next node if the input is at most the threshold.
        above: Its next node otherwise.
        leaves: What each leaf adds, [leaves, outputs].
    """

    roots: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray
    below: np.ndarray
    above: np.ndarray
    leaves: np.ndarray


class UnsupportedLearner(NotExportable):
    """Raised for a learner that the runtimes cannot run, with a phrase that says why."""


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
    if node.op_type not in _OPERATORS:
        raise UnsupportedLearner(f"they lack the operator {node.op_type}")
    result = _OPERATORS[node.op_type](*inputs, **_attributes(node))
    return result if isinstance(result, list) else [result]


def _attributes(node: onnx.NodeProto) -> dict[str, Any]:
    return {one.name: helper.get_attribute_value(one) for one in node.attribute}


def _sigmoid(x: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def _softmax(x: Any, axis: int = -1) -> Any:
    raised = np.exp(x - x.max(axis=axis, keepdims=True))
    return raised / raised.sum(axis=axis, keepdims=True)


def _cast(x: Any, to: int) -> Any:
    if to not in _FLOAT_TYPES:
        raise UnsupportedLearner("it rounds to whole numbers")
    return x


def _matmul(a: Any, b: Any) -> Any:
    if isinstance(b, Traced) or b.ndim > 2:
        raise UnsupportedLearner("it multiplies matrices that change, as attention does")
    return a @ b


def _gemm(a: Any, b: Any, c: Any = None, alpha: float = 1, beta: float = 1, **flags: int) -> Any:
    product = _matmul(a.T if flags.get("transA") else a, b.T if flags.get("transB") else b)
    return alpha * product + (0 if c is None else beta * c)


def _batch_normalisation(
    x: Any, scale: Any, bias: Any, mean: Any, variance: Any, epsilon: float = 1e-5, **_: Any
) -> Any:
    factor, shape = scale / np.sqrt(variance + epsilon), (-1, *[1] * (x.ndim - 2))
    return x * factor.reshape(shape) + (bias - mean * factor).reshape(shape)


def _reduction(method: str) -> Callable[..., Any]:
    """Return the operator that reduces with this method of `Traced`, along one or more axes."""

    def operator(x: Any, axes: Any = None, keepdims: int = 1, **_: Any) -> Any:
        # Behind a further axis of 1, no axis is taken for that of the frames.
        x = x.reshape(1, *x.shape)
        chosen = range(1, x.ndim) if axes is None else [1 + n % (x.ndim - 1) for n in axes]
        for axis in sorted(chosen, reverse=True):
            x = getattr(x, method)(axis=axis, keepdims=bool(keepdims))
        return x.reshape(x.shape[1:])

    return operator


def _tree_classifier(x: Traced, **given: Any) -> list[Any]:
    """Return the label, which nothing reads, and the probabilities of a TreeEnsembleClassifier."""
    count = len(given.get("classlabels_int64s") or given["classlabels_strings"])
    transform = given.get("post_transform", b"NONE").decode()
    if transform not in ("NONE", "LOGISTIC", "SOFTMAX"):
        raise UnsupportedLearner(f"they lack the trees' transform {transform}")
    # With two classes, the trees may give one number, which is the second class's.
    one_number = count == 2 and len(set(given["class_ids"])) == 1
    scores = _trees(x, _forest(given, 1 if one_number else count))
    scores = scores + np.array(given.get("base_values", [0]))[: scores.shape[1]]
    scores = {"LOGISTIC": _sigmoid, "SOFTMAX": _softmax}.get(transform, lambda x: x)(scores)
    return [None, np.hstack([1 - scores, scores]) if one_number else scores]


def _trees(x: Traced, forest: Forest) -> Any:
    """Return the sum of the leaves [1, outputs] that a forest reaches for `x`."""
    circuit = x.circuit
    whole = circuit.cell("Trees", tuple(map(circuit.number, x.cells.ravel().tolist())), forest)
    outputs = range(forest.leaves.shape[1])
    return Traced(circuit, [[circuit.cell("Column", (whole,), column) for column in outputs]])


def _forest(given: dict[str, Any], outputs: int) -> Forest:
    """Convert the attributes of a TreeEnsembleClassifier."""
    modes = np.array(given["nodes_modes"])
    if others := set(modes.astype(str).tolist()) - {"LEAF", "BRANCH_LEQ"}:
        raise UnsupportedLearner(f"its trees have branches of the kind {listing(sorted(others))}")
    is_branch = modes != b"LEAF"
    if (branches := int(is_branch.sum())) > MOST_BRANCHES:
        raise UnsupportedLearner(
            f"its trees have {branches:,} branches, and the limit is {MOST_BRANCHES:,}"
        )
    nodes = np.where(is_branch, is_branch.cumsum() - 1, -(~is_branch).cumsum())
    trees = np.array(given["nodes_treeids"])
    keys = trees * len(trees) + given["nodes_nodeids"]
    order = keys.argsort()

    def node_of(tree: Any, number: Any) -> np.ndarray:
        return nodes[order[keys.searchsorted(np.multiply(tree, len(trees)) + number, sorter=order)]]

    leaves = np.zeros((len(nodes) - branches, outputs))
    rows = -1 - node_of(given["class_treeids"], given["class_nodeids"])
    np.add.at(leaves, (rows, np.array(given["class_ids"]) % outputs), given["class_weights"])
    below, above = (
        node_of(trees[is_branch], np.array(given[f"nodes_{side}nodeids"])[is_branch])
        for side in ("true", "false")
    )
    # The project rounds features to 32 bits first, so all that rounds to a threshold is below it.
    thresholds = np.array(given["nodes_values"], np.float32)[is_branch]
    halfway = (thresholds.astype(float) + np.nextafter(thresholds, np.float32(np.inf))) / 2
    roots = nodes[np.unique(trees, return_index=True)[1]]
    columns = np.array(given["nodes_featureids"])[is_branch]
    return Forest(roots, columns, np.nan_to_num(halfway), below, above, leaves)


_OPERATORS: dict[str, Callable[..., Any]] = {
    "Abs": np.abs,
    "Add": np.add,
    "BatchNormalization": _batch_normalisation,
    "Cast": _cast,
    "Clip": lambda x, low=None, high=None: np.clip(x, low, high),
    "Div": np.divide,
    "Elu": lambda x, alpha=1.0: np.where(x > 0, x, alpha * (np.exp(np.minimum(x, 0)) - 1)),
    "Exp": np.exp,
    "Gemm": _gemm,
    "LeakyRelu": lambda x, alpha=0.01: np.where(x > 0, x, alpha * x),
    "Log": np.log,
    "MatMul": _matmul,
    "Max": lambda *inputs: reduce(np.maximum, inputs),
    "Min": lambda *inputs: reduce(np.minimum, inputs),
    "Mul": np.multiply,
    "Neg": np.negative,
    "Pow": np.power,
    "ReduceMax": _reduction("max"),
    "ReduceMean": _reduction("mean"),
    "ReduceSum": _reduction("sum"),
    "Relu": lambda x: np.maximum(x, 0),
    "Sigmoid": _sigmoid,
    "Softmax": _softmax,
    "Sqrt": np.sqrt,
    "Sub": np.subtract,
    "Sum": lambda *inputs: reduce(np.add, inputs),
    "Tanh": np.tanh,
    "TreeEnsembleClassifier": _tree_classifier,
}
