import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

from tests.live.conftest import Game
from workbench import LiveAudience, Project, VirtualAudience, WorkbenchError
from workbench.live.live_audience import POSTURE, TURN


def test_the_command_writes_a_row_for_each_member_every_two_seconds(workbench):
    out, log = "out.csv", "log.csv"
    words = f"audience --preset extremely-bored --members 3 --minutes 1 --seed 4 --out {out}"
    assert "simulated" in workbench(words).out
    table = pd.read_csv(out)
    assert ",".join(table) == "time,member,head,gaze,arms,torso,legs"
    assert table.equals(VirtualAudience("extremely-bored", 3, seed=4).run(1))
    assert table.time.unique().tolist() == list(range(0, 60, 2))
    workbench(f"{words} --event phone:left@10 --then positive@40 --log {log}")
    assert pd.read_csv(out).query("time == 10")["head"].tolist() == ["H2"] * 3
    assert pd.read_csv(log).query("name == 'phone'").kind.tolist() == ["event", *["reaction"] * 3]
    assert "no event called" in workbench(f"{words} --event bomb@3", status=1).err


def test_postures_and_turns_go_out_over_osc():
    game, audience = Game(), VirtualAudience("extremely-positive", 2)
    with game.socket, LiveAudience(audience, game.socket.getsockname()[1]) as live:
        live.step()
        audience.happen("phone", "right")
        turn = live.new_turns()[0]
        heard = [list(game.answer()) for _ in range(3)]
    rows = audience.postures().to_numpy().tolist()
    assert heard[:2] == [[POSTURE, str(member), time, *codes] for time, member, *codes in rows]
    assert heard[2] == [
        TURN,
        "1",
        2,
        pytest.approx(turn.degrees),
        pytest.approx(turn.seconds),
        "phone",
    ]


def test_the_audience_likes_a_speaker_whom_a_detector_sees_facing_them(project):
    model = project.train("engagement", recipe="head-angle")
    interest = {}
    for yaw in (0, 120):
        audience, turn = VirtualAudience(), Rotation.from_euler("y", yaw, degrees=True).as_quat()
        with LiveAudience(audience) as live:
            live.follow(model)
            for tick in range(300):
                if tick % 20 == 0:
                    live.step()
                live.see(tick / 10, {"head": [*audience.seating.speaker, *turn]})
        interest[yaw] = audience.attributes[:, 0].mean()
        assert set(audience.log().query("name == 'head'").yaw) == {yaw}
    assert interest[0] > 7 and interest[120] < 3


def test_a_run_is_saved_as_a_recording_and_its_postures_are_coded_on_the_timeline(tmp_path):
    project, audience = Project.create(tmp_path / "talks"), VirtualAudience("extremely-positive", 4)
    audience.run(0.2)
    audience.happen("phone", "right")
    audience.run(0.2)
    project.add_recordings(audience.recording("talk"))
    recording = project.recordings["talk"]
    ahead = Rotation.from_quat(recording.actors["member1"].parts["head"].rotation.copy()).apply(
        [0, 0, -1]
    )
    assert ahead[20, 2] > 0.9 and ahead[126, 0] > 0.55 and recording.events[0].time == 12
    assert np.allclose(recording.actors["member1"].parts["head"].position[:, 1], 1.15, atol=0.1)

    project.add_posture_attitudes()
    with pytest.raises(WorkbenchError, match="No moment is labelled"):
        project.coded_postures()
    for part, value in (
        ("head", "H3 down"),
        ("arms", "A03 arms crossed"),
        ("torso", "T1 upright"),
        ("legs", "L2 crossed"),
    ):
        project.label(
            "talk",
            f"posture: {part}",
            1,
            9 if part == "legs" else 20,
            value,
            actor="member2",
            annotator="me",
        )
    rows = project.coded_postures().to_numpy().tolist()
    assert rows == [
        ["talk", "member2", time, "H3", "", "A03", "T1", "L2", "me"] for time in (2, 4, 6, 8)
    ]
