"""Compiles a `Circuit` to the program that the runtimes interpret.

docs/reference/runtimes.md describes the program.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.features.circuit import Circuit
from workbench.features.onnx_graph import batches_of
from workbench.features.onnx_step import TracedMemory
from workbench.features.tracing import Traced
from workbench.games.forest import Forest
from workbench.games.learner_graph import expand_graph

Step = dict[str, Any]


class ProgramCircuit(Circuit):
    """A circuit for a runtime, in which a learner's ONNX graph becomes ordinary cells."""

    def graph(self, row: list[int], model: bytes, width: int) -> list[int]:
        """Return the cells of the `width` numbers that an ONNX model gives for `row`."""
        return list(expand_graph(model, Traced(self, [row])).cells.ravel().tolist())


def delayed(values: Any, frames: int) -> Any:
    """Return traced `values` as they were `frames` ago, which is 0 before the start.

    Unlike a chain of `Memory.previous`, this costs the same however long the delay is.
    """
    circuit = values.circuit
    cells = [circuit.cell("Delay", (circuit.number(int(n)),), frames) for n in values.cells.flat]
    return Traced(circuit, np.reshape(cells, values.shape))


class Program:
    """The steps that compute a circuit's `outputs` and its next state.

    The registers hold the `inputs`, the state, the constants, and then each step's results.

    Args:
        circuit: The circuit, whose inputs are `poses` and `state_in`.
        inputs: The width of `poses`.
        memory: The memory that the circuit was traced with.
        outputs: The traced arrays that a runtime reads.
    """

    def __init__(
        self, circuit: Circuit, inputs: int, memory: TracedMemory, outputs: Sequence[Any]
    ) -> None:
        self._circuit, self._inputs = circuit, inputs
        state = [int(n) for part in memory.next for n in part.cells.flat]
        needed = circuit.needed([*state, *(int(n) for part in outputs for n in part.cells.flat)])
        constants = [n for n in needed if circuit.cells[n].operator == "Constant"]
        self._constants = [_finite(circuit.cells[n].detail) for n in constants]
        self._first_register = {"poses": 0, "state_in": inputs}
        self._registers = {n: inputs + memory.size + k for k, n in enumerate(constants)}
        self._size = inputs + memory.size + len(constants)
        self._steps: list[Step] = []
        for batch in batches_of(circuit, needed):
            self._add_batch(batch)
        self._next_state = self._registers_of(state)

    def registers(self, output: Any) -> list[int]:
        """Return the register of each number of one of the `outputs`."""
        return self._registers_of(output.cells.ravel().tolist())

    def as_json(self) -> dict[str, Any]:
        """Return the program as the model file holds it."""
        return {
            "registers": self._size,
            "inputs": self._inputs,
            "next_state": self._next_state,
            "constants": self._constants,
            "steps": self._steps,
        }

    def _add_batch(self, batch: list[int]) -> None:
        """Add the steps for some cells that share an operator and do not depend on one another."""
        cells = self._circuit.cells
        # A runtime's comparisons give 1 or 0 already.
        batch = [n for n in batch if not self._circuit.is_flag(n)]
        if not batch:
            return
        operator = cells[batch[0]].operator
        if operator in ("MatMul", "Delay", "Trees"):
            for index in batch:
                self._add_step([index], self._whole_step(index))
            return
        operands = zip(*(cells[n].inputs for n in batch), strict=True)
        step = dict(zip("abc", map(self._registers_of, operands), strict=False))
        self._add_step(batch, {"op": operator, "count": len(batch), **step})

    def _whole_step(self, index: int) -> Step:
        """Return the step for a cell that cannot share one."""
        operator, inputs, detail = self._circuit.cells[index]
        a = self._registers_of(inputs)
        if operator == "Delay":
            return {"op": operator, "count": 1, "a": a, "frames": detail}
        if operator == "MatMul":
            matrix = self._circuit.matrices[detail]
            weights = _short_floats(matrix.T)
            return {"op": operator, "count": matrix.shape[1], "a": a, "numbers": weights}
        forest: Forest = detail
        return {
            "op": operator,
            "count": forest.leaves.shape[1],
            "a": np.array(a)[forest.columns].tolist(),
            "b": forest.below.tolist(),
            "c": forest.above.tolist(),
            "numbers": forest.thresholds.tolist(),
            "roots": forest.roots.tolist(),
            "leaves": _short_floats(forest.leaves),
        }

    def _add_step(self, cells: list[int], step: Step) -> None:
        self._registers.update((n, self._size + k) for k, n in enumerate(cells))
        self._size += step["count"]
        self._steps.append(step)

    def _registers_of(self, cells: Sequence[int]) -> list[int]:
        return [self._register(index) for index in cells]

    def _register(self, index: int) -> int:
        operator, inputs, detail = self._circuit.cells[index]
        if operator == "Input":
            return int(self._first_register[detail[0]] + detail[1])
        if operator == "Column":
            return int(self._registers[inputs[0]] + detail)
        if self._circuit.is_flag(index):
            return self._register(inputs[0])
        return self._registers[index]


def _finite(number: float) -> float:
    """Return a constant that JSON can hold, in which infinity is a very large number."""
    return float(np.nan_to_num(number, posinf=1e300, neginf=-1e300))


def _short_floats(values: np.ndarray) -> list[float]:
    """Return 32-bit numbers as a flat list that JSON writes in few digits."""
    return [float(text) for text in values.astype(np.float32).ravel().astype(str)]
