"""Writes a `Circuit` as an ONNX graph of few operators.

A runtime spends far longer starting an operator than on a frame's few numbers. So all the cells
that are ready for the same operator go through it together, whichever features they belong to.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from workbench.features.circuit import Circuit

OPSET = 15
_IR_VERSION = 8
_SMALL_MATRIX = 64
"""Matrices of up to this many numbers share a product, as blocks along its diagonal."""


def packed(
    circuit: Circuit, inputs: Mapping[str, int], outputs: Mapping[str, Sequence[int]]
) -> onnx.ModelProto:
    """`inputs` has each tensor's width, and `outputs` each one's cells. All are float32 [1, n]."""
    outputs = {name: [circuit.number(int(n)) for n in cells] for name, cells in outputs.items()}
    needed = circuit.needed([place for cells in outputs.values() for place in cells])
    writer = _Writer(circuit, inputs)
    for batch in _batches(circuit, needed):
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
        list(writer.constants.values()),
    )
    opsets = [helper.make_opsetid("", OPSET)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)


def _batches(circuit: Circuit, needed: list[int]) -> list[list[int]]:
    """In the order to run them. The cell with the longest way to go chooses the next operator."""
    cells, users = circuit.cells, defaultdict(list)
    for place in needed:
        for source in set(cells[place].inputs):
            users[source].append(place)
    way: dict[int, int] = {}
    for place in reversed(needed):
        way[place] = (cells[place].operator != "Column") + max(
            map(way.__getitem__, users[place]), default=0
        )

    waiting = {place: len(set(cells[place].inputs)) for place in needed}
    ready: dict[Any, list[int]] = defaultdict(list)

    def done(place: int) -> None:
        for user in users[place]:
            waiting[user] -= 1
            operator, _, detail = cells[user]
            if operator == "Column":
                done(user)
            elif not waiting[user]:
                alone = operator == "MatMul" and circuit.matrices[detail].size > _SMALL_MATRIX
                ready[user if alone else operator].append(user)

    def urgency(kind: Any) -> tuple[int, int]:
        return max(way[place] for place in ready[kind]), len(ready[kind])

    for place in needed:
        if not cells[place].inputs:
            done(place)
    batches = []
    while ready:
        batches.append(ready.pop(max(ready, key=urgency)))
        for place in batches[-1]:
            done(place)
    return batches


class _Writer:
    def __init__(self, circuit: Circuit, inputs: Mapping[str, int]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[tuple[Any, ...], onnx.TensorProto] = {}
        self._circuit = circuit
        self._widths = dict(inputs)
        self._homes: dict[int, tuple[str, int]] = {}

    def run(self, batch: list[int]) -> None:
        # In the order of their inputs, which may then need no Gather.
        batch = sorted(batch, key=lambda n: self._home(self._circuit.cells[n].inputs[0]))
        cells = [self._circuit.cells[place] for place in batch]
        operator, widths = cells[0].operator, [1] * len(batch)
        if operator == "MatMul":
            from scipy.linalg import block_diag

            blocks = [self._circuit.matrices[cell.detail] for cell in cells]
            widths = [block.shape[1] for block in blocks]
            [row] = self._operands([[n for cell in cells for n in cell.inputs]])
            operands = [row, self._constant(block_diag(*blocks))]
        else:
            columns = list(zip(*(cell.inputs for cell in cells), strict=True))
            # Truths and numbers cannot share a tensor.
            truths = int(operator == "Where")
            operands = self._operands(columns[:truths]) + self._operands(columns[truths:])
        name = self._node(operator, operands, sum(widths))
        for place, first in zip(batch, np.cumsum([0, *widths]), strict=False):
            self._homes[place] = name, int(first)

    def output(self, name: str, cells: Sequence[int]) -> None:
        self.nodes.append(helper.make_node("Identity", self._operands([cells]), [name]))

    def _operands(self, wanted: Sequence[Sequence[int]]) -> list[str]:
        """A tensor for each list of cells. Those that are scattered share one Concat."""
        homes = [self._homes_of(cells) for cells in wanted]
        sources = [list(dict.fromkeys(name for name, _ in own)) for own in homes]
        scattered = list(dict.fromkeys(name for own in sources if len(own) > 1 for name in own))
        widths = [self._widths[name] for name in scattered]
        starts = dict(zip(scattered, np.cumsum([0, *widths]).tolist(), strict=False))
        joined = self._node("Concat", scattered, sum(widths), axis=1) if scattered else ""
        return [
            self._gathered(joined, [starts[name] + column for name, column in own])
            if len(names) > 1
            else self._gathered(names[0], [column for _, column in own])
            for own, names in zip(homes, sources, strict=True)
        ]

    def _homes_of(self, places: Sequence[int]) -> list[tuple[str, int]]:
        values = [value for value in map(self._circuit.value, places) if value is not None]
        constant = self._constant(np.array([values], dtype=np.float32)) if values else ""
        columns = iter(range(len(values)))
        return [home if home[0] else (constant, next(columns)) for home in map(self._home, places)]

    def _home(self, place: int) -> tuple[str, int]:
        """The tensor and the column that hold a cell. A constant has none yet."""
        operator, inputs, detail = self._circuit.cells[place]
        if operator == "Column":
            name, first = self._homes[inputs[0]]
            return name, first + detail
        return detail if operator == "Input" else self._homes.get(place, ("", 0))

    def _gathered(self, name: str, columns: list[int]) -> str:
        if columns == list(range(self._widths[name])):
            return name
        # onnxruntime's Gather copies each number by itself, and takes several times as long.
        indices = self._constant(np.array([columns], dtype=np.int32))
        return self._node("GatherElements", [name, indices], len(columns), axis=1)

    def _node(self, operator: str, inputs: list[str], width: int, **options: Any) -> str:
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **options))
        self._widths[name] = width
        return name

    def _constant(self, value: np.ndarray) -> str:
        key = (value.dtype.str, value.shape, value.tobytes())
        if key not in self.constants:
            self.constants[key] = numpy_helper.from_array(value, f"c{len(self.constants)}")
            self._widths[self.constants[key].name] = value.shape[-1]
        return str(self.constants[key].name)
