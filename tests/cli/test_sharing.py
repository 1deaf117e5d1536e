"""`open --share`, on loopback only."""

import http.client
import re
import ssl
from urllib.parse import urlsplit

import pytest
import segno

from tests.browser.launching import served
from tests.recordings import small_project
from workbench.cli.certificate import own_certificate

KERNEL = "/api/kernels/00000000-0000-0000-0000-000000000000"
UPGRADE = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
OPEN_FILES = {"voila": "/voila/static/voila.js", "lab": "/static/lab/package.json"}


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path


def fetch(server, certificate, path, method="GET", headers=()):
    trusting = ssl.create_default_context(cafile=certificate)
    link = http.client.HTTPSConnection(urlsplit(server.address).netloc, context=trusting)
    link.request(method, path, headers=dict(headers))
    answer = link.getresponse()
    return answer.status, answer.read(), answer.headers.get_all("Set-Cookie") or []


@pytest.mark.parametrize("front", OPEN_FILES)
def test_without_the_token_nothing_is_served_and_with_it_all_is(home, front):
    project, options = small_project(home / "study"), ["--share", "--host", "127.0.0.1"]
    if front == "lab":
        supplied = own_certificate(["127.0.0.1", "127.0.0.2"])
        options += ["--lab", "--cert", supplied]
    with served(project.path, *options, environment={"PYTHONIOENCODING": "utf-8"}) as server:
        certificate = supplied if front == "lab" else own_certificate(["127.0.0.1"])
        parts = urlsplit(server.address)
        assert re.fullmatch(r"token=(\w{4}-){3}\w{4}", parts.query)
        wrong = [{}, {"Cookie": f"workbench-{parts.port}=no"}, {"Authorization": "token"}, UPGRADE]
        paths = ["/", "/?token=", "/?token=%ff", "/login", "/api", "/voila/files/dashboard.ipynb"]
        for path in (
            *paths,
            OPEN_FILES[front],
            KERNEL,
            f"{KERNEL}/channels",
            "/files/project.sqlite",
        ):
            for headers in wrong:
                status, body, cookies = fetch(server, certificate, path, headers=headers)
                assert (status, cookies) == (403, []) and b"Enter the token" in body
        assert fetch(server, certificate, "/api/kernels", "POST")[0] == 403
        assert not server.kernels()

        status, _, cookies = fetch(server, certificate, f"{parts.path}?{parts.query}")
        [cookie] = [one for one in cookies if one.startswith("workbench-")]
        assert status == 200 and "Secure" in cookie and "HttpOnly" in cookie
        kept = {"Cookie": cookie.partition(";")[0]}
        assert fetch(server, certificate, OPEN_FILES[front], headers=kept)[0] == 200

        lines = [line for line in server.log.read_text("utf-8").splitlines() if "█" in line]
        dark = [[c in marks for c in line[2:-2]] for line in lines for marks in (" ▄", " ▀")]
        code = [[bool(module) for module in row] for row in segno.make(server.address).matrix]
        assert dark[2 : 2 + len(code)] == code


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--host", "127.0.0.1"], "--host goes with --share"),
        (["--share", "--host", "nowhere"], "IPv4"),
        (["--share", "--host", "127.0.0.1", "--key", "a.pem"], "--key goes with --cert"),
        (["--share", "--host", "127.0.0.1", "--cert", "a.pem"], "no file at a.pem"),
        (["--share", "--host", "127.0.0.1", "--cert", __file__], "must be PEM files"),
    ],
)
def test_mistakes_are_refused_before_anything_is_served(home, options, said, workbench):
    assert said in workbench("open --no-browser", home, *options, status=1).err


def test_the_certificate_is_kept_and_only_its_owner_can_read_it(home):
    file = own_certificate(["127.0.0.1"])
    made = file.read_bytes()
    assert own_certificate(["127.0.0.1"]).read_bytes() == made
    assert file.stat().st_mode & 0o077 == 0
