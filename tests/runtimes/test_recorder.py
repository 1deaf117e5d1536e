"""What every runtime's recorder writes is imported with no questions, even after a crash."""

import warnings

import numpy as np
import pytest

from tests.runtimes.scripts import commands_of, moments_of
from tests.runtimes.studies import excerpt
from workbench import read_recording
from workbench.motion.axes import AXES

HEAD = (0.5, 1.6, -1, 0, 0, 0, 1)


def walking(rate, seconds, start=0.0):
    times = np.arange(round(seconds * rate) + 1) / rate
    return [(start + t, {"user.head": (0.1 * t, *HEAD[1:])}) for t in times.tolist()]


@pytest.mark.parametrize("axes", ["unity", "godot"])
def test_a_recording_comes_back_as_it_was(engine, studies, tmp_path, axes):
    recording, file = (
        excerpt(studies.signals.recordings[studies.visit.name], 10),
        tmp_path / "a.csv",
    )
    about = ("participant", '=P01, "Zoë"', "stage", "café")
    script = [("recorder", file, axes, *about)]
    for moment in moments_of(recording, AXES[axes], start=4321.5):
        happening = (e for e in recording.events if abs(4321.5 + e.time - moment[0]) < 1e-6)
        script += [*(("event", e.actor, e.name) for e in happening), *commands_of([moment])]
    assert engine.play([*script, ("flush",)])["error"] == []
    assert ",=" not in file.read_text("utf-8") and ',"=' not in file.read_text("utf-8")
    with warnings.catch_warnings(action="error"):
        read = read_recording(file)
    assert (read.metadata["participant"], read.metadata["stage"]) == about[1::2]
    assert read.time == pytest.approx(recording.time, abs=1e-6)
    assert [event.time for event in read.events] == pytest.approx(
        [e.time for e in recording.events]
    )
    assert {(event.actor, event.name) for event in read.events} == {("user", "bell v1_2 rung")}
    for name, actor in recording.actors.items():
        for part, track in actor.parts.items():
            np.testing.assert_allclose(read.actors[name].parts[part].poses, track.poses, atol=1e-5)
        for channel in ("Heart_Rate", "velocity_z", "height") if name == "user" else ():
            found = read.actors[name].channels[channel]
            np.testing.assert_allclose(found, actor.channels[channel], atol=1e-4)


def test_a_crash_loses_at_most_a_second(engine, tmp_path):
    file, moments = tmp_path / "a.csv", walking(30, 4)
    script = [one for moment in moments for one in (*commands_of([moment]), ("size", file))]
    sizes = engine.play([("recorder", file, "godot"), *script])["size"]
    data = file.read_bytes()
    for index in range(40, len(moments), 9):
        (tmp_path / "crashed.csv").write_bytes(data[: int(sizes[index][0])])
        assert read_recording(tmp_path / "crashed.csv").duration >= moments[index][0] - 1


def test_pauses_new_clocks_and_very_fast_frames_give_a_sound_recording(engine, tmp_path):
    file, paused = tmp_path / "a.csv", commands_of([(101, {"user.head": HEAD})] * 3)
    script = [
        ("recorder", file, "godot"),
        *commands_of(walking(500, 1, start=100)),
        ("event", "user", "menu opened"),
        *paused,
        ("recentre", "user"),
        *commands_of([(101.1, {"user.head": ("nan",) * 7}), *walking(30, 1)]),
        ("flush",),
    ]
    assert engine.play(script)["error"] == []
    read = read_recording(file)
    assert 100 <= (read.time <= 1).sum() <= 131 and read.duration == pytest.approx(4.1)
    assert {(round(e.time, 3), e.name) for e in read.events} == {
        (1.1, "menu opened"),
        (1.1, "recentred"),
    }
    assert (~read.actors["user"].parts["head"].tracked).sum() == 1
