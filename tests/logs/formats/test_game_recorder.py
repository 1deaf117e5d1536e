import csv
import io

import numpy as np
import pytest

from workbench import Project, Stream, WorkbenchError, inspect_logs
from workbench.motion.recording import Event

START = """\
time,actor,name,value,px,py,pz,qx,qy,qz,qw
,,body language recording,1,,,,,,,
,,axes,unity,,,,,,,
,,participant,Zoë,,,,,,,
"""
WHOLE = f"""{START}\
,,stage,"'=one, two",,,,,,,
,,simulated,true,,,,,,,
0,character,head,,0,1.6,2,0,1,0,0
0,user,head,,0.1,1.62,0.5,0,0,0,1
0,user,height,1.7,,,,,,,
0,user,looked_at=menu,1,,,,,,,
0.25,user,head,,0.1,1.63,0.5,0,0.6,0,0.8
0.25,user,left_hand,,-0.3,1.1,0.75,,,,
0.25,user,trigger,0.5,,,,,,,
0.25,user,event:door 1.5 opened,1,,,,,,,
0.5,,,,,,,,,,
0.75,user,head,,0.1,1.64,0.5,0,0,0,1
0.75,user,"looked_at=café, ""top"" floor",1,,,,,,,
0.75,guest,head,,1,1.5,0.25,0,0.6,0,0.8
"""
NAN = np.nan


def resaved_by_excel(text):
    rows = [
        [c.replace(".", ",") if c[:1] in "-0123456789" else c.replace("true", "TRUE") for c in row]
        for row in csv.reader(text.splitlines())
    ]
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows(rows)
    return "\ufeff" + saved.getvalue()


@pytest.mark.parametrize("form", [str, resaved_by_excel])
@pytest.mark.parametrize("axes", [None, "unreal"])
def test_everything_in_the_file_is_read_in_its_own_axes(read, form, axes):
    found = read(form(WHOLE), axes)
    user = found.actors["user"]
    assert found.time.tolist() == [0, 0.25, 0.5, 0.75]
    assert found.metadata == {"participant": "Zoë", "stage": "=one, two", "simulated": True}
    assert found.events == (Event(0.25, "door 1.5 opened", "user"),)
    assert (found.people, found.height("user")) == (("user", "guest"), 1.7)
    assert user.parts["head"].tracked.tolist() == [True, True, False, True]
    assert np.allclose(np.abs(user.parts["head"].rotation[1] @ [0, -0.6, 0, 0.8]), 1)
    np.testing.assert_equal(user.parts["left_hand"].poses[1], [-0.3, 1.1, -0.75, *[NAN] * 4])
    np.testing.assert_equal(
        dict(user.channels),
        {
            "height": [1.7, NAN, NAN, NAN],
            "trigger": [NAN, 0.5, NAN, NAN],
            "looked_at=menu": [1, NAN, NAN, 0],
            'looked_at=café, "top" floor': [0, NAN, NAN, 1],
        },
    )


def test_a_file_that_is_cut_anywhere_gives_what_its_whole_lines_give(inspect):
    data = WHOLE.encode()
    for end in (data.index("é".encode()) + 1, *range(len(data) - 50, len(data), 7), len(data) - 1):
        found = inspect(data[:end], None)
        whole = inspect(data[: data.rindex(b"\n", 0, end) + 1], None).recordings[0]
        np.testing.assert_equal(found.recordings[0].columns(), whole.columns())
        assert found.recordings[0].metadata["participant"] == "Zoë"
        assert any("cut short" in note for note in found.notes) == (data[end - 1] != 10)


@pytest.mark.parametrize(
    "last", ["1,user,head,,0.1,1.\n", "1,user,head,,0,1,0,0,0.,,\n", '1,a,"b\nc']
)
def test_a_cut_line_is_left_out_even_if_it_has_a_line_end(inspect, last):
    found = inspect(WHOLE + last, None)
    assert found.recordings[0].actors["user"].parts["head"].tracked.sum() == 3
    assert any("cut short" in note for note in found.notes)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (WHOLE.replace("recording,1", "recording,2"), "version 2 .* Update the workbench"),
        (WHOLE.replace("body language", "my"), "lost its second line"),
        (START, "no moments"),
        (START[:50], "no moments"),
        (START + "0,,,,,,,,,,\n1,,,,,,,,,,\n", "No person's head was tracked"),
        (WHOLE.replace("unity", "cryengine"), "axes .*found 'cryengine'"),
        (WHOLE.replace("0.5,,,", "0.1,,,"), "line 15: the time must"),
        (WHOLE.replace("-0.3,1.1,", "-0.3,,"), "line 12: a row needs"),
        (WHOLE + WHOLE, "another recording starts here"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_reason(read, text, reason):
    with pytest.raises(WorkbenchError, match=reason):
        read(text, None)


def test_an_actor_with_no_head_is_left_out_with_a_note(inspect):
    found = inspect(WHOLE + "0.75,ghost,trigger,1,,,,,,,\n", None)
    assert "ghost" not in found.recordings[0].actors
    assert any("no head for ghost" in note for note in found.notes)


def test_each_file_of_a_folder_is_a_recording_whatever_its_name(save):
    save(WHOLE, "head.csv")
    save(START, "crashed.csv")
    folder = save(WHOLE.replace("Zoë", "P02"), "left_hand.csv").parent
    found = inspect_logs(folder)
    assert [log.checked_recordings()[0].metadata["participant"] for log in found] == ["Zoë", "P02"]
    assert any("crashed.csv has no moments" in note for note in found[0].notes)


def test_a_model_of_its_signals_answers_as_a_stream_of_the_same_moments_does(save, tmp_path):
    random, moments, text = np.random.default_rng(0), [], START
    for time in np.r_[0, random.uniform(0.02, 0.06, 600).cumsum()].round(6).tolist():
        is_on = time % 8 < 4
        poses = {"head": [*random.normal([0, 1.6, 0], 0.01).round(4).tolist(), 0, 0, 0, 1]}
        if random.random() < 0.3:
            poses["looked_at"] = str(random.choice(["menu" if is_on else "door", "floor", ""]))
        if random.random() < 0.5:
            poses["pulse"] = round(70 + 5 * is_on + random.normal(0, 5), 1)
        if random.random() < 0.02 + 0.05 * is_on:
            poses["event:hit"] = 1
        moments.append((time, {f"user.{name}": value for name, value in poses.items()}))
        text += f"{time},user,head,,{','.join(map(str, poses.pop('head')))}\n"
        for name, value in poses.items():
            cells = f"{name}={value},1" if isinstance(value, str) else f"{name},{value}"
            text += f"{time},user,{cells},,,,,,,\n"
    project = Project.create(tmp_path / "project")
    project.import_recordings(save(text, "play.csv"))
    project.add_attitude("keen", ["no", "yes"])
    for start in range(0, 20, 4):
        project.label("play", "keen", start, start + 4, "no" if start % 8 else "yes")
    model = project.train("keen", signals=["looked_at", "pulse", "hit"])
    stream = Stream(model, axes="unity")
    live = [reading.probability for moment in moments for reading in stream.push(*moment)]
    assert {"looked_at=menu", "pulse", "event:hit"} <= set(stream.detector.signals)
    assert np.allclose(live, model.predict(project.recordings["play"])["probability"], atol=1e-3)


def test_a_jump_that_the_game_announced_is_not_read_as_a_movement(read):
    rows = [f"{n / 10},{who},head,,{4 * (n > 4)},1.6,0,0,0,0,1\n" for n in range(9) for who in "ab"]
    rows.insert(10, "0.5,a,event:recentred,1,,,,,,,\n")
    found = read(START + "".join(rows), None)
    assert np.flatnonzero(~found.actors["a"].parts["head"].tracked).tolist() == [5, 6]
    assert found.actors["b"].parts["head"].tracked.all()
