"""A taught character whose behaviours are its avatar's own animation clips."""

import json
import shutil
import subprocess
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from tests.characters.animated_avatar import (
    BLIP,
    BOW,
    CLIPS,
    IDLE,
    ODD,
    T_POSE,
    WALK,
    WAVE,
    turns,
    write_animated_avatar,
)
from workbench import Project, WorkbenchError
from workbench.characters.teaching import LEARNERS
from workbench.characters.teaching.vocabulary import DEFAULT_FILE
from workbench.formats.gltf.reading import read_gltf
from workbench.project.characters.own_clips import clips_of_avatar

SCRIPT = Path(__file__).with_name("play_own_clips.mjs")
MOOD = "the partner's mood"


@pytest.fixture
def studio(tmp_path):
    project = Project.create(tmp_path / "studio")
    project.set_avatar(write_animated_avatar(tmp_path / "robot.gltf"), height=1.7)
    return project


def clip_of(character, step):
    return character.vocabulary.actions.named(step.action)["animation"]


def rate_for(character, wanted, count):
    for _ in range(count):
        step = character.next()
        character.rate(step, 5 if clip_of(character, step) == wanted else 1)


def test_the_suggested_clips_start_with_the_idle_and_leave_out_poses_that_are_not_behaviours(
    studio,
):
    listed = studio.avatar_clips().set_index("name")
    assert list(listed.index[~listed.suggested]) == [T_POSE, BLIP]
    assert "T-pose" in listed.note[T_POSE] and "no length" in listed.note[BLIP]
    studio.teach("robot", vocabulary="avatar")
    reopened = Project.open(studio.path).teach("robot").vocabulary.clips
    expected = {IDLE: True, WAVE: True, WALK: True, BOW: False, "bow (2)": False, ODD: True}
    assert list(reopened.items()) == list(expected.items())


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_finds_the_clip_that_is_liked_in_each_situation(studio, learner):
    character = studio.teach("robot", learner=learner, vocabulary=[IDLE, WAVE, BOW])
    fixed = {"his turn": "he speaks", "her turn": "she listens"}
    # The tabular learners carry a rating over to every situation that differs in only one class.
    liked = {
        WAVE: fixed | {MOOD: "he is at ease", "distance": "he is far"},
        BOW: fixed | {MOOD: "he is unhappy", "distance": "he is near"},
    }
    for clip, situation in liked.items():
        character.hold(situation)
        rate_for(character, clip, 14)
    for clip, situation in liked.items():
        steps = islice(studio.teach("robot").perform(situation=situation), 4)
        assert {clip_of(character, step) for step in steps} == {clip}
    assert character.learned().behaviours == tuple(("animation", c) for c in (IDLE, WAVE, BOW))
    assert character.undo() and len(character.ratings()["animation"]) == 27


def test_the_web_package_plays_the_export_by_name_on_the_spot_and_holds_a_bow(
    studio, tmp_path, unavailable
):
    if not shutil.which("node") or not (SCRIPT.parents[2] / "widgets/node_modules/three").is_dir():
        unavailable("Node and three.js are needed to play the clips.")
    names = [WALK, BOW, "bow (2)", ODD, IDLE]
    character = studio.teach("robot", vocabulary=names)
    character.export(path := tmp_path / "robot.glb")
    policy = character.policy()
    assert policy["clips"] == {"animation": {name: name for name in names}}
    assert [clip.name for clip in read_gltf(path, 1000).animations] == names
    given = json.dumps({"path": str(path), "policy": policy, "seconds": [0.5, 0.45, 1.3]})
    done = subprocess.run(["node", SCRIPT], input=given, text=True, capture_output=True, check=True)
    heads = json.loads(done.stdout)
    assert_allclose(heads[WALK], [(0.05, 1.64, 0), (0.005, 1.604, 0), (0.025, 1.62, 0)], atol=1e-5)
    assert_allclose(heads[BOW][2], (0, 1.25, 0.35), atol=1e-5)
    assert_allclose(heads["bow (2)"][2], (0, 1.6, 0), atol=1e-5)


def test_a_saved_performance_has_the_avatar_s_own_movement(studio):
    character = studio.teach("robot", vocabulary={BOW: "hold", WALK: "loop"})
    rate_for(character, BOW, 8)
    parts = character.performance(6).actors["character"].parts
    forwards = Rotation.from_quat(parts["head"].rotation[[0, 10, 119]]).apply([0, 0, -1])
    assert_allclose(forwards, [(0, 0, -1), (0, -(0.5**0.5), -(0.5**0.5)), (0, -1, 0)], atol=1e-4)
    hand = parts["right_hand"].position - parts["hips"].position
    assert_allclose(hand[[0, 119]], [(0.7, 0.45, 0), (0.7, 0.25, -0.2)], atol=1e-4)


def test_whatever_way_a_clip_travels_it_stays_within_reach_and_keeps_its_height(studio, tmp_path):
    random, times = np.random.default_rng(0), np.linspace(0, 2, 9)
    paths = [
        random.normal(0, size, (9, 3)).cumsum(axis=0) * (1, 0.05, 1) + (0, 1, 0)
        for size in np.geomspace(0.01, 5, 20)
    ]
    clips = [(str(n), "Hips", "translation", times, path) for n, path in enumerate(paths)]
    studio.set_avatar(write_animated_avatar(tmp_path / "robot.gltf", clips))
    own = clips_of_avatar(studio._stores)
    for n, path in enumerate(paths):
        for loop in (True, False):
            kept = own.on_the_spot(str(n), loop).channels[0].values
            assert np.hypot(kept[:, 0], kept[:, 2]).max() <= 0.46 * 1.7
            assert_allclose(kept[:, 1], path[:, 1], atol=1e-5)
            assert not loop or np.abs(kept[-1] - kept[0])[::2].max() < 0.01


def test_ratings_outlive_the_avatar_and_what_is_missing_is_named(studio, tmp_path):
    character = studio.teach("robot", vocabulary=[IDLE, WAVE, BOW])
    rate_for(character, WAVE, 12)
    policy = character.policy()
    studio.set_avatar(
        write_animated_avatar(tmp_path / "robot.gltf", [c for c in CLIPS if c[0] != WAVE])
    )
    assert character.missing_clips.names == (WAVE,)
    assert {clip_of(character, character.next()) for _ in range(20)} == {IDLE, BOW}
    for refused in (character.clips, character.performance):
        with pytest.raises(WorkbenchError, match=r"1 of the character's 3 clips is missing: “wave"):
            refused()
    [caution] = studio.export_package(None, tmp_path / "game", engine="web").cautions
    assert "robot.glb was not written" in caution
    assert [file.name for file in (tmp_path / "game/characters").iterdir()] == ["robot.json"]

    studio.remove_avatar()
    assert "The character has no avatar" in studio.teach("robot").missing_clips.message
    assert studio.teach("robot").policy() == policy
    studio.set_avatar(write_animated_avatar(tmp_path / "again.gltf"))
    assert not character.missing_clips.names and character.rating_count == 12


def test_ratings_of_poses_and_of_clips_each_wait_while_the_other_is_taught(studio):
    posed = studio.teach("robot")
    posed.rate(posed.next(), 5)
    rate_for(character := studio.teach("robot", vocabulary="avatar"), WAVE, 3)
    assert character.rating_count == 3 and "ignores 1 rating" in character.learned().words[0]
    assert len({character.next().partner_action for _ in range(10)}) > 1
    posed = studio.teach("robot", vocabulary="poses")
    assert posed.rating_count == 1 and posed.vocabulary.text == DEFAULT_FILE.read_text("utf-8")


def test_a_file_can_give_clips_words_and_rules_which_another_choice_of_clips_keeps(
    studio, tmp_path
):
    clips = '[[clips]]\nname = "bow"\n[[clips]]\nname = "walk"\nloop = true\nwords = "pace"\n'
    text = DEFAULT_FILE.read_text("utf-8").replace("[rest]", clips + "[rest]")
    text = text.replace('rule = { body = ["lean in"]', 'rule = { animation = ["walk"]')
    (file := tmp_path / "own.toml").write_text(text, "utf-8")
    studio.teach("robot", vocabulary=file)
    character = studio.teach("robot", vocabulary=[IDLE, WALK])
    steps = character.perform(stand_in="rules", situation={MOOD: "he is unhappy"})
    assert clip_of(character, next(steps)) == WALK
    assert character.vocabulary.words == (("play “Armature|Idle”", "pace"),)


@pytest.mark.parametrize(
    ("vocabulary", "message"),
    [
        ([IDLE, "wave"], "Did you mean 'wave.001'"),
        ([IDLE, IDLE], "from 2 to 60 clips"),
        ([str(n) for n in range(61)], r"found 61"),
        ({IDLE: "loop", BOW: "once"}, "Choose from: loop, hold"),
        (7, "list of the names of clips"),
    ],
)
def test_a_wrong_choice_of_clips_is_explained_and_saves_nothing(studio, vocabulary, message):
    with pytest.raises(WorkbenchError, match=message):
        studio.teach("robot", vocabulary=vocabulary)
    assert studio.characters() == []


def test_only_the_first_sixty_clips_are_suggested_and_none_is_explained(studio, tmp_path):
    many = [("take", "Head", "rotation", [0, 1], turns("x", 0, 20))] * 62
    studio.set_avatar(write_animated_avatar(tmp_path / "robot.gltf", many))
    assert list(studio.teach(vocabulary="avatar").vocabulary.clips)[::59] == ["take", "take (60)"]
    studio.set_avatar(write_animated_avatar(tmp_path / "robot.gltf", []))
    with pytest.raises(WorkbenchError, match="robot has no animation clips"):
        studio.teach(vocabulary="avatar")


@pytest.mark.parametrize(
    ("file", "omitted", "count", "looping", "held"),
    [
        ("characters/mannequiny.glb", [], 10, "run_root.001", "air_land_root.001"),
        ("kenney/character-soldier.glb", ["static"], 32, "walk", "die"),
    ],
)
def test_real_avatars_clips_are_told_apart(studio, real_data, file, omitted, count, looping, held):
    studio.set_avatar(real_data / "assets" / file)
    listed = studio.avatar_clips().set_index("name")
    assert len(listed) == count and list(listed.index[~listed.suggested]) == omitted
    assert listed.index[0].startswith("idle") and listed.loop[looping] and not listed.loop[held]
