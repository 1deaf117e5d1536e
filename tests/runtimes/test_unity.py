"""The Unity package compiles against declarations of Unity's API, and its components work on them.

unity/SceneDriver.cs describes the scripts. Unity itself is never run.
"""

import json
import math
import re
import select
import socket
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from tests.runtimes.csharp import PACKAGE, compile_csharp
from tests.runtimes.scripts import Engine
from tests.runtimes.test_policy import policy_file  # noqa: F401
from workbench import GazeStyle, Score, Server, Trigger, read_recording

DECLARATIONS = Path(__file__).parent / "unity"
RULES = (Score("trust", "high", gain=0, loss=0, start=3), Trigger("on", "trust", 1))
CAUSES = ("TriggerFires", "TriggerIsReleased", "GestureIsMade", "ValueBecomes")
STEP = 1 / 64


@pytest.fixture(scope="module")
def unity(tmp_path_factory, unavailable):
    """Compiles the assemblies apart, as Unity does, both for a player and for the editor."""
    folder, references = tmp_path_factory.mktemp("unity"), []

    def library(name, sources, *options):
        output = folder / f"{name}.dll"
        compile_csharp(output, sources, unavailable, "-target:library", *references, *options)
        return f"-r:{output}"

    runtime, sample = [*PACKAGE.glob("Runtime/**/*.cs")], [*PACKAGE.glob("Samples~/**/*.cs")]
    engine = [DECLARATIONS / "UnityEngine.cs", DECLARATIONS / "StandIn.cs"]
    references.append(library("UnityEngine", engine))
    library("Player", [*runtime, *sample])
    references += [library("UnityEditor", [DECLARATIONS / "UnityEditor.cs"]), "-d:UNITY_EDITOR"]
    references.append(library("BodyLanguage", runtime))
    sources = [*PACKAGE.glob("Editor/*.cs"), *sample, DECLARATIONS / "SceneDriver.cs"]
    return Engine(compile_csharp(folder / "scene.exe", sources, unavailable, *references), folder)


@pytest.fixture(scope="module")
def model(studies):
    return studies.file_of(studies.quick, rules=RULES, gaze=GazeStyle(plain=True))


def component(name, kind, **fields):
    settings = [("set", name, field, value) for field, value in fields.items()]
    return [("object", name), ("add", name, f"BodyLanguage{kind}"), *settings]


def actor(name, x, z, yaw=0, eyes=1.6):
    """Return the commands for an actor with a head and a left hand."""
    fields = {"role": "Character"} if name == "character" else {"personName": name}
    script = [*component(name, "Actor", **fields), ("place", name, x, 0, z, 0, yaw, 0)]
    for field, place in (("head", (0, eyes, 0)), ("leftHand", (-0.25, 1, 0.25))):
        part = f"{name}.{field}"
        script += [("object", part, name), ("place", part, *place, 0, 0, 0)]
        script.append(("set", name, field, part))
    return script


def frames(seconds):
    return ("frames", round(seconds / STEP), STEP)


PAIR = [*actor("user", 0.5, 0), *actor("character", 0, 2, 180)]


def test_the_manifest_and_the_meta_files_name_what_the_package_holds(unity):
    manifest = json.loads((PACKAGE / "package.json").read_text())
    assert all(any((PACKAGE / one["path"]).glob("*.cs")) for one in manifest["samples"])
    runtime, editor = (
        json.loads(next(PACKAGE.glob(f"{folder}/*.asmdef")).read_text())
        for folder in ("Runtime", "Editor")
    )
    assert editor["references"] == [runtime["name"]] and editor["includePlatforms"] == ["Editor"]
    # A scene refers to a script by its GUID, which must outlast a new export.
    scripts = [f for f in PACKAGE.glob("Runtime/*.cs") if ": MonoBehaviour" in f.read_text()]
    guids = {re.search(r"guid: (\w{32})\n", Path(f"{f}.meta").read_text())[1] for f in scripts}
    assert len(guids) == len(scripts) == 5
    lines = unity.play([*component("d", "Detector"), ("message", "d", "Reset")])
    assert lines["asset"] == [(f"Packages/{manifest['name']}/detector.json",)]


def test_a_detector_raises_the_cores_answers_as_unity_events(unity, engines, model):
    scene = [*PAIR, *component("d", "Detector", modelFile=model), ("listen", "d")]
    scene += [("set", "d", "responses", when, name) for when in CAUSES for name in ("ON", "other")]
    core = [("detector", model)]
    for n in range(128):
        x = 0.5 + n / 128
        scene += [("place", "user", x, 0, 0, 0, 0, 0), frames(STEP)]
        core += [("part", "user.head", x, 1.6, 0, 0, 0, 0, 1)]
        core += [("part", "user.left_hand", x - 0.25, 1, 0.25, 0, 0, 0, 1)]
        core += [("part", "character.head", 0, 1.6, 2, 0, 1, 0, 0)]
        core += [("part", "character.left_hand", 0.25, 1, 1.75, 0, 1, 0, 0), ("advance", n * STEP)]
    lines, due = unity.play(scene), engines("csharp").play(core)
    probabilities = pytest.approx([line[2] for line in due["reading"]], abs=1e-4)
    assert [line[1] for line in lines["onReading"]] == probabilities
    assert [line[0] for line in lines["onProbability"]] == probabilities
    assert lines["onValueChanged"] == [line[::2] for line in due["value"]] != []
    assert lines["onScore"] == [("user", "trust", 3)] and not lines["error"]
    assert lines["onTrigger"] == lines["onRelease"] == [("user", "on")]
    assert lines["response"] == [(when, "ON", "user") for when in CAUSES[:2]]


def test_people_may_come_and_go_and_the_clock_skips_pauses_and_hitches(unity, model):
    scene = [*PAIR, *component("d", "Detector", modelFile=model), ("listen", "d"), frames(1)]
    scene += [("time-scale", 0), frames(5), ("time-scale", 0.5), ("frames", 1, 600)]
    scene += [*actor("bo", -1, 0), *actor("twin", 1, 0), ("set", "twin", "personName", "user")]
    scene += [frames(1), ("destroy", "bo"), frames(1), ("active", "d", False), frames(1)]
    lines = unity.play(scene)
    people = [line[0] for line in lines["onReading"]]
    assert (people.count("user"), people.count("bo")) == (40, 10)
    assert lines["onRelease"] == [("bo", "on"), ("user", "on")]
    [(warning,)] = lines["error"]
    assert "two actors are called user" in warning


def test_a_refused_file_is_reported_once_and_by_the_self_test(unity, studies, model, tmp_path):
    (tmp_path / "cut.json").write_text(model.read_text()[:999])
    files = [tmp_path / "cut.json", studies.file_of(studies.quick, "godot"), model]
    scene = [*PAIR, *component("none", "Detector")]
    for n, file in enumerate(files):
        scene += [*component(f"d{n}", "Detector", modelFile=file), ("inspect", f"d{n}")]
    lines = unity.play([*scene, ("listen", "d2"), frames(1)])
    reasons = ["no model file", "damaged", "Export it for Unity"]
    assert all(reason in line[0] for reason, line in zip(reasons, lines["error"], strict=True))
    assert [kind for kind, _ in lines["box"]] == ["Error", "Error", "Info"]
    assert "passed" in lines["box"][2][1] and len(lines["onReading"]) == 10


def test_recorders_share_actors_and_their_files_import(unity, tmp_path):
    fields = {"participant": "../P:01", "stage": "café", "folder": tmp_path}
    scene = [*PAIR, *component("a", "Recorder", **fields), *component("b", "Recorder", **fields)]
    scene += [("add", "user.head", "Camera"), ("set", "user", "height", 1.75), ("listen", "a")]
    scene += [("set", "user", "furtherParts", "torso", "user"), ("device", "Head", True, 0)]
    scene += [("call", "user", "Set", text) for text in ("speaking=0.5", "looked_at = menu")]
    scene += [("device", "LeftHand", True, 0.25), frames(1), ("recentre-headset",)]
    scene += [("device", "LeftHand", False, 0.25), ("active", "character.leftHand", False)]
    scene += [frames(0.75), ("message", "a", "OnApplicationPause", True), ("size", "a")]
    lines = unity.play([*scene, ("call", "user", "SetEvent", "done"), ("active", "a", False)])
    first, second = sorted(tmp_path.iterdir())
    assert lines["onStarted"] == lines["onStopped"] == [(str(first),)] and not lines["error"]
    assert first.name.startswith("___P_01_café_")
    with warnings.catch_warnings(action="error"):
        read, other = read_recording(first), read_recording(second)
    for events in (read.events, other.events):
        assert [(e.name, round(e.time, 1)) for e in events] == [("recentred", 1), ("done", 1.7)]
    user = read.actors["user"]
    assert (read.metadata["participant"], read.metadata["stage"]) == ("../P:01", "café")
    np.testing.assert_allclose(read.actors["character"].parts["head"].position[0], [0, 1.6, -2])
    # Of the 113 moments, the ten that follow the recentring count as untracked.
    assert [user.parts[name].tracked.sum() for name in ("torso", "left_hand")] == [103, 64]
    assert read.actors["character"].parts["left_hand"].tracked.sum() == 64
    channels = {name: user.channels[name][9] for name in ("height", "speaking", "left_trigger")}
    assert channels == {"height": 1.75, "speaking": 0.5, "left_trigger": 0.25}
    assert user.channels["looked_at=menu"][9] == 1
    (tmp_path / "paused.csv").write_bytes(first.read_bytes()[: int(lines["size"][0][0])])
    assert len(read_recording(tmp_path / "paused.csv").time) == 112


def test_a_recorder_that_cannot_write_says_so(unity, tmp_path):
    (tmp_path / "file").touch()
    scene = [*PAIR, *component("a", "Recorder", folder=tmp_path / "file/takes"), frames(1)]
    lines = unity.play([*scene, ("get", "a", "IsRecording")])
    [(message,)] = lines["error"]
    assert "could not start" in message and lines["get"] == [("False",)]


@pytest.mark.parametrize(("facing", "x", "eyes"), [(180, 1.5, 2.2), (-100, 1, 1.1)])
def test_gaze_turns_to_the_person_and_is_not_recorded(unity, model, tmp_path, facing, x, eyes):
    scene = [*actor("user", x, 0, eyes=eyes), *actor("character", 0, 2, facing)]
    scene += [("object", "eye", "character.head"), *component("d", "Detector", modelFile=model)]
    bones = {"body": "character", "head": "character.head", "leftEye": "eye"}
    scene += [*component("g", "Gaze", detector="d", **bones), ("listen", "g")]
    scene += component("r", "Recorder", folder=tmp_path)
    scene += [one for _ in range(64) for one in (frames(STEP), ("direction", "character.head"))]
    scene += [frames(5), *(("direction", bone) for bone in bones.values()), ("active", "g", False)]
    lines = unity.play([*scene, ("direction", "eye")])
    *turning, body, head, eye, released = np.array(lines["direction"])
    yaw = math.degrees(math.atan2(x, -2))
    pitch = math.degrees(math.atan2(eyes - 1.6, math.hypot(x, 2)))
    assert eye == pytest.approx([yaw, pitch], abs=0.1)
    assert head == pytest.approx([yaw, 0.6 * pitch], abs=0.1)
    assert body == pytest.approx([yaw + 20, 0], abs=0.1)
    assert released % 360 == pytest.approx([facing % 360, 0], abs=0.01)
    assert np.abs(np.diff(np.array(turning)[:, 0] % 360)).max() < 6
    assert lines["onTargetChanged"] == [("user",)]
    parts = read_recording(next(tmp_path.iterdir())).actors["character"].parts
    assert max(np.ptp(part.poses, axis=0).max() for part in parts.values()) < 1e-5


def test_the_link_outlasts_a_closed_port_and_then_reaches_the_server(unity, studies, tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    link = component("d", "Detector", useLiveLink=True, port=port, participant="P07")
    scene = [*PAIR, *link, ("listen", "d"), ("real-frames", 60), ("touch", tmp_path / "tried")]
    scene += [("get", "d", "IsLive"), ("until-live", "d"), ("get", "d", "IsLive")]
    scene += [("real-frames", 60)]
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(unity.play, scene)
        while not ((tmp_path / "tried").exists() or playing.done()):
            time.sleep(0.01)
        with Server(port=port) as server:
            server.use(studies.quick, RULES)
            lines = playing.result()
            assert server.intake.about == {"participant": "P07"} and not server.counts["malformed"]
    assert lines["get"] == [("False",), ("True",)] and not lines["error"]
    assert lines["onReading"][0][0] == "user"


@pytest.mark.parametrize("is_asked_for", [False, True])
def test_a_release_build_links_only_if_asked(unity, model, tmp_path, is_asked_for):
    with socket.socket(type=socket.SOCK_DGRAM) as workbench:
        workbench.bind(("127.0.0.1", 0))
        fields = {"port": workbench.getsockname()[1], "linkInReleaseBuilds": is_asked_for}
        link = component("d", "Detector", modelFile=model, useLiveLink=True, **fields)
        lines = unity.play([("release-build",), *PAIR, *link, ("listen", "d"), ("real-frames", 60)])
        has_packet = bool(select.select([workbench], [], [], 0)[0])
    assert has_packet == is_asked_for and lines["onTrigger"] == [("user", "on")]


def test_a_taught_character_raises_its_behaviours_and_plays_their_clips(
    unity,
    policy_file,  # noqa: F811
):
    policy = json.loads(policy_file.read_text())
    row = policy["policy"][-1]
    scene = [("object", "rig"), ("add", "rig", "Animator")]
    scene += [*component("c", "Character", policyFile=policy_file, animator="rig"), ("listen", "c")]
    scene += [("set", "c", "situation", f"{name}={x}") for name, x in row["state"].items()]
    lines = unity.play([*scene, frames(1), ("call", "c", "Set", "mood=odd")])
    assert dict(lines["onBehaviour"]) in row["actions"]
    assert lines["fade"] == [(policy["clips"][k][x], 0.7, 1) for k, x in lines["onBehaviour"]]
    [(message,)] = lines["error"]
    assert "no class of situation called mood" in message


def test_the_components_allocate_nothing_after_warming_up(unity, model, tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as workbench:
        workbench.bind(("127.0.0.1", 0))
        port = workbench.getsockname()[1]
        scene = [*PAIR, *component("d", "Detector", modelFile=model, useLiveLink=True, port=port)]
        scene += component("g", "Gaze", detector="d", head="character.head")
        scene += [*component("r", "Recorder", folder=tmp_path), ("add", "user.head", "Camera")]
        scene += [("call", "user", "Set", "looked_at=menu"), ("real-frames", 60), frames(2)]
        assert unity.play([*scene, ("allocated", 300)])["allocated"] == [(0,)]


def test_the_sample_builds_its_scene_and_passes_its_self_test(unity, model):
    scene = [("object", "s"), ("add", "s", "GreetingSample"), ("set", "s", "modelFile", model)]
    lines = unity.play([*scene, frames(20)])
    logged = " ".join(line[0] for line in lines["log"])
    assert "passed" in logged and "user fired on" in logged and not lines["error"]
    assert "user is high" in logged and "user is low" in logged
