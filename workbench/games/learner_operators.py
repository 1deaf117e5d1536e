"""The ONNX operators of classifiers and networks, in arithmetic that can be traced.

Each takes the node's inputs, and then its attributes by name.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import onnx
from numpy.lib.stride_tricks import sliding_window_view

from workbench.features.tracing import Traced, UnsupportedLearner
from workbench.games.forest import forest_of, leaf_sums

_FLOAT_TYPES = (onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE)
_ERF_TERMS = (1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592)


def _sigmoid(x: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def _softmax(x: Any, axis: int = -1) -> Any:
    raised = np.exp(x - x.max(axis=axis, keepdims=True))
    return raised / raised.sum(axis=axis, keepdims=True)


def _cast(x: Any, to: int) -> Any:
    if to == onnx.TensorProto.BOOL:
        return x != 0
    if to not in _FLOAT_TYPES:
        raise UnsupportedLearner("it rounds to whole numbers")
    return x.astype(float)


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
    # With two classes, the trees may give one number, which is the second class's.
    one_number = count == 2 and len(set(given["class_ids"])) == 1
    scores = leaf_sums(x, forest_of(given, 1 if one_number else count))
    scores = scores + np.array(given.get("base_values", [0]))[: scores.shape[1]]
    scores = _transformed(scores, given)
    return [None, np.hstack([1 - scores, scores]) if one_number else scores]


def _linear_classifier(x: Any, coefficients: Any, intercepts: Any, **given: Any) -> list[Any]:
    scores = x @ np.reshape(coefficients, (len(intercepts), -1)).T + np.array(intercepts)
    return [None, _transformed(scores, given)]


def _transformed(scores: Any, attributes: dict[str, Any]) -> Any:
    """Return a classifier's scores after its `post_transform`."""
    transforms = {"NONE": lambda x: x, "LOGISTIC": _sigmoid, "SOFTMAX": _softmax}
    if (name := attributes.get("post_transform", b"NONE").decode()) not in transforms:
        raise UnsupportedLearner(f"they lack the transform {name}")
    return transforms[name](scores)


def _log_sum_exp(x: Any, axes: Any = None, keepdims: int = 1) -> Any:
    raised = np.exp(x - _reduction("max")(x, axes))
    return np.log(_reduction("sum")(raised, axes, keepdims)) + _reduction("max")(x, axes, keepdims)


def _erf(x: Any) -> Any:
    """Return the error function, by formula 7.1.26 of Abramowitz and Stegun's handbook."""
    t = 1 / (1 + 0.3275911 * np.abs(x))
    polynomial = reduce(lambda total, term: (total + term) * t, _ERF_TERMS, 0)
    return np.sign(x) * (1 - polynomial * np.exp(-x * x))


def _convolution(x: Traced, kernels: np.ndarray, bias: Any = None, **given: Any) -> Any:
    """Return a Conv along the frames of `x` [1, channels, frames]."""
    if x.ndim != 3 or given.get("group", 1) != 1 or given.get("auto_pad", b"NOTSET") != b"NOTSET":
        raise UnsupportedLearner("they have only plain convolutions along the frames")
    [stride], [dilation] = given.get("strides", [1]), given.get("dilations", [1])
    pads = [(0, 0), given.get("pads", (0, 0))]
    cells = np.pad(x.cells[0], pads, constant_values=x.circuit.constant(0))
    width = (kernels.shape[2] - 1) * dilation + 1
    windows = sliding_window_view(cells, width, axis=1)[:, ::stride, ::dilation].swapaxes(0, 1)
    rows = Traced(x.circuit, windows.reshape(len(windows), -1))
    result: Any = rows @ kernels.reshape(len(kernels), -1).T + (0 if bias is None else bias)
    return result.T.reshape(1, len(kernels), -1)


def _recurrent(cell: Callable[..., list[Any]]) -> Callable[..., list[Any]]:
    """Return the operator that runs an LSTM's or a GRU's `cell` over `x` [frames, 1, inputs]."""

    def operator(
        x: Traced, w: Any, r: Any, b: Any, _lengths: Any, *first: Any, **given: Any
    ) -> Any:
        if len(w) != 1 or given.get("direction", b"forward") != b"forward" or b is None:
            raise UnsupportedLearner("they have only forward recurrent layers, with biases")
        input_bias, hidden_bias = np.split(b[0], 2)
        state, outputs = [part.reshape(1, -1) for part in first], []
        for cells in x.cells:
            of_input = Traced(x.circuit, cells) @ w[0].T + input_bias
            state = cell(of_input, state[0] @ r[0].T + hidden_bias, *state)
            outputs.append(state[0].reshape(1, 1, -1))
        return [np.stack(outputs), *(part.reshape(1, 1, -1) for part in state)]

    return operator


def _lstm_cell(of_input: Any, of_hidden: Any, hidden: Any, cell: Any) -> list[Any]:
    input_gate, output_gate, forget_gate, candidate = _gates(of_input + of_hidden, 4)
    cell = _sigmoid(forget_gate) * cell + _sigmoid(input_gate) * np.tanh(candidate)
    return [_sigmoid(output_gate) * np.tanh(cell), cell]


def _gru_cell(of_input: Any, of_hidden: Any, hidden: Any) -> list[Any]:
    """Advance a GRU whose reset gate comes after the matrix, as torch's does."""
    update, reset, _ = map(_sigmoid, _gates(of_input + of_hidden, 3))
    candidate = np.tanh(_gates(of_input, 3)[2] + reset * _gates(of_hidden, 3)[2])
    return [(1 - update) * candidate + update * hidden]


def _gates(values: Any, count: int) -> list[Any]:
    units = values.shape[1] // count
    return [values[:, n * units : (n + 1) * units] for n in range(count)]


LEARNER_OPERATORS: dict[str, Callable[..., Any]] = {
    "Abs": np.abs,
    "Add": np.add,
    "BatchNormalization": _batch_normalisation,
    "Cast": _cast,
    "Clip": lambda x, low=None, high=None: np.clip(x, low, high),
    "Conv": _convolution,
    "Div": np.divide,
    "Elu": lambda x, alpha=1.0: np.where(x > 0, x, alpha * (np.exp(np.minimum(x, 0)) - 1)),
    "Erf": _erf,
    "Exp": np.exp,
    "GRU": _recurrent(_gru_cell),
    "Gemm": _gemm,
    "Greater": np.greater,
    "LSTM": _recurrent(_lstm_cell),
    "LeakyRelu": lambda x, alpha=0.01: np.where(x > 0, x, alpha * x),
    "Less": np.less,
    "LinearClassifier": _linear_classifier,
    "Log": np.log,
    "MatMul": _matmul,
    "Max": lambda *inputs: reduce(np.maximum, inputs),
    "Min": lambda *inputs: reduce(np.minimum, inputs),
    "Mul": np.multiply,
    "Neg": np.negative,
    "Not": np.invert,
    "Pow": np.power,
    "Reciprocal": lambda x: 1 / x,
    "ReduceLogSumExp": _log_sum_exp,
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
    "Where": np.where,
}
