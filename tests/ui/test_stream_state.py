"""What the Live page's server does beside answering poses."""

import socket

import pytest
from websockets.sync.client import connect

from tests.ui.asking import ask, until
from workbench import GazeStyle
from workbench.live import osc, websocket_listener
from workbench.ui import Live


@pytest.fixture
def port(tmp_path, monkeypatch):
    monkeypatch.setattr(websocket_listener, "user_data_path", lambda name: tmp_path / "data")
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def test_the_web_address_outlasts_the_page_and_a_busy_port_gives_another(project, opened, port):
    first, second = (opened(Live(project))._stream_state for _ in range(2))
    ask(first, "listen", port=port, axes="openxr", open_=False)
    address = first.status["websocket"]
    assert address.startswith(f"ws://127.0.0.1:{port}/?token=")
    ask(second, "listen", port=port, axes="openxr", open_=False)
    assert (first.status["websocket"], second.status["websocket"]) == (None, address)
    ask(second, "stop")
    with socket.create_server(("127.0.0.1", port)):
        ask(second, "listen", port=port, axes="openxr", open_=False)
    assert second.status["listening"] and second.status["port"] == port
    assert f"port {port}" in second.status["websocket_problem"]
    with connect(second.status["websocket"], proxy=None) as link:
        link.send(osc.pose_message("user", 0.0, {"head": [0, 1.6, 0]}))
        until(lambda: second.status.get("arriving"))


def test_gaze_follows_the_style_that_the_crowd_page_saves(project, opened, port):
    project.train("engagement")
    state = opened(Live(project))._stream_state
    ask(state, "listen", port=port, axes="openxr", open_=False)

    def target(link, time):
        """Send someone who faces away, and return whom the character then looks at."""
        link.send(osc.pose_message("character", time, {"head": [0, 1.6, 2, 0, 1, 0, 0]}))
        link.send(osc.pose_message("user", time, {"head": [0, 1.6, 0, 0, 0, 0, 1]}))
        return next(osc.arguments_of(m)[0] for m in link if osc.address_of(m) == osc.GAZE)

    with connect(state.status["websocket"], proxy=None) as link:
        for time, interest, expected in ((0.0, 1, ""), (0.1, 0, "user")):
            project.save_choices("engagement", crowd={"style": {"interest": interest}})
            style = GazeStyle(interest=interest)
            until(lambda style=style: state._server._gaze == style)
            assert target(link, time) == expected


def test_the_participant_whom_the_game_names_is_shown_and_recorded(project, opened, port):
    state = opened(Live(project))._stream_state
    ask(state, "listen", port=port, axes="openxr", open_=False)
    ask(state, "record", participant="")
    with connect(state.status["websocket"], proxy=None) as link:
        link.send(osc.message(osc.ABOUT, "participant", "P9"))
        for time in (n / 10 for n in range(31)):
            link.send(osc.pose_message("user", time, {"head": [0, 1.6, time]}))
        until(lambda: state.status.get("participant") == "P9" and state.tick.get("recorded") == 3)
    ask(state, "stop recording")
    until(lambda: state.status["saved"])
    assert project.recordings[state.status["saved"]].metadata["participant"] == "P9"
