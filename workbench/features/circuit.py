"""Records one frame's arithmetic as a graph of cells, each of which is a single number."""

from typing import Any, NamedTuple

import numpy as np

COMPARISONS = ("Greater", "GreaterOrEqual")
_BOOLEAN_OPERATORS = {"Add": "Max", "Max": "Max", "Mul": "Min", "Min": "Min"}
"""What each operator does to two booleans in NumPy, where True + True is True."""


class Cell(NamedTuple):
    """One operation in a `Circuit`.

    Attributes:
        operator: The name of an ONNX operator, or `Input`, `Constant`, `Graph`, `Column` or
            `Fault`. A game's program also has `Delay` and `Trees`.
        inputs: The indices of the cells that it takes.
        detail: For `Input`, a tensor's name and column. For `Constant`, its value. For `MatMul`,
            the index of its matrix. For `Graph`, a whole ONNX model's bytes and its output's width.
            For `Column`, which column it takes of the `MatMul` or `Graph` that is its input. For
            `Fault`, why the number cannot be computed in ONNX.
    """

    operator: str
    inputs: tuple[int, ...] = ()
    detail: Any = None


class Circuit:
    """A list of cells, which refer to earlier cells by index. Identical cells are stored once."""

    def __init__(self) -> None:
        self.cells: list[Cell] = []
        self.matrices: list[np.ndarray] = []
        self._indices: dict[Cell, int] = {}

    def cell(self, operator: str, inputs: tuple[int, ...] = (), detail: Any = None) -> int:
        """Return the index of this cell, adding it if it is new."""
        cell = Cell(operator, inputs, detail)
        if cell not in self._indices:
            self._indices[cell] = len(self.cells)
            self.cells.append(cell)
        return self._indices[cell]

    def constant(self, value: float) -> int:
        """Return the index of a cell that holds `value`."""
        return self.cell("Constant", (), float(value))

    def value(self, index: int) -> float | None:
        """Return the value of a constant cell, or None for any other cell."""
        operator, _, detail = self.cells[index]
        return detail if operator == "Constant" else None

    def apply(self, operator: str, *inputs: int) -> int:
        """Return the index of a cell that applies `operator` to the cells `inputs`.

        Booleans and numbers are converted as NumPy would, and arithmetic with no effect is left
        out.
        """
        if operator == "Where":
            if (known := self.value(inputs[0])) is not None:
                return inputs[1 if known else 2]
            return self.cell(operator, (self._as_boolean(inputs[0]), *map(self.number, inputs[1:])))
        if operator in _BOOLEAN_OPERATORS and all(map(self.is_boolean, inputs)):
            both = self.apply(_BOOLEAN_OPERATORS[operator], *map(self.number, inputs))
            return self.cell("Greater", (both, self.constant(0.5)))
        inputs = tuple(map(self.number, inputs))
        last = self.value(inputs[-1])
        if operator in ("Add", "Mul") and last is None and self.value(inputs[0]) is not None:
            return self.apply(operator, *inputs[::-1])
        if (known := self._simplified(operator, inputs)) is not None:
            return known
        if last is not None:
            if operator == "Sub":
                return self.apply("Add", inputs[0], self.constant(-last))
            if operator == "Div" and last:
                return self.apply("Mul", inputs[0], self.constant(1 / last))
            if (operator, last) in (("Add", 0), ("Mul", 1)):
                return inputs[0]
            if (operator, last) == ("Mul", 0):
                return inputs[1]
        return self.cell(operator, inputs)

    def product(self, row: list[int], matrix: np.ndarray) -> list[int]:
        """Return the cells of `row @ matrix`, leaving out terms that are always zero."""
        used = [n for n in np.flatnonzero(matrix.any(axis=1)) if self.value(row[n]) != 0]
        if not used:
            return [self.constant(0)] * matrix.shape[1]
        matrix = matrix[used].astype(np.float32)
        same = (n for n, other in enumerate(self.matrices) if np.array_equal(other, matrix))
        if (index := next(same, len(self.matrices))) == len(self.matrices):
            self.matrices.append(matrix)
        matmul = self.cell("MatMul", tuple(self.number(row[n]) for n in used), index)
        return self.columns(matmul, matrix.shape[1])

    def graph(self, row: list[int], model: bytes, width: int) -> list[int]:
        """Return the cells of the `width` numbers that an ONNX model gives for `row`."""
        whole = self.cell("Graph", tuple(map(self.number, row)), (model, width))
        return self.columns(whole, width)

    def columns(self, whole: int, width: int) -> list[int]:
        """Return a cell for each of the `width` numbers that the cell `whole` gives."""
        return [self.cell("Column", (whole,), column) for column in range(width)]

    def is_boolean(self, index: int) -> bool:
        """Return whether a cell holds the result of a comparison."""
        return self.cells[index].operator in COMPARISONS

    def is_flag(self, index: int) -> bool:
        """Return whether a cell only turns a boolean into 1 or 0."""
        operator, inputs, _ = self.cells[index]
        return operator == "Where" and [*map(self.value, inputs[1:])] == [1, 0]

    def number(self, index: int) -> int:
        """Return a cell as a number. A boolean becomes 1 or 0."""
        if not self.is_boolean(index):
            return index
        return self.cell("Where", (index, self.constant(1), self.constant(0)))

    def needed(self, outputs: list[int]) -> list[int]:
        """Return the sorted indices of `outputs` and of every cell that they depend on."""
        needed = set(outputs)
        for index in range(max(outputs, default=-1), -1, -1):
            if index in needed:
                needed.update(self.cells[index].inputs)
        return sorted(needed)

    def _simplified(self, operator: str, inputs: tuple[int, ...]) -> int | None:
        """Return a simpler cell with the same result, or None if there is none.

        A square root is never negative, and a boolean that became 1 or 0 can be used as it was.
        """
        first, last = self.cells[inputs[0]], self.cells[inputs[-1]]
        if operator == "Abs" and first.operator == "Sqrt":
            return inputs[0]
        if operator == "Greater" and self.value(inputs[0]) == 0 and last.operator == "Sqrt":
            return self.constant(0)
        if operator == "Greater" and self.is_flag(inputs[0]) and self.value(inputs[1]) == 0.5:
            return first.inputs[0]
        return None

    def _as_boolean(self, index: int) -> int:
        """Return a cell as a boolean. A number is true unless it is 0."""
        if self.is_boolean(index):
            return index
        return self.cell("Greater", (self.cell("Abs", (index,)), self.constant(0)))
