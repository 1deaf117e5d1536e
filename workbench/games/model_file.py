"""Makes `detector.json`, the one file that tells a runtime all about a model.

docs/reference/runtimes.md describes it.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

import numpy as np

from workbench.characters.attention import GazeStyle, engagement_scores
from workbench.detectors.model import Model
from workbench.features.onnx_step import TracedMemory
from workbench.features.poses import pose_rows
from workbench.features.scene import USER
from workbench.features.tracing import NotExportable, Traced, UnsupportedLearner
from workbench.games.interpreter import run_program
from workbench.games.program import Program, ProgramCircuit
from workbench.games.self_test import made_up_visit, self_test
from workbench.games.traced_answers import TracedAnswers
from workbench.live.columns import Conversion, with_whole_velocities
from workbench.live.exporting import TOLERANCE, check_differences, check_file_size
from workbench.live.graph import traced_model
from workbench.live.model_card import zone_place
from workbench.live.rules import Rule
from workbench.motion.axes import Axes
from workbench.motion.recording import Recording
from workbench.motion.signals import EVENT_PREFIX
from workbench.motion.track import POSE_FIELDS

FORMAT, VERSION = "body language detector", 1
MAX_BYTES = 25_000_000
_HEAD = tuple(f"{USER}.head.{field}" for field in POSE_FIELDS)
_FRAMES_CHECKED = 1500
_LARGEST_TERM, _PLACE_WEIGHTS = 1e4, 7
_TREE_TOLERANCE = 0.05
"""An engine's 32-bit poses can send a tree down another branch, so its self-test allows this."""
_OTHER_WAY = "Train a model with another recipe, such as quick, or export this one as ONNX."


@dataclass(frozen=True)
class ModelFile:
    """The bytes of a model file, and the largest difference from the project that it showed."""

    data: bytes
    worst: float


def model_file(
    model: Model,
    axes: Axes,
    rules: Sequence[Rule] = (),
    gaze: GazeStyle | None = None,
    recordings: Iterable[Recording] = (),
) -> ModelFile:
    """Make the file for `model`, and compare its answers with the model's on `recordings`.

    Raises:
        NotExportable: The runtimes cannot run the model, or would give other answers.
    """
    features = model.features_and_recipe()[0]
    columns = tuple(dict.fromkeys([*with_whole_velocities(features.columns), *_HEAD]))
    visit = made_up_visit(columns, features.partner)
    try:
        compiled = _compiled(model, columns, axes, rules)
    except NotExportable as error:
        if not isinstance(error.__cause__, UnsupportedLearner):
            raise
        raise NotExportable(
            f"The packages cannot run {model.title}, which is a {model.recipe}: {error.__cause__}. "
            + _OTHER_WAY
        ) from error
    has_trees = any(step["op"] == "Trees" for step in compiled["program"]["steps"])
    zones = {name: zone_place(zone, axes) for name, zone in model.zones.items()}
    content = {
        "format": FORMAT,
        "version": VERSION,
        "model": model.title,
        "attitude": model.attitude,
        "kind": model.kind,
        "values": list(model.values),
        "rate": model.rate,
        "axes": axes.name,
        "z_sign": float(axes.basis[2, 2]),
        "partner": features.partner,
        "event_delay": model.picker.delay if model.picker else 0,
        "gaze": asdict(gaze or GazeStyle()),
        "inputs": list(_inputs(columns, features.signals)),
        **({"zones": zones} if zones else {}),
        **compiled,
        "self_test": self_test(model, visit, axes, _TREE_TOLERANCE if has_trees else TOLERANCE),
    }
    data = _as_bytes(content | {"checksum": checksum(content)})
    check_file_size(model, len(data), MAX_BYTES)
    return ModelFile(data, _check(model, compiled, columns, axes, [*recordings, visit]))


def checksum(value: Any) -> float:
    """Return a weighted sum of all that a JSON value holds, which shows whether it is damaged.

    It is of the content and not of the text, so a tool may change the spacing or the line ends.
    """
    if isinstance(value, dict):
        return sum(checksum(key) + checksum(item) for key, item in value.items())
    if isinstance(value, list):
        return sum((1 + n % _PLACE_WEIGHTS) * checksum(item) for n, item in enumerate(value))
    if isinstance(value, str):
        # Languages divide other letters into different units.
        return sum(value.encode("ascii", "ignore"))
    return min(max(float(value), -_LARGEST_TERM), _LARGEST_TERM)


def _compiled(
    model: Model, columns: Sequence[str], axes: Axes, rules: Sequence[Rule]
) -> dict[str, Any]:
    """Return the model file's `program`, and the keys that say which registers to read."""
    circuit = ProgramCircuit()
    memory = TracedMemory(circuit)
    given: Any = Traced.input(circuit, "poses", 0, len(columns))
    traced = traced_model(model, Conversion(columns, axes).to_ours(given), memory)
    head = given[:, [columns.index(column) for column in _HEAD]]
    tracked = (np.abs(head).sum(axis=1, keepdims=True) > 0) * 1.0
    answers = TracedAnswers(model, traced, tracked, rules, memory)
    outputs = {
        "value": answers.value,
        "event": answers.event,
        "average": answers.average,
        "level": traced.further.get("level", 0 * tracked),
        "engagement": engagement_scores(traced.probabilities, model.offsets),
    }
    changes = [
        x for trigger in answers.triggers.values() for x in (trigger.fired, trigger.released)
    ]
    read = [traced.probabilities, *outputs.values(), *answers.scores.values(), *changes]
    program = Program(circuit, len(columns), memory, read)

    def register(output: Any) -> int:
        return program.registers(output)[0]

    return {
        "outputs": {"probabilities": program.registers(traced.probabilities)}
        | {name: register(output) for name, output in outputs.items()},
        "scores": [{"name": name, "points": register(x)} for name, x in answers.scores.items()],
        "triggers": [
            {"name": name, "fired": register(one.fired), "released": register(one.released)}
            for name, one in answers.triggers.items()
        ],
        "program": program.as_json(),
    }


def _inputs(columns: Sequence[str], signals: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Yield a description of each part and channel that the program reads."""
    for (role, name), own in groupby(enumerate(columns), lambda item: item[1].split(".")[:2]):
        registers, names = zip(*own, strict=True)
        if fields := tuple(field for column in names for field in column.split(".")[2:]):
            kind = "part"
            if fields != POSE_FIELDS:
                raise NotExportable(
                    f"A feature reads only some of the numbers of {role}.{name}, and the runtimes "
                    "give whole parts. Read it with the scene's `part`."
                )
        elif role == USER and name in signals:
            kind = "event" if name.startswith(EVENT_PREFIX) else "signal"
        else:
            kind = "height" if name == "height" else "channel"
        yield {"role": role, "name": name, "kind": kind, "register": registers[0]}


def _check(
    model: Model,
    compiled: dict[str, Any],
    columns: Sequence[str],
    axes: Axes,
    recordings: Sequence[Recording],
) -> float:
    """Return the largest difference from the model's probabilities, or raise if it is too large."""
    features, conversion = model.features_and_recipe()[0], Conversion(columns, axes)
    tables = [
        pose_rows(one, one.people[0], columns, model.rate, features.partner, features.signals)[
            :_FRAMES_CHECKED
        ]
        for one in recordings
    ]
    inputs = np.zeros((max(map(len, tables)), len(columns), len(tables)))
    for lane, poses in enumerate(tables):
        inputs[: len(poses), :, lane] = conversion.to_source(poses)
    found = run_program(compiled["program"], inputs, compiled["outputs"]["probabilities"])
    worst = 0.0
    for lane, (recording, poses) in enumerate(zip(recordings, tables, strict=True)):
        expected = model.probabilities(features.run(poses, None, model.rate)[0])
        error = np.abs(found[: len(poses), :, lane] - expected).max(axis=1)
        check_differences(model, recording, poses, error)
        worst = max(worst, float(error.max()))
    return worst


def _as_bytes(content: dict[str, Any]) -> bytes:
    """Return JSON with a line for each key, so that a person can read how the file begins."""
    lines = (
        f'"{key}": {json.dumps(value, separators=(",", ":"), ensure_ascii=False)}'
        for key, value in content.items()
    )
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()
