"""Exports one step of a feature set to ONNX, by tracing the same arithmetic that training runs."""

from typing import Any

import numpy as np
import onnx

from workbench.errors import listing, users_line
from workbench.features.circuit import Circuit
from workbench.features.feature_set import FeatureSet
from workbench.features.memory import Array
from workbench.features.onnx_graph import to_onnx
from workbench.features.registry import user_feature_names
from workbench.features.tracing import NotExportable, Traced


class TracedMemory:
    """A `Memory` for one traced frame, whose state has the same layout as `ArrayMemory`'s."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self.size = 0
        self.next: list[Any] = []

    def previous(self, values: Array) -> Array:
        """Return `values` as they were on the frame before."""
        self.next.append(values.copy())
        return self.recall(values.shape[1])

    def hold(self, values: Array, known: Array) -> Array:
        """Return `values` from the latest frame on which `known` was 1."""
        self.next.append(np.where(known > 0.5, values, self.recall(values.shape[1])))
        return self.next[-1].copy()

    def fade(self, values: Array, keep: float) -> Array:
        """Return the exponential moving average of `values`."""
        self.next.append(values * (1 - keep) + keep * self.recall(values.shape[1]))
        return self.next[-1].copy()

    def peak(self, values: Array, keep: float) -> Array:
        """Return the running maximum of `values`, which shrinks by `keep` on each frame."""
        self.next.append(np.maximum(values, keep * self.recall(values.shape[1])))
        return self.next[-1].copy()

    def linear(self, values: Array, transition: np.ndarray, gain: np.ndarray) -> Array:
        """Return the states of a linear recurrence on each column of `values`."""
        terms = [self.recall(values.shape[1]) for _ in gain]
        advanced = [
            sum((term * factor for term, factor in zip(terms, row, strict=True)), values * added)
            for row, added in zip(transition, gain, strict=True)
        ]
        self.next.append(np.hstack(advanced))
        return self.next[-1].copy()

    def recall(self, count: int) -> Any:
        """Return the state's next `count` numbers. Their new values must be appended to `next`."""
        self.size += count
        return Traced.input(self._circuit, "state_in", self.size - count, count)

    def graph(self, columns: int, outputs: dict[str, Any], **further: Any) -> onnx.ModelProto:
        """Return an ONNX model from `poses` and `state_in` to `outputs`, `state_out` and `further`.

        `columns` is the width of `poses`. If nothing is remembered, the state gets one unused
        number, so that no tensor is empty.
        """
        state: Any = np.hstack([self.recall(0 if self.size else 1), *self.next])
        cells = {name: x.cells[0] for name, x in (outputs | {"state_out": state} | further).items()}
        return to_onnx(self._circuit, {"poses": columns, "state_in": self.size}, cells)


def traced_features(features: FeatureSet, poses: Any, memory: TracedMemory, rate: float) -> Any:
    """Trace one frame of the features, or raise `NotExportable` naming the ones at fault."""
    refusal = f"The features {features.title!r} cannot be exported"
    try:
        traced: Any = np.hstack([poses[:, :0], features.apply(poses, memory, rate)])
    except Exception as error:
        suspects = listing(map(repr, user_feature_names(features)))
        advice = "".join(f" {note}" for note in features.notes)
        raise NotExportable(
            f"{refusal}: {where_it_failed(error)}. Look at {suspects}.{advice}"
        ) from error
    if faults := np.hstack([traced, *memory.next]).faults:  # type: ignore[attr-defined]
        named = [repr(name) for n, name in enumerate(features.names) if traced[:, n].faults]
        suspects = listing(named or map(repr, user_feature_names(features)))
        raise NotExportable(f"{refusal}: {faults[0]}. Look at {suspects}.")
    return traced


def where_it_failed(error: Exception) -> str:
    """Return why tracing failed, with the last line of the user's own code that led to it."""
    reason = error if isinstance(error, NotExportable) else f"it needs a real array ({error})"
    return f"{reason}{users_line(error)}"


def features_step(features: FeatureSet, rate: float) -> onnx.ModelProto:
    """Return an ONNX model of one frame of the features.

    Its inputs are `poses` and `state_in`, and its outputs are `features` and `state_out`. Each is
    float32 [1, n].
    """
    circuit, count = Circuit(), len(features.columns)
    memory, poses = TracedMemory(circuit), Traced.input(circuit, "poses", 0, count)
    return memory.graph(count, {"features": traced_features(features, poses, memory, rate)})
