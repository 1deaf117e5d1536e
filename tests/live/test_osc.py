import re
import subprocess
import sys
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pythonosc.osc_message_builder import build_msg

from tests.recordings import glancing
from workbench import Project, Server, Trigger, WorkbenchError, play
from workbench.cli import main
from workbench.live import osc
from workbench.live.packet_receiver import MESSAGES_A_SECOND, PacketReceiver
from workbench.motion.axes import AXES

HEAD = [0.0, 1.6, 0.0, 0.0, 0.0, 0.0, 1.0]


def pose(time, actor="user", **parts):
    return osc.pose_message(actor, time, parts or {"head": HEAD})


def bundle(*packets):
    return b"#bundle\0" + bytes(8) + b"".join(len(p).to_bytes(4) + p for p in packets)


def vmc(address, serial, x, y=1.0):
    return build_msg(f"/VMC/Ext/{address}", [serial, x, y, 1.0, 0.0, 0.0, 0.0, 1.0]).dgram


@pytest.fixture
def receiver():
    return PacketReceiver(AXES["openxr"])


def taken(receiver, packet, now, sender="game"):
    return list(receiver.take(packet, sender, now))


@pytest.mark.parametrize(
    "packet",
    [
        b"", b"hello", pose(0)[:-3], pose(0)[:-8], bundle(pose(0))[:-4],
        b"#bundle\0" + bytes(8) + b"\xff\xff\xff\xfc", bundle(b""),
        pose(float("nan")), pose(0, "a.b"), pose(0, " "), pose(0, head=[1, 2]),
        build_msg(osc.POSE, [1.0, "user"]).dgram, build_msg(osc.POSE, ["user", 0.0, b"x"]).dgram,
        build_msg("/workbench/poze", ["user", 0.0]).dgram, build_msg("/VMC/Ext/Hmd/Pos", []).dgram,
    ],
)  # fmt: skip
def test_a_malformed_packet_is_counted_and_explained(receiver, packet):
    assert not taken(receiver, packet, 0)
    assert receiver.counts["malformed"] == 1 and receiver.complaint
    assert taken(receiver, bundle(bundle(pose(0))), 0)


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), max_size=4), st.integers(0, 40)
)
def test_no_damage_to_a_packet_raises(changes, cut):
    packet = bytearray(bundle(pose(1), vmc("Con/Pos", "c", 0.2), vmc("Hmd/Pos", "h", 0.0)))
    for place, byte in changes:
        packet[place % len(packet)] = byte
    for arrival in taken(PacketReceiver(AXES["unity"]), bytes(packet[: len(packet) - cut]), 0):
        assert all(np.isfinite(numbers).all() for _, numbers in arrival.row.items())


def test_late_and_stray_times_are_dropped_and_a_new_clock_is_followed(receiver):
    sent = [(100, 0), (100.2, 0.2), (100.1, 0.21), (100.2, 0.22), (9e8, 0.23),
            (0, 0.24), (100.3, 0.3), (0, 5), (0.1, 5.1)]  # fmt: skip
    arrivals = [a for time, now in sent for a in taken(receiver, pose(time), now)]
    assert_allclose([a.time for a in arrivals], [0, 0.2, 0.3, 2.3, 2.4])
    assert [a.restarted for a in arrivals] == [True, False, False, True, False]
    assert receiver.counts["late"] == 4


def test_a_flood_is_dropped_and_leaves_room_for_others(receiver):
    for n in range(3 * MESSAGES_A_SECOND):
        taken(receiver, pose(n / 1e5, "noise"), n / 1e5, "flood")
    assert receiver.counts["flooding"] > 2 * MESSAGES_A_SECOND
    assert taken(receiver, pose(0.12), 0.12)
    crowd = [taken(receiver, pose(0.2, f"p{n}"), 0.2) for n in range(100)]
    assert sum(map(len, crowd)) == 30


def test_vmc_hands_go_by_side_and_true_scale_wins(receiver):
    scaled = [vmc("Con/Pos", "b", 0.3), vmc("Con/Pos", "a", -0.3), vmc("Hmd/Pos", "h", 0.0, 1.2)]
    [first] = taken(receiver, bundle(vmc("Tra/Pos", "waist", 0.0), *scaled), 7)
    assert_allclose(first.row.positions["left_hand"], [-0.3, 1, -1])
    assert_allclose(first.row.positions["right_hand"], [0.3, 1, -1])
    [second] = taken(receiver, bundle(vmc("Hmd/Pos/Local", "h", 0.0, 1.7), *scaled), 7.5)
    assert second.time == 0.5 and list(second.row.positions) == ["head"]
    assert_allclose(second.row.positions["head"][1], 1.7)
    assert receiver.counts["ignored"] == 1


def test_a_played_recording_is_answered_as_predicted_and_captured(project, model):
    recording, heard = glancing("two", people=("ana", "bo"), seconds=12, participant="P9"), []

    def let_the_server_catch_up(update):
        sent = len(recording.actors) * (update.fraction * len(recording.time) - 3)
        deadline = time.monotonic() + 60
        while server.counts["poses"] < sent:
            assert time.monotonic() < deadline
            time.sleep(0.001)

    with Server(port=0) as server:
        server.use(model, [Trigger("opens", "high")])
        assert server.host == "127.0.0.1"
        with project.capture(server, "P1_S1") as capture:
            capture.hold("engagement", "low", actor="bo", annotator="me")
            capture.release(actor="bo")
            play(
                recording,
                server.port,
                speed=20,
                heard=lambda *answer: heard.append(answer),
                progress=let_the_server_catch_up,
            )
    for actor, own in model.predict(recording).groupby("actor"):
        said = [a[2] for address, a in heard if address == osc.VALUE and a[0] == actor]
        assert_allclose(said[:100], own.probability[:100], atol=1e-3)
    assert [a[0] for address, a in heard if address == osc.TRIGGER] == ["ana", "bo"]
    saved = project.recordings["P1_S1 (2)"]
    assert saved.metadata["participant"] == "P9" and "partial" not in saved.metadata
    assert_allclose(
        model.predict(saved).probability, model.predict(recording).probability, atol=1e-3
    )
    assert not list((project.path / "captures").iterdir())


def test_the_character_can_be_placed_and_answers_sent_elsewhere(model, game):
    with Server(
        model, port=0, axes="unity", character=(0, 1.6, 2), send_to=str(game.port)
    ) as server:
        play_from = type(game)()
        with play_from.socket:
            play_from.send(server.port, b"junk", *(pose(50 + n / 10) for n in range(30)))
            answers = [game.answer() for _ in range(30)]
        assert answers[-1][:3] == (osc.VALUE, "user", pytest.approx(52.9))
        assert answers[-1][4] == "high"
        assert server.counts["malformed"] == 1 and len(server.warnings()) == 1
        with pytest.raises(WorkbenchError, match="is in use"):
            Server(port=server.port)


def test_a_first_model_sees_a_character_sent_before_it_and_a_lost_trigger_is_released(model, game):
    with Server(port=0) as server:
        game.send(server.port, pose(0, "character", head=[0.0, 1.6, -2, 0, 1, 0, 0]), pose(0))
        game.until(lambda: server.counts["poses"] == 2)
        server.use(model, [Trigger("opens", "high", seconds=1)])
        game.send(server.port, *(pose(n / 10) for n in range(1, 31)))
        *_, last = answers = [game.answer() for _ in range(31)]
        assert last[3] > 0.9 and osc.TRIGGER in [answer[0] for answer in answers]
        server.use(model, [])
        game.send(server.port, pose(3.1))
        assert game.answer() == (osc.RELEASE, "user", pytest.approx(3), "opens")


def test_a_misnamed_head_and_a_clock_in_milliseconds_are_explained(game):
    with Server(port=0) as server:
        game.send(server.port, *(pose(n / 10, Head=HEAD) for n in range(30)))
        game.send(server.port, *(pose(1000 + 11 * n) for n in range(40)))
        game.until(lambda: server.counts["late"] == 40)
        said = " ".join(server.warnings())
    assert "part called head" in said and "in seconds" in said


def test_poses_that_leap_ahead_count_as_a_flood(receiver):
    assert len(taken(receiver, bundle(*(pose(4.9 * n) for n in range(900))), 0)) < 50
    assert receiver.counts["flooding"] == 1


def test_one_participants_name_is_never_given_to_the_next(receiver, project):
    taken(receiver, bundle(osc.message(osc.ABOUT, "participant", "P9"), pose(50)), 0)
    assert receiver.about == {"participant": "P9"}
    assert taken(receiver, pose(0), 5, "another") and receiver.about == {}

    with Server(port=0) as server, project.capture(server, "take") as capture:
        for code in ("A", "B"):
            play(glancing(code, seconds=4, participant=code), server.port, speed=20)
            time.sleep(0.6)
    assert "no longer of A" in capture.problem
    saved = project.recordings["take"]
    assert saved.metadata["participant"] == "A" and saved.duration < 4


def test_labels_made_live_go_in_once_and_follow_a_rename(project, game):
    def send(first, last):
        game.send(server.port, *(pose(n / 10) for n in range(first, last)))
        game.until(lambda: capture.seconds > (last - 1.5) / 10)

    with Server(port=0) as server, project.capture(server, "take") as capture:
        game.send(server.port, pose(0, "character"))
        send(0, 21)
        capture.hold("engagement", "high", time=1)
        assert capture.save() == "take" and project.recordings["take"].metadata["partial"]
        project.rename_recording("take", "kept")
        project.label("kept", "engagement", 1, 1.5, "low")
        send(21, 51)
        capture.hold("engagement", "low", time=4)
    spans = [(s.start, s.end, s.value) for s in project.spans(recording="kept")]
    assert spans == [(1, 1.5, "low"), (1.5, 2, "high"), (2, 4, "high"), (4, 5, "low")]
    assert "take" not in project.recordings
    assert project.recordings["kept"].actors["character"].parts["head"].tracked.all()


def test_a_killed_server_leaves_what_had_arrived(project, game, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    project.set_triggers("engagement", [Trigger("opens", "high")])
    assert (
        main(["export", str(project.path), "first", str(tmp_path / "a.onnx"), "--axes", "unity"])
        == 0
    )
    command = ["serve", tmp_path / "a.onnx", "--port", "0", "--record", project.path]
    with subprocess.Popen(
        [sys.executable, "-m", "workbench", *command, "--websocket", "0"], stdout=subprocess.PIPE
    ) as process:
        try:
            [port] = re.findall(r"127.0.0.1:(\d+)", process.stdout.readline().decode())
            assert re.search(rb"ws://127.0.0.1:\d+/\?token=\w{32}\s", process.stdout.readline())
            assert main(["play", str(project.path), "P2_S1", "--to", port, "--speed", "30"]) == 0
            assert "user: opens" in capsys.readouterr().out
            game.send(int(port), pose(30.0), pose(30.1))
            first, last = game.answer(), game.answer()
            assert first and last
            # A pose is answered before it is written, so only the next one's answer shows that.
            while last[2] < 30.05:
                last = game.answer()
            assert len(Project.open(project.path).recordings) == 6
        finally:
            process.kill()
    [rows] = (project.path / "captures").glob("*.rows")
    rows.write_bytes(rows.read_bytes() + b"cut short")
    [saved] = [r for r in Project.open(project.path).recordings.values() if "partial" in r.metadata]
    assert saved.duration >= 30 and saved.metadata["participant"] == "P2"
    assert len(Project.open(project.path).recordings) == 7


def test_as_many_people_as_a_stream_takes_are_let_in_beside_the_character():
    for order in (["character", *range(33)], [*range(33), "character"]):
        receiver = PacketReceiver(AXES["openxr"])
        arrivals = [one for actor in order for one in taken(receiver, pose(0, f"{actor}"), 0)]
        assert {one.actor for one in arrivals} == {"character", *map(str, range(32))}


def test_closing_the_server_releases_a_trigger_that_is_on(model, game):
    with Server(port=0, character=(0, 1.6, -2)) as server:
        server.use(model, [Trigger("opens", "high", 0.5, seconds=1, release=0.1)])
        game.send(server.port, *(pose(frame / 10) for frame in range(40)))
        game.until(lambda: server.counts["poses"] == 40)
    heard = [game.answer()]
    while heard[-1][0] != osc.RELEASE:
        heard.append(game.answer())
    assert [(said[0], said[-1]) for said in heard if said[0] in (osc.TRIGGER, osc.RELEASE)] == [
        (osc.TRIGGER, "opens"),
        (osc.RELEASE, "opens"),
    ]


def test_a_game_with_endless_texts_loses_no_pose(receiver):
    packets = [pose(n / 50, head=HEAD, **{f"looked_at={n % 600}": [1]}) for n in range(610)]
    rows = [one.row for n, packet in enumerate(packets) for one in taken(receiver, packet, n / 50)]
    assert [len(row.positions) for row in rows] == [1] * 610
    assert [len(row.channels) for row in rows] == [1] * 512 + [0] * 88 + [1] * 10
