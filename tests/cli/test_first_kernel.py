"""The process that `workbench open` starts ahead of the first visit."""

from urllib.request import urlopen

import psutil
import pytest

from tests.browser.designer import until
from tests.browser.launching import served
from tests.recordings import small_project


@pytest.fixture
def server(tmp_path):
    with served(small_project(tmp_path / "study").path) as server:
        yield server


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def shows_a_widget(server):
    with urlopen(server.address, timeout=120) as page:
        return b"application/vnd.jupyter.widget-view+json" in page.read()


def test_the_first_visit_takes_the_waiting_process_and_the_next_gets_its_own(server):
    [waiting] = server.kernels()
    assert shows_a_widget(server) and server.kernels() == [waiting]
    assert shows_a_widget(server) and len(server.kernels()) == 2


def test_a_visit_works_although_the_waiting_process_has_ended(server):
    [waiting] = server.kernels()
    waiting.kill()
    until(lambda: has_ended(waiting))
    assert shows_a_widget(server) and len(server.kernels()) == 1


def test_the_waiting_process_ends_with_its_server(server):
    [waiting] = server.kernels()
    server.process.kill()
    until(lambda: has_ended(waiting))
    assert "Traceback" not in server.log.read_text()
