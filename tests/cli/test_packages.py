"""`workbench export --for` and `workbench package` write an engine's package."""

import json
import zipfile
from pathlib import Path

import pytest

from tests.recordings import small_project
from workbench import GazeStyle, Trigger
from workbench.games.engines import GAME_ENGINES


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = small_project(tmp_path_factory.mktemp("packages") / "study")
    project.train("engagement", name="first")
    return project


@pytest.fixture
def project(copy_of, trained):
    return copy_of(trained)


def files_in(folder):
    files = (
        file for file in Path(folder).rglob("*") if file.is_file() and file.name != ".checksums"
    )
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize(("name", "z_sign"), [("unity", -1), ("Godot", 1), ("web", 1)])
def test_a_package_has_the_runtime_and_the_model_in_the_engines_axes(
    workbench, trained, name, z_sign
):
    engine = GAME_ENGINES[name.lower()]
    printed = workbench(f"export --for {name}", trained.path, "first", "new/folder").out
    assert all(step in printed for step in engine.steps())
    files = files_in("new/folder")
    assert {engine.own_file, "README.md"} <= set(files)
    model = json.loads(files["detector.json"])
    assert (model["model"], model["axes"], model["z_sign"]) == ("first", engine.axes, z_sign)

    workbench(f"export --for {name}", trained.path, "first", "game.zip")
    with zipfile.ZipFile("game.zip") as packed:
        packed.extractall("unpacked")
    assert files_in(Path("unpacked", engine.folder)) == files

    assert "no model" in workbench(f"package --for {name}", trained.path, "empty").out
    assert files_in("empty") | {"detector.json": files["detector.json"]} == files


def test_it_carries_the_triggers_the_tuned_gaze_and_the_rated_characters(workbench, project):
    project.set_triggers("engagement", [Trigger("opens", "high")])
    project.save_choices("engagement", crowd={"source": "weights", "style": {"dwell": 2.5}})
    project.teach("unrated", seed=1)
    character = project.teach("../shy: one")
    character.rate(character.next(), 5)
    workbench("export --for web", project.path, "first", "game")
    files = files_in("game")
    model = json.loads(files["detector.json"])
    assert [trigger["name"] for trigger in model["triggers"]] == ["opens"]
    assert GazeStyle(**model["gaze"]) == GazeStyle(dwell=2.5) == project.gaze_style("engagement")
    clips, policy = sorted(name for name in files if name.startswith("characters/"))
    assert json.loads(files[policy]) == character.policy() and files[clips].startswith(b"glTF")


def test_a_retrained_model_replaces_one_file_and_an_edited_script_is_kept(workbench, project):
    workbench("export --for web", project.path, "first", "game.zip")
    with zipfile.ZipFile("game.zip") as packed:
        packed.extractall()
    before = files_in(Path("body-language").rename("game"))
    project.train("engagement", recipe="head-angle", name="second")
    workbench("export --for web", project.path, "second", "alone.json")
    workbench("export --for web", project.path, "second", "game")
    assert files_in("game") == before | {"detector.json": Path("alone.json").read_bytes()} != before

    Path("game/core/detector.js").write_text("// The user's own change.")
    workbench("export --for web", project.path, "first", "game")
    kept = {"core/detector.kept-1.js.txt": b"// The user's own change."}
    assert files_in("game") == before | kept
    refusal = workbench("export --for unity", project.path, "first", "game/detector.json", status=1)
    assert "holds the package for web" in refusal.err
    assert "only in a game" in workbench("serve game/detector.json", status=1).err


def test_a_stale_model_is_exported_with_a_caution(workbench, project):
    project.label(next(iter(project.recordings)), "engagement", 0, 3, "high")
    project.label(next(iter(project.recordings)), "engagement", 3, 6, "low")
    assert "have changed since" in workbench("export --for godot", project.path, "first", "a").out


@pytest.mark.parametrize(
    ("command", "out", "advice"),
    [
        ("export --for web", "my-game", "folder of its own"),
        ("export --for web", "my-game/package.json/inside", "Could not write"),
        ("export --for web", "detector.onnx", "folder or a .zip"),
        ("export --for unity --axes unreal", "new", "--for sets the axes"),
        ("export", "new", "--for unity|godot|web"),
    ],
)
def test_a_wrong_destination_is_refused_and_nothing_is_touched(
    workbench, trained, command, out, advice
):
    Path("my-game").mkdir()
    Path("my-game/package.json").write_text("{}")
    assert advice in workbench(command, trained.path, "first", out, status=1).err
    assert files_in(".") == {"my-game/package.json": b"{}"}
