"""`Traced`, a stand-in for an array that records in a `Circuit` whatever NumPy does with it."""

from collections.abc import Callable
from functools import reduce
from typing import Any, Self

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from workbench.errors import InputError
from workbench.features.circuit import Circuit

_OPERATORS: dict[Any, str] = {
    np.add: "Add", np.subtract: "Sub", np.multiply: "Mul", np.divide: "Div", np.power: "Pow",
    np.absolute: "Abs", np.sqrt: "Sqrt", np.exp: "Exp", np.log: "Log", np.tanh: "Tanh",
    np.sin: "Sin", np.cos: "Cos", np.arctan: "Atan", np.maximum: "Max", np.minimum: "Min",
    np.greater: "Greater", np.greater_equal: "GreaterOrEqual", np.where: "Where",
}  # fmt: skip
FUNCTIONS = {name: function for function, name in _OPERATORS.items()}
"""The NumPy function for each elementwise operator of a circuit."""
_REARRANGING = (np.hstack, np.concatenate, np.column_stack, np.stack)


class NotExportable(InputError):
    """Raised when a feature or recipe uses an operation that cannot be exported to ONNX."""


class UnsupportedLearner(NotExportable):
    """Raised for a learner that a game's runtime cannot run, with a phrase that says why."""


class Traced(NDArrayOperatorsMixin):
    """An array of one frame whose elements are cells of a circuit.

    An operation that cannot be exported gives a `Fault` cell instead of raising, so that the
    features which depend on it can be named.

    Attributes:
        circuit: The circuit that records the arithmetic.
        cells: The index of each element's cell, in the shape of the real array.
    """

    dtype = np.dtype(np.float32)

    def __init__(self, circuit: Circuit, cells: Any) -> None:
        self.circuit = circuit
        self.cells = np.asarray(cells, dtype=np.intp)
        self.shape, self.ndim = self.cells.shape, self.cells.ndim

    @classmethod
    def input(cls, circuit: Circuit, name: str, first: int, count: int) -> Self:
        """Return `count` columns of the input tensor `name`, starting at `first`, as [1, count]."""
        columns = range(first, first + count)
        return cls(circuit, [[circuit.cell("Input", (), (name, n)) for n in columns]])

    @property
    def faults(self) -> list[str]:
        """The reasons why these elements cannot be exported, if there are any."""
        cells = (self.circuit.cells[n] for n in self.circuit.needed(self.cells.ravel().tolist()))
        return [cell.detail for cell in cells if cell.operator == "Fault"]

    @property
    def T(self) -> "Traced":
        """The transposed array."""
        return Traced(self.circuit, self.cells.T)

    def copy(self) -> "Traced":
        """Return a copy that in-place operations on this array do not change."""
        return Traced(self.circuit, self.cells.copy())

    def reshape(self, *shape: Any) -> "Traced":
        """Return the same elements in another shape."""
        return Traced(self.circuit, self.cells.reshape(*shape))

    def astype(self, kind: Any) -> "Traced":
        """Return the elements as numbers for a floating-point type, or a fault for any other."""
        if np.issubdtype(kind, np.floating):
            return self._as_numbers()
        return self._fault("it rounds to whole numbers", self.shape)

    def sum(self, axis: int | None = None, keepdims: bool = False) -> "Traced":
        """Return the sum along `axis`, which must not be the frames' axis."""
        return self._reduce(lambda x: x @ np.ones(x.shape[-1]), axis, keepdims)

    def mean(self, axis: int | None = None, keepdims: bool = False) -> "Traced":
        """Return the mean along `axis`, which must not be the frames' axis."""
        return self._reduce(lambda x: x @ np.full(x.shape[-1], 1 / x.shape[-1]), axis, keepdims)

    def max(self, axis: int | None = None, keepdims: bool = False) -> "Traced":
        """Return the maximum along `axis`, which must not be the frames' axis."""
        return self._reduce(lambda x: reduce(np.maximum, x._columns()), axis, keepdims)

    def min(self, axis: int | None = None, keepdims: bool = False) -> "Traced":
        """Return the minimum along `axis`, which must not be the frames' axis."""
        return self._reduce(lambda x: reduce(np.minimum, x._columns()), axis, keepdims)

    def through_graph(self, model: bytes, width: int) -> "Traced":
        """Return the output [1, width] of an ONNX model whose one input is this row."""
        return Traced(self.circuit, [self.circuit.graph(self.cells[0].tolist(), model, width)])

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, index: Any) -> "Traced":
        if not (isinstance(index, tuple) and index[0] in (slice(None), ...)):
            raise NotExportable("it picks frames; only columns can be picked, as in x[:, 1:2]")
        return Traced(self.circuit, self.cells[index])

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        function = ufunc if method == "__call__" else getattr(ufunc, method)
        return self._call(function, inputs, options)

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        if function in _REARRANGING:
            parts = [self._cells_of(part) for part in inputs[0]]
            joined = Traced(self.circuit, function(parts, *inputs[1:], **options))
            booleans = all(map(self.circuit.is_boolean, joined.cells.ravel().tolist()))
            return joined if booleans else joined._as_numbers()
        return self._call(function, inputs, options)

    def __array__(self, *args: Any, **options: Any) -> np.ndarray:
        raise NotExportable("it hands its numbers to a library other than NumPy")

    def __bool__(self) -> bool:
        raise NotExportable("it branches on a number; use numpy.where")

    def _call(self, function: Any, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """Record a call of a NumPy function, and return its traced result."""
        out = options.pop("out", None)
        if function in _COMPOSED:
            result = _COMPOSED[function](*inputs, **options)
        elif function is np.matmul and not isinstance(inputs[1], Traced):
            result = self._matmul(np.asarray(inputs[1]))
        elif function in _OPERATORS and not options:
            apply = np.frompyfunc(self.circuit.apply, 1 + len(inputs), 1)
            result = Traced(self.circuit, apply(_OPERATORS[function], *map(self._cells_of, inputs)))
        else:
            stand_ins = [np.ones(x.shape) if isinstance(x, Traced) else x for x in inputs]
            with np.errstate(all="ignore"):
                shape = np.shape(function(*stand_ins, **options))
            result = self._fault(f"it uses numpy.{function.__name__}", shape)
        if isinstance(out := out[0] if isinstance(out, tuple) else out, Traced):
            out.cells[...] = result.cells
        return result

    def _matmul(self, matrix: np.ndarray) -> "Traced":
        """Return this array multiplied by a constant matrix or vector."""
        rows = self.cells.reshape(-1, len(matrix)).tolist()
        cells = [self.circuit.product(row, matrix.reshape(len(matrix), -1)) for row in rows]
        return Traced(self.circuit, np.reshape(cells, self.shape[:-1] + matrix.shape[1:]))

    def _reduce(self, combine: Callable[[Any], Any], axis: int | None, keepdims: bool) -> "Traced":
        """Reduce along `axis` with `combine`, a function that reduces the last axis."""
        if axis is None or (axis % self.ndim == 0 and len(self) == 1):
            return self._fault("it sums up all frames at once", ())
        cells = combine(Traced(self.circuit, np.moveaxis(self.cells, axis, -1))).cells
        return Traced(self.circuit, np.expand_dims(cells, axis) if keepdims else cells)

    def _as_numbers(self) -> "Traced":
        return Traced(self.circuit, np.frompyfunc(self.circuit.number, 1, 1)(self.cells))

    def _columns(self) -> list["Traced"]:
        return [self[..., column] for column in range(self.shape[-1])]

    def _cells_of(self, value: Any) -> np.ndarray:
        """Return the cell indices of a traced array, or of new constants for a real one."""
        if isinstance(value, Traced):
            return value.cells
        return np.vectorize(self.circuit.constant, otypes=[np.intp])(np.asarray(value, dtype=float))

    def _fault(self, why: str, shape: tuple[int, ...]) -> "Traced":
        """Return an array of `shape` whose elements cannot be exported, for the reason `why`."""
        return Traced(self.circuit, np.full(shape, self.circuit.cell("Fault", (), why)))


def _arctan2(y: Any, x: Any) -> Any:
    """Return arctan2 by way of Atan, since ONNX has no Atan2.

    The tiny terms keep the quotient finite, and give 0 for two zeros.
    """
    angle = np.pi / 2 - np.arctan((x + 1e-18) / (np.abs(y) + 1e-25))
    return np.where(y < 0, -angle, angle)


def _clip(x: Any, low: Any, high: Any) -> Any:
    x = x if low is None else np.maximum(x, low)
    return x if high is None else np.minimum(x, high)


_COMPOSED: dict[Any, Callable[..., Any]] = {
    np.negative: lambda x: x * -1,
    np.less: lambda a, b: np.greater(b, a),
    np.less_equal: lambda a, b: np.greater_equal(b, a),
    np.equal: lambda a, b: np.abs(a - b) <= 0,
    np.not_equal: lambda a, b: np.abs(a - b) > 0,
    np.bitwise_and: lambda a, b: np.minimum(a, b) > 0,
    np.bitwise_or: lambda a, b: np.maximum(a, b) > 0,
    np.invert: lambda x: x < 1,
    np.sign: lambda x: np.where(x > 0, 1, np.where(x < 0, -1, 0)),
    np.arctan2: _arctan2,
    np.arccos: lambda x: _arctan2(np.sqrt((1 - x) * (1 + x)), x),
    np.arcsin: lambda x: _arctan2(x, np.sqrt((1 - x) * (1 + x))),
    np.degrees: lambda x: x * (180 / np.pi),
    np.radians: lambda x: x * (np.pi / 180),
    np.square: lambda x: x * x,
    np.hypot: lambda a, b: np.sqrt(a * a + b * b),
    np.log1p: lambda x: np.log(1 + x),
    np.clip: _clip,
    np.dot: np.matmul,
    np.sum: Traced.sum,
    np.mean: Traced.mean,
    np.max: Traced.max,
    np.min: Traced.min,
    np.linalg.norm: lambda x, *, axis, keepdims=False: np.sqrt((x * x).sum(axis, keepdims)),
}
