"""Writes a `Circuit` as an ONNX graph of few operators.

A runtime spends far longer starting an operator than on a frame's few numbers. So all the cells
that are ready for the same operator go through it together, whichever features they belong to.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import compose, helper, numpy_helper

from workbench.features.circuit import Circuit

OPSET, ML_OPSET = 15, 3
ML_DOMAIN = "ai.onnx.ml"
_IR_VERSION = 8
_SMALL_MATRIX = 64
"""Matrices of up to this many numbers share one MatMul, as blocks on a larger one's diagonal."""
_WHOLE_OPERATORS = ("Graph", "Trees")


def to_onnx(
    circuit: Circuit, inputs: Mapping[str, int], outputs: Mapping[str, Sequence[int]]
) -> onnx.ModelProto:
    """Return an ONNX model that computes the circuit's `outputs`.

    `inputs` gives the width of each input tensor, and `outputs` the cells of each output tensor.
    All the tensors are float32 [1, n].
    """
    outputs = {name: [circuit.number(int(n)) for n in cells] for name, cells in outputs.items()}
    needed = circuit.needed([index for cells in outputs.values() for index in cells])
    writer = _GraphWriter(circuit, inputs)
    for batch in batches_of(circuit, needed):
        writer.run(batch)
    for name, cells in outputs.items():
        writer.output(name, cells)

    def declared(name: str, width: int) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, (1, width))

    graph = helper.make_graph(
        writer.nodes,
        "step",
        [declared(*tensor) for tensor in inputs.items()],
        [declared(name, len(cells)) for name, cells in outputs.items()],
        [*writer.constants.values(), *writer.inlined_constants],
    )
    opsets = [helper.make_opsetid("", OPSET)]
    if any(node.domain == ML_DOMAIN for node in writer.nodes):
        opsets.append(helper.make_opsetid(ML_DOMAIN, ML_OPSET))
    return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)


def batches_of(circuit: Circuit, needed: list[int]) -> list[list[int]]:
    """Group the `needed` cells into batches that share an operator, in the order to run them.

    Of the cells that are ready, the one with the longest path to an output picks the next operator.
    """
    cells, users = circuit.cells, defaultdict(list)
    for index in needed:
        for source in set(cells[index].inputs):
            users[source].append(index)
    depth: dict[int, int] = {}
    for index in reversed(needed):
        onward = max((depth[user] for user in users[index]), default=0)
        depth[index] = onward + (cells[index].operator != "Column")

    waiting = {index: len(set(cells[index].inputs)) for index in needed}
    ready: dict[Any, list[int]] = defaultdict(list)

    def release(index: int) -> None:
        """Mark a cell as computed, and queue the cells that were waiting only for it."""
        for user in users[index]:
            waiting[user] -= 1
            operator, _, detail = cells[user]
            if operator == "Column":
                release(user)
            elif not waiting[user]:
                alone = operator == "MatMul" and circuit.matrices[detail].size > _SMALL_MATRIX
                ready[user if alone or operator in _WHOLE_OPERATORS else operator].append(user)

    def urgency(kind: Any) -> tuple[int, int]:
        return max(depth[index] for index in ready[kind]), len(ready[kind])

    for index in needed:
        if not cells[index].inputs:
            release(index)
    batches = []
    while ready:
        batches.append(ready.pop(max(ready, key=urgency)))
        for index in batches[-1]:
            release(index)
    return batches


class _GraphWriter:
    """Builds the ONNX nodes, and tracks which column of which tensor holds each cell."""

    def __init__(self, circuit: Circuit, inputs: Mapping[str, int]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[tuple[Any, ...], onnx.TensorProto] = {}
        self.inlined_constants: list[onnx.TensorProto] = []
        self._circuit = circuit
        self._widths = dict(inputs)
        self._locations: dict[int, tuple[str, int]] = {}

    def run(self, batch: list[int]) -> None:
        """Add one node that computes all the cells in `batch`."""
        # Cells in the order of their inputs may need no Gather.
        batch = sorted(batch, key=lambda n: self._location(self._circuit.cells[n].inputs[0]))
        cells = [self._circuit.cells[index] for index in batch]
        operator, widths = cells[0].operator, [1] * len(batch)
        if operator == "Graph":
            [row] = self._operands([cells[0].inputs])
            self._locations[batch[0]] = self._inline(row, *cells[0].detail), 0
            return
        if operator == "MatMul":
            from scipy.linalg import block_diag

            blocks = [self._circuit.matrices[cell.detail] for cell in cells]
            widths = [block.shape[1] for block in blocks]
            [row] = self._operands([[n for cell in cells for n in cell.inputs]])
            operands = [row, self._constant(block_diag(*blocks))]
        else:
            columns = list(zip(*(cell.inputs for cell in cells), strict=True))
            # Booleans and numbers cannot share a tensor.
            booleans = int(operator == "Where")
            operands = self._operands(columns[:booleans]) + self._operands(columns[booleans:])
        name = self._node(operator, operands, sum(widths))
        for index, first in zip(batch, np.cumsum([0, *widths]), strict=False):
            self._locations[index] = name, int(first)

    def output(self, name: str, cells: Sequence[int]) -> None:
        """Add an output tensor that holds `cells`."""
        self.nodes.append(helper.make_node("Identity", self._operands([cells]), [name]))

    def _inline(self, row: str, model: bytes, width: int) -> str:
        """Add the nodes of a whole ONNX model that takes `row`, and return its output's name."""
        loaded = onnx.load_model_from_string(model)
        graph = compose.add_prefix_graph(loaded.graph, f"g{len(self.nodes)}_", inplace=True)
        self.nodes += [helper.make_node("Identity", [row], [graph.input[0].name]), *graph.node]
        self.inlined_constants += graph.initializer
        self._widths[graph.output[0].name] = width
        return str(graph.output[0].name)

    def _operands(self, wanted: Sequence[Sequence[int]]) -> list[str]:
        """Return a tensor's name for each list of cells. Scattered cells share one Concat node."""
        locations = [self._locations_of(cells) for cells in wanted]
        sources = [list(dict.fromkeys(name for name, _ in own)) for own in locations]
        scattered = list(dict.fromkeys(name for own in sources if len(own) > 1 for name in own))
        widths = [self._widths[name] for name in scattered]
        starts = dict(zip(scattered, np.cumsum([0, *widths]).tolist(), strict=False))
        joined = self._node("Concat", scattered, sum(widths), axis=1) if scattered else ""
        return [
            self._gather(joined, [starts[name] + column for name, column in own])
            if len(names) > 1
            else self._gather(names[0], [column for _, column in own])
            for own, names in zip(locations, sources, strict=True)
        ]

    def _locations_of(self, indices: Sequence[int]) -> list[tuple[str, int]]:
        """Return the tensor and column of each cell, putting the constants in one new tensor."""
        values = [value for value in map(self._circuit.value, indices) if value is not None]
        constant = self._constant(np.array([values], dtype=np.float32)) if values else ""
        columns = iter(range(len(values)))
        return [at if at[0] else (constant, next(columns)) for at in map(self._location, indices)]

    def _location(self, index: int) -> tuple[str, int]:
        """Return the tensor and column that hold a cell. A constant's tensor name is empty."""
        operator, inputs, detail = self._circuit.cells[index]
        if operator == "Column":
            name, first = self._locations[inputs[0]]
            return name, first + detail
        return detail if operator == "Input" else self._locations.get(index, ("", 0))

    def _gather(self, name: str, columns: list[int]) -> str:
        """Return the name of a tensor that holds these columns of the tensor `name`."""
        if columns == list(range(self._widths[name])):
            return name
        # onnxruntime's Gather copies each number by itself, and takes several times as long.
        indices = self._constant(np.array([columns], dtype=np.int32))
        return self._node("GatherElements", [name, indices], len(columns), axis=1)

    def _node(self, operator: str, inputs: list[str], width: int, **options: Any) -> str:
        """Add a node whose result is [1, width], and return the name of that result."""
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **options))
        self._widths[name] = width
        return name

    def _constant(self, value: np.ndarray) -> str:
        """Return the name of a constant tensor with this value, adding it if it is new."""
        key = (value.dtype.str, value.shape, value.tobytes())
        if key not in self.constants:
            self.constants[key] = numpy_helper.from_array(value, f"c{len(self.constants)}")
            self._widths[self.constants[key].name] = value.shape[-1]
        return self.constants[key].name
