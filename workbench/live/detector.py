"""Loads an exported model, and runs it one frame at a time."""

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from workbench.detectors.decision import Decision
from workbench.detectors.event_picker import EventPicker
from workbench.detectors.model import Model
from workbench.detectors.runtime_session import runtime_session
from workbench.errors import InputError
from workbench.features.poses import pose_rows
from workbench.formats.files import PathLike, read_bytes
from workbench.labels.attitude import EVENT, STATE
from workbench.live.columns import Conversion
from workbench.live.rules import checked_rules, rules_from_json
from workbench.motion.axes import AXES, Axes, axes_named
from workbench.motion.recording import Recording

if TYPE_CHECKING:
    from workbench.live.batch_runner import BatchRunner

MAX_BYTES = 50_000_000
_MOST_RATE = 1000


class Detector:
    """An exported model, loaded in onnxruntime.

    It holds no state, so any number of people and threads can share it.

    Args:
        graph: The bytes of the ONNX file.
        name: What to call the file in error messages.

    Attributes:
        title: The model's title.
        attitude: The attitude that it detects.
        values: The attitude's values.
        columns: The names of its inputs, in order.
        rate: Its frames a second.
        axes: The axes in which it takes poses.
        conversion: Converts rows between those axes and OpenXR's.
        decision: Turns its probabilities into the index of a value.
        rules: The triggers and scores that were exported with it.
        kind: The attitude's kind: `state`, `event` or `scale`.
        picker: For a model of events, the timing of its `event` output. Otherwise None.
        signals: The channels that must keep their last value while they have none.
        partner: The actor whom the `partner` columns describe, or `nearest`, or "".
    """

    def __init__(self, graph: bytes, name: str = "The file") -> None:
        try:
            self._graph, self._session = graph, runtime_session(graph)
        except Exception as error:
            if name.endswith(".json"):
                raise InputError(
                    f"{name} is not an ONNX model. A package's model runs only in a game, so "
                    "export it again as NAME.onnx."
                ) from error
            raise InputError(f"{name} is not an ONNX model, or it is damaged.") from error
        try:
            self._read_metadata(self._session.get_modelmeta().custom_metadata_map)
        except Exception as error:
            raise InputError(
                f"{name} was not made by `workbench export`, or it has been changed since."
            ) from error

    def _read_metadata(self, metadata: dict[str, str]) -> None:
        """Set the attributes from the file's metadata, and check them by running one frame."""
        self.title, self.attitude = metadata["model"], metadata["attitude"]
        self.columns: tuple[str, ...] = tuple(json.loads(metadata["columns"]))
        self.values: tuple[str, ...] = tuple(map(str, json.loads(metadata["values"])))
        self.rate = float(metadata["rate"])
        self.decision = Decision(tuple(map(float, json.loads(metadata["offsets"]))))
        self.axes = axes_named(metadata["axes"], *json.loads(metadata["sensor"]))
        self.kind, self.partner = metadata.get("kind", STATE), metadata.get("partner", "")
        self.signals: tuple[str, ...] = tuple(json.loads(metadata.get("signals", "[]")))
        self.picker = None
        if self.kind == EVENT:
            self.picker = EventPicker(**json.loads(metadata["picking"]))
        rules = rules_from_json(json.loads(metadata["triggers"]))
        self.rules = checked_rules(rules, self.values, self.kind)
        self._feature_state = json.loads(metadata["feature_state"])
        self._state_size = self._session.get_inputs()[1].shape[1]
        self.conversion = Conversion(self.columns, self.axes)
        probabilities = self.run(np.zeros((1, len(self.columns))))
        counts = {len(self.values), len(self.decision.offsets), probabilities.shape[1]}
        if len(counts) > 1 or not 0 < self.rate <= _MOST_RATE:
            raise ValueError("Its metadata does not fit it.")

    @classmethod
    def of(cls, source: "Model | PathLike | Detector") -> "Detector":
        """Get a detector for a model or a file.

        Args:
            source: A model, which is exported in memory in OpenXR's axes; the path of an exported
                file; or a detector, which is returned as it is.

        Returns:
            The detector.
        """
        if isinstance(source, Detector):
            return source
        if isinstance(source, Model):
            from workbench.live.graph import model_graph

            return cls(model_graph(source, AXES["openxr"]))
        if not isinstance(source, str | Path):
            raise InputError(f"Give a model, or an exported file's path (found {source!r:.60}).")
        return cls(read_bytes(source, MAX_BYTES), Path(source).name)

    def axes_for(self, name: str | None, height: float = 0.0, tilt: float = 0.0) -> Axes:
        """Return the axes of a stream of poses for this detector.

        Args:
            name: The name of the axes, or None for the detector's own.
            height: A sensor's height above the floor, in metres.
            tilt: A sensor's upward tilt, in degrees.

        Returns:
            The axes. If they are the detector's own and no sensor is described, they keep the
            height and tilt that it was exported with.
        """
        axes = axes_named(name or self.axes.name, height, tilt)
        return self.axes if axes.name == self.axes.name and not (height or tilt) else axes

    def fresh_state(self) -> np.ndarray:
        """Make the state with which each person starts.

        Returns:
            Zeros [1, state size], as float32.
        """
        return np.zeros((1, self._state_size), dtype=np.float32)

    def state_after(self, other: "Detector", state: np.ndarray) -> np.ndarray:
        """Carry a person's state over from another detector.

        Args:
            other: The detector that was in use.
            state: The person's state in that detector.

        Returns:
            A fresh state. It keeps the features' memory if both have the same features and rate.
        """
        fresh = self.fresh_state()
        if (other._feature_state, other.rate) == (self._feature_state, self.rate):
            fresh[:, : self._feature_state[0]] = state[:, : self._feature_state[0]]
        return fresh

    def step(self, poses: np.ndarray, state: np.ndarray) -> list[np.ndarray]:
        """Run one frame.

        Args:
            poses: The inputs [1, columns], as float32 in the detector's `axes`.
            state: The state [1, state size] from the previous frame.

        Returns:
            The probabilities [1, values], and the next state. A model of events then gives its
            `event` [1, values], and one of a scale its `level` [1, 1].
        """
        return self._session.run(None, {"poses": poses, "state_in": state})

    def step_together(self, poses: np.ndarray, states: np.ndarray) -> list[np.ndarray]:
        """Run one frame for each of several people, as `step` does for one.

        Args:
            poses: The inputs [people, columns], as float32 in the detector's `axes`.
            states: Their states [people, state size] from the previous frame.

        Returns:
            What `step` returns, with a row for each person.
        """
        if self.batch_runner:
            return self.batch_runner(poses, states)
        alone = [self.step(poses[n : n + 1], states[n : n + 1]) for n in range(len(poses))]
        return [np.concatenate(parts) for parts in zip(*alone, strict=True)]

    @cached_property
    def batch_runner(self) -> "BatchRunner | None":
        """What runs people together, or None if the file can only run them one at a time."""
        from workbench.live.batch_runner import BatchRunner, NotBatchable

        try:
            return BatchRunner(self._graph)
        except NotBatchable:
            return None

    def run(self, poses: np.ndarray) -> np.ndarray:
        """Run many frames in order, from a fresh state.

        Args:
            poses: The inputs [frames, columns], in the detector's `axes`.

        Returns:
            The probabilities [frames, values].
        """
        return self.outputs(poses)["probability"]

    def outputs(self, poses: np.ndarray) -> dict[str, np.ndarray]:
        """Run many frames as `run` does, and keep all that the file gives.

        Args:
            poses: The inputs [frames, columns], in the detector's `axes`.

        Returns:
            Each output but the state, by name, as [frames, numbers].
        """
        first, _, *further = self._session.get_outputs()
        found = {one.name: np.empty((len(poses), one.shape[1])) for one in (first, *further)}
        state = self.fresh_state()
        for frame, row in enumerate(np.ascontiguousarray(poses, dtype=np.float32)):
            probabilities, state, *others = self.step(row[None], state)
            for table, values in zip(found.values(), (probabilities, *others), strict=True):
                table[frame] = values[0]
        return found

    def poses_of(self, recording: Recording, person: str) -> np.ndarray:
        """Resample a recording into the detector's inputs.

        Args:
            recording: The recording.
            person: The actor whom the columns call `user`.

        Returns:
            The inputs [frames, columns], in OpenXR's axes.
        """
        return pose_rows(recording, person, self.columns, self.rate, self.partner, self.signals)
