"""The exported animation clips and schedules, played by three.js under Node."""

import json
import re
import shutil
import subprocess
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from workbench import Project
from workbench.characters.audience.codes import CODES, seated_repertoire
from workbench.characters.audience.run import VirtualAudience
from workbench.characters.clips.names import clip_names
from workbench.characters.tracking import tracked
from workbench.cli import main
from workbench.errors import InputError

TIMES = np.arange(15) / 10
SCRIPT = Path(__file__).with_name("play_clips.mjs")
UNITY_LIMBS = ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")
ODD_VOCABULARY = """
states = [{ name = "mood", choices = [{ name = "calm" }] }]
[rest]
hands = { at = "hips", place = [0.235, -0.07, -0.03] }
feet = { at = "floor", place = [0.1, 0.07, 0], bend = [0, 0, -1] }
[[actions]]
name = "頭"
choices = [{ name = "none" }, { name = "slow", swing = [20, 0, 0], hertz = 0.001 }]
[[actions]]
name = "left/arm"
choices = [
  { name = "at the shoulder", left_hand = { place = [0.18, 0.13, 0], bend = [0, 0, 0] } },
  { name = "far: away", left_hand = { place = [3, 0.13, 0], bend = [1, 0, 0] } },
]
[[actions]]
name = "right"
choices = [
  { name = "none" },
  { name = "up", right_hand = { place = [0.3, 0.4, -0.2] } },
  { name = "both", hands = { place = [0.3, 0, -0.2] } },
]
"""


@pytest.fixture(scope="module")
def play(unavailable):
    if not shutil.which("node") or not (SCRIPT.parents[2] / "widgets/node_modules/three").is_dir():
        unavailable("Node and three.js are needed to play the clips.")

    def played(path, times=TIMES, **given):
        text = json.dumps({"path": str(path), "times": times.tolist(), **given})
        done = subprocess.run(["node", SCRIPT], input=text, text=True, capture_output=True)
        assert not done.stderr
        return json.loads(done.stdout)

    return played


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Export a character, and an audience's run from the command line."""
    folder = tmp_path_factory.mktemp("clips")
    character = Project.create(folder / "studio").teach()
    for name in ("standing.glb", "policy.json"):
        character.export(folder / name)
    files = ["--clips", str(folder / "seated.glb"), "--schedule", str(folder / "run.json")]
    assert not main(
        ["audience", "--preset", "bored", "--minutes", "1", "--event", "door@20", *files]
    )
    return folder


@pytest.fixture(scope="module", params=["standing", "seated"])
def figure(request, folder, play):
    """Play each of a figure's clips alone, and random combinations of them as layers."""
    if request.param == "standing":
        repertoire = Project.open(folder / "studio").teach().vocabulary.repertoire
        clips = json.loads((folder / "policy.json").read_text())["clips"]
        names = {layer: list(row.values()) for layer, row in clips.items()}
    else:
        repertoire = seated_repertoire()
        names = {part: [f"{part}-{code}" for code in codes] for part, codes in CODES.items()}
    rows = list(names.values())
    alone = [
        (name, [choice * (n == layer) for n in range(len(rows))])
        for layer, row in enumerate(rows)
        for choice, name in enumerate(row)
    ]
    mixed = np.random.default_rng(0).integers([*map(len, rows)], size=(40, len(rows)))
    together = [{k: names[k][n] for k, n in zip(names, row, strict=True)} for row in mixed]
    path = folder / f"{request.param}.glb"
    found = play(path, repertoire=asdict(repertoire), alone=alone, together=together)
    return found | {"repertoire": repertoire, "clips": alone, "mixed": mixed}


def series(frames, joint):
    return np.array([frame[joint] for frame in frames])


def differences(frames, parts):
    """Return the metres of the head and the worse hand, and the degrees of the face, by frame."""
    head, *hands = (
        np.linalg.norm(series(frames, part) - parts[part].position, axis=1)
        for part in ("head", "left_hand", "right_hand")
    )
    face = Rotation.from_quat(parts["head"].rotation.copy()).apply([0, 0, -1])
    cosines = np.sum(series(frames, "face") * face, axis=1)
    return np.column_stack([head, np.maximum(*hands), np.degrees(np.arccos(cosines.clip(-1, 1)))])


def held(repertoire, choices):
    return tracked(repertoire, np.tile(choices, (len(TIMES), 1)), 10, np.zeros(3), 0)


def test_the_figure_is_a_skinned_humanoid_in_a_t_pose_that_faces_plus_z(figure):
    limbs = {side + bone for side in ("Left", "Right") for bone in UNITY_LIMBS}
    assert {"Hips", "Spine", "Head", *limbs} <= set(figure["bones"])
    assert_allclose(figure["bounds"], [[-0.9, 0, -0.1], [0.9, 1.72, 0.17]], atol=0.01)
    assert_allclose(figure["t_pose"]["left_hand"], [0.74, 1.4, 0], atol=1e-6)
    assert_allclose(figure["t_pose"]["right_foot"], [-0.08, 0.065, 0], atol=1e-6)


def test_each_clip_loops_and_shows_what_a_saved_performance_does(figure):
    assert figure["largest_seam"] < 1e-6
    for (name, choices), frames in zip(figure["clips"], figure["alone"], strict=True):
        parts = held(figure["repertoire"], choices)
        assert (differences(frames, parts) < [0.001, 0.002, 0.3]).all(), name
        for side in ("left", "right"):
            fingers = Rotation.from_quat(parts[f"{side}_hand"].rotation.copy()).apply([0, 0, -1])
            assert_allclose(series(frames, f"{side}_fingers"), fingers, atol=0.01, err_msg=name)


def test_elbows_knees_and_feet_are_where_the_browser_draws_them(figure):
    for clip, frames, drawn in zip(figure["clips"], figure["alone"], figure["drawn"], strict=True):
        for joint, position in drawn.items():
            assert_allclose(frames[0][joint], position, atol=0.006, err_msg=f"{joint} in {clip}")


def test_layered_clips_stay_as_close_as_the_manual_says(figure):
    pairs = zip(figure["together"], figure["mixed"], strict=True)
    found = np.vstack([differences(one, held(figure["repertoire"], row)) for one, row in pairs])
    seated = bool(figure["repertoire"].desk)
    assert (np.median(found, axis=0) < [0.002, 0.09 if seated else 0.03, 0.5]).all()
    assert (found < [0.05, 0.27 if seated else 0.18, 7]).all()


def test_a_schedule_plays_as_the_run_s_recording_does(folder, play):
    audience = VirtualAudience("bored")
    audience.run(20 / 60)
    turns = audience.happen("door")
    audience.run(40 / 60)
    schedule, recording = json.loads((folder / "run.json").read_text()), audience.recording("run")
    assert schedule == audience.schedule() and turns
    played = play(folder / "seated.glb", recording.time, schedule=schedule)
    found = []
    for member, frames in zip(schedule["members"], played["members"], strict=True):
        for layer in schedule["layers"]:
            own = [entry for entry in member["clips"] if entry["layer"] == layer["name"]]
            assert [e["start"] for e in own] + [60] == [0] + [e["end"] for e in own]
            assert {entry["clip"] for entry in own} <= {*layer["clips"]} <= {*played["seconds"]}
        since = recording.time[:, None] - [entry["start"] for entry in member["clips"]]
        settled = (np.abs(since - 0.1) > 0.7).all(axis=1)
        parts = recording.actors[f"member{member['member']:02}"].parts
        found.append(differences(frames, parts)[settled])
    assert (np.median(np.vstack(found), axis=0) < [0.005, 0.02, 3]).all()
    assert (np.percentile(np.vstack(found), 95, axis=0) < [0.03, 0.09, 10]).all()
    for turn in turns:
        x, _, z = played["members"][turn.member][round(10 * turn.time) + 4]["face"]
        assert np.degrees(np.arctan2(x, z)) == pytest.approx(turn.degrees, abs=3)


def test_a_step_keeps_one_foot_planted_while_the_game_moves_the_figure(folder, play):
    steps = [{"arms": "arms-none", "step": f"step-step_{way}"} for way in ("forward", "back")]
    times = np.array([0, 0.2, 0.3, 0.7, 0.8, 1, 2.5])
    played = play(folder / "standing.glb", times, together=steps)
    for frames, metres in zip(played["together"], (-0.425, 0.425), strict=True):
        moved = metres * np.minimum(times, 1) ** 2 * (3 - 2 * np.minimum(times, 1))
        assert_allclose((series(frames, "left_foot")[:, 2] + moved)[:3], 0, atol=0.01)
        assert_allclose((series(frames, "right_foot")[:, 2] + moved)[3:], metres, atol=0.01)
        assert frames[1]["right_foot"][1] > 0.11


def test_an_odd_vocabulary_still_exports_and_warns_of_a_shared_hand(tmp_path, play, caplog):
    (tmp_path / "odd.toml").write_text(ODD_VOCABULARY, "utf-8")
    character = Project.create(tmp_path / "studio").teach(vocabulary=tmp_path / "odd.toml")
    character.export(tmp_path / "odd.GLB")
    assert "left/arm and right each place the left hand" in caplog.text
    assert (tmp_path / "odd.GLB").read_bytes() == character.clips()
    clips = {"left/arm": "left_arm-far_away", "right": "right-up"}
    played = play(tmp_path / "odd.GLB", together=[clips])
    assert played["seconds"]["頭-slow"] == 10
    assert_allclose(played["together"][0][0]["left_hand"], [-0.74, 1.4, 0], atol=0.001)
    assert_allclose(played["together"][0][0]["right_hand"], [0.3, 1.67, -0.2], atol=0.001)


def test_any_text_gives_distinct_names_that_engines_keep():
    choices = ["a/b", "a:b", "A B", "a_b-2", "[,].", "", "big loop", "cycle 2", "é" * 60, "é" * 59]
    names = list(clip_names(["x|y"], [choices])["x|y"].values())
    assert names[:4] == ["x_y-a_b", "x_y-a_b-2", "x_y-A_B-3", "x_y-a_b_2"]
    assert names[6:8] == ["x_y-big_loop_clip", "x_y-cycle_2_clip"]
    assert len({name.lower() for name in names}) == len(choices)
    assert all(re.fullmatch(r"[\w-]{3,64}", name) for name in names)


def test_a_run_that_is_empty_too_long_or_wrongly_named_writes_nothing(tmp_path, capsys):
    with pytest.raises(InputError, match="Run the audience first"):
        VirtualAudience().export(tmp_path / "run.json")
    with pytest.raises(InputError, match=r"must end in \.glb or \.json"):
        VirtualAudience().export(tmp_path / "run.fbx")
    assert main(["audience", "--schedule", str(tmp_path / "run.glb")])
    assert main(["audience", "--members=500", "--minutes=21", f"--schedule={tmp_path}/run.json"])
    assert re.search(r"end in \.json.*20 minutes for 500", capsys.readouterr().err, re.DOTALL)
    assert not list(tmp_path.iterdir())
