"""Every runtime's live link talks to a real server, and falls back on the game's own detector."""

import socket

import pytest

from tests.runtimes.scripts import commands_of, moments_of
from tests.runtimes.studies import excerpt
from tests.runtimes.test_conformance import RULES
from workbench import GazeStyle, Score, Server, Trigger
from workbench.live import osc
from workbench.motion.axes import AXES
from workbench.motion.resampling import frame_times

HEAD = (0, 1.6, 0, 0, 0, 0, 1)


def receiving(*message):
    return ("receive", osc.message(*message).hex())


def test_a_link_gets_from_the_server_what_the_exported_model_gives(engine, studies):
    moments = moments_of(excerpt(studies.visit, 8), AXES["unity"], start=70)
    # The link puts the character first, whatever the game's order.
    assert not next(iter(moments[0][1])).startswith("character")
    moments[30][1]["user.trigger"] = [0.5]
    script = [("link", "unity", "Zoë"), *commands_of(moments)]
    packets, answers, answered = engine.play(script)["sent"], [], -1
    with Server(port=0, gaze=GazeStyle()) as server, socket.socket(type=socket.SOCK_DGRAM) as game:
        server.use(studies.quick, RULES)
        game.settimeout(20)
        for packet, (time, _) in zip(packets, moments, strict=True):
            game.sendto(bytes.fromhex(packet), ("127.0.0.1", server.port))
            while answered < frame_times(time - 70, studies.quick.rate)[-1] - 1e-6:
                answers.append(game.recv(9999))
                if osc.address_of(answers[-1]) == osc.GAZE:
                    answered = osc.arguments_of(answers[-1])[1]
        assert server.intake.about == {"participant": "Zoë"} and not server.counts["malformed"]
    linked = engine.play([*script, *(("receive", answer.hex()) for answer in answers)])
    file = studies.file_of(studies.quick, rules=RULES)
    alone = engine.play([("detector", file), *commands_of(moments)])
    for kind in ("reading", "value", "score", "trigger", "gaze"):
        assert linked[kind], kind
        assert linked[kind] == [pytest.approx(line, abs=0.001) for line in alone[kind]], kind


def test_the_games_own_detector_answers_while_the_workbench_does_not(engine, studies):
    rules = (Score("trust", "high", gain=0, loss=0, start=3), Trigger("own", "trust", 1))
    moments = [commands_of([(n / 10, {"user.head": HEAD})]) for n in range(50)]
    moments[10] += [
        receiving(osc.VALUE, "user", 1.0, 0.25, "live", 0.5),
        receiving(osc.EVENT, "user", 0.5, "nod", 0.75),
        receiving(osc.LEVEL, "user", 1.0, 2.5),
        receiving(osc.TRIGGER, "user", 1.0, "theirs"),
        receiving(osc.TRIGGER, "user", 1.0, 5),
        receiving("/other", "user", 1.0),
        ("receive", osc.message(osc.TRIGGER, "user", 1.0, "cut short").hex()[:-16]),
        ("receive", b"#bundle\0 is not one \xff\xff\xff\xff".hex()),
        ("ask", "user", "theirs"),
    ]
    script = [one for moment in moments for one in moment]
    lines = engine.play(
        [("link", "unity", "", studies.file_of(studies.quick, rules=rules)), *script]
    )
    assert lines["error"] == [] and lines["ask"] == [(0.25, "live", 0, 1)]
    times = [round(10 * line[1]) for line in lines["reading"]]
    assert times == [*range(11), 10, *range(31, 50)]
    assert [line[2] for line in lines["trigger"]] == ["own", "theirs"]
    assert [line[2] for line in lines["release"]] == ["own", "theirs"]
    assert lines["gesture"] == [("user", 0.5, "nod", 0.75)] and lines["level"] == [("user", 1, 2.5)]


def test_a_link_passes_on_recentring_texts_and_events(engine):
    script = [("link", "godot", ""), ("recentre", "user"), ("text", "user.looked_at", "menu")]
    script += [("event", "user", "door opened"), ("part", "bo.head", 1, 2, 3, 0, 0, 0, 0)]
    [packet] = engine.play([*script, ("part", "cy.head", *["nan"] * 7), ("advance", 5)])["sent"]
    messages = osc.messages_in(bytes.fromhex(packet))
    assert [[osc.address_of(one), *osc.arguments_of(one)] for one in messages] == [
        ["/workbench/recentre", "user"],
        ["/workbench/pose/godot", "user", 0, "looked_at=menu", 1, "event:door opened", 1],
        ["/workbench/pose/godot", "bo", 0, "head", 1, 2, 3],
        ["/workbench/pose/godot", "cy", 0],
    ]
