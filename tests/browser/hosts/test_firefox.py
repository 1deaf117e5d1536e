"""The main journey in Firefox. All the other browser tests use Chromium."""

import io
import re
import shutil
import threading
import zipfile
from functools import partial
from http.server import ThreadingHTTPServer

import pytest
from marionette_driver.keys import Keys
from PIL import Image

from tests.browser.hosts.firefox import NO_FIREFOX, find_firefox, launched_firefox
from tests.browser.test_web_game import CDN, THREE, QuietFiles
from workbench import Project


@pytest.fixture
def firefox(tmp_path, unavailable):
    if not find_firefox():
        unavailable(NO_FIREFOX)
    with launched_firefox(tmp_path / "firefox") as window:
        yield window


def shows_a_scene(firefox, selector):
    """Waits until a canvas adds many colours to the middle of its own part of the screen."""
    canvas = firefox.find(selector)

    def colours(opacity):
        firefox.run("arguments[0].style.opacity = arguments[1]", canvas, opacity)
        picture = Image.open(io.BytesIO(firefox.driver.screenshot(canvas, format="binary")))
        width, height = picture.size
        middle = picture.crop((0.3 * width, 0.3 * height, 0.7 * width, 0.7 * height))
        return len(middle.getcolors(width * height))

    background = colours(0)
    firefox.wait(lambda: colours(1) > background + 50, "3D picture")


def detects(firefox):
    firefox.find("#self-test", "passed")
    firefox.find("#value", "^(low|high)$")
    shows_a_scene(firefox, "#view")


def test_raw_logs_become_a_detector_that_runs_in_firefox(
    tmp_path, real_data, forked_python, serve, firefox
):
    server = serve(
        command=[*forked_python.command, "-m", "workbench"],
        environment=forked_python.environment | {"WORKBENCH_PROJECTS": str(tmp_path / "projects")},
    )
    firefox.driver.navigate(server.address)
    firefox.find("[aria-label='Name of the project']").send_keys("Café", Keys.ENTER)
    logs = shutil.make_archive(tmp_path / "logs", "zip", real_data / "logs/cafe-raw")
    firefox.drop(".wb-import .wb-tab-body", [logs])
    firefox.choose("Engine", "unity")
    firefox.button("Fill from names")
    firefox.button("Import 2 of 2")
    firefox.button("Choose what to detect")
    firefox.find("dialog [aria-label=Name]").send_keys("interest", Keys.ENTER)
    firefox.find(".wb-values", "high")
    project = Project.open(next((tmp_path / "projects").iterdir()))

    for name in sorted(project.recordings, reverse=True):
        firefox.click(".wb-recording", name)
        firefox.find(f".wb-replay[data-recording='{name}']")
        firefox.drag(0.7, 0.9)
        # The heads are not tracked at first, so the second label starts five seconds in.
        firefox.type(f"2{Keys.ESCAPE}{Keys.HOME}")
        firefox.type(Keys.ARROW_RIGHT, holding=Keys.SHIFT)
        firefox.type("1 ")
        firefox.find(".wb-time", "^0:(0[7-9]|[1-9])")
        firefox.type(f" {Keys.ESCAPE}")
        firefox.wait(lambda name=name: len(project.spans(recording=name)) == 2, "second label")
        played, dragged = project.spans(recording=name)
        assert (played.value, played.start, dragged.value) == ("low", 5, "high")
        assert played.end > 6.9
        assert dragged.end == pytest.approx(0.9 * project.recordings[name].duration, abs=0.3)
    shows_a_scene(firefox, ".wb-replay canvas")

    firefox.click(".wb-train")
    firefox.find(".wb-score-lead", "“high”")
    firefox.button("Export…")
    firefox.click("dialog label", "The web")
    firefox.click("dialog button", "^Export$")
    with zipfile.ZipFile(firefox.downloaded("interest-*-web.zip")) as package:
        package.extractall(tmp_path)

    firefox.button("Try it in the web example")
    firefox.find("dialog", "The example has opened in a new tab")
    firefox.driver.switch_to_window(firefox.driver.window_handles[-1])
    detects(firefox)

    # The note at the top of this page says to do the same where there is no internet.
    page = tmp_path / "body-language/example/index.html"
    page.write_text(re.sub(rf"{CDN}[\d.]+", "./three", page.read_text("utf-8")), "utf-8")
    page.with_name("three").symlink_to(THREE)
    files = partial(QuietFiles, directory=tmp_path / "body-language")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as game:
        threading.Thread(target=game.serve_forever, args=[0.05], daemon=True).start()
        firefox.driver.navigate(f"http://127.0.0.1:{game.server_port}/example/")
        detects(firefox)
        game.shutdown()
    assert firefox.complaints() == []
