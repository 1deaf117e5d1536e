import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.scenarios import add_scenario, write_scenario
from workbench import Event, Project, WorkbenchError
from workbench.motion.context import Subtitle
from workbench.project.capture.stage_recorder import row_layout
from workbench.project.capture.studies import Visit
from workbench.simulation.study import simulate_study


def visit_of(project, participant="P7", model=None):
    return Visit(project._stores, "brief", "door", participant, model)


def piece(visit, start, end, rate=90):
    """Return rows in which the character is at the origin and the person turns slowly, 2 m away."""
    time = np.arange(start * rate, end * rate) / rate
    columns = [time[:, None]]
    for actor, name, size in row_layout(visit.scenario):
        numbers = np.tile([0.0, 1.5, 0, 0, 0, 0, 1][:size], (len(time), 1))
        if (actor, name) == ("user", "head"):
            numbers[:, [2, 4, 6]] = np.column_stack(
                [time * 0 + 2, np.sin(time / 4), np.cos(time / 4)]
            )
        columns.append(numbers * (np.nan if (actor, name) == ("user", "left_hand") else 1))
    return np.hstack(columns).tobytes()


def test_a_take_is_answered_as_its_recording_later_is_and_keeps_its_context(project, tmp_path):
    (tmp_path / "voice.WAV").write_bytes(b"RIFF sound")
    project.add_scenario(write_scenario(tmp_path, before='audio = "voice.WAV"'))
    model = project.train("engagement", name="first")
    visit = visit_of(project, model="first")
    assert "warms" in visit.warnings[0]
    take = visit.start(0, 1.5, "headset")
    said = [Subtitle(0, 9, "Good morning."), Subtitle(3, 20, "Oh.")]
    readings = take.add(piece(visit, 0, 4), [Event(1, "teleported", "user")], said)
    assert project.recordings[take.save()].metadata["partial"] is True
    readings += take.add(piece(visit, 4, 10))
    recording = project.recordings[take.stop()]

    assert recording.name == "P7_hello" and "partial" not in recording.metadata
    assert recording.rate == pytest.approx(90, abs=0.1) and len(recording.time) == 900
    assert_allclose(
        [r.probability for r in readings], model.predict(recording).probability, atol=1e-3
    )
    assert "left_hand" not in recording.actors["user"].parts
    assert [(s.start, round(s.end)) for s in recording.context.subtitles] == [(0, 3), (3, 10)]
    assert recording.events == (Event(1, "teleported", "user"),)
    assert (
        recording.context.audio.data == b"RIFF sound" and recording.context.props[0].name == "cup"
    )
    assert not list((project.path / "captures").iterdir())

    again = visit_of(project)
    assert "recorded before" in again.warnings[0]
    with again.start(0, 1.5, "headset") as take:
        take.add(piece(again, 0, 1))
    assert take.name == "P7_hello (2)" and len(project.recordings["P7_hello"].time) == 900


def test_a_take_outlives_its_process(tmp_path):
    project = Project.create(tmp_path / "study")
    add_scenario(project)
    script = f"""
import os
from tests.project.test_studies import *
visit = visit_of(Project.open({str(project.path)!r}))
visit.start(0, 1.5, "headset").add(piece(visit, 0, 2))
os._exit(0)"""
    subprocess.run([sys.executable, "-c", script], check=True)
    recording = Project.open(project.path).recordings["P7_hello"]
    assert recording.metadata["partial"] is True and len(recording.time) == 180
    assert recording.context.room and list(project.attitudes) == ["engagement"]


def test_a_bad_piece_is_refused_and_loses_nothing(project):
    add_scenario(project)
    visit = visit_of(project)
    with visit.start(0, 1.5, "headset") as take:
        take.add(piece(visit, 0, 1))
        for data, said in ((piece(visit, 0, 1), "do not rise"), (b"12345678", "does not fit")):
            with pytest.raises(WorkbenchError, match=said):
                take.add(data)
    assert len(project.recordings["P7_hello"].time) == 90


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ('audio = "../a.wav"', "", "with no folder"),
        ('audio = "a.wav"', "", "not beside this file"),
        (f'audio = "{"a" * 400}.wav"', "", "limit is"),
        (
            "",
            'script = [{ start = 0, end = 1, text = "Hi", gesture = "wav" }]',
            "Did you mean 'wave'",
        ),
        (
            "",
            '[[stages]]\nname = "b"\nseconds = 10\n'
            'questions = [{ name = "a", text = "?", answers = ["x"] }]',
            "2 to 11 answers",
        ),
        ("#" * 1_000_001, "", "over the limit"),
    ],
    ids=range(6),
)
def test_a_faulty_scenario_is_not_added(project, before, after, said):
    with pytest.raises(WorkbenchError, match=said):
        add_scenario(project, before=before, after=after)
    assert list(project.scenarios()) == ["first-meeting", "lost-property"]


def test_the_simulator_plays_a_stages_own_script_and_gestures(tmp_path):
    with pytest.raises(WorkbenchError, match="simulation is missing"):
        simulate_study(scenario=write_scenario(tmp_path))
    after = """
[[stages]]
name = "bye"
seconds = 10
script = [{ start = 1, end = 8, text = "Goodbye.", gesture = "fold" }]
[simulation]
engaged = { hello = 0.5, bye = 0.5 }
batches = [{ name = "1", people = 1, spot = "door" }]
"""
    hello, bye = simulate_study(scenario=write_scenario(tmp_path, after=after)).recordings
    assert [r.context.subtitles[0].text for r in (hello, bye)] == ["Good morning.", "Goodbye."]
    waving, folded = (
        r.actors["character"].parts["right_hand"].position[50, 1] for r in (hello, bye)
    )
    assert waving > 1.45 > 1.3 > folded


def test_a_new_scenario_cannot_replace_another_ones_sound(tmp_path):
    project = Project.create(tmp_path / "study")
    file = write_scenario(tmp_path, before='audio = "voice.wav"')
    for sound in (b"first", b"edited"):
        (tmp_path / "voice.wav").write_bytes(sound)
        project.add_scenario(file)
    (tmp_path / "voice.wav").write_bytes(b"another")
    with pytest.raises(WorkbenchError, match=r"brief\.toml has a different sound"):
        project.add_scenario(file.rename(tmp_path / "other.toml"))
    assert (project.path / "scenarios/voice.wav").read_bytes() == b"edited"


def test_a_take_says_how_much_of_it_is_gaps(project):
    add_scenario(project)
    visit = visit_of(project)
    with visit.start(0, 1.5, "desk") as take:
        take.add(piece(visit, 0, 10))
        take.save()
        assert take.gaps == ""
        take.add(piece(visit, 27, 45))
    assert take.gaps.startswith("17 of its 45 s are gaps")


def test_a_visit_warns_of_a_code_that_differs_from_a_known_one_only_in_case(project):
    add_scenario(project)
    assert "P1 and p1 differ only in case" in visit_of(project, "p1").warnings[0]
