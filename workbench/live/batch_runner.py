"""Runs an exported graph for several people at once, in NumPy.

An exported file takes one person, and two thirds of its nodes only rearrange columns. Here those
nodes are followed once, on loading, and each of the others becomes one call for the whole batch.
"""

import threading
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import onnx
from onnx import numpy_helper

from workbench.features.tracing import FUNCTIONS

_PEOPLE = 8
"""Every batch has room for this many, so a person's answer never depends on who else is there."""


class NotBatchable(Exception):
    """A graph has nodes that only onnxruntime can run, as a user's own classifier may."""


class BatchRunner:
    """A graph from `features.onnx_graph.to_onnx`, as calls on one table of [numbers, people].

    Raises:
        NotBatchable: The graph has another kind of node or tensor.
    """

    def __init__(self, graph: bytes) -> None:
        loaded = onnx.load_model_from_string(graph).graph
        self._constants = {tensor.name: tensor for tensor in loaded.initializer}
        self._rows: dict[str, np.ndarray] = {}
        self._initial: list[float] = []
        for tensor in loaded.input:
            self._add_rows(tensor.name, [0.0] * tensor.type.tensor_type.shape.dim[-1].dim_value)
        steps = [step for node in loaded.node if (step := self._follow(node))]
        self._outputs = [self._rows_of(tensor.name) for tensor in loaded.output]
        self._table = np.array(self._initial, np.float32)[:, None].repeat(_PEOPLE, axis=1)
        self._poses, self._states = self._view("poses"), self._view("state_in")
        most = max((sum(map(len, operands)) for _, operands, _ in steps), default=0)
        self._gathered = np.zeros((most, _PEOPLE), np.float32)
        self._calls = [call for step in steps for call in self._calls_for(*step)]
        self._lock = threading.Lock()

    def __call__(self, poses: np.ndarray, states: np.ndarray) -> list[np.ndarray]:
        """Return each output as [people, n], for `poses` and `states` with a row for each."""
        batches = []
        with self._lock, np.errstate(all="ignore"):
            for first in range(0, len(poses), _PEOPLE):
                count = min(len(poses) - first, _PEOPLE)
                self._poses[:, :count] = poses[first : first + count].T
                self._states[:, :count] = states[first : first + count].T
                for call in self._calls:
                    call()
                batches.append([self._table.take(rows, 0)[:, :count].T for rows in self._outputs])
        return [np.concatenate(parts) for parts in zip(*batches, strict=True)]

    def _follow(self, node: onnx.NodeProto) -> tuple[Callable, list[np.ndarray], str] | None:
        """Find rows for a node's result. If it computes, return its function, operands and name."""
        operator, inputs, name = node.op_type, list(node.input), node.output[0]
        by_column = [option.i for option in node.attribute] == [1]
        if operator == "Identity" or (operator == "Concat" and by_column):
            self._rows[name] = np.concatenate([self._rows_of(one) for one in inputs])
            return None
        if operator == "GatherElements" and by_column:
            self._rows[name] = self._rows_of(inputs[0])[self._matrix(inputs[1])[0]]
            return None
        if operator == "MatMul":
            matrix = np.ascontiguousarray(self._matrix(inputs[1]).T)
            self._add_rows(name, [0.0] * len(matrix))
            return matrix.dot, [self._rows_of(inputs[0])], name
        function = None if operator == "Where" else FUNCTIONS.get(operator)
        if operator != "Where" and (function is None or function.nin != len(inputs)):
            raise NotBatchable(operator)
        operands = np.broadcast_arrays(*map(self._rows_of, inputs))
        self._add_rows(name, [0.0] * len(operands[0]))
        return function or _where, list(operands), name

    def _calls_for(
        self, function: Callable, operands: list[np.ndarray], name: str
    ) -> list[Callable[[], object]]:
        """Return the calls that gather any scattered `operands`, and then compute a tensor."""
        arguments = []
        scattered: list[int] = []
        for rows in operands:
            if (np.diff(rows) == 1).all():
                arguments.append(self._table[rows[0] : rows[-1] + 1])
            else:
                arguments.append(self._gathered[len(scattered) : len(scattered) + len(rows)])
                scattered += rows.tolist()
        compute = partial(function, *arguments, out=self._view(name))
        if not scattered:
            return [compute]
        # In its default mode, `take` would copy everything twice.
        into = self._gathered[: len(scattered)]
        return [partial(self._table.take, np.array(scattered), 0, into, "clip"), compute]

    def _add_rows(self, name: str, values: Sequence[float]) -> None:
        """Give a tensor rows of its own in the table, which start with `values`."""
        self._rows[name] = len(self._initial) + np.arange(len(values))
        self._initial += values

    def _rows_of(self, name: str) -> np.ndarray:
        """Return the table's row for each of a tensor's numbers."""
        if name not in self._rows:
            constant = self._matrix(name)
            if len(constant) != 1 or constant.dtype != np.float32:
                raise NotBatchable(name)
            self._add_rows(name, constant[0].tolist())
        return self._rows[name]

    def _view(self, name: str) -> np.ndarray:
        """Return the part of the table that holds a tensor with rows of its own."""
        return self._table[self._rows[name][0] : self._rows[name][-1] + 1]

    def _matrix(self, name: str) -> np.ndarray:
        """Return a constant with two dimensions, which is not empty and is in the file itself."""
        tensor = self._constants.get(name)
        if tensor is None or len(tensor.dims) != 2 or 0 in tensor.dims or tensor.data_location:
            raise NotBatchable(name)
        return np.asarray(numpy_helper.to_array(tensor))


def _where(condition: np.ndarray, yes: np.ndarray, no: np.ndarray, out: np.ndarray) -> None:
    """Do what `np.where` does, but into `out`."""
    out[:] = np.where(condition, yes, no)
