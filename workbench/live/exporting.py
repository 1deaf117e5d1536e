"""Exports a model for a game, after checking that the file gives the model's own answers."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnxruntime

from workbench.detectors.external.recipes import SCIKIT_LEARN
from workbench.detectors.model import Model
from workbench.errors import listing, number_text
from workbench.features.cues import display_name
from workbench.features.onnx_step import features_step
from workbench.features.scene import USER
from workbench.features.tracing import NotExportable
from workbench.formats.files import size_and_limit
from workbench.live.detector import MAX_BYTES, Detector
from workbench.live.engine_operators import operators_unity_lacks
from workbench.live.example_visit import STORY, example_visit
from workbench.live.graph import model_graph
from workbench.live.rules import Rule, rules_to_json
from workbench.motion.axes import Axes
from workbench.motion.recording import Recording

TOLERANCE = 1e-3
_FRAMES_CHECKED, _LARGE = 6000, 1e5
_BEYOND_ROUNDING = 0.01
"""A model that relies on a nearly constant feature magnifies 32-bit rounding, up to this much."""
_ROUNDING_SHARE = 0.002
"""On this share of frames, a feature may be so near a threshold that rounding decides it."""
_LEARNER_MEAN = 0.02
"""A user's classifier may jump at a threshold, as a tree does, so only the mean counts."""


@dataclass(frozen=True)
class CheckedExport:
    """An exported model that has been compared with the original.

    Attributes:
        graph: The bytes of the ONNX file.
        detector: That file, loaded.
        frames: The number of frames compared.
        worst: The largest difference between the file's and the model's probabilities.
        unity_lacks: The file's operators that Unity's inference engine does not have.
    """

    graph: bytes
    detector: Detector
    frames: int
    worst: float
    unity_lacks: list[str]


def checked_export(
    model: Model, axes: Axes, rules: Sequence[Rule], recordings: Iterable[Recording]
) -> CheckedExport:
    """Export `model`, and compare the file's answers with the model's on `recordings`.

    Raises:
        NotExportable: The answers differ by more than rounding can explain.
    """
    graph = model_graph(model, axes, rules)
    check_file_size(model, len(graph), MAX_BYTES)
    detector, features = Detector(graph), model.features_and_recipe()[0]
    frames, worst = 0, 0.0

    def expected(poses: np.ndarray) -> np.ndarray:
        return model.probabilities(features.run(poses, None, model.rate)[0])

    for recording in [*recordings, example_visit(model.rate)]:
        poses = detector.poses_of(recording, recording.people[0])[:_FRAMES_CHECKED]
        given = detector.conversion.to_source(poses).astype(np.float32)
        exported = detector.run(given)
        error = np.abs(exported - expected(poses)).max(axis=1)
        if not error.max() <= TOLERANCE:
            # Far from the origin, 32-bit numbers lose some of the poses before the file sees them.
            rounded = detector.conversion.to_ours(given.astype(float))
            residual = np.abs(exported - expected(rounded)).max(axis=1)
            check_differences(model, recording, poses, residual)
        frames, worst = frames + len(error), max(worst, float(error.max()))
    return CheckedExport(graph, detector, frames, worst, operators_unity_lacks(graph))


def check_file_size(model: Model, size: int, most: int) -> None:
    """Refuse to export a model whose file would take more than `most` bytes."""
    if size > most:
        raise NotExportable(
            f"{model.title} was not exported: its file would take "
            f"{size_and_limit(size, most)}. Train a smaller model."
        )


def check_differences(
    model: Model, recording: Recording, poses: np.ndarray, differences: np.ndarray
) -> None:
    """Refuse an export unless rounding explains its `differences` [frames] on these `poses`."""
    if not _is_rounding(model, differences):
        raise NotExportable(
            f"{model.title} was not exported: frame by frame, its answers on {recording.name} "
            f"differ from the project's by {number_text(differences.max(), 2)}. "
            f"{_diagnosis(model, poses)}"
        )


def _is_rounding(model: Model, differences: np.ndarray) -> bool:
    """Return whether 32-bit rounding can explain each frame's difference in probability."""
    if model.learner and model.learner["library"] == SCIKIT_LEARN:
        return bool(differences.mean() <= _LEARNER_MEAN)
    beyond = np.mean(differences > _BEYOND_ROUNDING)
    return bool(beyond <= _ROUNDING_SHARE and not np.isnan(differences).any())


def caution_of(trace: bytes) -> str:
    """Return the warnings for an export with this `trace`, or "" if none is due."""
    facts = json.loads(trace)
    return " ".join(export_cautions(facts["checked_within"], facts.get("unity_lacks", ())))


def export_cautions(worst: float, unity_lacks: Sequence[str]) -> Iterator[str]:
    """Yield the warnings for a file with these attributes of a `CheckedExport`."""
    if unity_lacks:
        yield (
            f"Unity's inference engine cannot run this file, as it lacks {listing(unity_lacks)}. "
            "The file runs in ONNX Runtime, and `workbench serve` runs it for any game engine."
        )
    if worst > TOLERANCE:
        yield (
            f"On some frames the file differs from the project, by up to {number_text(worst, 2)}, "
            "as it works in 32-bit numbers. That grows far from the origin, if people hardly "
            "move, and with decision trees."
        )


def trace_of(export: CheckedExport) -> bytes:
    """Return JSON with inputs and expected outputs, against which to test an integration.

    It repeats the file's metadata, which some engines cannot read.
    """
    detector = export.detector
    poses = detector.poses_of(example_visit(detector.rate), "user")
    given = np.round(detector.conversion.to_source(poses), 6) + 0.0
    metadata: dict[str, Any] = {
        "about": f"{STORY} Start from a state of zeros, and pass each frame's poses in turn.",
        "attitude": detector.attitude,
        "axes": detector.axes.name,
        "rate": detector.rate,
        "values": detector.values,
        "kind": detector.kind,
        "threshold": (detector.picker or detector.decision).threshold,
        **({"event_delay": detector.picker.delay / detector.rate} if detector.picker else {}),
        "offsets": detector.decision.offsets,
        "triggers": rules_to_json(detector.rules),
        "columns": detector.columns,
        "state_size": detector.fresh_state().shape[1],
        "tolerance": TOLERANCE,
        "checked_within": export.worst,
        "unity_lacks": export.unity_lacks,
    }
    tables = {"poses": given} | {name: x.round(6) for name, x in detector.outputs(given).items()}
    frames = [json.dumps({k: x[n].tolist() for k, x in tables.items()}) for n in range(len(given))]
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in metadata.items()]
    lines.append('"frames": [\n' + ",\n".join(frames) + "\n]")
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _diagnosis(model: Model, poses: np.ndarray) -> str:
    """Return advice that names the features, or else the recipe, that export got wrong."""
    features = model.features_and_recipe()[0]
    largest = dict(zip(features.columns, np.abs(poses).max(axis=0), strict=False))
    if large := [name for name in features.signals if largest.get(f"{USER}.{name}", 0) > _LARGE]:
        return f"The values of {listing(large)} are too large for 32-bit numbers. Scale them down."
    session = onnxruntime.InferenceSession(features_step(features, model.rate).SerializeToString())
    state, rows = np.zeros(session.get_inputs()[1].shape, np.float32), []
    for row in poses[:, : len(features.columns)].astype(np.float32):
        found, state = session.run(None, {"poses": np.array([row]), "state_in": state})
        rows.append(found[0])
    batch = features.run(poses, None, model.rate)[0]
    close = np.isclose(rows, batch, rtol=0.01, atol=0.01 * batch.std(axis=0) + 1e-3)
    shares = zip(features.names, close.mean(axis=0), strict=True)
    if named := [repr(display_name(name)) for name, share in shares if share < 0.9]:
        advice = "a feature may remember only through the scene's methods, such as scene.average."
        return f"Look at {listing(named)}: {advice}"
    if model.learner:
        return "It depends on differences that 32-bit numbers lose. Try a simpler model."
    return f"Look at the recipe {model.recipe!r}: one with a memory of its own needs a `step`."
