"""One step of a feature set, traced from the arithmetic that training runs."""

import traceback
from typing import Any

import numpy as np
import onnx

from workbench.errors import listing
from workbench.features.circuit import Circuit
from workbench.features.feature_set import FeatureSet
from workbench.features.memory import Array
from workbench.features.onnx_graph import packed
from workbench.features.registry import own_features
from workbench.features.tracing import NotExportable, Traced

UNTRACEABLE = (NotExportable, AttributeError, TypeError, ValueError, IndexError)
"""What code raises when it asks more of a `Traced` than that can do."""


class TracedMemory:
    """`Memory` for a single frame, laid out in the state just as `ArrayMemory` lays it out."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self.size = 0
        self.next: list[Any] = []

    def previous(self, values: Array) -> Array:
        self.next.append(values.copy())
        return self.recall(values.shape[1])

    def hold(self, values: Array, known: Array) -> Array:
        self.next.append(np.where(known > 0.5, values, self.recall(values.shape[1])))
        return self.next[-1].copy()

    def fade(self, values: Array, keep: float) -> Array:
        self.next.append(values * (1 - keep) + keep * self.recall(values.shape[1]))
        return self.next[-1].copy()

    def recall(self, count: int) -> Any:
        """The next `count` numbers of the state. The caller owes `next` their new values."""
        self.size += count
        return Traced.input(self._circuit, "state_in", self.size - count, count)

    def graph(self, columns: int, outputs: dict[str, Any]) -> onnx.ModelProto:
        """From `poses` and `state_in` to `outputs` and `state_out`. No tensor is empty."""
        state: Any = np.hstack([self.recall(0 if self.size else 1), *self.next])
        cells = {name: x.cells[0] for name, x in (outputs | {"state_out": state}).items()}
        return packed(self._circuit, {"poses": columns, "state_in": self.size}, cells)


def traced_features(features: FeatureSet, poses: Any, memory: TracedMemory, rate: float) -> Any:
    """Refuses what cannot be exported, and names it."""
    refusal = f"The features {features.name!r} cannot be exported"
    try:
        traced: Any = np.hstack([poses[:, :0], features.apply(poses, memory, rate)])
    except UNTRACEABLE as error:
        own = listing(map(repr, own_features(features)))
        raise NotExportable(f"{refusal}: {where_it_failed(error)}. Look at {own}.") from error
    if faults := np.hstack([traced, *memory.next]).faults:  # type: ignore[attr-defined]
        named = [repr(name) for n, name in enumerate(features.names) if traced[:, n].faults]
        own = listing(named or map(repr, own_features(features)))
        raise NotExportable(f"{refusal}: {faults[0]}. Look at {own}.")
    return traced


def where_it_failed(error: Exception) -> str:
    """The reason, and the last line of the user's own code that led to it."""
    ours = ("workbench.", "numpy", "scipy", "sklearn")
    lines = [
        f", in {frame.f_code.co_name}() at line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(ours)
    ]
    reason = error if isinstance(error, NotExportable) else f"it needs a real array ({error})"
    return f"{reason}{lines[-1] if lines else ''}"


def features_step(features: FeatureSet, rate: float) -> onnx.ModelProto:
    """Inputs `poses` and `state_in`, outputs `features` and `state_out`, each [1, n] float32."""
    circuit, count = Circuit(), len(features.columns)
    memory, poses = TracedMemory(circuit), Traced.input(circuit, "poses", 0, count)
    return memory.graph(count, {"features": traced_features(features, poses, memory, rate)})
