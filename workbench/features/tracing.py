"""A stand-in for an array, which writes down as ONNX whatever NumPy is asked to do with it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from numpy.lib.mixins import NDArrayOperatorsMixin
from onnx import helper, numpy_helper

from workbench.errors import InputError

_OPERATORS: dict[Any, str] = {
    np.add: "Add", np.subtract: "Sub", np.multiply: "Mul", np.divide: "Div", np.power: "Pow",
    np.matmul: "MatMul", np.negative: "Neg", np.absolute: "Abs", np.sqrt: "Sqrt", np.exp: "Exp",
    np.log: "Log", np.tanh: "Tanh", np.sin: "Sin", np.cos: "Cos", np.arctan: "Atan",
    np.maximum: "Max", np.minimum: "Min", np.greater: "Greater", np.less: "Less",
    np.greater_equal: "GreaterOrEqual", np.less_equal: "LessOrEqual",
    np.bitwise_and: "And", np.bitwise_or: "Or", np.invert: "Not", np.where: "Where",
}  # fmt: skip


class NotExportable(InputError):
    """The arithmetic used something that has no counterpart here."""


class Graph:
    """The operators and constants written down so far."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[tuple[Any, ...], onnx.TensorProto] = {}

    def add(self, operator: str, inputs: list[Any], like: np.ndarray, **options: Any) -> "Traced":
        """Write down one operator, whose result has the shape and type of `like`."""
        names = [x.name if isinstance(x, Traced) else self._constant(x) for x in inputs]
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], **options))
        return Traced(self, name, like)

    def _constant(self, value: np.ndarray) -> str:
        key = (value.dtype.str, value.shape, value.tobytes())
        if key not in self.constants:
            self.constants[key] = numpy_helper.from_array(value, f"c{len(self.constants)}")
        return str(self.constants[key].name)


class Traced(NDArrayOperatorsMixin):
    """One frame, [1, columns]. `like` is a real array that keeps track of its shape and type."""

    def __init__(self, graph: Graph, name: str, like: np.ndarray) -> None:
        self.graph = graph
        self.name = name
        self.like = like
        self.shape = like.shape

    def __getitem__(self, index: Any) -> "Traced":
        if not (isinstance(index, tuple) and len(index) == 2 and index[0] == slice(None)):
            raise NotExportable("it picks frames; only columns can be picked, as in x[:, 1:2]")
        columns = np.arange(self.shape[1], dtype=np.int64)[index[1]]
        return self.graph.add("Gather", [self, np.asarray(columns)], self.like[index], axis=1)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options:
            raise NotExportable(f"it uses numpy.{ufunc.__name__} in place or along an axis")
        return self._call(ufunc, *inputs)

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        if options:
            raise NotExportable(f"it gives numpy.{function.__name__} keyword arguments")
        if function is np.hstack:
            like = np.hstack([_like(x) for x in inputs[0]])
            return self.graph.add("Concat", [_number(x) for x in inputs[0]], like, axis=1)
        return self._call(function, *inputs)

    def __array__(self, *args: Any, **options: Any) -> np.ndarray:
        raise NotExportable("it hands its numbers to a library other than NumPy")

    def __bool__(self) -> bool:
        raise NotExportable("it branches on a number; use numpy.where")

    def _call(self, function: Any, *inputs: Any) -> Any:
        if function in _COMPOSED:
            return _COMPOSED[function](*inputs)
        if function not in _OPERATORS:
            raise NotExportable(f"it uses numpy.{function.__name__}")
        with np.errstate(all="ignore"):
            like = function(*map(_like, inputs))
        operator = _OPERATORS[function]
        logical = len(inputs) if operator in ("And", "Or", "Not") else int(operator == "Where")
        return self.graph.add(operator, [*inputs[:logical], *map(_number, inputs[logical:])], like)


def _like(value: Any) -> Any:
    return value.like if isinstance(value, Traced) else value


def _number(value: Any) -> Any:
    """As float32, which ONNX will not convert to by itself."""
    if not isinstance(value, Traced):
        return np.asarray(value, dtype=np.float32)
    if value.like.dtype == bool:
        return value.graph.add("Cast", [value], value.like * 1.0, to=onnx.TensorProto.FLOAT)
    return value


def _arctan2(y: Any, x: Any) -> Any:
    """ONNX has no Atan2."""
    angle = np.arctan(y / np.where(np.abs(x) < 1e-20, 1e-20, x))
    return np.where(x <= -1e-20, angle + np.where(y < 0, -np.pi, np.pi), angle)


_COMPOSED: dict[Any, Callable[..., Any]] = {
    np.arctan2: _arctan2,
    np.degrees: lambda x: x * (180 / np.pi),
    np.radians: lambda x: x * (np.pi / 180),
    np.square: lambda x: x * x,
    np.clip: lambda x, low, high: np.minimum(np.maximum(x, low), high),
}
