"""The gaze paper's cues, against values worked by hand. The character is 2 m down -Z, facing +Z."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.recordings import meeting, track, untracked
from workbench import Actor, Recording, Track, feature_set, read_recording
from workbench.features.yumak import CUES


def cue(recording, name, actor=None, rate=10):
    return feature_set("cues").of(recording, rate, actor)[:, CUES.index(name)]


def point(*place):
    return Track(np.tile(place, (3, 1)), np.full((3, 4), np.nan))


@pytest.mark.parametrize("metres, expected", [(0.2, 1), (0.5, 1), (1.5, 0.75), (4.5, 0), (9, 0)])
def test_distance_is_measured_on_the_floor(metres, expected):
    assert_allclose(cue(meeting(track(3, (0, 1.1, metres - 2))), "distance"), expected, atol=1e-6)


@pytest.mark.parametrize("speed, expected", [(0, 1), (1, 0.6), (-1, 0.6), (2.5, 0), (4, 0)])
@pytest.mark.parametrize("rate", [10, 30, 1 / 3])
def test_velocity_is_the_same_coming_or_going(speed, expected, rate):
    places = np.outer(8 + speed * np.arange(61) / 10, [0, 0, 1]) + np.array([0, 1.6, 0])
    assert_allclose(cue(meeting(track(61, places)), "velocity", rate=rate)[1:], expected, atol=1e-5)


def test_velocity_is_the_mean_of_the_last_second():
    walked = np.clip(np.arange(40) / 10 - 1, 0, 1)
    found = cue(meeting(track(40, np.outer(walked, [0, 0, 1]) + np.array([0, 1.6, 0]))), "velocity")
    assert_allclose(found[[10, 15, 20, 25, 30]], [1, 0.8, 0.6, 0.8, 1], atol=1e-6)


@pytest.mark.parametrize("degrees, expected", [(0, 1), (9, 0.8), (-36, 0.2), (45, 0), (80, 0)])
def test_the_angles_of_head_and_body_are_independent(degrees, expected):
    names, level = ("body rotation", "head horizontal", "head vertical"), {"torso": track(3)}
    for recording, wanted in (
        (meeting(track(3), parts={"torso": track(3, yaw=degrees)}), [expected, 1, 1]),
        (meeting(track(3, yaw=degrees), parts=level), [1, expected, 1]),
        (meeting(track(3, pitch=degrees), parts=level), [1, 1, expected]),
        (meeting(track(3, yaw=degrees)), [expected, expected, 1]),
    ):
        assert_allclose([cue(recording, name)[0] for name in names], wanted, atol=1e-5)


def test_the_vertical_angle_is_against_the_way_to_the_character():
    assert_allclose(cue(meeting(track(3, (0, 0.6, -1), pitch=36)), "head vertical"), 0.8, atol=1e-5)


@pytest.mark.parametrize("degrees, expected", [(0, 1), (18, 0.6), (180, 0)])
def test_the_torsos_normal_comes_from_shoulders_and_spine(degrees, expected):
    x, z = 0.2 * np.cos(np.radians(degrees)), -0.2 * np.sin(np.radians(degrees))
    parts = {"left_shoulder": point(-x, 1.4, -z), "right_shoulder": point(x, 1.4, z)}
    for spine in ({}, {"torso": point(0, 1.1, 0)}):
        recording = meeting(track(3, yaw=90), parts=parts | spine)
        assert_allclose(cue(recording, "body rotation"), expected, atol=1e-5)


@pytest.mark.parametrize("degrees, expected", [(0, 1), (7, 0.8), (-28, 0.2), (35, 0), (180, 0)])
def test_the_field_of_view_follows_the_characters_torso_or_else_head(degrees, expected):
    turned = track(3, (0, 1.6, -2), yaw=180 + degrees)
    assert_allclose(cue(meeting(track(3), turned), "field of view"), expected, atol=1e-5)
    recording = meeting(track(3))
    recording.actors["character"].parts["torso"] = turned
    assert_allclose(cue(recording, "field of view"), expected, atol=1e-5)


def test_what_is_missing_is_zero():
    assert_allclose(
        feature_set("cues").of(meeting(point(0, 1.6, 0)), 10)[0],
        [0.625, 1, 0, 0, 0, 1, 0, 0],
        atol=1e-5,
    )
    alone = Recording("alone", np.arange(3) / 10, {"user": Actor({"head": track(3)})})
    assert not feature_set("cues").of(alone, 10).any()


def heard(**channels):
    """Return the frames on which each person is taken to speak, given the character's channels.

    From the character, `left` is 45 degrees left, `ahead` is straight on, and `beyond` is 63 right.
    """
    places = {"left": (2, 1.6, 0), "ahead": (0, 1.6, 0), "beyond": (-4, 1.6, 0)}
    actors = {name: Actor({"head": track(60, place)}) for name, place in places.items()}
    actors["ahead"].parts["head"] = untracked(actors["ahead"].parts["head"], slice(50, 60))
    actors["character"] = Actor({"head": track(60, (0, 1.6, -2), yaw=180)}, channels)
    recording = Recording("desk", np.arange(60) / 10, actors)
    return {name: np.flatnonzero(cue(recording, "speaking", name)).tolist() for name in places}


def test_the_speaker_is_nearest_the_beam_until_a_second_of_silence_or_another_voice():
    beam = np.full(60, np.nan)
    beam[[2, 20, 23, 40, 55]] = 23, 50, -50, 51, 0
    expected = {
        "left": [*range(2, 12), 20, 21, 22, *range(55, 60)],
        "ahead": [*range(23, 33)],
        "beyond": [],
    }
    assert heard(beam_degrees=beam) == heard(beam_radians=np.radians(beam)) == expected
    assert not any(heard(beam_degrees=beam, beam_confidence=np.full(60, 0.1)).values())


def test_a_kinects_mouth_states_and_beam_are_found_in_a_log(tmp_path):
    rows = [
        f"{n / 10},{n / 100},1.6,0,0,1.6,-2,{state},0.2"
        for n, state in enumerate(["Yes", "Maybe", "No", "Unknown"] * 3)
    ]
    names = "time,HeadX,HeadY,HeadZ,NpcHeadX,NpcHeadY,NpcHeadZ,MouthMoved,BeamAngle"
    (tmp_path / "log.csv").write_text("\n".join([names, *rows]))
    recording = read_recording(tmp_path / "log.csv", axes="openxr")
    assert_allclose(cue(recording, "mouth")[:3], [1, 0.5, 0])
    assert_allclose(recording.actors["character"].channels["beam_radians"], 0.2)
