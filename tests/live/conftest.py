import socket
import time

import pytest

from tests.recordings import small_project
from workbench.live import osc


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    project = small_project(tmp_path_factory.mktemp("live") / "study")
    project.train("engagement", name="first")
    # Export scores a model by training it again in folds. The copies inherit those folds.
    project.score("first")
    return project


@pytest.fixture
def project(copy_of, trained):
    return copy_of(trained)


@pytest.fixture(scope="session")
def model(trained):
    return trained.models["first"]


class Game:
    """A socket that sends to a server of the test's own, and reads its answers."""

    def __init__(self):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(20)
        self.port = self.socket.getsockname()[1]

    def send(self, port, *packets):
        for packet in packets:
            self.socket.sendto(packet, ("127.0.0.1", port))

    def answer(self):
        packet = self.socket.recv(9999)
        return osc.address_of(packet), *osc.arguments_of(packet)

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.fixture
def game():
    game = Game()
    with game.socket:
        yield game
