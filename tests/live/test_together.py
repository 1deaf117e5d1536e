"""People who are worked out together get what each would get alone."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pythonosc.osc_message_builder import build_msg
from sklearn.ensemble import RandomForestClassifier

from tests.recordings import glancing
from workbench import GazeStyle, Score, Server, Stream, Trigger
from workbench.live import osc
from workbench.live.detector import Detector
from workbench.live.packet_receiver import PacketReceiver
from workbench.live.rows import rows_of
from workbench.motion.axes import AXES

RULES = [Trigger("opens", "high", seconds=1), Score("trust", "high")]
HEAD = [0.0, 1.5, 0.0, 0.0, 0.0, 0.0, 1.0]


@pytest.fixture(scope="module")
def detector(model):
    return Detector.of(model)


def crowd(count, seconds=4):
    """Each moment's time and actors. The people differ, and the second misses half a second."""
    casts = [list(rows_of(glancing(f"r{n}", n, seconds=seconds))) for n in range(count)]
    for moments in zip(*casts, strict=True):
        time, first = moments[0]
        people = {f"p{n}": actors["user"] for n, (_, actors) in enumerate(moments)}
        if 1 < time < 1.5:
            del people["p1"]
        yield time, {"character": first["character"]} | people


def pushed(detector, moments, people):
    stream, readings = Stream(detector, triggers=RULES), []
    for time, actors in moments:
        present = [name for name in ("character", *people) if name in actors]
        poses = {f"{name}.{part}": x for name in present for part, x in actors[name].items()}
        readings += stream.push(time, poses)
    return readings


def check_together(detector, count, seconds):
    moments, people = list(crowd(count, seconds)), [f"p{n}" for n in range(count)]
    together = pushed(detector, moments, people)
    for name in people:
        alone = pushed(detector, moments, [name])
        assert alone and [reading for reading in together if reading.actor == name] == alone
    return together


@pytest.mark.parametrize("count", [6, 11])
def test_people_together_get_what_each_gets_alone(detector, count):
    together = check_together(detector, count, 4)
    assert detector.batch_runner and any(reading.fired for reading in together)
    assert len({reading.probability for reading in together[-count:]}) == count


def test_a_classifier_that_cannot_be_batched_still_answers_everyone(project):
    forest = RandomForestClassifier(5, max_depth=3, random_state=0)
    detector = Detector.of(project.train("engagement", recipe=forest))
    assert check_together(detector, 3, 2) and detector.batch_runner is None


def test_a_batch_gives_what_onnxruntime_gives(detector):
    poses = np.random.default_rng(0).normal(size=(5, 9, len(detector.columns))).astype(np.float32)
    poses[2, 3], poses[3, 4, 0] = 0, np.nan
    states = detector.fresh_state().repeat(9, axis=0)
    for frame in poses:
        alone = [detector.step(frame[[n]], states[[n]]) for n in range(9)]
        _, states = together = detector.step_together(frame, states)
        for found, expected in zip(together, zip(*alone, strict=True), strict=True):
            assert_allclose(found, np.concatenate(expected), rtol=1e-4, atol=1e-4)


def answered(detector, groups):
    """What a server sends back when each group of packets is waiting for it at once."""
    heard, rows = [], []
    reply = heard.extend
    with Server(port=0, gaze=GazeStyle()) as server:
        server.use(detector, RULES)
        server.listeners = [lambda arrival, readings: rows.append((arrival, readings))]
        for group in groups:
            server._receive([(packet, reply) for packet in group])
    assert server.counts["poses"] == len(rows) and not server.counts["malformed"]
    return heard, rows


def test_the_server_answers_waiting_packets_as_it_does_one_at_a_time(detector):
    packets = [
        osc.pose_message(name, 50 + time, given)
        for time, actors in crowd(6, 3)
        for name, given in actors.items()
    ]
    packets.insert(len(packets) // 2, build_msg(osc.RECENTRE, ["p2"]).dgram)
    heard, _ = one_by_one = answered(detector, [[packet] for packet in packets])
    assert {osc.VALUE, osc.SCORE, osc.TRIGGER, osc.GAZE} <= set(map(osc.address_of, heard))
    for size in (7, 100):
        groups = [packets[n : n + size] for n in range(0, len(packets), size)]
        assert answered(detector, groups) == one_by_one


def test_a_recentred_actor_is_not_tracked_for_one_frame(detector):
    packets = [osc.pose_message("user", n / 10, {"head": HEAD}) for n in range(5)]
    packets[2:2] = [build_msg(osc.RECENTRE, [name]).dgram for name in ("user", "nobody")]
    heard, _ = answered(detector, [packets])
    values = [osc.arguments_of(m)[3] for m in heard if osc.address_of(m) == osc.VALUE]
    assert [bool(value) for value in values] == [True, True, False, True, True]


def test_messages_of_one_length_are_not_mistaken_for_each_other():
    receiver = PacketReceiver(AXES["openxr"])
    sent = [["head", *HEAD, "at=a", 1], ["head", *HEAD, "at=b", 1], ["hips", *HEAD, "at=b", 0],
            ["hips", *HEAD, "at=b", 2], ["head", *HEAD, "at=b", True]]  # fmt: skip
    for time, (part, *_, channel, value) in enumerate(sent):
        packet = build_msg(osc.POSE, ["user", time, *sent[time]]).dgram
        [arrival] = receiver.take(packet, "game", 0)
        assert arrival.row.positions == {part: HEAD[:3]} and arrival.time == time
        assert arrival.row.channels == {channel: value}
    for packet in (build_msg(osc.RECENTRE, []), build_msg(osc.RECENTRE, ["a.b"])):
        assert not list(receiver.take(packet.dgram, "game", 0))
    assert receiver.counts["malformed"] == 2
