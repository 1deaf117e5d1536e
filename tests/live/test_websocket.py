import socket
import stat
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from workbench import Server, Trigger, WorkbenchError
from workbench.live import osc, websocket_listener

HEAD, FACING = [0, 1.6, 0, 0, 0, 0, 1], [0, 1.6, -2, 0, 1, 0, 0]


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(websocket_listener, "user_data_path", lambda name: tmp_path / "data")


@pytest.fixture(autouse=True)
def nothing_is_logged(caplog):
    yield
    assert not [r.getMessage() for r in caplog.get_records("call") if r.levelname == "ERROR"]


def moment(time, actor="user"):
    poses = {"character": FACING, actor: HEAD}
    messages = [osc.pose_message(a, time, {"head": head}, "openxr") for a, head in poses.items()]
    return b"#bundle\0" + bytes(8) + b"".join(len(m).to_bytes(4) + m for m in messages)


def opened(server, address=None, **options):
    """Connects to the test's own server, whatever host `address` names."""
    link = socket.create_connection(("127.0.0.1", urlsplit(server.websocket_address).port))
    address = address or server.websocket_address
    return connect(address, sock=link, origin="http://localhost:5173", close_timeout=1, **options)


def test_a_browser_is_answered_and_recorded_as_a_udp_sender_is(project, model, game):
    packets = [osc.message(osc.ABOUT, "participant", "P9"), *(moment(n / 10) for n in range(25))]
    rules = [Trigger("opens", "high", seconds=1)]
    with Server(port=0) as server:
        assert server.websocket_address is None
        server.use(model, rules)
        game.send(server.port, *packets)
        expected = [game.socket.recv(999) for _ in range(26)]
    expected.append(game.socket.recv(999))
    assert osc.address_of(expected[-1]) == osc.RELEASE

    with Server(port=0, websocket_port=0, send_to=str(game.port)) as server:
        server.use(model, rules)
        with opened(server) as idle, opened(server) as link, project.capture(server, "web"):
            for packet in (b"junk", *packets):
                link.send(packet)
            heard = [link.recv(20) for _ in range(26)]
            server.close()
            assert heard + list(link) == expected and not list(idle)
    assert server.counts["malformed"] == 1
    saved = project.recordings["web"]
    assert saved.metadata["participant"] == "P9" and saved.duration == pytest.approx(2.4)


def test_only_a_request_with_the_token_and_this_machines_address_is_admitted():
    with Server(port=0, websocket_port=0) as server:
        address = server.websocket_address
        assert address.startswith("ws://127.0.0.1:")
        bare, rebound = address.partition("?")[0], address.replace("127.0.0.1", "game.example")
        for wrong in (bare, f"{bare}?token=", f"{bare}?token=%FF", address[:-1], rebound):
            with pytest.raises(InvalidStatus, match="403"):
                opened(server, wrong)
        with opened(server, address.replace("127.0.0.1", "localhost")) as link:
            assert link.ping().wait(20)


def test_the_address_stays_the_same_and_a_busy_port_is_explained(tmp_path, game):
    with Server(port=0, websocket_port=0) as first, opened(first), Server(port=0) as second:
        port = urlsplit(first.websocket_address).port
        with pytest.raises(WorkbenchError, match=f"port {port}: another program"):
            second.open_websocket(port)
        game.send(second.port, moment(0))
        game.until(lambda: second.counts["poses"] == 2)
        first.close()
    with Server(port=0, websocket_port=port) as again:
        assert again.websocket_address == first.websocket_address
    [file] = (tmp_path / "data").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    file.write_text("")
    with Server(port=0, websocket_port=0) as fresh:
        token = fresh.websocket_address.partition("=")[2]
        assert len(token) == 32 and token not in first.websocket_address


@pytest.mark.parametrize(
    ("message", "code"), [("text", 1003), (bytes(70_000), 1009)], ids=["text", "big"]
)
def test_text_and_oversized_messages_end_the_connection(message, code):
    with Server(port=0, websocket_port=0) as server, opened(server) as link:
        link.send(message)
        with pytest.raises(ConnectionClosed) as closed:
            link.recv(20)
        assert closed.value.rcvd.code == code and not any(server.counts.values())


def test_connections_are_limited_and_silent_ones_keep_nobody_out(game):
    with Server(port=0, websocket_port=0) as server, ExitStack() as stack:
        place = "127.0.0.1", urlsplit(server.websocket_address).port
        silent = [stack.enter_context(socket.create_connection(place, 20)) for _ in range(40)]
        links = [stack.enter_context(opened(server)) for _ in range(websocket_listener.MAX_GAMES)]
        assert silent[0].recv(1) == b""
        with pytest.raises(InvalidStatus, match="503"):
            opened(server)
        links[0].close()
        game.until(lambda: len(server._websocket.games) < len(links))
        stack.enter_context(opened(server)).send(moment(0))
        game.until(lambda: server.counts["poses"] == 2)


def test_a_game_that_stops_reading_is_dropped_and_others_carry_on(game):
    def answer(packet, reply):
        reply([bytes(60_000)] * 400 if packet == b"much" else [packet])

    listener = websocket_listener.WebSocketListener("127.0.0.1", 0, answer)
    with ExitStack() as stack:
        stack.callback(listener.close)
        options = {"proxy": None, "max_queue": 1, "close_timeout": 0}
        stuck, other = (stack.enter_context(connect(listener.address, **options)) for _ in "ab")
        stuck.send(b"much")
        game.until(lambda: len(listener.games) == 1)
        other.send(b"hello")
        assert other.recv(20) == b"hello"
