"""The Godot add-on: its logic in real headless Godot 3, and its scripts in a Godot 4 parser."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from tests.runtimes.gdscript import godot_command
from workbench import GazeStyle, Project, Score, Server, Trigger, read_recording

ADD_ON = Path(__file__).parents[2] / "runtimes/gdscript"
GAMES = Path(__file__).with_name("godot")
TURN_SECONDS = 6
"""The scripted player looks away for this long, attends for as long, and so on."""
ATTENDS = Trigger("attends", "high", 0.8, seconds=1)
SETTINGS = '[application]\nconfig/name="game"\n'
EXTENDS_LOGIC = re.compile(r'^extends "res://addons/body_language/logic/.*', re.MULTILINE)
"""The editor finds a named class's base only by a full path, and otherwise does not offer it."""
EXPORTED_FIELD = re.compile(r"^@export.* var (\w+): [\w\[\]]+( = .*?)?:?$", re.MULTILINE)


def node_for_godot_3(text):
    """Return a node's script with only its logic, its fields and their defaults."""
    lines = [EXTENDS_LOGIC.search(text)[0]]
    lines += [f"var {name}{default}" for name, default in EXPORTED_FIELD.findall(text)]
    if "_files = Files" in text:
        lines.append('func _init():\n\t_files = preload("res://files.gd")')
    return "\n".join(lines) + "\n"


class Game:
    """A Godot 3 project with the scripts of tests/runtimes/godot, and an exported package."""

    def __init__(self, command, folder, project, model=None):
        self.command, self.folder = command, folder
        self.add_on = folder / "addons/body_language"
        shutil.copytree(GAMES, folder)
        project.export_package(model, self.add_on, engine="godot")
        (folder / "project.godot").write_text(SETTINGS)
        (folder / "data/godot/app_userdata/game").mkdir(parents=True)
        (folder / "nodes").mkdir()
        for node in (self.add_on / "nodes").glob("body_language_*.gd"):
            if EXTENDS_LOGIC.search(text := node.read_text("utf-8")):
                (folder / "nodes" / node.name).write_text(node_for_godot_3(text), "utf-8")

    def play(self, script, pace=("--fixed-fps", "30"), status=0, **given):
        """Play a game. Return its notes by kind, each with its time first, and its errors."""
        command = [*self.command, *pace, "--path", self.folder, "-s", f"res://{script}.gd"]
        done = subprocess.run(
            [*command, json.dumps(given, separators=(",", ":")).replace(" ", r"\u0020")],
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            env=os.environ | {"XDG_DATA_HOME": str(self.folder / "data"), "LANG": "en_GB.UTF-8"},
        )
        assert done.returncode == status, done.stderr[:3000]
        assert "SCRIPT ERROR" not in done.stderr and "leaked" not in done.stderr, done.stderr[:3000]
        notes = defaultdict(list, errors=re.findall(r"^ERROR: (.*)", done.stderr, re.MULTILINE))
        for note in re.findall(r"^note (.*)", done.stdout, re.MULTILINE):
            kind, *details = json.loads(note)
            notes[kind].append(details)
        return notes


@pytest.fixture(scope="module")
def new_game(tmp_path_factory, unavailable):
    command = godot_command(unavailable)
    return lambda *source: Game(command, tmp_path_factory.mktemp("godot") / "game", *source)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project.create(tmp_path_factory.mktemp("godot") / "project")


@pytest.fixture(scope="module")
def game_without_model(new_game, project):
    return new_game(project)


@pytest.fixture(scope="module")
def model(game_without_model, project):
    """A model of the scripted player, who is recorded in Godot and labelled by the script."""
    takes = [
        game_without_model.play("record", participant=f"P0{n}", seconds=48, phase=40 * n)
        for n in (1, 2)
    ]
    with warnings.catch_warnings(action="error"):
        project.import_recordings([notes["path"][0][1] for notes in takes])
    project.add_attitude("attention", ["low", "high"])
    spans = [(t + 0.5, t + 5.8, ("low", "high")[t // 6 % 2]) for t in range(0, 48, TURN_SECONDS)]
    for name in project.recordings:
        project.edit(name, "attention", spans)
    project.set_triggers("attention", [ATTENDS])
    return project.train("attention")


def assert_follows_the_player(notes, turns):
    """Check that the trigger is on in each turn of attention, in which the character looks back."""
    for kind, first in (("fired", 1), ("released", 2)):
        starts = TURN_SECONDS * np.arange(first, turns, 2)
        assert [note[0] for note in notes[kind]] == pytest.approx(starts + 1.5, abs=1.2), kind
    assert "user" in [note[1] for note in notes["target"]]
    looks = [note for note in notes["look"] if 9 < note[0] % (2 * TURN_SECONDS) < 11.9]
    assert looks and all(root > 45 and head < 8 and eye < 4 for _, root, head, eye, _ in looks)


def test_a_recorded_player_imports_with_no_questions(model, project):
    recording = next(iter(project.recordings.values()))
    assert (recording.metadata["participant"], recording.metadata["stage"]) == ("P01", "lobby")
    assert recording.duration == pytest.approx(48, abs=0.2)
    user = recording.actors["user"]
    assert set(user.parts) == {"head", "left_hand", "right_hand"}
    assert (user.channels["heart_rate"] == 72).all() and user.channels["room=café"][-1] == 1
    assert user.channels["looked_at=menu"][[0, -1]].tolist() == [1, 0]
    [event] = recording.events
    assert (event.name, event.time) == ("door opened", pytest.approx(2, abs=0.1))


def test_the_exported_detector_fires_in_the_scene_that_was_recorded(new_game, project, model):
    notes = new_game(project, model).play("detect", seconds=4.8 * TURN_SECONDS, phase=17)
    assert notes["errors"] == [] and notes["self-test"][0][1] is True
    assert_follows_the_player(notes, 5)
    # The character is reported as facing +Z, turned by 0.3 radians, whatever its gaze does.
    turns = read_recording(notes["path"][0][1]).actors["character"].parts["head"].rotation
    assert np.abs(turns @ [0, np.cos(0.15), 0, -np.sin(0.15)]) == pytest.approx(1, abs=1e-5)


def test_the_live_link_gets_a_servers_answers_with_no_model_file(game_without_model, model):
    with Server(port=0, gaze=GazeStyle()) as server:
        server.use(model, [ATTENDS])
        link = {"live_link": True, "port": server.port, "participant": "P09"}
        # In a faster game, a short pause of the server would count as its going silent.
        pace = ("--fixed-fps", "30", "--frame-delay", "30")
        notes = game_without_model.play("detect", pace, seconds=16, detector=link)
        assert server.intake.about == {"participant": "P09"} and not server.counts["malformed"]
    assert notes["look"][-1][-1] is True
    assert_follows_the_player(notes, 3)


def test_the_exported_model_answers_while_the_links_server_does_not(new_game, project, model):
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        link = {"live_link": True, "port": silent.getsockname()[1]}
        notes = new_game(project, model).play("detect", seconds=16, detector=link)
    assert notes["errors"] == [] and not any(note[-1] for note in notes["look"])
    assert_follows_the_player(notes, 3)


def test_a_killed_game_loses_at_most_a_second(game_without_model):
    game = game_without_model
    game.play("record", status=-signal.SIGKILL, participant="killed", seconds=3.4, is_killed=True)
    [file] = game.folder.rglob("killed_*.csv")
    killed_at = float((game.folder / "killed_at.txt").read_text())
    assert killed_at - 1 <= read_recording(file).duration < killed_at - 0.1


def test_nodes_share_actors_who_come_go_pause_and_slow_down(new_game, project, model):
    always = (Score("trust", "high", gain=0, loss=0, start=3), Trigger("on", "trust", 1))
    project.set_triggers("attention", always)
    game = new_game(project, model)
    project.set_triggers("attention", [ATTENDS])
    notes = game.play("share")
    assert notes["errors"] == []
    assert [note[1] for note in notes["fired"]] == ["user", "guest", "user"]
    assert [note[1] for note in notes["released"]] == ["guest", "user"]
    first, second = (Path(note[1]) for note in notes["path"])
    assert first != second and first.parent.name == "recordings" and first.name.startswith("Zoë_")
    assert first.read_bytes() == second.read_bytes()
    recording = read_recording(first)
    assert recording.duration == pytest.approx(3.2, abs=0.2)
    assert sorted((round(event.time), event.actor, event.name) for event in recording.events) == [
        (1, "guest", "arrived"),
        (2, "user", "menu opened"),
        (2, "user", "recentred"),
        (3, "user", "recentred"),
    ]
    user, rows = recording.actors["user"], recording.time.searchsorted([0.5, 1.5, 2.5])
    assert user.parts["left_hand"].tracked[rows].tolist() == [True, False, False]
    assert user.parts["right_hand"].tracked[rows].tolist() == [True, True, False]
    assert user.channels["right_trigger"][rows[0]] == 0.75


def test_a_wrong_file_or_field_gets_one_message_and_the_game_goes_on(new_game, project, model):
    game = new_game(project, model)
    project.export_package(model, game.folder / "unity.json", engine="unity")
    notes = game.play("refuse")
    reasons = ["no model file", "axes of unity", "file is damaged", "cannot write"]
    reasons += ["no character file", "not a taught character"]
    for (_, message), reason in zip(notes["error"], reasons, strict=True):
        assert reason in message
    for reason in [*reasons, 'called "atends"', "Two Body Language actors are called user"]:
        assert sum(reason in message for message in notes["errors"]) == 1, reason
    assert notes["answers"][0][1:] == [0, "", False] and "axes of unity" in notes["self-test"][0][1]


def test_a_taught_character_behaves_and_plays_its_clips(game_without_model, tmp_path):
    character = Project.create(tmp_path / "project").teach("shy")
    character.rate(character.next(), 5)
    policy = character.policy()
    rows, arms = (policy["policy"][0], policy["policy"][-1]), list(policy["clips"]["arms"].items())
    for row, (choice, _) in zip(rows, arms, strict=False):
        row["actions"] = [row["actions"][0] | {"arms": choice}]
    (tmp_path / "shy.json").write_text(json.dumps(policy))
    given = {"situations": [row["state"] for row in rows], "clips": [clip for _, clip in arms]}
    notes = game_without_model.play("perform", file=str(tmp_path / "shy.json"), **given)
    assert notes["errors"] == [] and [tuple(note[1:]) for note in notes["playing"]] == arms[:2]
    assert {note[1] for note in notes["behaviour"]} == set(policy["actions"])


def test_an_avatar_s_own_clips_are_found_under_the_names_that_godot_gives(
    game_without_model, tmp_path
):
    clips = {"Armature|idle.001": "Armature|idle_001", "walk-loop": "walk"}
    rows = [{"state": {"mood": name}, "actions": [{"animation": name}]} for name in clips]
    policy = {"format": 1, "step_seconds": 3, "policy": rows, "states": {"mood": [*clips]}}
    policy |= {"actions": {"animation": [*clips]}, "clips": {"animation": {n: n for n in clips}}}
    (tmp_path / "own.json").write_text(json.dumps(policy))
    given = {"situations": [row["state"] for row in rows], "clips": [*clips.values()]}
    notes = game_without_model.play("perform", file=str(tmp_path / "own.json"), **given)
    assert notes["errors"] == [] and [note[2] for note in notes["playing"]] == [*clips.values()]


def test_every_script_passes_a_godot_4_parser_and_linter():
    from gdtoolkit.linter import lint_code

    scripts = sorted(ADD_ON.rglob("*.gd"))
    problems = {path.name: lint_code(path.read_text("utf-8")) for path in scripts}
    assert len(scripts) > 30 and not {name: own for name, own in problems.items() if own}


def test_the_example_scene_sets_only_fields_that_its_scripts_have():
    scene = (ADD_ON / "example/example.tscn").read_text()
    paths = re.findall(r'path="res://addons/body_language/(\S+)" id="(\d)"', scene)
    scripts = {number: (ADD_ON / path).read_text("utf-8") for path, number in paths}
    nodes = re.findall(r'^script = ExtResource\("(\d)"\)\n((?:.+\n)*)', scene, re.MULTILINE)
    assert {number for number, _ in nodes} == set(scripts)
    for number, lines in nodes:
        fields = {name for name, _ in EXPORTED_FIELD.findall(scripts[number])}
        assert set(re.findall(r"^(\w+) =", lines, re.MULTILINE)) <= fields
