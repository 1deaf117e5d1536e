import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.cafe import ATTITUDE, CAFE
from tests.recordings import glancing, wandering
from workbench import (
    Actor,
    Fitted,
    Project,
    Recipe,
    Stream,
    Track,
    Trigger,
    WorkbenchError,
    read_recording,
    register_features,
    register_recipe,
)
from workbench.detectors.registry import _BUILT_IN, recipe_named
from workbench.live.graph import model_graph
from workbench.motion.axes import AXES
from workbench.motion.resampling import Resampler
from workbench.project.importing.label_import import import_spans

ROOT = Path(__file__).parents[2]
# How well a model has learned is not the point here, and export trains it again for each fold.
BRIEF = {"steps": 60, "warm_steps": 30}
# Those that we use, of the list in the manual of Unity's inference engine 2.4.
UNITY = {"Abs", "Add", "Atan", "Concat", "Cos", "Div", "Exp", "GatherElements", "Greater",
         "GreaterOrEqual", "Identity", "Log", "MatMul", "Max", "Min", "Mul", "Pow",
         "Sin", "Sqrt", "Sub", "Tanh", "Where"}  # fmt: skip


def as_a_game_would(file, table):
    """Knows only the documented contract. `table` has a row for each model frame."""
    # By default its idle threads spin, which takes far longer than the model does.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options)
    columns = json.loads(session.get_modelmeta().custom_metadata_map["columns"])
    state, said = np.zeros(session.get_inputs()[1].shape, np.float32), []
    for row in table.reindex(columns=columns).fillna(0).to_numpy(np.float32):
        probabilities, state = session.run(
            ["probability", "state_out"], {"poses": row[None].copy(), "state_in": state}
        )
        said.append(probabilities[0, -1])
    return np.array(said)


def assert_answers_as_the_model(file, model, recording):
    expected = model.predict(recording).probability
    assert_allclose(as_a_game_would(file, recording.to_frame()), expected, atol=1e-3)


def streamed(stream, table):
    return [
        r.probability for row in table.to_dict("records") for r in stream.push(row["time"], row)
    ]


@pytest.fixture(scope="module")
def few_real(tmp_path_factory, cafe_original):
    """Eight café recordings with lost hands, from two people or more."""

    def lost(name):
        return np.mean(~cafe_original.recordings[name].actors["user"].parts["left_hand"].tracked)

    names = [name for name in cafe_original.recordings if 0.005 < lost(name) < 0.95][:8]
    project = Project.create(tmp_path_factory.mktemp("few") / "cafe")
    project.add_recordings(cafe_original.recordings[name] for name in names)
    import_spans(
        project._stores, [span for span in cafe_original.spans() if span.recording in names]
    )
    assert len(names) == 8
    return project


@pytest.fixture(scope="module")
def real_tables(few_real):
    """The two shortest of those, each with its plain table and its frames in Unity's axes."""
    found = []
    for recording in sorted(few_real.recordings.values(), key=lambda one: one.duration)[:2]:
        # Read as OpenXR, the file's own numbers stay in Unity's axes.
        raw = read_recording(CAFE / "recordings" / f"{recording.name}.csv", axes="openxr")
        resampler, table = Resampler(raw, 10), {}
        for actor, its in raw.actors.items():
            for part, track in its.parts.items():
                fields = [f"{actor}.{part}.{f}" for f in ("px", "py", "pz", "qx", "qy", "qz", "qw")]
                table |= dict(zip(fields, resampler.track(track).poses.T, strict=True))
            table |= {f"{actor}.{k}": resampler.channel(v) for k, v in its.channels.items()}
        table["user.height"] = recording.height("user")
        found.append((recording, recording.to_frame(), pd.DataFrame(table)))
    return found


@pytest.mark.parametrize(
    ("recipe", "features"),
    [
        *((recipe.name, None) for recipe in _BUILT_IN if "state" in recipe.kinds),
        ("quick", "raw"),
        ("paper", "social"),
    ],
)
def test_batch_stream_and_file_agree_on_real_recordings(
    few_real, real_tables, recipe, features, tmp_path
):
    settings = {"quick": BRIEF}.get(recipe)
    if recipe.startswith("paper"):
        cloning_steps = min(recipe_named(recipe).settings["cloning_steps"], 40)
        settings = {"rounds": 6, "cloning_steps": cloning_steps}
    model = few_real.train(ATTITUDE, recipe=recipe, features=features, settings=settings)
    graph = model_graph(model, AXES["unity"])
    (file := tmp_path / "model.onnx").write_bytes(graph)
    onnx.checker.check_model(loaded := onnx.load(file), full_check=True)
    assert [entry.version for entry in loaded.opset_import] == [15]
    assert {node.op_type for node in loaded.graph.node} <= UNITY
    assert len(graph) < 200_000
    stream = Stream(model)
    for recording, plain_table, unity_table in real_tables:
        expected = model.predict(recording).probability
        assert recipe == "majority" or expected.std() > 0.001
        stream.reset()
        assert_allclose(streamed(stream, plain_table), expected, atol=1e-3)
        assert_allclose(as_a_game_would(file, unity_table), expected, atol=1e-3)


@pytest.mark.parametrize("axes", ["openxr", "unity", "unreal", "godot", "kinect"])
def test_the_file_reads_an_engines_numbers_as_an_import_does(project, axes, tmp_path):
    table = wandering().to_frame()
    spin = np.random.default_rng(0).normal(size=(len(table), 6))
    table[[f"user.{stem}velocity_{a}" for stem in ("", "angular_") for a in "xyz"]] = spin
    lengths = [c for c in table if re.search(r"\.p[xyz]$|\.velocity", c)]
    table[lengths] *= 100 if axes == "unreal" else 1
    table.to_csv(tmp_path / "log.csv", index=False)
    sensor = {"sensor_height": 1.2, "sensor_tilt": -10} if axes == "kinect" else {}
    recording = read_recording(tmp_path / "log.csv", axes=axes, **sensor)
    project.add_recordings(recording)
    project.edit("log", "engagement", [(0, 6, "low"), (6, 11, "high")])
    model = project.train("engagement", features="raw", settings=BRIEF)
    [file, *_] = project.export_model(model, tmp_path / "a.onnx", axes=axes, **sensor)
    expected = model.predict(recording).probability
    assert expected.std() > 0.02
    assert_allclose(as_a_game_would(file, table), expected, atol=1e-3)
    assert_allclose(streamed(Stream(file), table), expected, atol=1e-3)


def test_corrections_three_values_and_triggers_go_into_the_file(project, tmp_path):
    project.change_attitude("engagement", values=["low", "high", "rapt"])
    project.label("P1_S1", "engagement", 0, 5, "rapt")
    project.train("engagement", settings=BRIEF)
    project.label("P2_S1", "engagement", 10, 12, "low")
    model = project.train("engagement", name="<b>*odd*</b>", settings=BRIEF)
    assert "corrections.units" in model.weights
    project.set_triggers("engagement", [Trigger("swoons", "rapt", 0.5, 2)])
    file, card, _ = project.export_model(model, tmp_path / "a.onnx")
    assert_answers_as_the_model(file, model, project.recordings["P2_S1"])
    facts = {entry.key: entry.value for entry in onnx.load(file).metadata_props}
    assert (json.loads(facts["values"]), float(facts["rate"])) == (["low", "high", "rapt"], 10)
    assert Stream(file).triggers == project.triggers("engagement")
    for said in ("P1, P2, P3", "| this model |", "rapt for 50% of the last 2 s", r"\<b\>\*odd"):
        assert said in card.read_text()


def test_a_number_that_is_none_does_not_spoil_the_state(project, model, tmp_path):
    [file, *_] = project.export_model(model, tmp_path / "a.onnx")
    table = project.recordings["P1_S1"].to_frame()
    table.loc[5, "user.head.px"] = np.inf
    assert np.isfinite(as_a_game_would(file, table)).all()


def test_the_manuals_javascript_gives_the_trace_in_onnxruntime_web(project, tmp_path, unavailable):
    if not (shutil.which("node") and (ROOT / "widgets/node_modules/onnxruntime-web").is_dir()):
        unavailable("This needs Node, and `npm ci` in widgets/.")
    model = project.train(
        "engagement", recipe="paper", features="social", settings={"rounds": 1, "cloning_steps": 60}
    )
    file, _, trace = project.export_model(model, tmp_path / "a.onnx", axes="unreal")
    [example] = re.findall(
        r"```js\n(.*?)```", (ROOT / "docs/reference/onnx.md").read_text("utf-8"), re.DOTALL
    )
    script = f"""
        import {{ readFileSync }} from "node:fs";
        const file = readFileSync({json.dumps(str(file))});
        const trace = JSON.parse(readFileSync({json.dumps(str(trace))}, "utf8"));
        {example}
        for (const frame of trace.frames) console.log(await step(frame.poses));
    """
    (script_file := ROOT / "widgets/node_modules" / f".{tmp_path.name}.mjs").write_text(script)
    try:
        # Optimising onnxruntime's WebAssembly would take longer than running it.
        command = ["node", "--liftoff-only", script_file]
        said = subprocess.run(command, capture_output=True, check=True, timeout=120)
    finally:
        script_file.unlink()
    expected = [frame["probability"][-1] for frame in json.loads(trace.read_text())["frames"]]
    assert np.ptp(expected) > 0.3
    assert_allclose([float(line) for line in said.stdout.split()], expected, atol=1e-3)


def branching(scene):
    return {
        "odd one": scene.user.height if scene.user.height[:, :1].max() > 1 else scene.user.trigger
    }


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        (
            lambda s: {"fine": s.user.trigger, "odd one": np.floor(s.user.height)},
            r"numpy.floor. Look at 'odd one'\.",
        ),
        (branching, r"branches on a number.*branching\(\).*'odd one'"),
        (lambda s: {"odd one": np.cumsum(s.user.head.tracked, axis=0)}, "cumsum.*'odd one'"),
        (
            lambda s: {"odd one": (x := s.user.head.forward[:, :1]) - x.mean(axis=0)},
            "all frames at once. Look at 'odd one'",
        ),
        (
            lambda s: {"odd one": s.user.head.forward[:, :1] * min(len(s.user.trigger), 9)},
            "differ.*Look at 'odd one'",
        ),
    ],
)
def test_a_feature_that_cannot_be_exported_is_named_and_nothing_is_written(
    project, compute, message, tmp_path
):
    register_features("mine", compute, extends="derived")
    model = project.train("engagement", features="mine", settings=BRIEF)
    with pytest.raises(WorkbenchError, match=message):
        project.export_model(model, tmp_path / "a.onnx")
    assert not list(tmp_path.iterdir())


def test_a_users_feature_and_recipe_are_exported(project, tmp_path):
    def probabilities(weights, features):
        high = 1 / (1 + np.exp(-features @ weights["slope"] - 1))
        return np.column_stack([1 - high, high])

    def mine(scene):
        apart = scene.character.head.position - scene.user.head.position
        far = np.linalg.norm(apart, axis=1, keepdims=True)
        cosine = np.sum(apart * scene.user.head.forward, axis=1, keepdims=True) / (far + 1e-3)
        return {
            "angle": np.arccos(np.clip(cosine, -1, 1)),
            "both": 1.0 * ((far > 1) & ~(cosine < 0.5)),
            "either": ((far > 1) + (cosine > 0.5)).astype(float) + (far > 1).astype(float),
        }

    register_features("mine", mine)
    register_recipe(
        Recipe(
            "line", lambda run: Fitted({"slope": np.array([-2.0, 1, 0.5])}), probabilities, "mine"
        )
    )
    model = project.train("engagement", recipe="line")
    [file, *_] = project.export_model(model, tmp_path / "a.onnx")
    assert_answers_as_the_model(file, model, project.recordings["P1_S1"])


def test_a_trigger_on_a_value_that_a_model_lacks_is_left_out(project, model, tmp_path):
    project.change_attitude("engagement", values=["low", "high", "rapt"])
    project.set_triggers("engagement", [Trigger("opens", "high"), Trigger("gasps", "rapt")])
    [file, *_] = project.export_model(model.title, tmp_path / "a.onnx")
    assert [rule.name for rule in Stream(file).triggers] == ["opens"]


def test_a_scene_far_from_the_origin_is_exported_with_a_caution(project, model, tmp_path):
    near = glancing("far", seconds=40)
    actors = {
        name: Actor({"head": Track(head.position + np.array([9e5, 0, 9e5]), head.rotation)})
        for name, head in ((name, actor.parts["head"]) for name, actor in near.actors.items())
    }
    project.add_recordings(replace(near, actors=actors))
    assert "far from the origin" in project.export_model(model, tmp_path / "a.onnx")[1].read_text()
